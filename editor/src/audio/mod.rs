//! Sound. It has a thread of its own, which holds the device only while there is something to hear.

mod instruments;
mod mixer;
mod music;
mod synth;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use faunarium::model::Model;
use kira::DefaultBackend;
pub use mixer::{Cue, Listener};
use mixer::{Mixer, SoundLibrary};

/// A device that is open uses the processor, even in silence.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

pub struct Speaker {
    cues: Sender<(Arc<Model>, Cue)>,
    problems: Receiver<String>,
    last: Cue,
}

impl Speaker {
    /// Without `is_wanted`, or with no device, all is silent.
    pub fn new(is_wanted: bool) -> Self {
        let (cues, inbox) = mpsc::channel();
        let (outbox, problems) = mpsc::channel();
        if is_wanted {
            let _ = std::thread::Builder::new().name("sound".into()).spawn(move || serve(&inbox, &outbox));
        }
        Self { cues, problems, last: Cue::default() }
    }

    pub fn play(&mut self, model: &Arc<Model>, cue: Cue) {
        if !cue.events.is_empty() || (&cue.loops, cue.volume) != (&self.last.loops, self.last.volume) {
            self.last = cue.clone();
            let _ = self.cues.send((model.clone(), cue));
        }
    }

    /// Files that could not be played.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        self.problems.try_iter()
    }
}

fn serve(inbox: &Receiver<(Arc<Model>, Cue)>, problems: &Sender<String>) {
    let mut library = SoundLibrary::default();
    let mut mixer = None::<Mixer<DefaultBackend>>;
    let mut has_failed = false;
    loop {
        let next =
            if mixer.is_some() { inbox.recv_timeout(IDLE_TIMEOUT) } else { inbox.recv().map_err(Into::into) };
        match next {
            Ok((model, cue)) => {
                if mixer.is_none()
                    && !has_failed
                    && cue.volume > 0.0
                    && cue.events.len() + cue.loops.len() > 0
                {
                    mixer = Mixer::new(Default::default());
                    has_failed = mixer.is_none();
                }
                if let Some(mixer) = &mut mixer {
                    for problem in library.load(&model.sounds) {
                        let _ = problems.send(problem);
                    }
                    mixer.play(&mut library, &cue);
                }
            }
            Err(RecvTimeoutError::Timeout) => drop(mixer.take_if(|mixer| mixer.is_silent())),
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
