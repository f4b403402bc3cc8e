//! Making views.

use std::sync::Arc;
use std::time::{Duration, Instant};

use faunarium::{Command, Timeline};

use super::state::Runner;
use crate::context::{
    ChoiceCounts, FamilyTree, Future, LineSizes, MarkKind, MarkedLine, PlotData, View, ViewQuery,
};
use crate::gpu::RenderFrame;
use crate::simulation::choice_counts::Counted;
use crate::simulation::descendants::Descendants;
use crate::simulation::family::family_tree;
use crate::simulation::inspection::inspect;
use crate::simulation::legends::legends;
use crate::simulation::line_sizes::line_sizes;
use crate::simulation::spread::{gene_histograms, spread};

/// A tree that is redrawn more often only flickers.
const FAMILY_INTERVAL: Duration = Duration::from_millis(500);
const LOG_LINES: u64 = 1000;

impl Runner {
    pub(super) fn set_query(&mut self, query: ViewQuery) {
        self.is_frame_stale |= query.color_by != self.query.color_by;
        self.trails.follow(&self.session, &query.selection);
        let before = std::mem::replace(&mut self.query, query);
        if before.marked != self.query.marked {
            self.marked = self.query.marked.and_then(|id| Descendants::of(id, &self.session));
        }
        if before.marked != self.query.marked || before.tests != self.query.tests {
            self.measure();
        }
        self.family = None;
        self.line_sizes = None;
        self.follow_futures();
    }

    pub fn view(&mut self) -> View {
        self.follow_model();
        let frame = self.frame();
        let family = self.family();
        let line_sizes = self.line_sizes();
        let futures = self.futures();
        let turn = self.turn();
        let shown = self.session.display();

        let session = &self.session;
        let state = session.state();
        let log = state.log();
        let playing = self.is_playing();
        let genes = self.query.genes.as_ref().map(|species| gene_histograms(&self.model, state, species));
        let fields = self.query.spread.as_ref();
        let spread = fields
            .and_then(|(species, across, up)| spread(&self.model, state, species, across, up.as_deref()));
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
            legends: legends(session, &frame),
            frame,
            shown: shown.unwrap_or_default(),
            inspection: inspect(session, &self.query, &self.trails),
            plots: self.plots(),
            genes: genes.unwrap_or_default(),
            spread,
            family,
            line_sizes,
            marked_line: self.marked_line(),
            turn,
            tests: self.tests.clone(),
            log: log.since(log.written().saturating_sub(LOG_LINES)).cloned().collect(),
            record_tables: self.history.record_tables.iter().cloned().collect(),
            marks: marks(session.timeline()),
            future_name: self.history.name(None),
            has_named_futures: self.history.has_named_futures(),
            futures,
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
        let counts = |counted: Counted<'_>| ChoiceCounts {
            species: counted.species,
            field: counted.field.name.clone(),
            label: counted.field.label.clone(),
            choices: counted.choices(),
            series: self.history.series(
                counted.series_names(&self.model).iter().map(String::as_str),
                now,
                ticks,
            ),
        };
        PlotData {
            choice_counts: Counted::all(&self.model).map(counts).collect(),
            metrics: self.history.series(metrics, now, ticks),
            gene_means: self.history.series(genes.map(|gene| gene.series_name.as_str()), now, ticks),
            ticks,
        }
    }

    fn futures(&mut self) -> Vec<Future> {
        let compared = self.history.compared();
        let future = |index| Future {
            name: self.history.name(Some(index)),
            last_tick: self.history.last_tick(Some(index)),
            is_compared: compared.contains(&index),
            frame: self.companions.frame(index, self.query.color_by.as_deref()),
        };
        (0..self.session.branches().len()).map(future).collect()
    }

    fn marked_line(&self) -> Option<MarkedLine> {
        let line = self.marked.as_ref()?;
        let now = self.session.tick();
        let ticks = self.history.range(now, self.query.plot_span);
        let share = self.history.series([line.series_name.as_str()].into_iter(), now, ticks).pop()?;
        Some(MarkedLine { founder: line.name.clone(), members: line.living.iter().copied().collect(), share })
    }

    fn line_sizes(&mut self) -> Option<Arc<LineSizes>> {
        let species = self.query.lines.as_ref()?;
        let is_fresh = |(made, _): &(Instant, _)| self.is_playing() && made.elapsed() < FAMILY_INTERVAL;
        if !self.line_sizes.as_ref().is_some_and(is_fresh) {
            self.line_sizes = Some((Instant::now(), Arc::new(line_sizes(self.history.ancestry(), species))));
        }
        self.line_sizes.as_ref().map(|(_, sizes)| sizes.clone())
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
