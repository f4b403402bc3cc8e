//! Boids: a grid whose cells are as wide as a bird's sight, so that nine cells hold all it sees.

use std::f64::consts::TAU;

use super::random::Random;
use crate::run::Outcome;

const BIRDS: usize = 400;
const SIDE: f64 = 150.0;
const SIGHT: f64 = 15.0;
const COLUMNS: i32 = (SIDE / SIGHT) as i32;
const COHESION: f64 = 0.03;
const SEPARATION: f64 = 0.015;
const ALIGNMENT: f64 = 0.05;
const TOO_CLOSE: f64 = 1.0;

#[derive(Clone, Copy)]
struct Bird {
    x: f64,
    y: f64,
    vx: f64,
    vy: f64,
}

impl Bird {
    fn anywhere(random: &mut Random) -> Bird {
        let heading = random.unit() * TAU;
        Bird { x: random.unit() * SIDE, y: random.unit() * SIDE, vx: heading.cos(), vy: heading.sin() }
    }

    fn cell(&self) -> usize {
        let line = |coordinate: f64| ((coordinate / SIGHT) as i32).min(COLUMNS - 1);
        (line(self.y) * COLUMNS + line(self.x)) as usize
    }

    fn flown(&self, (force_x, force_y): (f64, f64)) -> Bird {
        let (vx, vy) = (self.vx + force_x, self.vy + force_y);
        let speed = (vx * vx + vy * vy).sqrt();
        let (vx, vy) = (vx / speed, vy / speed);
        Bird { x: (self.x + vx).rem_euclid(SIDE), y: (self.y + vy).rem_euclid(SIDE), vx, vy }
    }
}

pub fn run(ticks: u64, random: &mut Random) -> Outcome {
    let mut birds: Vec<Bird> = (0..BIRDS).map(|_| Bird::anywhere(random)).collect();
    let mut birds_by_cell = vec![Vec::new(); (COLUMNS * COLUMNS) as usize];
    for (index, bird) in birds.iter().enumerate() {
        birds_by_cell[bird.cell()].push(index);
    }
    let mut order: Vec<usize> = (0..BIRDS).collect();
    for _ in 0..ticks {
        random.shuffle(&mut order);
        for &index in &order {
            let from = birds[index].cell();
            let force = steering(index, from, &birds, &birds_by_cell);
            birds[index] = birds[index].flown(force);
            let to = birds[index].cell();
            if to != from {
                birds_by_cell[from].retain(|&other| other != index);
                birds_by_cell[to].push(index);
            }
        }
    }
    Outcome { agent_steps: BIRDS as u64 * ticks, metrics: vec![birds.len() as f64, polarisation(&birds)] }
}

/// Cohesion, separation and alignment in one pass over the birds in sight.
fn steering(index: usize, cell: usize, birds: &[Bird], birds_by_cell: &[Vec<usize>]) -> (f64, f64) {
    let me = birds[index];
    let (mut seen, mut force_x, mut force_y) = (0.0_f64, 0.0, 0.0);
    for around in 0..9 {
        let (column, shift_x) = wrap(cell as i32 % COLUMNS + around % 3 - 1);
        let (row, shift_y) = wrap(cell as i32 / COLUMNS + around / 3 - 1);
        for &other_index in &birds_by_cell[(row * COLUMNS + column) as usize] {
            let other = &birds[other_index];
            let (dx, dy) = (other.x + shift_x - me.x, other.y + shift_y - me.y);
            let distance_squared = dx * dx + dy * dy;
            if distance_squared <= SIGHT * SIGHT && other_index != index {
                let pull =
                    if distance_squared < TOO_CLOSE * TOO_CLOSE { COHESION - SEPARATION } else { COHESION };
                seen += 1.0;
                force_x += pull * dx + ALIGNMENT * other.vx;
                force_y += pull * dy + ALIGNMENT * other.vy;
            }
        }
    }
    (force_x / seen.max(1.0), force_y / seen.max(1.0))
}

/// Brings a row or column onto the grid, with the shift that carries its birds across the edge.
fn wrap(line: i32) -> (i32, f64) {
    if line < 0 {
        (line + COLUMNS, -SIDE)
    } else if line >= COLUMNS {
        (line - COLUMNS, SIDE)
    } else {
        (line, 0.0)
    }
}

fn polarisation(birds: &[Bird]) -> f64 {
    let mean = |part: fn(&Bird) -> f64| birds.iter().map(part).sum::<f64>() / birds.len() as f64;
    mean(|bird| bird.vx).hypot(mean(|bird| bird.vy))
}
