//! A skeleton with the clips that have been bound to it.

use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::bind::BoundClip;
use super::clip::CompiledClip;
use crate::channel::Channel;
use crate::geometry::Geometry;
use crate::pose::{ChannelMask, Skeleton};

/// A skeleton that the clips of one [`Library`](super::Library) can move. Clones share it.
///
/// A clip is bound to it when it is first asked for, which compiles nothing. Reading a binding
/// takes no lock.
#[derive(Clone, Debug)]
pub struct BoundSkeleton(pub(super) Arc<Bindings>);

#[derive(Debug)]
pub(super) struct Bindings {
    skeleton: Skeleton,
    /// By the clip's position in the library.
    clips: boxcar::Vec<OnceLock<Box<BoundClip>>>,
    /// The memory that further merged timelines may take. Its lock also orders the growth of `clips`.
    merged_bytes_left: Mutex<usize>,
}

impl BoundSkeleton {
    pub(super) fn new(geometry: &Geometry, merged_bytes: usize) -> Self {
        Self(Arc::new(Bindings {
            skeleton: Skeleton::new(geometry),
            clips: boxcar::Vec::new(),
            merged_bytes_left: Mutex::new(merged_bytes),
        }))
    }

    /// Binds a clip now, so that the update which first plays it need not allocate.
    pub fn bind(&self, clip: &CompiledClip) {
        self.binding(clip);
    }

    /// The channels that a clip sets on this skeleton.
    #[inline]
    pub fn animated_channels(&self, clip: &CompiledClip) -> &ChannelMask {
        self.binding(clip).channels.get_or_init(|| self.find_channels(clip))
    }

    #[inline]
    pub(crate) fn binding(&self, clip: &CompiledClip) -> &BoundClip {
        match self.0.clips.get(clip.0.index).and_then(OnceLock::get) {
            Some(bound) => bound,
            None => self.add_binding(clip),
        }
    }

    #[cold]
    fn add_binding(&self, clip: &CompiledClip) -> &BoundClip {
        let Bindings { skeleton, clips, merged_bytes_left } = &*self.0;
        let mut bytes_left = merged_bytes_left.lock().unwrap_or_else(PoisonError::into_inner);
        while clips.count() <= clip.0.index {
            clips.push(OnceLock::new());
        }
        clips[clip.0.index]
            .get_or_init(|| BoundClip::new(&clip.0, skeleton, &mut bytes_left).into())
    }

    fn find_channels(&self, clip: &CompiledClip) -> ChannelMask {
        let mut animated = vec![[false; 3]; self.bone_count()];
        for bone in clip.definition().bones() {
            let Some(id) = self.geometry().bone_id(bone.name()) else { continue };
            for channel in Channel::ALL {
                animated[id.index()][channel as usize] |= bone.animates(channel);
            }
        }
        ChannelMask::matching(self, |bone, channel| animated[bone.index()][channel as usize])
    }
}

impl Deref for BoundSkeleton {
    type Target = Skeleton;

    #[inline]
    fn deref(&self) -> &Skeleton {
        &self.0.skeleton
    }
}
