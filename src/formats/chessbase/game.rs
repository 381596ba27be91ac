//! One stored game, made into a record.

use std::{ops::Range, sync::Arc};

use super::{
    annotations::Annotations,
    codec::MoveCoding,
    header::{self, Header},
    moves::{self, EndOfMoves, MoveDecoder, MoveError, Tree},
    names::Names,
    setup,
};
use crate::{
    game::record::{Batch, Builder, DEEPEST_VARIATION},
    rules::{
        board::{Color, GameResult, Outcome},
        notation::result,
        play::Board,
        ruleset::{Ruleset, Rulesets},
    },
};

const CHESS960: &str = "chess960";

/// What a database holds of a game.
pub(super) struct StoredGame {
    pub header: Header,
    /// Its place in the database, from 1.
    pub number: u64,
    pub teams: [Option<u64>; 2],
    /// Where its records were copied to, or why they are not to be had.
    pub moves: Result<Range<usize>, String>,
    pub annotations: Result<Range<usize>, String>,
}

pub(super) struct Decoder<'d> {
    names: &'d Names,
    /// The moves are stored by the built-in rules, whatever they are then judged by.
    chess: Arc<Ruleset>,
    chess960: Option<Arc<Ruleset>>,
    tree: Tree,
}

/// What the tags must say of where a game starts.
struct StartTags {
    fen: Option<String>,
    is_chess960: bool,
}

impl<'d> Decoder<'d> {
    pub fn new(names: &'d Names) -> Decoder<'d> {
        Decoder { names, chess: Rulesets::usual(), chess960: None, tree: Tree::default() }
    }

    /// Adds a game to the batch, or else a record that says why it cannot be read.
    pub fn build(&mut self, game: StoredGame, bytes: &[u8], batch: &mut Batch) {
        let mut record = batch.build_binary();
        let remarks = self.fill(&game, bytes, record.own_letters()).unwrap_or_else(|why| {
            record.refuse(format!("game {} of the database cannot be read: {why}", game.number));
            Vec::new()
        });
        record.finish();
        for remark in remarks {
            batch.note(remark);
        }
    }

    /// Says what it has left out.
    fn fill(&mut self, game: &StoredGame, bytes: &[u8], record: &mut Builder<'_>) -> Result<Vec<String>, String> {
        let start = self.decode_moves(&bytes[game.moves.clone()?])?;
        let nodes = &self.tree.nodes;
        let encoding = self.names.encoding;
        let last = nodes.iter().position(|node| !node.continues);
        let length = last.map_or(0, |last| last / 2 + 1);
        let mut remarks = Vec::new();
        // Without its last mark, only the header's count tells a whole game from a damaged one.
        match self.tree.end {
            EndOfMoves::Mark => {}
            EndOfMoves::Record if length + 1 >= game.header.length() => {}
            EndOfMoves::Nonsense if length > 0 && length == game.header.length() => remarks.push(format!(
                "game {} has no mark at its end, and is read as the {length} moves that its header counts",
                game.number
            )),
            EndOfMoves::Record | EndOfMoves::Nonsense => return Err(damaged_after(nodes.len())),
        }
        let stored = game.annotations.clone().and_then(|range| {
            Annotations::parse(&bytes[range], game.number, encoding)
                .ok_or("its record in the .cba file is damaged".into())
        });
        let mut annotations = stored.unwrap_or_else(|why| {
            remarks.push(format!("game {} is read without its annotations: {why}", game.number));
            Annotations::none(encoding)
        });
        annotations.fit(nodes.len(), last);
        if let Some(symbol) = game.header.evaluation() {
            annotations.add_symbol(last, symbol);
        }
        remarks.extend(annotations.left_out().map(|kind| format!("its {kind} are left out")));
        let result = game.header.result().ok_or("its record in the .cbh file is damaged")?;
        let outcome = result.and_then(GameResult::outcome);
        let ruling = result.filter(|_| outcome.is_none()).map(|ruling| ruling.to_string());
        self.add_tags(game, ruling.as_deref().unwrap_or(Outcome::marker(outcome)), &annotations, record)?;
        if result.is_some_and(GameResult::is_forfeit) {
            record.tag("Termination", result::FORFEIT);
        }
        if start.is_chess960 {
            record.tag("Variant", CHESS960);
        }
        if let Some(fen) = &start.fen {
            record.tag("SetUp", "1").tag("FEN", fen);
        }
        annotations.introduce(record);
        if !nodes.is_empty() {
            self.add_line(0, 0, &annotations, record);
        }
        record.result(outcome);
        Ok(remarks)
    }

    /// Fills the tree from a record of the `.cbg` file: flags, its length, perhaps a position, and the moves.
    fn decode_moves(&mut self, record: &[u8]) -> Result<StartTags, String> {
        const IS_SET_UP: u8 = 0x40;
        let flags = record[0];
        let mode = record[0] & 0x3F;
        let unknown = || format!("its moves are in encoding {mode}, which is damage or a variant that is not read");
        let coding = MoveCoding::of(mode).ok_or_else(unknown)?;
        let is_chess960 = coding.is_chess960;
        let is_set_up = flags & IS_SET_UP != 0;
        let length = usize::from(is_set_up) * (setup::LENGTH + usize::from(is_chess960) * setup::CHESS960_LENGTH);
        let damaged = "its starting position is damaged";
        let (setup, bytes) = record[4..].split_at_checked(length).ok_or(damaged)?;
        if is_chess960 && self.chess960.is_none() {
            self.chess960 = Rulesets::new().get(CHESS960).ok();
        }
        let ruleset = self.chess960.as_deref().filter(|_| is_chess960).unwrap_or(&self.chess);
        let mut granted = 0;
        loop {
            let fen = is_set_up.then(|| setup::fen(setup, granted).ok_or(damaged)).transpose()?;
            let board = fen.as_ref().map_or_else(|| Ok(Board::start(ruleset, 0)), |fen| Board::from_fen(ruleset, fen));
            let fen = fen.map(|fen| board.as_ref().map_or(fen, Board::fen));
            self.tree.nodes.clear();
            self.tree.text.clear();
            self.tree.end = EndOfMoves::Mark;
            // A mere diagram is kept whatever it shows, and the replay judges it.
            if moves::is_empty(coding, bytes) {
                return Ok(StartTags { fen, is_chess960 });
            }
            let board = board.map_err(|why| format!("its starting position {why}"))?;
            match MoveDecoder::play_all(board, coding, bytes, &mut self.tree) {
                Ok(()) => return Ok(StartTags { fen, is_chess960 }),
                // Old databases store no castling rights, so the moves must show them.
                Err(MoveError::Castling(color, wing)) if is_set_up && granted & setup::right(color, wing) == 0 => {
                    granted |= setup::right(color, wing);
                }
                Err(_) => return Err(damaged_after(self.tree.nodes.len())),
            }
        }
    }

    fn add_tags(
        &self,
        game: &StoredGame,
        result: &str,
        annotations: &Annotations<'_>,
        record: &mut Builder<'_>,
    ) -> Result<(), String> {
        let header = &game.header;
        let names = self.names;
        let event = names.event(header.event())?;
        let player = |color| {
            names.player(header.player(color)).map(|[last, first]| match (&*last, &*first) {
                (_, "") => last,
                ("", _) => first,
                (last, first) => [last, ", ", first].concat().into(),
            })
        };
        let round = match header.round() {
            [0, 0] => String::new(),
            [round, 0] => itoa::Buffer::new().format(round).into(),
            [round, within] => format!("{round}.{within}"),
        };
        let date = header::date(header.date());
        let white = player(Color::White)?;
        let black = player(Color::Black)?;
        let roster = [&*event.name, &event.site, ascii(&date), &round, &white, &black, result];
        for (name, value) in ["Event", "Site", "Date", "Round", "White", "Black", "Result"].into_iter().zip(roster) {
            record.tag(name, if value.is_empty() { "?" } else { value });
        }
        let mut add = |name, value: &str| {
            if !value.is_empty() {
                record.tag(name, value);
            }
        };
        if let Some(eco) = header.eco() {
            add("ECO", ascii(&eco));
        }
        for (color, name) in Color::BOTH.into_iter().zip(["WhiteElo", "BlackElo"]) {
            if let Some(rating) = header.rating(color) {
                add(name, itoa::Buffer::new().format(rating));
            }
        }
        add("Annotator", &names.annotator(header.annotator())?);
        if event.date != 0 {
            add("EventDate", ascii(&header::date(event.date)));
        }
        for (team, name) in game.teams.into_iter().zip(["WhiteTeam", "BlackTeam"]) {
            if let Some(team) = team {
                add(name, &names.team(team));
            }
        }
        add("TimeControl", &annotations.time_control().unwrap_or_default());
        add("SourceTitle", &names.source(header.source())?);
        for (color, name) in Color::BOTH.into_iter().zip(["WhiteClock", "BlackClock"]) {
            if let Some(clock) = annotations.last_clock(color) {
                add(name, &clock);
            }
        }
        Ok(())
    }

    /// Adds the line that starts with a node, as PGN orders it: each move, and then those in its place.
    fn add_line(&self, first: usize, depth: usize, annotations: &Annotations<'_>, record: &mut Builder<'_>) {
        let Tree { nodes, text, .. } = &self.tree;
        for (index, node) in nodes.iter().enumerate().skip(first) {
            annotations.add_move(index, &text[node.text.clone()], record);
            // Those in place of a variation's first move stand beside that variation.
            let mut alternative = node.alternative.filter(|_| depth == 0 || index > first);
            while let Some(other) = alternative {
                record.open_variation();
                if depth < DEEPEST_VARIATION {
                    self.add_line(other, depth + 1, annotations, record);
                }
                record.close_variation();
                alternative = nodes[other].alternative;
            }
            if !node.continues {
                break;
            }
        }
    }
}

fn damaged_after(plies: usize) -> String {
    format!("its moves are damaged after the first {plies}")
}

fn ascii(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}
