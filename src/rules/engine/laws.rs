//! The mechanisms that make up a game, as checked data.

use super::{
    Baring, CheckedKing, ClaimRule, EndingRule, Kind, Kinds, NoMen, Passing, PerpetualCheck, Repetition, Stalemate,
    Tiebreak,
};
use crate::rules::board::{Geometry, MovePattern, Zone};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Laws {
    pub geometry: Geometry,

    // How pieces move.
    /// In the order of their [`Kind`]s.
    pub pieces: Vec<PieceLaws>,
    pub king: Option<Kind>,
    pub pawn: Option<Kind>,

    // Special moves.
    /// Whether a pawn's promotion is a move of its own, and no part of a step.
    pub promotion_as_move: bool,
    pub en_passant: Option<EnPassant>,
    pub castling: Option<Castling>,
    /// The rank, from 0, on which each side castles and gates.
    pub home_rank: u8,
    /// Whether a FEN lists the pieces that still have their first moves.
    pub first_move_rights: bool,
    pub passing: Passing,
    pub drops: bool,
    pub gating: bool,

    // Effects.
    pub captures_to_hand: bool,
    /// Whether a piece that was promoted goes to the hand as it began.
    pub demotion: bool,
    pub explosions: bool,
    pub check_limit: Option<u8>,

    // Constraints.
    pub king_safety: bool,
    pub checked_king: CheckedKing,
    pub facing: Facing,
    /// Whether kings face each other along a rank too.
    pub facing_on_ranks: bool,
    pub giving_check: bool,
    /// Whether a drop may give check.
    pub drop_check: bool,
    /// Whether a piece may go where it could never move again.
    pub dead_pieces: bool,
    /// Whether a position that is set up may leave out a king.
    pub optional_kings: bool,
    pub forced_capture: bool,
    pub forced_drop: bool,

    // Endings.
    pub stalemate: Stalemate,
    pub baring: Baring,
    pub no_men: NoMen,
    pub goal: Option<Goal>,
    /// When several apply, the first decides.
    pub ending_order: Vec<EndingRule>,
    pub tiebreak: Tiebreak,
    /// What Black adds to the value of its pieces, in half points.
    pub bonus_halves: u32,

    pub claims: ClaimLaws,
}

/// The laws of one kind of piece.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PieceLaws {
    pub strides: Vec<Stride>,
    /// The zone that it may not leave.
    pub confined_to: Zone,
    /// Whether it neither takes a piece of its own kind nor hops over one.
    pub spares_own_kind: bool,
    /// It loses its first moves when an enemy of this kind moves into line with it.
    pub first_moves_lost_to: Option<Kind>,
    /// Whether its moves that it cannot take straight back restart the halfmove clock.
    pub resets_clock: bool,

    pub promotion: Option<Promotion>,
    /// The kind of which it is the promoted form.
    pub unpromoted: Option<Kind>,
    /// Nothing is promoted to it while its side has so many on the board.
    pub promotion_limit: Option<u8>,

    /// Where it may be dropped or gated.
    pub drop_zone: Zone,
    /// It is not dropped on a file where its side has so many.
    pub drops_per_file: Option<u8>,
    /// Whether its drop may give mate.
    pub drop_mate: bool,
    /// Whether drops must share out a side's pieces of this kind between the two colours of square.
    pub both_colours: bool,

    /// Too weak to win with nothing but its king.
    pub minor: bool,
    /// Its points, in a tiebreak, a chase or an impasse.
    pub value: u8,
    /// The moves that a bare king must last against one such piece, against two, and so on.
    pub counts: Vec<u8>,
}

/// One direction in which a piece moves, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stride {
    pub pattern: MovePattern,
    pub from: Zone,
    pub to: Zone,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Promotion {
    /// Never empty.
    pub choices: Vec<Kind>,
    pub zone: Zone,
    /// Whether a move out of the zone counts, as well as one into it.
    pub on_leaving: bool,
    pub is_forced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct EnPassant {
    /// The squares on which each side's pawn can be taken when it has passed them.
    pub zone: Zone,
    /// Whether the capture promotes as any other move would.
    pub promotes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Castling {
    /// Whether king and partner may start anywhere on their rank.
    pub free: bool,
    /// Whether a king that starts in the left half castles short to the left, and long to the right.
    pub mirrored: bool,
    /// The king, royal or not.
    pub king: Kind,
    pub partner: Kind,
    /// The king's file after castling short and long.
    pub files: [u8; 2],
    /// The file on which a dropped king gains the right, with a partner that is dropped in a corner.
    pub dropped_king: Option<u8>,
}

/// What it means when the kings stand in line with nothing between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Facing {
    Allowed,
    Forbidden,
    /// The next move must part them, or else be a pass, which ends the game.
    Bikjang,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub zone: Zone,
    /// The kinds that win there.
    pub pieces: Kinds,
    /// How many of them it takes.
    pub count: u8,
    /// Whether they count only while none is attacked.
    pub safe: bool,
    /// Whether Black, who moved second, may draw by arriving on the very next move.
    pub answerable: bool,
}

/// What a game's history may entitle a side to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ClaimLaws {
    pub rules: Vec<ClaimRule>,
    /// How many times a position must stand.
    pub repetition_count: u8,
    pub repetition: Repetition,
    pub perpetual_check: PerpetualCheck,
    /// The moves of each side without a capture, a drop or a move that resets the clock.
    pub move_limit: u16,
    /// A side's checks beyond so many do not count towards that.
    pub counted_checks: Option<u8>,
    pub counting: Counting,
    pub impasse: Impasse,
}

/// How the moves of an endgame are counted towards a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counting {
    /// The moves that a side must last while it has more than its king.
    pub limit: Option<u8>,
    /// That count begins when the side is down to so many pieces. Otherwise, when no pawns are left.
    pub pieces: Option<u8>,
    /// Whether a bare king's count begins at the number of pieces on the board.
    pub from_pieces: bool,
}

/// What a side needs in order to declare a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Impasse {
    pub zone: Zone,
    /// In the zone, besides the king.
    pub pieces: u8,
    /// For White and for Black, in the zone and in hand.
    pub points: [u8; 2],
}

impl Laws {
    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        (0..self.pieces.len()).map(Kind::nth)
    }

    #[inline]
    pub fn piece(&self, kind: Kind) -> &PieceLaws {
        &self.pieces[kind.ordinal()]
    }

    /// What a kind may be promoted to.
    pub fn choices(&self, kind: Kind) -> &[Kind] {
        self.piece(kind).promotion.as_ref().map_or(&[], |promotion| &promotion.choices)
    }

    /// The kind that a FEN writes as this one's letter after a plus sign.
    pub fn promoted_form(&self, kind: Kind) -> Option<Kind> {
        self.choices(kind).iter().copied().find(|&choice| self.is_promoted_form(choice))
    }

    #[inline]
    pub fn is_promoted_form(&self, kind: Kind) -> bool {
        self.piece(kind).unpromoted.is_some()
    }

    /// Whether the sides can hold pieces off the board.
    #[inline]
    pub fn has_hands(&self) -> bool {
        self.drops || self.gating
    }

    /// Whether a piece that a pawn chose to become goes to the hand as a pawn, and so must be told from others.
    pub fn marks_promoted(&self) -> bool {
        self.captures_to_hand && self.demotion && self.pawn.is_some()
    }

    /// Whether a FEN names the files of pieces that have not moved.
    pub fn lists_unmoved(&self) -> bool {
        self.gating || self.first_move_rights
    }

    /// Whether a drop can give a right to castle.
    pub fn castles_dropped(&self) -> bool {
        self.castling.is_some_and(|castling| castling.dropped_king.is_some())
    }

    /// Whether any piece moves in such a way.
    pub(super) fn has_pattern(&self, is_such: impl Fn(MovePattern) -> bool) -> bool {
        self.pieces.iter().any(|piece| piece.has_pattern(&is_such))
    }

    /// Whether a piece's kind, and not only its being there, bears on the lines through its square.
    pub(super) fn has_choosy_hoppers(&self) -> bool {
        self.pieces.iter().any(|piece| piece.spares_own_kind)
    }

    /// Whether they have one of the constraints that bear on few moves of a game.
    pub(super) fn has_rare_constraints(&self) -> bool {
        self.forced_drop
            || self.facing == Facing::Bikjang
            || self.checked_king != CheckedKing::MovesFreely
            || self.has_choosy_hoppers()
    }

    /// Whether legality needs more than a look at the mover's king.
    pub(super) fn has_constraints(&self) -> bool {
        self.explosions || self.forced_capture || !self.giving_check || self.has_rare_constraints()
    }

    /// Whether a step may cost another piece its first moves, or restart the clock in some directions only.
    pub(super) fn has_rare_effects(&self) -> bool {
        self.pieces
            .iter()
            .any(|piece| piece.first_moves_lost_to.is_some() || (piece.resets_clock && piece.can_return()))
    }

    /// Whether no position can stand again once a move has reset the halfmove clock.
    pub(super) fn clock_resets_for_good(&self) -> bool {
        let may_turn = |piece: &PieceLaws| piece.has_pattern(|pattern| pattern.ranks <= 0 && pattern.serves(false));
        !self.captures_to_hand && !self.pieces.iter().any(|piece| piece.resets_clock && may_turn(piece))
    }

    /// Whether a move does more than shift and take a piece.
    pub(super) fn has_effects(&self) -> bool {
        self.explosions
            || self.captures_to_hand
            || self.check_limit.is_some()
            || self.passing != Passing::None
            || self.has_rare_effects()
    }

    /// Whether they have no constraints and no effects, and a piece that stands still gives check only when a line opens.
    pub(super) fn are_plain(&self) -> bool {
        let checks_oddly = |pattern: MovePattern| pattern.passage.is_hop() || pattern.is_leaping_ride();
        !self.has_constraints() && !self.has_effects() && !self.has_pattern(checks_oddly)
    }

    /// Whether a claim can bring anything but a draw.
    pub fn claims_can_win(&self) -> bool {
        let claims = &self.claims;
        let can_win = |rule: &ClaimRule| match rule {
            ClaimRule::Repetition => claims.repetition != Repetition::Draw || self.tiebreak != Tiebreak::None,
            ClaimRule::PerpetualCheck => {
                claims.perpetual_check == PerpetualCheck::Loses || self.tiebreak != Tiebreak::None
            }
            ClaimRule::FiftyMoves => self.tiebreak != Tiebreak::None,
            ClaimRule::PerpetualChase | ClaimRule::Shuttling | ClaimRule::Impasse => true,
            ClaimRule::Counting | ClaimRule::InsufficientMaterial => false,
        };
        claims.rules.iter().any(can_win)
    }

    /// Whether a rule can end any game under these laws.
    pub fn has(&self, rule: EndingRule) -> bool {
        match rule {
            EndingRule::KingLost => self.king.is_some() && (self.explosions || !self.king_safety),
            EndingRule::NoMen => self.no_men != NoMen::None,
            EndingRule::Goal => self.goal.is_some(),
            EndingRule::CheckLimit => self.check_limit.is_some(),
            EndingRule::Bikjang => self.facing == Facing::Bikjang,
            EndingRule::BothPassed => self.passing != Passing::None,
            EndingRule::Checkmate => self.king_safety && self.giving_check,
            EndingRule::Baring => self.baring != Baring::None,
            EndingRule::Stalemate => true,
        }
    }
}

impl PieceLaws {
    pub fn patterns(&self) -> impl Iterator<Item = MovePattern> {
        self.strides.iter().map(|stride| stride.pattern)
    }

    pub fn has_pattern(&self, is_such: impl Fn(MovePattern) -> bool) -> bool {
        self.patterns().any(is_such)
    }

    /// False only if it surely never moves straight back to where it came from.
    pub(super) fn can_return(&self) -> bool {
        let heading = |pattern: MovePattern| (pattern.files.signum(), pattern.ranks.signum());
        let undoes =
            |one, other: MovePattern| other.serves(false) && heading(one) == (-heading(other).0, -heading(other).1);
        self.has_pattern(|one| self.has_pattern(|other| undoes(one, other)))
    }
}

impl ClaimLaws {
    pub fn has(&self, rule: ClaimRule) -> bool {
        self.rules.contains(&rule)
    }
}
