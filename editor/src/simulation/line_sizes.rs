//! Laying out a Muller plot: which lines of descent get a stripe, and where each lies.

use std::collections::{BTreeMap, HashMap};

use super::ancestry::{Ancestry, Sample};
use crate::context::{LineSizes, Stripe};

/// A line gets a stripe of its own once it fills this share of the plot.
const LEAST_SHARE: f64 = 1.0 / 24.0;
/// Of the founders' lines, only the largest get one.
const MAX_FOUNDERS: usize = 20;

struct Line {
    founder: Option<u64>,
    parent: usize,
    /// At each sample: its own members, and then with those of the lines within it.
    own: Vec<f64>,
    whole: Vec<f64>,
}

pub fn line_sizes(ancestry: &Ancestry, species: &str) -> LineSizes {
    let samples = ancestry.samples_of(species);
    let empty = |founder, parent| Line { founder, parent, own: vec![0.0; samples.len()], whole: Vec::new() };

    // An ancestor's id is lower than its descendants', so it comes first.
    let mut lines = vec![empty(None, 0)];
    let mut line_of: HashMap<u64, usize> = HashMap::new();
    for (id, has_stripe) in choose_founders(ancestry, &samples) {
        let mut line = ancestry.ancestor(id).map_or(0, |ancestor| line_of[&ancestor]);
        if has_stripe {
            lines.push(empty(Some(id), line));
            line = lines.len() - 1;
        }
        line_of.insert(id, line);
    }
    for (index, (_, sample)) in samples.iter().enumerate() {
        for member in &sample.members {
            lines[line_of[member]].own[index] += sample.living as f64 / sample.members.len() as f64;
        }
    }
    let ticks = samples.iter().map(|&(tick, _)| tick as f64).collect();
    LineSizes { species: species.to_owned(), ticks, stripes: stack(lines) }
}

/// Every agent of the samples, and every ancestor, with whether a stripe starts at it.
fn choose_founders(ancestry: &Ancestry, samples: &[(u64, &Sample)]) -> BTreeMap<u64, bool> {
    // What each holds of the plot, less what the stripes among its descendants do.
    let mut shares: BTreeMap<u64, f64> = BTreeMap::new();
    for (_, sample) in samples {
        for &member in &sample.members {
            *shares.entry(member).or_default() += 1.0 / (sample.members.len() * samples.len()) as f64;
        }
    }
    let mut chosen = BTreeMap::new();
    let mut roots = Vec::new();
    while let Some((id, share)) = shares.pop_last() {
        chosen.insert(id, share >= LEAST_SHARE);
        match ancestry.ancestor(id) {
            Some(ancestor) => {
                *shares.entry(ancestor).or_default() += if share < LEAST_SHARE { share } else { 0.0 }
            }
            None => roots.push((id, share)),
        }
    }
    roots.sort_by(|a, b| b.1.total_cmp(&a.1));
    chosen.extend(roots.iter().take(MAX_FOUNDERS).map(|&(id, _)| (id, true)));
    chosen
}

/// A line's own members lie evenly around the lines within it.
fn stack(mut lines: Vec<Line>) -> Vec<Stripe> {
    lines.iter_mut().for_each(|line| line.whole.clone_from(&line.own));
    let mut gaps = vec![1.0; lines.len()];
    for index in (1..lines.len()).rev() {
        let (parent, whole) = (lines[index].parent, lines[index].whole.clone());
        lines[parent].whole.iter_mut().zip(whole).for_each(|(sum, size)| *sum += size);
        gaps[parent] += 1.0;
    }
    // Those who are in no stripe lie together, at the top.
    gaps[0] = f64::INFINITY;

    // For each line, the height up to which it has been filled.
    let mut levels: Vec<Vec<f64>> = Vec::new();
    let mut stripes = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let mut edges: Vec<[f64; 2]> = line.whole.iter().map(|&size| [0.0, size]).collect();
        if index > 0 {
            for ((edge, level), own) in
                edges.iter_mut().zip(&mut levels[line.parent]).zip(&lines[line.parent].own)
            {
                *edge = edge.map(|height| height + *level + own / gaps[line.parent]);
                *level = edge[1];
            }
        }
        levels.push(edges.iter().map(|edge| edge[0]).collect());
        stripes.push(Stripe { founder: line.founder, edges });
    }
    stripes
}

#[cfg(test)]
mod tests {
    use faunarium::{Options, Session};

    use super::*;

    #[test]
    fn a_stripe_is_as_wide_as_its_line_even_after_that_has_died_out() {
        // The first founder's line doubles in each tick. The second's does too, and is gone by tick 3.
        let script = "return species { genes = { kind = gene(0) }, init = function(me)
            if me.generation == 0 then me.kind = me.id end end,
          step = function(me)
            if me.kind == 2 and world.tick == 2 then return me:die() end
            me:reproduce()
          end }";
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("cell.lua"), script).unwrap();
        std::fs::write(folder.path().join("scenario.yaml"), "species: { cell: { count: 2 } }").unwrap();
        let mut session = Session::open(folder.path(), &Options::new().seed(1).lineage(true)).unwrap();
        let mut ancestry = Ancestry::default();
        for _ in 0..=5 {
            ancestry.sample(&session);
            session.step().unwrap();
        }

        let sizes = line_sizes(&ancestry, "cell");
        let widths = |founder| {
            let stripe = sizes.stripes.iter().find(|stripe| stripe.founder == founder).unwrap();
            stripe.edges.iter().map(|[low, high]| (high - low).round()).collect::<Vec<_>>()
        };
        assert_eq!(widths(Some(1)), [1.0, 2.0, 4.0, 8.0, 16.0, 32.0]);
        assert_eq!(widths(Some(2)), [1.0, 2.0, 4.0, 0.0, 0.0, 0.0]);
        assert_eq!(widths(None), [2.0, 4.0, 8.0, 8.0, 16.0, 32.0]);
        for stripe in &sizes.stripes {
            let mut pairs = stripe.edges.iter().zip(&sizes.stripes[0].edges);
            assert!(pairs.all(|([low, high], [_, top])| *low >= 0.0 && *high <= top + 1e-9));
        }
    }
}
