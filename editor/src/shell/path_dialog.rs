//! Asking for a path. The system's dialog is offered too, but many Linux desktops have none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, Frame, Id, Key, ScrollArea, TextEdit, Ui};

use crate::context::{PathKind, PathPurpose};
use crate::theme;
use crate::widgets::{buttons, hint, primary_button};

const MAX_ENTRIES: usize = 500;

pub struct PathDialog {
    pub purpose: PathPurpose,
    typed: String,
    /// What is added to a new file's name if it has none.
    extension: std::ffi::OsString,
    pub problem: Option<String>,
    /// The folder that was listed last, and what it holds: folders first.
    listing: (PathBuf, Vec<(bool, String)>),
    native: Option<Receiver<Option<PathBuf>>>,
    is_new: bool,
}

impl PathDialog {
    pub fn new(purpose: PathPurpose, suggestion: &Path) -> Self {
        Self {
            purpose,
            typed: suggestion.display().to_string(),
            extension: suggestion.extension().unwrap_or_default().to_owned(),
            problem: None,
            listing: Default::default(),
            native: None,
            is_new: true,
        }
    }

    fn path(&self) -> PathBuf {
        // A path that was copied from a file manager may come in quotes.
        let typed = self.typed.trim().trim_matches('"');
        let in_home = typed.strip_prefix("~/").zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
        let path: PathBuf = in_home.unwrap_or_else(|| typed.into());
        let lacks_one =
            self.purpose.kind() == PathKind::NewFile && path.extension().is_none() && !path.is_dir();
        if lacks_one { path.with_extension(&self.extension) } else { path }
    }

    /// Gives the path once it is chosen.
    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let id = Id::unique("path");
        let field = ui.add(TextEdit::singleline(&mut self.typed).id(id).desired_width(f32::INFINITY));
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Path"));
        if std::mem::take(&mut self.is_new) {
            field.request_focus();
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.typed.chars().count()))));
            TextEdit::store_state(ui.ctx(), id, state);
        }
        if field.changed() {
            self.problem = None;
        }
        self.show_listing(ui);
        self.purpose.formats().into_iter().for_each(|formats| hint(ui, formats));
        self.poll_native_dialog();
        if let Some(problem) = &self.problem {
            ui.colored_label(theme::of(ui).error, problem);
        }
        let path = self.path();
        let kind = self.purpose.kind();
        let replaces = kind == PathKind::NewFile && path.is_file();
        if replaces {
            ui.colored_label(theme::of(ui).warning, "There is a file of this name already.");
        }
        // Replacing a file takes a click on a button that says so.
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !replaces;
        let is_chosen = buttons(ui, |ui| {
            let is_chosen =
                primary_button(ui, if replaces { "Replace" } else { self.purpose.button_label() }).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            if ui
                .add_enabled(self.native.is_none(), Button::new("Browse…"))
                .on_hover_text("Use the system's own dialog")
                .clicked()
            {
                self.open_native_dialog(ui);
            }
            is_chosen
        });
        let is_name = matches!(kind, PathKind::Existing(_)) && !path.exists();
        let chosen = (is_chosen || is_entered) && !self.typed.trim().is_empty();
        chosen.then(|| if is_name { path } else { std::path::absolute(&path).unwrap_or(path) })
    }

    fn show_listing(&mut self, ui: &mut Ui) {
        let path = self.path();
        let kind = self.purpose.kind();
        let is_inside = path.is_dir() && matches!(kind, PathKind::Existing(_))
            || self.typed.ends_with(std::path::is_separator);
        let name = path
            .file_name()
            .filter(|_| !is_inside && !matches!(kind, PathKind::Existing(_)))
            .unwrap_or_default();
        let folder = path
            .ancestors()
            .skip(usize::from(!is_inside))
            .find(|folder| folder.is_dir())
            .unwrap_or(Path::new("."));
        if self.listing.0 != folder {
            self.listing = (folder.to_owned(), entries(folder, kind));
        }
        Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).inner_margin(4).show(ui, |ui| {
            ScrollArea::vertical().max_height(200.0).min_scrolled_height(200.0).auto_shrink(false).show(
                ui,
                |ui| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    let up = folder.parent().map(|above| ("Up one folder".to_owned(), above.join(name)));
                    let inner = self.listing.1.iter().map(|(is_file, entry)| match is_file {
                        true => (entry.clone(), folder.join(entry)),
                        false => {
                            (format!("{entry}{}", std::path::MAIN_SEPARATOR), folder.join(entry).join(name))
                        }
                    });
                    for (text, target) in up.into_iter().chain(inner) {
                        if ui.selectable_label(target == path, text).clicked() {
                            self.typed = target.display().to_string();
                            self.problem = None;
                        }
                    }
                    if self.listing.1.is_empty() {
                        hint(ui, "  Nothing here to choose from");
                    }
                },
            );
        });
    }

    /// On a thread of its own, since it blocks.
    fn open_native_dialog(&mut self, ui: &Ui) {
        let (sender, answer) = mpsc::channel();
        let ctx = ui.ctx().clone();
        let kind = self.purpose.kind();
        let path = self.path();
        let dialog = rfd::FileDialog::new().set_title(self.purpose.title()).set_directory(&self.listing.0);
        std::thread::spawn(move || {
            let name = path.file_name().unwrap_or_default();
            let _ = sender.send(match kind {
                PathKind::Existing(endings) => dialog.add_filter("Faunarium", endings).pick_file(),
                PathKind::NewFile => dialog.set_file_name(name.to_string_lossy()).save_file(),
                PathKind::NewFolder => dialog.pick_folder().map(|folder| folder.join(name)),
            });
            ctx.request_repaint();
        });
        self.native = Some(answer);
    }

    fn poll_native_dialog(&mut self) {
        let Some(answer) = self.native.as_ref().and_then(|answer| answer.try_recv().ok()) else { return };
        self.native = None;
        match answer {
            Some(path) => (self.typed, self.problem) = (path.display().to_string(), None),
            None => {
                self.problem = Some(
                    "Nothing was chosen there. If no dialog appeared, type a path or use the list.".into(),
                )
            }
        }
    }
}

fn entries(folder: &Path, kind: PathKind) -> Vec<(bool, String)> {
    let offered = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_file = !entry.path().is_dir();
        let suits = matches!(kind, PathKind::Existing(endings) if endings.iter().any(|end| name.to_lowercase().ends_with(&format!(".{end}"))));
        (!name.starts_with('.') && (suits || !is_file)).then_some((is_file, name))
    };
    let mut entries: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().filter_map(offered).take(MAX_ENTRIES).collect();
    entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
    entries
}
