//! A move as KIF, KI2 or CSA gives it, and the USI that it means.

use std::fmt::Write;

use super::{
    Parsed,
    grid::{Grid, SHOGI, owned_by},
};
use crate::{
    formats::assembly::WrittenMove,
    game::{diagnostic::Code, record::Builder},
    rules::{
        board::Color,
        notation::{
            fen::FenPiece,
            script::{PIECES, PieceName, Script},
            usi::{Address, Usi},
        },
    },
    words::{clock, excerpt, list},
};

#[derive(Clone)]
pub(super) struct Written<'t> {
    /// A slice of the record.
    pub text: &'t str,
    pub at: usize,
    pub meaning: Meaning,
    pub elapsed: Option<Elapsed<'t>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Move(Words),
    Pass,
    /// What follows the text in a message.
    Unreadable(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Elapsed<'t> {
    pub seconds: u32,
    /// With its point, or empty.
    pub fraction: &'t str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Words {
    pub side: Option<Color>,
    /// None for the square on which the last move ended.
    pub to: Option<Address>,
    /// As White's. CSA names it as it is after the move.
    pub piece: FenPiece,
    pub origin: Origin,
    pub promotes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Square(Address),
    Hand,
    /// KI2 says only what tells two pieces apart.
    Hinted(Option<Flank>, Option<Heading>),
}

/// As the mover sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flank {
    Right,
    Left,
    Straight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Forward = 1,
    Sideways = 0,
    Back = -1,
}

/// What a line's moves have come to.
#[derive(Clone)]
pub(super) struct Progress {
    pub grid: Grid,
    pub script: Script,
    /// Programs write zeros throughout where no time was kept.
    pub has_times: bool,
    /// Whether a move has failed, so that the grid cannot be trusted to fault any other.
    pub is_lost: bool,
    /// Serves word after word.
    pub buffer: String,
}

/// A code, and what follows the move's text in a message.
type Misfit = (Code, String);

fn illegal(why: impl std::fmt::Display) -> Misfit {
    (Code::IllegalMove, format!("is illegal: {why}"))
}

impl WrittenMove for Written<'_> {
    type State = Progress;

    fn at(&self) -> usize {
        self.at
    }

    fn add_to(&self, progress: &mut Progress, record: &mut Builder<'_>) {
        let Progress { grid, script, has_times, is_lost, buffer } = progress;
        buffer.clear();
        match self.play(grid, *script) {
            Ok(Some(usi)) => {
                usi.push_to(buffer);
                record.mv(buffer).written_as(self.text);
            }
            Ok(None) => _ = record.mv("--").written_as(self.text),
            Err(_) if *is_lost && matches!(self.meaning, Meaning::Move(_)) => _ = add_unreadable(self.text, record),
            Err((code, why)) => {
                *is_lost = true;
                add_unreadable(self.text, record).fault(code, format!("`{}` {why}", excerpt(self.text)));
            }
        }
        if let Some(Elapsed { seconds, fraction }) = self.elapsed.filter(|_| *has_times) {
            buffer.clear();
            write!(buffer, "[%emt {}{fraction}]", clock(seconds.into())).expect("a string takes any text");
            record.comment(buffer);
        }
    }
}

/// Adds a slice of the record at which the replay stops. In brackets and as one word, it is no move in PGN either.
pub(super) fn add_unreadable<'r, 'b>(text: &str, record: &'r mut Builder<'b>) -> &'r mut Builder<'b> {
    let word = text.replace(|c: char| c.is_whitespace() || c.is_control(), "_");
    record.unreadable(&format!("「{word}」")).written_as(text)
}

impl Written<'_> {
    /// Makes the move on a grid. None for a pass.
    pub fn play(&self, grid: &mut Grid, script: Script) -> Result<Option<Usi>, Misfit> {
        let meant = match self.meaning {
            Meaning::Move(words) => words.usi(grid, script).map(Some),
            Meaning::Pass => Ok(None),
            Meaning::Unreadable(why) => Err((Code::UnreadableMove, why.into())),
        };
        match meant {
            Ok(Some(usi)) => grid.play(usi),
            _ => grid.turn = !grid.turn,
        }
        meant
    }
}

impl Words {
    /// Fails only where USI could not show what is wrong.
    fn usi(self, grid: &Grid, script: Script) -> Result<Usi, Misfit> {
        if self.side.is_some_and(|side| side != grid.turn) {
            return Err(illegal(format_args!("it is {}'s move", SHOGI.names.side(grid.turn))));
        }
        let no_last = || (Code::UnreadableMove, "has no move before it whose square it could mean".into());
        let to = self.to.or(grid.last).ok_or_else(no_last)?;
        let from = match self.origin {
            Origin::Square(from) => Some(from),
            Origin::Hand => None,
            Origin::Hinted(flank, heading) => self.find_origin(grid, to, flank, heading, script)?,
        };
        let Some(from) = from else {
            let is_promoted = self.piece.is_form || self.promotes;
            return if is_promoted {
                Err(illegal("a piece is dropped unpromoted"))
            } else {
                Ok(Usi::Drop { letter: self.piece.letter, to })
            };
        };
        let named = owned_by(grid.turn, self.piece);
        let promotes = match grid[from].filter(|piece| Color::of_letter(piece.letter) == grid.turn) {
            Some(piece)
                if script == Script::Csa && piece != named && (FenPiece { is_form: true, ..piece }) == named =>
            {
                true
            }
            Some(piece) if piece != named => {
                return Err(illegal(format_args!(
                    "the piece on {} is a {}, not a {}",
                    script.square(from),
                    name(piece),
                    name(named)
                )));
            }
            _ => self.promotes,
        };
        Ok(Usi::Step { from, to, promotes })
    }

    /// None for the hand.
    fn find_origin(
        self,
        grid: &Grid,
        to: Address,
        flank: Option<Flank>,
        heading: Option<Heading>,
        script: Script,
    ) -> Result<Option<Address>, Misfit> {
        let geometry = SHOGI.geometry();
        let (Some(board), Some(kind), Some(target)) = (grid.board(), SHOGI.kind_of(self.piece), to.on(geometry)) else {
            return Err((Code::UnreadableMove, "follows an impossible position".into()));
        };
        let able = Vec::from_iter(board.origins(kind, target).into_iter().map(|from| Address::of(from, geometry)));
        let moves = board.legal_moves();
        let is_legal = |from: &Address| moves.iter().any(|mv| Some(mv.from) == from.on(geometry) && mv.to == target);
        let fitting = |origins: &[Address]| fitting(origins, to, flank, heading, grid.turn);
        // Writers differ on whether a pinned piece needs telling apart.
        let mut origins = fitting(&able);
        let foul = origins.first().copied();
        origins.retain(is_legal);
        if origins.is_empty() {
            origins = fitting(&Vec::from_iter(able.iter().copied().filter(is_legal)));
        }
        let is_bare = flank.is_none() && heading.is_none() && !self.promotes && !self.piece.is_form;
        let may_drop = is_bare && grid.mover_holds(self.piece.letter);
        match origins[..] {
            [only] => Ok(Some(only)),
            [] if may_drop && (foul.is_none() || grid[to].is_none()) => Ok(None),
            [] => foul.map(Some).ok_or_else(|| {
                let (side, to) = (SHOGI.names.side(grid.turn), script.square(to));
                illegal(format_args!(
                    "no {} of {side}'s can go {}to {to}",
                    name(self.piece),
                    if is_bare { "" } else { "so " }
                ))
            }),
            _ => {
                let squares = list(origins.iter().map(|&from| script.square(from)), "or");
                Err((Code::AmbiguousMove, format!("could be the {} on {squares}", name(self.piece))))
            }
        }
    }
}

/// Those of some origins that KI2's words fit.
fn fitting(
    origins: &[Address],
    to: Address,
    flank: Option<Flank>,
    heading: Option<Heading>,
    mover: Color,
) -> Vec<Address> {
    let toward = |one: u8, other: u8| one.cmp(&other) as i8 * mover.pick(1, -1);
    let mut origins = origins.to_vec();
    origins.retain(|from| heading.is_none_or(|heading| toward(from.rank, to.rank) == heading as i8));
    let others = origins.clone();
    origins.retain(|from| match flank {
        Some(Flank::Right) => others.iter().all(|other| toward(other.file, from.file) >= 0),
        Some(Flank::Left) => others.iter().all(|other| toward(other.file, from.file) <= 0),
        Some(Flank::Straight) => from.file == to.file && toward(from.rank, to.rank) > 0,
        None => true,
    });
    origins
}

fn name(piece: FenPiece) -> &'static str {
    SHOGI.kind_of(piece).map_or("piece", |kind| SHOGI.names.piece(kind))
}

/// The piece whose name in some script a text starts with.
pub(super) fn piece_by<'t>(
    input: &'t str,
    strip: impl Fn(&'t str, &PieceName) -> Option<&'t str>,
) -> Parsed<'t, FenPiece> {
    let mut names = PIECES.iter();
    names.find_map(|name| Some((strip(input, name)?, name.piece))).ok_or(nom::Err::Error(()))
}
