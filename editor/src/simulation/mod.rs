//! The session on its own thread: requests go in, immutable views come out.

mod history;
mod pace;
mod runner;
mod view;

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread;

use faunarium::Session;

pub use history::{History, Series};
pub use pace::Speed;
use runner::{Message, Runner};
pub use view::{Reload, View};

/// Scripts get as much stack here as on the main thread of a headless run.
const STACK_BYTES: usize = 16 << 20;

/// Something that the user wants done. It happens between ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    Play,
    Pause,
    Step,
    SetSpeed(Speed),
    Restart { seed: u64 },
    Reload,
}

/// The window's end of the simulation thread, which ends when this is dropped.
pub struct Simulation {
    messages: Sender<Message>,
    views: Receiver<View>,
    view: View,
}

impl Simulation {
    /// Starts playing. `wake` is called from the thread whenever a new view is ready.
    pub fn start(session: Session, wake: impl Fn() + Send + 'static) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, views) = mpsc::channel();
        let mut runner = Runner::new(session, messages.clone());
        let view = runner.view();
        thread::Builder::new()
            .name("simulation".to_owned())
            .stack_size(STACK_BYTES)
            .spawn(move || {
                runner.run(&inbox, |view| {
                    let _ = outbox.send(view);
                    wake();
                });
            })
            .expect("the system should be able to start a thread");
        Self { messages, views, view }
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// Takes the next view if it is ready. Only then is another built, so the thread never builds
    /// more scenes than the window shows.
    pub fn refresh(&mut self) {
        match self.views.try_recv() {
            Ok(view) => {
                self.view = view;
                let _ = self.messages.send(Message::ViewTaken);
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => {
                self.view.playing = false;
                self.view.crashed = true;
            }
        }
    }

    pub fn send(&self, request: Request) {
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
