//! Works out why a move fails, in the ruleset's own terms. Nothing here needs to be quick.

mod descriptive;
mod reach;
mod rule;

use super::{game::own_alphabet, results};
use crate::{
    game::{
        diagnostic::Diagnostic,
        record::{Gap, Record},
    },
    rules::{
        board::{Square, SquareSet},
        engine::{Finish, Kind, Move, Piece, Position},
        notation::{
            fen::FenPiece,
            language::Language,
            san::{Marks, NO_LETTER, San, Step},
            script::Script,
            usi::{Address, Usi},
        },
        play::{
            Spelling,
            descriptive::FILES,
            diagram,
            resolve::{MoveReader, ResolveError},
            spell,
        },
    },
    sort::ColdSort,
    words::{excerpt, list},
};

pub(super) struct Explainer<'a, 't, B: SquareSet> {
    position: &'a Position<'t, B>,
    reader: MoveReader<'a>,
    spelling: Spelling,
    /// The notation of the user's file, where that names squares and moves in its own way.
    script: Option<Script>,
}

impl<'a, 't, B: SquareSet> Explainer<'a, 't, B> {
    pub fn new(position: &'a Position<'t, B>, reader: MoveReader<'a>, record: &Record<'_>) -> Self {
        let spelling = Spelling::new(reader.ruleset, own_alphabet(reader.ruleset, record), reader.first_rank);
        Explainer { position, reader, spelling, script: record.script().filter(|_| reader.ruleset.spec.notation.sfen) }
    }

    /// Spells moves with the letters of the language that the record is read in.
    pub fn in_language(self, language: Option<&Language>) -> Self {
        let spelling = language.and_then(|language| self.spelling.in_language(self.reader.ruleset, language));
        Explainer { spelling: spelling.unwrap_or(self.spelling), ..self }
    }

    /// What to say if a game's first move fails only because its FEN gives the move to the other side.
    pub fn wrong_turn(&self, san: San) -> Option<String> {
        let [us, them] = self.sides();
        let suits_them =
            !self.position.in_check() && self.reader.resolve(&self.position.after(Move::NULL), san).is_ok();
        suits_them.then(|| format!("the FEN gives {us} the move, but it is {them} who could play this"))
    }

    /// Fills in the message, the help and the diagram for moves that are missing. `written` is the word at their place.
    pub fn explain_gap(&self, diagnostic: &mut Diagnostic, gap: &Gap, written: &str) {
        let position = self.position;
        let [us, them] = self.sides();
        let number = position.move_number();
        let is_at_start = position.ply() == 0 && gap.places.len() == 1;
        let last = (position.ply() + gap.plies as u32 - 1) / 2 + 1;
        diagnostic.message = match gap.plies {
            1 if gap.is_marked => format!("{us}'s move {number} is missing: {written} stands in its place"),
            1 if is_at_start => {
                format!("{us}'s move 1 is missing, or else {them} moves first and a FEN tag must say so")
            }
            1 if gap.places.len() == 1 => format!("{us}'s move {number} is missing"),
            1 => format!("a move is missing before or after {written}, which has its number to itself"),
            _ if last == number => format!("both halves of move {number} are missing"),
            _ => format!("moves {number} to {last} are missing"),
        };
        diagnostic.help = Some("`adli fix --guess` looks for what fits".into());
        diagnostic.diagram = Some(Box::new(diagram::diagram(position, self.reader.ruleset, &self.spelling)));
    }

    /// A legal move as SAN, or in the script of the user's file.
    pub fn spelled(&self, mv: Move) -> String {
        let mut text = self.unmarked(mv);
        text.extend(spell::mark(&self.position.after(mv)).filter(|_| self.script.is_none()));
        text
    }

    fn unmarked(&self, mv: Move) -> String {
        let ruleset = self.reader.ruleset;
        let in_script = self.script.zip(self.spelling.usi(ruleset.geometry(), mv)).and_then(|(script, usi)| {
            let letter = ruleset.names.fen_letter(Piece { color: self.position.turn(), kind: mv.kind }) as u8;
            script.spell(
                usi,
                FenPiece { letter, is_form: ruleset.laws().is_promoted_form(mv.kind), promoted: false },
                None,
            )
        });
        in_script.unwrap_or_else(|| {
            let mut text = String::new();
            self.spelling.push_move(&mut text, self.position, mv);
            text
        })
    }

    /// Fills in the message, the help and the diagram for a move that cannot be played.
    pub fn explain(
        &self,
        diagnostic: &mut Diagnostic,
        written: &str,
        san: Option<San>,
        error: ResolveError,
        finish: Option<Finish>,
    ) {
        let position = self.position;
        let ruleset = self.reader.ruleset;
        let written = excerpt(written);
        let target = match san {
            Some(San::Step(Step { file, rank, .. }) | San::Drop { file, rank, .. }) => {
                self.reader.square(position, file, rank)
            }
            Some(San::Usi(usi)) => usi.to().on(ruleset.geometry()),
            _ => None,
        };
        diagnostic.message = match (san, error, finish) {
            (_, _, Some(finish)) => {
                format!("{written} comes after the end: {}", results::describe(ruleset, finish, position.turn()))
            }
            (Some(San::Usi(_)), ResolveError::Unreadable, _) if !ruleset.spec.notation.sfen => {
                format!("{written} is USI, in which {} is not written", ruleset.name())
            }
            (Some(san @ (San::Step(_) | San::Drop { .. } | San::Usi(_))), ResolveError::Unreadable, _)
                if target.is_none() || matches!(san, San::Usi(_)) =>
            {
                format!("{written} names a square that the board lacks")
            }
            (Some(San::Descriptive(_)), ResolveError::Unreadable, _) if ruleset.geometry().files != FILES => {
                format!("{written} is descriptive notation, which needs a board of {FILES} files")
            }
            (Some(San::Descriptive(_)), ResolveError::Unreadable, _) => {
                format!("{written} is descriptive notation, and the game is read as algebraic")
            }
            (None, ..) | (_, ResolveError::Unreadable, _) => format!("`{written}` is not a move"),
            (Some(san), ResolveError::Ambiguous, _) => {
                let mut meanings = Vec::new();
                self.reader.each_match(position, san, |mv| meanings.push(self.spelled(mv))).ok();
                format!("{written} could be {}", list(meanings, "or"))
            }
            (Some(san), ResolveError::Illegal, _) => format!("{written} is illegal: {}", self.reason(san)),
        };
        if finish.is_none() && error != ResolveError::Ambiguous {
            diagnostic.help = self.nearest(&written);
            if diagnostic.help.is_none() && san.is_none() {
                diagnostic.help = what_else(&written);
            }
        }
        let mut diagram = diagram::diagram(position, ruleset, &self.spelling);
        diagram.marked.extend(target);
        diagnostic.diagram = Some(Box::new(diagram));
    }

    /// The legal moves that are spelled most like what was written, by the same piece if any is.
    fn nearest(&self, written: &str) -> Option<String> {
        const MOST: usize = 3;
        let written = written.trim_end_matches(['+', '#']);
        let letter = |text: &str| text.chars().next().filter(char::is_ascii_uppercase);
        let mut near = Vec::new();
        for mv in self.position.legal_moves() {
            let text = self.unmarked(mv);
            let edits = strsim::osa_distance(written, &text);
            let is_other_piece = letter(&text) != letter(written);
            let most_edits = if is_other_piece || self.script.is_some() { 1 } else { 2 };
            if edits <= most_edits && edits < text.len() {
                near.push(((is_other_piece, edits), text, mv));
            }
        }
        near.cold_sort();
        let best = near.first()?.0;
        let nearest: Vec<_> =
            near.iter().take_while(|(rank, ..)| *rank == best).take(MOST).map(|&(.., mv)| self.spelled(mv)).collect();
        Some(format!(
            "the nearest legal {} {}",
            if nearest.len() == 1 { "move is" } else { "moves are" },
            list(nearest, "and")
        ))
    }

    /// The names of the side to move, and of the other.
    fn sides(&self) -> [&'a str; 2] {
        [self.position.turn(), !self.position.turn()].map(|color| self.reader.ruleset.names.side(color))
    }

    fn square(&self, square: Square) -> String {
        let ruleset = self.reader.ruleset;
        match self.script {
            Some(script) => script.square(Address::of(square, ruleset.geometry())),
            None => ruleset.square_name(square, self.reader.first_rank),
        }
    }

    /// "the e-file", or "file 5".
    fn file(&self, square: Square) -> String {
        let geometry = self.reader.ruleset.geometry();
        match self.script {
            Some(_) => format!("file {}", Address::of(square, geometry).file),
            None => format!("the {}-file", geometry.file_letter(square)),
        }
    }

    fn kind(&self, kind: Kind) -> &str {
        self.reader.ruleset.names.piece(kind)
    }

    /// "the knight on c3".
    fn piece(&self, square: Square) -> String {
        format!("the {} on {}", self.kind(self.position.kind_at(square)), self.square(square))
    }

    /// Why a move that can be read names no legal move.
    fn reason(&self, san: San) -> String {
        let position = self.position;
        let [us, _] = self.sides();
        let rules = self.reader.ruleset.name();
        let mut meant = None;
        self.reader.each_candidate(position, san, |mv| meant = meant.or(Some(mv))).ok();
        match san {
            _ if let Some(mv) = meant => self.why_illegal(mv),
            San::Step(_) if san.is_only_files() => {
                format!("no pawn of {us}'s can take from the one file on the other")
            }
            San::Step(step) => {
                self.reader.query(position, step).map_or_else(|_| String::new(), |query| self.why_no_step(step, query))
            }
            San::Castle { wing, gate, .. } if position.castle(wing).is_ok() => self.no_letter(gate.letter),
            San::Castle { wing, .. } => self.castling(wing),
            San::Drop { .. } if !position.laws().drops => format!("{rules} has no drops"),
            San::Drop { letter, file, rank, .. } => {
                let Some(kind) = self.reader.letters.kind(letter).some() else { return self.no_letter(letter) };
                let to = self.reader.square(position, file, rank).unwrap_or_default();
                let name = self.kind(kind);
                if position.in_hand(position.turn(), kind) == 0 {
                    format!("{us} has no {name} in hand")
                } else if position.occupied().has(to) {
                    format!("{} is in the way", self.piece(to))
                } else if position.is_dead_on(kind, to) {
                    format!("a {name} could never move from {}", self.square(to))
                } else {
                    format!("no {name} can be dropped on {}", self.square(to))
                }
            }
            San::Relative(relative) => match self.reader.letters.kind(relative.letter).some() {
                Some(kind) => format!("no {} of {us}'s can move so", self.kind(kind)),
                None => self.no_letter(relative.letter),
            },
            San::Usi(usi) => self.reason(self.algebraic(usi)),
            San::Descriptive(_) => "it names no legal move".into(),
            San::Null => format!("{us} cannot pass while in check"),
        }
    }

    /// A move that lies on the board, without its promotion.
    fn algebraic(&self, usi: Usi) -> San {
        let geometry = self.reader.ruleset.geometry();
        let named = |Address { file, rank }| (geometry.files - file, geometry.ranks - rank + self.reader.first_rank);
        let (file, rank) = named(usi.to());
        let marks = Marks::NONE;
        match usi {
            Usi::Drop { letter, .. } => San::Drop { letter, file, rank, marks },
            Usi::Step { from, .. } => {
                let (from_file, from_rank) = named(from);
                San::Step(Step { letter: NO_LETTER, from_file, from_rank, file, rank, promotion: NO_LETTER, marks })
            }
        }
    }

    fn no_letter(&self, letter: u8) -> String {
        let rules = self.reader.ruleset.name();
        if letter == NO_LETTER {
            format!("{rules} has no pawns")
        } else {
            format!("no piece in {rules} has the letter {}", char::from(letter))
        }
    }
}

/// What a word that is like no legal move may be instead.
fn what_else(word: &str) -> Option<String> {
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        Some("numeric notation is not read".into())
    } else {
        word.chars().all(char::is_alphabetic).then(|| format!("if this is a remark, put it in braces: {{{word}}}"))
    }
}
