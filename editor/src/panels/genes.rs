//! For each gene, a histogram of the living and its mean over time.

use eframe::egui::{Align2, Color32, Rect, Role, Sense, TextStyle, Ui, WidgetInfo, pos2, vec2};
use faunarium::text;

use crate::context::{Bar, GeneSummary, Panel, PanelContext, Series, View};
use crate::theme;
use crate::widgets::{LineChart, header, hint, name_and_value, page, species_picker};

const HEIGHT: f32 = 86.0;
const LABEL_HEIGHT: f32 = 15.0;

#[derive(Default)]
pub struct Genes;

impl Panel for Genes {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        header(ui, |ui| {
            species_picker(ui, context, "Species whose genes are shown");
            ui.weak("The living, and the mean over time");
        });
        let Some(id) = context.species() else { return };
        let view = context.view;
        let species = &view.model.species[id];
        context.state.query.genes = Some(species.name.clone());

        page(ui, |ui| {
            if !species.has_genes() {
                hint(ui, "This species has no genes. They are declared under `genes` in its script.");
            }
            for gene in &view.genes {
                let name = format!("{}.{}", species.name, gene.name);
                let mean = view.plots.gene_means.iter().find(|series| series.name == name);
                show_gene(ui, view, gene, mean);
                ui.add_space(4.0);
            }
        });
    }
}

fn show_gene(ui: &mut Ui, view: &View, gene: &GeneSummary, mean: Option<&Series>) {
    let color = theme::of(ui).accent;
    name_and_value(ui, &gene.name, &describe_mean(gene, mean.and_then(|mean| mean.value)));

    let Some(mean) = mean else { return show_bars(ui, gene, color) };
    let now = (view.tick < view.last_tick).then_some(view.tick);
    let chart = LineChart {
        lines: &[(mean, color)],
        height: HEIGHT,
        from_zero: false,
        ticks: Some(view.plots.ticks),
        now,
    };
    ui.columns(2, |columns| {
        show_bars(&mut columns[0], gene, color);
        chart.show(&mut columns[1]);
    });
}

fn describe_mean(gene: &GeneSummary, mean: Option<f64>) -> String {
    if let Some(mean) = mean {
        return format!("mean {}", text::rounded(mean));
    }
    if !gene.is_list || gene.bars.is_empty() {
        return String::new();
    }
    let means = gene.bars.iter().map(|bar| (bar.height * 100.0).round() / 100.0);
    let low = means.clone().fold(f64::MAX, f64::min);
    let high = means.fold(f64::MIN, f64::max);
    format!("means from {} to {}", text::rounded(low), text::rounded(high))
}

fn show_bars(ui: &mut Ui, gene: &GeneSummary, color: Color32) {
    let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let described = |bar: &Bar| format!("{}: {}", bar.label, text::rounded(bar.height));
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Histogram of {}", gene.name)));
    let palette = theme::of(ui);
    let painter = ui.painter();
    let area = whole.with_max_y(whole.bottom() - LABEL_HEIGHT);
    let (low, high) = gene
        .bars
        .iter()
        .fold((0.0_f64, 1e-12_f64), |(low, high), bar| (low.min(bar.height), high.max(bar.height)));
    let y_of = |height: f64| area.bottom() - area.height() * ((height - low) / (high - low)) as f32;
    let width = area.width() / gene.bars.len().max(1) as f32;
    let font = TextStyle::Small.resolve(ui.style());
    painter.hline(area.x_range(), y_of(0.0), (1.0, palette.hovered));
    let mut written_to = f32::NEG_INFINITY;
    for (index, bar) in gene.bars.iter().enumerate() {
        let left = area.left() + width * index as f32;
        let column =
            Rect::from_two_pos(pos2(left + 0.5, y_of(0.0)), pos2(left + width - 0.5, y_of(bar.height)));
        painter.rect_filled(column, 1.0, color);
        let label = painter.layout_no_wrap(bar.label.clone(), font.clone(), palette.weak);
        let place =
            Align2::CENTER_TOP.anchor_size(pos2(column.center().x, area.bottom() + 2.0), label.size());
        if place.left() > written_to + 10.0 && whole.expand(3.0).contains_rect(place) {
            written_to = place.right();
            painter.galley(place.min, label, palette.weak);
        }
    }
    if let Some(bar) =
        response.hover_pos().and_then(|pointer| gene.bars.get(((pointer.x - area.left()) / width) as usize))
    {
        response.on_hover_text_at_pointer(described(bar));
    }
}
