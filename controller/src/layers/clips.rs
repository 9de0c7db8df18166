//! The clips that layers can be asked for.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bedrock_anim::codes::MISSING_BONE;
use bedrock_anim::internal::{ChannelMask, ClipId, Linker};
use bedrock_anim::{Clip, Easings, Skeleton};
use bedrock_json::{Diagnostic, NameMap, Severity, quoted};

use super::codes;

/// The compiled clips that a [`LayerStack`](super::LayerStack) can play, by name. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct LayerClips(pub(super) Arc<Contents>);

#[derive(Debug)]
pub(super) struct Contents {
    names: NameMap<usize>,
    pub clips: Vec<LayerClip>,
    pub skeletons: Vec<Skeleton>,
    pub easings: Easings,
}

#[derive(Debug)]
pub(super) struct LayerClip {
    pub definition: Clip,
    pub id: ClipId,
    /// What it animates, on each skeleton.
    pub channels: Vec<ChannelMask>,
    /// Whether it has no Molang, and so gives the same values whenever it is asked for a time.
    pub is_plain: bool,
    /// The position of a bone of its own that no skeleton has.
    missing_bone_index: Option<usize>,
    has_warned: AtomicBool,
}

impl LayerClips {
    /// Compiles clips for the linker's geometries. Each answers to the name given and to its own; of
    /// two with one name, the later wins. `easings` are those that commands may name.
    pub fn link<'a>(
        clips: impl IntoIterator<Item = (&'a str, &'a Clip)>,
        easings: Easings,
        linker: &mut Linker,
    ) -> Result<Self, Diagnostic> {
        let ids: Vec<_> = linker.skeleton_ids().collect();
        let skeletons: Vec<_> = ids.iter().map(|&id| linker.skeleton(id).clone()).collect();
        let (mut names, mut playable) = (NameMap::new(), Vec::<LayerClip>::new());
        for (name, clip) in clips {
            let id = linker.clip_on(clip, &ids)?;
            let known =
                names.get(clip.name()).copied().filter(|&index: &usize| playable[index].id == id);
            if known.is_none() {
                playable.push(LayerClip::new(clip, id, &skeletons));
            }
            names.extend(
                [clip.name(), name].map(|name| (name, known.unwrap_or(playable.len() - 1))),
            );
        }
        Ok(Self(Arc::new(Contents { names, clips: playable, skeletons, easings })))
    }

    pub(super) fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.names.names()
    }

    /// For each clip that has been played and names a bone that the skeletons lack, a warning.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.0
            .clips
            .iter()
            .filter(|clip| clip.has_warned.load(Relaxed))
            .filter_map(LayerClip::missing_bone)
    }

    pub(super) fn find(&self, name: &str) -> Result<usize, Diagnostic> {
        self.0.names.get(name).copied().ok_or_else(|| {
            Diagnostic::not_found(codes::UNKNOWN_LAYER_CLIP, "clip", name, self.names())
        })
    }
}

impl LayerClip {
    fn new(clip: &Clip, id: ClipId, skeletons: &[Skeleton]) -> Self {
        let channels = |skeleton: &Skeleton| {
            let mut animated = vec![[false; 3]; skeleton.bone_count()];
            for (bone, own) in clip
                .bones()
                .iter()
                .filter_map(|own| Some((skeleton.geometry().bone_id(own.name())?, own)))
            {
                bedrock_anim::Channel::ALL.into_iter().for_each(|channel| {
                    animated[bone.index()][channel as usize] |= own.animates(channel)
                });
            }
            ChannelMask::matching(skeleton, |bone, channel| {
                animated[bone.index()][channel as usize]
            })
        };
        let is_missing =
            |name| skeletons.iter().all(|skeleton| skeleton.geometry().bone_id(name).is_none());
        let missing_bone_index = clip.bones().iter().position(|bone| is_missing(bone.name()));
        Self {
            definition: clip.clone(),
            id,
            channels: skeletons.iter().map(channels).collect(),
            is_plain: clip.expressions().next().is_none(),
            missing_bone_index,
            has_warned: false.into(),
        }
    }

    fn missing_bone(&self) -> Option<Diagnostic> {
        let (clip, bone) =
            (self.definition.name(), &self.definition.bones()[self.missing_bone_index?]);
        let message = format!(
            "{} animates bone {}, which the geometry lacks",
            quoted(clip),
            quoted(bone.name())
        );
        Some(bone.place().diagnostic(MISSING_BONE, message).with_definition(clip))
    }

    /// Fails for a missing bone if `is_strict`; else warns of it, once.
    pub fn check_bones(&self, is_strict: bool) -> Result<(), Diagnostic> {
        if is_strict {
            return self
                .missing_bone()
                .map_or(Ok(()), |found| Err(found.with_severity(Severity::Error)));
        }
        if !self.has_warned.load(Relaxed) && !self.has_warned.swap(true, Relaxed) {
            self.missing_bone().inspect(|found| log::warn!("{found}"));
        }
        Ok(())
    }
}
