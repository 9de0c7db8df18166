//! Bounds the work and memory that a pack can ask for. `docs/limits.md` has the units.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use bedrock_json::codes::LIMIT;
use bedrock_json::internal::SuggestionBudget;
use bedrock_json::{Diagnostic, Node, quoted};
use rustc_hash::FxHashMap;

use crate::files::layout::has_extension;
use crate::footprint;

/// The footprint of all a pack's files, in bytes.
const MAX_READING: usize = 512 << 20;
/// The work of resolving all a pack's geometries and linking all its entities, however small it is.
const BASE_LINKING: usize = 12 << 20;
/// The footprint that allows one more unit of that work.
const BYTES_PER_WORK: usize = 64;
/// The memory of the merged timelines of all a pack's entities.
pub(crate) const MERGED_BYTES: usize = 128 << 20;
/// The searches for similar names in a pack may cost as much as those of this many definitions.
pub(crate) const SEARCHING_SCALE: usize = 32;
/// The weight of one file.
const MAX_FILE_WEIGHT: usize = 2 << 20;
/// The longest key, `name` or `identifier`. Every diagnostic about a definition copies its name.
const MAX_NAME_BYTES: usize = 512;
/// The footprint of a pack with no files. It stands for the time that each takes.
const PACK_BYTES: usize = 128 << 10;
/// Checking subpacks may cost as much as loading this many packs that are at the limits.
const SUBPACK_LOADS: usize = 8;
/// The most subpacks that count as one such load, however small they are.
const SUBPACKS_A_LOAD: usize = 16;
/// The footprint of a diagnostic.
pub(crate) const DIAGNOSTIC_BYTES: usize = 384;
/// The work of making one diagnostic.
pub(crate) const DIAGNOSTIC: usize = 16;

pub(crate) const SCALE_HINT: &str = "split the pack, or scale the limits up if you trust it";

/// An amount of work. Once it is overdrawn it gives nothing more.
#[derive(Debug)]
pub(crate) struct Budget(AtomicUsize);

impl Budget {
    /// Whether there was enough left.
    pub fn spend(&self, units: usize) -> bool {
        let left = self.0.try_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(units)));
        left.is_ok_and(|left| left > units)
    }

    fn grant(&self, units: usize) {
        _ = self
            .0
            .try_update(Relaxed, Relaxed, |left| (left > 0).then(|| left.saturating_add(units)));
    }
}

/// The budgets of one pack.
#[derive(Debug)]
pub(crate) struct Budgets {
    pub reading: Budget,
    pub linking: Budget,
    pub searching: SuggestionBudget,
    /// For checking each subpack with its pack, in parts of a load.
    pub subpacks: Budget,
    /// How many times the usual limits it has.
    pub scale: usize,
    /// The footprint of the files that have been read, with that of the bases'.
    brought: AtomicUsize,
    /// What each entity and attachment has been charged, so that to load one again is free.
    paid: Mutex<FxHashMap<Box<str>, usize>>,
}

impl Budgets {
    pub fn new(scale: usize) -> Self {
        let budget = |units: usize| Budget(units.saturating_mul(scale).into());
        Self {
            reading: budget(MAX_READING),
            linking: budget(BASE_LINKING),
            searching: SuggestionBudget::new(SEARCHING_SCALE.saturating_mul(scale)),
            subpacks: budget(SUBPACK_LOADS * SUBPACKS_A_LOAD + 1),
            scale,
            brought: 0.into(),
            paid: Mutex::default(),
        }
    }

    /// Pays for one of several packs to be loaded by itself. It fails once either budget is spent.
    pub fn pay_for_pack(&self, name: &str) -> Result<(), Diagnostic> {
        if self.reading.spend(PACK_BYTES) && self.linking.spend(0) {
            return Ok(());
        }
        let message =
            format!("the packs are too large together, so are not read from {} on", quoted(name));
        Err(Diagnostic::new(LIMIT, message).with_hint("give each by itself"))
    }

    /// Pays for a subpack that has been checked within budgets of its own.
    pub fn pay_for_subpack(&self, own: &Self) {
        let share = own.spent().into_iter().fold(0.0, f64::max);
        self.subpacks.spend(1.max((share * SUBPACKS_A_LOAD as f64).ceil() as usize));
    }

    /// Pays for a file to be read, and gives its weight.
    pub fn pay_for_file(&self, root: Node<'_>) -> Result<usize, Diagnostic> {
        self.admit(root, |bytes| {
            let is_paid = self.reading.spend(bytes);
            self.credit(if is_paid { bytes } else { 0 });
            is_paid
        })
    }

    /// Allows more linking, in proportion to the footprint of some files.
    pub fn credit(&self, bytes: usize) {
        self.brought.fetch_add(bytes, Relaxed);
        self.linking.grant((bytes / BYTES_PER_WORK).saturating_mul(self.scale));
    }

    pub fn brought(&self) -> usize {
        self.brought.load(Relaxed)
    }

    /// Pays for a file that is read for an attachment, unless that has paid for it before.
    pub fn pay_for_attachment_file(&self, id: &str, root: Node<'_>) -> Result<(), Diagnostic> {
        let key = format!("{id} {}", root.place().source().name());
        self.admit(root, |bytes| self.pay_once(&self.reading, &key, bytes)).map(drop)
    }

    /// Pays for the diagnostics of an attachment, which copies those of each file that it uses.
    pub fn pay_for_attachment_diagnostics(&self, id: &str, count: usize) {
        self.pay_once(&self.reading, id, count * DIAGNOSTIC_BYTES);
    }

    /// Pays for what the entity of `file` has cost so far, and says whether there was enough.
    pub fn pay_for_entity(&self, file: &str, cost: usize) -> bool {
        self.pay_once(&self.linking, file, cost)
    }

    fn admit(&self, root: Node<'_>, pay: impl FnOnce(usize) -> bool) -> Result<usize, Diagnostic> {
        // The textures of a project are long strings that cost little beyond their text.
        let is_project = has_extension(root.place().source().name(), &["bbmodel"]);
        let counts = |member: &str| !is_project || member != "textures";
        let weight = if is_project {
            let members = root.members().filter(|member| counts(member.name));
            members.map(|member| weigh(member.value)).sum::<Result<_, _>>()?
        } else {
            weigh(root)?
        };
        if weight > MAX_FILE_WEIGHT.saturating_mul(self.scale) {
            // Its error keeps its text.
            pay(root.place().source().text().len());
            return Err(root.diagnostic(LIMIT, "the file holds too much").with_hint("split it"));
        }
        if !pay(footprint::of_file(root, counts)) {
            let refusal = root.diagnostic(LIMIT, "the pack is too large to read this file too");
            return Err(refusal.with_hint(SCALE_HINT));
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

impl Budgets {
    /// The share of each budget that has been spent.
    pub fn spent(&self) -> [f64; 3] {
        let unspent = Self::new(self.scale);
        unspent.credit(self.brought());
        let [all, new] = [self, &unspent].map(|budgets| {
            [
                budgets.reading.0.load(Relaxed),
                budgets.linking.0.load(Relaxed),
                budgets.searching.left(),
            ]
        });
        std::array::from_fn(|index| 1.0 - all[index] as f64 / new[index] as f64)
    }
}
