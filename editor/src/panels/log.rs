//! The event log, or what scripts have printed, with a filter.

use eframe::egui::{Label, RichText, ScrollArea, Sense, TextEdit, Ui};
use faunarium::text;

use crate::context::{Panel, PanelContext};
use crate::theme;
use crate::widgets::{header, hint, page, picker};

const LINE_HEIGHT: f32 = 16.0;

#[derive(Default)]
pub struct Log {
    filter: String,
    shows_printed: bool,
}

impl Panel for Log {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        header(ui, |ui| {
            let printed = format!("Printed ({})", context.state.printed.len());
            picker(
                ui,
                "Which log is shown",
                &mut self.shows_printed,
                [(false, "Events".into()), (true, printed)],
            );
            let field = ui.add(
                TextEdit::singleline(&mut self.filter)
                    .hint_text("Filter")
                    .desired_width(ui.available_size_before_wrap().x - 8.0),
            );
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Filter the log"));
        });
        let lines: Vec<(Option<u64>, &str, u64)> = match self.shows_printed {
            true => context.state.printed.iter().map(|line| (None, line.as_str(), 0)).collect(),
            false => context
                .view
                .log
                .iter()
                .map(|entry| (Some(entry.tick), &*entry.text, entry.agents[0]))
                .collect(),
        };
        if lines.is_empty() {
            let source = if self.shows_printed { "`print`" } else { "`world.log` or `me:log`" };
            return page(ui, |ui| hint(ui, &format!("Nothing yet. Scripts write here with {source}.")));
        }
        let filter = self.filter.to_lowercase();
        let lines: Vec<_> = lines
            .into_iter()
            .filter(|(_, text, _)| filter.split_whitespace().all(|word| text.to_lowercase().contains(word)))
            .collect();
        let mut picked = None;
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        ui.add_space(4.0);
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
            ui,
            LINE_HEIGHT,
            lines.len(),
            |ui, range| {
                for &(tick, text, agent) in &lines[range] {
                    ui.horizontal(|ui| {
                        ui.add_space(theme::MARGIN.into());
                        tick.map(|tick| ui.label(RichText::new(text::grouped(tick)).small().weak()));
                        let line =
                            Label::new(RichText::new(text.replace(['\n', '\t'], "  ")).size(12.5)).truncate();
                        picked = picked
                            .or((ui.add(line.sense(Sense::CLICK)).clicked() && agent != 0).then_some(agent));
                    });
                }
            },
        );
        if let Some(agent) = picked {
            context.state.select(vec![agent]);
        }
    }
}
