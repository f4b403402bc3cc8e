//! Where warnings go: what ran, but was probably not meant.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, Result};

pub type WarningReceiver = Arc<dyn Fn(&Error) + Send + Sync>;

/// Its clones share what has been passed on, so the runs of a sweep do not repeat each other.
#[derive(Clone, Default)]
pub struct WarningSink {
    /// Whether warnings are errors.
    pub strict: bool,
    receiver: Option<WarningReceiver>,
    passed_on: Arc<Mutex<HashSet<String>>>,
}

impl WarningSink {
    pub fn with_receiver(self, receiver: WarningReceiver) -> Self {
        Self { strict: self.strict, receiver: Some(receiver), passed_on: Arc::default() }
    }

    /// Passes a warning on if it is new, or gives it back as an error.
    pub fn warn(&self, warning: &Error) -> Result<()> {
        if self.strict {
            return Err(as_error(warning.clone()));
        }
        let Some(receiver) = &self.receiver else { return Ok(()) };
        let is_new = self.passed_on.lock().unwrap_or_else(PoisonError::into_inner).insert(identity(warning));
        if is_new {
            receiver(warning);
        }
        Ok(())
    }
}

/// What makes two warnings the same: the place and the headline. The values at fault go in the hint.
pub fn identity(warning: &Error) -> String {
    format!("{:?} {}", warning.location(), warning.message())
}

pub fn as_error(warning: Error) -> Error {
    warning.note("this warning is an error because of --strict")
}
