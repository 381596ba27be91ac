//! Decides what to do about a main line that does not replay.

use super::{
    edit::{Edit, Repair, comment},
    typo,
    typo::Candidate,
};
use crate::{
    game::{
        diagnostic::{Code, Span},
        record::{Known, Record, Token, TokenKind},
        replay::Game,
    },
    rules::notation::san::{Marks, San},
    words::{excerpt, list},
};

/// How many plies must replay after a repair for that to say anything in its favour.
const CONFIRMING_PLIES: usize = 3;
const CANDIDATES_SHOWN: usize = 6;

pub(super) struct Guess {
    /// Empty unless one repair stands out.
    pub edits: Vec<Edit>,
    /// What to say if the game stays as it is.
    pub doubt: String,
}

/// Whether a fault lies in one move.
pub(super) fn is_bad_move(code: Code) -> bool {
    matches!(code, Code::IllegalMove | Code::AmbiguousMove | Code::UnreadableMove | Code::MoveAfterEnd)
}

/// None unless the main line stops at a move.
pub(super) fn guess(game: &Game<'_>) -> Option<Guess> {
    if game.is_whole || game.end.is_none() {
        return None;
    }
    let record = &game.record;
    let played = game.plies() as usize;
    let Ok(candidates) = typo::candidates(game) else {
        return Some(Guess { edits: Vec::new(), doubt: "it is too long to search for a typo".into() });
    };
    let unplayed: Vec<_> = record.main_line().moves().skip(played).map(|(index, _)| &record.tokens[index]).collect();
    let is_signal = is_result_signal(game, &unplayed);
    let is_borne_out = |candidate: &Candidate| {
        let following = played + unplayed.len() - candidate.ply - 1;
        candidate.misfit.falsehoods == 0
            && !candidate.is_second_slip
            && (following >= CONFIRMING_PLIES || candidate.earns_result)
    };
    // A king has always some other square to go to, so only an earlier slip is a rival to the signal.
    let is_rival = |candidate: &Candidate| candidate.ply < played && candidate.misfit.falsehoods == 0;
    let edits = match &candidates[..] {
        _ if is_signal && !candidates.iter().any(is_rival) => drop_moves(game, &unplayed),
        [only] if !is_signal && is_borne_out(only) => correct(record, only),
        _ => Vec::new(),
    };
    Some(Guess { edits, doubt: doubt(record, &candidates, is_signal) })
}

/// Says which repairs were considered, for a game that stays as it is.
fn doubt(record: &Record<'_>, candidates: &[Candidate], is_signal: bool) -> String {
    let describe = |Candidate { number, text, token, .. }: &Candidate| {
        format!("{number} {text} for {}", excerpt(record.slice(record.tokens[*token].span)))
    };
    let mut repairs: Vec<_> = candidates.iter().take(CANDIDATES_SHOWN).map(describe).collect();
    if is_signal {
        repairs.push("dropping the last king move".into());
    }
    if candidates.len() > CANDIDATES_SHOWN {
        repairs.push(format!("{} more", candidates.len() - CANDIDATES_SHOWN));
    }
    match repairs.len() {
        0 => "no one slip explains it".into(),
        1 => format!("the record does not bear out the one candidate, {}", repairs[0]),
        _ => format!("the candidates are {}", list(repairs, "and")),
    }
}

/// Writes a candidate in place of its token, and keeps the old move in a comment.
fn correct(record: &Record<'_>, candidate: &Candidate) -> Vec<Edit> {
    let span = record.tokens[candidate.token].span;
    let glyphs =
        record.tokens[candidate.token + 1..].iter().take_while(|token| matches!(token.kind, TokenKind::Nag(_)));
    let end = glyphs.last().map_or(span.end, |glyph| glyph.span.end);
    let note = comment(&format!("the move was {}", record.slice(span)));
    vec![Edit::replace(Repair::Typo, span, &*candidate.text), Edit::companion(end as usize, format!(" {note}"))]
}

/// Players tell an electronic board the result by setting both kings on the four centre squares,
/// and the board may take that for one or two more moves.
fn is_result_signal(game: &Game<'_>, unplayed: &[&Token]) -> bool {
    let Some(ruleset) = game.ruleset() else { return false };
    let is_central = |at: u8, length: u8| at == length / 2 || at + 1 == length / 2;
    let centres_king = |token: &&Token| {
        let TokenKind::Move(San::Step(step)) = token.kind else { return false };
        step.letter == b'K'
            && !step.marks.has(Marks::CAPTURE)
            && !token.branches
            && is_central(step.file, ruleset.geometry().files)
            && is_central(step.rank.saturating_sub(game.reading.first_rank), ruleset.geometry().ranks)
    };
    game.result().is_some() && matches!(unplayed.len(), 1 | 2) && unplayed.iter().all(centres_king)
}

/// Puts a comment in the place of each of the main line's last moves and its number.
fn drop_moves(game: &Game<'_>, unplayed: &[&Token]) -> Vec<Edit> {
    let record = &game.record;
    let drop = |token: &&Token| {
        let before = &record.text[..token.span.start as usize];
        let is_of_number = |c: char| c.is_whitespace() || matches!(c, '.' | '…');
        let digits = before.trim_end_matches(is_of_number).trim_end_matches(|c: char| c.is_ascii_digit());
        let is_numbered = token.number != 0 && digits.ends_with(|c: char| c.is_whitespace() || "})".contains(c));
        let span = Span::new(if is_numbered { digits.len() } else { before.len() }, token.span.end as usize);
        Edit::replace(Repair::KingMove, span, comment(&format!("dropped {}", record.slice(token.span))))
    };
    let counted = (game.plies() as usize + unplayed.len()).to_string();
    let ply_count = record.known(Known::PlyCount).filter(|tag| record.slice(tag.value) == counted);
    let ply_count = ply_count.map(|tag| Edit::replace(Repair::Tag, tag.value, game.plies().to_string()));
    unplayed.iter().map(drop).chain(ply_count).collect()
}
