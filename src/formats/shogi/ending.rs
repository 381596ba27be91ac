//! The ways in which a record says that its game ended.

use crate::rules::board::{Color, Outcome};

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Ending {
    /// The value of the Termination tag.
    pub name: &'static str,
    /// In KIF. The first is the one that is written.
    pub words: &'static [&'static str],
    /// In CSA, after `%`.
    pub code: Option<&'static str>,
    verdict: Verdict,
}

/// For the side whose turn it would be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Loses,
    Wins,
    Draw,
    Open,
}

pub(super) const FOUL: &str = "illegal move";

/// No word is part of a later one, since a sentence is searched for them in this order.
#[rustfmt::skip]
pub(super) static ENDINGS: [Ending; 18] = {
    use Verdict::{Draw, Loses, Open, Wins};
    [
        Ending { name: "resignation", words: &["投了"], code: Some("TORYO"), verdict: Loses },
        Ending { name: "no mate", words: &["不詰"], code: Some("FUZUMI"), verdict: Open },
        Ending { name: "checkmate", words: &["詰み", "詰"], code: Some("TSUMI"), verdict: Loses },
        Ending { name: "disconnection", words: &["接続切れ"], code: None, verdict: Loses },
        Ending { name: "time forfeit", words: &["切れ負け", "時間切れ", "Time-up"], code: Some("TIME_UP"), verdict: Loses },
        Ending { name: FOUL, words: &["反則負け"], code: Some("ILLEGAL_MOVE"), verdict: Loses },
        Ending { name: FOUL, words: &["反則勝ち"], code: None, verdict: Wins },
        Ending { name: "declaration", words: &["入玉勝ち", "入玉宣言", "宣言勝ち"], code: Some("KACHI"), verdict: Wins },
        Ending { name: "default", words: &["不戦勝"], code: None, verdict: Wins },
        Ending { name: "default", words: &["不戦敗"], code: None, verdict: Loses },
        Ending { name: "draw", words: &["引き分け", "引分"], code: Some("HIKIWAKE"), verdict: Draw },
        Ending { name: "repetition", words: &["千日手"], code: Some("SENNICHITE"), verdict: Draw },
        Ending { name: "impasse", words: &["持将棋"], code: Some("JISHOGI"), verdict: Draw },
        Ending { name: "move limit", words: &["最大手数"], code: Some("MAX_MOVES"), verdict: Draw },
        Ending { name: "interrupted", words: &["中断"], code: Some("CHUDAN"), verdict: Open },
        Ending { name: "sealed move", words: &["封じ手"], code: None, verdict: Open },
        Ending { name: "takeback", words: &["待った"], code: Some("MATTA"), verdict: Open },
        Ending { name: "error", words: &["エラー"], code: Some("ERROR"), verdict: Open },
    ]
};

impl Ending {
    pub fn named(name: &str) -> Option<&'static Ending> {
        ENDINGS.iter().find(|ending| ending.name == name)
    }

    /// The one of a name that gives a result, where `turn` would be to move.
    pub fn giving(name: &str, outcome: Option<Outcome>, turn: Color) -> Option<&'static Ending> {
        ENDINGS.iter().find(|ending| ending.name.eq_ignore_ascii_case(name) && ending.outcome(turn) == outcome)
    }

    pub fn outcome(&self, turn: Color) -> Option<Outcome> {
        match self.verdict {
            Verdict::Loses => Some(Outcome::win(!turn)),
            Verdict::Wins => Some(Outcome::win(turn)),
            Verdict::Draw => Some(Outcome::Draw),
            Verdict::Open => None,
        }
    }
}
