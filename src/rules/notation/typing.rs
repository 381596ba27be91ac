//! The ways in which people type piece letters, where one move alone does not show which is meant.

/// How all the moves of one game are typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Typing {
    #[default]
    Usual,
    /// Without capitals, so that `bxc6` may be a bishop's move.
    SmallLetters,
    /// With a capital missed here and there, so that `bb3` may be a bishop's move and no pawn's needless file.
    MissedCapitals,
    /// In Russian, with the Latin `K` and `C` for the letters of the knight and the bishop, which look the same.
    LookAlikes,
}

impl Typing {
    /// The English letter that a Latin capital stands for.
    pub fn letter(self, written: u8) -> u8 {
        match (self, written) {
            (Typing::LookAlikes, b'K') => b'N',
            (Typing::LookAlikes, b'C') => b'B',
            _ => written,
        }
    }
}
