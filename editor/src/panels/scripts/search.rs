//! Find and replace, in all the model's files.

use std::ops::Range;
use std::path::PathBuf;

use eframe::egui::{Button, Id, Key, KeyboardShortcut, Modifiers, Response, TextEdit, Ui};
use faunarium::text;

use crate::context::{Action, Change, Document, PanelContext};
use crate::widgets::{Control, Icon, header, is_name_letter, labelled, take_shortcut};

const OPEN: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::F);
const PREVIOUS: Control = Control::new("Previous match", Icon::Up).chord(Modifiers::SHIFT, Key::F3).small();
const NEXT: Control = Control::new("Next match", Icon::Down).key(Key::F3).small();
const CLOSE: Control = Control::new("Close the search", Icon::Close).small();

#[derive(Default)]
pub struct Search {
    is_open: bool,
    sought: String,
    replacement: String,
    wants_whole_words: bool,
    /// The document and the byte at which the current match starts.
    current: Option<(PathBuf, usize)>,
    /// What is selected in the code, to start a search with.
    pub selected: String,
}

fn matches(text: &str, sought: &str, wants_whole_words: bool) -> Vec<Range<usize>> {
    let is_whole = |bytes: &Range<usize>| {
        !text[..bytes.start].ends_with(is_name_letter) && !text[bytes.end..].starts_with(is_name_letter)
    };
    let all = text
        .match_indices(sought)
        .take_while(|_| !sought.is_empty())
        .map(|(start, _)| start..start + sought.len());
    all.filter(|bytes| !wants_whole_words || is_whole(bytes)).collect()
}

impl Search {
    pub fn show_button(&mut self, ui: &mut Ui) {
        if ui.button("Find").on_hover_text("And replace, in every file (Ctrl+F)").clicked()
            || take_shortcut(ui, OPEN, false)
        {
            self.is_open = true;
            if !self.selected.is_empty() && !self.selected.contains('\n') {
                self.sought.clone_from(&self.selected);
            }
            ui.memory_mut(|memory| memory.request_focus(Id::unique("Text to find")));
        }
    }

    /// With the place among them of the current one.
    pub fn found_in(&self, document: &Document) -> (Vec<Range<usize>>, Option<usize>) {
        let found =
            matches(&document.text, if self.is_open { &self.sought } else { "" }, self.wants_whole_words);
        let start = self.current.as_ref().filter(|(key, _)| key == document.key()).map(|&(_, start)| start);
        let current = found.iter().position(|bytes| Some(bytes.start) == start);
        (found, current)
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        if !self.is_open {
            return;
        }
        let mut step = None;
        header(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let field = field(ui, "Text to find", &mut self.sought);
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if is_entered {
                field.request_focus();
            }
            self.is_open = !(field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)));
            let is_back = PREVIOUS.show(ui) || (is_entered && ui.input(|input| input.modifiers.shift));
            let is_on = NEXT.show(ui) || is_entered;
            step = if is_back { Some(-1) } else { (is_on || field.changed()).then_some(isize::from(is_on)) };
            ui.checkbox(&mut self.wants_whole_words, "Whole words");
            ui.weak(self.tally(context));
            self.is_open &= !CLOSE.show(ui);
        });
        if let Some(step) = step {
            self.go_on(context, step);
        }
        header(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            field(ui, "Replace it with", &mut self.replacement);
            let (all, current) = self.all(context);
            if ui.add_enabled(!all.is_empty(), Button::new("Replace")).clicked() {
                self.replace(context, current.map_or(&[], |index| &all[index..=index]));
            }
            if ui.add_enabled(!all.is_empty(), Button::new("Replace all")).clicked() {
                self.replace(context, &all);
                context.actions.push(Action::Note(format!("Replaced {}", text::grouped(all.len() as u64))));
            }
        });
    }

    /// Each match with its document's place, and which of them is the current one.
    fn all(&self, context: &PanelContext<'_>) -> (Vec<(usize, Range<usize>)>, Option<usize>) {
        let (mut all, mut current) = (Vec::new(), None);
        for (index, document) in context.state.documents.all.iter().enumerate() {
            let (found, own) = self.found_in(document);
            current = current.or(own.map(|own| all.len() + own));
            all.extend(found.into_iter().map(|bytes| (index, bytes)));
        }
        (all, current)
    }

    fn tally(&self, context: &PanelContext<'_>) -> String {
        let (all, current) = self.all(context);
        let files = text::counted(all.chunk_by(|a, b| a.0 == b.0).count() as u64, "file");
        match (all.len(), current) {
            _ if self.sought.is_empty() => String::new(),
            (0, _) => "Not found".into(),
            (count, Some(index)) => format!("{} of {count} in {files}", index + 1),
            (count, None) => format!("{count} in {files}"),
        }
    }

    /// With no current match, it takes the first from where the last one was.
    fn go_on(&mut self, context: &mut PanelContext<'_>, step: isize) {
        let (all, current) = self.all(context);
        let state = &mut *context.state;
        let open = state.open_index();
        let from = self
            .current
            .as_ref()
            .filter(|(key, _)| *key == state.open_document)
            .map_or(0, |&(_, start)| start);
        let next = match current {
            Some(index) => index as isize + step,
            None => {
                all.partition_point(|(index, bytes)| (*index, bytes.start) < (open, from)) as isize
                    + step.min(0)
            }
        };
        let Some((index, bytes)) = all.get(next.rem_euclid(all.len().max(1) as isize) as usize) else {
            return;
        };
        let key = state.documents.all[*index].key().to_owned();
        self.current = Some((key.clone(), bytes.start));
        state.go_to_byte(key, bytes.start);
    }

    /// It is one edit, which Undo takes back. With nothing to replace, it only finds.
    fn replace(&mut self, context: &mut PanelContext<'_>, found: &[(usize, Range<usize>)]) {
        if found.is_empty() {
            return self.go_on(context, 0);
        }
        let replaced = |own: &[(usize, Range<usize>)]| {
            let document = &context.state.documents.all[own[0].0];
            let (mut text, mut copied) = (String::new(), 0);
            for (_, bytes) in own {
                text.extend([&document.text[copied..bytes.start], &self.replacement]);
                copied = bytes.end;
            }
            (document.key().to_owned(), text + &document.text[copied..])
        };
        let texts = found.chunk_by(|a, b| a.0 == b.0).map(replaced).collect();
        context.edit(format!("Replace {}", self.sought), Change::Texts { texts, is_applied: false });

        // The next match may move with the text before it.
        let (replaced_in, bytes) = &found[found.len() - 1];
        self.go_on(context, 1);
        let key = context.state.documents.all[*replaced_in].key();
        if let Some((_, start)) =
            self.current.as_mut().filter(|(own, start)| own == key && *start >= bytes.end)
        {
            *start = *start - bytes.len() + self.replacement.len();
        }
    }
}

fn field(ui: &mut Ui, name: &str, text: &mut String) -> Response {
    let field = TextEdit::singleline(text).id(Id::unique(name)).hint_text(name).desired_width(170.0);
    labelled(ui.add(field), name)
}
