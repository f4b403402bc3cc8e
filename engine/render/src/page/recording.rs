//! One run's frames, thinned as they come, and again until they fit their share of the page.

use std::sync::Arc;

use faunarium_base::Result;
use faunarium_base::words::{self, hex_color};
use faunarium_core::Session;
use faunarium_core::model::Color;
use serde_json::{Value as Json, json};

use super::fields::Fields;
use super::frame::{Camera, Frame, is_sampled};
use super::packing;
use super::stage::{Pictures, Stage};
use crate::{ColorKey, Scene, USUAL_SCALE};

pub const MOST_FRAMES: usize = 2001;
/// What a phone can draw several times a second.
const MOST_AGENTS: usize = 50_000;
const MOST_CELLS: usize = 512 * 512;
/// What a phone's browser can hold, of frames and again of fields.
const MOST_UNPACKED: usize = 96 << 20;

pub struct Recording {
    first: u64,
    /// Ticks between frames: as they were asked for, as they are, and as they are for those that have fields.
    asked_every: u64,
    every: u64,
    fields_every: u64,
    most_agents: usize,
    most_cells: usize,
    /// Of the agents, at least one in so many has been kept.
    one_in: usize,
    color_by: Option<String>,
    fps: Option<f64>,
    camera: Camera,
    scene: Option<Scene>,
    stages: Vec<Stage>,
    frames: Vec<Frame>,
}

impl Recording {
    /// It should come to about `bytes` when packed.
    pub fn new(first: u64, bytes: usize, every: u64, color_by: Option<String>, fps: Option<f64>) -> Self {
        Self {
            first,
            asked_every: every,
            every,
            fields_every: every,
            // These leave room for some dozens of frames.
            most_agents: (bytes / 120).clamp(200, MOST_AGENTS),
            most_cells: (bytes / 16).clamp(32 * 32, MOST_CELLS),
            one_in: 1,
            color_by,
            fps,
            camera: Camera::default(),
            scene: None,
            stages: Vec::new(),
            frames: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    /// Those of the last model.
    pub fn species_colors(&self) -> Vec<Color> {
        self.scene.iter().flat_map(|scene| &scene.species).map(|look| look.color).collect()
    }

    /// Takes a frame, if one is due.
    pub fn add(&mut self, session: &mut Session, is_last: bool) -> Result<()> {
        let tick = session.tick();
        let is_due = |every| is_last || (tick - self.first).is_multiple_of(every);
        if !is_due(self.every) {
            return Ok(());
        }
        let mut scene = Scene::after(session, self.scene.as_ref());
        scene.error.take().map_or(Ok(()), Err)?;
        let color_key = self.color_by.as_ref().map(|field| scene.color_by(session, field)).transpose()?;
        let (model, state) = (session.model(), session.state());
        if !self.stages.last().is_some_and(|stage| Arc::ptr_eq(&stage.model, &model)) {
            self.stages.push(Stage::new(model.clone(), &scene, self.most_cells));
        }

        let (stage, one_in) =
            (self.stages.len() - 1, scene.sprites.len().div_ceil(self.most_agents).next_power_of_two());
        let fields =
            is_due(self.fields_every).then(|| Fields::capture(&model, state, |id| is_sampled(id, one_in)));
        let frame = self.camera.take(&scene, state, tick, &mut self.stages[stage], one_in);
        self.frames.push(Frame { stage, color_key, fields, ..frame });
        (self.scene, self.one_in) = (Some(scene), self.one_in.max(one_in));
        self.stay_within_memory(is_last);
        Ok(())
    }

    fn stay_within_memory(&mut self, keeps_last: bool) {
        let frames: usize = self.frames.iter().map(Frame::bytes).sum();
        if frames > MOST_UNPACKED || self.frames.len() > MOST_FRAMES {
            self.thin(2 * self.every, self.fields_every, keeps_last);
        }
        if self.frames.iter().flat_map(|frame| &frame.fields).map(Fields::bytes).sum::<usize>()
            > MOST_UNPACKED
        {
            self.thin(self.every, 2 * self.fields_every, keeps_last);
        }
    }

    /// Each interval is a multiple of what it was.
    fn thin(&mut self, every: u64, fields_every: u64, keeps_last: bool) {
        (self.every, self.fields_every) = (every, fields_every.max(every));
        let (first, last) = (self.first, self.frames.last().map(|frame| frame.tick).filter(|_| keeps_last));
        let is_due =
            |frame: &Frame, every| Some(frame.tick) == last || (frame.tick - first).is_multiple_of(every);
        self.frames.retain(|frame| is_due(frame, every));
        for frame in self.frames.iter_mut().filter(|frame| !is_due(frame, fields_every)) {
            frame.fields = None;
        }
    }

    /// The run as `web/data.js` reads it, and what the reader should be told of it.
    pub fn pack(
        mut self,
        room: usize,
        save: Option<&[u8]>,
        pictures: &mut Pictures,
    ) -> (String, Vec<String>) {
        let terrain = self.terrain(room);
        let terrain_bytes = terrain.to_string().len();
        let room = room.saturating_sub(terrain_bytes / 4 * 3);
        let (description, frames) = loop {
            let description = packing::deflated(self.describe(&terrain, pictures).to_string().as_bytes());
            let frames = packing::frames(&self.frames);
            // A quarter is kept for the fields.
            let excess =
                (description.len() + frames.len()).saturating_sub(terrain_bytes) / (room / 4 * 3).max(1);
            if excess == 0 || self.frames.len() <= 2 {
                break (description, frames);
            }
            self.thin(self.every.saturating_mul(2 << excess.ilog2()), self.fields_every, true);
        };

        // They are seen one agent at a time, so they should not outweigh all that is drawn.
        let marks: usize = self.frames.iter().map(|frame| frame.marks.len()).sum();
        let for_fields = room.saturating_sub(frames.len()).min((3 * marks).max(500_000)).max(1);
        let fields = loop {
            let fields = packing::fields(&self.frames);
            let excess = fields.len() / for_fields;
            if excess == 0 || self.frames.iter().filter(|frame| frame.fields.is_some()).count() <= 2 {
                break fields;
            }
            self.thin(self.every, self.fields_every.saturating_mul(2 << excess.ilog2()), true);
        };
        (
            packing::as_text(&packing::joined(&[
                &description[..],
                &frames,
                &fields,
                save.unwrap_or_default(),
            ])),
            self.notes(),
        )
    }

    fn terrain(&self, room: usize) -> Json {
        let all =
            self.frames.iter().map(|frame| frame.bounds).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        let pixels = (room / 12).clamp(32 * 32, 768 * 768);
        all.and_then(|bounds| self.stages.last()?.terrain(bounds, pixels)).into()
    }

    fn describe(&self, terrain: &Json, pictures: &mut Pictures) -> Json {
        let frame = |frame: &Frame| {
            let calendar = self.stages[frame.stage].model.calendar;
            json!({
                "tick": frame.tick,
                "date": calendar.map(|calendar| calendar.date_text(frame.tick)),
                "stage": frame.stage,
                "bounds": [frame.bounds[0].x, frame.bounds[0].y, frame.bounds[1].x, frame.bounds[1].y],
                "marks": frame.marks.len(),
                "counts": frame.counts,
                "ranges": Vec::from_iter(frame.ranges.iter().map(|range| range.map(words::rounded))),
                "opacities": Vec::from_iter(frame.links.iter().map(|(opacity, _)| opacity)),
                "colorKey": frame.color_key.as_ref().map(legend),
            })
        };
        let speed = self.stages.first().and_then(|stage| stage.model.window.speed).unwrap_or(10.0);
        json!({
            "fps": self.fps.unwrap_or((speed / self.every as f64).clamp(speed.min(5.0), 60.0)),
            "colorBy": self.color_by,
            "terrain": terrain,
            "stages": Vec::from_iter(self.stages.iter().map(|stage| stage.describe(pictures))),
            "frames": Vec::from_iter(self.frames.iter().map(frame)),
        })
    }

    fn notes(&self) -> Vec<String> {
        let cell_step = self
            .stages
            .iter()
            .filter(|stage| !stage.scene.layers.is_empty())
            .map(|stage| stage.cell_step)
            .max();
        let [every, fields_every, one_in] =
            [self.every, self.fields_every, self.one_in as u64].map(words::grouped);
        let omissions = [
            (self.every > self.asked_every).then(|| format!("one tick in {every}")),
            (self.fields_every > self.every).then(|| format!("agents' fields at one tick in {fields_every}")),
            (self.one_in > 1).then(|| format!("as few as one agent in {one_in}")),
            cell_step.filter(|&step| step > 1).map(|step| format!("one cell in {}", step * step)),
            self.camera.has_left_out_links.then(|| "only some of the links".into()),
        ];
        let omissions: Vec<String> = omissions.into_iter().flatten().collect();
        let is_3d = self.stages.iter().any(|stage| stage.model.space.dimensions() == 3);
        let thinned = (!omissions.is_empty()).then(|| {
            format!(
                "This run was thinned to fit. The page shows {}. The plots count everyone.",
                omissions.join("; ")
            )
        });
        thinned.into_iter().chain(is_3d.then(|| "This 3D world is seen from above.".into())).collect()
    }
}

/// Labels, each with its colour.
fn legend(key: &ColorKey) -> Vec<(String, String)> {
    match key {
        ColorKey::Scale { low, high } => {
            let value = |stop: usize| low + (high - low) * stop as f64 / (USUAL_SCALE.len() - 1) as f64;
            [0, 2, 4].map(|stop| (words::rounded(value(stop)), hex_color(USUAL_SCALE[stop]))).into()
        }
        ColorKey::Values(values) => {
            values.iter().map(|(label, color)| (label.clone(), hex_color(*color))).collect()
        }
    }
}
