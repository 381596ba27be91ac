//! A game of KIF or CSA as its lines are read, and the record that it makes.

use nom::Offset;

use super::{
    ending::{Ending, FOUL},
    grid::{Grid, SHOGI, USUAL},
    headers::{Tag, Tags},
    moves::{Elapsed, Meaning, Progress, Written},
};
use crate::{
    formats::assembly::{Fault, LineId, MoveTree, add_tag},
    game::record::Builder,
    rules::{
        board::{Color, Outcome},
        notation::{result, script::Script},
    },
    words::excerpt,
};

pub(super) struct Draft<'t> {
    pub text: &'t str,
    script: Script,
    pub tags: Tags<'t>,
    /// With the line at which it is given.
    pub start: Option<(Grid, &'t str)>,
    pub tree: MoveTree<Written<'t>>,
    /// How the main line ends, with the line that says so.
    pub ending: Option<(&'static Ending, &'t str)>,
    /// The result, where the record names the winner.
    pub stated: Option<Outcome>,
    /// How many moves the ending's own number says that there are.
    pub length: Option<usize>,
    has_times: bool,
}

impl<'t> Draft<'t> {
    pub fn new(text: &'t str, script: Script) -> Draft<'t> {
        let (tags, tree) = (Tags::default(), MoveTree::new());
        Draft { text, script, tags, start: None, tree, ending: None, stated: None, length: None, has_times: false }
    }

    pub fn fault(&self, part: &str, why: impl Into<String>) -> Fault {
        Fault::within(self.text, part, why)
    }

    pub fn push(&mut self, line: LineId, text: &'t str, meaning: Meaning) -> Result<(), Fault> {
        self.tree.push(line, Written { text, at: self.text.offset(text), meaning, elapsed: None }).map(drop)
    }

    /// Adds text that the grammar does not know. More than a damaged line may be other games, joined on in another
    /// format, and those must not pass for one bad move.
    pub fn push_unknown(&mut self, line: LineId, text: &'t str, why: &'static str) -> Result<(), Fault> {
        const LONGEST: usize = 200;
        let meaning = Meaning::Unreadable(why);
        let before = self.tree.moves(line).next_back().filter(|last| last.meaning == meaning);
        if before.is_none() && text.len() <= LONGEST && !text.contains(|c: char| c.is_control() && c != '\t') {
            return self.push(line, text, meaning);
        }
        let first = before.map_or(text, |before| before.text);
        Err(self.fault(first, format!("`{}` {why}; if another file starts here, save it on its own", excerpt(first))))
    }

    /// Gives a line's last move its time. False if it has no move.
    pub fn time(&mut self, line: LineId, elapsed: Elapsed<'t>) -> bool {
        self.has_times |= elapsed.seconds > 0 || !elapsed.fraction.is_empty();
        self.tree.last(line).map(|last| self.tree.ply_mut(last).elapsed = Some(elapsed)).is_some()
    }

    pub fn finish(self, record: &mut Builder<'_>) {
        let start = self.start.as_ref().map_or(&*USUAL, |(grid, _)| grid);
        let by_ending = self.ending.zip(self.last_turn(start.turn)).and_then(|((ending, _), turn)| {
            // Servers write the foul and then "loses by a foul", though by then it is the other side's turn.
            let has_fouled = ending.name == FOUL && self.ends_in_foul(start);
            if has_fouled { Some(Outcome::win(turn)) } else { ending.outcome(turn) }
        });
        let by_header = self.tags.get("Result").and_then(|text| result::tag_value(text)?.outcome());
        let tagged = self.stated.or(by_ending).or(by_header);

        record.tag("Variant", SHOGI.name());
        if let Some((grid, line)) = self.start.as_ref().filter(|(grid, _)| *grid != *USUAL) {
            record.at_slice(line).tag("SetUp", "1").tag("FEN", &grid.fen()).written_as(line);
        }
        for Tag { name, value, source } in &self.tags.all {
            add_tag(record.at_slice(source), name, value);
        }
        if let Some((ending, line)) = self.ending.filter(|_| self.tags.get("Termination").is_none()) {
            record.at_slice(line).tag("Termination", ending.name);
        }
        if self.tags.get("Result").is_none() {
            record.tag("Result", Outcome::marker(tagged));
        }
        let progress = Progress {
            grid: start.clone(),
            script: self.script,
            has_times: self.has_times,
            is_lost: false,
            buffer: String::new(),
        };
        self.tree.add_to(progress, record);
        if let Some((_, line)) = self.ending {
            record.at_slice(line);
        }
        record.result(by_ending.or(tagged));
    }

    /// Whose turn it is at the end. None if a line that cannot be read leaves that open.
    fn last_turn(&self, first: Color) -> Option<Color> {
        let moves = || self.tree.moves(LineId::MAIN);
        let is_whole = moves().all(|written| !matches!(written.meaning, Meaning::Unreadable(_)));
        match self.length.or(is_whole.then(|| moves().len())) {
            Some(length) => Some(if length.is_multiple_of(2) { first } else { !first }),
            None => match moves().next_back()?.text.chars().next()? {
                '+' | '▲' | '☗' => Some(Color::Black),
                '-' | '△' | '☖' => Some(Color::White),
                _ => None,
            },
        }
    }

    /// Whether the main line's last move is illegal.
    fn ends_in_foul(&self, start: &Grid) -> bool {
        let mut grid = start.clone();
        let mut moves = self.tree.moves(LineId::MAIN);
        let earlier = moves.len().saturating_sub(1);
        for written in moves.by_ref().take(earlier) {
            _ = written.play(&mut grid, self.script);
        }
        let (Some(board), Some(last)) = (grid.board(), moves.next()) else { return false };
        let spelling = board.own_spelling();
        let is_legal = |usi| board.legal_moves().into_iter().any(|mv| spelling.usi(SHOGI.geometry(), mv) == usi);
        !last.play(&mut grid, self.script).is_ok_and(is_legal)
    }
}
