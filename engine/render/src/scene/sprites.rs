//! How each species and each agent looks.

use faunarium_base::Result;
use faunarium_core::model::{Color, Edges, SpaceKind, Species, Turn};
use faunarium_core::state::{Appearance, State};
use glam::Vec2;

use super::{Figure, Scene};
use crate::color::{PALETTE, USUAL_SCALE, on_scale};

/// How a species is drawn where its look has no function that says otherwise.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SpeciesLook {
    /// The species' own.
    pub name: String,
    /// A place in [`Scene::figures`].
    pub figure: u16,
    /// Its colour.
    pub color: Color,
    /// Its width.
    pub size: f32,
    /// How many are alive.
    pub count: usize,
}

/// One agent as it is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    /// The agent's own.
    pub id: u64,
    /// The point at its middle.
    pub position: [f32; 2],
    /// Its velocity in the plane.
    pub heading: [f32; 2],
    /// Its width.
    pub size: f32,
    /// A place in [`Scene::species`].
    pub species: u16,
    /// A place in [`Scene::figures`].
    pub figure: u16,
    /// Its colour.
    pub color: Color,
}

/// What a sprite leaves out of an agent in a 3D world.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// Where it is.
    pub place: [f64; 3],
    /// Where it is going.
    pub velocity: [f32; 3],
}

impl Scene {
    /// The angle that an agent faces, given where it was and the angle that it faced then.
    pub fn facing(&self, sprite: &Sprite, before: Option<([f32; 2], f32)>) -> f32 {
        let turn = self.figures[usize::from(sprite.figure)].turn;
        // Until they have moved, half look the other way, or a herd would stand as if on parade.
        let resting = if turn == Turn::Flip && sprite.id % 2 == 1 { std::f32::consts::PI } else { 0.0 };
        let (from, faced) = before.unwrap_or((sprite.position, resting));
        let step = Some(Vec2::from(sprite.position) - Vec2::from(from))
            .filter(|step| self.is_a_walk(step.to_array()));
        // Many have no velocity, so they face the way that they last went.
        let shows = |way: &Vec2| {
            if turn == Turn::Flip { way.x.abs() > 0.1 * way.y.abs() } else { *way != Vec2::ZERO }
        };
        [Some(Vec2::from(sprite.heading)), step]
            .into_iter()
            .flatten()
            .find(shows)
            .map_or(faced, Vec2::to_angle)
    }

    /// Whether a move is worth showing as travel. A jump, or a wrap to the far side, is not.
    pub fn is_a_walk(&self, step: [f32; 2]) -> bool {
        let (step, extent) = (Vec2::from(step), Vec2::from(self.extent));
        let wraps = |axis: usize| self.axis_edges[axis] == Edges::Wrap;
        let wrapped = (0..2).any(|axis| wraps(axis) && step[axis].abs() > extent[axis] / 2.0);
        let longest = match self.space {
            SpaceKind::Grid | SpaceKind::Hex => 4.5,
            _ => extent.max_element() / 8.0,
        };
        !wrapped && step.length() <= longest
    }

    /// The corners of the world and, if its edges are open, of the agents that have left it.
    pub fn bounds(&self) -> [[f32; 2]; 2] {
        let roamers = self
            .sprites
            .iter()
            .filter(|_| self.axis_edges.contains(&Edges::Open))
            .map(|sprite| Vec2::from(sprite.position));
        // A landscape has no home to keep in sight.
        let first = self
            .sprites
            .first()
            .filter(|_| self.landscape.is_some())
            .map(|sprite| Vec2::from(sprite.position));
        let start = first
            .filter(|point| point.is_finite())
            .map_or(Vec2::ZERO, |point| point - Vec2::from(self.extent) / 2.0);
        let corners = (start, start + Vec2::from(self.extent));
        let (low, high) = roamers
            .filter(|point| point.is_finite())
            .fold(corners, |(low, high), point| (low.min(point), high.max(point)));
        [low.into(), high.into()]
    }

    pub(super) fn add_species(
        &mut self,
        state: State<'_>,
        species: &Species,
        appearances: &[Appearance],
    ) -> Result<()> {
        let first_image = self.figures.len();
        let usual = self.add_look(species, state.count(&species.name)?);
        let scale = if species.look.colors.is_empty() { &USUAL_SCALE[..] } else { &species.look.colors };
        let is_3d = self.projection.space.dimensions() == 3;

        self.sprites.reserve(usual.count);
        for (number, agent) in state.agents(&species.name)?.enumerate() {
            let velocity = agent.vel().map(|part| part as f32);
            let mut sprite = Sprite {
                id: agent.id(),
                position: self.projection.of_agent(state, agent),
                heading: [velocity[0], velocity[1]],
                size: usual.size,
                species: self.species.len() as u16,
                figure: usual.figure,
                color: usual.color,
            };
            if let Some(own) = appearances.get(number) {
                let figure = own.shape.or(own.image.map(|image| first_image + image));
                sprite.figure = figure.map_or(usual.figure, |figure| figure as u16);
                sprite.size = own.size.map_or(usual.size, |size| size.min(1e30) as f32);
                sprite.color =
                    own.color.or(own.shade.map(|shade| on_scale(scale, shade))).unwrap_or(usual.color);
            }
            self.sprites.push(sprite);
            if is_3d {
                self.poses.push(Pose { place: agent.pos(), velocity });
            }
        }
        self.species.push(usual);
        Ok(())
    }

    /// Adds the figures that a species brings, and gives its usual look.
    fn add_look(&mut self, species: &Species, count: usize) -> SpeciesLook {
        let look = &species.look;
        let first_own = self.figures.len();
        let turn = look.turn.unwrap_or(Turn::Flip);
        for picture in look.images.iter().cloned() {
            self.figures.push(Figure { picture, turn, tint: look.tint, is_square: false });
        }
        if look.turn.is_some() && look.images.is_empty() {
            self.figures.push(Figure { turn, ..self.figures[look.shape].clone() });
        }
        let natural_size = match self.space {
            SpaceKind::Continuous => (2.0 * species.radius).max(self.projection.extent.max_element() / 200.0),
            _ => 0.9,
        };
        let next_color = PALETTE[self.species.len() % PALETTE.len()];
        SpeciesLook {
            name: species.name.clone(),
            figure: if self.figures.len() > first_own { first_own } else { look.shape } as u16,
            color: look.color.or(look.colors.first().copied()).unwrap_or(next_color),
            size: look.size.unwrap_or(natural_size) as f32,
            count,
        }
    }
}
