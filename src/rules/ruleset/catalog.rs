//! Finds rulesets by name: the user's own first, then those built in.

use std::{
    panic::UnwindSafe,
    path::PathBuf,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, Ordering},
    },
};

use super::{
    RulesError, Ruleset, Spec,
    builtin::{BUILTINS, Builtin},
    compile::geometry,
    ini::Section,
};
use crate::{
    rules::board::MAX_SQUARES,
    words::{excerpt, nearest},
};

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
    pub(super) added: Vec<Arc<Added>>,
    /// The sections of INI files, for later ones to extend.
    pub(super) sections: Vec<Arc<Section>>,
    pub(super) files: Vec<PathBuf>,
}

type Compiled = Result<Arc<Ruleset>, RulesError>;

/// One of the user's rulesets. It may be broken, which matters only to what needs it.
#[derive(Debug)]
pub(super) struct Added {
    /// Only its names are read.
    names: Spec,
    compiled: LazyLock<Compiled, Box<dyn FnOnce() -> Compiled + Send + UnwindSafe>>,
    /// Whether its warnings are due.
    is_used: AtomicBool,
}

impl Added {
    pub fn new(names: Spec, compile: impl FnOnce() -> Compiled + Send + UnwindSafe + 'static) -> Arc<Added> {
        Arc::new(Added { names, compiled: LazyLock::new(Box::new(compile)), is_used: AtomicBool::new(false) })
    }

    pub fn ruleset(&self) -> Compiled {
        self.compiled.as_ref().map(Arc::clone).map_err(RulesError::duplicate)
    }

    pub fn used(&self) -> Compiled {
        self.is_used.store(true, Ordering::Relaxed);
        self.ruleset()
    }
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
    /// If there is none, or if its file does not describe rules that can work.
    pub fn get(&self, name: &str) -> Result<Arc<Ruleset>, RulesError> {
        self.find(name).unwrap_or_else(|| Err(self.unknown(name)))
    }

    pub(super) fn unknown(&self, name: &str) -> RulesError {
        let specs = self.added.iter().map(|added| &added.names).chain(BUILTINS.iter().map(Builtin::spec));
        let names = specs.flat_map(|spec| spec.aliases.iter().chain([&spec.name])).map(String::as_str);
        RulesError::Unknown { name: excerpt(name).into(), nearest: nearest(name, names).map(String::from) }
    }

    /// The files that the added rulesets were read from.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub(super) fn find_added(&self, name: &str) -> Option<&Arc<Added>> {
        self.added.iter().rev().find(|added| added.names.answers_to(name))
    }

    /// As [`Self::get`], but None if nothing has the name.
    pub(crate) fn find(&self, name: &str) -> Option<Compiled> {
        let builtin = || Builtin::find(name).map(|builtin| Ok(builtin.ruleset()));
        self.find_added(name).map(|added| added.used()).or_else(builtin)
    }

    /// The ruleset that a name means in a game that gives its own starting position.
    pub(crate) fn find_from_fen(&self, name: &str) -> Option<Compiled> {
        let added = self.added.iter().rev().find(|added| added.names.answers_with_fen_to(name));
        let builtin = || BUILTINS.iter().find(|builtin| builtin.spec().answers_with_fen_to(name));
        added.map(|added| added.used()).or_else(|| builtin().map(|builtin| Ok(builtin.ruleset())))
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
        let is_wanted = |builtin: &&Builtin| {
            let spec = builtin.spec();
            self.find_added(&spec.name).is_none() && geometry(spec).is_ok_and(|geometry| geometry.area() <= squares)
        };
        let added = self.reachable().filter_map(|added| added.ruleset().ok());
        BUILTINS.iter().filter(is_wanted).map(Builtin::ruleset).chain(added).collect()
    }

    /// The user's rulesets that no later one hides.
    fn reachable(&self) -> impl Iterator<Item = &Arc<Added>> {
        self.added
            .iter()
            .filter(|added| self.find_added(&added.names.name).is_some_and(|found| Arc::ptr_eq(found, added)))
    }

    /// Why each of the user's rulesets that cannot be played cannot.
    pub(crate) fn refusals(&self) -> Vec<RulesError> {
        self.reachable().filter_map(|added| added.ruleset().err()).collect()
    }

    /// The warnings of those of the user's rulesets that have been asked for.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let used = self.added.iter().filter(|added| added.is_used.load(Ordering::Relaxed));
        used.filter_map(|added| added.ruleset().ok()).flat_map(|ruleset| ruleset.warnings().to_vec()).collect()
    }
}
