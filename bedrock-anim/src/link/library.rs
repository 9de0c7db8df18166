//! What linking gives.

use molang::{Program, State};

use super::bind::BoundClip;
use super::compiled::{CompiledScript, CompiledValue};
use super::evaluator::ClockSlots;
use super::ids::{ClipId, EffectId, SkeletonId};
use crate::clip::Clip;
use crate::effect::Effect;
use crate::pose::{Pose, Scratch, Skeleton};

#[derive(Debug)]
pub(crate) struct LinkedClip {
    pub definition: Clip,
    pub length: f32,
    pub start_delay: Option<CompiledValue>,
    pub loop_delay: Option<CompiledValue>,
    pub time_update: Option<CompiledValue>,
    pub blend_weight: Option<CompiledValue>,
    pub events: Vec<(f32, CompiledScript)>,
    /// One for each skeleton.
    pub bound: Vec<BoundClip>,
}

/// Compiled clips, their effects and the skeletons that they move. It never changes, so any number
/// of entities and threads may share it.
#[derive(Debug)]
pub struct Library {
    pub(crate) clips: Vec<LinkedClip>,
    pub(crate) slots: ClockSlots,
    pub(super) skeletons: Vec<Skeleton>,
    pub(super) effects: Vec<Effect>,
    pub(super) effect_times: Vec<f32>,
    pub(super) state: State,
    pub(crate) needs: Needs,
    pub(super) is_posing_pure: bool,
}

/// The most that posing with a library asks of its scratch space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Needs {
    pub bones: usize,
    pub entity_space_bones: usize,
    pub columns: usize,
}

impl LinkedClip {
    pub(super) fn posing_programs(&self) -> impl Iterator<Item = &Program> {
        let weight = self.blend_weight.iter().filter_map(CompiledValue::program);
        weight.chain(self.bound.iter().flat_map(BoundClip::programs))
    }
}

impl Library {
    /// The definition of a clip.
    ///
    /// # Panics
    /// If `clip` is from another library. So does every call that takes an id.
    pub fn clip(&self, clip: ClipId) -> &Clip {
        &self.linked(clip).definition
    }

    /// A skeleton.
    #[inline]
    pub fn skeleton(&self, skeleton: SkeletonId) -> &Skeleton {
        &self.skeletons[skeleton.index()]
    }

    /// The skeletons, in the order of the geometries that the linker was given or added.
    pub fn skeleton_ids(&self) -> impl ExactSizeIterator<Item = SkeletonId> + Clone + use<> {
        (0..self.skeletons.len() as u32).map(SkeletonId)
    }

    /// Every effect that can fire, by [`EffectId::index`].
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// The time of an effect in its clip; 0 for one that is in none.
    pub fn effect_time(&self, effect: EffectId) -> f32 {
        self.effect_times[effect.index()]
    }

    /// A Molang state with nothing set. Its warnings are those of all the library's states.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The rest pose of a skeleton, with room for all that these clips do to it.
    pub fn rest_pose<const N: usize>(&self, skeleton: SkeletonId) -> Pose<N> {
        let mut pose = Pose::default();
        pose.reserve(self.skeleton(skeleton).bone_count(), self.needs.entity_space_bones);
        pose.reset(self.skeleton(skeleton));
        pose
    }

    /// Whether posing assigns no variable and draws no random number, so that skipping it changes
    /// nothing later.
    pub fn is_posing_pure(&self) -> bool {
        self.is_posing_pure
    }

    #[inline]
    pub(crate) fn linked(&self, clip: ClipId) -> &LinkedClip {
        &self.clips[clip.0 as usize]
    }
}

impl<const N: usize> Scratch<N> {
    /// Makes room for all that `library` can need, with fades nested `fades` deep. After that no
    /// update allocates here.
    #[inline]
    pub fn reserve(&mut self, library: &Library, fades: usize) {
        let needs = library.needs;
        self.values.scratch(needs.columns);
        if fades > 0
            && (self.poses.len() < fades
                || self.room[0] < needs.bones
                || self.room[1] < needs.entity_space_bones)
        {
            self.room = [self.room[0].max(needs.bones), self.room[1].max(needs.entity_space_bones)];
            self.poses.resize_with(fades.max(self.poses.len()), Pose::default);
            self.poses.iter_mut().for_each(|pose| pose.reserve(self.room[0], self.room[1]));
        }
    }
}
