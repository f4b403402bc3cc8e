//! `faunarium list`

use super::say;
use crate::project::{self, Listed};
use faunarium_base::Result;

pub fn list() -> Result<()> {
    let (scenarios, species) = (project::scenarios(), project::species());
    let all = || scenarios.iter().chain(&species);
    let name_width = all().map(|entry| entry.name.chars().count()).max().unwrap_or(0);
    let origin_width = all().map(|entry| entry.origin.chars().count()).max().unwrap_or(0);
    let lines = |entries: &[Listed]| {
        let line = |Listed { name, origin, about, .. }: &Listed| {
            format!("  {name:name_width$}  {origin:origin_width$}  {about}").trim_end().to_owned()
        };
        entries.iter().map(line).collect::<Vec<_>>().join("\n")
    };
    say(&format!("Scenarios\n{}\n\nSpecies\n{}", lines(&scenarios), lines(&species)))
}
