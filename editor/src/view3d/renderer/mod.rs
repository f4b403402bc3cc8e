//! Drawing what is in sight.

mod billboards;
mod buffers;
mod pipelines;
mod textures;
mod uniforms;

use std::collections::HashMap;

use buffers::{Batch, BufferPool, GpuMesh, filled};
use eframe::egui::TextureId;
use eframe::wgpu::{self, RenderPass, RenderPipeline};
use faunarium::render::Frame;
use pipelines::{Pipelines, Shaders};
use textures::{Target, begin_pass};
use uniforms::Uniforms;

use super::agents::VisibleAgents;
use super::meshes::{self, MeshKey};
use super::params::DrawParams;
use super::scenery::{Scenery, TerrainVertex, tile_indices};
use crate::gpu::Gpu;

/// Five blades and a flower. grass.wgsl shapes them.
const TUFT_VERTICES: u32 = 18;
const QUAD_VERTICES: u32 = 6;

pub struct Renderer {
    gpu: Gpu,
    shaders: Shaders,
    uniforms: wgpu::Buffer,
    meshes: HashMap<MeshKey, GpuMesh>,
    tile_indices: wgpu::Buffer,
    /// Made when a landscape is first drawn.
    billboards: Option<billboards::Billboards>,
    noise: wgpu::TextureView,
    shadows: wgpu::TextureView,
    /// For this many samples to a pixel.
    pipelines: Option<(u32, Pipelines)>,
    target: Option<Target>,
    buffers: BufferPool,
}

/// One frame's lists, on the GPU.
#[derive(Default)]
struct Batches {
    agents: Vec<(MeshKey, Batch)>,
    trees: Vec<(MeshKey, Batch)>,
    scenery: Option<SceneryBatches>,
}

struct SceneryBatches {
    tiles: Batch,
    tile_vertices: Batch,
    billboards: Batch,
    shadow_casters: Batch,
    tufts: Batch,
}

impl Renderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            shaders: Shaders::new(gpu),
            uniforms: gpu.uniform::<Uniforms>(),
            meshes: HashMap::new(),
            tile_indices: filled(gpu, wgpu::BufferUsages::INDEX, &tile_indices()),
            billboards: None,
            noise: textures::noise(gpu),
            shadows: textures::shadow_map(gpu),
            pipelines: None,
            target: None,
            buffers: BufferPool::new(gpu),
            gpu: gpu.clone(),
        }
    }

    pub fn texture(&mut self) -> TextureId {
        self.target.as_mut().map(Target::id).unwrap_or_default()
    }

    pub fn read_back(&self) -> Option<Frame> {
        self.target.as_ref()?.read_back()
    }

    pub fn draw(&mut self, params: &DrawParams<'_>, scenery: Option<&Scenery>, agents: &VisibleAgents) {
        let detail = params.quality.detail();
        let shrinking = (detail.max_pixels / params.camera.size.element_product()).sqrt().min(1.0);
        let longest = self.gpu.device.limits().max_texture_dimension_2d;
        let size =
            (params.camera.size * shrinking).round().as_uvec2().to_array().map(|side| side.clamp(1, longest));
        self.load_meshes(params, scenery, agents);
        let batches = self.upload(scenery, agents);
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(&Uniforms::of(params, scenery)));

        self.target.take_if(|target| (target.size, target.samples) != (size, detail.samples));
        self.pipelines.take_if(|(samples, _)| *samples != detail.samples);
        self.target.get_or_insert_with(|| Target::new(&self.gpu, size, detail.samples));
        self.pipelines.get_or_insert_with(|| (detail.samples, Pipelines::new(&self.shaders, detail.samples)));
        let (Some(target), Some((_, pipelines))) = (&self.target, &self.pipelines) else { return };

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if let Some(scenery) = batches.scenery.as_ref().filter(|_| detail.has_shadows) {
            let mut pass = begin_pass(&mut encoder, &[], &self.shadows);
            self.bind_frame(&mut pass);
            draw_instances(&mut pass, &pipelines.tree_shadows, &scenery.shadow_casters, QUAD_VERTICES);
            self.draw_meshes(&mut pass, &pipelines.agent_shadows, &batches.agents);
        }
        self.draw_world(&mut target.begin_pass(&mut encoder), pipelines, &batches);
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn bind_frame(&self, pass: &mut RenderPass<'_>) {
        pass.set_bind_group(0, &self.shaders.bind_frame(&self.uniforms, &self.noise), &[]);
        if let Some(billboards) = &self.billboards {
            pass.set_bind_group(1, &billboards.bindings, &[]);
        }
    }

    fn draw_world(&self, pass: &mut RenderPass<'_>, pipelines: &Pipelines, batches: &Batches) {
        self.bind_frame(pass);
        self.draw_meshes(pass, &pipelines.agents, &batches.agents);
        let Some(scenery) = &batches.scenery else { return };
        pass.set_bind_group(2, &self.shaders.bind_shadows(&self.shadows), &[]);
        self.draw_meshes(pass, &pipelines.trees, &batches.trees);
        draw_instances(pass, &pipelines.grass, &scenery.tufts, TUFT_VERTICES);
        self.draw_terrain(pass, &pipelines.terrain, scenery);
        draw_instances(pass, &pipelines.billboards, &scenery.billboards, QUAD_VERTICES);
        pass.set_pipeline(&pipelines.sky);
        pass.draw(0..3, 0..1);
    }

    fn draw_meshes(
        &self,
        pass: &mut RenderPass<'_>,
        pipeline: &RenderPipeline,
        batches: &[(MeshKey, Batch)],
    ) {
        pass.set_pipeline(pipeline);
        for (key, batch) in batches {
            self.meshes[key].draw(pass, batch);
        }
    }

    fn draw_terrain(&self, pass: &mut RenderPass<'_>, pipeline: &RenderPipeline, scenery: &SceneryBatches) {
        let (placements, tile_count) = &scenery.tiles;
        let (vertices, vertex_count) = &scenery.tile_vertices;
        let indices = 0..self.tile_indices.size() as u32 / 4;
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, placements.slice(..));
        pass.set_vertex_buffer(1, vertices.slice(..));
        pass.set_index_buffer(self.tile_indices.slice(..), wgpu::IndexFormat::Uint32);
        for tile in 0..*tile_count {
            let first_vertex = tile * (vertex_count / tile_count);
            pass.draw_indexed(indices.clone(), first_vertex as i32, tile..tile + 1);
        }
    }

    fn load_meshes(&mut self, params: &DrawParams<'_>, scenery: Option<&Scenery>, agents: &VisibleAgents) {
        let files = || params.frame.model.species.iter().filter_map(|species| species.look.mesh.as_ref());
        self.meshes
            .retain(|key, _| !matches!(key, MeshKey::File(key) if files().all(|mesh| mesh.key != *key)));
        let trees = (0..meshes::TREE_MESHES).filter(|_| scenery.is_some()).map(MeshKey::Tree);
        for key in
            agents.0.iter().filter(|(_, instances)| !instances.is_empty()).map(|(&key, _)| key).chain(trees)
        {
            let make = || match key {
                MeshKey::Shape(shape) => meshes::shape(shape),
                MeshKey::File(key) => files()
                    .find(|mesh| mesh.key == key)
                    .map(|mesh| meshes::from_file(mesh))
                    .unwrap_or_default(),
                MeshKey::Distant { has_wings } => meshes::distant(has_wings),
                MeshKey::Tree(number) => meshes::tree(number),
            };
            self.meshes.entry(key).or_insert_with(|| GpuMesh::new(&self.gpu, &make()));
        }
        if scenery.is_some() && self.billboards.is_none() {
            self.billboards = Some(billboards::capture(&self.gpu, &self.shaders, &self.meshes));
        }
    }

    fn upload(&mut self, scenery: Option<&Scenery>, agents: &VisibleAgents) -> Batches {
        let buffers = &mut self.buffers;
        buffers.begin_frame();
        let mut batches = Batches::default();
        if let Some(Scenery { terrain, forest, grass, .. }) = scenery {
            let placements: Vec<[f32; 4]> = terrain.tiles.iter().map(|tile| tile.placement).collect();
            let vertices: Vec<&[TerrainVertex]> =
                terrain.tiles.iter().map(|tile| &tile.vertices[..]).collect();
            batches.scenery = Some(SceneryBatches {
                tiles: buffers.upload(&placements),
                tile_vertices: buffers.upload(&vertices.concat()),
                billboards: buffers.upload(&forest.far),
                shadow_casters: buffers.upload(&forest.casters),
                tufts: buffers.upload(&grass.tufts),
            });
            for (number, instances) in forest.near.iter().enumerate() {
                batches.trees.push((MeshKey::Tree(number), buffers.upload(instances)));
            }
        }
        for (&key, instances) in agents.0.iter().filter(|(_, instances)| !instances.is_empty()) {
            batches.agents.push((key, buffers.upload(instances)));
        }
        batches
    }
}

/// For shapes that the shader makes itself, from this many vertices each.
fn draw_instances(
    pass: &mut RenderPass<'_>,
    pipeline: &RenderPipeline,
    (buffer, count): &Batch,
    vertices: u32,
) {
    pass.set_pipeline(pipeline);
    pass.set_vertex_buffer(0, buffer.slice(..));
    pass.draw(0..vertices, 0..*count);
}
