//! Numbers that describe a whole graph, or a node's place in it. All but the paths ignore direction.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::{Direction, Graph};
use crate::base::{Error, Result, Row, words};

/// Nodes times links. All shortest paths take some seconds at this size.
const MOST_PATH_WORK: u64 = 1_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NetworkMeasure {
    MeanDegree,
    MaxDegree,
    Components,
    LargestComponent,
    Clustering,
    PathLength,
    Diameter,
}

impl NetworkMeasure {
    const NAMED: [(&str, Self); 7] = [
        ("mean_degree", Self::MeanDegree),
        ("max_degree", Self::MaxDegree),
        ("components", Self::Components),
        ("largest_component", Self::LargestComponent),
        ("clustering", Self::Clustering),
        ("path_length", Self::PathLength),
        ("diameter", Self::Diameter),
    ];

    pub fn named(name: &str) -> Result<Self> {
        let found = Self::NAMED.iter().find(|(known, _)| *known == name).map(|&(_, measure)| measure);
        found.ok_or_else(|| {
            Error::new(format!("a network has no measure `{name}`"))
                .suggest(name, Self::NAMED.map(|(name, _)| name))
        })
    }
}

/// What has been worked out since the graph last changed. None of it counts nodes that have no links.
#[derive(Clone, Debug, Default)]
pub(super) struct Measured {
    parts: OnceLock<Parts>,
    clustering_sum: OnceLock<f64>,
    paths: OnceLock<Paths>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Parts {
    nodes: usize,
    max_degree: usize,
    components: usize,
    largest: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Paths {
    pairs: u64,
    total: u64,
    longest: u32,
}

impl Graph {
    /// `isolated` is how many nodes have no links. The mean of nothing has no value.
    pub fn measure(&self, measure: NetworkMeasure, isolated: usize) -> Result<Option<f64>> {
        let parts = *self.measured.parts.get_or_init(|| self.parts());
        let nodes = parts.nodes + isolated;
        let mean = |sum: f64, count: u64| (count > 0).then(|| sum / count as f64);
        Ok(match measure {
            NetworkMeasure::MeanDegree => mean(2.0 * self.link_count() as f64, nodes as u64),
            NetworkMeasure::MaxDegree => Some(parts.max_degree as f64),
            NetworkMeasure::Components => Some((parts.components + isolated) as f64),
            NetworkMeasure::LargestComponent => Some(parts.largest.max(isolated.min(1)) as f64),
            NetworkMeasure::Clustering => {
                mean(*self.measured.clustering_sum.get_or_init(|| self.clustering_sum()), nodes as u64)
            }
            NetworkMeasure::PathLength => {
                self.paths(parts.nodes).map(|paths| mean(paths.total as f64, paths.pairs))?
            }
            NetworkMeasure::Diameter => Some(self.paths(parts.nodes)?.longest.into()),
        })
    }

    /// The share of the pairs of a node's neighbours that are linked.
    pub fn clustering(&self, row: Row, work: &mut usize) -> f64 {
        let mut neighbors = Vec::new();
        self.add_neighbors(row, Direction::Any, &mut neighbors);
        let members: HashSet<Row> = neighbors.iter().copied().collect();
        let (mut ends, mut theirs) = (0, Vec::new());
        for &other in &neighbors {
            let degree = self.degree(other, Direction::Any);
            *work += degree.min(neighbors.len());
            if degree > 4 * neighbors.len() {
                let is_linked = |third| self.find(other, third).or(self.find(third, other)).is_some();
                ends += neighbors.iter().filter(|&&third| third != other && is_linked(third)).count();
            } else {
                theirs.clear();
                self.add_neighbors(other, Direction::Any, &mut theirs);
                ends += theirs.iter().filter(|third| members.contains(third)).count();
            }
        }
        share_of_pairs(ends / 2, neighbors.len())
    }

    fn row_count(&self) -> usize {
        self.sides[0].len().max(self.sides[1].len())
    }

    /// Those with links, in the order of their oldest.
    fn nodes(&self) -> Vec<Row> {
        let mut is_seen = vec![false; self.row_count()];
        let ends = self.slots().flat_map(|slot| self.ends(slot));
        ends.filter(|&row| !std::mem::replace(&mut is_seen[row as usize], true)).collect()
    }

    /// Breadth first. It fills `found`, and gives each of those its number of steps, plus 1.
    fn spread(&self, start: Row, direction: Direction, depths: &mut [u32], found: &mut Vec<Row>) {
        found.clear();
        found.push(start);
        depths[start as usize] = 1;
        let mut done = 0;
        while let Some(&row) = found.get(done) {
            done += 1;
            for link in self.links_of(row, direction) {
                if depths[link.row as usize] == 0 {
                    depths[link.row as usize] = depths[row as usize] + 1;
                    found.push(link.row);
                }
            }
        }
    }

    fn parts(&self) -> Parts {
        let (mut parts, mut depths, mut found) = (Parts::default(), vec![0; self.row_count()], Vec::new());
        for row in self.nodes() {
            parts.nodes += 1;
            parts.max_degree = parts.max_degree.max(self.degree(row, Direction::Any));
            if depths[row as usize] == 0 {
                self.spread(row, Direction::Any, &mut depths, &mut found);
                parts.components += 1;
                parts.largest = parts.largest.max(found.len());
            }
        }
        parts
    }

    /// Each triangle is found from its corner with the fewest neighbours, so hubs cost little.
    fn clustering_sum(&self) -> f64 {
        let nodes = self.nodes();
        let mut above = vec![Vec::new(); self.row_count()];
        nodes.iter().for_each(|&row| self.add_neighbors(row, Direction::Any, &mut above[row as usize]));
        let degrees: Vec<usize> = above.iter().map(Vec::len).collect();
        let rank = |row: Row| (degrees[row as usize], row);
        nodes.iter().for_each(|&row| above[row as usize].retain(|&other| rank(other) > rank(row)));

        let mut triangles = vec![0; above.len()];
        let mut marked_by = vec![Row::MAX; above.len()];
        for &first in &nodes {
            above[first as usize].iter().for_each(|&other| marked_by[other as usize] = first);
            for &second in &above[first as usize] {
                for &third in above[second as usize].iter().filter(|&&row| marked_by[row as usize] == first) {
                    [first, second, third].into_iter().for_each(|corner| triangles[corner as usize] += 1);
                }
            }
        }
        nodes
            .iter()
            .fold(0.0, |sum, &row| sum + share_of_pairs(triangles[row as usize], degrees[row as usize]))
    }

    fn paths(&self, nodes: usize) -> Result<Paths> {
        if nodes as u64 * self.link_count() as u64 > MOST_PATH_WORK {
            let most = words::grouped(MOST_PATH_WORK);
            return Err(Error::new("this network is too large to find all its shortest paths")
                .note(format!("its nodes times its links must be at most {most}"))
                .note("take the mean of me:route over a sample of pairs"));
        }
        Ok(*self.measured.paths.get_or_init(|| {
            let (mut paths, mut depths, mut found) =
                (Paths::default(), vec![0; self.row_count()], Vec::new());
            for start in self.nodes() {
                self.spread(start, Direction::Out, &mut depths, &mut found);
                paths.pairs += found.len() as u64 - 1;
                for &row in &found {
                    let steps = std::mem::take(&mut depths[row as usize]) - 1;
                    paths.total += u64::from(steps);
                    paths.longest = paths.longest.max(steps);
                }
            }
            paths
        }))
    }
}

fn share_of_pairs(pairs: usize, members: usize) -> f64 {
    if members < 2 { 0.0 } else { 2.0 * pairs as f64 / (members * (members - 1)) as f64 }
}
