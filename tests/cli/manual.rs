//! What adli promises: its help and the commands in its docs.

use std::{fs, path::PathBuf};

use insta::assert_snapshot;

use crate::support::{ROOT, adli, command, finish, verbs_under};

/// The files under a folder that have an extension, in order.
fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(format!("{ROOT}/{folder}")).sort_by_file_name().into_iter();
    entries
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect()
}

/// The help of a verb, and of every verb under it.
fn helps(verb: &[&str]) -> String {
    let mut narrow = command(ROOT.as_ref(), &[verb, &["-h"]].concat());
    narrow.env("COLUMNS", "80");
    let brief = finish(narrow, b"").ok();
    assert!(brief.lines().count() <= 2 * 24, "{verb:?} takes more than two screens:\n{brief}");
    let help = adli(&[verb, &["--help"]].concat()).ok();
    assert!(help.contains("Examples:\n  adli "), "{verb:?} has no example");
    let below: String = verbs_under(verb).iter().map(|name| helps(&[verb, &[name]].concat())).collect();
    format!("=== adli {}\n{help}\n{below}", verb.join(" "))
}

#[test]
fn help() {
    assert_snapshot!(helps(&[]));
}

#[test]
fn short_help() {
    assert_snapshot!(adli(&["convert", "-h"]).ok());
}

#[test]
fn completions_and_the_man_page_know_the_verbs() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(adli(&["completions", shell]).ok().contains("max-shown"), "{shell}");
    }
    assert!(adli(&["man"]).ok().contains("adli\\-convert(1)"));
}

#[cfg(unix)]
#[test]
fn the_docs_show_what_their_commands_print() {
    run_pages(
        files("docs", "md").into_iter().chain(["README", "CHANGELOG"].map(|name| format!("{ROOT}/{name}.md").into())),
    );
}

#[cfg(unix)]
#[test]
fn so_do_the_transcripts() {
    run_pages(files("tests/transcripts", "md").into_iter());
}

/// Runs each `console` block in a shell, beside the fixtures. `UPDATE_DOCS=1` writes the output in.
#[cfg(unix)]
fn run_pages(pages: impl Iterator<Item = PathBuf>) {
    use std::{env, path::Path, process::Command};

    let binary = Path::new(env!("CARGO_BIN_EXE_adli")).parent().unwrap();
    let mut commands = 0;
    for page in pages {
        let (scratch, text) = (crate::support::Scratch::new(), fs::read_to_string(&page).unwrap());
        std::os::unix::fs::symlink(format!("{ROOT}/fixtures"), scratch.path("fixtures")).unwrap();
        let mut run = |command: &str| {
            commands += 1;
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(scratch.path(""));
            shell
                .env("PATH", format!("{}:{}", binary.display(), env::var("PATH").unwrap()))
                .env_remove("CLICOLOR_FORCE");
            let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
            assert!(!printed.contains("os error") && !printed.contains("not found"), "{command}: {printed}");
            format!("$ {command}\n{printed}")
        };
        let mut blocks = text.split("```console\n");
        let mut fresh = blocks.next().unwrap().to_owned();
        for (block, rest) in blocks.map(|block| block.split_once("```\n").unwrap()) {
            let joined = block.replace("\\\n", "\0");
            let output: String = joined
                .lines()
                .filter_map(|line| line.strip_prefix("$ "))
                .map(|command| run(&command.replace('\0', "\\\n")))
                .collect();
            fresh += &format!("```console\n{}\n```\n{rest}", output.trim_end());
        }
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&page, &fresh).unwrap();
        } else {
            let difference = similar::TextDiff::from_lines(&text, &fresh);
            assert!(fresh == text, "{} is out of date:\n{}", page.display(), difference.unified_diff());
        }
    }
    assert!(commands > 20, "only {commands} commands were found");
}
