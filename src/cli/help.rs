//! The short help of `-h`, which fits on two screens. `--help` has every option.

use clap::{Arg, Command};

/// The options that each verb shows, where it has them.
const COMMON: [&str; 4] = ["where", "rules", "output", "format"];

/// Those that it shows beside them. A verb that is not here shows all.
const OWN: [(&str, &[&str]); 10] = [
    ("check", &["strict", "allow", "limit"]),
    ("convert", &["to", "table", "columns", "strip", "dedupe", "sort"]),
    ("fix", &["guess", "diff", "in-place", "set-tag"]),
    ("find", &["all", "board", "limit"]),
    ("names", &["aliases"]),
    ("stats", &["report", "by", "player", "top"]),
    ("analyse", &["to", "engine", "nodes", "player", "limit"]),
    ("compare", &["under", "summary"]),
    ("solve", &["fen", "in", "mate", "under"]),
    ("show", &["game", "ply", "fen", "moves", "flip"]),
];

const EXAMPLES: usize = 3;

/// The same command line, with the rarer options and examples hidden.
pub(super) fn brief(command: Command) -> Command {
    let command = command.mut_arg("color", |color| color.hide(true)).mut_arg("quiet", |quiet| quiet.help_heading(None));
    OWN.into_iter().fold(command, |command, (verb, own)| command.mut_subcommand(verb, |verb| brief_verb(verb, own)))
}

fn brief_verb(verb: Command, own: &[&str]) -> Command {
    let is_rare = |arg: &Arg| arg.get_long().is_some_and(|name| !COMMON.contains(&name) && !own.contains(&name));
    let examples = verb.get_after_help().map(ToString::to_string).unwrap_or_default();
    let first: Vec<_> = examples.lines().take(1 + EXAMPLES).collect();
    let ending = format!("{}\n\n`adli {} --help` has more options and examples.", first.join("\n"), verb.get_name());
    let shorten = |arg: Arg| {
        let is_hidden = arg.is_hide_set() || is_rare(&arg);
        let arg = match arg.get_id().as_str() {
            "files" if arg.get_num_args() != Some(1.into()) => arg.help("Files or folders [default: standard input]"),
            "output" => arg.help("Write to a file, in the format of its extension"),
            "format" => arg.help("The format to write"),
            _ => arg,
        };
        arg.hide(is_hidden).help_heading(None)
    };
    verb.mut_args(shorten).after_help(ending)
}
