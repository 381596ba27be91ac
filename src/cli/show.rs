//! `adli show`.

use std::{io::Write, num::NonZeroU64};

use clap::{Args, builder::NonEmptyStringValueParser};

use super::{
    options::InputOptions,
    output::{OutputFormat, OutputOptions},
    status::{Failure, Status},
    terminal::Terminal,
};
use crate::{
    Drawing, Scan,
    game::{
        diagnostic::{Diagnostic, Severity},
        record::{Batch, Known, Origin, push_tag},
        replay::{Detail, Game, Replayer},
    },
    query::Search,
    render::diagnostic,
    scan::{Games, Product},
    words::{count, thousands},
};

const FORMATS: &[OutputFormat] = &[OutputFormat::Text, OutputFormat::Svg];

/// How many of a game's errors are shown. `adli check` has the rest.
const ERRORS_SHOWN: usize = 3;
const NO_HIT: &str = "--find has no hit";

/// Draw a position, in the terminal or as SVG
#[derive(Args)]
#[command(
    mut_arg("files", |file| file
        .num_args(1)
        .action(clap::ArgAction::Set)
        .help("A file of games [default: standard input]")),
    mut_arg("filter", |filter| filter.help("Draw the first game that passes, as in 'ending == \"stalemate\"'")),
    mut_arg("limit", |limit| limit.hide(true)),
    mut_arg("threads", |threads| threads.hide(true)),
    after_help = "\
Examples:
  adli show games.pgn --game 12 --ply 40
  adli show --moves '1. e4 e5 2. Nf3' --flip
  adli show --rules shatranj --fen '1r4k1/8/5PP1/8/K1n3NR/7E/1r6/7R w' -o dilaram.svg"
)]
#[command(mut_arg("format", OutputFormat::only(FORMATS)))]
pub(super) struct Show {
    /// Which game of the file, from 1 [default: the first]
    #[arg(long, value_name = "N", help_heading = "Position")]
    game: Option<NonZeroU64>,
    /// After how many plies; 0 is the start [default: the last legal position]
    #[arg(long, value_name = "N", help_heading = "Position")]
    ply: Option<u32>,
    /// Draw the first hit of a search, as `adli find` has them
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true, conflicts_with = "ply", help_heading = "Position")]
    find: Option<String>,
    /// Draw this position instead of a file's
    #[arg(long, conflicts_with_all = ["files", "game", "filter"], help_heading = "Position")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    fen: Option<String>,
    /// Play these moves, from --fen or from the usual start
    #[arg(long, conflicts_with_all = ["files", "game", "filter"], help_heading = "Position")]
    moves: Option<String>,
    #[command(flatten)]
    output: OutputOptions,
    /// Put Black at the bottom
    #[arg(long, help_heading = "Output")]
    flip: bool,
    /// Draw the board alone
    #[arg(long, help_heading = "Output")]
    no_caption: bool,
    #[command(flatten)]
    input: InputOptions,
}

/// What there is to show of the chosen game.
struct ShownGame {
    /// Its errors, ready to print.
    faults: String,
    picture: Result<Drawing, String>,
}

/// How many games one chunk has, and the chosen game if it is among them.
struct Searched {
    games: u64,
    found: Option<ShownGame>,
}

impl Product for Searched {
    fn size(&self) -> usize {
        0
    }
}

impl Show {
    pub fn run(self, terminal: Terminal) -> Result<Status, Failure> {
        let output_format = self.output.output_format(FORMATS)?;
        let search: Option<Search> =
            self.find.as_deref().map(str::parse).transpose().map_err(|error| format!("--find: {error}"))?;
        // The limit is what stops the reading once the game is found.
        let scan = InputOptions { limit: Some(1), ..self.input.clone() }.scan(terminal)?;
        let is_typed = self.fen.is_some() || self.moves.is_some();
        let found = if is_typed {
            Some(self.typed(&scan, search.as_ref(), terminal)?)
        } else {
            self.search(&scan, search.as_ref(), terminal)?
        };
        let Some(ShownGame { faults, picture }) = found else { return Ok(Status::Failed) };
        terminal.report(&faults);
        let drawing = picture?.flipped(self.flip);
        let drawing = if self.no_caption { drawing.without_caption() } else { drawing };
        let picture = match output_format {
            OutputFormat::Svg => drawing.svg(),
            _ => drawing.text_in(terminal.coloring_for(self.output.path())),
        };
        let mut output = self.output.open(output_format, &scan.files_read([]))?;
        output.write_all(picture.as_bytes())?;
        output.finish()?;
        Ok(Status::Done)
    }

    /// The game that `--fen` and `--moves` spell out.
    fn typed(&self, scan: &Scan, search: Option<&Search>, terminal: Terminal) -> Result<ShownGame, Failure> {
        let mut text = String::new();
        let mut batch = Batch::default();
        if let Some(fen) = &self.fen {
            push_tag(&mut text, Known::Fen.name(), fen);
        }
        text += self.moves.as_deref().unwrap_or_default();
        batch.push_pgn(&text, None);
        batch.locate("command line".into(), Origin::default());
        let record = batch.records().next().ok_or("--moves holds no game")?;
        let mut replayer = Replayer::new(scan.resolver().clone());
        Ok(self.draw(&replayer.replay(record, Detail::Words), search, terminal).ok_or(NO_HIT)?)
    }

    /// Finds the chosen game in the input. None if the input failed first, which has then been reported.
    fn search(&self, scan: &Scan, search: Option<&Search>, terminal: Terminal) -> Result<Option<ShownGame>, Failure> {
        let worker = |mut games: Games<'_>| {
            let batch = games.chunk.batch;
            let mut found = None;
            for record in batch.records() {
                if self.game.is_some_and(|number| number.get() != record.number) {
                    continue;
                }
                games.take_if(record, Detail::Words, |game| {
                    found = self.draw(game, search, terminal);
                    found.is_some()
                });
                if found.is_some() {
                    break;
                }
            }
            Searched { games: batch.extent().games, found }
        };
        let mut games = 0;
        let mut found = None;
        let scanned = scan.run(
            || worker,
            |search| -> Result<(), Failure> {
                games += search.games;
                found = search.found;
                Ok(())
            },
        )?;
        match (found, self.game, &self.input.filter) {
            (None, ..) if !scanned.is_whole => Ok(None),
            (None, Some(number), _) if number.get() > games => {
                Err(format!("there is no game {number}: the input has {}", count(games, "game")).into())
            }
            (None, ..) if search.is_some() => Err(NO_HIT.into()),
            (None, _, Some(_)) => Err("no game passes --where".into()),
            (None, Some(number), None) => Err(format!("no one file has a game {number}").into()),
            (None, None, None) => Err("the input holds no game".into()),
            (found, ..) => Ok(found),
        }
    }

    /// Draws the chosen ply of a game, and words its errors. None if there is a search, and the game has no hit.
    fn draw(&self, game: &Game<'_>, search: Option<&Search>, terminal: Terminal) -> Option<ShownGame> {
        let ply = match search {
            Some(search) => search.first(game)?.ply(),
            None => self.ply.unwrap_or(game.plies()),
        };
        let picture = Drawing::of_game(game, ply).ok_or_else(|| match game.end {
            None => "there is no position to draw".into(),
            Some(_) => {
                let stop = if game.is_whole { "game" } else { "legal play" };
                format!("there is no ply {ply}: the {stop} ends at ply {}", thousands(game.plies().into()))
            }
        });
        let fault = |error: &Diagnostic| {
            let mut error = error.clone();
            // One board is enough, where both would be the same.
            error
                .diagram
                .take_if(|own| picture.as_ref().is_ok_and(|drawing| drawing.picture.diagram.cells == own.cells));
            diagnostic::text(&error, Severity::Error, game, terminal.notice_coloring())
        };
        let errors = game.diagnostics().iter().filter(|diagnostic| diagnostic.is_error());
        Some(ShownGame { faults: errors.take(ERRORS_SHOWN).map(fault).collect(), picture })
    }
}
