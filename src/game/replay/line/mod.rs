//! Walks a record's tree of moves under one reading.

mod gaps;
mod old_notation;

use super::{
    diagnostics::Diagnostics, explain::Explainer, gap_watch::GapWatch, reading::Reading, search::DescriptiveSearch,
};
use crate::{
    game::{
        diagnostic::Code,
        record::{Known, Line, Record, Token, TokenKind},
    },
    rules::{
        board::SquareSet,
        engine::{Action, Ending, Finish, Kind, Move, Position},
        notation::{
            san::{Marks, San},
            typing::Typing,
        },
        play::resolve::{MoveReader, ResolveError},
    },
    words::excerpt,
};

pub(super) struct LineReplay<'a> {
    pub record: &'a Record<'a>,
    pub reader: MoveReader<'a>,
    pub reading: Reading,
    /// The move that each token makes, for those that make one.
    pub moves: &'a mut [Option<Move>],
    pub report: &'a mut Diagnostics,
    /// The ply of the game's start, since a FEN may set it anywhere.
    pub first_ply: u32,
    /// How many variations are open.
    pub depth: usize,
    /// What the board forced after the ply of the main line at which that was last asked.
    pub asked: Option<(u32, Option<Finish>)>,
    /// Made when a move first needs it.
    pub old_notation: Option<Box<OldNotation>>,
}

pub(super) struct OldNotation {
    search: DescriptiveSearch,
    /// Whether the game is in descriptive notation. An algebraic one may still have `KxR` and `Castles`.
    is_descriptive: bool,
}

impl LineReplay<'_> {
    /// Plays a line and its variations, and leaves `position` at the line's last legal one.
    /// False if the line itself has a fault.
    pub fn line<B: SquareSet>(&mut self, line: Line<'_>, position: &mut Position<'_, B>) -> bool {
        let mut before = None;
        let mut misnumbered = false;
        let mut rest = line;
        let mut last = None;
        let mut gaps = GapWatch::new(line, position.ply());
        loop {
            let passed = if self.reading.typing != Typing::Usual {
                &[]
            } else if position.has_plain_laws() {
                self.fast_moves::<B, true>(&mut rest, position)
            } else {
                self.fast_moves::<B, false>(&mut rest, position)
            };
            last = passed.iter().rfind(|token| matches!(token.kind, TokenKind::Move(_))).or(last);
            let Some((index, token)) = rest.next_token() else { break };
            let san = match token.kind {
                TokenKind::Move(san) => san,
                TokenKind::Nag(_) if gaps.is_mark(self.record, index) => {
                    return !self.blame_gap(&mut gaps, position, index);
                }
                TokenKind::Comment | TokenKind::Nag(_) => continue,
                TokenKind::Unreadable if gaps.passed.is_some() => return !self.blame_gap(&mut gaps, position, index),
                TokenKind::Unreadable => return self.fault(position, token, None, ResolveError::Unreadable),
                TokenKind::Variation(length) => {
                    // The lexer has reported one with no move before it.
                    if let Some(before) = &before {
                        self.depth += 1;
                        self.line(line.variation(index, length), &mut Position::clone(before));
                        self.depth -= 1;
                    }
                    continue;
                }
            };
            if !is_numbered_right(token, position) {
                self.pass_number(&mut gaps, position, index);
                if !std::mem::replace(&mut misnumbered, true) {
                    self.wrong_number(position, index);
                }
            }
            if token.branches {
                before = Some(position.clone());
            }
            let played = if position.is_closed() {
                Err(ResolveError::Illegal)
            } else {
                self.any_move(position, index, san, &rest)
            };
            if let Err(error) = played {
                return !self.blame_gap(&mut gaps, position, index) && self.fault(position, token, Some(san), error);
            }
            last = Some(token);
        }
        // Only a line's last move can be mate.
        if position.in_check()
            && let Some(token) = last
            && let TokenKind::Move(san) = token.kind
            && san.marks().has(Marks::CHECK)
        {
            self.check_mark(position, token, san.marks());
        }
        true
    }

    /// What the board forces. Mate is tested for its mark and again for the result, so the answer is kept.
    pub fn finish<B: SquareSet>(&mut self, position: &Position<'_, B>) -> Option<Finish> {
        if self.depth > 0 {
            return position.finish();
        }
        self.asked.take_if(|(ply, _)| *ply != position.ply());
        self.asked.get_or_insert_with(|| (position.ply(), position.finish())).1
    }

    /// The hot loop: plays moves and passes comments until a token needs more. Gives those it took.
    #[inline(never)]
    fn fast_moves<'r, B: SquareSet, const PLAIN: bool>(
        &mut self,
        rest: &mut Line<'r>,
        position: &mut Position<'_, B>,
    ) -> &'r [Token] {
        let reader = self.reader;
        let can_close = position.can_close();
        let (start, tokens) = rest.flat();
        let slots = &mut self.moves[start..start + tokens.len()];
        let mut done = 0;
        while let Some(token) = tokens.get(done) {
            let marks = if let TokenKind::Move(San::Step(step)) = &token.kind {
                let is_played = is_due(token, position, can_close)
                    && if PLAIN {
                        reader.play_fast(position, step, &mut slots[done])
                    } else {
                        reader.play_searched(position, step, &mut slots[done])
                    };
                if !is_played {
                    break;
                }
                step.marks
            } else if token.kind == TokenKind::Comment {
                done += 1;
                continue;
            } else if let TokenKind::Move(san) = token.kind
                && is_due(token, position, can_close)
                && reader.play_other(position, san, &mut slots[done])
            {
                san.marks()
            } else {
                break;
            };
            done += 1;
            if !marks.fits(position.in_check()) {
                self.check_mark(position, token, marks);
                break;
            }
        }
        rest.skip(done);
        &tokens[..done]
    }

    /// Plays a move that the hot path would not vouch for.
    #[inline(never)]
    fn any_move<B: SquareSet>(
        &mut self,
        position: &mut Position<'_, B>,
        index: usize,
        san: San,
        rest: &Line<'_>,
    ) -> Result<(), ResolveError> {
        let token = &self.record.tokens[index];
        let marks = san.marks();
        let mv = self.reader.resolve(position, san).or_else(|error| self.by_context(position, index, *rest, error))?;
        self.moves[index] = Some(mv);
        // Coordinates and relative moves carry no marks, so they lack none.
        let is_marked = match san {
            San::Step(step) if step.is_coordinates_and_plus() && mv.promotion != Kind::NONE => false,
            San::Step(step) => !step.is_coordinates() || marks.has(Marks::CAPTURE | Marks::CHECK | Marks::MATE),
            San::Castle { .. } | San::Drop { .. } | San::Descriptive(_) => true,
            San::Relative(_) | San::Usi(_) | San::Null => false,
        };
        let captures = position.captured(mv).is_some();
        if mv == Move::NULL && self.depth == 0 {
            let mover = self.reader.ruleset.names.side(position.turn());
            self.warn(Code::NullMove, position, token, mv, |_, _| format!("{mover} passes"));
        } else if is_marked
            && captures != marks.has(Marks::CAPTURE)
            && !matches!(san, San::Step(step) if step.is_coordinates())
        {
            let verb = if captures { "is a capture" } else { "takes nothing" };
            self.warn(Code::WrongCaptureMark, position, token, mv, |written, right| {
                format!("{written} {verb}, so it is written {right}")
            });
        } else if !self.report.has(Code::SloppyNotation)
            && !self.is_descriptive()
            && !self.record.has_own_letters()
            && self.reader.is_sloppy(position, san, mv)
        {
            self.warn(Code::SloppyNotation, position, token, mv, |written, right| {
                format!("the standard writes {written} as {right}")
            });
        }
        position.play(mv);
        if is_marked && !marks.fits(position.in_check()) {
            self.check_mark(position, token, marks);
        }
        Ok(())
    }

    /// Warns of how a move is spelled. `message` gets the move as it is written, and as it should be.
    #[cold]
    fn warn<B: SquareSet>(
        &mut self,
        code: Code,
        position: &Position<'_, B>,
        token: &Token,
        mv: Move,
        message: impl FnOnce(&str, &str) -> String,
    ) {
        let record = self.record;
        let reader = self.reader;
        self.report.add_with(code, token.span, Some(position.ply() - self.first_ply + 1), |diagnostic| {
            diagnostic.message =
                message(record.slice(token.span), &Explainer::new(position, reader, record).spelled(mv));
        });
    }

    /// Holds the marks of the move that led to `position` against the board.
    #[cold]
    fn check_mark<B: SquareSet>(&mut self, position: &Position<'_, B>, token: &Token, marks: Marks) {
        let finish = self.finish(position).filter(|finish| finish.outcome.winner().is_some());
        let is_mate = finish.is_some_and(|finish| finish.ending == Ending::Checkmate);
        let is_marked_check = marks.has(Marks::CHECK);
        // Producers disagree on how to mark any other win, and players call check where no rule asks it.
        if (finish.is_some() && (!is_mate || marks.has(Marks::MATE)))
            || (is_marked_check && !position.laws().king_safety)
        {
            return;
        }
        let written = self.record.slice(token.span);
        let ply = Some(position.ply() - self.first_ply);
        if is_marked_check && !position.in_check() && self.has_declined_promotion(position, token) {
            return self.report.add_with(Code::AmbiguousMove, token.span, ply, |diagnostic| {
                diagnostic.message = format!("{written} gives no check, so its + may mean promotion");
                diagnostic.help = Some("a promotion is written with = and the new piece's letter".into());
            });
        }
        let complaint = if is_mate {
            // Books call a mate a check, or leave it to the result.
            if self.is_descriptive() {
                return;
            }
            "is checkmate, which is marked #"
        } else if !position.in_check() {
            "gives no check"
        } else if is_marked_check {
            return;
        } else if marks.has(Marks::MATE) {
            "is check but not mate"
        } else {
            "gives check, which is marked +"
        };
        self.report.add_with(Code::WrongCheckMark, token.span, ply, |diagnostic| {
            diagnostic.message = format!("{written} {complaint}");
        });
    }

    /// Whether the move that led to `position` could have made a promoted form, which some notations mark with `+`.
    fn has_declined_promotion<B: SquareSet>(&self, position: &Position<'_, B>, token: &Token) -> bool {
        let laws = position.laws();
        let mv = self.record.tokens.element_offset(token).and_then(|index| self.moves[index]);
        mv.filter(|mv| mv.action == Action::Step && mv.promotion == Kind::NONE && laws.promoted_form(mv.kind).is_some())
            .and_then(|mv| Some((mv, laws.piece(mv.kind).promotion.as_ref()?.zone)))
            .is_some_and(|(mv, zone)| [mv.from, mv.to].into_iter().any(|square| zone.has(!position.turn(), square)))
    }

    #[cold]
    fn wrong_number<B: SquareSet>(&mut self, position: &Position<'_, B>, index: usize) {
        let record = self.record;
        let span = record.number_span(index).unwrap_or(record.tokens[index].span);
        self.report.add_with(Code::WrongMoveNumber, span, Some(position.ply() - self.first_ply + 1), |diagnostic| {
            diagnostic.message =
                format!("this is move {}, not move {}", position.move_number(), excerpt(record.slice(span)));
        });
    }

    /// Reports the move at which a line stops. Always false.
    #[cold]
    fn fault<B: SquareSet>(
        &mut self,
        position: &Position<'_, B>,
        token: &Token,
        san: Option<San>,
        error: ResolveError,
    ) -> bool {
        let finish = if error == ResolveError::Illegal { position.finish() } else { None };
        let code = match error {
            ResolveError::Illegal if finish.is_some() => Code::MoveAfterEnd,
            ResolveError::Illegal => Code::IllegalMove,
            ResolveError::Ambiguous => Code::AmbiguousMove,
            ResolveError::Unreadable => Code::UnreadableMove,
        };
        let record = self.record;
        let reader = self.reader;
        // The record's own format has said what is wrong with the move.
        if record.has_own_letters() && record.syntax_errors.iter().any(|error| error.span == token.span) {
            return false;
        }
        let language = self.reading.language;
        let described =
            if finish.is_none() && error != ResolveError::Unreadable { self.described(token) } else { None };
        let ply = position.ply() - self.first_ply + 1;
        self.report.add_with(code, token.span, Some(ply), |diagnostic| {
            let explainer = Explainer::new(position, reader, record).in_language(language);
            if let Some((written, sides)) = described {
                return explainer.explain_descriptive(diagnostic, record.slice(token.span), (written, sides), error);
            }
            explainer.explain(diagnostic, record.written_move(token.span), san, error, finish);
            let cause = match san {
                _ if code != Code::IllegalMove => None,
                Some(san) if ply == 1 && record.known(Known::Fen).is_some() => explainer.wrong_turn(san),
                _ => None,
            };
            diagnostic.help = cause.or(diagnostic.help.take());
        });
        false
    }
}

/// Whether the hot loop may play a token's move.
#[inline(always)]
fn is_due<B: SquareSet>(token: &Token, position: &Position<'_, B>, can_close: bool) -> bool {
    !token.branches && is_numbered_right(token, position) && !(can_close && position.is_closed())
}

/// Whether a move has no number, or the right one. `|` spares the hot loop a branch.
#[inline(always)]
fn is_numbered_right<B: SquareSet>(token: &Token, position: &Position<'_, B>) -> bool {
    (token.number == 0) | (token.number == position.move_number() as u16)
}
