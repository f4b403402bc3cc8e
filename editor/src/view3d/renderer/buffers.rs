//! Meshes and their instances on the GPU.

use bytemuck::Pod;
use eframe::wgpu;
use eframe::wgpu::util::DeviceExt;

use crate::gpu::Gpu;
use crate::view3d::meshes::MeshData;

/// A buffer, and how many things it holds.
pub type Batch = (wgpu::Buffer, u32);

pub struct GpuMesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl GpuMesh {
    pub fn new(gpu: &Gpu, mesh: &MeshData) -> Self {
        Self {
            vertices: filled(gpu, wgpu::BufferUsages::VERTEX, &mesh.vertices),
            indices: filled(gpu, wgpu::BufferUsages::INDEX, &mesh.indices),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, (instances, count): &Batch) {
        pass.set_vertex_buffer(0, instances.slice(..));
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

/// Vertex buffers that are kept from frame to frame, and used in turn.
pub struct BufferPool {
    gpu: Gpu,
    buffers: Vec<wgpu::Buffer>,
    used: usize,
}

impl BufferPool {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), buffers: Vec::new(), used: 0 }
    }

    pub fn begin_frame(&mut self) {
        self.used = 0;
    }

    /// What the largest buffer cannot hold, which is millions of items, is left out.
    pub fn upload<T: Pod>(&mut self, items: &[T]) -> Batch {
        let max_bytes = self.gpu.device.limits().max_buffer_size as usize / 2;
        let items = &items[..items.len().min(max_bytes / size_of::<T>())];
        let bytes: &[u8] = bytemuck::cast_slice(items);
        if self.buffers.get(self.used).is_none_or(|buffer| buffer.size() < bytes.len() as u64) {
            let size = bytes.len().max(1024).next_power_of_two();
            self.buffers.truncate(self.used);
            self.buffers.push(self.gpu.buffer(wgpu::BufferUsages::VERTEX, size));
        }
        let buffer = self.buffers[self.used].clone();
        self.used += 1;
        self.gpu.queue.write_buffer(&buffer, 0, bytes);
        (buffer, items.len() as u32)
    }
}
