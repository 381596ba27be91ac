//! Games one by one, with their moves and their faults.

use std::vec;

use adli::{Claim, Cursor, Ending, Exporter, Format, Outcome, OwnedGame};
use pyo3::{
    prelude::*,
    sync::PyOnceLock,
    types::{PyDict, PyList},
};

use crate::{errors::value_error, position::Position, stream::Stream};

#[pyclass(module = "adli")]
pub struct GameIterator {
    runs: Stream<Vec<OwnedGame>>,
    run: vec::IntoIter<OwnedGame>,
}

impl GameIterator {
    pub fn new(runs: Stream<Vec<OwnedGame>>) -> GameIterator {
        GameIterator { runs, run: vec::IntoIter::default() }
    }
}

#[pymethods]
impl GameIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Game>> {
        while self.run.len() == 0
            && let Some(run) = self.runs.next(py)?
        {
            self.run = run.into_iter();
        }
        Ok(self.run.next().map(|game| Game { game, moves: PyOnceLock::new() }))
    }
}

/// A game that has been read and replayed. A broken game is a Game too: see `valid` and `diagnostics`.
#[pyclass(module = "adli", frozen)]
pub struct Game {
    game: OwnedGame,
    /// Kept, since `game.moves[i]` in a loop would otherwise walk the game each time.
    moves: PyOnceLock<Vec<Py<Move>>>,
}

#[pymethods]
impl Game {
    /// The name of its file.
    #[getter]
    fn file(&self) -> &str {
        self.game.game().file()
    }

    /// Its place in its file, from 1.
    #[getter]
    fn number(&self) -> u64 {
        self.game.game().number()
    }

    /// The line on which it starts, from 1.
    #[getter]
    fn line(&self) -> u64 {
        self.game.game().line()
    }

    /// In the file's order. Of two with one name, the first counts.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let tags = PyDict::new(py);
        for (name, value) in self.game.game().tags() {
            if !tags.contains(name)? {
                tags.set_item(name, value)?;
            }
        }
        Ok(tags)
    }

    /// The name of the rules that it was replayed under. None if it names rules that cannot be had.
    #[getter]
    fn ruleset(&self) -> Option<&str> {
        self.game.game().ruleset().map(|ruleset| ruleset.name())
    }

    /// Whether it has no error. It may have warnings.
    #[getter]
    fn valid(&self) -> bool {
        self.game.game().is_valid()
    }

    /// Its errors and warnings, in the order of the text.
    #[getter]
    fn diagnostics(&self) -> Vec<Diagnostic> {
        self.game.game().diagnostics().iter().map(Diagnostic::of).collect()
    }

    /// How many plies of the main line were played, up to its first fault.
    #[getter]
    fn plies(&self) -> u32 {
        self.game.game().plies()
    }

    /// The result that the record declares: "1-0", "0-1", "1/2-1/2" or "*".
    #[getter]
    fn result(&self) -> &'static str {
        self.game.game().result().map_or("*", Outcome::as_str)
    }

    /// The result that the last legal position forces, or None.
    #[getter]
    fn outcome(&self) -> Option<&'static str> {
        self.game.game().outcome().map(Outcome::as_str)
    }

    /// Why the last legal position ends the game, such as "checkmate"; or None.
    #[getter]
    fn ending(&self) -> Option<&'static str> {
        self.game.game().ending().map(Ending::as_str)
    }

    /// The grounds on which a result may be claimed in the last legal position, such as "repetition".
    #[getter]
    fn claims(&self) -> Vec<&'static str> {
        self.game.game().claims().into_iter().map(Claim::as_str).collect()
    }

    /// The result that those claims would bring; or None.
    #[getter]
    fn claim_outcome(&self) -> Option<&'static str> {
        self.game.game().claim_outcome().map(Outcome::as_str)
    }

    /// The last legal position of the main line.
    #[getter]
    fn final_fen(&self) -> Option<String> {
        self.game.game().final_fen()
    }

    /// The position before the first move. None if it has none, as when its FEN cannot be read.
    #[getter]
    fn start(&self) -> Option<Position> {
        self.game.game().cursor().map(|cursor| Position(cursor.position()))
    }

    /// The comments before the first move.
    #[getter]
    fn comments(&self) -> Vec<String> {
        self.game.game().cursor().iter().flat_map(Cursor::comments).map(String::from).collect()
    }

    /// The main line, up to its first fault.
    #[getter]
    fn moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let main_line = || self.game.game().cursor().map_or(Ok(Vec::new()), |cursor| walk(py, cursor, Vec::new()));
        PyList::new(py, self.moves.get_or_try_init(py, main_line)?)
    }

    /// The game as `adli convert` writes it.
    #[getter]
    fn pgn(&self) -> PyResult<String> {
        let mut exporter = Exporter::new(Format::Pgn, Vec::new())?;
        exporter.write(&self.game.game()).map_err(value_error)?;
        String::from_utf8(exporter.finish()?).map_err(value_error)
    }

    fn __repr__(&self) -> String {
        format!("<Game {} of {}>", self.number(), self.file())
    }
}

/// A move of a game, with its notes.
#[pyclass(module = "adli", frozen)]
pub struct Move {
    /// From 1 at the game's start.
    #[pyo3(get)]
    ply: u32,
    /// In the ruleset's own letters.
    #[pyo3(get)]
    san: String,
    /// As engines write it.
    #[pyo3(get)]
    uci: String,
    /// The comments on it. A variation's first move has those before it too.
    #[pyo3(get)]
    comments: Vec<String>,
    /// Its numeric annotation glyphs: 1 for "!", 2 for "?", and so on.
    #[pyo3(get)]
    nags: Vec<u16>,
    /// The lines that the record gives in its place.
    #[pyo3(get)]
    variations: Vec<Vec<Py<Move>>>,
    position: adli::Position,
}

#[pymethods]
impl Move {
    /// The position after it.
    #[getter]
    fn position(&self) -> Position {
        Position(self.position.clone())
    }

    fn __repr__(&self) -> String {
        format!("<Move {} at ply {}>", self.san, self.ply)
    }
}

/// `comments` go to the first move. The library bounds how deep variations nest, and so how deep this recurs.
fn walk(py: Python<'_>, mut cursor: Cursor<'_>, mut comments: Vec<String>) -> PyResult<Vec<Py<Move>>> {
    let mut line = Vec::new();
    while let Some((san, uci)) = cursor.next_san().zip(cursor.next_uci()) {
        let variation = |start: Cursor<'_>| walk(py, start.clone(), start.comments().map(String::from).collect());
        let variations = cursor.variations().map(variation).collect::<PyResult<_>>()?;
        cursor.forward();
        comments.extend(cursor.comments().map(String::from));
        let ply = cursor.ply();
        let position = cursor.position();
        let nags = cursor.nags().map(u16::from).collect();
        let comments = std::mem::take(&mut comments);
        line.push(Py::new(py, Move { ply, san, uci, comments, nags, variations, position })?);
    }
    Ok(line)
}

/// One fault in a game. `adli explain CODE` says more.
#[pyclass(module = "adli", frozen, get_all)]
pub struct Diagnostic {
    /// Such as "illegal-move".
    code: &'static str,
    /// "error" or "warning".
    severity: &'static str,
    /// In the file, from 1.
    line: u64,
    /// In characters, from 1.
    column: u64,
    /// The ply at fault, if the fault lies in the moves.
    ply: Option<u32>,
    /// What is wrong. The wording may change between releases.
    message: String,
    /// What might mend it.
    help: Option<String>,
}

impl Diagnostic {
    fn of(diagnostic: &adli::Diagnostic) -> Diagnostic {
        let adli::Diagnostic { code, line, column, ply, message, help, .. } = diagnostic.clone();
        Diagnostic { code: code.as_str(), severity: code.severity().as_str(), line, column, ply, message, help }
    }
}

#[pymethods]
impl Diagnostic {
    fn __repr__(&self) -> String {
        format!("<Diagnostic {}:{}: {}[{}]: {}>", self.line, self.column, self.severity, self.code, self.message)
    }
}
