//! Bounds the work and memory that a pack can ask for. `docs/limits.md` has the units.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Node};
use rustc_hash::FxHashMap;

/// The weight of all a pack's files.
const MAX_READING: usize = 12 << 20;
/// The work of resolving all a pack's geometries and linking all its entities.
const MAX_LINKING: usize = 8 << 20;
/// The bytes compared in all the searches for similar names.
const MAX_SEARCHING: usize = 128 << 20;
/// The weight of one file.
const MAX_FILE_WEIGHT: usize = 2 << 20;
/// The longest key, `name` or `identifier`. Every finding about a definition copies its name.
const MAX_NAME_BYTES: usize = 512;
/// What making one finding costs.
pub(crate) const FINDING: usize = 8;

/// An amount of work. Once it is overdrawn it gives nothing more.
#[derive(Debug)]
pub(crate) struct Budget(AtomicUsize);

impl Budget {
    /// Whether there was enough left.
    pub fn spend(&self, units: usize) -> bool {
        let left = self.0.try_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(units)));
        left.is_ok_and(|left| left > units)
    }

    /// As many of the `known` names as it can pay to compare with `name`.
    pub fn candidates<'k>(
        &self,
        name: &str,
        known: impl Iterator<Item = &'k str>,
    ) -> impl Iterator<Item = &'k str> {
        let length = name.len();
        // Only names of about one length have their edit distance worked out.
        let cost =
            move |other: usize| if length.abs_diff(other) <= 4 { length * other } else { other };
        known.take_while(move |other| self.spend(32 + cost(other.len())))
    }
}

/// The budgets of one pack.
#[derive(Debug)]
pub(crate) struct Budgets {
    pub reading: Budget,
    pub linking: Budget,
    pub searching: Budget,
    /// How many times the usual limits it has.
    pub scale: usize,
    /// By the entity's file, so that to link one again is free.
    paid: Mutex<FxHashMap<Box<str>, usize>>,
}

impl Budgets {
    pub fn new(scale: usize) -> Self {
        let [reading, linking, searching] = [MAX_READING, MAX_LINKING, MAX_SEARCHING]
            .map(|units| Budget(units.saturating_mul(scale).into()));
        Self { reading, linking, searching, scale, paid: Mutex::default() }
    }

    /// Pays for a file to be read, and gives its weight.
    pub fn pay_for_file(&self, root: Node<'_>) -> Result<usize, Diagnostic> {
        self.pay_for_weight(root, weigh(root)?)
    }

    /// The same, for a file that has been weighed.
    pub fn pay_for_weight(&self, root: Node<'_>, weight: usize) -> Result<usize, Diagnostic> {
        if !self.reading.spend(weight) {
            return Err(root.diagnostic(LIMIT, "the pack is too large to read this file too"));
        }
        if weight > MAX_FILE_WEIGHT.saturating_mul(self.scale) {
            return Err(root.diagnostic(LIMIT, "the file holds too much").with_hint("split it"));
        }
        Ok(weight)
    }

    /// Pays for what the entity of `file` has cost so far, and says whether there was enough.
    pub fn pay_for_entity(&self, file: &str, cost: usize) -> bool {
        let mut all = self.paid.lock().unwrap_or_else(PoisonError::into_inner);
        let paid = all.get(file).copied().unwrap_or(0);
        let is_paid = cost <= paid || self.linking.spend(cost - paid);
        match all.get_mut(file) {
            Some(paid) if is_paid => *paid = cost.max(*paid),
            None if is_paid => drop(all.insert(file.into(), cost)),
            _ => {}
        }
        is_paid
    }
}

/// One for each value, for each byte of a string, and for every eight bytes of a key.
pub(crate) fn weigh(node: Node<'_>) -> Result<usize, Diagnostic> {
    let mut weight = 1 + node.as_str().map_or(0, str::len);
    for item in node.items() {
        weight += weigh(item)?;
    }
    for member in node.members() {
        let given = member.value.as_str().filter(|_| ["name", "identifier"].contains(&member.name));
        if given.unwrap_or(member.name).len() > MAX_NAME_BYTES {
            let message = format!("a name is longer than {MAX_NAME_BYTES} bytes");
            return Err(member.key.diagnostic(LIMIT, message));
        }
        weight += member.name.len() / 8 + weigh(member.value)?;
    }
    Ok(weight)
}

#[cfg(all(test, feature = "fs"))]
impl Budgets {
    /// The share of each budget that has been spent.
    pub fn spent(&self) -> [f64; 3] {
        let Self { reading, linking, searching, .. } = self;
        let all = [(reading, MAX_READING), (linking, MAX_LINKING), (searching, MAX_SEARCHING)];
        all.map(|(budget, whole)| 1.0 - budget.0.load(Relaxed) as f64 / whole as f64)
    }
}
