//! Lines and columns.

use memchr::{memchr, memchr_iter, memchr2, memrchr2};

/// A place in a file, counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub line: u64,
    pub column: u64,
}

impl Default for Place {
    fn default() -> Place {
        Place { line: 1, column: 1 }
    }
}

impl Place {
    /// The place just after `text`, which starts here. A line ends in LF, CR LF or CR.
    pub fn after(self, text: &[u8]) -> Place {
        if memchr2(b'\n', b'\r', text).is_none() && text.is_ascii() {
            return Place { column: self.column + text.len() as u64, ..self };
        }
        let mut breaks = memchr_iter(b'\n', text).count();
        if memchr(b'\r', text).is_some() {
            breaks += lone_returns(text);
        }
        let last_line = memrchr2(b'\n', b'\r', text).map_or(text, |at| &text[at + 1..]);
        let last_line = last_line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(last_line);
        let characters = last_line.iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        self.then(Place { line: breaks as u64 + 1, column: characters as u64 + 1 })
    }

    /// The place that is `relative` within a text that starts here.
    pub fn then(self, relative: Place) -> Place {
        let column = if relative.line == 1 { self.column + relative.column - 1 } else { relative.column };
        Place { line: self.line + relative.line - 1, column }
    }
}

/// The line ending that a text uses, if it has more than one line.
pub(crate) fn newline_of(text: &[u8]) -> Option<&'static str> {
    memchr::memchr2(b'\n', b'\r', text).map(|at| match text[at..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    })
}

/// Counts in blocks that fit a byte, which the compiler turns into vector code.
fn lone_returns(text: &[u8]) -> usize {
    let blocks = text.chunks(128).zip(text[1..].chunks(128));
    let count = |(bytes, next): (&[u8], &[u8])| {
        bytes.iter().zip(next).map(|(&byte, &next)| u8::from((byte == b'\r') & (next != b'\n'))).sum::<u8>()
    };
    blocks.map(|block| usize::from(count(block))).sum::<usize>() + usize::from(text.ends_with(b"\r"))
}
