//! What pops up over code: completions, a call's arguments, and the meaning of a name.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align2, Area, Frame, Id, Label, Order, Pos2, RichText, TextFormat, TextStyle, Ui, vec2};

use super::nesting::open_call;
use super::vocabulary::{Vocabulary, Word};
use crate::theme;
use crate::widgets::layout::prose;

const WIDTH: f32 = 380.0;
const MAX_OFFERED: usize = 7;

fn popup(ui: &Ui, id: Id, at: Pos2, pivot: Align2, contents: impl FnOnce(&mut Ui)) {
    let area =
        Area::new(id).order(Order::Tooltip).fixed_pos(at).pivot(pivot).interactable(false).fade_in(false);
    area.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 2.0;
            contents(ui);
        });
    });
}

pub fn show_meaning(ui: &mut Ui, word: &Word) {
    ui.set_max_width(WIDTH);
    let palette = theme::of(ui);
    ui.add(Label::new(RichText::new(&word.signature).monospace().color(palette.accent)).wrap());
    ui.add(Label::new(prose(ui, &word.doc, palette.text)).wrap());
    if !word.example.is_empty() {
        ui.add(Label::new(RichText::new(&word.example).monospace().weak()).wrap());
    }
}

pub fn show_completions(ui: &Ui, id: Id, below: Pos2, words: &[Word], chosen: usize) {
    popup(ui, id.with("completions"), below, Align2::LEFT_TOP, |ui| {
        let first = (chosen + 1).saturating_sub(MAX_OFFERED);
        for (index, word) in words.iter().enumerate().skip(first).take(MAX_OFFERED) {
            let fill = if index == chosen { ui.visuals().selection.bg_fill } else { Default::default() };
            Frame::new().fill(fill).corner_radius(3).inner_margin(vec2(4.0, 1.0)).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.monospace(&word.name);
            });
        }
        ui.separator();
        show_meaning(ui, &words[chosen]);
        ui.label(RichText::new("Tab completes it. The arrows choose.").small().weak());
    });
}

/// The signature of the call that a line ends in, with the argument that is being typed picked out.
pub fn show_arguments(ui: &Ui, id: Id, above: Pos2, line: &str, vocabulary: &Vocabulary<'_>) {
    let Some((bracket, finished)) = open_call(line) else { return };
    let Some(word) = vocabulary.meaning(&line[..bracket]).filter(|word| word.is_function) else { return };
    popup(ui, id.with("arguments"), above, Align2::LEFT_BOTTOM, |ui| {
        let palette = theme::of(ui);
        let font = TextStyle::Monospace.resolve(ui.style());
        let signature = word.signature.lines().next().unwrap_or_default();
        let opening = signature.find('(');
        let mut job = LayoutJob::default();
        for (place, letter) in signature.char_indices() {
            let is_current = open_call(&signature[..place]) == opening.map(|opening| (opening, finished));
            let color = if is_current && !",)".contains(letter) { palette.accent } else { palette.weak };
            job.append(letter.encode_utf8(&mut [0; 4]), 0.0, TextFormat::simple(font.clone(), color));
        }
        ui.add(Label::new(job).wrap());
        ui.add(Label::new(prose(ui, &word.doc, palette.text)).wrap());
    });
}
