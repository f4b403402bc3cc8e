//! The strip to scrub back through, with a mark for each reload and edit.

use eframe::egui::{Align2, Rect, Sense, Shape, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2};
use faunarium::internal::{ChangeKind, words};

use crate::context::{PanelContext, Request};
use crate::theme;

const HANDLE: f32 = 6.0;

#[derive(Default)]
pub struct Timeline {
    /// Where the user has dragged to, and whether the simulation has been told.
    wanted: Option<(u64, bool)>,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let (view, palette) = (context.view, theme::of(ui));
        let (rect, response) = ui.allocate_exact_size(
            vec2((ui.available_width() - 12.0).max(40.0), 32.0),
            Sense::CLICK | Sense::DRAG,
        );
        let (track, last) = (rect.shrink2(vec2(HANDLE, 0.0)), view.last_tick.max(1));
        let x_of = |tick: u64| track.left() + track.width() * (tick as f64 / last as f64) as f32;
        let tick_at = |x: f32| {
            ((f64::from((x - track.left()) / track.width()) * last as f64).round() as u64).min(view.last_tick)
        };

        if let Some(tick) = response.interact_pointer_pos().map(|pointer| tick_at(pointer.x)) {
            self.wanted = self.wanted.filter(|&(wanted, _)| wanted == tick).or(Some((tick, false)));
        }
        // One journey at a time, or a drag would queue hundreds.
        match self.wanted.filter(|_| context.is_caught_up) {
            Some((tick, false)) => {
                context.request(Request::Scrub(tick));
                self.wanted = Some((tick, true));
            }
            Some((_, true)) if !response.is_pointer_button_down_on() => self.wanted = None,
            _ => {}
        }
        let (now, y) = (self.wanted.map_or(view.tick, |(tick, _)| tick), rect.top() + 23.0);
        response.widget_info(|| WidgetInfo::slider(true, now as f64, "Timeline"));

        let painter = ui.painter();
        let rail = |to: f32| Rect::from_min_max(pos2(track.left(), y - 2.0), pos2(to, y + 2.0));
        painter.rect_filled(rail(track.right()), 2.0, palette.hovered);
        painter.rect_filled(rail(x_of(now)), 2.0, ui.visuals().selection.bg_fill);
        let mut previous = (f32::NEG_INFINITY, ChangeKind::Edit);
        for (x, kind) in view.marks.iter().map(|&(tick, kind)| (x_of(tick), kind)) {
            if x - previous.0 > 2.0 || kind != previous.1 {
                previous = (x, kind);
                painter.add(match kind {
                    ChangeKind::Reload => Shape::convex_polygon(
                        vec![pos2(x - 4.0, y - 13.0), pos2(x + 4.0, y - 13.0), pos2(x, y - 5.0)],
                        palette.accent,
                        Stroke::NONE,
                    ),
                    ChangeKind::Edit => Shape::circle_filled(pos2(x, y + 7.5), 2.2, palette.warning),
                });
            }
        }
        painter.circle_filled(pos2(x_of(now), y), HANDLE, palette.accent);
        if view.marks.iter().all(|&(tick, kind)| kind == ChangeKind::Edit || x_of(tick) > track.left() + 56.0)
        {
            painter.text(
                pos2(track.left(), rect.top()),
                Align2::LEFT_TOP,
                "Timeline",
                TextStyle::Small.resolve(ui.style()),
                palette.weak,
            );
        }
        if let Some(x) = response.hover_pos().map(|pointer| pointer.x) {
            let near = view
                .marks
                .iter()
                .filter(|&&(tick, _)| (x_of(tick) - x).abs() < 5.0)
                .min_by_key(|(tick, _)| tick.abs_diff(tick_at(x)));
            response.on_hover_text_at_pointer(match near {
                Some(&(tick, ChangeKind::Reload)) => format!("Reloaded at tick {}", words::grouped(tick)),
                Some(&(tick, ChangeKind::Edit)) => format!("Edited at tick {}", words::grouped(tick)),
                None => format!("Go to tick {}", words::grouped(tick_at(x))),
            });
        }
    }
}
