//! Where the panels lie. The user can change each workspace's layout.

use eframe::egui::{Color32, Stroke, Style, Ui, Visuals, WidgetText};
use egui_tiles::{
    Behavior, Container, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree, UiResponse,
};

use super::preferences::Preferences;
use super::workspace::Workspace;
use crate::context::{Pane, PanelContext};
use crate::panels::Panels;
use crate::theme::{self, Palette};

fn current_layout(preferences: &mut Preferences) -> &mut Tree<Pane> {
    let workspace = preferences.workspace;
    let tree = preferences.layouts.entry(workspace).or_insert_with(|| workspace.layout());
    if tree.tiles.find_pane(&Pane::World).is_none() {
        *tree = workspace.layout();
    }
    tree
}

pub fn is_open(preferences: &mut Preferences, pane: Pane) -> bool {
    current_layout(preferences).tiles.find_pane(&pane).is_some()
}

pub fn close(preferences: &mut Preferences, pane: Pane) {
    let tree = current_layout(preferences);
    tree.tiles.find_pane(&pane).map(|tile| tree.remove_recursively(tile));
}

/// Brings a panel to the front. One that is not in the layout joins the tabs that have the most room, but for the world's.
pub fn reveal(preferences: &mut Preferences, pane: Pane) {
    // Code needs more width than any other layout spares, and nothing should cover the world.
    match pane {
        _ if is_open(preferences, pane) => {}
        Pane::Scripts => preferences.workspace = Workspace::Code,
        Pane::Trace | Pane::Pauses => preferences.workspace = Workspace::Trace,
        Pane::Screen => preferences.workspace = Workspace::Class,
        _ if preferences.workspace == Workspace::Play => preferences.workspace = Workspace::Watch,
        _ => {}
    }
    if !preferences.revealed.contains(&pane) {
        preferences.revealed.push(pane);
    }
    let tree = current_layout(preferences);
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

pub fn show_dock(
    ui: &mut Ui,
    preferences: &mut Preferences,
    panels: &mut Panels,
    context: &mut PanelContext<'_>,
) {
    let selected = (context.state.query.selection.first().copied(), context.state.query.cell);
    let is_wanted = |pane: &Pane| preferences.revealed.contains(pane) || !panels.get(*pane).is_empty(context);
    let wanted: Vec<Pane> = Pane::ALL.into_iter().filter(is_wanted).collect();
    let shown = Some((preferences.workspace, wanted.clone()));
    let is_new = std::mem::replace(&mut preferences.last_shown, shown.clone()) != shown;
    let tree = current_layout(preferences);
    // The layout itself keeps them, for when they have something to show.
    let groups = tree.tiles.iter().filter(|(_, tile)| tile.is_container()).map(|(&id, _)| id);
    let idle: Vec<TileId> = groups.filter(|&id| !holds_any(&tree.tiles, id, &wanted)).collect();
    idle.iter().for_each(|&id| tree.set_visible(id, false));
    if is_new {
        front_wanted_tabs(&mut tree.tiles, &wanted);
    }
    tree.ui(&mut Dock { palette: theme::of(ui), panels, context }, ui);
    idle.iter().for_each(|&id| tree.set_visible(id, true));

    // What has just been picked is shown, unless that would cover a panel that shows it too, or the code.
    let picked = (context.state.query.selection.first().copied(), context.state.query.cell);
    let is_in_front =
        |pane| tree.tiles.find_pane(&pane).is_some_and(|tile| tree.active_tiles().contains(&tile));
    if picked != selected && picked != (None, None) && !is_in_front(Pane::Genome) {
        tree.make_active(|_, tile| *tile == Tile::Pane(Pane::Inspector));
    }
}

/// A tab that has nothing to show gives way to one that has.
fn front_wanted_tabs(tiles: &mut Tiles<Pane>, wanted: &[Pane]) {
    let shown: Vec<TileId> = wanted.iter().filter_map(|pane| tiles.find_pane(pane)).collect();
    for tile in tiles.tiles_mut() {
        if let Tile::Container(Container::Tabs(tabs)) = tile
            && tabs.active.is_none_or(|active| !shown.contains(&active))
        {
            tabs.active = tabs.children.iter().copied().find(|child| shown.contains(child)).or(tabs.active);
        }
    }
}

fn holds_any(tiles: &Tiles<Pane>, id: TileId, panes: &[Pane]) -> bool {
    match tiles.get(id) {
        Some(Tile::Pane(pane)) => panes.contains(pane),
        Some(Tile::Container(container)) => container.children().any(|&child| holds_any(tiles, child, panes)),
        None => false,
    }
}

struct Dock<'a, 'b> {
    palette: &'static Palette,
    panels: &'a mut Panels,
    context: &'a mut PanelContext<'b>,
}

impl Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0.0, self.palette.panel);
        ui.set_clip_rect(ui.max_rect().intersect(ui.clip_rect()));
        self.panels.get(*pane).show(ui, self.context);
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
