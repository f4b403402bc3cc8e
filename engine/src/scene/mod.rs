//! What to draw, with no word on how.
//!
//! Everything is in drawing units: x runs right and y down. A square cell is `cell_size` wide. A
//! hex is 1 wide and pointy-topped, with odd rows half a cell to the right. A 3D world is seen from
//! above.

use glam::DVec2;

use crate::base::{Purpose, Row, random::StreamKey};
use crate::schema::{Color, Shape};
use crate::space::{Edges, HEX_ROW_HEIGHT, Occupants, SpaceKind};
use crate::world::{Layer, World};

/// Okabe and Ito's colours, which stay apart for colour-blind eyes.
const PALETTE: [Color; 7] = [
    [230, 159, 0],
    [86, 180, 233],
    [0, 158, 115],
    [213, 94, 0],
    [204, 121, 167],
    [240, 228, 66],
    [0, 114, 178],
];
const BARE_GROUND: Color = [30, 34, 40];
const LAYER_PALETTE: [Color; 4] = [[95, 158, 74], [70, 140, 220], [225, 120, 60], [190, 110, 200]];
/// From a hex's centre to its top point.
const HEX_RADIUS: f64 = HEX_ROW_HEIGHT / 1.5;

#[derive(Clone, Debug)]
pub struct Scene {
    pub space: SpaceKind,
    pub edges: Edges,
    /// The world spans from (0, 0) to here. An open one has agents outside too.
    pub extent: [f32; 2],
    pub columns: u32,
    pub rows: u32,
    pub cell_size: f32,
    pub layers: Vec<LayerImage>,
    pub species: Vec<SpeciesLook>,
    /// Species by species, in order of id within each.
    pub sprites: Vec<Sprite>,
}

#[derive(Clone, Debug)]
pub struct LayerImage {
    pub name: String,
    /// Each cell, row by row, from 0 for `low` to 255 for `high`.
    pub shades: Vec<u8>,
    pub low: f64,
    pub high: f64,
    pub colors: [Color; 2],
}

#[derive(Clone, Debug)]
pub struct SpeciesLook {
    pub name: String,
    pub shape: Shape,
    pub color: Color,
    pub size: f32,
    pub count: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    pub id: u64,
    pub species: u16,
    pub position: [f32; 2],
    /// Its velocity in the plane.
    pub heading: [f32; 2],
}

impl Scene {
    pub(crate) fn of(world: &World) -> Self {
        let (geometry, extent) = (world.geometry(), extent(world));
        let sprite = |row: Row| Sprite {
            id: world.agents.id(row),
            species: world.agents.header(row).species,
            position: position(world, row, extent).as_vec2().to_array(),
            heading: world.agents.header(row).velocity.truncate().as_vec2().to_array(),
        };
        let look = |(id, species): (usize, &crate::schema::Species)| {
            let natural = if geometry.kind == SpaceKind::Continuous {
                (2.0 * species.body.radius).max(extent.max_element() / 200.0)
            } else {
                0.9
            };
            SpeciesLook {
                name: species.name.clone(),
                shape: species.look.shape.unwrap_or(Shape::Circle),
                color: species.look.color.unwrap_or(PALETTE[id % PALETTE.len()]),
                size: species.look.size.unwrap_or(natural) as f32,
                count: world.agents.count(id),
            }
        };
        Self {
            space: geometry.kind,
            edges: geometry.edges,
            extent: extent.as_vec2().to_array(),
            columns: geometry.lattice.columns as u32,
            rows: geometry.lattice.rows as u32,
            cell_size: if geometry.kind == SpaceKind::None { extent.x } else { geometry.cell_size } as f32,
            layers: world.blueprint.layers.iter().zip(&world.layers).enumerate().map(layer_image).collect(),
            species: world.blueprint.species.iter().enumerate().map(look).collect(),
            sprites: (0..world.blueprint.species.len())
                .flat_map(|species| world.agents.living(species))
                .map(sprite)
                .collect(),
        }
    }
}

fn extent(world: &World) -> DVec2 {
    let size = world.geometry().size.truncate();
    match world.geometry().kind {
        SpaceKind::Grid | SpaceKind::Continuous => size,
        SpaceKind::Hex => DVec2::new(size.x + 0.5, (size.y - 1.0) * HEX_ROW_HEIGHT + 2.0 * HEX_RADIUS),
        SpaceKind::None => {
            let founders: usize = world
                .blueprint
                .placements
                .iter()
                .map(|placement| placement.count + placement.singles.len())
                .sum();
            DVec2::splat((2.0 * (founders as f64).sqrt()).max(20.0).round())
        }
    }
}

fn position(world: &World, row: Row, extent: DVec2) -> DVec2 {
    let (geometry, place) = (world.geometry(), world.agents.position(row));
    // The same two numbers from 0 to 1 for all of an agent's life.
    let scatter = || {
        let mut stream = StreamKey::new(0, 0, Purpose::Placement).stream(world.agents.id(row));
        DVec2::new(stream.unit(), stream.unit())
    };
    let center = match geometry.kind {
        SpaceKind::Continuous => return place.truncate(),
        SpaceKind::None => return scatter() * (extent - 1.0) + 0.5,
        SpaceKind::Grid => place.truncate() + 0.5,
        SpaceKind::Hex => {
            DVec2::new(place.x + 0.5 + place.y % 2.0 / 2.0, HEX_RADIUS + place.y * HEX_ROW_HEIGHT)
        }
    };
    let is_shared = geometry.cell_at(place).and_then(|cell| world.crowd(cell)).is_some_and(|crowd| crowd > 1);
    if is_shared { center + (scatter() - 0.5) * 0.5 } else { center }
}

fn layer_image((index, (layer, values)): (usize, (&Layer, &Vec<f64>))) -> LayerImage {
    let low = if layer.min.is_finite() { layer.min } else { values.iter().copied().fold(0.0, f64::min) };
    let high = if layer.max.is_finite() { layer.max } else { values.iter().copied().fold(low, f64::max) };
    let scale = if high > low { 255.0 / (high - low) } else { 0.0 };
    LayerImage {
        name: layer.name.clone(),
        shades: values.iter().map(|value| ((value - low) * scale + 0.5) as u8).collect(),
        low,
        high,
        colors: layer.colors.unwrap_or([BARE_GROUND, LAYER_PALETTE[index % LAYER_PALETTE.len()]]),
    }
}
