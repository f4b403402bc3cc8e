//! The scenario's tables, as scripts see them.

use eframe::egui::{Frame, Margin, Ui};

use crate::context::{Action, Panel, PanelContext, PathPurpose, Question};
use crate::theme;
use crate::widgets::{header, hint, picker, table_grid};

/// The room that the headings and the count of rows take, and that of a row.
const FIXED_HEIGHT: f32 = 58.0;
const ROW_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub struct Tables;

impl Panel for Tables {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let tables = &context.view.model.tables;
        let chosen = &mut context.state.table;
        let table = tables.iter().find(|table| table.name == *chosen).or(tables.first());
        header(ui, |ui| {
            if let Some(table) = table {
                chosen.clone_from(&table.name);
                let names = tables.iter().map(|table| (table.name.clone(), table.name.clone()));
                picker(ui, "Table on show", chosen, names);
                let uses = [("key", &table.key), ("time", &table.time)].into_iter();
                let uses = uses.filter(|(_, columns)| !columns.is_empty());
                let uses: String =
                    uses.map(|(key, columns)| format!(" · {key}: {}", columns.join(", "))).collect();
                ui.weak(format!("{}{uses}", table.file));
            } else if ui.button("Add a table…").clicked() {
                context.actions.push(Action::Ask(Question::Path(PathPurpose::AddData)));
            }
        });
        Frame::new().inner_margin(Margin::symmetric(theme::MARGIN, 4)).show(ui, |ui| match table {
            Some(table) => {
                table_grid(ui, table, ((ui.available_height() - FIXED_HEIGHT) / ROW_HEIGHT).max(1.0) as usize)
            }
            None => hint(ui, "Drop a CSV, Parquet or Excel file on the window, and scripts can read it."),
        });
    }

    fn is_empty(&self, context: &PanelContext<'_>) -> bool {
        context.view.model.tables.is_empty()
    }
}
