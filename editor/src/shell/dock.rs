//! Where the panels lie. Each workspace has a layout of its own, which the user can change.

use eframe::egui::{Color32, Stroke, Style, Ui, Visuals, WidgetText};
use egui_tiles::{
    Behavior, Container, Linear, LinearDir, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree,
    UiResponse,
};
use serde::{Deserialize, Serialize};

use crate::panels::{Bench, Pane, Panels};
use crate::store::Preferences;
use crate::theme::{self, Palette};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Workspace {
    Watch,
    Build,
    Code,
    Genetics,
    Experiment,
    Play,
}

/// A share of the width, and from top to bottom, a share of the height for each set of tabs.
type Column = (f32, &'static [(f32, &'static [Pane])]);

impl Workspace {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Watch, "Run the world, set its parameters and read its plots"),
        (Self::Build, "Edit the scenario, and place and paint its start"),
        (Self::Code, "Write species, with the console and the reference at hand"),
        (Self::Genetics, "Edit genomes, and watch genes and families"),
        (Self::Experiment, "Run the model many times over, and plot what comes of it"),
        (Self::Play, "The world alone, for games and for showing a class"),
    ];

    fn columns(self) -> &'static [Column] {
        use Pane::*;
        match self {
            Self::Watch => &[
                (0.21, &[(0.54, &[Species, About]), (0.46, &[Parameters])]),
                (0.54, &[(1.0, &[World])]),
                (0.25, &[(0.58, &[Plots]), (0.42, &[Inspector, Log])]),
            ],
            Self::Build => &[
                (0.29, &[(1.0, &[Scenario])]),
                (0.49, &[(1.0, &[World])]),
                (0.22, &[(0.45, &[Species, About]), (0.55, &[Inspector, Parameters])]),
            ],
            Self::Code => &[
                (0.56, &[(0.7, &[Scripts]), (0.3, &[Console, Log, Profile])]),
                (0.44, &[(0.62, &[World]), (0.38, &[Reference, Inspector, Plots])]),
            ],
            Self::Experiment => {
                &[(0.42, &[(1.0, &[Experiments])]), (0.58, &[(0.64, &[World]), (0.36, &[Plots, Parameters])])]
            }
            Self::Play => &[(1.0, &[(1.0, &[World])])],
            Self::Genetics => &[
                (0.23, &[(1.0, &[Genome, Inspector])]),
                (0.47, &[(0.66, &[World]), (0.34, &[Family])]),
                (0.30, &[(1.0, &[Genes, Plots])]),
            ],
        }
    }

    fn layout(self) -> Tree<Pane> {
        fn line(tiles: &mut Tiles<Pane>, direction: LinearDir, parts: Vec<(f32, TileId)>) -> TileId {
            let mut line = Linear::new(direction, parts.iter().map(|&(_, tile)| tile).collect());
            parts.iter().for_each(|&(share, tile)| line.shares.set_share(tile, share * parts.len() as f32));
            tiles.insert_container(line)
        }
        let mut tiles = Tiles::default();
        let mut columns = Vec::new();
        for &(width, rows) in self.columns() {
            let tabs = |&(height, panes): &(f32, &[Pane])| {
                let panes = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
                (height, tiles.insert_tab_tile(panes))
            };
            let rows = rows.iter().map(tabs).collect();
            columns.push((width, line(&mut tiles, LinearDir::Vertical, rows)));
        }
        let root = line(&mut tiles, LinearDir::Horizontal, columns);
        Tree::new(eframe::egui::Id::unique(("dock", self)), root, tiles)
    }
}

fn present(preferences: &mut Preferences) -> &mut Tree<Pane> {
    let workspace = preferences.workspace;
    let tree = preferences.layouts.entry(workspace).or_insert_with(|| workspace.layout());
    if tree.tiles.find_pane(&Pane::World).is_none() {
        *tree = workspace.layout();
    }
    tree
}

pub fn is_open(preferences: &mut Preferences, pane: Pane) -> bool {
    present(preferences).tiles.find_pane(&pane).is_some()
}

pub fn close(preferences: &mut Preferences, pane: Pane) {
    let tree = present(preferences);
    tree.tiles.find_pane(&pane).map(|tile| tree.remove_recursively(tile));
}

/// Brings a panel to the front. One that is not in the layout joins the tabs that have the most room, but for the world's.
pub fn reveal(preferences: &mut Preferences, pane: Pane) {
    // Code needs more width than any other layout spares, and nothing should cover the world.
    match pane {
        _ if is_open(preferences, pane) => {}
        Pane::Scripts => preferences.workspace = Workspace::Code,
        _ if preferences.workspace == Workspace::Play => preferences.workspace = Workspace::Watch,
        _ => {}
    }
    let tree = present(preferences);
    if tree.tiles.find_pane(&pane).is_none() {
        let worlds = tree.tiles.find_pane(&Pane::World).and_then(|world| tree.tiles.parent_of(world));
        let tabs = tree.tiles.iter().filter(|(_, tile)| matches!(tile, Tile::Container(Container::Tabs(_))));
        let room =
            |id: TileId| (Some(id) != worlds, tree.tiles.rect(id).map_or(0, |rect| rect.area() as u32), id.0);
        let host = tabs.map(|(&id, _)| id).max_by_key(|&id| room(id)).or(tree.root());
        if let Some(host) = host {
            let tile = tree.tiles.insert_pane(pane);
            tree.move_tile_to_container(tile, host, usize::MAX, false);
        }
    }
    tree.make_active(|_, tile| *tile == Tile::Pane(pane));
}

pub fn show_dock(ui: &mut Ui, preferences: &mut Preferences, panels: &mut Panels, bench: &mut Bench<'_>) {
    let selected = (bench.desk.interest.selection.first().copied(), bench.desk.interest.cell);
    let tree = present(preferences);
    tree.ui(&mut Dock { palette: theme::of(ui), panels, bench }, ui);
    // What has just been picked is shown, unless that would cover a panel that shows it too, or the code.
    let picked = (bench.desk.interest.selection.first().copied(), bench.desk.interest.cell);
    let is_in_front =
        |pane| tree.tiles.find_pane(&pane).is_some_and(|tile| tree.active_tiles().contains(&tile));
    if picked != selected && picked != (None, None) && !is_in_front(Pane::Genome) {
        tree.make_active(|_, tile| *tile == Tile::Pane(Pane::Inspector));
    }
}

struct Dock<'a, 'b> {
    palette: &'static Palette,
    panels: &'a mut Panels,
    bench: &'a mut Bench<'b>,
}

impl Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0.0, self.palette.panel);
        ui.set_clip_rect(ui.max_rect().intersect(ui.clip_rect()));
        self.panels.get(*pane).show(ui, self.bench);
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> WidgetText {
        format!("{pane:?}").into()
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        26.0
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        f32::from(theme::MARGIN)
    }

    fn min_size(&self) -> f32 {
        110.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        self.palette.backdrop
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { self.palette.strong } else { self.palette.weak }
    }

    fn resize_stroke(&self, _: &Style, state: egui_tiles::ResizeState) -> Stroke {
        if state == egui_tiles::ResizeState::Idle {
            Stroke::new(1.0, self.palette.rule)
        } else {
            Stroke::new(2.0, self.palette.accent)
        }
    }
}
