//! The players' names in a heading.

/// Words that stand before a name, and tell no player from another.
const TITLES: &[&str] = &[
    "Mr", "Mrs", "Miss", "Dr", "Herr", "Signor", "Mons", "Monsieur", "Sir", "Rev", "Capt", "Captain", "Col", "Lt",
    "Gen", "Prof", "St", "Hon",
];
/// These stand before two names at once.
const JOINT_TITLES: &[&str] = &["Messrs. ", "Messrs ", "MESSRS. ", "MM. "];
/// The words of a name that need no capital.
const PARTICLES: &[&str] = &["de", "la", "le", "du", "van", "von", "der", "den", "of", "the", "and", "&", "ibn"];
/// What stands between two names after the word `between`.
pub(super) const AND: &[&str] = &[" and ", " AND ", " & "];
/// In words.
const LONGEST_NAME: usize = 8;

/// Without the punctuation around it. The full stop of an initial stays.
pub(super) fn trimmed(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let bare = text.trim_end_matches(|c: char| !c.is_alphanumeric());
    let is_initial =
        bare.rsplit([' ', '.']).next().is_some_and(|word| word.len() == 1) && text[bare.len()..].starts_with('.');
    let closes = bare.contains('(') && text[bare.len()..].starts_with(')');
    &text[..bare.len() + usize::from(is_initial || closes)]
}

/// Whether a text is a few words with capitals, as names are.
pub(super) fn is_name(text: &str) -> bool {
    let is_part = |word: &str| {
        word.split(['-', '\'', '(']).any(|part| part.starts_with(char::is_uppercase)) || PARTICLES.contains(&word)
    };
    let mut words = text.split_whitespace();
    text.contains(char::is_uppercase)
        && !text.contains(|c: char| c.is_ascii_digit())
        && words.clone().count() <= LONGEST_NAME
        && words.all(is_part)
}

/// The two players that a text names after its last `between`.
pub(super) fn between(text: &str) -> Option<[String; 2]> {
    let start = text.to_ascii_lowercase().rfind("between ")? + "between ".len();
    let text = without_joint_title(&text[start..]);
    let (one, rest) = AND.iter().find_map(|and| text.split_once(and))?;
    // A description may follow either name: `Mr. Ash, of Anytown, and Mr. Birch`.
    Some([leading_name(one)?, leading_name(rest)?])
}

pub(super) fn without_joint_title(text: &str) -> &str {
    JOINT_TITLES.iter().find_map(|title| text.strip_prefix(title)).unwrap_or(text)
}

/// The name that a text starts with.
fn leading_name(text: &str) -> Option<String> {
    let text = text.split([',', ';', ':', '(']).next()?;
    let mut words = Vec::new();
    for word in text.split_whitespace().take(LONGEST_NAME) {
        if !is_name(word) && !PARTICLES.contains(&word) {
            break;
        }
        words.push(word);
        let ends_sentence =
            word.strip_suffix('.').is_some_and(|bare| bare.len() > 1 && !bare.contains('.') && !is_title(bare));
        if ends_sentence {
            break;
        }
    }
    while words.last().is_some_and(|word| PARTICLES.contains(word)) {
        words.pop();
    }
    let name = words.join(" ");
    is_name(&name).then(|| trimmed(&name).to_owned())
}

/// The `full` names in the order of the `short` ones, which abbreviate them. None unless just one order fits.
pub(super) fn in_full(short: [&str; 2], full: [String; 2]) -> Option<[String; 2]> {
    let [one, other] = full;
    let fits = |white: &str, black: &str| abbreviates(short[0], white) && abbreviates(short[1], black);
    match (fits(&one, &other), fits(&other, &one)) {
        (true, false) => Some([one, other]),
        (false, true) => Some([other, one]),
        _ => None,
    }
}

/// Whether each word of a short name starts a word of the full one, in order: `Mr. A.` and `Mr. John Ashby`.
fn abbreviates(short: &str, full: &str) -> bool {
    let words = |name: &str| {
        let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty() && !is_title(word));
        Vec::from_iter(words.map(str::to_lowercase))
    };
    let mut full = words(full).into_iter();
    words(short).iter().all(|start| full.any(|word| word.starts_with(start)))
}

fn is_title(word: &str) -> bool {
    TITLES.iter().any(|title| title.eq_ignore_ascii_case(word))
}
