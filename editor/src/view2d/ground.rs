//! The cells under the agents, coloured by the layers.

use bytemuck::{Pod, Zeroable};
use eframe::egui::{Color32, Painter};
use eframe::wgpu;
use faunarium::internal::{LayerImage, Scene, SpaceKind};

use super::gpu::{Frame, Quads};
use super::{Gpu, Viewport};
use crate::theme;

/// `Board` in ground.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Board {
    extent: [f32; 2],
    cells: [u32; 2],
    cell_size: f32,
    lattice: u32,
    colored_cells: u32,
    padding: u32,
}

pub struct Ground {
    gpu: Gpu,
    frame: wgpu::Buffer,
    board: wgpu::Buffer,
    colors: wgpu::Texture,
    bindings: wgpu::BindGroup,
}

impl Ground {
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_texture(gpu, 1, 1)
    }

    fn with_texture(gpu: &Gpu, width: u32, height: u32) -> Self {
        let (frame, board) = (gpu.uniform::<Frame>(), gpu.uniform::<Board>());
        let colors = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("cell colours"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let colors_view = colors.create_view(&Default::default());
        let resources = [
            frame.as_entire_binding(),
            board.as_entire_binding(),
            wgpu::BindingResource::TextureView(&colors_view),
        ];
        let bindings = gpu.bind(&gpu.ground_pipeline, &resources);
        Self { gpu: gpu.clone(), frame, board, colors, bindings }
    }

    pub fn upload(&mut self, scene: &Scene) {
        // Cells fill the texture in one long run, so that a long thin world fits as well as any.
        let side = self.gpu.device.limits().max_texture_dimension_2d;
        let mut colors = cell_colors(&scene.layers);
        if colors.is_empty() || colors.len() as u64 > u64::from(side).pow(2) {
            colors = vec![theme::BARE_GROUND];
        }
        let count = colors.len() as u32;
        let (width, height) = (count.min(side), count.div_ceil(side));
        colors.resize((width * height) as usize, Color32::BLACK);
        if (width, height) != (self.colors.width(), self.colors.height()) {
            *self = Self::with_texture(&self.gpu, width, height);
        }

        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * width), rows_per_image: None };
        let board = Board {
            extent: scene.extent,
            cells: [scene.columns.max(1), scene.rows.max(1)],
            cell_size: scene.cell_size,
            lattice: match scene.space {
                SpaceKind::Continuous | SpaceKind::None => 0,
                SpaceKind::Grid => 1,
                SpaceKind::Hex => 2,
            },
            colored_cells: count,
            padding: 0,
        };
        let (queue, texture) = (&self.gpu.queue, &self.colors);
        let texels = bytemuck::cast_slice(&colors);
        queue.write_texture(texture.as_image_copy(), texels, layout, texture.size());
        queue.write_buffer(&self.board, 0, bytemuck::bytes_of(&board));
    }

    pub fn paint(&self, painter: &Painter, viewport: Viewport) {
        self.gpu.write_frame(&self.frame, painter, viewport, 1.0);
        let quad = Quads {
            pipeline: self.gpu.ground_pipeline.clone(),
            bindings: self.bindings.clone(),
            instances: None,
            count: 1,
        };
        quad.paint(painter, viewport);
    }
}

/// The first layer is opaque, and each later one is a wash over it.
fn cell_colors(layers: &[LayerImage]) -> Vec<Color32> {
    let Some((base, washes)) = layers.split_first() else {
        return Vec::new();
    };
    let [low, high] = base.colors.map(theme::color);
    let scale: [Color32; 256] = std::array::from_fn(|shade| low.lerp_to_gamma(high, shade as f32 / 255.0));
    let mut colors: Vec<_> = base.shades.iter().map(|&s| scale[usize::from(s)]).collect();
    for wash in washes {
        let tint = theme::color(wash.colors[1]);
        for (color, &shade) in colors.iter_mut().zip(&wash.shades) {
            *color = color.lerp_to_gamma(tint, f32::from(shade) / 255.0);
        }
    }
    colors
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_layers_wash_over_the_first() {
        let layer = |shades: [u8; 3], colors| LayerImage {
            name: String::new(),
            shades: shades.to_vec(),
            low: 0.0,
            high: 1.0,
            colors,
        };
        let grass = layer([0, 255, 255], [[0, 0, 0], [0, 255, 0]]);
        let blood = layer([0, 0, 255], [[255, 255, 255], [255, 0, 0]]);
        assert_eq!(cell_colors(&[grass, blood]), [Color32::BLACK, Color32::GREEN, Color32::RED]);
    }
}
