//! Python's arguments, checked.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use adli::{Ruleset, Rulesets};
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyBytes, PyString},
};

use crate::errors::{rules_error, value_error};

/// One path, or any iterable of them.
pub fn paths(given: &Bound<'_, PyAny>) -> PyResult<Vec<PathBuf>> {
    // Its lines would be taken for paths.
    if given.hasattr("readline")? {
        return Err(PyTypeError::new_err("expected a path or a list of paths, not an open file"));
    }
    match given.try_iter() {
        Ok(each) if !given.is_instance_of::<PyString>() && !given.is_instance_of::<PyBytes>() => {
            each.map(|path| path?.extract()).collect()
        }
        _ => Ok(vec![given.extract()?]),
    }
}

pub fn ruleset(rulesets: &mut Rulesets, name_or_file: &Path) -> PyResult<Arc<Ruleset>> {
    rulesets.get_or_load(&name_or_file.to_string_lossy()).map_err(rules_error)
}

/// A whole number that is no less than `least`.
pub fn count<T: TryFrom<i128>>(name: &str, given: i128, least: i128) -> PyResult<T> {
    if given < least {
        return Err(value_error(format!("{name}: write a whole number of at least {least}")));
    }
    T::try_from(given).map_err(|_| value_error(format!("{name}: {given} is too large")))
}
