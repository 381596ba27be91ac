//! KIF in UTF-8, as Kakinoki's programs lay it out.

use unicode_width::UnicodeWidthStr;

use super::grammar::{self, Line};
use crate::{
    formats::{
        shogi::{
            ending::Ending,
            headers,
            printed::print,
            transcript::{self, Remarks, Spelled, Transcript},
        },
        write::style::StyledGame,
    },
    rules::{board::Color, notation::script::Script},
    words::time_of_day,
};

/// What each game starts with.
pub(in crate::formats::shogi) const FIRST_LINE: &str = "#KIF version=2.0 encoding=UTF-8\n";

/// How many columns a move takes before its time.
const MOVE_WIDTH: usize = 13;

pub(crate) fn write_game(out: &mut String, styled: &StyledGame<'_, '_>) {
    let Some(start) = transcript::start(styled) else { return };
    let main = Transcript::main(styled, start.clone(), Script::Kif);
    let (ending, unsaid) = main.ending(styled, |_| true);
    let handicap = start.handicap();
    let sides =
        if handicap.is_some() && start.turn == Color::Black { ["下手", "上手"] } else { ["先手", "後手"] };

    out.push_str(FIRST_LINE);
    let (players, others): (Vec<_>, Vec<_>) = headers::of_game(styled, Script::Kif, &unsaid)
        .into_iter()
        .partition(|(key, _)| matches!(&**key, "先手" | "後手"));
    for (key, value) in &others {
        // A tag's name may look like the start of some other line.
        let is_key = key != "手合割" && grammar::line(&format!("{key}：")) == Some(Line::Header(key, ""));
        out.extend([
            if is_key { "" } else { "_" },
            key,
            if key.ends_with("の持駒") { "_：" } else { "：" },
            value,
            "\n",
        ]);
    }
    match handicap {
        Some(name) => out.extend(["手合割：", name, "\n"]),
        None => out.extend([print(&start, Script::Kif, None).as_str(), start.turn.pick("", "後手番\n")]),
    }
    out.extend(players.iter().map(|(key, name)| format!("{}：{name}\n", sides[usize::from(key == "後手")])));
    out.push_str("手数----指手---------消費時間--\n");

    let totals = write_moves(out, &main, 1, [0; 2]);
    let winner = styled.game.result().and_then(|outcome| outcome.winner());
    out.extend(ending.map(|ending| format!("{:>4} {}\n", main.moves.len() + 1, ending.words[0])));
    out.extend(
        summary(ending, winner.map(|winner| sides[winner.index()]))
            .map(|words| format!("まで{}手で{words}\n", main.moves.len())),
    );
    write_variations(out, styled, &main, 1, &totals);
}

fn summary(ending: Option<&Ending>, winner: Option<&str>) -> Option<String> {
    winner.map(|winner| format!("{winner}の勝ち")).or_else(|| Some(ending?.words[0].into()))
}

/// `first` is the number of the line's first move. Gives the seconds that the two sides had used before each move.
fn write_moves(out: &mut String, line: &Transcript<'_>, first: usize, mut used: [u64; 2]) -> Vec<[u64; 2]> {
    write_remarks(out, &line.introduction);
    let mut totals = Vec::new();
    for (number, Spelled { text, remarks, variations }) in (first..).zip(&line.moves) {
        totals.push(used);
        let time = remarks.elapsed.as_ref().map(|&(seconds, _)| {
            used[number % 2] += seconds;
            let padding = " ".repeat(MOVE_WIDTH.saturating_sub(text.width()));
            format!(
                "{padding}({:>2}:{:02}/{})",
                seconds / 60,
                seconds % 60,
                time_of_day(used[number % 2].cast_signed())
            )
        });
        *out +=
            &format!("{number:>4} {text}{}{}\n", time.unwrap_or_default(), if variations.is_some() { "+" } else { "" });
        write_remarks(out, remarks);
    }
    totals
}

fn write_remarks(out: &mut String, remarks: &Remarks) {
    out.extend(remarks.lines.iter().flat_map(|line| ["*", line, "\n"]));
    out.extend(remarks.bookmarks.iter().flat_map(|name| ["&", name, "\n"]));
}

/// The last move's come first, since each branches from the latest line that has its number.
fn write_variations(
    out: &mut String,
    styled: &StyledGame<'_, '_>,
    line: &Transcript<'_>,
    first: usize,
    totals: &[[u64; 2]],
) {
    for (index, spelled) in line.moves.iter().enumerate().rev() {
        let Some((variations, start)) = &spelled.variations else { continue };
        let number = first + index;
        for &variation in variations {
            let variation = Transcript::variation(styled, variation, start.clone());
            if variation.moves.is_empty() {
                continue;
            }
            *out += &format!("\n変化：{number}手\n");
            let totals = write_moves(out, &variation, number, totals[index]);
            out.extend(
                variation.last_word.iter().map(|words| format!("{:>4} {words}\n", number + variation.moves.len())),
            );
            write_variations(out, styled, &variation, number, &totals);
        }
    }
}
