//! Many entities, updated together in SIMD lanes.

mod cast;
mod herd;
mod matrices;
mod member_mut;
mod motion;
mod pose;
mod schedule;
mod spheres;
mod transfer;
mod unread;
mod update;

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bedrock_json::Diagnostic;
use bedrock_query_api::Query;
use rustc_hash::FxHashMap;

use self::cast::Candidate;
pub use self::cast::Cast;
pub use self::herd::{GeometryBuffer, Herd, HerdMut};
pub use self::member_mut::MemberMut;
use super::member::Member;
use crate::{Effect, Emitter, Frame, Instance, Rig, Snapshot, codes};

/// The entities in one batch.
const WIDTH: usize = 32;

/// Many entities of any rigs. Each gets exactly the bits that it would get as an [`Instance`], on
/// any CPU and any number of threads, in a fraction of the time.
///
/// ```
/// use blockrig::{Crowd, demo, query};
///
/// let rig = demo::pack().rig(demo::ENTITY)?;
/// let mut crowd = Crowd::new();
/// let dinos: Vec<_> = (0..100).map(|_| crowd.spawn(&rig)).collect();
///
/// crowd.set_column(query::IS_MOVING, &[1.0; 100])?;
/// crowd.member_mut(dinos[7])?.start_action("roar", 48.0);
/// crowd.update(1.0 / 60.0)?;
///
/// assert!(crowd.frame(dinos[7])?.matrix("jaw").is_some());
/// for buffer in crowd.buffers() {
///     assert_eq!(buffer.matrices().len(), 100 * buffer.geometry().bones().len());
/// }
/// # Ok::<(), blockrig::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Crowd {
    id: CrowdId,
    herds: Vec<Herd>,
    /// By the address of the rig, which its herd keeps alive.
    herd_of: FxHashMap<usize, usize>,
    /// By [`Member::index`].
    slots: Vec<Slot>,
    free_slots: Vec<u32>,
    /// How many have ever joined.
    serial: u64,
    /// The working memory of a cast.
    candidates: Vec<Candidate>,
}

/// Tells the members of one crowd from those of another.
#[derive(Clone, Copy, Debug)]
struct CrowdId(u32);

impl Default for CrowdId {
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// That of the member here, from 1; or 0 if the slot is free.
    serial: u64,
    herd: u32,
    row: u32,
}

impl Crowd {
    /// An empty crowd.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many members it has.
    pub fn len(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One more than the highest [`Member::index`] given so far: the length of a column, and of a
    /// slice of states. Only [`shrink_to_fit`](Self::shrink_to_fit) lowers it.
    pub fn column_len(&self) -> usize {
        self.slots.len()
    }

    /// Adds a new entity. Its seed is the number of those that joined before it, so that each draws
    /// random numbers of its own.
    pub fn spawn(&mut self, rig: &Rig) -> Member {
        let (seed, member) = (self.serial, self.join(rig, None));
        let slot = self.slots[member.index()];
        self.herds[slot.herd as usize].member_mut(slot.row as usize).set_seed(seed);
        member
    }

    /// Adds a copy of an instance, which plays on from where that is.
    pub fn insert(&mut self, instance: &Instance) -> Member {
        self.join(instance.rig(), Some(instance))
    }

    fn join(&mut self, rig: &Rig, original: Option<&Instance>) -> Member {
        let index = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(Slot::default());
            self.slots.len() as u32 - 1
        });
        self.serial += 1;
        let member = Member { index, crowd: self.id.0, serial: self.serial };
        self.join_herd(member, rig, original);
        member
    }

    fn join_herd(&mut self, member: Member, rig: &Rig, original: Option<&Instance>) {
        let herd = self.herd_of.get(&rig.address()).copied().unwrap_or_else(|| self.add_herd(rig));
        let row = self.herds[herd].push(member, original) as u32;
        self.slots[member.index()] = Slot { serial: member.serial, herd: herd as u32, row };
    }

    fn leave_herd(&mut self, Slot { herd, row, .. }: Slot) {
        if let Some(moved) = self.herds[herd as usize].swap_remove(row as usize) {
            self.slots[moved.index()].row = row;
        }
    }

    /// An empty herd gives up its place, so that rigs which come and go are not kept for ever.
    fn add_herd(&mut self, rig: &Rig) -> usize {
        let position = match self.herds.iter().position(|herd| herd.members().is_empty()) {
            Some(vacant) => {
                self.herd_of.remove(&self.herds[vacant].rig().address());
                self.herds[vacant] = Herd::new(rig);
                vacant
            }
            None => {
                self.herds.push(Herd::new(rig));
                self.herds.len() - 1
            }
        };
        self.herd_of.insert(rig.address(), position);
        position
    }

    /// Removes a member. The last of its herd moves into its row; no handle or index changes.
    ///
    /// Like every call that takes a member, it fails if that has been removed.
    pub fn remove(&mut self, member: Member) -> Result<(), Diagnostic> {
        self.leave_herd(self.slot(member)?);
        self.slots[member.index()] = Slot::default();
        self.free_slots.push(member.index);
        Ok(())
    }

    /// Whether a member is still here.
    pub fn contains(&self, member: Member) -> bool {
        self.find(member).is_some()
    }

    #[inline]
    fn find(&self, member: Member) -> Option<Slot> {
        let slot = *self.slots.get(member.index())?;
        (slot.serial == member.serial && member.crowd == self.id.0).then_some(slot)
    }

    #[inline]
    fn slot(&self, member: Member) -> Result<Slot, Diagnostic> {
        self.find(member)
            .ok_or_else(|| Diagnostic::new(codes::BAD_ARGUMENT, "this member is not in the crowd"))
    }

    /// The members: by herd, then by row.
    pub fn members(&self) -> impl Iterator<Item = Member> + Clone {
        self.herds.iter().flat_map(Herd::members).copied()
    }

    /// What the last update gave each member, in the same order.
    pub fn frames(&self) -> impl Iterator<Item = (Member, Frame<'_>)> {
        self.members().zip(self.herds.iter().flat_map(Herd::frames))
    }

    /// A member, to give inputs to.
    #[inline]
    pub fn member_mut(&mut self, member: Member) -> Result<MemberMut<'_>, Diagnostic> {
        let slot = self.slot(member)?;
        Ok(self.herds[slot.herd as usize].member_mut(slot.row as usize))
    }

    /// What the last update gave a member.
    #[inline]
    pub fn frame(&self, member: Member) -> Result<Frame<'_>, Diagnostic> {
        let slot = self.slot(member)?;
        Ok(self.herds[slot.herd as usize].frame(slot.row as usize))
    }

    /// All that a member is doing, to restore in an instance or in any crowd's member.
    pub fn save(&self, member: Member) -> Result<Snapshot, Diagnostic> {
        let slot = self.slot(member)?;
        Ok(self.herds[slot.herd as usize].save(slot.row as usize))
    }

    /// Supplies a query to every member, from `values[member.index()]`. A number that is not finite
    /// is 0. [`HerdMut::set_column`] is faster still.
    ///
    /// It fails, changing nothing, unless there are [`column_len`](Self::column_len) values. A custom
    /// query goes to the members whose packs were loaded with its registry, and fails if there are
    /// only others.
    pub fn set_column(&mut self, query: Query, values: &[f32]) -> Result<(), Diagnostic> {
        check_length("values", values.len(), self.column_len())?;
        self.supply(query, |_| true, |member| values[member.index()])
    }

    /// Supplies a query to every member whose rig reads it, from a function that is not called for the
    /// others. It fails for a custom query as [`set_column`](Self::set_column) does.
    pub fn set_by(
        &mut self,
        query: Query,
        value_of: impl Fn(Member) -> f32,
    ) -> Result<(), Diagnostic> {
        self.supply(query, |rig| rig.reads(query), value_of)
    }

    fn supply(
        &mut self,
        query: Query,
        is_wanted: impl Fn(&Rig) -> bool,
        value_of: impl Fn(Member) -> f32,
    ) -> Result<(), Diagnostic> {
        let has_query = |herd: &Herd| herd.rig.queries().contains(query);
        let occupied = || self.herds.iter().filter(|herd| !herd.members.is_empty());
        if occupied().next().is_some() && !occupied().any(has_query) {
            return Err(Diagnostic::new(
                codes::BAD_ARGUMENT,
                "the query belongs to another registry",
            ));
        }
        for herd in &mut self.herds {
            if has_query(herd) && is_wanted(&herd.rig) {
                herd.gather_column(query, &value_of)?;
            }
        }
        Ok(())
    }

    /// The members of each rig, in the order in which the rigs joined. A new rig takes the place of
    /// a herd that has become empty.
    pub fn herds(&self) -> &[Herd] {
        &self.herds
    }

    /// The same, to give inputs by column.
    pub fn herds_mut(&mut self) -> impl ExactSizeIterator<Item = HerdMut<'_>> {
        self.herds.iter_mut().map(HerdMut)
    }

    /// The matrices of the last update, in one buffer for each geometry of each rig. Those that no
    /// member was posed with are left out.
    pub fn buffers(&self) -> impl Iterator<Item = GeometryBuffer<'_>> {
        self.herds.iter().flat_map(Herd::buffers)
    }

    /// The effects of the last update: by herd, then by row, then in firing order.
    pub fn effects(&self) -> impl Iterator<Item = (Member, Effect<'_>)> {
        self.herds.iter().flat_map(Herd::effects)
    }

    /// The emitters that ended in the last update, as in [`Frame::stopped_emitters`].
    pub fn stopped_emitters(&self) -> impl Iterator<Item = (Member, Emitter)> {
        self.herds.iter().flat_map(Herd::stopped_emitters)
    }

    /// Pins the instruction set of the present members, so that tests can try each.
    #[doc(hidden)]
    pub fn set_simd_level(&mut self, level: molang::internal::Level) {
        self.herds
            .iter_mut()
            .flat_map(|herd| &mut herd.batches)
            .for_each(|batch| batch.state.set_simd_level(level));
    }
}

fn check_length(what: &str, given: usize, wanted: usize) -> Result<(), Diagnostic> {
    if given == wanted {
        return Ok(());
    }
    Err(Diagnostic::new(
        codes::BAD_ARGUMENT,
        format!("there must be {wanted} {what}, but there are {given}"),
    ))
}
