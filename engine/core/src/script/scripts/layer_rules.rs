//! Running a layer's rule: as a kernel if it can be translated, and otherwise in Lua, on every thread.

use mlua::Table;

use super::Scripts;
use crate::base::{CELLS_FOR_A_THREAD, Error, Purpose, Result, Site};
use crate::kernel::{Draft, Kernel};
use crate::script::ffi::Access;
use crate::script::host::Queue;
use crate::script::vm::Vm;
use crate::world::World;

/// On fewer cells, Lua is done sooner than a rule is translated.
const CELLS_WORTH_TRANSLATING: usize = 400;

pub struct Translation {
    /// Or else why there is none, and where.
    pub kernel: std::result::Result<Kernel, (String, Option<Site>)>,
    /// Whether it holds until a parameter changes. One that read the tick or `world.state` does not.
    is_lasting: bool,
}

impl Scripts {
    pub(super) fn run_rule(
        &mut self,
        world: &World,
        layer: usize,
        function: usize,
        results: &mut [f64],
    ) -> Result<()> {
        let name = world.blueprint.rules.functions[function].as_str();
        let key = world.key(Purpose::LayerRule).with(layer as u64);
        if self.options.jit && results.len() >= CELLS_WORTH_TRANSLATING {
            self.translate_if_due(world, function)?;
            if let Ok(kernel) = &self.translations[&function].kernel
                && kernel.run(world, layer, key, results, self.thread_pool())
            {
                return Ok(());
            }
        }

        let workers = self.threads().min(results.len() / CELLS_FOR_A_THREAD).max(1);
        self.start_workers(&world.blueprint, workers)?;
        let share = results.len().div_ceil(workers);
        let mut failures = vec![None; workers];
        let jobs =
            self.vms.iter_mut().zip(&mut failures).zip((0..).step_by(share).zip(results.chunks_mut(share)));
        self.thread_pool.for_each(jobs, |((vm, failure), (first, results))| {
            let host = vm.host();
            host.prepare(Queue::Cells { layer, end: first + results.len() }, key);
            host.position = first;
            host.rule_results.clear();
            *failure = vm.observe(world, Access::ReadOnly, ("map_cells", name)).err();
            if failure.is_none() {
                results.copy_from_slice(&vm.host().rule_results);
            }
        });
        // As on one thread, nothing is seen of the cells after the first that fails.
        let first_failed = failures.iter().position(Option::is_some).unwrap_or(workers);
        self.vms.iter_mut().skip(first_failed + 1).for_each(Vm::forget_output);
        self.flush_prints();
        failures.into_iter().flatten().next().map_or(Ok(()), Err)
    }

    fn translate_if_due(&mut self, world: &World, function: usize) -> Result<()> {
        if !self.translated_for.as_ref().is_some_and(|known| std::sync::Arc::ptr_eq(known, &world.settings)) {
            self.translations.clear();
            self.translated_for = Some(world.settings.clone());
        }
        if self.translations.get(&function).is_some_and(|known| known.is_lasting) {
            return Ok(());
        }
        let vm = &mut self.vms[0];
        vm.host().draft = Draft::new();
        // Only a file makes cells with no data, but a reload may have dropped the file and kept its cells.
        let has_gaps: Vec<bool> = world.layers.iter().map(|values| has_gaps(values)).collect();
        let task = ("translate", world.blueprint.rules.functions[function].as_str(), has_gaps);
        let outcome = vm.observe(world, Access::ReadOnly, task)?;
        let draft = std::mem::take(&mut vm.host().draft);
        let translation = outcome.as_table().and_then(|outcome| self.read_translation(outcome, draft).ok());
        self.translations
            .insert(function, translation.ok_or_else(|| Error::new("a rule's translation cannot be read"))?);
        Ok(())
    }

    fn read_translation(&self, outcome: &Table, draft: Draft) -> mlua::Result<Translation> {
        let kernel = match outcome.get::<Option<String>>("obstacle")? {
            None => Ok(Kernel::new(draft, outcome.get("value")?, outcome.get("fault")?)),
            Some(obstacle) => {
                let (chunk, line): (String, usize) = (outcome.get("chunk")?, outcome.get("line")?);
                Err((obstacle, self.program.source_named(&chunk).map(|source| source.line(line))))
            }
        };
        Ok(Translation { kernel, is_lasting: outcome.get("is_lasting")? })
    }
}

fn has_gaps(values: &[f64]) -> bool {
    values.chunks(1024).any(|chunk| chunk.iter().fold(false, |found, value| found | value.is_nan()))
}
