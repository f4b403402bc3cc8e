//! The trees in sight: models when near, and billboards when far.

use faunarium::internal::{Landscape, Tree};
use glam::Vec3;

use super::{Cache, Detail, Lens, Square, bytes};
use crate::view3d::models::{Placed, TREE_MODELS, TREE_VARIANTS};

/// Shadows fall within this many metres of a point that lies ahead of the eye.
pub const SHADOW_REACH: f32 = 170.0;
/// The share of the models' range over which they give way to billboards.
const BLEND: f32 = 0.15;
/// For each kind: the greens that most are between, and the colour of the few that have turned.
const LEAVES: [[[f32; 3]; 3]; 3] = [
    [[0.27, 0.47, 0.16], [0.46, 0.60, 0.18], [0.80, 0.47, 0.16]],
    [[0.14, 0.34, 0.22], [0.24, 0.45, 0.24], [0.28, 0.44, 0.30]],
    [[0.45, 0.64, 0.22], [0.62, 0.71, 0.24], [0.92, 0.74, 0.22]],
];

#[derive(Default)]
pub struct Forest {
    /// By model, the nearest first.
    pub near: [Vec<Placed>; TREE_MODELS],
    pub far: Vec<Placed>,
    /// Those whose shadows may fall in sight.
    pub casters: Vec<Placed>,
    heights: Cache<Square, [f64; 2]>,
    pub(super) made: Cache<Square, Vec<Tree>>,
}

impl Forest {
    pub fn survey(&mut self, landscape: &Landscape, lens: &Lens, detail: &Detail) {
        self.heights.begin_survey();
        self.made.begin_survey();
        self.near.iter_mut().chain([&mut self.far, &mut self.casters]).for_each(Vec::clear);
        let (country, frustum, sun) = (&landscape.country, lens.frustum(), super::sun(Some(landscape)));
        let (range, reach) = (
            detail.tree_range * country.tree_height as f32 / 15.0,
            country.visibility.min(130.0 * country.tree_height),
        );
        let stretch = if detail.has_shadows { (1.0 / sun.z).min(4.0) } else { 0.0 };
        for square in Square::around(lens.eye.truncate(), reach, 9 * country.tree_height as u32) {
            let [low, high] = *self.heights.get(square, || square.heights(landscape));
            let casts = square.distance(lens.eye.truncate()) < f64::from(2.0 * SHADOW_REACH);
            let margin = country.tree_height * (0.5 + if casts { f64::from(stretch) } else { 0.0 });
            if !square.is_in_sight(lens, [low, high + 1.5 * country.tree_height], margin) {
                continue;
            }
            let plant = || {
                landscape.trees_within(square.corner(), square.corner() + f64::from(square.width)).collect()
            };
            for tree in self.made.get(square, plant) {
                let (offset, height) = (lens.offset(tree.foot), tree.height as f32);
                let (middle, distance) = (offset + Vec3::Z * height / 2.0, offset.length());
                if casts
                    && stretch > 0.0
                    && frustum
                        .meets_ball(middle - sun * height * stretch / 2.0, height * (0.6 + stretch / 2.0))
                {
                    self.casters.push(placed(tree, offset, 1.0));
                }
                if frustum.meets_ball(middle, 0.6 * height) && distance < reach as f32 {
                    let farness = ((distance - range) / (BLEND * range) + 1.0).clamp(0.0, 1.0);
                    self.near[model(tree)].extend((farness < 1.0).then(|| placed(tree, offset, farness)));
                    self.far.extend((farness > 0.0).then(|| placed(tree, offset, farness)));
                }
            }
        }
        for list in self.near.iter_mut().chain([&mut self.far]) {
            list.sort_unstable_by_key(|placed| Vec3::from(placed.offset).length_squared().to_bits());
        }
    }
}

fn model(tree: &Tree) -> usize {
    tree.kind * TREE_VARIANTS + (tree.lot * 1000.0) as usize % TREE_VARIANTS
}

fn placed(tree: &Tree, offset: Vec3, farness: f32) -> Placed {
    let (lot, [dark, light, turned]) = (tree.lot as f32, LEAVES[tree.kind].map(Vec3::from));
    let color =
        if lot > 0.93 { turned.lerp(light, (lot * 70.0).fract() * 0.5) } else { dark.lerp(light, lot) };
    Placed {
        offset: offset.into(),
        size: tree.height as f32,
        attitude: [lot * 400.0, 0.0, 0.0],
        phase: 0.0,
        color: bytes(color.into(), farness),
        motion: model(tree) as u32,
        effort: 0.0,
    }
}
