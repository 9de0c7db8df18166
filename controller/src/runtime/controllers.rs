//! All the runtime controllers of one entity.

use std::fmt;
use std::sync::Arc;

use bedrock_anim::internal::{BoundSkeleton, CompiledClip, Library, UpdateContext};
use bedrock_anim::{Clip, Pose};
use bedrock_json::Diagnostic;
use molang::Lanes;

use super::RuntimeAnimation;
use super::controller::{RuntimeController, RuntimeState};
use crate::machine::{Player, Playlist, Takeover, TransitionLimit};

/// The most controllers that calls may make on one entity, and the most text in all their stop
/// expressions. Past either, the controller of the oldest call is dropped.
pub(super) const MAX_CONTROLLERS: usize = 128;
const MAX_EXPRESSION_BYTES: usize = 256 << 10;

/// The controllers that runtime animations have made on one entity, in the order made. They play
/// after the entries of its [`Playlist`].
#[derive(Clone, Debug, Default)]
pub struct RuntimeControllers {
    pub(super) all: Vec<RuntimeController>,
    pub(super) calls: u64,
}

/// What the names in a [`RuntimeAnimation`] can mean for one entity.
#[derive(Clone, Copy)]
pub struct RuntimeScope<'a> {
    /// Where its clips are compiled.
    pub library: &'a Library,
    /// The skeletons that a clip is bound to at once, so that no update need do it.
    pub skeletons: &'a [BoundSkeleton],
    /// Its own entries.
    pub playlist: &'a Playlist,
    /// The full name that a short name stands for.
    pub full_name: &'a dyn Fn(&str) -> Option<&'a str>,
    /// The clip of a full name.
    pub clip: &'a dyn Fn(&str) -> Result<&'a Clip, Diagnostic>,
}

impl RuntimeScope<'_> {
    pub(super) fn link(&self, request: &Arc<RuntimeAnimation>) -> Result<RuntimeState, Diagnostic> {
        let mut linker = self.library.linker(&[]);
        let expression = request.parse(linker.compiler().environment())?;
        let name = (self.full_name)(request.animation()).unwrap_or(request.animation());
        let clip = linker.unbound_clip((self.clip)(name)?)?;
        let stop = linker.compiler().isolate(&expression);
        linker.finish();
        self.skeletons.iter().for_each(|skeleton| skeleton.bind(&clip));
        let stop = stop.map_err(|error| request.bad_expression(&error))?;
        Ok(RuntimeState { request: request.clone(), clip, stop })
    }

    /// A controller with no state yet. It takes the full name of the entity's own, if it names one.
    pub(super) fn controller(&self, name: &str) -> RuntimeController {
        let full_name = (self.full_name)(name).unwrap_or(name);
        let mut own = self.playlist.controllers().enumerate();
        match own.find(|(_, own)| own.name().eq_ignore_ascii_case(full_name)) {
            Some((position, own)) => RuntimeController::new(own.name(), Some(position)),
            None => RuntimeController::new(name, None),
        }
    }
}

impl RuntimeControllers {
    /// Starts an animation, whose clocks read 0 in the next update. If it fails, nothing changes.
    pub fn play(
        &mut self,
        request: &RuntimeAnimation,
        scope: RuntimeScope<'_>,
    ) -> Result<(), Diagnostic> {
        let state = scope.link(&Arc::new(request.clone()))?;
        let new = scope.controller(request.controller());
        let known = self.all.iter().position(|own| own.name.eq_ignore_ascii_case(&new.name));
        let position = known.unwrap_or_else(|| {
            self.all.push(new);
            self.all.len() - 1
        });
        self.calls += 1;
        self.all[position].last_call = self.calls;
        self.all[position].play(state);
        self.drop_oldest();
        Ok(())
    }

    /// One that has taken over a controller of the entity is kept, so that this can go on afterwards.
    pub(super) fn drop_oldest(&mut self) {
        loop {
            let made = || self.all.iter().enumerate().filter(|(_, each)| each.own.is_none());
            let states = made().flat_map(|(_, controller)| &controller.states);
            let bytes: usize = states.map(|state| state.request.stop_expression().len()).sum();
            let is_full = made().count() > MAX_CONTROLLERS || bytes > MAX_EXPRESSION_BYTES;
            match made().min_by_key(|(_, controller)| controller.last_call) {
                Some((position, oldest)) if is_full && oldest.last_call < self.calls => {
                    self.all.remove(position)
                }
                _ => return,
            };
        }
    }

    /// Each controller's name, with that of its state. One that has taken over a controller of the
    /// entity is listed until that goes on.
    pub fn states(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        let listed = self.all.iter().filter(|each| each.own.is_none() || each.holds_own);
        listed.map(|controller| (&*controller.name, controller.state()))
    }

    /// The clips that its states can play.
    pub fn clips(&self) -> impl Iterator<Item = &CompiledClip> {
        self.all.iter().flat_map(|controller| {
            let fading = controller.fade.iter().map(|fade| &fade.playing.clip);
            controller.states.iter().map(|state| &state.clip).chain(fading)
        })
    }

    /// Tells the entity's player which of its controllers are suspended, before that advances.
    pub fn announce<const N: usize>(
        &self,
        playlist: &Playlist,
        player: &mut Player<N>,
        lane: usize,
    ) {
        for controller in self.all.iter().filter(|controller| controller.holds_own) {
            let Some(own) = controller.own else { continue };
            let resume_in = controller.playing.is_none().then(|| controller.state());
            player.take_over(Takeover::new(playlist, own, lane, resume_in));
        }
    }

    /// Lets go of the controllers that the player has started again in this update.
    pub fn release<const N: usize>(&mut self, player: &mut Player<N>, lane: usize) {
        for own in player.end_takeovers(lane) {
            let taken = self.all.iter_mut().filter(|controller| controller.own == Some(own));
            taken.for_each(|controller| controller.holds_own = false);
        }
    }

    /// Lets the context's `dt` pass, and runs the stop expressions.
    pub fn advance(
        &mut self,
        playlist: &Playlist,
        limit: TransitionLimit,
        context: &mut UpdateContext<'_>,
    ) {
        self.all.iter_mut().for_each(|each| each.advance(playlist.slots(), limit, context));
        playlist.slots().write(&[0.0], [Lanes::NONE; 2], context);
    }

    /// Whether an update has anything to do for it.
    pub fn is_active(&self) -> bool {
        self.all.iter().any(|each| each.playing.is_some() || each.fade.is_some())
    }

    /// Stacks what plays on a pose.
    pub fn pose(
        &self,
        playlist: &Playlist,
        skeleton: &BoundSkeleton,
        context: &mut UpdateContext<'_>,
        pose: &mut Pose,
    ) {
        self.all.iter().for_each(|each| each.pose(playlist.slots(), skeleton, context, pose));
        playlist.slots().write(&[0.0], [Lanes::NONE; 2], context);
    }
}

impl fmt::Debug for RuntimeScope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuntimeScope").finish_non_exhaustive()
    }
}
