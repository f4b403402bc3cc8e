//! The family tree of the living, by first parents, with time running to the right.

use eframe::egui::{Align2, Role, Sense, Stroke, TextStyle, Ui, WidgetInfo, pos2};
use faunarium::internal::words;

use crate::context::{FamilyTree, Panel, PanelContext};
use crate::theme;
use crate::widgets::{header, hint, page, species_picker};

/// Lines that are closer than this run together.
const LEAST_PITCH: f32 = 3.0;

#[derive(Default)]
pub struct Family;

impl Panel for Family {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let Some(id) = context.species() else { return };
        let name = &context.view.model.blueprint.species[id].name;
        context.state.query.family =
            Some((name.clone(), ((ui.available_height() - 60.0) / LEAST_PITCH).clamp(8.0, 300.0) as usize));
        let tree = context.view.family.as_deref().filter(|tree| tree.species == *name);
        header(ui, |ui| {
            species_picker(ui, context, "Species whose family is shown");
            if let Some(FamilyTree { lanes, living, .. }) = tree {
                let shown =
                    if lanes.len() < *living { format!("{} of ", lanes.len()) } else { String::new() };
                let roots =
                    words::counted(lanes.iter().filter(|lane| lane.parent.is_none()).count() as u64, "line");
                ui.weak(format!("{shown}{} living, from {roots}", words::grouped(*living as u64)));
            }
        });
        match tree {
            Some(tree) if !tree.lanes.is_empty() => show_tree(ui, context, tree),
            _ => page(ui, |ui| hint(ui, "None of them is alive.")),
        }
    }
}

fn show_tree(ui: &mut Ui, context: &mut PanelContext<'_>, tree: &FamilyTree) {
    let (whole, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Family tree"));
    let (area, palette, painter) =
        (whole.shrink2([14.0, 4.0].into()).with_max_y(whole.bottom() - 22.0), theme::of(ui), ui.painter());
    let first = tree.lanes.iter().map(|lane| lane.from_tick).min().unwrap_or(0);
    let x_of = |tick: u64| {
        area.left()
            + area.width() * tick.saturating_sub(first) as f32 / tree.tick.saturating_sub(first).max(1) as f32
    };
    let pitch = area.height() / tree.lanes.len() as f32;
    let y_of = |lane: usize| area.top() + pitch * (lane as f32 + 0.5);
    for (index, lane) in tree.lanes.iter().enumerate() {
        let look = context
            .view
            .frame
            .sprite(lane.id)
            .map(|sprite| theme::line_color(sprite.color, ui.visuals().dark_mode));
        let (stroke, fork) = (
            Stroke::new((pitch / 3.0).clamp(1.0, 1.6), look.unwrap_or(palette.weak)),
            pos2(x_of(lane.from_tick), y_of(index)),
        );
        painter.line_segment([fork, pos2(area.right(), fork.y)], stroke);
        if let Some(parent) = lane.parent {
            painter.line_segment(
                [fork, pos2(fork.x, y_of(parent))],
                Stroke::new(0.8, stroke.color.gamma_multiply(0.8)),
            );
        }
    }
    let pointed = response
        .hover_pos()
        .map(|pointer| (((pointer.y - area.top()) / pitch) as usize).min(tree.lanes.len() - 1));
    let selected = tree.lanes.iter().position(|lane| context.state.query.selection.first() == Some(&lane.id));
    // The whole line of descent, back to its founder.
    for (leaf, color) in [(selected, palette.strong), (pointed, palette.accent)] {
        let lanes = std::iter::successors(leaf, |&lane| tree.lanes[lane].parent);
        let mut points: Vec<_> = leaf.map(|leaf| pos2(area.right(), y_of(leaf))).into_iter().collect();
        for lane in lanes {
            let x = x_of(tree.lanes[lane].from_tick);
            points.extend(
                [Some(lane), tree.lanes[lane].parent].into_iter().flatten().map(|lane| pos2(x, y_of(lane))),
            );
        }
        for ends in points.windows(2) {
            painter.line_segment([ends[0], ends[1]], (2.0, color));
        }
    }
    for (tick, align) in [(first, Align2::LEFT_TOP), (tree.tick, Align2::RIGHT_TOP)] {
        let place =
            pos2(if align == Align2::LEFT_TOP { area.left() } else { area.right() }, area.bottom() + 4.0);
        painter.text(
            place,
            align,
            format!("tick {}", words::grouped(tick)),
            TextStyle::Small.resolve(ui.style()),
            palette.weak,
        );
    }
    if let Some(id) = pointed.map(|lane| tree.lanes[lane].id)
        && response.on_hover_text_at_pointer(format!("{} #{id}: click to select it", tree.species)).clicked()
    {
        context.state.select(vec![id]);
    }
}
