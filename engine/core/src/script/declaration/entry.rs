//! One value in the table that a script returns, with the means to check it and point at it.

use std::ops::Range;

use mlua::Value as Lua;

use crate::base::{Error, Result, Site, Source, Value, Vec3};
use crate::script::failure::find_word;

#[derive(Clone)]
pub struct Entry<'a> {
    source: &'a Source,
    /// Gives the three parts of a vec, which mlua cannot look into.
    vec_parts: &'a mlua::Function,
    /// The keys that lead to it.
    path: Vec<String>,
    /// The line to look for them from, if not the script's `return`.
    start: Option<usize>,
    value: Lua,
}

impl<'a> Entry<'a> {
    pub fn root(source: &'a Source, vec_parts: &'a mlua::Function, value: Lua) -> Self {
        Self { source, vec_parts, path: Vec::new(), start: None, value }
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    pub fn is_nil(&self) -> bool {
        self.value.is_nil()
    }

    /// The value under a key, as an entry of its own if it is there.
    pub fn get(&self, key: &str) -> Option<Self> {
        let path = [&self.path[..], &[key.to_owned()]].concat();
        Some(Self { path, ..self.part(key) }).filter(|entry| !entry.is_nil())
    }

    /// A part of a marker, which keeps the marker's name.
    pub fn part(&self, key: &str) -> Self {
        let value = self.value.as_table().and_then(|table| table.raw_get(key).ok());
        Self { value: value.unwrap_or(Lua::Nil), ..self.clone() }
    }

    /// The items of a list, which all lie under this entry's name.
    ///
    /// Take them one at a time: mlua can hold only about 8,000 tables and texts at once.
    pub fn items(&self) -> impl Iterator<Item = Self> {
        let items =
            self.value.as_table().into_iter().flat_map(|table| table.sequence_values::<Lua>().flatten());
        items.map(|value| Self { value, ..self.clone() })
    }

    /// What would stand for it in a scenario, at most `depth` tables deep. Nothing is left out.
    pub fn json(&self, depth: usize) -> Result<serde_json::Value> {
        let Lua::Table(table) = &self.value else {
            return match self.value()? {
                Value::Number(number) if number.is_infinite() => {
                    Err(self.error("a scenario cannot hold an endless number"))
                }
                value => Ok(value.json()),
            };
        };
        let depth = depth.checked_sub(1).ok_or_else(|| self.error("this nests too deeply"))?;
        let (mut names, mut others) = (Vec::new(), 0);
        for (key, _) in table.pairs::<Lua, Lua>().flatten() {
            match key.as_string() {
                Some(name) => names.push(name.to_string_lossy()),
                None => others += 1,
            }
        }
        names.sort();

        if others == 0 {
            let entries = names.iter().filter_map(|name| self.get(name));
            return entries.map(|entry| Ok((entry.name().to_owned(), entry.json(depth)?))).collect();
        }
        let items: Vec<_> = self.items().map(|item| item.json(depth)).collect::<Result<_>>()?;
        match names.first() {
            _ if items.len() < others => {
                Err(self.error("this list has a gap, or keys that are neither names nor 1, 2, 3"))
            }
            Some(name) => {
                Err(self.error(format!("this table has both a list and named entries, such as `{name}`")))
            }
            None => Ok(items.into()),
        }
    }

    /// Has errors point into the text that follows a line, counted from 1.
    pub fn starting_at(self, line: usize) -> Self {
        Self { start: Some(line - 1), ..self }
    }

    pub fn source(&self) -> &Source {
        self.source
    }

    /// The function that made this table, such as `param` or `species`.
    pub fn marker(&self) -> Option<String> {
        self.part("_marker").text().ok()
    }

    /// The named entries of a table, in order of name.
    pub fn entries(&self) -> Result<Vec<Self>> {
        let Lua::Table(table) = &self.value else {
            return Err(self.wrong("a table, written { name = ... }"));
        };
        let mut names = Vec::new();
        for (key, _) in table.pairs::<Lua, Lua>().flatten() {
            let name = key
                .as_string()
                .ok_or_else(|| self.error("every entry here needs a name").with_hint("write name = value"))?;
            names.push(name.to_string_lossy());
        }
        names.sort();
        let entries: Vec<Self> = names.iter().filter_map(|name| self.get(name)).collect();
        if entries.len() < names.len() {
            return Err(self.error("this table has too many entries, or a name that is not UTF-8"));
        }
        Ok(entries)
    }

    /// Checks that a table has no keys but these. `what` names one: "setting of `look`".
    pub fn allow(&self, what: &str, keys: &[&str]) -> Result<()> {
        self.entries()?;
        self.allow_beside_items(what, keys)
    }

    /// The same for a table that also holds a list.
    pub fn allow_beside_items(&self, what: &str, keys: &[&str]) -> Result<()> {
        let pairs = self.value.as_table().into_iter().flat_map(|table| table.pairs::<Lua, Lua>().flatten());
        let names = pairs.filter_map(|(key, _)| key.as_string().map(mlua::LuaString::to_string_lossy));
        let first_unknown = names.filter(|name| !keys.contains(&name.as_str())).min();
        let Some(entry) = first_unknown.and_then(|name| self.get(&name)) else { return Ok(()) };
        Err(entry.error(format!("`{}` is not {what}", entry.name())).suggest(entry.name(), keys))
    }

    /// Reads what is under a key, if anything is.
    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(|entry| read(&entry).map_err(|error| error.at(entry.site()))).transpose()
    }

    pub fn number(&self) -> Result<f64> {
        self.scalar().and_then(|value| value.number()).ok_or_else(|| self.wrong("a number"))
    }

    /// A number that passes a test. `wanted` says what the test asks.
    pub fn number_that(&self, test: impl Fn(f64) -> bool, wanted: &str) -> Result<f64> {
        self.number().ok().filter(|&number| test(number)).ok_or_else(|| self.wrong(wanted))
    }

    pub fn text(&self) -> Result<String> {
        self.value.as_string().map(mlua::LuaString::to_string_lossy).ok_or_else(|| self.wrong("text"))
    }

    pub fn truth(&self) -> Result<bool> {
        self.value.as_boolean().ok_or_else(|| self.wrong("true or false"))
    }

    pub fn list(&self) -> Result<Vec<Value>> {
        match self.value()? {
            Value::List(items) => Ok(items.to_vec()),
            _ => Err(self.wrong("a list")),
        }
    }

    pub fn function(&self) -> Result<()> {
        if self.value.is_function() { Ok(()) } else { Err(self.wrong("a function")) }
    }

    /// A plain value, or a list or map of plain values.
    pub fn value(&self) -> Result<Value> {
        self.value_with(Self::scalar)
    }

    /// The same, or a list or map that holds records.
    pub fn field_value(&self) -> Result<Value> {
        let note = "a list or a map may also hold records of those, such as { food = 3 }";
        let advised = |error: Error| if self.value.is_table() { error.note(note) } else { error };
        self.value_with(|item| item.scalar().or_else(|| item.record())).map_err(advised)
    }

    fn record(&self) -> Option<Value> {
        let is_name = |key: &Value| matches!(key, Value::Text(name) if name != "_marker");
        match self.value().ok()? {
            Value::List(items) if items.is_empty() => Some(Value::map(Vec::new())),
            Value::Map(parts) if parts.iter().all(|(key, _)| is_name(key)) => Some(Value::Map(parts)),
            _ => None,
        }
    }

    fn value_with(&self, read_item: fn(&Self) -> Option<Value>) -> Result<Value> {
        let Lua::Table(table) = &self.value else {
            return self.scalar().ok_or_else(|| self.wrong("a number, true or false, text, a vec or a list"));
        };

        let scalar = |value| Self { value, ..self.clone() }.scalar();
        let item = |value| read_item(&Self { value, ..self.clone() });
        let mut entries = Vec::new();
        for (key, value) in table.pairs::<Lua, Lua>().flatten() {
            let (Some(key @ (Value::Number(_) | Value::Text(_))), Some(value)) = (scalar(key), item(value))
            else {
                let name = self.name();
                return Err(
                    self.error(format!("`{name}` may hold only numbers, true or false, text and vecs"))
                );
            };
            entries.push((key, value));
        }

        entries.sort_by(|a, b| a.0.key_order(&b.0));
        if entries.iter().zip(1..).all(|(entry, index)| entry.0 == Value::Number(f64::from(index))) {
            return Ok(Value::List(entries.into_iter().map(|entry| entry.1).collect()));
        }
        Ok(Value::map(entries))
    }

    fn scalar(&self) -> Option<Value> {
        Some(match &self.value {
            Lua::Boolean(truth) => Value::Boolean(*truth),
            Lua::Integer(whole) => Value::Number(*whole as f64),
            Lua::Number(number) if !number.is_nan() => Value::Number(*number),
            Lua::String(text) => Value::Text(text.to_string_lossy().into()),
            Lua::Other(_) => {
                let (x, y, z) = self.vec_parts.call(&self.value).ok()?;
                Value::Vec(Some(Vec3::new(x, y, z)).filter(|vector| vector.is_finite())?)
            }
            _ => return None,
        })
    }

    pub fn wrong(&self, wanted: &str) -> Error {
        let given = match (&self.value, self.scalar()) {
            (_, Some(value)) => value.described(),
            (Lua::Nil, _) => "nil".into(),
            (Lua::Number(_) | Lua::Other(_), _) => "NaN or an endless number".into(),
            (other, _) => crate::base::words::a(other.type_name()),
        };
        let subject = if self.path.is_empty() { "this".into() } else { format!("`{}`", self.name()) };
        self.error(format!("{subject} must be {wanted}, not {given}"))
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self.site())
    }

    /// Tables keep no line numbers, so this looks for each key of the path after the one before.
    pub fn site(&self) -> Site {
        let lines: Vec<&str> = self.source.text.lines().collect();
        let last_return = lines.iter().rposition(|line| line.starts_with("return")).unwrap_or(0);
        let mut line = self.start.unwrap_or(last_return);
        let mut span: Option<Range<usize>> = None;
        for key in &self.path {
            let column = span.as_ref().map_or(0, |span| span.end);
            if let Some((number, start)) = find_key(&lines, key, line, column) {
                line = number;
                span = Some(start..start + key.len());
            }
        }
        let whole = self.source.line(line + 1);
        Site { span: span.unwrap_or(whole.span.clone()), ..whole }
    }
}

/// The line and column of the next `key =` from a place, going round to the top if need be.
fn find_key(lines: &[&str], key: &str, line: usize, column: usize) -> Option<(usize, usize)> {
    for number in (line..lines.len()).chain(0..line) {
        let text = lines[number];
        for start in find_word(text, key) {
            let rest = text[start + key.len()..].trim_start_matches(['"', '\'', ']', ' ']);
            let is_key = rest.starts_with('=') && !rest.starts_with("==") && !text[..start].ends_with('.');
            if is_key && (number != line || start >= column) {
                return Some((number, start));
            }
        }
    }
    None
}
