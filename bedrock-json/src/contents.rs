//! What a document owns, and its nodes point into.

use crate::source::Source;
use crate::tape::Tape;

#[derive(Clone)]
pub(crate) struct Contents {
    pub source: Source,
    pub tape: Tape,
}
