//! The methods of `_engine.Session`, each a call of the engine's API.

use std::path::PathBuf;

use faunarium::model::Bundle;
use faunarium::{Command, Error, Options, Result};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use serde_json::json;

use crate::calls::Messages;
use crate::convert::{self, GivenColumn};
use crate::frames::{self, Frame};
use crate::handle::{Handle, Held};
use crate::options::Settings;
use crate::pictures::{self, Film};

type Columns<'py> = Vec<(String, Bound<'py, PyAny>)>;

#[pyclass(frozen, module = "faunarium._engine")]
pub struct Session(Handle);

impl Session {
    fn begin(
        py: Python<'_>,
        settings: &Settings,
        open: impl FnOnce(&Options) -> Result<faunarium::Session> + Send,
    ) -> PyResult<Self> {
        let messages = Messages::default();
        let options = settings.options(&messages);
        let session = messages.during(py, || open(&options))?;
        let is_new = session.tick() == 0 && session.timeline().changes().next().is_none();
        let held = Held { session, keeps_series: settings.series, knows_past: settings.series && is_new };
        Ok(Self(Handle::new(held, messages)))
    }

    fn columns<'py>(
        &self,
        py: Python<'py>,
        read: impl FnOnce(&mut Held) -> Result<Frame> + Send,
    ) -> PyResult<Columns<'py>> {
        let frame = self.0.hold(py, read)?;
        frame.into_iter().map(|(name, values)| Ok((name, convert::column(py, values)?))).collect()
    }
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::new(format!("the model's files cannot be packed or unpacked: {error}"))
}

#[pymethods]
impl Session {
    #[staticmethod]
    fn open(py: Python<'_>, scenario: PathBuf, settings: Settings) -> PyResult<Self> {
        Self::begin(py, &settings, |options| faunarium::Session::open(scenario, options))
    }

    #[staticmethod]
    fn from_bundle(py: Python<'_>, bundle: &str, settings: Settings) -> PyResult<Self> {
        Self::begin(py, &settings, |options| {
            faunarium::Session::from_bundle(
                &serde_json::from_str::<Bundle>(bundle).map_err(unreadable)?,
                options,
            )
        })
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, saved: &[u8], settings: Settings) -> PyResult<Self> {
        let session =
            Self::begin(py, &settings, |options| faunarium::Session::from_saved_bytes(saved, options))?;
        session.0.hold(py, |held| Ok(std::mem::take(&mut held.knows_past)))?;
        Ok(session)
    }

    #[staticmethod]
    fn is_save(path: PathBuf) -> bool {
        faunarium::Session::is_save(path)
    }

    fn fork(&self, py: Python<'_>) -> PyResult<Self> {
        let copy = self.0.hold(py, |held| Ok(Held { session: held.session.duplicate()?, ..*held }))?;
        Ok(Self(Handle::new(copy, self.0.messages.clone())))
    }

    fn to_bytes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.0.with(py, |session| session.save_to_bytes())?))
    }

    fn bundle(&self, py: Python<'_>) -> PyResult<String> {
        self.0.with(py, |session| serde_json::to_string(&session.model().bundle()).map_err(unreadable))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.0.with(py, |session| session.save(path))
    }

    fn tick(&self, py: Python<'_>) -> PyResult<u64> {
        self.0.with(py, |session| Ok(session.tick()))
    }

    fn hash(&self, py: Python<'_>) -> PyResult<String> {
        self.0.with(py, |session| Ok(session.hash()))
    }

    /// What is quick to tell of the run and its model, as JSON.
    fn describe(&self, py: Python<'_>) -> PyResult<String> {
        self.0.with(py, |session| {
            let model = session.model();
            let description = json!({
                "name": model.name,
                "seed": session.seed(),
                "stopped": session.stopped(),
                "ticks": model.ticks,
            "ticks_to_run": session.ticks_to_run(),
                "date": model.calendar.map(|calendar| calendar.date_text(session.tick())),
                "shape": [model.space.rows, model.space.columns],
                "species": Vec::from_iter(model.species.iter().map(|species| &species.name)),
                "layers": Vec::from_iter(model.layers.iter().map(|layer| &layer.name)),
                "tables": Vec::from_iter(model.tables.iter().map(|table| &table.name)),
                "metrics": model.metrics,
            });
            Ok(description.to_string())
        })
    }

    fn file_names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.0.with(py, |session| {
            Ok(session.model().bundle().sources().map(|source| source.name.clone()).collect())
        })
    }

    /// Those of the model's files that are on disk.
    fn paths(&self, py: Python<'_>) -> PyResult<Vec<PathBuf>> {
        self.0.with(py, |session| Ok(session.model_paths()))
    }

    /// Ends early if the run stops.
    fn step(&self, py: Python<'_>, ticks: u64) -> PyResult<()> {
        let mut left = ticks;
        self.0.until(py, |session| {
            if left == 0 {
                return Ok(Some(()));
            }
            session.step()?;
            left -= 1;
            Ok((left == 0 || session.stopped().is_some()).then_some(()))
        })
    }

    /// Says whether the test passed. Unlike `step`, it takes no tick of a run that has stopped.
    fn run_until(&self, py: Python<'_>, test: Option<&str>, last_tick: u64) -> PyResult<bool> {
        self.0.until(py, |session| {
            if test.map_or(Ok(false), |test| session.passes(test))? {
                return Ok(Some(true));
            }
            if session.stopped().is_some() || session.tick() >= last_tick {
                return Ok(Some(false));
            }
            session.step().map(|()| None)
        })
    }

    fn rewind(&self, py: Python<'_>, tick: u64) -> PyResult<()> {
        self.0.with(py, |session| session.rewind(tick))
    }

    fn restart(&self, py: Python<'_>, seed: u64, overrides: Option<Vec<String>>) -> PyResult<()> {
        self.0.with(py, |session| match overrides {
            Some(overrides) => session.restart_with(seed, &overrides),
            None => session.restart(seed),
        })
    }

    /// The files that differed, and the notes.
    fn reload(&self, py: Python<'_>) -> PyResult<(Vec<String>, Vec<String>)> {
        self.0.with(py, |session| session.reload().map(|reloaded| (reloaded.changed, reloaded.notes)))
    }

    fn reload_given(
        &self,
        py: Python<'_>,
        files: Vec<(String, Vec<u8>)>,
        overrides: Vec<String>,
    ) -> PyResult<(Vec<String>, Vec<String>)> {
        self.0.with(py, |session| {
            session.reload_given(&files, &overrides).map(|reloaded| (reloaded.changed, reloaded.notes))
        })
    }

    fn command(&self, py: Python<'_>, json: &str) -> PyResult<Option<u64>> {
        self.0.with(py, |session| session.command(convert::command(json)?))
    }

    fn console(&self, py: Python<'_>, code: &str) -> PyResult<Vec<String>> {
        self.0.with(py, |session| session.console(code))
    }

    fn set_layer(&self, py: Python<'_>, layer: String, values: PyReadonlyArray1<'_, f64>) -> PyResult<()> {
        let command = Command::SetLayer { layer, values: values.as_array().to_vec() };
        self.0.with(py, |session| session.command(command).map(drop))
    }

    fn set_column(
        &self,
        py: Python<'_>,
        species: String,
        field: String,
        values: GivenColumn<'_>,
    ) -> PyResult<()> {
        let command = Command::SetColumn { species, field, values: values.values() };
        self.0.with(py, |session| session.command(command).map(drop))
    }

    fn count(&self, py: Python<'_>, species: &str) -> PyResult<usize> {
        self.0.with(py, |session| session.state().count(species))
    }

    fn metric(&self, py: Python<'_>, name: &str) -> PyResult<Option<f64>> {
        self.0.with(py, |session| session.metric(name))
    }

    fn params<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let params = PyDict::new(py);
        for (path, value) in self.0.with(py, |session| Ok(Vec::from_iter(session.state().params())))? {
            params.set_item(path, convert::value(py, &value)?)?;
        }
        Ok(params)
    }

    /// A copy, row by row.
    fn layer<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(self.0.with(py, |session| Ok(session.state().layer(name)?.into_owned()))?.into_pyarray(py))
    }

    fn agents<'py>(
        &self,
        py: Python<'py>,
        species: Vec<String>,
        fields: Vec<String>,
    ) -> PyResult<Columns<'py>> {
        self.columns(py, |held| frames::agents(&held.session, &species, &fields))
    }

    fn links<'py>(&self, py: Python<'py>, network: Option<&str>) -> PyResult<Columns<'py>> {
        self.columns(py, |held| frames::links(&held.session, network))
    }

    fn metrics<'py>(&self, py: Python<'py>) -> PyResult<Columns<'py>> {
        self.columns(py, |held| held.with_past().map(frames::metrics))
    }

    fn records<'py>(&self, py: Python<'py>, table: &str) -> PyResult<Columns<'py>> {
        self.columns(py, |held| frames::records(held.with_past()?, table))
    }

    fn record_tables(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.0.hold(py, |held| Ok(frames::record_tables(held.with_past()?).into_iter().collect()))
    }

    fn picture<'py>(
        &self,
        py: Python<'py>,
        size: u32,
        color_by: Option<&str>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.0.with(py, |session| pictures::png(session, size, color_by))?))
    }

    fn animation<'py>(
        &self,
        py: Python<'py>,
        ticks: [u64; 2],
        every: u64,
        size: u32,
        fps: f64,
        color_by: Option<String>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let mut film = self.0.with(py, |session| Film::begin(session, ticks, every, size, fps, color_by))?;
        self.0.until(py, |_| Ok((!film.advance()?).then_some(())))?;
        Ok(PyBytes::new(py, &self.0.messages.during(py, || film.gif())?))
    }
}
