//! Measuring a run. It goes on one thread, in a VM whose scripts count their lines.

use std::sync::Arc;

use super::Scripts;
use crate::base::signals::SamplerClaim;
use crate::base::{Error, Result, ThreadPool};
use crate::script::ffi::Access;
use crate::script::profile::{Profile, TurnTimer};
use crate::script::vm::Vm;
use crate::world::Blueprint;

impl Scripts {
    pub fn begin_profile(&mut self, blueprint: &Blueprint) -> Result<()> {
        self.end_profile(blueprint)?;
        let mut vm = self.new_vm(Arc::new(self.program.counting_lines()?), blueprint)?;
        vm.host().timer = Some(TurnTimer::default());
        vm.call(Access::Loading, "begin_profile")?;
        self.sampler = SamplerClaim::new(|| vm.call(Access::Loading, "begin_sampling").map(drop))?;
        self.resting_vms = std::mem::replace(&mut self.vms, vec![vm]);
        self.profile = Some(Profile::default());
        Ok(())
    }

    pub fn end_profile(&mut self, blueprint: &Blueprint) -> Result<Profile> {
        let Some(mut profile) = self.profile.take() else { return Ok(Profile::default()) };
        // Before the VM, so that it is given up only once that has stopped sampling.
        let _sampler = self.sampler.take();
        let mut own = std::mem::replace(&mut self.vms, std::mem::take(&mut self.resting_vms));
        if let mlua::Value::Table(samples) = Vm::call(&mut own[0], Access::Loading, "end_profile")? {
            profile
                .read_samples(&samples, &self.program)
                .map_err(|error| Error::new(format!("the profile cannot be read: {error}")))?;
        }
        for (&function, translation) in &self.translations {
            let name = blueprint.rules.functions[function].clone();
            match &translation.kernel {
                Ok(_) => profile.translated.push(name),
                Err((obstacle, site)) => profile.untranslated.push((name, obstacle.clone(), site.clone())),
            }
        }
        Ok(profile)
    }

    /// By a profile or by probes.
    pub(super) fn is_watched(&self) -> bool {
        self.profile.is_some() || self.is_probed
    }

    pub(super) fn threads(&self) -> usize {
        if self.is_watched() { 1 } else { self.options.threads }
    }

    pub(super) fn thread_pool(&self) -> &ThreadPool {
        static ONE_THREAD: ThreadPool = ThreadPool::EMPTY;
        if self.is_watched() { &ONE_THREAD } else { &self.thread_pool }
    }
}
