//! The shape of a world: its places, its edges, and the ways between places.

use glam::IVec2;

use super::edges::wrap;
use super::lattice::nearest_whole;
use super::{Edges, Lattice, SearchResult, SearchResults, Tiling};
use crate::base::{Stream, Vec3};

/// Where agents can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpaceKind {
    /// Square cells.
    Grid,
    /// Hexagonal cells, with odd rows half a cell to the right.
    Hex,
    /// Any point of a plane, or of a volume if the size has three numbers.
    Continuous,
    /// Well mixed: everyone is next to everyone.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    pub kind: SpaceKind,
    /// Those of every axis, or `Mixed`.
    pub edges: Edges,
    /// The edges at the ends of x, y and z.
    pub axes: [Edges; 3],
    /// `z` is 0 in a flat world.
    pub size: Vec3,
    /// The cells that layers are made of. On a board, agents stand on them too.
    pub lattice: Lattice,
    pub cell_size: f64,
    /// The most agents that a cell of a board holds.
    pub capacity: Option<u32>,
    period: Vec3,
}

impl SpaceKind {
    pub(crate) const NAMES: [&str; 4] = ["grid", "hex", "continuous", "none"];

    /// As a scenario writes it.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Geometry {
    /// With one cell, and no capacity. In a flat world, the edges of z are those of y.
    pub fn new(kind: SpaceKind, axes: [Edges; 3], size: Vec3) -> Self {
        let edges = if axes == [axes[0]; 3] { axes[0] } else { Edges::Mixed };
        let period = Vec3::select(axes.map(|edges| edges == Edges::Wrap).into(), size, Vec3::INFINITY);
        let lattice = Lattice { columns: 1, rows: 1, tiling: Tiling::Square8, edges: [axes[0], axes[1]] };
        Self { kind, edges, axes, size, lattice, cell_size: 1.0, capacity: None, period }
    }

    #[inline]
    pub fn is_board(&self) -> bool {
        matches!(self.kind, SpaceKind::Grid | SpaceKind::Hex)
    }

    pub fn dimensions(&self) -> usize {
        if self.size.z > 0.0 { 3 } else { 2 }
    }

    /// The shortest way from one place to another.
    #[inline(always)]
    pub fn way(&self, from: Vec3, to: Vec3, index: u32) -> SearchResult {
        if self.is_board() {
            return self.board_way(board_coordinates(from), board_coordinates(to), index);
        }
        let offset = shortest(to - from, self.period());
        SearchResult { offset, distance_squared: offset.length_squared(), index }
    }

    #[inline]
    pub fn board_way(&self, from: IVec2, to: IVec2, index: u32) -> SearchResult {
        let (offset, steps) = self.lattice.path(from, to);
        SearchResult { offset, distance_squared: f64::from(steps) * f64::from(steps), index }
    }

    /// The length after which each axis repeats.
    #[inline(always)]
    pub fn period(&self) -> Vec3 {
        self.period
    }

    /// The place that a finite point stands for, or none if it is beyond a wall.
    #[inline(always)]
    pub fn place(&self, point: Vec3) -> Option<Vec3> {
        let (place, inside) = self.confine(point);
        inside.then_some(place)
    }

    /// The place nearest to a finite point, and whether the point was within the walls.
    #[inline(always)]
    pub fn confine(&self, point: Vec3) -> (Vec3, bool) {
        let (point, last) = match self.kind {
            SpaceKind::None => return (Vec3::ZERO, true),
            SpaceKind::Continuous if self.size.z > 0.0 => (point, self.size),
            SpaceKind::Continuous => (point.with_z(0.0), self.size),
            SpaceKind::Grid | SpaceKind::Hex => (
                Vec3::new(nearest_whole(point.x), nearest_whole(point.y), 0.0),
                self.size - Vec3::new(1.0, 1.0, 0.0),
            ),
        };
        // Adding zero turns -0 into 0.
        let point = point + Vec3::ZERO;
        match self.edges {
            Edges::Open => (point, true),
            Edges::Wrap => {
                let size = self.size;
                (Vec3::new(wrap(point.x, size.x), wrap(point.y, size.y), wrap(point.z, size.z)), true)
            }
            Edges::Wall | Edges::Reflect | Edges::Absorb => {
                let place = point.clamp(Vec3::ZERO, last);
                (place, place == point)
            }
            Edges::Mixed => {
                let x = self.confine_along(0, point.x, last.x);
                let y = self.confine_along(1, point.y, last.y);
                let z = self.confine_along(2, point.z, last.z);
                (Vec3::new(x.0, y.0, z.0), x.1 && y.1 && z.1)
            }
        }
    }

    /// One part at a time comes back in registers. A vec would send every kind of edge through memory.
    #[cold]
    #[inline(never)]
    fn confine_along(&self, axis: usize, part: f64, last: f64) -> (f64, bool) {
        match self.axes[axis] {
            Edges::Wrap => (wrap(part, self.size[axis]), true),
            edges if edges.is_closed() => (part.max(0.0).min(last), (0.0..=last).contains(&part)),
            _ => (part, true),
        }
    }

    /// A point, brought round each edge that wraps. It may still lie beyond others.
    #[cold]
    #[inline(never)]
    pub fn wrapped(&self, point: Vec3) -> Vec3 {
        let along = |axis: usize| match self.axes[axis] {
            Edges::Wrap => wrap(point[axis], self.size[axis]),
            _ => point[axis],
        };
        Vec3::new(along(0), along(1), along(2))
    }

    /// Where a place seems to be from another: beyond an edge, if the short way there goes round it.
    pub fn unfolded(&self, from: Vec3, place: Vec3) -> Vec3 {
        let offset = self.way(from, place, 0).offset;
        if self.is_board() {
            return self.displaced(from, offset);
        }
        Vec3::select(offset.cmpeq(place - from), place, from + offset)
    }

    /// The point `offset` away from a place, edges aside.
    #[inline(always)]
    pub fn displaced(&self, from: Vec3, offset: Vec3) -> Vec3 {
        if !self.is_board() {
            return from + offset;
        }
        let (x, y) = self.lattice.displaced(board_coordinates(from), offset);
        Vec3::new(x, y, 0.0)
    }

    /// One step of a board that leads in this direction.
    #[inline]
    pub fn step_along(&self, direction: Vec3) -> Vec3 {
        let sign = |part: f64| f64::from(i32::from(part > 0.0) - i32::from(part < 0.0));
        match self.lattice.tiling {
            Tiling::Hex => direction.with_z(0.0).normalize_or_zero(),
            Tiling::Square8 => Vec3::new(sign(direction.x), sign(direction.y), 0.0),
            Tiling::Square4 if direction.x.abs() >= direction.y.abs() => Vec3::X * sign(direction.x),
            Tiling::Square4 => Vec3::Y * sign(direction.y),
        }
    }

    /// The offset to a neighbouring cell of a board, or else a unit vector, each as likely as another.
    #[inline]
    pub fn random_step(&self, stream: &mut Stream) -> Vec3 {
        if !self.is_board() {
            return stream.direction(self.dimensions());
        }
        let unbounded = self.lattice.unbounded();
        let directions = unbounded.directions(IVec2::ZERO);
        let step = directions[stream.below(directions.len())];
        if self.kind == SpaceKind::Grid {
            step.as_dvec2().extend(0.0)
        } else {
            unbounded.path(IVec2::ZERO, step).0
        }
    }

    /// The cell under a place. An open world has none outside its size.
    #[inline(always)]
    pub fn cell_at(&self, place: Vec3) -> Option<u32> {
        if self.kind != SpaceKind::Continuous {
            return Some(self.lattice.cell(board_coordinates(place)));
        }
        let last = IVec2::new(self.lattice.columns - 1, self.lattice.rows - 1);
        ((0.0..=self.size.x).contains(&place.x) && (0.0..=self.size.y).contains(&place.y))
            .then(|| self.lattice.cell((place.truncate() / self.cell_size).as_ivec2().min(last)))
    }

    /// The place that stands for a cell: its coordinates on a board, otherwise its centre.
    #[inline]
    pub fn cell_place(&self, at: IVec2) -> Vec3 {
        let corner = at.as_dvec2().extend(0.0);
        if self.kind != SpaceKind::Continuous {
            return corner;
        }
        let far = ((corner + Vec3::new(1.0, 1.0, 0.0)) * self.cell_size).min(self.size);
        (corner * self.cell_size + far) / 2.0
    }

    #[inline]
    pub fn place_of(&self, cell: u32) -> Vec3 {
        self.cell_place(self.lattice.coordinates(cell))
    }

    /// Any place within the world's size, with no regard for room.
    pub fn random_place(&self, stream: &mut Stream) -> Vec3 {
        if self.kind != SpaceKind::Continuous {
            let cell = stream.below(self.lattice.cell_count());
            return self.place_of(cell as u32);
        }
        let point = Vec3::new(stream.unit(), stream.unit(), stream.unit()) * self.size;
        self.confine(point).0
    }

    /// The cells within `radius` of a place: steps on a board, else units to a cell's centre.
    pub fn cells_near(&self, origin: Vec3, radius: f64, results: &mut SearchResults) {
        let lattice = &self.lattice;
        if self.kind != SpaceKind::Continuous {
            let center = board_coordinates(origin);
            return lattice.around(center, lattice.reach(radius), |at| {
                results.push(self.board_way(center, at, lattice.cell(at)));
            });
        }
        let own = self.cell_at(origin);
        let nearest = self.cell_at(origin.clamp(Vec3::ZERO, self.size)).unwrap_or(0);
        let limit = squared_limit(radius);
        let reach = lattice.reach(radius / self.cell_size + 2.0);
        let (center, period) = (lattice.coordinates(nearest), self.period());
        let offset_to = |at| shortest(self.cell_place(at) - origin, period).with_z(0.0);
        lattice.runs(center, reach, |row, columns| {
            // The reach has room to spare, so many of its rows hold nothing.
            let down = offset_to(IVec2::new(center.x, row)).y;
            if down * down > limit && row != center.y {
                return;
            }
            for at in columns.map(|column| IVec2::new(column, row)) {
                let (offset, index) = (offset_to(at), lattice.cell(at));
                if offset.length_squared() <= limit || Some(index) == own {
                    results.push(SearchResult { offset, distance_squared: offset.length_squared(), index });
                }
            }
        });
    }
}

/// The coordinates of a place on a board.
#[inline]
pub fn board_coordinates(place: Vec3) -> IVec2 {
    // Adding 1.5 * 2^52 leaves a whole number in the low bits. `as` would check its range first.
    let whole = |part: f64| (part + 6_755_399_441_055_744.0).to_bits() as i32;
    IVec2::new(whole(place.x), whole(place.y))
}

/// The difference between two places, taken the short way round.
#[inline(always)]
pub fn shortest(difference: Vec3, period: Vec3) -> Vec3 {
    let around = Vec3::select((difference.abs() * 2.0).cmpgt(period), period, Vec3::ZERO);
    difference - around.copysign(difference)
}

/// The greatest squared distance whose root is within `radius`. Plain squaring can round so as to
/// leave out an agent at exactly the distance that `me:distance` gave.
#[inline]
pub fn squared_limit(radius: f64) -> f64 {
    let mut limit = radius * radius;
    while limit.is_finite() && limit.next_up().sqrt() <= radius {
        limit = limit.next_up();
    }
    // Only a square too small to hold exactly can be too large.
    if limit.sqrt() > radius { limit.next_down() } else { limit }
}
