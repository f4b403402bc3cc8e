//! Making meshes from surfaces.

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec2, Vec3, Vec4};

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// sRGB, and how much of the agent's colour it is multiplied by.
    pub color: [u8; 4],
}

#[derive(Default)]
pub struct MeshData {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

/// A shade of the agent's own colour.
pub fn tinted(shade: f32) -> Vec4 {
    Vec4::new(shade, shade, shade, 1.0)
}

pub fn fixed(red: f32, green: f32, blue: f32) -> Vec4 {
    Vec4::new(red, green, blue, 0.0)
}

impl Vertex {
    pub fn new(position: Vec3, color: Vec4) -> Self {
        Self { position, normal: Vec3::ZERO, color: color.to_array().map(|part| (part * 255.0) as u8) }
    }
}

impl MeshData {
    /// A grid of quads, with the place and colour of each point from (0, 0) to (1, 1). Gives its vertices.
    pub fn surface(
        &mut self,
        [columns, rows]: [u32; 2],
        mut point: impl FnMut(f32, f32) -> (Vec3, Vec4),
    ) -> &mut [Vertex] {
        let first = self.vertices.len();
        let first_index = self.indices.len();
        for (column, row) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row))) {
            let (position, color) = point(column as f32 / columns as f32, row as f32 / rows as f32);
            if column < columns && row < rows {
                let here = self.vertices.len() as u32;
                self.indices.extend([0, 1, columns + 2, 0, columns + 2, columns + 1].map(|step| here + step));
            }
            self.vertices.push(Vertex::new(position, color));
        }
        self.smooth(first, first_index);
        &mut self.vertices[first..]
    }

    /// Gives each vertex from `first` on that has no normal the mean of those of the faces that meet there.
    pub fn smooth(&mut self, first: usize, first_index: usize) {
        let key = |position: Vec3| (position * 4096.0).round().as_ivec3();
        let mut sums: HashMap<_, Vec3> = HashMap::new();
        for face in self.indices[first_index..].chunks_exact(3) {
            let [a, b, c] = [0, 1, 2].map(|corner| self.vertices[face[corner] as usize].position);
            for corner in [a, b, c] {
                *sums.entry(key(corner)).or_default() += (b - a).cross(c - a);
            }
        }
        for vertex in self.vertices[first..].iter_mut().filter(|vertex| vertex.normal == Vec3::ZERO) {
            vertex.normal = sums.get(&key(vertex.position)).map_or(Vec3::Z, |sum| sum.normalize_or(Vec3::Z));
        }
    }

    /// A tube around a line, with its radius and colour at each share of the way.
    pub fn tube(
        &mut self,
        [from, to]: [Vec3; 2],
        faces: [u32; 2],
        ring: impl Fn(f32) -> (f32, Vec4),
    ) -> &mut [Vertex] {
        let turning = Quat::from_rotation_arc(Vec3::Z, (to - from).normalize());
        self.surface(faces, |around, along| {
            let (radius, color) = ring(along);
            (from.lerp(to, along) + turning * (Vec2::from_angle(around * TAU) * radius).extend(0.0), color)
        })
    }

    pub fn ball(&mut self, centre: Vec3, radii: Vec3, faces: [u32; 2], color: Vec4) -> &mut [Vertex] {
        self.surface(faces, |around, up| {
            (
                centre + radii * (Vec2::from_angle(around * TAU) * (up * PI).sin()).extend(-(up * PI).cos()),
                color,
            )
        })
    }
}
