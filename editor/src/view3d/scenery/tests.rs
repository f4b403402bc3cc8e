//! What is drawn, counted with no GPU.

use std::collections::HashMap;

use faunarium::model::{Landscape, LandscapeParams};
use glam::{DVec2, DVec3, Vec2, Vec3};

use super::square::Square;
use super::terrain::{TerrainVertex, tile_indices};
use super::visible::Scenery;
use crate::gpu::{Detail, Quality};
use crate::view3d::camera::PerspectiveCamera;
use crate::view3d::meshes::{TREE_MESHES, tree};

fn scenery() -> Scenery {
    Scenery::new(Landscape::new(LandscapeParams::default(), 1))
}

fn look(scenery: &mut Scenery, at: DVec2, yaw: f32, detail: &Detail) -> PerspectiveCamera {
    let camera = PerspectiveCamera::new(
        at.extend(scenery.landscape.ground(at.into()) + 12.0),
        yaw,
        -0.2,
        Vec2::new(1280.0, 720.0),
    );
    scenery.update(&camera, detail);
    camera
}

fn triangles(scenery: &Scenery) -> usize {
    let near = (0..TREE_MESHES).map(|mesh| scenery.forest.near[mesh].len() * tree(mesh).indices.len() / 3);
    near.sum::<usize>()
        + 2 * scenery.forest.far.len()
        + scenery.terrain.tiles.len() * tile_indices().len() / 3
        + 6 * scenery.grass.tufts.len()
}

#[test]
fn what_is_behind_the_eye_is_neither_made_nor_drawn_and_every_tree_in_sight_is() {
    for yaw in [0.0, 1.0, 2.5, 4.0] {
        let mut scenery = scenery();
        let camera = look(&mut scenery, DVec2::new(300.0, -200.0), yaw, &Quality::Low.detail());
        let level = Vec2::from_angle(yaw).as_dvec2();
        let ahead = |square: &Square| {
            (square.corner() - camera.eye.truncate()).dot(level) + 1.5 * f64::from(square.width) + 30.0 > 0.0
        };
        assert!(
            scenery
                .terrain
                .generated
                .entries
                .keys()
                .chain(scenery.forest.generated.entries.keys())
                .chain(scenery.grass.generated.entries.keys())
                .all(ahead)
        );
        let drawn: Vec<Vec3> = scenery
            .forest
            .near
            .iter()
            .flatten()
            .chain(&scenery.forest.far)
            .map(|tree| tree.offset.into())
            .collect();
        assert!(drawn.iter().all(|offset| offset.dot(camera.forward) > -25.0));
        assert!(
            scenery.grass.tufts.len() > 500
                && scenery.grass.tufts.iter().all(|tuft| Vec3::from(tuft.root).dot(camera.forward) > 0.0)
        );

        let is_on_screen = |place: DVec3| {
            camera.project(place).is_some_and(|(pixel, _)| pixel == pixel.clamp(Vec2::ZERO, camera.size))
        };
        let in_sight: Vec<_> = scenery
            .landscape
            .trees_near(camera.eye.into(), 900.0)
            .filter(|tree| is_on_screen(tree.foot.into()))
            .collect();
        assert!(
            in_sight.len() > 200
                && in_sight.iter().all(|tree| drawn.contains(&camera.offset(tree.foot.into())))
        );
    }
}

#[test]
fn level_of_detail_and_billboards_cut_the_triangles_at_least_fivefold() {
    for quality in Quality::ALL {
        let [with, without] =
            [quality.detail(), Detail { splitting: 1e6, tree_range: 1e6, ..quality.detail() }].map(
                |detail| {
                    let mut scenery = scenery();
                    look(&mut scenery, DVec2::ZERO, 0.3, &detail);
                    triangles(&scenery)
                },
            );
        println!("{quality:?}: {with} triangles against {without}");
        assert!(without > 5 * with);
    }
}

#[test]
fn memory_is_level_over_100_km() {
    let mut scenery = scenery();
    let mut most = [0; 4];
    for step in 0..10_000_u32 {
        look(&mut scenery, DVec2::new(0.8, 0.6) * 10.0 * f64::from(step), 0.64, &Quality::Low.detail());
        let kept = scenery
            .terrain
            .generated
            .entries
            .values()
            .map(|(vertices, _)| size_of_val(&vertices[..]))
            .sum::<usize>()
            + scenery
                .forest
                .generated
                .entries
                .values()
                .map(|(trees, _)| size_of_val(&trees[..]))
                .sum::<usize>()
            + scenery
                .grass
                .generated
                .entries
                .values()
                .map(|(tufts, _)| size_of_val(&tufts[..]))
                .sum::<usize>();
        most[step as usize / 2500] = most[step as usize / 2500].max(kept);
    }
    println!("the most bytes kept in each 25 km: {most:?}");
    assert!(most.iter().all(|&bytes| bytes < most[0] * 5 / 4));
}

/// Heights are slid as terrain.wgsl slides them. Each place where tiles meet must then have one.
#[test]
fn tiles_meet_without_cracks_and_lie_on_the_ground_that_scripts_feel() {
    for (quality, at) in Quality::ALL.into_iter().zip([0.0, 777.0, 1e5]) {
        let mut scenery = scenery();
        let camera = look(&mut scenery, DVec2::splat(at), 0.7, &quality.detail());
        let mut heights = HashMap::new();
        let mut shared = 0;
        for tile in &scenery.terrain.tiles {
            let slid = |vertex: &TerrainVertex| {
                let [x, y, fine, coarse] = vertex.position.map(f64::from);
                let place = tile.square.corner() + DVec2::new(x, y);
                let distance = place.distance(camera.eye.truncate()).hypot(scenery.terrain.altitude);
                assert!((fine - scenery.landscape.land(place.into())).abs() < 1e-3);
                place.extend(
                    fine + (coarse - fine)
                        * (distance / f64::from(tile.placement[3]) * 5.0 - 4.0).clamp(0.0, 1.0),
                )
            };
            let rows: Vec<Vec<DVec3>> = tile
                .vertices
                .chunks(19)
                .skip(1)
                .take(17)
                .map(|row| row[1..18].iter().map(slid).collect())
                .collect();
            let column = |x: usize| rows.iter().map(|row| row[x]).collect::<Vec<_>>();
            for edge in [rows[0].clone(), rows[16].clone(), column(0), column(16)] {
                for point in edge.windows(2).flat_map(|ends| [ends[0], (ends[0] + ends[1]) / 2.0]) {
                    let (height, width) =
                        *heights.entry(point.truncate().as_i64vec2()).or_insert((point.z, tile.square.width));
                    shared += usize::from(width != tile.square.width);
                    assert!((height - point.z).abs() < 1e-3, "{quality:?}: a crack at {point}");
                }
            }
        }
        assert!(shared > 500);
    }
}
