//! Drawing a scene with no GPU.

use std::collections::HashMap;

use faunarium_base::{Error, Result};
use faunarium_core::model::{Color, Edges, SpaceKind, Turn};
use glam::Vec2;
use resvg::tiny_skia::{
    FillRule, FilterQuality, IntSize, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Rect,
    Stroke, Transform,
};

use crate::landscape::color_from_above;
use crate::{Figure, NetworkLook, Outline, Scene, Sprite, arrowhead};

const BACKDROP: Color = [0x0f, 0x12, 0x16];
/// In pixels. Nobody is drawn smaller.
const SMALLEST_DOT: f32 = 2.5;
const LONGEST_SIDE: u32 = 8192;
const LARGEST_STAMP: f32 = 2048.0;
const STAMP_BYTES: usize = 256 << 20;

/// Which part of the drawing a picture shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The point of the drawing that lies in the middle.
    pub center: [f32; 2],
    /// Pixels to a unit.
    pub scale: f32,
    /// Radians that the world is turned clockwise.
    pub angle: f32,
}

impl Framing {
    /// The whole world, in a picture with this longer side.
    pub fn whole(scene: &Scene, side: u32) -> Self {
        let [low, high] = scene.bounds().map(Vec2::from);
        let scale = side as f32 / (high - low).max_element();
        let size = ((high - low) * scale).round().max(Vec2::ONE).as_uvec2().to_array();
        Self { size, center: ((low + high) / 2.0).into(), scale, angle: 0.0 }
    }

    fn middle(&self) -> Vec2 {
        glam::UVec2::from(self.size).as_vec2() / 2.0
    }

    fn pixel(&self, point: [f32; 2]) -> Vec2 {
        Vec2::from_angle(self.angle).rotate((Vec2::from(point) - Vec2::from(self.center)) * self.scale)
            + self.middle()
    }
}

/// Draws scenes. It keeps each figure at the sizes that it has been drawn in, and the way that each agent last faced.
#[derive(Default)]
pub struct Rasteriser {
    stamps: HashMap<(u64, u32, Option<Color>), Pixmap>,
    before: HashMap<u64, ([f32; 2], f32)>,
}

/// A drawn picture.
pub struct Frame(Pixmap);

impl Frame {
    /// Width and height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.0.width(), self.0.height()]
    }

    /// Row by row. Every pixel is opaque.
    pub fn rgba(&self) -> &[u8] {
        self.0.data()
    }

    /// A picture from opaque pixels, row by row.
    pub fn of([width, height]: [u32; 2], rgba: Vec<u8>) -> Option<Self> {
        Pixmap::from_vec(rgba, IntSize::from_wh(width, height)?).map(Self)
    }

    /// The contents of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.0.encode_png().map_err(|error| Error::new(format!("the picture cannot be encoded: {error}")))
    }
}

impl Rasteriser {
    /// Agents with no velocity face the way that they have gone since the last call.
    pub fn draw(&mut self, scene: &Scene, framing: Framing) -> Result<Frame> {
        let [width, height] = framing.size;
        let canvas = (width.max(height) <= LONGEST_SIDE).then(|| Pixmap::new(width, height)).flatten();
        let mut canvas = canvas
            .ok_or_else(|| Error::new(format!("a picture's sides must be 1 to {LONGEST_SIDE} pixels")))?;
        paint_ground(&mut canvas, scene, framing);
        scene.outlines.iter().for_each(|outline| paint_outline(&mut canvas, outline, framing));
        scene.networks.iter().for_each(|network| paint_links(&mut canvas, scene, network, framing));
        let mut now = HashMap::with_capacity(scene.sprites.len());
        for sprite in &scene.sprites {
            let figure = &scene.figures[usize::from(sprite.figure)];
            let angle = scene.facing(sprite, self.before.get(&sprite.id).copied());
            now.insert(sprite.id, (sprite.position, angle));
            self.paint_sprite(&mut canvas, sprite, figure, angle + framing.angle, framing);
        }
        self.before = now;
        Ok(Frame(canvas))
    }

    fn paint_sprite(
        &mut self,
        canvas: &mut Pixmap,
        sprite: &Sprite,
        figure: &Figure,
        angle: f32,
        framing: Framing,
    ) {
        let (at, width) = (framing.pixel(sprite.position), (sprite.size * framing.scale).max(SMALLEST_DOT));
        if sprite.size == 0.0 || !(at - framing.middle()).abs().cmple(framing.middle() + width).all() {
            return;
        }
        if width < Figure::SMALLEST {
            return paint_dot(canvas, at, width, sprite.color, figure.is_square);
        }
        if self.stamps.values().len() * 4 * (width * width) as usize > STAMP_BYTES {
            self.stamps.clear();
        }
        let (side, tint) = (width.min(LARGEST_STAMP).ceil() as u32, figure.tint.then_some(sprite.color));
        let stamp = match self.stamps.entry((figure.picture.key, side, tint)) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(room) => {
                let Some(Frame(stamp)) = Frame::of([side; 2], figure.picture.rgba(side)) else { return };
                room.insert(tint.into_iter().fold(stamp, tinted))
            }
        };
        let scale = width / side as f32;
        let centred =
            Transform::from_translate(side as f32 / -2.0, side as f32 / -2.0).post_scale(scale, scale);
        let turned = match figure.turn {
            Turn::Rotate => centred.post_rotate(angle.to_degrees()),
            Turn::Flip if angle.cos() < 0.0 => centred.post_scale(-1.0, 1.0),
            Turn::Flip | Turn::None => centred,
        };
        let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
        canvas.draw_pixmap(0, 0, stamp.as_ref(), &paint, turned.post_translate(at.x, at.y), None);
    }
}

fn tinted(mut stamp: Pixmap, color: Color) -> Pixmap {
    for pixel in stamp.data_mut().chunks_exact_mut(4) {
        pixel
            .iter_mut()
            .zip(color)
            .for_each(|(part, tint)| *part = (u16::from(*part) * u16::from(tint) / 255) as u8);
    }
    stamp
}

fn paint_dot(canvas: &mut Pixmap, at: Vec2, width: f32, [red, green, blue]: Color, is_square: bool) {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    let square = Rect::from_xywh(at.x - width / 2.0, at.y - width / 2.0, width, width);
    if let Some(path) = square.and_then(|square| {
        if is_square { Some(PathBuilder::from_rect(square)) } else { PathBuilder::from_oval(square) }
    }) {
        canvas.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
    }
}

/// A dark line lies under the coloured one, so that it shows on any ground.
fn paint_outline(canvas: &mut Pixmap, outline: &Outline, framing: Framing) {
    let in_pixels = |line: &Vec<[f32; 2]>| {
        path_through(&line.iter().map(|&point| framing.pixel(point).to_array()).collect::<Vec<_>>())
    };
    let paths: Vec<Path> = outline.lines.iter().filter_map(in_pixels).collect();

    for ([red, green, blue], opacity, width) in [(BACKDROP, 130, 4.0), (outline.color, 255, 2.0)] {
        let mut paint = Paint::default();
        paint.set_color_rgba8(red, green, blue, opacity);
        let stroke =
            Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        for path in &paths {
            canvas.stroke_path(path, &paint, &stroke, Transform::identity(), None);
        }
    }
}

fn paint_links(canvas: &mut Pixmap, scene: &Scene, network: &NetworkLook, framing: Framing) {
    let (mut paint, [red, green, blue]) = (Paint::default(), network.color);
    paint.set_color_rgba8(red, green, blue, (network.opacity * 255.0) as u8);
    for link in network.links.iter().filter(|_| network.opacity > 0.0) {
        let [from, to] = link.map(|end| &scene.sprites[end as usize]);
        let width = to.size * framing.scale;
        let stroke = Stroke { width: (width / 12.0).clamp(1.0, 2.5), ..Stroke::default() };
        let lines = scene.link_lines(from.position, to.position);
        let lines: Vec<_> = lines.map(|ends| ends.map(|end| framing.pixel(end).to_array())).collect();
        for line in lines.iter().filter_map(|ends| path_through(ends)) {
            canvas.stroke_path(&line, &paint, &stroke, Transform::identity(), None);
        }
        let arriving = lines.last().filter(|_| network.is_directed);
        let head = arriving.and_then(|&line| arrowhead(line, width / 2.0, (width / 2.0).clamp(5.0, 12.0)));
        if let Some(head) = head.and_then(|corners| path_through(&corners)) {
            canvas.fill_path(&head, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
}

fn path_through(points: &[[f32; 2]]) -> Option<Path> {
    let (mut path, &[x, y]) = (PathBuilder::new(), points.first()?);
    path.move_to(x, y);
    points[1..].iter().for_each(|&[x, y]| path.line_to(x, y));
    path.finish()
}

fn paint_ground(canvas: &mut Pixmap, scene: &Scene, framing: Framing) {
    let ground = scene.ground.unwrap_or(Scene::BARE_GROUND);
    let colors = scene.cell_colors(ground);
    let outside = if scene.edges == Edges::Open { ground } else { BACKDROP };
    let unturn = Vec2::from_angle(-framing.angle);
    let point_of =
        |pixel: Vec2| unturn.rotate(pixel - framing.middle()) / framing.scale + Vec2::from(framing.center);
    let has_lines = matches!(scene.space, SpaceKind::Grid | SpaceKind::Hex) && framing.scale >= 20.0;
    let width = framing.size[0] as usize;
    let mut above = vec![None; width];
    for (y, row) in canvas.data_mut().chunks_exact_mut(4 * width).enumerate() {
        let mut left = None;
        for (x, pixel) in row.chunks_exact_mut(4).enumerate() {
            let point = point_of(Vec2::new(x as f32 + 0.5, y as f32 + 0.5));
            if let Some(landscape) = scene.landscape.as_ref().filter(|_| point.abs().max_element() < 1e15) {
                pixel.copy_from_slice(&color_from_above(landscape, point.as_dvec2()));
                continue;
            }
            let cell = scene.projection.cell(point.into());
            let [red, green, blue] = outside;
            pixel.copy_from_slice(
                &cell.map_or([red, green, blue, 255], |cell| colors[cell.min(colors.len() - 1)]),
            );
            if has_lines
                && cell.is_some()
                && [left, above[x]].iter().any(|other| other.is_some() && *other != cell)
            {
                pixel[..3].iter_mut().for_each(|part| *part -= *part / 8);
            }
            (left, above[x]) = (cell, cell);
        }
    }
}
