//! Reading `phases`, and joining them with those that the species declare.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::spec;
use crate::base::{Error, Result};
use crate::formats::yaml::At;
use crate::schema::{Callback, RulesDeclaration, Species, Update};
use crate::world::Phase;

const STEP: &str = "step";

/// It also gives each species the callbacks of its phases.
pub fn resolve(at: &At<'_>, species: &mut [Species], rules: &RulesDeclaration) -> Result<Vec<Phase>> {
    if at.is_map() {
        return Err(at.wrong("a list, such as [move, { name: breed, every: 5 }]"));
    }
    let mut phases =
        at.one_or_many().iter().map(|item| phase(item, species, rules)).collect::<Result<Vec<_>>>()?;
    if !phases.is_empty() && phases.iter().all(|phase| phase.name != STEP) {
        phases.insert(0, Phase { name: STEP, update: Update::Sequential, every: 1, function: None });
    }
    for species in species {
        for (name, site) in &species.phases {
            let listed = (0..phases.len()).filter(|&index| phases[index].name == name);
            species.callbacks.extend(listed.map(Callback::Phase));
            if phases.iter().all(|phase| phase.name != name) {
                let warning = Error::new(format!("the phase `{name}` never runs")).at(site.clone());
                at.warn(warning.note(format!("list it in the scenario: phases: [{name}]")));
            }
        }
    }
    Ok(phases)
}

fn phase(at: &At<'_>, species: &[Species], rules: &RulesDeclaration) -> Result<Phase> {
    let update = if at.is_map() { at.parse::<spec::Phase>()?.update } else { None };
    let named = if at.is_map() { at.key("name") } else { *at };
    let name = named.text()?.ok_or_else(|| named.wrong("the name of a phase"))?;
    let function = rules.functions.iter().position(|known| known == name);
    let declared: BTreeSet<&str> =
        species.iter().flat_map(|species| &species.phases).map(|(name, _)| name.as_str()).collect();
    if name == STEP && update.is_some() {
        return Err(at.key("update").error("each species has its own `update` for `step`"));
    } else if name != STEP && function.is_none() && !declared.contains(name) {
        return Err(named
            .error(format!("no species has a phase `{name}`"))
            .suggest(name, declared.into_iter().chain([STEP]))
            .note(format!("a species declares it as phases = {{ {name} = function(me, p) ... end }}")));
    }
    let is_interval = |every: f64| every >= 1.0 && every.fract() == 0.0;
    let every = at.key("every").number_that(is_interval, "a whole number of ticks, 1 or more")?;
    Ok(Phase {
        name: interned(name),
        update: update.unwrap_or_default(),
        every: every.unwrap_or(1.0) as u64,
        function,
    })
}

/// Profiles and traces name a phase as they do the engine's own. Each name is kept once, however often it is loaded.
fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(kept);
    kept
}
