//! A scene made ready for the GPU. This is done on the simulation's thread, to keep the window quick.

use std::sync::Arc;

use eframe::egui::{Pos2, Rect};
use faunarium::internal::{BARE_GROUND, ColorKey, Rgba, Scene, Sprite};
use faunarium::{Error, Session};

use crate::view2d::{Instance, glide};

pub struct Frame {
    pub scene: Scene,
    pub tick: u64,
    /// One for each of the scene's sprites, then one for each that has just died.
    pub instances: Vec<Instance>,
    pub cell_colors: Vec<Rgba>,
    pub bounds: Rect,
    pub color_key: Option<ColorKey>,
    /// For each figure, the largest size at which it is used.
    pub largest: Vec<f32>,
    /// Whether it shows the tick after the frame before it.
    pub follows_on: bool,
}

impl Frame {
    pub fn of(
        session: &mut Session,
        color_by: Option<&str>,
        before: Option<&Arc<Frame>>,
    ) -> (Self, Option<Error>) {
        let (mut scene, fault) = session.scene();
        let color_key = color_by.and_then(|field| session.color_by(&mut scene, field).ok());
        let instances = glide::instances(&scene, before.map(|before| (&before.scene, &before.instances[..])));
        let mut largest = vec![0.0_f32; scene.figures.len()];
        for sprite in &scene.sprites {
            let size = &mut largest[usize::from(sprite.figure)];
            *size = size.max(sprite.size);
        }
        let [low, high] = scene.bounds().map(Pos2::from);
        let frame = Self {
            tick: session.tick(),
            instances,
            cell_colors: scene.cell_colors(scene.ground.unwrap_or(BARE_GROUND)),
            bounds: Rect::from_min_max(low, high),
            color_key,
            largest,
            follows_on: before.is_some_and(|before| before.tick + 1 == session.tick()),
            scene,
        };
        (frame, fault)
    }

    /// The place of an agent among the sprites, and so among the instances.
    pub fn index_of(&self, id: u64) -> Option<usize> {
        let mut start = 0;
        self.scene.species.iter().find_map(|look| {
            let (first, own) = (start, &self.scene.sprites[start..start + look.count]);
            start += look.count;
            own.binary_search_by_key(&id, |sprite| sprite.id).ok().map(|index| first + index)
        })
    }

    pub fn sprite(&self, id: u64) -> Option<&Sprite> {
        self.index_of(id).map(|index| &self.scene.sprites[index])
    }
}
