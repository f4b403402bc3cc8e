//! Tiles of ground, which double in width with distance.
//!
//! Towards the far end of its range, each tile's heights slide to those of the next coarser one. So
//! nothing pops, and where two sizes meet, their edges are the same line.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use faunarium::model::Landscape;
use glam::{DVec2, I64Vec2, Vec3};

use super::cache::Cache;
use super::light::rgba8;
use super::square::Square;
use crate::gpu::Detail;
use crate::view3d::camera::PerspectiveCamera;

const FINEST: u32 = 32;
const QUADS: usize = 16;
/// One ring of vertices hangs below the edge, and hides the specks that rounding leaves there.
const SIDE: usize = QUADS + 3;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct TerrainVertex {
    /// From the tile's corner: x, y, the land's height, and that height in the coarser tile.
    pub position: [f32; 4],
    /// The slope in x and y, then the same in the coarser tile.
    pub slope: [f32; 4],
    pub color: [u8; 4],
}

pub struct Tile {
    pub square: Square,
    /// Its corner at height 0 from the eye, and the distance at which it has become the coarser tile.
    pub placement: [f32; 4],
    pub vertices: Arc<[TerrainVertex]>,
}

#[derive(Default)]
pub struct Terrain {
    /// The nearest first.
    pub tiles: Vec<Tile>,
    /// The eye's height above the ground, which counts towards every tile's distance.
    pub altitude: f64,
    heights: Cache<Square, [f64; 2]>,
    pub(super) generated: Cache<Square, Arc<[TerrainVertex]>>,
}

impl Terrain {
    pub fn update(&mut self, landscape: &Landscape, camera: &PerspectiveCamera, detail: &Detail) {
        self.heights.begin_frame();
        self.generated.begin_frame();
        self.tiles.clear();
        let eye = camera.eye.truncate();
        let reach = landscape.params().visibility;
        self.altitude = (camera.eye.z - landscape.ground(eye.into())).max(0.0);
        let mut waiting: Vec<Square> =
            Square::around(eye, reach, (reach as u32).next_power_of_two()).collect();
        while let Some(square) = waiting.pop() {
            let distance = square.distance(eye).hypot(self.altitude);
            let range = detail.splitting * f64::from(square.width);
            if square.distance(eye) > reach
                || !square.is_in_sight(camera, *self.heights.get(square, || square.heights(landscape)), 0.0)
            {
                continue;
            } else if distance < range && square.width > FINEST {
                let quarter = |n: i64| Square {
                    index: 2 * square.index + I64Vec2::new(n % 2, n / 2),
                    width: square.width / 2,
                };
                waiting.extend((0..4).map(quarter));
            } else {
                let placement = camera.offset(square.corner().extend(0.0)).extend(2.0 * range as f32).into();
                self.tiles.push(Tile {
                    square,
                    placement,
                    vertices: self.generated.get(square, || vertices(landscape, square)).clone(),
                });
            }
        }
        self.tiles.sort_by(|a, b| a.square.distance(eye).total_cmp(&b.square.distance(eye)));
    }
}

/// Each quad is cut from its first corner to its last, as `vertices` supposes of the coarser tile.
pub fn tile_indices() -> Vec<u32> {
    let firsts = (0..SIDE - 1).flat_map(|y| (0..SIDE - 1).map(move |x| y * SIDE + x));
    firsts.flat_map(|first| [0, 1, SIDE + 1, 0, SIDE + 1, SIDE].map(|step| (first + step) as u32)).collect()
}

fn vertices(landscape: &Landscape, square: Square) -> Arc<[TerrainVertex]> {
    const MARGIN: i32 = 2;
    const SAMPLES: i32 = QUADS as i32 + 1 + 2 * MARGIN;
    let step = f64::from(square.width) / QUADS as f64;
    let place = |x: i32, y: i32| DVec2::new(x.into(), y.into()) * step;
    let in_world = |x: i32, y: i32| (square.corner() + place(x, y)).to_array();
    let sample = |n: i32| landscape.land(in_world(n % SAMPLES - MARGIN, n / SAMPLES - MARGIN));
    let samples: Vec<f64> = (0..SAMPLES * SAMPLES).map(sample).collect();
    let land = |x: i32, y: i32| samples[((y + MARGIN) * SAMPLES + x + MARGIN) as usize];
    // The height and slope, as a tile with this many of our steps to one of its own has them.
    let seen = |x: i32, y: i32, stride: i32| {
        let slope =
            DVec2::new(land(x + stride, y) - land(x - stride, y), land(x, y + stride) - land(x, y - stride));
        (slope / (2.0 * step * f64::from(stride))).extend(land(x, y)).as_vec3()
    };
    let vertex = |n: usize| {
        let ring = [n % SIDE, n / SIDE].map(|index| index as i32 - 1);
        let [x, y] = ring.map(|index| index.clamp(0, QUADS as i32));
        let drop = Vec3::Z * if [x, y] == ring { 0.0 } else { 0.3 * step as f32 };
        let fine = seen(x, y, 1) - drop;
        let coarse = (seen(x - x % 2, y - y % 2, 2) + seen(x + x % 2, y + y % 2, 2)) / 2.0 - drop;
        let cover = landscape.cover(in_world(x, y), land(x, y), fine.truncate().length().into());
        let across = place(x, y).as_vec2();
        TerrainVertex {
            position: [across.x, across.y, fine.z, coarse.z],
            slope: [fine.x, fine.y, coarse.x, coarse.y],
            color: rgba8(cover.color, cover.grass),
        }
    };
    (0..SIDE * SIDE).map(vertex).collect()
}
