//! What each producer means by the figures in its comments.
//!
//! Lichess, chess.com, DGT boards and newer ChessBase write commands instead, which say what they mean:
//! times in seconds, scores from White's side (the PGN supplement of 2001, and those sites' exports).

use super::{
    eval::Eval,
    remark::{DialectFeature, Score},
};

/// Whose side scores are from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Viewpoint {
    White,
    Mover,
}

/// How firmly a producer keeps to its viewpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Certainty {
    /// The comment names the side.
    Stated,
    /// The producer has one way, though an engine may mislead it.
    Fixed,
    /// It is a setting, or others write the same form.
    Usual,
}

/// What a time with no unit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BareTime {
    /// The move's time, in seconds unless the time control rules that out.
    Seconds,
    Milliseconds,
    /// The time left, if it counts down.
    Clock,
}

/// What the number in `M5` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MateCount {
    Moves,
    Plies,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    feature: DialectFeature,
    pub viewpoint: Viewpoint,
    pub certainty: Certainty,
    pub bare_time: BareTime,
    mate_count: MateCount,
}

/// The most telling features come first.
const DIALECTS: [Dialect; 10] = {
    use self::{BareTime::*, Certainty::*, MateCount::*, Viewpoint::*};
    const fn row(
        feature: DialectFeature,
        side: (Viewpoint, Certainty),
        bare_time: BareTime,
        mate_count: MateCount,
    ) -> Dialect {
        Dialect { feature, viewpoint: side.0, certainty: side.1, bare_time, mate_count }
    }
    [
        // TCEC: `d=21, mt=1500, tl=60000, wv=0.72`. Source: its games, such as season 2's in scalachess's tests.
        row(DialectFeature::Keyed, (White, Stated), Milliseconds, Plies),
        // OpenBench: `+0.41 15/22 310 250112`. Source: its Client/pgn_util.py.
        row(DialectFeature::DepthAfterSpace, (Mover, Fixed), Milliseconds, Plies),
        // Fritz's form with a unit: `0.40/20 31s`. The engine tools below sign every score, so it is none of theirs.
        row(DialectFeature::UnsignedWithUnit, (White, Usual), Seconds, Moves),
        // Older fastchess: `+0.16/17/932682 338ms`, `+0.33/16, 0.391s`. Source: its pull request 50.
        row(DialectFeature::TimeAfterCommaOrInMilliseconds, (Mover, Fixed), Seconds, Moves),
        // cutechess and fastchess: `+0.30/13 0.15s, tl=9.5s`. Source: their matches, and fastchess's pull request 703.
        row(DialectFeature::TimeWithUnit, (Mover, Fixed), Seconds, Plies),
        // Banksia GUI: `+0.4/19 1830 920113`. Source: Banksia's PGN writer, with the GUI's milliseconds and nodes.
        row(DialectFeature::NodesAfterTime, (Mover, Usual), Milliseconds, Moves),
        // Arena: `(c2c4 e7e5) +0.10/6 1`. Source: its games, as in Chenglite's README.
        row(DialectFeature::LineFirst, (Mover, Usual), Seconds, Moves),
        // ChessBase and Fritz: `0.40/20 31 (Nc6)`. Source: sample games only, so the evidence decides.
        row(DialectFeature::Unsigned, (White, Usual), Seconds, Moves),
        // XBoard, WinBoard and Banksia: `+0,22/8 1,9`, `-1.06/9 1:04`. Source: XBoard's games, Banksia's PGN writer.
        row(DialectFeature::Plain, (Mover, Usual), Seconds, Moves),
        // ICC: `0:02:58`. Source: the example in report 128 of Lichess's tracker.
        row(DialectFeature::TimeAlone, (White, Stated), Clock, Moves),
    ]
};

impl Dialect {
    /// The first dialect whose feature a game's comments show.
    pub fn of(features: impl Iterator<Item = DialectFeature> + Clone) -> Option<Dialect> {
        DIALECTS.into_iter().find(|dialect| features.clone().any(|feature| feature == dialect.feature))
    }

    /// A score with its sign as written.
    pub fn eval(self, score: Score) -> Eval {
        match score {
            Score::Centipawns(score) => Eval::Centipawns(score),
            Score::MateCount(plies) if self.mate_count == MateCount::Plies => Eval::Mate(plies / 2 + plies % 2),
            Score::Mate(moves) | Score::MateCount(moves) => Eval::Mate(moves),
        }
    }
}
