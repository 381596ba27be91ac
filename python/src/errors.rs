//! The library's errors and warnings, as Python's.

use std::{ffi::CString, fmt::Display, io};

use adli::{Error, RulesError};
use pyo3::{
    create_exception,
    exceptions::{PyUserWarning, PyValueError},
    prelude::*,
};

create_exception!(adli, InputWarning, PyUserWarning, "Part of the input was left out, cut short or guessed at.");

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<InputWarning>(), &CString::new(printable(message))?, 1)
}

/// A message may quote its input. A terminal would obey control characters, and C takes a NUL for the end.
pub fn printable(message: &str) -> String {
    message.replace(|c: char| c.is_control() && c != '\n', "\u{FFFD}")
}

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(printable(&error.to_string()))
}

pub fn input_error(error: io::Error) -> PyErr {
    match error.kind() {
        io::ErrorKind::InvalidInput => value_error(error),
        kind => io::Error::new(kind, printable(&error.to_string())).into(),
    }
}

pub fn rules_error(error: RulesError) -> PyErr {
    match &error {
        RulesError::Unreadable { source, .. } => input_error(io::Error::new(source.kind(), error.to_string())),
        _ => value_error(error),
    }
}

pub fn library_error(error: Error) -> PyErr {
    match error {
        Error::Option { name, message, .. } => value_error(format!("{name}: {message}")),
        Error::Rules(error) => rules_error(error),
        Error::Io(error) => input_error(error),
        other => value_error(other),
    }
}
