//! A picture of a run, and an animation of a stretch of it.

use faunarium::render::{Animation, Framing, Rasteriser, Scene};
use faunarium::{Result, Session};

/// `before` tells which way each agent has just moved.
fn scene(session: &mut Session, before: Option<&Scene>, color_by: Option<&str>) -> Result<Scene> {
    let mut scene = Scene::after(session, before);
    scene.error.take().map_or(Ok(()), Err)?;
    color_by.map_or(Ok(()), |field| scene.color_by(session, field).map(drop))?;
    Ok(scene)
}

pub fn png(session: &mut Session, size: u32, color_by: Option<&str>) -> Result<Vec<u8>> {
    let scene = scene(session, None, color_by)?;
    Rasteriser::default().draw(&scene, Framing::whole(&scene, size))?.png()
}

/// An animation that is drawn from a copy of a run, a tick at a time.
pub struct Film {
    copy: Session,
    every: u64,
    ticks: [u64; 2],
    color_by: Option<String>,
    scene: Scene,
    framing: Framing,
    rasteriser: Rasteriser,
    animation: Animation,
}

impl Film {
    pub fn begin(
        session: &Session,
        ticks: [u64; 2],
        every: u64,
        size: u32,
        fps: f64,
        color_by: Option<String>,
    ) -> Result<Self> {
        let mut copy = session.fork(None)?;
        if ticks[0] != copy.tick() {
            copy.rewind(ticks[0])?;
        }
        let scene = scene(&mut copy, None, color_by.as_deref())?;
        let (framing, mut rasteriser) = (Framing::whole(&scene, size), Rasteriser::default());
        let first = rasteriser.draw(&scene, framing)?;
        let mut animation = Animation::new(first.size(), fps)?;
        animation.add(&first)?;
        Ok(Self { copy, every, ticks, color_by, scene, framing, rasteriser, animation })
    }

    /// Says whether there is more to draw.
    pub fn advance(&mut self) -> Result<bool> {
        let [first, last] = self.ticks;
        if self.copy.tick() >= last {
            return Ok(false);
        }
        self.copy.step()?;
        let is_last = self.copy.tick() == last || self.copy.stopped().is_some();
        if is_last || (self.copy.tick() - first).is_multiple_of(self.every) {
            self.scene = scene(&mut self.copy, Some(&self.scene), self.color_by.as_deref())?;
            self.animation.add(&self.rasteriser.draw(&self.scene, self.framing)?)?;
        }
        Ok(!is_last)
    }

    pub fn gif(self) -> Result<Vec<u8>> {
        self.animation.gif()
    }
}
