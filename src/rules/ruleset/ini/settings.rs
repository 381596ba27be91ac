//! A section's keys, laid over those of its ancestors as Fairy-Stockfish lays them.

use std::{collections::BTreeMap, ops::RangeInclusive};

use indexmap::IndexMap;

use super::{
    keys::{Form, Key},
    section::{Entry, Refusal, Section},
    types::Type,
    value::{Patch, Value},
};
use crate::{
    rules::board::{Color, Geometry, MAX_SIDE, Zone},
    sort::ColdSort,
    words::excerpt,
};

#[derive(Default)]
pub(super) struct Settings<'s> {
    pub pieces: BTreeMap<Type, Defined<'s>>,
    /// For White and for Black. A key that has no side sets both.
    values: IndexMap<Slot, [Option<(Value<'s>, Entry<'s>)>; 2]>,
}

/// A key, with the type of piece that it is about if it holds a value for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot(pub &'static str, pub Option<Type>);

impl From<&'static str> for Slot {
    fn from(key: &'static str) -> Slot {
        Slot(key, None)
    }
}

/// A type of piece that the game has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Defined<'s> {
    /// In upper case.
    pub letter: char,
    /// In Fairy-Stockfish's Betza notation.
    pub moves: &'s str,
    pub entry: Entry<'s>,
}

impl<'s> Settings<'s> {
    pub fn of(section: &'s Section) -> Result<Settings<'s>, Refusal<'s>> {
        let mut settings = Settings::default();
        settings.apply(Section::defaults())?;
        // A section that has no parent has the rules of chess, but none of its pieces.
        for piece in Vec::from_iter(settings.pieces.keys().copied()) {
            settings.remove(piece);
        }
        for ancestor in Vec::from_iter(section.lineage()).into_iter().rev() {
            settings.apply(ancestor)?;
        }
        let lacking = settings.values.values().flatten().flatten().find_map(|(value, entry)| match value {
            Value::Lacking(rule) => Some(entry.refused(format!("adli does not cover {rule}"))),
            _ => None,
        });
        lacking.map_or(Ok(settings), Err)
    }

    fn apply(&mut self, section: &'s Section) -> Result<(), Refusal<'s>> {
        let keyed = |entry: Entry<'s>| Ok((Key::parse(entry.key).map_err(|why| entry.refused(why))?, entry));
        let mut entries = section.entries()?.into_iter().map(keyed).collect::<Result<Vec<_>, _>>()?;
        // Letters come before the keys that use them, and a general key before the one that refines it.
        entries.cold_sort_by_key(|&(key, _)| match key {
            Key::Piece(piece) => (0, Some(piece)),
            Key::Rule { name: "maxRank" | "pawnTypes" | "doubleStepRankMin", .. } => (1, None),
            Key::Rule { side: None, .. } => (2, None),
            _ => (3, None),
        });
        entries.into_iter().try_for_each(|(key, entry)| self.apply_key(key, entry).map_err(|why| entry.refused(why)))
    }

    fn apply_key(&mut self, key: Key, entry: Entry<'s>) -> Result<(), String> {
        let parse = |form| Value::parse(form, entry.text, |letter| self.type_of(letter));
        match key {
            Key::Piece(piece) => self.define(piece, entry)?,
            Key::Mobility(piece, side) => {
                self.set(Slot("mobilityRegion", Some(piece)), Some(side), parse(Form::Region)?, entry);
            }
            Key::Rule { name, form: Form::Limits, .. } => self.set_pairs(name, Form::Number, entry)?,
            Key::Rule { name, form: Form::Promotions, .. } => self.set_pairs(name, Form::Piece, entry)?,
            Key::Rule { name, form, side } => {
                let value = parse(form)?;
                self.set(name, side, value.clone(), entry);
                self.expand(name, &value, entry);
            }
        }
        Ok(())
    }

    /// Sets the keys for which another is shorthand.
    fn expand(&mut self, name: &str, value: &Value<'s>, entry: Entry<'s>) {
        let last = self.number("maxRank");
        match name {
            "pawnTypes" => {
                for key in ["promotionPawnTypes", "enPassantTypes", "nMoveRuleTypes"] {
                    self.set(key, None, value.clone(), entry);
                }
            }
            "promotionRank" => self.set_ranks("promotionRegion", self.number("promotionRank")..=last, entry),
            "doubleStepRank" | "doubleStepRankMin" => {
                self.set_ranks(
                    "doubleStepRegion",
                    self.number("doubleStepRankMin")..=self.number("doubleStepRank"),
                    entry,
                );
            }
            _ => {}
        }
    }

    /// Sets a region to some ranks, as each side counts them.
    fn set_ranks(&mut self, key: &'static str, ranks: RangeInclusive<u16>, entry: Entry<'s>) {
        let last = self.number("maxRank");
        for side in Color::BOTH {
            let is_among =
                |&rank: &u8| ranks.contains(&side.pick(rank.into(), last.saturating_sub(u16::from(rank) - 1)));
            let patches = (1..=MAX_SIDE).filter(is_among).map(|rank| Patch { file: None, rank: Some(rank) });
            self.set(key, Some(side), Value::Region(patches.collect()), entry);
        }
    }

    /// Sets a value for each piece that a list such as `p:g s:g` names.
    fn set_pairs(&mut self, key: &'static str, form: Form, entry: Entry<'s>) -> Result<(), String> {
        for pair in entry.text.split_whitespace().filter(|&pair| pair != "-") {
            let parts = pair.split_once(':').and_then(|(letter, value)| Some((letter.parse().ok()?, value)));
            let (letter, value) =
                parts.ok_or_else(|| format!("`{}` is not a letter, a colon and a value", excerpt(pair)))?;
            let value = Value::parse(form, value, |letter| self.type_of(letter))?;
            self.set(Slot(key, Some(self.type_of(letter)?)), None, value, entry);
        }
        Ok(())
    }

    fn set(&mut self, slot: impl Into<Slot>, side: Option<Color>, value: Value<'s>, entry: Entry<'s>) {
        let values = self.values.entry(slot.into()).or_default();
        for color in Color::BOTH.into_iter().filter(|&color| side.is_none_or(|side| side == color)) {
            values[color.index()] = Some((value.clone(), entry));
        }
    }

    /// Gives a type its letter, which any other type loses; or with a dash takes it out of the game.
    fn define(&mut self, piece: Type, entry: Entry<'s>) -> Result<(), String> {
        if entry.text == "-" {
            self.remove(piece);
            return Ok(());
        }
        let (letter, moves) =
            entry.text.split_once(':').map_or((entry.text, None), |(letter, moves)| (letter, Some(moves.trim())));
        let letter = letter
            .trim()
            .parse()
            .ok()
            .filter(char::is_ascii_alphabetic)
            .ok_or("a piece needs one letter, or a dash")?;
        let moves = match (piece, moves) {
            (Type::Custom(_), None) => return Err("a custom piece needs its moves, as in m:QN".into()),
            (Type::Named(_), Some(_)) => return Err("only the king and custom pieces can be given moves".into()),
            (_, moves) => moves.unwrap_or(piece.moves()),
        };
        if let Ok(owner) = self.type_of(letter) {
            self.remove(owner);
        }
        self.pieces.insert(piece, Defined { letter: letter.to_ascii_uppercase(), moves, entry });
        if matches!(piece, Type::Custom(_)) && moves.contains('e') {
            self.edit_pieces("enPassantTypes", |types| types.extend((!types.contains(&piece)).then_some(piece)));
        }
        Ok(())
    }

    fn remove(&mut self, piece: Type) {
        self.pieces.remove(&piece);
        self.edit_pieces("promotionPieceTypes", |types| types.retain(|&other| other != piece));
    }

    fn edit_pieces(&mut self, key: &'static str, edit: impl Fn(&mut Vec<Type>)) {
        for (value, _) in self.values.get_mut(&Slot::from(key)).into_iter().flatten().flatten() {
            if let Value::Pieces(types) = value {
                edit(types);
            }
        }
    }

    fn type_of(&self, letter: char) -> Result<Type, String> {
        let found = self.pieces.iter().find(|(_, defined)| defined.letter == letter.to_ascii_uppercase());
        found.map(|(&piece, _)| piece).ok_or_else(|| format!("no piece has the letter `{}`", letter.escape_debug()))
    }

    fn value(&self, slot: Slot, side: Color) -> &Value<'s> {
        self.values
            .get(&slot)
            .and_then(|values| values[side.index()].as_ref())
            .map_or(&Value::Unset, |(value, _)| value)
    }

    /// The key that set a value. Of two for the two sides, one that a file gives.
    pub fn entry(&self, slot: impl Into<Slot>) -> Option<Entry<'s>> {
        let entries = self.values.get(&slot.into())?.iter().flatten().map(|&(_, entry)| entry);
        entries.max_by_key(|entry| entry.section.lineage().count() + usize::from(entry.section.path.is_some()))
    }

    /// Refuses a key, if it does need a rule that adli lacks.
    pub fn refuse_if(&self, is_needed: bool, slot: impl Into<Slot>, rule: &str) -> Result<(), Refusal<'s>> {
        if is_needed { Err(self.lacking(slot, rule)) } else { Ok(()) }
    }

    pub fn lacking(&self, slot: impl Into<Slot>, rule: &str) -> Refusal<'s> {
        Refusal { entry: self.entry(slot), message: format!("adli does not cover {rule}") }
    }

    pub fn flag(&self, key: &'static str) -> bool {
        *self.value(key.into(), Color::White) == Value::Flag(true)
    }

    pub fn number(&self, slot: impl Into<Slot>) -> u16 {
        if let Value::Number(number) = self.value(slot.into(), Color::White) { *number } else { 0 }
    }

    /// A number for one of adli's keys, which are smaller.
    pub fn small_number(&self, slot: impl Into<Slot> + Copy) -> Result<u8, Refusal<'s>> {
        self.number(slot).try_into().map_err(|_| self.lacking(slot, "numbers above 255 here"))
    }

    pub fn text(&self, key: &'static str) -> &'s str {
        if let Value::Text(text) = self.value(key.into(), Color::White) { text } else { "none" }
    }

    /// None where the region is empty or is not given.
    pub fn patches(&self, slot: Slot, side: Color) -> Option<&[Patch]> {
        if let Value::Region(patches) = self.value(slot, side) {
            Some(&patches[..]).filter(|patches| !patches.is_empty())
        } else {
            None
        }
    }

    pub fn zone(&self, key: &'static str, geometry: Geometry) -> Zone {
        zone_of(geometry, |side| self.patches(key.into(), side).unwrap_or_default())
    }

    /// The types of the game that a key names for a side.
    pub fn types_for(&self, slot: impl Into<Slot>, side: Color) -> Vec<Type> {
        match self.value(slot.into(), side) {
            Value::Pieces(types) => types.iter().copied().filter(|piece| self.pieces.contains_key(piece)).collect(),
            Value::AllPieces => self.pieces.keys().copied().collect(),
            _ => Vec::new(),
        }
    }

    /// The same for both sides, which must agree.
    pub fn types(&self, key: &'static str) -> Result<Vec<Type>, Refusal<'s>> {
        let [white, black] = Color::BOTH.map(|side| self.types_for(key, side));
        let differ = white.len() != black.len() || white.iter().any(|piece| !black.contains(piece));
        self.refuse_if(differ, key, "rules that differ between the sides").map(|()| white)
    }

    /// A flag that the sides must agree on.
    pub fn shared_flag(&self, key: &'static str) -> Result<bool, Refusal<'s>> {
        let [white, black] = Color::BOTH.map(|side| *self.value(key.into(), side) == Value::Flag(true));
        self.refuse_if(white != black, key, "rules that differ between the sides").map(|()| white)
    }

    pub fn names_all(&self, key: &'static str) -> bool {
        *self.value(key.into(), Color::White) == Value::AllPieces
    }

    /// The type that another is promoted to, as in shogi. It may have left the game.
    pub fn promoted_type(&self, piece: Type) -> Option<Type> {
        match self.value(Slot("promotedPieceType", Some(piece)), Color::White) {
            Value::Pieces(types) => types.first().copied(),
            _ => None,
        }
    }
}

/// The squares of each side's patches.
pub(super) fn zone_of<'p>(geometry: Geometry, patches: impl Fn(Color) -> &'p [Patch]) -> Zone {
    let [white, black] =
        Color::BOTH.map(|side| geometry.select(|square| patches(side).iter().any(|patch| patch.has(geometry, square))));
    Zone::new(white, black)
}
