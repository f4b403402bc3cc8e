//! What the tools do alike in 2D and 3D.

use eframe::egui::{
    Color32, Id, Key, KeyboardShortcut, Modifiers, PointerButton, Popup, Pos2, Rect, Response, StrokeKind, Ui,
};
use faunarium::Command;
use faunarium::model::ClassTool;
use faunarium::render::Sprite;

use crate::context::{Change, PanelContext, Tool};
use crate::widgets::take_shortcut;

pub fn handle_shortcuts(ui: &Ui, context: &mut PanelContext<'_>) {
    // Escape may have closed a menu earlier in this very frame.
    let is_open = Popup::is_any_open(ui.ctx());
    let id = Id::unique("a menu was open");
    let was_open = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(id), is_open));
    let pressed =
        |key| !is_open && !was_open && take_shortcut(ui, KeyboardShortcut::new(Modifiers::NONE, key), false);
    if pressed(Key::Delete) && !context.state.query.selection.is_empty() && context.allows(ClassTool::Erase) {
        let commands = context.state.query.selection.iter().map(|&id| Command::Kill { id }).collect();
        context.edit("Erase", Change::World(commands));
    }
    if pressed(Key::Escape) {
        context.state.select(Vec::new());
        context.state.tool = Tool::Select;
    }
}

pub fn paint_brush(ui: &Ui, screen: Rect, centre: Pos2, radius: f32) {
    ui.painter_at(screen).circle_stroke(centre, radius + 1.0, (1.5, Color32::from_black_alpha(150)));
    ui.painter_at(screen).circle_stroke(centre, radius, (1.5, Color32::WHITE));
}

/// An edit's label and commands, for the species and genome in hand.
pub fn spawn_commands(
    context: &PanelContext<'_>,
    places: impl Iterator<Item = [f64; 3]>,
) -> Option<(String, Vec<Command>)> {
    let species = &context.view.model.species[context.species()?].name;
    let spawn = |at| match context.state.genome.and_then(|index| context.state.genomes.get(index)) {
        Some(genome) => {
            Command::SpawnGenome { genome: genome.text.clone(), species: Some(species.clone()), at: Some(at) }
        }
        None => Command::Spawn { species: species.clone(), at: Some(at) },
    };
    Some((format!("Spawn {species}"), places.map(spawn).collect()))
}

/// Draws the box that is being dragged with Shift, and gives it when it is let go.
pub fn selection_box(ui: &Ui, response: &Response, pointer: Pos2) -> Option<Rect> {
    let corner = Id::unique("corner of the box");
    if let Some(origin) = ui.input(|input| input.pointer.press_origin()) {
        ui.data_mut(|data| data.insert_temp(corner, origin));
    }
    let is_dragged =
        response.dragged_by(PointerButton::Primary) || response.drag_stopped_by(PointerButton::Primary);
    let origin = ui.data(|data| data.get_temp::<Pos2>(corner)).filter(|_| is_dragged)?;
    let area = ui.input(|input| input.modifiers.shift).then(|| Rect::from_two_pos(origin, pointer))?;
    ui.painter_at(response.rect).rect(
        area,
        2.0,
        Color32::from_white_alpha(24),
        (1.0, Color32::WHITE),
        StrokeKind::Middle,
    );
    response.drag_stopped().then_some(area)
}

/// Those of the species in hand come first.
pub fn select_all<'a>(context: &mut PanelContext<'_>, sprites: impl Iterator<Item = &'a Sprite>) {
    if !context.allows(ClassTool::Select) {
        return;
    }
    let (ours, others): (Vec<&Sprite>, Vec<&Sprite>) =
        sprites.partition(|sprite| Some(usize::from(sprite.species)) == context.species());
    context.state.select(ours.into_iter().chain(others).map(|sprite| sprite.id).collect());
}

/// With Shift it joins or leaves the selection, and otherwise it becomes the selection.
pub fn pick_into_selection(ui: &Ui, context: &mut PanelContext<'_>, picked: Option<&Sprite>) {
    let adds = ui.input(|input| input.modifiers.shift);
    let mut selection = if adds { context.state.query.selection.clone() } else { Vec::new() };
    if let Some(sprite) = picked.filter(|_| context.allows(ClassTool::Select)) {
        match selection.iter().position(|&id| id == sprite.id) {
            Some(index) => drop(selection.remove(index)),
            None => selection.push(sprite.id),
        }
        context
            .state
            .choose_species(context.view.frame.scene.species[usize::from(sprite.species)].name.clone());
    }
    context.state.select(selection);
}
