//! The Link tool: two organisms in turn, by clicks or by a drag, are linked, or unlinked if they were.

use eframe::egui::{Color32, Key, Painter, Pos2, Response, Ui};
use faunarium::Command;

use super::overlay::paint_ring;
use crate::context::{Change, PanelContext};

const JOINING: Color32 = Color32::WHITE;
const PARTING: Color32 = Color32::from_rgb(255, 110, 100);

#[derive(Default)]
pub struct Linking {
    /// A place among the model's networks.
    pub network: usize,
    /// The organism that was picked first.
    from: Option<u64>,
}

impl Linking {
    /// `picked` is who is under the pointer. `on_screen` gives where a sprite is drawn, and how wide.
    pub fn handle_pointer(
        &mut self,
        (ui, response): (&Ui, &Response),
        picked: Option<u64>,
        context: &mut PanelContext<'_>,
        on_screen: impl Fn(usize) -> Option<(Pos2, f32)>,
    ) {
        let is_pressed = ui.input(|input| input.pointer.primary_pressed()) && response.contains_pointer();
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.from = None;
        } else if is_pressed || response.drag_stopped() && self.from.is_some() && picked != self.from {
            self.pick(picked, context);
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        self.paint(&ui.painter_at(response.rect), pointer, picked, context, on_screen);
    }

    pub fn pick(&mut self, picked: Option<u64>, context: &mut PanelContext<'_>) {
        let Some((from, to)) = self.from.take().zip(picked) else {
            self.from = picked;
            return;
        };
        let Some(network) = context.view.frame.scene.networks.get(self.network).filter(|_| from != to) else {
            return;
        };
        let network = network.name.clone();
        let (label, command) = match self.are_linked([from, to], context) {
            true => ("Unlink", Command::Unlink { network, from, to }),
            false => ("Link", Command::Link { network, from, to }),
        };
        context.edit(label, Change::World(vec![command]));
    }

    fn are_linked(&self, ids: [u64; 2], context: &PanelContext<'_>) -> bool {
        let frame = &context.view.frame;
        let ([Some(from), Some(to)], Some(network)) =
            (ids.map(|id| frame.index_of(id)), frame.scene.networks.get(self.network))
        else {
            return false;
        };
        let [from, to] = [from as u32, to as u32];
        network.links.iter().any(|&link| link == [from, to] || !network.is_directed && link == [to, from])
    }

    fn paint(
        &self,
        painter: &Painter,
        pointer: Option<Pos2>,
        picked: Option<u64>,
        context: &PanelContext<'_>,
        on_screen: impl Fn(usize) -> Option<(Pos2, f32)>,
    ) {
        let [start, end] = [self.from, picked].map(|id| on_screen(context.view.frame.index_of(id?)?));
        if let Some(((start, _), end)) = start.zip(end.map(|(centre, _)| centre).or(pointer)) {
            let would_part = self.from.zip(picked).is_some_and(|ids| self.are_linked(ids.into(), context));
            painter.line_segment([start, end], (2.0, if would_part { PARTING } else { JOINING }));
        }
        [start, end].into_iter().flatten().for_each(|(centre, width)| paint_ring(painter, centre, width));
    }
}
