//! Making views.

use std::sync::Arc;
use std::time::{Duration, Instant};

use faunarium::{Command, Timeline};

use super::state::Runner;
use crate::context::{FamilyTree, MarkKind, PlotData, View, ViewQuery};
use crate::gpu::RenderFrame;
use crate::simulation::family::family_tree;
use crate::simulation::genes;
use crate::simulation::inspection::inspect;

/// A tree that is redrawn more often only flickers.
const FAMILY_INTERVAL: Duration = Duration::from_millis(500);
const LOG_LINES: u64 = 1000;

impl Runner {
    pub(super) fn set_query(&mut self, query: ViewQuery) {
        self.is_frame_stale |= query.color_by != self.query.color_by;
        self.trails.follow(&self.session, &query.selection);
        self.query = query;
        self.family = None;
    }

    pub fn view(&mut self) -> View {
        self.follow_model();
        let frame = self.frame();
        let family = self.family();
        let shown = self.session.display();

        let session = &self.session;
        let state = session.state();
        let log = state.log();
        let playing = self.is_playing();
        let genes = self.query.genes.as_ref().map(|species| genes::summaries(&self.model, state, species));
        View {
            model: self.model.clone(),
            sources: self.sources.clone(),
            params: state.params().collect(),
            edited_params: state.edited_params().map(str::to_owned).collect(),
            seed: session.seed(),
            tick: session.tick(),
            last_tick: session.timeline().last_tick(),
            run: self.run,
            handled: self.handled,
            notifications: std::mem::take(&mut self.notifications),
            viewing_error: frame.scene.error.clone().or(shown.as_ref().err().cloned()),
            frame,
            shown: shown.unwrap_or_default(),
            inspection: inspect(session, &self.query, &self.trails),
            plots: self.plots(),
            genes: genes.unwrap_or_default(),
            family,
            log: log.since(log.written().saturating_sub(LOG_LINES)).cloned().collect(),
            marks: marks(session.timeline()),
            branches: session.branches().iter().map(|branch| branch.last_tick()).collect(),
            playing,
            awaits_key: playing && session.awaits_key(),
            speed: self.pace.speed,
            pause_at: self.pause_at,
            ticks_per_second: self.pace.ticks_per_second().filter(|_| playing),
            stopped: session.stopped().map(str::to_owned),
            export_progress: self.animation.as_ref().map(|animation| animation.progress()),
            warnings: session.warnings(),
            reload_error: self.reload_error.clone(),
            run_error: self.run_error.clone(),
            watch_error: self.watcher.as_ref().err().cloned(),
            crashed: false,
        }
    }

    fn plots(&self) -> PlotData {
        let now = self.session.tick();
        let ticks = self.history.range(now, self.query.plot_span);
        let metrics = self.model.metrics.iter().map(String::as_str);
        let genes =
            self.averaged_genes.iter().filter(|gene| Some(&gene.species) == self.query.genes.as_ref());
        PlotData {
            metrics: self.history.series(metrics, now, ticks),
            gene_means: self.history.series(genes.map(|gene| gene.series_name.as_str()), now, ticks),
            ticks,
        }
    }

    fn frame(&mut self) -> Arc<RenderFrame> {
        match self.frame.clone() {
            Some(frame) if !self.is_frame_stale => frame,
            before => {
                let frame =
                    RenderFrame::of(&mut self.session, self.query.color_by.as_deref(), before.as_ref());

                self.is_frame_stale = false;
                self.frame.insert(Arc::new(frame)).clone()
            }
        }
    }

    fn family(&mut self) -> Option<Arc<FamilyTree>> {
        let ((species, most), lineage) = self.query.family.as_ref().zip(self.session.state().lineage())?;
        let is_fresh = |(made, _): &(Instant, _)| self.is_playing() && made.elapsed() < FAMILY_INTERVAL;
        if !self.family.as_ref().is_some_and(is_fresh) {
            let tree = family_tree(lineage, species, *most, &self.query.selection, self.session.tick());
            self.family = Some((Instant::now(), Arc::new(tree)));
        }
        self.family.as_ref().map(|(_, tree)| tree.clone())
    }
}

/// The ticks at which a run was reloaded or edited. Keys are left out.
fn marks(timeline: &Timeline) -> Vec<(u64, MarkKind)> {
    let mut marks = Vec::new();
    for change in timeline.changes() {
        match change.command() {
            None => marks.push((change.tick(), MarkKind::Reload)),
            Some(Command::Key { .. }) => {}
            Some(_) => marks.push((change.tick(), MarkKind::Edit)),
        }
    }
    marks.dedup();
    marks
}
