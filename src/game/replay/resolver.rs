//! Decides which rules a record is played under.

use std::{
    borrow::Cow,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use indexmap::IndexMap;

use crate::{
    game::{
        diagnostic::{Code, Diagnostic, Span},
        record::{Known, Record, Token, TokenKind},
    },
    rules::{
        notation::{language::Language, san::San},
        ruleset::{
            RulesError, Ruleset, Rulesets, headers,
            headers::{HeaderTag, Headers},
        },
    },
    words::option,
};

/// How many rulesets from games' own headers are kept compiled.
const CACHED_HEADERS: usize = 32;

type CompiledHeaders = Result<Arc<Ruleset>, (HeaderTag, String)>;

/// What a run knows about rules before it sees a game. Threads share one.
#[derive(Default)]
pub(crate) struct RulesetResolver {
    pub rulesets: Rulesets,
    /// Overrides whatever games declare.
    pub rules: Option<Arc<Ruleset>>,
    /// For games that declare nothing.
    pub default_rules: Option<Arc<Ruleset>>,
    pub letters: InputLetters,
    pub notation: InputNotation,
    from_headers: Mutex<IndexMap<Headers, CompiledHeaders>>,
    every: OnceLock<Vec<Arc<Ruleset>>>,
    small: OnceLock<Vec<Arc<Ruleset>>>,
}

/// The piece letters in which moves are read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum InputLetters {
    /// The ruleset's own, or a language's if only that makes the whole game replay.
    #[default]
    Guessed,
    Fixed(&'static Language),
}

impl InputLetters {
    /// A language is about the user's text, and not about moves that adli has spelled.
    #[inline]
    pub(super) fn unless(self, has_own_letters: bool) -> InputLetters {
        if has_own_letters { InputLetters::Guessed } else { self }
    }
}

/// The notation in which moves are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum InputNotation {
    #[default]
    Guessed,
    Algebraic,
    Descriptive,
}

/// The FEN tag, unless it is empty.
#[inline]
pub(super) fn fen_of<'r>(record: &Record<'r>) -> Option<(Cow<'r, str>, Span)> {
    let tag = record.known(Known::Fen)?;
    Some((tag.value(record.text), tag.value)).filter(|(text, _)| !matches!(text.trim(), "" | "?"))
}

/// Why a game has no ruleset.
#[derive(Clone, Debug)]
pub(super) struct NoRulesetError {
    pub code: Code,
    tag: Option<Known>,
    message: String,
}

impl NoRulesetError {
    /// `tag` is the one that names the ruleset.
    fn of(error: &RulesError, tag: Option<Known>) -> NoRulesetError {
        let code = if matches!(error, RulesError::Unknown { .. }) { Code::UnknownVariant } else { Code::BadRules };
        NoRulesetError { code, tag, message: error.to_string() }
    }

    pub fn span(&self, record: &Record<'_>) -> Span {
        self.tag.and_then(|tag| record.known(tag)).map_or_else(Span::default, |tag| tag.value)
    }

    /// Gives a diagnostic its message and its help.
    pub fn word(&self, diagnostic: &mut Diagnostic) {
        diagnostic.message = self.message.clone();
        diagnostic.help = (self.code == Code::UnknownVariant).then(|| {
            format!("{} overrides the tag, and {} adds rulesets of your own", option("rules"), option("rules_path"))
        });
    }
}

/// All in a record that bears on its rules. Games that agree on it share a ruleset.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Declaration<'r> {
    stored: Option<Cow<'r, str>>,
    /// Variant, Game, VariantFamily, VariantMen, VariantRules, and with those last three, FEN.
    tags: [Option<Cow<'r, str>>; 6],
    has_fen: bool,
}

impl<'r> Declaration<'r> {
    const TAGS: [Known; 5] =
        [Known::Variant, Known::Game, Known::VariantFamily, Known::VariantMen, Known::VariantRules];

    /// None for the great majority of games, which declare nothing.
    #[inline]
    pub fn of(record: &Record<'r>) -> Option<Declaration<'r>> {
        if record.stored_ruleset().is_none() && Self::TAGS.iter().all(|&tag| record.known(tag).is_none()) {
            return None;
        }
        let value = |tag| record.value(tag).filter(|value| !matches!(value.trim(), "" | "?" | "-"));
        let [variant, game, family, pieces, rules] = Self::TAGS.map(value);
        let fen = if family.is_some() || pieces.is_some() || rules.is_some() { value(Known::Fen) } else { None };
        Some(Declaration {
            stored: record.stored_ruleset().map(Cow::from),
            tags: [variant, game, family, pieces, rules, fen],
            has_fen: fen_of(record).is_some(),
        })
    }

    pub fn into_owned(self) -> Declaration<'static> {
        let own = |text: Option<Cow<'_, str>>| text.map(|text| Cow::Owned(text.into_owned()));
        Declaration { stored: own(self.stored), tags: self.tags.map(own), has_fen: self.has_fen }
    }
}

impl RulesetResolver {
    pub fn new(
        rulesets: Rulesets,
        rules: Option<Arc<Ruleset>>,
        default_rules: Option<Arc<Ruleset>>,
        letters: InputLetters,
    ) -> RulesetResolver {
        RulesetResolver {
            rulesets,
            rules,
            default_rules,
            letters,
            notation: InputNotation::Guessed,
            from_headers: Mutex::default(),
            every: OnceLock::new(),
            small: OnceLock::new(),
        }
    }

    /// Every ruleset that has a name here.
    pub fn every_ruleset(&self) -> &[Arc<Ruleset>] {
        self.every.get_or_init(|| self.rulesets.all())
    }

    /// The rulesets worth trying on a record that fails under `failed`. A game that keeps to the
    /// squares and pieces of a small board would fit a large one only by chance.
    pub(super) fn alternatives(&self, record: &Record<'_>, failed: &Ruleset) -> &[Arc<Ruleset>] {
        const SMALL: usize = 64;
        let geometry = failed.geometry();
        let is_known = |letter| failed.names.letters.kind(letter).some().is_some();
        let keeps_to_it = |token: &Token| match token.kind {
            TokenKind::Move(San::Relative(_) | San::Usi(_)) => false,
            TokenKind::Move(San::Step(step)) if geometry.square(step.file, step.rank.wrapping_sub(1)).is_none() => {
                false
            }
            TokenKind::Move(san) => san.letters().all(is_known),
            _ => true,
        };
        if geometry.area() <= SMALL && record.known(Known::Fen).is_none() && record.tokens.iter().all(keeps_to_it) {
            self.small.get_or_init(|| self.rulesets.all_within(SMALL))
        } else {
            self.every_ruleset()
        }
    }

    /// The ruleset of a game that declares none.
    pub fn fallback(&self) -> Arc<Ruleset> {
        self.rules.clone().or_else(|| self.default_rules.clone()).unwrap_or_else(Rulesets::usual)
    }

    /// The ruleset of each exported game that stores this name, and whose tags define no rules. None if they might
    /// differ, or if their moves would not be read as they were written.
    pub fn certain_ruleset(&self, stored: &str) -> Option<Arc<Ruleset>> {
        let is_usual = matches!((self.letters, self.notation), (InputLetters::Guessed, InputNotation::Guessed));
        let ruleset = self.rules.clone().or_else(|| self.rulesets.get(stored).ok())?;
        let is_shadowed = |default: &Arc<Ruleset>| default.answers_to(stored) && default.digest() != ruleset.digest();
        (is_usual && !self.default_rules.as_ref().is_some_and(is_shadowed)).then_some(ruleset)
    }

    /// The ruleset of a game: the one that the user imposed, or an export stored, or the game's tags declare.
    pub(super) fn choose(&self, declaration: Option<&Declaration<'_>>) -> Result<Arc<Ruleset>, NoRulesetError> {
        let declaration = match declaration {
            Some(declaration) if self.rules.is_none() => declaration,
            _ => return Ok(self.fallback()),
        };
        let declared = self.declared(declaration);
        // A flag may have overridden the tags when the export was made.
        match &declaration.stored {
            Some(stored) if !declared.as_ref().is_ok_and(|ruleset| ruleset.answers_to(stored)) => {
                self.rulesets.get(stored).map_err(|error| NoRulesetError::of(&error, None))
            }
            _ => declared,
        }
    }

    /// The ruleset that a game's tags name or define.
    fn declared(&self, declaration: &Declaration<'_>) -> Result<Arc<Ruleset>, NoRulesetError> {
        let [variant, game, family, pieces, rules, fen] =
            declaration.tags.each_ref().map(|tag| tag.as_deref().unwrap_or_default().trim());
        if [family, pieces, rules].iter().all(|tag| tag.is_empty()) {
            return self.by_name(variant, game, declaration.has_fen);
        }
        let base = if variant.is_empty() && family.is_empty() {
            Ok(self.fallback())
        } else {
            headers::base(&self.rulesets, variant, family)
        };
        let compiled = base.and_then(|base| {
            let start = (headers::resizes(&base, fen) && !rules.contains("start=")).then(|| fen.into());
            self.compiled(
                Headers {
                    variant: variant.into(),
                    family: family.into(),
                    pieces: pieces.into(),
                    rules: rules.into(),
                    start,
                },
                &base,
            )
        });
        compiled.map_err(|(header, message)| match header {
            HeaderTag::Family => {
                NoRulesetError { code: Code::UnknownVariant, tag: Some(Known::VariantFamily), message }
            }
            HeaderTag::Pieces => NoRulesetError {
                code: Code::BadRules,
                tag: Some(if pieces.is_empty() { Known::VariantFamily } else { Known::VariantMen }),
                message,
            },
            HeaderTag::Rules => NoRulesetError { code: Code::BadRules, tag: Some(Known::VariantRules), message },
        })
    }

    /// The ruleset of a game that names one, in its Variant tag or its Game tag, and defines none.
    fn by_name(&self, variant: &str, game: &str, has_fen: bool) -> Result<Arc<Ruleset>, NoRulesetError> {
        if variant.is_empty() {
            // Xiangqi files name their game in a Game tag, which other files use for other things.
            let hinted = if game.is_empty() { None } else { self.rulesets.find(game) };
            return hinted
                .unwrap_or_else(|| Ok(self.fallback()))
                .map_err(|error| NoRulesetError::of(&error, Some(Known::Game)));
        }
        let found = match self.rulesets.get(variant) {
            Err(RulesError::Unknown { .. }) if let Some(found) = self.rulesets.find_from_fen(variant) => {
                if !has_fen {
                    let message = format!("`{variant}` starts from a position of its own, and no FEN tag gives it");
                    return Err(NoRulesetError { code: Code::UnknownVariant, tag: Some(Known::Variant), message });
                }
                found
            }
            found => found,
        };
        found.map_err(|error| NoRulesetError::of(&error, Some(Known::Variant)))
    }

    /// Compiles the rules that tags define, or takes them from the cache.
    fn compiled(&self, headers: Headers, base: &Ruleset) -> CompiledHeaders {
        let mut cache = self.from_headers.lock().unwrap_or_else(PoisonError::into_inner);
        // The least recently used comes first, and goes first.
        let compiled = cache.shift_remove(&headers).unwrap_or_else(|| headers.compile(base).map(Arc::new));
        if cache.len() == CACHED_HEADERS {
            cache.shift_remove_index(0);
        }
        cache.insert(headers, compiled.clone());
        compiled
    }
}
