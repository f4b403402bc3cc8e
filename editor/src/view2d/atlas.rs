//! The figures on the GPU: a layer of one texture for each, at every size up to [`SIDE`].

use eframe::wgpu;

use crate::gpu::{Gpu, RenderFrame};

/// `ATLAS_SIDE` in sprites.wgsl. Agents that are drawn larger go by `single_sprites.rs`.
pub const SIDE: u32 = 256;
/// `ATLAS_CAPACITY` there: the layers that every device offers. Further figures go by `single_sprites.rs` too.
pub const CAPACITY: usize = 256;
const LEVELS: u32 = 6;

pub struct Atlas {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
    /// The picture in each layer, or 0.
    keys: Vec<u64>,
}

impl Atlas {
    pub fn new(gpu: &Gpu, figures: usize) -> Self {
        // OpenGL takes a texture of one layer, or of a multiple of six, for something else.
        let layers = (figures | 1).clamp(3, CAPACITY) as u32;
        let texture = gpu.texture(
            "figures",
            wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: layers },
            LEVELS,
        );
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self {
            view: texture.create_view(&Default::default()),
            texture,
            sampler,
            keys: vec![0; layers as usize],
        }
    }

    pub fn resources(&self) -> [wgpu::BindingResource<'_>; 2] {
        [wgpu::BindingResource::TextureView(&self.view), wgpu::BindingResource::Sampler(&self.sampler)]
    }

    /// Draws the figures that a frame uses and the texture lacks. Says whether the texture is a new one.
    pub fn update(&mut self, gpu: &Gpu, frame: &RenderFrame) -> bool {
        let figures = &frame.scene.figures;
        let must_grow = self.keys.len() < figures.len().min(CAPACITY);
        if must_grow {
            *self = Self::new(gpu, figures.len());
        }
        for (layer, ((figure, key), &largest)) in
            (0..).zip(figures.iter().zip(&mut self.keys).zip(&frame.largest))
        {
            if largest > 0.0 && std::mem::replace(key, figure.picture.key) != figure.picture.key {
                for mip_level in 0..LEVELS {
                    let side = SIDE >> mip_level;
                    let origin = wgpu::Origin3d { x: 0, y: 0, z: layer };
                    let target =
                        wgpu::TexelCopyTextureInfo { mip_level, origin, ..self.texture.as_image_copy() };
                    gpu.write_texels(target, &figure.picture.rgba(side), [side, side]);
                }
            }
        }
        must_grow
    }
}
