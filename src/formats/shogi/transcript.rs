//! A game's moves and ending in the terms of KIF and CSA, for their writers.

use super::{
    ending::{ENDINGS, Ending},
    grid::{Grid, SHOGI},
};
use crate::{
    formats::write::style::StyledGame,
    game::record::{Known, Line, Notes, TokenKind},
    rules::{
        engine::{self, Claim, Move},
        notation::{
            san::San,
            script::Script,
            usi::{Address, Usi},
        },
    },
};

/// One line of a game.
pub(super) struct Transcript<'a> {
    pub introduction: Remarks,
    pub moves: Vec<Spelled<'a>>,
    pub end: Grid,
    /// False if it stops at a move that the script cannot spell.
    pub is_whole: bool,
    /// The word with which a variation ends.
    pub last_word: Option<&'static str>,
}

pub(super) struct Spelled<'a> {
    pub text: String,
    pub remarks: Remarks,
    /// The lines that replace it, and the position from which they start.
    pub variations: Option<(Vec<Line<'a>>, Grid)>,
}

/// The comments on a move, less the commands for which the formats have a place of their own.
#[derive(Default)]
pub(super) struct Remarks {
    pub lines: Vec<String>,
    /// Whole seconds, and any fraction with its point.
    pub elapsed: Option<(u64, String)>,
    pub bookmarks: Vec<String>,
}

pub(super) fn start(styled: &StyledGame<'_, '_>) -> Option<Grid> {
    let board = styled.game.start()?;
    Grid::of(&board.diagram(&board.own_spelling()))
}

impl<'a> Transcript<'a> {
    pub fn main(styled: &StyledGame<'_, 'a>, start: Grid, script: Script) -> Transcript<'a> {
        Transcript::of(styled, styled.game.record.main_line(), start, script)
    }

    /// Only KIF has these.
    pub fn variation(styled: &StyledGame<'_, 'a>, line: Line<'a>, start: Grid) -> Transcript<'a> {
        let mut variation = Transcript::of(styled, line, start, Script::Kif);
        if let Some(Spelled { remarks: Remarks { lines, .. }, .. }) = variation.moves.last_mut() {
            let known = |word: &str| ENDINGS.iter().map(|ending| ending.words[0]).find(|known| *known == word);
            variation.last_word = lines.iter_mut().find_map(|line| take(line, "[%end ", known));
            lines.retain(|line| variation.last_word.is_none() || !line.is_empty());
        }
        variation
    }

    /// Fouls are kept, and so are the moves after them.
    fn of(styled: &StyledGame<'_, 'a>, line: Line<'a>, mut grid: Grid, script: Script) -> Transcript<'a> {
        let introduction = Remarks { elapsed: None, ..Remarks::of(styled, line.introduction(), script) };
        let mut moves = Vec::new();
        let mut is_whole = true;
        for (index, notes) in line.moves() {
            let lines = Vec::from_iter(notes.variations().filter(|_| styled.keeps_variations()));
            let variations = (!lines.is_empty()).then(|| (lines, grid.clone()));
            let Some(text) = spell_and_play(styled, index, &mut grid, script) else {
                is_whole = false;
                break;
            };
            moves.push(Spelled { text, remarks: Remarks::of(styled, notes, script), variations });
        }
        Transcript { introduction, moves, end: grid, is_whole, last_word: None }
    }

    /// The ending that gives the game's result, if one does: that of its Termination tag, or else the usual one.
    /// With it, the tags that it leaves unsaid.
    pub fn ending(
        &self,
        styled: &StyledGame<'_, '_>,
        has_words: impl Fn(&Ending) -> bool,
    ) -> (Option<&'static Ending>, Vec<Known>) {
        let game = styled.game;
        let giving = |name: &str| {
            Ending::giving(name, game.result(), self.end.turn).filter(|ending| self.is_whole && has_words(ending))
        };
        if let Some(ending) = game.record.value(Known::Termination).and_then(|name| giving(&name)) {
            return (Some(ending), Vec::new());
        }
        let usual = [
            (game.ending() == Some(engine::Ending::Checkmate)).then_some("checkmate"),
            game.claims().contains(&Claim::Repetition).then_some("repetition"),
            Some("resignation"),
            Some("draw"),
        ];
        let ending = usual.into_iter().flatten().find_map(giving);
        let is_unsaid = ending.is_none() && game.result().is_some();
        (ending, [Known::Termination].into_iter().chain(is_unsaid.then_some(Known::Result)).collect())
    }
}

fn spell_and_play(styled: &StyledGame<'_, '_>, index: usize, grid: &mut Grid, script: Script) -> Option<String> {
    let geometry = SHOGI.geometry();
    let usi = match (styled.game.moves[index], styled.game.record.tokens[index].kind) {
        (Some(Move::NULL), _) if script == Script::Kif => {
            grid.turn = !grid.turn;
            return Some("パス".into());
        }
        (Some(mv), _) => styled.spelling?.usi(geometry, mv)?,
        (None, TokenKind::Move(San::Usi(usi))) => usi,
        (None, TokenKind::Move(San::Drop { letter, file, rank, .. })) => {
            Usi::Drop { letter, to: Address::of(geometry.square(file, rank.checked_sub(1)?)?, geometry) }
        }
        _ => return None,
    };
    usi.to().on(geometry)?;
    if let Usi::Step { from, .. } = usi {
        from.on(geometry)?;
    }
    let text = script.spell(usi, grid.mover(usi)?, grid.last)?;
    grid.play(usi);
    Some(text)
}

impl Remarks {
    fn of(styled: &StyledGame<'_, '_>, notes: Notes<'_>, script: Script) -> Remarks {
        let mut remarks = Remarks::default();
        for comment in styled.comments(notes) {
            let mut comment = comment.into_owned();
            let has_room = |(_, fraction): &(u64, String)| fraction.is_empty() || script == Script::Csa;
            remarks.elapsed =
                remarks.elapsed.or_else(|| take(&mut comment, "[%emt ", |time| seconds(time).filter(has_room)));
            if script == Script::Kif {
                let on_one_line = |words: &str| (!words.contains(['\r', '\n'])).then(|| words.to_owned());
                remarks.bookmarks.extend(take(&mut comment, "[%bookmark ", on_one_line));
            }
            let lines = comment.trim().lines().flat_map(|line| line.split('\r'));
            remarks.lines.extend(lines.map(String::from));
        }
        remarks
    }
}

/// Takes a command out of a comment, if its argument can be read.
fn take<T>(comment: &mut String, opening: &str, read: impl Fn(&str) -> Option<T>) -> Option<T> {
    let start = comment.find(opening)?;
    let (argument, _) = comment[start + opening.len()..].split_once(']')?;
    let value = read(argument.trim())?;
    comment.replace_range(start..=start + opening.len() + argument.len(), "");
    Some(value)
}

fn seconds(time: &str) -> Option<(u64, String)> {
    let (whole, fraction) = time.split_at(time.find('.').unwrap_or(time.len()));
    let seconds =
        whole.splitn(3, ':').try_fold(0, |sum, part| Some(sum * 60 + u64::from(part.parse::<u16>().ok()?)))?;
    (fraction.len() != 1 && fraction.bytes().skip(1).all(|digit| digit.is_ascii_digit()))
        .then(|| (seconds, fraction.into()))
}
