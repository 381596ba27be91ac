//! Where counted games came from.

use std::collections::HashSet;

use crate::words::{count, excerpt, file_name, list, shell_word};

/// How many files, and how many filters, are named.
const MOST_NAMED: usize = 5;

/// The files that were read, and the options that chose among their games.
#[derive(Default)]
pub(crate) struct Provenance {
    /// The first few.
    pub(super) files: Vec<String>,
    pub(super) file_count: u64,
    /// The first few that differ, as they were typed. An empty one took every game.
    pub(super) filters: Vec<String>,
}

impl Provenance {
    pub fn new<'a>(files: impl ExactSizeIterator<Item = &'a str>, filter: String) -> Provenance {
        let file_count = files.len() as u64;
        Provenance { files: files.take(MOST_NAMED).map(Into::into).collect(), file_count, filters: vec![filter] }
    }

    pub(super) fn add(&mut self, later: Provenance) {
        self.file_count = self.file_count.saturating_add(later.file_count);
        self.files.extend(later.files);
        self.files.truncate(MOST_NAMED);
        for filter in later.filters {
            if self.filters.len() < MOST_NAMED && !self.filters.contains(&filter) {
                self.filters.push(filter);
            }
        }
    }

    /// "From a.pgn and b.pgn, with --where 'valid'", without folders. None for saved parts that did not record it.
    pub fn description(&self) -> Option<String> {
        let others = self.file_count.saturating_sub(self.files.len() as u64);
        let name = |path: &String| if path == "-" { "standard input" } else { file_name(path) }.to_owned();
        let files = self.files.iter().map(name).chain((others > 0).then(|| count(others, "more file")));
        let filters = match &self.filters[..] {
            [only] if only.is_empty() => String::new(),
            filters => format!(", with {}", list(filters.iter().map(|filter| or_none(filter)), "or")),
        };
        (self.file_count > 0).then(|| format!("From {}{filters}", list(files, "and")))
    }

    /// The files and the filter, each after a space, for a command that is to read the same games.
    pub(super) fn arguments(&self) -> String {
        let names: HashSet<_> = self.files.iter().map(|path| file_name(path)).collect();
        let are_all_named = self.file_count > 0 && self.file_count == names.len() as u64 && !names.contains("-");
        let files = self.files.iter().map(|path| shell_word(file_name(path)));
        let files = if are_all_named { files.collect() } else { vec!["FILES".into()] };
        let filter = self.filters.first().filter(|filter| !filter.is_empty()).map(Into::into);
        files.into_iter().chain(filter).map(|word| format!(" {word}")).collect()
    }

    pub(super) fn note(&self) -> Option<String> {
        let filters = self.filters.iter().map(|filter| excerpt(or_none(filter)));
        (filters.len() > 1).then(|| format!("the parts were counted with different filters: {}", list(filters, "and")))
    }
}

fn or_none(filter: &str) -> &str {
    if filter.is_empty() { "no filter" } else { filter }
}
