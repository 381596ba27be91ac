//! The parts of a person's name, however a record spells it.

use std::borrow::Cow;

use super::normalize::{is_part_of_word, letters, plain, words};

/// What records call a player whom they do not know, as [`letters`] spells it.
const UNKNOWN: [&str; 4] = ["", "nn", "anonymous", "unknown"];
/// Words that tell relatives apart, or make a team.
const QUALIFIERS: [&str; 9] = ["jr", "sr", "jun", "sen", "junior", "senior", "ii", "iii", "and"];
const TITLES: [&str; 9] = ["GM", "IM", "FM", "CM", "NM", "WGM", "WIM", "WFM", "WCM"];
const MARKERS: [&str; 10] = ["dr", "dr.", "prof", "prof.", "(wh)", "(bl)", "(w)", "(b)", "(white)", "(black)"];
/// A name of more words than this, and no comma, is not taken apart.
const MOST_WORDS: usize = 5;

pub(super) fn is_unknown(name: &str) -> bool {
    UNKNOWN.contains(&letters(name).as_str())
}

/// One way to read a name, without case, accents and punctuation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NameReading {
    pub surname: Box<str>,
    /// Given names and initials, separated by spaces.
    pub given: Box<str>,
}

impl NameReading {
    /// The likeliest first. Without a comma, either end may be the surname; and `ü` may be written `ue`.
    pub fn all(name: &str) -> Vec<NameReading> {
        let name = &*without_markers(name);
        let mut readings = NameReading::as_spelled(name);
        if let Some(spelled_out) = without_umlauts(name) {
            readings.extend(NameReading::as_spelled(&spelled_out));
        }
        readings
    }

    fn as_spelled(name: &str) -> Vec<NameReading> {
        let reading = |surname: &[String], given: &[String]| NameReading {
            surname: surname.concat().into(),
            given: given.join(" ").into(),
        };
        if let Some((surname, given)) = name.split_once(',') {
            let given = numbered(given);
            let has_lowercase = surname.contains(char::is_lowercase);
            let mut spaced = String::new();
            for word in given.split(|c| !is_part_of_word(c)) {
                // `TL` is two initials, unless the whole name is in capitals.
                if has_lowercase && may_be_initials(word) {
                    spaced.extend(word.chars().flat_map(|initial| [initial, ' ']));
                } else {
                    spaced.extend([word, " "]);
                }
            }
            return vec![reading(&words(surname), &words(&spaced))];
        }
        // In the name of an account, every sign counts.
        if !name.contains([' ', '.']) {
            return vec![reading(&[plain(name)], &[])];
        }
        let words = words(name);
        if !(2..=MOST_WORDS).contains(&words.len()) {
            return vec![reading(&[words.join(" ")], &[])];
        }
        let splits = (1..words.len()).rev().map(|at| words.split_at(at));
        let splits = splits.clone().map(|(given, surname)| (surname, given)).chain(splits);
        let is_surname =
            |words: &[String]| words.iter().any(|word| !is_initial(word) && !word.contains(char::is_numeric));
        splits.filter(|(surname, _)| is_surname(surname)).map(|(surname, given)| reading(surname, given)).collect()
    }

    pub fn given_names(&self) -> impl Iterator<Item = &str> {
        self.given.split_whitespace()
    }

    /// Whether each of its given names begins the other's in the same place, as in `J` or `Jose` for `Jose Raul`.
    pub fn may_shorten(&self, other: &NameReading) -> bool {
        let mut others = other.given_names();
        self.given_names().all(|name| others.next().is_some_and(|other| other.starts_with(name)))
    }

    /// The same, where only initials stand for longer names: `Alex` need not be `Alexandra`.
    pub fn abbreviates(&self, other: &NameReading) -> bool {
        !self.given.is_empty()
            && self.may_shorten(other)
            && self.given_names().zip(other.given_names()).all(|(name, other)| name == other || is_initial(name))
    }

    /// Whether it has a number or a word such as `Jr`, which a shorter name cannot leave out.
    pub fn is_qualified(&self) -> bool {
        self.given.contains(char::is_numeric) || self.given_names().skip(1).any(|word| QUALIFIERS.contains(&word))
    }
}

/// A name without its titles, and without the marks that say who had which colour.
pub(super) fn without_markers(name: &str) -> Cow<'_, str> {
    let is_marker = |word: &str| {
        let word = word.trim_end_matches(',');
        let title = word.trim_matches(['(', ')', '[', ']']);
        // After a comma and alone, two capitals are initials.
        let may_be_initials = title == word && name.split_once(',').is_some_and(|(_, given)| given.trim() == word);
        MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(word)) || (TITLES.contains(&title) && !may_be_initials)
    };
    let kept = || name.split_whitespace().filter(|word| !is_marker(word));
    if !name.split_whitespace().any(is_marker) || kept().count() < 2 {
        return name.into();
    }
    kept().collect::<Vec<_>>().join(" ").trim_end_matches(',').to_owned().into()
}

/// How much a spelling says of a name. What stands in brackets, such as a country, says nothing.
pub(super) fn length(name: &str) -> usize {
    let name = without_markers(name);
    let unbracketed = name.split(['(', '[']).next().unwrap_or_default();
    letters(without_umlauts(unbracketed).as_deref().unwrap_or(unbracketed)).chars().count()
}

/// Whether one spelling says all that another does, and more: `Ash, Anna` for `Ash,A` or for `NN`.
pub(super) fn is_fuller(new: &str, old: &str) -> bool {
    let shortens =
        |old: &NameReading| NameReading::all(new).iter().any(|new| old.surname == new.surname && old.may_shorten(new));
    !is_unknown(new) && (is_unknown(old) || (length(new) > length(old) && NameReading::all(old).iter().any(shortens)))
}

/// Rating lists tell namesakes apart by a small letter, as in `Li, Chao b`. It is read as the number that it stands for.
fn numbered(given: &str) -> Cow<'_, str> {
    match given.trim_end().rsplit_once(' ').map(|(names, last)| (names, last.as_bytes())) {
        Some((names, &[letter @ b'a'..=b'z'])) if names.contains(char::is_uppercase) => {
            format!("{names} {}", letter - b'a' + 1).into()
        }
        _ => given.into(),
    }
}

/// Whether a word is two or three capitals, other than the numerals `II` and `III`.
fn may_be_initials(word: &str) -> bool {
    matches!(word.len(), 2 | 3) && word.bytes().all(|byte| byte.is_ascii_uppercase()) && !word.starts_with("II")
}

pub(super) fn is_initial(word: &str) -> bool {
    // One Chinese character is a whole name.
    word.chars().count() == 1 && word.contains(char::is_lowercase)
}

/// The name with `ue` for `ü`, and so on. None if it has no such letter.
pub(super) fn without_umlauts(name: &str) -> Option<String> {
    if name.is_ascii() {
        return None;
    }
    let spelled_out =
        [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("Ä", "Ae"), ("Ö", "Oe"), ("Ü", "Ue"), ("ø", "oe"), ("å", "aa")];
    let mut new = name.to_owned();
    for (letter, spelling) in spelled_out {
        new = new.replace(letter, spelling);
    }
    (new != name).then_some(new)
}

/// The consonants of a word, in classes that transliterations share: `Kortschnoj` and `Korchnoi` have the same.
pub(super) fn sound(word: &str) -> String {
    let class = |c| match c {
        'a' | 'e' | 'i' | 'o' | 'u' | 'y' | 'j' | 'h' | 'w' | 'v' | 'f' => None,
        'c' | 'k' | 'q' | 'g' | 's' | 'z' | 'x' | 't' => Some('k'),
        _ => Some(c),
    };
    let mut classes: Vec<_> = word.chars().filter_map(class).collect();
    classes.dedup_by(|one, other| one == other && !one.is_numeric());
    // So few consonants fit too many names.
    if classes.len() < 2 { word.replace('y', "i").replace('w', "v") } else { classes.into_iter().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_or_a_marker_is_no_part_of_a_name() {
        for name in ["GM Ash, Anna", "Ash, Anna, Dr.", "Ash, Anna (wh)", "Ash, Anna (WIM)", "Ash, Anna WFM"] {
            assert_eq!(without_markers(name), "Ash, Anna");
            assert!(!is_fuller(name, "Ash, Anna"), "{name}");
        }
        assert_eq!(without_markers("Ash, CM"), "Ash, CM");
        assert!(is_fuller("Anna Ash", "Ash,A") && is_fuller("Ash", "NN") && !is_fuller("Ash, Boris", "Ash,A"));
    }

    #[test]
    fn transliterations_sound_alike() {
        let alike = [
            ("kortschnoj", "korchnoi"),
            ("nimzowitsch", "nimzovitch"),
            ("aljechin", "alekhine"),
            ("muller", "mueller"),
        ];
        for (one, other) in alike {
            assert_eq!(sound(one), sound(other));
        }
        let different = [("karpov", "kasparov"), ("ash", "fox"), ("adams", "leko"), ("engine11", "engine1")];
        for (one, other) in different {
            assert_ne!(sound(one), sound(other));
        }
    }
}
