//! The sections of an INI file, each joined to its parent, and where in them a fault stands.

use std::{
    iter,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use indexmap::IndexMap;

use super::syntax::{self, Line};
use crate::{
    rules::ruleset::{RulesError, file::tidied},
    words::{excerpt, suggestion},
};

const MOST_SECTIONS: usize = 1000;
const MOST_ANCESTORS: usize = 64;

/// The variants that are built into Fairy-Stockfish. The first is chess, whose keys are the defaults.
static PARENTS: LazyLock<Vec<Arc<Section>>> =
    LazyLock::new(|| read(None, include_str!("parents.ini"), &[]).expect("tests load every parent"));

#[derive(Debug)]
pub(in crate::rules::ruleset) struct Section {
    pub name: String,
    /// None for a variant that is built in.
    pub(super) path: Option<PathBuf>,
    line: usize,
    parent: Option<Arc<Section>>,
    /// Each key's line and value. Of a key that is given twice, the last counts.
    entries: IndexMap<String, (usize, String)>,
    /// The first line that makes no sense, and why.
    flaw: Option<(usize, String)>,
}

/// One key of one section.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry<'s> {
    pub section: &'s Section,
    line: usize,
    pub key: &'s str,
    pub text: &'s str,
}

/// Why a section cannot be played.
#[derive(Debug)]
pub(super) struct Refusal<'s> {
    /// None if no one key is at fault.
    pub entry: Option<Entry<'s>>,
    pub message: String,
}

impl<'s> Entry<'s> {
    pub fn refused(self, message: impl Into<String>) -> Refusal<'s> {
        Refusal { entry: Some(self), message: message.into() }
    }
}

/// The sections of a file. They may extend those that were read `earlier`.
pub(in crate::rules::ruleset) fn sections(
    path: &Path,
    text: &str,
    earlier: &[Arc<Section>],
) -> Result<Vec<Arc<Section>>, RulesError> {
    let known: Vec<_> = PARENTS.iter().chain(earlier).cloned().collect();
    read(Some(path), text, &known).map_err(|(line, message)| RulesError::Invalid { path: path.into(), line, message })
}

/// The same, or the line at which the whole file fails and why. A later one of the `known` hides an earlier.
fn read(path: Option<&Path>, text: &str, known: &[Arc<Section>]) -> Result<Vec<Arc<Section>>, (usize, String)> {
    let mut done: Vec<Arc<Section>> = Vec::new();
    let mut open: Option<Section> = None;
    for (text, line) in tidied(text).lines().zip(1..) {
        match (syntax::line(text), &mut open) {
            (Some(Line::Blank), _) => {}
            (Some(Line::Header { name, parent }), _) if !name.is_empty() => {
                done.extend(open.take().map(Arc::new));
                if done.len() == MOST_SECTIONS {
                    return Err((line, format!("a file may have at most {MOST_SECTIONS} sections")));
                }
                let (parent, flaw) = match find_parent(name, parent, &done, known) {
                    Ok(parent) => (parent, None),
                    Err(why) => (None, Some((line, why))),
                };
                open = Some(Section {
                    name: name.into(),
                    path: path.map(Into::into),
                    line,
                    parent,
                    entries: IndexMap::new(),
                    flaw,
                });
            }
            (Some(Line::Entry { value: "", .. }), Some(_)) => {}
            (Some(Line::Entry { key, value }), Some(section)) => {
                _ = section.entries.insert(key.into(), (line, value.into()));
            }
            (_, Some(section)) => {
                let why = || format!("`{}` is neither KEY = VALUE nor [NAME] nor a comment", excerpt(text.trim()));
                section.flaw.get_or_insert_with(|| (line, why()));
            }
            (_, None) => return Err((line, format!("`{}` stands before the first [NAME]", excerpt(text.trim())))),
        }
    }
    done.extend(open.map(Arc::new));
    if done.is_empty() { Err((1, "the file has no section, such as [mine:chess]".into())) } else { Ok(done) }
}

/// The section that a header extends, or what is wrong with the header. `above` are those of its own file.
fn find_parent(
    name: &str,
    parent: Option<&str>,
    above: &[Arc<Section>],
    known: &[Arc<Section>],
) -> Result<Option<Arc<Section>>, String> {
    if let Some(twin) = above.iter().find(|section| section.name == name) {
        return Err(format!("line {} has a section of the same name", twin.line));
    }
    let Some(parent) = parent else { return Ok(None) };
    let all = || known.iter().chain(above);
    let found = all().rfind(|section| section.name == parent).ok_or_else(|| {
        let hint = suggestion(parent, all().map(|section| section.name.as_str()));
        format!(
            "its parent `{}` is neither an earlier section nor a variant of Fairy-Stockfish's that adli knows{hint}",
            excerpt(parent)
        )
    })?;
    if found.lineage().count() >= MOST_ANCESTORS {
        return Err(format!("a section may have at most {MOST_ANCESTORS} ancestors"));
    }
    Ok(Some(found.clone()))
}

impl Section {
    /// The section whose keys hold where no other gives them.
    pub(super) fn defaults() -> &'static Section {
        &PARENTS[0]
    }

    #[cfg(test)]
    pub(super) fn built_in() -> &'static [Arc<Section>] {
        &PARENTS
    }

    /// Itself, its parent, and so on.
    pub(super) fn lineage(&self) -> impl Iterator<Item = &Section> {
        iter::successors(Some(self), |section| section.parent.as_deref())
    }

    /// Its own keys, or its flaw.
    pub(super) fn entries(&self) -> Result<Vec<Entry<'_>>, Refusal<'_>> {
        if let Some((line, why)) = &self.flaw {
            return Err(Entry { section: self, line: *line, key: "", text: "" }.refused(why));
        }
        Ok(self.entries.iter().map(|(key, (line, text))| Entry { section: self, line: *line, key, text }).collect())
    }

    /// Puts a refusal on the line of its key; or on this section's own, if the key is in no file.
    pub(super) fn locate(&self, Refusal { entry, message }: Refusal<'_>) -> RulesError {
        let (section, line) = match entry {
            Some(entry) if entry.section.path.is_some() => (entry.section, entry.line),
            _ => (self, self.line),
        };
        let key = match entry {
            None | Some(Entry { key: "", .. }) => String::new(),
            Some(entry) => format!(", `{}`", excerpt(entry.key)),
        };
        let source = match entry.map(|entry| entry.section) {
            Some(source) if std::ptr::eq(source, self) => String::new(),
            Some(source) if self.lineage().any(|ancestor| std::ptr::eq(ancestor, source)) => {
                format!(" (inherited from {})", source.name)
            }
            Some(_) => " (by default)".into(),
            None => String::new(),
        };
        let message = format!("in [{}]{key}{source}: {message}", excerpt(&self.name));
        RulesError::Invalid { path: section.path.clone().unwrap_or_default(), line, message }
    }
}
