//! A pass over agents that are packed in blocks, which adds up a vec of each as it goes.

use super::{Crowd, LANES, ScanQuery, Vec3, across};
#[cfg(target_arch = "x86_64")]
use super::{avx2, avx512};

/// Blocks' vecs are added up in so many lanes on every processor, so it is part of a run's outcome.
pub const BLOCK: usize = 8;

/// Some agents' places, and a vec of each, by axis.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Block {
    pub places: [[f64; BLOCK]; 3],
    pub vectors: [[f64; BLOCK]; 3],
}

impl Block {
    /// A place of NaN is within no radius.
    pub const EMPTY: Self =
        Self { places: [[f64::NAN; BLOCK], [0.0; BLOCK], [0.0; BLOCK]], vectors: [[0.0; BLOCK]; 3] };
}

/// Adds those of some blocks who are within a query's limit to a crowd, without their rows.
/// Gives the sum of their vecs.
#[inline(always)]
pub fn add_up_blocks(query: &ScanQuery, blocks: &[Block], crowd: &mut Crowd) -> Vec3 {
    #[cfg(target_arch = "x86_64")]
    if avx512::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { scan_with!(avx512::add_up_blocks, query, blocks, crowd) };
    }
    #[cfg(target_arch = "x86_64")]
    if avx2::is_there() {
        // SAFETY: the processor has the instructions.
        return unsafe { scan_with!(avx2::add_up_blocks, query, blocks, crowd) };
    }
    scan_with!(self::add_up_blocks_singly, query, blocks, crowd)
}

/// With no branch, so that the compiler takes as many at a time as any processor of its kind can.
#[inline(never)]
pub(super) fn add_up_blocks_singly<const AXES: usize, const WRAPS: bool>(
    query: &ScanQuery,
    blocks: &[Block],
    crowd: &mut Crowd,
) -> Vec3 {
    let (limits, wraps) = ([query.limit, query.limit.min(crowd.inner_limit)], query.wraps());
    let (mut offsets, mut counts) = ([[[0_u64; BLOCK]; AXES]; 2], [[0_u64; BLOCK]; 2]);
    let mut vectors = [[0.0; BLOCK]; AXES];
    for block in blocks {
        for lane in 0..BLOCK {
            let apart: [f64; AXES] = std::array::from_fn(|axis| {
                let (part, (half, around)) = (block.places[axis][lane] - query.origin[axis], wraps[axis]);
                part - if WRAPS && part.abs() > half { around } else { 0.0 }
            });
            let square = apart[1..].iter().fold(apart[0] * apart[0], |sum, part| sum + part * part);
            let masks = limits.map(|limit| u64::from(square <= limit).wrapping_neg());
            for (ring, mask) in masks.into_iter().enumerate() {
                counts[ring][lane] = counts[ring][lane].wrapping_sub(mask);
                for (sums, part) in offsets[ring].iter_mut().zip(apart) {
                    sums[lane] = sums[lane].wrapping_add(crowd.scale.biased(part) & mask);
                }
            }
            for (sums, parts) in vectors.iter_mut().zip(&block.vectors) {
                sums[lane] += f64::from_bits(parts[lane].to_bits() & masks[0]);
            }
        }
    }
    let total = |lanes: [u64; BLOCK]| lanes.into_iter().fold(0, u64::wrapping_add);
    crowd.all.add(offsets[0].map(total), total(counts[0]) as usize);
    crowd.inner.add(offsets[1].map(total), total(counts[1]) as usize);
    across_blocks(vectors)
}

/// Of two axes or three.
#[inline(always)]
pub(super) fn across_blocks<const AXES: usize>(sums: [[f64; BLOCK]; AXES]) -> Vec3 {
    let total = |lanes: &[f64; BLOCK]| across(std::array::from_fn(|lane| lanes[lane] + lanes[lane + LANES]));
    Vec3::new(total(&sums[0]), total(&sums[1]), sums.get(2).map_or(0.0, total))
}
