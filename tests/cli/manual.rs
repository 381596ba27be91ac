//! What adli promises: its help, its library's interface, and the commands in its docs.

use std::{fs, path::PathBuf};

use insta::assert_snapshot;

use crate::support::{ROOT, adli};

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
    let help = adli(&[verb, &["-h"]].concat()).ok();
    assert!(help.contains("Examples:\n  adli "), "{verb:?} has no example");
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !matches!(*name, "" | "help"));
    format!("=== adli {}\n{help}\n", verb.join(" "))
        + &names.map(|name| helps(&[verb, &[name]].concat())).collect::<String>()
}

#[test]
fn help() {
    assert_snapshot!(helps(&[]));
}

#[test]
fn completions_and_the_man_page_know_the_verbs() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(adli(&["completions", shell]).ok().contains("max-shown"), "{shell}");
    }
    assert!(adli(&["man"]).ok().contains("adli\\-convert(1)"));
}

/// Lines may be added to this snapshot. None may change or go.
#[test]
fn library_interface() {
    let root = fs::read_to_string(format!("{ROOT}/src/lib.rs")).unwrap();
    let exports = root.lines().filter_map(|line| line.strip_prefix("pub use ")?.split_once("::"));
    let names: Vec<_> = exports
        .flat_map(|(_, names)| names.split(|c: char| !c.is_alphanumeric()))
        .filter(|name| !name.is_empty())
        .collect();
    let mut interface = Vec::new();
    for source in files("src", "rs").iter().map(|path| fs::read_to_string(path).unwrap()) {
        let lines: Vec<_> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for (at, line) in lines.iter().enumerate() {
            let (indent, head) = line.split_at(line.len() - line.trim_start().len());
            let subject = head
                .rsplit(" for ")
                .next()
                .unwrap()
                .split(|c: char| !c.is_alphanumeric())
                .find(|word| names.contains(word));
            let is_item = ["pub struct ", "pub enum ", "impl"].iter().any(|start| head.starts_with(start));
            let Some(name) = subject.filter(|_| is_item && !head.contains(") for")) else { continue };
            let attributes =
                lines[..at].iter().rev().take_while(|line| line.trim_start().starts_with("#[")).map(|line| line.trim());
            let body = lines[at + 1..]
                .iter()
                .take_while(|line| head.ends_with('{') && **line != format!("{indent}}}"))
                .map(|line| line.trim());
            let public = body.filter(|line| {
                line.starts_with("pub ") || (head.starts_with("pub enum") && !line.starts_with(['#', '}']))
            });
            let told = attributes
                .chain([head])
                .chain(public)
                .map(|line| format!("{name}: {}\n", line.trim_end_matches([' ', '{'])));
            interface.extend(told.filter(|line| !line.starts_with(&format!("{name}: impl")) || line.contains(" for ")));
        }
    }
    interface.sort_by_key(|line| line.split(':').next().map(String::from));
    assert_snapshot!(interface.concat());
}

/// Runs each `console` block in a shell, beside the fixtures. `UPDATE_DOCS=1` writes the output in.
#[cfg(unix)]
#[test]
fn the_docs_show_what_their_commands_print() {
    use std::{env, path::Path, process::Command};

    let binary = Path::new(env!("CARGO_BIN_EXE_adli")).parent().unwrap();
    let mut commands = 0;
    for page in files("docs", "md").into_iter().chain([Path::new(ROOT).join("README.md")]) {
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
