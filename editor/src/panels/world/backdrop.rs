//! A 3D sky behind a flat world: stars, a sun, a planet and its moon. It is no part of the run.

use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use eframe::egui::{Color32, Key, Mesh, Painter, Pos2, Rect, Response, Ui, vec2};
use glam::{Quat, Vec3, vec3};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::navigation::is_key_down;
use crate::context::PanelContext;

const NIGHT: Color32 = Color32::from_rgb(5, 7, 18);
const UNITS_PER_SECOND: f32 = 14.0;
const RADIANS_PER_POINT: f32 = 0.0011;
/// The eye stays within this distance of where it began, so the sky cannot be lost.
const RANGE: f32 = 45.0;
const SUN: Vec3 = vec3(-150.0, 82.0, 200.0);
const PLANET: Vec3 = vec3(17.0, -9.5, 34.0);
const PLANET_RADIUS: f32 = 12.0;
const MOON_ORBIT: f32 = 21.0;
const RINGS: u16 = 56;

/// Each one's direction, size and colour.
static STARS: LazyLock<Vec<(Vec3, f32, Color32)>> = LazyLock::new(|| {
    let mut chance = SmallRng::seed_from_u64(1);
    let star = |index: u16| {
        let [turn, height, brightness, warmth] = [(); 4].map(|()| chance.random::<f32>());
        // One in three lies in a band, as in the Milky Way.
        let up = (2.0 * height - 1.0) * if index.is_multiple_of(3) { 0.14 } else { 1.0 };
        let direction = Quat::from_rotation_y(turn * TAU) * vec3(0.0, up, (1.0 - up * up).sqrt());
        let color = Color32::from_rgb(170, 195, 255).lerp_to_gamma(Color32::from_rgb(255, 225, 180), warmth);
        (
            Quat::from_rotation_z(0.5) * direction,
            0.55 + 1.1 * brightness.powi(6),
            color.gamma_multiply(0.3 + 0.7 * brightness),
        )
    };
    (0..6000).map(star).collect()
});
static PLANET_SURFACE: LazyLock<Vec<(Vec3, Vec3)>> = LazyLock::new(|| surface(planet_color));
static MOON_SURFACE: LazyLock<Vec<(Vec3, Vec3)>> =
    LazyLock::new(|| surface(|at| Vec3::splat(0.68 + 0.2 * waves(2.0 * at + 3.0).clamp(-1.0, 0.4))));

/// Its camera. `x` is to the right, `y` up and `z` ahead.
#[derive(Default)]
pub struct Backdrop {
    pub eye: Vec3,
    pub yaw: f32,
    pitch: f32,
}

/// From the sky to the screen.
struct Lens {
    screen: Rect,
    eye: Vec3,
    turn_back: Quat,
}

impl Lens {
    /// The point on the screen, and the points to a unit at that depth.
    fn project(&self, offset: Vec3) -> Option<(Pos2, f32)> {
        let seen = self.turn_back * offset;
        let scale = 0.62 * self.screen.size().max_elem() / seen.z;
        (seen.z > 0.05).then(|| (self.screen.center() + vec2(seen.x, -seen.y) * scale, scale))
    }
}

impl Backdrop {
    fn turn(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch)
    }

    /// W A S D move the camera, and the pointer turns it as it passes over the world.
    pub fn steer(&mut self, ui: &Ui, response: &Response, context: &PanelContext<'_>) {
        if response.hovered() && !ui.input(|input| input.pointer.any_down()) {
            let moved = ui.input(|input| input.pointer.delta()) * RADIANS_PER_POINT;
            self.yaw += moved.x;
            self.pitch = (self.pitch + moved.y).clamp(-1.4, 1.4);
        }
        let keys = [(Key::W, Vec3::Z), (Key::S, -Vec3::Z), (Key::D, Vec3::X), (Key::A, -Vec3::X)];
        let wanted: Vec3 =
            keys.into_iter().filter(|&(key, _)| is_key_down(ui, key, context)).map(|(_, way)| way).sum();
        let eye =
            self.eye + self.turn() * wanted * UNITS_PER_SECOND * ui.input(|input| input.stable_dt.min(0.1));
        self.eye = (PLANET + (eye - PLANET).clamp_length_min(1.25 * PLANET_RADIUS)).clamp_length_max(RANGE);
    }

    /// The planet spins and the moon goes round with the run's own clock.
    pub fn paint(&self, painter: &Painter, screen: Rect, seconds: f32) {
        let lens = Lens { screen, eye: self.eye, turn_back: self.turn().inverse() };
        painter.rect_filled(screen, 0.0, NIGHT);
        for &(direction, size, color) in STARS.iter() {
            if let Some((point, _)) = lens.project(direction).filter(|(point, _)| screen.contains(*point)) {
                painter.circle_filled(point, size, color);
            }
        }
        if let Some((centre, scale)) = lens.project(SUN - self.eye) {
            paint_glow(painter, centre, [0.0, 75.0 * scale], Color32::from_rgb_additive(150, 95, 35));
            paint_glow(
                painter,
                centre,
                [9.0 * scale, 24.0 * scale],
                Color32::from_rgb_additive(255, 200, 110),
            );
            painter.circle_filled(centre, 11.0 * scale, Color32::from_rgb(255, 248, 225));
        }

        let orbit = Quat::from_rotation_z(-0.85) * Quat::from_rotation_y(seconds * TAU / 240.0 - 0.25);
        let moon = PLANET + orbit * Vec3::NEG_X * MOON_ORBIT;
        let spin = Quat::from_rotation_z(0.4) * Quat::from_rotation_y(seconds * TAU / 180.0);
        let mut bodies =
            [(PLANET, PLANET_RADIUS, spin, &*PLANET_SURFACE), (moon, 2.6, orbit, &*MOON_SURFACE)];
        bodies.sort_by(|a, b| b.0.distance(self.eye).total_cmp(&a.0.distance(self.eye)));
        for (centre, radius, turn, surface) in bodies {
            painter.add(globe(&lens, centre, radius, turn, surface));
        }
    }
}

/// Light that fades from the first radius to the second.
fn paint_glow(painter: &Painter, centre: Pos2, [inner, outer]: [f32; 2], color: Color32) {
    const SPOKES: u32 = 48;
    const STEPS: u32 = 8;
    let mut mesh = Mesh::default();
    for (step, spoke) in (0..=STEPS).flat_map(|step| (0..=SPOKES).map(move |spoke| (step, spoke))) {
        let share = step as f32 / STEPS as f32;
        let way = eframe::egui::Vec2::angled(TAU * spoke as f32 / SPOKES as f32);
        mesh.colored_vertex(
            centre + way * (inner + (outer - inner) * share),
            color.gamma_multiply((1.0 - share).powi(3)),
        );
        let last = step * (SPOKES + 1) + spoke;
        if step > 0 && spoke > 0 {
            mesh.add_triangle(last, last - 1, last - SPOKES - 1);
            mesh.add_triangle(last - 1, last - SPOKES - 1, last - SPOKES - 2);
        }
    }
    painter.add(mesh);
}

/// Points of a unit ball with their colours, ring by ring from pole to pole.
fn surface(color: impl Fn(Vec3) -> Vec3) -> Vec<(Vec3, Vec3)> {
    let point = |ring: u16, step: u16| {
        let [down, round] = [ring, step].map(|count| PI * f32::from(count) / f32::from(RINGS));
        vec3(down.sin() * round.cos(), down.cos(), down.sin() * round.sin())
    };
    (0..=RINGS)
        .flat_map(|ring| (0..=2 * RINGS).map(move |step| point(ring, step)))
        .map(|at| (at, color(at)))
        .collect()
}

/// Smooth bumps of many sizes, from about -1 to 1.
fn waves(at: Vec3) -> f32 {
    let octave = |octave: i32| {
        let at = Quat::from_axis_angle(vec3(0.6, 0.48, 0.64), 1.3 * octave as f32)
            * at
            * 2.1
            * 1.8_f32.powi(octave);
        (at.x + at.y.sin()).sin() * (at.y + 1.7 * at.z.cos()).sin() * 0.62_f32.powi(octave)
    };
    (0..5).map(octave).sum()
}

fn planet_color(at: Vec3) -> Vec3 {
    let ramp = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let height = waves(at);
    let sea = vec3(0.05, 0.17, 0.42).lerp(vec3(0.12, 0.42, 0.62), ramp(height, -0.4, 0.15));
    let land = vec3(0.24, 0.5, 0.24).lerp(vec3(0.66, 0.56, 0.36), ramp(height, 0.3, 0.9));
    let ice = ramp(at.y.abs() + 0.08 * height, 0.84, 0.9);
    let cloud = 0.7 * ramp(waves(at * vec3(1.0, 2.2, 1.0) + 5.0), 0.35, 0.95);
    sea.lerp(land, ramp(height, 0.1, 0.22)).lerp(Vec3::splat(0.95), ice.max(cloud))
}

/// The side of a ball that faces the eye, lit by the sun.
fn globe(lens: &Lens, centre: Vec3, radius: f32, turn: Quat, surface: &[(Vec3, Vec3)]) -> Mesh {
    // The light is bent towards the eye, so that the side that shows is not all night.
    let light = ((SUN - centre).normalize() + 0.9 * (lens.eye - centre).normalize()).normalize_or_zero();
    let mut mesh = Mesh::default();
    let mut facings = Vec::new();
    for &(at, color) in surface {
        let normal = turn * at;
        let offset = centre + normal * radius - lens.eye;
        let facing = -normal.dot(offset.normalize());
        let haze = vec3(0.3, 0.5, 0.9)
            * (1.0 - facing.max(0.0)).powi(3)
            * if radius == PLANET_RADIUS { 0.8 } else { 0.0 };
        let lit = (color + haze) * (0.06 + 0.94 * (normal.dot(light) + 0.15).clamp(0.0, 1.0));
        let [red, green, blue] = lit.to_array().map(|part| (255.0 * part) as u8);
        let point = lens.project(offset).map(|(point, _)| point);
        mesh.colored_vertex(point.unwrap_or_default(), Color32::from_rgb(red, green, blue));
        facings.push(if point.is_some() { facing } else { f32::NEG_INFINITY });
    }
    let row = 2 * u32::from(RINGS) + 1;
    for first in (0..u32::from(RINGS) * row).filter(|first| first % row != row - 1) {
        for corners in [[first, first + 1, first + row], [first + 1, first + row, first + row + 1]] {
            if corners.iter().map(|&corner| facings[corner as usize]).sum::<f32>() > 0.0 {
                mesh.indices.extend(corners);
            }
        }
    }
    mesh
}
