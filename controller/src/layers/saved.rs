//! A stack of layers by the names of its clips, geometries and bones.

use bedrock_anim::internal::BoundSkeleton;
use bedrock_json::{Diagnostics, NameMap};

use super::LayerStack;
use super::layer::{Layer, SavedLayer};
use super::output::SavedOutput;
use super::reset::SavedResetBlend;
use super::stack::Settings;

/// All that a [`LayerStack`] is doing: its layers with their settings, clocks and fades.
#[derive(Clone, Debug)]
pub struct SavedLayers {
    settings: Settings,
    layers: Vec<SavedLayer>,
    /// What the last update wrote on each geometry that it posed, by the geometry's identifier.
    posed: NameMap<SavedSkeleton>,
}

#[derive(Clone, Debug)]
struct SavedSkeleton {
    reset: SavedResetBlend,
    /// One for each layer.
    outputs: Vec<SavedOutput>,
}

impl LayerStack {
    /// All that it is doing, to [`restore`](Self::restore) here or in another stack.
    pub fn save(&self) -> SavedLayers {
        let mut posed = NameMap::new();
        for (index, skeleton) in self.clips.0.skeletons.iter().enumerate() {
            if self.resets[index].posed_in == Some(self.updates) {
                let outputs = self
                    .layers
                    .iter()
                    .map(|layer| layer.outputs[index].save(skeleton, &self.clips));
                let own = SavedSkeleton {
                    reset: self.resets[index].save(skeleton),
                    outputs: outputs.collect(),
                };
                posed.insert(skeleton.geometry().identifier(), own);
            }
        }
        let layers = self.layers.iter().map(Layer::save).collect();
        SavedLayers { settings: self.settings, layers, posed }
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
        let mut losses = Diagnostics::new();
        *self = Self::new(&self.clips);
        self.settings = saved.settings;
        for layer in &saved.layers {
            let is_strict = self.settings.fails_on_missing_bone;
            self.layers.push(Layer::restored(layer, &self.clips, is_strict, &mut losses));
        }
        for (index, skeleton) in self.clips.0.skeletons.iter().enumerate() {
            let Some(own) = saved.posed.get(skeleton.geometry().identifier()) else {
                self.layers.iter_mut().for_each(|layer| layer.outputs[index].begin_clip());
                continue;
            };
            self.resets[index].restore(skeleton, &own.reset);
            self.resets[index].posed_in = Some(self.updates);
            for (layer, output) in self.layers.iter_mut().zip(&own.outputs) {
                layer.outputs[index].restore(skeleton, &self.clips, output);
            }
        }
        losses
    }
}
