//! The totals of a check.

use super::text::{Coloring, ERROR, GOOD, indented, table};
use crate::{
    game::diagnostic::Code,
    words::{count, setting, thousands},
};

/// Games by verdict, and faults by code.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    clean: u64,
    warned: u64,
    invalid: u64,
    plies: u64,
    faults: [u64; Code::ALL.len()],
}

impl Default for Tally {
    fn default() -> Tally {
        Tally { clean: 0, warned: 0, invalid: 0, plies: 0, faults: [0; Code::ALL.len()] }
    }
}

impl Tally {
    #[inline]
    pub fn add(&mut self, is_valid: bool, plies: u32, codes: impl Iterator<Item = Code>) {
        let mut faults = 0;
        for code in codes {
            self.faults[code.index()] += 1;
            faults += 1;
        }
        match (is_valid, faults) {
            (false, _) => self.invalid += 1,
            (true, 0) => self.clean += 1,
            (true, _) => self.warned += 1,
        }
        self.plies += u64::from(plies);
    }

    pub fn merge(&mut self, other: &Tally) {
        self.clean += other.clean;
        self.warned += other.warned;
        self.invalid += other.invalid;
        self.plies += other.plies;
        for (total, more) in self.faults.iter_mut().zip(other.faults) {
            *total += more;
        }
    }

    pub fn games(&self) -> u64 {
        self.clean + self.warned + self.invalid
    }

    /// Each code that was met, with how often.
    pub fn faults(&self) -> impl Iterator<Item = (Code, u64)> {
        Code::ALL.iter().copied().zip(self.faults).filter(|&(_, times)| times > 0)
    }
}

/// The faults by code, of which `shown` each were printed, and a line of totals.
pub(crate) fn text(tally: &Tally, shown: u64, coloring: Coloring) -> String {
    let row = |(code, times): (Code, u64)| {
        let hidden = if times > shown { format!("{} not shown", thousands(times - shown)) } else { String::new() };
        [thousands(times), code.severity().as_str().into(), code.as_str().into(), hidden]
    };
    let mut text = indented(&table(&[], tally.faults().map(row)));
    if !text.is_empty() {
        let more = if tally.faults().any(|(_, times)| times > shown) {
            format!(", and `{}` shows more", setting("max_shown", "N"))
        } else {
            String::new()
        };
        text += &format!("`adli explain CODE` says what a code means{more}.\n\n");
    }
    let plies = format!("{} {}", thousands(tally.plies), if tally.plies == 1 { "ply" } else { "plies" });
    let valid = format!("{} valid", thousands(tally.clean + tally.warned));
    let warned = if tally.warned > 0 { format!(" ({} with warnings)", thousands(tally.warned)) } else { String::new() };
    let invalid = format!("{} invalid", thousands(tally.invalid));
    let (valid, invalid) = if tally.invalid == 0 {
        (coloring.paint(GOOD, valid), invalid)
    } else {
        (valid, coloring.paint(ERROR, invalid))
    };
    text + &format!("{}, {plies}: {valid}{warned}, {invalid}\n", count(tally.games(), "game"))
}
