//! A species: its fields, its parameters and its look.

use std::sync::Arc;

use super::param::{Domain, Param};
use crate::Value;
use crate::base::SpeciesId;
use crate::schema::{self, Color, Draw, FieldType, GeneticArchitecture, Mesh, Motion, Picture, Turn};
use crate::world::{Blueprint, Setting};

/// A kind of agent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Species {
    /// The scenario's name for it.
    pub name: String,
    /// What people read.
    pub label: String,
    /// Other names that groups know it by.
    pub tags: Vec<String>,
    /// Its `state` and its `genes`, in order of name.
    pub fields: Vec<Field>,
    /// Its diploid genes, sexes and brains.
    pub architecture: Arc<GeneticArchitecture>,
    /// Its script's, with the scenario's values.
    pub params: Vec<Param>,
    /// The names of its `phases`.
    pub phases: Vec<String>,
    /// The scenario's `count`.
    pub count: usize,
    /// How many there are at the start: the `count`, and those that are placed one by one.
    pub founders: usize,
    /// That of its body.
    pub radius: f64,
    /// How it is drawn.
    pub look: Look,
}

/// Something that each agent of a species holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// What scripts call it.
    pub name: String,
    /// What people read.
    pub label: String,
    /// What it is measured in.
    pub unit: Option<String>,
    /// For a list gene: a name for each item, or none.
    pub item_names: Vec<String>,
    /// The type of its values.
    pub kind: FieldType,
    /// What a new agent starts with, unless that is drawn at random.
    pub default: Option<Value>,
    /// Whether offspring inherit it.
    pub is_gene: bool,
    /// Whether it is the list of a diploid gene's alleles.
    pub holds_alleles: bool,
    /// What it may be set to.
    pub domain: Domain,
    /// What it means, in its author's words.
    pub doc: Option<String>,
}

/// How a species is drawn. What is left out is for the viewer to choose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Look {
    /// A place in [`SHAPES`](super::SHAPES).
    pub shape: usize,
    /// The first takes the shape's place.
    pub images: Vec<Arc<Picture>>,
    /// How the picture follows the way that its agent is going.
    pub turn: Option<Turn>,
    /// Whether the images are multiplied by the agent's colour.
    pub tint: bool,
    /// It takes the shape's place in 3D.
    pub mesh: Option<Arc<Mesh>>,
    /// How it moves in 3D.
    pub motion: Option<Motion>,
    /// The colour of all its agents.
    pub color: Option<Color>,
    /// The scale on which a `color` function's number is read.
    pub colors: Vec<Color>,
    /// Whether a function gives each agent's colour.
    pub has_color_function: bool,
    /// The field whose choices give each agent's colour.
    pub color_field: Option<String>,
    /// What the colours of that function or field mean.
    pub legend: Vec<(String, Color)>,
    /// Its width, in the world's units.
    pub size: Option<f64>,
}

impl Species {
    /// The fields that offspring inherit.
    pub fn genes(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.is_gene)
    }

    /// Whether any field is a gene.
    pub fn has_genes(&self) -> bool {
        self.genes().next().is_some()
    }

    /// Whether a field is a diploid gene that may hold numbers which none of its alleles can.
    pub fn is_blended(&self, field: &Field) -> bool {
        let gene = self.architecture.named(&field.name);
        gene.is_some_and(|gene| gene.allele_type == FieldType::Number && !gene.allele.choices.is_empty())
    }

    pub(super) fn of(blueprint: &Blueprint, id: SpeciesId) -> Self {
        let species = &blueprint.species[id];
        let param = |index| Param::of(blueprint, Setting::Species(id, index));
        Self {
            name: species.name.clone(),
            label: species.naming.label_for(&species.name),
            tags: species.tags.clone(),
            fields: species.layout.fields.iter().map(Field::of).collect(),
            architecture: species.architecture.clone(),
            params: (0..species.params.len()).map(param).collect(),
            phases: species.phases.iter().map(|(name, _)| name.clone()).collect(),
            count: blueprint.placements[id].count,
            founders: blueprint.founders(id),
            radius: species.body.radius,
            look: Look::of(species),
        }
    }
}

impl Field {
    pub(super) fn of(field: &schema::Field) -> Self {
        let default = match &field.start {
            Draw::Fixed(value) => Some(Value::of(value)),
            _ => None,
        };
        Self {
            name: field.name.clone(),
            label: field.naming.label_for(&field.name),
            unit: field.naming.unit.clone(),
            item_names: field.item_names.clone(),
            kind: field.kind,
            default,
            is_gene: field.gene.is_some(),
            holds_alleles: field.gene.as_ref().is_some_and(|gene| gene.role == schema::Role::Alleles),
            domain: field.gene.as_ref().map_or_else(|| Domain::of_choices(&field.choices), Domain::of_gene),
            doc: field.doc.clone(),
        }
    }
}

impl Look {
    fn of(schema::Species { look, layout, .. }: &schema::Species) -> Self {
        Self {
            shape: look.shape.0,
            images: look.images.iter().filter_map(|image| image.picture.clone()).collect(),
            turn: look.turn,
            tint: look.tint,
            mesh: look.model.as_ref().and_then(|model| model.mesh.clone()),
            motion: look.motion,
            color: look.color,
            colors: look.colors.clone(),
            has_color_function: look.varying.color,
            color_field: look.color_field.map(|index| layout.fields[index].name.clone()),
            legend: look.legend.clone(),
            size: look.size,
        }
    }
}
