//! What is written beside the lines of a document: a trace's values, and mistakes.

use std::collections::{BTreeMap, BTreeSet};

use faunarium::Error;

use crate::context::{Document, Mistake, Turn};
use crate::theme::Palette;
use crate::widgets::LineNote;

/// A line that ran more than once shows its latest run up to the row that the trace is at.
pub fn for_lines<'a>(
    palette: &Palette,
    document: &Document,
    turn: Option<(&'a Turn, usize)>,
    mistakes: &'a [Mistake],
) -> BTreeMap<usize, LineNote<'a>> {
    let mut notes = BTreeMap::new();
    if let Some((turn, current)) = turn {
        let files: BTreeSet<&str> =
            (0..turn.rows.len()).filter_map(|row| Some(&*turn.site(row)?.file)).collect();
        let own = files.into_iter().find(|file| document.is_named(file));
        for row in (0..=current).rev().chain(current + 1..turn.rows.len()) {
            let Some(site) = turn.site(row).filter(|site| own == Some(&site.file)) else {
                continue;
            };
            let color = if row <= current { palette.accent } else { palette.weak };
            notes.entry(site.line).or_insert_with(|| LineNote {
                code: &site.text,
                text: turn.values(row),
                color,
                span: None,
            });
        }
    }
    for Mistake { error, is_warning } in mistakes {
        if let Some(site) = error.site().filter(|site| document.is_named(&site.file)) {
            let color = if *is_warning { palette.warning } else { palette.error };
            notes.insert(
                site.line,
                LineNote { code: &site.text, text: describe(error), color, span: Some(site.span.clone()) },
            );
        }
    }
    notes
}

pub fn describe(error: &Error) -> String {
    error.hint().map_or(error.message().to_owned(), |hint| format!("{}: {hint}", error.message()))
}
