//! Bounds the work and memory that a pack can ask for. `docs/limits.md` has the units.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use bedrock_json::codes::LIMIT;
use bedrock_json::internal::SuggestionBudget;
use bedrock_json::{Diagnostic, Node};
use rustc_hash::FxHashMap;

use crate::files::layout::has_extension;

/// The weight of all a pack's files.
const MAX_READING: usize = 12 << 20;
/// The work of resolving all a pack's geometries and linking all its entities.
const MAX_LINKING: usize = 8 << 20;
/// The searches for similar names in a pack may cost as much as those of this many definitions.
pub(crate) const SEARCHING_SCALE: usize = 32;
/// The weight of one file.
const MAX_FILE_WEIGHT: usize = 2 << 20;
/// The longest key, `name` or `identifier`. Every diagnostic about a definition copies its name.
const MAX_NAME_BYTES: usize = 512;
/// What making one diagnostic costs.
pub(crate) const DIAGNOSTIC: usize = 8;

/// An amount of work. Once it is overdrawn it gives nothing more.
#[derive(Debug)]
pub(crate) struct Budget(AtomicUsize);

impl Budget {
    /// Whether there was enough left.
    pub fn spend(&self, units: usize) -> bool {
        let left = self.0.try_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(units)));
        left.is_ok_and(|left| left > units)
    }
}

/// The budgets of one pack.
#[derive(Debug)]
pub(crate) struct Budgets {
    pub reading: Budget,
    pub linking: Budget,
    pub searching: SuggestionBudget,
    /// How many times the usual limits it has.
    pub scale: usize,
    /// What each entity and attachment has been charged, so that to load one again is free.
    paid: Mutex<FxHashMap<Box<str>, usize>>,
}

impl Budgets {
    pub fn new(scale: usize) -> Self {
        let budget = |units: usize| Budget(units.saturating_mul(scale).into());
        Self {
            reading: budget(MAX_READING),
            linking: budget(MAX_LINKING),
            searching: SuggestionBudget::new(SEARCHING_SCALE.saturating_mul(scale)),
            scale,
            paid: Mutex::default(),
        }
    }

    /// Pays for a file to be read, and gives its weight.
    pub fn pay_for_file(&self, root: Node<'_>) -> Result<usize, Diagnostic> {
        self.admit(root, |weight| self.reading.spend(weight))
    }

    /// Pays for a file that is read for an attachment, unless that has paid for it before.
    pub fn pay_for_attachment_file(&self, id: &str, root: Node<'_>) -> Result<(), Diagnostic> {
        let key = format!("{id} {}", root.place().source().name());
        self.admit(root, |weight| self.pay_once(&self.reading, &key, weight)).map(drop)
    }

    /// Pays for the diagnostics of an attachment, which copies those of each file that it uses.
    pub fn pay_for_attachment_diagnostics(&self, id: &str, count: usize) {
        self.pay_once(&self.reading, id, count * DIAGNOSTIC);
    }

    /// Pays for what the entity of `file` has cost so far, and says whether there was enough.
    pub fn pay_for_entity(&self, file: &str, cost: usize) -> bool {
        self.pay_once(&self.linking, file, cost)
    }

    fn admit(&self, root: Node<'_>, pay: impl FnOnce(usize) -> bool) -> Result<usize, Diagnostic> {
        let weight = weigh_file(root)?;
        if !pay(weight) {
            return Err(root.diagnostic(LIMIT, "the pack is too large to read this file too"));
        }
        if weight > MAX_FILE_WEIGHT.saturating_mul(self.scale) {
            return Err(root.diagnostic(LIMIT, "the file holds too much").with_hint("split it"));
        }
        Ok(weight)
    }

    /// Pays the part of `cost` that has not yet been paid under `key`.
    fn pay_once(&self, budget: &Budget, key: &str, cost: usize) -> bool {
        let mut all = self.paid.lock().unwrap_or_else(PoisonError::into_inner);
        let paid = all.get(key).copied().unwrap_or(0);
        let is_paid = cost <= paid || budget.spend(cost - paid);
        match all.get_mut(key) {
            Some(paid) if is_paid => *paid = cost.max(*paid),
            None if is_paid => drop(all.insert(key.into(), cost)),
            _ => {}
        }
        is_paid
    }
}

/// The textures of a project are not weighed: they are long strings that cost little.
fn weigh_file(root: Node<'_>) -> Result<usize, Diagnostic> {
    if !has_extension(root.place().source().name(), &["bbmodel"]) {
        return weigh(root);
    }
    root.members().filter(|part| part.name != "textures").map(|part| weigh(part.value)).sum()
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
        let [all, new] = [self, &Self::new(self.scale)].map(|budgets| {
            [
                budgets.reading.0.load(Relaxed),
                budgets.linking.0.load(Relaxed),
                budgets.searching.left(),
            ]
        });
        std::array::from_fn(|index| 1.0 - all[index] as f64 / new[index] as f64)
    }
}
