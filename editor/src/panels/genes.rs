//! For each gene, a histogram of the living and its mean over time.

use eframe::egui::{Align2, Color32, Rect, Role, Sense, TextStyle, Ui, WidgetInfo, pos2, vec2};
use faunarium::text;

use crate::context::{Bar, GeneSummary, Panel, PanelContext};
use crate::theme;
use crate::widgets::{Chart, header, hint, name_and_value, page, species_picker};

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
        let (view, Some(id)) = (context.view, context.species()) else { return };
        let species = &view.model.species[id];
        context.state.query.genes = Some(species.name.clone());
        let color = theme::of(ui).accent;
        page(ui, |ui| {
            if !species.has_genes() {
                hint(ui, "This species has no genes. They are declared under `genes` in its script.");
            }
            for gene in &view.genes {
                let mean = view
                    .plots
                    .gene_means
                    .iter()
                    .find(|series| series.name == format!("{}.{}", species.name, gene.name));
                let summary =
                    mean.and_then(|mean| mean.value).map(|mean| format!("mean {}", text::rounded(mean)));
                name_and_value(
                    ui,
                    &gene.name,
                    &summary.unwrap_or(if gene.is_list && !gene.bars.is_empty() {
                        let heights = || gene.bars.iter().map(|bar| (bar.height * 100.0).round() / 100.0);
                        format!(
                            "means from {} to {}",
                            text::rounded(heights().fold(f64::MAX, f64::min)),
                            text::rounded(heights().fold(f64::MIN, f64::max))
                        )
                    } else {
                        String::new()
                    }),
                );
                match mean {
                    Some(mean) => ui.columns(2, |columns| {
                        show_bars(&mut columns[0], gene, color);
                        let now = (view.tick < view.last_tick).then_some(view.tick);
                        Chart {
                            lines: &[(mean, color)],
                            height: HEIGHT,
                            from_zero: false,
                            ticks: Some(view.plots.ticks),
                            now,
                        }
                        .show(&mut columns[1]);
                    }),
                    None => show_bars(ui, gene, color),
                }
                ui.add_space(4.0);
            }
        });
    }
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
