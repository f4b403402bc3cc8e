//! The cells under the agents, coloured by the layers.

use bytemuck::{Pod, Zeroable};
use eframe::egui::Painter;
use eframe::wgpu;
use faunarium::model::SpaceKind;

use super::quads::{self, Quads, Uniforms};
use crate::context::Viewport;
use crate::gpu::{Gpu, RenderFrame};

const SHADER: &str = concat!(include_str!("shaders/frame.wgsl"), include_str!("shaders/ground.wgsl"));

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
    pipeline: wgpu::RenderPipeline,
    frame: wgpu::Buffer,
    board: wgpu::Buffer,
    colors: wgpu::Texture,
    bindings: wgpu::BindGroup,
}

impl Ground {
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_texture(gpu, quads::pipeline(gpu, "ground", SHADER, &[]), 1, 1)
    }

    fn with_texture(gpu: &Gpu, pipeline: wgpu::RenderPipeline, width: u32, height: u32) -> Self {
        let frame = gpu.uniform::<Uniforms>();
        let board = gpu.uniform::<Board>();
        let colors =
            gpu.texture("cell colours", wgpu::Extent3d { width, height, depth_or_array_layers: 1 }, 1);
        let colors_view = colors.create_view(&Default::default());
        let resources = [
            frame.as_entire_binding(),
            board.as_entire_binding(),
            wgpu::BindingResource::TextureView(&colors_view),
        ];
        let bindings = quads::bind(gpu, &pipeline, &resources);
        Self { gpu: gpu.clone(), pipeline, frame, board, colors, bindings }
    }

    pub fn upload(&mut self, frame: &RenderFrame) {
        // Cells fill the texture in one long run, so that a long thin world fits as well as any.
        let side = self.gpu.device.limits().max_texture_dimension_2d;
        let scene = &frame.scene;
        let mut colors = std::borrow::Cow::from(&frame.cell_colors);
        if colors.len() as u64 > u64::from(side).pow(2) {
            colors.to_mut().truncate(1);
        }
        let count = colors.len() as u32;
        let width = count.min(side);
        let height = count.div_ceil(side);
        if count < width * height {
            colors.to_mut().resize((width * height) as usize, [0; 4]);
        }
        if (width, height) != (self.colors.width(), self.colors.height()) {
            *self = Self::with_texture(&self.gpu, self.pipeline.clone(), width, height);
        }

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
        self.gpu.write_texels(self.colors.as_image_copy(), colors.as_flattened(), [width, height]);
        self.gpu.queue.write_buffer(&self.board, 0, bytemuck::bytes_of(&board));
    }

    pub fn paint(&self, painter: &Painter, viewport: Viewport) {
        Uniforms::write(&self.gpu, &self.frame, painter, viewport, 1.0);
        let quad = Quads {
            pipeline: self.pipeline.clone(),
            bindings: self.bindings.clone(),
            instances: None,
            count: 1,
        };
        quad.paint(painter, viewport);
    }
}
