//! Rulesets: from a file or a game's headers to checked laws and letters. Knows no game.

mod builtin;
mod catalog;
mod compile;
pub(crate) mod describe;
pub(crate) mod diff;
mod endings;
mod error;
pub(crate) mod fen;
mod fen_rank;
pub(crate) mod fen_writer;
mod file;
pub(crate) mod headers;
mod ini;
mod keys;
mod load;
mod names;
mod spec;
mod zones;

use std::sync::OnceLock;

pub use catalog::Rulesets;
pub use error::RulesError;
pub(crate) use names::{Alphabet, Letters, Names};
pub(crate) use spec::{SCHEMA, Spec};

use super::{
    board::{Geometry, Square},
    engine::{Kind, Laws, Tables},
    notation::{betza, fen::FenPiece},
};

/// The rules of one game, checked and ready to replay.
///
/// ```
/// let xiangqi = adli::Rulesets::new().get("Chinese chess")?;
/// assert_eq!((xiangqi.name(), xiangqi.files(), xiangqi.ranks()), ("xiangqi", 9, 10));
/// # Ok::<(), adli::RulesError>(())
/// ```
#[derive(Debug)]
pub struct Ruleset {
    /// With all that it inherits filled in.
    pub(crate) spec: Spec,
    /// The built-in ruleset that it descends from.
    pub(crate) ancestor: Option<String>,
    /// Whether a game's own tags define it.
    pub(crate) from_headers: bool,
    pub(crate) engine: Engine,
    pub(crate) names: Names,
    /// Each starting position, as FEN is written.
    pub(crate) start_fens: Vec<String>,
    warnings: Vec<String>,
    digest: OnceLock<String>,
}

/// Tables in the narrowest set of squares that holds the board.
#[derive(Debug)]
pub(crate) enum Engine {
    Narrow(Box<Tables<u64>>),
    Wide(Box<Tables<u128>>),
}

/// Runs the same code on either width of an [`Engine`], or of an enum shaped like it.
macro_rules! at_any_width {
    ($enum:ident, $value:expr, $inner:pat => $body:expr) => {
        match $value {
            $enum::Narrow($inner) => $body,
            $enum::Wide($inner) => $body,
        }
    };
}
pub(crate) use at_any_width;

impl Ruleset {
    /// The name by which reports and the Variant tag know it.
    pub fn name(&self) -> &str {
        &self.spec.name
    }

    /// What its file says but cannot mean, each with the file and the line.
    ///
    /// ```
    /// let won = adli::Rulesets::new().load_text("extends = 'chess'\nrules.goal = 'a8-h8'")?;
    /// assert!(won.warnings()[0].contains("already over"));
    /// # Ok::<(), adli::RulesError>(())
    /// ```
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A hash of its file, with all that it inherits filled in.
    pub(crate) fn digest(&self) -> &str {
        self.digest.get_or_init(|| format!("{:08x}", xxhash_rust::xxh3::xxh3_64(self.spec.to_toml().as_bytes()) as u32))
    }

    /// Whether a Variant tag with this value names it.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        self.spec.answers_to(name) || self.spec.answers_with_fen_to(name)
    }

    /// The kind that has this name, or else has it among its other names.
    pub(crate) fn kind_named(&self, name: &str) -> Option<Kind> {
        self.spec.pieces.get_index_of(self.spec.piece_named(name)?).map(Kind::nth)
    }

    /// Every name that a piece answers to.
    pub(crate) fn all_piece_names(&self) -> impl Iterator<Item = &str> {
        self.spec.pieces.iter().flat_map(|(name, piece)| [name].into_iter().chain(&piece.aliases)).map(String::as_str)
    }

    /// Whether it has the pieces of modern chess, under their English letters.
    pub(crate) fn has_modern_pieces(&self) -> bool {
        // A king may have a leap besides. Each other letter is also its piece's moves in Betza's notation.
        let has = |letter: &str| {
            let moves_so = |moves: &str| letter == "K" || betza::parse(moves).ok() == betza::parse(letter).ok();
            self.spec
                .pieces
                .values()
                .any(|piece| piece.letter == letter && piece.moves.as_deref().is_some_and(moves_so))
        };
        ["K", "Q", "R", "B", "N"].into_iter().all(has)
    }

    pub(crate) fn laws(&self) -> &Laws {
        at_any_width!(Engine, &self.engine, tables => &tables.laws)
    }

    pub(crate) fn geometry(&self) -> Geometry {
        self.laws().geometry
    }

    pub(crate) fn start_count(&self) -> usize {
        at_any_width!(Engine, &self.engine, tables => tables.start_count())
    }

    /// The kind that a FEN's symbol means, in either case and any alphabet.
    pub(crate) fn kind_of(&self, piece: FenPiece) -> Option<Kind> {
        let kind = self.names.letters.kind(piece.letter.to_ascii_uppercase()).some()?;
        if piece.is_form { self.laws().promoted_form(kind) } else { Some(kind) }
    }

    /// A square's name where White's first rank has the number `first_rank`.
    pub(crate) fn square_name(&self, square: Square, first_rank: u8) -> String {
        let geometry = self.geometry();
        format!("{}{}", geometry.file_letter(square), geometry.rank(square) + first_rank)
    }
}
