//! The clips that layers can be asked for.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bedrock_anim::codes::MISSING_BONE;
use bedrock_anim::internal::{BoundSkeleton, CompiledClip, Library, Linker};
use bedrock_anim::{Clip, Easings};
use bedrock_json::{Diagnostic, NameMap, Severity, quoted};
use molang::Slot;

use super::codes;

/// The compiled clips that a [`LayerStack`](super::LayerStack) can play, by name, and the skeletons
/// that it moves. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct LayerClips(pub(super) Arc<Contents>);

#[derive(Clone, Debug)]
pub(super) struct Contents {
    pub library: Library,
    pub skeletons: Vec<BoundSkeleton>,
    /// The easings that commands may name.
    pub easings: Easings,
    /// Positions in `clips`, which only grows.
    names: NameMap<usize>,
    pub clips: Vec<LayerClip>,
    pub is_posing_pure: bool,
    /// Where a layer's speed goes, if any Molang reads that.
    pub speed_slot: Option<Slot>,
}

#[derive(Clone, Debug)]
pub(super) struct LayerClip {
    pub compiled: CompiledClip,
    /// Whether it has no Molang, and so gives the same values whenever it is asked for a time.
    pub is_plain: bool,
    /// The position in the clip of a bone that no skeleton has.
    missing_bone_index: Option<usize>,
    has_warned: Arc<AtomicBool>,
}

impl LayerClips {
    /// Compiles clips for the linker's skeletons. Each answers to the name given and to its own; of
    /// two with one name, the later wins. `easings` are those that commands may name.
    pub fn link<'a>(
        clips: impl IntoIterator<Item = (&'a str, &'a Clip)>,
        easings: Easings,
        linker: &mut Linker<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut contents = Contents {
            library: linker.library().clone(),
            skeletons: linker.skeletons().to_vec(),
            easings,
            names: NameMap::new(),
            clips: Vec::new(),
            is_posing_pure: true,
            speed_slot: None,
        };
        for (name, clip) in clips {
            contents.add(name, linker.unbound_clip(clip)?);
        }
        contents.speed_slot = speed_slot(linker);
        Ok(Self(Arc::new(contents)))
    }

    /// The same with more clips, each under its own name. The present ones keep their positions.
    pub(super) fn with_clips(&self, clips: Vec<CompiledClip>, linker: &mut Linker<'_>) -> Self {
        let mut contents = Contents { speed_slot: speed_slot(linker), ..Contents::clone(&self.0) };
        for clip in clips {
            contents.add(clip.definition().name(), clip.clone());
        }
        Self(Arc::new(contents))
    }

    /// The same clips, for other skeletons.
    pub(super) fn with_skeletons(&self, skeletons: Vec<BoundSkeleton>) -> Self {
        let clips =
            self.0.clips.iter().map(|clip| LayerClip::new(clip.compiled.clone(), &skeletons));
        Self(Arc::new(Contents { clips: clips.collect(), skeletons, ..Contents::clone(&self.0) }))
    }

    pub(super) fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.names.names()
    }

    /// A warning for each clip that has been played and names a bone which the skeletons lack.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let played = self.0.clips.iter().filter(|clip| clip.has_warned.load(Relaxed));
        played.filter_map(LayerClip::missing_bone)
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.0.names.get(name).copied()
    }

    pub(super) fn find(&self, name: &str) -> Result<usize, Diagnostic> {
        self.position(name).ok_or_else(|| self.unknown(name))
    }

    pub(super) fn unknown(&self, name: &str) -> Diagnostic {
        Diagnostic::not_found(codes::UNKNOWN_LAYER_CLIP, "clip", name, self.names())
    }

    /// Binds a clip to the skeletons now, so that the update which first plays it need not allocate.
    pub(super) fn prepare(&self, position: usize) {
        for skeleton in &self.0.skeletons {
            skeleton.animated_channels(&self.0.clips[position].compiled);
        }
    }
}

fn speed_slot(linker: &mut Linker<'_>) -> Option<Slot> {
    linker.compiler().slot_if_read("query.controller_speed")
}

impl Contents {
    fn add(&mut self, name: &str, clip: CompiledClip) {
        let own_name = clip.definition().name().to_owned();
        let known = self.names.get(&own_name).copied();
        let position =
            known.filter(|&known| self.clips[known].compiled == clip).unwrap_or_else(|| {
                self.is_posing_pure &= clip.is_posing_pure();
                self.clips.push(LayerClip::new(clip, &self.skeletons));
                self.clips.len() - 1
            });
        self.names.insert(own_name, position);
        self.names.insert(name, position);
    }
}

impl LayerClip {
    fn new(compiled: CompiledClip, skeletons: &[BoundSkeleton]) -> Self {
        let clip = compiled.definition();
        let is_missing =
            |name| skeletons.iter().all(|skeleton| skeleton.geometry().bone_id(name).is_none());
        let is_plain = clip.expressions().next().is_none();
        let missing_bone_index = clip.bones().iter().position(|bone| is_missing(bone.name()));
        Self { compiled, is_plain, missing_bone_index, has_warned: Arc::default() }
    }

    pub fn definition(&self) -> &Clip {
        self.compiled.definition()
    }

    fn missing_bone(&self) -> Option<Diagnostic> {
        let clip = self.definition();
        let bone = &clip.bones()[self.missing_bone_index?];
        let message = format!(
            "{} animates bone {}, which the geometry lacks",
            quoted(clip.name()),
            quoted(bone.name())
        );
        Some(bone.place().diagnostic(MISSING_BONE, message).with_definition(clip.name()))
    }

    /// Fails if the clip names a bone that the skeletons lack.
    pub fn require_bones(&self) -> Result<(), Diagnostic> {
        self.missing_bone().map_or(Ok(()), |missing| Err(missing.with_severity(Severity::Error)))
    }

    /// Logs, once, that the clip names a bone which the skeletons lack.
    pub fn warn_of_missing_bones(&self) {
        if !self.has_warned.load(Relaxed)
            && !self.has_warned.swap(true, Relaxed)
            && let Some(warning) = self.missing_bone()
        {
            log::warn!("{warning}");
        }
    }
}
