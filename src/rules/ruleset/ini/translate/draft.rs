//! A spec in the making: its board, and a kind of piece for each type and each promoted form.

use crate::rules::{
    board::{Color, Geometry, Zone},
    notation::fen::{self, Fen},
    ruleset::{
        Spec,
        compile::geometry,
        ini::{
            section::Refusal,
            settings::{Settings, Slot},
            types::Type,
        },
        keys::{Piece, Role},
        zones,
    },
};

pub(super) struct Draft<'a, 's> {
    pub settings: &'a Settings<'s>,
    pub start: Fen<'s>,
    pub geometry: Geometry,
    /// Its pieces are named by their letters.
    pub spec: Spec,
    /// For each of those pieces, the type that it moves as.
    pub types: Vec<Type>,
    /// The type that has the role of pawn.
    pub pawn: Option<Type>,
}

impl<'a, 's> Draft<'a, 's> {
    pub fn new(settings: &'a Settings<'s>) -> Result<Draft<'a, 's>, Refusal<'s>> {
        let text = settings.text("startFen");
        let refused = |message| Refusal { entry: settings.entry("startFen"), message };
        settings.refuse_if(text.contains('*'), "startFen", "boards with holes")?;
        let spec = Spec { start: vec![text.into()], ..Spec::default() };
        let geometry = geometry(&spec).map_err(|fault| refused(fault.message))?;
        let [files, ranks] = ["maxFile", "maxRank"].map(|key| settings.number(key));
        if [files, ranks] != [geometry.files, geometry.ranks].map(u16::from) {
            let Geometry { files: given_files, ranks: given_ranks } = geometry;
            return Err(refused(format!(
                "the position is {given_files} by {given_ranks}, but `maxFile` and `maxRank` say {files} by {ranks}"
            )));
        }
        let start = fen::parse(text).map_err(refused)?;
        let mut draft = Draft { settings, start, geometry, spec, types: Vec::new(), pawn: None };
        draft.add_pieces()?;
        Ok(draft)
    }

    fn add_pieces(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let choices = settings.types("promotionPieceTypes")?;
        let can_appear = |piece: Type| self.in_start(piece) != [0; 2] || choices.contains(&piece);
        let usual_pawns = ["pawn", "soldier", "shogiPawn"]
            .into_iter()
            .filter_map(Type::of_key)
            .filter(|piece| settings.pieces.contains_key(piece));
        let pawns =
            [settings.types("promotionPawnTypes")?, settings.types("enPassantTypes")?, usual_pawns.collect()].concat();
        let pawn = pawns.iter().copied().min_by_key(|&piece| (!can_appear(piece), piece != Type::PAWN));

        // A type that is only ever a promoted form is no piece of its own, and nor is a pawn that another has replaced.
        let is_form = |piece| settings.pieces.keys().any(|&base| settings.promoted_type(base) == Some(piece));
        let is_idle = |piece| !can_appear(piece) && (is_form(piece) || (piece == Type::PAWN && pawn != Some(piece)));
        let bases: Vec<Type> = settings.pieces.keys().rev().copied().filter(|&piece| !is_idle(piece)).collect();
        self.pawn = pawn.filter(|pawn| bases.contains(pawn));
        for &base in &bases {
            let role = if Some(base) == self.pawn { Role::Pawn } else { Role::Ordinary };
            self.add(base, Piece { letter: self.letter(base), role: Some(role), ..Piece::default() });
        }
        for &base in &bases {
            let Some(form) = settings.promoted_type(base) else { continue };
            let slot = Slot("promotedPieceType", Some(base));
            settings.refuse_if(
                !settings.pieces.contains_key(&form),
                slot,
                "promotion to a piece that the game lacks",
            )?;
            settings.refuse_if(
                settings.promoted_type(form).is_some(),
                slot,
                "a promoted piece that is promoted again",
            )?;
            let letter = format!("+{}", self.letter(base));
            self.add(
                form,
                Piece { letter, move_letter: Some(self.letter(form)), role: Some(Role::Ordinary), ..Piece::default() },
            );
        }
        Ok(())
    }

    fn add(&mut self, moves_as: Type, piece: Piece) {
        self.spec.pieces.insert(piece.letter.clone(), piece);
        self.types.push(moves_as);
    }

    /// The letter of one of the game's types.
    pub fn letter(&self, piece: Type) -> String {
        self.settings.pieces[&piece].letter.into()
    }

    /// How many pieces each side starts with, on the board and in hand, that have a type's letter.
    pub fn in_start(&self, piece: Type) -> [usize; 2] {
        let letters =
            || self.start.rows.iter().flatten().flatten().map(|cell| cell.letter).chain(self.start.pocket.bytes());
        let letter = self.settings.pieces[&piece].letter as u8;
        Color::BOTH.map(|side| letters().filter(|&other| char::from(other) == side.case(letter)).count())
    }

    /// The pieces that move as a type: itself, and promoted forms.
    pub fn pieces_of(&mut self, piece: Type) -> impl Iterator<Item = &mut Piece> {
        self.spec
            .pieces
            .values_mut()
            .zip(&self.types)
            .filter(move |&(_, &moves_as)| moves_as == piece)
            .map(|(piece, _)| piece)
    }

    /// The same, by the type's key.
    pub fn pieces_named(&mut self, key: &'static str) -> impl Iterator<Item = &mut Piece> {
        self.spec
            .pieces
            .values_mut()
            .zip(&self.types)
            .filter(move |(_, moves_as)| moves_as.key() == key)
            .map(|(piece, _)| piece)
    }

    pub fn kind_count(&self, piece: Type) -> usize {
        self.types.iter().filter(|&&other| other == piece).count()
    }

    /// The piece that is a type's own, and no promoted form.
    pub fn base(&mut self, piece: Type) -> Option<&mut Piece> {
        self.pieces_of(piece).find(|piece| piece.unpromoted_letter().is_none())
    }

    /// The type that has the role of king.
    pub fn king(&self) -> Option<Type> {
        self.spec
            .pieces
            .values()
            .zip(&self.types)
            .find(|(piece, _)| piece.role == Some(Role::King))
            .map(|(_, &king)| king)
    }

    pub fn zone(&self, key: &'static str) -> Zone {
        self.settings.zone(key, self.geometry)
    }

    pub fn written(&self, zone: Zone) -> String {
        zones::write(self.geometry, zone, |white| self.geometry.mirrored(white))
    }

    /// A zone's text, unless it is the one that holds where none is given.
    pub fn written_unless(&self, zone: Zone, usual: Zone) -> Option<String> {
        (zone != usual).then(|| self.written(zone))
    }
}
