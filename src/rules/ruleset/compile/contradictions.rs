//! Laws that cannot be combined.

use crate::rules::{
    engine::{Baring, CheckedKing, Facing, Kinds, Laws, Passing},
    ruleset::{Spec, error::Fault},
};

/// The key of `[rules]` that is at fault, whether it is, and why.
type Contradiction = (&'static str, bool, &'static str);

pub(super) fn refuse_contradictions(spec: &Spec, laws: &Laws) -> Result<(), Fault> {
    let mut all = castling(laws).into_iter().chain(kings(spec, laws)).chain(promotion(laws)).chain(hands(laws));
    match all.find(|&(_, holds, _)| holds) {
        Some((key, _, message)) => Err(Fault::new(&["rules", key], message)),
        None => Ok(()),
    }
}

fn castling(laws: &Laws) -> Vec<Contradiction> {
    let Some(castling) = laws.castling else { return Vec::new() };
    let moves_first = |kind| laws.piece(kind).has_pattern(|pattern| pattern.first_move);
    vec![
        (
            "castling",
            laws.king.is_none() && moves_first(castling.king),
            "a king that is not royal cannot both castle and have first moves",
        ),
        (
            "castling-with",
            castling.partner == castling.king || Some(castling.partner) == laws.pawn,
            "the king cannot castle with a king or a pawn",
        ),
        (
            "castling",
            moves_first(castling.partner),
            "the king cannot castle with a piece that has first moves: FEN could not tell the two rights apart",
        ),
        (
            "castling",
            laws.lists_unmoved() && laws.geometry.files > 10,
            "on more than ten files, castling cannot be combined with `gating` or `first-move-rights`: a FEN's `K` would also be a file",
        ),
        (
            "castling-dropped-king",
            castling.dropped_king.is_some() && (!laws.drops || laws.lists_unmoved()),
            "`castling-dropped-king` needs `drops`, and cannot be combined with `gating` or `first-move-rights`",
        ),
    ]
}

fn kings(spec: &Spec, laws: &Laws) -> Vec<Contradiction> {
    let unchecked = !laws.king_safety;
    let kings_must_part = laws.facing != Facing::Allowed;
    let is_for_one_king = |king| laws.goal.is_some_and(|goal| goal.pieces == Kinds::of(king) && goal.count == 1);
    vec![
        ("baring", laws.king.is_none() && laws.baring != Baring::None, "baring needs a piece with the role of king"),
        (
            "goal-answerable",
            spec.rules.goal_answerable && !laws.king.is_some_and(is_for_one_king),
            "`goal-answerable` needs a `goal`, for the king alone",
        ),
        (
            "check-limit",
            laws.check_limit.is_some() && unchecked,
            "checks cannot be counted without a king and `king-safety`",
        ),
        (
            "check-limit",
            laws.check_limit.is_some() && !laws.giving_check,
            "checks cannot be counted where `giving-check` forbids them",
        ),
        ("giving-check", !laws.giving_check && unchecked, "check cannot be forbidden without a king and `king-safety`"),
        (
            "checked-king",
            laws.checked_king != CheckedKing::MovesFreely && unchecked,
            "no king is ever in check without a king and `king-safety`",
        ),
        ("facing-kings", kings_must_part && unchecked, "kings cannot be kept from facing without `king-safety`"),
        (
            "facing-kings",
            kings_must_part && laws.explosions,
            "kings cannot be kept from facing where `explosions` stop a king from capturing",
        ),
        (
            "bikjang",
            laws.facing == Facing::Bikjang && laws.passing != Passing::Allowed,
            "`bikjang` is answered by a pass, and so needs `passing = \"allowed\"`",
        ),
    ]
}

fn promotion(laws: &Laws) -> Vec<Contradiction> {
    let is_choice = |kind| laws.kinds().any(|other| laws.choices(other).contains(&kind));
    let has_choices = |kind| !laws.choices(kind).is_empty();
    let has_forms = laws.kinds().any(|kind| laws.is_promoted_form(kind));
    vec![
        ("promotion", laws.king.is_some_and(is_choice), "a pawn cannot become a piece with the role of king"),
        ("promotion", laws.pawn.is_some_and(is_choice), "a pawn cannot be promoted to a pawn"),
        (
            "promotion",
            laws.kinds().any(|kind| laws.choices(kind).contains(&kind)),
            "no piece can be promoted to its own kind",
        ),
        (
            "promotion",
            laws.king.is_some_and(has_choices),
            "a king that is promoted needs several royal pieces, which adli does not cover",
        ),
        (
            "promotion-as-move",
            laws.promotion_as_move && !laws.pawn.is_some_and(has_choices),
            "`promotion-as-move` needs a pawn that has a `promotion`",
        ),
        (
            "demotion",
            has_forms && laws.captures_to_hand && !laws.demotion,
            "a promoted form must go to the hand unpromoted",
        ),
    ]
}

fn hands(laws: &Laws) -> Vec<Contradiction> {
    vec![
        (
            "drops",
            laws.captures_to_hand && laws.explosions,
            "`drops` and `explosions` cannot be combined: an exploded piece cannot also go to a pocket",
        ),
        (
            "gating",
            laws.gating && laws.explosions,
            "`gating` and `explosions` cannot be combined: a piece would enter into the blast",
        ),
        ("forced-drop", laws.forced_drop && !laws.drops, "`forced-drop` needs `drops`"),
        ("forced-drop", laws.forced_drop && laws.forced_capture, "a side cannot be bound both to drop and to capture"),
    ]
}
