//! The options that several verbs share.

use std::{
    env,
    fmt::Display,
    io,
    io::Write,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::Arc,
};

use anstream::AutoStream;
use clap::{
    Args, ColorChoice,
    builder::{PossibleValue, PossibleValuesParser, Resettable, StyledStr, TypedValueParser},
};
use encoding_rs::Encoding;
use strum::{EnumMessage, VariantArray};

use super::status::{Failure, Status};
use crate::{
    formats::{
        output::{Output, is_pipe_closed},
        read::InputFormat,
        table::titles::ColumnMap,
    },
    game::{
        diagnostic::Code,
        replay::{InputLetters, InputNotation, RulesetResolver},
    },
    render::text::{ERROR, Ink, WARNING, safe_lines},
    rules::{
        notation::language::{LANGUAGES, Language},
        ruleset::{Ruleset, Rulesets},
    },
    words::suggestion,
};

/// How adli talks to the person who runs it.
#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Terminal")]
pub(super) struct Terminal {
    /// When to use colours
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: ColorChoice,
    /// Leave out progress, notices and warnings
    #[arg(short, long, global = true, display_order = 901)]
    pub quiet: bool,
}

impl Terminal {
    fn ink(self, automatic: anstream::ColorChoice) -> Ink {
        match (self.color, automatic) {
            (ColorChoice::Never, _) | (ColorChoice::Auto, anstream::ColorChoice::Never) => Ink::Plain,
            _ => Ink::Colored,
        }
    }

    /// The ink for a report that goes to a file, or else to standard output.
    pub fn ink_for(self, file: Option<&Path>) -> Ink {
        self.ink(if file.is_some() { anstream::ColorChoice::Never } else { AutoStream::choice(&io::stdout()) })
    }

    /// The ink for standard error.
    pub fn notice_ink(self) -> Ink {
        self.ink(AutoStream::choice(&io::stderr()))
    }

    /// Writes text that is already safe, and in that ink, to standard error.
    pub fn report(self, text: &str) {
        // With standard error gone there is no one left to tell.
        io::stderr().write_all(text.as_bytes()).ok();
    }

    pub fn error(self, message: impl Display) {
        self.say(Some((ERROR, "error")), message);
    }

    pub fn warn(self, message: impl Display) {
        if self.is_talkative() {
            self.say(Some((WARNING, "warning")), message);
        }
    }

    pub fn note(self, message: impl Display) {
        if self.is_talkative() {
            self.say(None, message);
        }
    }

    /// Whoever has closed the pipe wants no more.
    fn is_talkative(self) -> bool {
        !self.quiet && !is_pipe_closed()
    }

    fn say(self, label: Option<(anstyle::Style, &str)>, message: impl Display) {
        let label = label.map_or_else(String::new, |(style, label)| self.notice_ink().paint(style, label) + ": ");
        self.report(&format!("{label}{}\n", safe_lines(&message.to_string())));
    }
}

/// Where to find users' own rulesets.
#[derive(Args, Clone)]
#[command(next_help_heading = "Rules")]
pub(super) struct RulesPath {
    /// A ruleset file, or a folder of them, for names to find [env: ADLI_RULES_PATH]
    #[arg(long, value_name = "PATH", global = true)]
    rules_path: Vec<PathBuf>,
}

impl RulesPath {
    pub fn rulesets(&self) -> Result<Rulesets, Failure> {
        let inherited = env::var_os("ADLI_RULES_PATH").unwrap_or_default();
        let paths = env::split_paths(&inherited)
            .filter(|path| !path.as_os_str().is_empty())
            .chain(self.rules_path.iter().cloned());
        let mut rulesets = Rulesets::new();
        rulesets.load_paths(&paths.collect::<Vec<_>>())?;
        Ok(rulesets)
    }
}

/// Which rules games are played under.
#[derive(Args, Clone)]
#[command(next_help_heading = "Rules")]
pub(super) struct RulesOptions {
    /// Replay every game under these rules, whatever it declares
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
    /// The rules of games that declare none [default: chess]
    #[arg(long, value_name = "NAME|FILE")]
    default_rules: Option<String>,
    #[command(flatten)]
    path: RulesPath,
    /// The language of the piece letters, such as german or de [default: guessed]
    #[arg(long, value_name = "LANGUAGE", value_parser = language)]
    from_letters: Option<&'static Language>,
    /// The notation of the moves
    #[arg(long, value_name = "NOTATION", default_value = "guessed", value_parser = choice::<InputNotation>())]
    from_notation: InputNotation,
}

impl RulesOptions {
    /// Those that were given, with their values, for a command that is to read the games alike.
    pub fn flags(&self) -> Vec<(&'static str, String)> {
        let mut flags = Vec::new();
        flags.extend(self.rules.clone().map(|rules| ("--rules", rules)));
        flags.extend(self.default_rules.clone().map(|rules| ("--default-rules", rules)));
        flags.extend(self.path.rules_path.iter().map(|path| ("--rules-path", path.display().to_string())));
        flags.extend(self.from_letters.map(|language| ("--from-letters", language.name.to_lowercase())));
        if self.from_notation != InputNotation::Guessed {
            flags.push(("--from-notation", <&str>::from(self.from_notation).into()));
        }
        flags
    }

    pub fn resolver(&self) -> Result<Arc<RulesetResolver>, Failure> {
        let mut rulesets = self.path.rulesets()?;
        let mut load = |name: &Option<String>| name.as_deref().map(|name| rulesets.get_or_load(name)).transpose();
        let (default_rules, rules) = (load(&self.default_rules)?, load(&self.rules)?);
        let letters = self.from_letters.map_or(InputLetters::Guessed, InputLetters::Fixed);
        let mut resolver = RulesetResolver::new(rulesets, rules, default_rules, letters);
        resolver.notation = self.from_notation;
        Ok(Arc::new(resolver))
    }
}

/// The rulesets that names or files stand for, and the files that were read. Games cannot name them.
pub(super) fn rulesets(known: &Rulesets, names: &[String]) -> Result<(Vec<Arc<Ruleset>>, Vec<PathBuf>), Failure> {
    let mut known = known.clone();
    let rulesets = names.iter().map(|name| known.get_or_load(name)).collect::<Result<_, _>>()?;
    Ok((rulesets, known.files().to_vec()))
}

/// Which games to read, and how.
#[derive(Args, Clone)]
pub(super) struct InputOptions {
    /// Files of PGN, ChessBase, JSON, CSV, Parquet or EPD, or workbooks, compressed or not, or folders [default: standard input]
    #[arg(value_name = "FILE", help_heading = "Arguments")]
    pub files: Vec<PathBuf>,
    /// Take only the games that pass, as in 'white_elo >= 2500 and ending == "checkmate"'
    #[arg(long = "where", value_name = "EXPR", allow_hyphen_values = true, help_heading = "Input")]
    pub filter: Option<String>,
    /// Stop reading after this many games have been taken
    #[arg(long, value_name = "N", help_heading = "Input")]
    pub limit: Option<u64>,
    /// Take a share of the games, such as 0.01, chosen by a hash of their text
    #[arg(long, value_name = "FRACTION", value_parser = fraction, help_heading = "Input")]
    pub sample: Option<f64>,
    /// Makes --sample choose other games [default: 0]
    #[arg(long, value_name = "N", requires = "sample", help_heading = "Input")]
    pub seed: Option<u64>,
    /// Take one player's games, and add the fields side, opponent and score
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub player: Option<String>,
    /// Replace names first, by a CSV of from,to (see `adli names`) or Scid's spelling file
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub aliases: Option<PathBuf>,
    /// The format of text input [default: told by its content]
    #[arg(long, value_name = "FORMAT", value_parser = input_format(), help_heading = "Input")]
    pub from: Option<&'static InputFormat>,
    /// Which column of a table is which, as in white=Weiss,movetext=Partie
    #[arg(long, value_name = "FIELD=TITLE,...", help_heading = "Input")]
    pub from_columns: Option<ColumnMap>,
    /// The encoding of the input, such as gbk or koi8-r [default: guessed, game by game]
    #[arg(long, value_name = "NAME", value_parser = encoding, help_heading = "Input")]
    pub encoding: Option<&'static Encoding>,
    /// How many threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", help_heading = "Input")]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub rules: RulesOptions,
}

/// Writes text of adli's own to standard output.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<Status, Failure> {
    let mut output = Output::report();
    output.write_all(text.as_ref())?;
    output.finish()?;
    Ok(Status::Done)
}

/// Parses an enum of the library's, which knows nothing of clap, by its variants' names.
pub(super) fn choice<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + Into<&'static str> + Copy + Send + Sync,
{
    let value = |&choice: &T| {
        PossibleValue::new(choice.into())
            .help(choice.get_documentation().map(StyledStr::from).map_or(Resettable::Reset, Resettable::Value))
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(value))
        .try_map(|name| T::VARIANTS.iter().copied().find(|&choice| choice.into() == name).ok_or("no such value"))
}

fn input_format() -> impl TypedValueParser<Value = &'static InputFormat> {
    PossibleValuesParser::new(InputFormat::names()).try_map(|name| InputFormat::named(&name).ok_or("no such format"))
}

pub(super) fn code(name: &str) -> Result<Code, String> {
    let hint = || Some(suggestion(name, Code::ALL.iter().map(|code| code.as_str()))).filter(|hint| !hint.is_empty());
    Code::named(name).ok_or_else(|| {
        format!("there is no such code{}", hint().unwrap_or_else(|| "; `adli explain` lists them".into()))
    })
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("write a number from 0 to 1, such as 0.01")
}

fn language(name: &str) -> Result<&'static Language, String> {
    Language::named(name).ok_or_else(|| {
        format!("the languages are {}", LANGUAGES.iter().map(|language| language.name).collect::<Vec<_>>().join(", "))
    })
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    let by_label = |label: String| Encoding::for_label_no_replacement(label.as_bytes());
    // Python and iconv spell some labels otherwise: latin-1, utf_16, utf16.
    let spellings =
        [label.into(), label.replace('_', "-"), label.replace(['-', '_'], ""), label.replacen("16", "-16", 1)];
    spellings
        .into_iter()
        .find_map(by_label)
        .ok_or("no such encoding is known; try utf-8, windows-1250, koi8-r, gbk, big5 or shift_jis")
}
