//! Termites, Sugarscape, fireflies, hawks and doves, and courtship.

use std::f64::consts::TAU;

use crate::board::{STEPS, beside, shifted};
use crate::random::Rng;

/// How many chips lie beside a chip, on average.
pub fn termites(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 150;
    const TERMITES: usize = 1000;
    enum Task {
        Search,
        Carry,
        Drop,
        Leave,
    }
    struct Termite {
        cell: usize,
        task: Task,
    }
    let chips_beside = |has_chip: &[bool], cell: usize| {
        STEPS.into_iter().filter(|&step| has_chip[shifted(cell, step, N)]).count()
    };
    let mut has_chip: Vec<bool> = (0..N * N).map(|_| rng.chance(0.2)).collect();
    let mut termites: Vec<Termite> =
        (0..TERMITES).map(|_| Termite { cell: rng.below(N * N), task: Task::Search }).collect();
    for _ in 0..ticks {
        rng.shuffle(&mut termites);
        for me in &mut termites {
            me.cell = shifted(me.cell, STEPS[rng.below(STEPS.len())], N);
            match me.task {
                Task::Search if has_chip[me.cell] => {
                    has_chip[me.cell] = false;
                    me.task = Task::Carry;
                }
                Task::Carry if has_chip[me.cell] => me.task = Task::Drop,
                Task::Drop if !has_chip[me.cell] => {
                    has_chip[me.cell] = true;
                    me.task = Task::Leave;
                }
                Task::Leave if chips_beside(&has_chip, me.cell) == 0 => me.task = Task::Search,
                _ => {}
            }
        }
    }
    let chips: Vec<usize> = (0..N * N).filter(|&cell| has_chip[cell]).collect();
    chips.iter().map(|&cell| chips_beside(&has_chip, cell)).sum::<usize>() as f64 / chips.len() as f64
}

/// The mean sugar left standing in a cell.
pub fn sugarscape(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 100;
    const CITIZENS: usize = 1500;
    const PEAKS: [(f64, f64); 2] = [(30.0, 70.0), (70.0, 30.0)];
    struct Citizen {
        cell: usize,
        vision: i32,
        metabolism: i32,
        ticks_left: i32,
        wealth: i32,
    }
    let stranger = |is_taken: &mut [bool], rng: &mut Rng| {
        let mut cell = rng.below(N * N);
        while is_taken[cell] {
            cell = rng.below(N * N);
        }
        is_taken[cell] = true;
        let mut between = |low: usize, high: usize| (low + rng.below(high - low + 1)) as i32;
        Citizen {
            cell,
            vision: between(1, 6),
            metabolism: between(1, 4),
            ticks_left: between(60, 100),
            wealth: between(5, 25),
        }
    };
    let fertility: Vec<i32> = (0..N * N)
        .map(|cell| {
            let [a, b] = PEAKS.map(|(x, y)| ((cell % N) as f64 - x).hypot((cell / N) as f64 - y));
            (4 - (a.min(b) / 11.0) as i32).max(0)
        })
        .collect();
    let mut sugar = fertility.clone();
    let mut is_taken = vec![false; N * N];
    let mut citizens: Vec<Citizen> = (0..CITIZENS).map(|_| stranger(&mut is_taken, rng)).collect();
    let mut sweetest = Vec::new();
    for _ in 0..ticks {
        sugar.iter_mut().zip(&fertility).for_each(|(sugar, &most)| *sugar = most.min(*sugar + 1));
        rng.shuffle(&mut citizens);
        for me in &mut citizens {
            // Only a cell that beats its own is worth the move.
            let mut most = sugar[me.cell] + 1;
            sweetest.clear();
            for dy in -me.vision..=me.vision {
                let reach = me.vision - dy.abs();
                for dx in -reach..=reach {
                    let cell = shifted(me.cell, (dx, dy), N);
                    if sugar[cell] >= most && !is_taken[cell] {
                        if sugar[cell] > most {
                            most = sugar[cell];
                            sweetest.clear();
                        }
                        sweetest.push(cell);
                    }
                }
            }
            if !sweetest.is_empty() {
                is_taken[me.cell] = false;
                me.cell = sweetest[rng.below(sweetest.len())];
                is_taken[me.cell] = true;
            }
            me.wealth += std::mem::take(&mut sugar[me.cell]) - me.metabolism;
            if me.wealth <= 0 || me.ticks_left == 0 {
                is_taken[me.cell] = false;
                *me = stranger(&mut is_taken, rng);
            } else {
                me.ticks_left -= 1;
            }
        }
    }
    f64::from(sugar.iter().sum::<i32>()) / (N * N) as f64
}

/// The share of a firefly's neighbours whose clocks agree with its own, on average.
pub fn fireflies(ticks: usize, rng: &mut Rng) -> f64 {
    const SIDE: f64 = 100.0;
    const SIGHT: f64 = 2.0;
    const PLOTS: usize = (SIDE / SIGHT) as usize;
    const FIREFLIES: usize = 5000;
    const CYCLE: usize = 10;
    const FLASHES_TO_RESET: usize = 2;
    const SPEED: f64 = 0.5;
    const TURNING: f64 = 0.5;
    struct Firefly {
        x: f64,
        y: f64,
        heading: f64,
        clock: usize,
        is_lit: bool,
        agreement: f64,
    }
    let wrap = |c: f64| if (0.0..SIDE).contains(&c) { c } else { c.rem_euclid(SIDE) };
    let apart = |a: f64, b: f64| (a - b).abs().min(SIDE - (a - b).abs());
    let line = |c: f64| ((c / SIGHT) as usize).min(PLOTS - 1);
    let plot = |fly: &Firefly| line(fly.y) * PLOTS + line(fly.x);
    let mut flies: Vec<Firefly> = (0..FIREFLIES)
        .map(|_| Firefly {
            x: rng.unit() * SIDE,
            y: rng.unit() * SIDE,
            heading: rng.unit() * TAU,
            clock: rng.below(CYCLE),
            is_lit: false,
            agreement: 0.0,
        })
        .collect();
    let mut plots = vec![Vec::new(); PLOTS * PLOTS];
    let mut others: Vec<usize> = Vec::new();
    for _ in 0..ticks {
        rng.shuffle(&mut flies);
        plots.iter_mut().for_each(Vec::clear);
        for (i, me) in flies.iter_mut().enumerate() {
            me.heading += TURNING * rng.normal();
            let (sin, cos) = me.heading.sin_cos();
            (me.x, me.y) = (wrap(me.x + SPEED * cos), wrap(me.y + SPEED * sin));
            me.clock = (me.clock + 1) % CYCLE;
            me.is_lit = me.clock == 0;
            plots[plot(me)].push(i);
        }
        for i in 0..FIREFLIES {
            let (me, home) = (&flies[i], plot(&flies[i]));
            others.clear();
            for step in STEPS.into_iter().chain([(0, 0)]) {
                others.extend(plots[shifted(home, step, PLOTS)].iter().filter(|&&j| {
                    j != i
                        && apart(me.x, flies[j].x).powi(2) + apart(me.y, flies[j].y).powi(2) <= SIGHT * SIGHT
                }));
            }
            if others.iter().filter(|&&j| flies[j].is_lit).count() >= FLASHES_TO_RESET {
                flies[i].clock = 0;
            }
            let agreeing = others.iter().filter(|&&j| flies[j].clock == flies[i].clock).count();
            flies[i].agreement = agreeing as f64 / others.len().max(1) as f64;
        }
    }
    flies.iter().map(|fly| fly.agreement).sum::<f64>() / FIREFLIES as f64
}

/// The number of hawks.
pub fn hawk_dove(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 80;
    const FOUNDERS: usize = 3000;
    const PRIZE: f64 = 2.0;
    const INJURY: f64 = 5.0;
    const FORAGE: f64 = 0.2;
    const MORTALITY: f64 = 0.05;
    const BREEDING_ENERGY: f64 = 10.0;
    const MUTATION: f64 = 0.02;
    struct Bird {
        cell: usize,
        energy: f64,
        is_hawk: bool,
        is_alive: bool,
    }
    /// A random one of the six cells around, among those that pass a test.
    fn pick_beside(cell: usize, rng: &mut Rng, test: impl Fn(usize) -> bool) -> Option<usize> {
        let (x, y) = (cell % N, cell / N);
        let ((l, r), (up, down)) = (beside(x, N), beside(y, N));
        // Odd rows lie half a cell to the right.
        let slant = if y % 2 == 1 { r } else { l };
        let (mut passed, mut count) = ([0; 6], 0);
        for (x, y) in [(l, y), (r, y), (x, up), (slant, up), (x, down), (slant, down)] {
            if test(y * N + x) {
                passed[count] = y * N + x;
                count += 1;
            }
        }
        (count > 0).then(|| passed[rng.below(count)])
    }
    let mut cells: Vec<usize> = (0..N * N).collect();
    rng.shuffle(&mut cells);
    let mut birds: Vec<Bird> = cells[..FOUNDERS]
        .iter()
        .map(|&cell| Bird { cell, energy: 5.0, is_hawk: false, is_alive: true })
        .collect();
    let mut occupants: Vec<Option<usize>> = vec![None; N * N];
    for _ in 0..ticks {
        rng.shuffle(&mut birds);
        birds.iter().enumerate().for_each(|(i, bird)| occupants[bird.cell] = Some(i));
        for i in 0..birds.len() {
            if let Some(cell) = pick_beside(birds[i].cell, rng, |cell| occupants[cell].is_none()) {
                occupants.swap(birds[i].cell, cell);
                birds[i].cell = cell;
            }
            birds[i].energy += FORAGE;
            let contested = pick_beside(birds[i].cell, rng, |cell| occupants[cell].is_some());
            if let Some(j) = contested.and_then(|cell| occupants[cell]) {
                let (mine, theirs) = match (birds[i].is_hawk, birds[j].is_hawk) {
                    (false, false) => (PRIZE / 2.0, PRIZE / 2.0),
                    (true, false) => (PRIZE, 0.0),
                    (false, true) => (0.0, PRIZE),
                    (true, true) if rng.chance(0.5) => (-INJURY, PRIZE),
                    (true, true) => (PRIZE, -INJURY),
                };
                birds[i].energy += mine;
                birds[j].energy += theirs;
            }
            let me = &mut birds[i];
            if me.energy <= 0.0 || rng.chance(MORTALITY) {
                me.is_alive = false;
                occupants[me.cell] = None;
            } else if me.energy >= BREEDING_ENERGY
                && let Some(cell) = pick_beside(me.cell, rng, |cell| occupants[cell].is_none())
            {
                me.energy /= 2.0;
                let child = Bird { cell, is_hawk: me.is_hawk != rng.chance(MUTATION), ..*me };
                occupants[cell] = Some(birds.len());
                birds.push(child);
            }
        }
        birds.retain(|bird| bird.is_alive);
    }
    birds.iter().filter(|bird| bird.is_hawk).count() as f64
}

/// How far apart two partners' looks are, on average.
pub fn courtship(ticks: usize, rng: &mut Rng) -> f64 {
    const EACH_SEX: usize = 1000;
    const CHOOSINESS: f64 = 3.0;
    const PATIENCE: f64 = 50.0;
    const PARTING: f64 = 0.01;
    struct Person {
        looks: f64,
        dates: u32,
        partner: Option<usize>,
    }
    let sex = |i: usize| i / EACH_SEX;
    let accepts = |me: &Person, other: &Person, rng: &mut Rng| {
        let fussiness = CHOOSINESS * (1.0 - f64::from(me.dates) / PATIENCE).max(0.0);
        rng.chance((other.looks / 10.0).powf(fussiness))
    };
    let mut people: Vec<Person> = (0..2 * EACH_SEX)
        .map(|_| Person { looks: (1 + rng.below(10)) as f64, dates: 0, partner: None })
        .collect();
    let mut order: Vec<usize> = (0..people.len()).collect();
    let mut singles = [order[..EACH_SEX].to_vec(), order[EACH_SEX..].to_vec()];
    for _ in 0..ticks {
        rng.shuffle(&mut order);
        for &i in &order {
            if let Some(j) = people[i].partner {
                if rng.chance(PARTING) {
                    for k in [i, j] {
                        people[k].partner = None;
                        singles[sex(k)].push(k);
                    }
                }
                continue;
            }
            // The sexes are equal in number, so a single always finds a date.
            let candidates = &singles[1 - sex(i)];
            let j = candidates[rng.below(candidates.len())];
            if accepts(&people[i], &people[j], rng) && accepts(&people[j], &people[i], rng) {
                for (k, partner) in [(i, j), (j, i)] {
                    people[k].partner = Some(partner);
                    people[k].dates = 0;
                    let pool = &mut singles[sex(k)];
                    let place = pool.iter().position(|&single| single == k).expect("both were single");
                    pool.swap_remove(place);
                }
            } else {
                people[i].dates += 1;
                people[j].dates += 1;
            }
        }
    }
    let gaps: Vec<f64> = people[..EACH_SEX]
        .iter()
        .filter_map(|man| Some((man.looks - people[man.partner?].looks).abs()))
        .collect();
    gaps.iter().sum::<f64>() / gaps.len() as f64
}
