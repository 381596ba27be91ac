//! The command line: one small file for each verb.

mod analyse;
mod check;
mod collection;
mod compare;
mod convert;
mod explain;
mod export;
mod find;
mod fix;
mod help;
mod manual;
mod names;
mod options;
mod output;
mod page;
mod progress;
mod rules;
mod show;
mod solve;
mod stats;
mod status;
mod tags;
mod terminal;
mod watcher;

use std::{env, ffi::OsString, process::ExitCode};

use clap::{CommandFactory, Parser, Subcommand};

use self::{status::Status, terminal::Terminal};

/// Validate, convert and count game records, under the rules that each game declares
#[derive(Parser)]
#[command(
    name = "adli",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  adli check games.pgn
  adli convert games.pgn -o games.parquet
  adli stats games.pgn --by year
  adli find 'mate and piece == \"knight\"' games.pgn
  adli solve problems.pgn
  adli rules show shatranj

Exit codes: 0 done; 1 `check` found, or `fix` left, an invalid game, a record went unwritten, an option \
could not be applied to a game, or a problem is not sound; 2 the run itself failed."
)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    terminal: Terminal,
}

#[derive(Subcommand)]
enum Verb {
    Check(check::Check),
    Convert(convert::Convert),
    Stats(stats::Stats),
    Find(find::Find),
    Fix(fix::Fix),
    Names(names::Names),
    #[command(alias = "analyze")]
    Analyse(analyse::Analyse),
    Compare(compare::Compare),
    Solve(solve::Solve),
    Show(show::Show),
    Rules(rules::Rules),
    Explain(explain::Explain),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    ExitCode::from(run(env::args_os()))
}

/// Runs a command line, whose first word names the program, and gives its exit code. It may end the process itself.
pub fn run(words: impl IntoIterator<Item = OsString>) -> u8 {
    crate::words::spell_options_with(options::flag);
    #[cfg(unix)]
    crate::formats::output::clean_up_on_signals();
    let mut words = Vec::from_iter(words);
    find::shield_expression(&mut words);
    if words.iter().any(|word| word == "-h") {
        // This prints the help and exits, unless the word is a file's name or an option's value.
        help::brief(Cli::command()).get_matches_from(&words);
    }
    let Cli { verb, terminal } = Cli::parse_from(words);
    let status = match verb {
        Verb::Check(verb) => verb.run(terminal),
        Verb::Convert(verb) => verb.run(terminal),
        Verb::Fix(verb) => verb.run(terminal),
        Verb::Names(verb) => verb.run(terminal),
        Verb::Find(verb) => verb.run(terminal),
        Verb::Stats(verb) => verb.run(terminal),
        Verb::Analyse(verb) => verb.run(terminal),
        Verb::Compare(verb) => verb.run(terminal),
        Verb::Solve(verb) => verb.run(terminal),
        Verb::Show(verb) => verb.run(terminal),
        Verb::Rules(verb) => verb.run(terminal),
        Verb::Explain(verb) => verb.run(terminal),
        Verb::Completions(verb) => verb.run(Cli::command()),
        Verb::Man(verb) => verb.run(Cli::command()),
    };
    let status = status.unwrap_or_else(|failure| {
        terminal.error(&failure);
        Status::Failed
    });
    status as u8
}
