//! How a game is styled for any format: its letters, its notes, and the tags that it gains.

use std::borrow::Cow;

use crate::{
    game::{
        diagnostic::Code,
        move_writer::MoveWriter,
        record::{Known, Notes, Strip, has_any, push_tag, stripped},
        replay::Game,
    },
    rules::{
        notation::{language::Language, result},
        play::{Notation, Spelling},
        ruleset::{Alphabet, Ruleset, Rulesets, headers::Headers},
    },
    words::{option, setting},
};

#[derive(Debug, Default)]
pub(crate) struct Style {
    pub letters: OutputLetters,
    pub notation: Notation,
    pub strip: Vec<Strip>,
    /// Adds the tags that make a game of a user's ruleset stand alone.
    pub embed_rules: bool,
}

/// The piece letters to write. A game whose ruleset lacks them gets the ruleset's own.
#[derive(Clone, Debug, Default)]
pub(crate) enum OutputLetters {
    /// The alphabet that each record uses.
    #[default]
    Unchanged,
    Alphabet(String),
    Language(&'static Language),
}

impl Style {
    /// Whether it leaves every game as it is.
    pub fn is_plain(&self) -> bool {
        matches!(self, Style { letters: OutputLetters::Unchanged, notation: Notation::San, strip, embed_rules: false } if strip.is_empty())
    }

    /// The option that cannot be applied to a game, and why.
    pub fn unapplied(&self, game: &Game<'_>) -> Option<(String, String)> {
        let hides_variations = || game.has(Code::UnclosedVariation);
        if self.strip.contains(&Strip::Variations) && hides_variations() {
            return Some((setting("strip", "variations"), "a variation is never closed".into()));
        }
        let respells = match (&self.letters, self.notation) {
            (OutputLetters::Unchanged, Notation::San) => return None,
            (OutputLetters::Unchanged, _) => "notation",
            _ => "letters",
        };
        let ruleset = match game.ruleset() {
            Some(ruleset) if game.is_valid() => ruleset,
            _ => return Some((option(respells), "the game is invalid, and is kept as written".into())),
        };
        if self.notation == Notation::Usi && !ruleset.spec.notation.sfen {
            return Some((option("notation"), format!("{} is not written in USI", ruleset.name())));
        }
        let lacking = match &self.letters {
            OutputLetters::Alphabet(name) if ruleset.names.alphabet(name).is_none() => name,
            OutputLetters::Language(language) if !language.is_english() => {
                let spelling = game.own_spelling()?;
                if spelling.in_language(ruleset, language).is_some() {
                    return None;
                }
                language.name
            }
            _ => return None,
        };
        Some((option(respells), format!("{} has no {lacking} letters", ruleset.name())))
    }
}

/// The last ruleset whose headers were worked out, by name.
pub(crate) type Embedded = Option<(String, Option<Headers>)>;

/// A game as it is to be written. An invalid one keeps its spelling.
pub(crate) struct StyledGame<'g, 'a> {
    pub game: &'g Game<'a>,
    /// None for a game without a ruleset.
    pub spelling: Option<Spelling>,
    /// Whether that is the record's own spelling.
    pub keeps_spelling: bool,
    strip: &'g [Strip],
    /// Tags to set, or with no value to leave out.
    changes: Vec<(Known, Option<Cow<'g, str>>)>,
}

impl<'g, 'a: 'g> StyledGame<'g, 'a> {
    /// `declares_rules` is for a format that has only tags to tell a game's rules by.
    pub fn new(
        game: &'g Game<'a>,
        style: &'g Style,
        declares_rules: bool,
        embedded: &'g mut Embedded,
    ) -> StyledGame<'g, 'a> {
        let mut styled = StyledGame {
            game,
            spelling: game.own_spelling(),
            keeps_spelling: true,
            strip: &style.strip,
            changes: Vec::new(),
        };
        let Some(ruleset) = game.ruleset() else { return styled };
        let mut headers = None;
        if style.embed_rules && !ruleset.from_headers && (declares_rules || game.is_valid()) {
            embedded.take_if(|(name, _)| name != ruleset.name());
            headers = embedded.get_or_insert_with(|| (ruleset.name().into(), Headers::of(ruleset))).1.as_ref();
        }
        if !ruleset.from_headers {
            if declares_rules || headers.is_some() {
                styled.declare(ruleset);
            }
            styled.define(headers);
        }
        if !game.is_valid() {
            return styled;
        }
        styled.keep_result();
        let own = ruleset.names.own_alphabet();
        let alphabet = match &style.letters {
            // Headers name each piece by its own letter.
            _ if headers.is_some() => Some(own),
            OutputLetters::Unchanged => None,
            OutputLetters::Alphabet(name) => Some(ruleset.names.alphabet(name).unwrap_or(own)),
            OutputLetters::Language(_) => Some(own),
        };
        styled.keeps_spelling = alphabet.is_none() && style.notation == Notation::San;
        if let Some(alphabet) = alphabet {
            styled.respell(ruleset, alphabet, &style.letters);
        }
        if let Some(spelling) = &mut styled.spelling {
            let is_apt = style.notation != Notation::Usi || ruleset.spec.notation.sfen;
            spelling.notation = if is_apt { style.notation } else { Notation::San };
            if style.notation == Notation::Descriptive {
                spelling.king_sides = game.king_sides();
                // The same text would replay from the usual position too, as the game's mirror image.
                if game.reading.start != 0
                    && let Some(start) = game.start()
                {
                    styled.changes.extend([(Known::SetUp, Some("1".into())), (Known::Fen, Some(start.fen().into()))]);
                }
            }
        }
        if let Some(opening) = game.opening {
            styled.changes.extend([
                (Known::Eco, Some(opening.eco.as_str().into())),
                (Known::Opening, Some(opening.name.as_str().into())),
            ]);
            // They refined the name that is replaced.
            styled.changes.extend([Known::Variation, Known::SubVariation].map(|tag| (tag, None)));
        }
        styled
    }

    /// With the tags of a game that starts at another position.
    pub fn starting_at(&self, fen: String) -> StyledGame<'g, 'a> {
        let own = [(Known::SetUp, Some("1".into())), (Known::Fen, Some(fen.into())), (Known::PlyCount, None)];
        let kept = self.changes.iter().filter(|(tag, _)| own.iter().all(|(other, _)| tag != other)).cloned();
        StyledGame { changes: kept.chain(own.clone()).collect(), ..*self }
    }

    /// Writers end the moves with one of the standard's four markers, so the tag must say whatever more that said.
    fn keep_result(&mut self) {
        let record = &self.game.record;
        if let Some((marker, _)) = record.marker().filter(|(marker, _)| marker.is_unusual())
            && let Some(result) = marker.result.filter(|_| marker.result == record.written_result())
            && record.value(Known::Result).and_then(|text| result::tag_value(&text)?.result) != Some(result)
        {
            self.changes.push((Known::Result, Some(result.to_string().into())));
        }
    }

    /// Has the moves and the FEN tag written in other letters.
    fn respell(&mut self, ruleset: &Ruleset, alphabet: &Alphabet, letters: &OutputLetters) {
        let spelling = Spelling::new(ruleset, alphabet, self.spelling.map_or(1, |spelling| spelling.first_rank));
        self.spelling = match letters {
            OutputLetters::Language(language) if !language.is_english() => {
                spelling.in_language(ruleset, language).or(Some(spelling))
            }
            _ => Some(spelling),
        };
        if ruleset.names.alphabets.len() > 1
            && let Some(fen) = self.game.record.value(Known::Fen)
        {
            self.changes.push((Known::Fen, Some(spelling.respelled_fen(ruleset, &fen).into())));
        }
    }

    /// Makes the tags name the rules that the game was replayed under.
    fn declare(&mut self, ruleset: &'g Ruleset) {
        let record = &self.game.record;
        let is_declared = match record.value(Known::Variant) {
            Some(variant) => ruleset.answers_to(&variant),
            None if ruleset.name() == Rulesets::USUAL => true,
            // Other programs do not know the Game tag, but it is enough to leave an invalid game alone.
            None => !self.game.is_valid() && record.value(Known::Game).is_some_and(|game| ruleset.answers_to(&game)),
        };
        if !is_declared {
            self.changes.push((Known::Variant, Some(ruleset.name().into())));
        }
    }

    /// Sets the tags that define rules. Any that the game had were overridden, and must not come back to life.
    fn define(&mut self, headers: Option<&'g Headers>) {
        let record = &self.game.record;
        let values = headers
            .map_or(["", "", ""], |headers| [&headers.family, &headers.pieces, &headers.rules].map(String::as_str));
        for (tag, value) in [Known::VariantFamily, Known::VariantMen, Known::VariantRules].into_iter().zip(values) {
            if !value.is_empty() || record.known(tag).is_some() {
                self.changes.push((tag, Some(value).filter(|value| !value.is_empty()).map(Cow::from)));
            }
        }
    }

    /// Appends the game's text as it was written, but for the tags that change and the notes that are stripped.
    pub fn push_source(&self, out: &mut String) {
        let record = &self.game.record;
        if self.changes.is_empty() {
            return out.push_str(&self.without_notes(record.text));
        }
        let (tags, movetext) = record.text.split_at(record.movetext_start());
        let start = out.len();
        let mut done = 0;
        for tag in record.tags.iter().filter(|tag| tag.known.is_some_and(|known| self.change(known).is_some())) {
            let range = record.tag_range(tag);
            out.push_str(tags[done..range.start].trim_end());
            done = range.end;
        }
        out.push_str(&tags[done..]);
        if out.len() > start {
            out.push('\n');
        }
        for (tag, value) in &self.changes {
            if let Some(value) = value {
                push_tag(out, tag.name(), value);
            }
        }
        out.extend(["\n", movetext.trim_start_matches(['\r', '\n'])]);
        if self.strips() {
            let written = out.split_off(start);
            out.push_str(&self.without_notes(&written));
        }
    }

    /// Text of the game as it was written, but for the notes that are stripped.
    pub fn without_notes<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.strips() { stripped(text, self.strip).into() } else { text.into() }
    }

    /// The tag's new value, if the style sets one or leaves it out.
    #[inline]
    pub fn change(&self, tag: Known) -> Option<Option<&str>> {
        self.changes.iter().find(|(changed, _)| *changed == tag).map(|(_, value)| value.as_deref())
    }

    /// Each tag's name and value, in the file's order, and then the new ones.
    #[inline]
    pub fn tags(&self) -> impl Iterator<Item = (Option<Known>, &str, Cow<'_, str>)> {
        let record = &self.game.record;
        let kept = record.tags.iter().filter_map(|tag| {
            let value = match tag.known.and_then(|known| self.change(known)) {
                // Only the first of a repeated tag gets the new value. The others are left out.
                Some(changed) if tag.known.and_then(|known| record.known(known)) == Some(tag) => changed?.into(),
                Some(_) => return None,
                None => tag.value(record.text),
            };
            Some((tag.known, tag.name(record.text), value))
        });
        let added = self.changes.iter().filter(|(tag, _)| record.known(*tag).is_none());
        kept.chain(added.filter_map(|(tag, value)| Some((Some(*tag), tag.name(), value.as_deref()?.into()))))
    }

    /// The movetext as it is written, if that is one numbered line with nothing to correct or change.
    pub fn faultless_line(&self) -> Option<&'a str> {
        let game = self.game;
        let text = self.game.record.movetext();
        let is_line = text.starts_with("1. ") && memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_none();
        (is_line
            && self.keeps_spelling
            && self.strip.is_empty()
            && game.diagnostics().is_empty()
            && game.is_canonical())
        .then_some(text)
    }

    /// The words of the only note, if that is a comment that has none of `awkward` and stays as it is.
    #[inline(always)]
    pub fn lone_comment<const N: usize>(&self, notes: Notes<'_>, awkward: [u8; N]) -> Option<&'a str> {
        if self.strips() {
            return None;
        }
        let words = self.game.record.comment(notes.lone_comment()?);
        (!has_any(words.as_bytes(), awkward)).then_some(words)
    }

    #[inline]
    pub fn nags(&self, notes: Notes<'_>) -> impl Iterator<Item = u8> {
        notes.nags().filter(|_| !self.strip.contains(&Strip::Nags))
    }

    #[inline]
    pub fn comments(&self, notes: Notes<'_>) -> impl Iterator<Item = Cow<'a, str>> {
        notes.comments().filter_map(|token| Strip::comment(self.strip, self.game.record.comment(token)))
    }

    #[inline]
    pub fn strips(&self) -> bool {
        !self.strip.is_empty()
    }

    pub fn keeps_variations(&self) -> bool {
        !self.strip.contains(&Strip::Variations)
    }

    /// At the game's start, if it has one.
    pub fn move_writer(&self) -> Option<MoveWriter<'_>> {
        MoveWriter::new(self.game, self.spelling.as_ref()?, self.keeps_spelling)
    }
}
