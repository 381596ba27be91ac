//! What the values of keys mean on one ruleset's board: pieces by their names, zones, ranks and files.

use crate::{
    rules::{
        board::{Geometry, MAX_SIDE, MAX_SQUARES, Zone},
        engine::Kind,
        notation,
        ruleset::{Spec, error::Fault, keys::Role, zones},
    },
    words::suggestion,
};

pub(super) struct Compiler<'a> {
    pub spec: &'a Spec,
    pub geometry: Geometry,
}

/// The size of the board, as the first starting position shows it.
pub(in crate::rules::ruleset) fn geometry(spec: &Spec) -> Result<Geometry, Fault> {
    let fault = |message: String| Fault::new(&["start"], message);
    let first = spec
        .start
        .first()
        .ok_or_else(|| fault("`start` must give a starting position as FEN, unless `extends` does".into()))?;
    let fen =
        notation::fen::parse(first).map_err(|why| fault(format!("the starting position cannot be read: {why}")))?;
    let (files, ranks) = fen.size();
    let sides = 1..=usize::from(MAX_SIDE);
    if !sides.contains(&files) || !sides.contains(&ranks) || files * ranks > MAX_SQUARES {
        let limit = format!("{MAX_SQUARES} squares, and from 1 to {MAX_SIDE} files and ranks");
        return Err(fault(format!("the board is {files} by {ranks}; it may have at most {limit}")));
    }
    Ok(Geometry { files: files as u8, ranks: ranks as u8 })
}

pub(super) fn no_such_piece(spec: &Spec, key: &[&str], name: &str) -> Fault {
    Fault::new(key, format!("no piece is called `{name}`{}", suggestion(name, spec.pieces.keys().map(String::as_str))))
}

pub(super) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// A limit, of which 0 is none.
pub(super) fn limit(value: Option<u8>) -> Option<u8> {
    value.filter(|&limit| limit > 0)
}

impl Compiler<'_> {
    pub fn new(spec: &Spec) -> Result<Compiler<'_>, Fault> {
        Ok(Compiler { spec, geometry: geometry(spec)? })
    }

    pub fn kind(&self, key: &[&str], name: &str) -> Result<Kind, Fault> {
        let ordinal = self.spec.piece(name).and_then(|name| self.spec.pieces.get_index_of(name));
        ordinal.map(Kind::nth).ok_or_else(|| no_such_piece(self.spec, key, name))
    }

    pub fn kinds(&self, key: &[&str], names: &[String]) -> Result<Vec<Kind>, Fault> {
        names.iter().map(|name| self.kind(key, name)).collect::<Result<Vec<_>, _>>().map(distinct)
    }

    /// The kind that has just this `letter`.
    pub fn lettered(&self, letter: &str) -> Option<Kind> {
        self.spec.pieces.values().position(|piece| piece.letter == letter).map(Kind::nth)
    }

    /// The one kind that has a role.
    pub fn only(&self, role: Role, title: &str) -> Result<Option<Kind>, Fault> {
        let mut holders = self.spec.pieces.iter().enumerate().filter(|(_, (name, piece))| piece.role(name) == role);
        match (holders.next(), holders.next()) {
            (Some((_, (first, _))), Some((_, (second, _)))) => Err(Fault::new(
                &["pieces", second, "role"],
                format!("the {first} and the {second} cannot both have the role of {title}"),
            )),
            (only, _) => Ok(only.map(|(ordinal, _)| Kind::nth(ordinal))),
        }
    }

    /// A zone that is mirrored for Black, if its key is set.
    pub fn zone(&self, key: &[&str], text: Option<&String>) -> Result<Option<Zone>, Fault> {
        let read = |text: &String| zones::read(self.geometry, text, |white| self.geometry.mirrored(white));
        text.map(read).transpose().map_err(|why| Fault::new(key, why))
    }

    /// A rank that a key of `[rules]` numbers from 1, as counted from 0.
    pub fn rank(&self, key: &str, number: u8) -> Result<u8, Fault> {
        let rank = number.checked_sub(1).filter(|&rank| rank < self.geometry.ranks);
        rank.ok_or_else(|| Fault::new(&["rules", key], format!("the board has no rank {number}")))
    }

    /// A file by its letter, as counted from 0, if the board has it.
    pub fn file(&self, letter: char) -> Option<u8> {
        u8::try_from(letter).ok()?.checked_sub(b'a').filter(|&file| file < self.geometry.files)
    }
}
