//! Text without its case and accents.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// The text in lower case, without accents.
pub(super) fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut plain = String::with_capacity(text.len());
    for c in text.nfkd().flat_map(char::to_lowercase) {
        match c {
            // Other marks stay: in Indian scripts they are the vowels.
            '\u{300}'..='\u{36F}' => {}
            // Unicode does not take these letters apart.
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'þ' => plain.push_str("th"),
            'đ' | 'ð' => plain.push('d'),
            'ħ' => plain.push('h'),
            'ı' => plain.push('i'),
            'ł' => plain.push('l'),
            'ø' => plain.push('o'),
            'ς' => plain.push('σ'),
            // An apostrophe, though Unicode counts it a letter.
            'ʼ' | 'ʻ' => plain.push('\''),
            _ => plain.push(c),
        }
    }
    plain
}

/// The same, without spaces and punctuation either.
pub(super) fn letters(text: &str) -> String {
    let mut letters = plain(text);
    letters.retain(is_part_of_word);
    letters
}

/// The [`plain`] words. An apostrophe does not end one.
pub(super) fn words(text: &str) -> Vec<String> {
    let plain = plain(text).replace(['\'', '’', '`'], "");
    plain.split(|c| !is_part_of_word(c)).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// A name's [`letters`] as a ring, cut where they sort first, so that `White, Anna` meets `Anna White`.
/// No cut falls before a digit, since digits tell versions of an engine apart.
pub(super) fn rotated(letters: &str) -> String {
    /// Trying every cut takes quadratic time, and no person's name is longer.
    const LONGEST: usize = 200;
    let cuts = letters.char_indices().filter(|(_, c)| letters.len() <= LONGEST && !c.is_numeric());
    let ring = letters.repeat(2);
    cuts.map(|(at, _)| &ring[at..at + letters.len()]).min().unwrap_or(letters).into()
}

pub(super) fn is_part_of_word(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

#[cfg(test)]
mod tests {
    use super::{letters, rotated};

    #[test]
    fn spellings_of_one_name_meet() {
        let pairs = [
            ("White, A.", "WHITE,A"),
            ("Bjørn-Łódź", "bjorn lodz"),
            ("Weiß", "WEISS"),
            ("WEIẞ", "weiss"),
            ("İzmir ı", "Izmir I"),
            ("Trắng Đen", "Trang Den"),
            ("Λευκός", "ΛΕΥΚΟΣ"),
            ("Чёрные", "ЧЕРНЫЕ"),
            ("红　方", "红方"),
            ("Oʼ White", "O'White"),
        ];
        for (one, other) in pairs {
            assert_eq!(letters(one), letters(other));
        }
    }

    #[test]
    fn the_surname_may_come_first_but_letters_and_digits_keep_their_order() {
        let meet = |one, other| rotated(&letters(one)) == rotated(&letters(other));
        assert!(meet("White 12, Anna", "Anna White 12") && meet("van Wit, Anna", "Anna van Wit"));
        assert!(!meet("White 12", "White 21") && !meet("12", "21") && !meet("Marin, A", "Armin, A"));
    }

    #[test]
    fn different_names_do_not() {
        for (one, other) in [("红方", "黑方"), ("Белые", "Чёрные"), ("काला", "काली"), ("カ", "ガ"), ("a1", "a2")]
        {
            assert_ne!(letters(one), letters(other));
        }
    }
}
