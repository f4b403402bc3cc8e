//! The event log, or what scripts have printed, with a filter.

use eframe::egui::{Label, Response, RichText, ScrollArea, Sense, TextEdit, Ui};
use faunarium::model::Model;
use faunarium::state::LogEntry;
use faunarium::text;

use crate::context::{Panel, PanelContext};
use crate::theme;
use crate::widgets::{header, hint, is_name_letter, labelled, page, picker};

const LINE_HEIGHT: f32 = 16.0;

#[derive(Default)]
pub struct Log {
    filter: String,
    shows_printed: bool,
}

struct Line<'a> {
    /// What is printed has none.
    tick: Option<u64>,
    text: &'a str,
    agent: Option<u64>,
}

impl Panel for Log {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        header(ui, |ui| self.show_header(ui, context.state.printed.len()));

        let mut lines = self.lines(context);
        if lines.is_empty() {
            let source = if self.shows_printed { "`print`" } else { "`world.log` or `me:log`" };
            return page(ui, |ui| hint(ui, &format!("Nothing yet. Scripts write here with {source}.")));
        }
        let filter = self.filter.to_lowercase();
        let model = &context.view.model;
        lines.retain(|line| filter.split_whitespace().all(|word| line.mentions(word, model)));

        let mut picked = None;
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        ui.add_space(4.0);
        let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
        area.show_rows(ui, LINE_HEIGHT, lines.len(), |ui, range| {
            for line in &lines[range] {
                if ui.horizontal(|ui| line.show(ui, model)).inner.clicked() {
                    picked = line.agent;
                }
            }
        });
        if let Some(agent) = picked {
            context.state.select(vec![agent]);
        }
    }

    fn is_empty(&self, context: &PanelContext<'_>) -> bool {
        context.view.log.is_empty() && context.state.printed.is_empty()
    }
}

impl Log {
    fn show_header(&mut self, ui: &mut Ui, printed: usize) {
        let logs = [(false, "Events".into()), (true, format!("Printed ({printed})"))];
        picker(ui, "Which log is shown", &mut self.shows_printed, logs);

        let width = ui.available_size_before_wrap().x - 8.0;
        let field = ui.add(TextEdit::singleline(&mut self.filter).hint_text("Filter").desired_width(width));
        labelled(field, "Filter the log");
    }

    fn lines<'a>(&self, context: &'a PanelContext<'_>) -> Vec<Line<'a>> {
        if self.shows_printed {
            context.state.printed.iter().map(|text| Line { tick: None, text, agent: None }).collect()
        } else {
            context.view.log.iter().map(Line::of_event).collect()
        }
    }
}

impl<'a> Line<'a> {
    fn of_event(entry: &'a LogEntry) -> Self {
        let agent = Some(entry.agents[0]).filter(|&id| id != 0);
        Self { tick: Some(entry.tick), text: &entry.text, agent }
    }

    /// An event's `sea_lion #3` reads as the species' label has it.
    fn with_labels(&self, model: &Model) -> String {
        let relabelled = |piece: &str| {
            let head = piece.strip_suffix(" #").filter(|_| self.tick.is_some())?;
            let (before, name) = head.split_at(head.trim_end_matches(is_name_letter).len());
            Some(format!("{before}{} #", model.species[model.species_named(name)?].label))
        };
        self.text.split_inclusive(" #").map(|piece| relabelled(piece).unwrap_or(piece.to_owned())).collect()
    }

    fn mentions(&self, word: &str, model: &Model) -> bool {
        self.text.to_lowercase().contains(word) || self.with_labels(model).to_lowercase().contains(word)
    }

    fn show(&self, ui: &mut Ui, model: &Model) -> Response {
        ui.add_space(theme::MARGIN.into());
        if let Some(tick) = self.tick {
            ui.label(RichText::new(text::grouped(tick)).small().weak());
        }
        let text = RichText::new(self.with_labels(model).replace(['\n', '\t'], "  ")).size(12.5);
        ui.add(Label::new(text).truncate().sense(Sense::CLICK))
    }
}
