//! Which piece is royal, and how the game ends on the board.

use super::draft::Draft;
use crate::rules::{
    board::{Color, SquareSet},
    engine::{Baring, NoMen, Stalemate},
    notation::fen::Checks,
    ruleset::{
        ini::{section::Refusal, types::Type},
        keys::Role,
        zones,
    },
};

impl<'s> Draft<'_, 's> {
    /// Finds the king. Fairy-Stockfish has its own, and may also make one of a piece that must not die out.
    pub(super) fn royalty(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let doomed = if settings.text("extinctionValue") == "none" {
            Vec::new()
        } else {
            settings.types("extinctionPieceTypes")?
        };
        let is_pseudo_royal =
            settings.flag("extinctionPseudoRoyal") && !settings.types("extinctionPieceTypes")?.is_empty();
        let own_king = settings.pieces.contains_key(&Type::King).then_some(Type::King);
        let king = if is_pseudo_royal || !(doomed.is_empty() || settings.names_all("extinctionPieceTypes")) {
            self.spec.rules.king_safety = is_pseudo_royal;
            Some(self.substitute_king(&doomed, is_pseudo_royal)?)
        } else {
            own_king
        };
        if let Some(king) = king {
            settings.refuse_if(self.kind_count(king) > 1, "promotedPieceType", "several royal pieces")?;
            self.pawn.take_if(|pawn| *pawn == king);
            self.pieces_of(king).for_each(|king| king.role = Some(Role::King));
        }
        self.spec.rules.explosions = settings.flag("blastOnCapture");
        let explodes_otherwise = !is_pseudo_royal || self.pawn.is_some_and(|pawn| pawn != Type::PAWN);
        let rule = "explosions other than those of atomic chess, with its king and its pawns";
        settings.refuse_if(self.spec.rules.explosions && explodes_otherwise, "blastOnCapture", rule)
    }

    /// The one piece of each side that it loses by losing.
    fn substitute_king(&self, doomed: &[Type], is_pseudo_royal: bool) -> Result<Type, Refusal<'s>> {
        let settings = self.settings;
        let rule = if is_pseudo_royal {
            "several royal pieces"
        } else {
            "an end by losing all of a kind, other than a lone king"
        };
        let is_plain = settings.text("extinctionValue") == "loss"
            && ["extinctionPieceCount", "extinctionOpponentPieceCount"].map(|key| settings.number(key)) == [0; 2]
            && !settings.flag("extinctionClaim")
            && !settings.pieces.contains_key(&Type::King);
        let choices = settings.types("promotionPieceTypes")?;
        let king = match *doomed {
            [king] if is_plain && self.in_start(king) == [1; 2] && !choices.contains(&king) => king,
            _ => return Err(settings.lacking("extinctionPieceTypes", rule)),
        };
        // To Fairy-Stockfish an attack on such a piece is no check.
        let about_checks = [
            ("checking", false),
            ("dropChecks", false),
            ("checkCounting", true),
            ("makpongRule", true),
            ("flyingGeneral", true),
            ("bikjangRule", true),
        ];
        for (key, value) in about_checks {
            settings.refuse_if(settings.flag(key) == value, key, "this rule without a `king`")?;
        }
        Ok(king)
    }

    pub(super) fn endings(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        settings.refuse_if(settings.text("checkmateValue") != "loss", "checkmateValue", "a mate that does not win")?;
        self.spec.rules.stalemate = match (settings.text("stalemateValue"), settings.flag("stalematePieceCount")) {
            ("draw", _) => Stalemate::Draw,
            ("loss", false) => Stalemate::StalematedLoses,
            ("win", false) => Stalemate::StalematedWins,
            ("win", true) if !self.spec.rules.drops => Stalemate::FewerPiecesWin,
            _ => return Err(settings.lacking("stalemateValue", "this outcome of stalemate")),
        };
        if settings.flag("checkCounting") {
            self.spec.rules.check_limit = match self.start.checks {
                Some(Checks::Remaining([white, black])) => white.max(black),
                Some(Checks::Given(_)) => 3,
                None => 1,
            };
        }
        self.last_pieces()?;
        self.goal()
    }

    /// The end when a side is down to no piece, or to its king.
    fn last_pieces(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        if !settings.names_all("extinctionPieceTypes") {
            return Ok(());
        }
        let has_kings = self.king().is_some_and(|king| self.in_start(king) == [1; 2]);
        let counts = ["extinctionPieceCount", "extinctionOpponentPieceCount"].map(|key| settings.number(key));
        let rules = &mut self.spec.rules;
        match (settings.text("extinctionValue"), counts, settings.flag("extinctionClaim")) {
            ("none", ..) => {}
            ("loss", [0, 0], false) => rules.no_men = NoMen::Loses,
            ("win", [0, 0], false) => rules.no_men = NoMen::Wins,
            ("loss", [1, 0], false) if has_kings => rules.baring = Baring::Wins,
            ("loss", [1, 2], true) if has_kings => rules.baring = Baring::WinsUnlessAnswered,
            _ => return Err(settings.lacking("extinctionValue", "this end by falling to a number of pieces")),
        }
        Ok(())
    }

    fn goal(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let zone = self.zone("flagRegion");
        let types = match Color::BOTH.map(|side| zone.of::<u128>(side).any()) {
            [true, true] => settings.types("flagPiece")?,
            [true, false] => settings.types_for("flagPiece", Color::White),
            [false, true] => settings.types_for("flagPiece", Color::Black),
            [false, false] => Vec::new(),
        };
        let pieces = self.spec.pieces.keys().zip(&self.types).filter(|(_, piece)| types.contains(piece));
        let pieces: Vec<_> = pieces.map(|(letter, _)| letter.clone()).collect();
        if pieces.is_empty() {
            return Ok(());
        }
        let is_for_king = self.king().as_slice() == types;
        let [is_answerable, is_safe] = ["flagMove", "flagPieceSafe"].map(|key| settings.flag(key));
        let is_race = types == [Type::King] && !is_safe && !settings.flag("checking");
        settings.refuse_if(
            is_answerable && !is_race,
            "flagMove",
            "a last move, other than in a race of kings without checks",
        )?;
        let rules = &mut self.spec.rules;
        rules.goal = zones::write(self.geometry, zone, |white| white);
        rules.goal_pieces = (!is_for_king).then_some(pieces);
        rules.goal_count = Some(settings.small_number("flagPieceCount")?).filter(|&count| count > 1);
        rules.goal_safe = is_safe.then_some(true);
        rules.goal_answerable = is_answerable;
        Ok(())
    }
}
