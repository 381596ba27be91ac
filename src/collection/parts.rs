//! Which part a game falls in, and a name for its file that is safe on any disk.
//!
//! Values whose names would collide are sorted next to each other, so telling them apart needs no
//! memory of earlier parts.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs,
    num::NonZeroU64,
    path::{Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;

use super::normalize::is_part_of_word;
use crate::formats::input::extensions;

/// The most bytes of a value in a name. Disks allow 255 for the whole.
const LONGEST_LABEL: usize = 100;
const INDEX: &str = "index";
/// The fewest digits of a part's number.
const DIGITS: usize = 4;

/// Names the parts as their games go by.
pub(crate) struct PartNames {
    folder: PathBuf,
    /// What each name starts with.
    prefix: OsString,
    /// What each name ends with.
    suffix: String,
    /// Where the parts are listed, if their format has an index.
    pub index: PathBuf,
    pub has_index: bool,
    is_by_value: bool,
    size: Option<NonZeroU64>,
    current: Option<Current>,
}

/// The value whose games are going by.
struct Current {
    value: Vec<u8>,
    label: String,
    /// Its place, from 1, among the values whose labels a disk may take for the same.
    namesake: u64,
    games: u64,
}

impl PartNames {
    /// Parts inside a folder, as `folder/VALUE.extension`.
    pub fn inside(folder: &Path, extension: &str) -> PartNames {
        let suffix = format!(".{extension}");
        PartNames {
            folder: folder.into(),
            index: folder.join(format!("{INDEX}{suffix}")),
            prefix: OsString::new(),
            suffix,
            has_index: false,
            is_by_value: false,
            size: None,
            current: None,
        }
    }

    /// Parts named after a file: `a.pgn.zst` gives `a-VALUE.pgn.zst`. `extension` serves where
    /// the name has none for the format.
    pub fn after(file: &Path, extension: &str) -> PartNames {
        let name = Path::new(file.file_name().unwrap_or_default());
        let (format, compression) = extensions(&name.to_string_lossy());
        let stem = format.iter().chain(&compression).fold(name.into(), |name: PathBuf, _| name.with_extension(""));
        let mut names = PartNames::inside(file.parent().unwrap_or(file), format.as_deref().unwrap_or(extension));
        names.index = file.into();
        names.prefix.extend([stem.as_os_str(), "-".as_ref()]);
        if let Some(compression) = compression {
            names.suffix += &format!(".{compression}");
        }
        names
    }

    /// Says whether each value has parts of its own, and how many games a part may hold.
    pub fn split(self, is_by_value: bool, size: Option<NonZeroU64>) -> PartNames {
        PartNames { is_by_value, size, ..self }
    }

    /// The files that are there already, and that are named as numbered parts are.
    pub fn numbered_files(&self) -> BTreeSet<PathBuf> {
        if self.size.is_none() {
            return BTreeSet::new();
        }
        let prefix = self.prefix.to_string_lossy();
        let suffix = &self.suffix;
        let is_part = |name: &str| {
            let Some(middle) = name.strip_prefix(&*prefix).and_then(|rest| rest.strip_suffix(suffix)) else {
                return false;
            };
            let number = if self.is_by_value { middle.rsplit_once('-').unwrap_or_default().1 } else { middle };
            number.len() >= DIGITS && number.bytes().all(|byte| byte.is_ascii_digit())
        };
        let folder = if self.folder.as_os_str().is_empty() { Path::new(".") } else { &self.folder };
        let Ok(entries) = fs::read_dir(folder) else { return BTreeSet::new() };
        let names = entries.flatten().map(|entry| entry.file_name()).filter(|name| is_part(&name.to_string_lossy()));
        names.map(|name| self.folder.join(name)).collect()
    }

    /// The path of a new part, if the next game, of this value, starts one.
    pub fn next_game(&mut self, value: &[u8]) -> Option<PathBuf> {
        let last = self.current.take_if(|current| current.value != value);
        let current = self.current.get_or_insert_with(|| {
            let label = label(&String::from_utf8_lossy(value));
            let before = last.filter(|last| caseless(&last.label) == caseless(&label)).map_or(0, |last| last.namesake);
            Current { value: value.into(), label, namesake: before + 1, games: 0 }
        });
        let before = current.games;
        let size = self.size.unwrap_or(NonZeroU64::MAX);
        current.games += 1;
        if before % size != 0 {
            return None;
        }
        let label = self.is_by_value.then(|| match current.namesake {
            1 => current.label.clone(),
            // No label has a tilde of its own.
            namesake => format!("{}~{namesake}", current.label),
        });
        let number = self.size.map(|_| format!("{:0DIGITS$}", before / size + 1));
        let mut name = self.prefix.clone();
        name.push(label.into_iter().chain(number).collect::<Vec<_>>().join("-") + &self.suffix);
        if self.has_index && self.index.file_name().is_some_and(|index| index.eq_ignore_ascii_case(&name)) {
            name = format!("_{}", name.display()).into();
        }
        Some(self.folder.join(name))
    }
}

/// Appends a key that brings each value's games together, and namesakes after one another.
pub(super) fn push_key(key: &mut Vec<u8>, value: &str) {
    key.extend(caseless(&label(value)).bytes().chain([0]));
    key.extend((value.len() as u32).to_be_bytes());
    key.extend(value.bytes());
}

/// A value as it stands in a file's name.
fn label(value: &str) -> String {
    let value: String = value.nfkc().collect();
    let words = value.split(|c| !is_part_of_word(c) && !"-+.".contains(c)).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("_");
    // A leading dot would hide the file, and a leading hyphen would pass for an option.
    let joined = joined.trim_start_matches(['.', '-', '_']);
    match joined[..joined.floor_char_boundary(LONGEST_LABEL)].trim_end_matches(['.', '_']) {
        "" => "unknown".into(),
        label if is_device(label) => format!("_{label}"),
        label => label.into(),
    }
}

/// Whether Windows keeps the name for a device, as it does whatever the extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON" | b"PRN" | b"AUX" | b"NUL" | [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

/// The same for any two names that a disk may take for one.
fn caseless(name: &str) -> String {
    name.nfd().flat_map(char::to_lowercase).flat_map(char::to_uppercase).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashSet};

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn each_value_gets_a_safe_name_of_its_own(
            values in prop::collection::btree_set("[aAéÉ./\\\\ ~2_\\-\0]{0,3}|(?i:nul)|ß{49,52}|\\PC{0,80}", 0..60),
            size in prop::option::of(Just(NonZeroU64::MIN)),
        ) {
            let key = |value: &String| {
                let mut key = Vec::new();
                push_key(&mut key, value);
                (key, value.clone())
            };
            let mut names = PartNames::inside(Path::new("out"), "pgn").split(true, size);
            let mut seen = HashSet::new();
            for (_, value) in values.iter().map(key).collect::<BTreeSet<_>>() {
                let path = names.next_game(value.as_bytes()).unwrap();
                let name = path.file_name().unwrap().to_str().unwrap();
                prop_assert_eq!(path.parent(), Some(Path::new("out")));
                prop_assert!(name.len() < 128 && !name.starts_with(['.', '-']) && !is_device(name), "{}", name);
                prop_assert!(!name.contains(|c: char| c.is_control() || "\\:*?\"<>|".contains(c)), "{}", name);
                prop_assert!(seen.insert(name.to_lowercase()), "{}", name);
            }
        }
    }
}
