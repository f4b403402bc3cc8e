//! A game's instruments: rows of bars, the radar and the scoreboard.

use eframe::egui::{
    Align2, Color32, FontId, Frame, Margin, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo,
    pos2, vec2,
};
use faunarium::state::Shown;
use faunarium::text;

use crate::context::PanelContext;
use crate::storage::Score;
use crate::theme::{self, DARK};

pub const INSET: f32 = 8.0;
const RADAR: f32 = 68.0;
const MAX_BARS: usize = 80;
/// Below this share a bar changes colour.
const LOW: f32 = 0.25;

pub fn show_bars(ui: &mut Ui, values: &[f64], most: f64, color: Color32) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    let pitch = (area.width() / values.len().clamp(1, MAX_BARS) as f32).min(12.0);
    for (index, value) in values.iter().take(MAX_BARS).enumerate() {
        let bar =
            Rect::from_min_size(area.min + Vec2::X * pitch * index as f32, vec2(pitch * 0.72, area.height()));
        let share = if most > 0.0 { (value / most).clamp(0.0, 1.0) as f32 } else { 0.0 };
        ui.painter().rect_filled(bar, 1.5, DARK.hovered);
        ui.painter().rect_filled(
            bar.with_min_y(bar.bottom() - bar.height() * share),
            1.5,
            if share < LOW { DARK.error } else { color },
        );
    }
}

pub fn show_radar(ui: &Ui, screen: Rect, all: &[Shown]) {
    let radar = |shown: &Shown| {
        if let Shown::Radar { center, range, facing } = *shown { Some((center, range, facing)) } else { None }
    };
    let Some((center, range, facing)) = all.iter().find_map(radar) else { return };
    let painter = ui.painter_at(screen);
    let radius = RADAR.min(screen.height() / 5.0);
    let middle = screen.right_top() + vec2(-1.0, 1.0) * (radius + INSET + 2.0);
    ui.interact(
        Rect::from_center_size(middle, Vec2::splat(2.0 * radius)),
        ui.scope_id().with("radar"),
        Sense::hover(),
    )
    .widget_info(|| WidgetInfo::labeled(Role::Image, true, "Radar"));
    let faint = Stroke::new(1.0, Color32::from_white_alpha(36));
    painter.circle(middle, radius + 2.0, backing().fill, faint);
    painter.circle_stroke(middle, radius / 2.0, faint);
    painter.vline(middle.x, middle.y - radius..=middle.y, faint);
    let turning = glam::DVec2::from_angle(-std::f64::consts::FRAC_PI_2 - facing);
    for shown in all {
        let Shown::Blip { place, color, size } = *shown else { continue };
        let offset = turning.rotate(glam::DVec2::from(place) - glam::DVec2::from(center)) / range.max(1e-9);
        let half = (size as f32 / 2.0).min(10.0);
        let at = offset.clamp_length_max(1.0).as_vec2();
        let point = middle + vec2(at.x, at.y) * (radius - 3.0);
        match offset.length() > 1.0 {
            true => painter.circle_filled(point, half * 0.55, theme::color(color).gamma_multiply(0.7)),
            false => painter.circle_filled(point, half, theme::color(color)),
        };
    }
    let arrow = [vec2(0.0, -6.0), vec2(4.0, 3.0), vec2(-4.0, 3.0)].map(|offset| middle + offset);
    painter.add(Shape::convex_polygon(arrow.into(), DARK.strong, Stroke::new(1.0, DARK.backdrop)));
}

/// It hangs from `top`.
pub fn show_scores(ui: &Ui, top: Pos2, context: &mut PanelContext<'_>) {
    const ROW: f32 = 19.0;
    let view = context.view;
    let Some(new) =
        view.shown.iter().find_map(|shown| if let Shown::Scores { new } = *shown { Some(new) } else { None })
    else {
        return;
    };
    let new = new.map(|points| Score { points, seed: view.seed, tick: view.tick });
    // A score that is still changing is no result.
    if let Some(score) = new.filter(|_| !view.playing) {
        context.state.scores.enter(&view.model.name, score);
    }
    let best = context.state.scores.of(&view.model.name);
    if best.is_empty() {
        return;
    }
    let area = Align2::CENTER_TOP.anchor_size(top, vec2(170.0, ROW * (best.len() + 1) as f32 + 16.0));
    let points: Vec<String> = best.iter().map(|score| text::rounded(score.points)).collect();
    ui.interact(area, ui.scope_id().with("scores"), Sense::hover()).widget_info(|| {
        WidgetInfo::labeled(Role::Label, true, format!("Best scores: {}", points.join(", ")))
    });
    let painter = ui.painter();
    let font = FontId::proportional(13.5);
    painter.rect_filled(area, 10.0, backing().fill);
    painter.text(
        pos2(area.center().x, area.top() + 8.0),
        Align2::CENTER_TOP,
        "Best scores",
        font.clone(),
        DARK.weak,
    );
    for (rank, (score, points)) in (1u8..).zip(best.iter().zip(points)) {
        let y = area.top() + 8.0 + ROW * f32::from(rank);
        let ink = if Some(*score) == new { DARK.warning } else { DARK.text };
        painter.text(pos2(area.left() + 22.0, y), Align2::LEFT_TOP, rank, font.clone(), ink);
        painter.text(pos2(area.right() - 22.0, y), Align2::RIGHT_TOP, points, font.clone(), ink);
    }
}

/// Dark in either theme, since it lies on the world.
pub fn backing() -> Frame {
    Frame::new()
        .fill(DARK.backdrop.gamma_multiply(0.82))
        .corner_radius(theme::RADIUS)
        .inner_margin(Margin::symmetric(10, 7))
}
