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

use adli::{Error, Game, OwnedGame, ReadOptions, Tensors};
use pyo3::prelude::*;

use crate::{
    arguments::{self, count},
    arrays::TensorIterator,
    errors::{input_error, library_error, value_error},
    game::GameIterator,
    stream::{Link, Stream, Take},
};

/// Checked options, from which any number of passes can start.
#[pyclass(module = "adli._adli", frozen)]
pub struct Scan {
    paths: Vec<PathBuf>,
    options: ReadOptions,
    /// If a path is a pipe, whether a pass has begun to drain it.
    is_drained: Option<Arc<AtomicBool>>,
}

#[derive(FromPyObject)]
enum Names {
    One(String),
    Several(Vec<String>),
}

#[pymethods]
impl Scan {
    #[new]
    #[pyo3(signature = (
        paths, *, r#where=None, sample=None, seed=None, limit=None, player=None, aliases=None, openings=None,
        repertoire=None,
        from_format=None, from_columns=None, from_letters=None, from_notation=None, encoding=None, rules=None,
        default_rules=None, rules_path=None, threads=None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        paths: &Bound<'_, PyAny>,
        r#where: Option<String>,
        sample: Option<f64>,
        seed: Option<i128>,
        limit: Option<i128>,
        player: Option<Names>,
        aliases: Option<PathBuf>,
        openings: Option<&Bound<'_, PyAny>>,
        repertoire: Option<&Bound<'_, PyAny>>,
        from_format: Option<String>,
        from_columns: Option<String>,
        from_letters: Option<String>,
        from_notation: Option<String>,
        encoding: Option<String>,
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
        let mut has_pipe = false;
        for path in &paths {
            has_pipe |= is_pipe(path).map_err(input_error)?;
        }
        if seed.is_some() && sample.is_none() {
            return Err(value_error("seed: it chooses among samples, so give `sample` too"));
        }
        let mut options = ReadOptions::default();
        options.filter = r#where;
        options.sample = sample;
        options.seed = count("seed", seed.unwrap_or(0), 0)?;
        options.limit = limit.map(|limit| count("limit", limit, 0)).transpose()?;
        match player {
            Some(Names::One(name)) => options.player = vec![name],
            Some(Names::Several(names)) if names.is_empty() => {
                return Err(value_error("player: the list of names is empty"));
            }
            Some(Names::Several(names)) => options.player = names,
            None => {}
        }
        options.repertoire = repertoire.map_or(Ok(Vec::new()), arguments::paths)?;
        options.aliases = aliases;
        options.openings = openings.map_or(Ok(Vec::new()), arguments::paths)?;
        options.from_format = from_format;
        options.from_columns = from_columns;
        options.from_letters = from_letters;
        options.from_notation = from_notation;
        options.encoding = encoding;
        options.rules = rules.map(|name| name.to_string_lossy().into());
        options.default_rules = default_rules.map(|name| name.to_string_lossy().into());
        options.rules_path = rules_path.map_or(Ok(Vec::new()), arguments::paths)?;
        options.threads = NonZeroUsize::new(threads.map_or(Ok(0), |threads| count("threads", threads, 1))?);
        // A wrong option is best reported on the line that gives it.
        drop(adli::Scan::with_options(&paths[..0], &options).map_err(library_error)?);
        Ok(Scan { paths, options, is_drained: has_pipe.then(Arc::default) })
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
    pub fn stream<T: Send + 'static, E: Into<Error>>(
        &self,
        work: impl FnOnce(adli::Scan, Take<'_, T>) -> Result<(), E> + Send + 'static,
    ) -> PyResult<Stream<T>> {
        self.linked_stream(|scan, link, take| work(link.attach(scan), take).map_err(Into::into))
    }

    /// The same for work that attaches the scan to its link itself.
    pub fn linked_stream<T: Send + 'static>(
        &self,
        work: impl FnOnce(adli::Scan, Link, Take<'_, T>) -> Result<(), Error> + Send + 'static,
    ) -> PyResult<Stream<T>> {
        let scan = adli::Scan::with_options(&self.paths, &self.options).map_err(library_error)?;
        let is_drained = self.is_drained.clone();
        Ok(Stream::new(move |link, take| {
            if is_drained.is_some_and(|is_drained| is_drained.swap(true, Ordering::Relaxed)) {
                return Err(io::Error::other("a pipe can be read only once, and this table has been read").into());
            }
            work(scan, link, take)
        }))
    }
}

/// It fails for a missing file, which is best reported on the line that names it.
fn is_pipe(path: &Path) -> io::Result<bool> {
    if path.as_os_str() == "-" {
        return Ok(true);
    }
    let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    fs::metadata(path).map(|found| !found.is_file() && !found.is_dir()).map_err(named)
}
