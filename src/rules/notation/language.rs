//! The piece letters of languages other than English.

/// A language's letters for the king, queen, rook, bishop and knight.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Language {
    pub name: &'static str,
    code: &'static str,
    letters: &'static [u8; 5],
}

const ENGLISH: &[u8; 5] = b"KQRBN";

const fn language(name: &'static str, code: &'static str, letters: &'static [u8; 5]) -> Language {
    Language { name, code, letters }
}

/// In the order in which they are guessed. Russian's letters clash with none, so the move
/// parser reads those itself.
pub(crate) const LANGUAGES: &[Language] = &[
    language("English", "en", ENGLISH),
    language("German", "de", b"KDTLS"),
    language("Spanish", "es", b"RDTAC"),
    language("French", "fr", b"RDTFC"),
    language("Italian", "it", b"RDTAC"),
    language("Portuguese", "pt", b"RDTBC"),
    language("Dutch", "nl", b"KDTLP"),
    language("Polish", "pl", b"KHWGS"),
    language("Czech", "cs", b"KDVSJ"),
    language("Slovak", "sk", b"KDVSJ"),
    language("Hungarian", "hu", b"KVBFH"),
    language("Romanian", "ro", b"RDTNC"),
    language("Swedish", "sv", b"KDTLS"),
    language("Danish", "da", b"KDTLS"),
    language("Norwegian", "no", b"KDTLS"),
    language("Croatian", "hr", b"KDTLS"),
    language("Finnish", "fi", b"KDTLR"),
    language("Icelandic", "is", b"KDHBR"),
    language("Estonian", "et", b"KLVOR"),
];

impl Language {
    /// Finds a language by its English name or its ISO 639-1 code.
    pub fn named(name: &str) -> Option<&'static Language> {
        LANGUAGES.iter().find(|known| known.name.eq_ignore_ascii_case(name) || known.code.eq_ignore_ascii_case(name))
    }

    pub fn is_english(&self) -> bool {
        self.letters == ENGLISH
    }

    /// Each English letter with this language's.
    pub fn pairs(&self) -> impl Iterator<Item = (u8, u8)> {
        ENGLISH.iter().copied().zip(self.letters.iter().copied())
    }
}

/// The figurine for an English piece letter.
pub(crate) fn figurine(letter: u8) -> Option<char> {
    ENGLISH.iter().zip("♔♕♖♗♘".chars()).find_map(|(&english, figurine)| (english == letter).then_some(figurine))
}
