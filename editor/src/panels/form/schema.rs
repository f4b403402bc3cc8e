//! What may stand at a place in a scenario, by the JSON Schema that text editors use too.

use std::sync::LazyLock;

use serde_json::Value as Json;

static SCHEMA: LazyLock<Json> =
    LazyLock::new(|| serde_json::from_str(&faunarium::project::scenario_schema()).unwrap_or_default());

/// The alternatives that a schema allows, with every reference followed.
#[derive(Clone, Default)]
pub struct SchemaNode {
    alternatives: Vec<&'static Json>,
    pub help: Option<&'static str>,
}

impl SchemaNode {
    pub fn root() -> Self {
        Self::of(&SCHEMA)
    }

    fn of(schema: &'static Json) -> Self {
        let mut alternatives = Vec::new();
        let mut waiting = vec![schema];
        while let Some(next) = waiting.pop() {
            waiting.extend(next["$ref"].as_str().and_then(|pointer| SCHEMA.pointer(&pointer[1..])));
            waiting.extend(
                ["anyOf", "oneOf", "allOf"]
                    .iter()
                    .filter_map(|key| next[key].as_array())
                    .flat_map(|all| all.iter().rev()),
            );
            alternatives.push(next);
        }
        Self { alternatives, help: schema["description"].as_str() }
    }

    fn find(&self, key: &str) -> Option<&'static Json> {
        self.alternatives.iter().map(|schema| &schema[key]).find(|part| part.is_object())
    }

    /// The keys that a map here may have, if they are fixed.
    pub fn keys(&self) -> Vec<&'static str> {
        self.find("properties")
            .and_then(Json::as_object)
            .into_iter()
            .flat_map(|all| all.keys())
            .map(String::as_str)
            .collect()
    }

    /// Whether the user names the keys of a map here.
    pub fn is_named(&self) -> bool {
        self.find("additionalProperties").is_some()
    }

    pub fn key(&self, name: &str) -> Self {
        self.find("properties")
            .and_then(|all| all.get(name))
            .or(self.find("additionalProperties"))
            .map(Self::of)
            .unwrap_or_default()
    }

    pub fn item(&self) -> Self {
        self.find("items").map(Self::of).unwrap_or_default()
    }

    pub fn choices(&self) -> Vec<&'static str> {
        let listed = |schema: &&'static Json| {
            schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]])
        };
        self.alternatives.iter().flat_map(listed).filter_map(Json::as_str).collect()
    }

    pub fn allows(&self, kind: &str) -> bool {
        self.alternatives.iter().any(|schema| {
            schema["type"] == kind
                || schema["type"].as_array().is_some_and(|kinds| kinds.iter().any(|one| one == kind))
        })
    }

    /// Whether only a map can stand here.
    pub fn is_map(&self) -> bool {
        self.allows("object") && !self.allows("number")
    }
}
