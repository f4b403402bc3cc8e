//! Reading the scenario's own `params`, each of which takes its type from its value.

use super::spec;
use crate::base::{Error, Result, Value, words};
use crate::formats::yaml::At;
use crate::schema::Param;

/// Past this, not every whole number is one that Lua can hold.
const GREATEST_EXACT: f64 = (1u64 << 53) as f64;

pub fn resolve(at: &At<'_>) -> Result<Vec<Param>> {
    at.entries()?.iter().map(|(_, entry)| param(entry)).collect()
}

fn param(at: &At<'_>) -> Result<Param> {
    if at.is_blank() {
        return Err(at.unknown("there is no value for the parameter", [""; 0]));
    }
    if !at.is_map() {
        at.one_or_many().iter().for_each(warn_if_misread);
        return Ok(Param::new(at.name, at.value()?));
    }
    let spec: spec::WorldParam = at.parse()?;
    let min = at.key("min").number()?.unwrap_or(f64::NEG_INFINITY);
    let named = if at.key("choices").is_map() { at.key("choices").entries()? } else { Vec::new() };
    let choices = if named.is_empty() {
        at.key("choices").one_or_many()
    } else {
        named.iter().map(|entry| entry.1).collect()
    };
    let mut param = Param {
        min,
        max: at.key("max").number_that(|max| max >= min, "no less than `min`")?.unwrap_or(f64::INFINITY),
        choices: choices.iter().map(At::value).collect::<Result<Vec<Value>>>()?,
        labels: named.iter().map(|&(label, _)| label.to_owned()).collect(),
        doc: spec.doc,
        naming: super::naming(at, Default::default())?,
        ..Param::new(at.name, Value::Nil)
    };

    let value = at.key("value");
    if choices.is_empty() {
        value.one_or_many().iter().for_each(warn_if_misread);
    }
    param.default = param.unlabelled(value.value()?).map_err(|error| value.locate(error))?;
    param.accept(param.default.clone()).map_err(|error| value.locate(error))?;
    Ok(param)
}

/// Nothing says what type is meant, so a value that YAML takes for another type would pass.
fn warn_if_misread(at: &At<'_>) {
    let (Some(typed), Ok(value)) = (at.typed(), at.value()) else { return };
    let digits = typed.trim_start_matches(['-', '+']);
    let is_whole = digits.bytes().all(|digit| digit.is_ascii_digit());
    let advice = match &value {
        Value::Number(_) if is_whole && digits.len() > 1 && digits.starts_with('0') => {
            "if it is a name or a code, put it in quotes; otherwise leave out the zeros"
        }
        Value::Number(number) if is_whole && number.abs() >= GREATEST_EXACT => {
            "a number keeps about 16 digits; if it is a name or a code, put it in quotes"
        }
        Value::Text(_)
            if ["true", "false", "yes", "no", "on", "off"].contains(&typed.to_lowercase().as_str()) =>
        {
            "to a script any text is true; write true or false, or if it is meant as text, put it in quotes"
        }
        Value::Text(_) if looks_like_a_number(typed) => {
            "write a number plainly, as in 1500 or 0.25, or if it is meant as text, put it in quotes"
        }
        _ => return,
    };
    at.warn(
        Error::new(format!("`{}` is read as {}", words::printable(typed), value.described())).note(advice),
    );
}

fn looks_like_a_number(text: &str) -> bool {
    let plain = text.replace([',', ' ', '%', '\u{a0}', '\u{202f}'], "").replace('−', "-");
    plain.parse::<f64>().is_ok_and(f64::is_finite)
}
