//! A mesh for each shape. Each faces along x, and is about 1 across.

use std::f32::consts::PI;

use faunarium::model::{Mesh, Motion, SHAPES};
use glam::{Vec2, Vec3, Vec4, vec3};

use super::builder::{MeshData, Vertex, fixed, tinted};

const SIDES: [f32; 2] = [-1.0, 1.0];
const ROUND: [u32; 2] = [10, 7];

fn dark() -> Vec4 {
    fixed(0.14, 0.12, 0.15)
}

pub fn motion_of(shape: usize) -> Motion {
    match SHAPES[shape].0 {
        "bird" => Motion::Flap,
        "butterfly" => Motion::Flutter,
        "fish" | "triangle" => Motion::Swim,
        _ => Motion::None,
    }
}

pub fn shape(shape: usize) -> MeshData {
    let mut mesh = MeshData::default();
    let own = tinted(1.0);
    let limb = |mesh: &mut MeshData, from: Vec3, to: Vec3, radius: f32, color| {
        mesh.tube([from, to], [6, 2], |along| (radius * (1.0 - along * along * 0.8), color));
    };
    match SHAPES[shape].0 {
        "bird" => bird(&mut mesh),
        "butterfly" => butterfly(&mut mesh),
        "fish" => {
            mesh.ball(Vec3::X * 0.12, vec3(0.38, 0.1, 0.19), [12, 8], own);
            mesh.surface([2, 2], |back, up| {
                (vec3(-0.2 - 0.3 * back, 0.0, (up - 0.5) * (0.04 + 0.4 * back)), tinted(0.75))
            });
        }
        "square" => {
            for (axis, side) in (0..3).flat_map(|axis| SIDES.map(|side| (axis, side))) {
                let [a, b, c] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * 0.8);
                mesh.surface([1, 1], |u, v| (a * side / 2.0 + b * (u - 0.5) + c * (v - 0.5), own));
            }
        }
        "triangle" => {
            mesh.tube([Vec3::X * -0.5, Vec3::X * 0.5], [8, 8], |along| {
                (0.3 * (1.0 - along).min(8.0 * along), own)
            });
        }
        "diamond" => return distant(false),
        "star" => Vec3::AXES.into_iter().for_each(|axis| {
            mesh.tube([axis * -0.5, axis * 0.5], [5, 2], |along| (0.2 * (along * PI).sin(), own));
        }),
        "plant" => (0..7u8).for_each(|leaf| {
            limb(
                &mut mesh,
                Vec3::Z * -0.4,
                (Vec2::from_angle(f32::from(leaf) * 2.4) * f32::from(leaf) * 0.07)
                    .extend(0.5 - f32::from(leaf) * 0.06),
                0.08,
                own,
            );
        }),
        "person" => {
            mesh.ball(Vec3::Z * 0.36, Vec3::splat(0.13), ROUND, own);
            mesh.ball(Vec3::Z * 0.02, vec3(0.12, 0.19, 0.25), ROUND, own);
            for side in SIDES {
                limb(&mut mesh, vec3(0.0, 0.08 * side, -0.1), vec3(0.0, 0.1 * side, -0.5), 0.08, tinted(0.7));
            }
        }
        name @ ("sheep" | "wolf" | "bug") => {
            let (girth, head, pairs) = match name {
                "sheep" => (0.24, dark(), 2u8),
                "wolf" => (0.14, own, 2),
                _ => (0.2, dark(), 3),
            };
            mesh.ball(Vec3::X * -0.08, vec3(0.36, girth, girth), ROUND, own);
            mesh.ball(
                vec3(0.34, 0.0, if pairs == 2 { 0.14 } else { 0.0 }),
                vec3(0.16, 0.1, 0.1),
                ROUND,
                head,
            );
            for (pair, side) in
                (0..pairs).flat_map(|pair| SIDES.map(|side| (f32::from(pair) / f32::from(pairs - 1), side)))
            {
                let hip = vec3(0.4 * pair - 0.28, 0.5 * girth * side, 0.0);
                limb(
                    &mut mesh,
                    hip,
                    hip + if pairs == 2 { Vec3::Z * -0.4 } else { vec3(0.0, 0.3 * side, -0.2) },
                    0.055,
                    head,
                );
            }
        }
        _ => {
            mesh.ball(Vec3::ZERO, Vec3::splat(0.5), [14, 9], own);
        }
    }
    mesh
}

fn bird(mesh: &mut MeshData) {
    const GIRTHS: [f32; 10] = [0.012, 0.03, 0.048, 0.06, 0.062, 0.052, 0.036, 0.038, 0.03, 0.008];
    mesh.tube([vec3(-0.2, 0.0, 0.0), vec3(0.24, 0.0, 0.012)], [8, 9], |along| {
        (GIRTHS[(along * 9.0).round() as usize], tinted(1.0))
    });
    mesh.tube([vec3(0.22, 0.0, 0.012), vec3(0.3, 0.0, 0.002)], [5, 1], |along| {
        (0.016 * (1.0 - along), fixed(0.98, 0.68, 0.15))
    });
    for side in SIDES {
        mesh.ball(vec3(0.19, 0.027 * side, 0.024), Vec3::splat(0.007), [4, 2], dark());
        mesh.surface([8, 3], |out, back| {
            let front = 0.085 + 0.07 * (out * 2.9).sin() - 0.2 * out.powi(3);
            let chord = 0.19 * (1.0 - out.powf(2.6)) + 0.008;
            let shade = if out > 0.8 { 0.3 } else { 1.0 - 0.22 * back };
            (
                vec3(
                    front - chord * back,
                    side * (0.02 + 0.48 * out),
                    0.02 + 0.13 * chord * (back * PI).sin(),
                ),
                tinted(shade),
            )
        });
        // The tail is forked.
        mesh.surface([2, 2], |out, back| {
            (
                vec3(-0.15 - back * (0.12 + 0.09 * out), side * out * (0.028 + 0.065 * back), 0.008),
                tinted(1.0 - 0.5 * back * out),
            )
        });
    }
}

fn butterfly(mesh: &mut MeshData) {
    mesh.ball(Vec3::ZERO, vec3(0.2, 0.025, 0.025), [5, 3], dark());
    // Each wing is a fan: the angles that it spans from straight ahead, and its length.
    for (side, (from, to, length)) in
        SIDES.into_iter().flat_map(|side| [(0.45, 1.6, 0.56), (1.55, 2.8, 0.4)].map(|wing| (side, wing)))
    {
        mesh.surface([6, 3], |around, out| {
            let reach = length
                * [0.0, 0.45, 0.88, 1.0][(out * 3.0).round() as usize]
                * (0.62 + 0.38 * (around * PI).sin().abs().sqrt());
            let direction = Vec2::from_angle(from + (to - from) * around) * reach;
            (
                vec3(direction.x, direction.y * side, 0.0),
                tinted(if out > 0.9 { 0.25 } else { 0.75 + 0.37 * out }),
            )
        });
    }
}

pub fn distant(has_wings: bool) -> MeshData {
    let mut mesh = MeshData::default();
    if has_wings {
        // Two wings, and a keel so that it shows from the side.
        let points = [
            vec3(0.3, 0.0, 0.0),
            vec3(-0.25, 0.0, 0.1),
            vec3(-0.1, 0.5, 0.0),
            vec3(-0.1, -0.5, 0.0),
            vec3(-0.2, 0.0, -0.2),
        ];
        mesh.vertices =
            points.map(|point| Vertex { normal: Vec3::Z, ..Vertex::new(point, tinted(0.95)) }).into();
        mesh.indices = vec![0, 1, 2, 0, 1, 3, 0, 1, 4];
    } else {
        mesh.ball(Vec3::ZERO, Vec3::splat(0.55), [4, 2], tinted(1.0));
    }
    mesh
}

pub fn from_file(file: &Mesh) -> MeshData {
    let vertices = file.vertices.iter().map(|vertex| {
        let color = vertex.color.map_or(tinted(1.0), |[red, green, blue]| fixed(red, green, blue));
        Vertex { normal: vertex.normal.into(), ..Vertex::new(vertex.position.into(), color) }
    });
    let mut mesh = MeshData { vertices: vertices.collect(), indices: file.triangles.concat() };
    mesh.smooth(0, 0);
    mesh
}
