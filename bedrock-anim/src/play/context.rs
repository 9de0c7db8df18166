//! What one update works with.

use std::fmt;

use fearless_simd::dispatch;
use glam::Affine3;
use molang::internal::column;
use molang::{Host, Lanes, Program, State};

use super::fired::Fired;
use crate::link::{
    ClipId, CompiledScript, CompiledValue, Evaluator, Library, SampleOutput, SampleRequest,
    SkeletonId,
};
use crate::pose::{Crossfade, FadeSide, Pose, Scratch, matrices};

/// The most scripts that one stage runs for an entity, and the most effects that it queues. Laps,
/// events and players multiply, and the rest are dropped.
const MAX_SCRIPTS: u16 = 4096;

/// One update of `N` entities: their library, Molang state and host, and where effects go.
pub struct UpdateContext<'a, const N: usize = 1> {
    pub(super) library: &'a Library,
    pub(super) evaluator: Evaluator<'a, N>,
    pub(super) scratch: &'a mut Scratch<N>,
    fired: &'a mut Vec<Fired>,
    dt: [f32; N],
    pub(super) driven_time: [f32; N],
    scripts_run: [u16; N],
    effects_queued: [u16; N],
}

impl<'a, const N: usize> UpdateContext<'a, N> {
    /// An update in which no time passes and no host answers calls. `state` must come from
    /// [`Library::state`]. Effects are added to `fired`, in order.
    #[inline]
    pub fn new(
        library: &'a Library,
        state: &'a mut State<N>,
        scratch: &'a mut Scratch<N>,
        fired: &'a mut Vec<Fired>,
    ) -> Self {
        scratch.reserve(library, 0);
        let evaluator = Evaluator { state, slots: library.slots, host: &() };
        let (dt, driven_time, scripts_run, effects_queued) = ([0.0; N], [0.0; N], [0; N], [0; N]);
        Self { library, evaluator, scratch, fired, dt, driven_time, scripts_run, effects_queued }
    }

    /// The same, with a host to answer Molang's calls.
    #[must_use]
    #[inline]
    pub fn with_host(mut self, host: &'a dyn Host) -> Self {
        self.evaluator.host = host;
        self
    }

    /// The same, with these seconds passing in each lane. A number that is negative or not finite
    /// counts as 0.
    #[must_use]
    #[inline]
    pub fn with_dt(mut self, dt: [f32; N]) -> Self {
        self.dt = elapsed(&dt);
        self.evaluator.state.write_own_column(self.evaluator.slots.delta_time, &self.dt);
        self
    }

    /// The library.
    #[inline]
    pub fn library(&self) -> &'a Library {
        self.library
    }

    /// The Molang state.
    #[inline]
    pub fn state(&mut self) -> &mut State<N> {
        self.evaluator.state
    }

    /// The seconds that pass.
    #[inline]
    pub fn dt(&self) -> &[f32; N] {
        &self.dt
    }

    /// The time of the driven clip that advanced last. A host carries it over to the next update,
    /// whose `pre_animation` reads it as `query.anim_time`.
    #[inline]
    pub fn driven_time(&mut self) -> &mut [f32; N] {
        &mut self.driven_time
    }

    /// Sets what `query.anim_time` reads.
    #[inline]
    pub fn set_anim_time(&mut self, time: &[f32; N]) {
        self.evaluator.state.write_own_column(self.evaluator.slots.anim_time, time);
    }

    /// Runs a program in some lanes. The outputs of the others are overwritten too.
    #[inline]
    pub fn run(&mut self, program: &Program, lanes: Lanes, outputs: &mut [[f32; N]]) {
        self.evaluator.run(program, lanes, outputs);
    }

    /// A finite value in each of `lanes`, and rubbish elsewhere.
    #[inline]
    pub fn evaluate(&mut self, formula: &CompiledValue, lanes: Lanes) -> [f32; N] {
        match formula {
            CompiledValue::Constant(number) => [*number; N],
            CompiledValue::Program(program) => {
                let mut value = [[0.0; N]];
                self.run(program, lanes, &mut value);
                value[0]
            }
        }
    }

    /// Runs a script, and queues its effects. A stage does so for 4,096 of each for an entity, and
    /// drops the rest.
    #[inline]
    pub fn run_script(&mut self, script: &CompiledScript, lanes: Lanes) {
        let lanes = lanes & Lanes::first(N);
        if let Some(program) = &script.program {
            let lanes = admit(&mut self.scripts_run, lanes);
            self.run(program, lanes, &mut []);
        }
        for &effect in &script.effects {
            let lanes = admit(&mut self.effects_queued, lanes);
            if lanes.is_empty() {
                return;
            }
            self.fired.extend(lanes.iter().map(|lane| Fired { effect, lane: lane as u8 }));
        }
    }

    /// Samples a clip at `time` and stacks it on a pose of `skeleton`, with `weight` times its own
    /// `blend_weight`. Where that is not above 0 it does nothing.
    #[inline]
    pub fn apply(
        &mut self,
        clip: ClipId,
        skeleton: SkeletonId,
        time: &[f32; N],
        weight: &[f32; N],
        lanes: Lanes,
        pose: &mut Pose<N>,
    ) {
        let (mut weight, mut lanes) =
            (*weight, lanes & Lanes::matching::<N>(|lane| weight[lane] > 0.0));
        if lanes.is_empty() {
            return;
        }
        self.apply_blend_weight(clip, time, &mut weight, &mut lanes);
        let request = SampleRequest {
            clip: self.library.clip(clip),
            time,
            weight: &weight,
            lanes,
            easing: None,
        };
        self.sample(clip, skeleton, &request, pose, None);
    }

    /// Multiplies in a clip's own `blend_weight`. The lanes left with no weight are dropped.
    #[inline]
    pub(super) fn apply_blend_weight(
        &mut self,
        clip: ClipId,
        time: &[f32; N],
        weight: &mut [f32; N],
        lanes: &mut Lanes,
    ) {
        self.set_anim_time(time);
        if let Some(own) = &self.library.linked(clip).blend_weight {
            let own = self.evaluate(own, *lanes);
            *weight = column(|lane| weight[lane] * own[lane]);
            *lanes &= Lanes::matching::<N>(|lane| weight[lane] > 0.0);
        }
        (Lanes::first(N) - *lanes).assign(weight, |_| 0.0);
    }

    #[inline]
    pub(super) fn sample(
        &mut self,
        clip: ClipId,
        skeleton: SkeletonId,
        request: &SampleRequest<'_, N>,
        pose: &mut Pose<N>,
        output_values: Option<SampleOutput<'_, N>>,
    ) {
        let bound = self.library.linked(clip).bound.get(skeleton.index());
        if let Some(bound) = bound.filter(|_| request.lanes.any()) {
            let (level, work) = (self.evaluator.state.simd_level(), &mut *self.scratch.values);
            dispatch!(level, simd => bound.apply(simd, request, &mut self.evaluator, work, pose, output_values));
        }
    }

    /// The effects queued so far.
    pub fn fired(&self) -> &[Fired] {
        self.fired
    }

    /// Poses a fade. `apply` works on each side's own copy of the pose so far, outgoing first, and
    /// then the two are mixed. Lanes that do not fade keep the incoming side.
    pub fn fade(
        &mut self,
        fade: &Crossfade<N>,
        pose: &mut Pose<N>,
        mut apply: impl FnMut(&mut Self, FadeSide, &mut Pose<N>),
    ) {
        let mut outgoing = self.scratch.poses.pop().unwrap_or_default();
        outgoing.copy_from(pose);
        apply(self, FadeSide::Outgoing, &mut outgoing);
        apply(self, FadeSide::Incoming, pose);
        dispatch!(self.evaluator.state.simd_level(), _ => fade.mix(&outgoing, pose));
        self.scratch.poses.push(outgoing);
    }

    /// Writes the model matrices of a pose. `out` has all the skeleton's bones for each lane in
    /// turn; only those of `lanes` are written, and it may end after the last of them.
    #[inline]
    pub fn matrices(
        &mut self,
        skeleton: SkeletonId,
        pose: &Pose<N>,
        lanes: Lanes,
        out: &mut [Affine3],
    ) {
        let level = self.evaluator.state.simd_level();
        matrices::model(level, self.library.skeleton(skeleton), pose, lanes, self.scratch, out);
    }
}

/// Seconds that a clock can gain.
#[inline(always)]
pub(crate) fn elapsed<const N: usize>(seconds: &[f32; N]) -> [f32; N] {
    column(|lane| not_negative(molang::internal::finite(seconds[lane])))
}

#[inline(always)]
pub(super) fn not_negative(x: f32) -> f32 {
    if x > 0.0 { x } else { 0.0 }
}

/// Those of `lanes` whose count is below the limit, each of which it raises.
#[inline]
fn admit<const N: usize>(counts: &mut [u16; N], lanes: Lanes) -> Lanes {
    let admitted = lanes & Lanes::matching::<N>(|lane| counts[lane] < MAX_SCRIPTS);
    *counts = std::array::from_fn(|lane| counts[lane] + u16::from(admitted.contains(lane)));
    admitted
}

impl<const N: usize> fmt::Debug for UpdateContext<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UpdateContext")
            .field("dt", &self.dt)
            .field("fired", &self.fired)
            .finish_non_exhaustive()
    }
}
