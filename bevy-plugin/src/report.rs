//! Diagnostics, into the log.

use blockrig::{Diagnostic, Severity};
use log::Level;

pub(crate) fn log(found: &Diagnostic) {
    let level = match found.severity() {
        Severity::Error => Level::Error,
        Severity::Warning => Level::Warn,
        _ => Level::Debug,
    };
    log::log!(target: "bevy_blockrig", level, "{found}");
}
