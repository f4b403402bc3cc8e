//! The start screen: a gallery of scenarios, recent files, and New.

mod thumbnails;

use std::path::PathBuf;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align, Button, Color32, CornerRadius, CursorIcon, FontId, Image, Layout, Rect, RichText, Role,
    ScrollArea, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2,
};
use faunarium::project::{Listed, Template};
use thumbnails::{Thumbnail, Thumbnails};

use crate::context::{Action, Departure, PathPurpose, Question};
use crate::gpu::Gpu;
use crate::theme;
use crate::widgets::{caption, hint, primary_button, section};

/// The rest follow in order of name.
const FEATURED: [&str; 9] = [
    "pasture",
    "universe",
    "ecologia",
    "flock",
    "evolution",
    "wolf-sheep",
    "boids",
    "murmuration",
    "universe-board",
];
const SIDE: f32 = 250.0;
const GAP: f32 = 16.0;
const NARROWEST_CARD: f32 = 215.0;
const CAPTION_HEIGHT: f32 = 92.0;

/// It looks for the scenarios, and draws them, when it is first shown.
#[derive(Default)]
pub struct Gallery(Option<(Vec<Listed>, Thumbnails)>);

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, recent: &[PathBuf], gpu: Option<&Gpu>, actions: &mut Vec<Action>) {
        let (scenarios, thumbnails) = self.0.get_or_insert_with(|| {
            let mut scenarios = faunarium::project::scenarios();
            scenarios.sort_by_key(|listed| {
                FEATURED.iter().position(|name| *name == listed.name).unwrap_or(FEATURED.len())
            });
            let thumbnails = Thumbnails::draw(
                scenarios.iter().map(|listed| listed.name.clone()).collect(),
                gpu.cloned(),
                ui.ctx(),
            );
            (scenarios, thumbnails)
        });
        thumbnails.receive(ui.ctx());
        let (side, rest) = ui.max_rect().split_left_right_at_x(ui.max_rect().left() + SIDE + 2.0 * 24.0);
        ui.painter().rect_filled(side, 0.0, theme::of(ui).panel);
        ui.scope_builder(UiBuilder::new().max_rect(side.shrink(24.0)), |ui| {
            show_side(ui, recent, thumbnails, actions)
        });
        ui.scope_builder(UiBuilder::new().max_rect(rest), |ui| {
            ScrollArea::vertical().auto_shrink(false).content_margin(24).show(ui, |ui| {
                caption(ui, "Worlds to explore");
                ui.add_space(4.0);
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                let room = ui.available_width() + GAP;
                let columns = (room / (NARROWEST_CARD + GAP)).clamp(1.0, 4.0) as usize;
                for row in scenarios.chunks(columns) {
                    ui.horizontal(|ui| {
                        for listed in row {
                            if show_card(
                                ui,
                                listed,
                                thumbnails.get(&listed.name),
                                (room / columns as f32 - GAP).floor(),
                            ) {
                                actions.push(Action::Leave(Departure::Open(listed.name.clone().into())));
                            }
                        }
                    });
                }
            });
        });
    }
}

fn show_side(ui: &mut Ui, recent: &[PathBuf], thumbnails: &Thumbnails, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.add(Image::new(&thumbnails.icon).fit_to_exact_size(vec2(44.0, 44.0)));
        ui.label(RichText::new("Faunarium").size(28.0).strong());
    });
    hint(ui, "Build living worlds, watch them, and change them as they run.");
    ui.add_space(10.0);
    ui.with_layout(Layout::top_down_justified(Align::Center), |ui| {
        ui.spacing_mut().button_padding.y = 8.0;
        let purposes = [
            primary_button(ui, "New model").clicked().then_some(PathPurpose::NewModel(Template::Example)),
            ui.button("New empty world").clicked().then_some(PathPurpose::NewModel(Template::Empty)),
            ui.button("Open a file").clicked().then_some(PathPurpose::Open),
        ];
        actions.extend(purposes.into_iter().flatten().map(|purpose| Action::Ask(Question::Path(purpose))));
    });
    hint(ui, "Or drop a scenario, its folder, or a saved run on this window.");
    ui.add_space(10.0);
    section(ui, "Recent");
    if recent.is_empty() {
        hint(ui, "Nothing yet.");
    }
    ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for path in recent {
            let is_usual = path.file_stem().is_some_and(|stem| stem == "scenario");
            let name = path
                .parent()
                .filter(|_| is_usual)
                .unwrap_or(path)
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            if ui
                .add(Button::selectable(false, name).truncate())
                .on_hover_text(path.display().to_string())
                .clicked()
            {
                actions.push(Action::Leave(Departure::Open(path.clone())));
            }
        }
    });
}

fn show_card(ui: &mut Ui, listed: &Listed, thumbnail: Option<&Thumbnail>, width: f32) -> bool {
    let palette = theme::of(ui);
    let picture_height = (width / thumbnails::ASPECT).round();
    let (card, response) =
        ui.allocate_exact_size(vec2(width, picture_height + CAPTION_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {}", listed.name)));
    let picture = Rect::from_min_size(card.min, vec2(width, picture_height));
    let top = CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 };
    ui.painter().rect_filled(card, 8, palette.panel);
    match thumbnail {
        Some(Some(texture)) => Image::new(texture).corner_radius(top).paint_at(ui, picture),
        Some(None) => {
            ui.painter().rect_filled(picture, top, palette.raised);
            ui.painter().text(
                picture.center(),
                eframe::egui::Align2::CENTER_CENTER,
                "y = f(x)",
                FontId::proportional(34.0),
                palette.accent,
            );
        }
        None => drop(ui.painter().rect_filled(picture, top, palette.raised)),
    }
    let write = |text: &str, size: f32, color: Color32, max_rows: usize, down: f32| {
        let mut job = LayoutJob::simple(text.to_owned(), FontId::proportional(size), color, 0.0);
        job.wrap = TextWrapping { max_width: width - 24.0, max_rows, ..Default::default() };
        ui.painter().galley(picture.left_bottom() + vec2(12.0, down), ui.painter().layout_job(job), color);
    };
    write(&listed.title, 15.5, palette.strong, 1, 10.0);
    write(&listed.about, 12.5, palette.weak, 3, 33.0);
    let is_lit = response.hovered() || response.has_focus();
    ui.painter().rect_stroke(
        card,
        8,
        if is_lit { Stroke::new(2.0, palette.accent) } else { Stroke::new(1.0, palette.rule) },
        StrokeKind::Outside,
    );
    response.on_hover_cursor(CursorIcon::PointingHand).clicked()
}
