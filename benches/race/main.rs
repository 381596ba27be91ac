//! Races adli against its peers, in turns, in one run. `docs/performance.md` has the method.

mod engines;
mod input;
mod measure;
mod questions;
mod slips;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use adli::Rulesets;
use clap::{Parser, ValueEnum};

use self::{
    input::{ADLI, Input, random_games},
    measure::{Result, Runner, in_turns, output, report, report_times, works},
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PYTHON_CHESS: &str = "import sys, chess.pgn\nf = open(sys.argv[1], errors='replace')\nwhile g := chess.pgn.read_game(f):\n    if sys.argv[2:]: print(g, end='\\n\\n')";

const CSHOGI: &str = "import os, sys, cshogi, cshogi.CSA, cshogi.KIF
for entry in os.scandir(sys.argv[2]):
    game = cshogi.CSA.Parser.parse_file(entry.path)[0] if sys.argv[1] == 'csa' else cshogi.KIF.Parser.parse_str(open(entry.path, encoding='utf-8').read())
    board = cshogi.Board(game.sfen)
    for move in game.moves:
        if not board.is_legal(move): sys.exit(2)
        board.push(move)";

#[derive(Parser)]
struct Options {
    /// Each input is PGN files separated by commas. They are joined, and repeated up to the size
    #[arg(default_value = "fixtures/games/chess.pgn")]
    inputs: Vec<String>,
    /// The size of each input, in MB
    #[arg(long, default_value_t = 100)]
    size: u64,
    /// How many turns each program gets. Its median counts
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// Which races to run
    #[arg(long, value_delimiter = ',', default_value = "check")]
    races: Vec<Race>,
    /// An earlier build of adli, to join the races `check`, `tables`, `search`, `questions`, `rulesets` and `ratings`
    #[arg(long)]
    released: Option<String>,
    /// A ChessBase database, to be converted
    #[arg(long)]
    database: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Race {
    /// `check` against pgn-reader and shakmaty
    Check,
    /// Each export and `stats`, and pgn-extract and python-chess where they are installed
    Jobs,
    /// The moves table and the games table, against peers that write the same
    Tables,
    /// Searches of each kind
    Search,
    /// Filters and searches of a games table, against the same of its PGN
    Questions,
    /// `fix --guess` against `fix`, where one game in a hundred has a slip
    Guess,
    /// `check` on the same games in each format
    Formats,
    /// Two threads against two runs side by side, on one file, on many small ones and on compressed ones
    Threads,
    /// One small game, from start to exit
    Small,
    /// Ten times the input
    Scale,
    /// Each ruleset
    Rulesets,
    /// `check` on folders of CSA and of KIF, against cshogi
    Shogi,
    /// Dilaram's mate and al-Suli's diamond
    Problems,
    /// `names` and `--fuzzy`, on a million generated games
    Archive,
    /// Ratings of two million generated games, and of ladders
    Ratings,
    /// `analyse` with one engine and with two; it needs `stockfish` on the path
    Engines,
    /// 5,000 games against a master of a million, beside `check` of the master
    Master,
}

impl Options {
    /// A job for the earlier build, if there is one, and for this one.
    fn builds(&self, input: &Input, arguments: &str) -> Vec<Runner> {
        let current = input.adli(arguments);
        let Some(released) = &self.released else { return vec![current] };
        let mut earlier = Runner { name: format!("earlier {}", current.name), ..current.clone() };
        earlier.commands[0][0].clone_from(released);
        vec![earlier, current]
    }
}

/// The peer is GPL, so it is a crate of its own that adli never links.
fn build_peer(writes_tables: bool) -> Result<String> {
    let cargo = env::var("CARGO").unwrap_or("cargo".into());
    let target = format!("{}/peer", env!("CARGO_TARGET_TMPDIR"));
    let manifest = format!("{ROOT}/benches/peer/Cargo.toml");
    let built = Command::new(cargo)
        .args(["build", "--quiet", "--release", "--manifest-path", &manifest, "--target-dir", &target])
        .args(writes_tables.then_some("--features=tables"))
        .status()?;
    if built.success() { Ok(format!("{target}/release/peer")) } else { Err("the peer did not build".into()) }
}

const JOBS: [&str; 10] = [
    "check",
    "stats",
    "stats --report accuracy",
    "stats --report clocks",
    "convert --to csv",
    "convert --to pgn",
    "convert --to jsonl",
    "convert --to parquet",
    "convert --table moves --to csv",
    "convert --table moves --to parquet",
];

/// On pieces and squares; then with attacks, pins and pawn structure.
const SEARCHES: [&str; 9] = [
    r#"pieces("K", "g1") and pieces("B", "g2") and pieces("k", "g8") and pieces("b", "g7")"#,
    r#"either(pieces("R", "7") >= 2)"#,
    r#"either(material("KRPPPPvKRPPP") and not pieces("Pp", "a1-d8"))"#,
    r#"either(sequence(to & pieces("B", "h7") and check, piece == "king" and captured == "bishop"))"#,
    r#"either(lasts(30, pieces("B") == 2 and not pieces("N") and pieces("b") == 1 and pieces("n") == 1))"#,
    r#"either(piece == "knight" and color == "white" and attacks(to) & pieces("kq") == 2)"#,
    r#"either(attackers(pieces("k")) & white_pieces == 2)"#,
    r#"either(passed & pieces("P", "6 7") >= 2)"#,
    "pinned >= 3",
];

fn race(options: &Options, name: &str, text: &[u8], peer_program: &str, folder: &Path) -> Result<()> {
    let input = Input::repeated(folder, text, options.size)?;
    let peer = || input.runner("pgn-reader + shakmaty", &[peer_program, "validate", "FILE"]);
    println!("\n## {name}: {:.0} MB", input.megabytes);
    for race in &options.races {
        match race {
            Race::Check => {
                let runners = [vec![peer()], options.builds(&input, "check -j 1")].concat();
                report("CPU time", &runners, options.rounds, |cost| cost.cpu)?;
            }
            Race::Tables => race_tables(options, &input, peer_program)?,
            Race::Search => {
                let mut runners = vec![peer()];
                for search in SEARCHES {
                    runners.extend(options.builds(&input, &format!("find -j 1 --format csv '{search}")));
                }
                report("CPU time", &runners, options.rounds, |cost| cost.cpu)?;
            }
            Race::Guess => {
                let slipped = Input::with_slips(folder, text, options.size)?;
                let runners = ["fix -q -j 1", "fix -q -j 1 --guess"].map(|job| slipped.adli(job));
                report("CPU time", &runners, options.rounds, |cost| cost.cpu)?;
            }
            Race::Formats => {
                let check = |format| {
                    let export = Input { path: format!("{}.{format}", input.path), ..input };
                    output(&[ADLI, "convert", &input.path, "-o", &export.path])?;
                    Ok(Runner { name: format!("from {format}"), ..export.adli("check -j 1") })
                };
                let runners = [Ok(input.adli("check -j 1"))].into_iter().chain(["csv", "parquet", "jsonl"].map(check));
                report("CPU time", &runners.collect::<Result<Vec<_>>>()?, options.rounds, |cost| cost.cpu)?;
            }
            Race::Jobs => {
                let mut runners =
                    Vec::from_iter([peer()].into_iter().chain(JOBS.map(|job| input.adli(&format!("{job} -j 1")))));
                // The slow peers get less, and are compared by their rate.
                let (some, little) =
                    (Input::repeated(folder, text, options.size / 10)?, Input::repeated(folder, text, 1)?);
                if works(&["pgn-extract", "--version"]) {
                    runners.push(some.runner("pgn-extract, checking", &["pgn-extract", "-s", "-r", "FILE"]));
                    runners.push(some.runner("pgn-extract, writing PGN", &["pgn-extract", "-s", "FILE"]));
                }
                if works(&["python3", "-c", "import chess"]) {
                    runners.push(little.runner("python-chess, checking", &["python3", "-c", PYTHON_CHESS, "FILE"]));
                    runners.push(
                        little.runner("python-chess, writing PGN", &["python3", "-c", PYTHON_CHESS, "FILE", "write"]),
                    );
                }
                report("CPU time", &runners, options.rounds, |cost| cost.cpu)?;
            }
            Race::Questions => {
                questions::race(&input, &options.builds(&input, "convert -j 1 --to parquet"), options.rounds)?;
            }
            Race::Engines => engines::race(&input, options.rounds)?,
            Race::Threads => race_threads(options, &input, text, folder)?,
            Race::Scale => {
                let large = Input::repeated(folder, text, 10 * options.size)?;
                for job in JOBS.map(|job| format!("{job} -j 1")) {
                    let tenfold = Runner { name: "ten times the input".into(), ..large.adli(&job) };
                    report("CPU time", &[input.adli(&job), tenfold], options.rounds, |cost| cost.cpu)?;
                }
            }
            Race::Rulesets
            | Race::Shogi
            | Race::Small
            | Race::Problems
            | Race::Archive
            | Race::Ratings
            | Race::Master => {}
        }
    }
    Ok(())
}

fn race_tables(options: &Options, input: &Input, peer: &str) -> Result<()> {
    let tables: [(&[&str], &str); 3] = [
        (&["moves-csv", "FILE"], "--table moves --to csv"),
        (&["moves-parquet", "FILE", "/dev/stdout"], "--table moves --to parquet"),
        (&["games-parquet", "FILE", "/dev/stdout"], "--to parquet"),
    ];
    for (mode, flags) in tables {
        let mut runners = vec![input.runner(&format!("peer {}", mode[0]), &[&[peer], mode].concat())];
        runners.extend(options.builds(input, &format!("convert -j 1 {flags}")));
        report("CPU time", &runners, options.rounds, |cost| cost.cpu)?;
        let mut sizes = Vec::new();
        for runner in &runners {
            sizes.push(format!("{:.2}", runner.output()?.len() as f64 / 1e6));
        }
        println!("\nMB written, in that order: {}", sizes.join(", "));
    }
    Ok(())
}

fn race_threads(options: &Options, input: &Input, text: &[u8], folder: &Path) -> Result<()> {
    const GAMES_IN_A_SMALL_FILE: usize = 20;
    let threads = |input: &Input| {
        let one = input.adli("check -j 1");
        let pair = Runner {
            name: "two one-thread runs, side by side".into(),
            commands: [&one.commands[..]; 2].concat(),
            megabytes: 2.0 * one.megabytes,
        };
        vec![pair, one, input.adli("check -j 2")]
    };
    let report = |title, runners: &[Runner]| report(title, runners, options.rounds, |cost| cost.wall);
    report("one file, wall time", &threads(input))?;

    let (many, tenth) = (tempfile::tempdir_in(folder)?, Input::repeated(folder, text, options.size / 10)?);
    let starts = memchr::memmem::find_iter(text, b"[Event ").step_by(GAMES_IN_A_SMALL_FILE);
    let (cuts, times) =
        (Vec::from_iter(starts.chain([text.len()])), fs::metadata(&tenth.path)?.len() as usize / text.len());
    for (number, ends) in std::iter::repeat_n(cuts.windows(2), times).flatten().enumerate() {
        fs::write(many.path().join(format!("{number}.pgn")), &text[ends[0]..ends[1]])?;
    }
    report("many small files, wall time", &threads(&Input { path: many.path().to_string_lossy().into(), ..tenth }))?;

    if works(&["zstd", "-3", "--quiet", &input.path]) && works(&["gzip", "--keep", &tenth.path]) {
        let several = tempfile::tempdir_in(folder)?;
        for number in 0..4 {
            fs::copy(format!("{}.gz", tenth.path), several.path().join(format!("{number}.pgn.gz")))?;
        }
        let several = Input { path: several.path().to_string_lossy().into(), megabytes: 4.0 * tenth.megabytes };
        report("four gzip files, wall time", &threads(&several))?;
        let packed = Input { path: format!("{}.zst", input.path), ..*input };
        let unpack = packed.runner("zstd -t", &["zstd", "-t", "FILE"]);
        let check = packed.runner("adli check, zstd input", &[ADLI, "check", "FILE"]);
        report("one zstd file, wall time", &[input.adli("check -j 1"), unpack, check])?;
    }
    let framed = Input { path: format!("{}.frames.zst", input.path), ..*input };
    if works(&["pzstd", "--quiet", &input.path, "-o", &framed.path]) {
        report("one pzstd file, wall time", &threads(&framed))?;
    }
    Ok(())
}

fn race_small(options: &Options, folder: &Path) -> Result<()> {
    let opening = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6";
    let games = [("valid", "5. O-O Be7 *"), ("with an illegal move", "5. Ke3 Be7 6. Re1 b5 *")];
    println!("\n| One small game | milliseconds |\n|---|--:|");
    for (name, ending) in games {
        let input = Input::repeated(folder, format!("{opening} {ending}\n").as_bytes(), 0)?;
        println!("| {name} | {:.1} |", 1e3 * in_turns(&[input.adli("check")], 10 * options.rounds)?[0].wall);
    }
    Ok(())
}

fn race_rulesets(options: &Options, peer: &str, folder: &Path) -> Result<()> {
    println!("\n| Ruleset | million plies a second | speed | against the earlier build |\n|---|--:|--:|--:|");
    let rulesets = Rulesets::new();
    let games_of = |ruleset| {
        let (text, plies) = random_games(ruleset)?;
        let input = Input::repeated(folder, text.as_bytes(), options.size / 10)?;
        Result::Ok((plies as f64 * input.megabytes / text.len() as f64, input))
    };
    let (chess_plies, chess) = games_of(rulesets.get("chess")?)?;
    let listed = String::from_utf8(output(&[ADLI, "rules", "list", "--format", "csv"])?)?;
    for name in listed.lines().skip(1).filter_map(|line| line.split(',').next()) {
        let ruleset = rulesets.get(name)?;
        let (plies, input) = games_of(ruleset.clone())?;
        let mut builds = options.builds(&input, "check -j 1");
        // An earlier build may not know the ruleset.
        builds.retain(|build| works(&Vec::from_iter(build.commands[0].iter().map(String::as_str))));
        builds.insert(0, chess.runner("peer", &[peer, "validate", "FILE"]));
        let costs = in_turns(&builds, options.rounds)?;
        let [peer, earlier @ .., current] = &costs[..] else { return Err(format!("{} fails", ruleset.name()).into()) };
        let rate = plies / current.cpu;
        let change = earlier.first().map(|earlier| format!("{:.2}", earlier.cpu / current.cpu)).unwrap_or_default();
        println!("| {} | {rate:.1} | {:.2} | {change} |", ruleset.name(), rate * peer.cpu / chess_plies);
        fs::remove_file(input.path)?;
    }
    Ok(())
}

fn race_shogi(options: &Options, folder: &Path) -> Result<()> {
    const FILES: usize = 10_000;
    let (games, _) = random_games(Rulesets::new().get("shogi")?)?;
    // Real records give every move its time.
    let timed = games.replace(". ", ".").replace(' ', " {[%emt 0:00:07]} ").replace(" {[%emt 0:00:07]} \"", " \"");
    let pgn = folder.join("games.pgn");
    fs::write(&pgn, timed.repeat(FILES / input::RANDOM_GAMES))?;
    for format in ["csa", "kif"] {
        let parts = format!("{}/{format}/", folder.display());
        output(&[ADLI, "convert", &pgn.to_string_lossy(), "--to", format, "--split-size", "1", "-o", &parts])?;
        let bytes = fs::read_dir(&parts)?.map(|entry| Ok(entry?.metadata()?.len())).sum::<Result<u64>>()?;
        let input = Input { path: parts, megabytes: bytes as f64 / 1e6 };
        let runners = [input.runner("cshogi", &["python3", "-c", CSHOGI, format, "FILE"]), input.adli("check -j 1")];
        report(&format!("{FILES} files of {format}, CPU time"), &runners, options.rounds, |cost| cost.cpu)?;
    }
    Ok(())
}

/// Each job takes many seconds, so each gets one turn.
fn race_archive(folder: &Path) -> Result<()> {
    let mut runners = Vec::new();
    for games in [100_000, 1_000_000] {
        let input = Input::archive(folder, games, games / 10 * 3 / 2, true)?;
        let jobs = ["names", "convert --dedupe --fuzzy"];
        runners.extend(jobs.map(|job| Runner { name: format!("{job}, {games} games"), ..input.adli(job) }));
    }
    report_times("Job, on all cores", &runners, 1)
}

fn race_ratings(options: &Options, folder: &Path) -> Result<()> {
    const JOB: &str = "stats --report ratings --format csv";
    let inputs = [
        ("2000000 games", Input::archive(folder, 2_000_000, 100_000, false)?),
        ("a ladder of 4000", Input::ladder(folder, 4_000)?),
        ("a ladder of 40000", Input::ladder(folder, 40_000)?),
    ];
    for (name, input) in inputs {
        report_times(&format!("Ratings of {name}, on all cores"), &options.builds(&input, JOB), options.rounds)?;
    }
    Ok(())
}

/// Half of the new games are in the master.
fn race_master(options: &Options, folder: &Path) -> Result<()> {
    let all = Input::archive(folder, 1_002_500, 150_000, false)?;
    let part = |name: &str, filter: &str| {
        let path = folder.join(name);
        output(&[ADLI, "convert", &all.path, "--where", filter, "-o", &path.to_string_lossy()])?;
        Input::of_file(&path)
    };
    let master = part("master.pgn", "game <= 1000000")?;
    let week = part("week.pgn", "game > 997500")?;
    let against = |name: &str, flags: &[&str]| {
        master.runner(name, &[&[ADLI, "convert", "-q", &week.path, "--dedupe", "--against", "FILE"], flags].concat())
    };
    let runners = [master.adli("check"), against("--against", &[]), against("--against --fuzzy", &["--fuzzy"])];
    report("A master of a million games, wall time", &runners, options.rounds, |cost| cost.wall)
}

fn race_database(options: &Options, database: &Path, folder: &Path) -> Result<()> {
    let pgn = Input::repeated(folder, &output(&[ADLI, "convert", &database.to_string_lossy()])?, 0)?;
    let database = Input { path: database.to_string_lossy().into(), ..pgn };
    let runners = [("its PGN", pgn), ("the database", database)];
    let runners = runners.map(|(name, input)| Runner { name: name.into(), ..input.adli("convert -j 1") });
    report("To PGN, CPU time", &runners, 5 * options.rounds, |cost| cost.cpu)
}

fn main() -> Result<()> {
    if let [_, flag, words @ ..] = &env::args().collect::<Vec<_>>()[..]
        && flag == measure::LAUNCH
    {
        return measure::launch(words);
    }
    let options = Options::parse();
    // `cargo test --all-targets` runs this too, and wants no race.
    if !options.bench {
        return Ok(());
    }
    let peer = build_peer(options.races.contains(&Race::Tables))?;
    let needs_inputs = options.races.iter().any(|race| {
        !matches!(
            race,
            Race::Rulesets | Race::Shogi | Race::Small | Race::Problems | Race::Archive | Race::Ratings | Race::Master
        )
    });
    for names in options.inputs.iter().filter(|_| needs_inputs) {
        let files = names.split(',').map(|name| fs::read(name).map_err(|error| format!("{name}: {error}")));
        let text = files.map(|file| Ok([file?, b"\n\n".into()].concat())).collect::<Result<Vec<_>>>()?.concat();
        race(&options, names, &text, &peer, tempfile::tempdir()?.path())?;
    }
    if options.races.contains(&Race::Small) {
        race_small(&options, tempfile::tempdir()?.path())?;
    }
    if options.races.contains(&Race::Rulesets) {
        race_rulesets(&options, &peer, tempfile::tempdir()?.path())?;
    }
    if options.races.contains(&Race::Shogi) {
        if !works(&["python3", "-c", "import cshogi"]) {
            return Err("this race needs `pip install cshogi`".into());
        }
        race_shogi(&options, tempfile::tempdir()?.path())?;
    }
    if options.races.contains(&Race::Problems) {
        let solve = |name| {
            Ok(Runner {
                name: String::from(name),
                ..Input::of_file(&Path::new(ROOT).join("fixtures/problems").join(name))?.adli("solve -j 1")
            })
        };
        report_times(
            "Problem",
            &["dilaram.pgn", "diamond.pgn"].into_iter().map(solve).collect::<Result<Vec<_>>>()?,
            options.rounds,
        )?;
    }
    if options.races.contains(&Race::Archive) {
        race_archive(tempfile::tempdir()?.path())?;
    }
    if options.races.contains(&Race::Ratings) {
        race_ratings(&options, tempfile::tempdir()?.path())?;
    }
    if options.races.contains(&Race::Master) {
        race_master(&options, tempfile::tempdir()?.path())?;
    }
    options.database.iter().try_for_each(|database| race_database(&options, database, tempfile::tempdir()?.path()))
}
