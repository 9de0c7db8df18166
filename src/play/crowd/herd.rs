//! The members of a crowd that share a rig.

use std::fmt;
use std::ops::Deref;

use bedrock_anim::Pose;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Affine3;
use bedrock_json::Diagnostic;
use bedrock_query_api::{Query, query};
use molang::Slot;
use molang::internal::column;

use super::matrices::MatrixRows;
use super::spheres::Spheres;
use super::unread::UnreadColumns;
use super::{Member, MemberMut, WIDTH, check_length};
use crate::play::batch::EntityBatch;
use crate::play::batch::poses::OwnPoses;
use crate::play::frame::PoseSource;
use crate::play::inputs::refused;
use crate::play::update::Poser;
use crate::rig::SkeletonId;
use crate::{Effect, Emitter, Frame, Instance, Rig, Snapshot};

/// The bones of an entity's further geometries that have matrices from the start, so that growing up
/// or being sheared allocates nothing.
const SPARE_BONES: usize = 64;

/// The members of a [`Crowd`](super::Crowd) that share a rig, packed in rows with no gaps.
#[derive(Clone)]
#[doc(alias = "group", alias = "archetype")]
pub struct Herd {
    pub(super) rig: Rig,
    /// By row.
    pub(super) members: Vec<Member>,
    /// Row `r` is lane `r % WIDTH` of batch `r / WIDTH`.
    pub(super) batches: Vec<EntityBatch<WIDTH>>,
    /// For each skeleton.
    pub(super) matrices: Box<[MatrixRows]>,
    /// An entity that has not played yet.
    initial: EntityBatch<1>,
    unread: UnreadColumns,
    pub(super) spheres: Spheres,
    /// It is made when a member is first posed on demand.
    pub(super) poser: Option<Box<(Poser, OwnPoses)>>,
}

impl Herd {
    pub(super) fn new(rig: &Rig) -> Self {
        Self {
            rig: rig.clone(),
            members: Vec::new(),
            batches: Vec::new(),
            matrices: initial_matrices(rig, 0),
            initial: EntityBatch::initial(&rig.0),
            unread: UnreadColumns::default(),
            spheres: Spheres::default(),
            poser: None,
        }
    }

    /// The rig.
    pub fn rig(&self) -> &Rig {
        &self.rig
    }

    /// The members, by row.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// What the last update gave each member, by row.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame<'_>> {
        (0..self.members.len()).map(|row| self.frame(row))
    }

    /// The matrices for each geometry that some member was posed with.
    pub fn buffers(&self) -> impl Iterator<Item = GeometryBuffer<'_>> {
        let all = self.rig.0.skeleton_ids().map(|skeleton| GeometryBuffer { herd: self, skeleton });
        all.filter(|buffer| buffer.posed_rows().next().is_some())
    }

    pub(super) fn effects(&self) -> impl Iterator<Item = (Member, Effect<'_>)> {
        let rows =
            self.batches.iter().enumerate().flat_map(|(index, batch)| {
                batch.firing().iter().map(move |lane| index * WIDTH + lane)
            });
        rows.flat_map(move |row| {
            self.frame(row).effects().map(move |effect| (self.members[row], effect))
        })
    }

    pub(super) fn stopped_emitters(&self) -> impl Iterator<Item = (Member, Emitter)> {
        self.batches.iter().zip(self.members.chunks(WIDTH)).flat_map(|(batch, members)| {
            batch.output.effects.stopped().map(|(lane, emitter)| (members[lane], emitter))
        })
    }

    #[inline]
    pub(super) fn frame(&self, row: usize) -> Frame<'_> {
        Frame::new(&self.rig.0, &self.batches[row / WIDTH], self, row)
    }

    #[inline]
    pub(super) fn member_mut(&mut self, row: usize) -> MemberMut<'_> {
        self.store_unread_columns();
        self.spheres.forget(row);
        MemberMut { rig: &self.rig.0, batch: &mut self.batches[row / WIDTH], lane: row % WIDTH }
    }

    pub(super) fn save(&self, row: usize) -> Snapshot {
        self.lone_copy(row).save(&self.rig.0, 0)
    }

    pub(super) fn instance(&self, row: usize) -> Instance {
        let (batch, mut poses) = (self.lone_copy(row), OwnPoses::new(&self.rig.0));
        for (own, skeleton) in poses.0.iter_mut().zip(self.rig.0.skeleton_ids()) {
            if batch.is_posed(skeleton, 0) {
                own.matrices.copy_from_slice(self.matrices[skeleton.index()].row(row));
                // A frame shows no pose that does not fit, where the rest pose would be wrong.
                own.pose.clone_from(&Pose::default());
            }
        }
        Instance { rig: self.rig.clone(), batch, poses }
    }

    fn lone_copy(&self, row: usize) -> EntityBatch<1> {
        let mut entity = EntityBatch::<1>::new(&self.rig.0);
        entity.copy_lane(0, &self.batches[row / WIDTH], row % WIDTH);
        for (slot, value) in self.unread.row(row) {
            entity.state.write_own_column(slot, &[value]);
        }
        entity
    }

    /// Moves the unread columns into the batches, before a member or the order of the rows changes.
    #[inline]
    pub(super) fn store_unread_columns(&mut self) {
        self.unread.drain(|slot, values| {
            for (batch, values) in self.batches.iter_mut().zip(values.chunks(WIDTH)) {
                batch.state.write_own_column(slot, &padded(values));
            }
        });
    }

    /// Adds a new entity, or a copy of `original`, and gives its row.
    pub(super) fn push(&mut self, member: Member, original: Option<&Instance>) -> usize {
        self.store_unread_columns();
        let row = self.members.len();
        for (rows, skeleton) in self.matrices.iter_mut().zip(self.rig.0.skeleton_ids()) {
            rows.reserve(row + 1, posed_rows(&self.batches, skeleton));
            if let Some(original) = original.filter(|own| own.batch.is_posed(skeleton, 0)) {
                rows.put_to_use(row + 1);
                rows.row_mut(row).copy_from_slice(original.poses.matrices(skeleton, 0));
            }
        }
        if row == self.batches.len() * WIDTH {
            self.batches.push(EntityBatch::new(&self.rig.0));
        }
        self.batches[row / WIDTH].copy_lane(
            row % WIDTH,
            original.map_or(&self.initial, |original| &original.batch),
            0,
        );
        self.members.push(member);
        row
    }

    /// Gives the member that has moved into the row, if one has.
    pub(super) fn swap_remove(&mut self, row: usize) -> Option<Member> {
        self.store_unread_columns();
        let last = self.members.len() - 1;
        self.spheres.forget(row);
        self.spheres.forget(last);
        if row != last {
            // The two rows may be in one batch, so the lane goes by way of a lone entity.
            let mut moving = EntityBatch::<1>::new(&self.rig.0);
            moving.copy_lane(0, &self.batches[last / WIDTH], last % WIDTH);
            self.batches[row / WIDTH].copy_lane(row % WIDTH, &moving, 0);
            for skeleton in self.rig.0.skeleton_ids().filter(|&id| moving.is_posed(id, 0)) {
                self.matrices[skeleton.index()].copy_row(last, row);
            }
        }
        let (batch, vacant) = (&mut self.batches[last / WIDTH], last % WIDTH);
        batch.copy_lane(vacant, &self.initial, 0);
        // A new entity wears the rig's attachments, which a vacant lane need not keep.
        batch.overlays[vacant] = None;
        batch.overlaid.set(vacant, false);
        self.batches.truncate(last.div_ceil(WIDTH));
        self.members.swap_remove(row);
        self.members.get(row).copied()
    }

    /// Keeps only the memory that its members need.
    pub(super) fn shrink_to_fit(&mut self) {
        self.store_unread_columns();
        (self.unread, self.spheres, self.poser) = Default::default();
        self.members.shrink_to_fit();
        self.batches.shrink_to_fit();
        let count = self.members.len();
        let old = std::mem::replace(&mut self.matrices, initial_matrices(&self.rig, count));
        for ((rows, old), skeleton) in
            self.matrices.iter_mut().zip(old).zip(self.rig.0.skeleton_ids())
        {
            for row in posed_rows(&self.batches, skeleton) {
                rows.put_to_use(count);
                rows.row_mut(row).copy_from_slice(old.row(row));
            }
        }
    }

    /// Gives memory to each geometry that some member has just chosen.
    pub(super) fn put_chosen_geometries_to_use(&mut self) {
        for (rows, skeleton) in self.matrices.iter_mut().zip(self.rig.0.skeleton_ids()) {
            if posed_rows(&self.batches, skeleton).next().is_some() {
                rows.put_to_use(self.members.len());
            }
        }
    }

    pub(super) fn gather_column(
        &mut self,
        query: Query,
        value_of: impl Fn(Member) -> f32,
    ) -> Result<(), Diagnostic> {
        if let Some(slot) = self.unread_slot(query)? {
            self.unread
                .replace(query, slot)
                .extend(self.members.iter().map(|&member| value_of(member)));
            return Ok(());
        }
        self.write_columns(query, |_, members| {
            column(|lane| members.get(lane).map_or(0.0, |&member| value_of(member)))
        })
    }

    /// The slot of a query that no update of this herd looks at.
    #[inline]
    fn unread_slot(&self, query: Query) -> Result<Option<Slot>, Diagnostic> {
        // A supplied action must stop the timers, whether or not it is read.
        if query == query::ACTION || self.rig.reads(query) {
            return Ok(None);
        }
        self.rig.0.bindings.slot_to_write(query).map(Some).map_err(refused)
    }

    /// `values` is given the first row of a batch, and its members.
    #[inline]
    fn write_columns(
        &mut self,
        query: Query,
        values: impl Fn(usize, &[Member]) -> [f32; WIDTH],
    ) -> Result<(), Diagnostic> {
        let slot = self.rig.0.bindings.slot_to_write(query).map_err(refused)?;
        self.unread.remove(query);
        for (index, (batch, members)) in
            self.batches.iter_mut().zip(self.members.chunks(WIDTH)).enumerate()
        {
            if query == query::ACTION {
                (0..WIDTH).for_each(|lane| batch.cancel_timer_of(query, lane));
            }
            batch.state.write_own_column(slot, &values(index * WIDTH, members));
        }
        Ok(())
    }
}

/// For each skeleton, with room for `count` rows in those that are in use from the start.
fn initial_matrices(rig: &Rig, count: usize) -> Box<[MatrixRows]> {
    let mut matrices: Box<[_]> =
        rig.geometries().map(|geometry| MatrixRows::new(geometry.bones().len())).collect();
    let own = rig.0.own_skeleton_ids().count();
    let mut further_bones = 0;
    for (index, (rows, geometry)) in matrices.iter_mut().zip(rig.geometries()).enumerate() {
        further_bones += if index == 0 { 0 } else { geometry.bones().len() };
        // Every member wears the attachments, whose geometries follow the entity's own.
        if further_bones <= SPARE_BONES || index >= own {
            rows.put_to_use(count);
        }
    }
    matrices
}

impl PoseSource for Herd {
    fn matrices(&self, skeleton: SkeletonId, row: usize) -> &[Affine3] {
        self.matrices[skeleton.index()].row(row)
    }

    fn pose(&self, _: SkeletonId) -> Option<&Pose> {
        None
    }

    fn unread_value(&self, name: &str, row: usize) -> Option<f32> {
        // The catalog also finds a bare word, which is no Molang name.
        self.unread.get(self.rig.queries().find(name).filter(|_| name.contains('.'))?, row)
    }
}

/// A [`Herd`], to give inputs by column.
#[derive(Debug)]
pub struct HerdMut<'a>(pub(super) &'a mut Herd);

impl HerdMut<'_> {
    /// Supplies a query to every member, from one value for each row. A number that is not finite is 0.
    ///
    /// It fails, changing nothing, if the lengths differ, or for a custom query of a registry that
    /// the rig's pack was not loaded with.
    pub fn set_column(&mut self, query: Query, values: &[f32]) -> Result<(), Diagnostic> {
        check_length("values", values.len(), self.members.len())?;
        if let Some(slot) = self.0.unread_slot(query)? {
            self.0.unread.replace(query, slot).extend_from_slice(values);
            return Ok(());
        }
        self.0.write_columns(query, |first, _| padded(&values[first..]))
    }
}

/// The first values of a slice, with zeros after its end.
#[inline]
fn padded(values: &[f32]) -> [f32; WIDTH] {
    values.first_chunk().copied().unwrap_or_else(|| {
        let mut last = [0.0; WIDTH];
        last[..values.len()].copy_from_slice(values);
        last
    })
}

impl Deref for HerdMut<'_> {
    type Target = Herd;

    fn deref(&self) -> &Herd {
        self.0
    }
}

/// The model matrices of one herd for one geometry, in one piece.
#[derive(Clone, Copy, Debug)]
pub struct GeometryBuffer<'a> {
    herd: &'a Herd,
    skeleton: SkeletonId,
}

impl<'a> GeometryBuffer<'a> {
    /// The herd, whose members are the rows.
    pub fn herd(&self) -> &'a Herd {
        self.herd
    }

    /// The geometry.
    pub fn geometry(&self) -> &'a Geometry {
        self.herd.rig.0.skeleton(self.skeleton).geometry()
    }

    /// All the geometry's bones for each row in turn. Only the [`posed_rows`](Self::posed_rows) are
    /// up to date.
    pub fn matrices(&self) -> &'a [Affine3] {
        self.herd.matrices[self.skeleton.index()].rows(self.herd.members.len())
    }

    /// The same for a GPU: 48 bytes a bone, which are the X, Y and Z axes and then the translation,
    /// each three `f32`.
    pub fn bytes(&self) -> &'a [u8] {
        bytemuck::cast_slice(self.matrices())
    }

    /// The rows that are seen and drawn with this geometry. One that shows a [skin](MemberMut::set_skin)
    /// in its place is not among them: its matrices are in its [`Frame`], as are those of what it has
    /// [put on](MemberMut::put_on).
    pub fn posed_rows(&self) -> impl Iterator<Item = usize> + use<'a> {
        let batches = &self.herd.batches;
        posed_rows(batches, self.skeleton)
            .filter(|row| !batches[row / WIDTH].output.undrawn.contains(row % WIDTH))
    }
}

fn posed_rows(batches: &[EntityBatch<WIDTH>], skeleton: SkeletonId) -> impl Iterator<Item = usize> {
    batches.iter().enumerate().flat_map(move |(index, batch)| {
        batch.output.posed[skeleton.index()].iter().map(move |lane| index * WIDTH + lane)
    })
}

impl fmt::Debug for Herd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Herd")
            .field("rig", &self.rig)
            .field("members", &self.members.len())
            .finish_non_exhaustive()
    }
}
