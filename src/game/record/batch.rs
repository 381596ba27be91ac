//! The records of one chunk of input, in buffers that the next chunk reuses.

use std::{mem, sync::Arc};

use encoding_rs::Encoding;

use super::{
    Builder, Decoded, LONGEST_GAME, Origin, PassedOver, Place, Record, SyntaxError, Unread,
    account::Account,
    encoding::decode,
    entry::{Built, Entry, RecordBuffers},
    lexer::Lexer,
    source::SourceText,
    space::skip_space,
    transcode::transcode,
};
use crate::game::diagnostic::{Code, Span};

/// A stretch of a file. Together, in order, their raw bytes are the whole file.
pub(crate) enum Item<'b> {
    Game(Record<'b>),
    /// Text that is no game.
    Stray {
        raw: &'b [u8],
        text: &'b str,
        place: Place,
    },
    /// Spaces, `%` lines, and what follows the head of a game that is too long.
    Gap(&'b [u8]),
}

#[derive(Default)]
pub(crate) struct Batch {
    lexer: Lexer,
    entries: Vec<Entry>,
    source: SourceText,
    extent: Origin,
    /// How many of its games have no record, since the job does not need them.
    left_out: u64,
    /// The first entry whose encoding was guessed.
    first_guess: Option<(usize, &'static Encoding)>,
    spare: Option<Vec<u8>>,
    account: Account,
}

impl Batch {
    /// Forgets the records, and gives up a buffer for the next chunk to be read into.
    pub fn recycle(&mut self) -> Vec<u8> {
        let source = &mut self.source;
        let buffer =
            self.spare.take().or_else(|| source.raw.take()).unwrap_or_else(|| mem::take(&mut source.text).into_bytes());
        if let Some(raw) = &mut source.raw {
            raw.clear();
        }
        source.text.clear();
        source.forget_last_place();
        self.entries.clear();
        self.lexer.parts.clear();
        self.extent = Origin::default();
        self.left_out = 0;
        self.first_guess = None;
        self.account = Account::default();
        // One huge game must not set the memory for the rest of the run.
        if buffer.capacity() > LONGEST_GAME / 8 {
            self.lexer.parts = RecordBuffers::default();
            self.source = SourceText::default();
            self.entries = Vec::new();
            return Vec::new();
        }
        buffer
    }

    /// Takes a chunk of PGN that starts and ends between games.
    pub fn load(&mut self, bytes: Vec<u8>) {
        self.account.bytes = bytes.len();
        let mut at = 0;
        while let Some(entry) = self.lexer.next(&bytes, at) {
            at = entry.text.end.max(at + 1);
            self.entries.push(entry);
        }
        match String::from_utf8(bytes) {
            Ok(text) => {
                self.source.text = text;
                self.source.raw = None;
            }
            Err(error) => {
                let raw = self.source.raw.insert(error.into_bytes());
                let found = mem::take(&mut self.entries);
                let on_guess = |index, encoding| _ = self.first_guess.get_or_insert((index, encoding));
                self.entries = transcode(raw, found, &mut self.lexer, &mut self.source.text, on_guess);
            }
        }
        self.count();
    }

    /// Forgets the last game if it has no result, as where a damaged stream broke off.
    pub fn drop_unfinished(&mut self) {
        if let Some(entry) = self.entries.pop_if(|entry| entry.marker.is_none()) {
            self.extent.games -= u64::from(entry.is_game);
        }
    }

    /// Takes the start of a game that is past the limit. Only its tags are worth reading.
    pub fn load_too_long(&mut self, bytes: Vec<u8>) {
        const HEAD: usize = 1 << 12;
        let start = skip_space(&bytes, 0);
        let head = &bytes[..bytes.len().min(start + HEAD)];
        self.source.text.push_str(&decode(&bytes[..start]).0);
        let start_of_text = self.source.text.len();
        let tags = self.lexer.game(head, start).movetext as usize;
        self.source.text.push_str(&decode(&head[start..start + tags]).0);
        let mut entry = self.lexer.game(self.source.text.as_bytes(), start_of_text);
        self.add_syntax_error(&mut entry, Code::GameTooLong, "the game is longer than 16 MiB".into());
        self.entries.push(Entry { raw: start..start + tags, ..entry });
        self.extent = Origin { games: 1, place: Place::default().after(&bytes) };
        self.source.raw = Some(bytes);
    }

    /// Takes bytes that hold no record, only to keep count of their lines.
    pub fn load_gap(&mut self, bytes: Vec<u8>) {
        self.extent.place = Place::default().after(&bytes);
        self.source.raw = Some(bytes);
    }

    /// Starts the record that the next bytes of a text file stand for.
    pub fn build<'b>(&'b mut self, written: &'b Decoded<'_>) -> Builder<'b> {
        if let Some(encoding) = written.guess.filter(|_| !written.is_prescribed) {
            self.note_guess(encoding);
        }
        let decoded = written.guess.is_some().then(|| written.text.to_string());
        let built = Built { decoded, ..self.next_built() };
        self.advance(written.raw);
        Builder::new(&mut self.source, &mut self.lexer, &mut self.entries, built, &written.text, written.raw)
    }

    /// Takes the next bytes of a text file, which need no reading. If they belie the reason, they are unread.
    pub fn pass_over(&mut self, bytes: &[u8], reason: PassedOver) {
        self.account.pass_over(bytes, reason, self.extent.place);
        self.advance(bytes);
    }

    /// Passes over the next record of a binary file, which counts as one line.
    pub fn pass_over_binary(&mut self) {
        self.extent.place.line += 1;
    }

    /// Counts games of a binary file that the job can do without, so that the others keep their numbers and lines.
    #[cfg(feature = "parquet")]
    pub fn leave_out(&mut self, games: u64) {
        self.left_out += games;
        self.extent.games += games;
        self.extent.place.line += games;
    }

    pub fn has_records(&self) -> bool {
        self.extent.games > self.left_out
    }

    /// Says that what comes next may hold games and is not read. `why` gives the cause and the cure.
    pub fn leave_unread(&mut self, why: &str) {
        self.account.leave_unread(self.extent.place, why);
    }

    /// Leaves unread the first stray text for which `why` has a reason. That gets its text, and its bytes with the
    /// one before them, since the lexer takes a control character for a space.
    pub fn leave_strays_unread(&mut self, why: impl Fn(&str, &[u8]) -> Option<(usize, String)>) {
        for entry in self.entries.iter().filter(|entry| !entry.is_game) {
            let text = &self.source.text[entry.text.clone()];
            let raw = &self.source.raw()[entry.raw.start.saturating_sub(1)..entry.raw.end];
            if let Some((offset, why)) = why(text, raw) {
                let place = Place::default().after(&self.source.text.as_bytes()[..entry.text.start + offset]);
                return self.account.leave_unread(place, &why);
            }
        }
    }

    /// Tells the user of something that was left out or guessed, and costs no game. It is said once for each file.
    pub fn note(&mut self, note: String) {
        if !self.account.notes.contains(&note) {
            self.account.notes.push(note);
        }
    }

    pub fn notes(&self) -> &[String] {
        &self.account.notes
    }

    /// The first stretch that was not read, at its place in the file.
    pub fn unread(&self) -> Option<Unread> {
        let Unread { place, why } = self.account.unread.clone()?;
        Some(Unread { place: self.source.origin.place.then(place), why })
    }

    /// How many bytes of a text have gone into records or been passed over.
    pub fn bytes_accounted(&self) -> usize {
        self.account.bytes
    }

    /// Says that a text was accounted for after it was decoded, and so had this many bytes before.
    pub fn account_for_decoded(&mut self, bytes: usize) {
        self.account.bytes = bytes;
    }

    fn advance(&mut self, bytes: &[u8]) {
        self.account.bytes += bytes.len();
        self.extent.place = self.extent.place.after(bytes);
    }

    /// Starts the next record of a binary file. It has no raw bytes, and counts as one line.
    pub fn build_binary(&mut self) -> Builder<'_> {
        let built = self.next_built();
        self.extent.place.line += 1;
        Builder::new(&mut self.source, &mut self.lexer, &mut self.entries, built, "", &[])
    }

    /// Counts one more game, and notes where it starts.
    fn next_built(&mut self) -> Built {
        self.extent.games += 1;
        let anchors = self.lexer.parts.anchors.len();
        Built {
            place: self.extent.place,
            left_out_before: self.left_out,
            anchors: anchors..anchors,
            ..Built::default()
        }
    }

    /// Adds a text that is to be one whole game of PGN, under a ruleset that overrides its tags.
    pub fn push_pgn(&mut self, text: &str, ruleset: Option<&str>) {
        let written = Decoded::from(text);
        let mut record = self.build(&written);
        if let Some(name) = ruleset {
            record.ruleset(name);
        }
        record.pgn(text).finish();
    }

    /// Gives the last game that was lexed a syntax error that is about all of it.
    fn add_syntax_error(&mut self, entry: &mut Entry, code: Code, message: String) {
        self.lexer.parts.syntax_errors.push(SyntaxError { code, span: Span::default(), message: message.into() });
        entry.syntax_errors.end += 1;
    }

    /// Counts the games and the lines of a chunk of PGN.
    fn count(&mut self) {
        let games = self.entries.iter().filter(|entry| entry.is_game).count() as u64;
        self.extent = Origin { games, place: Place::default().after(self.source.text.as_bytes()) };
    }

    /// Notes that the encoding of the next record was guessed.
    pub fn note_guess(&mut self, encoding: &'static Encoding) {
        self.first_guess.get_or_insert((self.entries.len(), encoding));
    }

    /// The place of the first record whose encoding was guessed, and the guess.
    pub fn first_guess(&self) -> Option<(Place, &'static Encoding)> {
        self.first_guess.and_then(|(index, encoding)| Some((self.source.place_of(self.entries.get(index)?), encoding)))
    }

    /// Makes a `bad-record` of each record for which there is a reason.
    pub fn refuse(&mut self, reason: impl Fn(&Record<'_>) -> Option<String>) {
        for index in 0..self.entries.len() {
            if let Some(message) = reason(&self.record(&self.entries[index], 0)) {
                let errors = &mut self.lexer.parts.syntax_errors;
                errors.push(SyntaxError { code: Code::BadRecord, span: Span::default(), message: message.into() });
                self.entries[index].syntax_errors = errors.len() - 1..errors.len();
            }
        }
    }

    /// Takes a buffer that the records no longer need, for the next chunk to be read into.
    pub fn reuse(&mut self, buffer: Vec<u8>) {
        self.spare = Some(buffer);
    }

    /// Says where the chunk lies, once the chunks before it have been counted.
    pub fn locate(&mut self, file: Arc<str>, origin: Origin) {
        self.source.file = file;
        self.source.origin = origin;
    }

    pub fn origin(&self) -> Origin {
        self.source.origin
    }

    pub fn file(&self) -> &Arc<str> {
        &self.source.file
    }

    /// How many games and lines the chunk holds.
    pub fn extent(&self) -> Origin {
        self.extent
    }

    /// `number` counts only the games of this chunk that have records.
    #[inline]
    fn record<'b>(&'b self, entry: &'b Entry, number: u64) -> Record<'b> {
        let left_out = entry.built.as_ref().map_or(0, |built| built.left_out_before);
        Record::new(&self.source, entry, &self.lexer.parts, number + left_out)
    }

    /// The first game at or after the entry `from`, which has `games` before it in the chunk.
    pub fn game_from(&self, from: usize, games: u64) -> Option<(usize, Record<'_>)> {
        let index = from + self.entries.get(from..)?.iter().position(|entry| entry.is_game)?;
        Some((index, self.record(&self.entries[index], self.source.origin.games + games + 1)))
    }

    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        let games = self.entries.iter().filter(|entry| entry.is_game);
        games.zip(self.source.origin.games + 1..).map(|(entry, number)| self.record(entry, number))
    }

    /// Everything in the chunk, in order.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let raw = self.source.raw();
        let mut number = self.source.origin.games;
        let mut done = 0;
        let items = self.entries.iter().flat_map(move |entry| {
            let gap = &raw[mem::replace(&mut done, entry.raw.end)..entry.raw.start];
            number += u64::from(entry.is_game);
            let item = if entry.is_game {
                Item::Game(self.record(entry, number))
            } else {
                Item::Stray {
                    raw: &raw[entry.raw.clone()],
                    text: &self.source.text[entry.text.clone()],
                    place: self.source.place_of(entry),
                }
            };
            [Item::Gap(gap), item]
        });
        items.chain([Item::Gap(&raw[self.entries.last().map_or(0, |entry| entry.raw.end)..])])
    }

    /// How many of its records hold no game that could be read.
    pub fn bad_records(&self) -> u64 {
        if self.lexer.parts.syntax_errors.is_empty() {
            return 0;
        }
        self.records().filter(|record| record.fatal_error().is_some()).count() as u64
    }

    /// Whether any text in the chunk is no game.
    pub fn has_strays(&self) -> bool {
        self.entries.len() as u64 + self.left_out > self.extent.games
    }
}
