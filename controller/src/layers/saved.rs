//! A stack of layers by the names of its clips, geometries and bones.
//!
//! The `Saved` types of this folder are a part of the snapshot's stored format, so a change needs a
//! new version of that.

use bedrock_anim::internal::{BoundSkeleton, Losses};
use bedrock_json::{Diagnostics, NameMap, quoted};
use molang::internal::stored::{List, Time};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::LayerStack;
use super::layer::{Layer, SavedLayer};
use super::output::SavedOutput;
use super::reset::SavedResetBlend;
use super::stack::Settings;

/// Each layer has poses of its own, so a few bytes of a stored one take much memory.
const MAX_STORED_LAYERS: usize = 256;

/// All that a [`LayerStack`] is doing: its layers with their settings, clocks and fades.
///
/// Its `serde` form is a part of `blockrig`'s snapshots, and has no version of its own.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct SavedLayers {
    reset_time: Time,
    fails_on_missing_bone: bool,
    is_paused: bool,
    plays_while_paused: bool,
    layers: List<SavedLayer, MAX_STORED_LAYERS>,
    /// Several may have one identifier, and then count in order.
    geometries: Vec<SavedGeometry>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedGeometry {
    identifier: Box<str>,
    /// What the last update wrote on it, if that posed it.
    posed: Option<SavedPosed>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedPosed {
    reset: SavedResetBlend,
    /// One for each layer.
    outputs: Vec<SavedOutput>,
}

impl LayerStack {
    /// All that it is doing, to [`restore`](Self::restore) here or in another stack.
    pub fn save(&self) -> SavedLayers {
        let geometries = self.clips.0.skeletons.iter().enumerate().map(|(index, skeleton)| {
            let outputs = self.layers.iter().map(|layer| &layer.outputs[index]);
            let posed = (self.resets[index].posed_in == Some(self.updates)).then(|| SavedPosed {
                reset: self.resets[index].save(skeleton),
                outputs: outputs.map(|output| output.save(skeleton, &self.clips)).collect(),
            });
            SavedGeometry { identifier: skeleton.geometry().identifier().into(), posed }
        });
        let Settings { reset_time, fails_on_missing_bone, is_paused, plays_while_paused } =
            self.settings;
        SavedLayers {
            reset_time: Time(reset_time),
            fails_on_missing_bone,
            is_paused,
            plays_while_paused,
            layers: self.layers.iter().map(Layer::save).collect(),
            geometries: geometries.collect(),
        }
    }

    /// Moves these skeletons from now on, and plays on as it was.
    #[doc(hidden)]
    pub fn set_skeletons(&mut self, skeletons: Vec<BoundSkeleton>) {
        let saved = self.save();
        self.clips = self.clips.with_skeletons(skeletons);
        self.restore(&saved);
    }

    /// Replaces its layers with saved ones, which go on from where they were.
    ///
    /// It gives a diagnostic for each clip that was still to play, but that this stack lacks. Such a
    /// clip is skipped.
    pub fn restore(&mut self, saved: &SavedLayers) -> Diagnostics {
        let SavedLayers { fails_on_missing_bone, is_paused, plays_while_paused, .. } = *saved;
        *self = Self::new(&self.clips);
        let reset_time = saved.reset_time.0;
        self.settings =
            Settings { reset_time, fails_on_missing_bone, is_paused, plays_while_paused };

        let (mut losses, mut positions) = (Losses::default(), Vec::new());
        for (position, own) in saved.layers.iter().enumerate() {
            if self.layer(own.name()).is_some() {
                losses.lose(|| format!("there is already a layer {}", quoted(own.name())));
                continue;
            }
            self.layers.push(Layer::restored(own, &self.clips, fails_on_missing_bone, &mut losses));
            positions.push(position);
        }

        let mut counts = NameMap::new();
        for (index, skeleton) in self.clips.0.skeletons.iter().enumerate() {
            let identifier = skeleton.geometry().identifier();
            let count = counts.get_or_insert_with(identifier, || 0);
            *count += 1;
            let Some(own) = saved.posed(identifier, *count - 1) else { continue };
            self.resets[index].restore(skeleton, &own.reset);
            self.resets[index].posed_in = Some(self.updates);
            for (layer, &position) in self.layers.iter_mut().zip(&positions) {
                if let Some(output) = own.outputs.get(position) {
                    layer.outputs[index].restore(skeleton, &self.clips, output);
                }
            }
        }
        losses.finish()
    }
}

impl SavedLayers {
    /// A geometry that has been added since takes after an earlier one with its identifier.
    fn posed(&self, identifier: &str, occurrence: usize) -> Option<&SavedPosed> {
        let mut alike =
            self.geometries.iter().filter(|own| own.identifier.eq_ignore_ascii_case(identifier));
        match alike.clone().nth(occurrence) {
            Some(own) => own.posed.as_ref(),
            None => alike.find_map(|own| own.posed.as_ref()),
        }
    }
}
