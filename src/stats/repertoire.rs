//! Where games left a repertoire.

use super::{
    merge::{First, Named, mergeable},
    position::{PICTURES, key, parts, picture},
    question::{Question, Request},
    report::{Cell, Picture, Report, Section},
    score::Score,
    view::{Medium, View},
};
use crate::{game::replay::Game, rules::board::Color};

mergeable! {
    pub(super) struct Departures {
        /// By the position's [`key`], the side to move, the player's side if there is one, and the move; each on a line.
        pub moves: Named<Departure> => Moves,
        /// The games that followed a line until it or they ended.
        pub kept: u64,
        /// Those that never had one of its positions.
        pub outside: u64,
    }
}

mergeable! {
    pub(super) struct Departure {
        /// As White sees them.
        pub results: Score,
        pub line: First,
        pub prepared: First,
    }
}

impl Departures {
    pub fn add(&mut self, game: &Game<'_>, request: &Request) {
        let Some(repertoire) = request.theory.repertoire.as_ref().filter(|_| game.is_valid()) else { return };
        let Some(cursor) = game.cursor_at_departure() else {
            *if game.departure.is_some() { &mut self.kept } else { &mut self.outside } += 1;
            return;
        };
        let board = cursor.board();
        let [mover, side] =
            [Some(board.turn()), game.side].map(|side| side.map_or("", |side| side.pick("white", "black")));
        let row = self.moves.at(&[&key(board), mover, side, &cursor.next_san().unwrap_or_default()].join("\n"));
        row.results.record(game.result(), Color::White);
        if row.line.0.is_none() {
            row.line.0 = Some(repertoire.line_to(board).into());
            row.prepared.0 = game.departure.as_ref().and_then(|departure| departure.prepared.as_deref()).map(Box::from);
        }
    }

    pub fn report(&self, question: &Question, view: &View<'_>, report: &mut Report) {
        let ranked = self.moves.ranked(|departure| departure.results.games());
        let rows: Vec<_> = ranked.into_iter().map(|(name, departure)| Row::new(name, departure)).collect();
        report.figure(
            "left",
            "Left the repertoire",
            rows.iter().map(|row| row.results.games()).fold(0, u64::saturating_add),
        );
        report.figure("kept", "Kept to it", self.kept);
        report.figure("outside", if self.outside > 0 { "Never in it" } else { "" }, self.outside);
        let columns = [
            ("", "After"),
            ("line", ""),
            ("left_by", if question.one_player { "" } else { "Left by" }),
            ("", "Left by"),
            ("left_with", "With"),
            ("prepared", "Prepared"),
            ("games", "Games"),
        ];
        let columns = columns.into_iter().chain(Score::COLUMNS).chain([("side", ""), ("ruleset", ""), ("epd", "")]);
        let mut table = view.table(columns, rows.iter().map(|row| row.cells(view.medium)));
        table.legend.push(format!("Scores are {}.", if question.one_player { "the player's" } else { "White's" }));
        report.table("departures", "Where games left it", table);
        if view.medium == Medium::Page {
            let pictures = rows.iter().filter_map(|row| row.picture(view)).take(PICTURES);
            report.section("", "The commonest of those positions", Section::Pictures(pictures.collect()));
        }
    }
}

struct Row<'a> {
    key: &'a str,
    mover: &'a str,
    /// Empty unless the games are one player's.
    side: &'a str,
    san: &'a str,
    line: &'a str,
    prepared: &'a str,
    /// As the player sees them, or else White.
    results: Score,
}

impl<'a> Row<'a> {
    fn new(name: &'a str, departure: &'a Departure) -> Row<'a> {
        let mut lines = name.rsplitn(4, '\n');
        let [san, side, mover, key] = [(); 4].map(|()| lines.next().unwrap_or_default());
        let [line, prepared] = [&departure.line, &departure.prepared].map(|text| text.0.as_deref().unwrap_or_default());
        let results = departure.results.for_side(if side == "black" { Color::Black } else { Color::White });
        Row { key, mover, side, san, line, prepared, results }
    }

    fn cells(&self, medium: Medium) -> Vec<Cell> {
        let (ruleset, epd) = parts(self.key);
        let side = Some(self.side).filter(|side| !side.is_empty());
        let who = side.map(|side| if side == self.mover { "player" } else { "opponent" });
        let shown = match self.line {
            "" => "the start".into(),
            line if medium == Medium::Terminal => ending_of(line),
            line => line.into(),
        };
        let texts = [Some(&*shown), Some(self.line), Some(self.mover), who, Some(self.san), Some(self.prepared)];
        let figures = [self.results.games().into()].into_iter().chain(self.results.cells());
        texts.into_iter().map(Cell::from).chain(figures).chain([side.into(), ruleset.into(), epd.into()]).collect()
    }

    fn picture(&self, view: &View<'_>) -> Option<Picture> {
        let title = format!("{} in place of {}", self.san, self.prepared.replace(' ', ", "));
        let mut picture = picture(self.key, &title, self.results, view.rulesets)?;
        if !self.line.is_empty() {
            picture.caption += &format!(", after {}", self.line);
        }
        Some(picture)
    }
}

/// A terminal has no room for a long line, and it is the last moves that tell lines apart.
fn ending_of(line: &str) -> String {
    const ROOM: usize = 30;
    let numbers = line.match_indices(". ").map(|(dot, _)| line[..dot].rfind(' ').map_or(0, |space| space + 1));
    match numbers.filter(|&start| line.len() - start <= ROOM).min() {
        Some(start @ 1..) => format!("… {}", &line[start..]),
        _ => line.into(),
    }
}
