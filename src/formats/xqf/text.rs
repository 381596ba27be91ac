//! Names and comments.

use std::borrow::Cow;

use encoding_rs::{Encoding, GBK};

use crate::words::option;

pub(super) struct TextDecoder {
    encoding: &'static Encoding,
    has_misfit: bool,
}

impl TextDecoder {
    /// The format's text is GBK, unless the user names another encoding.
    pub fn new(named: Option<&'static Encoding>) -> TextDecoder {
        TextDecoder { encoding: named.unwrap_or(GBK), has_misfit: false }
    }

    pub fn decode<'t>(&mut self, bytes: &'t [u8]) -> Cow<'t, str> {
        let (text, has_misfit) = self.encoding.decode_without_bom_handling(bytes);
        self.has_misfit |= has_misfit;
        text
    }

    /// What to tell the user if some bytes did not fit the encoding.
    pub fn note(&self) -> Option<String> {
        let name = self.encoding.name();
        self.has_misfit
            .then(|| format!("some of its text is not {name}, and became �; {} names another", option("encoding")))
    }
}
