//! Trees, grown once. Each is 1 high, and lies within the cylinder that scripts know.

use std::f32::consts::TAU;

use faunarium::model::Tree;
use glam::{Vec2, Vec3, Vec4, vec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::builder::{MeshData, Vertex, fixed, tinted};

pub const TREE_KINDS: usize = 3;
pub const TREE_VARIANTS: usize = 3;
pub const TREE_MESHES: usize = TREE_KINDS * TREE_VARIANTS;
/// The angle from each branch to the next, which spreads them evenly.
const GOLDEN_ANGLE: f32 = 2.4;

struct TreeBuilder {
    mesh: MeshData,
    rng: Xoshiro256PlusPlus,
    girth: f32,
}

pub fn tree(number: usize) -> MeshData {
    let (kind, girth) = Tree::kinds().nth(number / TREE_VARIANTS).expect("a test counts the kinds");
    let mut builder = TreeBuilder {
        mesh: MeshData::default(),
        rng: Xoshiro256PlusPlus::seed_from_u64(number as u64),
        girth: girth as f32,
    };
    match kind {
        "pine" => builder.conifer(),
        "birch" => builder.broadleaf(0.24, 0.016, fixed(0.86, 0.84, 0.78)),
        _ => builder.broadleaf(0.2, 0.042, fixed(0.38, 0.28, 0.2)),
    }
    for vertex in &mut builder.mesh.vertices {
        vertex.position =
            vertex.position.truncate().clamp_length_max(builder.girth).extend(vertex.position.z.min(1.0));
    }
    builder.mesh
}

impl TreeBuilder {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.rng.random_range(low..high)
    }

    /// It reaches below the ground, for the sake of slopes.
    fn trunk(&mut self, top: f32, radius: f32, bark: Vec4) {
        self.mesh.tube([Vec3::Z * -0.04, Vec3::Z * top], [6, 4], |up| {
            (radius * (0.45 + (1.0 - up).powi(3)), bark)
        });
    }

    /// Branches lead to points all over an egg, each with a clump of leaves.
    fn broadleaf(&mut self, bare: f32, trunk: f32, bark: Vec4) {
        const CLUMPS: u8 = 17;
        self.trunk(0.7, trunk, bark);
        let centre = Vec3::Z * (1.0 + bare) / 2.0;
        let radii = vec3(self.girth, self.girth, (1.0 - bare) / 2.0);
        for clump in (0..CLUMPS).map(f32::from) {
            let up = 1.0 - 1.85 * clump / f32::from(CLUMPS - 1);
            let direction = (Vec2::from_angle(clump * GOLDEN_ANGLE + self.between(-0.4, 0.4))
                * (1.0 - up * up).sqrt())
            .extend(up);
            let size = (0.55 * self.girth + 0.25 * radii.z) * self.between(0.42, 0.62);
            let tip = centre + direction * (radii - size * 0.9) * self.between(0.85, 1.05);
            if up < 0.1 {
                let fork = Vec3::Z * (tip.z - 0.7 * tip.truncate().length()).max(0.7 * bare);
                self.mesh.tube([fork, tip], [4, 1], |along| (trunk * (0.45 - 0.3 * along), bark));
            }
            let seed = self.between(0.0, 100.0);
            let brightness = self.between(0.88, 1.0);
            for vertex in self.mesh.ball(tip, vec3(size, size, 0.85 * size), [7, 5], tinted(1.0)) {
                let out = (vertex.position - tip).normalize_or_zero();
                vertex.position += out * size * 0.13 * (out.dot(vec3(9.1, 7.3, 11.7)) + seed).sin();
                // Leaves are lit partly as their clump and partly as the whole crown, and are darker within.
                let depth = (vertex.position - centre) / radii;
                let shade =
                    brightness * (0.42 + 0.42 * depth.length() + 0.14 * out.z + 0.08 * depth.z).min(1.0);
                *vertex = Vertex {
                    normal: (out + depth * 0.8).normalize_or(Vec3::Z),
                    ..Vertex::new(vertex.position, tinted(shade))
                };
            }
        }
    }

    /// Whorls of drooping boughs, each narrower than the one below.
    fn conifer(&mut self) {
        const WHORLS: u8 = 9;
        self.trunk(0.8, 0.018, fixed(0.36, 0.25, 0.19));
        for whorl in (0..WHORLS).map(|whorl| f32::from(whorl) / f32::from(WHORLS - 1)) {
            let foot = 0.13 + 0.74 * whorl;
            let twist = self.between(0.0, TAU);
            let reach = self.girth * (1.0 - 0.8 * whorl) * self.between(0.88, 1.0);
            let rise = 0.24 - 0.11 * whorl;
            let boughs: Vec<f32> =
                (0..16).map(|n| if n % 2 == 0 { self.between(0.88, 1.0) } else { 0.66 }).collect();
            let skirt = self.mesh.surface([16, 2], |around, up| {
                let direction = Vec2::from_angle(around * TAU + twist);
                let bough = boughs[(around * 16.0).round() as usize % 16];
                let height = foot + rise * up + 0.07 * (1.0 - bough) * (1.0 - up);
                (
                    (direction * reach * bough * (1.0 - up).powf(1.3)).extend(height),
                    tinted((0.45 + 0.55 * bough - 0.42 * up * (1.0 - whorl)).min(1.0)),
                )
            });
            for vertex in skirt.iter_mut() {
                vertex.normal = vertex.position.truncate().normalize_or_zero().extend(0.75).normalize();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_tree_has_meshes() {
        assert_eq!(Tree::kinds().count(), TREE_KINDS);
    }
}
