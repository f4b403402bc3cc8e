//! Sessions that run the futures which are compared, in step with the present one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use faunarium::{Error, Session};

use super::history::History;
use crate::gpu::RenderFrame;

/// Catching up takes turns of this length with the window's requests.
const SLICE: Duration = Duration::from_millis(40);

struct Companion {
    branch: usize,
    session: Session,
    has_failed: bool,
    frame: Option<Arc<RenderFrame>>,
    /// The tick and the colouring that the frame shows.
    drawn: Option<(u64, Option<String>)>,
}

#[derive(Default)]
pub struct Companions(Vec<Companion>);

impl Companion {
    fn lags(&self, tick: u64) -> bool {
        let can_go_on = self.session.stopped().is_none() && !self.has_failed;
        self.session.tick() > tick || (self.session.tick() < tick && can_go_on)
    }

    fn approach(&mut self, tick: u64, history: &mut History) -> Result<(), Error> {
        let known = tick.min(self.session.timeline().last_tick());
        if self.session.tick() != known {
            return self.session.scrub(known);
        }
        self.session.step()?;
        history.measure_branch(self.branch, &mut self.session)
    }
}

impl Companions {
    /// Has there be one for each of these branches of the session.
    pub fn keep(&mut self, branches: &[usize], session: &Session) -> Result<(), Error> {
        self.0.retain(|companion| branches.contains(&companion.branch));
        for &branch in branches {
            if self.0.iter().all(|companion| companion.branch != branch) {
                let session = session.fork(Some(branch))?;
                self.0.push(Companion { branch, session, has_failed: false, frame: None, drawn: None });
            }
        }
        Ok(())
    }

    pub fn lag(&self, tick: u64) -> bool {
        self.0.iter().any(|companion| companion.lags(tick))
    }

    /// Each gets at least a tick nearer. One that fails stays where it is.
    pub fn approach(&mut self, tick: u64, history: &mut History) -> Result<(), Error> {
        let began = Instant::now();
        while self.lag(tick) && began.elapsed() < SLICE {
            for companion in self.0.iter_mut().filter(|companion| companion.lags(tick)) {
                let outcome = companion.approach(tick, history);
                companion.has_failed = outcome.is_err();
                outcome?;
            }
        }
        Ok(())
    }

    pub fn frame(&mut self, branch: usize, color_by: Option<&str>) -> Option<Arc<RenderFrame>> {
        let Companion { session, frame, drawn, .. } = self.0.iter_mut().find(|one| one.branch == branch)?;
        let wanted = Some((session.tick(), color_by.map(str::to_owned)));
        if *drawn != wanted {
            *frame = Some(Arc::new(RenderFrame::of(session, color_by, frame.as_ref())));
            *drawn = wanted;
        }
        frame.clone()
    }
}
