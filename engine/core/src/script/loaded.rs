//! Scripts that have been run, and are not yet bound to a world.

use std::sync::Arc;

use super::declaration::{self, Case, Entry, Imported};
use super::ffi::Access;
use super::program::{Finder, Program, ScriptId};
use super::scripts::{ScriptOptions, ScriptRoles, Scripts};
use super::vm::Vm;
use crate::base::{Error, Limits, Result, Source};
use crate::schema::{RulesDeclaration, Species};
use crate::world::Blueprint;

const MOST_COMPUTED_NAMES: usize = 100;

/// Scripts that have been run to learn what they declare.
pub struct Loaded {
    vm: Vm,
    program: Arc<Program>,
    options: ScriptOptions,
}

impl Loaded {
    pub fn name_of(&self, script: ScriptId) -> &str {
        &self.program.scripts[script].source.name
    }

    pub fn limits(&self) -> Limits {
        self.options.limits
    }

    /// Starts again whenever a script asks for a module by a name that it has worked out.
    pub fn new(program: Program, options: &ScriptOptions, finder: &mut impl Finder) -> Result<Self> {
        let mut program = Arc::new(program);
        for _ in 0..=MOST_COMPUTED_NAMES {
            let mut vm = Vm::start(program.clone(), options)?;
            let outcome = vm.run_scripts();
            let Some((user, name)) = vm.wanted_module() else {
                return outcome.map(|()| Self { vm, program, options: options.clone() });
            };
            drop(vm);
            Arc::make_mut(&mut program).add_module(user, name, finder)?;
        }
        Err(Error::new(format!(
            "the scripts require more than {MOST_COMPUTED_NAMES} modules by computed names"
        ))
        .note("write the names out"))
    }

    /// Those that the scripts' text gives, and those that arose as they loaded.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        let slips = self.program.scripts.iter().flat_map(|script| script.slips.clone());
        slips.chain(std::mem::take(&mut self.vm.warnings)).collect()
    }

    pub fn species(&mut self, script: ScriptId, warnings: &mut Vec<Error>) -> Result<Species> {
        self.read(script, |entry| declaration::species(entry, warnings))
    }

    pub fn rules(&mut self, script: ScriptId) -> Result<RulesDeclaration> {
        self.read(script, declaration::rules)
    }

    pub fn cases(&mut self, script: ScriptId) -> Result<Vec<Case>> {
        self.read(script, declaration::cases)
    }

    /// Runs the importer that a script returns on a file.
    pub fn import(&mut self, script: ScriptId, file: &Source) -> Result<Vec<Imported>> {
        self.read(script, |returned| match returned.marker().as_deref() {
            Some("importer") => returned.part("default").function(),
            _ => Err(returned
                .error("this script does not return an importer")
                .note("end it with `return importer(function(file) ... end)`")),
        })?;
        let ran = self.vm.call(Access::Loading, ("import", script, file.text.lines().collect::<Vec<_>>()));
        let outcome = self.vm.call(Access::Loading, "imported")?;
        let outcome = Entry::root(&self.program.scripts[script].source, &self.vm.vec_parts, outcome);
        // An importer's own account of a failure comes before Lua's.
        let settings = declaration::imported(&outcome, file)?;
        ran.map(|_| settings)
    }

    /// The function that made what a script returns, such as `species`.
    pub fn marker(&mut self, script: ScriptId) -> Result<Option<String>> {
        self.read(script, |entry| Ok(entry.marker()))
    }

    fn read<T>(&mut self, script: ScriptId, read: impl FnOnce(&Entry<'_>) -> Result<T>) -> Result<T> {
        let returned = self.vm.call(Access::Loading, ("returned", script))?;
        read(&Entry::root(&self.program.scripts[script].source, &self.vm.vec_parts, returned))
    }

    pub fn bind(mut self, blueprint: &Blueprint, roles: ScriptRoles) -> Result<Scripts> {
        self.vm.bind(blueprint, &roles)?;
        let Self { vm, program, options } = self;

        Ok(Scripts::new(vm, program, roles, options))
    }
}
