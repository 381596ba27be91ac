//! The native part of the Python package: arguments in, Python objects out. Knows no rule and no format.

mod arguments;
mod arrays;
mod columns;
mod errors;
mod game;
mod position;
mod scan;
mod stream;
mod table;
mod tools;

#[pyo3::pymodule]
mod _adli {
    use std::{
        ffi::OsString,
        io::{self, Write},
    };

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        errors::InputWarning,
        game::{Diagnostic, Game, Move},
        position::Position,
        scan::Scan,
        table::{Batch, Table, find, games, moves},
        tools::{analyse, fix, solve, stats},
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    /// Runs a command line, and gives its exit code. It may end the process itself.
    #[pyfunction]
    fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
        let code = py.detach(|| adli::cli::run(words));
        // A Rust program does this as it ends, and Python knows nothing of Rust's buffer.
        io::stdout().flush().ok();
        code
    }
}
