//! The built-in table: each of the 500 ECO codes, with its usual name and the moves that define it. A code's first row
//! has its name; any others name its commonest lines.

use std::{path::Path, sync::LazyLock};

use foldhash::HashMap;

pub(super) const TABLE: &str = include_str!("eco.tsv");

/// Whether a path stands for the built-in table. A file of that name comes first.
pub(super) fn is_built_in(path: &Path) -> bool {
    path.as_os_str() == "eco" && !path.exists()
}

/// The name of a code such as `B01`, or Scid's `B01a`.
pub(crate) fn name_of_code(code: &str) -> Option<&'static str> {
    static NAMES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let row = |line: &'static str| line.rsplit_once('\t')?.0.split_once('\t');
        TABLE.lines().skip(1).filter_map(row).collect::<Vec<_>>().into_iter().rev().collect()
    });
    let (code, _) = code.split_at_checked(3).filter(|(_, suffix)| suffix.len() <= 2)?;
    NAMES.get(code).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_has_a_name() {
        let mut codes = ('A'..='E').flat_map(|volume| (0..100).map(move |number| format!("{volume}{number:02}")));
        assert_eq!(codes.find(|code| name_of_code(code).is_none()), None);
        assert_eq!(
            ["C44", "B01a", "Bird"].map(name_of_code),
            [Some("King's Knight Opening: 2...Nc6"), Some("Scandinavian Defence"), None]
        );
    }
}
