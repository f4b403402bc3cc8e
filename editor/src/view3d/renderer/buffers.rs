//! Models and their instances on the GPU.

use bytemuck::Pod;
use eframe::wgpu;
use eframe::wgpu::util::DeviceExt;

use crate::gpu::Gpu;
use crate::view3d::models::Model;

/// A buffer, and how many things it holds.
pub type Batch = (wgpu::Buffer, u32);

pub struct GpuModel {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl GpuModel {
    pub fn new(gpu: &Gpu, model: &Model) -> Self {
        Self {
            vertices: filled(gpu, wgpu::BufferUsages::VERTEX, &model.vertices),
            indices: filled(gpu, wgpu::BufferUsages::INDEX, &model.indices),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, (placed, count): &Batch) {
        pass.set_vertex_buffer(0, placed.slice(..));
        pass.set_vertex_buffer(1, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.indices.size() as u32 / 4, 0, 0..*count);
    }
}

pub fn filled<T: Pod>(gpu: &Gpu, usage: wgpu::BufferUsages, contents: &[T]) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: bytemuck::cast_slice(contents),
        usage,
    })
}
