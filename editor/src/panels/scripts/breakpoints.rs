//! The breakpoints of one document.

use faunarium::Breakpoint;

use crate::context::Document;

pub fn lines_in(document: &Document, all: &[Breakpoint]) -> Vec<usize> {
    all.iter()
        .filter(|breakpoint| document.is_named(&breakpoint.file))
        .map(|breakpoint| breakpoint.line)
        .collect()
}

pub fn toggle(document: &Document, line: usize, all: &mut Vec<Breakpoint>) {
    match all.iter().position(|breakpoint| document.is_named(&breakpoint.file) && breakpoint.line == line) {
        Some(index) => drop(all.remove(index)),
        None => {
            all.push(Breakpoint { file: document.file.source.name.clone(), line, condition: String::new() })
        }
    }
}

/// Moves those that come after an edit with their lines.
pub fn follow_edit(document: &Document, before: &str, all: &mut [Breakpoint]) {
    let [old, new] = [before, &document.text].map(|text| text.split('\n').collect::<Vec<_>>());
    let same_at_end =
        old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a.trim() == b.trim()).count();
    for breakpoint in all.iter_mut().filter(|breakpoint| document.is_named(&breakpoint.file)) {
        if breakpoint.line > old.len() - same_at_end {
            breakpoint.line = (breakpoint.line + new.len()).saturating_sub(old.len()).max(1);
        }
    }
}
