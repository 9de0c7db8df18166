//! One controller that runtime animations have made, or have taken over.

use std::sync::Arc;

use bedrock_anim::Pose;
use bedrock_anim::internal::{
    BoundSkeleton, CompiledClip, Crossfade, FadeSide, RotationPath, UpdateContext,
};
use molang::internal::IsolatedCondition;
use molang::time::Seconds;

use super::RuntimeAnimation;
use super::playing::Playing;
use crate::machine::{StateQuerySlots, TransitionLimit};

/// The most states of one controller. A further one replaces that of the oldest call.
pub(super) const MAX_STATES: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct RuntimeController {
    pub name: Box<str>,
    /// The position among the playlist's controllers of the one that it stands in for.
    pub own: Option<usize>,
    /// Whether that one is suspended, or is yet to start again.
    pub holds_own: bool,
    /// In the order of their calls, so there is at least one.
    pub states: Vec<RuntimeState>,
    /// The position of the state that plays, or else of the one that has stopped.
    pub current: usize,
    /// `None` once that has stopped, and led to a state that does not exist.
    pub playing: Option<Playing>,
    pub fade: Option<Fade>,
    /// The count of the entity's calls at its last.
    pub last_call: u64,
}

#[derive(Clone, Debug)]
pub(super) struct RuntimeState {
    pub request: Arc<RuntimeAnimation>,
    pub clip: CompiledClip,
    pub stop: IsolatedCondition,
}

/// A state that is being left.
#[derive(Clone, Debug)]
pub(super) struct Fade {
    /// The call that made it, which a later one may have replaced since.
    pub request: Arc<RuntimeAnimation>,
    pub playing: Playing,
    /// `None` until the update in which it begins.
    pub time: Option<Seconds>,
}

impl RuntimeController {
    /// One that is yet to be given a state.
    pub fn new(name: &str, own: Option<usize>) -> Self {
        Self {
            name: name.into(),
            own,
            holds_own: false,
            states: Vec::new(),
            current: 0,
            playing: None,
            fade: None,
            last_call: 0,
        }
    }

    /// The name of the state that it is in.
    pub fn state(&self) -> &str {
        let request = &self.states[self.current].request;
        if self.playing.is_some() { request.animation() } else { request.next_state() }
    }

    pub fn find(&self, state: &str) -> Option<usize> {
        self.states.iter().position(|own| own.request.animation().eq_ignore_ascii_case(state))
    }

    /// Adds or replaces a state, and enters it.
    pub fn play(&mut self, state: RuntimeState) {
        let replaced = self.find(state.request.animation());
        if self.playing.is_some() && replaced == Some(self.current) {
            self.fade = None;
        } else if self.playing.as_ref().is_some_and(Playing::has_started) {
            self.leave(None);
        }
        if let Some(position) = replaced.or((self.states.len() == MAX_STATES).then_some(0)) {
            self.states.remove(position);
        }
        self.states.push(state);
        self.enter(self.states.len() - 1);
        self.holds_own = self.own.is_some();
    }

    pub fn advance(
        &mut self,
        slots: StateQuerySlots,
        limit: TransitionLimit,
        context: &mut UpdateContext<'_>,
    ) {
        self.advance_fade(slots, context);
        let Some(playing) = &mut self.playing else { return };
        playing.advance(slots, context);
        if !self.stops(slots, context) {
            return;
        }
        self.leave(Some(Seconds::ZERO));
        // As in any controller, the states that a chain passes through never play.
        let mut further = if limit == TransitionLimit::One { 0 } else { self.states.len() - 1 };
        while let Some(next) = self.next_state() {
            self.enter(next);
            if further == 0 || !self.stops(slots, context) {
                self.playing.iter_mut().for_each(|playing| playing.advance(slots, context));
                return;
            }
            (self.playing, further) = (None, further - 1);
        }
    }

    pub fn pose(
        &self,
        slots: StateQuerySlots,
        skeleton: &BoundSkeleton,
        context: &mut UpdateContext<'_>,
        pose: &mut Pose,
    ) {
        let stack =
            |context: &mut UpdateContext<'_>, playing: Option<&Playing>, pose: &mut Pose| {
                playing.inspect(|playing| playing.pose(slots, skeleton, context, pose));
            };
        let Some(fade) = &self.fade else { return stack(context, self.playing.as_ref(), pose) };
        let progress = fade.time.unwrap_or_default().as_f32() / fade.request.blend_out_time();
        let mut crossfade = Crossfade::default();
        crossfade.set(0, progress, RotationPath::default());
        context.fade(&crossfade, pose, |context, side, pose| {
            let is_outgoing = side == FadeSide::Outgoing;
            stack(
                context,
                if is_outgoing { Some(&fade.playing) } else { self.playing.as_ref() },
                pose,
            );
        });
    }

    fn advance_fade(&mut self, slots: StateQuerySlots, context: &mut UpdateContext<'_>) {
        let Some(fade) = &mut self.fade else { return };
        let time =
            *fade.time.insert(fade.time.map_or(Seconds::ZERO, |time| time + context.dt()[0]));
        if time.has_reached(fade.request.blend_out_time()) {
            self.fade = None;
        } else {
            fade.playing.advance(slots, context);
        }
    }

    /// Runs the stop expression. A state that leads to itself stays as it is.
    fn stops(&mut self, slots: StateQuerySlots, context: &mut UpdateContext<'_>) -> bool {
        self.playing.iter().for_each(|playing| playing.write_queries(slots, context));
        context.holds(&mut self.states[self.current].stop)
            && self.next_state() != Some(self.current)
    }

    /// After a state that has taken over one of the entity's controllers, that one goes on.
    fn next_state(&self) -> Option<usize> {
        self.find(self.states[self.current].request.next_state()).filter(|_| self.own.is_none())
    }

    fn enter(&mut self, state: usize) {
        (self.current, self.playing) = (state, Some(Playing::new(&self.states[state].clip)));
    }

    fn leave(&mut self, time: Option<Seconds>) {
        let request = &self.states[self.current].request;
        let playing = self.playing.take().filter(|_| request.blend_out_time() > 0.0);
        self.fade = playing.map(|playing| Fade { request: request.clone(), playing, time });
    }
}
