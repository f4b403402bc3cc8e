//! Keeping unsaved work where it is found after a crash, and putting it back.

use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::state::Project;
use crate::context::Request;
use crate::storage::UnsavedWork;

const TEXT_INTERVAL: Duration = Duration::from_secs(1);
const RUN_INTERVAL: Duration = Duration::from_secs(2);
/// How long a window that is failing waits for the run to be written.
const LAST_WAIT: Duration = Duration::from_secs(20);

impl Project {
    /// Writes unsaved work where it would be found after a crash, but not at every keystroke.
    pub(super) fn autosave(&mut self, ctx: &Context) {
        let work = self.unsaved_work();
        if work != self.recovery.work && self.texts_autosaved.is_none_or(|at| is_due(ctx, at, TEXT_INTERVAL))
        {
            self.recovery.keep(work);
            self.texts_autosaved = Some(Instant::now());
        }

        if !self.recovery.work.has_run || ctx.dragged_id().is_some() {
            return;
        }
        let edits: Vec<u64> = self.undo.world_edits().collect();
        if self
            .run_autosaved
            .as_ref()
            .is_none_or(|(at, kept)| *kept != edits && is_due(ctx, *at, RUN_INTERVAL))
        {
            self.simulation.send(Request::Autosave(self.recovery.run_path()));
            self.run_autosaved = Some((Instant::now(), edits));
        }
    }

    /// Writes all unsaved work at once, for a window that cannot go on.
    pub fn autosave_now(&mut self) {
        self.recovery.keep(self.unsaved_work());
        if !self.recovery.work.has_run {
            return;
        }
        self.simulation.send(Request::Autosave(self.recovery.run_path()));
        let began = Instant::now();
        while !self.simulation.is_caught_up() && !self.view().crashed && began.elapsed() < LAST_WAIT {
            std::thread::sleep(Duration::from_millis(5));
            self.simulation.refresh();
        }
    }

    fn unsaved_work(&self) -> UnsavedWork {
        let documents = self.unsaved_documents();
        let texts = documents
            .map(|document| (document.key().to_owned(), document.text.clone(), document.saved.clone()));
        UnsavedWork {
            name: self.view().model.name.clone(),
            source: self.source.clone(),
            texts: texts.collect(),
            has_run: self.has_unsaved_edits(),
        }
    }

    /// Puts back the texts that a crash left unsaved. If a file has changed since, the user is asked.
    pub fn recover(&mut self, work: &UnsavedWork) {
        for (key, text, saved) in &work.texts {
            let documents = &mut self.state.documents;
            // A new species of a model that has no folder is nowhere else.
            if documents.get(key).is_none() && saved.is_empty() && documents.model_folder().is_none() {
                let _ = documents.add_script(key, text);
            }
            if let Some(document) = documents.get_mut(key) {
                document.text = text.clone();
                document.saved = saved.clone();
            }
        }
        self.state.documents.check_disk();
        self.needs_reload = true;
        if work.has_run {
            self.undo.recovered_world();
        }
    }
}

/// If the interval has not passed, this asks for a frame when it has.
fn is_due(ctx: &Context, since: Instant, interval: Duration) -> bool {
    let Some(wait) = interval.checked_sub(since.elapsed()) else { return true };
    ctx.request_repaint_after(wait);
    false
}
