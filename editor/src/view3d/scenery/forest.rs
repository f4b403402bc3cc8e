//! The trees in sight: meshes when near, and billboards when far.

use faunarium::model::{Landscape, Tree};
use glam::Vec3;

use super::cache::Cache;
use super::light::{rgba8, sun_direction};
use super::square::Square;
use crate::gpu::Detail;
use crate::view3d::camera::PerspectiveCamera;
use crate::view3d::meshes::{MeshInstance, TREE_KINDS, TREE_MESHES, TREE_VARIANTS};

/// Shadows fall within this many metres of a point that lies ahead of the eye.
pub const SHADOW_REACH: f32 = 170.0;
/// The share of the meshes' range over which they give way to billboards.
const BLEND: f32 = 0.15;
/// For each kind: the greens that most are between, and the colour of the few that have turned.
const LEAVES: [[[f32; 3]; 3]; TREE_KINDS] = [
    [[0.27, 0.47, 0.16], [0.46, 0.60, 0.18], [0.80, 0.47, 0.16]],
    [[0.14, 0.34, 0.22], [0.24, 0.45, 0.24], [0.28, 0.44, 0.30]],
    [[0.45, 0.64, 0.22], [0.62, 0.71, 0.24], [0.92, 0.74, 0.22]],
];

#[derive(Default)]
pub struct Forest {
    /// By mesh, the nearest first.
    pub near: [Vec<MeshInstance>; TREE_MESHES],
    pub far: Vec<MeshInstance>,
    /// Those whose shadows may fall in sight.
    pub casters: Vec<MeshInstance>,
    heights: Cache<Square, [f64; 2]>,
    pub(super) generated: Cache<Square, Vec<Tree>>,
}

impl Forest {
    pub fn update(&mut self, landscape: &Landscape, camera: &PerspectiveCamera, detail: &Detail) {
        self.heights.begin_frame();
        self.generated.begin_frame();
        self.near.iter_mut().chain([&mut self.far, &mut self.casters]).for_each(Vec::clear);

        let params = landscape.params();
        let frustum = camera.frustum();
        let sun = sun_direction(Some(landscape));
        let range = detail.tree_range * params.tree_height as f32 / 15.0;
        let reach = params.visibility.min(130.0 * params.tree_height);
        let stretch = if detail.has_shadows { (1.0 / sun.z).min(4.0) } else { 0.0 };

        for square in Square::around(camera.eye.truncate(), reach, 9 * params.tree_height as u32) {
            let [low, high] = *self.heights.get(square, || square.heights(landscape));
            let casts = square.distance(camera.eye.truncate()) < f64::from(2.0 * SHADOW_REACH);
            let margin = params.tree_height * (0.5 + if casts { f64::from(stretch) } else { 0.0 });
            if !square.is_in_sight(camera, [low, high + 1.5 * params.tree_height], margin) {
                continue;
            }

            let plant = || {
                let far_corner = square.corner() + f64::from(square.width);
                landscape.trees_within(square.corner().into(), far_corner.into()).collect()
            };
            for tree in self.generated.get(square, plant) {
                let offset = camera.offset(tree.foot.into());
                let height = tree.height as f32;
                let middle = offset + Vec3::Z * height / 2.0;
                let distance = offset.length();
                if casts
                    && stretch > 0.0
                    && frustum
                        .meets_ball(middle - sun * height * stretch / 2.0, height * (0.6 + stretch / 2.0))
                {
                    self.casters.push(instance(tree, offset, 1.0));
                }
                if frustum.meets_ball(middle, 0.6 * height) && distance < reach as f32 {
                    let billboard_share = ((distance - range) / (BLEND * range) + 1.0).clamp(0.0, 1.0);
                    let instance = instance(tree, offset, billboard_share);
                    if billboard_share < 1.0 {
                        self.near[mesh_number(tree)].push(instance);
                    }
                    if billboard_share > 0.0 {
                        self.far.push(instance);
                    }
                }
            }
        }

        for list in self.near.iter_mut().chain([&mut self.far]) {
            list.sort_unstable_by_key(|instance| Vec3::from(instance.offset).length_squared().to_bits());
        }
    }
}

fn mesh_number(tree: &Tree) -> usize {
    tree.kind * TREE_VARIANTS + (tree.variation * 1000.0) as usize % TREE_VARIANTS
}

fn instance(tree: &Tree, offset: Vec3, billboard_share: f32) -> MeshInstance {
    let variation = tree.variation as f32;
    let [dark, light, turned] = LEAVES[tree.kind].map(Vec3::from);
    let color = if variation > 0.93 {
        turned.lerp(light, (variation * 70.0).fract() * 0.5)
    } else {
        dark.lerp(light, variation)
    };
    MeshInstance {
        offset: offset.into(),
        size: tree.height as f32,
        attitude: [variation * 400.0, 0.0, 0.0],
        phase: 0.0,
        color: rgba8(color.into(), billboard_share),
        motion: mesh_number(tree) as u32,
        effort: 0.0,
    }
}
