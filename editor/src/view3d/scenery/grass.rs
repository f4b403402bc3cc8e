//! Tufts of grass near the eye. Each has a range of its own, towards which it sinks into the ground.

use bytemuck::{Pod, Zeroable};
use faunarium::model::Landscape;
use glam::{DVec2, Vec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::cache::Cache;
use super::light::rgba8;
use super::square::Square;
use crate::gpu::Detail;
use crate::view3d::camera::PerspectiveCamera;

const PATCH: u32 = 8;
const TUFTS: usize = 420;
const TALLEST: f64 = 1.3;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Tuft {
    /// From its patch's corner at height 0, or once it is in sight, from the eye.
    pub root: [f32; 3],
    pub height: f32,
    /// The ground's colour, and a random number that shapes it.
    pub ground: [u8; 4],
    /// Its flower's colour, and whether it has one.
    pub flower: [u8; 4],
    /// Its range, as a share of the whole.
    pub range: f32,
}

#[derive(Default)]
pub struct Grass {
    pub tufts: Vec<Tuft>,
    heights: Cache<Square, [f64; 2]>,
    /// In each, those with the longest range first.
    pub(super) generated: Cache<Square, Vec<Tuft>>,
}

impl Grass {
    pub fn update(&mut self, landscape: &Landscape, camera: &PerspectiveCamera, detail: &Detail) {
        self.heights.begin_frame();
        self.generated.begin_frame();
        self.tufts.clear();
        let eye = camera.eye.truncate();
        let range = f64::from(detail.grass_range);
        let mut patches: Vec<Square> =
            Square::around(eye, range, PATCH).filter(|_| landscape.params().grass > 0.0).collect();
        patches.sort_by_key(|patch| patch.distance(eye) as u32);
        for patch in patches {
            let [low, high] = *self.heights.get(patch, || patch.heights(landscape));
            let distance = patch.distance(eye).hypot(camera.eye.z - camera.eye.z.clamp(low, high + TALLEST));
            if distance < range && patch.is_in_sight(camera, [low, high + TALLEST], 0.5) {
                let corner = camera.offset(patch.corner().extend(0.0));
                let tufts = self.generated.get(patch, || grow(landscape, patch)).iter();
                let tufts = tufts.take_while(|tuft| f64::from(tuft.range) * range > distance);
                self.tufts.extend(
                    tufts.map(|tuft| Tuft { root: (corner + Vec3::from(tuft.root)).into(), ..*tuft }),
                );
            }
        }
    }
}

fn grow(landscape: &Landscape, patch: Square) -> Vec<Tuft> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64((patch.index.x as u64) << 32 ^ patch.index.y as u64);
    // Cover changes slowly, so it is worked out for each square of two metres.
    let cover = |n: u32| {
        let at = patch.corner() + DVec2::new((n % 4).into(), (n / 4).into()) * 2.0 + 1.0;
        let steepness = DVec2::from(landscape.slope(at.into())).length();
        landscape.cover(at.into(), landscape.land(at.into()), steepness)
    };
    let covers: Vec<_> = (0..16).map(cover).collect();
    let tuft = |rank: usize| {
        let within = DVec2::new(rng.random(), rng.random()) * f64::from(PATCH);
        let cover = covers[within.x as usize / 2 + 4 * (within.y as usize / 2)];
        let blooms = rng.random::<f32>() < cover.bloom;
        (rng.random::<f32>() < cover.grass).then(|| Tuft {
            root: within.extend(landscape.land((patch.corner() + within).into()) - 0.05).as_vec3().into(),
            height: (0.6 + 0.45 * cover.hay) * rng.random_range(0.6..1.2),
            ground: rgba8(cover.color, rng.random::<f32>()),
            flower: rgba8(cover.flower, u8::from(blooms).into()),
            range: 1.0 - 0.75 * (rank as f32 / TUFTS as f32).sqrt(),
        })
    };
    (0..TUFTS).filter_map(tuft).collect()
}
