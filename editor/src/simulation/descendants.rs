//! Following the line of a marked agent.

use std::collections::HashSet;

use faunarium::Session;

pub struct Descendants {
    pub founder: u64,
    /// Such as `sheep #7`.
    pub name: String,
    /// What its share of the species is recorded as.
    pub series_name: String,
    species: String,
    pub living: HashSet<u64>,
    /// The tick at which it was last brought up to date, and the latest agent that it had seen then.
    seen: Option<(u64, u64)>,
}

impl Descendants {
    pub fn of(founder: u64, session: &Session) -> Option<Self> {
        let lineage = session.state().lineage()?;
        // One that has died out is no longer on record.
        let species = lineage.get(founder).map_or("", |life| lineage.name(life.species)).to_owned();
        let model = session.model();
        let label = model.species_named(&species).map_or("", |id| &model.species[id].label);
        let name = format!("{label} #{founder}").trim_start().to_owned();
        let series_name = format!("line of {name}");
        Some(Self { founder, name, series_name, species, living: HashSet::new(), seen: None })
    }

    /// Gives its per cent of the species. After a tick, it looks only at those born since.
    pub fn follow(&mut self, session: &Session) -> Option<f64> {
        let lives = session.state().lineage()?.lives();
        let latest = match self.seen {
            Some((tick, latest)) if tick + 1 == session.tick() => latest,
            _ => {
                self.living = [self.founder].into();
                self.founder
            }
        };
        for life in &lives[lives.partition_point(|life| life.id <= latest)..] {
            if self.living.contains(&life.parents[0]) {
                self.living.insert(life.id);
            }
        }
        self.living.retain(|&id| session.agent(id).is_some());
        // Before the founder's birth there is nothing to carry on from.
        let last = lives.last().map_or(0, |life| life.id);
        self.seen = (last >= self.founder).then_some((session.tick(), last.max(latest)));

        let all = session.state().count(&self.species).ok().filter(|&count| count > 0)?;
        Some(100.0 * self.living.len() as f64 / all as f64)
    }
}
