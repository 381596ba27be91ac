//! The opening tree. Its nodes are positions, so that transpositions meet.

use std::{cmp::Reverse, collections::BinaryHeap};

use foldhash::HashMap;

use super::{
    facts,
    merge::{Budget, First, Merge, Named, mergeable, total},
    position::{PICTURES, key, numbered, parts, picture},
    question::{DEEPEST, Question, Request},
    report::{Cell, LineGames, Listing, Report, ReportTable, Section},
    root::RootName,
    samples::Samples,
    score::Score,
    view::{Medium, View},
};
use crate::{
    game::replay::{Game, OwnedGame},
    query::{Field, Openings},
    rules::{board::Color, play::Board},
};

/// For one player, people are shown that player's results in place of White's.
fn columns(one_player: bool) -> Vec<(&'static str, &'static str)> {
    let whites = |title| if one_player { "" } else { title };
    let mut columns = vec![
        ("", "Move"),
        ("ruleset", ""),
        ("line", ""),
        ("ply", ""),
        ("move_games", "Played"),
        ("games", "Games"),
        ("", "Results"),
        ("white_wins", whites("1-0")),
        ("draws", whites("1/2-1/2")),
        ("black_wins", whites("0-1")),
        ("unfinished", ""),
        ("white_score", whites("Score")),
    ];
    if one_player {
        columns.extend([("side", ""), ("wins", "Won"), ("", "Drawn"), ("losses", "Lost"), ("score", "Score")]);
    }
    columns.extend([("name", "Name"), ("transposes_to", ""), ("epd", "")]);
    columns
}

mergeable! {
    pub(super) struct Tree {
        /// By [`key`].
        pub positions: Named<Node> => Positions,
        /// The games in which the player had Black, if one player's were asked for.
        pub with_black: Option<Box<Tree>>,
        pub by_hash: PositionIndex,
    }
}

/// Each position's index in a tree, by a hash of its ruleset's name and itself. It spares spelling an EPD at each ply.
#[derive(Default)]
pub(super) struct PositionIndex(HashMap<u64, usize>);

/// The later tree's indices mean nothing in this one, and this one's stay valid.
impl Merge for PositionIndex {
    fn merge(&mut self, _: PositionIndex, _: &mut Budget) {}
}

mergeable! {
    pub(super) struct Node {
        /// Of the games that reached it, as White sees them.
        pub results: Score,
        /// How many began here.
        pub starts: u64,
        pub names: Named<u64> => Openings,
        pub moves: Named<Edge> => Moves,
        pub samples: Samples,
    }
}

mergeable! {
    pub(super) struct Edge {
        pub games: u64,
        pub to: First,
    }
}

impl Tree {
    pub fn add(&mut self, game: &Game<'_>, request: &Request) {
        let tree = if game.side == Some(Color::Black) { self.with_black.get_or_insert_default() } else { self };
        tree.grow(game, request);
    }

    /// Adds a game's opening. A position or a move that the game repeats counts once.
    fn grow(&mut self, game: &Game<'_>, request: &Request) {
        if !game.is_valid() {
            return;
        }
        let Some(mut cursor) = game.cursor() else { return };
        if request.root.as_ref().is_some_and(|root| !root.seek(&mut cursor)) {
            return;
        }
        let spelling = cursor.board().own_spelling();
        let tag = facts::text(game, &Field::Opening);
        // The tag names where the game went in the end. Only its family can be true of the way there.
        let family = tag.as_deref().map(facts::family);
        let has_bare_code = tag.is_none() && facts::text(game, &Field::Eco).is_some();
        let table = request.theory.openings.as_deref().or_else(|| has_bare_code.then(Openings::built_in));
        let mut seen = Vec::new();
        let mut sample = None;
        let mut visit = |tree: &mut Tree, board: &Board<'_>| {
            let index = tree.index_of(board);
            if !seen.contains(&index) {
                seen.push(index);
                let node = tree.positions.at_index(index);
                node.results.record(game.result(), Color::White);
                if request.keeps_pictures {
                    node.samples.offer(|| sample.get_or_insert_with(|| OwnedGame::from(game)).clone());
                }
                let name = match table {
                    Some(table) => table.at(board).map(|opening| opening.name.as_str()),
                    None => family,
                };
                if let Some(name) = name {
                    *node.names.at(name) += 1;
                }
            }
            index
        };
        let mut from = visit(self, cursor.board());
        self.positions.at_index(from).starts += 1;
        let mut san = String::new();
        let mut played = Vec::new();
        for _ in 0..request.question.depth.unwrap_or_default() {
            san.clear();
            let Some(mv) = cursor.write_step(&mut san, &spelling) else { break };
            let to = visit(self, cursor.board());
            if !played.contains(&(from, mv)) {
                played.push((from, mv));
                self.count_move(from, &san, to);
            }
            from = to;
        }
    }

    /// The index of a position, which is added if it is new.
    fn index_of(&mut self, board: &Board<'_>) -> usize {
        // Rulesets that tags define may share a name and differ in their letters.
        if board.ruleset().from_headers {
            return self.positions.index_of(&key(board));
        }
        *self.by_hash.0.entry(board.key_with_rules()).or_insert_with(|| self.positions.index_of(&key(board)))
    }

    /// Counts a move between the positions with these indices.
    fn count_move(&mut self, from: usize, san: &str, to: usize) {
        let edge = self.positions.at_index(from).moves.at(san);
        edge.games += 1;
        if edge.to.0.is_none() {
            let target = self.positions.name_at(to).map(Box::from);
            self.positions.at_index(from).moves.at(san).to = First(target);
        }
    }

    /// The commonest steps. A position is followed only from the first step to reach it.
    fn steps(&self, most: usize, root: Option<&RootName>, view: &View<'_>) -> Vec<Step<'_>> {
        // The steps to choose from: the commonest first, and among equals the earliest ply, parent, move and position.
        let starts = self.positions.iter().filter(|(_, node)| node.starts > 0);
        let mut waiting: BinaryHeap<_> =
            starts.map(|(key, node)| (node.starts, Reverse((0, None::<usize>, "", key)))).collect();
        let mut steps = Vec::<Step<'_>>::new();
        let mut first_to = HashMap::default();
        while steps.len() < most
            && let Some((games, Reverse((ply, parent, san, key)))) = waiting.pop()
        {
            let Some(node) = self.positions.get(key) else { continue };
            let index = steps.len();
            let same_as = Some(*first_to.entry(key).or_insert(index)).filter(|&first| first != index);
            let (line, title, plies) = match parent.map(|parent| &steps[parent]) {
                Some(before) => {
                    let line = format!("{} {}", before.line, numbered(before.plies, san, before.line.is_empty()));
                    (line.trim_start().into(), numbered(before.plies, san, true), before.plies + 1)
                }
                None if let Some(root) = root => {
                    (root.line.clone(), format!("{} {}", parts(key).0, root.text()), root.plies as usize)
                }
                None => (String::new(), start_title(key, view), usize::from(parts(key).1.contains(" b "))),
            };
            // Transpositions can make a line longer than any game's, but need not make it endless.
            if same_as.is_none() && ply < 2 * usize::from(DEEPEST) {
                for (san, edge) in node.moves.iter() {
                    if let Some(target) = edge.to.0.as_deref() {
                        waiting.push((edge.games, Reverse((ply + 1, Some(index), san, target))));
                    }
                }
            }
            if let Some(parent) = parent {
                steps[parent].children.push(index);
            }
            steps.push(Step { key, node, games, ply, plies, line, title, same_as, children: Vec::new() });
        }
        steps
    }

    pub fn report(&self, question: &Question, view: &View<'_>, report: &mut Report) {
        let trees = [Some(self), self.with_black.as_deref()].into_iter().flatten();
        report.figure("positions", "Positions", trees.map(|tree| tree.positions.iter().len() as u64).sum::<u64>());
        self.sections(view.table_rows(), question, view, report);
    }

    /// At most `most` rows for each side. People get a table for each, and programs one for both.
    pub fn sections(&self, most: usize, question: &Question, view: &View<'_>, report: &mut Report) {
        let mut sides = vec![(question.one_player.then_some(Color::White), self)];
        if let Some(with_black) = &self.with_black
            && question.one_player
        {
            sides.push((Some(Color::Black), with_black));
        }
        let table = |rows| ReportTable { is_tree: true, ..ReportTable::new(columns(question.one_player), rows) };
        let mut all = Vec::new();
        let mut is_empty = true;
        for (side, tree) in sides {
            let steps = tree.steps(most, question.root.as_ref(), view);
            let order = in_order(&steps, view.medium != Medium::Program);
            let rows = tree.rows(&steps, &order, most, question, side);
            let title = side.map_or("", |side| side.pick(" as White", " as Black"));
            is_empty &= tree.positions.iter().len() == 0;
            if view.medium == Medium::Page {
                let lines = steps.iter().filter(|step| step.children.is_empty() && step.same_as.is_none());
                let results = |step: &Step<'_>| step.node.results.for_side(side.unwrap_or(Color::White));
                let pictures = lines.filter_map(|step| picture(step.key, &step.line, results(step), view.rulesets));
                report.section("", format!("Main lines{title}"), Section::Pictures(pictures.take(PICTURES).collect()));
            }
            match view.medium {
                Medium::Program => all.extend(rows.shown),
                Medium::Terminal => report.table("", format!("Tree{title}"), table(rows)),
                Medium::Page => {
                    let games = |row: &Row<'_, '_>| {
                        if let Row::Step(step) = row { Some(step.games(question, side)) } else { None }
                    };
                    report.table(
                        "",
                        format!("Tree{title}"),
                        ReportTable { lines: order.iter().map(games).collect(), ..table(rows) },
                    );
                }
            }
        }
        report.table("lines", "", table(Listing::all(all)));
        if let Some(root) = question.root.as_ref()
            && is_empty
        {
            report.notes.push(format!("no valid game reaches {}", root.text()));
        }
    }

    fn rows(
        &self,
        steps: &[Step<'_>],
        order: &[Row<'_, '_>],
        most: usize,
        question: &Question,
        side: Option<Color>,
    ) -> Listing<Vec<Cell>> {
        let columns = columns(question.one_player);
        let cells = |row: &Row<'_, '_>| match *row {
            Row::Step(step) => step.row(steps, side),
            Row::Other(step, games) => {
                let rest = columns[1..].iter().map(|&(key, _)| (key == "move_games").then_some(games).into());
                [Cell::Branch(step.ply + 1, numbered(step.plies, "other", true))].into_iter().chain(rest).collect()
            }
        };
        let shown = order.iter().map(cells).collect();
        let all = self.positions.iter().map(|(_, node)| node.moves.iter().len() + usize::from(node.starts > 0));
        let hidden = if steps.len() < most { 0 } else { all.sum::<usize>().saturating_sub(steps.len()) };
        Listing { shown, hidden }
    }
}

/// The ruleset's name, and the position too unless it is the usual starting position.
fn start_title(start: &str, view: &View<'_>) -> String {
    let (name, epd) = parts(start);
    let is_usual =
        view.rulesets.find(name).and_then(Result::ok).is_some_and(|ruleset| key(&Board::start(&ruleset, 0)) == start);
    if is_usual { name.into() } else { format!("{name} {epd}") }
}

/// A row of the tree: a move, or a position from which games began.
struct Step<'a> {
    key: &'a str,
    node: &'a Node,
    /// How many games took this step.
    games: u64,
    ply: usize,
    /// Like `ply`, but from White's first move even where Black began.
    plies: usize,
    line: String,
    title: String,
    /// The step that reached the position first.
    same_as: Option<usize>,
    children: Vec<usize>,
}

enum Row<'s, 'a> {
    Step(&'s Step<'a>),
    /// The replies to a step that have no row, with their games.
    Other(&'s Step<'a>, u64),
}

/// The steps, each before those that follow from it.
fn in_order<'s, 'a>(steps: &'s [Step<'a>], has_others: bool) -> Vec<Row<'s, 'a>> {
    let mut stack: Vec<_> = steps.iter().filter(|step| step.ply == 0).map(Row::Step).rev().collect();
    let mut rows = Vec::new();
    while let Some(row) = stack.pop() {
        if let Row::Step(step) = row {
            let shown = total(step.children.iter().map(|&child| steps[child].games));
            let rest = total(step.node.moves.iter().map(|(_, edge)| edge.games)).saturating_sub(shown);
            stack.extend((has_others && shown > 0 && rest > 0).then_some(Row::Other(step, rest)));
            stack.extend(step.children.iter().rev().map(|&child| Row::Step(&steps[child])));
        }
        rows.push(row);
    }
    rows
}

impl Step<'_> {
    fn games(&self, question: &Question, side: Option<Color>) -> LineGames {
        let (ruleset, epd) = parts(self.key);
        let mut search = format!("valid and ruleset == \"{ruleset}\" and reaches(\"{epd}\")");
        if let Some(depth) = question.depth.filter(|_| question.root.is_none()) {
            search += &format!(" and ply <= {depth}");
        }
        if let Some(side) = side {
            search += &format!(" and side == \"{}\"", side.pick("white", "black"));
        }
        LineGames {
            title: if self.line.is_empty() { &self.title } else { &self.line }.clone(),
            epd: epd.into(),
            side,
            search,
            total: self.node.results.games(),
            samples: self.node.samples.games.clone(),
        }
    }

    /// The name that most of the games have.
    fn name(&self) -> Option<&str> {
        self.node.names.iter().find(|&(_, &games)| games > self.node.results.games() / 2).map(|(name, _)| name)
    }

    fn row(&self, steps: &[Step<'_>], side: Option<Color>) -> Vec<Cell> {
        let (ruleset, epd) = parts(self.key);
        let results = self.node.results;
        let mark = if self.same_as.is_some() { " (transposes)" } else { "" };
        let own = results.for_side(side.unwrap_or(Color::White));
        let mut cells = vec![
            Cell::Branch(self.ply, format!("{}{mark}", self.title)),
            ruleset.into(),
            self.line.as_str().into(),
            Cell::Count(self.ply as u64),
            self.games.into(),
            results.games().into(),
            own.bar(),
            results.wins.into(),
            results.draws.into(),
            results.losses.into(),
            results.unfinished.into(),
            results.share_cell(),
        ];
        if let Some(side) = side {
            cells.extend([
                side.pick("white", "black").into(),
                own.wins.into(),
                own.draws.into(),
                own.losses.into(),
                own.share_cell(),
            ]);
        }
        let first_line = self.same_as.map(|first| steps[first].line.as_str());
        cells.extend([self.name().into(), first_line.into(), epd.into()]);
        cells
    }
}
