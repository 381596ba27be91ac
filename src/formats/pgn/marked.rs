//! A game as it was written, with a comment at each hit of a search.

use super::write::end_source;
use crate::{
    formats::write::style::StyledGame,
    game::record::TokenKind,
    query::{Finder, Needs},
};

/// Appends the game if it has hits, and says how many it has.
pub(crate) fn write_marked(out: &mut String, styled: &StyledGame<'_, '_>, finder: &Finder) -> u64 {
    let record = &styled.game.record;
    let mut marks = Vec::new();
    finder.hits(styled.game, Needs::default(), |ply, _| {
        // A move's glyphs stay next to it. Those after the end of its variation are another move's.
        let last_glyph = |token: usize| {
            record.tokens[token + 1..]
                .iter()
                .take(ply.cursor().nags().count())
                .take_while(|next| matches!(next.kind, TokenKind::Nag(_)))
                .last()
        };
        marks.push(ply.token().map(|token| last_glyph(token).unwrap_or(&record.tokens[token]).span.end as usize));
    });
    if marks.is_empty() {
        return 0;
    }
    // A style changes only the tags, so the source ends with the record's own movetext.
    styled.push_source(out);
    out.truncate(out.len() - record.movetext().len());
    let mut done = record.text.len() - record.movetext().len();
    for mark in &marks {
        match *mark {
            None if record.movetext().is_empty() => out.push_str("\n\n{match}"),
            None => out.push_str("{match} "),
            Some(end) => out.extend([&record.text[std::mem::replace(&mut done, end)..end], " {match}"]),
        }
    }
    out.push_str(&record.text[done..]);
    end_source(out, record);
    marks.len() as u64
}
