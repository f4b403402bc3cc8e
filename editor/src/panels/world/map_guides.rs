//! For a world that has a place on the earth: a scale bar, and the map coordinates under the pointer.

use eframe::egui::{Align2, FontId, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use faunarium::model::MapFrame;
use faunarium::text;

use super::meters::{INSET, backing};
use crate::context::{View, Viewport};
use crate::theme::{self, DARK};

/// What a fitted world leaves clear for them, besides its margin.
pub const HEIGHT: f32 = 26.0;
const LONGEST_BAR: f64 = 130.0;
const PADDING: Vec2 = vec2(9.0, 5.0);

pub fn show(ui: &Ui, response: &Response, viewport: Viewport, view: &View) {
    let Some(frame) = &view.model.map_frame else { return };
    let room = viewport.screen.shrink(INSET).shrink2(PADDING);
    if let Some((width, length)) = scale_bar(frame, viewport, view.frame.bounds) {
        let area = show_label(ui, room.left_bottom(), Align2::LEFT_BOTTOM, width + 8.0, &length);
        let [left, right, y] = [area.left(), area.left() + width, area.center().y + 3.0];
        let corners = [pos2(left, y - 6.0), pos2(left, y), pos2(right, y), pos2(right, y - 6.0)];
        ui.painter_at(viewport.screen).line(corners.into(), (1.5, DARK.strong));
    }

    let projection = &view.frame.scene.projection;
    if let Some(place) = response.hover_pos().and_then(|at| projection.place(viewport.to_world(at).into())) {
        let unit = (frame.to_map([1.0, 0.0, 0.0])[0] - frame.to_map([0.0; 3])[0]).abs();
        let point =
            coordinates(frame.to_map(place), unit * view.model.space.cell_size, frame.is_geographic());
        let system = frame.system().filter(|system| system.starts_with("EPSG"));
        let words = system.map_or(point.clone(), |system| format!("{point}  {system}"));
        show_label(ui, room.right_bottom(), Align2::RIGHT_BOTTOM, 0.0, &words);
    }
}

/// Words on a dark backing, after a gap of `indent`. Gives the area of both.
fn show_label(ui: &Ui, corner: Pos2, anchor: Align2, indent: f32, words: &str) -> Rect {
    let galley = ui.painter().layout_no_wrap(words.to_owned(), FontId::proportional(12.0), DARK.strong);
    let area = anchor.anchor_size(corner, galley.size() + vec2(indent, 0.0));
    ui.interact(area, ui.scope_id().with(("map", anchor)), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(Role::Label, true, words));
    ui.painter().rect_filled(area.expand2(PADDING), theme::RADIUS, backing().fill);
    ui.painter().galley(area.min + vec2(indent, 0.0), galley, DARK.strong);
    area
}

/// Its width on the screen and its length in words. In degrees, it holds for the middle of the view.
fn scale_bar(frame: &MapFrame, viewport: Viewport, world: Rect) -> Option<(f32, String)> {
    let middle = world.clamp(viewport.camera.centre);
    let ends = [middle, middle + Vec2::angled(-viewport.camera.angle)];
    let [from, to] = ends.map(|end| [f64::from(end.x), f64::from(end.y), 0.0]);
    let metres = frame.metres_between(from, to);
    let on_map = || glam::DVec2::from(frame.to_map(from)).distance(frame.to_map(to).into());
    let per_point = metres.unwrap_or_else(on_map) / f64::from(viewport.camera.scale);

    let length = round_length(per_point * LONGEST_BAR)?;
    let words = match metres {
        None => format!("{} map units", text::rounded(length)),
        Some(_) if length >= 1000.0 => format!("{} km", text::rounded(length / 1000.0)),
        Some(_) => format!("{} m", text::rounded(length)),
    };
    Some(((length / per_point) as f32, words))
}

/// The greatest of 1, 2 or 5 times a power of ten that is no more than `most`.
fn round_length(most: f64) -> Option<f64> {
    let power = 10.0_f64.powf(most.log10().floor());
    [5.0, 2.0, 1.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&length| length <= most && length.is_normal())
}

/// To a tenth of a cell, whose width on the map is `cell`.
fn coordinates([x, y]: [f64; 2], cell: f64, is_geographic: bool) -> String {
    let decimals = (1.0 - cell.log10().floor()).clamp(0.0, 8.0) as usize;
    if !is_geographic {
        return format!("x {x:.decimals$}  y {y:.decimals$}");
    }
    let angle = |degrees: f64, sides: [char; 2]| {
        format!("{:.decimals$}° {}", degrees.abs(), sides[usize::from(degrees < 0.0)])
    };
    format!("{}  {}", angle(y, ['N', 'S']), angle(x, ['E', 'W']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_round_and_coordinates_suit_the_cells() {
        assert_eq!([0.7, 199.0, 200.0, 7300.0].map(round_length), [0.5, 100.0, 200.0, 5000.0].map(Some));
        assert_eq!([0.0, f64::NAN, f64::INFINITY].map(round_length), [None; 3]);
        assert_eq!(coordinates([500_015.2, 4_100_285.0], 30.0, false), "x 500015  y 4100285");
        assert_eq!(coordinates([-70.6504, -33.4372], 0.05, true), "33.437° S  70.650° W");
    }
}
