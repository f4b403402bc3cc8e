//! The bar at the top: the menus, the model's name, and the workspaces.

use eframe::egui::{
    Align, Button, KeyboardShortcut, Label, Layout, MenuBar, RichText, ThemePreference, Ui, gui_zoom,
};

use super::preferences::Preferences;
use super::workspace::Workspace;
use super::{dock, shortcuts, warnings};
use crate::context::{
    Action, Departure, Export, ExportKind, Pane, Part, PathPurpose, Question, Request, View,
};
use crate::gpu::Quality;
use crate::project::Project;
use crate::theme;
use crate::widgets::{Control, Icon, take_shortcut};

const PICTURE_SIDE: u32 = 1600;

/// An item's text, its shortcut, and what it does if it can be chosen now.
type Item = (String, Option<KeyboardShortcut>, Option<Action>);

pub fn show_menu(
    ui: &mut Ui,
    project: Option<&mut Project>,
    preferences: &mut Preferences,
    actions: &mut Vec<Action>,
) {
    let project = project.as_deref();
    let mut menus = [
        ("File", file_items(project)),
        ("Edit", edit_items(project)),
        ("Export", export_items(project)),
        ("Help", help_items(project)),
    ];
    for (_, shortcut, action) in menus.iter_mut().flat_map(|(_, groups)| groups).flatten() {
        if shortcut.is_some_and(|shortcut| take_shortcut(ui, shortcut, false)) {
            actions.extend(action.take());
        }
    }
    if take_shortcut(ui, shortcuts::REDO_TOO, false) {
        actions.push(Action::Redo);
    }
    MenuBar::new().ui(ui, |ui| {
        ui.set_min_height(Control::SIZE);
        ui.spacing_mut().button_padding.x = 6.0;
        for (title, groups) in menus {
            if title == "Help" {
                ui.menu_button("View", |ui| show_view_menu(ui, project.is_some(), preferences));
            }
            ui.menu_button(title, |ui| show_items(ui, groups, actions));
        }
        if let Some(project) = project {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                show_right_side(ui, project, preferences, actions)
            });
        }
    });
}

fn item(text: &str, shortcut: impl Into<Option<KeyboardShortcut>>, action: Option<Action>) -> Item {
    (text.to_owned(), shortcut.into(), action)
}

fn ask(purpose: PathPurpose) -> Action {
    Action::Ask(Question::Path(purpose))
}

fn file_items(project: Option<&Project>) -> Vec<Vec<Item>> {
    vec![
        vec![
            item(
                "New model…",
                shortcuts::NEW,
                Some(ask(PathPurpose::NewModel(faunarium::project::Template::Example))),
            ),
            item("Open…", shortcuts::OPEN, Some(ask(PathPurpose::Open))),
            item(
                "Close, and show the gallery",
                shortcuts::CLOSE,
                project.map(|_| Action::Leave(Departure::Gallery)),
            ),
        ],
        vec![
            item("Save", shortcuts::SAVE, project.map(|_| Action::Save)),
            item("Save a copy of the model…", None, project.map(|_| ask(PathPurpose::OwnCopy))),
            item(
                "Save the run…",
                shortcuts::SAVE_RUN,
                project.map(|_| ask(PathPurpose::Export(Export::Run))),
            ),
            item(
                "Reload the files",
                shortcuts::RELOAD,
                project.map(|_| Action::Request(Request::Reload { confirm: true })),
            ),
        ],
        vec![item("Quit", shortcuts::QUIT, Some(Action::Leave(Departure::Quit)))],
    ]
}

fn edit_items(project: Option<&Project>) -> Vec<Vec<Item>> {
    let undo = project.and_then(|project| project.undo.next_undo());
    let redo = project.and_then(|project| project.undo.next_redo());
    let named =
        |verb: &str, label: Option<&str>| label.map_or(verb.to_owned(), |label| format!("{verb}: {label}"));
    let start = |whole| project.map(|_| Action::Request(Request::CaptureStart { whole }));
    vec![
        vec![
            item(&named("Undo", undo), shortcuts::UNDO, undo.map(|_| Action::Undo)),
            item(&named("Redo", redo), shortcuts::REDO, redo.map(|_| Action::Redo)),
        ],
        Part::ALL
            .map(|part| {
                item(&format!("{}…", part.title()), None, project.map(|_| Action::Ask(Question::New(part))))
            })
            .into(),
        vec![item("Add a table or a map…", None, project.map(|_| ask(PathPurpose::AddData)))],
        vec![
            item("Add what I placed and painted to the start", None, start(false)),
            item("Make the whole world the start", None, start(true)),
        ],
    ]
}

fn export_items(project: Option<&Project>) -> Vec<Vec<Item>> {
    let framing =
        project.and_then(|project| project.state.viewport).map(|viewport| viewport.framing(PICTURE_SIDE));
    let scenario = project.map(|project| project.state.documents.scenario().text.clone());
    let has_genotypes = project.is_some_and(|project| {
        project.view().model.species.iter().any(|species| !species.architecture.diploid_genes.is_empty())
    });
    let table = |what| project.map(|_| ask(PathPurpose::Export(what)));
    let choose = |kind, is_possible: fn(&View) -> bool| {
        project.filter(|project| is_possible(project.view())).map(|_| Action::Ask(Question::Export(kind)))
    };
    vec![
        vec![
            item(
                "Picture of the world (PNG)…",
                None,
                if project.is_some_and(|project| project.state.shows_3d(project.view())) {
                    Some(Action::Screenshot)
                } else {
                    framing.map(|framing| ask(PathPurpose::Export(Export::Picture(framing))))
                },
            ),
            item("Animation (GIF)…", None, framing.map(|_| Action::Ask(Question::Animation))),
            item("Web page (HTML)…", None, table(Export::Page)),
        ],
        vec![
            item("Metrics…", None, table(Export::Metrics)),
            item("Agents…", None, choose(ExportKind::Agents, |view| !view.model.species.is_empty())),
            item("Records…", None, choose(ExportKind::Records, |view| !view.record_tables.is_empty())),
            item("A layer, as a map…", None, choose(ExportKind::Layer, |view| !view.model.layers.is_empty())),
        ],
        vec![
            item("Event log (CSV)…", None, table(Export::Log)),
            item("Family tree (Newick)…", None, table(Export::Tree)),
            item("Genotypes (VCF)…", None, table(Export::Genotypes).filter(|_| has_genotypes)),
        ],
        vec![item(
            "One file for a class…",
            None,
            scenario.and_then(|scenario| table(Export::Class { scenario })),
        )],
    ]
}

fn help_items(project: Option<&Project>) -> Vec<Vec<Item>> {
    vec![vec![
        item("Keys and mouse", shortcuts::HELP, Some(Action::Ask(Question::Shortcuts))),
        item("About this scenario", None, project.map(|_| Action::Reveal(Pane::About))),
        item("The Lua API", None, project.map(|_| Action::Reveal(Pane::Reference))),
    ]]
}

fn show_items(ui: &mut Ui, groups: Vec<Vec<Item>>, actions: &mut Vec<Action>) {
    ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
    for (index, group) in groups.into_iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for (text, shortcut, action) in group {
            let keys = shortcut.map(|shortcut| ui.ctx().format_shortcut(&shortcut)).unwrap_or_default();
            if ui.add_enabled(action.is_some(), Button::new(text).shortcut_text(keys)).clicked() {
                actions.extend(action);
            }
        }
    }
}

pub fn show_theme_and_size(ui: &mut Ui, preferences: &Preferences) {
    ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
    let mut theme = preferences.theme;
    for (option, text) in [
        (ThemePreference::Dark, "Dark"),
        (ThemePreference::Light, "Light"),
        (ThemePreference::System, "As the system is"),
    ] {
        if ui.radio_value(&mut theme, option, text).clicked() {
            ui.ctx().set_theme(theme);
        }
    }
    ui.separator();
    gui_zoom::zoom_menu_buttons(ui);
}

pub fn show_mute(ui: &mut Ui, preferences: &mut Preferences) {
    let sound = if preferences.is_muted {
        Control::new("Unmute", Icon::Muted)
    } else {
        Control::new("Mute", Icon::Sound)
    };
    preferences.is_muted ^= sound.key(eframe::egui::Key::M).show(ui);
}

fn show_view_menu(ui: &mut Ui, has_model: bool, preferences: &mut Preferences) {
    show_theme_and_size(ui, preferences);
    ui.separator();
    ui.menu_button("3D quality", |ui| {
        ui.radio_value(&mut preferences.quality, None, "To suit the GPU");
        for quality in Quality::ALL {
            ui.radio_value(&mut preferences.quality, Some(quality), format!("{quality:?}"));
        }
    });
    ui.add(eframe::egui::Slider::new(&mut preferences.volume, 0.0..=1.0).show_value(false).text("Volume"));
    ui.separator();
    ui.add_enabled_ui(has_model, |ui| {
        ui.menu_button("Panels", |ui| {
            for pane in Pane::ALL.into_iter().filter(|&pane| pane != Pane::World) {
                let mut is_open = dock::is_open(preferences, pane);
                match ui.checkbox(&mut is_open, format!("{pane:?}")).changed().then_some(is_open) {
                    Some(true) => dock::reveal(preferences, pane),
                    Some(false) => dock::close(preferences, pane),
                    None => {}
                }
            }
        });
        if ui.button("Reset this layout").clicked() {
            preferences.layouts.remove(&preferences.workspace);
        }
    });
}

/// Laid out from the right.
fn show_right_side(ui: &mut Ui, project: &Project, preferences: &mut Preferences, actions: &mut Vec<Action>) {
    let is_narrow = ui.available_width() < 1000.0;
    ui.spacing_mut().item_spacing.x = if is_narrow { 2.0 } else { 3.0 };
    ui.spacing_mut().button_padding = [if is_narrow { 5.0 } else { 10.0 }, 5.0].into();
    for ((workspace, help), shortcut) in Workspace::ALL.into_iter().zip(shortcuts::WORKSPACES).rev() {
        let button = ui.selectable_label(preferences.workspace == workspace, format!("{workspace:?}"));
        if button.on_hover_text(format!("{help} ({})", ui.ctx().format_shortcut(&shortcut))).clicked()
            || take_shortcut(ui, shortcut, false)
        {
            preferences.workspace = workspace;
            ui.ctx().request_repaint();
        }
    }

    ui.add_space(if is_narrow { 6.0 } else { 16.0 });
    show_mute(ui, preferences);

    ui.add_space(6.0);
    let steps = [
        (Control::new("Redo", Icon::Redo), project.undo.next_redo(), Action::Redo),
        (Control::new("Undo", Icon::Undo), project.undo.next_undo(), Action::Undo),
    ];
    for (control, next, action) in steps {
        if ui.add_enabled_ui(next.is_some(), |ui| control.show(ui)).inner {
            actions.push(action);
        }
    }
    if Control::new("Gallery", Icon::Gallery).show(ui) {
        actions.push(Action::Leave(Departure::Gallery));
    }

    ui.add_space(12.0);
    let unsaved: Vec<String> = project.state.documents.unsaved().map(|document| document.title()).collect();
    if !unsaved.is_empty() {
        let label =
            if project.state.documents.model_folder().is_some() { "Save changes" } else { "Keep a copy" };
        let save = ui.button(RichText::new(label).color(theme::of(ui).accent));
        if save.on_hover_text(format!("Unsaved: {}", unsaved.join(", "))).clicked() {
            actions.push(Action::Keep);
        }
    }
    warnings::show(ui, &project.view().warnings);
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.add_space(if is_narrow { 8.0 } else { 20.0 });
        ui.add(Label::new(RichText::new(&project.view().model.name).size(15.0).strong()).truncate());
    });
}
