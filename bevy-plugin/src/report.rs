//! Writes diagnostics to the log.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use blockrig::{Diagnostic, Severity};
use log::Level;

pub(crate) fn log(diagnostic: &Diagnostic) {
    let level = match diagnostic.severity() {
        Severity::Error => Level::Error,
        Severity::Warning => Level::Warn,
        _ => Level::Debug,
    };
    log::log!(target: "bevy_blockrig", level, "{diagnostic}");
}

/// Past this many, the messages that were logged are forgotten, since strangers may choose them.
const MAX_REMEMBERED: usize = 4096;

/// Logs each message once, however many creatures meet the same problem.
#[derive(Default)]
pub(crate) struct LogOnce(Mutex<HashSet<String>>);

impl LogOnce {
    pub fn log(&self, diagnostic: &Diagnostic) {
        let mut logged = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if logged.len() > MAX_REMEMBERED {
            logged.clear();
        }
        if logged.insert(diagnostic.message().to_owned()) {
            log(diagnostic);
        }
    }

    /// Logs the error of a call, if it has one, and says whether the call succeeded.
    pub fn check(&self, result: Result<(), Diagnostic>) -> bool {
        result.inspect_err(|error| self.log(error)).is_ok()
    }
}
