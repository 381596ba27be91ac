//! Tags, and the names among them that adli acts on.

use std::borrow::Cow;

use crate::game::diagnostic::Span;

macro_rules! known {
    ($($variant:ident $(= $name:literal)?),+) => {
        /// A tag name that adli acts on, in any case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Known { $($variant),+ }

        impl Known {
            pub const ALL: &[Known] = &[$(Known::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Known::$variant => [$($name,)? stringify!($variant)][0]),+ }
            }
        }
    };
}

known!(
    Event,
    Site,
    Date,
    Round,
    White,
    Black,
    Result,
    WhiteElo,
    BlackElo,
    Eco = "ECO",
    Opening,
    Variation,
    SubVariation,
    TimeControl,
    Termination,
    PlyCount,
    SetUp,
    Fen = "FEN",
    Variant,
    VariantFamily,
    VariantMen,
    VariantRules,
    Game,
    Red,
    UtcDate = "UTCDate",
    EventDate
);

impl Known {
    /// The tags that the standard asks of every game, in its order.
    pub const ROSTER: [Known; 7] =
        [Known::Event, Known::Site, Known::Date, Known::Round, Known::White, Known::Black, Known::Result];

    /// The tags that hold a date.
    pub const DATES: [Known; 3] = [Known::Date, Known::UtcDate, Known::EventDate];

    pub fn of(name: &[u8]) -> Option<Known> {
        Known::ALL.iter().copied().find(|known| known.name().as_bytes().eq_ignore_ascii_case(name))
    }

    /// What a roster tag holds when nothing is known.
    pub fn unknown(self) -> &'static str {
        match self {
            Known::Date => "????.??.??",
            Known::Result => "*",
            _ => "?",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag {
    pub name: Span,
    /// Inside the quotes.
    pub value: Span,
    pub known: Option<Known>,
    /// Whether the value has a backslash.
    pub(super) escaped: bool,
}

impl Tag {
    /// A known name is spelled as the standard has it.
    #[inline]
    pub fn name<'t>(&self, text: &'t str) -> &'t str {
        self.known.map_or_else(|| &text[self.name.range()], |known| known.name())
    }

    /// A backslash escapes only a quote or a backslash. Any other stays, as in a Windows path.
    #[inline]
    pub fn value<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let value = &text[self.value.range()];
        if self.escaped { unescape(value).into() } else { value.into() }
    }
}

#[cold]
fn unescape(value: &str) -> String {
    let mut unescaped = String::with_capacity(value.len());
    let mut chars = value.chars().peekable();
    while let Some(next) = chars.next() {
        let escaped = if next == '\\' { chars.next_if(|&after| matches!(after, '"' | '\\')) } else { None };
        unescaped.push(escaped.unwrap_or(next));
    }
    unescaped
}

/// The standard allows letters, digits and `_`. Real files add punctuation and other scripts.
pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_+#=:-./".contains(&byte) || byte >= 0x80
}

pub(crate) fn is_tag_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(is_name_byte) && !name.contains(['“', '”', '„', '\u{A0}', '\u{FEFF}'])
}

/// Appends a tag and its line break. PGN has no way to break a line within a value.
pub(crate) fn push_tag(out: &mut String, name: &str, value: &str) {
    out.push('[');
    out.push_str(name);
    out.push_str(" \"");
    if super::has_any(value.as_bytes(), *b"\"\\") {
        out.push_str(&value.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " "));
    } else {
        out.push_str(value);
    }
    out.push_str("\"]\n");
}
