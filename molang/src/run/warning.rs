//! The warnings that running a program can raise, each at most once.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::name::Family;

/// Something doubtful that an evaluation met. Each is raised, and goes to [`log`], once for all the
/// states of a compiler. [`State::warnings`](crate::State::warnings) lists those raised so far.
#[derive(Debug)]
pub struct Warning {
    kind: WarningKind,
    name: String,
    raised: AtomicBool,
    assigned: AtomicBool,
}

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A query that is neither declared nor supplied was read as 0.
    UnknownQuery,
    /// A name was read as 0 before a script had set it.
    Unset,
    /// An unset name that no script assigns was read as 0. Such names are the host's to supply, so
    /// this is logged only at the debug level.
    Unsupplied,
    /// An evaluation ran out of budget and gave 0.
    BudgetSpent,
    /// A program was run on the state of another compiler, and gave 0.
    ForeignProgram,
    /// A query that is a function was read with no [`Host`](crate::Host) that has the function and
    /// with no supplied value, so it gave its default.
    NoHost,
    /// An evaluation would have made an entity's structs too large or too deep, and gave 0. Its
    /// variables hold at most 16,384 members, nested at most 64 deep.
    TooLarge,
    /// A program was given too little room for the outputs of the lanes that it ran, so some were dropped.
    OutputsDropped,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, name: String) -> Self {
        Self { kind, name, raised: false.into(), assigned: false.into() }
    }

    pub(crate) fn on_reading(family: Family, path: &str) -> Self {
        let kind =
            if family == Family::Query { WarningKind::UnknownQuery } else { WarningKind::Unset };
        Self::new(kind, family.spell(path))
    }

    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        match self.kind {
            WarningKind::Unset if !self.assigned.load(Relaxed) => WarningKind::Unsupplied,
            kind => kind,
        }
    }

    /// The full name that was read, such as `query.wing_beat`; empty if no name is at fault.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn note_assignment(&self) {
        self.assigned.store(true, Relaxed);
    }

    #[inline]
    pub(crate) fn is_raised(&self) -> bool {
        self.raised.load(Relaxed)
    }

    #[cold]
    pub(crate) fn raise(&self) {
        if !self.is_raised() && !self.raised.swap(true, Relaxed) {
            let is_note = self.kind() == WarningKind::Unsupplied;
            log::log!(if is_note { log::Level::Debug } else { log::Level::Warn }, "{self}");
        }
    }
}

impl Clone for Warning {
    fn clone(&self) -> Self {
        Self {
            kind: self.kind,
            name: self.name.clone(),
            raised: self.is_raised().into(),
            assigned: self.assigned.load(Relaxed).into(),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.kind() {
            WarningKind::UnknownQuery => write!(f, "`{name}` is unknown, and reads 0"),
            WarningKind::Unset => write!(f, "`{name}` is read before it is set, and gives 0"),
            WarningKind::Unsupplied => {
                write!(f, "`{name}` is not supplied by the host, and reads 0")
            }
            WarningKind::NoHost => {
                write!(
                    f,
                    "`{name}` is a function, but no host answered it, so it reads its default"
                )
            }
            WarningKind::BudgetSpent => f.write_str("an evaluation ran out of budget, and gave 0"),
            WarningKind::TooLarge => {
                f.write_str("an evaluation passed the limit on an entity's structs, and gave 0")
            }
            WarningKind::OutputsDropped => {
                f.write_str("a program was given too little room for its outputs, and dropped some")
            }
            WarningKind::ForeignProgram => {
                f.write_str("a program was run on another compiler's state, and gave 0")
            }
        }
    }
}
