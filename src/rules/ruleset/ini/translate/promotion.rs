//! Promotion: a pawn's, by choice, and any piece's to its promoted form.

use super::draft::Draft;
use crate::rules::{
    board::{Color, SquareSet, Zone},
    ruleset::ini::{section::Refusal, settings::Slot, types::Type},
};

impl<'s> Draft<'_, 's> {
    pub(super) fn promotion(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let zone = self.zone("promotionRegion");
        let choices: Vec<_> =
            settings.types("promotionPieceTypes")?.into_iter().map(|choice| self.letter(choice)).collect();
        let pawns = settings.types("promotionPawnTypes")?;
        let [pawns_must, pieces_must] =
            ["mandatoryPawnPromotion", "mandatoryPiecePromotion"].map(|key| settings.flag(key));
        let is_a_move = settings.flag("sittuyinPromotion");

        for &piece in settings.pieces.keys().filter(|_| !zone.is_empty() || is_a_move) {
            let is_pawn = piece == Type::PAWN || pawns.contains(&piece);
            let has_form = settings.promoted_type(piece).is_some();
            if self.kind_count(piece) == 0 || !(is_pawn || has_form) {
                continue;
            }
            let form_key = Slot("promotedPieceType", Some(piece));
            let is_unlike_forms = piece != Type::PAWN || is_a_move || !self.is_whole_ranks_ahead(zone);
            settings.refuse_if(is_pawn && has_form && is_unlike_forms, form_key, "a promoted form for this pawn")?;
            let is_stuck = is_pawn && pawns_must && !has_form && choices.is_empty();
            settings.refuse_if(
                is_stuck,
                "promotionPieceTypes",
                "a pawn that must be promoted, and has no piece to become",
            )?;
            let returns_as_other =
                settings.flag("capturesToHand") && !settings.flag("dropLoop") && pawns.first() != self.pawn.as_ref();
            settings.refuse_if(
                is_pawn && !choices.is_empty() && returns_as_other,
                "promotionPawnTypes",
                "a promoted pawn that goes to the hand as another piece",
            )?;

            let has_role = self.pawn == Some(piece);
            let must = if is_pawn { pawns_must } else { pieces_must };
            for own in self.pieces_of(piece) {
                own.promotion = (is_pawn != has_role).then(|| if is_pawn { choices.clone() } else { Vec::new() });
                own.forced_promotion = (!must).then_some(false);
            }
            if is_pawn && has_role {
                self.spec.rules.promotion.clone_from(&choices);
            }
        }
        self.spec.rules.promotion_zone = self.written_unless(zone, Zone::rank(self.geometry, self.geometry.ranks - 1));
        self.spec.rules.promotion_as_move = (is_a_move && self.pawn == Some(Type::PAWN)).then_some(true);
        self.promotion_limits()
    }

    /// Whether no step forwards leaves a zone.
    fn is_whole_ranks_ahead(&self, zone: Zone) -> bool {
        let geometry = self.geometry;
        Color::BOTH.into_iter().all(|side| {
            let squares: u128 = zone.of(side);
            let first = squares.squares().map(|square| geometry.rank(geometry.seen_by(side, square))).min();
            first.is_none_or(|rank| Zone::from_rank(geometry, rank).of::<u128>(side) == squares)
        })
    }

    /// Fairy-Stockfish counts the pieces of a type, whatever they began as.
    fn promotion_limits(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        for &piece in settings.pieces.keys() {
            let key = Slot("promotionLimit", Some(piece));
            let limit = settings.small_number(key)?;
            if limit == 0 {
                continue;
            }
            settings.refuse_if(self.kind_count(piece) > 1, key, "a limit that several kinds of piece share")?;
            let base = settings.pieces.keys().find(|&&base| settings.promoted_type(base) == Some(piece));
            let is_waived = base.is_some_and(|&base| base == Type::PAWN || settings.flag("mandatoryPiecePromotion"));
            settings.refuse_if(is_waived, key, "a limit on a forced promotion, or on a pawn's promoted form")?;
            self.pieces_of(piece).for_each(|own| own.promotion_limit = Some(limit));
        }
        Ok(())
    }
}
