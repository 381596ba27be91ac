//! A position, dressed as its ruleset says, for drawing.

use super::Spelling;
use crate::rules::{
    board::{Color, Diagram, Figure, Shape, Square, SquareSet},
    engine::{Piece, Position},
    ruleset::Ruleset,
};

pub(crate) fn diagram<B: SquareSet>(position: &Position<'_, B>, ruleset: &Ruleset, spelling: &Spelling) -> Diagram {
    let figure = |piece| figure(piece, ruleset, spelling);
    Diagram {
        geometry: ruleset.geometry(),
        style: ruleset.spec.diagram,
        sides: ruleset.names.sides.clone(),
        palace: palace(ruleset),
        first_rank: spelling.first_rank,
        cells: ruleset.geometry().squares().map(|square| position.piece_at(square).map(figure)).collect(),
        pockets: pieces(ruleset)
            .map(|piece| (piece, position.in_hand(piece.color, piece.kind)))
            .filter(|&(_, held)| held > 0)
            .map(|(piece, held)| (figure(piece), held))
            .collect(),
        turn: position.turn(),
        marked: Vec::new(),
    }
}

/// Each kind of piece, in both colours.
pub(crate) fn figures(ruleset: &Ruleset, spelling: &Spelling) -> Vec<Figure> {
    pieces(ruleset).map(|piece| figure(piece, ruleset, spelling)).collect()
}

fn pieces(ruleset: &Ruleset) -> impl Iterator<Item = Piece> {
    Color::BOTH.into_iter().flat_map(|color| ruleset.laws().kinds().map(move |kind| Piece { color, kind }))
}

fn figure(Piece { color, kind }: Piece, ruleset: &Ruleset, spelling: &Spelling) -> Figure {
    let name = ruleset.names.piece(kind);
    let spec = &ruleset.spec.pieces[kind.ordinal()];
    let unpromoted = ruleset.laws().piece(kind).unpromoted;
    Figure {
        color,
        letter: spelling.letter(unpromoted.unwrap_or(kind)) as u8,
        is_promoted_form: unpromoted.is_some(),
        name: name.into(),
        shape: spec.shape.unwrap_or_else(|| Shape::for_name(name)),
        character: spec.characters.map(|characters| characters[color.index()]),
    }
}

/// The corners of the rectangle that the king may not leave, if it is a smaller one than the board.
fn palace(ruleset: &Ruleset) -> Option<[Square; 2]> {
    let laws = ruleset.laws();
    let geometry = ruleset.geometry();
    if !ruleset.spec.diagram.palaces {
        return None;
    }
    let inside: Vec<_> = laws.piece(laws.king?).confined_to.of::<u128>(Color::White).squares().collect();
    let (&first, &last) = inside.first().zip(inside.last())?;
    let (files, ranks) = geometry.distance(first, last);
    let area = (isize::from(files) + 1) * (isize::from(ranks) + 1);
    (area == inside.len().cast_signed() && inside.len() < geometry.area()).then_some([first, last])
}
