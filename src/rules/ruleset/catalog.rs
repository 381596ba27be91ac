//! Finds rulesets by name: the user's own first, then those built in.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use super::{
    RulesError, Ruleset,
    compile::{compile, geometry},
    error::Fault,
    file::RulesFile,
    spec::{Spec, same_name},
};
use crate::{
    rules::board::MAX_SQUARES,
    sort::ColdSort,
    words::{excerpt, nearest},
};

/// A ruleset file that ships with adli. It is parsed and compiled only when it is asked for.
struct Builtin {
    name: &'static str,
    text: &'static str,
    spec: OnceLock<Spec>,
    ruleset: OnceLock<Arc<Ruleset>>,
}

macro_rules! builtins {
    ($($name:literal),+) => {
        static BUILTINS: [Builtin; [$($name),+].len()] = [$(Builtin {
            name: $name,
            text: include_str!(concat!("../builtin/", $name, ".toml")),
            spec: OnceLock::new(),
            ruleset: OnceLock::new(),
        }),+];
    };
}

builtins!(
    "chess",
    "shatranj",
    "shatranj-medina",
    "indian-9c",
    "chaturanga-early",
    "chess960",
    "crazyhouse",
    "atomic",
    "antichess",
    "horde",
    "kingofthehill",
    "racingkings",
    "threecheck",
    "makruk",
    "capablanca",
    "courier",
    "xiangqi",
    "giveaway",
    "suicide",
    "wildcastle"
);

impl Builtin {
    fn find(name: &str) -> Option<&'static Builtin> {
        let by_name = BUILTINS.iter().find(|builtin| same_name(builtin.name, name));
        by_name.or_else(|| BUILTINS.iter().find(|builtin| builtin.spec().answers_to(name)))
    }

    fn spec(&self) -> &Spec {
        self.spec.get_or_init(|| {
            let file = RulesFile::parse(Path::new(self.name), self.text).expect("tests load every built-in");
            let parent = file.own.extends.as_deref().and_then(Builtin::find);
            file.resolve(parent.map_or(&Spec::default(), |parent| parent.spec())).expect("tests load every built-in")
        })
    }

    fn ruleset(&self) -> Arc<Ruleset> {
        let compiled = || compile(self.spec().clone(), Some(self.name.into())).expect("tests load every built-in");
        self.ruleset.get_or_init(|| Arc::new(compiled())).clone()
    }
}

/// The rulesets that a game's Variant tag can name: those built in, and any that you add.
///
/// ```
/// let mut rulesets = adli::Rulesets::new();
/// let mine = rulesets.load_text("name = 'mine'\nextends = 'chess'\n[pieces.knight]\nmoves = 'NC'")?;
/// assert_eq!(adli::Position::new(mine).legal_moves().len(), 24);
/// # Ok::<(), adli::RulesError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rulesets {
    /// A later one hides an earlier one, or a built-in, of the same name.
    added: Vec<Arc<Ruleset>>,
    files: Vec<PathBuf>,
}

impl Rulesets {
    /// The name of the ruleset of a game that declares none.
    pub(crate) const USUAL: &str = "chess";

    /// The built-in rulesets alone.
    pub fn new() -> Rulesets {
        Rulesets::default()
    }

    /// The ruleset with this name or alias. Case, spaces, hyphens and underscores do not count.
    ///
    /// # Errors
    /// If there is none.
    pub fn get(&self, name: &str) -> Result<Arc<Ruleset>, RulesError> {
        self.find(name).ok_or_else(|| {
            let builtin = BUILTINS.iter().map(Builtin::spec);
            let specs = self.added.iter().map(|ruleset| &ruleset.spec).chain(builtin);
            let names = specs.flat_map(|spec| spec.aliases.iter().chain([&spec.name])).map(String::as_str);
            RulesError::Unknown { name: excerpt(name).into(), nearest: nearest(name, names).map(String::from) }
        })
    }

    /// Loads a ruleset file, so that games can name it.
    ///
    /// # Errors
    /// If it, or a file that it extends, cannot be read or does not describe rules that can work.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Arc<Ruleset>, RulesError> {
        self.add(&RulesFile::read(path.as_ref())?, &[], &mut Vec::new())
    }

    /// Adds a ruleset from the text of a file, so that games can name it.
    ///
    /// # Errors
    /// If the text does not describe rules that can work.
    pub fn load_text(&mut self, toml: &str) -> Result<Arc<Ruleset>, RulesError> {
        self.add(&RulesFile::parse(Path::new("ruleset"), toml)?, &[], &mut Vec::new())
    }

    /// The files that the added rulesets were read from.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub(crate) fn find(&self, name: &str) -> Option<Arc<Ruleset>> {
        let added = self.added.iter().rev().find(|ruleset| ruleset.spec.answers_to(name));
        added.cloned().or_else(|| Builtin::find(name).map(Builtin::ruleset))
    }

    /// The ruleset that a name means in a game that gives its own starting position.
    pub(crate) fn find_from_fen(&self, name: &str) -> Option<Arc<Ruleset>> {
        let added = self.added.iter().rev().find(|ruleset| ruleset.spec.answers_with_fen_to(name));
        let builtin = || BUILTINS.iter().find(|builtin| builtin.spec().answers_with_fen_to(name));
        added.cloned().or_else(|| builtin().map(Builtin::ruleset))
    }

    /// The ruleset of a game that declares none.
    pub(crate) fn usual() -> Arc<Ruleset> {
        Builtin::find(Rulesets::USUAL).unwrap_or(&BUILTINS[0]).ruleset()
    }

    /// Every ruleset that a name can reach: the built-ins, then the user's.
    pub(crate) fn all(&self) -> Vec<Arc<Ruleset>> {
        self.all_within(MAX_SQUARES)
    }

    /// The same, without the built-ins that have more squares than this. Those cost the most to compile.
    pub(crate) fn all_within(&self, squares: usize) -> Vec<Arc<Ruleset>> {
        let fits = |builtin: &&Builtin| geometry(builtin.spec()).is_ok_and(|geometry| geometry.area() <= squares);
        let every = BUILTINS.iter().filter(fits).map(Builtin::ruleset).chain(self.added.iter().cloned());
        every.filter(|ruleset| self.find(ruleset.name()).is_some_and(|found| Arc::ptr_eq(&found, ruleset))).collect()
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
            Err(_) if is_path(name_or_path) || Path::new(name_or_path).is_file() => self.load(name_or_path),
            found => found,
        }
    }

    /// Loads files, and the `.toml` files in folders. They may extend each other in any order.
    ///
    /// ```
    /// let mut rulesets = adli::Rulesets::new();
    /// rulesets.load_paths(&["fixtures/rules".into()])?;
    /// assert_eq!(rulesets.get("los-alamos")?.ranks(), 6);
    /// # Ok::<(), adli::RulesError>(())
    /// ```
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_paths(&mut self, paths: &[PathBuf]) -> Result<(), RulesError> {
        let mut files = Vec::new();
        for path in paths {
            let mut found = vec![path.clone()];
            if path.is_dir() {
                let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
                found = entries.map_err(|source| RulesError::Unreadable { path: path.clone(), source })?;
                found.retain(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")));
                found.cold_sort();
            }
            files.extend(found.iter().map(|path| RulesFile::read(path)).collect::<Result<Vec<_>, _>>()?);
        }
        for file in &files {
            self.add(file, &files, &mut Vec::new())?;
        }
        Ok(())
    }

    /// Compiles a file, after the one that it extends, which may be among those `beside` it. `heirs` are the files that
    /// are waiting for this one, each as its real path and its name.
    fn add(
        &mut self,
        file: &RulesFile,
        beside: &[RulesFile],
        heirs: &mut Vec<(PathBuf, String)>,
    ) -> Result<Arc<Ruleset>, RulesError> {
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
        let ruleset =
            compile(spec, parent.and_then(|parent| parent.family.clone())).map_err(|fault| file.locate(fault))?;
        let ruleset = Arc::new(ruleset);
        self.added.push(ruleset.clone());
        self.files.push(file.path.clone());
        Ok(ruleset)
    }

    /// The ruleset that a file's `extends` names: a built-in, one that is loaded, or another file.
    fn parent(
        &mut self,
        name: &str,
        heir: &RulesFile,
        beside: &[RulesFile],
        heirs: &mut Vec<(PathBuf, String)>,
    ) -> Result<Arc<Ruleset>, RulesError> {
        let located = |error: RulesError| match error {
            RulesError::Invalid { .. } => error,
            _ => heir.locate(Fault::new(&["extends"], error.to_string())),
        };
        // A file may take a built-in's name and still extend it.
        if heir.own.answers_to(name)
            && let Some(builtin) = Builtin::find(name)
        {
            return Ok(builtin.ruleset());
        }
        if let Some(file) = beside.iter().chain([heir]).find(|file| file.own.answers_to(name)) {
            return self.add(file, beside, heirs);
        }
        let path = heir.path.with_file_name(if is_path(name) { name.into() } else { format!("{name}.toml") });
        match self.get(name) {
            Err(_) if is_path(name) || path.is_file() => {
                self.add(&RulesFile::read(&path).map_err(located)?, beside, heirs)
            }
            found => found.map_err(located),
        }
    }
}

fn is_path(name: &str) -> bool {
    name.contains(std::path::is_separator)
        || Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}
