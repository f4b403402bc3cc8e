//! What is drawn into, and the noise that shaders read.

use eframe::egui::TextureId;
use eframe::wgpu::{self, TextureUsages};
use faunarium::render::Frame;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::gpu::Gpu;

/// The one format that egui shows.
pub const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const SHADOW_SIDE: u32 = 2048;
const NOISE_SIDE: usize = 256;

/// `size` is its width, height and layers.
pub fn attachment(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    [width, height, layers]: [u32; 3],
    levels: u32,
    samples: u32,
) -> wgpu::Texture {
    let reading = if format == COLOR {
        TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC
    } else {
        TextureUsages::TEXTURE_BINDING
    };
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: levels,
        sample_count: samples,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | if samples == 1 { reading } else { TextureUsages::empty() },
        view_formats: &[],
    })
}

pub fn shadow_map(gpu: &Gpu) -> wgpu::TextureView {
    attachment(gpu, DEPTH, [SHADOW_SIDE, SHADOW_SIDE, 1], 1, 1).create_view(&Default::default())
}

/// Clears each colour to transparent. Each may have a second view, which its samples are resolved into.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colors: &[(&wgpu::TextureView, Option<&wgpu::TextureView>)],
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let ops =
        wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store };
    let colors: Vec<_> = colors
        .iter()
        .map(|&(view, resolve_target)| {
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
        })
        .collect();
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Store });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colors,
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

pub struct Target {
    gpu: Gpu,
    pub size: [u32; 2],
    pub samples: u32,
    picture: wgpu::TextureView,
    sampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
    id: Option<TextureId>,
}

impl Target {
    pub fn new(gpu: &Gpu, size: [u32; 2], samples: u32) -> Self {
        let view = |format, samples| {
            attachment(gpu, format, [size[0], size[1], 1], 1, samples).create_view(&Default::default())
        };
        let picture = view(COLOR, 1);
        let sampled = (samples > 1).then(|| view(COLOR, samples));
        let depth = view(DEPTH, samples);
        Self { gpu: gpu.clone(), size, samples, picture, sampled, depth, id: None }
    }

    pub fn id(&mut self) -> TextureId {
        *self.id.get_or_insert_with(|| {
            self.gpu.egui.write().register_native_texture(
                &self.gpu.device,
                &self.picture,
                wgpu::FilterMode::Linear,
            )
        })
    }

    pub fn begin_pass<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let color =
            self.sampled.as_ref().map_or((&self.picture, None), |sampled| (sampled, Some(&self.picture)));
        begin_pass(encoder, &[color], &self.depth)
    }

    pub fn read_back(&self) -> Option<Frame> {
        let gpu = &self.gpu;
        let texture = self.picture.texture();
        let [width, height] = self.size;
        let stride = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer(wgpu::BufferUsages::MAP_READ, (stride * height) as usize);
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        let submitted = gpu.queue.submit([encoder.finish()]);

        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| drop(sender.send(outcome)));
        gpu.device.poll(wgpu::PollType::Wait { submission_index: Some(submitted), timeout: None }).ok()?;
        mapped.recv().ok()?.ok()?;
        let rows = buffer.get_mapped_range(..).ok()?;
        Frame::of(
            self.size,
            rows.chunks(stride as usize).flat_map(|row| &row[..4 * width as usize]).copied().collect(),
        )
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        if let Some(id) = &self.id {
            self.gpu.egui.write().free_texture(id);
        }
    }
}

/// Four unrelated patterns that tile: two like clouds, and two of a finer grain.
pub fn noise(gpu: &Gpu) -> wgpu::TextureView {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut texels = vec![[0.5_f32; 4]; NOISE_SIDE * NOISE_SIDE];
    for (channel, coarsest) in [4, 4, 16, 16].into_iter().enumerate() {
        let mut cells = coarsest;
        let mut weight = 0.55;
        while cells < NOISE_SIDE {
            let corners: Vec<f32> = (0..cells * cells).map(|_| rng.random::<f32>() - 0.5).collect();
            for (index, texel) in texels.iter_mut().enumerate() {
                texel[channel] += weight * value_noise(&corners, cells, index);
            }
            cells *= 2;
            weight *= 0.55;
        }
    }

    let size =
        wgpu::Extent3d { width: NOISE_SIDE as u32, height: NOISE_SIDE as u32, depth_or_array_layers: 1 };
    let texture = gpu.texture("noise", size, NOISE_SIDE.ilog2() + 1);
    for mip_level in 0..texture.mip_level_count() {
        let side = NOISE_SIDE >> mip_level;
        let bytes: Vec<u8> = texels.iter().flatten().map(|value| (value * 255.0 + 0.5) as u8).collect();
        let target = wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() };
        gpu.write_texels(target, &bytes, [side as u32; 2]);
        texels = halved(&texels, side);
    }
    texture.create_view(&Default::default())
}

/// At one texel, a smooth blend of the four nearest corners of a wrapping grid that is `cells` wide.
fn value_noise(corners: &[f32], cells: usize, texel: usize) -> f32 {
    let x = (texel % NOISE_SIDE * cells) as f32 / NOISE_SIDE as f32;
    let y = (texel / NOISE_SIDE * cells) as f32 / NOISE_SIDE as f32;
    let weight = |at: f32, far: usize| {
        (1.0 - (far as f32 * 2.0 - 1.0) * (at.fract() * std::f32::consts::PI).cos()) / 2.0
    };
    let corner = |(right, down): (usize, usize)| {
        let column = (x as usize + right) % cells;
        let row = (y as usize + down) % cells;
        corners[row * cells + column] * weight(x, right) * weight(y, down)
    };
    [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().map(corner).sum()
}

/// The next mip level: each texel is the mean of four.
fn halved(texels: &[[f32; 4]], side: usize) -> Vec<[f32; 4]> {
    let top_lefts = (0..side / 2).flat_map(|y| (0..side / 2).map(move |x| 2 * (y * side + x)));
    let mean = |top_left: usize| {
        let block = [0, 1, side, side + 1].map(|step| texels[top_left + step]);
        [0, 1, 2, 3].map(|channel| block.iter().map(|texel| texel[channel] / 4.0).sum())
    };
    top_lefts.map(mean).collect()
}
