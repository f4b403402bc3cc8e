//! Schelling: a byte for each cell, and a list of the empty cells to draw from.

use super::random::Random;
use crate::run::Outcome;

const SIDE: usize = 100;
const CELLS: usize = SIDE * SIDE;
const RESIDENTS: usize = 8000;
const RADIUS: usize = 2;
const WANTED: usize = 8;
const NOBODY: u8 = 0;
const ORANGE: u8 = 1;
const BLUE: u8 = 2;

pub fn run(ticks: u64, random: &mut Random) -> Outcome {
    let mut cells: Vec<usize> = (0..CELLS).collect();
    random.shuffle(&mut cells);
    let (homes, vacancies) = cells.split_at_mut(RESIDENTS);
    let mut groups = vec![NOBODY; CELLS];
    for (index, &home) in homes.iter().enumerate() {
        groups[home] = if index % 2 == 0 { ORANGE } else { BLUE };
    }
    for _ in 0..ticks {
        random.shuffle(homes);
        for home in homes.iter_mut() {
            if !is_happy(&groups, *home) {
                let vacancy = &mut vacancies[random.below(CELLS - RESIDENTS)];
                groups.swap(*home, *vacancy);
                std::mem::swap(home, vacancy);
            }
        }
    }
    let happy = homes.iter().filter(|&&home| is_happy(&groups, home));
    Outcome {
        agent_steps: RESIDENTS as u64 * ticks,
        metrics: vec![
            members(&groups, ORANGE) as f64,
            members(&groups, BLUE) as f64,
            happy.count() as f64 / RESIDENTS as f64,
        ],
    }
}

fn is_happy(groups: &[u8], home: usize) -> bool {
    let (x, y) = (home % SIDE, home / SIDE);
    let (left, right) = (x.saturating_sub(RADIUS), (x + RADIUS).min(SIDE - 1));
    let (top, bottom) = (y.saturating_sub(RADIUS), (y + RADIUS).min(SIDE - 1));
    let alike: usize = (top..=bottom)
        .map(|row| members(&groups[row * SIDE + left..=row * SIDE + right], groups[home]))
        .sum();
    // The count includes the resident itself.
    alike > WANTED
}

fn members(cells: &[u8], group: u8) -> usize {
    cells.iter().filter(|&&cell| cell == group).count()
}
