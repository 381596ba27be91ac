//! The keys of `[rules]`, as laws.

use super::compiler::{Compiler, distinct, limit};
use crate::rules::{
    board::{Color, Zone},
    engine::{
        Castling, CastlingStyle, ClaimLaws, ClaimRule, Counting, EnPassant, EndingRule, Facing, Goal, Impasse, Kind,
        Laws,
    },
    notation,
    ruleset::{error::Fault, keys::Role, zones},
};

fn fault(key: &str, message: &str) -> Fault {
    Fault::new(&["rules", key], message)
}

impl Compiler<'_> {
    pub(super) fn laws(&self) -> Result<Laws, Fault> {
        let rules = &self.spec.rules;
        let king = self.only(Role::King, "king")?;
        let castling = self.castling(king)?;
        Ok(Laws {
            geometry: self.geometry,
            pieces: self.spec.pieces.iter().map(|(name, piece)| self.piece(name, piece)).collect::<Result<_, _>>()?,
            king,
            pawn: self.only(Role::Pawn, "pawn")?,
            promotion_as_move: rules.promotion_as_move.unwrap_or(false),
            en_passant: self.en_passant()?,
            castling,
            home_rank: self.home_rank(castling)?,
            first_move_rights: rules.first_move_rights.unwrap_or(false),
            passing: rules.passing.unwrap_or_default(),
            drops: rules.drops,
            gating: rules.gating.unwrap_or(false),
            captures_to_hand: rules.drops && rules.captures_to_hand.unwrap_or(true),
            demotion: rules.demotion.unwrap_or(true),
            explosions: rules.explosions,
            check_limit: limit(Some(rules.check_limit)),
            king_safety: rules.king_safety && king.is_some(),
            checked_king: rules.checked_king.unwrap_or_default(),
            facing: self.facing()?,
            facing_on_ranks: rules.facing_on_ranks.unwrap_or(false),
            giving_check: rules.giving_check,
            drop_check: rules.drop_check.unwrap_or(true),
            dead_pieces: rules.dead_pieces.unwrap_or(true),
            optional_kings: rules.optional_kings.unwrap_or(false),
            forced_capture: rules.forced_capture,
            forced_drop: rules.forced_drop.unwrap_or(false),
            stalemate: rules.stalemate,
            baring: rules.baring,
            no_men: rules.no_men,
            goal: self.goal(king)?,
            ending_order: distinct(rules.ending_order.iter().copied().chain(EndingRule::USUAL_ORDER)),
            tiebreak: rules.tiebreak.unwrap_or_default(),
            bonus_halves: self.bonus_halves()?,
            claims: self.claims()?,
        })
    }

    fn en_passant(&self) -> Result<Option<EnPassant>, Fault> {
        let rules = &self.spec.rules;
        // A pawn that starts behind the pawns' rank is not taken in passing it.
        let usual = Zone::everywhere(self.geometry).without(Zone::rank(self.geometry, 1));
        let zone = self.zone(&["rules", "en-passant-zone"], rules.en_passant_zone.as_ref())?.unwrap_or(usual);
        Ok(rules.en_passant.then_some(EnPassant { zone, promotes: rules.en_passant_promotes.unwrap_or(true) }))
    }

    fn castling(&self, royal: Option<Kind>) -> Result<Option<Castling>, Fault> {
        let rules = &self.spec.rules;
        if rules.castling == CastlingStyle::None {
            return Ok(None);
        }
        let king = royal
            .or_else(|| self.kind(&[], "K").ok())
            .ok_or_else(|| fault("castling", "castling needs a piece with the role of king, or with the letter K"))?;
        let partner = match &rules.castling_with {
            Some(name) => self.kind(&["rules", "castling-with"], name)?,
            None => self.kind(&[], "R").map_err(|_| {
                let message =
                    "castling needs a piece with the letter R, or `castling-with`; `castling = \"none\"` turns it off";
                fault("castling", message)
            })?,
        };
        let last = self.geometry.files - 1;
        let files =
            rules.castling_files.map_or([last.checked_sub(1), Some(2)], |files| files.map(|file| self.file(file)));
        // The partner lands beside the king, on the inner side.
        let files = match files {
            [Some(short @ 1..), Some(long)] if long < last => [short, long],
            _ => {
                return Err(fault(
                    "castling-files",
                    "`castling-files` must leave room on the board for king and partner",
                ));
            }
        };
        let on_board =
            |letter| self.file(letter).ok_or_else(|| fault("castling-dropped-king", "the board has no such file"));
        Ok(Some(Castling {
            free: rules.castling == CastlingStyle::Free,
            mirrored: rules.castling == CastlingStyle::Mirrored,
            king,
            partner,
            files,
            dropped_king: rules.castling_dropped_king.map(on_board).transpose()?,
        }))
    }

    fn home_rank(&self, castling: Option<Castling>) -> Result<u8, Fault> {
        match self.spec.rules.castling_rank {
            Some(number) => self.rank("castling-rank", number),
            None => Ok(castling.and_then(|castling| self.rank_with_rights(castling.king)).unwrap_or(0)),
        }
    }

    /// The rank, from its own side, of a king that the usual starting position gives a right to castle.
    fn rank_with_rights(&self, king: Kind) -> Option<u8> {
        let fen = notation::fen::parse(self.spec.start.first()?).ok()?;
        let color = Color::of_letter(fen.castling?.bytes().next()?);
        let letter = color.case(*self.spec.pieces[king.ordinal()].letter.as_bytes().first()?);
        let mut rows = fen.rows.iter().take(self.geometry.ranks.into());
        let has_king = |row: &Vec<Option<notation::fen::FenPiece>>| {
            row.iter().flatten().any(|cell| char::from(cell.letter) == letter)
        };
        let rank = if color == Color::White { rows.rev().position(has_king) } else { rows.position(has_king) };
        rank.map(|rank| rank as u8)
    }

    fn facing(&self) -> Result<Facing, Fault> {
        match (self.spec.rules.facing_kings, self.spec.rules.bikjang.unwrap_or(false)) {
            (true, false) => Ok(Facing::Allowed),
            (true, true) => Ok(Facing::Bikjang),
            (false, false) => Ok(Facing::Forbidden),
            (false, true) => {
                Err(fault("bikjang", "`bikjang` needs kings that may face each other: `facing-kings = true`"))
            }
        }
    }

    fn goal(&self, king: Option<Kind>) -> Result<Option<Goal>, Fault> {
        let rules = &self.spec.rules;
        let zone = zones::read(self.geometry, &rules.goal, |white| white).map_err(|why| fault("goal", &why))?;
        if zone.is_empty() {
            return Ok(None);
        }
        let pieces = match &rules.goal_pieces {
            Some(names) => self.kinds(&["rules", "goal-pieces"], names)?,
            None => Vec::from_iter(king),
        };
        if pieces.is_empty() {
            return Err(fault("goal", "a goal needs a piece with the role of king, or `goal-pieces`"));
        }
        Ok(Some(Goal {
            zone,
            pieces: pieces.into_iter().collect(),
            count: limit(rules.goal_count).unwrap_or(1),
            safe: rules.goal_safe.unwrap_or(false),
            answerable: rules.goal_answerable,
        }))
    }

    fn bonus_halves(&self) -> Result<u32, Fault> {
        let halves = 2.0 * self.spec.rules.points_bonus.unwrap_or(0.0);
        if halves.fract() != 0.0 || !(0.0..=2000.0).contains(&halves) {
            return Err(fault("points-bonus", "`points-bonus` must be a whole or half number from 0 to 1000"));
        }
        Ok(halves as u32)
    }

    fn claims(&self) -> Result<ClaimLaws, Fault> {
        let rules = &self.spec.rules;
        let repetition_count = rules.repetition_count.unwrap_or(3);
        if repetition_count < 2 {
            return Err(fault("repetition-count", "a position must stand at least twice to be repeated"));
        }
        if rules.move_limit == Some(0) {
            return Err(fault("move-limit", "for no limit, leave `fifty-moves` out of `claims`"));
        }
        if rules.claims.contains(&ClaimRule::Impasse) && rules.impasse_points.is_none() {
            return Err(fault("claims", "`impasse` needs `impasse-points`"));
        }
        Ok(ClaimLaws {
            rules: distinct(rules.claims.iter().copied()),
            repetition_count,
            repetition: rules.repetition.unwrap_or_default(),
            perpetual_check: rules.perpetual_check.unwrap_or_default(),
            move_limit: rules.move_limit.unwrap_or(50),
            counted_checks: limit(rules.counted_checks),
            counting: Counting {
                limit: limit(rules.counting_limit),
                pieces: limit(rules.counting_pieces),
                from_pieces: rules.counting_from_pieces.unwrap_or(false),
            },
            impasse: Impasse {
                zone: self.promotion_zone()?,
                pieces: rules.impasse_pieces.unwrap_or(0),
                points: rules.impasse_points.unwrap_or_default(),
            },
        })
    }
}
