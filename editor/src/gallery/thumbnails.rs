//! A picture of each scenario, drawn from a short run of it, so that it is never out of date.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use eframe::egui::{ColorImage, Context, Pos2, Rect, TextureHandle, TextureOptions, vec2};
use faunarium::render::{Figure, Frame, Framing, Rasteriser, Scene};
use faunarium::{Options, Session};

use crate::gpu::{Gpu, Quality, RenderFrame};
use crate::threads;
use crate::view3d::{CameraController, DrawParams, View3d};
use crate::widgets::app_icon;

pub const ASPECT: f32 = 1.6;
const WIDTH: u32 = 560;
const TICKS: u64 = 40;
const TIME_LIMIT: Duration = Duration::from_millis(300);

/// None for a scenario that has neither agents nor layers.
pub type Thumbnail = Option<TextureHandle>;

pub struct Thumbnails {
    pub icon: TextureHandle,

    ready: HashMap<String, Thumbnail>,
    coming: Receiver<(String, Option<Frame>)>,
}

impl Thumbnails {
    pub fn draw(names: Vec<String>, gpu: Option<Gpu>, ctx: &Context) -> Self {
        let (sender, coming) = mpsc::channel();
        let waker = ctx.clone();
        let draw_all = move || {
            for name in names {
                if let Some(picture) = thumbnail(&name, gpu.as_ref()) {
                    let _ = sender.send((name, picture));
                    waker.request_repaint();
                }
            }
        };
        // Without the thread, the cards stay plain.
        let _ = threads::spawn("thumbnails", draw_all);
        Self {
            icon: ctx.load_texture("icon", app_icon(88), TextureOptions::LINEAR),
            ready: HashMap::new(),
            coming,
        }
    }

    pub fn receive(&mut self, ctx: &Context) {
        for (name, picture) in self.coming.try_iter() {
            let load = |picture: Frame| {
                let image = ColorImage::from_rgba_premultiplied(
                    picture.size().map(|side| side as usize),
                    picture.rgba(),
                );
                ctx.load_texture("thumbnail", image, TextureOptions::LINEAR)
            };
            self.ready.insert(name, picture.map(load));
        }
    }

    pub fn get(&self, name: &str) -> Option<&Thumbnail> {
        self.ready.get(name)
    }
}

fn thumbnail(name: &str, gpu: Option<&Gpu>) -> Option<Option<Frame>> {
    let mut session =
        Session::open(name, &Options::new().seed(3).history(0).threads(1).on_print(|_| {})).ok()?;
    let model = session.model();
    // A world that waits for its player is shown as the player would find it.
    let is_game = session.awaits_key() || model.window.pause_at == Some(0);
    let began = Instant::now();
    let ticks = if is_game { 1 } else { TICKS };
    while session.tick() < ticks && began.elapsed() < TIME_LIMIT && session.stopped().is_none() {
        session.step().ok()?;
    }
    if let Some(gpu) = gpu.filter(|_| model.landscape.is_some()) {
        let frame = RenderFrame::of(&mut session, None, None);
        let mut controller = CameraController::new(model.window.camera, &model);
        let mut view3d = View3d::new(gpu);
        controller.aim(&frame, 1.0, &model, None, 0.0);
        let camera = controller.camera(&frame, glam::Vec2::new(WIDTH as f32, WIDTH as f32 / ASPECT));
        view3d.draw(&DrawParams { frame: &frame, progress: 1.0, camera, quality: Quality::Medium });
        return Some(Some(view3d.read_back()?));
    }
    if model.species.is_empty() && model.layers.is_empty() {
        return Some(None);
    }
    let scene = Scene::of(&mut session);
    Some(Rasteriser::default().draw(&scene, framing_for(&scene)).ok())
}

/// Near enough to make the agents out, and to fill the card.
fn framing_for(scene: &Scene) -> Framing {
    let whole = Framing::whole(scene, WIDTH);
    let size = [WIDTH, (WIDTH as f32 / ASPECT) as u32];
    let fills =
        whole.scale * (size[0] as f32 / whole.size[0] as f32).max(size[1] as f32 / whole.size[1] as f32);
    let largest = scene.species.iter().map(|look| look.size).fold(0.0, f32::max);
    let scale = (3.4 * Figure::SMALLEST / largest).clamp(fills * 1.04, fills * 6.0);
    let half = vec2(size[0] as f32, size[1] as f32) / scale / 2.0;
    // The busiest of some places, counting each species for less the more of it there is.
    let crowding = |centre: &Pos2| {
        let mut counts = vec![0.0_f32; scene.species.len()];
        let seen = scene
            .sprites
            .iter()
            .filter(|sprite| Rect::from_center_size(*centre, 1.7 * half).contains(sprite.position.into()));
        for sprite in seen {
            counts[usize::from(sprite.species)] += 1.0;
        }
        (100.0 * counts.into_iter().map(f32::sqrt).sum::<f32>()) as u32
    };
    let within = |point: Pos2| point.max(half.to_pos2()).min(Pos2::from(scene.extent) - half);
    let centres = scene
        .sprites
        .iter()
        .step_by(scene.sprites.len() / 200 + 1)
        .map(|sprite| within(sprite.position.into()));
    Framing { size, scale, center: centres.max_by_key(crowding).map_or(whole.center, Into::into), ..whole }
}
