//! The wgpu plumbing that the ground, the sprites and the 3D view share.

use bytemuck::{Pod, Zeroable};
use eframe::egui::{PaintCallbackInfo, Painter};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};
use eframe::wgpu;

use super::{Instance, Viewport};
use crate::view3d::Quality;

const GROUND_SHADER: &str = concat!(include_str!("shaders/frame.wgsl"), include_str!("shaders/ground.wgsl"),);
const SPRITE_SHADER: &str = concat!(include_str!("shaders/frame.wgsl"), include_str!("shaders/sprites.wgsl"));

/// The device and the compiled shaders. Clones share them.
#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(super) ground_pipeline: wgpu::RenderPipeline,
    pub(super) sprite_pipeline: wgpu::RenderPipeline,
    linear_target: bool,
    pub egui: std::sync::Arc<eframe::egui::mutex::RwLock<eframe::egui_wgpu::Renderer>>,
    /// What suits it, unless the user says.
    pub quality: Quality,
}

/// `Frame` in frame.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Uniforms {
    centre: [f32; 2],
    pixels: [f32; 2],
    pixels_per_unit: f32,
    pixels_per_point: f32,
    progress: f32,
    linear_target: u32,
    angle: f32,
    padding: [f32; 3],
}

impl Gpu {
    pub fn new(state: &RenderState) -> Self {
        Self {
            device: state.device.clone(),
            queue: state.queue.clone(),
            ground_pipeline: pipeline(state, "ground", GROUND_SHADER, &[]),
            sprite_pipeline: pipeline(state, "sprites", SPRITE_SHADER, &[Some(Instance::LAYOUT)]),
            linear_target: state.target_format.is_srgb(),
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

    /// Binds the resources to bindings 0, 1 and so on of the pipeline's only group.
    pub(super) fn bind(
        &self,
        pipeline: &wgpu::RenderPipeline,
        resources: &[wgpu::BindingResource<'_>],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources.iter().cloned())
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        })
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

    pub(super) fn write_uniforms(
        &self,
        buffer: &wgpu::Buffer,
        painter: &Painter,
        Viewport { screen, camera }: Viewport,
        progress: f32,
    ) {
        let pixels_per_point = painter.pixels_per_point();
        let uniforms = Uniforms {
            centre: camera.centre.into(),
            pixels: (screen.size() * pixels_per_point).into(),
            pixels_per_unit: pixels_per_point * camera.scale,
            pixels_per_point,
            progress,
            linear_target: self.linear_target.into(),
            angle: camera.angle,
            padding: [0.0; 3],
        };
        self.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&uniforms));
    }
}

fn pipeline(
    state: &RenderState,
    name: &str,
    source: &str,
    buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
) -> wgpu::RenderPipeline {
    let device = &state.device;
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(name),
        source: wgpu::ShaderSource::Wgsl(source.into()),
    });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(name),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: Some("vertex"),
            compilation_options: Default::default(),
            buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: Some("fragment"),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                format: state.target_format,
                blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: wgpu::ColorWrites::ALL,
            })],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

/// One draw call of `count` quads, run inside egui's own render pass.
pub(super) struct Quads {
    pub pipeline: wgpu::RenderPipeline,
    pub bindings: wgpu::BindGroup,
    pub instances: Option<wgpu::Buffer>,
    pub count: u32,
}

impl Quads {
    pub fn paint(self, painter: &Painter, viewport: Viewport) {
        painter.add(Callback::new_paint_callback(viewport.screen, self));
    }
}

impl CallbackTrait for Quads {
    fn paint(
        &self,
        _info: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _resources: &CallbackResources,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        if let Some(instances) = &self.instances {
            pass.set_vertex_buffer(0, instances.slice(..));
        }
        pass.draw(0..4, 0..self.count);
    }
}
