//! Reading the table that a script returns: here, those of `species { ... }` and `rules { ... }`.

mod architecture;
mod cases;
mod entry;
mod genes;
mod import;
mod look;

pub use cases::{Case, read as cases};
pub use entry::Entry;
pub use import::{Imported, read as imported};

use crate::base::{Error, Result, Site, Value};
use crate::schema::{
    Body, Callback, Choices, DeclaredKey, Field, FieldType, Hook, Keys, Layout, Naming, Param,
    RESERVED_NAMES, RulesDeclaration, Species, Update,
};
use crate::space::SpaceKind;

const SPECIES_KEYS: [&str; 21] = [
    "extends", "look", "tags", "body", "params", "state", "genes", "methods", "update", "init", "born",
    "step", "phases", "interact", "touch", "keys", "display", "spaces", "label", "unit", "sexes",
];
const RULES_KEYS: [&str; 8] =
    ["state", "functions", "setup", "before_tick", "before_agents", "after_tick", "keys", "display"];

pub fn species(returned: &Entry<'_>, warnings: &mut Vec<Error>) -> Result<Species> {
    let table = declared_table(returned, "species")?;
    table.allow("part of a species", &SPECIES_KEYS).map_err(|error| match error.hint() {
        Some(hint) if hint.starts_with("did you mean") => error,
        _ => {
            error.note("a function of your own goes under `methods`, or to run in every tick, under `phases`")
        }
    })?;
    let mut fields = table.read("state", |state| read_each(state, state_field))?.unwrap_or_default();
    let genes = table.read("genes", |genes| read_each(genes, genes::gene_field))?.unwrap_or_default();
    require_distinct_names(&table, &fields)?;
    fields.extend(genes);
    table.read("methods", |methods| {
        read_each(methods, |method| require_unreserved(method).and(method.function()))
    })?;
    table.read("born", Entry::function)?;

    let layout = Layout::new(fields);
    let mut species = Species {
        name: String::new(),
        naming: naming(&table)?,
        velocity: None,
        look: table.read("look", |entry| look::read(entry, &layout, warnings))?.unwrap_or_default(),
        tags: table.read("tags", tags)?.unwrap_or_default(),
        body: table.read("body", body)?.unwrap_or_default(),
        params: table.read("params", |params| read_each(params, param))?.unwrap_or_default(),
        layout,
        architecture: Default::default(),
        update: table.read("update", update)?.unwrap_or_default(),
        callbacks: declared_callbacks(&table, Callback::ALL, Callback::name)?,
        phases: table.read("phases", |phases| read_each(phases, phase))?.unwrap_or_default(),
        keys: table.read("keys", keys)?.unwrap_or_default(),
        has_display: table.read("display", Entry::function)?.is_some(),
        spaces: table.read("spaces", spaces)?.unwrap_or_default(),
    };
    architecture::complete(&table, &mut species)?;
    table.read("genes", |genes| genes::link_rates(genes, &mut species))?;
    Ok(species)
}

fn require_distinct_names(table: &Entry<'_>, state: &[Field]) -> Result<()> {
    let mut taken: Vec<String> = state.iter().map(|field| field.name.clone()).collect();
    for part in ["genes", "methods"].into_iter().filter_map(|key| table.get(key)) {
        for entry in part.entries()? {
            if taken.iter().any(|name| name == entry.name()) {
                return Err(entry
                    .error(format!("`{}` is declared twice", entry.name()))
                    .note("fields, genes and methods share their names"));
            }
            taken.push(entry.name().to_owned());
        }
    }
    Ok(())
}

pub fn rules(returned: &Entry<'_>) -> Result<RulesDeclaration> {
    // A file of tests serves as the rules of each test's world.
    let is_tests = returned.marker().as_deref() == Some("tests");
    let table = if is_tests { returned.part("default") } else { declared_table(returned, "rules")? };
    table.allow("part of a rules script", &RULES_KEYS)?;
    let function = |entry: &Entry<'_>| entry.function().map(|()| entry.name().to_owned());
    Ok(RulesDeclaration {
        layout: Layout::new(table.read("state", |state| read_each(state, state_field))?.unwrap_or_default()),
        hooks: declared_callbacks(&table, Hook::ALL, Hook::name)?,
        keys: table.read("keys", keys)?.unwrap_or_default(),
        has_display: table.read("display", Entry::function)?.is_some(),
        functions: table.read("functions", |functions| read_each(functions, function))?.unwrap_or_default(),
    })
}

fn declared_table<'a>(returned: &Entry<'a>, marker: &str) -> Result<Entry<'a>> {
    if returned.marker().as_deref() == Some(marker) {
        return Ok(returned.part("default"));
    }
    let what = if marker == "species" { "a species" } else { "rules" };
    Err(returned
        .error(format!("this script does not return {what}"))
        .note(format!("end it with `return {marker} {{ ... }}`")))
}

fn read_each<T>(table: &Entry<'_>, read: impl Fn(&Entry<'_>) -> Result<T>) -> Result<Vec<T>> {
    table.entries()?.iter().map(|entry| read(entry).map_err(|error| error.at(entry.site()))).collect()
}

fn declared_callbacks<T: Copy, const N: usize>(
    table: &Entry<'_>,
    all: [T; N],
    name: fn(T) -> &'static str,
) -> Result<Vec<T>> {
    let mut declared = Vec::new();
    for callback in all {
        if table.read(name(callback), Entry::function)?.is_some() {
            declared.push(callback);
        }
    }
    Ok(declared)
}

fn phase(entry: &Entry<'_>) -> Result<(String, Site)> {
    if entry.name() == Callback::Step.name() {
        return Err(entry
            .error("`step` goes beside `phases`, not in it")
            .note("the scenario's `phases` can list it"));
    }
    entry.function().map(|()| (entry.name().to_owned(), entry.site()))
}

fn require_unreserved(entry: &Entry<'_>) -> Result<()> {
    let name = entry.name();
    if RESERVED_NAMES.contains(&name) || name.starts_with('_') || name.is_empty() {
        let reserved = crate::base::words::quoted_list(&RESERVED_NAMES);
        return Err(entry
            .error(format!("the name `{name}` is reserved"))
            .with_hint("choose another")
            .note(format!("the engine keeps {reserved}, and names that begin with `_`")));
    }
    Ok(())
}

fn positive(entry: &Entry<'_>) -> Result<f64> {
    entry.number_that(|number| number > 0.0 && number.is_finite(), "a number above 0")
}

fn not_negative(entry: &Entry<'_>) -> Result<f64> {
    entry.number_that(|number| number >= 0.0 && number.is_finite(), "a number, 0 or more")
}

fn spaces(entry: &Entry<'_>) -> Result<Vec<String>> {
    let space = |name: String| match SpaceKind::NAMES.contains(&name.as_str()) {
        true => Ok(name),
        false => Err(Error::new(format!("there is no space `{name}`")).suggest(&name, SpaceKind::NAMES)),
    };
    entry.list()?.iter().map(Value::to_string).map(space).collect()
}

fn tags(entry: &Entry<'_>) -> Result<Vec<String>> {
    let text = |tag: &Value| matches!(tag, Value::Text(text) if !text.is_empty()).then(|| tag.to_string());
    let tags = match entry.value()? {
        Value::List(tags) => tags.iter().map(text).collect(),
        _ => None,
    };
    tags.ok_or_else(|| entry.wrong("a list of names, such as { \"animal\", \"prey\" }"))
}

fn body(entry: &Entry<'_>) -> Result<Body> {
    entry.allow("part of a body", &["radius", "mass", "max_speed", "max_force"])?;
    let usual = Body::default();
    Ok(Body {
        radius: entry.read("radius", not_negative)?.unwrap_or(usual.radius),
        mass: entry.read("mass", positive)?.unwrap_or(usual.mass),
        max_speed: entry.read("max_speed", not_negative)?.unwrap_or(usual.max_speed),
        max_force: entry.read("max_force", not_negative)?.unwrap_or(usual.max_force),
    })
}

fn update(entry: &Entry<'_>) -> Result<Update> {
    match entry.text()?.as_str() {
        "sequential" => Ok(Update::Sequential),
        "simultaneous" => Ok(Update::Simultaneous),
        other => Err(Error::new(format!("there is no update `{other}`"))
            .suggest(other, ["sequential", "simultaneous"])),
    }
}

fn keys(table: &Entry<'_>) -> Result<Vec<DeclaredKey>> {
    let mut declared = Vec::new();
    for entry in table.entries()? {
        let keys = Keys::named(entry.name()).map_err(|error| error.at(entry.site()))?;
        let is_hidden = entry.truth().is_ok_and(|truth| !truth);
        let doc = if is_hidden { Ok(String::new()) } else { entry.text() };
        let doc = doc.map_err(|_| entry.wrong("a few words that say what it does"))?;
        declared.push(DeclaredKey { keys, doc, is_hidden });
    }
    declared.sort_by_key(|key| key.keys.0);
    Ok(declared)
}

/// The default and the options of `marker(default, { ... })`, or of a bare default.
fn default_and_options<'a>(entry: &Entry<'a>, marker: &str, keys: &[&str]) -> Result<(Entry<'a>, Entry<'a>)> {
    let options = entry.part("options");
    let default = match entry.marker().as_deref() {
        None => return Ok((entry.clone(), entry.part("_none"))),
        Some(used) if used == marker => entry.part("default"),
        Some(used) if marker != "param" && FieldType::with_constructor(used).is_some() => entry.clone(),
        Some(used) => {
            return Err(entry
                .error(format!("`{used}(...)` does not belong here"))
                .with_hint(format!("use {marker}(...)")));
        }
    };
    if !options.is_nil() {
        if options.number().is_ok() {
            let example = format!("write {marker}(default, {{ min = 0, max = 2 }})");
            return Err(entry.error(format!("the options of `{marker}` go in a table")).note(example));
        }
        options.allow(&format!("an option of `{marker}`"), keys)?;
    }
    options.read("doc", Entry::text)?;
    Ok((default, options))
}

fn naming(table: &Entry<'_>) -> Result<Naming> {
    Ok(Naming { label: table.read("label", Entry::text)?, unit: table.read("unit", Entry::text)? })
}

fn bounds(options: &Entry<'_>) -> Result<(f64, f64)> {
    let min = options.read("min", Entry::number)?.unwrap_or(f64::NEG_INFINITY);
    let max = options.read("max", |max| max.number_that(|max| max >= min, "a number no less than `min`"))?;
    Ok((min, max.unwrap_or(f64::INFINITY)))
}

fn param(entry: &Entry<'_>) -> Result<Param> {
    let (default, options) =
        default_and_options(entry, "param", &["min", "max", "choices", "doc", "label", "unit"])?;
    let (min, max) = bounds(&options)?;
    let (labels, choices) = options.read("choices", choices)?.unwrap_or_default();
    let doc = options.read("doc", Entry::text)?;
    let mut param = Param {
        min,
        max,
        choices,
        labels,
        doc,
        naming: naming(&options)?,
        ..Param::new(entry.name(), Value::Nil)
    };
    param.default = param.unlabelled(default.value()?)?;
    param.accept(param.default.clone()).map(|_| param)
}

/// A list of values, or a table of them by name, which is put in order of value.
fn choices(entry: &Entry<'_>) -> Result<(Vec<String>, Vec<Value>)> {
    let Value::Map(named) = entry.value()? else { return Ok((Vec::new(), entry.list()?)) };
    let mut named = named.to_vec();
    named.sort_by(|a, b| a.1.key_order(&b.1));
    Ok(named.into_iter().map(|(label, value)| (label.to_string(), value)).unzip())
}

fn field(default: &Entry<'_>, options: &Entry<'_>) -> Result<Field> {
    field_read_by(Entry::value, default, options)
}

type Reader<'a> = fn(&Entry<'a>) -> Result<Value>;

fn field_read_by<'a>(read: Reader<'a>, default: &Entry<'a>, options: &Entry<'_>) -> Result<Field> {
    require_unreserved(default)?;
    let value = default_value(default, read)?;
    Ok(Field {
        doc: options.read("doc", Entry::text)?,
        naming: naming(options)?,
        was: options.read("was", Entry::text)?,
        migrates: options.read("migrate", Entry::function)?.is_some(),
        site: Some(default.site()),
        ..Field::new(default.name(), value)
    })
}

fn default_value<'a>(default: &Entry<'a>, read: Reader<'a>) -> Result<Value> {
    if let Some(kind) = default.marker().as_deref().and_then(FieldType::with_constructor) {
        let argument = Some(default.part("default")).filter(|argument| !argument.is_nil());
        return kind.constructed(default.name(), argument.as_ref().map(read));
    }
    match read(default)? {
        Value::List(items) if items.is_empty() => Err(default
            .error(format!("is `{}` a list or a map?", default.name()))
            .with_hint("write list() or map()")),
        value => Ok(value),
    }
}

fn state_field(entry: &Entry<'_>) -> Result<Field> {
    let (default, options) =
        default_and_options(entry, "field", &["choices", "doc", "label", "unit", "was", "migrate"])?;
    let mut field = field_read_by(Entry::field_value, &default, &options)?;
    let declared = |entry: &Entry<'_>| {
        let (labels, values) = choices(entry)?;
        Choices::new(&field.name, field.kind, values, labels)
    };
    field.choices = options.read("choices", declared)?.unwrap_or_default();
    field.start = field.accept(field.start.clone())?;
    Ok(field)
}
