//! Where a straight move ends, among obstacles and edges of every kind.

use glam::BVec3;

use super::edges::{mirror, wrap};
use super::lattice::{Landing, nearest_whole};
use super::{Edges, Geometry, ObstacleMap, SpaceKind};
use crate::base::Vec3;

/// The outcome of a move.
#[derive(Clone, Copy, Debug)]
pub struct Trip {
    pub place: Vec3,
    /// The axes along which a wall or an obstacle cut it short.
    pub stopped: BVec3,
    /// Those along which it ends up going the other way.
    pub reflected: BVec3,
    /// Whether it left by an edge that absorbs.
    pub is_absorbed: bool,
}

impl Trip {
    fn to(place: Vec3) -> Self {
        Self { place, stopped: BVec3::FALSE, reflected: BVec3::FALSE, is_absorbed: false }
    }

    pub fn refused(from: Vec3) -> Self {
        Self { stopped: BVec3::TRUE, ..Self::to(from) }
    }

    pub fn is_complete(&self) -> bool {
        !self.stopped.any() && !self.is_absorbed
    }

    /// A velocity, once it has bounced.
    pub fn bounced(&self, velocity: Vec3) -> Vec3 {
        Vec3::select(self.reflected, Vec3::ZERO - velocity, velocity)
    }
}

impl Geometry {
    /// A move from a place to a finite point, which may lie beyond the edges. Whoever stands on an obstacle may leave it.
    pub fn travel(&self, obstacles: Option<ObstacleMap<'_>>, from: Vec3, to: Vec3) -> Trip {
        let start = self.cell_at(from);
        let blocks = obstacles.map(|obstacles| move |cell| obstacles.blocks(cell) && Some(cell) != start);
        let trip = match self.kind {
            SpaceKind::None => Trip::to(from),
            SpaceKind::Grid | SpaceKind::Hex => self.cross_board(from, to, blocks),
            SpaceKind::Continuous => self.glide(from, to, blocks),
        };
        let ends_inside = blocks.is_some_and(|blocks| self.cell_at(trip.place).is_some_and(blocks));
        if ends_inside { Trip::refused(from) } else { trip }
    }

    /// On a board, a move goes all the way or not at all.
    fn cross_board(&self, from: Vec3, to: Vec3, blocks: Option<impl Fn(u32) -> bool>) -> Trip {
        let to = Vec3::new(nearest_whole(to.x), nearest_whole(to.y), 0.0);
        let trip = match self.lattice.landing(to.truncate()) {
            Landing::Walled => return Trip::refused(from),
            Landing::Absorbed => Trip { is_absorbed: true, ..Trip::to(from) },
            Landing::On(cell, turned) => {
                let place = cell.map_or(from, |cell| self.cell_place(cell));
                Trip { reflected: BVec3::new(turned.x, turned.y, false), ..Trip::to(place) }
            }
        };
        let is_clear = blocks.is_none_or(|blocks| self.is_clear_on_board(from, to, blocks));
        if is_clear { trip } else { Trip::refused(from) }
    }

    /// In a continuous world, each coordinate stops at what it meets, and the rest slide on.
    fn glide(&self, from: Vec3, to: Vec3, blocks: Option<impl Fn(u32) -> bool>) -> Trip {
        let mut trip = Trip::to(from);
        let mut goal = if self.dimensions() == 3 { to } else { to.with_z(0.0) };
        // Each leg but the last stops an axis.
        for _ in 0..=3 {
            let (end, edge) = self.up_to_an_edge(trip.place, goal);
            if let Some(hit) = blocks.as_ref().and_then(|blocks| self.first_hit(trip.place, end, blocks)) {
                trip.place = hit.point.extend(trip.place.z + (end.z - trip.place.z) * hit.share);
                trip.stopped |= BVec3::new(hit.stops.x, hit.stops.y, false);
            } else {
                trip.place = end;
                let Some(axis) = edge else { break };
                if self.axes[axis] == Edges::Absorb {
                    trip.is_absorbed = true;
                    break;
                }
                trip.stopped.set(axis, true);
            }
            goal = Vec3::select(trip.stopped, trip.place, goal);
        }
        self.folded(trip)
    }

    /// How far a line gets before a wall or an edge that absorbs, and the axis of that edge.
    fn up_to_an_edge(&self, from: Vec3, to: Vec3) -> (Vec3, Option<usize>) {
        let ends = BVec3::from(self.axes.map(|edges| matches!(edges, Edges::Wall | Edges::Absorb)));
        let within = |point: Vec3| Vec3::select(ends, point.clamp(Vec3::ZERO, self.size), point);
        let bounds = within(to);
        let shares = (0..3)
            .filter(|&axis| bounds[axis] != to[axis] && to[axis] != from[axis])
            .map(|axis| ((bounds[axis] - from[axis]) / (to[axis] - from[axis]), axis));
        let Some((share, axis)) = shares.min_by(|a, b| a.0.total_cmp(&b.0)) else { return (bounds, None) };

        let mut end = within(from + (to - from) * share.clamp(0.0, 1.0));
        end[axis] = bounds[axis];
        (end, Some(axis))
    }

    /// Brings the end of an unfolded line back into the world.
    fn folded(&self, mut trip: Trip) -> Trip {
        for axis in 0..self.dimensions() {
            let (value, length) = (trip.place[axis] + 0.0, self.size[axis]);
            trip.place[axis] = match self.axes[axis] {
                Edges::Wrap => wrap(value, length),
                Edges::Reflect => {
                    let (value, is_turned) = mirror(value, length);
                    trip.reflected.set(axis, is_turned);
                    value
                }
                Edges::Open => value,
                _ => value.clamp(0.0, length),
            };
        }
        trip
    }
}
