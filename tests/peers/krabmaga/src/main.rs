//! The large boids on krABMaga. Its field has two buffers, so its birds move simultaneously.
//!
//! Given a seed and ticks, it warms up, and prints a run's seconds and final polarisation.

use std::any::Any;
use std::f32::consts::TAU;
use std::hash::{Hash, Hasher};
use std::time::Instant;

use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

const BIRDS: u32 = 400;
const SIDE: f32 = 150.0;
const SIGHT: f32 = 15.0;
const GAP: f32 = 1.0;
const COHESION: f32 = 0.03;
const SEPARATION: f32 = 0.015;
const ALIGNMENT: f32 = 0.05;

#[derive(Clone, Copy)]
struct Bird {
    id: u32,
    at: Real2D,
    velocity: [f32; 2],
}

struct Sky {
    field: Field2D<Bird>,
    random: SmallRng,
}

fn shortest(difference: f32) -> f32 {
    if difference.abs() > SIDE / 2.0 { difference - SIDE.copysign(difference) } else { difference }
}

impl Agent for Bird {
    fn step(&mut self, state: &mut dyn State) {
        let field = &state.as_any().downcast_ref::<Sky>().expect("the state is the sky").field;
        let (mut seen, mut force) = (0.0_f32, [0.0; 2]);
        // The quickest of its searches, which leaves the test of distance to us.
        for other in field.get_neighbors_within_relax_distance(self.at, SIGHT) {
            let offset = [other.at.x - self.at.x, other.at.y - self.at.y].map(shortest);
            let square = offset[0] * offset[0] + offset[1] * offset[1];
            if square <= SIGHT * SIGHT && other.id != self.id {
                let pull = if square < GAP * GAP { COHESION - SEPARATION } else { COHESION };
                force =
                    [0, 1].map(|axis| force[axis] + pull * offset[axis] + ALIGNMENT * other.velocity[axis]);
                seen += 1.0;
            }
        }
        let [x, y] = [0, 1].map(|axis| self.velocity[axis] + force[axis] / seen.max(1.0));
        let speed = (x * x + y * y).sqrt();
        self.velocity = [x / speed, y / speed];
        let wrap = |part: f32| part.rem_euclid(SIDE).min(SIDE.next_down());
        self.at = Real2D { x: wrap(self.at.x + x / speed), y: wrap(self.at.y + y / speed) };
        field.set_object_location(*self, self.at);
    }
}

impl State for Sky {
    fn init(&mut self, schedule: &mut Schedule) {
        for id in 0..BIRDS {
            let [x, y, heading] = [SIDE, SIDE, TAU].map(|most| self.random.random_range(0.0..most));
            let bird = Bird { id, at: Real2D { x, y }, velocity: [heading.cos(), heading.sin()] };
            self.field.set_object_location(bird, bird.at);
            schedule.schedule_repeating(Box::new(bird), 0.0, 0);
        }
    }

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }

    fn reset(&mut self) {}

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

impl Location2D<Real2D> for Bird {
    fn get_location(self) -> Real2D {
        self.at
    }

    fn set_location(&mut self, at: Real2D) {
        self.at = at;
    }
}

impl PartialEq for Bird {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Bird {}

impl Hash for Bird {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl std::fmt::Display for Bird {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}", self.id)
    }
}

fn polarisation_after(ticks: u64, seed: u64) -> f32 {
    // In this version a search goes round the edges only if the field is not called toroidal.
    let mut sky =
        Sky { field: Field2D::new(SIDE, SIDE, SIGHT, false), random: SmallRng::seed_from_u64(seed) };
    let mut schedule = Schedule::new();
    sky.init(&mut schedule);
    (0..ticks).for_each(|_| schedule.step(&mut sky));
    let birds = schedule.get_all_events();
    let total = |axis: usize| {
        birds.iter().filter_map(|bird| bird.downcast_ref::<Bird>()).map(|bird| bird.velocity[axis]).sum()
    };
    f32::hypot(total(0), total(1)) / BIRDS as f32
}

fn main() {
    let numbers: Vec<u64> = std::env::args().skip(1).filter_map(|word| word.parse().ok()).collect();
    let [seed, ticks] = numbers[..] else { return eprintln!("usage: krabmaga-boids SEED TICKS") };
    (0..2).for_each(|_| _ = std::hint::black_box(polarisation_after(ticks, 0)));
    let began = Instant::now();
    let polarisation = polarisation_after(ticks, seed);
    println!("{} {polarisation}", began.elapsed().as_secs_f64());
}
