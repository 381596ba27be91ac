//! The results that a game's history may entitle a side to, in words.

use super::{
    endings::tie,
    words::{Mechanism, Words, clauses, when},
};
use crate::{
    rules::engine::{ClaimRule, PerpetualCheck, PieceLaws, Repetition, Tiebreak},
    words::{count, list},
};

pub(super) const CLAIMS: &[Mechanism] = &[
    ("claims", |words| Some(claims(words))),
    ("repetition", repetition),
    ("chasing", |words| {
        let text = "a side that alone chases one piece throughout a repetition loses; a chase is a new attack, by any piece \
                    but the king or a pawn, on a piece that is unprotected or worth more";
        when(words.laws.claims.has(ClaimRule::PerpetualChase), text)
    }),
    ("move limit", move_limit),
    ("counting", counting),
    ("impasse", impasse),
    ("points", points),
];

fn claims(words: &Words<'_>) -> String {
    let laws = &words.laws.claims;
    let name = |rule: &ClaimRule| match rule {
        ClaimRule::Repetition => match laws.repetition_count {
            count @ 2..=5 => format!("{}fold repetition", ["two", "three", "four", "five"][usize::from(count) - 2]),
            count => format!("{count}-fold repetition"),
        },
        ClaimRule::PerpetualCheck => "perpetual check".into(),
        ClaimRule::PerpetualChase => "perpetual chase".into(),
        ClaimRule::Shuttling => "shuttling".into(),
        ClaimRule::FiftyMoves if laws.move_limit == 50 => "fifty moves".into(),
        ClaimRule::FiftyMoves => count(laws.move_limit.into(), "move"),
        ClaimRule::Counting => "counting".into(),
        ClaimRule::Impasse => "impasse".into(),
        ClaimRule::InsufficientMaterial => "insufficient material".into(),
    };
    match words.list(laws.rules.iter().map(name), "or") {
        claims if claims.is_empty() => "none".into(),
        claims if words.laws.claims_can_win() => format!("a result, for {claims}"),
        claims => format!("a draw, for {claims}"),
    }
}

/// What a repetition brings, where that is more than a draw.
fn repetition(words: &Words<'_>) -> Option<String> {
    let laws = &words.laws.claims;
    let plain = match laws.repetition {
        Repetition::Draw => tie(words),
        Repetition::RepeaterLoses => "the side whose move repeats the position loses",
        Repetition::RepeaterWins => "the side whose move repeats the position wins",
        Repetition::WhiteLoses => "White loses",
        Repetition::BlackLoses => "Black loses",
    };
    let checks_lose = laws.has(ClaimRule::PerpetualCheck) && laws.perpetual_check == PerpetualCheck::Loses;
    let shuttling = "a side that moves one unconfined piece to and fro four times, and not out of check, loses";
    let all = [
        when(laws.has(ClaimRule::Repetition), plain),
        when(checks_lose, "a side that alone checks throughout loses"),
        when(laws.has(ClaimRule::Shuttling), shuttling),
    ];
    clauses(all.into_iter().flatten()).filter(|text| text != "a draw")
}

/// How the moves are counted, where that is not as in chess.
fn move_limit(words: &Words<'_>) -> Option<String> {
    let laws = words.laws;
    let resetting = words.each_piece(|name, piece| piece.resets_clock.then(|| format!("a {name}'s advance")));
    let is_usual = laws.kinds().all(|kind| laws.piece(kind).resets_clock == (laws.pawn == Some(kind)));
    let resets = list(["a capture".into()].into_iter().chain(resetting), "or");
    let all = [
        when(laws.tiebreak != Tiebreak::None, tie(words)),
        when(!is_usual, &format!("the count starts again at {resets}")),
        laws.claims.counted_checks.map(|checks| format!("only {} of a side count", count(checks.into(), "check"))),
    ];
    clauses(all.into_iter().flatten()).filter(|_| laws.claims.has(ClaimRule::FiftyMoves))
}

fn counting(words: &Words<'_>) -> Option<String> {
    let counting = words.laws.claims.counting;
    let when_begun = counting.pieces.map_or("no pawns are left".into(), |most| format!("it has at most {most} pieces"));
    let with_pieces = counting.limit.map(|limit| format!("once {when_begun}, a side draws by lasting {limit} moves"));
    let against = |name: &str, piece: &PieceLaws| {
        let limits = (1..).zip(&piece.counts).map(|(pieces, moves)| format!("{moves} against {}", count(pieces, name)));
        (!piece.counts.is_empty()).then(|| limits.collect::<Vec<_>>().join(", "))
    };
    let less = if counting.from_pieces { ", less the pieces on the board" } else { "" };
    let bare =
        format!("with no pawns left, a bare king draws by lasting {}{less}", words.each_piece(against).join(", "));
    clauses(with_pieces.into_iter().chain([bare])).filter(|_| words.laws.claims.has(ClaimRule::Counting))
}

fn impasse(words: &Words<'_>) -> Option<String> {
    let rule = words.laws.claims.impasse;
    let [white, black] = rule.points;
    let text = format!(
        "the side to move wins if it is not in check, has its king and {} on {}, and has {white} points there and in \
         hand (Black: {black})",
        count(rule.pieces.into(), "other piece"),
        words.zone(rule.zone)
    );
    when(words.laws.claims.has(ClaimRule::Impasse), &text)
}

fn points(words: &Words<'_>) -> Option<String> {
    let laws = words.laws;
    let breaks_ties = laws.tiebreak == Tiebreak::Points;
    let values = words.each_piece(|name, piece| (piece.value > 0).then(|| format!("{name} {}", piece.value)));
    let bonus =
        (breaks_ties && laws.bonus_halves > 0).then(|| format!("Black adds {}", f64::from(laws.bonus_halves) / 2.0));
    let matter = breaks_ties || laws.claims.has(ClaimRule::Impasse) || laws.claims.has(ClaimRule::PerpetualChase);
    clauses((!values.is_empty()).then(|| values.join(", ")).into_iter().chain(bonus)).filter(|_| matter)
}
