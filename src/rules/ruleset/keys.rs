//! The keys of a ruleset file's tables, not yet checked. The doc comments become the JSON schema.
//!
//! A key that is an `Option` is printed only where a file sets it.

use serde::{Deserialize, Serialize};

use crate::rules::{
    board::Shape,
    engine::{
        Baring, CastlingStyle, CheckedKing, ClaimRule, EndingRule, NoMen, Passing, PerpetualCheck, Repetition,
        Stalemate, Tiebreak,
    },
};

/// A kind of piece. Squares are as White sees them: `e4`, the rectangle `d1-f3`, or several of either. Where Black's
/// are not their mirror image, they follow a slash.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Piece {
    /// One capital letter; or for the promoted form of another piece, `+` and that piece's letter.
    pub letter: String,
    /// For a promoted form, its letter in moves, which other pieces may share. By default, the unpromoted piece's.
    pub move_letter: Option<String>,
    /// Other names that it answers to, in searches and in ruleset files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// In Betza notation.
    pub moves: Option<String>,
    /// Pieces named `king` and `pawn` have those roles unless this says otherwise.
    pub role: Option<Role>,
    /// The squares that it may not leave.
    pub confined_to: Option<String>,
    /// More moves, in Betza notation, that it has on the squares of `extra-moves-from`.
    pub extra_moves: Option<String>,
    /// The squares on which it has `extra-moves`.
    pub extra_moves_from: Option<String>,
    /// The squares on which those must end. By default, any.
    pub extra_moves_to: Option<String>,
    /// The squares on which it has its `i` moves. For a pawn, the second rank by default.
    pub first_moves_from: Option<String>,
    /// It loses its `i` moves when an enemy piece of this kind moves into line with it.
    pub first_moves_lost_to: Option<String>,
    /// Whether it neither takes a piece of its own kind nor hops over one.
    pub spares_own_kind: Option<bool>,
    /// Whether its moves that it cannot take straight back restart the count towards the move limit. By default, only
    /// those of a pawn that has a `promotion`.
    pub resets_clock: Option<bool>,
    /// The pieces that it may become. For the pawn, those under `rules` by default.
    pub promotion: Option<Vec<String>>,
    /// Where it is promoted, if not where `rules` says.
    pub promotion_zone: Option<String>,
    /// Whether it must be promoted there, if not as `rules` says.
    pub forced_promotion: Option<bool>,
    /// Nothing is promoted to it while its side has so many. 0 is no limit.
    pub promotion_limit: Option<u8>,
    /// Where it may be dropped, if not where `rules` says.
    pub drop_zone: Option<String>,
    /// It is not dropped on a file where its side has so many. 0 is no limit.
    pub drops_per_file: Option<u8>,
    /// Whether its drop may give mate. By default it may.
    pub drop_mate: Option<bool>,
    /// Whether drops must share out a side's pieces of this kind between the two colours of square.
    pub both_colours: Option<bool>,
    /// Its points in a tiebreak or an impasse. Attacking a piece of more points is always a chase.
    pub value: Option<u8>,
    /// The moves that a bare king must last against one such piece, against two, and so on. The least applies.
    pub counts: Option<Vec<u8>>,
    /// Too weak to win with nothing but its king.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub minor: bool,
    /// Its drawing in diagrams. By default, the one that its name suggests.
    pub shape: Option<Shape>,
    /// What its disc bears in place of the letter: White's character, then Black's.
    pub characters: Option<[char; 2]>,
}

impl Piece {
    pub fn role(&self, name: &str) -> Role {
        self.role.unwrap_or(match name {
            "king" => Role::King,
            "pawn" => Role::Pawn,
            _ => Role::Ordinary,
        })
    }

    /// The letter of the piece whose promoted form it is.
    pub fn unpromoted_letter(&self) -> Option<&str> {
        self.letter.strip_prefix('+')
    }
}

/// What the rules make of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Role {
    /// It is checked, bared and castled.
    King,
    /// It is promoted and taken in passing, and has no letter in moves.
    Pawn,
    Ordinary,
}

/// The rules that are not about one piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Rules {
    /// The pieces that a pawn may become.
    pub promotion: Vec<String>,
    /// The rank from which pieces are promoted. By default, the last.
    pub promotion_rank: Option<u8>,
    /// The squares on which they are, in place of `promotion-rank`.
    pub promotion_zone: Option<String>,
    /// Whether they must be promoted there. By default they must.
    pub forced_promotion: Option<bool>,
    /// Whether a pawn's promotion is a move of its own, in place or by a move of the new piece.
    pub promotion_as_move: Option<bool>,
    /// Whether a piece may move, or be dropped, where it could never move again. By default it may.
    pub dead_pieces: Option<bool>,
    /// Whether a position that is set up may leave out a king, as problems do. By default it may not.
    pub optional_kings: Option<bool>,
    /// Whether a pawn can be taken on a square that it has just passed.
    pub en_passant: bool,
    /// The squares on which it can. By default, all but its second rank.
    pub en_passant_zone: Option<String>,
    /// Whether that capture promotes as any other move would. By default it does.
    pub en_passant_promotes: Option<bool>,
    pub castling: CastlingStyle,
    /// The piece with whom the king castles. By default, the one with the letter R.
    pub castling_with: Option<String>,
    /// The king's files after castling short and long. By default, the last but one, and c.
    pub castling_files: Option<[char; 2]>,
    /// The rank on which they castle. By default, that of the king in a starting position that has the right.
    pub castling_rank: Option<u8>,
    /// The file on which a dropped king gains the right to castle, with a partner that is dropped in a corner.
    pub castling_dropped_king: Option<char>,
    /// Whether a FEN's castling field lists the files of the pieces that still have their `i` moves.
    pub first_move_rights: Option<bool>,
    pub passing: Option<Passing>,
    /// Whether a piece in hand may be put on an empty square, as a move.
    pub drops: bool,
    /// Whether, with `drops`, captured pieces change sides and go to the hand. By default they do.
    pub captures_to_hand: Option<bool>,
    /// Whether a promoted piece goes there as it began. By default it does.
    pub demotion: Option<bool>,
    /// Where pieces may be dropped. By default anywhere, but a pawn that has no promoted form neither on the first rank
    /// nor where it would be promoted.
    pub drop_zone: Option<String>,
    /// Whether a drop may give check. By default it may.
    pub drop_check: Option<bool>,
    /// Whether a side that can drop must.
    pub forced_drop: Option<bool>,
    /// Whether a piece in hand may enter on the square that a piece of the first rank leaves for the first time.
    pub gating: Option<bool>,
    /// Whether a capture also removes the captor, and all but pawns beside it.
    pub explosions: bool,
    /// Whether a king must be kept from attack. If not, taking it wins.
    pub king_safety: bool,
    pub checked_king: Option<CheckedKing>,
    /// Whether the kings may face each other on an open file.
    pub facing_kings: bool,
    /// Whether kings that face each other must part on the next move, unless a pass ends the game.
    pub bikjang: Option<bool>,
    /// Whether an open rank counts for those two keys, as well as a file.
    pub facing_on_ranks: Option<bool>,
    /// Whether a move may give check.
    pub giving_check: bool,
    /// Whether a side that can capture must.
    pub forced_capture: bool,
    pub stalemate: Stalemate,
    pub baring: Baring,
    pub no_men: NoMen,
    /// The number of checks that wins. 0 is no limit.
    pub check_limit: u8,
    /// The squares on which either king wins; or White's, a slash, and Black's.
    pub goal: String,
    /// The pieces that win there. By default, the king.
    pub goal_pieces: Option<Vec<String>>,
    /// How many of them it takes. By default, one.
    pub goal_count: Option<u8>,
    /// Whether they count only while they are not attacked.
    pub goal_safe: Option<bool>,
    /// Whether Black draws by reaching the goal straight after White.
    pub goal_answerable: bool,
    /// Which ending decides when several apply. Those left out follow in the usual order.
    pub ending_order: Vec<EndingRule>,
    pub tiebreak: Option<Tiebreak>,
    /// The points that Black adds to the `value` of its pieces in a tiebreak, to the half.
    pub points_bonus: Option<f64>,
    /// The results that may be claimed.
    pub claims: Vec<ClaimRule>,
    /// How many times a position must stand for a repetition. By default, three.
    pub repetition_count: Option<u8>,
    pub repetition: Option<Repetition>,
    pub perpetual_check: Option<PerpetualCheck>,
    /// The moves of each side that `fifty-moves` takes, if not fifty.
    pub move_limit: Option<u16>,
    /// A side's checks beyond so many do not count towards that limit. 0 is no such rule.
    pub counted_checks: Option<u8>,
    /// For `counting`: the moves that a side must last while it has more than its king. 0 is no such count.
    pub counting_limit: Option<u8>,
    /// That count begins when the side is down to so many pieces. By default, when no pawns are left.
    pub counting_pieces: Option<u8>,
    /// Whether a bare king's count begins at the number of pieces on the board.
    pub counting_from_pieces: Option<bool>,
    /// For `impasse`: the pieces that a side needs in the promotion zone, besides its king.
    pub impasse_pieces: Option<u8>,
    /// The points that White and Black need, there and in hand.
    pub impasse_points: Option<[u8; 2]>,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            promotion: Vec::new(),
            promotion_rank: None,
            promotion_zone: None,
            forced_promotion: None,
            promotion_as_move: None,
            dead_pieces: None,
            optional_kings: None,
            en_passant: false,
            en_passant_zone: None,
            en_passant_promotes: None,
            castling: CastlingStyle::None,
            castling_with: None,
            castling_files: None,
            castling_rank: None,
            castling_dropped_king: None,
            first_move_rights: None,
            passing: None,
            drops: false,
            captures_to_hand: None,
            demotion: None,
            drop_zone: None,
            drop_check: None,
            forced_drop: None,
            gating: None,
            explosions: false,
            king_safety: true,
            checked_king: None,
            facing_kings: true,
            bikjang: None,
            facing_on_ranks: None,
            giving_check: true,
            forced_capture: false,
            stalemate: Stalemate::Draw,
            baring: Baring::None,
            no_men: NoMen::None,
            check_limit: 0,
            goal: String::new(),
            goal_pieces: None,
            goal_count: None,
            goal_safe: None,
            goal_answerable: false,
            ending_order: Vec::new(),
            tiebreak: None,
            points_bonus: None,
            claims: Vec::new(),
            repetition_count: None,
            repetition: None,
            perpetual_check: None,
            move_limit: None,
            counted_checks: None,
            counting_limit: None,
            counting_pieces: None,
            counting_from_pieces: None,
            impasse_pieces: None,
            impasse_points: None,
        }
    }
}

/// How records of the game are written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Notation {
    /// What `--letters` calls the letters under `pieces`.
    pub alphabet: Option<String>,
    /// Whether a pawn's moves carry its letter.
    pub pawn_letter: bool,
    /// Whether some records number the ranks from 0.
    pub ranks_from_zero: bool,
    /// Whether moves may be in WXF or Chinese notation.
    pub relative: bool,
    /// Whether a FEN may have the limit of a counting rule in place of its en passant square.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub counting_field: bool,
    /// Whether a position may be given as SFEN, in which `b` is White and the pieces in hand follow, and a move as USI.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sfen: bool,
    /// Whether some records give a promoted pawn the pawn's letter.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub promoted_as_pawn: bool,
}
