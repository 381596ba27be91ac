//! Works out why a descriptive move fails.

use super::Explainer;
use crate::{
    game::diagnostic::Diagnostic,
    rules::{
        board::{SquareSet, Wing},
        notation::descriptive::{Action, BoardSide, Descriptive, Purpose},
        play::{
            Notation,
            descriptive::{Describer, KingSides},
            diagram,
            resolve::ResolveError,
        },
    },
    words::{excerpt, list},
};

impl<B: SquareSet> Explainer<'_, '_, B> {
    pub fn explain_descriptive(
        mut self,
        diagnostic: &mut Diagnostic,
        text: &str,
        (written, sides): (Descriptive, KingSides),
        error: ResolveError,
    ) {
        let position = self.position;
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        let describer = Describer { position, sides, lineage: None };
        diagnostic.diagram = Some(Box::new(diagram::diagram(position, self.reader.ruleset, &self.spelling)));
        self.spelling.notation = Notation::Descriptive;
        self.spelling.king_sides = sides;
        if error == ResolveError::Ambiguous {
            let meanings = describer.meanings(self.reader.letters, written);
            let meanings = list(meanings.iter().map(|meaning| self.spelled(meaning.mv)), "or");
            diagnostic.message = format!("{} could be {meanings}", excerpt(&text));
            diagnostic.help = Some("the later moves do not settle which".into());
        } else {
            diagnostic.message =
                format!("{} is illegal: {}", excerpt(&text), self.descriptive_reason(&describer, written));
            diagnostic.help = self.nearest(&written.to_string());
        }
    }

    fn descriptive_reason(&self, describer: &Describer<'_, '_, B>, written: Descriptive) -> String {
        let position = self.position;
        let letters = self.reader.letters;
        let [us, _] = self.sides();
        if let Some(strange) = written.pieces().find(|piece| letters.kind(piece.letter).some().is_none()) {
            return self.no_letter(strange.letter);
        }
        let name = |letter| self.kind(letters.kind(letter));
        match (describer.candidates(|letter| letters.kind(letter), written).first(), written.action) {
            (Some(meaning), _) if !position.is_legal(meaning.mv) => self.why_illegal(meaning.mv),
            (Some(meaning), _) => format!("{} did not come from that side", self.piece(meaning.mv.from)),
            (None, Action::Step { piece, .. }) => format!("no such {} of {us}'s can go there", name(piece.letter)),
            (None, Action::Capture { piece, victim }) => {
                format!("no such {} of {us}'s can take such a {}", name(piece.letter), name(victim.letter))
            }
            (None, Action::Unplaced { piece, purpose }) => {
                let deed = match purpose {
                    Purpose::Check => "give check",
                    Purpose::Mate => "give mate",
                    Purpose::Capture => "take anything",
                    Purpose::Block => "block a check",
                    Purpose::Advance(_) | Purpose::Any => "make such a move",
                };
                format!("no such {} of {us}'s can {deed}", name(piece.letter))
            }
            (None, Action::Drop { .. }) => format!("{us} has no such piece to drop there"),
            (None, Action::Castle(side)) => {
                self.castling(if side == Some(BoardSide::Queen) { Wing::Long } else { Wing::Short })
            }
        }
    }
}
