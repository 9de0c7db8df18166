//! The clip of a runtime state, with its clocks.

use bedrock_anim::Pose;
use bedrock_anim::internal::{BoundSkeleton, CompiledClip, Playhead, Step, UpdateContext};
use molang::Lanes;
use molang::time::Seconds;

use crate::machine::StateQuerySlots;

const LANE: Lanes = Lanes::first(1);

#[derive(Clone, Debug)]
pub(super) struct Playing {
    pub clip: CompiledClip,
    pub playhead: Playhead,
    /// The time in the state; `None` until its first update.
    pub time: Option<Seconds>,
}

impl Playing {
    pub fn new(clip: &CompiledClip) -> Self {
        Self { clip: clip.clone(), playhead: Playhead::default(), time: None }
    }

    pub fn has_started(&self) -> bool {
        self.time.is_some()
    }

    pub fn advance(&mut self, slots: StateQuerySlots, context: &mut UpdateContext<'_>) {
        let dt = *context.dt();
        self.time = Some(self.time.map_or(Seconds::ZERO, |time| time + dt[0]));
        self.write_queries(slots, context);
        self.playhead.advance(&self.clip, Step::new(dt, LANE), context);
    }

    pub fn pose(
        &self,
        slots: StateQuerySlots,
        skeleton: &BoundSkeleton,
        context: &mut UpdateContext<'_>,
        pose: &mut Pose,
    ) {
        let playhead = &self.playhead;
        self.write_queries(slots, context);
        context.apply(&self.clip, skeleton, playhead.time(), &[1.0], playhead.posing(), pose);
    }

    /// Sets the queries that the state's Molang reads about it.
    pub fn write_queries(&self, slots: StateQuerySlots, context: &mut UpdateContext<'_>) {
        let time = [self.time.unwrap_or_default().as_f32()];
        context.set_anim_time(&time);
        slots.write(&time, [self.playhead.finished(); 2], context);
    }
}
