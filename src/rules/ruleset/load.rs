//! Adds the user's files to a catalogue of rulesets, each after the one that it extends.

use std::{
    fs,
    panic::AssertUnwindSafe,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    RulesError, Ruleset, Rulesets, Spec,
    builtin::Builtin,
    catalog::Added,
    compile::{compile, doubts},
    error::Fault,
    file::{RulesFile, declared_names, read_text},
    ini,
};
use crate::{
    sort::ColdSort,
    words::{count, option},
};

impl Rulesets {
    /// Loads a ruleset file, so that games can name it. An `.ini` file of Fairy-Stockfish's must have one section.
    ///
    /// # Errors
    /// If it, or a file that it extends, cannot be read or does not describe rules that can work.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Arc<Ruleset>, RulesError> {
        let path = path.as_ref();
        let text = read_text(path)?;
        if !has_extension(path, "ini") {
            return self.add(&RulesFile::parse(path, &text)?, &[], &mut Vec::new())?.used();
        }
        match &self.add_sections(path, &text)?[..] {
            [only] => only.used(),
            several => {
                let variants = count(several.len() as u64, "variant");
                let message = format!("the file has {variants}; give it to {}, and name one", option("rules_path"));
                Err(RulesError::Invalid { path: path.into(), line: 1, message })
            }
        }
    }

    /// Adds a ruleset from the text of a file, so that games can name it.
    ///
    /// # Errors
    /// If the text does not describe rules that can work.
    pub fn load_text(&mut self, toml: &str) -> Result<Arc<Ruleset>, RulesError> {
        self.add(&RulesFile::parse(Path::new("ruleset"), toml)?, &[], &mut Vec::new())?.used()
    }

    /// A ruleset as a user gives it: a name, or else the path of a file, which is then loaded.
    ///
    /// ```
    /// let mut rulesets = adli::Rulesets::new();
    /// assert_eq!(rulesets.get_or_load("fixtures/rules/los-alamos.toml")?.files(), 6);
    /// assert_eq!(rulesets.get_or_load("xiangqi")?.files(), 9);
    /// # Ok::<(), adli::RulesError>(())
    /// ```
    ///
    /// # Errors
    /// As [`get`](Self::get) or [`load`](Self::load).
    pub fn get_or_load(&mut self, name_or_path: &str) -> Result<Arc<Ruleset>, RulesError> {
        match self.get(name_or_path) {
            Err(RulesError::Unknown { .. }) if is_path(name_or_path) || Path::new(name_or_path).is_file() => {
                self.load(name_or_path)
            }
            found => found,
        }
    }

    /// Loads files, and the `.toml` and `.ini` files in folders. TOML files may extend each other in any order.
    ///
    /// Each section of an `.ini` file is a variant as Fairy-Stockfish describes it. A file or a section that does not
    /// describe rules that can work is an error only when [`get`](Self::get) is asked for it.
    ///
    /// ```
    /// let mut rulesets = adli::Rulesets::new();
    /// rulesets.load_paths(&["fixtures/rules".into()])?;
    /// assert_eq!(rulesets.get("los-alamos")?.ranks(), 6);
    /// # Ok::<(), adli::RulesError>(())
    /// ```
    ///
    /// # Errors
    /// If a file or a folder cannot be read, or an `.ini` file has no section.
    pub fn load_paths(&mut self, paths: &[PathBuf]) -> Result<(), RulesError> {
        let mut files = Vec::new();
        for path in paths {
            for path in files_at(path)? {
                let text = read_text(&path)?;
                if has_extension(&path, "ini") {
                    self.add_sections(&path, &text)?;
                    continue;
                }
                match RulesFile::parse(&path, &text) {
                    Ok(file) => files.push(file),
                    Err(error) => _ = self.keep(&path, declared_names(&path, &text), Err(error)),
                }
            }
        }
        for file in &files {
            if let Err(error) = self.add(file, &files, &mut Vec::new()) {
                self.keep(&file.path, file.own.clone(), Err(error));
            }
        }
        Ok(())
    }

    /// Adds each section of an INI file. None is compiled until it is asked for.
    pub(super) fn add_sections(&mut self, path: &Path, text: &str) -> Result<Vec<Arc<Added>>, RulesError> {
        let sections = ini::sections(path, text, &self.sections)?;
        let added = |section: &Arc<ini::Section>| {
            let names = Spec { name: section.name.clone(), ..Spec::default() };
            let section = section.clone();
            Added::new(names, move || section.compile().map(Arc::new))
        };
        let added: Vec<_> = sections.iter().map(added).collect();
        self.added.extend(added.iter().cloned());
        self.sections.extend(sections);
        self.files.push(path.into());
        Ok(added)
    }

    fn keep(&mut self, path: &Path, names: Spec, compiled: Result<Arc<Ruleset>, RulesError>) -> Arc<Added> {
        // Nothing changes the result, so a panic cannot leave it half made.
        let compiled = AssertUnwindSafe(compiled);
        let added = Added::new(names, move || { compiled }.0);
        self.added.push(added.clone());
        self.files.push(path.into());
        added
    }

    /// Compiles a file, after the one that it extends, which may be among those `beside` it. `heirs` are the files that
    /// are waiting for this one, each as its real path and its name.
    fn add(
        &mut self,
        file: &RulesFile,
        beside: &[RulesFile],
        heirs: &mut Vec<(PathBuf, String)>,
    ) -> Result<Arc<Added>, RulesError> {
        let identity = fs::canonicalize(&file.path).unwrap_or_else(|_| file.path.clone());
        if let Some(first) = heirs.iter().position(|(heir, _)| *heir == identity) {
            let cycle: Vec<_> =
                heirs[first..].iter().map(|(_, name)| name.as_str()).chain([file.own.name.as_str()]).collect();
            return Err(file
                .locate(Fault::new(&["extends"], format!("`extends` goes round in a cycle: {}", cycle.join(" → ")))));
        }
        heirs.push((identity, file.own.name.clone()));
        let parent = file.own.extends.as_ref().map(|name| self.parent(name, file, beside, heirs)).transpose()?;
        let spec = file.resolve(parent.as_ref().map_or(&Spec::default(), |parent| &parent.spec))?;
        let ancestor = parent.and_then(|parent| parent.ancestor.clone());
        let mut ruleset = compile(spec, ancestor).map_err(|fault| file.locate(fault))?;
        ruleset.warnings = doubts(&ruleset).into_iter().map(|doubt| file.locate(doubt).to_string()).collect();
        Ok(self.keep(&file.path, file.own.clone(), Ok(Arc::new(ruleset))))
    }

    /// The ruleset that a file's `extends` names: a built-in, one that is loaded, or another file.
    fn parent(
        &mut self,
        name: &str,
        heir: &RulesFile,
        beside: &[RulesFile],
        heirs: &mut Vec<(PathBuf, String)>,
    ) -> Result<Arc<Ruleset>, RulesError> {
        let located = |error: RulesError| heir.locate(Fault::new(&["extends"], error.to_string()));
        // A file may take a built-in's name and still extend it.
        if heir.own.answers_to(name)
            && let Some(builtin) = Builtin::find(name)
        {
            return Ok(builtin.ruleset());
        }
        if let Some(file) = beside.iter().chain([heir]).find(|file| file.own.answers_to(name)) {
            return self.add(file, beside, heirs)?.ruleset();
        }
        if let Some(added) = self.find_added(name) {
            return added.ruleset();
        }
        if let Some(builtin) = Builtin::find(name) {
            return Ok(builtin.ruleset());
        }
        let path = heir.path.with_file_name(if is_path(name) { name.into() } else { format!("{name}.toml") });
        if !is_path(name) && !path.is_file() {
            return Err(located(self.unknown(name)));
        }
        let file = RulesFile::parse(&path, &read_text(&path).map_err(located)?)?;
        self.add(&file, beside, heirs)?.ruleset()
    }
}

/// The ruleset files in a folder; or a file itself.
fn files_at(path: &Path) -> Result<Vec<PathBuf>, RulesError> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut found: Vec<PathBuf> = entries.map_err(|source| RulesError::Unreadable { path: path.into(), source })?;
    found.retain(|path| has_extension(path, "toml") || has_extension(path, "ini"));
    found.cold_sort();
    Ok(found)
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn is_path(name: &str) -> bool {
    let path = Path::new(name);
    name.contains(std::path::is_separator) || has_extension(path, "toml") || has_extension(path, "ini")
}
