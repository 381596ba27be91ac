//! Fairy-Stockfish's keys, and the kind of value that each takes.

use super::types::Type;
use crate::{rules::board::Color, words::suggestion};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Flag,
    Number,
    /// A letter, or a number from 1.
    File,
    Word(&'static [&'static str]),
    Text,
    /// Squares, whole ranks as `*2`, and whole files as `a*`.
    Region,
    /// One letter, `*` for all, or `-` for none.
    Piece,
    /// The same, or several letters.
    Pieces,
    /// Pairs such as `q:1`.
    Limits,
    /// Pairs such as `p:g`.
    Promotions,
    /// It serves the engine or its display, or only modifies a rule that adli lacks.
    Ignored,
    /// It turns on this rule, which adli lacks.
    Lacking(&'static str),
}

const RESULT: Form = Form::Word(&["win", "loss", "draw", "none"]);

/// The keys that are the same for both sides.
const COMMON: &[(Form, &[&str])] = &[
    (
        Form::Flag,
        &[
            "chess960",
            "sittuyinPromotion",
            "mandatoryPawnPromotion",
            "mandatoryPiecePromotion",
            "blastOnCapture",
            "doubleStep",
            "castling",
            "castlingDroppedPiece",
            "checking",
            "dropChecks",
            "mustCapture",
            "mustDrop",
            "pieceDrops",
            "dropLoop",
            "capturesToHand",
            "firstRankPawnDrops",
            "promotionZonePawnDrops",
            "sittuyinRookDrop",
            "dropOppositeColoredBishop",
            "immobilityIllegal",
            "gating",
            "seirawanGating",
            "cambodianMoves",
            "makpongRule",
            "flyingGeneral",
            "nFoldValueAbsolute",
            "perpetualCheckIllegal",
            "moveRepetitionIllegal",
            "stalematePieceCount",
            "shogiPawnDropMateIllegal",
            "bikjangRule",
            "extinctionClaim",
            "extinctionPseudoRoyal",
            "flagMove",
            "flagPieceSafe",
            "checkCounting",
        ],
    ),
    (
        Form::Number,
        &[
            "maxRank",
            "promotionRank",
            "doubleStepRank",
            "doubleStepRankMin",
            "castlingRank",
            "dropNoDoubledCount",
            "soldierPromotionRank",
            "nMoveRule",
            "nFoldRule",
            "extinctionPieceCount",
            "extinctionOpponentPieceCount",
            "flagPieceCount",
        ],
    ),
    (Form::File, &["maxFile", "castlingKingsideFile", "castlingQueensideFile", "castlingKingFile"]),
    (Form::File, &["castlingRookKingsideFile", "castlingRookQueensideFile"]),
    (RESULT, &["nFoldValue", "stalemateValue", "checkmateValue", "extinctionValue"]),
    (Form::Word(&["janggi", "unweighted", "whitedrawodds", "blackdrawodds", "none"]), &["materialCounting"]),
    (Form::Word(&["makruk", "cambodian", "asean", "none"]), &["countingRule"]),
    (Form::Word(&["axf", "none"]), &["chasingRule"]),
    (Form::Text, &["startFen", "variantTemplate"]),
    (Form::Region, &["diagonalLines"]),
    (Form::Piece, &["mustDropType", "dropNoDoubled"]),
    (Form::Pieces, &["pawnTypes", "extinctionPieceTypes"]),
    (Form::Limits, &["promotionLimit"]),
    (Form::Promotions, &["promotedPieceType"]),
    (
        Form::Ignored,
        &[
            "pieceToCharTable",
            "pocketSize",
            "pieceValueMg",
            "pieceValueEg",
            "petrifyBlastPieces",
            "enclosingDropStart",
            "connectPieceTypes",
            "connectHorizontal",
            "connectVertical",
            "connectDiagonal",
            "connectValue",
        ],
    ),
    (Form::Lacking("wins by a row of pieces"), &["connectN", "connectNxN", "collinearN"]),
    (Form::Lacking("pieces that change sides when they are enclosed"), &["flipEnclosedPieces"]),
    (Form::Lacking("drops that depend on the pieces around them"), &["enclosingDrop", "dropOnTop"]),
    (Form::Lacking("games that end when the board is full"), &["adjudicateFullBoard"]),
    (Form::Lacking("pieces that turn over as they move"), &["pieceDemotion"]),
    (Form::Lacking("promotion by capture"), &["piecePromotionOnCapture"]),
    (Form::Lacking("drops of promoted pieces"), &["dropPromoted"]),
    (Form::Lacking("walls"), &["wallingRule", "wallOrMove", "petrifyOnCaptureTypes"]),
    (Form::Lacking("games on two boards"), &["twoBoards"]),
    (
        Form::Lacking("pieces that are immune to explosions or to each other"),
        &["blastImmuneTypes", "mutuallyImmuneTypes"],
    ),
    (Form::Lacking("castling that wins, or that depends on the other side's"), &["castlingWins", "oppositeCastling"]),
    (Form::Lacking("mates that depend on the mating piece"), &["shatarMateRule"]),
    (Form::Lacking("several royal pieces"), &["dupleCheck"]),
    (Form::Lacking("goals that count when they are blocked"), &["flagPieceBlockedWin"]),
];

/// The keys that may end in `White` or `Black`.
const SIDED: &[(Form, &[&str])] = &[
    (Form::Flag, &["pass", "passOnStalemate"]),
    (Form::Region, &["promotionRegion", "doubleStepRegion", "enPassantRegion", "dropRegion", "flagRegion"]),
    (Form::Piece, &["castlingKingPiece", "flagPiece"]),
    (
        Form::Pieces,
        &["promotionPawnTypes", "promotionPieceTypes", "enPassantTypes", "castlingRookPieces", "nMoveRuleTypes"],
    ),
    (Form::Ignored, &["wallingRegion"]),
    (Form::Lacking("a pawn's triple step"), &["tripleStepRegion"]),
    (Form::Lacking("wins by joining two regions"), &["connectRegion1", "connectRegion2"]),
];

/// Older spellings, with today's.
const RENAMED: [(&str, &str); 5] = [
    ("whiteFlag", "flagRegionWhite"),
    ("blackFlag", "flagRegionBlack"),
    ("whiteDropRegion", "dropRegionWhite"),
    ("blackDropRegion", "dropRegionBlack"),
    ("castlingRookPiece", "castlingRookPieces"),
];

/// What a key sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    /// The letter of a type of piece.
    Piece(Type),
    /// The region that a type may not leave.
    Mobility(Type, Color),
    /// Any other, for one side or for both.
    Rule { name: &'static str, form: Form, side: Option<Color> },
}

impl Key {
    pub fn parse(text: &str) -> Result<Key, String> {
        let text = RENAMED.iter().find(|&&(old, _)| old == text).map_or(text, |&(_, new)| new);
        let rule = |table, text, side| {
            entries(table).find(|&(name, _)| name == text).map(|(name, form)| Key::Rule { name, form, side })
        };
        let for_side = |side: Color| {
            let sided = || rule(SIDED, text.strip_suffix(&side.to_string())?, Some(side));
            mobility(text, side).or_else(sided)
        };
        let key =
            Type::of_key(text).map(Key::Piece).or_else(|| rule(COMMON, text, None)).or_else(|| rule(SIDED, text, None));
        key.or_else(|| Color::BOTH.into_iter().find_map(for_side)).ok_or_else(|| {
            let known = entries(COMMON).chain(entries(SIDED)).map(|(name, _)| name).chain(Type::keys());
            format!("Fairy-Stockfish has no such key{}", suggestion(text, known))
        })
    }
}

fn entries(table: &'static [(Form, &[&'static str])]) -> impl Iterator<Item = (&'static str, Form)> {
    table.iter().flat_map(|&(form, names)| names.iter().map(move |&name| (name, form)))
}

/// A key such as `mobilityRegionWhiteShogiPawn`.
fn mobility(text: &str, side: Color) -> Option<Key> {
    let (initial, rest) = text.strip_prefix("mobilityRegion")?.strip_prefix(&side.to_string())?.split_at_checked(1)?;
    Some(Key::Mobility(Type::of_key(&(initial.to_ascii_lowercase() + rest))?, side))
}
