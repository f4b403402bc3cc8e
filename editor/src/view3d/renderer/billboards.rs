//! Pictures of each tree's mesh from several heights, which stand for it far away.
//!
//! They hold colours and normals, not light, so they are lit as the meshes are under any sun.

use std::collections::HashMap;

use eframe::wgpu;

use super::buffers::{GpuMesh, filled};
use super::pipelines::Shaders;
use super::textures::{COLOR, DEPTH, attachment, begin_pass};
use crate::gpu::Gpu;
use crate::view3d::meshes::{MeshInstance, MeshKey, TREE_MESHES};

/// `VIEWS` and `VIEW_STEP` in trees.wgsl.
const VIEWS: u32 = 5;
const VIEW_STEP: f32 = 0.35;
const SIDE: u32 = 128;
const LEVELS: u32 = 5;

pub struct Billboards {
    pub bindings: wgpu::BindGroup,
}

pub fn capture(gpu: &Gpu, shaders: &Shaders, meshes: &HashMap<MeshKey, GpuMesh>) -> Billboards {
    let pipeline = shaders.capturing();
    let layers = TREE_MESHES as u32 * VIEWS;
    let textures = [(); 2].map(|()| attachment(gpu, COLOR, [SIDE, SIDE, layers], LEVELS, 1));
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for level in 0..LEVELS {
        let depth =
            attachment(gpu, DEPTH, [SIDE >> level, SIDE >> level, 1], 1, 1).create_view(&Default::default());
        for layer in 0..layers {
            let [colors, normals] = textures.each_ref().map(|texture| {
                texture.create_view(&wgpu::TextureViewDescriptor {
                    dimension: Some(wgpu::TextureViewDimension::D2),
                    base_mip_level: level,
                    mip_level_count: Some(1),
                    base_array_layer: layer,
                    array_layer_count: Some(1),
                    ..Default::default()
                })
            });
            let seen_from = MeshInstance {
                attitude: [0.0, (layer % VIEWS) as f32 * VIEW_STEP, 0.0],
                ..MeshInstance::default()
            };
            let mut pass = begin_pass(&mut encoder, &[(&colors, None), (&normals, None)], &depth);
            pass.set_pipeline(&pipeline);
            meshes[&MeshKey::Tree((layer / VIEWS) as usize)]
                .draw(&mut pass, &(filled(gpu, wgpu::BufferUsages::VERTEX, &[seen_from]), 1));
        }
    }
    gpu.queue.submit([encoder.finish()]);
    Billboards {
        bindings: shaders.bind_billboards(&textures.map(|texture| texture.create_view(&Default::default()))),
    }
}
