//! What libraries share, so that a clip is compiled once however many entities play it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use molang::internal::{LinkedModule, Module};
use molang::{Compiler, Error};
use rustc_hash::FxHashMap;

use super::code::ClipCode;
use super::merged::{MergedTracks, PlainTracks};
use super::sweep::insert_sweeping;
use crate::clip::Clip;

/// The most versions of one clip that are kept for later libraries to try.
const MAX_VERSIONS: usize = 16;

/// Compiled clips, for libraries whose compilers differ only in the names that they declare. Clones
/// share it, on any thread. A clip is freed when its last library is.
#[derive(Clone, Debug, Default)]
pub struct ClipCache(Arc<Mutex<FxHashMap<usize, Weak<SharedClip>>>>);

/// All that has been made of one clip.
#[derive(Debug)]
pub(super) struct SharedClip {
    /// It keeps alive the address under which this is cached.
    pub clip: Clip,
    /// There is more than one only if the clip reads a name that some entity declares otherwise, or
    /// has strings that it numbers otherwise.
    versions: Mutex<Vec<(Arc<ClipCode>, Module)>>,
    /// By the columns that the tracks go to, which any two skeletons with the same bones agree on.
    timelines: Mutex<FxHashMap<Box<[u32]>, Timeline>>,
}

#[derive(Debug)]
enum Timeline {
    /// It is freed when its last skeleton is.
    Merged(Weak<MergedTracks>),
    /// It was not made, as it would take these bytes.
    TooLarge(usize),
}

impl ClipCache {
    pub(super) fn get(&self, clip: &Clip) -> Arc<SharedClip> {
        let mut clips = lock(&self.0);
        clips.get(&clip.address()).and_then(Weak::upgrade).unwrap_or_else(|| {
            let shared = Arc::new(SharedClip {
                clip: clip.clone(),
                versions: Mutex::default(),
                timelines: Mutex::default(),
            });
            let entry = (clip.address(), Arc::downgrade(&shared));
            insert_sweeping(&mut clips, entry, |shared| shared.strong_count() > 0);
            shared
        })
    }
}

impl SharedClip {
    /// The clip's code, with its Molang linked into `compiler`.
    pub fn code(
        &self,
        compiler: &mut Compiler,
        work: &mut usize,
    ) -> Result<(Arc<ClipCode>, LinkedModule), Error> {
        let mut versions = lock(&self.versions);
        for (code, module) in &*versions {
            if let Some(linked) = compiler.link(module)? {
                return Ok((code.clone(), linked));
            }
        }
        let (code, module, linked) =
            compiler.compile_module(|module| ClipCode::new(&self.clip, module))?;
        let code = Arc::new(code);
        *work += code.weight(&self.clip);
        if versions.len() < MAX_VERSIONS {
            versions.reserve_exact(1);
            versions.push((code.clone(), module));
        }
        Ok((code, linked))
    }

    /// The tracks on one timeline, if that fits in `bytes_left`. Whether it was
    /// cached changes nothing but the `work`.
    pub fn merged(
        &self,
        tracks: &PlainTracks<'_>,
        bytes_left: usize,
        work: &mut usize,
    ) -> Option<Arc<MergedTracks>> {
        let mut timelines = lock(&self.timelines);
        let columns = tracks.layout();
        let cached = match timelines.get(&columns) {
            Some(&Timeline::TooLarge(bytes)) if !MergedTracks::fits(bytes, bytes_left) => {
                return None;
            }
            Some(Timeline::Merged(merged)) => merged.upgrade(),
            _ => None,
        };
        let merged = cached.or_else(|| {
            let made = MergedTracks::new(tracks, bytes_left).map(Arc::new);
            *work += tracks.key_count() / 8 + made.as_ref().map_or(0, |merged| merged.weight());
            let timeline = match &made {
                Ok(merged) => Timeline::Merged(Arc::downgrade(merged)),
                &Err(bytes) => Timeline::TooLarge(bytes),
            };
            let is_alive = |own: &_| matches!(own, Timeline::Merged(own) if own.strong_count() > 0);
            insert_sweeping(&mut timelines, (columns, timeline), is_alive);
            made.ok()
        })?;
        (merged.bytes() <= bytes_left).then_some(merged)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
