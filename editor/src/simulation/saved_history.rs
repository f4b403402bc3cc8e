//! The metrics of a saved run's earlier ticks, which its file leaves out. They are found by running it again.

use std::path::Path;
use std::sync::Weak;

use faunarium::{Options, Session};

use super::genes::AveragedGene;
use super::history::History;

/// Gives up once nobody holds `is_wanted`, or if the run cannot be repeated.
pub fn recompute(save: &Path, options: Options, is_wanted: &Weak<()>) -> Option<History> {
    let mut session = Session::open(save, &options.history(0).threads(1).on_print(|_| {})).ok()?;
    let end = session.tick();
    let mut history = History::default();
    session.rewind(0).ok()?;
    while session.tick() < end {
        is_wanted.upgrade()?;
        let model = session.model();
        let averaged = AveragedGene::all(&model);
        history.measure(&mut session, &model.metrics, &averaged, None).and_then(|()| session.step()).ok()?;
    }
    Some(history)
}
