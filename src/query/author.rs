//! Random games and random expressions, for tests.

use std::sync::Arc;

use fastrand::Rng;

use crate::{Color, Position, Ruleset};

/// Makes expressions that have a fair chance to hold in a game that passes through `position`.
pub(crate) struct Author {
    pub random: Rng,
    pub position: Position,
}

impl Author {
    /// One of some forms, with each `S`, `N`, `E` and `P` filled in. The first `leaves` of them have none.
    fn fill(&mut self, forms: &[&str], leaves: usize, depth: u32) -> String {
        let form = forms[self.random.usize(..if depth == 0 { leaves } else { forms.len() })];
        form.chars()
            .map(|part| match part {
                'S' => self.set(depth - 1),
                'N' => self.number(depth - 1),
                'E' => self.test(depth - 1),
                'P' => self.test_of_pieces(depth - 1),
                'D' => self.random.digit(4).into(),
                'L' => self.random.choice(self.position.pieces().collect::<Vec<_>>()).unwrap().1.letter().into(),
                'K' => self.random.choice(self.position.ruleset().piece_names().collect::<Vec<_>>()).unwrap().into(),
                'F' => self.position.fen(),
                'M' => Color::BOTH
                    .map(|color| {
                        let pieces = self.position.pieces().filter(|(_, piece)| piece.color() == color);
                        pieces.map(|(_, piece)| piece.letter().to_ascii_uppercase()).collect::<String>()
                    })
                    .join("v"),
                other => other.into(),
            })
            .collect()
    }

    fn set(&mut self, depth: u32) -> String {
        const FORMS: &str = "pieces('L');pieces('LLz');pieces('L', 'a1-e5 7');squares('light');squares('d 2 k9');white_pieces;\
            black_pieces;empty;from;to;isolated;doubled;passed;pinned;\
            attacks(S);attacks(S);attackers(S);attackers(S);around(S);(S & S);(S & S);(S | S without S);(S without S | S)";
        self.fill(&FORMS.split(';').collect::<Vec<_>>(), 14, depth)
    }

    fn number(&mut self, depth: u32) -> String {
        self.fill(
            &["ply", "plies", "pieces('L')", "eval_cp", "S", "S", "(N + N % 3)", "(N - N * 2 / N)", "-N", "count(E)"],
            4,
            depth,
        )
    }

    pub fn test(&mut self, depth: u32) -> String {
        const FORMS: &str = "check;captured;promotion;mate;castle;en_passant;color == 'white';color ~ 'bl';piece == 'K';captured != 'K';\
            material('M');reaches('F');san contains 'x';plies > 20;\
            S;S;S % 2 == 0;S % 3 == 1;S >= 2;S == 1;3 > S;N < N;N in (0, 2);not E;(E and E);(E or E);\
            either(E);either(E);later(E);lasts(3, E);sequence(E, E);any(E)";
        self.fill(&FORMS.split(';').collect::<Vec<_>>(), 14, depth)
    }

    /// One that is mostly about which pieces there are and where, as a game's summary is.
    pub fn test_of_pieces(&mut self, depth: u32) -> String {
        const FORMS: &str = "reaches('F');reaches('F');reaches('F');material('M');material('M');pieces('L') == D;not pieces('LL');\
            pieces('L', '1 2') < D;pieces('L', 'a1 b2 e2');not pieces('L', 'a1-e9');(white_pieces without pieces('L')) < 1D;\
            (P and P);(P and P);(P or P);(P and not P);(P and E);either(P);later(P);lasts(2, P);sequence(P, P);any(P);(P and white != '1')";
        self.fill(&FORMS.split(';').collect::<Vec<_>>(), 11, depth)
    }
}

/// The PGN of a random game that likes to capture, and its positions. With `fen_at`, the PGN starts at that ply.
pub(crate) fn random_game(ruleset: &Arc<Ruleset>, fen_at: Option<usize>, random: &mut Rng) -> (String, Vec<Position>) {
    let mut text = String::new();
    let mut positions = vec![Position::new(ruleset.clone())];
    for ply in 0..70 {
        let mut position = positions[ply].clone();
        let moves = position.legal_moves();
        let captures: Vec<_> =
            moves.iter().copied().filter(|mv| mv.captured().is_some() && random.u8(..3) == 0).collect();
        let Some(mv) = random.choice(captures).or_else(|| random.choice(moves)) else { break };
        if Some(ply) == fen_at {
            text = format!("[FEN \"{position}\"] ");
        }
        text += &(position.san(mv).unwrap() + " ");
        position.play(mv).unwrap();
        positions.push(position);
    }
    (format!("[Variant \"{}\"] {text}*", ruleset.name()), positions)
}
