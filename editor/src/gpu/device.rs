//! The device, with its buffers and textures.

use eframe::egui_wgpu::RenderState;
use eframe::wgpu;

use super::quality::Quality;

/// Clones share one device.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub target_format: wgpu::TextureFormat,
    pub egui: std::sync::Arc<eframe::egui::mutex::RwLock<eframe::egui_wgpu::Renderer>>,
    /// What suits it, unless the user says.
    pub quality: Quality,
}

impl Gpu {
    pub fn new(state: &RenderState) -> Self {
        Self {
            device: state.device.clone(),
            queue: state.queue.clone(),
            target_format: state.target_format,
            egui: state.renderer.clone(),
            quality: Quality::suited_to(state.adapter.get_info().device_type),
        }
    }

    pub fn buffer(&self, usage: wgpu::BufferUsages, bytes: usize) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn uniform<T>(&self) -> wgpu::Buffer {
        self.buffer(wgpu::BufferUsages::UNIFORM, size_of::<T>())
    }

    pub fn texture(&self, label: &str, size: wgpu::Extent3d, mip_level_count: u32) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size,
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        })
    }

    pub fn write_texels(
        &self,
        target: wgpu::TexelCopyTextureInfo<'_>,
        rgba: &[u8],
        [width, height]: [u32; 2],
    ) {
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * width), rows_per_image: None };
        self.queue.write_texture(
            target,
            rgba,
            layout,
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}
