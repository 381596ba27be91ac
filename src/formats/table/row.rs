//! Builds the game that a row of a games table stands for.

use std::{borrow::Cow, collections::HashSet};

use super::{layout::Layout, titles::tag_titled};
use crate::{
    formats::json::values::{self, PendingTag},
    game::{
        date::Date,
        record::{Batch, Builder, Known, leading_tags, starts_moves, starts_with_tag},
    },
    query::{Field, Value},
    rules::{
        board::{GameResult, Outcome},
        notation::result,
    },
};

/// The text of a cell, and where it lies as [`Builder::at`] takes it.
#[derive(Clone, Default)]
pub(crate) struct InputCell<'a> {
    pub text: Cow<'a, str>,
    pub at: usize,
}

/// Notes what the first row of a batch does not yield, if a column that is not understood may hold it.
pub(crate) fn note_doubts(layout: &Layout, cells: &[InputCell<'_>], batch: &mut Batch) {
    if batch.has_records() {
        return;
    }
    let moves = moves_column(layout, cells).map(|column| cells[column].text.trim());
    let is_whole_game = moves.is_some_and(|moves| starts_with_tag(moves.as_bytes()));
    // An empty cell says nothing of the other rows.
    let may_have_moves =
        moves.is_some() || layout.moves.iter().any(|&column| cells.get(column).is_none_or(|cell| cell.text.is_empty()));
    let ends_in_result = moves.and_then(|moves| result::tag_value(moves.rsplit(' ').next()?)).is_some();
    let yielded = [
        ("players", layout.has(&Field::White) || layout.has_tag(Known::Red)),
        ("result", layout.has(&Field::Result) || ends_in_result || (may_have_moves && moves.is_none())),
        ("moves", may_have_moves),
    ];
    let missing: Vec<_> = yielded.into_iter().filter(|(_, is_yielded)| !is_yielded).map(|(name, _)| name).collect();
    // Positions have no players.
    if !is_whole_game
        && !layout.has_tag(Known::Fen)
        && let Some(doubt) = layout.doubt(&missing)
    {
        batch.note(doubt);
    }
}

/// Fills a record, or refuses it.
pub(crate) fn fill(layout: &Layout, cells: &[InputCell<'_>], record: &mut Builder<'_>) {
    if let Err(why) = try_fill(layout, &converted(layout, cells), record) {
        record.refuse(format!("this is no row of a games table: {why}"));
    }
}

/// The cells as their fields spell them: by the layout's conversions, and with a result in place of a winner.
fn converted<'s, 'c>(layout: &Layout, cells: &'s [InputCell<'c>]) -> Cow<'s, [InputCell<'c>]> {
    let mut cells = Cow::from(cells);
    for &(column, convert) in &layout.conversions {
        if let Some(text) = cells.get(column).and_then(|cell| convert(cell.text.trim())) {
            cells.to_mut()[column].text = text.into();
        }
    }
    let column =
        |wanted: Field| layout.columns.iter().take(cells.len()).position(|field| field.as_ref() == Some(&wanted));
    let halves = |field| match cells[column(field)?].text.trim() {
        "0" | "0.0" => Some(0),
        "0.5" | "0,5" | "½" => Some(1),
        _ => None,
    };
    // The field `result` cannot say that less than a point was given, but the points beside it can.
    if let Some(open) =
        column(Field::Result).filter(|&column| cells[column].text.trim() == "*" && !layout.has(&Field::Tags))
        && let Some((white, black)) = halves(Field::WhitePoints).zip(halves(Field::BlackPoints))
    {
        cells.to_mut()[open].text = GameResult::played(white, black).to_string().into();
        return cells;
    }
    let Some(result) = column(Field::Result).filter(|&column| result::tag_value(&cells[column].text).is_none()) else {
        return cells;
    };
    let winner = cells[result].text.trim();
    let names = |side: &str, player| {
        winner.eq_ignore_ascii_case(side) || column(player).is_some_and(|column| cells[column].text.trim() == winner)
    };
    let outcome = match (names("white", Field::White), names("black", Field::Black)) {
        (true, false) => Outcome::WhiteWins,
        (false, true) => Outcome::BlackWins,
        (false, false) if winner.eq_ignore_ascii_case("draw") => Outcome::Draw,
        _ => return cells,
    };
    cells.to_mut()[result].text = outcome.as_str().into();
    cells
}

/// The column that holds a row's moves: a whole game, or else the best that starts as moves do, or else the best that
/// is titled for them and holds no count.
fn moves_column(layout: &Layout, cells: &[InputCell<'_>]) -> Option<usize> {
    let text = |column: usize| cells.get(column).map_or("", |cell| cell.text.trim());
    let is_titled = |column: usize| layout.columns[column] == Some(Field::Movetext);
    let may_be_moves = |column| is_titled(column) && !text(column).bytes().all(|byte| byte.is_ascii_digit());
    let first = |test: &dyn Fn(usize) -> bool| layout.moves.iter().copied().find(|&column| test(column));
    match layout.moves[..] {
        [only] if may_be_moves(only) => Some(only),
        _ => first(&|column| starts_with_tag(text(column).as_bytes()))
            .or_else(|| first(&|column| starts_moves(text(column).as_bytes())))
            .or_else(|| first(&may_be_moves)),
    }
}

/// Whether a whole game that starts at move 1 stands beside a FEN from later on, such as its last position.
fn is_later_position(fen: &str, game: &str) -> bool {
    let Some((_, last_tag)) = leading_tags(game).last() else { return false };
    let fields: Vec<_> = fen.split_whitespace().collect();
    let is_at_start = fields.get(1) != Some(&"b") && fields.get(5).is_none_or(|&number| number == "1");
    let moves = game[last_tag.end..].trim_start();
    !is_at_start && moves.starts_with("1.") && !moves.starts_with("1..")
}

/// Whether a cell cannot give the field of its column, and so is kept as a tag.
fn is_left_over(field: &Field, title: &str, cell: &str) -> bool {
    match field {
        Field::Movetext => !cell.is_empty(),
        Field::Result => result::tag_value(cell).is_none() && !title.eq_ignore_ascii_case("result"),
        _ => false,
    }
}

fn try_fill(layout: &Layout, cells: &[InputCell<'_>], record: &mut Builder<'_>) -> Result<(), String> {
    // The text and the place of a field's first cell that is not empty.
    let cell = |wanted: Field| {
        let mut found = layout.columns.iter().zip(cells).filter(|(field, _)| field.as_ref() == Some(&wanted));
        found.find_map(|(_, cell)| Some((cell.text.trim(), cell.at)).filter(|(text, _)| !text.is_empty()))
    };
    let moves_column = moves_column(layout, cells);
    let moves = moves_column.map(|column| (cells[column].text.trim(), cells[column].at));
    // A row of totals or units would pass for a game of no moves.
    if moves.is_none()
        && (layout.has(&Field::Movetext) || layout.has(&Field::Result))
        && [Field::Result, Field::Tags].into_iter().all(|field| cell(field).is_none())
        && (cell(Field::White).is_none() || layout.has(&Field::Black))
        && cell(Field::Black).is_none()
    {
        return Err("it has no pair of players, no result and no moves".into());
    }
    let listed = match cell(Field::Tags) {
        Some((json, at)) => values::tags(json, |_| at).map_err(|error| {
            record.at(at);
            format!("its `tags` cell is no JSON object: {error}")
        })?,
        None => Vec::new(),
    };
    let tags = row_tags(layout, cells, moves_column, listed);
    if let Some((name, _)) = cell(Field::Ruleset) {
        record.ruleset(name);
    }
    let declared = cell(Field::Result).and_then(|(text, at)| Some((result::tag_value(text)?, at)));
    let Some((moves, at)) = moves else {
        values::add_tags(&tags, record);
        record.result(declared.and_then(|(marker, _)| marker.outcome()));
        return Ok(());
    };
    // An invalid game was exported as it was written, and its fault may be that the two differ.
    let is_as_written = add_game(moves, at, &tags, record)
        || cell(Field::Valid).is_some_and(|(valid, _)| valid.eq_ignore_ascii_case("false"));
    // Only in an export is `*` sure to be an edit. Elsewhere it may say that the result is left to the moves.
    let edit =
        declared.filter(|(marker, _)| marker.outcome().is_some() || (marker.standard && layout.has(&Field::Ruleset)));
    if let Some((marker, at)) = edit
        && !is_as_written
        && record.has_result()
    {
        record.at(at).result(marker.outcome());
    }
    Ok(())
}

/// The tags that a row's cells give, merged with those that are `listed` in its cell `tags`.
fn row_tags<'a>(
    layout: &'a Layout,
    cells: &'a [InputCell<'_>],
    moves_column: Option<usize>,
    mut listed: Vec<PendingTag<'a>>,
) -> Vec<PendingTag<'a>> {
    let moves = moves_column.map(|column| cells[column].text.trim());
    let mut tags = Vec::with_capacity(cells.len() + listed.len());
    for (index, (field, cell)) in layout.columns.iter().zip(cells).enumerate() {
        let text = cell.text.trim();
        let at = cell.at;
        match field {
            _ if moves_column == Some(index) => {}
            // A count of the moves, a second spelling of them, or a winner who is neither player.
            Some(field) if is_left_over(field, &layout.titles[index], text) => {
                let name = tag_titled(&layout.titles[index]).unwrap_or_default().0;
                tags.push(PendingTag { name: name.into(), value: Some(text.into()), at });
            }
            Some(Field::Tag(name))
                if name.eq_ignore_ascii_case("fen") && moves.is_some_and(|game| is_later_position(text, game)) =>
            {
                tags.push(PendingTag { name: "CurrentPosition".into(), value: Some(text.into()), at });
            }
            Some(Field::Year) if layout.has(&Field::Date) => {}
            Some(field) => merge(field, text, at, &mut listed, &mut tags),
            // A data frame numbers its rows in a first column without a title.
            None if text.is_empty() || (index == 0 && text.parse::<u64>().is_ok()) => {}
            None => tags.push(PendingTag { name: format!("Column{}", index + 1).into(), value: Some(text.into()), at }),
        }
    }
    tags.append(&mut listed);
    if let Some((name, value)) = layout.tag {
        tags.push(PendingTag { name: name.into(), value: Some(value.into()), at: 0 });
    }
    tags
}

/// Adds tags and a text of PGN. Says whether that is a whole game, to which only the tags that it lacks are added.
pub(crate) fn add_game(pgn: &str, at: usize, tags: &[PendingTag<'_>], record: &mut Builder<'_>) -> bool {
    let Some((_, last)) = leading_tags(pgn).last() else {
        values::add_tags(tags, record);
        record.at(at).pgn(pgn);
        return false;
    };
    let own: HashSet<_> = leading_tags(pgn).map(|(name, _)| name.to_ascii_lowercase()).collect();
    let mut lacking = tags.iter().filter(|tag| !own.contains(tag.name.to_ascii_lowercase().as_bytes())).peekable();
    if lacking.peek().is_none() {
        record.at(at).pgn(pgn);
    } else {
        let moves = record.at(at).pgn(&pgn[..last.end]).position();
        values::add_tags(lacking, record);
        record.at(moves).pgn(&pgn[last.end..]);
    }
    true
}

/// Settles a tag between its own cell and the `tags` cell. That has the exact value where a cell only
/// approximates it, and the tag's place among the others. An edited cell wins.
fn merge<'a>(
    field: &'a Field,
    text: &'a str,
    at: usize,
    listed: &mut Vec<PendingTag<'a>>,
    tags: &mut Vec<PendingTag<'a>>,
) {
    let (name, stand_in) = match (field, field.tags()) {
        (Field::Tag(name), _) => (name.as_str(), None),
        (Field::Result, _) => (Known::Result.name(), None),
        _ if field.is_derived() && *field != Field::Year => return,
        (_, []) => return,
        (_, [own, others @ ..]) => (own.name(), others.first()),
    };
    let tidy = tidied(field, text);
    let is_same = |exact: &str| match field {
        // A tag that names no result left the cell to the marker.
        Field::Result => {
            result::tag_value(exact).and_then(|marker| marker.outcome()).is_none_or(|outcome| outcome.as_str() == text)
        }
        Field::Year => field.of_tag(exact.into()).to_string() == text,
        // Which ratings are numbers has changed between releases, so an empty cell may be no edit.
        Field::WhiteElo | Field::BlackElo if text.is_empty() => true,
        _ if text.is_empty() => field.of_tag(exact.into()) == Value::Null,
        _ => exact == tidy || field.of_tag(exact.into()).to_string() == tidy,
    };
    let position = |name: &str| listed.iter().position(|tag| tag.name == name);
    let holds_it = |index: &usize| listed[*index].value.as_deref().is_some_and(is_same);
    let Some(index) = position(name) else {
        if !text.is_empty() {
            tags.push(PendingTag { name: name.into(), value: Some(tidy), at });
        }
        return;
    };
    if !(holds_it(&index) || stand_in.and_then(|other| position(other.name())).as_ref().is_some_and(holds_it)) {
        listed[index].value = if text.is_empty() { None } else { Some(tidy) };
        listed[index].at = at;
    }
    if Known::ROSTER.iter().any(|known| known.name() == name) {
        tags.extend(listed.extract_if(index.., |tag| tag.name == name));
    }
}

/// Undoes what a spreadsheet does to dates and numbers. What is in doubt is left for the verdict to name.
pub(crate) fn tidied<'c>(field: &Field, cell: &'c str) -> Cow<'c, str> {
    let tidy = match field {
        Field::Date | Field::Year if Date::standard(cell.as_bytes()).is_none() => {
            Date::parse(cell).ok().or_else(|| Date::of_timestamp(cell)).map(|date| date.to_string())
        }
        Field::WhiteElo | Field::BlackElo if cell.parse::<u16>().is_err() => {
            let whole =
                [".0", ",0", ".00", ",00"].iter().find_map(|fraction| cell.strip_suffix(fraction)).unwrap_or(cell);
            let groups: Vec<_> = whole.split([',', '.', ' ', '\'', '\u{A0}', '\u{202F}']).collect();
            Some(groups.concat())
                .filter(|digits| digits.parse::<u16>().is_ok() && groups[1..].iter().all(|group| group.len() == 3))
        }
        _ => None,
    };
    tidy.map_or(cell.into(), Cow::from)
}
