//! Works out why a move fails, in the ruleset's own terms. Nothing here needs to be quick.

mod descriptive;

use super::{game::own_alphabet, results};
use crate::{
    game::{diagnostic::Diagnostic, record::Record},
    rules::{
        board::{MovePattern, Square, SquareSet, Wing},
        engine::{Action, CastlingError, Finish, IllegalMoveError, Kind, Move, Position},
        notation::{
            language::Language,
            san::{NO_LETTER, San, Step, UNSAID},
        },
        play::{
            Spelling,
            descriptive::FILES,
            diagram,
            resolve::{MoveReader, Query, ResolveError},
            spell,
        },
        ruleset::describe,
    },
    sort::ColdSort,
    words::{excerpt, list},
};

pub(super) struct Explainer<'a, 't, B: SquareSet> {
    position: &'a Position<'t, B>,
    reader: MoveReader<'a>,
    spelling: Spelling,
}

impl<'a, 't, B: SquareSet> Explainer<'a, 't, B> {
    pub fn new(position: &'a Position<'t, B>, reader: MoveReader<'a>, record: &Record<'_>) -> Self {
        let spelling = Spelling::new(reader.ruleset, own_alphabet(reader.ruleset, record), reader.first_rank);
        Explainer { position, reader, spelling }
    }

    /// Spells moves with the letters of the language that the record is read in.
    pub fn in_language(self, language: Option<&Language>) -> Self {
        let spelling = language.and_then(|language| self.spelling.in_language(self.reader.ruleset, language));
        Explainer { spelling: spelling.unwrap_or(self.spelling), ..self }
    }

    /// What to say if a game's first move fails only because its FEN gives the move to the other side.
    pub fn wrong_turn(&self, san: San) -> Option<String> {
        let us = self.position.turn();
        self.suits_other_side(san)
            .then(|| format!("the FEN gives {us} the move, but it is {} who could play this", !us))
    }

    /// What to say if a move that is numbered out of turn is one that the other side could play.
    pub fn lost_move(&self, san: San) -> Option<String> {
        let us = self.position.turn();
        let number = self.position.move_number();
        self.suits_other_side(san).then(|| format!("{} could play this, so {us}'s move {number} may be missing", !us))
    }

    fn suits_other_side(&self, san: San) -> bool {
        !self.position.in_check() && self.reader.resolve(&self.position.after(Move::NULL), san).is_ok()
    }

    /// A legal move as SAN.
    pub fn spelled(&self, mv: Move) -> String {
        let mut text = String::new();
        self.spelling.push_move(&mut text, self.position, mv);
        text.extend(spell::mark(&self.position.after(mv)));
        text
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
            _ => None,
        };
        diagnostic.message = match (san, error, finish) {
            (_, _, Some(finish)) => {
                format!("{written} comes after the end: {}", results::describe(ruleset, finish, position.turn()))
            }
            (Some(San::Step(_) | San::Drop { .. }), ResolveError::Unreadable, _) if target.is_none() => {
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
            let mut text = String::new();
            self.spelling.push_move(&mut text, self.position, mv);
            let edits = strsim::osa_distance(written, &text);
            let is_other_piece = letter(&text) != letter(written);
            let most_edits = if is_other_piece { 1 } else { 2 };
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

    fn square(&self, square: Square) -> String {
        self.reader.ruleset.square_name(square, self.reader.first_rank)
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
        let us = self.position.turn();
        let rules = self.reader.ruleset.name();
        match san {
            San::Step(step) => {
                self.reader.query(position, step).map_or_else(|_| String::new(), |query| self.step(step, query))
            }
            San::Castle { wing, .. } => self.castling(wing),
            San::Drop { .. } if !position.laws().drops => format!("{rules} has no drops"),
            San::Drop { letter, file, rank, .. } => {
                let Some(kind) = self.reader.letters.kind(letter).some() else { return self.no_letter(letter) };
                let to = self.reader.square(position, file, rank).unwrap_or_default();
                match position.drop(kind, to) {
                    Some(mv) => self.why_illegal(mv),
                    None if position.in_hand(us, kind) == 0 => format!("{us} has no {} in hand", self.kind(kind)),
                    None if position.occupied().has(to) => format!("{} is in the way", self.piece(to)),
                    None => format!("no {} can be dropped on {}", self.kind(kind), self.square(to)),
                }
            }
            San::Relative(relative) => match self.reader.letters.kind(relative.letter).some() {
                Some(kind) => format!("no {} of {us}'s can move so", self.kind(kind)),
                None => self.no_letter(relative.letter),
            },
            San::Descriptive(_) => "it names no legal move".into(),
            San::Null => format!("{us} cannot pass while in check"),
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

    /// Why no piece can make a plain move or capture.
    fn step(&self, step: Step, Query { kind, from, to }: Query<B>) -> String {
        let position = self.position;
        let us = self.position.turn();
        let pieces = position.pieces(us, kind) & from;
        if pieces.none() {
            let place = match (step.from_file, step.from_rank) {
                _ if step.is_coordinates() => return format!("{us} has no piece on {}", self.square(from.lowest())),
                _ if kind == Kind::NONE => return self.no_letter(step.letter),
                _ if from == B::ALL => String::new(),
                (_, UNSAID) => format!(" on the {}-file", position.laws().geometry.file_letter(from.lowest())),
                (UNSAID, rank) => format!(" on rank {rank}"),
                _ => format!(" on {}", self.square(from.lowest())),
            };
            return format!("{us} has no {}{place}", self.kind(kind));
        }
        if let Some(mv) = position.candidates(kind, to, from).next() {
            let choices = position.promotions(kind, to);
            return match self.reader.promotion(step) {
                Some(_) if choices.is_empty() => {
                    format!("{} is not promoted on {}", self.piece(mv.from), self.square(to))
                }
                Some(chosen) if !choices.contains(&chosen) => {
                    format!(
                        "a {} is promoted only to {}",
                        self.kind(kind),
                        list(choices.iter().map(|&choice| self.kind(choice)), "or")
                    )
                }
                chosen => {
                    let promotion = chosen.or(choices.first().copied()).unwrap_or(Kind::NONE);
                    self.why_illegal(Move { promotion, ..mv })
                }
            };
        }
        self.why_unreached(pieces, kind, to)
    }

    /// Why none of some pieces of a kind can go to a square.
    fn why_unreached(&self, pieces: B, kind: Kind, to: Square) -> String {
        let position = self.position;
        let us = position.turn();
        let occupied = position.occupied();
        let in_range = |capture| pieces.squares().filter(move |&from| position.range_of(from, capture).has(to));
        let blocker = |from: Square| {
            let hurdles = (position.crossed(from, to) & occupied).squares();
            if from < to { hurdles.min() } else { hurdles.max() }
        };
        if position.side(us).has(to) && in_range(false).chain(in_range(true)).any(|from| from != to) {
            return format!("{us}'s own {} stands on {}", self.kind(position.kind_at(to)), self.square(to));
        }
        let hops = position.laws().piece(kind).patterns.iter().any(|(pattern, _)| pattern.passage.is_hop());
        match (in_range(occupied.has(to)).next(), in_range(!occupied.has(to)).next()) {
            (Some(from), _) if self.has_spent(from, to) => {
                format!("{} has moved, and could go so only as its first move", self.piece(from))
            }
            (Some(from), _) if !hops && let Some(blocker) = blocker(from) => {
                format!("{} is blocked by {}", self.piece(from), self.piece(blocker))
            }
            (None, Some(from)) if occupied.has(to) => {
                format!("{} is blocked by {}, which it cannot take that way", self.piece(from), self.piece(to))
            }
            (None, Some(from)) => format!(
                "{} goes to {} only to capture, and nothing can be taken there",
                self.piece(from),
                self.square(to)
            ),
            (from, _) => self.movement(from.map_or(pieces, B::of), to),
        }
    }

    /// Whether only a first move would take the piece on `from` to `to`, and it has made one.
    fn has_spent(&self, from: Square, to: Square) -> bool {
        let position = self.position;
        let laws = self.position.laws();
        let kind = self.position.kind_at(from);
        let (files, ranks) = laws.geometry.distance(from, to);
        let reaches = |pattern: &MovePattern| {
            let after = |steps| (i16::from(pattern.files) * steps, i16::from(pattern.ranks) * steps);
            (1..=pattern.range.into()).any(|steps| after(steps) == (files.into(), ranks.into()))
        };
        let patterns = laws.piece(kind).patterns.iter().map(|(pattern, _)| pattern.seen_by(position.turn()));
        laws.pawn != Some(kind)
            && !position.is_unmoved(from)
            && patterns.filter(reaches).all(|pattern| pattern.first_move)
    }

    /// How the likeliest of `pieces` moves, and where it can go.
    fn movement(&self, pieces: B, to: Square) -> String {
        const MOST_SQUARES: usize = 8;
        let position = self.position;
        let geometry = self.position.laws().geometry;
        let moves = position.legal_moves();
        let targets = |from| {
            moves
                .iter()
                .filter(move |mv| mv.from == from && matches!(mv.action, Action::Step | Action::EnPassant))
                .map(|mv| mv.to)
        };
        let gap = |square| {
            let (files, ranks) = geometry.distance(square, to);
            files.abs() + ranks.abs()
        };
        let from = pieces
            .squares()
            .min_by_key(|&from| (targets(from).map(gap).min().unwrap_or(i8::MAX), gap(from)))
            .unwrap_or_default();
        let reached = targets(from).fold(B::EMPTY, |set, to| set | B::of(to));
        let reach = match reached.count() as usize {
            0 => ", and has no move here".into(),
            1..=MOST_SQUARES => {
                format!(": it reaches {}", list(reached.squares().map(|square| self.square(square)), "and"))
            }
            _ => format!(", and does not reach {}", self.square(to)),
        };
        format!("{} {}{reach}", self.piece(from), describe::movement(self.reader.ruleset, position.kind_at(from)))
    }

    /// Why a move that the piece could make breaks a rule, such as that of check.
    fn why_illegal(&self, mv: Move) -> String {
        let position = self.position;
        let us = self.position.turn();
        let king = position.laws().king;
        let name = king.map_or("king", |king| self.kind(king));
        match position.why_illegal(mv) {
            Some(IllegalMoveError::Exposed(by))
                if Some(position.kind_at(by)) == king && !position.laws().facing_kings =>
            {
                format!("the two {name}s would face each other on an open file")
            }
            Some(IllegalMoveError::Exposed(by)) if Some(mv.kind) == king => {
                let to = if mv.action == Action::Castle { position.castled_squares(mv).0 } else { mv.to };
                format!("the {name} would be in check on {} from {}", self.square(to), self.piece(by))
            }
            Some(IllegalMoveError::Exposed(by)) if position.checkers(us).has(by) => {
                format!("{us} is in check from {}, and would stay so", self.piece(by))
            }
            Some(IllegalMoveError::Exposed(by))
                if position
                    .king(us)
                    .is_some_and(|king| position.crossed(by, king).has(mv.from) && mv.action != Action::Drop) =>
            {
                format!("{} is pinned by {}", self.piece(mv.from), self.piece(by))
            }
            Some(IllegalMoveError::Exposed(by)) => {
                format!("it would leave the {name} in check from {}", self.piece(by))
            }
            Some(IllegalMoveError::BlowsUpOwnKing) => format!("the explosion would take {us}'s own {name}"),
            Some(IllegalMoveError::GivesCheck) => {
                format!("it would give check, which {} forbids", self.reader.ruleset.name())
            }
            Some(IllegalMoveError::MustCapture(capture)) => {
                format!("{us} must capture, as with {}", self.spelled(capture))
            }
            None => "the rules do not allow it".into(),
        }
    }

    /// Why the side to move cannot castle on a wing.
    fn castling(&self, wing: Wing) -> String {
        let position = self.position;
        let us = self.position.turn();
        match position.castle(wing) {
            Ok(mv) => self.why_illegal(mv),
            Err(CastlingError::NoSuchRule) => format!("{} has no castling", self.reader.ruleset.name()),
            Err(CastlingError::NoRight) => format!("{us} has lost the right to castle on that side, or never had it"),
            Err(CastlingError::Blocked(square)) => format!("{} is in the way", self.piece(square)),
            Err(CastlingError::Attacked { square, by }) if Some(square) == position.king(us) => {
                format!("{us} cannot castle while in check from {}", self.piece(by))
            }
            Err(CastlingError::Attacked { square, by }) => {
                format!("castling passes through {}, which {} attacks", self.square(square), self.piece(by))
            }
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
