//! Where a field's value goes. A table takes millions, so each type has its own way in.

use super::Value;
use crate::{game::record::has_any, short::Short};

/// The usual cells of a ply up to its FEN, where all are short.
#[derive(Clone, Copy)]
pub(crate) struct MoveCells {
    pub ply: u32,
    /// `color`, `san`, `uci`, `piece`, `captured` and `promotion`.
    pub texts: [Short; 6],
    pub is_check: bool,
}

impl MoveCells {
    #[inline(always)]
    pub fn put_each(self, sink: &mut (impl CellSink + ?Sized)) {
        sink.integer(self.ply.into());
        for text in self.texts {
            sink.short(text);
        }
        sink.boolean(self.is_check);
    }
}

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

    /// Plain text that is short. An empty one is null.
    #[inline(always)]
    fn short(&mut self, text: Short) {
        let bytes = text.padded();
        self.optional(str::from_utf8(&bytes[..text.len()]).ok().filter(|text| !text.is_empty()), Self::plain);
    }

    #[inline(always)]
    fn move_cells(&mut self, cells: MoveCells) {
        cells.put_each(self);
    }

    #[inline(always)]
    fn nulls<const N: usize>(&mut self) {
        for _ in 0..N {
            self.null();
        }
    }

    /// Plain ASCII that `write` appends to any bytes.
    fn plain_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let mut text = Vec::with_capacity(128);
        write(&mut text);
        self.cell(&str::from_utf8(&text).ok().into());
    }

    #[inline(always)]
    fn integer_or_null(&mut self, integer: Option<i32>) {
        match integer {
            Some(integer) => self.integer(integer.into()),
            None => self.null(),
        }
    }

    #[inline(always)]
    fn real_or_null(&mut self, real: Option<f64>) {
        match real {
            Some(real) => self.real(real),
            None => self.null(),
        }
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
