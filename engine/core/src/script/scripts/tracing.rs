//! Running a tick with probes in the scripts: on one thread, in a VM of its own, which is kept for the next time.

use std::sync::Arc;

use super::Scripts;
use crate::base::{Result, Source};
use crate::script::program::Probes;
use crate::script::tracer::Tracer;
use crate::script::vm::Vm;
use crate::world::World;

/// Probes make code longer, which burns more fuel.
const FUEL_FACTOR: u64 = 8;

/// One for a trace and one for breakpoints, each with the probes that it has.
#[derive(Default)]
pub struct ProbedVms(Vec<(Probes, Vm)>);

impl Scripts {
    /// Does some work on a world with probes in the scripts, and gives what they found of one agent.
    pub fn probed<T>(
        &mut self,
        (world, probes, id): (&mut World, Probes, u64),
        work: impl FnOnce(&mut Self, &mut World) -> T,
    ) -> Result<(T, Tracer)> {
        let kept = &mut self.probed_vms.0;
        let mut vm = match kept.iter().position(|(known, _)| *known == probes) {
            Some(index) => kept.remove(index).1,
            None => {
                kept.retain(|(known, _)| (*known == Probes::Trace) != (probes == Probes::Trace));
                let mut vm = self.new_vm(Arc::new(self.program.probed(&probes)?), &world.blueprint)?;
                vm.host().limits.fuel = self.options.limits.fuel.saturating_mul(FUEL_FACTOR);
                vm
            }
        };
        vm.host().tracer = Some(Box::new(Tracer::of(id, world)));
        let usual = std::mem::replace(&mut self.vms, vec![vm]);
        self.is_probed = true;
        let outcome = work(self, world);
        self.is_probed = false;

        let mut vm = std::mem::replace(&mut self.vms, usual).remove(0);
        let tracer = vm.host().tracer.take().unwrap_or_default();
        self.probed_vms.0.push((probes, vm));
        Ok((outcome, *tracer))
    }

    /// The script that a tracer names.
    pub fn source_named(&self, name: &str) -> Option<&Source> {
        self.program.source_named(name)
    }
}
