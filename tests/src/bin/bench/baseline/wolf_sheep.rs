//! Wolves and sheep: two flat lists of animals, and a byte of grass for each cell.

use super::random::Random;
use crate::run::Outcome;

const SIDE: i32 = 100;
const CELLS: usize = (SIDE * SIDE) as usize;
const REGROWTH_TICKS: u8 = 10;
/// The energy that marks a sheep for removal at the end of the tick.
const DEAD: f64 = -1.0;

struct Species {
    count: usize,
    meal: f64,
    fertility: f64,
}

const SHEEP: Species = Species { count: 1000, meal: 5.0, fertility: 0.4 };
const WOLF: Species = Species { count: 500, meal: 13.0, fertility: 0.2 };

#[derive(Clone, Copy)]
struct Animal {
    x: i32,
    y: i32,
    energy: f64,
}

impl Animal {
    fn is_alive(&self) -> bool {
        self.energy >= 0.0
    }

    fn cell(&self) -> usize {
        (self.y * SIDE + self.x) as usize
    }

    /// Steps to a random neighbouring cell, and gives that cell.
    #[inline]
    fn walk(&mut self, random: &mut Random) -> usize {
        loop {
            // One of the nine cells of a 3 x 3 square, skipping the middle one.
            let draw = random.below(8) as i32;
            let direction = draw + i32::from(draw >= 4);
            let (x, y) = (self.x + direction % 3 - 1, self.y + direction / 3 - 1);
            if (0..SIDE).contains(&x) && (0..SIDE).contains(&y) {
                (self.x, self.y) = (x, y);
                self.energy -= 1.0;
                return self.cell();
            }
        }
    }

    fn give_birth(&mut self) -> Animal {
        self.energy /= 2.0;
        *self
    }
}

pub fn run(ticks: u64, random: &mut Random) -> Outcome {
    let mut flock = scatter(&SHEEP, random);
    let mut pack = scatter(&WOLF, random);
    let mut countdowns = sow_grass(random);
    let mut sheep_by_cell = vec![Vec::new(); CELLS];
    let mut agent_steps = 0;
    for _ in 0..ticks {
        agent_steps += flock.len() + pack.len();
        graze(&mut flock, &mut countdowns, random);
        hunt(&mut pack, &mut flock, &mut sheep_by_cell, random);
        flock.retain(Animal::is_alive);
        pack.retain(Animal::is_alive);
        for countdown in &mut countdowns {
            *countdown = countdown.saturating_sub(1);
        }
    }
    let grown = countdowns.iter().filter(|&&ticks| ticks == 0).count();
    Outcome {
        agent_steps: agent_steps as u64,
        metrics: vec![flock.len() as f64, pack.len() as f64, grown as f64],
    }
}

fn scatter(species: &Species, random: &mut Random) -> Vec<Animal> {
    let place = |_| Animal {
        x: random.below(SIDE as usize) as i32,
        y: random.below(SIDE as usize) as i32,
        energy: (1 + random.below(2 * species.meal as usize)) as f64,
    };
    (0..species.count).map(place).collect()
}

/// The ticks until each cell's grass is grown.
fn sow_grass(random: &mut Random) -> Vec<u8> {
    let countdown = |_| {
        if random.chance(0.5) { 0 } else { 1 + random.below(REGROWTH_TICKS.into()) as u8 }
    };
    (0..CELLS).map(countdown).collect()
}

fn graze(flock: &mut Vec<Animal>, countdowns: &mut [u8], random: &mut Random) {
    random.shuffle(flock);
    // The range is fixed now, so lambs wait for the next tick.
    for index in 0..flock.len() {
        let sheep = &mut flock[index];
        let countdown = &mut countdowns[sheep.walk(random)];
        if *countdown == 0 {
            sheep.energy += SHEEP.meal;
            *countdown = REGROWTH_TICKS;
        }
        if sheep.energy < 1.0 {
            sheep.energy = DEAD;
        } else if random.chance(SHEEP.fertility) {
            let lamb = sheep.give_birth();
            flock.push(lamb);
        }
    }
}

/// `sheep_by_cell` is empty before and after; it is passed in to keep its allocations.
fn hunt(pack: &mut Vec<Animal>, flock: &mut [Animal], sheep_by_cell: &mut [Vec<u32>], random: &mut Random) {
    for (index, sheep) in flock.iter().enumerate() {
        if sheep.is_alive() {
            sheep_by_cell[sheep.cell()].push(index as u32);
        }
    }
    random.shuffle(pack);
    for index in 0..pack.len() {
        let wolf = &mut pack[index];
        let prey = &mut sheep_by_cell[wolf.walk(random)];
        if !prey.is_empty() {
            let victim = prey.swap_remove(random.below(prey.len()));
            flock[victim as usize].energy = DEAD;
            wolf.energy += WOLF.meal;
        }
        if wolf.is_alive() && random.chance(WOLF.fertility) {
            let cub = wolf.give_birth();
            pack.push(cub);
        }
    }
    for sheep in flock {
        sheep_by_cell[sheep.cell()].clear();
    }
}
