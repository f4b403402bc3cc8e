//! Life, Gray-Scott, Axelrod, an epidemic on a network, Wright-Fisher, foragers and territories.

use std::f64::consts::TAU;
use std::mem::swap;

use crate::board::{STEPS, beside};
use crate::random::Rng;

/// The share of cells that are alive.
pub fn life(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 500;
    let mut grid: Vec<[u8; N]> = (0..N).map(|_| std::array::from_fn(|_| u8::from(rng.chance(0.3)))).collect();
    let mut next = grid.clone();
    for _ in 0..ticks {
        for (y, out) in next.iter_mut().enumerate() {
            let (up, down) = beside(y, N);
            let (above, row, below) = (&grid[up], &grid[y], &grid[down]);
            let rule = |l: usize, x: usize, r: usize| {
                let count = above[l] + above[x] + above[r] + row[l] + row[r] + below[l] + below[x] + below[r];
                u8::from(count == 3) | (u8::from(count == 2) & row[x])
            };
            // Only the two ends of a row wrap.
            out[0] = rule(N - 1, 0, 1);
            #[expect(clippy::needless_range_loop, reason = "a baseline stays as it was written")]
            for x in 1..N - 1 {
                out[x] = rule(x - 1, x, x + 1);
            }
            out[N - 1] = rule(N - 2, N - 1, 0);
        }
        swap(&mut grid, &mut next);
    }
    grid.iter().flatten().filter(|&&cell| cell == 1).count() as f64 / (N * N) as f64
}

/// The mean concentration of V.
pub fn gray_scott(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 256;
    const DIFFUSION_U: f64 = 0.16;
    const DIFFUSION_V: f64 = 0.08;
    const FEED: f64 = 0.035;
    const KILL: f64 = 0.06;
    let mut u = vec![[1.0; N]; N];
    let mut v: Vec<[f64; N]> = (0..N).map(|_| std::array::from_fn(|_| 0.02 * rng.unit())).collect();
    for y in 108..148 {
        for x in 108..148 {
            u[y][x] = 0.5;
            v[y][x] += 0.25;
        }
    }
    let (mut next_u, mut next_v) = (u.clone(), v.clone());
    for _ in 0..ticks {
        for y in 0..N {
            let (up, down) = beside(y, N);
            let (us, vs) = ([&u[up], &u[y], &u[down]], [&v[up], &v[y], &v[down]]);
            let rule = |l: usize, x: usize, r: usize| {
                let laplacian = |[above, row, below]: [&[f64; N]; 3]| {
                    above[x] + row[l] + row[r] + below[x] - 4.0 * row[x]
                };
                let (a, b) = (us[1][x], vs[1][x]);
                let reaction = a * b * b;
                (
                    a + DIFFUSION_U * laplacian(us) - reaction + FEED * (1.0 - a),
                    b + DIFFUSION_V * laplacian(vs) + reaction - (FEED + KILL) * b,
                )
            };
            // Only the two ends of a row wrap.
            let (out_u, out_v) = (&mut next_u[y], &mut next_v[y]);
            (out_u[0], out_v[0]) = rule(N - 1, 0, 1);
            for x in 1..N - 1 {
                (out_u[x], out_v[x]) = rule(x - 1, x, x + 1);
            }
            (out_u[N - 1], out_v[N - 1]) = rule(N - 2, N - 1, 0);
        }
        swap(&mut u, &mut next_u);
        swap(&mut v, &mut next_v);
    }
    v.iter().flatten().sum::<f64>() / (N * N) as f64
}

/// The share of features that two neighbours have in common.
pub fn axelrod(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 100;
    const FEATURES: usize = 5;
    const TRAITS: usize = 10;
    let neighbors = |i: usize| {
        let (x, y) = (i % N, i / N);
        let ((l, r), (up, down)) = (beside(x, N), beside(y, N));
        [up * N + x, y * N + l, y * N + r, down * N + x]
    };
    let shared = |a: &[u8; FEATURES], b: &[u8; FEATURES]| a.iter().zip(b).filter(|(a, b)| a == b).count();
    let mut cultures: Vec<[u8; FEATURES]> =
        (0..N * N).map(|_| std::array::from_fn(|_| rng.below(TRAITS) as u8)).collect();
    let mut order: Vec<usize> = (0..N * N).collect();
    for _ in 0..ticks {
        rng.shuffle(&mut order);
        for &i in &order {
            let other = cultures[neighbors(i)[rng.below(4)]];
            let me = &mut cultures[i];
            let alike = shared(me, &other);
            if alike < FEATURES && rng.chance(alike as f64 / FEATURES as f64) {
                let mut different = (0..FEATURES).filter(|&f| me[f] != other[f]);
                if let Some(feature) = different.nth(rng.below(FEATURES - alike)) {
                    me[feature] = other[feature];
                }
            }
        }
    }
    let total: usize =
        (0..N * N).flat_map(|i| neighbors(i).map(|j| shared(&cultures[i], &cultures[j]))).sum();
    total as f64 / (N * N * 4 * FEATURES) as f64
}

/// The share of people who have ever been infected.
pub fn network_sir(ticks: usize, rng: &mut Rng) -> f64 {
    const PEOPLE: usize = 20_000;
    const MEAN_CONTACTS: usize = 10;
    const FIRST_CASES: usize = 100;
    const TRANSMISSION: f64 = 0.05;
    const RECOVERY: f64 = 0.2;
    #[derive(Clone, Copy, PartialEq)]
    enum Status {
        Susceptible,
        Infected,
        Recovered,
    }
    let mut contacts = vec![Vec::new(); PEOPLE];
    for _ in 0..PEOPLE * MEAN_CONTACTS / 2 {
        let (a, b) = (rng.below(PEOPLE), rng.below(PEOPLE));
        if a != b {
            contacts[a].push(b);
            contacts[b].push(a);
        }
    }
    let mut status = vec![Status::Susceptible; PEOPLE];
    status[..FIRST_CASES].fill(Status::Infected);
    let mut order: Vec<usize> = (0..PEOPLE).collect();
    for _ in 0..ticks {
        rng.shuffle(&mut order);
        for &i in &order {
            let mut infects = |&j: &usize| status[j] == Status::Infected && rng.chance(TRANSMISSION);
            if status[i] == Status::Susceptible && contacts[i].iter().any(&mut infects) {
                status[i] = Status::Infected;
            } else if status[i] == Status::Infected && rng.chance(RECOVERY) {
                status[i] = Status::Recovered;
            }
        }
    }
    status.iter().filter(|&&s| s != Status::Susceptible).count() as f64 / PEOPLE as f64
}

/// The mean fitness of the last generation.
pub fn wright_fisher(ticks: usize, rng: &mut Rng) -> f64 {
    const SIZE: usize = 2000;
    const MUTATION_RATE: f64 = 0.3;
    const SELECTION: f64 = 0.2;
    let fitness = |mutations: i32| (1.0 - SELECTION).powi(mutations);
    let mut population = vec![0; SIZE];
    let mut children = population.clone();
    let mut cumulative = vec![0.0; SIZE];
    for _ in 0..ticks {
        let mut total = 0.0;
        for (sum, &mutations) in cumulative.iter_mut().zip(&population) {
            total += fitness(mutations);
            *sum = total;
        }
        for child in &mut children {
            let draw = rng.unit() * total;
            let parent = cumulative.partition_point(|&sum| sum < draw);
            *child = population[parent] + i32::from(rng.chance(MUTATION_RATE));
        }
        swap(&mut population, &mut children);
    }
    population.into_iter().map(fitness).sum::<f64>() / SIZE as f64
}

/// The mean quality of the habitat where the foragers stand.
pub fn foragers(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 200;
    const SIDE: f64 = N as f64;
    const FORAGERS: usize = 5000;
    const CANDIDATES: usize = 10;
    const MEAN_STEP: f64 = 2.0;
    const TURNING: f64 = 0.8;
    const PREFERENCE: f64 = 3.0;
    #[derive(Clone, Copy)]
    struct Pose {
        x: f64,
        y: f64,
        heading: f64,
    }
    let wrap = |c: f64| {
        if (0.0..SIDE).contains(&c) { c } else { c.rem_euclid(SIDE) }
    };
    let habitat: Vec<f64> = (0..N * N).map(|_| rng.unit()).collect();
    let quality = |at: &Pose| habitat[(at.y as usize).min(N - 1) * N + (at.x as usize).min(N - 1)];
    let mut foragers: Vec<Pose> = (0..FORAGERS)
        .map(|_| Pose { x: rng.unit() * SIDE, y: rng.unit() * SIDE, heading: rng.unit() * TAU })
        .collect();
    for _ in 0..ticks {
        // Foragers do not affect each other, so their order does not matter.
        for me in &mut foragers {
            let mut total = 0.0;
            let candidates: [(Pose, f64); CANDIDATES] = std::array::from_fn(|_| {
                let heading = me.heading + TURNING * rng.normal();
                let length = -MEAN_STEP * (1.0 - rng.unit()).ln();
                let (sin, cos) = heading.sin_cos();
                let pose = Pose { x: wrap(me.x + length * cos), y: wrap(me.y + length * sin), heading };
                total += (PREFERENCE * quality(&pose)).exp();
                (pose, total)
            });
            let draw = rng.unit() * total;
            *me = candidates[candidates.partition_point(|&(_, sum)| sum < draw)].0;
        }
    }
    foragers.iter().map(quality).sum::<f64>() / FORAGERS as f64
}

/// The share of the land that someone claims.
pub fn territories(ticks: usize, rng: &mut Rng) -> f64 {
    const N: i32 = 150;
    const ANIMALS: usize = 2000;
    const GROWTH: f64 = 0.05;
    const FADING: f64 = 0.1;
    const SIGHT: i32 = 2;
    const BITE: f64 = 0.5;
    struct Cell {
        food: f64,
        scent: f64,
        owner: Option<usize>,
    }
    struct Animal {
        at: (i32, i32),
        strength: f64,
        eaten: f64,
    }
    let shift = |(x, y): (i32, i32), (dx, dy): (i32, i32)| ((x + dx).rem_euclid(N), (y + dy).rem_euclid(N));
    let index = |(x, y): (i32, i32)| (y * N + x) as usize;
    let mut cells: Vec<Cell> =
        (0..N * N).map(|_| Cell { food: 0.2 + 0.8 * rng.unit(), scent: 0.0, owner: None }).collect();
    let mut animals: Vec<Animal> = (0..ANIMALS)
        .map(|_| Animal {
            at: (rng.below(N as usize) as i32, rng.below(N as usize) as i32),
            strength: rng.unit(),
            eaten: 0.0,
        })
        .collect();
    let mut occupants = vec![Vec::new(); cells.len()];
    for (i, animal) in animals.iter().enumerate() {
        occupants[index(animal.at)].push(i);
    }
    let mut order: Vec<usize> = (0..ANIMALS).collect();
    for _ in 0..ticks {
        for cell in &mut cells {
            cell.food += GROWTH * cell.food * (1.0 - cell.food);
            cell.scent *= 1.0 - FADING;
            if cell.scent < 0.2 {
                cell.owner = None;
            }
        }
        rng.shuffle(&mut order);
        for &i in &order {
            let from = animals[i].at;
            // The step away from the strongest rival in sight.
            let (mut strongest, mut away) = (animals[i].strength, None);
            for dy in -SIGHT..=SIGHT {
                for dx in -SIGHT..=SIGHT {
                    for &j in &occupants[index(shift(from, (dx, dy)))] {
                        if animals[j].strength > strongest {
                            strongest = animals[j].strength;
                            away = Some((-dx.signum(), -dy.signum()));
                        }
                    }
                }
            }
            let to = match away {
                Some((0, 0)) => shift(from, STEPS[rng.below(8)]),
                Some(step) => shift(from, step),
                None => STEPS
                    .iter()
                    .map(|&step| shift(from, step))
                    .filter(|&at| cells[index(at)].owner.is_none_or(|owner| owner == i))
                    .max_by(|&a, &b| cells[index(a)].food.total_cmp(&cells[index(b)].food))
                    .unwrap_or(from),
            };
            occupants[index(from)].retain(|&j| j != i);
            occupants[index(to)].push(i);
            let (me, here) = (&mut animals[i], &mut cells[index(to)]);
            let meal = here.food * BITE;
            me.at = to;
            me.eaten += meal;
            *here = Cell { food: here.food - meal, scent: 1.0, owner: Some(i) };
        }
    }
    cells.iter().filter(|cell| cell.owner.is_some()).count() as f64 / cells.len() as f64
}
