//! The names that can stand at a place in a scenario, each with what people read.

use faunarium::Value;
use faunarium::model::{ColumnType, Field, FieldType, Model, SHAPES};
use serde_json::Value as Json;

pub type Names = Vec<(String, String)>;

const NETWORK_MEASURES: [&str; 7] =
    ["mean_degree", "max_degree", "components", "largest_component", "clustering", "path_length", "diameter"];

fn as_they_are<T: ToString>(names: impl IntoIterator<Item = T>) -> Names {
    names.into_iter().map(|name| (name.to_string(), name.to_string().replace('_', " "))).collect()
}

fn species(model: &Model) -> Names {
    model.species.iter().map(|species| (species.name.clone(), species.label.clone())).collect()
}

fn tags(model: &Model) -> Names {
    as_they_are(
        model.species.iter().flat_map(|species| &species.tags).collect::<std::collections::BTreeSet<_>>(),
    )
}

/// The headings of one of the scenario's tables.
fn columns(model: &Model, table: &str, is_wanted: impl Fn(ColumnType) -> bool) -> Names {
    let all = model.tables.iter().filter(|known| known.name == table).flat_map(|table| &table.columns);
    all.filter(|(_, kind)| is_wanted(*kind)).map(|(name, _)| (name.clone(), name.clone())).collect()
}

fn network_measures(model: &Model) -> Names {
    let mut names = Names::new();
    for network in &model.networks {
        for (measure, words) in as_they_are(NETWORK_MEASURES) {
            names.push((format!("{}.{measure}", network.name), format!("{words} of {}", network.label)));
        }
    }
    names
}

pub fn metrics(model: &Model) -> Names {
    model.metrics.iter().cloned().zip(model.metric_labels.iter().map(|(label, _)| label.clone())).collect()
}

/// What a metric can take the mean of: genes, then layers, then other fields.
pub fn quantities(model: &Model) -> Names {
    let fields = |is_gene: bool| {
        model.species.iter().flat_map(move |species| {
            let numbers = species
                .fields
                .iter()
                .filter(move |field| field.kind == FieldType::Number && field.is_gene == is_gene);
            let named = numbers
                .map(|field| (&*field.name, &*field.label))
                .chain((!is_gene).then_some(("age", "age")));
            named.map(|(name, label)| {
                (format!("{}.{name}", species.name), format!("{label} of {}", species.label))
            })
        })
    };
    fields(true)
        .chain(as_they_are(model.layers.iter().map(|layer| &layer.name)))
        .chain(fields(false))
        .collect()
}

fn diploid_genes(model: &Model) -> Names {
    let mut names = Names::new();
    for species in &model.species {
        for gene in species.architecture.diploid_genes.iter().map(|gene| &species.fields[gene.expressed]) {
            names.push((
                format!("{}.{}", species.name, gene.name),
                format!("{} of {}", gene.label, species.label),
            ));
        }
    }
    names
}

/// Whether agents can be counted or coloured by a field.
pub fn is_category(field: &Field) -> bool {
    field.kind == FieldType::Boolean || !choices_of(field).is_empty()
}

/// A field's choices as a scenario writes them. Those of a list or a map are not for the field itself.
pub fn choices_of(field: &Field) -> Vec<Json> {
    match field.kind {
        FieldType::List | FieldType::Map => Vec::new(),
        _ if field.domain.labels.is_empty() => field.domain.choices.iter().map(Value::json).collect(),
        _ => field.domain.labels.iter().map(|label| label.as_str().into()).collect(),
    }
}

/// The field whose start a path gives.
pub fn started_field<'a>(model: &'a Model, path: &[&str]) -> Option<&'a Field> {
    let ([.., species, "state", name] | [.., species, "agents", _, name]) = path else { return None };
    model.species[model.species_named(species)?].fields.iter().find(|field| field.name == *name)
}

/// For a value that must be one of them.
pub fn for_value(model: &Model, path: &[&str]) -> Option<Names> {
    Some(match path {
        ["metrics", _, "count"] => {
            let networks = as_they_are(model.networks.iter().map(|network| &network.name));
            [species(model), tags(model), as_they_are(["cells"]), networks].concat()
        }
        ["metrics", _, "sum" | "mean" | "min" | "max" | "quantile" | "variance" | "histogram"] => {
            quantities(model)
        }
        ["metrics", _, "network"] => network_measures(model),
        ["networks", _, "among"] => [species(model), tags(model)].concat(),
        ["tables", table, "key" | "text"] => columns(model, table, |_| true),
        ["tables", table, "time"] => {
            let of_kind = |wanted| columns(model, table, |kind| kind == wanted);
            [of_kind(ColumnType::Date), of_kind(ColumnType::Number)].concat()
        }
        ["tables", table, "set", _] => columns(model, table, |kind| kind != ColumnType::Date),
        ["events", _, "table"] => {
            as_they_are(model.tables.iter().filter(|table| !table.time.is_empty()).map(|table| &table.name))
        }
        ["world", "mask"] => {
            as_they_are(model.layers.iter().filter(|layer| layer.has_file).map(|layer| &layer.name))
        }
        ["metrics", _, "frequency"] => diploid_genes(model),
        ["metrics", _, "heterozygosity" | "expected_heterozygosity" | "inbreeding" | "fst"] => {
            [diploid_genes(model), species(model)].concat()
        }
        ["metrics", _, "by"] | ["networks", _, "blocks", "by"] => {
            let fields =
                model.species.iter().flat_map(|species| &species.fields).filter(|field| is_category(field));
            let names: std::collections::BTreeSet<&str> = fields.map(|field| field.name.as_str()).collect();
            as_they_are(names.into_iter().chain(["species"]))
        }
        ["metrics", _, "state"] => as_they_are(model.state.iter().map(|field| &field.name)),
        ["metrics" | "events", _, "call"] | ["layers", _, "rule"] => as_they_are(&model.functions),
        ["world", "obstacles"] | ["species", _, "density"] | ["events", _, "spawn", _, "density"] => {
            as_they_are(model.layers.iter().map(|layer| &layer.name))
        }
        ["events", _, "press"] => as_they_are(model.keys.iter().flat_map(|key| &key.names)),
        ["window", "follow"] | ["map", "legend", _] | ["map", "legend", _, "species"] => species(model),
        ["species", _, "look", "shape"] => as_they_are(SHAPES.map(|(shape, _)| shape)),
        _ => return None,
    })
}

/// For the subject of a test.
pub fn for_test(model: &Model, path: &[&str]) -> Option<Names> {
    let fields = model.species.iter().flat_map(|species| &species.fields).map(|field| &*field.name);
    let layers = model.layers.iter().map(|layer| &*layer.name);
    Some(match path {
        ["stop"] => [metrics(model), as_they_are(["tick"])].concat(),
        ["metrics", _, "where"] => as_they_are(
            ["age"].into_iter().chain(fields.chain(layers).collect::<std::collections::BTreeSet<_>>()),
        ),
        _ => return None,
    })
}

/// For the keys of a map that the user names.
pub fn for_keys(model: &Model, path: &[&str]) -> Vec<String> {
    let fields = |name: &str| {
        let fields = model.species_named(name).into_iter().flat_map(|id| &model.species[id].fields);
        fields.map(|field| field.name.clone())
    };
    match path {
        ["species", name, "state"] | ["events", _, "spawn", name, "state"] => {
            fields(name).chain(["vel".into(), "age".into()]).collect()
        }
        ["species", name, "agents", _] => {
            ["at".into(), "age".into()].into_iter().chain(fields(name)).collect()
        }
        ["events", _, "spawn" | "kill"] => model.species.iter().map(|species| species.name.clone()).collect(),
        ["events" | "tables", _, "set"] => model.all_params().map(|param| param.path.clone()).collect(),
        _ => Vec::new(),
    }
}
