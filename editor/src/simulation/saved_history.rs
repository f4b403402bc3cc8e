//! The metrics of a saved run's past, which its file leaves out. They are found by running it again.

use std::path::Path;
use std::sync::Weak;

use faunarium::{Options, Session};

use super::genes;
use super::history::History;

/// Gives up once nobody holds `is_wanted`, or if the past cannot be repeated.
pub fn recompute(save: &Path, options: Options, is_wanted: &Weak<()>) -> Option<History> {
    let mut session = Session::open(save, &options.history(0).threads(1).on_print(|_| {})).ok()?;
    let (end, mut history) = (session.tick(), History::default());
    session.rewind(0).ok()?;
    while session.tick() < end {
        is_wanted.upgrade()?;
        let (names, averaged) = (session.metric_names(), genes::averaged(&session));
        history.measure(&mut session, &names, &averaged).and_then(|()| session.step()).ok()?;
    }
    Some(history)
}
