//! Lines of USI or SFEN, each a game. `grammar/usi.ebnf` writes them down.

use std::io;

use nom::{
    Offset, Parser,
    branch::alt,
    bytes::complete::{tag, take_until},
    combinator::{eof, opt, rest, value},
    sequence::{delimited, preceded},
};

use super::{
    Parsed,
    ending::Ending,
    gap,
    grid::SHOGI,
    moves::add_unreadable,
    records::{Records, lines},
};
use crate::{
    formats::{
        assembly::Fault,
        input::Stream,
        read::{
            chunker,
            raw_chunk::{RawChunks, ReaderSettings},
        },
    },
    game::{diagnostic::Code, record::Builder},
    rules::{
        board::{Color, Outcome},
        notation::{fen, script::Script, usi::usi, whole},
    },
    words::excerpt,
};

/// Its first line starts with one of USI's words, or with an SFEN of nine files and ranks.
pub(crate) fn recognises(head: &[u8]) -> bool {
    let first = lines(head).find(|line| line[0] != b'#').map(String::from_utf8_lossy).unwrap_or_default();
    let is_shogi =
        |sfen| fen::of_sfen(sfen).is_some_and(|text| fen::parse(&text).is_ok_and(|fen| fen.size() == (9, 9)));
    start(&first).is_ok_and(|(_, sfen)| sfen.is_none_or(is_shogi))
}

pub(crate) fn open<'a>(stream: Stream<'a>, settings: &ReaderSettings) -> io::Result<RawChunks<'a>> {
    let starts = |text: &[u8]| lines(text).map(|line| text.offset(line)).collect();
    Ok(chunker::chunks(Records { name: "USI", script: Script::Usi, starts, build }, stream.bytes, settings.chunk_size))
}

/// All before the moves. Gives the SFEN, or None for the usual start.
fn start(input: &str) -> Parsed<'_, Option<&str>> {
    let sfen = preceded(opt((tag("sfen"), gap)), alt((take_until("moves"), rest))).map(|sfen: &str| Some(sfen.trim()));
    let end = (gap, alt((tag("moves"), eof)));
    delimited(opt((tag("position"), gap)), alt((value(None, tag("startpos")), sfen)), end).parse(input)
}

fn build(line: &str, record: &mut Builder<'_>) -> Result<(), Fault> {
    let no_position = || Fault::new(0, "it starts with neither `startpos` nor an SFEN");
    let (moves, sfen) = start(line).map_err(|_| no_position())?;
    let mut turn = Color::White;
    record.tag("Variant", SHOGI.name());
    if let Some(sfen) = sfen {
        let text = fen::of_sfen(sfen).ok_or_else(no_position)?;
        turn = fen::parse(&text).ok().and_then(|fen| fen.turn).unwrap_or(turn);
        record.at_slice(sfen).tag("SetUp", "1").tag("FEN", &text).written_as(sfen);
    }
    let mut words = Vec::from_iter(moves.split_whitespace());
    let ending = match words.last() {
        Some(&"resign") => Ending::named("resignation"),
        Some(&"win") => Ending::named("declaration"),
        _ => None,
    };
    if let Some(ending) = ending {
        words.pop();
        record.tag("Termination", ending.name);
    }
    let outcome = ending.and_then(|ending| ending.outcome(if words.len().is_multiple_of(2) { turn } else { !turn }));
    record.tag("Result", Outcome::marker(outcome));
    for word in words {
        if whole(usi, word).is_some() {
            record.mv(word);
        } else {
            add_unreadable(word, record)
                .fault(Code::UnreadableMove, format!("`{}` is not a move of USI", excerpt(word)));
        }
    }
    record.result(outcome);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::notation::ebnf::Grammar;

    #[test]
    fn the_parsers_take_what_the_grammar_makes() {
        let grammar = Grammar::new(
            include_str!("../../../grammar/usi.ebnf"),
            &[("the ranks of a FEN", &["4k4/9/9/9/9/9/9/9/+P3K4"])],
        );
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let line = grammar.generate("game", &mut random).text;
            let (moves, sfen) = start(&line).unwrap();
            assert!(sfen.is_none_or(|sfen| fen::of_sfen(sfen).is_some()), "{line}");
            assert!(
                moves.split_whitespace().all(|word| whole(usi, word).is_some() || ["resign", "win"].contains(&word)),
                "{line}"
            );
        }
    }
}
