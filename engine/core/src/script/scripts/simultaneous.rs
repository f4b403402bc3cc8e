//! A simultaneous step, shared among threads that have a VM each.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Scripts;
use crate::base::{Error, Result, Row, SpeciesId};
use crate::script::calls::turns::BLOCK;
use crate::script::host::Queue;
use crate::script::program::Program;
use crate::script::vm::{Turns, Vm};
use crate::space::Occupants;
use crate::tick::is_ready;
use crate::world::{Blueprint, World};

/// Where fewer than one row in so many acts, listing those is quicker than passing over the rest.
const SPARSE: usize = 8;

impl Scripts {
    pub(super) fn step_on_every_thread(
        &mut self,
        world: &mut World,
        turns: Turns,
        acts: &[bool],
    ) -> Result<()> {
        let acting: Vec<SpeciesId> = (0..acts.len()).filter(|&species| acts[species]).collect();
        let only = (acting.len() == 1).then(|| acting[0]);
        let agents: usize = acting.iter().map(|&species| world.agents.count(species)).sum();
        let workers = self.threads().min(agents.div_ceil(BLOCK)).max(1);
        self.start_workers(&world.blueprint, workers)?;

        let frozen = &*world;
        let claimed = Arc::new(AtomicUsize::new(0));
        let listed: Option<Arc<[Row]>> = (agents * SPARSE < world.agents.row_count()).then(|| {
            let mut rows: Vec<Row> =
                acting.iter().flat_map(|&species| frozen.agents.living(species)).collect();
            rows.sort_unstable();
            rows.into()
        });
        let work = |(vm, failure): (&mut Vm, &mut Option<Error>)| {
            let (acts, listed) = (acts.to_vec(), listed.clone());
            let queue = Queue::Parallel { acts, listed, claimed: claimed.clone(), block_end: 0 };
            *failure = vm.step_buffered(frozen, queue, turns, only).err();
            if failure.is_some() {
                // Leaves the other threads no rows to claim.
                claimed.fetch_max(frozen.agents.row_count(), Ordering::Relaxed);
            }
        };
        let mut failures = vec![None; workers];
        self.thread_pool.for_each(self.vms.iter_mut().zip(&mut failures), work);
        if let Some(error) = failures.into_iter().flatten().next() {
            return Err(self.first_failure(world, turns, acts, only).unwrap_or(error));
        }

        self.flush_prints();
        self.commit(world, workers);
        Ok(())
    }

    /// Applies what the workers buffered to the world.
    fn commit(&mut self, world: &mut World, workers: usize) {
        let mut logged = Vec::new();
        let mut recorded = Vec::new();
        let mut buffers = Vec::new();
        for host in self.vms[..workers].iter_mut().map(Vm::host) {
            world.agent_steps += host.shared.turns_taken;
            host.heard.drain(..).for_each(|heard| world.hear(heard));
            logged.append(&mut host.logged);
            recorded.append(&mut host.recorded);
            buffers.push(&mut host.write_buffer);
        }
        logged.sort_by_key(|&(turn, _)| turn);
        logged.into_iter().for_each(|(_, entry)| world.event_log.write(entry));
        recorded.sort_by_key(|&(turn, _)| turn);
        world.user_records.all.extend(recorded.into_iter().map(|(_, record)| record));
        world.commit(&mut buffers, &self.thread_pool);
    }

    /// Goes through a simultaneous step that has failed once more, by species and id, so that the error
    /// and what is printed before it depend on neither threads nor storage.
    #[cold]
    fn first_failure(
        &mut self,
        world: &World,
        turns: Turns,
        acts: &[bool],
        only: Option<SpeciesId>,
    ) -> Option<Error> {
        self.vms.iter_mut().for_each(|vm| vm.host().printed.clear());
        let acting =
            (0..acts.len()).filter(|&species| acts[species]).flat_map(|species| world.agents.living(species));
        let rows = acting.filter(|&row| is_ready(world, world.agents.header(row))).collect();
        let failure = self.vms[0].step_buffered(world, Queue::Buffered(rows), turns, only).err();
        self.flush_prints();
        failure
    }

    pub(super) fn new_vm(&self, program: Arc<Program>, blueprint: &Blueprint) -> Result<Vm> {
        let mut vm = Vm::start(program, &self.options)?;
        vm.run_scripts()?;
        vm.bind(blueprint, &self.roles)?;
        vm.forget_output();
        Ok(vm)
    }

    /// Makes VMs and threads when they are first needed.
    pub(super) fn start_workers(&mut self, blueprint: &Blueprint, workers: usize) -> Result<()> {
        while self.vms.len() < workers {
            self.vms.push(self.new_vm(self.program.clone(), blueprint)?);
        }
        if workers > 1 {
            self.thread_pool.start(self.options.threads)?;
        }
        Ok(())
    }
}
