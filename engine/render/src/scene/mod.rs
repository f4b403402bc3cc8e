//! A world as it is drawn.

mod coloring;
mod figure;
mod ground;
mod layout;
mod links;
mod outlines;
mod projection;
mod sprites;

use std::sync::{Arc, Weak};

pub use coloring::ColorKey;
use faunarium_base::{Error, Result};
use faunarium_core::Session;
use faunarium_core::model::{Color, Edges, Landscape, Model, SpaceKind};
pub use figure::Figure;
pub use ground::LayerImage;
pub use links::{NetworkLook, arrowhead};
pub use outlines::Outline;
pub use projection::Projection;
pub use sprites::{Pose, SpeciesLook, Sprite};

/// One tick of a world, as it is drawn.
///
/// Everything is in drawing units: x runs right and y down. A square cell is `cell_size` wide. A
/// hex is 1 wide and pointy-topped, with odd rows half a cell to the right. Sprites show a 3D world from
/// above, and their poses give the rest.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// The kind of world.
    pub space: SpaceKind,
    /// What happens at its edges.
    pub edges: Edges,
    /// The same for its left and right, and for its top and bottom.
    pub axis_edges: [Edges; 2],
    /// The world spans from (0, 0) to here. An open one has agents outside too.
    pub extent: [f32; 2],
    /// Cells across.
    pub columns: u32,
    /// Cells down.
    pub rows: u32,
    /// The width of a cell.
    pub cell_size: f32,
    /// From places to points, and back.
    pub projection: Projection,
    /// The scenario's wish for where there is no layer.
    pub ground: Option<Color>,
    /// In the model's order.
    pub layers: Vec<LayerImage>,
    /// The built-in shapes, then each species' images.
    pub figures: Vec<Figure>,
    /// In the model's order.
    pub species: Vec<SpeciesLook>,
    /// Species by species, in order of id within each.
    pub sprites: Vec<Sprite>,
    /// In the model's order.
    pub networks: Vec<NetworkLook>,
    /// Those of the visible regions, in the model's order. They lie over the layers, and under links and sprites.
    pub outlines: Vec<Outline>,
    /// The model that those were made for.
    outlined: Weak<Model>,
    /// In a world with no space, where a network has put each sprite, in links' lengths.
    layout: Vec<glam::Vec2>,
    /// In a 3D world, one for each sprite. In any other, none.
    pub poses: Vec<Pose>,
    /// The terrain, if there is one.
    pub landscape: Option<Landscape>,
    /// The first error in a look's functions. That species is drawn plainly.
    pub error: Option<Error>,
}

impl Scene {
    /// The ground of a world that has no layers, unless its scenario says.
    pub const BARE_GROUND: Color = [0x22, 0x2b, 0x36];

    /// The world as it is now. This runs the looks' functions, which cannot change the run.
    pub fn of(session: &mut Session) -> Self {
        Self::after(session, None)
    }

    /// The same, where a network in a world with no space stays laid out much as it was in an earlier scene.
    pub fn after(session: &mut Session, before: Option<&Self>) -> Self {
        Self::build(session, before).expect("a model's own species and layers are in its world")
    }

    fn build(session: &mut Session, before: Option<&Self>) -> Result<Self> {
        let model = session.model();
        let state = session.state();
        let projection = Projection::of(&model);
        let layer = |(index, layer)| LayerImage::of(state, index, layer);
        let cell_size = match model.space.kind {
            SpaceKind::None => projection.extent.x,
            _ => model.space.cell_size,
        };
        let mut scene = Self {
            space: model.space.kind,
            edges: model.space.edges,
            axis_edges: [model.space.axis_edges[0], model.space.axis_edges[1]],
            extent: projection.extent.as_vec2().to_array(),
            columns: model.space.columns as u32,
            rows: model.space.rows as u32,
            cell_size: cell_size as f32,
            projection,
            ground: model.window.ground,
            layers: model.layers.iter().enumerate().map(layer).collect::<Result<_>>()?,
            figures: Figure::shapes().to_vec(),
            species: Vec::new(),
            sprites: Vec::new(),
            networks: Vec::new(),
            outlines: match before.filter(|before| before.outlined.ptr_eq(&Arc::downgrade(&model))) {
                Some(before) => before.outlines.clone(),
                None => outlines::all(&model, &projection),
            },
            outlined: Arc::downgrade(&model),
            layout: Vec::new(),
            poses: Vec::new(),
            landscape: state.landscape(),
            error: None,
        };
        for species in &model.species {
            let appearances = session.appearances(&species.name).unwrap_or_else(|error| {
                scene.error.get_or_insert(error);
                Vec::new()
            });
            scene.add_species(session.state(), species, &appearances)?;
        }
        scene.add_networks(session.state(), &model, before)?;
        Ok(scene)
    }
}
