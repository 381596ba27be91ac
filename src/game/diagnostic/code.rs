//! The permanent name of every fault, with its page for `adli explain`.

use std::fmt;

macro_rules! codes {
    ($($(#[doc = $page:literal])+ $severity:ident $variant:ident = $name:literal,)+) => {
        /// A kind of fault. Its name never changes.
        ///
        /// ```
        /// assert_eq!(adli::Code::IllegalMove.to_string(), "illegal-move");
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $page])+ $variant,)+
        }

        impl Code {
            pub(crate) const ALL: &[Code] = &[$(Code::$variant),+];

            /// The name that reports give it, such as `illegal-move`.
            pub fn as_str(self) -> &'static str {
                match self { $(Code::$variant => $name,)+ }
            }

            /// Whether it makes a game invalid.
            pub fn severity(self) -> Severity {
                match self { $(Code::$variant => Severity::$severity,)+ }
            }

            /// A line that sums the fault up, a blank line, and the explanation.
            pub(crate) fn page(self) -> impl Iterator<Item = &'static str> {
                let lines: &[&str] = match self { $(Code::$variant => &[$($page),+],)+ };
                lines.iter().map(|line| line.trim())
            }

            /// A file that has the fault. It is the code's test fixture too.
            pub(crate) fn example(self) -> &'static str {
                match self {
                    $(Code::$variant => include_str!(concat!("../../../fixtures/diagnostics/", $name, ".txt")),)+
                }
            }
        }
    };
}

codes! {
    /// The rules do not allow a move.
    ///
    /// The main line stops there; a variation stops there and the line around it goes on.
    /// The slip is often earlier than the move that fails. `adli fix --guess` looks for it.
    /// If the game is of another kind, declare that with a Variant tag or `--default-rules`.
    /// If its piece letters are another language's, set `--from-letters`.
    Error IllegalMove = "illegal-move",
    /// More than one piece can make a move.
    ///
    /// Add the file or rank that the piece comes from, as in Nbd2.
    Error AmbiguousMove = "ambiguous-move",
    /// A word among the moves is not a move.
    ///
    /// It may be a typo, a square that the board lacks, or a remark that needs braces.
    Error UnreadableMove = "unreadable-move",
    /// The record goes on after the rules have ended the game.
    ///
    /// Programs differ over endings such as the bare king. `adli compare` shows under which
    /// rules the whole game stands.
    Error MoveAfterEnd = "move-after-end",
    /// The declared result contradicts the one that the board forces.
    ///
    /// A result that the board does not force is never wrong: players resign, agree and run out
    /// of time. `adli fix --guess` takes the board's word.
    Error WrongResult = "wrong-result",
    /// The Result tag and the termination marker name different results.
    ///
    /// `*` names no result, so it contradicts none. Reports give the tag's result.
    Error ResultMismatch = "result-mismatch",
    /// A comment has no closing brace.
    ///
    /// A comment counts as unclosed when the end of the file, or a tag line and then another `{`,
    /// comes before its `}`. The next game starts at that tag line.
    Error UnclosedComment = "unclosed-comment",
    /// A variation has no closing parenthesis.
    ///
    /// The main line is replayed only as far as the `(`.
    Error UnclosedVariation = "unclosed-variation",
    /// A variation stands before the first move of its line.
    ///
    /// A variation replaces the move before it, and here there is none. Move it behind that move.
    Error MisplacedVariation = "misplaced-variation",
    /// The FEN tag cannot be read.
    ///
    /// Its ranks must fit the ruleset's board, and its letters the ruleset's pieces. The game is not
    /// replayed from the usual starting position instead.
    Error BadFen = "bad-fen",
    /// The FEN tag gives a position that cannot arise.
    ///
    /// A side has the wrong number of kings, a pawn stands where none can, or the side that has
    /// just moved is in check.
    Error ImpossibleFen = "impossible-fen",
    /// No ruleset has the name that the game declares.
    ///
    /// `adli rules list` gives the built-in names. Add your own with `--rules-path`, or override
    /// the tag with `--rules`.
    Error UnknownVariant = "unknown-variant",
    /// The rules in the game's own headers cannot be used.
    ///
    /// VariantMen takes LETTER:BETZA pairs, and VariantRules takes KEY=VALUE pairs, both separated
    /// by semicolons.
    Error BadRules = "bad-rules",
    /// A record does not describe a game that adli can read.
    ///
    /// Only that record is lost; the next one is read.
    Error BadRecord = "bad-record",
    /// A game is past the limit of size.
    ///
    /// A game may have 16 MiB of text, 65,000 tags, and 6,000,000 moves, comments and marks.
    /// Reading goes on at the next game.
    Error GameTooLong = "game-too-long",
    /// Variations are nested more than 100 deep.
    ///
    /// The game is replayed only as far as the outermost of them. Reading goes on at the next game.
    Error VariationTooDeep = "variation-too-deep",
    /// A move or result is clear, but not spelled as the standard has it.
    ///
    /// This covers 0-0 for O-O, e8Q for e8=Q, long and coordinate moves, figurines, an origin
    /// that is not needed, and results such as ½-½. A game gets this warning once.
    /// `adli fix` respells them all.
    Warning SloppyNotation = "sloppy-notation",
    /// A `+` or `#` is missing, or stands on a move that does not earn it.
    ///
    /// `#` is accepted on any move that wins on the board. `adli fix` corrects the marks.
    Warning WrongCheckMark = "wrong-check-mark",
    /// An `x` is missing, or stands on a move that takes nothing.
    ///
    /// It can be the first sign of an earlier typo. `adli fix` corrects the marks.
    Warning WrongCaptureMark = "wrong-capture-mark",
    /// A move number is not the one that the move has.
    ///
    /// Only the first in each line of play is reported. `adli fix` renumbers them all.
    Warning WrongMoveNumber = "wrong-move-number",
    /// The board decides the game, but the record leaves the result open.
    ///
    /// `adli fix` fills it in.
    Warning OpenResult = "open-result",
    /// The moves do not end with 1-0, 0-1, 1/2-1/2 or `*`.
    ///
    /// The file may have been cut off. `adli fix` adds the marker.
    Warning MissingMarker = "missing-marker",
    /// The main line has a null move.
    ///
    /// Passing is usual in analysis, but no ruleset allows it in play. It counts as a ply.
    Warning NullMove = "null-move",
    /// A comment seems to have swallowed moves.
    ///
    /// Comments do not nest, so one whose `}` is lost runs on to the end of the next. And `;` starts
    /// a comment that takes the rest of its line. The game is judged without what they hold.
    Warning RunawayComment = "runaway-comment",
    /// Punctuation or a number among the moves means nothing.
    ///
    /// It is skipped. A stray `}` or `)` may mean that its opening half was lost.
    Warning StrayText = "stray-text",
    /// Text stands before, between or after the games.
    ///
    /// Titles, rules and remarks are not games, and exports leave them out. This warning belongs
    /// to no game, so it goes to standard error.
    Warning TextOutsideGame = "text-outside-game",
    /// The game was read in a way that its record does not declare.
    ///
    /// It fails as the ruleset usually reads records, and fits another starting position, another language's
    /// letters, another rank numbering, castling from any file, or descriptive notation.
    Warning GuessedReading = "guessed-reading",
    /// The game is not UTF-8, so its encoding was guessed.
    ///
    /// The guess is Windows-1252 or Windows-1251, or for moves in Chinese, GBK or Big5. Name any
    /// other with `--encoding`. `adli fix` rewrites the game as UTF-8.
    Warning GuessedEncoding = "guessed-encoding",
    /// A tag is not written as `[Name "value"]`.
    ///
    /// Quotes and backslashes in a value need a backslash before them. A malformed tag ends with
    /// its line, and what can be read of it is kept.
    Warning MalformedTag = "malformed-tag",
    /// A field of the FEN tag cannot be used, and is dropped.
    ///
    /// It gives a castling right without its king or rook, an en passant square that no pawn has
    /// passed, or a counter that is not a number.
    Warning IgnoredFenField = "ignored-fen-field",
    /// A date in the tags is impossible, or not written as YYYY.MM.DD.
    ///
    /// Unknown parts are question marks. `adli fix` respells a date that can mean only one day.
    Warning BadDate = "bad-date",
    /// A rating is not a number.
    ///
    /// An unknown rating is empty, `?` or `-`, and a provisional one ends in `?`. Tables leave any other empty.
    Warning BadRating = "bad-rating",
    /// The Result tag names no result.
    ///
    /// The termination marker is taken instead.
    Warning BadResultTag = "bad-result-tag",
    /// The PlyCount tag differs from the length of the main line.
    ///
    /// Moves may have been lost.
    Warning WrongPlyCount = "wrong-ply-count",
    /// A game has more than 1,000 faults, and the rest are not listed.
    ///
    /// A fault of a kind that is not yet listed is still reported.
    Warning TooManyFaults = "too-many-faults",
    /// The move numbers show that a move is left out.
    ///
    /// A `?` in its place stands for a move that could not be read. Without one, a line that replays
    /// all the same is only misnumbered. `adli fix --guess` looks for the move that fits.
    Error MissingMove = "missing-move",
}

impl Code {
    pub(crate) fn index(self) -> usize {
        self as usize
    }

    pub(crate) fn named(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.as_str().eq_ignore_ascii_case(name))
    }

    pub(crate) fn summary(self) -> &'static str {
        self.page().next().unwrap_or_default()
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// How much a fault matters.
///
/// ```
/// assert_eq!(adli::Code::SloppyNotation.severity(), adli::Severity::Warning);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The game is still valid.
    Warning,
    /// The record cannot be trusted.
    Error,
}

impl Severity {
    /// `"warning"` or `"error"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}
