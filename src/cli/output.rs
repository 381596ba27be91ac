//! `-o` and `--format`, which have one rule in every verb.

use std::path::{Path, PathBuf};

use clap::{
    Arg, Args, ValueEnum,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::status::Failure;
use crate::{
    formats::{
        Format,
        input::{Input, extensions},
        output::Output,
        read::is_format_of_games,
    },
    words::{list, nearest},
};

/// A format in which some verb writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(super) enum OutputFormat {
    Text,
    Short,
    Github,
    Pgn,
    Json,
    #[value(alias = "ndjson")]
    Jsonl,
    Csv,
    Parquet,
    Epd,
    #[value(alias = "kifu")]
    Kif,
    Csa,
    #[value(alias = "htm")]
    Html,
    Svg,
    Toml,
}

/// Extensions that promise a format which no verb writes, beyond those of games.
const OTHER_FORMATS: [&str; 21] = [
    "arrow", "avro", "db", "doc", "docx", "duckdb", "feather", "gif", "jpeg", "jpg", "npy", "npz", "odt", "orc", "pdf",
    "png", "sqlite", "trf", "xml", "yaml", "yml",
];

impl OutputFormat {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// None for a format that people read.
    pub fn for_programs(self) -> Option<Format> {
        Format::named(self.name())
    }

    /// Parses the name of one of these formats.
    pub fn among(formats: &[OutputFormat]) -> impl TypedValueParser<Value = OutputFormat> + use<> {
        let names = PossibleValuesParser::new(formats.iter().filter_map(ValueEnum::to_possible_value));
        names.try_map(|name| OutputFormat::from_str(&name, false))
    }

    /// Has a verb's `--format` take only these formats.
    pub fn only(formats: &'static [OutputFormat]) -> impl Fn(Arg) -> Arg {
        move |flag| flag.value_parser(OutputFormat::among(formats))
    }
}

/// Where a verb writes, and in what format.
#[derive(Args, Clone)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputOptions {
    /// Write to a file, in the format and compression (.zst, .gz, .bz2, .xz) that its extension says
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The format to write [default: what the extension of -o says, or else the first]
    #[arg(long, visible_alias = "to", value_name = "FORMAT")]
    format: Option<OutputFormat>,
}

impl OutputOptions {
    /// None for standard output.
    pub fn path(&self) -> Option<&Path> {
        file_named(self.output.as_deref())
    }

    /// The format that was asked for, or else the first of those that the verb writes.
    pub fn output_format(&self, formats: &[OutputFormat]) -> Result<OutputFormat, Failure> {
        Ok(self.asked(formats)?.unwrap_or(formats[0]))
    }

    /// The same for an output that is a folder, whose name says nothing.
    pub fn format_in_folder(&self, formats: &[OutputFormat]) -> OutputFormat {
        self.format.unwrap_or(formats[0])
    }

    /// The format that `--format` gives, or else the one that the output's extension names. A file must not get one
    /// format under an extension that promises another, or that is a slip for one.
    pub fn asked(&self, formats: &[OutputFormat]) -> Result<Option<OutputFormat>, Failure> {
        if self.format.is_some() {
            return Ok(self.format);
        }
        let name = self.path().unwrap_or(Path::new("")).to_string_lossy();
        let Some(extension) = extensions(&name).0 else { return Ok(None) };
        let named = OutputFormat::from_str(&extension, true).ok();
        if named.is_some_and(|output_format| formats.contains(&output_format)) {
            return Ok(named);
        }
        let names = || formats.iter().map(|output_format| output_format.name());
        let is_slip = extension.len() > 4 && nearest(&extension, names()).is_some();
        if named.is_some() || is_slip || is_format_of_games(&extension) || OTHER_FORMATS.contains(&extension.as_str()) {
            let formats = list(names(), "or");
            return Err(format!("{name}: this verb does not write .{extension}, only {formats}; see --format").into());
        }
        Ok(None)
    }

    /// Opens the output, which must not be one of the `inputs`.
    pub fn open(&self, output_format: OutputFormat, inputs: &[Input]) -> Result<Output, Failure> {
        let is_report = matches!(output_format, OutputFormat::Text | OutputFormat::Short | OutputFormat::Github);
        Ok(if is_report && self.path().is_none() { Output::report() } else { Output::open(self.path(), inputs)? })
    }
}

/// The path, unless it is `-` for standard output.
pub(super) fn file_named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| path.as_os_str() != "-")
}
