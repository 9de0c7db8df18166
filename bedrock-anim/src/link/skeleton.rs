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
    /// By the clip's position in the library, without those that a clip keeps itself.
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
    pub fn animated_channels<'a>(&'a self, clip: &'a CompiledClip) -> &'a ChannelMask {
        self.binding(clip).channels.get_or_init(|| self.find_channels(clip).into())
    }

    #[inline]
    pub(crate) fn binding<'a>(&'a self, clip: &'a CompiledClip) -> &'a BoundClip {
        self.find_binding(clip)
            .unwrap_or_else(|| self.add_binding(clip, &mut { usize::MAX }, &mut 0))
    }

    #[inline]
    fn find_binding<'a>(&'a self, clip: &'a CompiledClip) -> Option<&'a BoundClip> {
        let (skeleton, first) = clip.0.first_binding.get()?;
        if std::ptr::addr_eq(skeleton.as_ptr(), Arc::as_ptr(&self.0)) {
            return Some(first);
        }
        self.0.clips.get(clip.0.index)?.get().map(Box::as_ref)
    }

    /// Binds a clip unless it is bound, and adds what that took to `work`. Its merged timeline must
    /// fit in `allowance` too, and lowers that.
    #[cold]
    pub(super) fn add_binding<'a>(
        &'a self,
        clip: &'a CompiledClip,
        allowance: &mut usize,
        work: &mut usize,
    ) -> &'a BoundClip {
        let Bindings { skeleton, clips, merged_bytes_left } = &*self.0;
        let mut bytes_left = merged_bytes_left.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bind = || {
            let room = (*bytes_left).min(*allowance);
            let bound = BoundClip::new(&clip.0.shared, &clip.0.code.keys, skeleton, room, work);
            let bytes = bound.merged.as_ref().map_or(0, |merged| merged.bytes());
            *bytes_left -= bytes;
            *allowance -= bytes;
            bound
        };
        clip.0.first_binding.get_or_init(|| (Arc::downgrade(&self.0) as _, bind()));
        self.find_binding(clip).unwrap_or_else(|| {
            while clips.count() <= clip.0.index {
                clips.push(OnceLock::new());
            }
            clips[clip.0.index].get_or_init(|| bind().into())
        })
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
