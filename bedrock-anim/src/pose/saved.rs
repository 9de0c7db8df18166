//! Poses and their edits by bone name.
//!
//! These types are a part of the snapshot's stored format, so a change needs a new version of that.

use bedrock_json::{Diagnostics, NameMap, quoted};
use molang::Lanes;
use molang::internal::stored::{Exact, Finite};
use rustc_hash::FxHashMap;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::edits::{Edit, PoseEdits};
use super::layout::column_at;
use super::mask::BlendMode;
use super::planes::Pose;
use super::skeleton::Skeleton;
use crate::channel::Channel;
use crate::geometry::{BoneId, Geometry};
use crate::losses::Losses;

/// The bones of a pose that are not at rest, by name. The default is the rest pose of any skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
pub struct SavedPose {
    bones: Vec<SavedBone>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedBone {
    name: Box<str>,
    /// How many earlier bones of the geometry have the same name.
    occurrence: u32,
    rotation: [Exact<f32>; 3],
    position: [Exact<f32>; 3],
    scale: [Exact<f32>; 3],
    is_in_entity_space: bool,
}

/// [`PoseEdits`] by bone name.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
pub struct SavedEdits(Vec<SavedEdit>);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedEdit {
    /// A name and an occurrence, as of a [`SavedBone`]. An id holds no name, so it is `None` for a
    /// bone that no geometry had.
    bone: Option<(Box<str>, u32)>,
    channel: Channel,
    mode: BlendMode,
    value: [Finite; 3],
    is_in_entity_space: bool,
    /// The id of such a bone, which serves within one process.
    #[cfg_attr(feature = "serde", serde(skip))]
    unnamed: Option<BoneId>,
}

impl SavedEdits {
    /// The bones take their names from `geometries`.
    pub fn new(edits: &PoseEdits, geometries: &[&Geometry]) -> Self {
        let (mut by_id, mut by_hash) = (FxHashMap::default(), FxHashMap::default());
        for geometry in geometries.iter().filter(|_| !edits.0.is_empty()) {
            for ids in ids_by_name(geometry).values() {
                for (&id, occurrence) in ids.iter().zip(0..) {
                    let name = geometry.bones()[id.index()].name();
                    by_id.entry(id).or_insert((name, occurrence));
                    by_hash.entry(id.name_hash()).or_insert((name, 0));
                }
            }
        }
        let saved =
            edits.0.iter().map(|&Edit { bone, channel, mode, value, is_in_entity_space }| {
                let named = by_id.get(&bone).or(by_hash.get(&bone.name_hash()));
                SavedEdit {
                    bone: named.map(|&(name, occurrence)| (name.into(), occurrence)),
                    channel,
                    mode,
                    value: value.to_array().map(Finite),
                    is_in_entity_space,
                    unnamed: named.is_none().then_some(bone),
                }
            });
        let mut saved = Vec::from_iter(saved);
        // The edits themselves are in the order of a hash, which may differ between machines.
        saved.sort_by(|a, b| a.bone.cmp(&b.bone));
        Self(saved)
    }

    /// The edits of the bones that `geometries` have, and a loss for each other.
    pub fn restore(&self, geometries: &[&Geometry]) -> (PoseEdits, Diagnostics) {
        let (mut edits, mut losses) = (PoseEdits::new(), Losses::default());
        let mut ids = NameMap::<Vec<BoneId>>::new();
        for geometry in geometries.iter().filter(|_| !self.0.is_empty()) {
            for (name, own) in ids_by_name(geometry).iter() {
                let known = ids.get_or_insert_with(name, Vec::new);
                known.extend(own.iter().skip(known.len()));
            }
        }
        for SavedEdit { bone: named, channel, mode, value, is_in_entity_space, unnamed } in &self.0
        {
            let find = |(name, occurrence): &(Box<str>, u32)| {
                ids.get(name)?.get(*occurrence as usize).copied()
            };
            let value = value.map(|part| part.0).into();
            let edit = |bone| Edit {
                bone,
                channel: *channel,
                mode: *mode,
                value,
                is_in_entity_space: *is_in_entity_space,
            };
            let bone = named.as_ref().and_then(find).or(*unnamed);
            if bone.is_none_or(|bone| edits.insert(edit(bone)).is_err()) {
                losses.lose(|| match named {
                    Some((name, _)) => format!("there is no bone {} to edit", quoted(name)),
                    None => "a pose edit was of a bone that the entity lacked".into(),
                });
            }
        }
        (edits, losses.finish())
    }
}

impl Pose {
    /// Its values by bone name, for the bones that it shares with `skeleton`.
    #[doc(hidden)]
    pub fn save(&self, skeleton: &Skeleton) -> SavedPose {
        let rest = Channel::ALL.map(|channel| [Exact(channel.rest()); 3]);
        let mut bones = Vec::new();
        for (name, ids) in ids_by_name(skeleton.geometry()).iter() {
            for (occurrence, &id) in ids.iter().enumerate().filter(|(_, id)| self.has_bone(**id)) {
                let values =
                    self.columns_of(id).map(|axes| axes.map(|at| Exact(self.columns[at][0])));
                let flag = self.entity_space.binary_search_by_key(&id, |&(bone, _)| bone);
                let is_in_entity_space = flag.is_ok_and(|at| self.entity_space[at].1.any());
                if values != rest || is_in_entity_space {
                    let [rotation, position, scale] = values;
                    bones.push(SavedBone {
                        name: name.into(),
                        occurrence: occurrence as u32,
                        rotation,
                        position,
                        scale,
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
            let Some(&id) = ids.get(&bone.name).and_then(|ids| ids.get(bone.occurrence as usize))
            else {
                lost.push(&*bone.name);
                continue;
            };
            let values = [bone.rotation, bone.position, bone.scale];
            for (&column, value) in
                self.columns_of(id).as_flattened().iter().zip(values.as_flattened())
            {
                self.columns[column] = [value.0];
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

    /// A bone's column for each axis of each channel.
    fn columns_of(&self, bone: BoneId) -> [[usize; 3]; 3] {
        let column = |channel, axis| column_at(self.bone_count(), bone.index(), channel, axis);
        Channel::ALL.map(|channel| [0, 1, 2].map(|axis| column(channel, axis)))
    }
}

fn ids_by_name(geometry: &Geometry) -> NameMap<Vec<BoneId>> {
    let mut ids = NameMap::with_capacity(geometry.bones().len());
    for (id, bone) in geometry.bone_ids().zip(geometry.bones()) {
        ids.get_or_insert_with(bone.name(), Vec::new).push(id);
    }
    ids
}
