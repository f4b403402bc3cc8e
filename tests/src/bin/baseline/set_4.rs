//! Heatbugs, enzymes, team assembly, image scoring and a tumour.

use std::f64::consts::TAU;

use crate::board::{STEPS, beside, shifted};
use crate::random::Rng;

/// One of the items at random, if there are any. They are gone through twice, so as not to collect them.
fn pick<T>(mut items: impl Iterator<Item = T> + Clone, rng: &mut Rng) -> Option<T> {
    let count = items.clone().count();
    items.nth(rng.below(count))
}

/// How far a bug is from its ideal temperature, on average.
pub fn heatbugs(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 100;
    const BUGS: usize = 1000;
    const DIFFUSION: f64 = 0.9;
    const DECAY: f64 = 0.05;
    const RESTLESSNESS: f64 = 0.05;
    struct Bug {
        cell: usize,
        ideal: f64,
        output: f64,
        unhappiness: f64,
    }
    let mut cells: Vec<usize> = (0..N * N).collect();
    rng.shuffle(&mut cells);
    let mut bugs: Vec<Bug> = cells[..BUGS]
        .iter()
        .map(|&cell| Bug {
            cell,
            ideal: 10.0 + 30.0 * rng.unit(),
            output: 5.0 + 20.0 * rng.unit(),
            unhappiness: 0.0,
        })
        .collect();
    let mut is_taken = vec![false; N * N];
    bugs.iter().for_each(|bug| is_taken[bug.cell] = true);
    let mut heat = vec![0.0; N * N];
    let mut next = heat.clone();
    for _ in 0..ticks {
        for y in 0..N {
            let (up, down) = beside(y, N);
            for x in 0..N {
                let (l, r) = beside(x, N);
                let around = [(l, up), (x, up), (r, up), (l, y), (r, y), (l, down), (x, down), (r, down)];
                let mean = around.iter().map(|(x, y)| heat[y * N + x]).sum::<f64>() / 8.0;
                next[y * N + x] = (1.0 - DECAY) * ((1.0 - DIFFUSION) * heat[y * N + x] + DIFFUSION * mean);
            }
        }
        std::mem::swap(&mut heat, &mut next);
        rng.shuffle(&mut bugs);
        for me in &mut bugs {
            let around = STEPS.map(|step| shifted(me.cell, step, N));
            let lack = me.ideal - heat[me.cell];
            me.unhappiness = lack.abs();
            let mut target = if rng.chance(RESTLESSNESS) {
                around[rng.below(around.len())]
            } else {
                let appeal = |cell: usize| lack.signum() * heat[cell];
                around
                    .into_iter()
                    .fold(me.cell, |best, cell| if appeal(cell) > appeal(best) { cell } else { best })
            };
            if target != me.cell && is_taken[target] {
                target = pick(around.into_iter().filter(|&cell| !is_taken[cell]), rng).unwrap_or(me.cell);
            }
            is_taken.swap(me.cell, target);
            me.cell = target;
            heat[me.cell] += me.output;
        }
    }
    bugs.iter().map(|bug| bug.unhappiness).sum::<f64>() / BUGS as f64
}

/// The number of molecules of product.
pub fn enzymes(ticks: usize, rng: &mut Rng) -> f64 {
    const SIDE: f64 = 100.0;
    const REACH: f64 = 1.0;
    const PLOTS: usize = (SIDE / REACH) as usize;
    const ENZYMES: usize = 400;
    const SUBSTRATES: usize = 5000;
    const BINDING: f64 = 0.5;
    const RELEASE: f64 = 0.05;
    const CATALYSIS: f64 = 0.05;
    type Place = [f64; 2];
    struct Enzyme {
        place: Place,
        is_bound: bool,
    }
    struct Substrate {
        place: Place,
        is_free: bool,
    }
    let anywhere = |rng: &mut Rng| [rng.unit() * SIDE, rng.unit() * SIDE];
    let wrap = |c: f64| if (0.0..SIDE).contains(&c) { c } else { c.rem_euclid(SIDE) };
    let wander = |place: &mut Place, rng: &mut Rng| {
        let (sin, cos) = (rng.unit() * TAU).sin_cos();
        *place = [wrap(place[0] + cos), wrap(place[1] + sin)];
    };
    let apart = |a: f64, b: f64| (a - b).abs().min(SIDE - (a - b).abs());
    let squared_distance = |a: Place, b: Place| apart(a[0], b[0]).powi(2) + apart(a[1], b[1]).powi(2);
    let line = |c: f64| ((c / REACH) as usize).min(PLOTS - 1);
    let plot = |[x, y]: Place| line(y) * PLOTS + line(x);
    let mut enzymes: Vec<Enzyme> =
        (0..ENZYMES).map(|_| Enzyme { place: anywhere(rng), is_bound: false }).collect();
    let mut substrates: Vec<Substrate> =
        (0..SUBSTRATES).map(|_| Substrate { place: anywhere(rng), is_free: true }).collect();
    let mut products: Vec<Place> = Vec::new();
    let mut plots: Vec<Vec<usize>> = vec![Vec::new(); PLOTS * PLOTS];
    for _ in 0..ticks {
        enzymes.iter_mut().for_each(|enzyme| wander(&mut enzyme.place, rng));
        products.iter_mut().for_each(|place| wander(place, rng));
        plots.iter_mut().for_each(Vec::clear);
        for (i, substrate) in substrates.iter_mut().enumerate() {
            wander(&mut substrate.place, rng);
            plots[plot(substrate.place)].push(i);
        }
        rng.shuffle(&mut enzymes);
        for me in &mut enzymes {
            let home = plot(me.place);
            if !me.is_bound {
                let nearest = STEPS
                    .into_iter()
                    .chain([(0, 0)])
                    .flat_map(|step| &plots[shifted(home, step, PLOTS)])
                    .filter(|&&i| substrates[i].is_free)
                    .map(|&i| (i, squared_distance(me.place, substrates[i].place)))
                    .min_by(|a, b| a.1.total_cmp(&b.1));
                if let Some((i, squared)) = nearest
                    && squared <= REACH * REACH
                    && rng.chance(BINDING)
                {
                    substrates[i].is_free = false;
                    me.is_bound = true;
                }
            } else if rng.chance(CATALYSIS) {
                products.push(me.place);
                me.is_bound = false;
            } else if rng.chance(RELEASE) {
                plots[home].push(substrates.len());
                substrates.push(Substrate { place: me.place, is_free: true });
                me.is_bound = false;
            }
        }
        substrates.retain(|substrate| substrate.is_free);
    }
    products.len() as f64
}

/// The number of authors in the largest connected part of the network.
pub fn team_assembly(ticks: usize, rng: &mut Rng) -> f64 {
    const FOUNDERS: usize = 100;
    const TEAMS: usize = 20;
    const TEAM_SIZE: usize = 4;
    const INCUMBENCY: f64 = 0.4;
    const LOYALTY: f64 = 0.65;
    const PATIENCE: u32 = 40;
    #[derive(Clone, Default)]
    struct Author {
        idle: u32,
        coauthors: Vec<usize>,
    }
    // The retired keep their places, so that an index always means the same author.
    let mut authors = vec![Author::default(); FOUNDERS];
    let mut active: Vec<usize> = (0..FOUNDERS).collect();
    let mut team: Vec<usize> = Vec::new();
    for _ in 0..ticks {
        active.retain(|&i| {
            authors[i].idle += 1;
            let stays = authors[i].idle <= PATIENCE;
            if !stays {
                for j in std::mem::take(&mut authors[i].coauthors) {
                    authors[j].coauthors.retain(|&k| k != i);
                }
            }
            stays
        });
        for _ in 0..TEAMS {
            team.clear();
            for _ in 0..TEAM_SIZE {
                let member = if !rng.chance(INCUMBENCY) {
                    active.push(authors.len());
                    authors.push(Author::default());
                    authors.len() - 1
                } else if !team.is_empty()
                    && rng.chance(LOYALTY)
                    && let known = &authors[team[rng.below(team.len())]].coauthors
                    && let Some(&i) = pick(known.iter().filter(|i| !team.contains(i)), rng)
                {
                    i
                } else {
                    loop {
                        let i = active[rng.below(active.len())];
                        if !team.contains(&i) {
                            break i;
                        }
                    }
                };
                team.push(member);
            }
            for &i in &team {
                authors[i].idle = 0;
                for &j in &team {
                    if j != i && !authors[i].coauthors.contains(&j) {
                        authors[i].coauthors.push(j);
                    }
                }
            }
        }
    }
    let mut is_seen = vec![false; authors.len()];
    let mut largest = 0;
    for start in active {
        let (mut size, mut waiting) = (0, vec![start]);
        while let Some(i) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[i], true) {
                size += 1;
                waiting.extend(&authors[i].coauthors);
            }
        }
        largest = largest.max(size);
    }
    f64::from(largest)
}

/// The share of all meetings in which the donor helped.
pub fn image_scoring(ticks: usize, rng: &mut Rng) -> f64 {
    const PLAYERS: usize = 100;
    const ROUNDS: usize = 10;
    const ONLOOKERS: usize = 20;
    const BENEFIT: f64 = 1.0;
    const COST: f64 = 0.1;
    const MUTATION: f64 = 0.05;
    struct Player {
        threshold: i32,
        payoff: f64,
        images: [i32; PLAYERS],
    }
    let newborn = |threshold: i32| Player { threshold, payoff: 0.0, images: [0; PLAYERS] };
    let mut players: Vec<Player> = (0..PLAYERS).map(|_| newborn(rng.below(12) as i32 - 5)).collect();
    let mut order: Vec<usize> = (0..PLAYERS).collect();
    let mut witnesses = Vec::new();
    let mut gifts = 0;
    for tick in 1..=ticks {
        rng.shuffle(&mut order);
        for &donor in &order {
            // The first witness is the recipient.
            witnesses.clear();
            while witnesses.len() <= ONLOOKERS {
                let i = rng.below(PLAYERS);
                if i != donor && !witnesses.contains(&i) {
                    witnesses.push(i);
                }
            }
            let recipient = witnesses[0];
            let helps = players[donor].images[recipient] >= players[donor].threshold;
            if helps {
                players[recipient].payoff += BENEFIT;
                gifts += 1;
            } else {
                players[donor].payoff += COST;
            }
            for &i in &witnesses {
                let image = &mut players[i].images[donor];
                *image = (*image + if helps { 1 } else { -1 }).clamp(-5, 5);
            }
        }
        if tick % ROUNDS == 0 {
            let mut total = 0.0;
            let running_totals: Vec<f64> = players
                .iter()
                .map(|player| {
                    total += player.payoff;
                    total
                })
                .collect();
            players = (0..PLAYERS)
                .map(|_| {
                    let draw = rng.unit() * total;
                    let mut threshold = players[running_totals.partition_point(|&sum| sum <= draw)].threshold;
                    if rng.chance(MUTATION) {
                        // Any of the other eleven, from -5 to 6.
                        let other = rng.below(11) as i32 - 5;
                        threshold = other + i32::from(other >= threshold);
                    }
                    newborn(threshold)
                })
                .collect();
        }
    }
    f64::from(gifts) / (ticks * PLAYERS) as f64
}

/// The number of cancer cells.
pub fn tumour(ticks: usize, rng: &mut Rng) -> f64 {
    const N: usize = 200;
    const FOUNDERS: usize = 25;
    const MARGIN: usize = 60;
    const DIVISION: f64 = 0.25;
    const SYMMETRY: f64 = 0.1;
    const MIGRATION: f64 = 0.6;
    const DEATH: f64 = 0.02;
    const DIVISIONS: u32 = 10;
    #[derive(Clone, Copy)]
    enum Kind {
        Stem,
        Progenitor { divisions_left: u32 },
    }
    struct Cancer {
        x: usize,
        y: usize,
        kind: Kind,
    }
    let mut is_taken = vec![[false; N]; N];
    let mut cancers = Vec::new();
    while cancers.len() < FOUNDERS {
        let [x, y] = [(); 2].map(|()| MARGIN + rng.below(N - 2 * MARGIN));
        if !is_taken[y][x] {
            is_taken[y][x] = true;
            cancers.push(Cancer { x, y, kind: Kind::Stem });
        }
    }
    let (mut spaces, mut daughters) = (Vec::new(), Vec::new());
    for _ in 0..ticks {
        rng.shuffle(&mut cancers);
        cancers.retain_mut(|me| {
            spaces.clear();
            for (dx, dy) in STEPS {
                let (x, y) = (me.x.wrapping_add_signed(dx as isize), me.y.wrapping_add_signed(dy as isize));
                if x < N && y < N && !is_taken[y][x] {
                    spaces.push((x, y));
                }
            }
            if spaces.is_empty() {
                return true;
            }
            let (x, y) = spaces[rng.below(spaces.len())];
            let divides = rng.chance(DIVISION);
            if let Kind::Progenitor { divisions_left } = me.kind
                && (rng.chance(DEATH) || divides && divisions_left == 0)
            {
                is_taken[me.y][me.x] = false;
                return false;
            }
            if divides {
                let kind = match &mut me.kind {
                    Kind::Stem if rng.chance(SYMMETRY) => Kind::Stem,
                    Kind::Stem => Kind::Progenitor { divisions_left: DIVISIONS },
                    Kind::Progenitor { divisions_left } => {
                        *divisions_left -= 1;
                        me.kind
                    }
                };
                is_taken[y][x] = true;
                daughters.push(Cancer { x, y, kind });
            } else if rng.chance(MIGRATION) {
                is_taken[me.y][me.x] = false;
                is_taken[y][x] = true;
                (me.x, me.y) = (x, y);
            }
            true
        });
        cancers.append(&mut daughters);
    }
    cancers.len() as f64
}
