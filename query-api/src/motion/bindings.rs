//! From what motion derives to the slots of one compiler.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use molang::internal::{Scope, SlotCell};
use molang::{Compiler, Error, Part, Program, Slot};

use super::gait::FLAGS;
use super::outputs::{OUTPUTS, Output, READINGS};
use super::script::{Script, number_program};
use super::{BodyRule, MotionRule};

/// A [`MotionRule`], compiled for the states of one [`Compiler`]. All its entities can share one.
///
/// It may be made before or after the programs. Only the names that some program reads are derived,
/// and a program that is compiled later has its names from the next update on.
pub struct MotionBindings {
    pub(super) body: BodyRule,
    pub(super) script: Option<Script>,
    pub(super) flags: Program,
    pub(super) readings: Box<[Program]>,
    pub(super) is_alive: Slot,
    pub(super) is_on_ground: Slot,
    pub(super) is_in_water: Slot,
    scope: Arc<Scope>,
    /// For each of [`OUTPUTS`], the slot of its name and that under its axis.
    slots: [[SlotCell; 2]; OUTPUTS.len()],
    /// A bit for each of them that a program reads.
    read: AtomicU64,
    /// The edition of the scope that `read` is up to date with.
    edition: AtomicU32,
}

/// An output that some program reads.
pub(super) struct BoundOutput {
    pub output: Output,
    pub slot: Slot,
    /// For one axis of a query, the slot that holds what the host supplies for all three.
    pub unkeyed: Option<Slot>,
}

impl MotionBindings {
    /// Bindings for a compiler in whose environment a catalog was [declared](crate::Catalog::declare).
    /// The queries that ticks depend on, such as `is_riding`, count as read from now on.
    ///
    /// It fails if an output of the rule is not a name, or if the compiler has no room.
    pub fn new(compiler: &mut Compiler, rule: &MotionRule) -> Result<Self, Error> {
        const { assert!(OUTPUTS.len() <= 64, "each output has a bit") };
        let flags = FLAGS.into_iter().map(molang::parse).collect::<Result<Vec<_>, _>>()?;
        let readings = READINGS.iter().map(|text| number_program(compiler, text));
        let readings = readings.collect::<Result<_, _>>()?;
        let scope = compiler.scope().clone();
        Ok(Self {
            body: rule.body,
            script: Script::new(rule, compiler)?,
            flags: compiler.compile_parts(&Vec::from_iter(flags.iter().map(Part::Condition)))?,
            readings,
            is_alive: scope.reserve("query.is_alive")?,
            is_on_ground: scope.reserve("query.is_on_ground")?,
            is_in_water: scope.reserve("query.is_in_water")?,
            scope,
            slots: std::array::from_fn(|_| Default::default()),
            read: AtomicU64::new(0),
            edition: AtomicU32::new(0),
        })
    }

    #[inline(always)]
    pub(super) fn outputs(&self) -> impl Iterator<Item = BoundOutput> {
        if self.edition.load(Acquire) < self.scope.edition() {
            self.find_read_outputs();
        }
        let mut bits = self.read.load(Acquire);
        std::iter::from_fn(move || {
            let index = bits.trailing_zeros() as usize;
            bits &= bits.wrapping_sub(1);
            let [plain, keyed] = self.slots.get(index)?;
            let (plain, keyed) = (plain.get(self.is_alive)?, keyed.get(self.is_alive));
            let (output, slot) = (OUTPUTS[index].1, keyed.unwrap_or(plain));
            Some(BoundOutput { output, slot, unkeyed: keyed.and(Some(plain)) })
        })
    }

    #[cold]
    fn find_read_outputs(&self) {
        let edition = self.scope.edition();
        for (index, (&(name, output), [plain, keyed])) in
            OUTPUTS.iter().zip(&self.slots).enumerate()
        {
            let Some(slot) = self.scope.slot_if_read(name, None) else { continue };
            if let Some(axis) = output.axis() {
                let key = Some((axis as f32).into());
                let Some(slot) = self.scope.slot_if_read(name, key) else { continue };
                keyed.set(slot);
            }
            plain.set(slot);
            self.read.fetch_or(1 << index, Release);
        }
        self.edition.fetch_max(edition, Release);
    }
}

impl fmt::Debug for MotionBindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MotionBindings").field("body", &self.body).finish_non_exhaustive()
    }
}
