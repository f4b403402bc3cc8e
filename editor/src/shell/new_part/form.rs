//! What the dialogs for a model's new parts have in common.

use eframe::egui::Ui;
use faunarium::model::Model;
use serde_json::Value as Json;

use crate::context::{Action, Documents};
use crate::widgets::{Token, is_name_letter, tokens};

/// The model that a part is added to.
pub struct Subject<'a> {
    pub model: &'a Model,
    pub documents: &'a Documents,
    /// The scenario as it is written, which may hold more than the model while a reload fails.
    pub tree: &'a Json,
    pub tick: u64,
}

pub trait PartForm {
    /// What it is called if the user types nothing. With none, it has no name.
    fn usual_name(&self, subject: &Subject<'_>) -> Option<String>;

    fn show(&mut self, ui: &mut Ui, subject: &Subject<'_>);

    /// What adds it and the form's section that it goes in, or why it cannot be added.
    fn make(&self, name: &str, subject: &Subject<'_>) -> Result<(Action, Vec<String>), String>;
}

impl Subject<'_> {
    /// Species, tags, layers and metrics are all named alike in metrics and tests.
    pub fn uses(&self, name: &str) -> bool {
        let is_written =
            ["species", "layers", "metrics"].iter().any(|section| self.tree[section].get(name).is_some());
        let is_tag = self.model.species.iter().flat_map(|species| &species.tags).any(|tag| tag == name);
        is_written || is_tag || ["tick", "cells"].contains(&name)
    }

    pub fn require_unused(&self, name: &str) -> Result<(), String> {
        if self.uses(name) { Err("The scenario uses that name already.".into()) } else { Ok(()) }
    }
}

/// `stem`, or if that is taken, `stem_2` and so on.
pub fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

pub fn keys(path: &[&str]) -> Vec<String> {
    path.iter().map(|&key| key.to_owned()).collect()
}

/// Scripts write it as it is, so it must be a name in Lua.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_plain = name.chars().all(is_name_letter);
    match tokens(name, true).first() {
        _ if !is_plain => Err("Use only letters, digits and underscores.".into()),
        Some((Token::Number, _)) => Err("A name starts with a letter.".into()),
        Some((Token::Keyword, _)) => Err("That word belongs to Lua. Choose another.".into()),
        _ => Ok(()),
    }
}
