//! Puts the slips of scoresheets into the moves of a game. The tests use it too.

use fastrand::Rng;

/// A slip leaves so many plies after it untouched.
const LAST_PLIES: usize = 10;

#[derive(Clone, Copy, Debug)]
pub enum Slip {
    Typo,
    PieceUnsaid,
    Illegible,
    LeftOut,
    SidesSwapped,
    MovesSwapped,
    LineLeftOut,
}

impl Slip {
    pub const ALL: [Slip; 7] = [
        Slip::Typo,
        Slip::PieceUnsaid,
        Slip::Illegible,
        Slip::LeftOut,
        Slip::SidesSwapped,
        Slip::MovesSwapped,
        Slip::LineLeftOut,
    ];

    /// Makes the slip at a random ply, of moves in SAN. One that is left out becomes empty. None if it cannot be made.
    pub fn make(self, moves: &mut [String], random: &mut Rng) -> Option<()> {
        let plies = 2..moves.len().checked_sub(LAST_PLIES)?;
        let ply = random.choice(plies.clone())?;
        let line = ply / 2 * 2;
        match self {
            Slip::Typo => moves[ply] = with_typo(&moves[ply], random)?,
            Slip::PieceUnsaid => {
                let unsaid: Vec<_> = plies.filter_map(|ply| Some((ply, without_origin(&moves[ply])?))).collect();
                let (ply, text) = random.choice(unsaid)?;
                moves[ply] = text;
            }
            Slip::Illegible => moves[ply] = "?".into(),
            Slip::LeftOut => moves[ply].clear(),
            Slip::SidesSwapped => moves.swap(line, line + 1),
            Slip::MovesSwapped => moves.swap(ply, ply + 2),
            Slip::LineLeftOut => moves[line..line + 2].fill(String::new()),
        }
        Some(())
    }
}

/// Moves that start with White's first, with their numbers.
pub fn numbered(moves: &[String]) -> String {
    let lines = moves.chunks(2).enumerate().filter(|(_, line)| !line.concat().is_empty());
    lines.map(|(at, line)| format!("{}. {} ", at + 1, line.join(" ").trim())).collect()
}

/// With the next file or rank in place of the target's.
fn with_typo(san: &str, random: &mut Rng) -> Option<String> {
    let mut bytes = san.as_bytes().to_vec();
    let at = bytes.iter().rposition(u8::is_ascii_digit)? - random.usize(..2);
    bytes[at] = if random.bool() { bytes[at] + 1 } else { bytes[at] - 1 };
    String::from_utf8(bytes).ok().filter(|typed| typed.as_bytes()[at].is_ascii_alphanumeric())
}

/// `Nd2` for `Nbd2`.
fn without_origin(san: &str) -> Option<String> {
    let names_origin = match san.replace('x', "").as_bytes() {
        [piece, _, file, rank, ..] => piece.is_ascii_uppercase() && file.is_ascii_lowercase() && rank.is_ascii_digit(),
        _ => false,
    };
    (names_origin && !san.contains('@')).then(|| [&san[..1], &san[2..]].concat())
}
