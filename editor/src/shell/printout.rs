//! A plot laid out over the window, at a slide's shape, to have its picture taken.

use eframe::egui::{Area, Id, Order, Rect, Ui, UiBuilder, vec2};

use crate::context::{Action, Figure, PathPurpose, Question};
use crate::storage::file_stem;
use crate::theme;
use crate::widgets::{Screenshot, show_printed_figure};

const WIDTH: f32 = 1280.0;
const ASPECT: f32 = 16.0 / 9.0;

#[derive(Default)]
pub struct Printout {
    /// With a line that says where it comes from.
    figure: Option<(Box<Figure>, String)>,
    screenshot: Screenshot,
}

impl Printout {
    pub fn begin(&mut self, figure: Box<Figure>, source: String) {
        self.figure = Some((figure, source));
        self.screenshot.request();
    }

    /// Asks where to write the picture, once it has been taken.
    pub fn show(&mut self, ui: &Ui) -> Option<Action> {
        let (figure, source) = self.figure.as_ref()?;
        let window = ui.ctx().content_rect();
        let width = WIDTH.min(window.width()).min(window.height() * ASPECT).floor();
        let page = Rect::from_min_size(window.min, vec2(width, (width / ASPECT).floor()));
        if self.screenshot.is_pending() {
            let area =
                Area::new(Id::unique("printout")).order(Order::Tooltip).fixed_pos(page.min).fade_in(false);
            area.show(ui.ctx(), |ui| {
                ui.set_min_size(page.size());
                ui.painter().rect_filled(page, 0.0, theme::of(ui).panel);
                ui.scope_builder(UiBuilder::new().max_rect(page.shrink(32.0)), |ui| {
                    show_printed_figure(ui, figure, source)
                });
            });
        }
        let contents = self.screenshot.poll(ui, page)?;
        let ending = format!("-{}.png", file_stem(&self.figure.take()?.0.title));
        Some(Action::Ask(Question::Path(PathPurpose::Write { title: "Save the plot", ending, contents })))
    }
}
