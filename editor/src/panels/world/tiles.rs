//! Futures side by side: where each world goes, and its name.

use eframe::egui::{Align2, FontId, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use faunarium::text;

use crate::theme;
use crate::widgets::paint_dashes;

const GAP: f32 = 2.0;
const TITLE_HEIGHT: f32 = 24.0;

/// Equal tiles, in the rows and columns in which a world of this size comes out largest.
pub fn split(screen: Rect, count: usize, world: Vec2) -> Vec<Rect> {
    let size = |columns: usize| {
        (screen.size() + Vec2::splat(GAP)) / vec2(columns as f32, count.div_ceil(columns) as f32)
    };
    let scale = |columns: usize| ((size(columns) - vec2(0.0, TITLE_HEIGHT)) / world).min_elem();
    let columns = (1..=count).max_by(|&a, &b| scale(a).total_cmp(&scale(b))).unwrap_or(1);
    let corner =
        |index: usize| screen.min + size(columns) * vec2((index % columns) as f32, (index / columns) as f32);
    (0..count).map(|index| Rect::from_min_size(corner(index), size(columns) - Vec2::splat(GAP))).collect()
}

/// Writes a future's name over its tile, with its dashes in the plots. Gives the room that is left.
pub fn show_title(ui: &Ui, tile: Rect, place: usize, name: &str, tick: u64) -> Rect {
    let palette = theme::of(ui);
    let (title, rest) = tile.split_top_bottom_at_y(tile.top() + TITLE_HEIGHT);
    let painter = ui.painter_at(title);
    painter.rect_filled(title, 0.0, palette.raised);
    let along = |points: f32| title.left_center() + vec2(points, 0.0);
    paint_dashes(&painter, [along(10.0), along(34.0)], place, palette.text);
    let end = painter
        .text(along(42.0), Align2::LEFT_CENTER, name, FontId::proportional(13.5), palette.strong)
        .right_center();
    let when = format!("tick {}", text::grouped(tick));
    painter.text(end + vec2(10.0, 0.5), Align2::LEFT_CENTER, &when, FontId::proportional(11.5), palette.weak);
    let label = ui.interact(title, ui.scope_id().with(("future", place)), Sense::hover());
    label.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("World of {name} at {when}")));
    rest
}
