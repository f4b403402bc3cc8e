//! From places in the world to points in the drawing, and back.

use faunarium_base::Purpose;
use faunarium_base::random::StreamKey;
use faunarium_core::model::{Model, Space, SpaceKind};
use faunarium_core::state::{Agent, State};
use glam::{DVec2, DVec3};

const HEX_ROW_HEIGHT: f64 = Space::HEX_ROW_HEIGHT;
/// From a hex's centre to its top point.
const HEX_RADIUS: f64 = HEX_ROW_HEIGHT / 1.5;

/// From places in the world to points in the drawing, and back.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    pub(super) space: Space,
    pub(super) extent: DVec2,
}

impl Projection {
    pub(super) fn of(model: &Model) -> Self {
        let size = DVec3::from(model.space.size).truncate();
        let extent = match model.space.kind {
            SpaceKind::Hex => DVec2::new(size.x + 0.5, (size.y - 1.0) * HEX_ROW_HEIGHT + 2.0 * HEX_RADIUS),
            SpaceKind::None => {
                let founders: usize = model.species.iter().map(|species| species.founders).sum();
                DVec2::splat((2.0 * (founders as f64).sqrt()).max(20.0).round())
            }
            _ => size,
        };
        Self { space: model.space, extent }
    }

    /// Where a place is drawn. On a board, that is its cell's centre.
    pub fn point(&self, place: [f64; 3]) -> [f32; 2] {
        let place = DVec3::from(place).truncate();
        let point = match self.space.kind {
            SpaceKind::None => self.extent / 2.0,
            SpaceKind::Grid => place + 0.5,
            SpaceKind::Hex => {
                DVec2::new(place.x + 0.5 + place.y % 2.0 / 2.0, HEX_RADIUS + place.y * HEX_ROW_HEIGHT)
            }
            _ => place,
        };
        point.as_vec2().to_array()
    }

    /// The place that is drawn at a point, if any is. In 3D it lies halfway up.
    pub fn place(&self, [x, y]: [f32; 2]) -> Option<[f64; 3]> {
        let point = DVec2::new(x.into(), y.into());
        let place = match self.space.kind {
            SpaceKind::None => return (point.clamp(DVec2::ZERO, self.extent) == point).then_some([0.0; 3]),
            SpaceKind::Grid => point.floor().extend(0.0).into(),
            SpaceKind::Hex => {
                let from_first = point - DVec2::new(0.5, HEX_RADIUS);
                self.space.displaced([0.0; 3], from_first.extend(0.0).into())
            }
            _ => point.extend(self.space.size[2] / 2.0).into(),
        };
        // A point beyond an edge that wraps is drawn nowhere.
        self.space.place(place).filter(|&found| found == place)
    }

    /// The number of the cell that is drawn at a point.
    pub fn cell(&self, point: [f32; 2]) -> Option<usize> {
        self.space.cell_at(self.place(point)?)
    }

    /// The place that stands for a cell.
    pub fn cell_place(&self, cell: usize) -> [f64; 3] {
        self.space.place_of(cell)
    }

    pub(super) fn of_agent(&self, state: State<'_>, agent: Agent<'_>) -> [f32; 2] {
        // The same two numbers from 0 to 1 for all of an agent's life.
        let scatter = || {
            let mut stream = StreamKey::new(0, 0, Purpose::Placement).stream(agent.id());
            DVec2::new(stream.unit(), stream.unit())
        };
        if self.space.kind == SpaceKind::None {
            return (scatter() * (self.extent - 1.0) + 0.5).as_vec2().to_array();
        }
        let place = agent.pos();
        let center = glam::Vec2::from(self.point(place));
        let can_share = self.space.is_board() && self.space.capacity != Some(1);
        let is_shared =
            can_share && self.space.cell_at(place).and_then(|cell| state.count_on(cell)) > Some(1);
        if is_shared { center + (scatter().as_vec2() - 0.5) * 0.5 } else { center }.to_array()
    }
}
