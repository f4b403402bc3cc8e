//! One species in a tree of bounding boxes, for finding the nearest from far away.
//!
//! An agent that moves stays in its leaf, whose box grows to follow it. So does one that dies or leaves the species.

use std::ops::Range;

use super::{Geometry, NOBODY, Occupants, SearchResult, Tiling};
use crate::base::{Row, SpeciesId, Vec3};

const LEAF_SIZE: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Bounds {
    low: Vec3,
    high: Vec3,
}

#[derive(Debug)]
pub struct BoxTree {
    species: SpeciesId,
    /// The root is at 1, and the halves of `n` are at `2n` and `2n + 1`.
    boxes: Vec<Bounds>,
    rows: Vec<Row>,
    leaf_of_row: Vec<u32>,
    /// Those who have come since it was built.
    newcomers: Vec<Row>,
}

impl Bounds {
    const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    fn with(self, place: Vec3) -> Self {
        Self { low: self.low.min(place), high: self.high.max(place) }
    }

    /// No more than the squared distance to any place within.
    #[inline]
    fn gap_squared(&self, geometry: &Geometry, origin: Vec3) -> f64 {
        let (below, above) = (self.low - origin, origin - self.high);
        let round_the_edge = geometry.period() + below.min(above);
        let gap = below.max(above).min(round_the_edge).max(Vec3::ZERO);
        let steps = match geometry.lattice.tiling {
            // A little less, since distances are rounded in other ways.
            _ if !geometry.is_board() => {
                return (gap - 1e-12 * geometry.size).max(Vec3::ZERO).length_squared() * 0.999_999;
            }
            Tiling::Square8 => gap.x.max(gap.y),
            Tiling::Square4 => gap.x + gap.y,
            Tiling::Hex => gap.y.max(gap.x - 0.5 + gap.y / 2.0),
        };
        steps * steps
    }
}

fn halves(span: Range<usize>) -> [Range<usize>; 2] {
    let middle = span.start + span.len() / 2;
    [span.start..middle, middle..span.end]
}

impl BoxTree {
    pub fn new(agents: &impl Occupants, species: SpeciesId) -> Self {
        let mut placed: Vec<(Vec3, Row)> =
            agents.living(species).map(|row| (agents.position(row), row)).collect();
        let last_row = placed.iter().map(|&(_, row)| row).max().unwrap_or(0);
        let mut tree = Self {
            species,
            boxes: vec![Bounds::EMPTY; 2 * placed.len().div_ceil(LEAF_SIZE).next_power_of_two()],
            rows: Vec::new(),
            leaf_of_row: vec![NOBODY; last_row as usize + 1],
            newcomers: Vec::new(),
        };
        tree.split(1, &mut placed);
        tree
    }

    fn split(&mut self, node: usize, placed: &mut [(Vec3, Row)]) {
        let bounds = placed.iter().fold(Bounds::EMPTY, |bounds, &(place, _)| bounds.with(place));
        self.boxes[node] = bounds;
        if placed.len() <= LEAF_SIZE {
            for &mut (_, row) in placed {
                self.rows.push(row);
                self.leaf_of_row[row as usize] = node as u32;
            }
            return;
        }
        let (axis, middle) = ((bounds.high - bounds.low).max_position(), placed.len() / 2);
        placed.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (first, second) = placed.split_at_mut(middle);
        self.split(2 * node, first);
        self.split(2 * node + 1, second);
    }

    /// Notes where an agent is now, and says whether the tree is still worth keeping.
    #[inline(never)]
    pub fn follow(&mut self, row: Row, to: Vec3) -> bool {
        let mut node = self.leaf_of_row.get(row as usize).copied().unwrap_or(NOBODY);
        if node == NOBODY {
            if !self.newcomers.contains(&row) {
                self.newcomers.push(row);
            }
            return self.newcomers.len().pow(2) <= 16 * self.rows.len();
        }
        while node > 0 {
            self.boxes[node as usize] = self.boxes[node as usize].with(to);
            node /= 2;
        }
        true
    }

    /// See [`super::Index::visit_nearest`].
    pub fn visit_nearest(
        &self,
        geometry: &Geometry,
        agents: &impl Occupants,
        origin: Vec3,
        mut limit: f64,
        mut visit: impl FnMut(SearchResult) -> f64,
    ) {
        let mut visit_all = |rows: &[Row], limit: &mut f64| {
            for &row in rows {
                let way = geometry.way(origin, agents.position(row), row);
                if way.distance_squared <= *limit
                    && agents.is_alive(row)
                    && agents.species(row) == self.species
                {
                    *limit = visit(way);
                }
            }
        };
        visit_all(&self.newcomers, &mut limit);

        let mut waiting = Vec::with_capacity(32);
        waiting.push((0.0, 1, 0..self.rows.len()));
        while let Some((gap, node, span)) = waiting.pop() {
            if gap > limit {
                continue;
            }
            if span.len() <= LEAF_SIZE {
                visit_all(&self.rows[span], &mut limit);
                continue;
            }
            let half = |node: usize, span| (self.boxes[node].gap_squared(geometry, origin), node, span);
            let [first, second] = halves(span);
            let (first, second) = (half(2 * node, first), half(2 * node + 1, second));
            waiting.extend(if first.0 < second.0 { [second, first] } else { [first, second] });
        }
    }
}
