//! A Muller plot: each line of descent is a stripe as thick as its number, within the line that it came from.

use eframe::egui::ecolor::Hsva;
use eframe::egui::{Color32, Frame, Margin, Ui};
use faunarium::model::Color;

use crate::context::{Axis, Figure, LineSizes, Mark, PanelContext, Stripe, Style};
use crate::panels::figures::tick_axis;
use crate::theme;
use crate::widgets::show_figure;

const UNSTRIPED: Color = [120, 128, 138];

pub fn show(ui: &mut Ui, context: &mut PanelContext<'_>, id: usize) {
    let view = context.view;
    let species = &view.model.species[id];
    let Some(sizes) = view.line_sizes.as_deref().filter(|sizes| sizes.species == species.name) else {
        return;
    };
    let marked = context.state.query.marked;
    let mark = |stripe: &Stripe| {
        let name = stripe.founder.map_or("all".to_owned(), |id| format!("line of #{id}"));
        let color = match stripe.founder {
            Some(id) if Some(id) == marked => theme::MARKED,
            Some(id) => color_of(id),
            None => UNSTRIPED,
        };
        let points =
            sizes.ticks.iter().zip(&stripe.edges).map(|(&tick, [low, high])| [tick, high - low]).collect();
        Mark { intervals: stripe.edges.clone(), ..Mark::new(&name, color, Style::Area, points) }
    };
    let figure = Figure {
        title: format!("Lines of descent of {}", species.label),
        across: tick_axis(view, [sizes.ticks.first().map_or(0, |&tick| tick as u64), view.last_tick]),
        up: Axis::counting("number alive"),
        marks: sizes.stripes.iter().map(mark).collect(),
        now: (view.tick < view.last_tick).then_some(view.tick as f64),
        ..Figure::default()
    };

    let frame = Frame::new().inner_margin(Margin::symmetric(theme::MARGIN, 4));
    let pointed = frame.show(ui, |ui| show_figure(ui, context, &figure, ui.available_height())).inner;
    if let Some((response, point)) = pointed
        && let Some(founder) = founder_at(sizes, point)
        && response.on_hover_text_at_pointer(format!("The line of #{founder}. Click to mark it.")).clicked()
    {
        context.state.query.marked = Some(founder).filter(|_| marked != Some(founder));
    }
}

/// A line keeps its colour for as long as it is drawn.
fn color_of(founder: u64) -> Color {
    let share = |ratio: f64| (founder as f64 * ratio).fract() as f32;
    // Irrational steps keep neighbouring ids far apart. The hues stop short of that of the marked line.
    let hsva =
        Hsva::new(0.75 * share(0.618_034), 0.6 + 0.25 * share(0.414_214), 0.3 + 0.45 * share(0.732_051), 1.0);
    let [red, green, blue, _] = Color32::from(hsva).to_array();
    [red, green, blue]
}

/// That of the innermost stripe there.
fn founder_at(sizes: &LineSizes, [tick, height]: [f64; 2]) -> Option<u64> {
    let sample = sizes.ticks.partition_point(|&sampled| sampled < tick);
    let holds = |stripe: &&Stripe| {
        stripe.edges.get(sample).is_some_and(|[low, high]| (*low..*high).contains(&height))
    };
    sizes.stripes.iter().rfind(holds)?.founder
}
