//! An entity's runtime controllers, as the calls that made them and their clocks.
//!
//! These types are a part of the snapshot's stored format, so a change needs a new version of that.

use std::sync::Arc;

use bedrock_anim::codes::NOT_RESTORED;
use bedrock_anim::internal::SavedPlayhead;
use bedrock_json::{Diagnostic, Diagnostics, NameMap, quoted};
use molang::EngineVersion;
use molang::internal::stored::{Finite, List, Time};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::controller::{Fade, MAX_STATES, RuntimeController, RuntimeState};
use super::controllers::MAX_CONTROLLERS;
use super::playing::Playing;
use super::{RuntimeAnimation, RuntimeControllers, RuntimeScope};

/// What the [`RuntimeControllers`] of one entity are doing.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
pub struct SavedRuntime(Vec<SavedController>);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedController {
    name: Box<str>,
    /// Whether it keeps the entity's own controller of that name suspended.
    holds_own: bool,
    states: List<SavedCall, MAX_STATES>,
    /// The name of the state that plays, or else of the one that has stopped.
    current: Box<str>,
    playing: Option<SavedClocks>,
    fade: Option<SavedFade>,
    /// How many of the controllers were last called before it.
    order: u32,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedCall {
    animation: Box<str>,
    next_state: Box<str>,
    blend_out_time: Finite,
    stop_expression: Box<str>,
    /// Such as `1.21.0`, or `newest`.
    version: Option<Box<str>>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedClocks {
    playhead: SavedPlayhead,
    /// The time in the state; `None` until its first update.
    time: Option<Time>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedFade {
    state: SavedCall,
    clocks: SavedClocks,
    /// `None` until the update in which it begins.
    time: Option<Time>,
}

impl RuntimeControllers {
    /// All that they are doing.
    pub fn save(&self) -> SavedRuntime {
        let save = |own: &RuntimeController| SavedController {
            name: own.name.clone(),
            holds_own: own.holds_own,
            states: own.states.iter().map(|state| SavedCall::new(&state.request)).collect(),
            current: own.states[own.current].request.animation().into(),
            playing: own.playing.as_ref().map(SavedClocks::new),
            fade: own.fade.as_ref().map(|fade| SavedFade {
                state: SavedCall::new(&fade.request),
                clocks: SavedClocks::new(&fade.playing),
                time: fade.time.map(Time),
            }),
            order: self.all.iter().filter(|other| other.last_call < own.last_call).count() as u32,
        };
        SavedRuntime(self.all.iter().map(save).collect())
    }

    /// Goes on from saved ones. It reports each state whose clip or Molang no longer links, and a
    /// controller that was in such a state is dropped.
    pub fn restored(saved: &SavedRuntime, scope: RuntimeScope<'_>) -> (Self, Diagnostics) {
        let (mut restored, mut losses) = (Self::default(), Diagnostics::new());
        let (mut names, mut made, mut surplus) = (NameMap::new(), 0, 0);
        for own in &saved.0 {
            if names.len() == MAX_CONTROLLERS + scope.playlist.controllers().count() {
                surplus += 1;
                continue;
            }
            let controller = scope.controller(&own.name);
            made += usize::from(controller.own.is_none());
            let is_past_limit = controller.own.is_none() && made > MAX_CONTROLLERS;
            if names.insert(&*controller.name, ()).is_some() || is_past_limit {
                surplus += 1;
                continue;
            }
            restored.all.extend(own.restore(controller, scope, &mut losses));
        }
        restored.calls = restored.all.iter().map(|own| own.last_call).max().unwrap_or(0);
        let linked = restored.all.len();
        restored.drop_oldest();
        surplus += linked - restored.all.len();
        if surplus > 0 {
            losses.push(lost(format!("{surplus} runtime controllers are repeats or too many")));
        }
        (restored, losses)
    }
}

impl SavedController {
    fn restore(
        &self,
        mut controller: RuntimeController,
        scope: RuntimeScope<'_>,
        losses: &mut Diagnostics,
    ) -> Option<RuntimeController> {
        if !self.states.iter().any(|call| call.animation.eq_ignore_ascii_case(&self.current)) {
            let (name, state) = (quoted(&self.name), quoted(&self.current));
            losses.push(lost(format!("the runtime controller {name} has no state {state}")));
            return None;
        }
        let mut link = |call: &SavedCall| {
            let report = |error: Diagnostic| {
                let (name, cause) = (quoted(&call.animation), error.message());
                losses.push(lost(format!("{name} is no longer played: {cause}")));
            };
            call.link(&self.name, scope).map_err(report).ok()
        };
        controller.states = self.states.iter().filter_map(&mut link).collect();
        controller.current = controller.find(&self.current)?;
        let state = &controller.states[controller.current];
        controller.playing = self.playing.as_ref().map(|clocks| clocks.playing(state));
        controller.fade = self.fade.as_ref().and_then(|fade| {
            let state = link(&fade.state).filter(|own| own.request.blend_out_time() > 0.0)?;
            let (playing, time) = (fade.clocks.playing(&state), fade.time.map(|time| time.0));
            Some(Fade { request: state.request, playing, time })
        });
        controller.holds_own =
            controller.own.is_some() && (self.holds_own || self.playing.is_some());
        controller.last_call = self.order.into();
        Some(controller)
    }
}

impl SavedCall {
    fn new(request: &RuntimeAnimation) -> Self {
        Self {
            animation: request.animation().into(),
            next_state: request.next_state().into(),
            blend_out_time: Finite(request.blend_out_time()),
            stop_expression: request.stop_expression().into(),
            version: request.version().map(|version| version.to_string().into()),
        }
    }

    fn link(&self, controller: &str, scope: RuntimeScope<'_>) -> Result<RuntimeState, Diagnostic> {
        let request = RuntimeAnimation::new(&self.animation)
            .with_next_state(&self.next_state)
            .with_blend_out_time(self.blend_out_time.0)
            .with_stop_expression(&self.stop_expression)
            .with_controller(controller);
        let request = match self.version.as_deref() {
            None => request,
            Some("newest") => request.with_version(EngineVersion::NEWEST),
            Some(text) => request
                .with_version(text.parse::<EngineVersion>().map_err(|why| lost(why.to_string()))?),
        };
        scope.link(&Arc::new(request))
    }
}

impl SavedClocks {
    fn new(Playing { playhead, time, .. }: &Playing) -> Self {
        Self { playhead: playhead.save(0), time: time.map(Time) }
    }

    fn playing(&self, state: &RuntimeState) -> Playing {
        let mut playing = Playing::new(&state.clip);
        playing.playhead.restore(0, &self.playhead);
        playing.time = self.time.map(|time| time.0);
        playing
    }
}

fn lost(message: String) -> Diagnostic {
    Diagnostic::new(NOT_RESTORED, message)
}
