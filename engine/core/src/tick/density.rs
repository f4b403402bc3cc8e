//! Drawing places in proportion to a layer.

use crate::base::{Error, Result, SpeciesId, Stream, Vec3, words};
use crate::space::{Edges, Geometry};
use crate::world::{Region, World};

/// A cell of a continuous world is taken to be outside the region after so many draws have missed it.
const MOST_TRIES: usize = 1000;

/// The cells that may still have room, each with its weight.
pub struct Density {
    cells: Vec<u32>,
    /// A binary tree. Node n is the sum of nodes 2n and 2n + 1, and the weights come last.
    sums: Vec<f64>,
    /// In a continuous world, what cuts across the cells.
    region: Option<Region>,
    /// The corners of a box that holds it.
    bounds: [Vec3; 2],
}

impl Density {
    /// `places` are those of a board's region, and `region` is that of a continuous world.
    pub fn new(world: &World, layer: usize, places: Option<&[Vec3]>, region: Option<Region>) -> Result<Self> {
        let (geometry, values) = (world.geometry(), &world.layers[layer]);
        let name = &world.blueprint.layers[layer].name;
        let bounds = bounds(geometry, region.as_ref());
        let share = |cell| if geometry.is_board() { 1.0 } else { area_within(geometry, cell, bounds) };
        let may_be_inside =
            |&cell: &u32| region.as_ref().is_none_or(|region| may_touch(geometry, region, cell));
        let mut cells: Vec<u32> = match places {
            Some(places) => places.iter().filter_map(|&place| geometry.cell_at(place)).collect(),
            None => {
                (0..values.len() as u32).filter(|&cell| share(cell) > 0.0).filter(may_be_inside).collect()
            }
        };
        if let Some(&cell) = cells.iter().find(|&&cell| values[cell as usize] < 0.0) {
            let (value, at) = (words::number(values[cell as usize]), geometry.lattice.coordinates(cell));
            return Err(Error::new(format!("a density cannot be negative, and `{name}` is {value} at {at}"))
                .note("give the layer `min: 0`"));
        }
        cells.retain(|&cell| values[cell as usize] > 0.0);

        let mut sums = vec![0.0; cells.len()];
        sums.extend(cells.iter().map(|&cell| values[cell as usize] * share(cell)));
        for node in (1..cells.len()).rev() {
            sums[node] = sums[2 * node] + sums[2 * node + 1];
        }
        Ok(Self { cells, sums, region, bounds })
    }

    pub fn draw(&mut self, world: &World, species: SpeciesId, stream: &mut Stream) -> Option<Vec3> {
        let geometry = world.geometry();
        let mut misses = 0;
        loop {
            let leaf = self.pick(stream)?;
            let cell = self.cells[leaf - self.cells.len()];
            let point = point_in(geometry, cell, self.bounds, stream);
            let place = world.above_ground(point);
            // Drawing the cell anew gives one that the region cuts only its share.
            let is_missed =
                self.region.as_ref().is_some_and(|region| !region.contains(geometry, point, &mut 0));
            misses += usize::from(is_missed);

            if !is_missed && world.has_room_for(species, place) {
                return Some(place);
            } else if !is_missed || misses > MOST_TRIES {
                self.remove(leaf);
            }
        }
    }

    fn pick(&self, stream: &mut Stream) -> Option<usize> {
        let mut rest = stream.unit() * self.sums.get(1).filter(|&&total| total > 0.0)?;
        let mut node = 1;
        while node < self.cells.len() {
            node *= 2;
            if rest >= self.sums[node] && self.sums[node + 1] > 0.0 {
                rest -= self.sums[node];
                node += 1;
            }
        }
        Some(node)
    }

    fn remove(&mut self, mut node: usize) {
        self.sums[node] = 0.0;
        while node > 1 {
            node /= 2;
            self.sums[node] = self.sums[2 * node] + self.sums[2 * node + 1];
        }
    }
}

/// Places are drawn only within these corners, since a region may be far smaller than a cell.
fn bounds(geometry: &Geometry, region: Option<&Region>) -> [Vec3; 2] {
    let [low, high] = match region {
        None => [Vec3::ZERO, geometry.size],
        Some(&Region::Box { from, to }) => [from, to],
        Some(&Region::Ball { center, radius }) => {
            let wraps = glam::BVec3::from(geometry.axes.map(|edges| edges == Edges::Wrap));
            let crosses = (center - radius).cmplt(Vec3::ZERO) | (center + radius).cmpgt(geometry.size);
            let reach = Vec3::select(wraps & crosses, geometry.size, Vec3::splat(radius));
            [center - reach, center + reach]
        }
        Some(Region::Shapes(area)) => {
            let [low, high] = area.corners().map(|corner| glam::DVec2::from(corner) * geometry.cell_size);
            [low.extend(0.0), high.extend(geometry.size.z)]
        }
    };
    [low, high].map(|corner| corner.clamp(Vec3::ZERO, geometry.size))
}

/// The corners of the part of a continuous world's cell that is within some bounds.
fn part_within(geometry: &Geometry, cell: u32, [low, high]: [Vec3; 2]) -> [Vec3; 2] {
    let near = geometry.lattice.coordinates(cell).as_dvec2() * geometry.cell_size;
    [near.extend(low.z).max(low), (near + geometry.cell_size).extend(high.z).min(high)]
}

/// Where the bounds have no width, it is a length.
fn area_within(geometry: &Geometry, cell: u32, bounds: [Vec3; 2]) -> f64 {
    let [low, high] = part_within(geometry, cell, bounds);
    let side = |axis: usize| match bounds[0][axis] == bounds[1][axis] {
        true => f64::from(low[axis] == high[axis]),
        false => (high[axis] - low[axis]).max(0.0),
    };
    side(0) * side(1)
}

fn may_touch(geometry: &Geometry, region: &Region, cell: u32) -> bool {
    match *region {
        Region::Box { .. } => true,
        Region::Ball { center, radius } => {
            let way = geometry.way(center, geometry.place_of(cell).with_z(center.z), 0);
            way.distance_squared.sqrt() <= radius + geometry.cell_size
        }
        Region::Shapes(ref area) => area.touches(cell),
    }
}

fn point_in(geometry: &Geometry, cell: u32, bounds: [Vec3; 2], stream: &mut Stream) -> Vec3 {
    if geometry.is_board() {
        return geometry.place_of(cell);
    }
    let [low, high] = part_within(geometry, cell, bounds);
    geometry.confine([0, 1, 2].map(|axis| stream.between(low[axis], high[axis])).into()).0
}
