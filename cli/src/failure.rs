//! Why a command stops, and the exit status that follows.

use std::io;

use blockrig::Diagnostic;
use blockrig::anim::codes::UNKNOWN_NAME;
use blockrig::codes::{BAD_ARGUMENT, UNREADABLE};
use blockrig::json::Code;

pub const UNWRITABLE: Code = Code::error("unwritable", "The output cannot be written.");

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    BadInput = 1,
    BadCall = 2,
}

impl Status {
    /// For a command that `cause` stopped.
    pub fn after(cause: &Diagnostic) -> Self {
        let blames_the_call = [BAD_ARGUMENT, UNKNOWN_NAME, UNREADABLE, UNWRITABLE];
        if blames_the_call.contains(&cause.code()) { Self::BadCall } else { Self::BadInput }
    }
}

/// What stops a command.
#[derive(Debug)]
pub enum Failure {
    Refused(Diagnostic),
    Output(io::Error),
}

impl Failure {
    pub fn into_diagnostic(self) -> Diagnostic {
        match self {
            // A warning that stops the command, such as a geometry's missing base, is an error here.
            Self::Refused(cause) => cause.with_severity(blockrig::Severity::Error),
            Self::Output(error) => {
                Diagnostic::new(UNWRITABLE, format!("cannot write the output: {error}"))
            }
        }
    }
}

impl From<Diagnostic> for Failure {
    fn from(cause: Diagnostic) -> Self {
        Self::Refused(cause)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
