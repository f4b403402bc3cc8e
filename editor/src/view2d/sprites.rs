//! Any number of shapes in one draw call.

use std::f32::consts::FRAC_PI_2;

use bytemuck::{Pod, Zeroable};
use eframe::egui::{Painter, Pos2};
use eframe::wgpu;
use faunarium::internal::{Shape, SpeciesLook};

use super::gpu::{Frame, Quads};
use super::{Gpu, Viewport};

/// One shape. Each pair holds the value at the start of a glide and at its end.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Instance {
    pub(super) position: [[f32; 2]; 2],
    /// Radians clockwise from the right.
    pub(super) angle: [f32; 2],
    pub(super) size: [f32; 2],
    pub(super) color: [u8; 3],
    pub(super) shape: u8,
}

impl Instance {
    pub(super) const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x2, 2 => Float32x2, 3 => Uint8x4
        ],
    };

    pub fn still(look: &SpeciesLook, centre: Pos2, size: f32) -> Self {
        let points_up = matches!(look.shape, Shape::Triangle | Shape::Bird | Shape::Bug);
        Self {
            position: [centre.into(); 2],
            angle: [if points_up { -FRAC_PI_2 } else { 0.0 }; 2],
            size: [size; 2],
            color: look.color,
            shape: shape_number(look.shape),
        }
    }
}

/// As in shapes.wgsl.
fn shape_number(shape: Shape) -> u8 {
    match shape {
        Shape::Circle => 0,
        Shape::Square => 1,
        Shape::Triangle => 2,
        Shape::Diamond => 3,
        Shape::Star => 4,
        Shape::Sheep => 5,
        Shape::Wolf => 6,
        Shape::Bird => 7,
        Shape::Fish => 8,
        Shape::Bug => 9,
        Shape::Plant => 10,
        Shape::Person => 11,
    }
}

pub struct SpriteBatch {
    gpu: Gpu,
    frame: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    instances: wgpu::Buffer,
    count: u32,
}

impl SpriteBatch {
    pub fn new(gpu: &Gpu) -> Self {
        let frame = gpu.uniform::<Frame>();
        Self {
            gpu: gpu.clone(),
            bindings: gpu.bind(&gpu.sprite_pipeline, &[frame.as_entire_binding()]),
            frame,
            instances: gpu.buffer(wgpu::BufferUsages::VERTEX, 1024),
            count: 0,
        }
    }

    /// Replaces the shapes. Those beyond the largest buffer (some millions) are left out.
    pub fn upload(&mut self, instances: &[Instance]) {
        let most_bytes = self.gpu.device.limits().max_buffer_size as usize;
        let instances = &instances[..instances.len().min(most_bytes / size_of::<Instance>())];
        let bytes: &[u8] = bytemuck::cast_slice(instances);
        if bytes.len() as u64 > self.instances.size() {
            let room = bytes.len().next_power_of_two().min(most_bytes);
            self.instances = self.gpu.buffer(wgpu::BufferUsages::VERTEX, room);
        }
        self.gpu.queue.write_buffer(&self.instances, 0, bytes);
        self.count = instances.len() as u32;
    }

    /// Paints every shape `progress` (0 to 1) of the way through its glide. Once a frame at most.
    pub fn paint(&self, painter: &Painter, viewport: Viewport, progress: f32) {
        self.gpu.write_frame(&self.frame, painter, viewport, progress);
        let quads = Quads {
            pipeline: self.gpu.sprite_pipeline.clone(),
            bindings: self.bindings.clone(),
            instances: Some(self.instances.clone()),
            count: self.count,
        };
        quads.paint(painter, viewport);
    }
}
