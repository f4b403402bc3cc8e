//! Running the tests that a `NAME_test.lua` declares.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::base::{Error, Result, Source};
use crate::formats::yaml;
use crate::scenario::{Files, Library, Loader, Request};
use crate::script::{Case, Loaded, Program};
use crate::{Options, Session};

/// The name of the scenario that is written for each test.
const GENERATED: &str = "(test)";
/// A right chance is this far out about once in 15,000 tests.
const STANDARD_ERRORS: f64 = 4.0;

/// One test of a species.
pub struct Test {
    case: Case,
    library: Library,
}

/// The tests in a Lua file.
pub fn tests(file: &Path, options: &Options) -> Result<Vec<Test>> {
    let scripts = options.for_scripts()?;
    let mut library = Library::locate(file, scripts.limits)?;
    let mut loader = Loader::new(&mut library);
    let mut program = Program::default();
    let script = program.add(loader.scenario()?, &mut loader)?;
    let cases = Loaded::new(program, &scripts, &mut loader)?.cases(script)?;
    Ok(cases.into_iter().map(|case| Test { case, library: library.clone() }).collect())
}

impl Test {
    /// What its file calls it.
    pub fn name(&self) -> &str {
        &self.case.name
    }

    /// The error says how it failed.
    pub fn run(&self, options: &Options) -> Result<()> {
        run(&self.case, &self.library, options).map_err(|error| error.moved_from(GENERATED, &self.case.site))
    }
}

/// The rules of a test's world are those of its scenario, with the test's own functions.
const JOINED_RULES: &str = "local joined = { functions = {} }
for _, part in ipairs { require('RULES').default, require('(test)').default } do
  for key, value in pairs(part) do joined[key] = key ~= 'functions' and value or joined[key] end
  for name, action in pairs(part.functions or {}) do joined.functions[name] = action end
end
return rules(joined)";

/// Where a test's files are looked for, and those that are written for it.
fn files_of(case: &Case, library: &Library, options: &Options) -> Result<(Library, Files)> {
    let (mut own, mut files) = (library.clone(), Files::new());
    let (home, mut scenario) = match &case.base {
        None => (own.clone(), case.scenario.clone()),
        Some(name) => {
            let above = library.folder().into_iter().flat_map(Path::ancestors).take(5);
            let path = above.map(|folder| folder.join(name)).find(|path| path.exists());
            let located = Library::locate(&path.unwrap_or(name.into()), options.limits()?);
            let mut home = located.map_err(|error| error.at(case.site.clone()))?;
            let base = yaml::read(&home.scenario()?)?;
            (home, case.over(base))
        }
    };
    let tests = Arc::new(own.scenario()?);
    let rules = match scenario.insert("rules".into(), GENERATED.into()) {
        Some(Json::String(rules)) => {
            files.insert(Request::Module { name: GENERATED.into(), from: GENERATED.into() }, tests);
            Arc::new(Source {
                name: GENERATED.into(),
                text: JOINED_RULES.replace("'RULES'", &format!("{rules:?}")),
            })
        }
        _ => tests,
    };
    files.insert(Request::Script(GENERATED.into()), rules);
    let text = format!("{:#}", Json::Object(scenario));
    files.insert(Request::Scenario, Source { name: GENERATED.into(), text }.into());
    Ok((home, files))
}

fn run(case: &Case, library: &Library, options: &Options) -> Result<()> {
    let (home, files) = files_of(case, library, options)?;
    let mut session = Session::start(home, files, &options.clone().seed(0))?;
    let mut held = 0;
    for seed in 1..=case.runs {
        let in_run = |error: Error| error.note(format!("in run {seed} of {}", case.runs));
        session.restart(seed)?;
        (0..case.ticks).try_for_each(|_| session.step()).map_err(in_run)?;
        match miss(case, &mut session).map_err(in_run)? {
            None => held += 1,
            Some(miss) if case.expectation.chance.is_none() => return Err(in_run(miss)),
            Some(_) => {}
        }
    }
    let Some(chance) = case.expectation.chance else { return Ok(()) };
    let (runs, share) = (case.runs as f64, f64::from(held) / case.runs as f64);
    let allowed = STANDARD_ERRORS * (chance * (1.0 - chance) / runs).sqrt();
    if (share - chance).abs() > allowed {
        return Err(Error::new(format!(
            "this held in {share:.3} of {runs} runs, and should in {chance} ± {allowed:.3}"
        )));
    }
    Ok(())
}

/// How the world differs from what was expected, if it does.
fn miss(case: &Case, session: &mut Session) -> Result<Option<Error>> {
    if let Some(drawing) = &case.expectation.drawing
        && let Some(miss) =
            compare(drawing, &case.scenario.get("map").unwrap_or(&Json::Null)["legend"], session)?
    {
        return Ok(Some(miss));
    }
    let is_false = case.expectation.has_check && session.metric("check")? == Some(0.0);
    Ok(is_false.then(|| Error::new("`check` returned false")))
}

/// A symbol asks for its species on that cell, `.` for nobody, and `?` for anything.
fn compare(drawing: &str, legend: &Json, session: &Session) -> Result<Option<Error>> {
    let space = session.model().space;
    let rows: Vec<Vec<char>> = drawing
        .lines()
        .map(|line| line.split_whitespace().flat_map(str::chars).collect::<Vec<_>>())
        .filter(|row| !row.is_empty())
        .collect();
    if rows.len() != space.rows || rows.iter().any(|row| row.len() != space.columns) {
        return Err(Error::new(format!(
            "`expect` must be {} x {} cells, as the world is",
            space.columns, space.rows
        )));
    }
    let species_of = |symbol: &str| legend[symbol].as_str().or(legend[symbol]["species"].as_str());
    let mut present: BTreeMap<Option<usize>, Vec<&str>> = BTreeMap::new();
    for agent in session.agents() {
        present.entry(space.cell_at(agent.pos())).or_default().push(agent.species());
    }
    let (mut is_right, mut found) = (true, Vec::new());
    for (cell, symbol) in (0..).zip(rows.iter().flatten().map(char::to_string)) {
        if !["?", "."].contains(&symbol.as_str()) && legend[&symbol].is_null() {
            return Err(Error::new(format!("the `legend` has no `{symbol}`")));
        }
        let here = present.get(&Some(cell)).map_or(&[][..], Vec::as_slice);
        let fits =
            symbol == "?" || species_of(&symbol).map_or(here.is_empty(), |species| here.contains(&species));
        let mut symbols = legend.as_object().into_iter().flat_map(|legend| legend.keys());
        let actual = here.first().map(|&first| {
            symbols.find(|symbol| species_of(symbol) == Some(first)).map_or("*", String::as_str)
        });
        found.push(if fits && symbol != "?" { symbol } else { actual.unwrap_or(".").to_owned() });
        is_right &= fits;
    }
    let side_by_side = rows.iter().zip(found.chunks(space.columns)).map(|(expected, found)| {
        format!(
            "expected  {}    found  {}",
            expected.iter().map(char::to_string).collect::<Vec<_>>().join(" "),
            found.join(" ")
        )
    });
    Ok((!is_right).then(|| {
        Error::new("the world is not as `expect` draws it").note(side_by_side.collect::<Vec<_>>().join("\n"))
    }))
}
