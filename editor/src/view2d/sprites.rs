//! Any number of agents in one draw call.

use bytemuck::{Pod, Zeroable};
use eframe::egui::{Painter, Pos2};
use eframe::wgpu;
use faunarium::internal::{Figure, Sprite, Turn};

use super::atlas::Atlas;
use super::gpu::{Quads, Uniforms};
use super::{Gpu, Viewport};
use crate::simulation::Frame;

/// One agent. Each pair holds the value at the start of a glide and at its end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Instance {
    pub(super) position: [[f32; 2]; 2],
    /// Radians clockwise from the right.
    pub(super) angle: [f32; 2],
    pub(super) size: [f32; 2],
    pub(super) color: [u8; 3],
    /// The bits that sprites.wgsl names.
    pub(super) style: u8,
    pub(super) figure: u32,
}

impl Instance {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x2, 2 => Float32x2, 3 => Uint8x4, 4 => Uint32],
    };

    pub(super) fn still(sprite: &Sprite, figure: &Figure, angle: f32) -> Self {
        let bits = [figure.turn == Turn::Flip, figure.turn == Turn::Rotate, figure.tint, figure.is_square];
        Self {
            position: [sprite.position; 2],
            angle: [angle; 2],
            size: [sprite.size; 2],
            color: sprite.color,
            style: bits.into_iter().rev().fold(0, |style, bit| style << 1 | u8::from(bit)),
            figure: sprite.figure.into(),
        }
    }

    /// Where it is when its glide has come this far.
    pub fn place(&self, progress: f32) -> Pos2 {
        Pos2::from(self.position[0]).lerp(self.position[1].into(), progress)
    }
}

pub struct SpriteBatch {
    gpu: Gpu,
    uniforms: wgpu::Buffer,
    atlas: Atlas,
    bindings: Option<wgpu::BindGroup>,
    instances: wgpu::Buffer,
    count: u32,
}

impl SpriteBatch {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            uniforms: gpu.uniform::<Uniforms>(),
            atlas: Atlas::new(gpu, 0),
            bindings: None,
            instances: gpu.buffer(wgpu::BufferUsages::VERTEX, 1024),
            count: 0,
        }
    }

    /// Replaces the agents. Those beyond the largest buffer (some millions) are left out.
    pub fn upload(&mut self, frame: &Frame) {
        if self.atlas.stock(&self.gpu, frame) || self.bindings.is_none() {
            let resources = [&[self.uniforms.as_entire_binding()], &self.atlas.resources()[..]].concat();
            self.bindings = Some(self.gpu.bind(&self.gpu.sprite_pipeline, &resources));
        }
        let most_bytes = self.gpu.device.limits().max_buffer_size as usize;
        let instances = &frame.instances[..frame.instances.len().min(most_bytes / size_of::<Instance>())];
        let bytes: &[u8] = bytemuck::cast_slice(instances);
        if bytes.len() as u64 > self.instances.size() {
            self.instances =
                self.gpu.buffer(wgpu::BufferUsages::VERTEX, bytes.len().next_power_of_two().min(most_bytes));
        }
        self.gpu.queue.write_buffer(&self.instances, 0, bytes);
        self.count = instances.len() as u32;
    }

    /// Paints every agent `progress` (0 to 1) of the way through its glide. Once a frame at most.
    pub fn paint(&self, painter: &Painter, viewport: Viewport, progress: f32) {
        let Some(bindings) = self.bindings.clone() else { return };
        self.gpu.write_uniforms(&self.uniforms, painter, viewport, progress);
        let pipeline = self.gpu.sprite_pipeline.clone();
        Quads { pipeline, bindings, instances: Some(self.instances.clone()), count: self.count }
            .paint(painter, viewport);
    }
}
