//! "Why did it do that?": one agent's turn, line by line.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    self, Align2, Color32, FontId, Frame, Key, Label, Margin, Rect, RichText, Role, ScrollArea, Sense, Ui,
    WidgetInfo, pos2, vec2,
};
use faunarium::text;

use crate::context::{Panel, PanelContext, Request, Row, Turn};
use crate::theme;
use crate::widgets::{Control, Icon, header, highlighted, hint, page, primary_button, report_text};

const BACK: Control = Control::new("The line before", Icon::Up).key(Key::F7).repeating();
const ON: Control = Control::new("The next line", Icon::Down).key(Key::F8).repeating();
const ROW_HEIGHT: f32 = 38.0;
const NUMBER_WIDTH: f32 = 50.0;
const MAX_LINKS: usize = 24;

#[derive(Default)]
pub struct Trace;

impl Panel for Trace {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        context.state.query.traces = true;
        let view = context.view;
        let Some(&agent) = context.state.query.selection.first() else {
            let advice = "Click an organism to see its next turn: each line that runs, with its values, its draws \
                          and the neighbours that it finds. The run is not changed.";
            return page(ui, |ui| hint(ui, advice));
        };
        match view.turn.as_deref() {
            Some(Ok(turn)) if turn.trace.agent == agent => show_turn(ui, context, turn),
            Some(Err(problem)) => page(ui, |ui| {
                hint(ui, &format!("There is no turn to show: {problem}."));
                ask_for_last_turn(ui, context, agent, "Go to its last turn");
            }),
            _ if view.playing => {
                page(ui, |ui| ask_for_last_turn(ui, context, agent, "Pause, and show its last turn"))
            }
            _ => {}
        }
    }
}

fn ask_for_last_turn(ui: &mut Ui, context: &mut PanelContext<'_>, agent: u64, label: &str) {
    if primary_button(ui, label).clicked() {
        context.request(Request::Explain(agent));
    }
}

fn show_turn(ui: &mut Ui, context: &mut PanelContext<'_>, turn: &Turn) {
    let cursor = &mut context.state.turn_cursor;
    let before = (cursor.turn, cursor.row);
    let key = (turn.trace.agent, turn.trace.tick);
    if std::mem::replace(&mut cursor.turn, key) != key {
        cursor.row = 0;
    }
    let sought = cursor.sought.take_if(|_| context.is_caught_up).and_then(|sought| turn.find(&sought));
    let mut row = sought.unwrap_or(cursor.row).min(turn.rows.len().saturating_sub(1));

    header(ui, |ui| show_header(ui, context, turn, &mut row));
    let is_stepped = sought.is_some() || before != (key, row);
    let frame = Frame::new().inner_margin(Margin::symmetric(theme::MARGIN, 6));
    let height = (0.22 * ui.available_height()).clamp(44.0, 96.0);
    egui::Panel::bottom("trace details").exact_size(height).frame(frame).show(ui, |ui| {
        ScrollArea::vertical()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .show(ui, |ui| show_details(ui, context, turn, row));
    });

    ui.spacing_mut().item_spacing.y = 0.0;
    ui.add_space(4.0);
    let list = ScrollArea::vertical().auto_shrink(false);
    list.show_rows(ui, ROW_HEIGHT, turn.rows.len(), |ui, visible| {
        if is_stepped {
            let offset = (row as f32 - visible.start as f32) * ROW_HEIGHT;
            ui.scroll_to_rect(
                Rect::from_min_size(ui.cursor().min + vec2(0.0, offset), vec2(1.0, ROW_HEIGHT)),
                None,
            );
        }
        for index in visible {
            if show_row(ui, turn, index, index == row) {
                row = index;
            }
        }
    });

    context.state.turn_cursor.row = row;
    if let Some(site) = turn.site(row).filter(|_| is_stepped || row != before.1) {
        context.state.go_to(&site.file, site.line);
        ui.ctx().request_repaint();
    }
}

fn show_header(ui: &mut Ui, context: &mut PanelContext<'_>, turn: &Turn, row: &mut usize) {
    let (view, trace) = (context.view, &turn.trace);
    ui.spacing_mut().item_spacing.x = 4.0;
    if ui.add_enabled_ui(*row > 0, |ui| BACK.show(ui)).inner {
        *row -= 1;
    }
    if ui.add_enabled_ui(*row + 1 < turn.rows.len(), |ui| ON.show(ui)).inner {
        *row += 1;
    }
    ui.add_space(4.0);
    let species =
        view.model.species_named(&trace.species).map_or(&trace.species, |id| &view.model.species[id].label);
    ui.label(
        RichText::new(format!("{species} #{} in tick {}", trace.agent, text::grouped(trace.tick)))
            .size(15.0)
            .strong(),
    );
    ui.add_space(8.0);
    if ui.add_enabled(trace.tick > 0, egui::Button::new("Tick before")).clicked() {
        context.request(Request::Scrub(trace.tick - 1));
    }
    if ui.button("Tick after").clicked() {
        context.request(Request::Step);
    }
    if ui.button("Copy").on_hover_text("The whole turn, as `faunarium trace` prints it").clicked() {
        ui.ctx().copy_text(trace.to_string());
    }
}

/// A line of code over its values. Says whether it was clicked.
fn show_row(ui: &mut Ui, turn: &Turn, row: usize, is_current: bool) -> bool {
    let palette = theme::of(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let is_others = matches!(turn.rows[row], Row::Change(_));
    let color = if is_others { palette.warning } else { palette.accent };
    if is_current {
        ui.painter().rect_filled(rect, 0.0, color.gamma_multiply(0.14));
        ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 0.0, color);
    } else if response.hovered() {
        ui.painter().rect_filled(rect, 0.0, palette.raised.gamma_multiply(0.6));
    }

    let site = turn.site(row);
    let left = rect.left() + NUMBER_WIDTH;
    let mut right = rect.right() - f32::from(theme::MARGIN);
    let small = FontId::proportional(11.0);
    if let Some(heading) = heading(turn, row) {
        let at = pos2(right, rect.top() + 5.0);
        right = ui.painter().text(at, Align2::RIGHT_TOP, heading, small, palette.weak).left() - 8.0;
        ui.painter().hline(rect.x_range(), rect.top(), (1.0, palette.rule));
    }
    let number = site.map_or(String::new(), |site| site.line.to_string());
    let at = pos2(left - 10.0, rect.top() + 3.0);
    ui.painter().text(at, Align2::RIGHT_TOP, &number, FontId::monospace(12.5), palette.weak);

    let write = |mut job: LayoutJob, down: f32, right: f32| {
        job.wrap = TextWrapping::truncate_at_width(right - left);
        ui.painter().galley(
            pos2(left, rect.top() + down),
            ui.painter().layout_job(job),
            Color32::PLACEHOLDER,
        );
    };
    let code = site.map_or("", |site| site.text.trim());
    write(highlighted(ui, code, true), 3.0, right);
    let own_changes =
        turn.changes(row).into_iter().filter(|change| !is_others && turn.is_unseen(row, change));
    let parts = [turn.values(row)].into_iter().chain(own_changes.map(ToString::to_string));
    let values = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(Turn::SEPARATOR);
    let job = LayoutJob::simple_singleline(values.clone(), FontId::proportional(12.5), color);
    write(job, 19.0, rect.right() - f32::from(theme::MARGIN));

    response.widget_info(|| {
        WidgetInfo::labeled(Role::Button, true, format!("Traced line {number}: {code} | {values}"))
    });
    response.clicked()
}

/// The phase and the file, where either is new.
fn heading(turn: &Turn, row: usize) -> Option<String> {
    let of = |row| {
        let file = turn.site(row).and_then(|site| site.file.rsplit(['/', '\\']).next());
        let parts: Vec<&str> = turn.step(row).map(|step| step.phase).into_iter().chain(file).collect();
        parts.join(" · ")
    };
    Some(of(row)).filter(|heading| row == 0 || *heading != of(row - 1))
}

fn show_details(ui: &mut Ui, context: &mut PanelContext<'_>, turn: &Turn, row: usize) {
    let palette = theme::of(ui);
    let trace = &turn.trace;
    if turn.rows.is_empty() {
        hint(ui, "It had no turn in this tick, and nothing changed it.");
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(14.0, 2.0);
        ui.spacing_mut().interact_size.y = 16.0;
        let step = turn.step(row);
        for value in step.iter().flat_map(|step| &step.values) {
            ui.add(Label::new(RichText::new(text::printable(value)).monospace()).selectable(true));
        }
        for draw in step.iter().flat_map(|step| &step.draws).take(MAX_LINKS) {
            ui.monospace(format!("drew {draw:.4}"))
                .on_hover_text("A draw from 0 to 1. `me:chance(p)` is true below p.");
        }
        for change in turn.changes(row) {
            ui.label(RichText::new(change.to_string()).monospace().color(palette.warning));
        }
        let others = turn.agents(row);
        for &id in others.iter().take(MAX_LINKS) {
            if ui
                .link(format!("#{id}"))
                .on_hover_text("It is lit up in the world. Click to see its turn.")
                .clicked()
            {
                context.state.select(vec![id]);
            }
        }
        if others.len() > MAX_LINKS {
            ui.weak(format!("and {} more", others.len() - MAX_LINKS));
        }
    });
    if trace.is_cut_short {
        hint(ui, &format!("Only its first {} steps are shown.", text::grouped(trace.steps.len() as u64)));
    }
    if let Some(error) = &trace.error {
        ui.label(ui.painter().layout_job(report_text(ui, &error.to_string())));
    }
}
