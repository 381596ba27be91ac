//! Builds a record for each game of a book.

use std::{io, sync::Arc};

use super::{
    endings::{self, ClosingWords},
    games::{Sequence, sequences},
    heading::Heading,
    prose,
    runs::runs,
    words::{BookMove, BookNotation},
};
use crate::{
    formats::{
        input::Stream,
        read::{
            chunker::{self, ChunkText, TextFormat, Window},
            raw_chunk::{RawChunks, ReaderSettings, invalid},
        },
    },
    game::{
        diagnostic::Code,
        record::{Batch, Builder, Decoded, LONGEST_GAME, PassedOver, split::Cut},
        replay::{Detail, Replayer},
    },
    rules::{
        board::{Color, Outcome},
        play::Board,
        ruleset::{Ruleset, Rulesets},
    },
    words::{count, list},
};

/// How many of its first plies are tried, to tell a game from play that starts at a diagram.
const PLIES_TRIED: usize = 40;
/// How many of those must stand, if no heading names the players.
const PLIES_NEEDED: usize = 6;
/// A longer text that names no move is a phrase, and no misprint of one.
const LONGEST_MISPRINT: usize = 12;
const LINES_SHOWN: usize = 5;
/// Stands in the record for a move that the numbers show to be missing.
const MISSING_MOVE: &str = "<missing>";

/// Any text may be a book, so only `--from` says that one is.
pub(crate) fn recognises(_: &[u8]) -> bool {
    false
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    Ok(chunker::chunks(Book { rules: settings.rules.clone() }, stream.bytes, settings.chunk_size))
}

struct Book {
    /// Those that the user has named.
    rules: Option<Arc<Ruleset>>,
}

impl TextFormat for Book {
    const LONGEST: usize = LONGEST_GAME;

    /// Only what follows a game shows where it ends, so a book is read whole.
    fn cut(&self, _: &Window<'_>) -> Cut {
        Cut::Later
    }

    fn load_too_long(&self, bytes: Vec<u8>, batch: &mut Batch) {
        batch.leave_unread("the book is longer than 16 MiB; read it in parts");
        batch.pass_over(&bytes, PassedOver::Refused);
    }

    fn resume(&self, _: &[u8]) -> Option<usize> {
        None
    }

    fn load(&self, ChunkText { bytes, .. }: ChunkText, batch: &mut Batch) -> io::Result<()> {
        let whole = Decoded::new(&bytes);
        if let Some(encoding) = whole.guess {
            batch.note_guess(encoding);
        }
        let text = whole.text.trim_start_matches('\u{FEFF}');
        let runs = runs(text.as_bytes());
        let sequences = sequences(&runs);
        let ends = [0].into_iter().chain(sequences.iter().map(|sequence| sequence.span().end));
        let headings: Vec<_> = sequences
            .iter()
            .zip(ends)
            .map(|(sequence, end)| (end, Heading::of(&text[end..sequence.span().start])))
            .collect();
        let starts = headings.iter().skip(1).map(|(from, heading)| from + heading.span.start).chain([text.len()]);
        let mut probe = Probe::new(self.rules.clone());
        let mut passed = Leftovers::default();
        let mut done = 0;
        for ((sequence, (from, heading)), next) in sequences.iter().zip(&headings).zip(starts) {
            let moves = sequence.span();
            if !sequence.is_whole || heading.gives_odds || !probe.is_game(text, sequence, heading) {
                passed.fragments.push(moves.start);
                continue;
            }
            let start = from + heading.span.start;
            let end = moves.end + prose::closing_remarks(&text[moves.end..next]).len();
            passed.text(&text[done..start], batch);
            let written = Decoded::new(&text.as_bytes()[start..end]);
            let introduction = &text[from + heading.span.end..moves.start];
            let game = BookGame { text, start, sequence, heading, introduction, closing: &text[moves.end..end] };
            game.build(&mut batch.build(&written));
            done = end;
        }
        passed.text(&text[done..], batch);
        if passed.lines > 0 && batch.records().next().is_none() {
            return Err(invalid(format!("no game was found in this book; {}", passed.report(text))));
        }
        if passed.lines > 0 {
            batch.note(passed.report(text));
        }
        batch.account_for_decoded(bytes.len());
        Ok(())
    }
}

struct BookGame<'b> {
    text: &'b str,
    /// Where its record starts in the text.
    start: usize,
    sequence: &'b Sequence<'b>,
    heading: &'b Heading,
    introduction: &'b str,
    closing: &'b str,
}

impl BookGame<'_> {
    fn build(&self, record: &mut Builder<'_>) {
        let outcome = self.outcome();
        if self.heading.is_tags {
            record.pgn(&self.text[self.start..][..self.heading.span.len()]);
        } else {
            self.add_tags(record, outcome);
        }
        let remark = |record: &mut Builder<'_>, text: &str| {
            let words = prose::comment(text);
            if !words.is_empty() {
                record.comment(&words);
            }
        };
        remark(record, self.introduction);
        let mut end = self.sequence.span().start;
        for (run, &missing) in self.sequence.runs.iter().zip(&self.sequence.missing) {
            remark(record, &self.text[end..run.span.start]);
            for _ in 0..missing {
                record.at(run.span.start - self.start).unreadable(MISSING_MOVE);
            }
            for ply in &run.plies {
                push_ply(record.at(ply.span.start - self.start), self.text, ply);
                for span in &ply.remarks {
                    remark(record, &self.text[span.clone()]);
                }
            }
            end = run.span.end;
        }
        remark(record, self.closing);
        record.at((end - self.start).saturating_sub(1)).result(outcome).finish();
    }

    fn add_tags(&self, record: &mut Builder<'_>, outcome: Option<Outcome>) {
        let Heading { players: [white, black], event, date, opening, .. } = self.heading;
        let or_unknown = |value: &Option<String>| value.clone().unwrap_or("?".into());
        record.tag("Event", &or_unknown(event)).tag("Site", "?").tag("Date", &date.unwrap_or_default().to_string());
        record
            .tag("Round", "?")
            .tag("White", &or_unknown(white))
            .tag("Black", &or_unknown(black))
            .tag("Result", Outcome::marker(outcome));
        if let Some([white, black]) = self.heading.ratings {
            record.tag("WhiteElo", &white.to_string()).tag("BlackElo", &black.to_string());
        }
        if let Some(opening) = opening {
            record.tag("Opening", opening);
        }
    }

    /// By the words that end the moves, or else by the paragraph after them.
    fn outcome(&self) -> Option<Outcome> {
        let told = || endings::told(self.closing, &self.heading.players);
        Some(match self.sequence.ending().or_else(told)? {
            ClosingWords::Result(outcome) => outcome,
            ClosingWords::MoverLoses => Outcome::win(!Color::BOTH[self.sequence.length() % 2]),
        })
    }
}

fn push_ply(record: &mut Builder<'_>, text: &str, ply: &BookMove) {
    if let Some(number) = ply.number {
        record.number(number.value, number.is_black);
    }
    let words = Vec::from_iter(text[ply.span.clone()].split_whitespace());
    match ply.spelling {
        BookNotation::Algebraic => record.mv(&words.concat()),
        BookNotation::Descriptive => record.mv(&words.join(" ")),
        // It must stay one word, and a phrase must stay legible.
        BookNotation::Misprint if ply.span.len() > LONGEST_MISPRINT => record.unreadable(&words.join("_")),
        BookNotation::Misprint => record.unreadable(&words.concat()),
    };
    for &glyph in &ply.glyphs {
        record.nag(glyph);
    }
}

/// Tries a sequence's first moves from the starting position.
struct Probe {
    /// The built-in rulesets whose armies stand as in chess, and any that the user has named.
    rulesets: Vec<Arc<Ruleset>>,
    replayer: Replayer,
    batch: Batch,
}

impl Probe {
    fn new(given: Option<Arc<Ruleset>>) -> Probe {
        let usual = Rulesets::usual();
        let occupied = |ruleset: &Ruleset| {
            let board = Board::start(ruleset, 0);
            Vec::from_iter(board.diagram(&board.own_spelling()).cells.iter().map(Option::is_some))
        };
        let mut rulesets = Rulesets::new().all_within(usual.geometry().area());
        rulesets.retain(|ruleset| occupied(ruleset) == occupied(&usual));
        rulesets.extend(given);
        Probe { rulesets, replayer: Replayer::new(Arc::default()), batch: Batch::default() }
    }

    /// Whether enough of its first moves can be played, under any of the rulesets.
    fn is_game(&mut self, text: &str, sequence: &Sequence<'_>, heading: &Heading) -> bool {
        self.batch.recycle();
        let mut record = self.batch.build_binary();
        for ply in sequence.plies().take(PLIES_TRIED) {
            push_ply(&mut record, text, ply);
        }
        record.finish();
        let Some(record) = self.batch.records().next() else { return false };
        let length = sequence.plies().take(PLIES_NEEDED).count();
        let is_headed = heading.is_tags || heading.players != [None, None];
        let needed = if is_headed { 1 } else { length.max(2) };
        self.rulesets.iter().any(|ruleset| {
            let game = self.replayer.replay_under(record, ruleset, Detail::Codes);
            // A move is ambiguous only if the rest replays.
            game.plies() as usize >= needed || (game.has(Code::AmbiguousMove) && (is_headed || length == PLIES_NEEDED))
        })
    }
}

/// What belongs to no game.
#[derive(Default)]
struct Leftovers {
    /// Where each piece of play starts.
    fragments: Vec<usize>,
    lines: usize,
}

impl Leftovers {
    /// Passes over some prose, and counts its lines.
    fn text(&mut self, text: &str, batch: &mut Batch) {
        self.lines += prose::lines(text).filter(|(_, line)| !line.is_empty()).count();
        batch.pass_over(text.as_bytes(), PassedOver::Prose);
    }

    /// Says what was passed over in the whole `text`.
    fn report(&self, text: &str) -> String {
        let line = |&at: &usize| prose::lines(&text[..at]).count().to_string();
        let hidden = self.fragments.len().saturating_sub(LINES_SHOWN);
        let more = (hidden > 0).then(|| format!("{hidden} more"));
        let lines = list(self.fragments.iter().take(LINES_SHOWN).map(line).chain(more), "and");
        let fragments = match self.fragments.len() as u64 {
            0 => String::new(),
            1 => format!(", with 1 piece of play that does not start from the opening position (line {lines})"),
            many => format!(", with {many} pieces of play that do not start from the opening position (lines {lines})"),
        };
        format!("passed over {} outside any game{fragments}", count(self.lines as u64, "line"))
    }
}
