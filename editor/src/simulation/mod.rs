//! The session on its own thread: requests go in, immutable views come out.

mod ancestry;
mod choice_counts;
mod companions;
mod descendants;
mod edit_log;
mod exports;
mod family;
mod genes;
mod history;
mod inspection;
mod legends;
mod line_sizes;
mod pace;
mod runner;
mod saved_history;
mod spread;
mod table_exports;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use faunarium::{Options, Session};
use runner::{Message, Runner};

use crate::context::{Notification, Request, View};
use crate::threads;

/// The window's end of the simulation thread, which ends when this is dropped.
pub struct Simulation {
    messages: Sender<Message>,
    views: Receiver<View>,
    view: View,
    sent: u64,
    /// The thread that recomputes a save's history watches for this to go.
    _lifetime: Arc<()>,
}

impl Simulation {
    /// `wake` is called from the thread whenever a new view is ready.
    pub fn start(
        session: Session,
        save: Option<(PathBuf, Options)>,
        playing: bool,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, views) = mpsc::channel();
        let lifetime = Arc::new(());
        if let Some((save, options)) = save {
            let is_wanted = Arc::downgrade(&lifetime);
            let messages = messages.clone();
            // Without the thread, the plots start at the tick of the save.
            let _ = threads::spawn("saved history", move || {
                if let Some(history) = saved_history::recompute(&save, options, &is_wanted) {
                    let _ = messages.send(Message::SavedHistory(history));
                }
            });
        }

        let mut runner = Runner::new(session, playing, messages.clone());
        let view = runner.view();
        let publish = move |view| {
            let _ = outbox.send(view);
            wake();
        };
        threads::spawn("simulation", move || runner.run(&inbox, publish))
            .expect("the system should be able to start a thread");
        Self { messages, views, view, sent: 0, _lifetime: lifetime }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// Whether the view shows the effect of every request so far.
    pub fn is_caught_up(&self) -> bool {
        self.view.handled == self.sent
    }

    /// Takes the next view if it is ready, and gives its notifications. Only then is another built, so the
    /// thread never builds more scenes than the window shows.
    pub fn refresh(&mut self) -> Vec<Notification> {
        match self.views.try_recv() {
            Ok(view) => {
                self.view = view;
                let _ = self.messages.send(Message::ViewTaken);
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => (self.view.playing, self.view.crashed) = (false, true),
        }
        std::mem::take(&mut self.view.notifications)
    }

    pub fn send(&mut self, request: Request) {
        self.sent += 1;
        // This fails only after a crash, which `refresh` reports.
        let _ = self.messages.send(Message::Request(request));
    }
}

impl Drop for Simulation {
    /// Does not wait for the thread, so that a long tick cannot hold the window open.
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Quit);
    }
}
