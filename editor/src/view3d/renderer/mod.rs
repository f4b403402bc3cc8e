//! Drawing what is in sight.

mod billboards;
mod buffers;
mod pipelines;
mod textures;
mod uniforms;

use std::collections::HashMap;

use eframe::egui::TextureId;
use eframe::wgpu;
use faunarium::internal::Raster;

use super::agents::VisibleAgents;
use super::models::{self, ModelInstance, ModelKey};
use super::params::DrawParams;
use super::scenery::{Scenery, TerrainVertex, Tuft, tile_indices};
use crate::gpu::Gpu;
use buffers::{Batch, GpuModel, filled};
use pipelines::{Pipelines, Shaders};
use textures::{Target, begin_pass};
use uniforms::Uniforms;

/// Five blades and a flower. grass.wgsl shapes them.
const TUFT_VERTICES: u32 = 18;

pub struct Renderer {
    gpu: Gpu,
    shaders: Shaders,
    uniforms: wgpu::Buffer,
    models: HashMap<ModelKey, GpuModel>,
    tile_indices: wgpu::Buffer,
    /// Made when a landscape is first drawn.
    billboards: Option<billboards::Billboards>,
    noise: wgpu::TextureView,
    shadows: wgpu::TextureView,
    /// For this many samples to a pixel.
    pipelines: Option<(u32, Pipelines)>,
    target: Option<Target>,
    /// Kept from frame to frame, and used in turn.
    streams: Vec<wgpu::Buffer>,
}

/// One frame's lists, on the GPU.
#[derive(Default)]
struct Batches {
    agents: Vec<(ModelKey, Batch)>,
    trees: Vec<(ModelKey, Batch)>,
    /// Each tile's placing, the tiles' vertices, billboards, shadows' casters, and tufts.
    scenery: Option<[Batch; 5]>,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            shaders: Shaders::new(gpu),
            uniforms: gpu.uniform::<Uniforms>(),
            models: HashMap::new(),
            tile_indices: filled(gpu, wgpu::BufferUsages::INDEX, &tile_indices()),
            billboards: None,
            noise: textures::noise(gpu),
            shadows: textures::shadow_map(gpu),
            pipelines: None,
            target: None,
            streams: Vec::new(),
            gpu: gpu.clone(),
        }
    }

    pub fn texture(&mut self) -> TextureId {
        self.target.as_mut().map(Target::id).unwrap_or_default()
    }

    pub fn read_back(&self) -> Option<Raster> {
        self.target.as_ref()?.read_back()
    }

    pub fn draw(&mut self, params: &DrawParams<'_>, scenery: Option<&Scenery>, agents: &VisibleAgents) {
        let detail = params.quality.detail();
        let shrinking = (detail.max_pixels / params.camera.size.element_product()).sqrt().min(1.0);
        let longest = self.gpu.device.limits().max_texture_dimension_2d;
        let size =
            (params.camera.size * shrinking).round().as_uvec2().to_array().map(|side| side.clamp(1, longest));
        self.load_models(params, scenery, agents);
        let batches = self.upload(scenery, agents);
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&Uniforms::of(params, scenery)));

        let (gpu, shaders) = (&self.gpu, &self.shaders);
        self.target.take_if(|target| (target.size, target.samples) != (size, detail.samples));
        self.pipelines.take_if(|(samples, _)| *samples != detail.samples);
        let target = self.target.get_or_insert_with(|| Target::new(gpu, size, detail.samples));
        let (_, pipelines) =
            self.pipelines.get_or_insert_with(|| (detail.samples, Pipelines::new(shaders, detail.samples)));
        let draw_models = |pass: &mut wgpu::RenderPass<'_>, pipeline, batches: &[(ModelKey, Batch)]| {
            pass.set_pipeline(pipeline);
            batches.iter().for_each(|(key, batch)| self.models[key].draw(pass, batch));
        };
        let draw_plain =
            |pass: &mut wgpu::RenderPass<'_>, pipeline, (buffer, count): &Batch, vertices: u32| {
                pass.set_pipeline(pipeline);
                pass.set_vertex_buffer(0, buffer.slice(..));
                pass.draw(0..vertices, 0..*count);
            };
        let bind = |pass: &mut wgpu::RenderPass<'_>| {
            pass.set_bind_group(0, &shaders.bind_frame(&self.uniforms, &self.noise), &[]);
            self.billboards.iter().for_each(|billboards| pass.set_bind_group(1, &billboards.bindings, &[]));
        };

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if let Some([.., casters, _]) = batches.scenery.as_ref().filter(|_| detail.has_shadows) {
            let mut pass = begin_pass(&mut encoder, &[], &self.shadows);
            bind(&mut pass);
            draw_plain(&mut pass, &pipelines.tree_shadows, casters, 6);
            draw_models(&mut pass, &pipelines.agent_shadows, &batches.agents);
        }
        let mut pass = target.begin_pass(&mut encoder);
        bind(&mut pass);
        draw_models(&mut pass, &pipelines.agents, &batches.agents);
        if let Some([(placings, tiles), (vertices, count), far, _, tufts]) = &batches.scenery {
            pass.set_bind_group(2, &shaders.bind_shadows(&self.shadows), &[]);
            draw_models(&mut pass, &pipelines.trees, &batches.trees);
            draw_plain(&mut pass, &pipelines.grass, tufts, TUFT_VERTICES);
            pass.set_pipeline(&pipelines.terrain);
            pass.set_vertex_buffer(0, placings.slice(..));
            pass.set_vertex_buffer(1, vertices.slice(..));
            pass.set_index_buffer(self.tile_indices.slice(..), wgpu::IndexFormat::Uint32);
            for tile in 0..*tiles {
                pass.draw_indexed(
                    0..self.tile_indices.size() as u32 / 4,
                    (tile * (count / tiles)) as i32,
                    tile..tile + 1,
                );
            }
            draw_plain(&mut pass, &pipelines.billboards, far, 6);
            pass.set_pipeline(&pipelines.sky);
            pass.draw(0..3, 0..1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }

    fn load_models(&mut self, params: &DrawParams<'_>, scenery: Option<&Scenery>, agents: &VisibleAgents) {
        let meshes = || {
            params
                .frame
                .blueprint
                .species
                .iter()
                .filter_map(|species| species.look.model.as_ref()?.mesh.as_ref())
        };
        self.models
            .retain(|key, _| !matches!(key, ModelKey::File(key) if meshes().all(|mesh| mesh.key != *key)));
        let trees = (0..models::TREE_MODELS).filter(|_| scenery.is_some()).map(ModelKey::Tree);
        for key in agents.0.iter().filter(|(_, placed)| !placed.is_empty()).map(|(&key, _)| key).chain(trees)
        {
            let make = || match key {
                ModelKey::Shape(shape) => models::shape(shape),
                ModelKey::File(key) => meshes()
                    .find(|mesh| mesh.key == key)
                    .map(|mesh| models::from_file(mesh))
                    .unwrap_or_default(),
                ModelKey::Speck { has_wings } => models::speck(has_wings),
                ModelKey::Tree(number) => models::tree(number),
            };
            self.models.entry(key).or_insert_with(|| GpuModel::new(&self.gpu, &make()));
        }
        if scenery.is_some() && self.billboards.is_none() {
            self.billboards = Some(billboards::capture(&self.gpu, &self.shaders, &self.models));
        }
    }

    fn upload(&mut self, scenery: Option<&Scenery>, agents: &VisibleAgents) -> Batches {
        let (gpu, streams, mut used) = (&self.gpu, &mut self.streams, 0);
        let mut stream = |bytes: &[u8], each: usize| {
            // What the largest buffer cannot hold, which is millions, is left out.
            let most = gpu.device.limits().max_buffer_size as usize / 2;
            let bytes = &bytes[..bytes.len().min(most / each * each)];
            if streams.get(used).is_none_or(|buffer| buffer.size() < bytes.len() as u64) {
                streams.truncate(used);
                streams
                    .push(gpu.buffer(wgpu::BufferUsages::VERTEX, bytes.len().max(1024).next_power_of_two()));
            }
            gpu.queue.write_buffer(&streams[used], 0, bytes);
            used += 1;
            (streams[used - 1].clone(), (bytes.len() / each) as u32)
        };
        macro_rules! stream {
            ($items:expr, $item:ty) => {
                stream(bytemuck::cast_slice::<$item, u8>($items), size_of::<$item>())
            };
        }
        let mut batches = Batches::default();
        if let Some(Scenery { terrain, forest, grass, .. }) = scenery {
            let placings: Vec<[f32; 4]> = terrain.tiles.iter().map(|tile| tile.placing).collect();
            let vertices = terrain.tiles.iter().map(|tile| &tile.vertices[..]).collect::<Vec<_>>().concat();
            batches.scenery = Some([
                stream!(&placings, [f32; 4]),
                stream!(&vertices, TerrainVertex),
                stream!(&forest.far, ModelInstance),
                stream!(&forest.casters, ModelInstance),
                stream!(&grass.tufts, Tuft),
            ]);
            batches.trees = forest
                .near
                .iter()
                .enumerate()
                .map(|(model, near)| (ModelKey::Tree(model), stream!(near, ModelInstance)))
                .collect();
        }
        let agents = agents.0.iter().filter(|(_, placed)| !placed.is_empty());
        batches.agents = agents.map(|(&key, placed)| (key, stream!(placed, ModelInstance))).collect();
        batches
    }
}
