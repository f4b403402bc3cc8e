//! Making views.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::state::Runner;
use crate::context::{FamilyTree, PlotData, View, ViewQuery};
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
        if !Arc::ptr_eq(&self.model.blueprint, self.session.blueprint()) {
            self.refresh_model();
        }
        let frame = self.frame();
        let family = self.family();
        let shown = self.session.display();
        let session = &self.session;
        let playing = self.is_playing();
        let journal = session.journal();
        let ticks = self.history.range(session.tick(), self.query.plot_span);
        let gene_names = self.averaged_genes.iter().map(|gene| gene.0.as_str());
        let prefix = self.query.genes.as_ref().map(|species| format!("{species}."));
        let gene_names =
            gene_names.filter(|name| prefix.as_ref().is_some_and(|prefix| name.starts_with(prefix)));
        let mut marks: Vec<_> = session.timeline().marks().collect();
        marks.dedup();
        View {
            model: self.model.clone(),
            settings: session.settings().clone(),
            seed: session.seed(),
            tick: session.tick(),
            last_tick: session.timeline().last_tick(),
            run: self.run,
            handled: self.handled,
            notifications: std::mem::take(&mut self.notifications),
            frame,
            viewing_error: self.look_error.clone().or(shown.as_ref().err().cloned()),
            shown: shown.unwrap_or_default(),
            inspection: inspect(session, &self.query, &self.trails),
            plots: PlotData {
                metrics: self.history.series(
                    self.metric_names.iter().map(String::as_str),
                    session.tick(),
                    ticks,
                ),
                gene_means: self.history.series(gene_names, session.tick(), ticks),
                ticks,
            },
            genes: self
                .query
                .genes
                .as_ref()
                .map(|species| genes::summaries(session, species))
                .unwrap_or_default(),
            family,
            log: journal.since(journal.written.saturating_sub(LOG_LINES)).cloned().collect(),
            marks,
            branches: session.branches().iter().map(|branch| branch.last_tick()).collect(),
            playing,
            awaits_key: playing && session.awaits_key(),
            speed: self.pace.speed,
            pause_at: self.pause_at,
            ticks_per_second: self.pace.ticks_per_second().filter(|_| playing),
            stopped: session.stopped().map(str::to_owned),
            export_progress: self.animation.as_ref().map(|animation| animation.progress()),
            is_profiling: self.profiled.is_some(),
            reload_error: self.reload_error.clone(),
            run_error: self.run_error.clone(),
            watch_error: self.watcher.as_ref().and_then(|watcher| watcher.as_ref().err().cloned()),
            crashed: false,
        }
    }

    fn frame(&mut self) -> Arc<RenderFrame> {
        match self.frame.clone() {
            Some(frame) if !self.is_frame_stale => frame,
            before => {
                let (frame, look_error) =
                    RenderFrame::of(&mut self.session, self.query.color_by.as_deref(), before.as_ref());
                self.look_error = look_error;
                self.is_frame_stale = false;
                self.frame.insert(Arc::new(frame)).clone()
            }
        }
    }

    fn family(&mut self) -> Option<Arc<FamilyTree>> {
        let ((species, most), lineage) = self.query.family.as_ref().zip(self.session.lineage())?;
        let is_fresh = |(made, _): &(Instant, _)| self.is_playing() && made.elapsed() < FAMILY_INTERVAL;
        if !self.family.as_ref().is_some_and(is_fresh) {
            let tree = family_tree(lineage, species, *most, &self.query.selection, self.session.tick());
            self.family = Some((Instant::now(), Arc::new(tree)));
        }
        self.family.as_ref().map(|(_, tree)| tree.clone())
    }
}
