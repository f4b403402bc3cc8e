//! Traffic, the prisoner's dilemma, a market, slime and woodland.

use std::f64::consts::TAU;

use crate::board::{STEPS, beside};
use crate::random::Rng;

/// The mean speed.
pub fn traffic(ticks: usize, rng: &mut Rng) -> f64 {
    const LENGTH: usize = 2000;
    const LANES: usize = 20;
    const CARS: usize = 8000;
    const TOP_SPEED: usize = 5;
    const DAWDLING: f64 = 0.3;
    struct Car {
        lane: usize,
        x: usize,
        speed: usize,
    }
    let mut places: Vec<usize> = (0..LENGTH * LANES).collect();
    rng.shuffle(&mut places);
    let mut cars: Vec<Car> = places[..CARS]
        .iter()
        .map(|place| Car { lane: place / LENGTH, x: place % LENGTH, speed: 0 })
        .collect();
    let mut is_taken = vec![[false; LENGTH]; LANES];
    cars.iter().for_each(|car| is_taken[car.lane][car.x] = true);
    for _ in 0..ticks {
        rng.shuffle(&mut cars);
        for car in &mut cars {
            let lane = &mut is_taken[car.lane];
            let wanted = TOP_SPEED.min(car.speed + 1);
            car.speed = (1..=wanted).take_while(|ahead| !lane[(car.x + ahead) % LENGTH]).count();
            if car.speed > 0 && rng.chance(DAWDLING) {
                car.speed -= 1;
            }
            lane[car.x] = false;
            car.x = (car.x + car.speed) % LENGTH;
            lane[car.x] = true;
        }
    }
    cars.iter().map(|car| car.speed).sum::<usize>() as f64 / CARS as f64
}

/// The mean payoff.
pub fn dilemma(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 100;
    const TEMPTATION: f64 = 1.35;
    let neighbors = |i: usize| {
        let (x, y) = (i % N, i / N);
        let ((l, r), (up, down)) = (beside(x, N), beside(y, N));
        [(l, up), (x, up), (r, up), (l, y), (r, y), (l, down), (x, down), (r, down)].map(|(x, y)| y * N + x)
    };
    let mut cooperates: Vec<bool> = (0..N * N).map(|_| !rng.chance(0.2)).collect();
    let mut payoffs = vec![0.0; N * N];
    for _ in 0..ticks {
        for (i, payoff) in payoffs.iter_mut().enumerate() {
            let gain = if cooperates[i] { 1.0 } else { TEMPTATION };
            *payoff = neighbors(i).into_iter().filter(|&j| cooperates[j]).map(|_| gain).sum();
        }
        let played = cooperates.clone();
        for (i, cooperates) in cooperates.iter_mut().enumerate() {
            let better = |best: usize, j: usize| if payoffs[j] > payoffs[best] { j } else { best };
            *cooperates = played[neighbors(i).into_iter().fold(i, better)];
        }
    }
    payoffs.iter().sum::<f64>() / (N * N) as f64
}

/// The share of buyers who went back to yesterday's seller.
pub fn market(ticks: usize, rng: &mut Rng) -> f64 {
    const SELLERS: usize = 20;
    const BUYERS: usize = 3000;
    const CATCH: u32 = 200;
    const KEENNESS: f64 = 0.8;
    const FORGETTING: f64 = 0.1;
    #[derive(Clone, Default)]
    struct Buyer {
        liking: [f64; SELLERS],
        last: Option<usize>,
        is_loyal: bool,
    }
    let quality: [f64; SELLERS] = std::array::from_fn(|_| 0.8 + 0.4 * rng.unit());
    let mut buyers = vec![Buyer::default(); BUYERS];
    let mut order: Vec<usize> = (0..BUYERS).collect();
    for _ in 0..ticks {
        let mut stock = [CATCH; SELLERS];
        rng.shuffle(&mut order);
        for &i in &order {
            let me = &mut buyers[i];
            let mut total = 0.0;
            let sums = me.liking.map(|liking| {
                total += (KEENNESS * liking).exp();
                total
            });
            let draw = rng.unit() * total;
            let seller = sums.partition_point(|&sum| sum < draw);
            me.liking.iter_mut().for_each(|liking| *liking *= 1.0 - FORGETTING);
            if stock[seller] > 0 {
                stock[seller] -= 1;
                me.liking[seller] += quality[seller];
            }
            me.is_loyal = me.last.replace(seller) == Some(seller);
        }
    }
    buyers.iter().filter(|buyer| buyer.is_loyal).count() as f64 / BUYERS as f64
}

/// The mean strength of the trail where the particles stand.
pub fn slime(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 200;
    const SIDE: f64 = N as f64;
    const PARTICLES: usize = 10_000;
    const REACH: f64 = 5.0;
    const SPREAD: f64 = 0.5;
    const TURN: f64 = 0.6;
    const DIFFUSION: f64 = 0.5;
    const DECAY: f64 = 0.1;
    struct Particle {
        at: (f64, f64),
        heading: f64,
        scent: f64,
    }
    let wrap = |c: f64| if (0.0..SIDE).contains(&c) { c } else { c.rem_euclid(SIDE) };
    let ahead = |(x, y): (f64, f64), heading: f64, length: f64| {
        let (sin, cos) = heading.sin_cos();
        (wrap(x + length * cos), wrap(y + length * sin))
    };
    let cell = |(x, y): (f64, f64)| (y as usize).min(N - 1) * N + (x as usize).min(N - 1);
    let mut particles: Vec<Particle> = (0..PARTICLES)
        .map(|_| Particle {
            at: (rng.unit() * SIDE, rng.unit() * SIDE),
            heading: rng.unit() * TAU,
            scent: 0.0,
        })
        .collect();
    let (mut trail, mut faded) = (vec![0.0; N * N], vec![0.0; N * N]);
    for _ in 0..ticks {
        faded.iter_mut().zip(&trail).for_each(|(faded, trail)| *faded = trail * (1.0 - DECAY));
        for y in 0..N {
            let (up, down) = beside(y, N);
            let [above, row, below] = [up, y, down].map(|y| &faded[y * N..][..N]);
            for x in 0..N {
                let (l, r) = beside(x, N);
                let around =
                    above[l] + above[x] + above[r] + row[l] + row[r] + below[l] + below[x] + below[r];
                trail[y * N + x] = row[x] * (1.0 - DIFFUSION) + around * DIFFUSION / 8.0;
            }
        }
        rng.shuffle(&mut particles);
        for me in &mut particles {
            let [left, middle, right] =
                [-SPREAD, 0.0, SPREAD].map(|angle| trail[cell(ahead(me.at, me.heading + angle, REACH))]);
            if left > middle && left > right {
                me.heading -= TURN;
            } else if right > middle && right > left {
                me.heading += TURN;
            }
            me.at = ahead(me.at, me.heading, 1.0);
            me.scent = trail[cell(me.at)];
            trail[cell(me.at)] += 1.0;
        }
    }
    particles.iter().map(|particle| particle.scent).sum::<f64>() / PARTICLES as f64
}

/// The trees' mean girth.
pub fn woodland(ticks: usize, rng: &mut Rng) -> f64 {
    const SIDE: f64 = 200.0;
    const REACH: f64 = 4.0;
    const PLOTS: i32 = (SIDE / REACH) as i32;
    const FOUNDERS: usize = 4000;
    const GROWTH: f64 = 0.5;
    const LARGEST: f64 = 10.0;
    const SEEDING: f64 = 0.2;
    const DISPERSAL: f64 = 6.0;
    #[derive(Clone, Copy)]
    struct Tree {
        x: f64,
        y: f64,
        girth: f64,
        is_alive: bool,
    }
    let seedling =
        |x: f64, y: f64| Tree { x: x.rem_euclid(SIDE), y: y.rem_euclid(SIDE), girth: 1.0, is_alive: true };
    let plot = |tree: &Tree, (dx, dy): (i32, i32)| {
        let line = |c: f64, step: i32| ((c / REACH) as i32 + step).rem_euclid(PLOTS);
        (line(tree.y, dy) * PLOTS + line(tree.x, dx)) as usize
    };
    let apart = |a: f64, b: f64| (a - b).abs().min(SIDE - (a - b).abs());
    let mut trees: Vec<Tree> =
        (0..FOUNDERS).map(|_| seedling(rng.unit() * SIDE, rng.unit() * SIDE)).collect();
    let mut plots = vec![Vec::new(); (PLOTS * PLOTS) as usize];
    for _ in 0..ticks {
        rng.shuffle(&mut trees);
        plots.iter_mut().for_each(Vec::clear);
        trees.iter().enumerate().for_each(|(i, tree)| plots[plot(tree, (0, 0))].push(i));
        for i in 0..trees.len() {
            let (me, mut shade) = (trees[i], 0.0);
            for &j in STEPS.into_iter().chain([(0, 0)]).flat_map(|step| &plots[plot(&me, step)]) {
                let other = &trees[j];
                let squared = apart(me.x, other.x).powi(2) + apart(me.y, other.y).powi(2);
                if squared <= REACH * REACH && j != i && other.is_alive && other.girth >= me.girth {
                    shade += other.girth / (1.0 + squared.sqrt());
                }
            }
            trees[i].girth += GROWTH * (1.0 - me.girth / LARGEST) / (1.0 + shade / 10.0);
            if rng.chance(0.01 + shade / 150.0) {
                trees[i].is_alive = false;
            } else if trees[i].girth > 3.0 && rng.chance(SEEDING) {
                let child = seedling(me.x + DISPERSAL * rng.normal(), me.y + DISPERSAL * rng.normal());
                plots[plot(&child, (0, 0))].push(trees.len());
                trees.push(child);
            }
        }
        trees.retain(|tree| tree.is_alive);
    }
    trees.iter().map(|tree| tree.girth).sum::<f64>() / trees.len() as f64
}
