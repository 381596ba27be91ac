//! Where a field's value goes. A table takes millions, so each type has its own way in.

use super::Value;
use crate::game::record::has_any;

pub(crate) trait CellSink {
    fn cell(&mut self, value: &Value<'_>);

    #[inline(always)]
    fn null(&mut self) {
        self.cell(&Value::Null);
    }

    #[inline(always)]
    fn boolean(&mut self, boolean: bool) {
        self.cell(&Value::Boolean(boolean));
    }

    #[inline(always)]
    fn integer(&mut self, integer: i64) {
        self.cell(&Value::Integer(integer));
    }

    #[inline(always)]
    fn real(&mut self, real: f64) {
        self.cell(&Value::Real(real));
    }

    #[inline(always)]
    fn text(&mut self, text: &str) {
        self.cell(&text.into());
    }

    /// Text that is known to pass [`is_plain`].
    #[inline(always)]
    fn plain(&mut self, text: &str) {
        self.text(text);
    }

    /// The same, for ASCII that `write` appends to any bytes.
    fn plain_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let mut text = Vec::with_capacity(128);
        write(&mut text);
        self.cell(&str::from_utf8(&text).ok().into());
    }

    #[inline(always)]
    fn optional<T>(&mut self, value: Option<T>, put: impl FnOnce(&mut Self, T)) {
        match value {
            Some(value) => put(self, value),
            None => self.null(),
        }
    }
}

/// Keeps the last cell.
impl CellSink for Value<'static> {
    fn cell(&mut self, value: &Value<'_>) {
        *self = value.clone().into_owned();
    }
}

/// Whether a text can stand in a table as it is: with no separator or quote, and no start like a formula's.
#[inline(always)]
pub(crate) fn is_plain(text: &str) -> bool {
    // Full-width signs start with the last of these.
    !matches!(text.as_bytes(), [b'\'' | b'=' | b'@' | b'+' | b'-' | 0xEF, ..]) && !has_any(text.as_bytes(), *b",;\"")
}
