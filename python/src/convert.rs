//! The engine's values as Python's, and Python's commands as the engine's.

use faunarium::state::Values;
use faunarium::{ColumnValues, Command, Value};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

/// An agent is its id, and a vec a tuple.
pub fn value<'py>(py: Python<'py>, given: &Value) -> PyResult<Bound<'py, PyAny>> {
    match given {
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Boolean(truth) => truth.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Vec([x, y, z]) => (x, y, z).into_bound_py_any(py),
        Value::Agent(id) => id.into_bound_py_any(py),
        Value::List(items) => list(py, items),
        Value::Map(entries) => {
            let map = PyDict::new(py);
            for (key, item) in entries {
                map.set_item(value(py, key)?, value(py, item)?)?;
            }
            Ok(map.into_any())
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

fn list<'py>(py: Python<'py>, items: &[Value]) -> PyResult<Bound<'py, PyAny>> {
    let items = items.iter().map(|item| value(py, item)).collect::<PyResult<Vec<_>>>()?;
    PyList::new(py, items).map(Bound::into_any)
}

/// An array that owns the column's memory, or a list.
pub fn column(py: Python<'_>, values: Values) -> PyResult<Bound<'_, PyAny>> {
    match values {
        Values::Whole(all) => Ok(all.into_pyarray(py).into_any()),
        Values::Number(all) => Ok(all.into_pyarray(py).into_any()),
        Values::Boolean(all) => Ok(all.into_pyarray(py).into_any()),
        Values::Species(all) => Ok(all.into_pyarray(py).into_any()),
        Values::Other(all) => list(py, &all),
        _ => list(py, &[]),
    }
}

#[derive(FromPyObject)]
pub enum GivenColumn<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Truths(PyReadonlyArray1<'py, u8>),
    Written(Vec<String>),
}

impl GivenColumn<'_> {
    pub fn values(self) -> ColumnValues {
        match self {
            Self::Numbers(numbers) => ColumnValues::Numbers(numbers.as_array().to_vec()),
            Self::Truths(bytes) => {
                ColumnValues::Truths(bytes.as_array().iter().map(|&byte| byte != 0).collect())
            }
            Self::Written(texts) => ColumnValues::Written(texts),
        }
    }
}

/// From the JSON that the command is serialised as.
pub fn command(json: &str) -> faunarium::Result<Command> {
    serde_json::from_str(json)
        .map_err(|error| faunarium::Error::new(format!("this is not a command: {error}")))
}
