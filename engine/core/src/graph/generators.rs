//! The usual ways to make a graph, over nodes that are numbered from 0.

use std::collections::HashSet;

use crate::base::{Error, Result, Stream, words};

type Pair = [u32; 2];

/// How often each link of a regular graph is offered a swap. Ten is ample to forget the ring that it starts as.
const SWAPS_FOR_A_LINK: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Generator {
    /// Erdős and Rényi's G(n, m), with this mean number of links from a node.
    Random {
        degree: f64,
    },
    /// Gilbert's G(n, p).
    Chance(f64),
    /// Watts and Strogatz's. With no rewiring it is a ring.
    SmallWorld {
        neighbors: usize,
        rewire: f64,
    },
    /// Barabási and Albert's, grown from a star.
    ScaleFree {
        links: usize,
    },
    /// At random, with the same degree for all.
    Regular {
        degree: usize,
    },
    /// Row by row, each node linked to those at its sides. With no `columns`, as near a square as can be.
    Lattice {
        columns: Option<usize>,
        wraps: bool,
    },
    Tree {
        children: usize,
    },
    Star,
}

impl Generator {
    /// About how many links it makes.
    pub fn link_count(self, nodes: usize, is_directed: bool) -> f64 {
        let (nodes, ways) = (nodes as f64, if is_directed { 1.0 } else { 0.5 });
        match self {
            Self::Random { degree } => (nodes * degree * ways).round(),
            Self::Chance(chance) => nodes * (nodes - 1.0) * chance * ways,
            Self::SmallWorld { neighbors: degree, .. } | Self::Regular { degree } => {
                nodes * degree as f64 / 2.0
            }
            Self::ScaleFree { links } => nodes * links as f64,
            Self::Lattice { .. } => 2.0 * nodes,
            Self::Tree { .. } | Self::Star => nodes,
        }
    }

    /// No pair comes twice, and no node is paired with itself.
    pub fn pairs(self, nodes: usize, is_directed: bool, stream: &mut Stream) -> Result<Vec<Pair>> {
        if nodes == 0 {
            return Ok(Vec::new());
        }
        self.check(nodes)?;
        let all = 1..nodes as u32;
        Ok(match self {
            Self::Random { .. } => {
                random(nodes, self.link_count(nodes, is_directed) as usize, is_directed, stream)
            }
            Self::Chance(chance) => pairs_by_chance(nodes, chance, is_directed, stream).collect(),
            Self::SmallWorld { neighbors, rewire } => small_world(nodes, neighbors, rewire, stream),
            Self::ScaleFree { links } => scale_free(nodes, links, stream),
            Self::Regular { degree } => regular(nodes, degree, stream),
            Self::Lattice { columns, wraps } => {
                lattice(nodes, columns.unwrap_or((nodes - 1).isqrt() + 1), wraps)
            }
            Self::Tree { children } => {
                all.map(|child| [((child - 1) as usize / children) as u32, child]).collect()
            }
            Self::Star => all.map(|leaf| [0, leaf]).collect(),
        })
    }

    fn check(self, nodes: usize) -> Result<()> {
        let agents = words::counted(nodes as u64, "agent");
        let wanted = match self {
            Self::Random { degree } => degree,
            Self::Regular { degree } if degree % 2 == 1 && nodes % 2 == 1 => {
                return Err(Error::new(format!("{agents} cannot have {degree} links each"))
                    .note("a link has two ends, so the degree or the number of agents must be even"));
            }
            Self::SmallWorld { neighbors: degree, .. }
            | Self::Regular { degree }
            | Self::ScaleFree { links: degree } => degree as f64,
            _ => return Ok(()),
        };
        if wanted <= (nodes - 1) as f64 {
            return Ok(());
        }
        Err(Error::new(format!("among {agents}, nobody can have {} neighbours", words::number(wanted)))
            .note("ask for fewer links, or place more agents"))
    }
}

fn pair_count(nodes: usize, is_directed: bool) -> usize {
    nodes * nodes.saturating_sub(1) / if is_directed { 1 } else { 2 }
}

fn nth_pair(index: usize, nodes: usize, is_directed: bool) -> Pair {
    if is_directed {
        let (from, other) = (index / (nodes - 1), index % (nodes - 1));
        return [from as u32, (other + usize::from(other >= from)) as u32];
    }
    let later = (8 * index + 1).isqrt().div_ceil(2);
    [(index - later * (later - 1) / 2) as u32, later as u32]
}

/// Each pair with this chance. It leaps over those that are left out, so it costs only as much as it gives.
pub fn pairs_by_chance(
    nodes: usize,
    chance: f64,
    is_directed: bool,
    stream: &mut Stream,
) -> impl Iterator<Item = Pair> {
    let (count, rate) = (pair_count(nodes, is_directed), -libm::log1p(-chance));
    let mut next = if chance > 0.0 { 0 } else { count };
    std::iter::from_fn(move || {
        let index = next.saturating_add((stream.exponential() / rate) as usize);
        next = index.saturating_add(1);
        (index < count).then(|| nth_pair(index, nodes, is_directed))
    })
}

/// Floyd's way to draw without replacement.
fn random(nodes: usize, links: usize, is_directed: bool, stream: &mut Stream) -> Vec<Pair> {
    let count = pair_count(nodes, is_directed);
    let mut drawn = HashSet::with_capacity(links);
    for last in count - links..count {
        if !drawn.insert(stream.below(last + 1)) {
            drawn.insert(last);
        }
    }
    let mut indexes: Vec<usize> = drawn.into_iter().collect();
    indexes.sort_unstable();
    indexes.into_iter().map(|index| nth_pair(index, nodes, is_directed)).collect()
}

/// Pairs that can be changed, and looked up by their ends.
struct Wiring {
    pairs: Vec<Pair>,
    neighbors: Vec<Vec<u32>>,
}

impl Wiring {
    fn new(nodes: usize, pairs: Vec<Pair>) -> Self {
        let mut wiring = Self { pairs: Vec::new(), neighbors: vec![Vec::new(); nodes] };
        pairs.iter().for_each(|&pair| wiring.toggle(pair));
        Self { pairs, ..wiring }
    }

    fn is_free(&self, [first, second]: Pair) -> bool {
        first != second && self.neighbors[first as usize].binary_search(&second).is_err()
    }

    fn toggle(&mut self, [first, second]: Pair) {
        for (own, other) in [(first, second), (second, first)] {
            let neighbors = &mut self.neighbors[own as usize];
            match neighbors.binary_search(&other) {
                Ok(place) => _ = neighbors.remove(place),
                Err(place) => neighbors.insert(place, other),
            }
        }
    }

    fn replace(&mut self, index: usize, pair: Pair) {
        let old = std::mem::replace(&mut self.pairs[index], pair);
        self.toggle(old);
        self.toggle(pair);
    }
}

fn ring(nodes: usize, neighbors: usize) -> Vec<Pair> {
    let round = |step| (0..nodes).map(move |node| [node as u32, ((node + step) % nodes) as u32]);
    (1..=neighbors / 2).flat_map(round).collect()
}

fn small_world(nodes: usize, neighbors: usize, rewire: f64, stream: &mut Stream) -> Vec<Pair> {
    let mut wiring = Wiring::new(nodes, ring(nodes, neighbors));
    for index in 0..wiring.pairs.len() {
        let from = wiring.pairs[index][0];
        if stream.chance(rewire) && wiring.neighbors[from as usize].len() < nodes - 1 {
            // The nth node that is not a neighbour yet.
            let taken = &wiring.neighbors[from as usize];
            let own_place = taken.partition_point(|&other| other < from);
            let barred = taken[..own_place].iter().chain([&from]).chain(&taken[own_place..]);
            let rank = stream.below(nodes - 1 - taken.len()) as u32;
            let to = barred.fold(rank, |to, &other| to + u32::from(other <= to));
            wiring.replace(index, [from, to]);
        }
    }
    wiring.pairs
}

fn scale_free(nodes: usize, links: usize, stream: &mut Stream) -> Vec<Pair> {
    let mut pairs: Vec<Pair> = (1..=links as u32).map(|leaf| [leaf, 0]).collect();
    let mut chosen_by = vec![0; nodes];
    for newcomer in links as u32 + 1..nodes as u32 {
        // An end of a link at random is a node in proportion to its degree.
        let older = pairs.len();
        while pairs.len() < older + links {
            let target = pairs.as_flattened()[stream.below(2 * older)];
            if std::mem::replace(&mut chosen_by[target as usize], newcomer) != newcomer {
                pairs.push([newcomer, target]);
            }
        }
    }
    pairs
}

/// A ring whose links then swap ends, which keeps every degree.
fn regular(nodes: usize, degree: usize, stream: &mut Stream) -> Vec<Pair> {
    let mut pairs = ring(nodes, degree);
    let half = nodes as u32 / 2;
    pairs.extend((0..half).filter(|_| degree % 2 == 1).map(|node| [node, node + half]));
    let (count, mut wiring) = (pairs.len(), Wiring::new(nodes, pairs));
    for _ in 0..SWAPS_FOR_A_LINK * count {
        let (first, second, side) = (stream.below(count), stream.below(count), stream.below(2));
        let ([a, b], other) = (wiring.pairs[first], wiring.pairs[second]);
        let swapped = [[a, other[side]], [b, other[1 - side]]];
        if first != second && swapped.iter().all(|&pair| wiring.is_free(pair)) {
            wiring.replace(first, swapped[0]);
            wiring.replace(second, swapped[1]);
        }
    }
    wiring.pairs
}

fn lattice(nodes: usize, columns: usize, wraps: bool) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for node in 0..nodes {
        let (row, column) = (node / columns, node % columns);
        // Fewer than three in a line are linked already.
        if column + 1 < columns && node + 1 < nodes {
            pairs.push([node, node + 1]);
        } else if wraps && column >= 2 {
            pairs.push([node, node - column]);
        }
        if node + columns < nodes {
            pairs.push([node, node + columns]);
        } else if wraps && row >= 2 {
            pairs.push([node, column]);
        }
    }
    pairs.into_iter().map(|pair| pair.map(|node| node as u32)).collect()
}
