//! Which bones a layer may move.

use bedrock_anim::Channel;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::ChannelMask;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// The bones that a layer may move. A named bone brings all its descendants, and a name that the
/// skeleton lacks matches nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
// It is stored in snapshots, by name or by position, so variants are only ever added at the end.
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum BoneMask {
    /// Every bone.
    #[default]
    All,
    /// These alone; with no names, no bone.
    Only(Vec<String>),
    /// All but these.
    Except(Vec<String>),
}

impl BoneMask {
    /// These bones and their descendants.
    pub fn only(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Only(names.into_iter().map(Into::into).collect())
    }

    /// All but these bones and their descendants.
    pub fn except(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Except(names.into_iter().map(Into::into).collect())
    }

    /// For each bone, whether it may move.
    pub(super) fn on(&self, geometry: &Geometry) -> Vec<bool> {
        let (names, named_move) = match self {
            Self::All => (&[][..], false),
            Self::Only(names) => (&names[..], true),
            Self::Except(names) => (&names[..], false),
        };
        let mut named = vec![false; geometry.bones().len()];
        names
            .iter()
            .filter_map(|name| geometry.bone_id(name))
            .for_each(|bone| named[bone.index()] = true);
        // Parents come before their children.
        for (index, bone) in geometry.bones().iter().enumerate() {
            named[index] |= bone.parent().is_some_and(|parent| named[parent.index()]);
        }
        named.into_iter().map(|is_named| is_named == named_move).collect()
    }
}

/// A set of channels, by the names of their bones.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
pub(super) struct SavedChannels(Vec<(Box<str>, Channel)>);

impl SavedChannels {
    pub fn new(channels: &ChannelMask, geometry: &Geometry) -> Self {
        let bones = geometry.bones();
        Self(
            channels
                .iter()
                .map(|(bone, channel)| (bones[bone.index()].name().into(), channel))
                .collect(),
        )
    }

    pub fn restore(&self, channels: &mut ChannelMask, geometry: &Geometry) {
        let mut is_member = vec![[false; 3]; geometry.bones().len()];
        for (name, channel) in &self.0 {
            if let Some(bone) = geometry.bone_id(name) {
                is_member[bone.index()][*channel as usize] = true;
            }
        }
        channels.assign(|bone, channel| is_member[bone.index()][channel as usize]);
    }
}
