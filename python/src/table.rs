//! Tables, through Arrow's PyCapsule interface, which needs no other package.

use std::{
    io,
    ops::ControlFlow,
    sync::Arc,
    thread::{self, ThreadId},
};

use arrow_array::{
    Array, RecordBatch, RecordBatchIterator, StructArray,
    ffi::{FFI_ArrowArray, FFI_ArrowSchema},
    ffi_stream::FFI_ArrowArrayStream,
};
use arrow_schema::{ArrowError, SchemaRef};
use pyo3::{exceptions::PyKeyboardInterrupt, prelude::*, types::PyCapsule};

use crate::{
    columns::record_batch,
    errors::{printable, value_error},
    scan::Scan,
    stream::Stream,
};

type Capsule<'py> = Bound<'py, PyCapsule>;

/// Rows that are yet to be read. Give it to `polars.DataFrame`, `pyarrow.table` or DuckDB, or loop over its batches.
///
/// Each use reads the input afresh.
#[pyclass(module = "adli", frozen)]
pub struct Table {
    scan: Py<Scan>,
    table: Arc<adli::Table>,
    schema: SchemaRef,
}

#[pyfunction]
pub fn games(scan: Py<Scan>, columns: Option<Vec<String>>) -> PyResult<Table> {
    Table::new(scan, adli::Table::games(), columns)
}

#[pyfunction]
pub fn moves(scan: Py<Scan>, columns: Option<Vec<String>>) -> PyResult<Table> {
    Table::new(scan, adli::Table::moves(), columns)
}

#[pyfunction]
pub fn find(
    scan: Py<Scan>,
    columns: Option<Vec<String>>,
    expression: &str,
    all: bool,
    variations: bool,
) -> PyResult<Table> {
    let table = adli::Table::hits(expression.parse().map_err(value_error)?);
    Table::new(scan, table.all_hits(all).variations(variations), columns)
}

impl Table {
    fn new(scan: Py<Scan>, mut table: adli::Table, columns: Option<Vec<String>>) -> PyResult<Table> {
        if let Some(names) = columns {
            table = table.columns(names).map_err(|error| value_error(format!("columns: {error}")))?;
        }
        let schema = record_batch(table.empty_batch()).map_err(value_error)?.schema();
        Ok(Table { scan, table: Arc::new(table), schema })
    }

    fn batches(&self) -> PyResult<Stream<RecordBatch>> {
        let table = self.table.clone();
        self.scan.get().stream(move |scan, take| {
            let mut failure = None;
            scan.for_each_batch(&table, |batch| match record_batch(batch) {
                Ok(batch) if batch.num_rows() == 0 => ControlFlow::Continue(()),
                Ok(batch) => take(batch),
                Err(error) => {
                    failure = Some(io::Error::other(error));
                    ControlFlow::Break(())
                }
            })?;
            failure.map_or(Ok(()), Err)
        })
    }
}

#[pymethods]
impl Table {
    /// The names of its columns.
    #[getter]
    fn columns(&self) -> Vec<&str> {
        self.schema.fields().iter().map(|field| field.name().as_str()).collect()
    }

    fn __arrow_c_schema__<'py>(&self, py: Python<'py>) -> PyResult<Capsule<'py>> {
        schema_capsule(py, &self.schema)
    }

    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(&self, py: Python<'py>, requested_schema: Option<Py<PyAny>>) -> PyResult<Capsule<'py>> {
        // The interface lets a producer keep its own schema.
        drop(requested_schema);
        let batches = Exported { stream: self.batches()?, home: thread::current().id() };
        stream_capsule(py, batches, self.schema.clone())
    }

    fn __iter__(&self) -> PyResult<BatchIterator> {
        self.batches().map(BatchIterator)
    }

    fn __repr__(&self) -> String {
        format!("<Table of {}; read it with polars.DataFrame, pyarrow.table or DuckDB>", self.columns().join(", "))
    }
}

/// A stream that another library reads through C, on any thread, with or without the GIL.
struct Exported {
    stream: Stream<RecordBatch>,
    /// The Python thread that asked for it.
    home: ThreadId,
}

impl Iterator for Exported {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        // A library's own threads may read ahead while the interpreter exits, and must not wait for it then.
        if thread::current().id() != self.home
            && let Some(batch) = self.stream.next_if_quiet()
        {
            return Some(Ok(batch));
        }
        let next = Python::try_attach(|py| match self.stream.next(py) {
            Err(error) if error.is_instance_of::<PyKeyboardInterrupt>(py) => match interrupt_again(py) {
                Ok(true) => Ok(None),
                _ => Err("interrupted".into()),
            },
            next => next.map_err(|error| error.value(py).to_string()),
        });
        let next = next.unwrap_or_else(|| Err("Python is exiting".into()));
        next.map_err(|message| ArrowError::IoError(printable(&message), io::ErrorKind::Other.into())).transpose()
    }
}

/// No exception passes through C. So the stream ends, and Ctrl-C is raised as the reader returns, before its rows
/// can be used. Only Python's own handler is sure to raise it; with any other, this declines.
fn interrupt_again(py: Python<'_>) -> PyResult<bool> {
    let signal = py.import("signal")?;
    let handler = signal.call_method1("getsignal", (signal.getattr("SIGINT")?,))?;
    let is_sure = handler.is(signal.getattr("default_int_handler")?);
    if is_sure {
        py.import("_thread")?.call_method0("interrupt_main")?;
    }
    Ok(is_sure)
}

#[pyclass(module = "adli")]
struct BatchIterator(Stream<RecordBatch>);

#[pymethods]
impl BatchIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Batch>> {
        Ok(self.0.next(py)?.map(Batch))
    }
}

/// Some rows of a Table, for `polars.DataFrame` or `pyarrow.record_batch`. No game is divided between two.
#[pyclass(module = "adli", frozen)]
pub struct Batch(RecordBatch);

#[pymethods]
impl Batch {
    fn __len__(&self) -> usize {
        self.0.num_rows()
    }

    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Py<PyAny>>,
    ) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
        drop(requested_schema);
        let array = FFI_ArrowArray::new(&StructArray::from(self.0.clone()).into_data());
        Ok((schema_capsule(py, self.0.schema_ref())?, PyCapsule::new_with_value(py, array, c"arrow_array")?))
    }

    #[pyo3(signature = (requested_schema=None))]
    fn __arrow_c_stream__<'py>(&self, py: Python<'py>, requested_schema: Option<Py<PyAny>>) -> PyResult<Capsule<'py>> {
        drop(requested_schema);
        stream_capsule(py, [Ok(self.0.clone())].into_iter(), self.0.schema())
    }

    fn __repr__(&self) -> String {
        format!("<Batch of {} rows>", self.0.num_rows())
    }
}

fn schema_capsule<'py>(py: Python<'py>, schema: &SchemaRef) -> PyResult<Capsule<'py>> {
    PyCapsule::new_with_value(py, FFI_ArrowSchema::try_from(&**schema).map_err(value_error)?, c"arrow_schema")
}

fn stream_capsule(
    py: Python<'_>,
    batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
    schema: SchemaRef,
) -> PyResult<Capsule<'_>> {
    let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new(batches, schema)));
    PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
}
