//! A simultaneous step, shared among threads that have a VM each.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Scripts;
use crate::base::{Error, Result, SpeciesId};
use crate::script::calls::turns::BLOCK;
use crate::script::host::Queue;
use crate::script::profile::TurnTimer;
use crate::script::vm::Vm;
use crate::space::Occupants;
use crate::tick::is_ready;
use crate::world::{Blueprint, World};

impl Scripts {
    pub(super) fn step_on_every_thread(&mut self, world: &mut World, acts: &[bool]) -> Result<()> {
        let acting: Vec<SpeciesId> = (0..acts.len()).filter(|&species| acts[species]).collect();
        let only = (acting.len() == 1).then(|| acting[0]);
        let agents: usize = acting.iter().map(|&species| world.agents.count(species)).sum();
        let workers = self.options.threads.min(agents.div_ceil(BLOCK)).max(1);
        self.start_workers(&world.blueprint, workers)?;

        let frozen = &*world;
        let claimed = Arc::new(AtomicUsize::new(0));
        let work = |(vm, failure): (&mut Vm, &mut Option<Error>)| {
            let queue = Queue::Parallel { acts: acts.to_vec(), claimed: claimed.clone(), block_end: 0 };
            *failure = vm.step_buffered(frozen, queue, only).err();
            if failure.is_some() {
                // Leaves the other threads no rows to claim.
                claimed.fetch_max(frozen.agents.row_count(), Ordering::Relaxed);
            }
        };
        let mut failures = vec![None; workers];
        self.thread_pool.for_each(self.vms.iter_mut().zip(&mut failures), work);
        if let Some(error) = failures.into_iter().flatten().next() {
            return Err(self.first_failure(world, acts, only).unwrap_or(error));
        }

        self.flush_prints();
        self.commit(world, workers);
        Ok(())
    }

    /// Applies what the workers buffered to the world.
    fn commit(&mut self, world: &mut World, workers: usize) {
        let mut logged = Vec::new();
        let mut buffers = Vec::new();
        for host in self.vms[..workers].iter_mut().map(Vm::host) {
            world.agent_steps += host.turns_taken;
            host.heard.drain(..).for_each(|heard| world.hear(heard));
            logged.append(&mut host.logged);
            buffers.push(&mut host.write_buffer);
        }
        logged.sort_by_key(|&(turn, _)| turn);
        logged.into_iter().for_each(|(_, entry)| world.event_log.write(entry));
        world.commit(&mut buffers, &self.thread_pool);
    }

    /// Goes through a simultaneous step that has failed once more, by species and id, so that the error
    /// and what is printed before it depend on neither threads nor storage.
    #[cold]
    fn first_failure(&mut self, world: &World, acts: &[bool], only: Option<SpeciesId>) -> Option<Error> {
        self.vms.iter_mut().for_each(|vm| vm.host().printed.clear());
        let acting =
            (0..acts.len()).filter(|&species| acts[species]).flat_map(|species| world.agents.living(species));
        let rows = acting.filter(|&row| is_ready(world, world.agents.header(row))).collect();
        let failure = self.vms[0].step_buffered(world, Queue::Buffered(rows), only).err();
        self.flush_prints();
        failure
    }

    /// Makes the VMs and threads for a simultaneous step when they are first needed.
    fn start_workers(&mut self, blueprint: &Blueprint, workers: usize) -> Result<()> {
        while self.vms.len() < workers {
            let mut vm = Vm::start(self.program.clone(), &self.options)?;
            vm.run_scripts()?;
            vm.bind(blueprint, &self.roles)?;
            vm.host().printed.clear();
            vm.host().timer = self.profile.as_ref().map(|_| TurnTimer::default());
            self.vms.push(vm);
        }
        if workers > 1 {
            self.thread_pool.start(self.options.threads)?;
        }
        Ok(())
    }
}
