//! Each way of scanning against the plain one.

use super::blocks::*;
use super::*;
use crate::base::Stream;
use crate::space::FixedPoint;

impl Runs for (&Positions, Range<usize>) {
    fn each(&self, mut visit: impl FnMut(&Positions, Range<usize>)) {
        visit(self.0, self.1.clone());
    }
}

fn random_search(round: usize, stream: &mut Stream) -> (ScanQuery, Positions, Range<usize>) {
    let (count, is_flat) = (stream.below(150), round.is_multiple_of(2));
    // Whole numbers make ties: at the limit, at the origin, and at half the period.
    let mut part =
        || if round.is_multiple_of(5) { stream.below(10) as f64 } else { stream.between(0.0, 10.0) };
    let origin = Vec3::new(part(), part(), if is_flat { 0.0 } else { part() });
    let axes = [(); 3].map(|()| (0..count + PADDING).map(|_| part()).collect());
    let positions = Positions { axes, rows: (0..(count + PADDING) as Row).collect() };
    let period = (round % 4 < 2).then_some(Vec3::splat(10.0));
    let query = ScanQuery { origin, period, limit: [25.0, 90.0, 400.0][round / 4 % 3], asker: 7, is_flat };
    (query, positions, stream.below(count + 1)..count)
}

#[test]
fn a_crowd_comes_to_the_same_however_it_is_added_up() {
    let mut stream = Stream::from_seed(2);
    for round in 0..2000 {
        let (query, positions, among) = random_search(round, &mut stream);
        let (dimensions, inner_limit) = (if query.is_flat { 2 } else { 3 }, [9.0, 100.0][round % 7 / 6]);
        let (scale, [mut all, mut inner]) = (FixedPoint::new(20.0), <[SearchResults; 2]>::default());
        // Twice, as for two species.
        (0..2).for_each(|_| scan_singly(&query, &positions, among.clone(), &mut all));
        take_within_singly(&all, inner_limit, &mut inner);

        let check = |add_up: &dyn Fn(&mut Crowd)| {
            let mut crowd = Crowd { scale, inner_limit, ..Crowd::default() };
            (0..2).for_each(|_| add_up(&mut crowd));
            assert_eq!(crowd.rows(), all.indexes());
            for (sum, found) in [(crowd.all, &all), (crowd.inner, &inner)] {
                let total = scale.to_vec(&sum, dimensions);
                assert_eq!(total, scale.to_vec(&scale.add_up(found, dimensions), dimensions));
                assert!(total.abs_diff_eq(found.iter().map(|way| way.offset).sum(), 1e-11));
                assert_eq!(sum.count, found.len());
            }
        };
        let runs = (&positions, among.clone());
        check(&|crowd| add_up(&query, &runs, crowd));
        check(&|crowd| add_up_singly(&query, &positions, among.clone(), crowd));
        #[cfg(target_arch = "x86_64")]
        if avx2::is_there() {
            // SAFETY: the processor has the instructions.
            check(&|crowd| unsafe { scan_with!(avx2::add_up, &query, &runs, crowd) });
        }
    }
}

#[test]
fn blocks_come_to_the_crowd_that_a_search_finds() {
    let mut stream = Stream::from_seed(3);
    for round in 0..2000 {
        let (query, mut positions, among) = random_search(round, &mut stream);
        let (query, count) = (ScanQuery { asker: Row::MAX, ..query }, among.end);
        let (dimensions, inner_limit) = (if query.is_flat { 2 } else { 3 }, [9.0, 100.0][round % 7 / 6]);
        positions.axes[dimensions..].iter_mut().for_each(|axis| axis.fill(0.0));
        let vector = |at: usize| Vec3::from_array(positions.axes.each_ref().map(|axis| axis[at] / 7.0));
        let mut blocks = vec![Block::EMPTY; count.div_ceil(BLOCK)];
        for (at, axis) in (0..count).flat_map(|at| [0, 1, 2].map(|axis| (at, axis))) {
            blocks[at / BLOCK].places[axis][at % BLOCK] = positions.axes[axis][at];
            blocks[at / BLOCK].vectors[axis][at % BLOCK] = vector(at)[axis];
        }
        let new = || Crowd { scale: FixedPoint::new(20.0), inner_limit, ..Crowd::default() };
        let sums = |crowd: &Crowd| {
            [crowd.all, crowd.inner].map(|sum| (crowd.scale.to_vec(&sum, dimensions), sum.count))
        };
        let mut found = new();
        add_up_singly(&query, &positions, 0..count, &mut found);

        let check = |add_up: &dyn Fn(&mut Crowd) -> Vec3| {
            let mut crowd = new();
            let sum = add_up(&mut crowd);
            assert_eq!(sums(&crowd), sums(&found));
            assert!(sum.abs_diff_eq(found.rows().iter().map(|&row| vector(row as usize)).sum(), 1e-11));
            sum
        };
        let plain = check(&|crowd| scan_with!(self::add_up_blocks_singly, &query, &blocks, crowd));
        assert_eq!(check(&|crowd| add_up_blocks(&query, &blocks, crowd)), plain);
        #[cfg(target_arch = "x86_64")]
        if avx2::is_there() {
            // SAFETY: the processor has the instructions.
            let by_fours = check(&|crowd| unsafe { scan_with!(avx2::add_up_blocks, &query, &blocks, crowd) });
            assert_eq!(by_fours, plain);
        }
    }
}

/// It can fail only on a processor that has the vector instructions.
#[test]
fn several_at_a_time_gives_the_bits_of_one_at_a_time() {
    let mut stream = Stream::from_seed(1);
    for round in 0..2000 {
        let (query, positions, among) = random_search(round, &mut stream);
        let (count, is_flat) = (among.end, query.is_flat);
        let [mut fast, mut plain] = <[SearchResults; 2]>::default();
        scan(&query, &(&positions, among.clone()), &mut fast);
        scan_singly(&query, &positions, among.clone(), &mut plain);
        let text = |results: &SearchResults| format!("{:?}", results.iter().collect::<Vec<_>>());
        assert_eq!(text(&fast), text(&plain));
        #[cfg(target_arch = "x86_64")]
        if avx2::is_there() {
            // A processor with wider instructions would not come here otherwise.
            let mut by_fours = SearchResults::default();
            // SAFETY: the processor has the instructions.
            unsafe { scan_with!(avx2::scan, &query, &(&positions, among), &mut by_fours) };
            assert_eq!(text(&by_fours), text(&plain));
        }
        let within: Vec<_> = plain.iter().filter(|result| result.distance_squared <= 9.0).collect();
        plain.clear();
        plain.extend(within);
        let mut near = [(); 2].map(|()| SearchResults::default());
        take_within(&fast, 9.0, if is_flat { 2 } else { 3 }, &mut near[0]);
        take_within_singly(&fast, 9.0, &mut near[1]);
        near.iter().for_each(|near| assert_eq!(text(near), text(&plain)));
        #[cfg(target_arch = "x86_64")]
        if avx2::is_there() {
            let mut by_fours = SearchResults::default();
            // SAFETY: the processor has the instructions.
            unsafe { avx2::take_within::<3>(&fast, 9.0, &mut by_fours) };
            assert_eq!(text(&by_fours), text(&plain));
        }
        let rows: Vec<Row> = (0..stream.below(9)).map(|_| stream.below(count / 3 + 1) as Row).collect();
        assert_eq!(vector_sum(&positions.axes[0], 3, &rows), vector_sum_singly(&positions.axes[0], 3, &rows));
        let (all, wanted) = (positions.axes.each_ref().map(|axis| axis.as_chunks().0), [!0, !0, 0, 0]);
        assert_eq!(array_sums(all, &wanted), array_sums_singly(all, &wanted));
    }
}
