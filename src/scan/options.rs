//! Which games to read, and how, as a person would say it.

use std::{num::NonZeroUsize, path::PathBuf, sync::Arc};

use encoding_rs::Encoding;
use strum::VariantArray;

use super::{
    error::Error,
    selection::{Sample, Selection},
    tags::Aliases,
};
use crate::{
    formats::read::{self, InputFormat, raw_chunk::ReaderSettings},
    game::replay::{InputLetters, RulesetResolver},
    query::PlayerName,
    rules::{
        notation::language::{LANGUAGES, Language},
        ruleset::Rulesets,
    },
    words::list,
};

/// Every option for input, for [`Scan::with_options`](crate::Scan::with_options). Each means what the command's flag
/// does, and takes the same text.
///
/// ```
/// let mut options = adli::ReadOptions::default();
/// options.filter = Some(r#"ending == "checkmate""#.into());
/// options.limit = Some(2);
/// let scan = adli::Scan::with_options(["fixtures/historic.pgn"], &options)?;
/// assert_eq!(scan.fold(Vec::new, |plies, game| plies.push(game.plies()), Vec::extend)?, [11, 15]);
/// # Ok::<(), adli::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Takes only the games that pass this [`Filter`](crate::Filter). Messages call it `where`, as the command and Python do.
    pub filter: Option<String>,
    /// Stops once so many games have been taken.
    pub limit: Option<u64>,
    /// Takes about this share of the games, from 0 to 1, chosen by a hash of their text and the seed.
    pub sample: Option<f64>,
    /// Makes the sample another one.
    pub seed: u64,
    /// Takes one player's games, and gives them the fields `side`, `opponent` and `score`. These are the names that the
    /// player goes by.
    pub player: Vec<String>,
    /// Replaces names first, by a CSV of `from,to` or Scid's spelling file.
    pub aliases: Option<PathBuf>,
    /// Names openings by position, from tables or folders of them. `eco` is the built-in one.
    pub openings: Vec<PathBuf>,
    /// Files of prepared lines. They give each game the fields `repertoire_ply`, `left_by`, `left_with` and `prepared`.
    pub repertoire: Vec<PathBuf>,
    /// The format of text input, such as `csv` or `book`. By default its content tells.
    pub from_format: Option<String>,
    /// Which column of a table is which, as in `white=Weiss,movetext=Partie`.
    pub from_columns: Option<String>,
    /// The language of the piece letters, such as `german` or `de`. By default it is guessed.
    pub from_letters: Option<String>,
    /// `algebraic` or `descriptive`. By default it is guessed.
    pub from_notation: Option<String>,
    /// The encoding, such as `gbk` or `koi8-r`. By default it is guessed, game by game.
    pub encoding: Option<String>,
    /// Replays every game under this ruleset, a name or a file, whatever it declares.
    pub rules: Option<String>,
    /// The ruleset of games that declare none, in place of chess.
    pub default_rules: Option<String>,
    /// Ruleset files, or folders of them, for names to find.
    pub rules_path: Vec<PathBuf>,
    /// By default, one for each core.
    pub threads: Option<NonZeroUsize>,
}

impl ReadOptions {
    pub(super) fn decoding(&self) -> Result<read::DecodeOptions, Error> {
        let columns = parsed("from_columns", self.from_columns.as_deref(), str::parse)?.unwrap_or_default();
        Ok(read::DecodeOptions {
            format: parsed("from_format", self.from_format.as_deref(), input_format)?,
            encoding: parsed("encoding", self.encoding.as_deref(), encoding)?,
            settings: ReaderSettings { columns, ..ReaderSettings::default() },
        })
    }

    /// The selection, without its openings and its repertoire, which must be read under the rules that this chooses.
    pub(super) fn selection(&self) -> Result<Selection, Error> {
        let fraction = self.sample.map(fraction).transpose().map_err(Error::in_option("sample"))?;
        Ok(Selection {
            filter: parsed("where", self.filter.as_deref(), str::parse)?,
            resolver: Arc::new(self.resolver()?),
            aliases: self.aliases.as_deref().map(Aliases::load).transpose()?,
            sample: fraction.map(|fraction| Sample { fraction, seed: self.seed }),
            player: PlayerName::named(&self.player),
            limit: self.limit,
            ..Selection::default()
        })
    }

    fn resolver(&self) -> Result<RulesetResolver, Error> {
        let mut rulesets = Rulesets::new();
        rulesets.load_paths(&self.rules_path)?;
        let default_rules = self.default_rules.as_deref().map(|name| rulesets.get_or_load(name)).transpose()?;
        let rules = self.rules.as_deref().map(|name| rulesets.get_or_load(name)).transpose()?;
        let language = parsed("from_letters", self.from_letters.as_deref(), language)?;
        let letters = language.map_or(InputLetters::Guessed, InputLetters::Fixed);
        let mut resolver = RulesetResolver::new(rulesets, rules, default_rules, letters);
        resolver.notation = parsed("from_notation", self.from_notation.as_deref(), choice)?.unwrap_or_default();
        Ok(resolver)
    }
}

/// The value of an option, if it was given.
pub(crate) fn parsed<T, E: std::fmt::Display>(
    name: &'static str,
    text: Option<&str>,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<Option<T>, Error> {
    text.map(parse).transpose().map_err(Error::in_option(name))
}

/// The variant of an enum that has a name.
pub(crate) fn choice<T: VariantArray + Into<&'static str> + Copy>(name: &str) -> Result<T, String> {
    let choices = || T::VARIANTS.iter().copied();
    let found = choices().find(|&choice| choice.into() == name);
    found.ok_or_else(|| format!("write {}", list(choices().map(Into::<&str>::into), "or")))
}

fn input_format(name: &str) -> Result<&'static InputFormat, String> {
    InputFormat::named(name).ok_or_else(|| format!("write {}", list(InputFormat::names(), "or")))
}

pub(crate) fn fraction(share: f64) -> Result<f64, &'static str> {
    if (0.0..=1.0).contains(&share) { Ok(share) } else { Err("write a number from 0 to 1, such as 0.01") }
}

pub(crate) fn language(name: &str) -> Result<&'static Language, String> {
    Language::named(name).ok_or_else(|| {
        let names: Vec<_> = LANGUAGES.iter().map(|language| language.name).collect();
        format!("the languages are {}", names.join(", "))
    })
}

pub(crate) fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    // Python and iconv spell some labels otherwise: latin-1, utf_16, utf16.
    let spellings =
        [label.into(), label.replace('_', "-"), label.replace(['-', '_'], ""), label.replacen("16", "-16", 1)];
    let found = spellings.iter().find_map(|label: &String| Encoding::for_label_no_replacement(label.as_bytes()));
    found.ok_or("no such encoding is known; try utf-8, windows-1250, koi8-r, gbk, big5 or shift_jis")
}
