//! The layouts of well-known tables, where their titles alone would mislead.

use super::titles::is_same;

/// Gives a cell as its field spells it. None leaves the cell as it is.
pub(super) type Conversion = fn(&str) -> Option<String>;

#[derive(Debug)]
pub(super) struct Published {
    /// A table that has all of these titles is of this layout.
    signs: &'static [&'static str],
    /// A title, the field that it stands for, and how to read its cells.
    pub columns: &'static [(&'static str, &'static str, Option<Conversion>)],
    /// A tag that each of its games gets.
    pub tag: Option<(&'static str, &'static str)>,
}

const LAYOUTS: [Published; 4] = [
    // Kaggle's "Chess Game Dataset (Lichess)", and Maven Analytics' copy of it.
    Published {
        signs: &["victory_status", "winner", "white_id", "black_id"],
        columns: &[
            ("white_id", "white", None),
            ("black_id", "black", None),
            ("increment_code", "time_control", Some(minutes_and_increment)),
            ("time_increment", "time_control", Some(minutes_and_increment)),
            ("opening_code", "eco", None),
            ("opening_fullname", "opening", None),
            ("victory_status", "termination", Some(termination)),
        ],
        tag: None,
    },
    // Hugging Face's angeluriot/chess_games. All of its games have ended, and a draw has no winner.
    Published {
        signs: &["end_type", "winner", "moves_san", "moves_custom"],
        columns: &[("winner", "result", Some(|winner| winner.is_empty().then(|| "draw".into())))],
        tag: None,
    },
    // Lichess's puzzles. The first move is the opponent's, and the solution starts with the second.
    Published { signs: &["PuzzleId", "FEN", "Moves"], columns: &[], tag: Some(("SolutionPly", "2")) },
    // chess.com's Published-Data API, flattened. Its `fen` is the last position.
    Published {
        signs: &["white_username", "black_username", "time_class"],
        columns: &[
            ("fen", "tag.CurrentPosition", None),
            ("white_result", "result", Some(result_for_white)),
            ("rules", "tag.Variant", Some(|rules| (rules == "chess").then(String::new))),
        ],
        tag: None,
    },
];

impl Published {
    pub fn of(titles: &[String]) -> Option<&'static Published> {
        LAYOUTS.iter().find(|layout| layout.signs.iter().all(|sign| titles.iter().any(|title| is_same(title, sign))))
    }
}

/// `15+2`, in seconds as PGN has it.
fn minutes_and_increment(cell: &str) -> Option<String> {
    let (minutes, increment) = cell.split_once('+')?;
    Some(format!("{}+{}", u32::from(minutes.parse::<u16>().ok()?) * 60, increment.parse::<u16>().ok()?))
}

/// As Lichess's own PGN has it.
fn termination(status: &str) -> Option<String> {
    let is = |words: &[&str]| words.iter().any(|word| is_same(word, status));
    if is(&["outoftime"]) {
        Some("Time forfeit".into())
    } else if is(&["mate", "resign", "draw"]) {
        Some("Normal".into())
    } else {
        None
    }
}

/// The result, from chess.com's code for how White's game ended.
fn result_for_white(code: &str) -> Option<String> {
    let result = match code {
        "win" => "1-0",
        "agreed" | "repetition" | "stalemate" | "insufficient" | "50move" | "timevsinsufficient" => "1/2-1/2",
        "checkmated" | "timeout" | "resigned" | "lose" | "abandoned" | "kingofthehill" | "threecheck" => "0-1",
        _ => return None,
    };
    Some(result.into())
}
