//! One tick as the page draws it, in whole numbers.

use std::collections::HashMap;
use std::f32::consts::TAU;

use faunarium_core::model::Turn;
use faunarium_core::state::State;
use glam::Vec2;

use super::fields::Fields;
use super::stage::Stage;
use crate::{ColorKey, LayerImage, Scene, Sprite};

/// An agent's id, x, y, direction, species, figure, colour, size, and tick of birth.
pub type Mark = [i32; 9];
/// The directions that an agent can face.
const DIRECTIONS: f32 = 64.0;
/// Sizes are kept as powers of two, in steps this fine.
const SIZES_TO_AN_OCTAVE: f32 = 32.0;
const MOST_LINKS: usize = 20_000;

pub struct Frame {
    pub tick: u64,
    /// A place among the recording's stages.
    pub stage: usize,
    pub bounds: [Vec2; 2],
    pub marks: Vec<Mark>,
    /// How many of each species are alive.
    pub counts: Vec<usize>,
    /// For each layer: its palette, then each cell's shade, then whether each has no data.
    pub ground: Vec<u8>,
    /// The values of each layer's first and last shades.
    pub ranges: Vec<[f64; 2]>,
    /// Each network's opacity, and the ends of its links as places among the marks.
    pub links: Vec<(f32, Vec<[u32; 2]>)>,
    pub color_key: Option<ColorKey>,
    pub fields: Option<Fields>,
}

/// Takes frames, and remembers the way that each agent faced.
#[derive(Default)]
pub struct Camera {
    before: HashMap<u64, ([f32; 2], f32)>,
    pub has_left_out_links: bool,
}

/// Whether an agent is among those that are kept, of which there is one in a power of two. A smaller sample lies
/// within a larger one, so the same agents stay as a population grows.
pub fn is_sampled(id: u64, one_in: usize) -> bool {
    id.wrapping_mul(0x9E37_79B9_7F4A_7C15) <= u64::MAX / one_in as u64
}

impl Camera {
    /// The frame has no stage, key or fields yet.
    pub fn take(
        &mut self,
        scene: &Scene,
        state: State<'_>,
        tick: u64,
        stage: &mut Stage,
        one_in: usize,
    ) -> Frame {
        let agents =
            scene.species.iter().flat_map(|species| state.agents(&species.name).into_iter().flatten());
        let mut places = vec![None; scene.sprites.len()];
        let (mut marks, mut now) = (Vec::new(), HashMap::new());
        for ((sprite, agent), place) in scene.sprites.iter().zip(agents).zip(&mut places) {
            if is_sampled(sprite.id, one_in) {
                let angle = scene.facing(sprite, self.before.get(&sprite.id).copied());
                now.insert(sprite.id, (sprite.position, angle));
                stage.used[usize::from(sprite.figure)] = true;
                *place = Some(marks.len() as u32);
                marks.push(mark(scene, sprite, angle, stage.unit, tick.wrapping_sub(agent.age())));
            }
        }
        self.before = now;

        let mut links = Vec::new();
        for network in &scene.networks {
            let ends = |link: &[u32; 2]| Some([places[link[0] as usize]?, places[link[1] as usize]?]);
            let drawn: Vec<_> =
                network.links.iter().filter(|_| network.opacity > 0.0).filter_map(ends).collect();
            self.has_left_out_links |= drawn.len() > MOST_LINKS;
            let step = drawn.len().div_ceil(MOST_LINKS).max(1);
            links.push((network.opacity, drawn.into_iter().step_by(step).collect()));
        }
        let layers = || scene.layers.iter().filter(|layer| layer.visible);
        Frame {
            tick,
            stage: 0,
            bounds: scene.bounds().map(Vec2::from),
            marks,
            counts: scene.species.iter().map(|species| species.count).collect(),
            ground: layers()
                .flat_map(|layer| ground(layer, scene.columns as usize, stage.cell_step))
                .collect(),
            ranges: layers().map(|layer| [layer.low, layer.high]).collect(),
            links,
            color_key: None,
            fields: None,
        }
    }
}

fn mark(scene: &Scene, sprite: &Sprite, angle: f32, unit: f32, born: u64) -> Mark {
    let direction = match scene.figures[usize::from(sprite.figure)].turn {
        Turn::Rotate => (angle / TAU * DIRECTIONS).round().rem_euclid(DIRECTIONS),
        Turn::Flip if angle.cos() < 0.0 => DIRECTIONS / 2.0,
        Turn::Flip | Turn::None => 0.0,
    };
    let [x, y] = sprite.position.map(|part| (part / unit).round() as i32);
    let [red, green, blue] = sprite.color;
    let color = i32::from_be_bytes([0, red, green, blue]);
    let size = (sprite.size.log2() * SIZES_TO_AN_OCTAVE).round() as i32;
    [
        sprite.id as i32,
        x,
        y,
        direction as i32,
        sprite.species.into(),
        sprite.figure.into(),
        color,
        size,
        born as i32,
    ]
}

fn ground(layer: &LayerImage, columns: usize, step: usize) -> Vec<u8> {
    let mut blanks = vec![0; layer.shades.len()];
    layer.blanks.iter().for_each(|&cell| blanks[cell as usize] = 1);
    let mut bytes = layer.palette.as_flattened().to_vec();
    for cells in [&layer.shades, &blanks] {
        bytes.extend(cells.chunks(columns.max(1)).step_by(step).flat_map(|row| row.iter().step_by(step)));
    }
    bytes
}

impl Frame {
    /// Roughly what it takes here, and in a browser, without its fields.
    pub fn bytes(&self) -> usize {
        let links: usize = self.links.iter().map(|(_, links)| size_of_val(&links[..])).sum();
        size_of_val(&self.marks[..]) + self.ground.len() + links
    }

    pub fn ids_by_species(&self) -> Vec<Vec<i32>> {
        let mut ids = vec![Vec::new(); self.counts.len()];
        self.marks.iter().for_each(|&[id, _, _, _, species, ..]| ids[species as usize].push(id));
        ids
    }
}
