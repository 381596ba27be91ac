//! Which games to read, and what to make of them.

use std::{
    fs, io,
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use adli::{Filter, Game, OwnedGame, Ruleset, Rulesets, Tensors};
use pyo3::prelude::*;

use crate::{
    arguments::{self, count},
    arrays::TensorIterator,
    errors::{input_error, rules_error, value_error},
    game::GameIterator,
    stream::{Stream, Take},
};

/// Checked options, from which any number of passes can start.
#[pyclass(module = "adli._adli", frozen)]
pub struct Scan {
    paths: Vec<PathBuf>,
    filter: Option<String>,
    sample: Option<(f64, u64)>,
    limit: Option<u64>,
    rulesets: Rulesets,
    rules: Option<Arc<Ruleset>>,
    default_rules: Option<Arc<Ruleset>>,
    threads: usize,
    /// If a path is a pipe, whether a pass has begun to drain it.
    is_drained: Option<Arc<AtomicBool>>,
}

#[pymethods]
impl Scan {
    #[new]
    #[pyo3(signature = (
        paths, *, r#where=None, sample=None, seed=None, limit=None, rules=None, default_rules=None, rules_path=None,
        threads=None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        paths: &Bound<'_, PyAny>,
        r#where: Option<String>,
        sample: Option<f64>,
        seed: Option<i128>,
        limit: Option<i128>,
        rules: Option<PathBuf>,
        default_rules: Option<PathBuf>,
        rules_path: Option<&Bound<'_, PyAny>>,
        threads: Option<i128>,
    ) -> PyResult<Scan> {
        let paths = arguments::paths(paths)?;
        // The library would wait on standard input.
        if paths.is_empty() {
            return Err(value_error("the list of paths is empty"));
        }
        let has_pipe = paths.iter().try_fold(false, |found, path| Ok(is_pipe(path)? || found)).map_err(input_error)?;
        r#where.as_deref().map(filter).transpose()?;
        if sample.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            return Err(value_error("sample: write a number from 0 to 1, such as 0.01"));
        }
        if seed.is_some() && sample.is_none() {
            return Err(value_error("seed: it chooses among samples, so give `sample` too"));
        }
        let mut rulesets = Rulesets::new();
        rulesets.load_paths(&rules_path.map_or(Ok(Vec::new()), arguments::paths)?).map_err(rules_error)?;
        let mut load = |name: Option<PathBuf>| name.map(|name| arguments::ruleset(&mut rulesets, &name)).transpose();
        Ok(Scan {
            paths,
            filter: r#where,
            sample: sample.zip(Some(count("seed", seed.unwrap_or(0), 0)?)),
            limit: limit.map(|limit| count("limit", limit, 0)).transpose()?,
            default_rules: load(default_rules)?,
            rules: load(rules)?,
            rulesets,
            threads: threads.map_or(Ok(0), |threads| count("threads", threads, 1))?,
            is_drained: has_pipe.then(Arc::default),
        })
    }

    fn tensors(&self, batch_size: i128, legal_moves: bool) -> PyResult<TensorIterator> {
        let batch_size = NonZeroUsize::new(count("batch_size", batch_size, 1)?).unwrap_or(NonZeroUsize::MIN);
        let tensors = Tensors::new(batch_size).legal_moves(legal_moves);
        self.stream(move |scan, take| scan.for_each_tensor_batch(&tensors, take)).map(TensorIterator)
    }

    fn read(&self) -> PyResult<GameIterator> {
        let keep = |run: &mut Vec<OwnedGame>, game: &Game<'_>| run.push(game.into());
        self.stream(move |scan, take| scan.for_each_run(Vec::new, keep, take)).map(GameIterator::new)
    }
}

impl Scan {
    /// A new pass over the input.
    pub fn stream<T: Send + 'static>(
        &self,
        work: impl FnOnce(&adli::Scan, Take<'_, T>) -> io::Result<()> + Send + 'static,
    ) -> PyResult<Stream<T>> {
        let mut scan = adli::Scan::new(&self.paths).rulesets(self.rulesets.clone()).threads(self.threads);
        if let Some(text) = &self.filter {
            scan = scan.filter(filter(text)?);
        }
        if let Some((share, seed)) = self.sample {
            scan = scan.sample(share, seed);
        }
        if let Some(games) = self.limit {
            scan = scan.limit(games);
        }
        if let Some(rules) = self.rules.clone() {
            scan = scan.rules(rules);
        }
        if let Some(rules) = self.default_rules.clone() {
            scan = scan.default_rules(rules);
        }
        let is_drained = self.is_drained.clone();
        Ok(Stream::new(scan, move |scan, take| {
            if is_drained.is_some_and(|is_drained| is_drained.swap(true, Ordering::Relaxed)) {
                return Err(io::Error::other("a pipe can be read only once, and this table has been read"));
            }
            work(scan, take)
        }))
    }
}

fn filter(text: &str) -> PyResult<Filter> {
    text.parse().map_err(|error| value_error(format!("where: {error}")))
}

/// It fails for a missing file, which is best reported on the line that names it.
fn is_pipe(path: &Path) -> io::Result<bool> {
    if path.as_os_str() == "-" {
        return Ok(true);
    }
    let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    fs::metadata(path).map(|found| !found.is_file() && !found.is_dir()).map_err(named)
}
