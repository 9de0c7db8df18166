//! A running machine, as the host sees it.

use bedrock_json::{Diagnostic, Diagnostics};
use molang::Host;
use molang::time::Seconds;

use super::binding::Binding;
use super::codes::REQUIRE;
use super::lifecycle::{Lifecycle, Playback};
use super::step::{RunState, StepEvents};
use super::{Channel, Claims, Kind, Machine, StateId, Target, TargetId, Value};

/// One run of a [`Machine`]. It borrows nothing, and allocates nothing after [`play`](Self::play). A
/// call that fails changes nothing.
///
/// A clone shares the original's claims. Use it to go back to an earlier moment, not to drive a
/// second target.
#[derive(Clone, Debug)]
pub struct Animator {
    pub(super) machine: Machine,
    pub(super) run: RunState,
    pub(super) lifecycle: Lifecycle,
    pub(super) speed: f32,
    /// Whether a stack writes for it.
    pub(super) is_adopted: bool,
}

impl Animator {
    /// Idle, with the parameters at their starting values.
    pub fn new(machine: &Machine) -> Self {
        Self {
            machine: machine.clone(),
            run: RunState::new(&machine.0),
            lifecycle: Lifecycle::new("animator"),
            speed: 1.0,
            is_adopted: false,
        }
    }

    /// The same, with a name for warnings about claims. A saved [`Stack`](super::Stack) also finds
    /// its layers by these names.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        self.lifecycle.name = name.into();
        self
    }

    /// Binds and claims each channel's property, records the baselines, and writes the first pose.
    ///
    /// # Errors
    /// If a path does not resolve, or its property is of another kind.
    pub fn play(
        &mut self,
        target: &mut (impl Target + ?Sized),
        claims: &mut Claims,
    ) -> Result<(), Diagnostic> {
        self.play_with(target, claims, &())
    }

    /// As [`play`](Self::play), with a host for the function queries of the first pose.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    pub fn play_with(
        &mut self,
        target: &mut (impl Target + ?Sized),
        claims: &mut Claims,
        host: &dyn Host,
    ) -> Result<(), Diagnostic> {
        if self.lifecycle.playback == Playback::Idle {
            self.lifecycle.play(self.machine.channels(), target, claims)?;
            self.apply_baselines();
            self.start(host);
            self.write(target, claims);
        }
        Ok(())
    }

    /// Takes one step of `dt`, in seconds or as a `Duration`, if it is running. Then read its
    /// [`events`](Self::events).
    ///
    /// # Errors
    /// If `dt` is negative or not finite, or the target or the claims are not those that it was
    /// played with.
    pub fn update(
        &mut self,
        dt: impl Into<Seconds>,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
    ) -> Result<(), Diagnostic> {
        self.update_with(dt, target, claims, &())
    }

    /// As [`update`](Self::update), with a host to answer the function queries of Bedrock clips, such
    /// as those of a `bedrock-query-api` registry.
    ///
    /// # Errors
    /// As [`update`](Self::update).
    pub fn update_with(
        &mut self,
        dt: impl Into<Seconds>,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
        host: &dyn Host,
    ) -> Result<(), Diagnostic> {
        let dt = dt.into();
        self.lifecycle.check_step(dt, target, claims)?;
        if self.step(dt, host) {
            self.write(target, claims);
        }
        Ok(())
    }

    /// As [`update`](Self::update), but the clip events that it passes are dropped for good.
    ///
    /// # Errors
    /// As [`update`](Self::update).
    pub fn seek(
        &mut self,
        dt: impl Into<Seconds>,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
    ) -> Result<(), Diagnostic> {
        self.seek_with(dt, target, claims, &())
    }

    /// As [`seek`](Self::seek), with a host for function queries.
    ///
    /// # Errors
    /// As [`update`](Self::update).
    pub fn seek_with(
        &mut self,
        dt: impl Into<Seconds>,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
        host: &dyn Host,
    ) -> Result<(), Diagnostic> {
        self.update_with(dt, target, claims, host)?;
        self.drop_events();
        Ok(())
    }

    /// Suspends advancing.
    pub fn pause(&mut self) {
        self.lifecycle.pause();
    }

    /// Lets it advance again.
    pub fn resume(&mut self) {
        self.lifecycle.resume();
    }

    /// Releases its claims, and never writes again. The values stay as they are. Given other
    /// claims than it was played with, it stops but releases nothing.
    pub fn stop(&mut self, claims: &mut Claims) {
        self.lifecycle.stop(claims);
    }

    /// What it runs, which lists the channels.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The target that it has bound.
    pub fn target(&self) -> Option<TargetId> {
        self.lifecycle.target()
    }

    /// Whether it is playing.
    pub fn playback(&self) -> Playback {
        self.lifecycle.playback
    }

    /// The multiplier for the time of its states and fades.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets the multiplier for the time of its states and fades.
    ///
    /// # Errors
    /// If it is not finite and above 0.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), Diagnostic> {
        self.speed = REQUIRE.positive("the speed", speed)?;
        Ok(())
    }

    /// The active state's name: the destination, during a fade.
    pub fn current_state(&self) -> &str {
        self.machine.0.state_names.get(self.run.active.state)
    }

    /// Whether a state is the active one. A state of another machine never is.
    pub fn is_in(&self, state: StateId) -> bool {
        self.machine.0.state_names.handle(self.run.active.state) == state.0
    }

    /// The name of the state that is fading out. A frozen pose has none.
    pub fn previous_state(&self) -> Option<&str> {
        Some(self.machine.0.state_names.get(self.run.fade?.outgoing?.state))
    }

    /// Whether a fade is running.
    pub fn is_transitioning(&self) -> bool {
        self.run.fade.is_some()
    }

    /// The destination's weight in the fade, or 1 if none runs.
    pub fn transition_weight(&self) -> f32 {
        self.run.fade.map_or(1.0, |fade| fade.weight())
    }

    /// How long the active state has played, up to the end of its last play.
    pub fn state_time(&self) -> f32 {
        self.run.active.progress.time.as_f32()
    }

    /// The time within the present play. The end of the last reads as the duration.
    pub fn state_local_time(&self) -> f32 {
        self.run.active.local_time()
    }

    /// A channel's last value, written or not. It is `None` before `play`, and for a Boolean or
    /// discrete channel to which an additive layer adds nothing.
    ///
    /// # Errors
    /// If there is no such channel.
    pub fn evaluated(&self, channel: usize) -> Result<Option<Value>, Diagnostic> {
        let channel = self.machine.channel(channel)?;
        Ok(self.value(channel).filter(|_| self.lifecycle.playback != Playback::Idle))
    }

    /// The Molang state of its Bedrock clips, to read variables from. `None` if it has no such clip.
    pub fn molang(&self) -> Option<&molang::State> {
        self.run.sampler.bones.as_ref().map(|bones| &bones.entity.state)
    }

    /// The same state, to set queries and variables in.
    pub fn molang_mut(&mut self) -> Option<&mut molang::State> {
        self.run.sampler.bones.as_mut().map(|bones| &mut bones.entity.state)
    }

    /// What the Bedrock clips of its machine have met while playing, such as an unknown query or a limit
    /// on one update. Each also goes to `log`, once.
    pub fn warnings(&self) -> Diagnostics {
        self.run.sampler.bones.as_ref().map(|bones| bones.entity.warnings()).unwrap_or_default()
    }

    pub(super) fn apply_baselines(&mut self) {
        for (channel, baseline) in self.machine.channels().iter().zip(&self.lifecycle.baselines) {
            self.run.set_baseline(channel, Some(baseline.clone()));
        }
    }

    /// Runs from the first pose.
    pub(super) fn start(&mut self, host: &dyn Host) {
        self.lifecycle.playback = Playback::Running;
        self.run.enter(&self.machine.0, host);
        self.run.evaluate(&self.machine.0, host);
    }

    /// Forgets the last step's events, and takes a step if it is running.
    pub(super) fn step(&mut self, dt: Seconds, host: &dyn Host) -> bool {
        self.run.events = StepEvents::default();
        let is_running = self.lifecycle.playback == Playback::Running;
        if is_running {
            self.run.step(&self.machine.0, dt.scaled(self.speed), host);
        }
        is_running
    }

    pub(super) fn drop_events(&mut self) {
        self.run.events.states = Default::default();
    }

    #[inline]
    pub(super) fn value(&self, channel: &Channel) -> Option<Value> {
        self.run.value(&self.machine.0, channel)
    }

    pub(super) fn write(&self, target: &mut (impl Target + ?Sized), claims: &Claims) {
        let Some(binding) = &self.lifecycle.binding else { return };
        self.write_values(binding, target, claims);
        let relative = self.machine.0.channels.relative.iter();
        let flagged = relative.filter(|&&(_, flag)| self.run.values.numbers[flag] > 0.0);
        binding.take_in_entity_space(flagged.map(|&(channel, _)| channel), target, claims);
    }

    #[inline]
    fn write_values(
        &self,
        binding: &Binding,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
    ) {
        let channels = self.machine.channels();
        if !binding.holds_all(claims) {
            for (property, channel) in binding.held(channels, claims) {
                self.write_any_kind(target, property, channel);
            }
            return;
        }
        let all_numbers = &*self.run.values.numbers;
        for (property, channel) in binding.properties().zip(channels) {
            let numbers = || &all_numbers[channel.offset..];
            // A separate call for each kind lets the compiler remove the target's match on the value.
            match channel.kind() {
                Kind::Number => target.set(property, Kind::Number.value(numbers())),
                Kind::Vector2 => target.set(property, Kind::Vector2.value(numbers())),
                Kind::Vector3 => target.set(property, Kind::Vector3.value(numbers())),
                Kind::Vector4 => target.set(property, Kind::Vector4.value(numbers())),
                Kind::Color => target.set(property, Kind::Color.value(numbers())),
                Kind::Quaternion => target.set(property, Kind::Quaternion.value(numbers())),
                Kind::Boolean | Kind::Discrete => self.write_any_kind(target, property, channel),
            }
        }
    }

    /// It is not inlined, so that it takes no registers from the loop over numeric channels.
    #[inline(never)]
    fn write_any_kind(
        &self,
        target: &mut (impl Target + ?Sized),
        property: usize,
        channel: &Channel,
    ) {
        if let Some(value) = self.value(channel) {
            target.set(property, value);
        }
    }
}
