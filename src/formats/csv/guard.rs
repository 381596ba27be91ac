//! Keeps a spreadsheet from running users' text as a formula.

use std::borrow::Cow;

/// Whether the text, after any guards that it already has, would be run.
#[inline]
pub(super) fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let is_number =
        || text[1..].parse::<f64>().is_ok() && text[1..].starts_with(|c: char| c.is_ascii_digit() || c == '.');
    match text.as_bytes().first() {
        Some(b'=' | b'@' | b'\t' | b'\r') => true,
        Some(b'+' | b'-') => text != "-" && !is_number(),
        // Some spreadsheets take the full-width signs for the same.
        _ => text.starts_with(['＝', '＋', '－', '＠']),
    }
}

/// The text, with a `'` before it if it would be run.
#[inline]
pub(crate) fn guarded(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// The cell, without the `'` that [`guarded`] added.
pub(crate) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_formulas_are_guarded_and_all_come_back() {
        let cases = [
            ("=1+1", true),
            ("@x", true),
            ("＝1", true),
            ("-x", true),
            ("'=x", true),
            ("+inf", true),
            ("-", false),
            ("-5", false),
            ("+0.5", false),
            ("'t Hooft", false),
        ];
        for (text, is_guarded) in cases {
            assert_eq!(guarded(text) != text, is_guarded, "{text}");
            assert_eq!(unguarded(&guarded(text)), text);
        }
    }
}
