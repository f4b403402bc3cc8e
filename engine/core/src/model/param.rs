//! Parameters, and the values that a parameter or a gene may take.

use crate::Value;
use crate::schema::Gene;
use crate::world::{Blueprint, Setting};

/// A value that can be set while the world runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Param {
    /// What scripts call it.
    pub name: String,
    /// What people read.
    pub label: String,
    /// What it is measured in.
    pub unit: Option<String>,
    /// What [`Command::Set`](crate::Command::Set) calls it, such as `species.sheep.params.meal`.
    pub path: String,
    /// Its value at the start.
    pub default: Value,
    /// What it may be set to.
    pub domain: Domain,
    /// What it means, in its author's words.
    pub doc: Option<String>,
}

/// The values that are allowed. The default allows any.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Domain {
    /// The least number. It may be infinite.
    pub min: f64,
    /// The greatest number. It may be infinite.
    pub max: f64,
    /// Whether numbers must be whole.
    pub whole: bool,
    /// The only values allowed, or for a list or a map, the only items. Empty for any.
    pub choices: Vec<Value>,
    /// A name for each choice, or none.
    pub labels: Vec<String>,
    /// Set for a list of so many numbers. The bounds then hold for each.
    pub length: Option<usize>,
}

impl Default for Domain {
    fn default() -> Self {
        Self {
            min: f64::NEG_INFINITY,
            max: f64::INFINITY,
            whole: false,
            choices: Vec::new(),
            labels: Vec::new(),
            length: None,
        }
    }
}

impl Param {
    pub(super) fn of(blueprint: &Blueprint, setting: Setting) -> Self {
        let declared = setting.declaration(blueprint);
        Self {
            name: declared.name.clone(),
            label: declared.naming.label_for(&declared.name),
            unit: declared.naming.unit.clone(),
            path: setting.path(blueprint),
            default: Value::of(&declared.default),
            domain: Domain {
                min: declared.min,
                max: declared.max,
                choices: declared.choices.iter().map(Value::of).collect(),
                labels: declared.labels.clone(),
                ..Domain::default()
            },
            doc: declared.doc.clone(),
        }
    }
}

impl Domain {
    pub(super) fn of_choices(choices: &crate::schema::Choices) -> Self {
        let values = choices.values.iter().map(Value::of).collect();
        Self { choices: values, labels: choices.labels.clone(), ..Self::default() }
    }

    pub(super) fn of_gene(gene: &Gene) -> Self {
        Self {
            min: gene.min,
            max: gene.max,
            whole: gene.whole,
            choices: gene.choices.iter().map(Value::of).collect(),
            labels: Vec::new(),
            length: gene.length,
        }
    }
}
