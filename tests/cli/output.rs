//! No record is lost in silence, and no file is spoiled.

use std::{
    fs,
    io::{Read, Write},
};

use crate::support::{Scratch, command};

const SLOPPY: &str = "1. e4 e5 2. Ng1-f3 *\n";

/// How a format writes a valid game, an invalid one and, if it can, a record that holds none. `@` is the player.
struct Sample {
    extension: &'static str,
    /// Before, between and after the records.
    frame: [&'static str; 3],
    records: &'static [&'static str],
}

const JSON_RECORDS: &[&str] = &[
    r#"{"tags":{"White":"@"},"moves":[{"san":"e4"}]}"#,
    r#"{"tags":{"White":"@"},"moves":[{"san":"Ke4"}]}"#,
    r#"{"tags":{"White":"@"},"moves":17}"#,
    r#"{"tags":{"White":"@"},"moves":[{"san":"e4 e5"}]}"#,
];

const SAMPLES: [Sample; 4] = [
    Sample {
        extension: "pgn",
        frame: ["", "\n\n", "\n"],
        records: &[
            "[White \"@\"]\n\n1. e4 *",
            "[White \"@\"]\n\n1. Ke4 *",
            "[White \"@\"]\n\n1. e4 {open",
            "[White \"@\"]\n\n1. e4 (1. d4",
        ],
    },
    Sample { extension: "jsonl", frame: ["", "\n", "\n"], records: JSON_RECORDS },
    Sample { extension: "json", frame: ["[\n", ",\n", "\n]\n"], records: JSON_RECORDS },
    Sample {
        extension: "csv",
        frame: ["white,black,movetext\n", "\n", "\n"],
        records: &["@,B,1. e4 *", "@,B,1. Ke4 *", "@,B,1. e4 1-0 1. d4 0-1", "@,B,1. e4 *,one,too many"],
    },
];

#[test]
fn written_and_rejected_records_add_up_or_the_run_fails() {
    let mut random = fastrand::Rng::with_seed(11);
    let (mut failed, mut rejected) = (0, 0);
    for Sample { extension, frame: [head, between, tail], records } in SAMPLES.iter().cycle().take(100) {
        let players: Vec<_> = (0..random.usize(1..8)).map(|player| format!("Player{player}x")).collect();
        let records: Vec<_> =
            players.iter().map(|player| random.choice(*records).unwrap().replace('@', player)).collect();
        let (scratch, mut input) = (Scratch::new(), format!("in.{extension}"));
        let text = format!("{head}{}{tail}", records.join(between));
        scratch.write(&input, &text).write("rejects", "");
        if random.u8(..5) == 0 && scratch.adli(&["convert", &input, "-o", "in.parquet"]).code == 0 {
            input = "in.parquet".into();
        }
        let verbs: [&[&str]; 6] = [
            &["convert"],
            &["convert", "--to", "jsonl"],
            &["convert", "--to", "csv", "--sort", "-white"],
            &["convert", "--to", "json", "--dedupe"],
            &["fix"],
            &["fix", "--where", "game == 1"],
        ];
        let (verb, has_rejects) = (random.choice(verbs).unwrap(), random.bool());
        let run = scratch.adli(&[verb, &[&input], if has_rejects { &["--rejects", "rejects"] } else { &[] }].concat());
        let rejects = String::from_utf8(scratch.read("rejects")).unwrap();
        let is_whole = players.iter().all(|player| run.stdout.contains(player) != rejects.contains(player));
        assert!(run.code < 2 && (is_whole || run.code == 1 && !has_rejects), "{verb:?} {text}\n{run:?}\n{rejects}");
        assert!(verb[0] == "fix" || is_whole == (run.code == 0), "{verb:?} {text}\n{run:?}");
        failed += usize::from(!is_whole);
        rejected += usize::from(!rejects.is_empty());
    }
    assert!(failed > 10 && rejected > 10, "{failed} {rejected}");
}

#[test]
fn an_unreadable_record_is_set_aside_as_it_was_written() {
    for verb in ["convert", "fix"] {
        let scratch = Scratch::new();
        scratch.write("in.jsonl", "{\"moves\":[]}\n{\"moves\":  17}\n");
        scratch.adli(&[verb, "in.jsonl", "--rejects", "bad.txt"]).ok();
        assert_eq!(scratch.read("bad.txt"), b"{\"moves\":  17}\n");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_with_the_exit_code_earned_so_far() {
    let scratch = Scratch::new();
    scratch
        .write("bad.pgn", "1. Ke3 *")
        .write("bad.jsonl", "{\"moves\":7}")
        .write("many.pgn", "1. e4 *\n\n".repeat(50_000));
    let runs: [(&[&str], _); 6] = [
        (&["check", "--format", "jsonl", "bad.pgn"], 1),
        (&["fix", "-q", "bad.pgn"], 1),
        (&["convert", "bad.jsonl"], 1),
        (&["convert", "--sort", "game", "bad.pgn"], 0),
        (&["compare", "--under", "chess", "missing.pgn"], 2),
        (&["convert", "--rejects", "rejects.pgn"], 2),
    ];
    for (arguments, code) in runs {
        let mut child = command(&scratch.path(""), &[arguments, &["many.pgn"]].concat()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}");
        assert!(String::from_utf8_lossy(&output.stderr).lines().all(|line| line.starts_with("error: ")), "{output:?}");
    }
    assert_eq!(scratch.names(), ["bad.jsonl", "bad.pgn", "many.pgn"]);
}

#[test]
fn output_is_not_appended_to_an_input() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", SLOPPY);
    for arguments in [["convert", "in.pgn"], ["fix", "."], ["check", "-"]] {
        let file = || fs::File::options().read(true).append(true).open(scratch.path("in.pgn")).unwrap();
        let output = command(&scratch.path(""), &arguments).stdin(file()).stdout(file()).output().unwrap();
        assert_eq!((output.status.code(), scratch.read("in.pgn")), (Some(2), SLOPPY.into()), "{arguments:?}");
    }
}

#[test]
fn a_read_only_file_stays() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", SLOPPY).write("other.pgn", SLOPPY);
    let mut permissions = scratch.path("in.pgn").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(scratch.path("in.pgn"), permissions).unwrap();
    for arguments in [&["fix", "--in-place", "in.pgn"][..], &["convert", "other.pgn", "-o", "in.pgn"]] {
        let run = scratch.adli(arguments);
        assert!(run.code == 2 && run.stderr.contains("read-only"), "{run:?}");
    }
    assert_eq!((scratch.read("in.pgn"), scratch.names().len()), (SLOPPY.into(), 2));
}

#[test]
fn a_guessed_encoding_is_saved_only_when_asked_for() {
    let (scratch, latin) = (Scratch::new(), &b"[White \"J\xFCrgen M\xFCller\"]\n\n1. e2-e4 *\n\n"[..]);
    let run = scratch.write("in.pgn", [latin, SLOPPY.as_bytes()].concat()).adli(&["fix", "--in-place", "in.pgn"]);
    assert!(run.code == 0 && run.stderr.contains("game 1 is left as it is"), "{run:?}");
    assert!(scratch.read("in.pgn").starts_with(latin) && scratch.read("in.pgn").ends_with(b"2. Nf3 *\n"));
    scratch.adli(&["fix", "--in-place", "--guess", "in.pgn"]).ok();
    assert!(String::from_utf8(scratch.read("in.pgn")).unwrap().contains("Jürgen Müller"));
}

#[cfg(unix)]
mod unix {
    use std::{
        os::unix::{
            fs::{MetadataExt, PermissionsExt, chown, symlink},
            process::ExitStatusExt,
        },
        process::Command,
    };

    use super::*;

    #[test]
    fn links_owner_and_permissions_are_kept_or_the_file_stays() {
        let scratch = Scratch::new();
        scratch.write("a.pgn", SLOPPY).write("b.pgn", SLOPPY);
        fs::hard_link(scratch.path("a.pgn"), scratch.path("hard.pgn")).unwrap();
        let run = scratch.adli(&["fix", "--in-place", "a.pgn"]);
        assert!(run.code == 2 && run.stderr.contains("hard links") && scratch.read("a.pgn") == SLOPPY.as_bytes());

        symlink("b.pgn", scratch.path("soft.pgn")).unwrap();
        fs::set_permissions(scratch.path("b.pgn"), fs::Permissions::from_mode(0o640)).unwrap();
        // Only the superuser can give a file away.
        chown(scratch.path("b.pgn"), Some(1234), Some(5678)).ok();
        let status = || scratch.path("b.pgn").metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
        let before = status();
        scratch.adli(&["fix", "--in-place", "soft.pgn"]).ok();
        assert!(scratch.path("soft.pgn").is_symlink() && scratch.read("b.pgn").ends_with(b"2. Nf3 *\n"));
        assert_eq!(status(), before);
    }

    #[test]
    fn a_signal_leaves_no_file() {
        let scratch = Scratch::new();
        let mut child =
            command(&scratch.path(""), &["convert", "-o", "out.pgn", "--rejects", "bad.pgn"]).spawn().unwrap();
        // More than a pipe holds, so the run has begun once this is written.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(SLOPPY.repeat(10_000).as_bytes()).unwrap();
        assert_eq!(scratch.names().len(), 2);
        assert!(Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap().success());
        assert_eq!((child.wait().unwrap().signal(), scratch.names()), (Some(15), Vec::new()));
    }

    #[test]
    fn a_diff_names_its_file_as_patch_reads_it() {
        for (name, header) in [("my games.pgn", "--- my games.pgn\t\n"), ("a\"\n.pgn", "--- \"a\\042\\012.pgn\"\n")] {
            let diff = Scratch::new().write(name, SLOPPY).adli(&["fix", "--diff", name]).ok();
            assert!(diff.starts_with(header), "{diff}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_limit_on_file_size_leaves_no_temporary_file() {
    let scratch = Scratch::new();
    scratch.write("in.pgn", "1. e4 *\n\n".repeat(1000));
    let mut shell = std::process::Command::new("sh");
    let script = r#"ulimit -f 8 && exec "$0" convert in.pgn -o out.pgn"#;
    shell.current_dir(scratch.path("")).args(["-c", script, env!("CARGO_BIN_EXE_adli")]);
    assert_eq!(shell.output().unwrap().status.code(), Some(2));
    assert_eq!(scratch.names(), ["in.pgn"]);
}
