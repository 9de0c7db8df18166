//! Changing the pose of one entity directly.

use fearless_simd::{Level, dispatch};
use glam::Vec3;
use molang::Lanes;
use molang::internal::finite;

use super::layout::column_of;
use super::mask::{BlendMode, ChannelMask, blend, stacked};
use super::planes::Pose;
use crate::channel::Channel;
use crate::geometry::BoneId;

impl Pose {
    /// One channel of a bone. A bone that the skeleton lacks is at rest.
    #[inline]
    pub fn get(&self, bone: BoneId, channel: Channel) -> Vec3 {
        self.channel_in(0, bone, channel)
    }

    /// Sets one channel of a bone, in the signs of the files. A number that is not finite is 0, and
    /// a bone that the skeleton lacks is ignored.
    #[inline]
    pub fn set(&mut self, bone: BoneId, channel: Channel, value: Vec3) {
        for axis in (0..3).filter(|_| bone.index() < self.bones) {
            self.columns[column_of(self.bones, bone, channel, axis)] = [finite(value[axis])];
        }
    }

    /// Stacks another pose of the same skeleton on this: rotations and positions add, and scales multiply.
    #[doc(hidden)]
    pub fn stack(&mut self, delta: &Self) {
        if delta.bones != self.bones {
            return;
        }
        let scales = 6 * self.bones;
        for (column, ([total], [value])) in
            self.columns_mut().iter_mut().zip(delta.columns()).enumerate()
        {
            *total = stacked(column >= scales, *total, *value, 1.0);
        }
        delta.entity_space.iter().for_each(|&(bone, lanes)| self.take_in_entity_space(bone, lanes));
    }

    /// Lays some channels of `values` on this. All three must be of one skeleton, or nothing happens.
    #[inline]
    #[doc(hidden)]
    pub fn blend(&mut self, values: &Self, channels: &ChannelMask, mode: BlendMode, weight: f32) {
        dispatch!(Level::new(), _ => blend(self, values, channels, mode, weight));
    }

    /// Mirrors the motion across X: a rotation becomes (x, -y, -z), and a position (-x, y, z).
    #[doc(hidden)]
    pub fn mirror(&mut self) {
        let bones = self.bones;
        self.columns[bones..4 * bones].iter_mut().for_each(|[value]| *value = 0.0 - *value);
    }
}

#[doc(hidden)]
impl<const N: usize> Pose<N> {
    /// Makes one lane as a lane of a pose of any width, and takes on that one's skeleton.
    pub fn copy_lane<const M: usize>(&mut self, lane: usize, from: &Pose<M>, from_lane: usize) {
        let (lane, from_lane) = (lane % N, from_lane % M);
        self.resize(from.bones);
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
