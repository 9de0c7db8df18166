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

/// Logs each message once, however many creatures meet the same problem.
#[derive(Default)]
pub(crate) struct LogOnce(Mutex<HashSet<String>>);

impl LogOnce {
    pub fn log(&self, diagnostic: &Diagnostic) {
        let mut logged = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if logged.insert(diagnostic.message().to_owned()) {
            log(diagnostic);
        }
    }
}
