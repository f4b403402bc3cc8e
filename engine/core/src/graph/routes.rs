//! Searches that spread from one node. Each costs only as much as the part of the graph that it visits.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use super::{Direction, Graph, Slot};
use crate::base::{Result, Row};

pub struct Route {
    /// Without the start.
    pub rows: Vec<Row>,
    pub cost: f64,
}

impl Graph {
    /// The other nodes within so many links, nearest first. `work` counts the links that are followed.
    pub fn reachable(&self, start: Row, steps: f64, direction: Direction, work: &mut usize) -> Vec<Row> {
        let (mut found, mut seen) = (vec![start], HashSet::from([start]));
        let (mut done, mut step) = (0, 1.0);
        while done < found.len() && step <= steps {
            for place in std::mem::replace(&mut done, found.len())..done {
                *work += self.degree(found[place], direction);
                let others = self.links_of(found[place], direction).map(|link| link.row);
                found.extend(others.filter(|&other| seen.insert(other)));
            }
            step += 1.0;
        }
        found.split_off(1)
    }

    /// The cheapest way, by Dijkstra's algorithm. Of those that tie, it is the one found first.
    ///
    /// No cost may be negative, and an endless one closes its link.
    pub fn route(
        &self,
        [start, goal]: [Row; 2],
        cost_of: impl Fn(Slot) -> Result<f64>,
        work: &mut usize,
    ) -> Result<Option<Route>> {
        let mut best = HashMap::from([(start, (0.0_f64, start))]);
        // The bits of numbers from 0 up are in the numbers' order.
        let mut queue = BinaryHeap::from([Reverse((0, 0, start))]);
        while let Some(Reverse((bits, _, row))) = queue.pop() {
            let cost = f64::from_bits(bits);
            if row == goal {
                let back = std::iter::successors(Some(goal), |row| Some(best[row].1));
                let mut rows: Vec<Row> = back.take_while(|&row| row != start).collect();
                rows.reverse();
                return Ok(Some(Route { rows, cost }));
            } else if cost > best[&row].0 {
                continue;
            }
            for link in self.links_of(row, Direction::Out) {
                *work += 1;
                let total = cost + cost_of(link.slot)?;
                if total < best.get(&link.row).map_or(f64::INFINITY, |known| known.0) {
                    best.insert(link.row, (total, row));
                    queue.push(Reverse((total.to_bits(), *work, link.row)));
                }
            }
        }
        Ok(None)
    }
}
