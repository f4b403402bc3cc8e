//! Work that is too slow for a frame, and is done again whenever what it depends on has changed.

use std::sync::mpsc::{self, Receiver, TryRecvError};

use eframe::egui::Context;
use faunarium::Error;

use crate::threads;

pub struct Job<Input, Output> {
    running: Option<(Input, Receiver<Result<Output, Error>>)>,
    finished: Option<(Input, Result<Output, Error>)>,
}

impl<Input, Output> Default for Job<Input, Output> {
    fn default() -> Self {
        Self { running: None, finished: None }
    }
}

impl<Input: Clone + PartialEq, Output: Send + 'static> Job<Input, Output> {
    /// Takes any outcome that is ready. If that is not for `input` and nothing is running, `prepare` gives the work.
    pub fn follow<Work>(&mut self, input: &Input, ctx: &Context, prepare: impl FnOnce() -> Work)
    where
        Work: FnOnce() -> Result<Output, Error> + Send + 'static,
    {
        if let Some((begun, receiver)) = &self.running {
            let outcome = match receiver.try_recv() {
                Ok(outcome) => outcome,
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => {
                    Err(Error::new("reading has failed by a fault in Faunarium"))
                }
            };
            self.finished = Some((begun.clone(), outcome));
            self.running = None;
        }
        if self.outcome(input).is_none() {
            let (sender, receiver) = mpsc::channel();
            let work = prepare();
            let ctx = ctx.clone();
            // With no thread the sender is dropped, which is reported above.
            let _ = threads::spawn("add data", move || {
                let _ = sender.send(work());
                ctx.request_repaint();
            });
            self.running = Some((input.clone(), receiver));
        }
    }

    pub fn outcome(&self, input: &Input) -> Option<&Result<Output, Error>> {
        self.finished.as_ref().filter(|(done, _)| done == input).map(|(_, outcome)| outcome)
    }

    /// The last outcome, whatever it was for. Showing it keeps a dialog still until the next is ready.
    pub fn latest(&self) -> Option<&Result<Output, Error>> {
        self.finished.as_ref().map(|(_, outcome)| outcome)
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }
}
