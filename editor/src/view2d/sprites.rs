//! Any number of agents in one draw call.

use eframe::egui::Painter;
use eframe::wgpu;

use super::atlas::Atlas;
use super::quads::{self, Quads, Uniforms};
use crate::context::Viewport;
use crate::gpu::{Gpu, RenderFrame, SpriteInstance};

const SHADER: &str = concat!(include_str!("shaders/frame.wgsl"), include_str!("shaders/sprites.wgsl"));

pub struct SpriteBatch {
    gpu: Gpu,
    pipeline: wgpu::RenderPipeline,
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
            pipeline: quads::pipeline(gpu, "sprites", SHADER, &[Some(SpriteInstance::LAYOUT)]),
            uniforms: gpu.uniform::<Uniforms>(),
            atlas: Atlas::new(gpu, 0),
            bindings: None,
            instances: gpu.buffer(wgpu::BufferUsages::VERTEX, 1024),
            count: 0,
        }
    }

    /// Replaces the agents. Those beyond the largest buffer (some millions) are left out.
    pub fn upload(&mut self, frame: &RenderFrame) {
        if self.atlas.update(&self.gpu, frame) || self.bindings.is_none() {
            let resources = [&[self.uniforms.as_entire_binding()], &self.atlas.resources()[..]].concat();
            self.bindings = Some(quads::bind(&self.gpu, &self.pipeline, &resources));
        }
        let max_bytes = self.gpu.device.limits().max_buffer_size as usize;
        let instances =
            &frame.instances[..frame.instances.len().min(max_bytes / size_of::<SpriteInstance>())];
        let bytes: &[u8] = bytemuck::cast_slice(instances);
        if bytes.len() as u64 > self.instances.size() {
            self.instances =
                self.gpu.buffer(wgpu::BufferUsages::VERTEX, bytes.len().next_power_of_two().min(max_bytes));
        }
        self.gpu.queue.write_buffer(&self.instances, 0, bytes);
        self.count = instances.len() as u32;
    }

    /// Paints every agent `progress` (0 to 1) of the way through its transition. Once a frame at most.
    pub fn paint(&self, painter: &Painter, viewport: Viewport, progress: f32) {
        let Some(bindings) = self.bindings.clone() else { return };
        Uniforms::write(&self.gpu, &self.uniforms, painter, viewport, progress);
        let pipeline = self.pipeline.clone();
        Quads { pipeline, bindings, instances: Some(self.instances.clone()), count: self.count }
            .paint(painter, viewport);
    }
}
