//! En passant, castling, pieces in hand, and the rules that forbid or force a move.

use std::cmp::Ordering;

use super::draft::Draft;
use crate::rules::{
    board::{Color, MovePattern, Zone},
    engine::{CastlingStyle, CheckedKing, Passing},
    notation::betza,
    ruleset::{
        ini::{section::Refusal, types::Type},
        keys::Role,
    },
};

impl<'s> Draft<'_, 's> {
    pub(super) fn en_passant(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let geometry = self.geometry;
        // Fairy-Stockfish gives the region to the side that takes, and adli to the side that passes.
        let region = self.zone("enPassantRegion");
        let zone = Zone::new(region.of(Color::Black), region.of(Color::White));
        let named = settings.types("enPassantTypes")?;
        let takers: Vec<_> =
            self.types.iter().copied().filter(|piece| *piece == Type::PAWN || named.contains(piece)).collect();
        let passers: Vec<_> =
            self.types.iter().copied().filter(|piece| settings.pieces[piece].moves.contains('i')).collect();
        if zone.is_empty() || self.double_step_zone().is_empty() || takers.is_empty() || passers.is_empty() {
            return Ok(());
        }
        let is_only_pawn = |types: &[Type]| types == self.pawn.as_slice();
        settings.refuse_if(
            !is_only_pawn(&takers) || !is_only_pawn(&passers),
            "enPassantTypes",
            "en passant with more than one kind of pawn",
        )?;

        let moves = self.base(takers[0]).and_then(|pawn| pawn.moves.clone()).unwrap_or_default();
        let patterns = betza::parse(&moves).unwrap_or_default();
        let leap = |pattern: &MovePattern| (pattern.files, pattern.ranks);
        let is_also_quiet =
            |capture: &MovePattern| patterns.iter().any(|other| other.serves(false) && leap(other) == leap(capture));
        let captures = || patterns.iter().filter(|pattern| pattern.serves(true));
        // There, a move that needs no victim takes nothing in passing, and only a first move can be taken so.
        if captures().all(is_also_quiet) {
            return Ok(());
        }
        let has_long_move =
            patterns.iter().any(|pattern| !pattern.first_move && (!pattern.is_unit() || pattern.range > 1));
        settings.refuse_if(
            has_long_move || captures().any(is_also_quiet),
            "enPassantTypes",
            "en passant for a pawn that moves so",
        )?;

        let is_usual =
            zone == Zone::everywhere(geometry) && (self.double_step_zone() & Zone::rank(geometry, 0)).is_empty();
        let may_end_in_zone =
            !self.zone("promotionRegion").without(Zone::rank(geometry, geometry.ranks - 1)).is_empty();
        self.spec.rules.en_passant = true;
        self.spec.rules.en_passant_zone = (!is_usual).then(|| self.written(zone));
        self.spec.rules.en_passant_promotes = may_end_in_zone.then_some(false);
        Ok(())
    }

    pub(super) fn castling(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let is_dropped = settings.flag("castlingDroppedPiece") && settings.flag("pieceDrops");
        let is_free = settings.flag("chess960");
        if !settings.flag("castling") || !(is_dropped || is_free || self.start.castling.is_some()) {
            return Ok(());
        }
        let partners = settings.types("castlingRookPieces")?;
        let (&[king], &[partner, ..]) = (&settings.types("castlingKingPiece")?[..], &partners[..]) else {
            return Ok(());
        };
        settings.refuse_if(partners.len() > 1, "castlingRookPieces", "castling with several kinds of partner")?;
        let is_another = self.king().map_or(self.letter(king) != "K", |royal| royal != king);
        settings.refuse_if(is_another, "castlingKingPiece", "castling by a piece other than the king")?;

        let file = |key| char::from(b'a' + settings.number(key) as u8 - 1);
        let partner = self.letter(partner);
        // There a FEN's `K` and `Q` skip the partners beyond these files. Here they mean the outermost.
        for (key, side) in
            [("castlingRookKingsideFile", Ordering::Greater), ("castlingRookQueensideFile", Ordering::Less)]
        {
            let cells = self.start.rows.iter().flat_map(|row| ('a'..).zip(row));
            let mut partners = cells
                .filter(|(_, cell)| cell.is_some_and(|cell| partner.as_bytes().eq_ignore_ascii_case(&[cell.letter])));
            settings.refuse_if(
                partners.any(|(own, _)| own.cmp(&file(key)) == side),
                key,
                "castling with an inner partner",
            )?;
        }
        let rules = &mut self.spec.rules;
        rules.castling = if is_free { CastlingStyle::Free } else { CastlingStyle::Fixed };
        rules.castling_with = Some(partner);
        rules.castling_files = Some([file("castlingKingsideFile"), file("castlingQueensideFile")]);
        rules.castling_rank = Some(settings.small_number("castlingRank")?);
        rules.castling_dropped_king = is_dropped.then(|| file("castlingKingFile"));
        Ok(())
    }

    pub(super) fn hands(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let drops = settings.flag("pieceDrops");
        let gates = settings.flag("gating") && settings.flag("seirawanGating");
        settings.refuse_if(
            gates && !drops && settings.flag("capturesToHand"),
            "capturesToHand",
            "captured pieces that can only be gated",
        )?;
        if !drops && !gates {
            return Ok(());
        }
        let must_drop = drops && settings.flag("mustDrop");
        settings.refuse_if(
            must_drop && !settings.names_all("mustDropType"),
            "mustDropType",
            "a forced drop of one kind of piece",
        )?;
        let zone = self.zone("dropRegion");
        self.spec.rules.drop_zone = self.written_unless(zone, Zone::everywhere(self.geometry));
        let rules = &mut self.spec.rules;
        rules.drops = drops;
        rules.gating = gates.then_some(true);
        rules.forced_drop = must_drop.then_some(true);
        rules.captures_to_hand = (drops && !settings.flag("capturesToHand")).then_some(false);
        rules.demotion = settings.flag("dropLoop").then_some(false);
        rules.drop_check = (!settings.flag("dropChecks")).then_some(false);
        self.drop_limits(zone)
    }

    fn drop_limits(&mut self, zone: Zone) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let first_rank = Zone::rank(self.geometry, 0);
        let barred_unless = |key, barred| if settings.flag(key) { Zone::NOWHERE } else { barred };
        let barred = barred_unless("firstRankPawnDrops", first_rank)
            | barred_unless("promotionZonePawnDrops", self.zone("promotionRegion"));
        let undoubled = settings.types("dropNoDoubled")?;
        let most = settings.small_number("dropNoDoubledCount")?;
        for index in 0..self.types.len() {
            let piece = self.types[index];
            let is_undoubled = undoubled.contains(&piece);
            settings.refuse_if(
                is_undoubled && self.kind_count(piece) > 1,
                "dropNoDoubled",
                "a limit that several kinds of piece share",
            )?;
            let own_zone = match piece.key() {
                _ if is_undoubled && most == 0 => Some(Zone::NOWHERE),
                "pawn" => Some(zone.without(barred)),
                "rook" if settings.flag("sittuyinRookDrop") => Some(zone & first_rank),
                _ => (self.spec.pieces[index].role == Some(Role::Pawn)).then_some(zone),
            };
            let own_zone = own_zone.map(|zone| self.written(zone));
            let own = &mut self.spec.pieces[index];
            if own.unpromoted_letter().is_none() {
                own.drop_zone = own_zone;
                own.drops_per_file = (is_undoubled && most > 0).then_some(most);
                own.drop_mate =
                    (piece.key() == "shogiPawn" && settings.flag("shogiPawnDropMateIllegal")).then_some(false);
                own.both_colours =
                    (piece.key() == "bishop" && settings.flag("dropOppositeColoredBishop")).then_some(true);
            }
        }
        Ok(())
    }

    pub(super) fn constraints(&mut self) -> Result<(), Refusal<'s>> {
        let settings = self.settings;
        let rules = &mut self.spec.rules;
        rules.forced_capture = settings.flag("mustCapture");
        rules.giving_check = settings.flag("checking");
        rules.facing_kings = !settings.flag("flyingGeneral");
        rules.bikjang = settings.flag("bikjangRule").then_some(true);
        rules.facing_on_ranks = (!rules.facing_kings || rules.bikjang.is_some()).then_some(true);
        if settings.flag("makpongRule") {
            rules.checked_king = Some(CheckedKing::OnlyCaptures);
        }
        if settings.shared_flag("passOnStalemate")? {
            rules.passing = Some(Passing::IfStuck);
        } else if settings.shared_flag("pass")? {
            rules.passing = Some(Passing::Allowed);
        }
        Ok(())
    }
}
