//! Working the world by keyboard: a cursor that the arrows move, and a key that goes from agent to agent.

use eframe::egui::{Event, Key, Modifiers, Painter, Pos2, Ui, Vec2};
use faunarium::model::{ClassTool, SpaceKind};

use super::keys::has_focus;
use super::overlay::paint_cursor;
use crate::context::{PanelContext, Tool, Viewport};

const ARROWS: [(Key, Vec2); 4] = [
    (Key::ArrowLeft, Vec2::LEFT),
    (Key::ArrowRight, Vec2::RIGHT),
    (Key::ArrowUp, Vec2::UP),
    (Key::ArrowDown, Vec2::DOWN),
];
/// With Shift, an arrow goes this many steps.
const STRIDE: u8 = 5;
/// Off a board, a step is this long on the screen.
const STEP_POINTS: f32 = 12.0;

/// Each press of a key that is the world's, with what was held down.
fn presses(ui: &Ui, wanted: Key) -> Vec<Modifiers> {
    let of_event = |event: &Event| match *event {
        Event::Key { key, pressed: true, modifiers, .. } if key == wanted => Some(modifiers),
        _ => None,
    };
    if has_focus(ui) {
        ui.input(|input| input.events.iter().filter_map(of_event).collect())
    } else {
        Vec::new()
    }
}

pub fn is_entered(ui: &Ui) -> bool {
    !presses(ui, Key::Enter).is_empty()
}

/// N selects the next agent, and with Shift, the one before.
pub fn select_next(ui: &Ui, context: &mut PanelContext<'_>) {
    let frame = &context.view.frame;
    let count = frame.scene.sprites.len();
    for held in presses(ui, Key::N).into_iter().filter(|held| !held.command && count > 0) {
        if !context.allows(ClassTool::Select) {
            return;
        }
        let current = context.state.query.selection.first().and_then(|&id| frame.index_of(id));
        let next = match held.shift {
            true => (current.unwrap_or(0) + count - 1) % count,
            false => current.map_or(0, |index| (index + 1) % count),
        };
        let sprite = &frame.scene.sprites[next];
        context.state.select(vec![sprite.id]);
        if context.state.tool != Tool::Spawn {
            context.state.choose_species(frame.scene.species[usize::from(sprite.species)].name.clone());
        }
    }
}

/// Where it is in the world's drawing. It shows from the first arrow until the pointer is pressed.
#[derive(Default)]
pub struct Cursor(Option<Pos2>);

impl Cursor {
    /// Gives its place when Enter is pressed.
    pub fn show(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        viewport: Viewport,
        context: &PanelContext<'_>,
    ) -> Option<Pos2> {
        let frame = &context.view.frame;
        let projection = &frame.scene.projection;
        let is_board = matches!(frame.scene.space, SpaceKind::Grid | SpaceKind::Hex);
        let snapped = |point: Pos2| match is_board {
            true => {
                projection.cell(point.into()).map(|cell| projection.point(projection.cell_place(cell)).into())
            }
            false => projection.place(point.into()).map(|_| point),
        };
        if ui.input(|input| input.pointer.any_pressed() || input.key_pressed(Key::Escape)) {
            self.0 = None;
        }
        for (held, way) in ARROWS
            .into_iter()
            .flat_map(|(key, way)| presses(ui, key).into_iter().map(move |held| (held, way)))
        {
            let Some(from) = self.0 else {
                let selected = context.state.query.selection.first().and_then(|&id| frame.sprite(id));
                let start = selected.map_or(viewport.camera.centre, |sprite| sprite.position.into());
                self.0 = snapped(start).or(snapped(frame.bounds.center()));
                continue;
            };
            let length = if is_board { 1.0 } else { STEP_POINTS / viewport.camera.scale };
            let step = |from: Pos2, _| snapped(from + way * length).unwrap_or(from);
            self.0 = Some((0..if held.shift { STRIDE } else { 1 }).fold(from, step));
        }

        let place = self.0?;
        paint_cursor(painter, viewport.to_screen(place), if is_board { viewport.camera.scale } else { 0.0 });
        is_entered(ui).then_some(place)
    }
}
