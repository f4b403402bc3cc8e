//! The epidemic of tests/benchmarks/networks.

use crate::random::Rng;

pub fn epidemic(ticks: usize, rng: &mut Rng) -> f64 {
    const PEOPLE: usize = 100_000;
    const LINKS: usize = 500_000;
    let mut contacts: Vec<Vec<u32>> = vec![Vec::new(); PEOPLE];
    let mut links = 0;
    while links < LINKS {
        let (first, second) = (rng.below(PEOPLE), rng.below(PEOPLE));
        if first != second && !contacts[first].contains(&(second as u32)) {
            contacts[first].push(second as u32);
            contacts[second].push(first as u32);
            links += 1;
        }
    }

    let mut is_infectious: Vec<bool> = (0..PEOPLE).map(|_| rng.chance(0.1)).collect();
    let mut order: Vec<usize> = (0..PEOPLE).collect();
    for _ in 0..ticks {
        rng.shuffle(&mut order);
        for &person in &order {
            if !is_infectious[person] {
                continue;
            }
            for &other in &contacts[person] {
                if !is_infectious[other as usize] && rng.chance(0.02) {
                    is_infectious[other as usize] = true;
                }
            }
            if rng.chance(0.1) {
                is_infectious[person] = false;
            }
        }
    }
    is_infectious.iter().filter(|&&is_ill| is_ill).count() as f64
}
