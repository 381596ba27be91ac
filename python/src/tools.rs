//! `adli.analyse`, `adli.fix`, `adli.stats` and `adli.solve`.

use std::{path::PathBuf, time::Duration};

use adli::{AnalyseOptions, Error, FixOptions, Remark, SolveOptions, Solved, StatsOptions};
use pyo3::{
    prelude::*,
    types::{PyBytes, PyDict},
};

use crate::{arguments::count, errors::value_error, game::GameIterator, scan::Scan, stream::Stream};

#[pyfunction]
pub fn analyse(
    scan: &Scan,
    engine: PathBuf,
    nodes: Option<i128>,
    depth: Option<i128>,
    movetime: Option<i128>,
    engine_options: Vec<String>,
) -> PyResult<GameIterator> {
    let mut options = AnalyseOptions::default();
    options.engine = engine;
    options.nodes = nodes.map(|nodes| count("nodes", nodes, 1)).transpose()?;
    options.depth = depth.map(|plies| count("depth", plies, 1)).transpose()?;
    options.movetime = movetime.map(|time| count("movetime", time, 1)).transpose()?.map(Duration::from_millis);
    options.engine_options = engine_options;
    scan.stream(move |scan, take| scan.analyse(&options, |game| take(vec![game]))).map(GameIterator::new)
}

#[pyfunction]
pub fn fix<'py>(py: Python<'py>, scan: &Scan, output: Option<PathBuf>, guess: bool) -> PyResult<Bound<'py, PyDict>> {
    let mut options = FixOptions::default();
    options.guess = guess;
    let stream = scan.stream(move |scan, take| -> Result<(), Error> {
        let mut remarks = Vec::new();
        let mut pgn = Vec::new();
        let keep = |remark| remarks.push(remark);
        let counts = match &output {
            Some(path) => scan.fix_to_file(&options, path, keep)?,
            None => scan.fix(&options, &mut pgn, keep)?,
        };
        _ = take((counts, remarks, output.is_none().then_some(pgn)));
        Ok(())
    })?;
    let (counts, remarks, pgn) = stream.only_item(py)?;
    let fixed = PyDict::new(py);
    fixed.set_item("games", counts.games)?;
    fixed.set_item("repaired", counts.repaired)?;
    fixed.set_item("changes", counts.changes)?;
    fixed.set_item("guesses", counts.guesses)?;
    fixed.set_item("invalid", counts.invalid)?;
    let remarks: PyResult<Vec<_>> = remarks.into_iter().map(|remark| remark_dict(py, remark)).collect();
    fixed.set_item("remarks", remarks?)?;
    fixed.set_item("pgn", pgn.map(|pgn| PyBytes::new(py, &pgn)))?;
    Ok(fixed)
}

fn remark_dict(py: Python<'_>, remark: Remark) -> PyResult<Bound<'_, PyDict>> {
    let dict = PyDict::new(py);
    dict.set_item("file", remark.file)?;
    dict.set_item("line", remark.line)?;
    dict.set_item("column", remark.column)?;
    dict.set_item("is_change", remark.is_change)?;
    dict.set_item("message", remark.message)?;
    Ok(dict)
}

#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub fn stats<'py>(
    py: Python<'py>,
    scan: &Scan,
    report: Option<String>,
    by: Option<String>,
    depth: Option<i128>,
    root: Option<String>,
    tiebreaks: Vec<String>,
    points: Option<String>,
    anchors: Vec<String>,
    sprt: Option<String>,
    sort: Option<String>,
    min_games: i128,
    top: Option<i128>,
    max_rows: Option<i128>,
) -> PyResult<Bound<'py, PyAny>> {
    let mut options = StatsOptions::default();
    options.report = report;
    options.by = by;
    options.depth = depth.map(|depth| count("depth", depth, 0)).transpose()?;
    options.root = root;
    options.tiebreaks = tiebreaks;
    options.points = points;
    options.anchors = anchors;
    options.sprt = sprt;
    options.sort = sort;
    options.min_games = count("min_games", min_games, 0)?;
    options.top = top.map(|top| count("top", top, 0)).transpose()?;
    if let Some(rows) = max_rows {
        options.max_rows = count("max_rows", rows, 0)?;
    }
    let stream = scan.stream(move |scan, take| -> Result<(), Error> {
        _ = take(scan.stats(&options)?.json()?);
        Ok(())
    })?;
    from_json(py, &stream.only_item(py)?)
}

#[pyfunction]
pub fn solve(
    scan: &Scan,
    moves: Option<i128>,
    mate: bool,
    max_nodes: Option<i128>,
    max_memory: Option<i128>,
) -> PyResult<SolvedIterator> {
    let mut options = solve_options(moves, mate, max_nodes, max_memory)?;
    let stream = scan.linked_stream(move |scan, link, take| {
        options.stop = link.stop.clone();
        link.attach(scan).solve(&options, take)
    })?;
    Ok(SolvedIterator(stream))
}

pub fn solve_options(
    moves: Option<i128>,
    mate: bool,
    max_nodes: Option<i128>,
    max_memory: Option<i128>,
) -> PyResult<SolveOptions> {
    const LEAST_MEMORY: i128 = 1_000_000;
    let mut options = SolveOptions::default();
    options.moves = moves.map(|moves| count("moves", moves, 1)).transpose()?;
    options.mate = mate;
    if let Some(nodes) = max_nodes {
        options.max_nodes = count("max_nodes", nodes, 1)?;
    }
    if let Some(bytes) = max_memory {
        options.max_memory = count("max_memory", bytes, LEAST_MEMORY)?;
    }
    Ok(options)
}

#[pyclass(module = "adli")]
pub struct SolvedIterator(Stream<Solved>);

#[pymethods]
impl SolvedIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.next(py)?.map(|solved| solved_dict(py, &solved)).transpose()
    }
}

pub fn solved_dict<'py>(py: Python<'py>, solved: &Solved) -> PyResult<Bound<'py, PyAny>> {
    from_json(py, &serde_json::to_string(solved).map_err(value_error)?)
}

fn from_json<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (json,))
}
