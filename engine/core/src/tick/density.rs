//! Drawing places in proportion to a layer.

use crate::base::{Error, Result, SpeciesId, Stream, Vec3, words};
use crate::space::Geometry;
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
}

impl Density {
    /// `places` are those of a board's region, and `region` is that of a continuous world.
    pub fn new(world: &World, layer: usize, places: Option<&[Vec3]>, region: Option<Region>) -> Result<Self> {
        let (geometry, values) = (world.geometry(), &world.layers[layer]);
        let name = &world.blueprint.layers[layer].name;
        let mut cells: Vec<u32> = match places {
            Some(places) => places.iter().filter_map(|&place| geometry.cell_at(place)).collect(),
            None => (0..values.len() as u32).collect(),
        };
        if let Some(region) = &region {
            cells.retain(|&cell| is_within(geometry, region, geometry.place_of(cell), geometry.cell_size));
        }
        if let Some(&cell) = cells.iter().find(|&&cell| values[cell as usize] < 0.0) {
            let (value, at) = (words::number(values[cell as usize]), geometry.lattice.coordinates(cell));
            return Err(Error::new(format!("a density cannot be negative, and `{name}` is {value} at {at}"))
                .note("give the layer `min: 0`"));
        }
        cells.retain(|&cell| values[cell as usize] > 0.0);

        let mut sums = vec![0.0; cells.len()];
        sums.extend(cells.iter().map(|&cell| values[cell as usize]));
        for node in (1..cells.len()).rev() {
            sums[node] = sums[2 * node] + sums[2 * node + 1];
        }
        Ok(Self { cells, sums, region })
    }

    pub fn draw(&mut self, world: &World, species: SpeciesId, stream: &mut Stream) -> Option<Vec3> {
        let geometry = world.geometry();
        let mut misses = 0;
        loop {
            let leaf = self.pick(stream)?;
            let cell = self.cells[leaf - self.cells.len()];
            let place = world.above_ground(point_in(geometry, cell, self.region.as_ref(), stream));
            // Drawing the cell anew gives one that the region cuts only its share.
            let is_missed =
                self.region.as_ref().is_some_and(|region| !is_within(geometry, region, place, 0.0));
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

fn point_in(geometry: &Geometry, cell: u32, region: Option<&Region>, stream: &mut Stream) -> Vec3 {
    if geometry.is_board() {
        return geometry.place_of(cell);
    }
    let corner = geometry.lattice.coordinates(cell).as_dvec2() * geometry.cell_size;
    let far = (corner + geometry.cell_size).min(geometry.size.truncate());
    let [bottom, top] = match region {
        Some(Region::Box { from, to }) => [from.z, to.z],
        _ => [0.0, geometry.size.z],
    };
    let point =
        [(corner.x, far.x), (corner.y, far.y), (bottom, top)].map(|(low, high)| stream.between(low, high));
    geometry.confine(point.into()).0
}

/// With a margin, it is asked of a whole cell, which has no height.
fn is_within(geometry: &Geometry, region: &Region, place: Vec3, margin: f64) -> bool {
    match *region {
        Region::Box { from, to } => {
            (0..2).all(|axis| (from[axis] - margin..=to[axis] + margin).contains(&place[axis]))
        }
        Region::Ball { center, radius } => {
            let place = if margin > 0.0 { place.with_z(center.z) } else { place };
            geometry.way(center, place, 0).distance_squared.sqrt() <= radius + margin
        }
        Region::Shapes(ref area) if margin > 0.0 => {
            geometry.cell_at(place).is_some_and(|cell| area.touches(cell))
        }
        Region::Shapes(_) => region.contains(geometry, place, &mut 0),
    }
}
