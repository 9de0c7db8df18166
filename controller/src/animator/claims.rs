//! Who writes which property.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics, quoted};
use molang::internal::OwnerId;
use rustc_hash::FxHashMap;

use super::{TargetId, codes};

/// Gives each property at most one writer: the newest. Writers that may animate the same target
/// share one of these, and each must always be handed the one that it was played with, or a clone.
#[derive(Clone, Debug, Default)]
pub struct Claims {
    /// A clone keeps it, so that claims can be rolled back together with their animators.
    pub(super) id: OwnerId,
    positions: FxHashMap<(TargetId, usize), usize>,
    holders: Vec<Option<Writer>>,
    /// Positions in `holders` to use again.
    free: Vec<usize>,
    revocations: u64,
    warnings: Diagnostics,
}

#[derive(Clone, Debug)]
pub(super) struct Writer {
    id: OwnerId,
    name: Arc<str>,
}

impl Writer {
    pub fn new(name: &Arc<str>) -> Self {
        Self { id: OwnerId::unique(), name: name.clone() }
    }
}

impl Claims {
    /// With nothing claimed.
    pub fn new() -> Self {
        Self::default()
    }

    /// A warning for each property that was taken from its writer. They are logged too.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// Gives those warnings and forgets them, so that they do not pile up.
    pub fn take_warnings(&mut self) -> Diagnostics {
        std::mem::take(&mut self.warnings)
    }

    /// Claims a property for a writer, and returns the claim's index in `holders`.
    pub(super) fn claim(&mut self, writer: &Writer, key: (TargetId, usize), path: &str) -> usize {
        let claim = *self.positions.entry(key).or_insert_with(|| {
            self.free.pop().unwrap_or_else(|| {
                self.holders.push(None);
                // This room lets `release` run without allocating.
                self.free.reserve(self.holders.len());
                self.holders.len() - 1
            })
        });
        if let Some(old) = self.holders[claim].replace(writer.clone())
            && old.id != writer.id
        {
            let [new, path, old] = [&*writer.name, path, &*old.name].map(quoted);
            let warning =
                Diagnostic::new(codes::CLAIM_TAKEN, format!("{new} takes {path} from {old}"));
            log::warn!("{warning}");
            self.warnings.push(warning);
            self.revocations += 1;
        }
        claim
    }

    /// How many claims have been taken over or released. While this stays the same, a writer still
    /// holds all of its claims and need not check each.
    #[inline]
    pub(super) fn revocations(&self) -> u64 {
        self.revocations
    }

    #[inline]
    pub(super) fn holds(&self, writer: &Writer, claim: usize) -> bool {
        matches!(self.holders.get(claim), Some(Some(holder)) if holder.id == writer.id)
    }

    pub(super) fn release(&mut self, writer: &Writer, key: (TargetId, usize)) {
        if let Some(&claim) = self.positions.get(&key)
            && self.holds(writer, claim)
        {
            self.positions.remove(&key);
            self.holders[claim] = None;
            self.free.push(claim);
            self.revocations += 1;
        }
    }
}
