//! The options that several verbs share.

use std::{env, fmt::Display, io::Write, num::NonZeroUsize, path::PathBuf, sync::Arc};

use clap::{
    Args,
    builder::{PossibleValue, PossibleValuesParser, Resettable, StyledStr, TypedValueParser},
};
use strum::{EnumMessage, VariantArray};

use super::{
    status::{Failure, Status},
    terminal::Terminal,
    watcher::Watcher,
};
use crate::{
    ReadOptions, Scan,
    formats::{
        output::{Output, refuse_input_as_stdout},
        read::InputFormat,
        table::titles::ColumnMap,
    },
    game::{diagnostic::Code, replay::InputNotation},
    rules::ruleset::{Ruleset, Rulesets},
    scan::options::{self, encoding, language},
    words::{file_name, shell_word, suggestion},
};

/// Spells one of the library's options as a flag, for messages.
pub(super) fn flag(name: &str, value: Option<&str>) -> String {
    let flag = match name {
        "anchors" => "--anchor".into(),
        "engine_options" => "--option".into(),
        "from_format" => "--from".into(),
        "moves" => "--in".into(),
        "output" => "-o".into(),
        _ => format!("--{}", name.replace('_', "-")),
    };
    match value {
        Some(value) => format!("{flag} {value}"),
        None => flag,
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
    /// The paths in `ADLI_RULES_PATH`, and then those of the flag.
    fn paths(&self) -> Vec<PathBuf> {
        let inherited = env::var_os("ADLI_RULES_PATH").unwrap_or_default();
        let inherited = env::split_paths(&inherited).filter(|path| !path.as_os_str().is_empty());
        inherited.chain(self.rules_path.iter().cloned()).collect()
    }

    pub fn rulesets(&self) -> Result<Rulesets, Failure> {
        let mut rulesets = Rulesets::new();
        rulesets.load_paths(&self.paths())?;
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
    #[arg(long, value_name = "LANGUAGE", value_parser = |name: &str| language(name).map(|found| found.name))]
    from_letters: Option<&'static str>,
    /// The notation of the moves
    #[arg(long, value_name = "NOTATION", default_value = "guessed", value_parser = choice::<InputNotation>())]
    from_notation: InputNotation,
}

impl RulesOptions {
    /// The flags that were given, with their values, for a command line that is to read the games the same way.
    pub fn flags(&self) -> Vec<(&'static str, String)> {
        let mut flags = Vec::new();
        if let Some(rules) = &self.rules {
            flags.push(("--rules", rules.clone()));
        }
        if let Some(rules) = &self.default_rules {
            flags.push(("--default-rules", rules.clone()));
        }
        for path in &self.path.rules_path {
            flags.push(("--rules-path", path.display().to_string()));
        }
        if let Some(language) = self.from_letters {
            flags.push(("--from-letters", language.to_lowercase()));
        }
        if self.from_notation != InputNotation::Guessed {
            flags.push(("--from-notation", <&str>::from(self.from_notation).into()));
        }
        flags
    }
}

/// A flag once for each path.
pub(super) fn path_flags(flag: &'static str, paths: &[PathBuf]) -> impl Iterator<Item = (&'static str, String)> {
    paths.iter().map(move |path| (flag, path.display().to_string()))
}

/// Each after a space, for a command line that a page gives.
pub(super) fn flags_without_folders(flags: impl Iterator<Item = (&'static str, String)>) -> String {
    flags.map(|(flag, value)| format!(" {flag} {}", shell_word(file_name(&value)))).collect()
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
    /// Files of games in any format that adli reads, compressed or not, or folders [default: standard input]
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
    /// Take one player's games, and add the fields side, opponent and score; repeat it for other spellings
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    pub player: Vec<String>,
    /// Hold games to these prepared lines, and add the fields repertoire_ply, left_by, left_with and prepared
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub repertoire: Vec<PathBuf>,
    /// Replace names first, by a CSV of from,to (see `adli names`) or Scid's spelling file
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    pub aliases: Option<PathBuf>,
    /// The format of text input [default: told by its content]
    #[arg(long, value_name = "FORMAT", value_parser = PossibleValuesParser::new(InputFormat::names()), help_heading = "Input")]
    pub from: Option<String>,
    /// Which column of a table is which, as in white=Weiss,movetext=Partie
    #[arg(long, value_name = "FIELD=TITLE,...", value_parser = checked(str::parse::<ColumnMap>), help_heading = "Input")]
    pub from_columns: Option<String>,
    /// The encoding of the input, such as gbk or koi8-r [default: guessed, game by game]
    #[arg(long, value_name = "NAME", value_parser = |label: &str| encoding(label).map(|found| found.name()), help_heading = "Input")]
    pub encoding: Option<&'static str>,
    /// How many threads to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", help_heading = "Input")]
    pub threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub rules: RulesOptions,
}

impl InputOptions {
    /// The scan that the options ask for, with its progress and notices going to the terminal.
    pub fn scan(&self, terminal: Terminal) -> Result<Scan, Failure> {
        self.scan_naming_openings(&[], terminal)
    }

    /// For other files, read whole under the same rules and aliases. What says how the inputs are written is not theirs.
    pub fn for_whole_of(&self, files: &[PathBuf]) -> InputOptions {
        InputOptions {
            files: files.into(),
            filter: None,
            limit: None,
            sample: None,
            seed: None,
            player: Vec::new(),
            repertoire: Vec::new(),
            aliases: self.aliases.clone(),
            from: None,
            from_columns: None,
            encoding: None,
            threads: self.threads,
            rules: RulesOptions { from_letters: None, from_notation: InputNotation::Guessed, ..self.rules.clone() },
        }
    }

    /// The flags that say how games are read, for a command line that a page gives. Files are named without folders.
    pub fn reading_flags(&self) -> String {
        let aliases = path_flags("--aliases", self.aliases.as_slice());
        let repertoires = path_flags("--repertoire", &self.repertoire);
        let encoding = self.encoding.map(|name| ("--encoding", name.into()));
        let format = self.from.clone().map(|name| ("--from", name));
        let flags = self.rules.flags().into_iter().chain(aliases).chain(repertoires).chain(encoding).chain(format);
        flags_without_folders(flags)
    }

    /// Those that a command still needs when `adli convert` has read the games for it.
    pub fn flags_after_pipe(&self) -> String {
        let rules = self.rules.flags().into_iter().filter(|(flag, _)| !flag.starts_with("--from-"));
        let repertoires = path_flags("--repertoire", &self.repertoire);
        let players = self.player.iter().map(|name| format!(" --player {}", shell_word(name)));
        players.chain([flags_without_folders(rules.chain(repertoires))]).collect()
    }

    /// The same as [`Self::scan`], with every valid game named from these tables of openings.
    pub fn scan_naming_openings(&self, tables: &[PathBuf], terminal: Terminal) -> Result<Scan, Failure> {
        let options = ReadOptions {
            filter: self.filter.clone(),
            limit: self.limit,
            sample: self.sample,
            seed: self.seed.unwrap_or_default(),
            player: self.player.clone(),
            repertoire: self.repertoire.clone(),
            aliases: self.aliases.clone(),
            openings: tables.into(),
            from_format: self.from.clone(),
            from_columns: self.from_columns.clone(),
            from_letters: self.rules.from_letters.map(String::from),
            from_notation: Some(<&str>::from(self.rules.from_notation).into()),
            encoding: self.encoding.map(String::from),
            rules: self.rules.rules.clone(),
            default_rules: self.rules.default_rules.clone(),
            rules_path: self.rules.path.paths(),
            threads: self.threads,
        };
        let scan = Scan::with_options(&self.files, &options)?;
        refuse_input_as_stdout(scan.inputs())?;
        let watcher = Watcher::new(terminal, scan.selection().player.as_ref());
        Ok(scan.observed_by(watcher))
    }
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
    PossibleValuesParser::new(T::VARIANTS.iter().map(value)).try_map(|name| options::choice::<T>(&name))
}

/// Has clap refuse a value that the library would refuse later, and keeps its text.
pub(super) fn checked<T, E: Display>(
    parse: fn(&str) -> Result<T, E>,
) -> impl Fn(&str) -> Result<String, String> + Clone {
    move |text| parse(text).map(|_| text.into()).map_err(|error| error.to_string())
}

/// Parses the name of a diagnostic code.
pub(super) fn code(name: &str) -> Result<Code, String> {
    if let Some(code) = Code::named(name) {
        return Ok(code);
    }
    let hint = suggestion(name, Code::ALL.iter().map(|code| code.as_str()));
    let hint = if hint.is_empty() { "; `adli explain` lists them" } else { &hint };
    Err(format!("there is no such code{hint}"))
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    options::fraction(text.parse().unwrap_or(f64::NAN))
}
