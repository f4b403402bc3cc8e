//! Splitting cells into connected patches.

use super::Lattice;
use super::tiles::Tiles;

/// The sets of these cells that are joined through neighbours, largest first.
pub fn patches(lattice: &Lattice, cells: &[u32]) -> Vec<Vec<u32>> {
    let mut is_unclaimed = Tiles::new(lattice, false);
    for &cell in cells {
        *is_unclaimed.get_mut(lattice.coordinates(cell)) = true;
    }
    let mut claim = |at| is_unclaimed.get(at) && std::mem::take(is_unclaimed.get_mut(at));

    let mut patches = Vec::new();
    for &first in cells {
        if !claim(lattice.coordinates(first)) {
            continue;
        }
        let (mut patch, mut visited) = (vec![first], 0);
        while let Some(&cell) = patch.get(visited) {
            let at = lattice.coordinates(cell);
            let neighbors = lattice.directions(at).iter().filter_map(|&step| lattice.resolve(at + step));
            patch
                .extend(neighbors.filter(|&neighbor| claim(neighbor)).map(|neighbor| lattice.cell(neighbor)));
            visited += 1;
        }
        patches.push(patch);
    }
    patches.sort_by_key(|patch| std::cmp::Reverse(patch.len()));
    patches
}
