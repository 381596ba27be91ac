//! PGN in the standard's export format, except that comments are never rewrapped and tags
//! beyond the roster keep their order.

use std::borrow::Cow;

use crate::{
    formats::write::style::StyledGame,
    game::{
        cursor::Cursor,
        move_writer::MoveWriter,
        record::{GAME_BREAK, Known, Notes, Record, Tag, fits_in_braces, push_tag},
    },
    rules::{
        board::{Color, Outcome, PlayStatus},
        notation::result,
    },
};

/// The standard's longest line.
const WIDTH: usize = 79;

pub(crate) fn write_game(out: &mut String, styled: &StyledGame<'_, '_>) {
    let game = styled.game;
    let record = &styled.game.record;
    if !game.is_valid() {
        styled.push_source(out);
        return end_source(out, record);
    }
    write_tags(out, styled, result_tags(styled));
    out.push('\n');
    write_movetext(out, styled, WIDTH);
    out.push_str("\n\n");
}

/// Appends the rest of a line as a game of its own. It has the game's result only if it leads there.
pub(crate) fn write_rest(out: &mut String, styled: &StyledGame<'_, '_>, cursor: &Cursor<'_>, is_variation: bool) {
    let Some(mut spelling) = styled.spelling else { return };
    spelling.first_rank = 1;
    let board = cursor.board();
    let styled = &styled.starting_at(spelling.respelled_fen(board.ruleset(), &board.fen()));
    let has_result = !is_variation && styled.game.is_valid();
    write_tags(out, styled, if has_result { result_tags(styled) } else { (Outcome::marker(None).into(), None) });
    out.push('\n');
    let mut writer = Writer::new(out, styled, WIDTH);
    writer.moves(&mut MoveWriter::at(cursor.clone(), &spelling));
    writer.finish(styled.game.result().filter(|_| has_result));
    out.push_str("\n\n");
}

/// The Result tag, and a Termination tag to add.
type ResultTags<'s> = (Cow<'s, str>, Option<&'static str>);

/// Appends the Seven Tag Roster, and then the other tags in their own order.
fn write_tags(out: &mut String, styled: &StyledGame<'_, '_>, (result, termination): ResultTags<'_>) {
    let game = styled.game;
    let record = &game.record;
    let is_in_roster = |known: Option<Known>| known.is_some_and(|known| Known::ROSTER.contains(&known));
    let first_of = |tag: &Tag| record.known(tag.known?);
    let has_repeats = record.tags.iter().any(|tag| first_of(tag).is_some_and(|first| first.name != tag.name));
    // Repeats stay with the first of their name, since further down they could start another game.
    let push_repeats = |out: &mut String, name| {
        if has_repeats {
            let repeats = styled.tags().filter(|&(known, ..)| known == Some(name)).skip(1);
            for (_, name, value) in repeats {
                push_tag(out, name, &value);
            }
        }
    };
    for name in Known::ROSTER {
        let value = if name == Known::Result { Some(result.as_ref().into()) } else { record.value(name) };
        push_tag(out, name.name(), value.as_deref().unwrap_or(name.unknown()));
        push_repeats(out, name);
    }
    if let Some(termination) = termination {
        push_tag(out, Known::Termination.name(), termination);
    }
    let mut lacks_set_up = record.known(Known::SetUp).is_none() && styled.change(Known::SetUp).is_none();
    let mut written = Vec::new();
    for (known, name, value) in styled.tags().filter(|&(known, ..)| !is_in_roster(known)) {
        let repeatable = if has_repeats { known } else { None };
        if repeatable.is_some_and(|known| written.contains(&known)) {
            continue;
        }
        if known == Some(Known::Fen) && std::mem::take(&mut lacks_set_up) {
            push_tag(out, Known::SetUp.name(), "1");
        }
        push_tag(out, name, &value);
        if let Some(known) = repeatable {
            push_repeats(out, known);
            written.push(known);
        }
    }
}

/// Other programs do not read `+/-`, so it is written `1-0` wherever that
/// second tag can say the rest. Any other result that the standard has no spelling for stays as it is.
fn result_tags<'s>(styled: &'s StyledGame<'_, '_>) -> ResultTags<'s> {
    let record = &styled.game.record;
    let plain = Cow::from(Outcome::marker(styled.game.result()));
    let written = styled.change(Known::Result).flatten().map(Cow::from).or_else(|| record.value(Known::Result));
    let Some(written) = written.filter(|text| text != "*") else { return (plain, None) };
    match result::tag_value(&written) {
        Some(marker) if marker.outcome().is_none() => (written, None),
        Some(marker) if marker.is_unusual() => match record.value(Known::Termination) {
            None => (plain, Some(result::FORFEIT)),
            Some(text) if result::play_in_termination(&text) == Some(PlayStatus::Forfeited) => (plain, None),
            Some(_) => (written, None),
        },
        Some(_) => (plain, None),
        None => (written, None),
    }
}

/// Ends a game that was copied as it was written, so that the next cannot seem to continue it.
pub(super) fn end_source(out: &mut String, record: &Record<'_>) {
    if record.marker().is_none() {
        out.extend(["\n", GAME_BREAK]);
    }
    out.push_str("\n\n");
}

/// Appends the moves, notes and result, in lines of at most `width` bytes where comments allow.
pub(crate) fn write_movetext(out: &mut String, styled: &StyledGame<'_, '_>, width: usize) {
    let game = styled.game;
    let moves = if game.is_valid() { styled.move_writer() } else { None };
    let Some(mut moves) = moves else {
        return out.push_str(&styled.without_notes(game.record.movetext()));
    };
    // Most rows of a table need no line breaks and have no notes, and this is much quicker.
    if width == usize::MAX
        && moves.turn() == Color::White
        && let Some(words) = moves.bare_words()
    {
        for (ply, word) in (0..).zip(words) {
            if ply % 2 == 0 {
                push_number(out, moves.move_number() + ply / 2);
                out.push_str(". ");
            }
            game.record.push_slice::<8>(out, word);
            out.push(' ');
        }
        return out.push_str(Outcome::marker(game.result()));
    }
    let mut writer = Writer::new(out, styled, width);
    writer.line(&mut moves);
    writer.finish(game.result());
}

/// Appends a comment: in braces, or where its words would break out of them, after semicolons.
#[inline]
pub(crate) fn push_comment(out: &mut String, words: &str) {
    if fits_in_braces(words) {
        out.extend(["{", words, "}"]);
    } else {
        for line in words.split(['\r', '\n']).filter(|line| !line.is_empty()) {
            out.extend([";", line, "\n"]);
        }
    }
}

/// Appends a move number. Up to two digits are quicker pushed than copied.
#[inline(always)]
fn push_number(out: &mut String, number: u32) {
    let digit = |value: u32| char::from(b'0' + (value % 10) as u8);
    match number {
        0..10 => {}
        10..100 => out.push(digit(number / 10)),
        _ => out.push_str(itoa::Buffer::new().format(number / 10)),
    }
    out.push(digit(number));
}

struct Writer<'w, 'g, 'a> {
    out: &'w mut String,
    styled: &'w StyledGame<'g, 'a>,
    width: usize,
    line_start: usize,
    word_start: usize,
    /// Whether the next word follows with no space, as after `(`.
    is_joined: bool,
}

impl<'w, 'g, 'a> Writer<'w, 'g, 'a> {
    fn new(out: &'w mut String, styled: &'w StyledGame<'g, 'a>, width: usize) -> Self {
        Writer { line_start: out.len(), word_start: out.len(), is_joined: true, out, width, styled }
    }

    fn finish(mut self, result: Option<Outcome>) {
        self.word().push_str(Outcome::marker(result));
        self.wrap();
    }

    /// Starts a word.
    #[inline(always)]
    fn word(&mut self) -> &mut String {
        if !std::mem::take(&mut self.is_joined) {
            self.wrap();
            self.out.push(' ');
            self.word_start = self.out.len();
        }
        self.out
    }

    /// Moves the last word to a new line if it has overrun this one.
    #[inline(always)]
    fn wrap(&mut self) {
        if self.out.len() - self.line_start > self.width && self.word_start > self.line_start {
            self.break_line();
        }
    }

    #[inline(never)]
    fn break_line(&mut self) {
        self.out.replace_range(self.word_start - 1..self.word_start, "\n");
        self.line_start = self.word_start;
    }

    fn line(&mut self, moves: &mut MoveWriter<'_>) {
        self.notes(moves.notes(), None);
        self.moves(moves);
    }

    fn moves(&mut self, moves: &mut MoveWriter<'_>) {
        let mut needs_number = true;
        while moves.has_move() {
            let is_white = moves.turn() == Color::White;
            if is_white || needs_number {
                let out = self.word();
                push_number(out, moves.move_number());
                if is_white { out.push('.') } else { out.push_str("...") }
            }
            let before = moves.branch();
            moves.write(self.word());
            let notes = moves.notes();
            let record = &self.styled.game.record;
            if notes.is_empty() {
                needs_number = false;
            } else if let Some(words) = self.styled.lone_comment(notes, *b"{}") {
                let out = self.word();
                out.push('{');
                record.push_slice::<32>(out, words);
                out.push('}');
                needs_number = true;
            } else {
                needs_number = self.notes(notes, before.as_deref());
            }
        }
    }

    /// Writes NAGs, comments and variations. Says whether there was a comment or a variation, after which a black move
    /// is numbered.
    fn notes(&mut self, notes: Notes<'_>, before: Option<&MoveWriter<'_>>) -> bool {
        let styled = self.styled;
        let mut interrupts = false;
        for nag in styled.nags(notes) {
            self.word().extend(["$", itoa::Buffer::new().format(nag)]);
        }
        for words in styled.comments(notes) {
            interrupts = true;
            push_comment(self.word(), &words);
            if let Some(last_break) = memchr::memrchr(b'\n', &self.out.as_bytes()[self.word_start..]) {
                self.wrap();
                self.line_start = self.word_start + last_break + 1;
                self.is_joined = self.line_start == self.out.len();
            }
        }
        if let Some(before) = before
            && styled.keeps_variations()
        {
            for mut variation in before.variations() {
                interrupts = true;
                self.word().push('(');
                self.is_joined = true;
                self.line(&mut variation);
                self.out.push(')');
                self.is_joined = false;
            }
        }
        interrupts
    }
}
