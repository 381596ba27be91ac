//! The tags at the head of a game, and what a `[` means further on.

use memchr::memchr3;

use super::{GameLexer, GoesOn, MOST_TAGS};
use crate::game::{
    diagnostic::{Code, Span},
    record::{
        Known, Tag, TokenKind, grammar,
        space::{follows_blank_line, skip_space, starts_line},
    },
};

impl GameLexer<'_> {
    /// Reads tags up to the movetext.
    pub(super) fn tags(&mut self) -> GoesOn {
        loop {
            if self.takes_shortcuts() {
                self.fast_tags();
            }
            let at = skip_space(self.text, self.at);
            if self.text.get(at).is_some_and(u8::is_ascii_alphabetic) && self.label(at) {
                continue;
            }
            if self.text.get(at) != Some(&b'[') || self.text[at..].starts_with(b"[%") || self.breaks_off(self.at, at) {
                self.entry.movetext = self.at as u32;
                return true;
            }
            // A game may be tags alone. Then a name comes again: after a blank line, as a new Event, or with both players.
            let name = grammar::tag_start(&self.text[at..]).unwrap_or_default();
            let is_event = name.eq_ignore_ascii_case(b"Event")
                && self.parts.tags.last().is_some_and(|last| last.known != Some(Known::Event));
            let is_separated = self.tag_count() > 0 && follows_blank_line(self.text, at);
            if ((is_event || is_separated) && self.has_tag(name))
                || (is_separated && self.repeats_roster(at))
                || self.repeats_players(name, at)
            {
                self.entry.movetext = self.at as u32;
                return false;
            }
            let (tag, end) = match grammar::well_formed_tag(self.text, at) {
                Some((tag, end)) => (Some(tag), end),
                None => {
                    let (tag, end) = grammar::malformed_tag(self.text, at);
                    self.syntax_error(
                        Code::MalformedTag,
                        Span::new(at, end),
                        "this tag is not written as [Name \"value\"]",
                    );
                    (tag, self.past_wrapped_value(end))
                }
            };
            self.at = end;
            match tag {
                Some(_) if self.tag_count() >= MOST_TAGS => {
                    self.pass_limit(Code::GameTooLong, self.entry.tokens.start, "the game has more than 65,000 tags");
                }
                Some(tag) => self.push_tag(tag),
                None => {}
            }
        }
    }

    /// Takes a line such as `White: Ash` as a tag, unless the game has that tag already.
    #[cold]
    fn label(&mut self, at: usize) -> bool {
        let Some((tag, end)) = grammar::label(self.text, at) else { return false };
        if tag.known.is_some_and(|known| self.has_known(known))
            || !starts_line(self.text, at)
            || self.breaks_off(self.at, at)
        {
            return false;
        }
        self.syntax_error(Code::MalformedTag, Span::new(at, end), "this tag is not written as [Name \"value\"]");
        self.push_tag(tag);
        self.at = end;
        true
    }

    /// Mail wraps long tags. After one that is left open at `end`, a line that closes it is no movetext.
    fn past_wrapped_value(&mut self, end: usize) -> usize {
        let start = skip_space(self.text, end);
        if self.text[end - 1] == b']' || self.text.get(start) == Some(&b'[') || follows_blank_line(self.text, start) {
            return end;
        }
        let stop = memchr3(b'\n', b'\r', b'[', &self.text[start..]).map(|found| start + found);
        self.entry.unsettled |= stop.is_none();
        let line = self.text[start..stop.unwrap_or(self.text.len())].trim_ascii_end();
        if !line.ends_with(b"\"]") || self.breaks_off(end, start) {
            return end;
        }
        self.syntax_error(Code::StrayText, Span::new(start, start + line.len()), "a tag cannot go on in another line");
        start + line.len()
    }

    #[inline(always)]
    pub(super) fn tag_count(&self) -> usize {
        self.parts.tags.len() - self.entry.tags.start
    }

    #[inline(always)]
    pub(super) fn push_tag(&mut self, tag: Tag) {
        let index = self.tag_count() as u16;
        if let Some(known) = tag.known.filter(|&known| !self.has_known(known)) {
            self.entry.first_tags[known as usize] = index;
        }
        self.parts.tags.push(tag);
    }

    #[inline(always)]
    pub(super) fn has_known(&self, known: Known) -> bool {
        self.entry.first_tags[known as usize] != u16::MAX
    }

    /// Whether the tag at `at` is one that this game has had, and both players follow again. Other tags that come
    /// twice were added by a second program, and so were the same players if the game's moves follow them.
    fn repeats_players(&self, name: &[u8], mut at: usize) -> bool {
        const FURTHEST: usize = 16;
        let is_repeat = Known::of(name).is_some_and(|known| self.has_known(known));
        if !is_repeat || self.parts.tags.last().is_some_and(|last| last.known == Known::of(name)) {
            return false;
        }
        // For White and for Black, whether the name is another than before.
        let mut differs = [None; 2];
        for _ in 0..FURTHEST {
            let Some((tag, end)) = grammar::well_formed_tag(self.text, at) else { break };
            for (side, known) in [Known::White, Known::Black].into_iter().enumerate() {
                if tag.known == Some(known) && self.has_known(known) {
                    let first =
                        self.parts.tags[self.entry.tags.start + usize::from(self.entry.first_tags[known as usize])];
                    differs[side].get_or_insert(self.text[first.value.range()] != self.text[tag.value.range()]);
                }
            }
            at = skip_space(self.text, end);
            if differs.contains(&None) && (follows_blank_line(self.text, at) || self.breaks_off(end, at)) {
                return false;
            }
        }
        match differs {
            [Some(false), Some(false)] => !self.text[at..].starts_with(b"1."),
            [white, black] => white.is_some() && black.is_some(),
        }
    }

    /// Looks only at the first tags, so that a game of very many takes linear time.
    fn has_tag(&self, name: &[u8]) -> bool {
        self.parts.tags[self.entry.tags.start..]
            .iter()
            .take(64)
            .any(|tag| self.text[tag.name.range()].eq_ignore_ascii_case(name))
    }

    /// Whether the tags from `at` up to a blank line have one of the standard's seven that this game has had.
    fn repeats_roster(&self, mut at: usize) -> bool {
        let mut events = 0;
        while let Some(name) = grammar::tag_start(&self.text[at..]) {
            let known = Known::of(name);
            if known.is_some_and(|known| Known::ROSTER.contains(&known)) && self.has_tag(name) {
                return true;
            }
            events += usize::from(known == Some(Known::Event));
            let end = grammar::tag_end(self.text, at);
            at = skip_space(self.text, end);
            // What lies in a third game must not decide, since a chunk may end there.
            if events > 1 || follows_blank_line(self.text, at) || self.breaks_off(end, at) {
                break;
            }
        }
        false
    }

    /// A `[` starts the next game, unless the tags were only interrupted or it starts no tag.
    pub(super) fn bracket(&mut self) -> GoesOn {
        let Some(name) = grammar::tag_start(&self.text[self.at..]) else {
            let nearby = &self.text[self.at..self.text.len().min(self.at + 256)];
            let closed =
                memchr3(b']', b'\n', b'\r', nearby).filter(|&found| nearby[found] == b']' && nearby[1] == b'%');
            self.stray(
                self.at + closed.map_or(1, |found| found + 1),
                "this bracket starts no tag, and is in no comment",
            );
            return true;
        };
        // Few interruptions are forgiven, so that looking back at them takes linear time.
        let so_far = &self.parts.tokens[self.entry.tokens.start..];
        let has_moves = so_far.len() > 64
            || so_far.iter().any(|token| matches!(token.kind, TokenKind::Move(_) | TokenKind::Variation(_)));
        if has_moves || self.tag_count() == 0 || self.has_tag(name) || name.eq_ignore_ascii_case(b"Event") {
            return false;
        }
        let words: Vec<_> =
            self.parts.tokens.extract_if(self.entry.tokens.start.., |token| token.kind != TokenKind::Comment).collect();
        if let (Some(first), Some(last)) = (words.first(), words.last()) {
            self.syntax_error(
                Code::StrayText,
                Span { end: last.span.end, ..first.span },
                "this text stands between two tags",
            );
        }
        self.number = 0;
        self.last_move = None;
        self.searched = self.entry.tokens.start;
        self.tags()
    }
}
