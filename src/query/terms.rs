//! The words of the language that are no fields, and what each field may be compared with.

use super::{
    Field, PlyField,
    expression::{Set, Term, Test},
};
use crate::{
    game::{
        annotation::SPEEDS,
        diagnostic::{Code, Severity},
    },
    rules::{
        board::Color,
        engine::{Ending, PawnFeature},
    },
};

pub(super) const SETS: [(&str, Set); 9] = [
    ("white_pieces", Set::Side(Color::White)),
    ("black_pieces", Set::Side(Color::Black)),
    ("empty", Set::Empty),
    ("from", Set::From),
    ("to", Set::To),
    ("isolated", Set::Pawns(PawnFeature::Isolated)),
    ("doubled", Set::Pawns(PawnFeature::Doubled)),
    ("passed", Set::Pawns(PawnFeature::Passed)),
    ("pinned", Set::Pinned),
];

pub(super) const TESTS: [(&str, Test); 3] =
    [("mate", Test::Mate), ("castle", Test::Castle), ("en_passant", Test::EnPassant)];

/// Each function, with an example of its use.
pub(super) const FUNCTIONS: [(&str, &str); 13] = [
    ("squares", r#"squares("d4 e4")"#),
    ("pieces", r#"pieces("RQ") or pieces("p", "d e")"#),
    ("attacks", "attacks(to)"),
    ("attackers", r#"attackers(pieces("k"))"#),
    ("around", r#"around(pieces("k"))"#),
    ("material", r#"material("KRvKF")"#),
    ("reaches", r#"reaches("8/8/8/8/8/4k3/4P3/4K3 w")"#),
    ("sequence", "sequence(check, captured)"),
    ("later", "later(promotion)"),
    ("lasts", "lasts(10, passed)"),
    ("either", r#"either(pieces("R", "7"))"#),
    ("any", "any(en_passant)"),
    ("count", "count(check) >= 20"),
];

/// Every name that is not a field of the game.
pub(super) fn names() -> Vec<&'static str> {
    let words = SETS.into_iter().map(|(name, _)| name).chain(TESTS.into_iter().map(|(name, _)| name));
    PlyField::names().chain(words).chain(FUNCTIONS.map(|(name, _)| name)).collect()
}

/// All that a field can be, if it is one of a few things.
pub(super) fn choices(term: &Term) -> Vec<&'static str> {
    match term {
        Term::Field(Field::Result) => vec!["1-0", "0-1", "1/2-1/2", "*"],
        Term::Field(Field::Outcome) => vec!["1-0", "0-1", "1/2-1/2"],
        Term::Field(Field::Ending) => Ending::ALL.map(Ending::as_str).into(),
        Term::Field(Field::Error) => {
            Code::ALL.iter().filter(|code| code.severity() == Severity::Error).map(|code| code.as_str()).collect()
        }
        Term::Field(Field::Speed) => SPEEDS.into(),
        Term::Field(Field::Side | Field::LeftBy) | Term::Ply(PlyField::Color) => vec!["white", "black"],
        Term::Ply(PlyField::Judgement) => vec!["inaccuracy", "mistake", "blunder"],
        _ => Vec::new(),
    }
}
