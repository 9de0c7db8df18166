//! A pose by bone name.

use bedrock_json::NameMap;
use molang::Lanes;

use super::planes::Pose;
use super::skeleton::Skeleton;
use crate::channel::Channel;
use crate::geometry::{BoneId, Geometry};

/// The bones of a pose that are not at rest, by name. The default is the rest pose of any skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedPose {
    bones: Vec<SavedBone>,
}

#[derive(Clone, Debug, PartialEq)]
struct SavedBone {
    name: Box<str>,
    /// How many earlier bones of the geometry have the same name.
    occurrence: usize,
    /// Its number in each plane, as bits, so that a NaN equals itself and -0 is not at rest.
    bits: [u32; 9],
    is_in_entity_space: bool,
}

impl Pose {
    /// Its values by bone name, for the bones that it shares with `skeleton`.
    #[doc(hidden)]
    pub fn save(&self, skeleton: &Skeleton) -> SavedPose {
        let rest = std::array::from_fn(|plane| Channel::ALL[plane / 3].rest().to_bits());
        let mut bones = Vec::new();
        for (name, ids) in ids_by_name(skeleton.geometry()).iter() {
            for (occurrence, &id) in ids.iter().enumerate().filter(|(_, id)| self.has_bone(**id)) {
                let bits = self.columns_of(id).map(|column| self.columns[column][0].to_bits());
                let flag = self.entity_space.binary_search_by_key(&id, |&(bone, _)| bone);
                let is_in_entity_space = flag.is_ok_and(|at| self.entity_space[at].1.any());
                if bits != rest || is_in_entity_space {
                    bones.push(SavedBone {
                        name: name.into(),
                        occurrence,
                        bits,
                        is_in_entity_space,
                    });
                }
            }
        }
        SavedPose { bones }
    }

    /// Becomes a pose of `skeleton` with exactly the saved values, and its other bones at rest. It
    /// returns the names of the saved bones that the skeleton lacks.
    #[doc(hidden)]
    pub fn restore<'a>(&mut self, skeleton: &Skeleton, saved: &'a SavedPose) -> Vec<&'a str> {
        self.reset(skeleton);
        let ids = ids_by_name(skeleton.geometry());
        let mut lost = Vec::new();
        for bone in &saved.bones {
            let Some(&id) = ids.get(&bone.name).and_then(|ids| ids.get(bone.occurrence)) else {
                lost.push(&*bone.name);
                continue;
            };
            for (column, bits) in self.columns_of(id).into_iter().zip(bone.bits) {
                self.columns[column] = [f32::from_bits(bits)];
            }
            if bone.is_in_entity_space {
                self.take_in_entity_space(id, Lanes::only(0));
            }
        }
        lost
    }

    /// Becomes a pose of `skeleton` with the values that the bones of the same names have in `other`.
    #[doc(hidden)]
    pub fn copy_by_name(&mut self, skeleton: &Skeleton, other: &Self, other_skeleton: &Skeleton) {
        if other.fits(skeleton) {
            return self.copy_from(other);
        }
        self.reset(skeleton);
        let geometry = other_skeleton.geometry();
        for (from, bone) in geometry.bone_ids().zip(geometry.bones()) {
            let Some(to) = skeleton.geometry().bone_id(bone.name()) else { continue };
            for channel in Channel::ALL {
                self.set_at(to.index(), channel, other.get(from, channel));
            }
            if other.entity_space.iter().any(|&(flagged, lanes)| flagged == from && lanes.any()) {
                self.take_in_entity_space(to, Lanes::only(0));
            }
        }
    }

    /// A bone's column in each plane.
    fn columns_of(&self, bone: BoneId) -> [usize; 9] {
        std::array::from_fn(|plane| plane * self.bone_count() + bone.index())
    }
}

fn ids_by_name(geometry: &Geometry) -> NameMap<Vec<BoneId>> {
    let mut ids = NameMap::with_capacity(geometry.bones().len());
    for (id, bone) in geometry.bone_ids().zip(geometry.bones()) {
        ids.get_or_insert_with(bone.name(), Vec::new).push(id);
    }
    ids
}
