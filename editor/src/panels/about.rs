//! The scenario's README.

use eframe::egui::{Frame, ScrollArea, Ui};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use crate::context::{Panel, PanelContext};
use crate::theme;
use crate::widgets::{hint, page};

#[derive(Default)]
pub struct About {
    cache: CommonMarkCache,
    /// The README as it is written, and as it is shown.
    text: (String, String),
}

impl Panel for About {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let Some(readme) = &context.view.sources.readme else {
            return page(ui, |ui| {
                hint(ui, "This scenario has no README.md. Put one beside it, and it shows here.")
            });
        };
        if self.text.0 != *readme {
            self.text = (readme.clone(), for_a_column(readme));
        }
        let width = ui.available_width() - 2.0 * f32::from(theme::MARGIN);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            Frame::new().inner_margin(theme::MARGIN).show(ui, |ui| {
                ui.set_width(width);
                // The viewer leaves a blank line above a heading, even the first.
                ui.add_space(if self.text.1.starts_with('#') { -20.0 } else { 0.0 });
                CommonMarkViewer::new().show(ui, &mut self.cache, &self.text.1);
            });
        });
    }
}

/// Tables and blocks of code become lines that fit any width. Links become plain text, unless they lead to the web.
fn for_a_column(markdown: &str) -> String {
    let mut text = String::new();
    let mut headings = Vec::new();
    let mut is_code = false;
    for line in markdown.lines() {
        let is_table_rule = ["|-", "|:", "| -"].iter().any(|start| line.starts_with(start));
        if line.trim_start().starts_with("```") {
            is_code = !is_code;
            text.push('\n');
        } else if is_code {
            text.extend((!line.trim().is_empty()).then(|| format!("`` {line} ``  \n")));
        } else if !line.starts_with('|') {
            headings.clear();
            text.extend([line, "\n"]);
        } else if headings.is_empty() {
            headings = table_cells(line);
        } else if !is_table_rule {
            text += &row_as_list_item(&headings, &table_cells(line));
        }
    }
    without_local_links(text)
}

fn table_cells(line: &str) -> Vec<&str> {
    line.trim().trim_matches('|').split('|').map(str::trim).collect()
}

fn row_as_list_item(headings: &[&str], cells: &[&str]) -> String {
    let named = |(cell, heading): (&&str, &&str)| {
        let needs_heading = headings.len() > 2 && cell.len() < 12;
        if needs_heading { format!("{} {cell}", heading.to_lowercase()) } else { (*cell).to_owned() }
    };
    let rest = cells.iter().zip(headings).skip(1).filter(|(cell, _)| !cell.is_empty());
    format!("- **{}**: {}\n", cells[0], rest.map(named).collect::<Vec<_>>().join("; "))
}

fn without_local_links(mut text: String) -> String {
    let mut from = 0;
    while let Some(middle) = text[from..].find("](").map(|found| from + found) {
        from = middle + 2;
        if let (Some(start), Some(length)) = (text[..middle].rfind('['), text[middle..].find(')'))
            && !["https://", "http://"].iter().any(|scheme| text[from..].starts_with(scheme))
        {
            text.replace_range(middle..=middle + length, "");
            text.remove(start);
            from = middle - 1;
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn tables_become_lists_and_only_web_links_stay() {
        let readme =
            "[é](file:///x) [b](https://b.org)\n| Kind | Strength | Trick |\n|---|---|---|\n| wolf | 9 | |\n";
        assert_eq!(super::for_a_column(readme), "é [b](https://b.org)\n- **wolf**: strength 9\n");
    }
}
