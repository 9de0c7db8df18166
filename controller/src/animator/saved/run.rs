//! Saving what changes as a machine runs: parameters, clocks, the fade and the last pose.

use bedrock_anim::codes::NOT_RESTORED;
use bedrock_json::{Diagnostic, Diagnostics, quoted};
use molang::time::Seconds;

use crate::animator::bedrock::{BoneSampler, SavedBoneSampler};
use crate::animator::clock::{Clock, Progress};
use crate::animator::handle::ParameterKind;
use crate::animator::machine::Definition;
use crate::animator::step::{Fade, RunState, StepEvents};
use crate::animator::timelines::{SavedBank, Timelines};
use crate::animator::values::{BASELINE, RESTORED};
use crate::animator::{Animator, Kind, Playback, Value};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SavedRun {
    speed: f32,
    parameters: Vec<SavedParameter>,
    active: SavedClock,
    fade: Option<SavedFade>,
    /// There are none before it is played.
    channels: Vec<SavedChannel>,
    bones: Option<SavedBoneSampler>,
}

#[derive(Clone, Debug, PartialEq)]
struct SavedParameter {
    name: Box<str>,
    kind: ParameterKind,
    value: f32,
}

#[derive(Clone, Debug, PartialEq)]
struct SavedClock {
    state: Box<str>,
    progress: Progress,
    bank: usize,
    own_clocks: Option<SavedBank>,
}

/// A [`Fade`], with its states by name.
#[derive(Clone, Debug, PartialEq)]
struct SavedFade {
    outgoing: Option<SavedClock>,
    older: Option<(SavedClock, f32)>,
    time: Seconds,
    duration: f32,
    is_uninterruptible: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct SavedChannel {
    path: Box<str>,
    kind: Kind,
    /// The last value is saved because evaluating it again would run Molang a second time.
    last: Option<Value>,
    /// A numeric channel's value in the frozen pose, if a fade starts from that. Any other channel
    /// keeps its frozen value until the fade ends, so `last` serves for both.
    frozen: Option<Value>,
    /// Its flags in the last pose and in the frozen one.
    flags: [[f32; 2]; 2],
}

impl Animator {
    pub(super) fn save_run(&self) -> SavedRun {
        let machine = &*self.machine.0;
        let parameters = self.run.parameters.iter().enumerate().map(|(index, &value)| {
            let name = machine.parameters.names.get(index).into();
            SavedParameter { name, kind: machine.parameters.kinds[index], value }
        });
        let channels =
            if self.playback() == Playback::Idle { 0 } else { self.machine.channels().len() };
        SavedRun {
            speed: self.speed,
            parameters: parameters.collect(),
            active: SavedClock::new(self.run.active, &self.run, machine),
            fade: self.run.fade.map(|fade| SavedFade::new(fade, &self.run, machine)),
            channels: (0..channels).map(|index| self.save_channel(index)).collect(),
            bones: self.run.sampler.bones.as_deref().map(BoneSampler::save),
        }
    }

    fn save_channel(&self, index: usize) -> SavedChannel {
        let channel = &self.machine.channels()[index];
        let kind = channel.kind();
        let is_frozen = self.run.fade.is_some_and(|fade| fade.outgoing.is_none());
        let frozen = (is_frozen && kind.width() > 0)
            .then(|| kind.value(&self.run.frozen.numbers[channel.offset..]));
        let offsets = self.flag_offsets(index);
        let flags = [
            offsets.map(|offset| self.run.values.flag(offset)),
            offsets.map(|offset| self.run.frozen.flag(offset.filter(|_| is_frozen))),
        ];
        SavedChannel { path: channel.path().into(), kind, last: self.value(channel), frozen, flags }
    }

    fn flag_offsets(&self, channel: usize) -> [Option<usize>; 2] {
        let bone = self.machine.0.channels.bone(channel);
        bone.map_or([None; 2], |bone| [bone.entity_space, bone.overrides])
    }

    /// Goes back to the initial state and parameters, with every channel at its baseline.
    pub(super) fn restart(&mut self) {
        let machine = &*self.machine.0;
        let run = &mut self.run;
        run.parameters.copy_from_slice(&machine.parameters.initial);
        run.active = Clock::entering(machine.initial);
        run.fade = None;
        run.events = StepEvents::default();
        run.sampler.timelines.as_deref_mut().into_iter().for_each(Timelines::restart);
        for values in [&mut run.values, &mut run.frozen] {
            values.numbers.copy_from_slice(&run.sampler.baseline);
            values.choices.fill(BASELINE);
        }
    }

    /// The baselines must be set already. It returns what was lost.
    pub(super) fn restore_run(&mut self, saved: &SavedRun) -> Diagnostics {
        self.restart();
        self.speed = saved.speed;
        let machine = &*self.machine.0;
        let mut losses = Diagnostics::new();
        for SavedParameter { name, kind, value } in &saved.parameters {
            match machine.parameters.names.position(name) {
                Some(index) if machine.parameters.kinds[index] == *kind => {
                    self.run.parameters[index] = *value;
                }
                _ => losses.push(lost(format_args!("{kind} parameter"), name)),
            }
        }
        let run = &mut self.run;
        if let Some(active) = losses.ok(saved.active.link(machine, run)) {
            run.active = active;
            run.fade = saved.fade.as_ref().and_then(|fade| fade.link(machine, run, &mut losses));
        }
        for channel in &saved.channels {
            losses.ok(self.restore_channel(channel));
        }
        match (&mut self.run.sampler.bones, &saved.bones) {
            (Some(sampler), Some(saved)) => losses.extend(sampler.restore(saved)),
            (None, Some(_)) => {
                let message = "the Molang state is lost, since the machine has no Bedrock clips";
                losses.push(Diagnostic::new(NOT_RESTORED, message));
            }
            (_, None) => {}
        }
        losses
    }

    fn restore_channel(&mut self, saved: &SavedChannel) -> Result<(), Diagnostic> {
        let SavedChannel { path, kind, last, frozen, flags } = saved;
        let index = (self.machine.channel_index(path))
            .filter(|&index| self.machine.channels()[index].kind() == *kind)
            .ok_or_else(|| lost(format_args!("{kind} channel"), path))?;
        let (channel, offsets) = (&self.machine.channels()[index], self.flag_offsets(index));
        let run = &mut self.run;
        for (values, flags) in [&mut run.values, &mut run.frozen].into_iter().zip(flags) {
            for (offset, &flag) in offsets.into_iter().zip(flags) {
                if let Some(offset) = offset {
                    values.numbers[offset] = flag;
                }
            }
        }
        if kind.width() == 0 {
            run.restored_choices[channel.offset] = last.clone();
            run.values.choices[channel.offset] = RESTORED;
            run.frozen.choices[channel.offset] = RESTORED;
            return Ok(());
        }
        if let Some(last) = last {
            channel.store(last, &mut run.values.numbers);
        }
        if let Some(frozen) = frozen {
            channel.store(frozen, &mut run.frozen.numbers);
        }
        Ok(())
    }
}

impl SavedClock {
    fn new(clock: Clock, run: &RunState, machine: &Definition) -> Self {
        Self {
            state: machine.state_names.get(clock.state).into(),
            progress: clock.progress,
            bank: clock.bank,
            own_clocks: run.sampler.timelines.as_ref().and_then(|all| all.save(machine, clock)),
        }
    }

    /// The state's clock. The own clocks of its clips go into `run`.
    fn link(&self, machine: &Definition, run: &mut RunState) -> Result<Clock, Diagnostic> {
        let state = machine.state_names.position(&self.state);
        let state = state.ok_or_else(|| lost("state", &self.state))?;
        let progress = self.progress.within(&machine.states[state]);
        let clock = Clock { state, bank: self.bank, progress };
        if let (Some(timelines), Some(saved)) = (&mut run.sampler.timelines, &self.own_clocks) {
            timelines.restore(machine, clock, saved);
        }
        Ok(clock)
    }
}

impl SavedFade {
    fn new(fade: Fade, run: &RunState, machine: &Definition) -> Self {
        Self {
            outgoing: fade.outgoing.map(|clock| SavedClock::new(clock, run, machine)),
            older: fade.older.map(|(clock, weight)| (SavedClock::new(clock, run, machine), weight)),
            time: fade.time,
            duration: fade.duration,
            is_uninterruptible: fade.is_uninterruptible,
        }
    }

    /// `None` if the outgoing state is lost, which ends the fade.
    fn link(
        &self,
        machine: &Definition,
        run: &mut RunState,
        losses: &mut Diagnostics,
    ) -> Option<Fade> {
        let outgoing = self.outgoing.as_ref().map(|clock| clock.link(machine, run)).transpose();
        let outgoing = losses.ok(outgoing)?;
        let older = (self.older.as_ref())
            .and_then(|(clock, weight)| Some((losses.ok(clock.link(machine, run))?, *weight)));
        let Self { time, duration, is_uninterruptible, .. } = *self;
        Some(Fade { outgoing, older, time, duration, is_uninterruptible })
    }
}

pub(super) fn lost(what: impl std::fmt::Display, name: &str) -> Diagnostic {
    Diagnostic::new(NOT_RESTORED, format!("the saved {what} {} no longer exists", quoted(name)))
}
