//! Turns what an engine has found into what is said of each move.

use super::request::Finding;
use crate::game::{
    annotation::{Advice, AnnotatedMove, Annotations, Eval, Judgement},
    replay::Game,
};

/// A position of the main line.
#[derive(Default)]
struct Scored {
    /// From White's side.
    score: Option<Eval>,
    /// Whether the score is the record's.
    is_given: bool,
    finding: Option<Finding>,
}

/// The advice on each move of the main line.
pub(super) fn advise(game: &Game<'_>, findings: Vec<Finding>) -> Vec<Advice> {
    let annotations = Annotations::as_written(game);
    let moves = annotations.main_line();
    let given = |mv: &AnnotatedMove| Scored { score: mv.eval(), is_given: mv.eval().is_some(), finding: None };
    let mut positions: Vec<_> = [Scored::default()].into_iter().chain(moves.iter().map(given)).collect();
    for finding in findings {
        let position = &mut positions[finding.ply as usize];
        position.score = position.score.or(finding.score);
        position.finding = Some(finding);
    }
    if let Some((last, end)) = moves.last().zip(positions.last_mut()) {
        end.score = end.score.or_else(|| match game.outcome()?.winner() {
            None => Some(Eval::Centipawns(0)),
            // No score says that a move has lost on the spot.
            Some(winner) => (winner == last.mover).then_some(Eval::Mate(0)),
        });
    }

    let played: Vec<_> = game.main_line().collect();
    let mut advice = Vec::new();
    for (index, mv) in moves.iter().enumerate().rev() {
        let [.., before, after] = &mut positions[..index + 2] else { continue };
        let mut judgement = before.score.zip(after.score).and_then(|(before, after)| {
            Judgement::of(before.for_side(mv.mover), after.after_move_of(mv.mover).for_side(mv.mover))
        });
        let mut line = before.finding.take().map(|finding| finding.line).unwrap_or_default();
        // The engine's own choice is no mistake. It has only seen further, one ply later.
        if judgement.is_some() && line.first() == Some(&played[index]) {
            judgement = None;
            before.score = if before.is_given { before.score } else { after.score };
        }
        if judgement.is_none() {
            line.clear();
        }
        advice.push(Advice { score: after.score.filter(|_| !after.is_given), judgement, line });
    }
    advice.reverse();
    advice
}
