//! A plot with its title and legend, and the menu that saves it. All plots are in this one style.

use std::collections::BTreeSet;

use eframe::egui::{
    Color32, FontId, Label, Painter, Popup, Pos2, Response, RichText, Role, Sense, Shape, Sides, Ui,
    WidgetInfo, vec2,
};
use egui_plot::LineStyle;

use super::control::Control;
use super::icon::Icon;
use super::layout::labelled;
use super::plot_area::{DASHES, PlotArea};
use crate::context::{Action, Export, Figure, Mark, PanelContext, PathPurpose, Question, Style};
use crate::storage::file_stem;
use crate::theme;

const SAVE: Control = Control::new("Save this plot", Icon::Save).small();
const LEAST_HEIGHT: f32 = 96.0;
const PRINTED_SCALE: f32 = 1.7;

/// `height` is that of it all. Gives the point of the plot that the pointer is over, with the plot's response.
pub fn show_figure(
    ui: &mut Ui,
    context: &mut PanelContext<'_>,
    figure: &Figure,
    height: f32,
) -> Option<(Response, [f64; 2])> {
    let contents = |ui: &mut Ui| {
        let top = ui.cursor().top();
        ui.spacing_mut().item_spacing.y = 2.0;
        let id = ui.scope_id().with("hidden");
        let mut hidden: BTreeSet<String> = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let marks: Vec<&Mark> = figure.marks.iter().filter(|mark| !hidden.contains(&mark.name)).collect();
        Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.add(Label::new(RichText::new(&figure.title).strong()).truncate()),
            |ui| {
                show_save_menu(ui, context, figure, &marks);
                ui.label(&figure.value);
            },
        );
        if let Some(name) = show_legend(ui, figure, &hidden, 1.0) {
            if !hidden.remove(&name) {
                hidden.insert(name);
            }
            ui.data_mut(|data| data.insert_temp(id, hidden));
        }

        let height = (height - (ui.cursor().top() - top)).max(LEAST_HEIGHT);
        let (response, pointed) = PlotArea { figure, marks, height, scale: 1.0 }.show(ui);
        let is_histogram = figure.marks.iter().any(|mark| matches!(mark.style, Style::Bars(_)));
        let name = format!("{} of {}", if is_histogram { "Histogram" } else { "Plot" }, figure.title);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, &name));
        pointed.map(|point| (response, point))
    };
    ui.push_id((&figure.title, &figure.across.title), contents).inner
}

/// As large as the room, with larger type.
pub fn show_printed_figure(ui: &mut Ui, figure: &Figure, source: &str) {
    ui.label(RichText::new(&figure.title).size(28.0).strong());
    ui.label(RichText::new(source).size(15.0).weak());
    show_legend(ui, figure, &BTreeSet::new(), PRINTED_SCALE);
    let marks = figure.marks.iter().collect();
    PlotArea { figure, marks, height: ui.available_height(), scale: PRINTED_SCALE }.show(ui);
}

fn show_save_menu(ui: &mut Ui, context: &mut PanelContext<'_>, figure: &Figure, shown: &[&Mark]) {
    let button = labelled(SAVE.button(ui), &format!("Save the plot of {}", figure.title));
    Popup::menu(&button).show(|ui| {
        if ui.button("The picture (PNG)…").clicked() {
            let marks = shown.iter().map(|&mark| mark.clone()).collect();
            context.actions.push(Action::Print(Box::new(Figure { marks, now: None, ..figure.clone() })));
        }
        if !ui.button("The numbers (CSV)…").clicked() {
            return;
        }
        if figure.series.is_empty() {
            context.offer_file(
                "Save the numbers",
                &format!("-{}.csv", file_stem(&figure.title)),
                figure.csv(),
            );
        } else {
            let export = Export::Series { title: figure.title.clone(), names: figure.series.clone() };
            context.actions.push(Action::Ask(Question::Path(PathPurpose::Export(export))));
        }
    });
}

/// Names the colours, if there are several, and the futures. Gives the name of the colour that was clicked.
fn show_legend(ui: &mut Ui, figure: &Figure, hidden: &BTreeSet<String>, scale: f32) -> Option<String> {
    let mut named: Vec<&Mark> =
        figure.marks.iter().filter(|mark| !mark.name.is_empty() && mark.style != Style::Area).collect();
    named.dedup_by_key(|mark| mark.name.clone());
    if named.len() == 1 && named[0].name == figure.title {
        named.clear();
    }
    if named.is_empty() && figure.futures.is_empty() {
        return None;
    }
    let palette = theme::of(ui);
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(10.0 * scale, 0.0);
        ui.spacing_mut().interact_size.y = 16.0 * scale;
        let entry = |ui: &mut Ui, name: &str, key_width: f32, fade: f32, sense| {
            let ink = palette.text.gamma_multiply(fade);
            let text = ui.painter().layout_no_wrap(name.to_owned(), FontId::proportional(11.5 * scale), ink);
            let indent = vec2((key_width + 4.0) * scale, 0.0);
            let (rect, response) = ui.allocate_exact_size(text.size() + indent, sense);
            ui.painter().galley(rect.min + indent, text, ink);
            ([0.0, key_width * scale].map(|along| rect.left_center() + vec2(along, 0.5)), response)
        };
        for mark in named {
            let fade = if hidden.contains(&mark.name) { 0.3 } else { 1.0 };
            let (ends, response) = entry(ui, &mark.name, 12.0, fade, Sense::click());
            let color = theme::line_color(mark.color, ui.visuals().dark_mode);
            ui.painter().line_segment(ends, (4.0 * scale, color.gamma_multiply(fade)));
            response
                .widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Line for {}", mark.name)));
            if response.on_hover_text("Click to hide or show it").clicked() {
                clicked = Some(mark.name.clone());
            }
        }
        for (future, name) in figure.futures.iter().enumerate() {
            let (ends, response) = entry(ui, name, 22.0, 1.0, Sense::hover());
            paint_dashes(ui.painter(), ends, future, palette.text);
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Lines for {name}")));
        }
    });
    clicked
}

/// A sample of the lines of a future. The present one is 0.
pub fn paint_dashes(painter: &Painter, ends: [Pos2; 2], future: usize, color: Color32) {
    painter.extend(match DASHES[future] {
        LineStyle::Solid => vec![Shape::line_segment(ends, (1.75, color))],
        LineStyle::Dotted { spacing } => Shape::dotted_line(&ends, color, spacing, 1.3),
        LineStyle::Dashed { length } => Shape::dashed_line(&ends, (1.4, color), length, 0.6 * length),
    });
}
