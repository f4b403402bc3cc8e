//! The strip to scrub back through, with a mark for each reload and edit.

use eframe::egui::{Align2, Rect, Response, Sense, Shape, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2};
use faunarium::model::Calendar;
use faunarium::text;

use crate::context::{MarkKind, PanelContext, Request};
use crate::theme;
use crate::widgets::date_in_words;

const HANDLE: f32 = 6.0;

#[derive(Default)]
pub struct Timeline {
    /// Where the user has dragged to, and whether the simulation has been told.
    wanted: Option<(u64, bool)>,
}

/// The line that the ticks of the run lie along.
#[derive(Clone, Copy)]
struct Track {
    rect: Rect,
    last_tick: u64,
    calendar: Option<Calendar>,
}

impl Track {
    fn name_of(self, tick: u64) -> String {
        let date = self.calendar.map(|calendar| format!(", {}", date_in_words(&calendar, tick)));
        format!("tick {}{}", text::grouped(tick), date.unwrap_or_default())
    }

    fn x_of(self, tick: u64) -> f32 {
        self.rect.left() + self.rect.width() * (tick as f64 / self.last_tick.max(1) as f64) as f32
    }

    fn tick_at(self, x: f32) -> u64 {
        let share = f64::from((x - self.rect.left()) / self.rect.width());
        ((share * self.last_tick.max(1) as f64).round() as u64).min(self.last_tick)
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let view = context.view;
        let size = vec2((ui.available_width() - 12.0).max(40.0), 32.0);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let rect = rect.shrink2(vec2(HANDLE, 0.0));
        let track = Track { rect, last_tick: view.last_tick, calendar: view.model.calendar };

        self.scrub(&response, track, context);
        let now = self.wanted.map_or(view.tick, |(tick, _)| tick);
        response.widget_info(|| WidgetInfo::slider(true, now as f64, "Timeline"));
        paint(ui, track, now, &view.marks);
        if let Some(pointer) = response.hover_pos() {
            response.on_hover_text_at_pointer(tooltip(track, pointer.x, &view.marks));
        }
    }

    fn scrub(&mut self, response: &Response, track: Track, context: &mut PanelContext<'_>) {
        if let Some(tick) = response.interact_pointer_pos().map(|pointer| track.tick_at(pointer.x)) {
            self.wanted = self.wanted.filter(|&(wanted, _)| wanted == tick).or(Some((tick, false)));
        }
        // One request at a time, or a drag would queue hundreds.
        match self.wanted.filter(|_| context.is_caught_up) {
            Some((tick, false)) => {
                context.request(Request::Scrub(tick));
                self.wanted = Some((tick, true));
            }
            Some((_, true)) if !response.is_pointer_button_down_on() => self.wanted = None,
            _ => {}
        }
    }
}

fn paint(ui: &Ui, track: Track, now: u64, marks: &[(u64, MarkKind)]) {
    let palette = theme::of(ui);
    let painter = ui.painter();
    let left = track.rect.left();
    let y = track.rect.top() + 23.0;

    let rail = |to: f32| Rect::from_min_max(pos2(left, y - 2.0), pos2(to, y + 2.0));
    painter.rect_filled(rail(track.rect.right()), 2.0, palette.hovered);
    painter.rect_filled(rail(track.x_of(now)), 2.0, ui.visuals().selection.bg_fill);

    let mut previous = (f32::NEG_INFINITY, MarkKind::Edit);
    for (x, kind) in marks.iter().map(|&(tick, kind)| (track.x_of(tick), kind)) {
        if x - previous.0 > 2.0 || kind != previous.1 {
            previous = (x, kind);
            painter.add(match kind {
                MarkKind::Reload => Shape::convex_polygon(
                    vec![pos2(x - 4.0, y - 13.0), pos2(x + 4.0, y - 13.0), pos2(x, y - 5.0)],
                    palette.accent,
                    Stroke::NONE,
                ),
                MarkKind::Edit => Shape::circle_filled(pos2(x, y + 7.5), 2.2, palette.warning),
            });
        }
    }
    painter.circle_filled(pos2(track.x_of(now), y), HANDLE, palette.accent);
    paint_titles(ui, track, marks);
}

/// Its name, or the dates of its two ends, wherever no mark is in the way.
fn paint_titles(ui: &Ui, track: Track, marks: &[(u64, MarkKind)]) {
    let date = |tick| track.calendar.map(|calendar| date_in_words(&calendar, tick));
    let titles = [
        (Align2::LEFT_TOP, date(0).or(Some("Timeline".into()))),
        (Align2::RIGHT_TOP, date(track.last_tick).filter(|_| track.last_tick > 0)),
    ];
    let reloads = marks.iter().filter(|(_, kind)| *kind == MarkKind::Reload);
    let mut taken: Vec<f32> = reloads.map(|&(tick, _)| track.x_of(tick)).collect();
    let weak = theme::of(ui).weak;
    for (corner, title) in titles.into_iter().filter_map(|(corner, title)| Some((corner, title?))) {
        let galley = ui.painter().layout_no_wrap(title, TextStyle::Small.resolve(ui.style()), weak);
        let area = corner.align_size_within_rect(galley.size(), track.rect);
        if taken.iter().all(|&x| !area.expand(6.0).x_range().contains(x)) {
            ui.painter().galley(area.min, galley, weak);
            taken.push(area.right());
        }
    }
}

fn tooltip(track: Track, x: f32, marks: &[(u64, MarkKind)]) -> String {
    let pointed = track.tick_at(x);
    let near = marks.iter().filter(|&&(tick, _)| (track.x_of(tick) - x).abs() < 5.0);
    match near.min_by_key(|(tick, _)| tick.abs_diff(pointed)) {
        Some(&(tick, MarkKind::Reload)) => format!("Reloaded at {}", track.name_of(tick)),
        Some(&(tick, MarkKind::Edit)) => format!("Edited at {}", track.name_of(tick)),
        None => format!("Go to {}", track.name_of(pointed)),
    }
}
