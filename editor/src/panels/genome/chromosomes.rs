//! An organism's chromosomes, drawn as pairs of bars with a band at each locus. A click on a band edits it.

use eframe::egui::{
    Align2, Color32, DragValue, Id, Rect, RichText, Sense, Stroke, StrokeKind, TextStyle, Ui, pos2, vec2,
};
use faunarium::model::{DiploidGene, Domain, Locus, Species};
use faunarium::{Value, text};

use crate::context::{AgentDetails, PanelContext};
use crate::panels::inspector::set_field;
use crate::theme;
use crate::widgets::{Constraints, labelled, row, section, value_editor};

const NAME_WIDTH: f32 = 30.0;
const BAR_HEIGHT: f32 = 14.0;
const BAR_GAP: f32 = 3.0;
const BAND_WIDTH: f32 = 9.0;
/// Of more loci than fit at this width, only some are drawn.
const NARROWEST_BAND: f32 = 2.0;
/// The round end of a bar, which holds no band.
const END: f32 = 8.0;
const COPIES: [&str; 2] = ["from its mother", "from its father"];

/// A diploid gene, as one organism has it.
struct Carried<'a> {
    gene: &'a DiploidGene,
    label: &'a str,
    alleles: &'a [Value],
    /// What one allele may be.
    constraints: Constraints<'a>,
    hue: Color32,
    /// The numbers that are drawn palest and deepest.
    range: [f64; 2],
}

/// A locus: the number of its gene, and its own within that.
#[derive(Clone, Copy, Default, PartialEq)]
struct Band {
    gene: usize,
    locus: usize,
}

struct Karyotype<'a> {
    genes: Vec<Carried<'a>>,
    is_male: bool,
    /// The position of the furthest locus, which sets the scale of all chromosomes.
    longest: f64,
}

pub fn show_chromosomes(ui: &mut Ui, context: &mut PanelContext<'_>, agent: &AgentDetails) {
    let species = &context.view.model.species[agent.species];
    let karyotype = Karyotype::of(species, agent);
    if karyotype.genes.is_empty() {
        return;
    }
    let id = Id::unique(("chosen locus", &species.name));
    let exists =
        |band: &Band| karyotype.genes.get(band.gene).is_some_and(|of| band.locus < of.gene.loci.len());
    let mut chosen = ui.data(|data| data.get_temp(id)).filter(exists).unwrap_or_default();

    section(ui, "Chromosomes");
    for bands in
        karyotype.bands().chunk_by(|a, b| karyotype.locus(*a).chromosome == karyotype.locus(*b).chromosome)
    {
        karyotype.show_pair(ui, bands, &mut chosen);
    }
    karyotype.genes.iter().for_each(|gene| gene.show_key(ui));
    karyotype.show_place(ui, &mut chosen);
    ui.data_mut(|data| data.insert_temp(id, chosen));

    let carried = &karyotype.genes[chosen.gene];
    for (copy, origin) in COPIES.iter().enumerate().take(karyotype.copies(chosen)) {
        let index = 2 * chosen.locus + copy;
        let editor = |ui: &mut Ui| {
            let name = format!("allele {origin}");
            value_editor(ui, &name, &carried.alleles[index], carried.constraints, context.is_caught_up)
        };
        let edited = ui.push_id((chosen.gene, chosen.locus), |ui| row(ui, origin, None, editor)).inner;
        if let Some(allele) = edited {
            let mut alleles: Vec<_> = carried.alleles.iter().map(Value::json).collect();
            alleles[index] = allele;
            set_field(context, agent, &species.fields[carried.gene.alleles], &alleles.into());
        }
    }
}

impl<'a> Karyotype<'a> {
    fn of(species: &'a Species, agent: &'a AgentDetails) -> Self {
        let architecture = &species.architecture;
        let genes = architecture.diploid_genes.iter().enumerate();
        let loci = architecture.diploid_genes.iter().flat_map(|gene| &gene.loci);
        Self {
            genes: genes.filter_map(|(number, gene)| Carried::of(species, agent, gene, number)).collect(),
            is_male: architecture.sex.is_some_and(|sex| agent.values[sex] == Value::Text("male".into())),
            longest: loci.map(|locus| locus.position).fold(1.0, f64::max),
        }
    }

    fn locus(&self, band: Band) -> &Locus {
        &self.genes[band.gene].gene.loci[band.locus]
    }

    fn copies(&self, band: Band) -> usize {
        if self.is_male && self.locus(band).is_on_x() { 1 } else { 2 }
    }

    /// Along the numbered chromosomes, then the named, and last the unlinked.
    fn bands(&self) -> Vec<Band> {
        let mut bands = Vec::new();
        for (gene, carried) in self.genes.iter().enumerate() {
            bands.extend((0..carried.gene.loci.len()).map(|locus| Band { gene, locus }));
        }
        bands.sort_by_cached_key(|&band| {
            let Locus { chromosome, position, .. } = self.locus(band);
            let number = chromosome.as_ref().and_then(|name| name.parse().ok()).unwrap_or(u64::MAX);
            (number, chromosome.is_none(), chromosome.clone(), position.to_bits())
        });
        bands
    }

    fn name(&self, band: Band) -> String {
        let Carried { label, gene, .. } = self.genes[band.gene];
        if gene.loci.len() == 1 { label.to_owned() } else { format!("{label} {}", band.locus + 1) }
    }

    /// The two copies of one chromosome. Unlinked loci stand in a row with no bar.
    fn show_pair(&self, ui: &mut Ui, bands: &[Band], chosen: &mut Band) {
        let palette = theme::of(ui);
        let chromosome = self.locus(bands[0]).chromosome.as_deref();
        let size = vec2(ui.available_width(), 2.0 * BAR_HEIGHT + BAR_GAP + 4.0);
        let (area, _) = ui.allocate_exact_size(size, Sense::hover());
        if !ui.is_rect_visible(area) {
            return;
        }
        let name_area = area.with_max_x(area.left() + NAME_WIDTH);
        let font = TextStyle::Small.resolve(ui.style());
        let name = chromosome.unwrap_or("free");
        ui.painter_at(name_area).text(area.left_center(), Align2::LEFT_CENTER, name, font, palette.weak);

        let room = (area.width() - NAME_WIDTH - 2.0 * END).max(BAND_WIDTH);
        let stride = bands.len().div_ceil((room / NARROWEST_BAND) as usize);
        let shown: Vec<Band> = bands.iter().copied().step_by(stride).collect();
        let width = BAND_WIDTH.min(room / shown.len() as f32);
        // Each band pushes the later ones along, so that none hides another.
        let slack = room - width * shown.len() as f32;
        let left = |index: usize| {
            let share = (self.locus(shown[index]).position / self.longest) as f32;
            name_area.right() + END + width * index as f32 + slack * share
        };
        let top = |copy: usize| area.top() + 2.0 + copy as f32 * (BAR_HEIGHT + BAR_GAP);

        for copy in (0..self.copies(bands[0])).filter(|_| chromosome.is_some()) {
            let end = pos2(left(shown.len() - 1) + width + END, top(copy) + BAR_HEIGHT);
            let bar = Rect::from_min_max(pos2(name_area.right(), top(copy)), end);
            ui.painter().rect_filled(bar, BAR_HEIGHT / 2.0, palette.hovered);
        }
        for (index, &band) in shown.iter().enumerate() {
            let carried = &self.genes[band.gene];
            let alleles = &carried.alleles[2 * band.locus..][..self.copies(band)];
            let mut column = Rect::NOTHING;
            for (copy, allele) in alleles.iter().enumerate() {
                let stripe = Rect::from_min_size(pos2(left(index), top(copy)), vec2(width, BAR_HEIGHT));
                ui.painter().rect_filled(stripe.shrink2(vec2(width / 16.0, 0.0)), 1.0, carried.color(allele));
                column |= stripe;
            }

            let response =
                ui.interact(column, ui.scope_id().with((band.gene, band.locus, "band")), Sense::click());
            let response = labelled(response, &format!("Locus {}", self.name(band))).on_hover_ui(|ui| {
                let pair: Vec<String> = alleles.iter().map(short).collect();
                ui.label(format!("{}: {}", self.name(band), pair.join(" | ")));
            });
            if response.clicked() {
                *chosen = band;
            }
            if *chosen == band || response.hovered() || response.has_focus() {
                let stroke = Stroke::new(1.5, if *chosen == band { palette.strong } else { palette.weak });
                ui.painter().rect_stroke(column.expand(1.0), 2.0, stroke, StrokeKind::Outside);
            }
        }
    }

    /// Which locus is being edited. Its number reaches those that are too close to be drawn.
    fn show_place(&self, ui: &mut Ui, chosen: &mut Band) {
        let carried = &self.genes[chosen.gene];
        ui.horizontal_wrapped(|ui| {
            ui.strong(carried.label);
            if carried.gene.loci.len() > 1 {
                let mut number = chosen.locus + 1;
                let field = DragValue::new(&mut number).range(1..=carried.gene.loci.len()).prefix("locus ");
                labelled(ui.add(field), "Number of the locus");
                chosen.locus = number - 1;
            }
            let locus = self.locus(*chosen);
            ui.weak(match &locus.chromosome {
                Some(name) => format!("on chromosome {name}, at {} cM", text::rounded(locus.position)),
                None => "linked to nothing".to_owned(),
            });
        });
    }
}

impl<'a> Carried<'a> {
    fn of(
        species: &'a Species,
        agent: &'a AgentDetails,
        gene: &'a DiploidGene,
        number: usize,
    ) -> Option<Self> {
        let Value::List(alleles) = &agent.values[gene.alleles] else { return None };
        let field = &species.fields[gene.expressed];
        let Domain { min, max, .. } = field.domain;
        let numbers = || alleles.iter().filter_map(Value::number);
        let own_range =
            [numbers().fold(f64::INFINITY, f64::min), numbers().fold(f64::NEG_INFINITY, f64::max)];
        (alleles.len() == 2 * gene.loci.len()).then(|| Self {
            gene,
            label: &field.label,
            alleles,
            constraints: Constraints {
                choices: &species.fields[gene.alleles].domain.choices,
                ..Constraints::of(&field.domain)
            },
            hue: theme::color(theme::nth_color(number)),
            range: if (max - min).is_finite() { [min, max] } else { own_range },
        })
    }

    /// A shade of the gene's hue: deeper for a greater number, or for a more dominant choice.
    fn color(&self, allele: &Value) -> Color32 {
        let ([low, high], choices) = (self.range, self.constraints.choices);
        let depth = match allele.number() {
            Some(number) if high > low => (number - low) / (high - low),
            Some(_) => 0.5,
            None => {
                let rank = choices.iter().position(|choice| choice == allele).unwrap_or(0);
                1.0 - rank as f64 / (choices.len().max(2) - 1) as f64
            }
        };
        let palest = self.hue.lerp_to_gamma(Color32::WHITE, 0.75);
        palest.lerp_to_gamma(self.hue.lerp_to_gamma(Color32::BLACK, 0.15), depth as f32)
    }

    fn show_key(&self, ui: &mut Ui) {
        let mut shown = self.constraints.choices.to_vec();
        if shown.is_empty() {
            shown.extend(self.range.map(Value::Number));
            shown.dedup();
        }
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 12.0;
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.label(RichText::new(self.label).small());
                for allele in &shown {
                    ui.add_space(4.0);
                    let (swatch, _) = ui.allocate_exact_size(vec2(BAND_WIDTH, BAND_WIDTH), Sense::hover());
                    ui.painter().rect_filled(swatch, 2.0, self.color(allele));
                    ui.label(RichText::new(short(allele)).small().weak());
                }
            });
        });
    }
}

fn short(allele: &Value) -> String {
    match allele {
        Value::Number(number) => text::rounded(*number),
        other => other.to_string(),
    }
}
