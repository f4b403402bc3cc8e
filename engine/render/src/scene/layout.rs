//! Places for the nodes of a network, such that distances in the picture are like those along its links.
//!
//! It lowers the stress by stochastic gradient descent (Zheng, Pawar and Goodman 2019). In a large network
//! each node minds only its neighbours and a few pivots.

use faunarium_base::Stream;
use glam::Vec2;

/// Pairs of a node and a pivot that one round may take.
const MOST_PAIRS: usize = 300_000;
const FEWEST_PIVOTS: usize = 6;
const ROUNDS_FROM_NOTHING: i32 = 30;
const ROUNDS_FROM_BEFORE: i32 = 4;
/// A round moves two nodes that are one link apart by this share of their error. The last is gentle.
const LAST_STEP: f32 = 0.03;
const FIRST_STEP_FROM_BEFORE: f32 = 0.3;

pub struct Layout<'a> {
    links: &'a [[u32; 2]],
    neighbors: Vec<Vec<u32>>,
    /// Each with every node's distance from it.
    pivots: Vec<(usize, Vec<f32>)>,
    stream: Stream,
}

impl<'a> Layout<'a> {
    pub fn new(nodes: usize, links: &'a [[u32; 2]]) -> Self {
        let mut neighbors = vec![Vec::new(); nodes];
        for &[from, to] in links {
            neighbors[from as usize].push(to);
            neighbors[to as usize].push(from);
        }
        let mut layout = Self { links, neighbors, pivots: Vec::new(), stream: Stream::from_seed(0) };
        let mut order: Vec<usize> = (0..nodes).collect();
        layout.stream.shuffle(&mut order);
        order.truncate((MOST_PAIRS / nodes.max(1)).max(FEWEST_PIVOTS));
        layout.pivots = order.into_iter().map(|pivot| (pivot, layout.distances_from(pivot))).collect();

        let apart = layout.distance_between_parts();
        for distance in
            layout.pivots.iter_mut().flat_map(|(_, all)| all).filter(|distance| distance.is_infinite())
        {
            *distance = apart;
        }
        layout
    }

    /// A little more than most distances along links. Where few are linked, it is the room that all need.
    fn distance_between_parts(&self) -> f32 {
        let finite = || self.pivots.iter().flat_map(|(_, all)| all).filter(|distance| distance.is_finite());
        let (nodes, connected) = (self.neighbors.len() as f32, finite().count() as f32);
        let unconnected_share = 1.0 - connected / (nodes * self.pivots.len() as f32);
        let usual = finite().sum::<f32>() / connected;
        (1.1 * usual + 1.0).max(0.6 * nodes.sqrt() * unconnected_share)
    }

    fn distances_from(&self, start: usize) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; self.neighbors.len()];
        let (mut found, mut done) = (vec![start], 0);
        distances[start] = 0.0;
        while let Some(&node) = found.get(done) {
            done += 1;
            for &other in &self.neighbors[node] {
                if distances[other as usize].is_infinite() {
                    distances[other as usize] = distances[node] + 1.0;
                    found.push(other as usize);
                }
            }
        }
        distances
    }

    /// In links' lengths. Nodes that have a place from before start there, and move little.
    pub fn places(mut self, before: &[Option<Vec2>]) -> Vec<Vec2> {
        let longest = self.pivots.iter().flat_map(|(_, all)| all).fold(1.0_f32, |most, &one| most.max(one));
        let mut places = self.starts(before, longest);
        let (rounds, first_step) = match 2 * before.iter().flatten().count() > before.len() {
            true => (ROUNDS_FROM_BEFORE, FIRST_STEP_FROM_BEFORE),
            false => (ROUNDS_FROM_NOTHING, longest * longest),
        };
        let fall = (LAST_STEP / first_step).powf(1.0 / (rounds - 1) as f32);
        for round in 0..rounds {
            self.relax(&mut places, first_step * fall.powi(round));
        }
        self.part_the_crowded(&mut places);
        places
    }

    fn starts(&mut self, before: &[Option<Vec2>], spread: f32) -> Vec<Vec2> {
        let start = |(node, place): (usize, &Option<Vec2>)| {
            let jitter = self.stream.direction(2).truncate().as_vec2() * self.stream.unit() as f32;
            let beside = self.neighbors[node].iter().find_map(|&other| before[other as usize]);
            place.or(beside.map(|other| other + jitter)).unwrap_or(jitter * spread)
        };
        before.iter().enumerate().map(start).collect()
    }

    fn relax(&mut self, places: &mut [Vec2], step: f32) {
        // A pivot stands for all the nodes that are none.
        let weight = places.len() as f32 / self.pivots.len() as f32;
        self.stream.shuffle(&mut self.pivots);
        for (pivot, distances) in &self.pivots {
            let center = places[*pivot];
            for (place, &distance) in
                places.iter_mut().zip(distances).filter(|(_, distance)| **distance > 0.0)
            {
                let share = step * weight.min(distance * distance) / (distance * distance);
                *place += correction(*place - center, distance) * share.min(1.0) / 2.0;
            }
        }
        for &[from, to] in self.links {
            let shift = correction(places[from as usize] - places[to as usize], 1.0) * step.min(1.0) / 2.0;
            places[from as usize] += shift;
            places[to as usize] -= shift;
        }
    }

    /// Stress alone leaves the nodes of a small world on top of each other.
    fn part_the_crowded(&self, places: &mut [Vec2]) {
        let [low, high] = bounds(places);
        let gap = 0.55 * (high - low).max_element() / (places.len() as f32).sqrt();
        let cell = |place: Vec2| ((place - low) / gap).floor().as_ivec2();
        for _ in 0..(MOST_PAIRS / places.len().max(1)).min(25) {
            let mut sorted: Vec<_> =
                (0..places.len()).map(|node| (cell(places[node]).to_array(), node)).collect();
            sorted.sort_unstable();
            for &([x, y], node) in &sorted {
                for column in x - 1..=x + 1 {
                    let first = sorted.partition_point(|&(at, _)| at < [column, y - 1]);
                    let near = sorted[first..].iter().take_while(|&&(at, _)| at <= [column, y + 1]).take(24);
                    for &(_, other) in near.filter(|&&(_, other)| other > node) {
                        let offset = places[node] - places[other];
                        if offset.length() < gap {
                            let shift = correction(offset, gap) / 2.0;
                            places[node] += shift;
                            places[other] -= shift;
                        }
                    }
                }
            }
        }
    }
}

/// What would make an offset this long.
fn correction(offset: Vec2, length: f32) -> Vec2 {
    offset.normalize_or(Vec2::X) * length - offset
}

pub fn bounds(places: &[Vec2]) -> [Vec2; 2] {
    places
        .iter()
        .fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[low, high], &place| [low.min(place), high.max(place)])
}
