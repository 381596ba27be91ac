//! The files that programs race on.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
    sync::Arc,
};

use adli::{Color, Position, Reader, Ruleset};
use fastrand::Rng;

use crate::{
    measure::{Result, Runner},
    slips::{Slip, numbered},
};

pub const ADLI: &str = env!("CARGO_BIN_EXE_adli");

pub const RANDOM_GAMES: usize = 200;

/// A file of games.
pub struct Input {
    pub path: String,
    pub megabytes: f64,
}

impl Input {
    pub fn repeated(folder: &Path, text: &[u8], megabytes: u64) -> Result<Input> {
        let times = (megabytes as f64 * 1e6 / text.len() as f64).round().max(1.0) as usize;
        let (mut file, path) = tempfile::Builder::new().suffix(".pgn").tempfile_in(folder)?.keep()?;
        (0..times).try_for_each(|_| file.write_all(text))?;
        Ok(Input { path: path.to_string_lossy().into(), megabytes: (times * text.len()) as f64 / 1e6 })
    }

    /// The games of a text, again and again up to the size. One in a hundred has a slip of its own, which breaks it.
    pub fn with_slips(folder: &Path, text: &[u8], megabytes: u64) -> Result<Input> {
        let mut reader = Reader::new(text);
        let mut games = Vec::new();
        while let Some(game) = reader.next_game()? {
            if game.is_valid() && game.tag("FEN").is_none() {
                let quoted = |value: &str| value.replace('\\', "\\\\").replace('"', "\\\"");
                let tags: String =
                    game.tags().map(|(name, value)| format!("[{name} \"{}\"]\n", quoted(&value))).collect();
                games.push((tags, game.moves(), game.result().map_or("*".into(), |result| result.to_string())));
            }
        }
        if games.iter().all(|(_, moves, _)| moves.len() < 20) {
            return Err("this race needs games of twenty plies or more".into());
        }
        let mut random = Rng::with_seed(1);
        let mut slips = Slip::ALL.into_iter().cycle().peekable();
        let mut all = String::new();
        let mut broken = 0;
        for (number, (tags, moves, result)) in games.iter().cycle().enumerate() {
            let record = |moves: &[String]| format!("{tags}\n{}{result}\n\n", numbered(moves));
            let mut slipped = moves.clone();
            let is_broken = broken <= number / 100
                && slips.peek().and_then(|slip| slip.make(&mut slipped, &mut random)).is_some()
                && Reader::new(record(&slipped).as_bytes()).next_game()?.is_some_and(|game| !game.is_valid());
            if is_broken {
                broken += 1;
                slips.next();
            }
            all += &record(if is_broken { &slipped } else { moves });
            if all.len() as u64 >= megabytes * 1_000_000 {
                break;
            }
        }
        Input::repeated(folder, all.as_bytes(), 0)
    }

    /// `FILE` among the words stands for the input.
    pub fn runner(&self, name: &str, words: &[&str]) -> Runner {
        let command = words.iter().map(|&word| if word == "FILE" { &self.path } else { word }.into()).collect();
        Runner { name: name.into(), commands: vec![command], megabytes: self.megabytes }
    }

    /// The last argument may have spaces, if it starts with a `'`.
    pub fn adli(&self, arguments: &str) -> Runner {
        let (plain, quoted) = arguments.split_once(" '").map_or((arguments, None), |(plain, last)| (plain, Some(last)));
        let words = [ADLI].into_iter().chain(plain.split(' ')).chain(quoted).chain(["FILE"]);
        self.runner(&format!("adli {}", arguments.replace(" '", " ")), &words.collect::<Vec<_>>())
    }

    pub fn of_file(path: &Path) -> Result<Input> {
        Ok(Input { path: path.to_string_lossy().into(), megabytes: path.metadata()?.len() as f64 / 1e6 })
    }

    /// Versions of an engine, each of which plays the one before it three times.
    pub fn ladder(folder: &Path, versions: usize) -> Result<Input> {
        let mut random = Rng::with_seed(1);
        let mut text = String::new();
        for version in 0..versions {
            for result in ["1-0", "1/2-1/2", ["1-0", "0-1", "1/2-1/2"][random.usize(..3)]] {
                text += &format!("[White \"v{}\"]\n[Black \"v{version}\"]\n\n1. e4 e5 {result}\n\n", version + 1);
            }
        }
        Input::repeated(folder, text.as_bytes(), 0)
    }

    /// Random games among people of known strength. Each person has two spellings. With `copies`,
    /// every tenth game is an earlier one under the other spellings.
    pub fn archive(folder: &Path, games: usize, people: usize, copies: bool) -> Result<Input> {
        let mut random = Rng::with_seed(1);
        let surnames: Vec<_> = (0..people / 2).map(|_| word(&mut random, 4)).collect();
        let person = |_| {
            // As in life, a few surnames are very common.
            let (surname, given) =
                (&surnames[(surnames.len() as f64 * random.f64().powi(3)) as usize], word(&mut random, 3));
            ([format!("{surname}, {given}"), format!("{surname},{}", &given[..1])], 600.0 * random.f64())
        };
        let people: Vec<_> = (0..people).map(person).collect();
        let openings =
            (0..games / 100).map(|_| play(&Position::default(), 40, &mut random)).collect::<Result<Vec<_>>>()?;
        let path = folder.join(format!("archive-{games}-{copies}.pgn"));
        let mut file = BufWriter::new(File::create(&path)?);
        for number in 0..games {
            let is_copy = copies && number % 10 == 9;
            let mut random = Rng::with_seed(if is_copy { number / 20 * 10 } else { number } as u64);
            let [(white, white_elo), (black, black_elo)] = [(); 2].map(|()| &people[random.usize(..people.len())]);
            let (moves, position) = &openings[random.usize(..openings.len())];
            let (ending, year) = (play(position, 2, &mut random)?.0, random.u32(2000..2020));
            let is_won = random.f64() < 1.0 / (1.0 + 10f64.powf((black_elo - white_elo) / 400.0));
            let (white, black, result) =
                (&white[usize::from(is_copy)], &black[usize::from(is_copy)], if is_won { "1-0" } else { "0-1" });
            write!(
                file,
                "[Event \"Open {year}\"]\n[Date \"{year}.??.??\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n"
            )?;
            write!(file, "{moves}{ending}{result}\n\n")?;
        }
        file.flush()?;
        Input::of_file(&path)
    }
}

/// [`RANDOM_GAMES`] games of up to 120 plies as PGN, and how many plies they have.
pub fn random_games(ruleset: Arc<Ruleset>) -> Result<(String, usize)> {
    let mut random = Rng::with_seed(1);
    let (mut text, mut plies) = (String::new(), 0);
    for _ in 0..RANDOM_GAMES {
        let (moves, end) = play(&Position::new(ruleset.clone()), 120, &mut random)?;
        let result = end.outcome().map_or("*".into(), |outcome| outcome.to_string());
        plies += moves.split_whitespace().filter(|word| !word.ends_with('.')).count();
        text += &format!("[Variant \"{}\"]\n[Result \"{result}\"]\n\n{moves}{result}\n\n", ruleset.name());
    }
    Ok((text, plies))
}

fn word(random: &mut Rng, syllables: usize) -> String {
    let letters = [&b"bdfgklmnprstvz"[..], b"aeiou"].into_iter().cycle().take(2 * syllables);
    let word: String = letters.map(|choices| char::from(choices[random.usize(..choices.len())])).collect();
    word[..1].to_uppercase() + &word[1..]
}

/// Random moves, and the position after them.
fn play(start: &Position, plies: usize, random: &mut Rng) -> Result<(String, Position)> {
    let (mut text, mut position) = (String::new(), start.clone());
    for _ in 0..plies {
        let Some(mv) = random.choice(position.legal_moves()) else { break };
        if position.turn() == Color::White {
            text += &format!("{}. ", position.move_number());
        }
        text += &(position.san(mv)? + " ");
        position.play(mv)?;
    }
    Ok((text, position))
}
