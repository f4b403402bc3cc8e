//! A scene made ready for the GPU. This is done on the simulation's thread, to keep the window quick.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use eframe::egui::{Pos2, Rect};
use faunarium::Session;
use faunarium::model::{Model, Rgba};
use faunarium::render::{ColorKey, Scene, Sprite};

use super::pose::{InterpolatedPose, Previous, poses};
use super::sprite_instance::{self, SpriteInstance, sprite_index};

const USUAL_SPEED: f64 = 30.0;
/// The opacity of bare ground in front of a backdrop.
const VEIL: f32 = 0.55;

static SERIALS: AtomicU64 = AtomicU64::new(0);

pub struct RenderFrame {
    pub scene: Scene,
    pub model: Arc<Model>,
    pub tick: u64,
    /// It differs from that of any other frame.
    pub serial: u64,
    /// How fast the scenario is meant to be watched.
    ticks_per_second: f64,
    /// In a 3D world, one for each of the scene's sprites.
    pub poses: Vec<InterpolatedPose>,
    /// One for each of the scene's sprites, then one for each that has just died.
    pub instances: Vec<SpriteInstance>,
    pub cell_colors: Vec<Rgba>,
    pub bounds: Rect,
    pub color_key: Option<ColorKey>,
    /// For each figure, the largest size at which it is used.
    pub largest: Vec<f32>,
    /// Whether it shows the tick after the frame before it.
    pub follows_on: bool,
}

impl RenderFrame {
    pub fn of(session: &mut Session, color_by: Option<&str>, before: Option<&Arc<RenderFrame>>) -> Self {
        let model = session.model();
        let mut scene = Scene::after(session, before.map(|before| &before.scene));
        let color_key = color_by.and_then(|field| scene.color_by(session, field).ok());
        let instances =
            sprite_instance::instances(&scene, before.map(|before| (&before.scene, &before.instances[..])));
        let mut largest = vec![0.0_f32; scene.figures.len()];
        for sprite in &scene.sprites {
            let size = &mut largest[usize::from(sprite.figure)];
            *size = size.max(sprite.size);
        }
        let [low, high] = scene.bounds().map(Pos2::from);
        let ticks_per_second = model.window.speed.unwrap_or(USUAL_SPEED);
        let previous =
            before.and_then(|frame| Previous::new(&frame.scene, &frame.poses, frame.tick, session.tick()));
        let mut cell_colors = scene.cell_colors(scene.ground.unwrap_or(Scene::BARE_GROUND));
        if let ([bare], Some(_)) = (&mut cell_colors[..], model.window.backdrop) {
            *bare = bare.map(|part| (f32::from(part) * VEIL) as u8);
        }
        Self {
            model,
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            ticks_per_second,
            poses: poses(&scene, ticks_per_second as f32, previous),
            tick: session.tick(),
            instances,
            cell_colors,
            bounds: Rect::from_min_max(low, high),
            color_key,
            largest,
            follows_on: before.is_some_and(|before| before.tick + 1 == session.tick()),
            scene,
        }
    }

    /// The clock of what only seems to move, such as wings and clouds. It starts again each hour.
    pub fn seconds(&self, progress: f32) -> f32 {
        ((self.tick as f64 + f64::from(progress)) / self.ticks_per_second % 3600.0) as f32
    }

    /// Where a species lies among the sprites.
    pub fn range_of(&self, species: usize) -> Range<usize> {
        let start = |species| self.scene.species.iter().take(species).map(|look| look.count).sum();
        start(species)..start(species + 1)
    }

    /// The place of an agent among the sprites, and so among the instances.
    pub fn index_of(&self, id: u64) -> Option<usize> {
        sprite_index(&self.scene, id)
    }

    pub fn sprite(&self, id: u64) -> Option<&Sprite> {
        self.index_of(id).map(|index| &self.scene.sprites[index])
    }
}
