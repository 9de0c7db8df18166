//! Lets entities whose skeletons differ be posed side by side.

use molang::Lanes;

use super::layout::column_at;
use super::planes::Pose;
use super::skeleton::Skeleton;
use crate::channel::Channel;

/// Relates one entity's own skeleton to a *common* one, which has every bone that the clips move.
///
/// The clips are sampled on the common skeleton in all lanes at once. A pose is deltas by bone, so
/// that is right for any skeleton, as long as `this` reads each lane's own rest values.
#[derive(Clone, Debug)]
pub struct SkinMap {
    /// The position of each shared bone in the skin, and in the common skeleton.
    pairs: Box<[[u16; 2]]>,
    /// What `this` adds to each rotation and position column of the common skeleton.
    rests: Box<[f32]>,
}

impl SkinMap {
    /// Matches the bones by name.
    pub fn new(skin: &Skeleton, common: &Skeleton) -> Self {
        let (mut pairs, mut rests) = (Vec::new(), vec![0.0; 6 * common.bone_count()]);
        for (position, bone) in common.geometry().bones().iter().enumerate() {
            let Some(own) = skin.geometry().bone_id(bone.name()) else { continue };
            pairs.push([own.index() as u16, position as u16]);
            for channel in [Channel::Rotation, Channel::Position] {
                for axis in 0..3 {
                    rests[column_at(common.bone_count(), position, channel, axis)] =
                        skin.this_at_rest(own, channel, axis);
                }
            }
        }
        Self { pairs: pairs.into(), rests: rests.into() }
    }

    /// Fills in one lane of the columns for `UpdateContext::with_rests`.
    #[inline]
    pub fn write_rests<const N: usize>(&self, lane: usize, columns: &mut [[f32; N]]) {
        columns.iter_mut().zip(&self.rests).for_each(|(column, &rest)| column[lane] = rest);
    }

    /// Makes `own` the pose of `skin` that one lane of the common skeleton's pose stands for.
    #[inline]
    pub fn extract<const N: usize>(
        &self,
        common: &Pose<N>,
        lane: usize,
        skin: &Skeleton,
        own: &mut Pose,
    ) {
        own.reset(skin);
        if self.pairs.is_empty() {
            return;
        }
        let planes = own.columns_mut().chunks_exact_mut(skin.bone_count());
        for (to, from) in planes.zip(common.columns().chunks_exact(common.bone_count())) {
            for &[own, shared] in &self.pairs {
                to[usize::from(own)] = [from[usize::from(shared)][lane]];
            }
        }
        for &(bone, _) in common.entity_space.iter().filter(|(_, lanes)| lanes.contains(lane)) {
            if let Some(position) = own.index_by_name(bone) {
                own.take_in_entity_space(skin.bones[position], Lanes::first(1));
            }
        }
    }
}
