//! `adli.Position`.

use std::{collections::BTreeMap, path::PathBuf};

use adli::{Color, Drawing, Ending, Outcome, Rulesets, TensorBatch};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    arguments,
    arrays::arrays,
    errors::value_error,
    stream::Stream,
    tools::{solve_options, solved_dict},
};

/// A legal position under any ruleset, which `rules` gives as a name or a file. By default, the start of chess.
///
/// It never changes. Two are equal if they repeat each other, whatever their counters say.
#[pyclass(module = "adli", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Position(pub adli::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (fen=None, *, rules=None))]
    fn new(fen: Option<&str>, rules: Option<PathBuf>) -> PyResult<Position> {
        let ruleset = match rules {
            Some(rules) => arguments::ruleset(&mut Rulesets::new(), &rules)?,
            None => adli::Position::default().ruleset().clone(),
        };
        Ok(Position(match fen {
            Some(fen) => adli::Position::from_fen(ruleset, fen).map_err(value_error)?,
            None => adli::Position::new(ruleset),
        }))
    }

    /// In the ruleset's own letters.
    #[getter]
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// The name of the rules that it is played under.
    #[getter]
    fn ruleset(&self) -> &str {
        self.0.ruleset().name()
    }

    /// The side to move: "white" or "black".
    #[getter]
    fn turn(&self) -> &'static str {
        if self.0.turn() == Color::White { "white" } else { "black" }
    }

    /// Whether the side to move is in check.
    #[getter]
    fn check(&self) -> bool {
        self.0.is_check()
    }

    /// The result that the board forces, or None.
    #[getter]
    fn outcome(&self) -> Option<&'static str> {
        self.0.outcome().map(Outcome::as_str)
    }

    /// Why the game is over on the board, such as "checkmate"; or None.
    #[getter]
    fn ending(&self) -> Option<&'static str> {
        self.0.ending().map(Ending::as_str)
    }

    /// The FEN letter that each code in a tensor stands for: ".KQRBNPkqrbnp" in chess.
    #[getter]
    fn symbols(&self) -> String {
        self.0.ruleset().symbols()
    }

    /// The FEN letter on each square that has a piece, as in {"a1": "R", ...}. A promoted form is as in "+R".
    fn pieces(&self) -> BTreeMap<String, String> {
        let symbol = |piece: adli::Piece| format!("{}{}", if piece.is_promoted() { "+" } else { "" }, piece.letter());
        self.0.pieces().map(|(square, piece)| (square.to_string(), symbol(piece))).collect()
    }

    /// Every legal move in UCI, sorted.
    fn legal_moves(&self) -> PyResult<Vec<String>> {
        let moves: Result<Vec<_>, _> = self.0.legal_moves().into_iter().map(|mv| self.0.uci(mv)).collect();
        let mut moves = moves.map_err(value_error)?;
        moves.sort_unstable();
        Ok(moves)
    }

    /// The position after a move in SAN or UCI. Raises ValueError unless that names one legal move.
    fn play(&self, r#move: &str) -> PyResult<Position> {
        self.0.after(r#move).map(Position).map_err(value_error)
    }

    /// A legal move in SAN.
    fn san(&self, r#move: &str) -> PyResult<String> {
        self.0.parse_move(r#move).and_then(|mv| self.0.san(mv)).map_err(value_error)
    }

    /// A legal move in UCI.
    fn uci(&self, r#move: &str) -> PyResult<String> {
        self.0.parse_move(r#move).and_then(|mv| self.0.uci(mv)).map_err(value_error)
    }

    /// A batch of one row, as `adli.tensors` gives them, with the legal moves and nothing that only a game can tell.
    fn tensors<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        arrays(py, TensorBatch::of(&self.0))
    }

    /// The board as an SVG document. `flip` puts Black at the bottom, and `caption` adds whose move it is and the FEN.
    #[pyo3(signature = (*, flip=false, caption=false))]
    fn svg(&self, flip: bool, caption: bool) -> String {
        let drawing = Drawing::of(&self.0).flipped(flip);
        if caption { drawing.svg() } else { drawing.without_caption().svg() }
    }

    /// Has a notebook draw it.
    fn _repr_svg_(&self) -> String {
        self.svg(false, false)
    }

    /// The shortest forced win, every key and the verdict, as `adli.solve` gives them.
    #[pyo3(signature = (*, moves=None, mate=false, max_nodes=None, max_memory=None))]
    fn solve<'py>(
        &self,
        py: Python<'py>,
        moves: Option<i128>,
        mate: bool,
        max_nodes: Option<i128>,
        max_memory: Option<i128>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut options = solve_options(moves, mate, max_nodes, max_memory)?;
        let position = self.0.clone();
        let stream = Stream::new(move |link, take| {
            options.stop = link.stop;
            _ = take(position.solve(&options)?);
            Ok(())
        });
        solved_dict(py, &stream.only_item(py)?)
    }

    fn __repr__(&self) -> String {
        format!("Position({:?}, rules={:?})", self.fen(), self.ruleset())
    }
}
