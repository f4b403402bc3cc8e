//! From places in the world to points in the drawing, and back.

use glam::{DVec2, IVec2};

use crate::base::random::StreamKey;
use crate::base::{Purpose, Row, Vec3};
use crate::space::{Geometry, HEX_ROW_HEIGHT, Occupants, SpaceKind};
use crate::world::World;

/// From a hex's centre to its top point.
const HEX_RADIUS: f64 = HEX_ROW_HEIGHT / 1.5;

#[derive(Clone, Copy, Debug)]
pub struct Projection {
    geometry: Geometry,
    pub(super) extent: DVec2,
}

impl Projection {
    pub(super) fn of(world: &World) -> Self {
        let (geometry, size) = (*world.geometry(), world.geometry().size.truncate());
        let extent = match geometry.kind {
            SpaceKind::Grid | SpaceKind::Continuous => size,
            SpaceKind::Hex => DVec2::new(size.x + 0.5, (size.y - 1.0) * HEX_ROW_HEIGHT + 2.0 * HEX_RADIUS),
            SpaceKind::None => {
                let placements = world.blueprint.placements.iter();
                let founders: usize =
                    placements.map(|placement| placement.count + placement.singles.len()).sum();
                DVec2::splat((2.0 * (founders as f64).sqrt()).max(20.0).round())
            }
        };
        Self { geometry, extent }
    }

    /// Where a place is drawn. On a board, that is its cell's centre.
    pub fn point(&self, place: [f64; 3]) -> [f32; 2] {
        let place = Vec3::from(place).truncate();
        let point = match self.geometry.kind {
            SpaceKind::Continuous => place,
            SpaceKind::None => self.extent / 2.0,
            SpaceKind::Grid => place + 0.5,
            SpaceKind::Hex => {
                DVec2::new(place.x + 0.5 + place.y % 2.0 / 2.0, HEX_RADIUS + place.y * HEX_ROW_HEIGHT)
            }
        };
        point.as_vec2().to_array()
    }

    /// The place that is drawn at a point, if any is. In 3D it lies halfway up.
    pub fn place(&self, [x, y]: [f32; 2]) -> Option<[f64; 3]> {
        let (geometry, point) = (&self.geometry, DVec2::new(x.into(), y.into()));
        let place = match geometry.kind {
            SpaceKind::None => return (point.clamp(DVec2::ZERO, self.extent) == point).then_some([0.0; 3]),
            SpaceKind::Continuous => point.extend(geometry.size.z / 2.0),
            SpaceKind::Grid => point.floor().extend(0.0),
            SpaceKind::Hex => {
                let from_first = point - DVec2::new(0.5, HEX_RADIUS);
                DVec2::from(geometry.lattice.displaced(IVec2::ZERO, from_first.extend(0.0))).extend(0.0)
            }
        };
        // A point beyond an edge that wraps is drawn nowhere.
        geometry.place(place).filter(|&found| found == place).map(|place| place.to_array())
    }

    /// The number of the cell that is drawn at a point.
    pub fn cell(&self, point: [f32; 2]) -> Option<u32> {
        self.geometry.cell_at(self.place(point)?.into())
    }

    /// The place that stands for a cell.
    pub fn cell_place(&self, cell: u32) -> [f64; 3] {
        self.geometry.place_of(cell).into()
    }

    pub(super) fn of_agent(&self, world: &World, row: Row) -> [f32; 2] {
        let place = world.agents.position(row);
        // The same two numbers from 0 to 1 for all of an agent's life.
        let scatter = || {
            let mut stream = StreamKey::new(0, 0, Purpose::Placement).stream(world.agents.id(row));
            DVec2::new(stream.unit(), stream.unit())
        };
        if self.geometry.kind == SpaceKind::None {
            return (scatter() * (self.extent - 1.0) + 0.5).as_vec2().to_array();
        }
        let center = glam::Vec2::from(self.point(place.to_array()));
        let can_share = self.geometry.is_board() && self.geometry.capacity != Some(1);
        let is_shared =
            can_share && self.geometry.cell_at(place).and_then(|cell| world.occupant_count(cell)) > Some(1);
        if is_shared { center + (scatter().as_vec2() - 0.5) * 0.5 } else { center }.to_array()
    }
}
