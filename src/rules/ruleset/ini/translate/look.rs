//! The names, letters and drawings of a translated game. They come from the built-in ruleset that is nearest to it.

use std::mem;

use indexmap::IndexMap;

use super::draft::Draft;
use crate::rules::{
    board::Shape,
    notation::betza,
    ruleset::{
        Spec,
        builtin::Builtin,
        ini::{section::Section, types::Type},
        keys::{Notation, Piece, Role},
        spec::Uci,
    },
};

impl Draft<'_, '_> {
    pub(super) fn dressed(mut self, section: &Section) -> Spec {
        let built_in =
            section.lineage().filter(|ancestor| ancestor.path.is_none()).map(|ancestor| ancestor.name.as_str());
        let model = built_in.chain([self.settings.text("variantTemplate")]).find_map(Builtin::find);
        let plain = Spec::default();
        let model = model.map_or(&plain, |model| model.spec());

        for (piece, &moves_as) in mem::take(&mut self.spec.pieces).into_values().zip(&self.types) {
            let (name, piece) = dressed_piece(piece, moves_as, model, &self.spec.pieces);
            self.spec.pieces.insert(name, piece);
        }
        let geometry = self.geometry;
        let mut spec = self.spec;
        spec.rules.optional_kings = model.rules.optional_kings;
        let names = spec.clone();
        spec.rename_mentions(|letter| names.piece(letter).unwrap_or(letter).into());

        // Another alphabet is kept as far as its letters are free.
        let is_free = |letter: &String| {
            spec.pieces.values().all(|piece| piece.letter != *letter && piece.move_letter.as_ref() != Some(letter))
        };
        for (title, letters) in &model.alphabets {
            let mut letters = letters.clone();
            letters.retain(|name, letter| spec.pieces.contains_key(name) && is_free(letter));
            spec.alphabets.extend((!letters.is_empty()).then(|| (title.clone(), letters)));
        }
        let file = section.path.as_deref().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
        Spec {
            name: section.name.clone(),
            uci: Some(Uci { variant: section.name.clone(), alphabet: None }),
            description: format!("A section of {file}"),
            sides: model.sides.clone(),
            diagram: model.diagram,
            notation: Notation {
                pawn_letter: self.pawn.is_some_and(|pawn| pawn != Type::PAWN),
                relative: model.notation.relative,
                sfen: model.notation.sfen && geometry.files.max(geometry.ranks) <= 9,
                ..spec.notation
            },
            ..spec
        }
    }
}

/// A piece under a name that none of those `named` has: that of its twin in the model, or of its type, or its letter.
fn dressed_piece(mut piece: Piece, moves_as: Type, model: &Spec, named: &IndexMap<String, Piece>) -> (String, Piece) {
    // A first move does not make it another piece.
    let patterns = |piece: &Piece| {
        let mut patterns = betza::parse(piece.moves.as_deref().unwrap_or_default()).unwrap_or_default();
        patterns.retain(|pattern| !pattern.first_move);
        patterns
    };
    let own = patterns(&piece);
    let is_twin = |&name: &&str| {
        let other = patterns(&model.pieces[name]);
        other.len() == own.len() && other.iter().all(|pattern| own.contains(pattern))
    };
    let twin = model.piece(&piece.letter).filter(is_twin);
    if let Some(twin) = twin.map(|name| &model.pieces[name]) {
        piece = Piece { aliases: twin.aliases.clone(), shape: twin.shape, characters: twin.characters, ..piece };
    }
    let role = piece.role(&piece.letter);
    let by_role = (role == Role::Pawn).then_some("pawn");
    let names = [twin, Some(moves_as.name()).filter(|name| !name.is_empty()), by_role];
    let name = match names.into_iter().flatten().next() {
        Some(name) if !named.contains_key(name) => name.into(),
        Some(name) => {
            piece.shape.get_or_insert(Shape::for_name(name));
            format!("{name}-{}", piece.letter.replace('+', "promoted-").to_lowercase())
        }
        None => piece.letter.clone(),
    };
    piece.role = (Piece::default().role(&name) != role).then_some(role);
    (name, piece)
}
