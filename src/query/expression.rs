//! An expression whose names and types have been checked, and what a game's fields alone say of it.

use super::{Field, PlyField, Value, area::Area, condition::Condition, syntax::Arithmetic};
use crate::{
    game::{record::Record, replay::Game},
    rules::{board::Color, engine::PawnFeature, notation::fen::FenPiece},
};

/// What is true or false.
#[derive(Clone, Debug)]
pub(crate) enum Test {
    Any(Vec<Test>),
    All(Vec<Test>),
    Not(Box<Test>),
    Condition(Condition<Term>),
    /// The ruleset is the one that a Variant tag with this value names.
    Under(String),
    /// At some ply of the main line.
    Ever(Box<Test>),
    Either(Box<Test>),

    // The rest are about one ply.
    NotEmpty(Set),
    Mate,
    Castle,
    EnPassant,
    Reaches(String),
    /// Both sides' pieces.
    Material(Vec<FenPiece>),
    Sequence(Vec<Test>),
    Later(Box<Test>),
    Lasts(u32, Box<Test>),
}

/// What has a value.
#[derive(Clone, Debug)]
pub(crate) enum Term {
    Literal(Value<'static>),
    Field(Field),
    /// How many plies of the main line pass a test.
    Count(Box<Test>),
    Arithmetic(Box<Term>, Vec<(Arithmetic, Term)>),
    Ply(PlyField),
    Size(Set),
}

/// Some squares, at one ply.
#[derive(Clone, Debug)]
pub(crate) enum Set {
    Areas(Vec<Area>),
    /// By their letters in FEN.
    Pieces(Vec<FenPiece>),
    Side(Color),
    Empty,
    From,
    To,
    Attacks(Box<Set>),
    Attackers(Box<Set>),
    Around(Box<Set>),
    Pawns(PawnFeature),
    Pinned,
    Intersection(Vec<Set>),
    /// From left to right, each is added, or with `false` taken away.
    Union(Vec<(bool, Set)>),
}

/// What it takes to work something out, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Fields,
    /// A walk through the game, which gives one answer for all of it.
    MainLine,
    Ply,
}

impl Test {
    pub fn negated(self, is_negated: bool) -> Test {
        if is_negated { Test::Not(Box::new(self)) } else { self }
    }

    pub(super) fn scope(&self) -> Scope {
        match self {
            Test::Any(parts) | Test::All(parts) => parts.iter().map(Test::scope).fold(Scope::Fields, Scope::max),
            Test::Not(inner) | Test::Either(inner) => inner.scope(),
            Test::Condition(condition) => condition.terms().map(Term::scope).fold(Scope::Fields, Scope::max),
            Test::Under(_) => Scope::Fields,
            Test::Ever(_) => Scope::MainLine,
            _ => Scope::Ply,
        }
    }
}

impl Term {
    pub(super) fn scope(&self) -> Scope {
        match self {
            Term::Literal(_) | Term::Field(_) => Scope::Fields,
            Term::Count(_) => Scope::MainLine,
            Term::Arithmetic(first, others) => {
                others.iter().map(|(_, term)| term.scope()).fold(first.scope(), Scope::max)
            }
            Term::Ply(_) | Term::Size(_) => Scope::Ply,
        }
    }
}

/// A game, or several, as far as they are known without a walk through the moves.
pub(crate) trait FieldSource<'a> {
    /// None if it is not known.
    fn field(&self, field: &Field) -> Option<Value<'a>>;

    /// The game, once it has been replayed.
    fn game(&self) -> Option<&Game<'_>> {
        None
    }

    #[inline]
    fn condition(&self, condition: &'a Condition<Term>) -> Option<bool> {
        condition.holds(|term| self.value(term))
    }

    /// Whether a test holds. None if that takes more than is known.
    fn test(&self, test: &'a Test) -> Option<bool> {
        match test {
            Test::Any(parts) => self.until(true, parts.iter()),
            Test::All(parts) => self.until(false, parts.iter()),
            Test::Not(inner) => self.test(inner).map(|holds| !holds),
            Test::Condition(condition) => self.condition(condition),
            Test::Under(name) => Some(self.game()?.ruleset().is_some_and(|ruleset| ruleset.answers_to(name))),
            Test::Ever(_) if self.has_no_ply() => Some(false),
            // What the fields make false is false at every ply.
            Test::Ever(inner) => self.test(inner).filter(|&holds| !holds),
            // Swapping the colours changes no field of the game.
            Test::Either(inner) => self.test(inner),
            _ => None,
        }
    }

    #[inline]
    fn value(&self, term: &'a Term) -> Option<Value<'a>> {
        match term {
            Term::Literal(value) => Some(value.borrowed()),
            Term::Field(field) => self.field(field),
            Term::Count(_) => self.has_no_ply().then_some(Value::Integer(0)),
            Term::Arithmetic(first, others) => {
                let number = |term| self.value(term).map(|value| value.number_or_nan());
                let apply =
                    |total, (operator, term): &'a (Arithmetic, Term)| Some(operator.apply(total, number(term)?));
                others.iter().try_fold(number(first)?, apply).map(Value::of_number)
            }
            Term::Ply(_) | Term::Size(_) => None,
        }
    }

    /// Whether the game has not even a starting position.
    fn has_no_ply(&self) -> bool {
        self.game().is_some_and(|game| game.end.is_none())
    }

    /// `decisive` if any part is; otherwise its opposite, if every part is known.
    #[inline]
    fn until(&self, decisive: bool, parts: impl Iterator<Item = &'a Test>) -> Option<bool> {
        let mut answer = Some(!decisive);
        for part in parts {
            match self.test(part) {
                Some(found) if found == decisive => return Some(decisive),
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }
}

impl<'a, 'r: 'a> FieldSource<'a> for Record<'r> {
    #[inline]
    fn field(&self, field: &Field) -> Option<Value<'a>> {
        field.of_record(self)
    }
}

impl<'a, 'g: 'a> FieldSource<'a> for Game<'g> {
    #[inline]
    fn field(&self, field: &Field) -> Option<Value<'a>> {
        Some(field.of(self))
    }

    fn game(&self) -> Option<&Game<'_>> {
        Some(self)
    }
}
