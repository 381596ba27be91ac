//! The rules on which moves may be made, in words.

use super::words::{Mechanism, Words, clauses, when};
use crate::{
    rules::{
        board::{Color, Zone},
        engine::{CheckedKing, Facing, Kind, Passing, PieceLaws, Promotion},
    },
    words::count,
};

pub(super) const MOVES: &[Mechanism] = &[
    ("promotion", |words| clauses(promotions(words)).or(Some("none".into()))),
    ("kings", |words| when(words.laws.optional_kings, "a position that is set up may leave one out")),
    ("dead pieces", |words| when(!words.laws.dead_pieces, "no piece may go where it could never move again")),
    ("en passant", |words| Some(en_passant(words))),
    ("castling", |words| Some(castling(words))),
    ("first moves", first_moves),
    ("passing", |words| match words.laws.passing {
        Passing::None => None,
        Passing::Allowed => Some("a side that is not in check may pass".into()),
        Passing::IfStuck => Some("a side that has no move and is not in check passes".into()),
    }),
    ("check", |words| Some(check(words))),
    ("facing kings", facing),
    ("forced capture", |words| when(words.laws.forced_capture, "a side that can capture must")),
    ("drops", drops),
    ("drop limits", |words| clauses(drop_limits(words)).filter(|_| words.laws.has_hands())),
    ("forced drop", |words| when(words.laws.forced_drop, "a side that can drop must")),
    ("gating", |words| {
        let text = "a piece in hand may enter on the square that a piece of the first rank leaves for the first time";
        when(words.laws.gating, text)
    }),
    ("explosions", |words| {
        when(
            words.laws.explosions,
            "a capture also removes the captor and all but pawns beside it; a king cannot capture",
        )
    }),
];

fn promotions(words: &Words<'_>) -> Vec<String> {
    let laws = words.laws;
    // Pieces that are promoted on the same terms share a clause.
    let mut groups: Vec<(String, Vec<Kind>)> = Vec::new();
    for kind in laws.kinds() {
        let Some(promotion) = &laws.piece(kind).promotion else { continue };
        let terms = promotion_terms(words, promotion, laws.promotion_as_move && laws.pawn == Some(kind));
        match groups.iter_mut().find(|(other, _)| *other == terms) {
            Some((_, kinds)) => kinds.push(kind),
            None => groups.push((terms, vec![kind])),
        }
    }
    let choices = |kind| words.list(laws.choices(kind).iter().map(|&choice| words.name(choice)), "or");
    let mut clauses = words.ordered(groups.into_iter().map(|(terms, kinds)| match kinds[..] {
        [only] if laws.pawn == Some(only) => format!("{terms}, to {}", choices(only)),
        _ => {
            let pairs = kinds.iter().map(|&kind| format!("{} to {}", words.name(kind), choices(kind)));
            format!("{terms}: {}", words.list(pairs, "and"))
        }
    }));
    let limits = words.each_piece(|name, piece| piece.promotion_limit.map(|limit| count(limit.into(), name)));
    if !limits.is_empty() {
        clauses.push(format!("none gives a side more than {}", words.list(limits, "or")));
    }
    clauses
}

fn promotion_terms(words: &Words<'_>, promotion: &Promotion, is_own_move: bool) -> String {
    let geometry = words.laws.geometry;
    let first = (0..geometry.ranks).find(|&rank| Zone::from_rank(geometry, rank) == promotion.zone);
    let place = match first.map(|rank| rank + 1) {
        Some(rank) if rank == geometry.ranks => "the last rank".into(),
        // A pawn that must be promoted gets no further.
        Some(rank) if promotion.is_forced && !promotion.on_leaving => format!("rank {rank}"),
        Some(rank) => format!("ranks {rank} to {}", geometry.ranks),
        None => words.zone(promotion.zone),
    };
    let choice = if promotion.is_forced { "" } else { "by choice, " };
    if is_own_move {
        format!("as a move that threatens nothing, in place or by the new piece's move, from {place} or by a last pawn")
    } else if promotion.on_leaving {
        format!("{choice}on a move to or from {place}")
    } else {
        format!("{choice}on {place}")
    }
}

fn en_passant(words: &Words<'_>) -> String {
    let geometry = words.laws.geometry;
    let Some(rule) = words.laws.en_passant else { return "none".into() };
    let mut text = String::from("a pawn can be taken on the square that it has just passed");
    if rule.zone != Zone::everywhere(geometry).without(Zone::rank(geometry, 1)) {
        text += &format!(", within {}", words.zone(rule.zone));
    }
    if !rule.promotes {
        text += "; that capture never promotes";
    }
    text
}

fn castling(words: &Words<'_>) -> String {
    let laws = words.laws;
    let Some(castling) = laws.castling else { return "none".into() };
    let letter = |file| char::from(b'a' + file);
    let [short, long] = castling.files.map(letter);
    let rank = if laws.home_rank == 0 { String::new() } else { format!(", on rank {}", laws.home_rank + 1) };
    let from = if castling.free { "from any file " } else { "" };
    let mirror = if castling.mirrored { ", or from the left half as in a mirror" } else { "" };
    let partner = words.name(castling.partner);
    let mut text = format!("with a {partner}{rank}: the king goes {from}to the {short} or {long} file{mirror}");
    if let Some(file) = castling.dropped_king {
        text += &format!("; it takes a king dropped on the {} file, and a {partner} in a corner", letter(file));
    }
    text
}

fn first_moves(words: &Words<'_>) -> Option<String> {
    let lost = |name: &str, piece: &PieceLaws| {
        let enemy = words.name(piece.first_moves_lost_to?);
        Some(format!("the {name} loses its first move when an enemy {enemy} moves into line with it"))
    };
    let listed = when(words.laws.first_move_rights, "a FEN lists the files of the pieces that still have theirs");
    clauses(listed.into_iter().chain(words.each_piece(lost)))
}

fn check(words: &Words<'_>) -> String {
    let laws = words.laws;
    let check = match laws.king {
        None => "none: no piece is royal",
        Some(_) if !laws.king_safety => "a king may be left attacked",
        Some(_) if !laws.giving_check => "no move may leave either king attacked",
        Some(_) => "a king may not be left attacked",
    };
    let escape = match laws.checked_king {
        CheckedKing::MovesFreely => "",
        CheckedKing::NoFirstMove => "; in check it has no first move",
        CheckedKing::OnlyCaptures => "; in check it moves only to take a lone checker",
    };
    format!("{check}{escape}")
}

fn facing(words: &Words<'_>) -> Option<String> {
    let line = if words.laws.facing_on_ranks { "file or rank" } else { "file" };
    match words.laws.facing {
        Facing::Allowed => None,
        Facing::Forbidden => Some(format!("the kings may not face each other on an open {line}")),
        Facing::Bikjang => {
            Some(format!("when the kings face each other on an open {line}, the next move parts them or is a pass"))
        }
    }
}

fn drops(words: &Words<'_>) -> Option<String> {
    let laws = words.laws;
    let text = match (laws.captures_to_hand, laws.demotion) {
        (true, true) => "a captured piece changes sides, and may be put on an empty square as a move",
        (true, false) => "a captured piece changes sides, stays promoted, and may be put on an empty square as a move",
        (false, _) => "a piece in hand may be put on an empty square as a move; captures add none",
    };
    when(laws.drops, text)
}

fn drop_limits(words: &Words<'_>) -> Vec<String> {
    let laws = words.laws;
    let in_hand = || laws.kinds().filter(|&kind| !laws.is_promoted_form(kind));
    let zone_of = |kind| laws.piece(kind).drop_zone;
    let commonest = in_hand().map(zone_of).max_by_key(|&zone| in_hand().filter(|&kind| zone_of(kind) == zone).count());
    let everywhere = Zone::everywhere(laws.geometry);
    let commonest = commonest.unwrap_or(everywhere);
    let mut limits = Vec::from_iter((commonest != everywhere).then(|| format!("only on {}", words.zone(commonest))));
    limits.extend(words.each_piece(|name, piece| {
        let is_apart = piece.drop_zone != commonest && piece.unpromoted.is_none();
        let is_barred = Color::BOTH.iter().all(|&color| piece.drop_zone.of::<u128>(color) == 0);
        is_apart.then(|| {
            if is_barred { format!("no {name}") } else { format!("a {name} on {}", words.zone(piece.drop_zone)) }
        })
    }));
    limits.extend(words.each_piece(|name, piece| {
        piece.drops_per_file.map(|most| format!("no {name} on a file where its side has {}", count(most.into(), name)))
    }));
    limits.extend(words.each_piece(|name, piece| (!piece.drop_mate).then(|| format!("no mate by a dropped {name}"))));
    limits.extend(words.each_piece(|name, piece| piece.both_colours.then(|| format!("a {name} on each colour"))));
    limits.extend(when(!laws.drop_check, "no check by a drop"));
    limits
}
