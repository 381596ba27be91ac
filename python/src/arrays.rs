//! Tensors as NumPy arrays, which take over their memory.

use adli::{Numbers, Tensor, TensorBatch};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::{exceptions::PyNotImplementedError, prelude::*, types::PyDict};

use crate::stream::Stream;

#[pyclass(module = "adli")]
pub struct TensorIterator(pub Stream<TensorBatch>);

#[pymethods]
impl TensorIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        self.0.next(py)?.map(|batch| arrays(py, batch)).transpose()
    }
}

pub fn arrays(py: Python<'_>, batch: TensorBatch) -> PyResult<Bound<'_, PyDict>> {
    fn array<T: Element>(py: Python<'_>, numbers: Vec<T>, shape: Vec<usize>) -> PyResult<Bound<'_, PyAny>> {
        Ok(PyArray1::from_vec(py, numbers).reshape(shape)?.into_any())
    }
    // The numpy crate would panic where this raises an exception.
    py.import(pyo3::intern!(py, "numpy"))?;
    let arrays = PyDict::new(py);
    for Tensor { name, shape, numbers, .. } in batch.into_tensors() {
        let array = match numbers {
            Numbers::Bool(numbers) => array(py, numbers, shape),
            Numbers::U8(numbers) => array(py, numbers, shape),
            Numbers::I16(numbers) => array(py, numbers, shape),
            Numbers::I64(numbers) => array(py, numbers, shape),
            Numbers::F32(numbers) => array(py, numbers, shape),
            _ => Err(PyNotImplementedError::new_err(format!("`{name}` has no NumPy type"))),
        };
        arrays.set_item(name, array?)?;
    }
    Ok(arrays)
}
