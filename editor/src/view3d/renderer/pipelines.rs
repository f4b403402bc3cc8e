//! The shaders, and how things are bound to them.

use eframe::wgpu::{self, BindingResource, BindingType, VertexStepMode, vertex_attr_array};

use super::textures::{COLOR, DEPTH};
use crate::gpu::Gpu;
use crate::view3d::meshes::{MeshInstance, Vertex};
use crate::view3d::scenery::{TerrainVertex, Tuft};

macro_rules! shaders {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../shaders/", $name, ".wgsl"))),*) };
}
const SOURCE: &str = shaders!("common", "sky", "terrain", "grass", "agents", "trees");

type Buffer = Option<wgpu::VertexBufferLayout<'static>>;

const fn buffer<T>(step_mode: VertexStepMode, attributes: &'static [wgpu::VertexAttribute]) -> Buffer {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}

const INSTANCE: Buffer = buffer::<MeshInstance>(
    VertexStepMode::Instance,
    &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Unorm8x4, 3 => Uint32, 4 => Float32],
);
const MESH: Buffer = buffer::<Vertex>(
    VertexStepMode::Vertex,
    &vertex_attr_array![5 => Float32x3, 6 => Float32x3, 7 => Unorm8x4],
);
const TILE: Buffer = buffer::<[f32; 4]>(VertexStepMode::Instance, &vertex_attr_array![0 => Float32x4]);
const TERRAIN: Buffer = buffer::<TerrainVertex>(
    VertexStepMode::Vertex,
    &vertex_attr_array![1 => Float32x4, 2 => Float32x4, 3 => Unorm8x4],
);
const TUFT: Buffer = buffer::<Tuft>(
    VertexStepMode::Instance,
    &vertex_attr_array![0 => Float32x4, 1 => Unorm8x4, 2 => Unorm8x4, 3 => Float32],
);

/// What does not depend on the quality.
pub struct Shaders {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    /// The frame, the billboards and the shadows.
    groups: [wgpu::BindGroupLayout; 3],
    repeating: wgpu::Sampler,
    comparing: wgpu::Sampler,
}

impl Shaders {
    pub fn new(gpu: &Gpu) -> Self {
        let device = gpu.device.clone();
        let group = |types: &[BindingType]| {
            let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
            let entries: Vec<_> = (0..)
                .zip(types)
                .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
                .collect();
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let color = wgpu::TextureSampleType::Float { filterable: true };
        let flat = wgpu::TextureViewDimension::D2;
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        Self {
            module: device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("3D"),
                source: wgpu::ShaderSource::Wgsl(SOURCE.into()),
            }),
            groups: [
                group(&[
                    uniform,
                    texture(color, flat),
                    BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
                ]),
                group(&[texture(color, wgpu::TextureViewDimension::D2Array); 2]),
                group(&[
                    texture(wgpu::TextureSampleType::Depth, flat),
                    BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
                ]),
            ],
            comparing: device.create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..smooth.clone()
            }),
            repeating: device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..smooth
            }),
            device,
        }
    }

    fn bind(&self, group: usize, resources: &[BindingResource<'_>]) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources.iter().cloned())
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.groups[group],
            entries: &entries,
        })
    }

    pub fn bind_frame(&self, uniforms: &wgpu::Buffer, noise: &wgpu::TextureView) -> wgpu::BindGroup {
        self.bind(
            0,
            &[
                uniforms.as_entire_binding(),
                BindingResource::TextureView(noise),
                BindingResource::Sampler(&self.repeating),
            ],
        )
    }

    pub fn bind_billboards(&self, views: &[wgpu::TextureView; 2]) -> wgpu::BindGroup {
        self.bind(1, &views.each_ref().map(BindingResource::TextureView))
    }

    pub fn bind_shadows(&self, shadows: &wgpu::TextureView) -> wgpu::BindGroup {
        self.bind(2, &[BindingResource::TextureView(shadows), BindingResource::Sampler(&self.comparing)])
    }

    /// Its entry points are `NAME_vertex` and `NAME_fragment`. It uses the first `groups`, and draws to so many `targets`.
    fn pipeline(
        &self,
        name: &str,
        buffers: &[Buffer],
        groups: usize,
        targets: usize,
        count: u32,
    ) -> wgpu::RenderPipeline {
        let groups: Vec<_> = self.groups[..groups].iter().map(Some).collect();
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups,
            immediate_size: 0,
        });

        let module = &self.module;
        let vertex = format!("{name}_vertex");
        let fragment = format!("{name}_fragment");
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(&vertex),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(&fragment),
                compilation_options: Default::default(),
                targets: &vec![Some(COLOR.into()); targets],
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }

    pub fn capturing(&self) -> wgpu::RenderPipeline {
        self.pipeline("capture", &[INSTANCE, MESH], 0, 2, 1)
    }
}

pub struct Pipelines {
    pub agents: wgpu::RenderPipeline,
    pub trees: wgpu::RenderPipeline,
    pub billboards: wgpu::RenderPipeline,
    pub grass: wgpu::RenderPipeline,
    pub terrain: wgpu::RenderPipeline,
    pub sky: wgpu::RenderPipeline,
    pub agent_shadows: wgpu::RenderPipeline,
    pub tree_shadows: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(shaders: &Shaders, samples: u32) -> Self {
        Self {
            agents: shaders.pipeline("agent", &[INSTANCE, MESH], 1, 1, samples),
            trees: shaders.pipeline("tree", &[INSTANCE, MESH], 1, 1, samples),
            billboards: shaders.pipeline("billboard", &[INSTANCE], 2, 1, samples),
            grass: shaders.pipeline("grass", &[TUFT], 3, 1, samples),
            terrain: shaders.pipeline("terrain", &[TILE, TERRAIN], 3, 1, samples),
            sky: shaders.pipeline("sky", &[], 1, 1, samples),
            agent_shadows: shaders.pipeline("agent_shadow", &[INSTANCE, MESH], 1, 0, 1),
            tree_shadows: shaders.pipeline("tree_shadow", &[INSTANCE], 2, 0, 1),
        }
    }
}
