//! A 3D world, seen from within.

mod marks;
mod tools;

use eframe::egui::{Color32, Key, PointerButton, Pos2, Rect, Response, Ui, pos2};
use faunarium::internal::CameraKind;
use glam::{DVec3, Vec2, Vec3};

use super::steering::{SCROLL_PER_DOUBLING, is_key_down};
use crate::audio::Ear;
use crate::panels::Bench;
use crate::theme;
use crate::view2d::Gpu;
use crate::view3d::{Lens, Rig, Shot, Stage};

const RADIANS_PER_POINT: f32 = 0.005;
/// The keys move the camera by this many times its distance in a second.
const PACE: f32 = 1.2;

/// A lens, and the rectangle of the screen that it fills.
#[derive(Clone, Copy)]
pub struct Sight {
    screen: Rect,
    lens: Lens,
    progress: f32,
}

impl Sight {
    fn density(&self) -> f32 {
        self.lens.size.x / self.screen.width()
    }

    /// Where a place is on the screen, how far ahead it is, and the points to a unit there.
    pub fn to_screen(self, place: DVec3) -> Option<(Pos2, f32, f32)> {
        let (pixel, depth) = self.lens.project(place)?;
        Some((
            self.screen.min + eframe::egui::vec2(pixel.x, pixel.y) / self.density(),
            depth,
            self.lens.focal_length() / depth / self.density(),
        ))
    }

    fn to_world(self, point: Pos2, depth: f32) -> DVec3 {
        self.lens.unproject(Vec2::from(<[f32; 2]>::from(point - self.screen.min)) * self.density(), depth)
    }
}

pub struct Deep {
    gpu: Option<Gpu>,
    /// Made when it is first needed, since most worlds are flat.
    stage: Option<Stage>,
    rig: Option<Rig>,
    tools: tools::Tools,
    pub last: Option<Sight>,
}

impl Deep {
    pub fn new(gpu: Option<&Gpu>) -> Self {
        Self { gpu: gpu.cloned(), stage: None, rig: None, tools: Default::default(), last: None }
    }

    pub fn fit(&mut self) {
        self.rig = None;
    }

    pub fn zoom(&mut self, factor: f32) {
        self.rig.iter_mut().for_each(|rig| rig.zoom(factor));
    }

    pub fn show(&mut self, ui: &Ui, response: &Response, bench: &mut Bench<'_>, progress: f32, brush: u32) {
        let (view, screen, wanted) = (bench.view, response.rect, bench.desk.camera(bench.view));
        let rig = self.rig.get_or_insert_with(|| Rig::new(wanted, &view.model));
        if rig.kind != wanted {
            rig.switch_to(wanted, &view.model);
        }
        let seconds = ui.input(|input| input.stable_dt).min(0.25);
        steer(ui, response, rig, bench, self.tools.turns_by_dragging(ui, bench), seconds);
        let selection = bench.desk.interest.selection.iter().filter(|_| bench.desk.follows_selection);
        rig.aim(
            &view.frame,
            progress,
            &view.model,
            { selection }.find_map(|&id| view.frame.index_of(id)),
            seconds,
        );
        rig.is_moving.then(|| ui.ctx().request_repaint());

        let lens = rig.lens(&view.frame, Vec2::new(screen.width(), screen.height()) * ui.pixels_per_point());
        let (sight, painter) = (*self.last.insert(Sight { screen, lens, progress }), ui.painter_at(screen));
        bench.desk.ear = Ear { place: lens.eye, right: lens.right, reach: 1.2 * rig.distance };
        if view.frame.scene.landscape.is_none() {
            painter.rect_filled(screen, 0.0, view.frame.scene.ground.map_or(theme::DARK.panel, theme::color));
            marks::paint_bounds(&painter, sight, view);
        }
        if let Some(gpu) = &self.gpu {
            let shot = Shot {
                frame: &view.frame,
                progress,
                lens,
                quality: bench.desk.quality.unwrap_or(gpu.quality),
            };
            let texture = self.stage.get_or_insert_with(|| Stage::new(gpu)).draw(&shot);
            painter.image(texture, screen, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
        marks::paint_selection(&painter, sight, bench);
        self.tools.work(ui, response, sight, rig.distance, brush, bench);
    }
}

fn steer(
    ui: &Ui,
    response: &Response,
    rig: &mut Rig,
    bench: &mut Bench<'_>,
    turns_by_dragging: bool,
    seconds: f32,
) {
    let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
    if response.dragged_by(PointerButton::Secondary)
        || (turns_by_dragging && response.dragged_by(PointerButton::Primary))
    {
        rig.turn(drag * RADIANS_PER_POINT);
    }
    if response.hovered() {
        rig.zoom(ui.input(|input| {
            input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_PER_DOUBLING).exp2()
        }));
    }
    let lens = rig.lens(&bench.view.frame, Vec2::new(response.rect.width(), response.rect.height()));
    let onward = if rig.kind == CameraKind::Free { lens.forward } else { lens.right.cross(Vec3::Z) };
    let keys = [
        (Key::W, onward),
        (Key::S, -onward),
        (Key::D, lens.right),
        (Key::A, -lens.right),
        (Key::E, Vec3::Z),
        (Key::Q, -Vec3::Z),
    ];
    let mut way =
        keys.into_iter().filter(|&(key, _)| is_key_down(ui, key, bench)).map(|(_, way)| way).sum::<Vec3>()
            * PACE
            * seconds;
    if response.dragged_by(PointerButton::Middle) {
        way += (lens.up * drag.y - lens.right * drag.x) / lens.focal_length();
    }
    if way != Vec3::ZERO {
        rig.slide(way * rig.distance);
        (bench.desk.follows_selection, bench.desk.camera) = (false, Some(rig.kind));
    }
}
