//! What stays the same from frame to frame, until the model is changed.

use std::collections::HashMap;
use std::sync::Arc;

use faunarium_base::words::hex_color;
use faunarium_core::model::{Edges, Model, Picture, SpaceKind, Turn};
use glam::{DVec2, Vec2};
use serde_json::{Value as Json, json};

use super::{fields, packing};
use crate::landscape::color_from_above;
use crate::{Frame, Scene};

/// In pixels.
const PICTURE_SIDE: u32 = 96;

/// The page's pictures, each once.
#[derive(Default)]
pub struct Pictures {
    places: HashMap<u64, usize>,
    /// PNG files, in base 64.
    pub files: Vec<String>,
}

impl Pictures {
    fn place_of(&mut self, picture: &Picture) -> usize {
        *self.places.entry(picture.key).or_insert_with(|| {
            self.files.push(png([PICTURE_SIDE; 2], picture.rgba(PICTURE_SIDE)));
            self.files.len() - 1
        })
    }
}

fn png(size: [u32; 2], rgba: Vec<u8>) -> String {
    packing::as_text(&Frame::of(size, rgba).and_then(|frame| frame.png().ok()).unwrap_or_default())
}

pub struct Stage {
    pub model: Arc<Model>,
    /// Its first, without what changes.
    pub scene: Scene,
    /// Positions are whole numbers of this length.
    pub unit: f32,
    /// Of the cells along each side, one in so many is kept.
    pub cell_step: usize,
    /// By figure: whether any agent has been drawn with it.
    pub used: Vec<bool>,
}

impl Stage {
    pub fn new(model: Arc<Model>, scene: &Scene, most_cells: usize) -> Self {
        let mut scene = scene.clone();
        (scene.sprites, scene.poses) = Default::default();
        scene.layers.retain(|layer| layer.visible);
        scene.layers.iter_mut().for_each(|layer| (layer.shades, layer.blanks) = Default::default());
        let longest = scene.extent[0].max(scene.extent[1]);
        let cells_at = |step: u32| scene.columns.div_ceil(step) as usize * scene.rows.div_ceil(step) as usize;
        Self {
            unit: if model.space.is_board() { 1.0 / 32.0 } else { longest / 4096.0 },
            cell_step: (1..).find(|&step| cells_at(step) <= most_cells).unwrap_or(1) as usize,
            used: vec![false; scene.figures.len()],
            model,
            scene,
        }
    }

    /// As `Stage` in `web/data.js`.
    pub fn describe(&self, pictures: &mut Pictures) -> Json {
        let (scene, model) = (&self.scene, &self.model);
        let figures = scene.figures.iter().zip(&self.used).map(|(figure, &is_used)| {
            json!({
                "picture": is_used.then(|| pictures.place_of(&figure.picture)),
                "rotates": figure.turn == Turn::Rotate,
                "tint": figure.tint,
                "isSquare": figure.is_square,
            })
        });
        let species = model.species.iter().zip(&scene.species).map(|(species, look)| {
            let legend = species.look.legend.iter().map(|(label, color)| json!([label, hex_color(*color)]));
            json!({
                "label": species.label,
                "color": (!species.look.has_color_function).then(|| hex_color(look.color)),
                "legend": Vec::from_iter(legend),
                "fields": Vec::from_iter(fields::shown(model, species).into_iter().map(|(_, label)| label)),
            })
        });
        let networks = scene
            .networks
            .iter()
            .zip(&model.networks)
            .map(|(look, network)| json!({ "label": network.label, "color": hex_color(look.color), "isDirected": look.is_directed }));
        let outlines = scene
            .outlines
            .iter()
            .map(|one| json!({ "color": hex_color(one.color), "lines": self.coarse(&one.lines) }));
        json!({
            "space": match scene.space {
                SpaceKind::Grid => "grid",
                SpaceKind::Hex => "hex",
                SpaceKind::None => "none",
                _ => "continuous",
            },
            "extent": scene.extent,
            "wraps": scene.axis_edges.map(|edges| edges == Edges::Wrap),
            "isOpen": scene.axis_edges.contains(&Edges::Open),
            "unit": self.unit,
            "cells": ([scene.columns, scene.rows].map(|count| count.div_ceil(self.cell_step as u32))),
            "cellSize": scene.cell_size * self.cell_step as f32,
            "ground": scene.ground.unwrap_or(Scene::BARE_GROUND),
            "layers": Vec::from_iter(scene.layers.iter().map(|layer| layer.name.replace('_', " "))),
            "figures": Vec::from_iter(figures),
            "species": Vec::from_iter(species),
            "networks": Vec::from_iter(networks),
            "outlines": Vec::from_iter(outlines),
        })
    }

    /// Lines in units, without the points that would not show.
    fn coarse(&self, lines: &[Vec<[f32; 2]>]) -> Vec<Vec<[i32; 2]>> {
        let step = (self.scene.extent[0].max(self.scene.extent[1]) / 2048.0 / self.unit).max(1.0);
        let in_units = |line: &Vec<[f32; 2]>| {
            let points =
                line.iter().map(|point| point.map(|part| ((part / self.unit / step).round() * step) as i32));
            let mut points: Vec<_> = points.collect();
            points.dedup();
            points
        };
        lines.iter().map(in_units).collect()
    }

    /// The terrain between two corners, from above, in so many pixels.
    pub fn terrain(&self, [low, high]: [Vec2; 2], pixels: usize) -> Option<Json> {
        let landscape =
            self.scene.landscape.as_ref().filter(|_| low.abs().max(high.abs()).max_element() < 1e15)?;
        let span = (high - low).as_dvec2();
        let size =
            (span * (pixels as f64 / span.element_product()).sqrt()).clamp(DVec2::ONE, DVec2::splat(2048.0));
        let [width, height] = size.as_uvec2().to_array();
        let color = |pixel: u32| {
            let share = (DVec2::new((pixel % width).into(), (pixel / width).into()) + 0.5) / size.floor();
            color_from_above(landscape, low.as_dvec2() + span * share)
        };
        let rgba = (0..width * height).flat_map(color).collect();
        Some(json!({ "bounds": [low.x, low.y, high.x, high.y], "file": png([width, height], rgba) }))
    }
}
