//! The compiled clips that entities share, and the compiler that can add to them.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bedrock_json::Diagnostic;
use molang::{Compiler, State};
use rustc_hash::FxHashMap;

use super::cache::ClipCache;
use super::clip::CompiledClip;
use super::evaluator::ClockSlots;
use super::limits::{ReachedLimits, UpdateLimit};
use super::skeleton::{Bindings, BoundSkeleton};
use super::sweep::insert_sweeping;
use super::values::EffectId;
use crate::effect::{Effect, EffectKind};
use crate::geometry::Geometry;
use crate::pose::matrices::work_columns;
use crate::pose::{Pose, Scratch, Skeleton};

/// The memory that the merged timelines of one set of skeletons may take, in bytes.
const MERGED_BYTES: usize = 16 << 20;

/// Compiled clips and their effects. Clones share it, on any thread.
///
/// It only ever grows: a [`Linker`](super::Linker) may add to it while entities play, and nothing
/// that they hold changes. An update takes no lock on it.
#[derive(Clone, Debug)]
pub struct Library(pub(super) Arc<Shared>);

#[derive(Debug)]
pub(super) struct Shared {
    slots: ClockSlots,
    /// Each with its time in its clip.
    effects: boxcar::Vec<(f32, Arc<Effect>)>,
    has_particles: AtomicBool,
    pub needs: ScratchNeeds,
    reached: ReachedLimits,
    compilation: Mutex<Compilation>,
}

/// What only linking uses.
#[derive(Debug)]
pub(super) struct Compilation {
    pub compiler: Compiler,
    pub cache: ClipCache,
    pub clips: Vec<CompiledClip>,
    /// Positions in `clips`, by the address of the definition that each keeps alive.
    pub clip_positions: FxHashMap<usize, usize>,
    /// By the address of the geometry. A skeleton is freed when its last user is.
    skeletons: FxHashMap<usize, Weak<Bindings>>,
}

/// The most that posing with a library asks of its scratch space.
#[derive(Debug, Default)]
pub(super) struct ScratchNeeds {
    bones: AtomicUsize,
    pub entity_space_bones: AtomicUsize,
    pub columns: AtomicUsize,
}

impl Library {
    /// An empty library, whose Molang goes into `compiler`.
    pub fn new(compiler: Compiler) -> Result<Self, Diagnostic> {
        Self::sharing(compiler, ClipCache::default())
    }

    /// As [`new`](Self::new), for one that compiles no clip which `cache` has already.
    pub fn sharing(mut compiler: Compiler, cache: ClipCache) -> Result<Self, Diagnostic> {
        let mut slot = |name| compiler.slot(name).map_err(too_large);
        let slots = ClockSlots {
            anim_time: slot("query.anim_time")?,
            delta_time: slot("query.delta_time")?,
            key_frame_lerp_time: slot("query.key_frame_lerp_time")?,
        };
        let compilation = Compilation {
            compiler,
            cache,
            clips: Vec::new(),
            clip_positions: FxHashMap::default(),
            skeletons: FxHashMap::default(),
        };
        Ok(Self(Arc::new(Shared {
            slots,
            effects: boxcar::Vec::new(),
            has_particles: AtomicBool::new(false),
            needs: ScratchNeeds::default(),
            reached: ReachedLimits::default(),
            compilation: Mutex::new(compilation),
        })))
    }

    /// The skeleton of each geometry, with no clip bound yet unless it is in use already.
    pub fn skeletons(&self, geometries: &[Geometry]) -> Vec<BoundSkeleton> {
        self.share_skeletons(&mut self.lock(), geometries)
    }

    /// The skeleton of a geometry, with every clip that has been compiled so far bound to it.
    pub fn bind_all(&self, geometry: &Geometry) -> BoundSkeleton {
        let mut compilation = self.lock();
        let skeleton = self.share_skeleton(&mut compilation, geometry, MERGED_BYTES);
        compilation.clips.iter().for_each(|clip| skeleton.bind(clip));
        skeleton
    }

    /// A Molang state with nothing set. Its warnings are those of all the library's states.
    pub fn state(&self) -> State {
        self.lock().compiler.state()
    }

    /// An effect that one of its scripts fired.
    pub fn effect(&self, effect: EffectId) -> &Effect {
        &self.0.effects[effect.0 as usize].1
    }

    /// The time of an effect in its clip, or 0 for one that is in none.
    pub fn effect_time(&self, effect: EffectId) -> f32 {
        self.0.effects[effect.0 as usize].0
    }

    /// Every effect that has been compiled so far, in that order.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.0.effects.iter().map(|(_, (_, effect))| &**effect)
    }

    /// Whether any of those is a particle effect.
    #[inline]
    pub fn has_particles(&self) -> bool {
        self.0.has_particles.load(Relaxed)
    }

    pub(super) fn add_effect(&self, (time, effect): (f32, Arc<Effect>)) -> EffectId {
        self.0.has_particles.fetch_or(effect.kind() == EffectKind::Particle, Relaxed);
        EffectId(self.0.effects.push((time, effect)) as u32)
    }

    /// How many effects have been compiled so far.
    pub fn effect_count(&self) -> usize {
        self.0.effects.count()
    }

    /// Notes that an update has left something out, which is logged the first time.
    #[cold]
    pub fn report(&self, limit: UpdateLimit) {
        self.0.reached.insert(limit);
    }

    /// A warning for each limit that has been [reported](Self::report).
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.0.reached.warnings()
    }

    /// The rest pose of a skeleton, with room for all that these clips do to it.
    pub fn rest_pose<const N: usize>(&self, skeleton: &Skeleton) -> Pose<N> {
        let (mut pose, bones) = (Pose::default(), skeleton.bone_count());
        pose.reserve(bones, self.0.needs.entity_space_bones.load(Relaxed).min(bones));
        pose.reset(skeleton);
        pose
    }

    #[inline]
    pub(crate) fn clock_slots(&self) -> ClockSlots {
        self.0.slots
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Compilation> {
        self.0.compilation.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn share_skeletons(
        &self,
        compilation: &mut Compilation,
        geometries: &[Geometry],
    ) -> Vec<BoundSkeleton> {
        let merged_bytes = MERGED_BYTES / geometries.len().max(1);
        let share = |geometry| self.share_skeleton(compilation, geometry, merged_bytes);
        geometries.iter().map(share).collect()
    }

    fn share_skeleton(
        &self,
        Compilation { skeletons, .. }: &mut Compilation,
        geometry: &Geometry,
        merged_bytes: usize,
    ) -> BoundSkeleton {
        if let Some(shared) = skeletons.get(&geometry.address()).and_then(Weak::upgrade) {
            return BoundSkeleton(shared);
        }
        let skeleton = BoundSkeleton::new(geometry, merged_bytes);
        let entry = (geometry.address(), Arc::downgrade(&skeleton.0));
        insert_sweeping(skeletons, entry, |skeleton| skeleton.strong_count() > 0);
        self.0.needs.bones.fetch_max(skeleton.bone_count(), Relaxed);
        // The matrices need more columns than a merged timeline of every bone does.
        self.0.needs.columns.fetch_max(work_columns(skeleton.bone_count()), Relaxed);
        skeleton
    }
}

impl<const N: usize> Scratch<N> {
    /// Makes room for all that `library` can need, with fades nested `fades` deep. After that no
    /// update allocates here.
    #[inline]
    pub fn reserve(&mut self, library: &Library, fades: usize) {
        let needs = &library.0.needs;
        self.values.scratch(needs.columns.load(Relaxed));
        if fades == 0 {
            return;
        }
        let bones = needs.bones.load(Relaxed);
        let entity_space_bones = needs.entity_space_bones.load(Relaxed).min(bones);
        if self.poses.len() < fades || self.room[0] < bones || self.room[1] < entity_space_bones {
            self.room = [self.room[0].max(bones), self.room[1].max(entity_space_bones)];
            self.poses.resize_with(fades.max(self.poses.len()), Pose::default);
            self.poses.iter_mut().for_each(|pose| pose.reserve(self.room[0], self.room[1]));
        }
    }
}

/// Compiling parsed Molang fails only when the compiler has no room for more names.
pub(super) fn too_large(error: molang::Error) -> Diagnostic {
    Diagnostic::new(bedrock_json::codes::LIMIT, error.message())
}
