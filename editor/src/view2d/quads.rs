//! Drawing quads inside egui's own render pass, for the ground and the sprites.

use bytemuck::{Pod, Zeroable};
use eframe::egui::{PaintCallbackInfo, Painter};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait};
use eframe::wgpu;

use crate::context::Viewport;
use crate::gpu::Gpu;

/// `Frame` in frame.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Uniforms {
    centre: [f32; 2],
    pixels: [f32; 2],
    pixels_per_unit: f32,
    pixels_per_point: f32,
    progress: f32,
    linear_target: u32,
    angle: f32,
    padding: [f32; 3],
}

impl Uniforms {
    pub fn write(gpu: &Gpu, buffer: &wgpu::Buffer, painter: &Painter, viewport: Viewport, progress: f32) {
        let Viewport { screen, camera } = viewport;
        let pixels_per_point = painter.pixels_per_point();
        let uniforms = Self {
            centre: camera.centre.into(),
            pixels: (screen.size() * pixels_per_point).into(),
            pixels_per_unit: pixels_per_point * camera.scale,
            pixels_per_point,
            progress,
            linear_target: gpu.target_format.is_srgb().into(),
            angle: camera.angle,
            padding: [0.0; 3],
        };
        gpu.queue.write_buffer(buffer, 0, bytemuck::bytes_of(&uniforms));
    }
}

/// Binds the resources to bindings 0, 1 and so on of the pipeline's only group.
pub fn bind(
    gpu: &Gpu,
    pipeline: &wgpu::RenderPipeline,
    resources: &[wgpu::BindingResource<'_>],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources.iter().cloned())
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries,
    })
}

pub fn pipeline(
    gpu: &Gpu,
    name: &str,
    source: &str,
    buffers: &[Option<wgpu::VertexBufferLayout<'_>>],
) -> wgpu::RenderPipeline {
    let device = &gpu.device;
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
                format: gpu.target_format,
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
pub struct Quads {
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
