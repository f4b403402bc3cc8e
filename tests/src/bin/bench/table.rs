//! Aligned tables that read well in a terminal and paste into Markdown.

/// The first `label_columns` columns are set to the left, and the others to the right.
pub fn render(headings: &[&str], label_columns: usize, rows: &[Vec<String>]) -> String {
    let headings: Vec<String> = headings.iter().map(ToString::to_string).collect();
    let widths: Vec<usize> = (0..headings.len())
        .map(|column| {
            let lengths = rows.iter().map(|row| row[column].len());
            lengths.fold(headings[column].len(), usize::max)
        })
        .collect();
    let rules: Vec<String> = (widths.iter().enumerate())
        .map(|(column, width)| {
            let end = if column < label_columns { "-" } else { ":" };
            "-".repeat(width - 1) + end
        })
        .collect();

    let mut table = String::new();
    for row in [&headings, &rules].into_iter().chain(rows) {
        for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
            table += &if column < label_columns {
                format!("| {cell:<width$} ")
            } else {
                format!("| {cell:>width$} ")
            };
        }
        table += "|\n";
    }
    table
}
