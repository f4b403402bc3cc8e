//! What to draw, and one way to draw it that needs no GPU.
//!
//! Everything is in drawing units: x runs right and y down. A square cell is `cell_size` wide. A
//! hex is 1 wide and pointy-topped, with odd rows half a cell to the right. Sprites show a 3D world from
//! above, and their whereabouts give the rest.

mod animation;
mod coloring;
mod country;
mod ground;
mod projection;
mod raster;
mod sprites;

pub use animation::Animation;
pub use coloring::ColorKey;
pub use ground::LayerImage;
pub use projection::Projection;
pub use raster::{BARE_GROUND, Framing, Raster, Rasteriser, SMALLEST_PICTURE};
pub use sprites::{PALETTE, SpeciesLook, Sprite, Whereabouts};

use crate::landscape::Landscape;
use crate::schema::{Color, Figure, Shape};
use crate::script::Appearance;
use crate::space::{Edges, SpaceKind};
use crate::world::World;

#[derive(Clone, Debug)]
pub struct Scene {
    pub space: SpaceKind,
    pub edges: Edges,
    /// The world spans from (0, 0) to here. An open one has agents outside too.
    pub extent: [f32; 2],
    pub columns: u32,
    pub rows: u32,
    pub cell_size: f32,
    pub projection: Projection,
    /// The scenario's wish for where there is no layer.
    pub ground: Option<Color>,
    pub layers: Vec<LayerImage>,
    /// The built-in shapes, then each species' images.
    pub figures: Vec<Figure>,
    pub species: Vec<SpeciesLook>,
    /// Species by species, in order of id within each.
    pub sprites: Vec<Sprite>,
    /// In a 3D world, one for each sprite. In any other, none.
    pub whereabouts: Vec<Whereabouts>,
    pub landscape: Option<Landscape>,
}

impl Scene {
    /// `appearances` holds, by species, what its look's functions gave for each agent, or nothing.
    pub(crate) fn of(world: &World, ground: Option<Color>, appearances: &[Vec<Appearance>]) -> Self {
        let (geometry, projection) = (world.geometry(), Projection::of(world));
        let mut scene = Self {
            space: geometry.kind,
            edges: geometry.edges,
            extent: projection.extent.as_vec2().to_array(),
            columns: geometry.lattice.columns as u32,
            rows: geometry.lattice.rows as u32,
            cell_size: if geometry.kind == SpaceKind::None { projection.extent.x } else { geometry.cell_size }
                as f32,
            projection,
            ground,
            layers: (0..world.layers.len()).map(|index| LayerImage::of(world, index)).collect(),
            figures: Shape::figures().to_vec(),
            species: Vec::new(),
            whereabouts: Vec::new(),
            landscape: world.landscape(),
            sprites: Vec::with_capacity(world.agents.rows_in_use()),
        };
        for id in 0..world.blueprint.species.len() {
            scene.add_species(world, id, appearances.get(id).map_or(&[], Vec::as_slice));
        }
        scene
    }
}
