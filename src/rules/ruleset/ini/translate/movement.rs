//! How each piece moves.

use super::draft::Draft;
use crate::rules::{
    board::{Color, Zone},
    engine::CheckedKing,
    notation::betza::parse,
    ruleset::{
        ini::{
            betza::{append, translate},
            section::Refusal,
            settings::{Slot, zone_of},
            types::Type,
            value::Patch,
        },
        keys::{Piece, Role},
    },
};

/// Moves that a piece has in part of the board only.
struct Extra {
    moves: String,
    from: Zone,
    to: Option<Zone>,
}

impl<'s> Draft<'_, 's> {
    pub(super) fn movement(&mut self) -> Result<(), Refusal<'s>> {
        for index in 0..self.types.len() {
            self.spec.pieces[index] = self.moving(self.types[index], self.spec.pieces[index].clone())?;
        }
        let settings = self.settings;
        settings.refuse_if(
            self.types.iter().filter(|piece| piece.key() == "janggiCannon").count() > 1,
            "promotedPieceType",
            "promotion to a janggi cannon",
        )?;
        if settings.flag("immobilityIllegal") {
            self.spec.rules.dead_pieces = Some(false);
        }
        if settings.flag("gating") && settings.flag("cambodianMoves") {
            self.first_leaps()?;
        }
        Ok(())
    }

    /// A piece with the moves of a type.
    fn moving(&self, moves_as: Type, mut piece: Piece) -> Result<Piece, Refusal<'s>> {
        let settings = self.settings;
        let defined = settings.pieces[&moves_as];
        let everywhere = Zone::everywhere(self.geometry);
        let translated = translate(defined.moves).map_err(|why| defined.entry.refused(why))?;
        let mut moves = translated.usual;
        let mut extras = Vec::from_iter(self.diagonal_moves(moves_as));

        let double_steps = self.double_step_zone();
        if !translated.first.is_empty() && !double_steps.is_empty() {
            if piece.role == Some(Role::Pawn) {
                moves.extend(translated.first.iter().map(|term| format!("i{term}")));
                piece.first_moves_from = self.written_unless(double_steps, Zone::rank(self.geometry, 1));
            } else {
                extras.push(Extra { moves: translated.first.concat(), from: double_steps, to: None });
            }
        }
        match settings.small_number("soldierPromotionRank")? {
            _ if moves_as.key() != "soldier" => {}
            0 | 1 => moves = "fsW".into(),
            rank => extras.push(Extra { moves: "sW".into(), from: Zone::from_rank(self.geometry, rank - 1), to: None }),
        }
        if extras.len() > 1 {
            return Err(settings.lacking("diagonalLines", "a piece with extra moves in two regions"));
        }
        if let Some(Extra { moves, from, to }) = extras.pop() {
            piece.extra_moves = Some(moves);
            piece.extra_moves_from = Some(self.written(from));
            piece.extra_moves_to = to.map(|to| self.written(to));
        }

        let region =
            |side| settings.patches(Slot("mobilityRegion", Some(moves_as)), side).unwrap_or(&[Patch::EVERYWHERE]);
        let region = zone_of(self.geometry, region);
        piece.confined_to = self.written_unless(region, everywhere);
        let leaves_region = |color: Color| {
            let mut starts = self.geometry.squares().filter(|&square| (double_steps & region).has(color, square));
            let ahead = |square| {
                let rank = self.geometry.rank(square).checked_add_signed(color.pick(1, -1))?;
                self.geometry.square(self.geometry.file(square), rank)
            };
            starts.any(|square| ahead(square).is_some_and(|ahead| !region.has(color, ahead)))
        };
        let steps_twice = piece.role == Some(Role::Pawn) && !translated.first.is_empty();
        settings.refuse_if(
            steps_twice && Color::BOTH.into_iter().any(leaves_region),
            "doubleStep",
            "a double step over a square outside the pawn's region",
        )?;
        piece.spares_own_kind = (moves_as.key() == "janggiCannon").then_some(true);
        // Fairy-Stockfish asks only whether a piece has a move that takes nothing, and forgets its region.
        let only_takes = parse(&moves)
            .is_ok_and(|patterns| !patterns.is_empty() && !patterns.iter().any(|pattern| pattern.serves(false)));
        let dies_otherwise = settings.flag("immobilityIllegal")
            && (only_takes || (piece.confined_to.is_some() && moves_as != Type::King));
        settings.refuse_if(
            dies_otherwise,
            "immobilityIllegal",
            "this rule for a piece that is confined, or that only captures",
        )?;
        Ok(Piece { moves: Some(moves), ..piece })
    }

    pub(super) fn double_step_zone(&self) -> Zone {
        if self.settings.flag("doubleStep") { self.zone("doubleStepRegion") } else { Zone::NOWHERE }
    }

    /// What a type may do along the diagonals of a palace.
    fn diagonal_moves(&self, piece: Type) -> Option<Extra> {
        let lines = self.zone("diagonalLines");
        let defined = self.settings.pieces[&piece];
        let moves = match piece.key() {
            "wazir" => "F",
            // A king that a file gives these moves is a custom piece, and keeps off the lines.
            "king" if defined.moves == "W" && defined.entry.section.path.is_none() => "F",
            "rook" => "B",
            "janggiCannon" => "pB",
            "soldier" => "fF",
            _ => return None,
        };
        (!lines.is_empty()).then(|| Extra { moves: moves.into(), from: lines, to: Some(lines) })
    }

    /// The one leap of the king, which a rook can take from it, and that of the ferz.
    fn first_leaps(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        settings.refuse_if(
            settings.flag("makpongRule") || settings.flag("seirawanGating"),
            "cambodianMoves",
            "first leaps together with `makpongRule` or gating",
        )?;
        let rook = self.pieces_named("rook").next().map(|rook| rook.letter.clone());
        for (key, leap) in [("king", "imfsN"), ("fers", "imfD")] {
            for piece in self.pieces_named(key) {
                append(piece.moves.get_or_insert_default(), leap);
                piece.first_moves_lost_to = rook.clone().filter(|_| key == "king");
            }
        }
        self.spec.rules.first_move_rights = Some(true);
        self.spec.rules.checked_king = Some(CheckedKing::NoFirstMove);
        Ok(())
    }
}
