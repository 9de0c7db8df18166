//! What one update works with.

use std::fmt;

use fearless_simd::dispatch;

use molang::internal::{IsolatedCondition, column};
use molang::time::Seconds;
use molang::{Host, Lanes, Program, Slot, State};

use super::pass::Pass;
use super::queue::{EffectQueue, Fired};
use crate::effect::Emitter;
use crate::link::{
    BoundSkeleton, ClipData, ClipEvent, ClipValue, CompiledClip, CompiledScript, CompiledValue,
    EffectId, Evaluator, Library, SampleOutput, SampleRequest, UpdateLimit,
};
use crate::pose::{Crossfade, FadeSide, Pose, Scratch};

/// One update of `N` entities: their library, Molang state and host, and where effects go.
pub struct UpdateContext<'a, const N: usize = 1> {
    library: &'a Library,
    pub(super) evaluator: Evaluator<'a, N>,
    pub(super) scratch: &'a mut Scratch<N>,
    effects: &'a mut EffectQueue,
    /// The lane of the queue that its lane 0 is.
    first_lane: usize,
    dt: [Seconds; N],
    pub(super) driven_time: [f32; N],
    scripts_run: [u16; N],
    effects_queued: [u16; N],
}

impl<'a, const N: usize> UpdateContext<'a, N> {
    /// An update in which no time passes and no host answers calls. `state` must come from
    /// [`Library::state`]. Effects are added to `effects`, in order.
    #[inline]
    pub fn new(
        library: &'a Library,
        state: &'a mut State<N>,
        scratch: &'a mut Scratch<N>,
        effects: &'a mut EffectQueue,
    ) -> Self {
        scratch.reserve(library, 0);
        Self {
            library,
            evaluator: Evaluator { state, slots: library.clock_slots(), host: &(), rests: &[] },
            scratch,
            effects,
            first_lane: 0,
            dt: [Seconds::ZERO; N],
            driven_time: [0.0; N],
            scripts_run: [0; N],
            effects_queued: [0; N],
        }
    }

    /// The same, with a host to answer Molang's calls.
    #[must_use]
    #[inline]
    pub fn with_host(mut self, host: &'a dyn Host) -> Self {
        self.evaluator.host = host;
        self
    }

    /// The same, for entities that lie from `lane` on in the batch whose effects are queued.
    #[must_use]
    #[inline]
    pub fn with_first_lane(self, lane: usize) -> Self {
        Self { first_lane: lane, ..self }
    }

    /// The same, for lanes whose skeletons differ: see [`SkinMap`](crate::internal::SkinMap).
    #[must_use]
    #[inline]
    pub fn with_rests(mut self, rests: &'a [[f32; N]]) -> Self {
        self.evaluator.rests = rests;
        self
    }

    /// The same, with these seconds passing in each lane. Each must be a
    /// [valid step](Seconds::is_valid_step).
    #[must_use]
    #[inline]
    pub fn with_dt(mut self, dt: [Seconds; N]) -> Self {
        self.dt = dt;
        self.set_delta_time(&column(|lane| dt[lane].as_f32()));
        self
    }

    #[inline]
    fn set_delta_time(&mut self, seconds: &[f32; N]) {
        self.evaluator.state.write_own_column(self.evaluator.slots.delta_time, seconds);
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
    pub fn dt(&self) -> &[Seconds; N] {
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

    /// A finite value in each of `lanes`. Those of the other lanes are meaningless.
    #[inline]
    pub fn evaluate(&mut self, value: &CompiledValue, lanes: Lanes) -> [f32; N] {
        match value {
            CompiledValue::Constant(number) => [*number; N],
            CompiledValue::Program(program) => {
                let mut outputs = [[0.0; N]];
                self.run(program, lanes, &mut outputs);
                outputs[0]
            }
        }
    }

    /// As [`evaluate`](Self::evaluate), for a value of a clip.
    #[inline]
    pub(super) fn evaluate_in(
        &mut self,
        clip: &ClipData,
        value: ClipValue,
        lanes: Lanes,
    ) -> [f32; N] {
        match value {
            ClipValue::Constant(number) => [number; N],
            ClipValue::Program(program) => {
                let mut outputs = [[0.0; N]];
                self.evaluator.run_in(&clip.module, program, lanes, &mut outputs);
                outputs[0]
            }
        }
    }

    /// As [`evaluate_in`](Self::evaluate_in), with `query.delta_time` reading `seconds` meanwhile.
    #[inline]
    pub(super) fn evaluate_over(
        &mut self,
        clip: &ClipData,
        value: ClipValue,
        seconds: &[Seconds; N],
        lanes: Lanes,
    ) -> [f32; N] {
        let whole_step = *self.evaluator.state.column(self.evaluator.slots.delta_time);
        self.set_delta_time(&column(|lane| seconds[lane].as_f32()));
        let result = self.evaluate_in(clip, value, lanes);
        self.set_delta_time(&whole_step);
        result
    }

    /// Runs a script, and queues its effects. A context does so for 4,096 of each for an entity, and
    /// reports that it drops the rest.
    #[inline]
    pub fn run_script(&mut self, script: &CompiledScript, lanes: Lanes) {
        let lanes = lanes & Lanes::first(N);
        if let Some(program) = &script.program {
            let lanes = admit(&mut self.scripts_run, lanes, UpdateLimit::Scripts, self.library);
            self.run(program, lanes, &mut []);
        }
        self.queue(script.effects.iter().copied(), lanes);
    }

    #[inline]
    pub(super) fn queue_event_effects(&mut self, clip: &ClipData, event: &ClipEvent, lanes: Lanes) {
        self.queue(event.effects.clone().map(|position| clip.first_effect.plus(position)), lanes);
    }

    #[inline]
    pub(super) fn run_event_script(&mut self, clip: &ClipData, event: &ClipEvent, lanes: Lanes) {
        if let Some(program) = event.program {
            let lanes = admit(&mut self.scripts_run, lanes, UpdateLimit::Scripts, self.library);
            self.evaluator.run_in(&clip.module, program, lanes, &mut []);
        }
    }

    /// Runs the events of a clip that one lane has crossed.
    pub(super) fn run_events(&mut self, clip: &ClipData, pass: Pass, lane: usize) {
        let events = &clip.code.events;
        for event in pass.crossed(events, |event| event.time).map(|index| &events[index]) {
            self.set_anim_time(&[event.time; N]);
            self.run_event_script(clip, event, Lanes::only(lane));
            self.queue_event_effects(clip, event, Lanes::only(lane));
        }
    }

    #[inline]
    fn queue(&mut self, effects: impl Iterator<Item = EffectId>, lanes: Lanes) {
        for effect in effects {
            let lanes = admit(&mut self.effects_queued, lanes, UpdateLimit::Effects, self.library);
            if lanes.is_empty() {
                return;
            }
            lanes.iter().for_each(|lane| self.queue_one(effect, lane));
        }
    }

    /// The variables that a particle effect carries count against the limit too.
    #[inline(never)]
    fn queue_one(&mut self, id: EffectId, lane: usize) {
        let (entity, queued) = (self.evaluator.state.entity(lane), &mut self.effects_queued[lane]);
        let room = usize::from(UpdateLimit::Effects.count() - *queued);
        let at = (self.first_lane + lane, id);
        let weight = self.effects.push(at, self.library.effect(id), |name| entity.get(name), room);
        *queued += weight.min(room) as u16;
        if weight > room {
            self.library.report(UpdateLimit::Effects);
        }
    }

    /// Samples a clip at `time` and stacks it on a pose of `skeleton`, with `weight` times its own
    /// `blend_weight`. Where that is not above 0 it does nothing.
    #[inline]
    pub fn apply(
        &mut self,
        clip: &CompiledClip,
        skeleton: &BoundSkeleton,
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
            clip: &clip.0,
            time,
            weight: &weight,
            lanes,
            easing: None,
            may_override: true,
        };
        self.sample(clip, skeleton, &request, pose, None);
    }

    /// Multiplies in a clip's own `blend_weight`. The lanes left with no weight are dropped.
    #[inline]
    pub(super) fn apply_blend_weight(
        &mut self,
        clip: &CompiledClip,
        time: &[f32; N],
        weight: &mut [f32; N],
        lanes: &mut Lanes,
    ) {
        if clip.0.reads_time {
            self.set_anim_time(time);
        }
        if let Some(own) = clip.0.values.blend_weight {
            let own = self.evaluate_in(&clip.0, own, *lanes);
            *weight = column(|lane| weight[lane] * own[lane]);
            *lanes &= Lanes::matching::<N>(|lane| weight[lane] > 0.0);
        }
        (Lanes::first(N) - *lanes).assign(weight, |_| 0.0);
    }

    #[inline]
    pub(super) fn sample(
        &mut self,
        clip: &CompiledClip,
        skeleton: &BoundSkeleton,
        request: &SampleRequest<'_, N>,
        pose: &mut Pose<N>,
        output: Option<SampleOutput<'_, N>>,
    ) {
        if request.lanes.any() {
            let bound = skeleton.binding(clip);
            let (level, work) = (self.evaluator.state.simd_level(), &mut *self.scratch.values);
            dispatch!(level, simd => bound.apply(simd, request, &mut self.evaluator, work, pose, output));
        }
    }

    /// The effects queued so far.
    pub fn fired(&self) -> &[Fired] {
        self.effects.fired()
    }

    /// Moves the effects after the first `count` to another queue.
    pub fn move_fired(&mut self, count: usize, to: &mut EffectQueue) {
        self.effects.move_after(count, to);
    }

    /// The number of a lane's last emitter; 0 before the first.
    pub fn emitter_count(&self, lane: usize) -> u32 {
        self.effects.emitter_count(self.first_lane + lane)
    }

    /// Lists an emitter as ended.
    pub fn stop_emitter(&mut self, lane: usize, emitter: Emitter) {
        self.effects.stop(self.first_lane + lane, emitter);
    }

    /// Poses a fade. `apply` works on each side's own copy of the pose so far, outgoing first, and
    /// then the two are mixed. Lanes that do not fade keep the incoming side.
    pub fn fade(
        &mut self,
        fade: &Crossfade<N>,
        pose: &mut Pose<N>,
        mut apply: impl FnMut(&mut Self, FadeSide, &mut Pose<N>),
    ) {
        let mut outgoing = self.scratch.take_pose();
        outgoing.copy_from(pose);
        apply(self, FadeSide::Outgoing, &mut outgoing);
        apply(self, FadeSide::Incoming, pose);
        dispatch!(self.evaluator.state.simd_level(), _ => fade.mix(&outgoing, pose));
        self.scratch.return_pose(outgoing);
    }

    /// The scratch space, for matrices.
    pub fn scratch(&mut self) -> &mut Scratch<N> {
        self.scratch
    }
}

impl UpdateContext<'_> {
    /// Runs the Molang of the events of a clip that a pass crosses. It queues no effect.
    pub fn run_scripts(&mut self, clip: &CompiledClip, pass: Pass) {
        let (clip, events) = (&*clip.0, &clip.0.code.events);
        for index in pass.within(clip.length).crossed(events, |event| event.time) {
            self.set_anim_time(&[events[index].time]);
            self.run_event_script(clip, &events[index], Lanes::first(1));
        }
    }

    /// Does `work` while a slot of the library's compiler, if there is one, holds a number. Then the
    /// slot holds what it did before.
    #[inline]
    pub fn with_number<T>(
        &mut self,
        slot: Option<Slot>,
        number: f32,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = slot.map(|slot| (slot, self.replace_number(slot, Some(number))));
        let result = work(self);
        if let Some((slot, number)) = before {
            self.replace_number(slot, number);
        }
        result
    }

    /// `None` stands for an unset slot.
    #[cold]
    fn replace_number(&mut self, slot: Slot, number: Option<f32>) -> Option<f32> {
        let state = &mut *self.evaluator.state;
        let before = state.entity(0).read(slot).map(|value| value.to_number());
        match number {
            Some(number) => state.write_own_column(slot, &[number]),
            // The slot is the state's own, so this cannot fail.
            None => _ = state.entity_mut(0).clear(slot),
        }
        before
    }

    /// Evaluates a condition that was isolated from the library's compiler.
    pub fn holds(&mut self, condition: &mut IsolatedCondition) -> bool {
        condition.evaluate(self.evaluator.state, self.evaluator.host)
    }
}

/// Those of `lanes` whose count is below the limit, each of which it raises.
#[inline]
fn admit<const N: usize>(
    counts: &mut [u16; N],
    lanes: Lanes,
    limit: UpdateLimit,
    library: &Library,
) -> Lanes {
    let admitted = lanes & Lanes::matching::<N>(|lane| counts[lane] < limit.count());
    if admitted != lanes {
        library.report(limit);
    }
    admitted.iter().for_each(|lane| counts[lane] += 1);
    admitted
}

impl<const N: usize> fmt::Debug for UpdateContext<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UpdateContext")
            .field("dt", &self.dt)
            .field("effects", &self.effects)
            .finish_non_exhaustive()
    }
}
