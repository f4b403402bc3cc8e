//! How each species and each agent looks.

use glam::Vec2;

use super::Scene;
use crate::base::SpeciesId;
use crate::schema::{Color, Figure, SHAPES, Turn, USUAL_SCALE, on_scale};
use crate::script::Appearance;
use crate::space::{Edges, Occupants, SpaceKind};
use crate::world::World;

#[derive(Clone, Debug)]
pub struct SpeciesLook {
    pub name: String,
    pub figure: u16,
    pub color: Color,
    pub size: f32,
    pub count: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    pub id: u64,
    pub position: [f32; 2],
    /// Its velocity in the plane.
    pub heading: [f32; 2],
    pub size: f32,
    pub species: u16,
    pub figure: u16,
    pub color: Color,
}

#[derive(Clone, Copy, Debug)]
pub struct Whereabouts {
    pub place: glam::DVec3,
    pub velocity: glam::Vec3,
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
        let wrapped = self.edges == Edges::Wrap && (step.abs() - extent / 2.0).max_element() > 0.0;
        let longest = match self.space {
            SpaceKind::Grid | SpaceKind::Hex => 4.5,
            SpaceKind::Continuous | SpaceKind::None => extent.max_element() / 8.0,
        };
        !wrapped && step.length() <= longest
    }

    /// The corners of the world and, if its edges are open, of the agents that have left it.
    pub fn bounds(&self) -> [[f32; 2]; 2] {
        let roamers = self
            .sprites
            .iter()
            .filter(|_| self.edges == Edges::Open)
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

    pub(super) fn add_species(&mut self, world: &World, id: SpeciesId, appearances: &[Appearance]) {
        let species = &world.blueprint.species[id];
        let (look, first_image) = (&species.look, self.figures.len());
        let pictures = look.images.iter().filter_map(|image| image.picture.clone());
        let turn = look.turn.unwrap_or(Turn::Flip);
        self.figures.extend(pictures.map(|picture| Figure {
            picture,
            turn,
            tint: look.tint,
            is_square: false,
        }));
        if let (Some(turn), true) = (look.turn, look.images.is_empty()) {
            self.figures.push(Figure { turn, ..self.figures[look.shape.0].clone() });
        }
        let natural = match self.space {
            SpaceKind::Continuous => {
                (2.0 * species.body.radius).max(self.projection.extent.max_element() / 200.0)
            }
            _ => 0.9,
        };
        let scale = if look.colors.is_empty() { &USUAL_SCALE[..] } else { &look.colors };
        let usual = SpeciesLook {
            name: species.name.clone(),
            figure: if self.figures.len() > first_image { first_image } else { look.shape.0 } as u16,
            color: look.color.or(look.colors.first().copied()).unwrap_or(PALETTE[id % PALETTE.len()]),
            size: look.size.unwrap_or(natural) as f32,
            count: world.agents.count(id),
        };
        let figure = |number: usize| {
            number.checked_sub(SHAPES.len()).map_or(number, |image| first_image + image) as u16
        };
        for (number, row) in world.agents.living(id).enumerate() {
            let own = appearances.get(number);
            let shaded = own.and_then(|own| own.color.or(own.shade.map(|shade| on_scale(scale, shade))));
            self.sprites.push(Sprite {
                id: world.agents.id(row),
                position: self.projection.of_agent(world, row),
                heading: world.agents.header(row).velocity.truncate().as_vec2().to_array(),
                size: own.and_then(|own| own.size).map_or(usual.size, |size| size.min(1e30) as f32),
                species: id as u16,
                figure: own.and_then(|own| own.figure).map_or(usual.figure, figure),
                color: shaded.unwrap_or(usual.color),
            });
        }
        if world.geometry().dimensions() == 3 {
            let headers = world.agents.living(id).map(|row| world.agents.header(row));
            self.whereabouts.extend(
                headers.map(|header| Whereabouts {
                    place: header.position,
                    velocity: header.velocity.as_vec3(),
                }),
            );
        }
        self.species.push(usual);
    }
}
