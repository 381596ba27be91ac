//! What a game's history entitles a side to, and what breaks a tie.

use super::draft::Draft;
use crate::rules::{
    engine::{ClaimRule, PerpetualCheck, Repetition, Tiebreak},
    ruleset::{
        ini::{section::Refusal, types::Type},
        keys::Role,
    },
};

/// The values of types, by their keys.
type Values = &'static [(&'static str, u8)];

const CHASING_VALUES: Values = &[("rook", 9), ("horse", 4), ("cannon", 4), ("elephant", 2), ("fers", 2)];
const JANGGI_POINTS: Values =
    &[("rook", 13), ("janggiCannon", 7), ("horse", 5), ("janggiElephant", 3), ("wazir", 3), ("soldier", 2)];

impl<'s> Draft<'_, 's> {
    pub(super) fn claims(&mut self) -> Result<(), Refusal<'s>> {
        self.repetition()?;
        self.move_limit()?;
        self.counting();
        self.tiebreak()
    }

    fn repetition(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let count = settings.small_number("nFoldRule")?;
        if count == 0 {
            return Ok(());
        }
        let has_checks = self.king() == Some(Type::King);
        let rules = &mut self.spec.rules;
        rules.claims.push(ClaimRule::Repetition);
        rules.repetition_count = (count != 3).then_some(count);
        // The value is that for the side to move, or else for White.
        rules.repetition = match (settings.text("nFoldValue"), settings.flag("nFoldValueAbsolute")) {
            ("draw", _) => None,
            ("win", false) => Some(Repetition::RepeaterLoses),
            ("loss", false) => Some(Repetition::RepeaterWins),
            ("win", true) => Some(Repetition::BlackLoses),
            ("loss", true) => Some(Repetition::WhiteLoses),
            _ => return Err(settings.lacking("nFoldValue", "a repetition that has no outcome")),
        };
        if settings.flag("perpetualCheckIllegal") && has_checks {
            rules.claims.push(ClaimRule::PerpetualCheck);
            rules.perpetual_check = Some(PerpetualCheck::Loses);
        }
        if settings.flag("moveRepetitionIllegal") {
            rules.claims.push(ClaimRule::Shuttling);
        }
        if settings.text("chasingRule") == "axf" {
            rules.claims.push(ClaimRule::PerpetualChase);
            rules.counted_checks = Some(10);
            self.set_values(CHASING_VALUES);
        }
        Ok(())
    }

    fn move_limit(&mut self) -> Result<(), Refusal<'s>> {
        let resetting = self.settings.types("nMoveRuleTypes")?;
        for (piece, moves_as) in self.spec.pieces.values_mut().zip(&self.types) {
            let resets = resetting.contains(moves_as);
            piece.resets_clock = (resets || piece.role == Some(Role::Pawn)).then_some(resets);
        }
        let limit = self.settings.number("nMoveRule");
        if limit > 0 {
            self.spec.rules.claims.push(ClaimRule::FiftyMoves);
            self.spec.rules.move_limit = (limit != 50).then_some(limit);
        }
        Ok(())
    }

    fn counting(&mut self) {
        let rule = self.settings.text("countingRule");
        if rule == "none" {
            return;
        }
        let shortening = u8::from(rule == "cambodian");
        for (piece, moves_as) in self.spec.pieces.values_mut().zip(&self.types) {
            let counts: &[u8] = match (moves_as.key(), rule) {
                ("king" | "pawn", _) => continue,
                ("rook", "asean") => &[16],
                ("silver", "asean") => &[44],
                ("knight", "asean") => &[64],
                (_, "asean") => continue,
                ("rook", _) => &[16, 8],
                ("silver", _) => &[44, 22],
                ("knight", _) => &[64, 32],
                _ => &[64],
            };
            piece.counts = Some(counts.iter().map(|moves| moves - shortening).collect());
        }
        let rules = &mut self.spec.rules;
        rules.claims.push(ClaimRule::Counting);
        rules.counting_limit = (rule != "asean").then_some(64 - shortening);
        rules.counting_from_pieces = (rule != "asean").then_some(true);
        rules.counting_pieces = (rule == "cambodian").then_some(3);
        self.spec.notation.counting_field = true;
    }

    fn tiebreak(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let rule = settings.text("materialCounting");
        let tiebreak = match rule {
            "none" => return Ok(()),
            "whitedrawodds" => Tiebreak::WhiteWins,
            "blackdrawodds" => Tiebreak::BlackWins,
            _ => Tiebreak::Points,
        };
        let is_chased = self.spec.rules.claims.contains(&ClaimRule::PerpetualChase);
        settings.refuse_if(
            tiebreak == Tiebreak::Points && is_chased,
            "materialCounting",
            "points together with rules on chasing",
        )?;
        self.spec.rules.tiebreak = Some(tiebreak);
        if rule == "janggi" {
            self.spec.rules.points_bonus = Some(1.5);
            self.set_values(JANGGI_POINTS);
        } else if rule == "unweighted" {
            self.spec.pieces.values_mut().for_each(|piece| piece.value = Some(1));
        }
        Ok(())
    }

    fn set_values(&mut self, values: Values) {
        for &(key, value) in values {
            self.pieces_named(key).for_each(|piece| piece.value = Some(value));
        }
    }
}
