//! Reading and changing the pose of one entity directly.

use bedrock_json::Diagnostic;
use fearless_simd::{Level, dispatch};
use glam::Vec3;
use molang::Lanes;
use molang::internal::finite;

use super::layout::column_at;
use super::mask::{BlendMode, ChannelMask, blend, stacked};
use super::planes::Pose;
use crate::channel::Channel;
use crate::codes;
use crate::geometry::BoneId;

impl Pose {
    /// One channel of a bone. A bone that the skeleton lacks is at rest.
    #[inline]
    pub fn get(&self, bone: BoneId, channel: Channel) -> Vec3 {
        self.channel_in(0, bone, channel)
    }

    /// One channel of a bone, or `None` if the skeleton lacks it.
    #[inline]
    pub fn try_get(&self, bone: BoneId, channel: Channel) -> Option<Vec3> {
        self.has_bone(bone).then(|| self.get_at(bone.index(), channel))
    }

    /// Sets one channel of a bone, in the signs of the files. A number that is not finite is 0.
    ///
    /// # Errors
    /// If the skeleton lacks the bone.
    #[inline]
    pub fn set(&mut self, bone: BoneId, channel: Channel, value: Vec3) -> Result<(), Diagnostic> {
        if !self.has_bone(bone) {
            return Err(foreign_bone(bone));
        }
        self.set_at(bone.index(), channel, value);
        Ok(())
    }

    /// As [`get`](Self::get), for the index of one of the skeleton's bones.
    #[inline]
    #[doc(hidden)]
    pub fn get_at(&self, bone: usize, channel: Channel) -> Vec3 {
        debug_assert!(bone < self.bone_count());
        self.channel_at(0, bone, channel)
    }

    /// As [`set`](Self::set), for the index of one of the skeleton's bones.
    #[inline]
    #[doc(hidden)]
    pub fn set_at(&mut self, bone: usize, channel: Channel, value: Vec3) {
        let bones = self.bone_count();
        debug_assert!(bone < bones);
        for axis in 0..3 {
            self.columns[column_at(bones, bone, channel, axis)] = [finite(value[axis])];
        }
    }

    /// Whether the rotation of the bone at an index is taken in entity space.
    #[doc(hidden)]
    pub fn is_in_entity_space(&self, bone: usize) -> bool {
        let found = self.entity_space.binary_search_by_key(&bone, |(id, _)| id.index());
        found.is_ok_and(|position| self.entity_space[position].1.any())
    }

    /// Takes the rotation of the bone at an index in entity space, or else in its parent's.
    #[inline]
    #[doc(hidden)]
    pub fn set_in_entity_space(&mut self, bone: usize, is_in_entity_space: bool) {
        if is_in_entity_space {
            self.take_in_entity_space(self.bones[bone], Lanes::first(1));
        } else if let Ok(at) = self.entity_space.binary_search_by_key(&bone, |(id, _)| id.index()) {
            self.entity_space.remove(at);
        }
    }

    /// Makes room for every bone to be in entity space, so that no later update allocates.
    #[doc(hidden)]
    pub fn reserve_entity_space(&mut self) {
        self.entity_space.reserve_exact(self.bone_count() - self.entity_space.len());
    }

    /// Stacks another pose on this: rotations and positions add, and scales multiply. The bones of
    /// another skeleton's pose are matched by name.
    #[doc(hidden)]
    pub fn stack(&mut self, delta: &Self) {
        if !self.has_bones(&delta.bones) {
            return self.stack_by_name(delta);
        }
        let scales = 6 * self.bone_count();
        for (column, ([total], [value])) in
            self.columns_mut().iter_mut().zip(delta.columns()).enumerate()
        {
            *total = stacked(column >= scales, *total, *value, 1.0);
        }
        delta.entity_space.iter().for_each(|&(bone, lanes)| self.take_in_entity_space(bone, lanes));
    }

    #[cold]
    fn stack_by_name(&mut self, delta: &Self) {
        for &from in delta.bones.iter() {
            let Some(to) = self.index_by_name(from).map(|index| self.bones[index]) else {
                continue;
            };
            for channel in Channel::ALL {
                let (total, value) = (self.get(to, channel), delta.get(from, channel));
                let sum = if channel == Channel::Scale { total * value } else { total + value };
                self.set_at(to.index(), channel, sum);
            }
            if let Some(&(_, lanes)) = delta.entity_space.iter().find(|&&(bone, _)| bone == from) {
                self.take_in_entity_space(to, lanes);
            }
        }
    }

    /// Blends some channels of `values` into this. All three must be of one skeleton.
    #[inline]
    #[doc(hidden)]
    pub fn blend(&mut self, values: &Self, channels: &ChannelMask, mode: BlendMode, weight: f32) {
        dispatch!(Level::new(), _ => blend(self, values, channels, mode, weight));
    }
}

#[doc(hidden)]
impl<const N: usize> Pose<N> {
    /// Copies a lane of a pose of any width into one of its own, and takes on that pose's skeleton.
    ///
    /// # Panics
    /// If either lane is out of range.
    pub fn copy_lane<const M: usize>(&mut self, lane: usize, from: &Pose<M>, from_lane: usize) {
        assert!(lane < N && from_lane < M, "a lane is out of range");
        self.set_bones(&from.bones);
        self.columns_mut()
            .iter_mut()
            .zip(from.columns())
            .for_each(|(to, column)| to[lane] = column[from_lane]);
        self.entity_space.retain_mut(|(_, lanes)| {
            lanes.set(lane, false);
            lanes.any()
        });
        for &(bone, _) in from.entity_space.iter().filter(|(_, lanes)| lanes.contains(from_lane)) {
            self.take_in_entity_space(bone, Lanes::only(lane));
        }
    }
}

#[cold]
fn foreign_bone(bone: BoneId) -> Diagnostic {
    let message = format!("the id of bone {} is from another geometry", bone.index());
    Diagnostic::new(codes::WRONG_GEOMETRY, message)
        .with_hint("look the bone up by name in the geometry that is posed")
}
