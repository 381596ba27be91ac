//! The keys of `[pieces]`, as laws.

use super::compiler::{Compiler, limit};
use crate::rules::{
    board::{MovePattern, Zone},
    engine::{PieceLaws, Promotion, Stride},
    notation::betza,
    ruleset::{
        error::Fault,
        keys::{Piece, Role},
    },
};

impl Compiler<'_> {
    pub(super) fn piece(&self, name: &str, piece: &Piece) -> Result<PieceLaws, Fault> {
        let key = |key| ["pieces", name, key];
        let everywhere = Zone::everywhere(self.geometry);
        let promotion = self.promotion(name, piece)?;
        let is_usual_pawn =
            piece.role(name) == Role::Pawn && promotion.as_ref().is_none_or(|promotion| !promotion.on_leaving);

        let mut usual_drops =
            self.zone(&["rules", "drop-zone"], self.spec.rules.drop_zone.as_ref())?.unwrap_or(everywhere);
        if is_usual_pawn {
            let promoted = promotion.as_ref().map_or(Zone::NOWHERE, |promotion| promotion.zone);
            usual_drops = usual_drops.without(promoted | Zone::rank(self.geometry, 0));
        }
        let lost_to = piece.first_moves_lost_to.as_ref().map(|other| self.kind(&key("first-moves-lost-to"), other));
        Ok(PieceLaws {
            strides: self.strides(name, piece)?,
            confined_to: self.zone(&key("confined-to"), piece.confined_to.as_ref())?.unwrap_or(everywhere),
            spares_own_kind: piece.spares_own_kind.unwrap_or(false),
            first_moves_lost_to: lost_to.transpose()?,
            resets_clock: piece.resets_clock.unwrap_or(is_usual_pawn && promotion.is_some()),
            promotion,
            unpromoted: piece.unpromoted_letter().and_then(|letter| self.lettered(letter)),
            promotion_limit: limit(piece.promotion_limit),
            drop_zone: self.zone(&key("drop-zone"), piece.drop_zone.as_ref())?.unwrap_or(usual_drops),
            drops_per_file: limit(piece.drops_per_file),
            drop_mate: piece.drop_mate.unwrap_or(true),
            both_colours: piece.both_colours.unwrap_or(false),
            minor: piece.minor,
            value: piece.value.unwrap_or(0),
            counts: piece.counts.clone().unwrap_or_default(),
        })
    }

    fn strides(&self, name: &str, piece: &Piece) -> Result<Vec<Stride>, Fault> {
        let everywhere = Zone::everywhere(self.geometry);
        let zone = |key, text: &Option<String>| self.zone(&["pieces", name, key], text.as_ref());
        let parse = |key, text: &str| {
            betza::parse(text).map_err(|why| Fault::new(&["pieces", name, key], format!("the {name}'s moves: {why}")))
        };
        let moves =
            piece.moves.as_deref().ok_or_else(|| Fault::new(&["pieces", name], format!("the {name} needs `moves`")))?;
        let home = if piece.role(name) == Role::Pawn { Zone::rank(self.geometry, 1) } else { everywhere };
        let home = zone("first-moves-from", &piece.first_moves_from)?.unwrap_or(home);
        let mut sets = vec![(parse("moves", moves)?, everywhere, everywhere)];
        let to = zone("extra-moves-to", &piece.extra_moves_to)?;
        match (&piece.extra_moves, zone("extra-moves-from", &piece.extra_moves_from)?) {
            (Some(extra), Some(from)) => sets.push((parse("extra-moves", extra)?, from, to.unwrap_or(everywhere))),
            (None, None) if to.is_none() => {}
            _ => return Err(Fault::new(&["pieces", name], "`extra-moves` and `extra-moves-from` need each other")),
        }
        let strides = sets.into_iter().flat_map(|(patterns, from, to)| {
            let stride = move |pattern: MovePattern| Stride {
                pattern,
                from: if pattern.first_move { from & home } else { from },
                to,
            };
            patterns.into_iter().map(stride)
        });
        Ok(strides.collect())
    }

    /// A piece may become those that it lists, and its promoted form. With a form, it does so on leaving the zone too.
    fn promotion(&self, name: &str, piece: &Piece) -> Result<Option<Promotion>, Fault> {
        let rules = &self.spec.rules;
        let usual_choices = self.kinds(&["rules", "promotion"], &rules.promotion)?;
        let mut choices = match &piece.promotion {
            Some(names) => self.kinds(&["pieces", name, "promotion"], names)?,
            None if piece.role(name) == Role::Pawn => usual_choices,
            None => Vec::new(),
        };
        let form = self.lettered(&format!("+{}", piece.letter));
        choices.retain(|&choice| Some(choice) != form);
        if let Some(stray) =
            choices.iter().find(|choice| self.spec.pieces[choice.ordinal()].unpromoted_letter().is_some())
        {
            let stray = &self.spec.pieces[stray.ordinal()].letter;
            let message = format!("the {name} cannot become {stray}, which is another piece's promoted form");
            return Err(Fault::new(&["pieces", name, "promotion"], message));
        }
        choices.extend(form);
        let zone = self.zone(&["pieces", name, "promotion-zone"], piece.promotion_zone.as_ref())?;
        let promotion = Promotion {
            choices,
            zone: zone.unwrap_or(self.promotion_zone()?),
            on_leaving: form.is_some(),
            is_forced: piece.forced_promotion.or(rules.forced_promotion).unwrap_or(true),
        };
        Ok(Some(promotion).filter(|promotion| !promotion.choices.is_empty()))
    }

    /// The zone of the pieces that have none of their own.
    pub(super) fn promotion_zone(&self) -> Result<Zone, Fault> {
        let rules = &self.spec.rules;
        if let Some(zone) = self.zone(&["rules", "promotion-zone"], rules.promotion_zone.as_ref())? {
            return Ok(zone);
        }
        let rank = self.rank("promotion-rank", rules.promotion_rank.unwrap_or(self.geometry.ranks))?;
        Ok(Zone::from_rank(self.geometry, rank))
    }
}
