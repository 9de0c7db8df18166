//! An entity's runtime controllers, as the calls that made them and their clocks.

use std::sync::Arc;

use bedrock_anim::codes::NOT_RESTORED;
use bedrock_json::{Diagnostic, Diagnostics, quoted};
use molang::time::Seconds;

use super::controller::{Fade, RuntimeController, RuntimeState};
use super::playing::{Clocks, Playing};
use super::{RuntimeAnimation, RuntimeControllers, RuntimeScope};

/// What the [`RuntimeControllers`] of one entity are doing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedRuntime(Vec<SavedController>);

#[derive(Clone, Debug, PartialEq)]
struct SavedController {
    name: Box<str>,
    holds_own: bool,
    states: Vec<Arc<RuntimeAnimation>>,
    current: usize,
    playing: Option<Clocks>,
    fade: Option<(Arc<RuntimeAnimation>, Clocks, Option<Seconds>)>,
    last_call: u64,
}

impl RuntimeControllers {
    /// All that they are doing.
    pub fn save(&self) -> SavedRuntime {
        let save = |controller: &RuntimeController| SavedController {
            name: controller.name.clone(),
            holds_own: controller.holds_own,
            states: controller.states.iter().map(|state| state.request.clone()).collect(),
            current: controller.current,
            playing: controller.playing.as_ref().map(|playing| playing.clocks),
            fade: (controller.fade.as_ref())
                .map(|fade| (fade.request.clone(), fade.playing.clocks, fade.time)),
            last_call: controller.last_call,
        };
        SavedRuntime(self.all.iter().map(save).collect())
    }

    /// Goes on from saved ones. It reports each state whose clip or Molang no longer links, and a
    /// controller that was in such a state is dropped.
    pub fn restored(saved: &SavedRuntime, scope: RuntimeScope<'_>) -> (Self, Diagnostics) {
        let mut losses = Diagnostics::new();
        let mut link = |request: &Arc<RuntimeAnimation>| {
            let lost = |error: Diagnostic| {
                let (name, cause) = (quoted(request.animation()), error.message());
                Diagnostic::new(NOT_RESTORED, format!("{name} is no longer played: {cause}"))
            };
            scope.link(request).map_err(|error| losses.push(lost(error))).ok()
        };
        let all: Vec<_> = saved.0.iter().filter_map(|own| own.restore(scope, &mut link)).collect();
        let calls = all.iter().map(|controller| controller.last_call).max().unwrap_or(0);
        (Self { all, calls }, losses)
    }
}

impl SavedController {
    fn restore(
        &self,
        scope: RuntimeScope<'_>,
        mut link: impl FnMut(&Arc<RuntimeAnimation>) -> Option<RuntimeState>,
    ) -> Option<RuntimeController> {
        let mut controller = scope.controller(&self.name);
        controller.states = self.states.iter().filter_map(&mut link).collect();
        controller.current = controller.find(self.states[self.current].animation())?;
        let clip = &controller.states[controller.current].clip;
        controller.playing = self.playing.map(|clocks| Playing { clip: clip.clone(), clocks });
        controller.fade = self.fade.clone().and_then(|(request, clocks, time)| {
            Some(Fade { playing: Playing { clip: link(&request)?.clip, clocks }, request, time })
        });
        controller.holds_own =
            controller.own.is_some() && (self.holds_own || self.playing.is_some());
        controller.last_call = self.last_call;
        Some(controller)
    }
}
