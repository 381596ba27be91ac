//! The library's errors and warnings, as Python's.

use std::{ffi::CString, fmt::Display, io};

use adli::RulesError;
use pyo3::{
    create_exception,
    exceptions::{PyUserWarning, PyValueError},
    prelude::*,
};

create_exception!(adli, InputWarning, PyUserWarning, "Part of the input was left out, cut short or guessed at.");

pub fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<InputWarning>(), &CString::new(without_nul(message))?, 1)
}

/// A message may quote its input, and C takes a NUL for the end.
pub fn without_nul(message: &str) -> String {
    message.replace('\0', "\u{FFFD}")
}

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn input_error(error: io::Error) -> PyErr {
    if error.kind() == io::ErrorKind::InvalidInput { value_error(error) } else { error.into() }
}

pub fn rules_error(error: RulesError) -> PyErr {
    match &error {
        RulesError::Unreadable { source, .. } => input_error(io::Error::new(source.kind(), error.to_string())),
        _ => value_error(error),
    }
}
