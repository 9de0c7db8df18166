//! One step of a machine: clocks, events, transitions and the pose. It knows no target.

use molang::Host;
use molang::time::Seconds;

use super::bedrock::BoneSampler;
use super::clock::{BANKS, Clock, StateStep};
use super::handle::ParameterKind;
use super::machine::{Definition, LinkedTransition};
use super::state::TransitionOptions;
use super::timelines::Timelines;
use super::values::{BASELINE, RESTORED, Values};
use super::{Channel, Value};

/// All that changes as a machine runs.
#[derive(Clone, Debug)]
pub(super) struct RunState {
    pub parameters: Box<[f32]>,
    pub active: Clock,
    pub fade: Option<Fade>,
    pub events: StepEvents,
    pub sampler: StateSampler,
    /// The baselines of the Boolean and discrete channels. `None` adds nothing.
    baseline_choices: Box<[Option<Value>]>,
    /// What those channels held in the saved state that it was last restored from.
    pub restored_choices: Box<[Option<Value>]>,
    /// The last evaluated pose.
    pub values: Values,
    /// Scratch space for the state that is fading in.
    incoming: Values,
    /// The pose at which a fade was interrupted.
    pub frozen: Values,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fade {
    /// The state that fades out; `None` for the frozen pose.
    pub outgoing: Option<Clock>,
    /// After a live interruption, the state that `outgoing` was fading from, and the weight that
    /// `outgoing` had reached.
    pub older: Option<(Clock, f32)>,
    pub time: Seconds,
    pub duration: f32,
    pub is_uninterruptible: bool,
}

/// What the last step did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StepEvents {
    /// The active state, the outgoing one, and the older one of a live interruption.
    pub states: [Option<StateStep>; 3],
    /// The source and the destination of the transition that fired.
    pub change: Option<(usize, usize)>,
}

/// What it takes to sample a state into [`Values`].
#[derive(Clone, Debug)]
pub(super) struct StateSampler {
    pub baseline: Box<[f32]>,
    /// Scratch space for the second and third clips of a tree.
    child: Values,
    pub bones: Option<Box<BoneSampler>>,
    pub timelines: Option<Box<Timelines>>,
}

impl Fade {
    pub fn weight(&self) -> f32 {
        self.time.as_f32() / self.duration
    }

    /// The clocks of the states that are fading out.
    pub fn clocks(&self) -> impl Iterator<Item = Clock> {
        self.outgoing.into_iter().chain(self.older.map(|(clock, _)| clock))
    }
}

impl RunState {
    pub fn new(machine: &Definition) -> Self {
        let values = Values::new(machine.channels.layout);
        Self {
            parameters: machine.parameters.initial.as_slice().into(),
            active: Clock::entering(machine.initial),
            fade: None,
            events: StepEvents::default(),
            sampler: StateSampler {
                baseline: values.numbers.clone(),
                child: values.clone(),
                bones: machine.bones.clone().map(Box::new),
                timelines: Timelines::new(machine).map(Box::new),
            },
            baseline_choices: vec![None; values.choices.len()].into(),
            restored_choices: vec![None; values.choices.len()].into(),
            incoming: values.clone(),
            frozen: values.clone(),
            values,
        }
    }

    /// Sets what a channel is where a state has no track. `None` adds nothing.
    pub fn set_baseline(&mut self, channel: &Channel, baseline: Option<Value>) {
        if channel.kind().width() == 0 {
            self.baseline_choices[channel.offset] = baseline;
        } else if let Some(value) = baseline {
            channel.store(&value, &mut self.sampler.baseline);
        }
    }

    pub fn step(&mut self, machine: &Definition, step: Seconds, host: &dyn Host) {
        self.move_clocks(machine, step, host);
        self.fade.take_if(|fade| fade.time.has_reached(fade.duration));
        if !self.fade.is_some_and(|fade| fade.is_uninterruptible)
            && let Some(transition) = self.ready_transition(machine)
        {
            self.fire(machine, transition, host);
        }
        self.evaluate(machine, host);
    }

    /// The last value of a channel. `None` adds nothing.
    #[inline]
    pub fn value(&self, machine: &Definition, channel: &Channel) -> Option<Value> {
        if channel.kind().width() > 0 {
            return Some(channel.kind().value(&self.values.numbers[channel.offset..]));
        }
        match self.values.choices[channel.offset] {
            BASELINE => self.baseline_choices[channel.offset].clone(),
            RESTORED => self.restored_choices[channel.offset].clone(),
            key => Some(machine.keys[key].clone()),
        }
    }

    fn move_clocks(&mut self, machine: &Definition, step: Seconds, host: &dyn Host) {
        let advance = |clock: &mut Clock| {
            let state = &machine.states[clock.state];
            let crossing = clock.progress.advance(state, step);
            let clips = state.mix(&self.parameters);
            StateStep { state: clock.state, bank: clock.bank, clips, crossing }
        };
        self.events.states[0] = Some(advance(&mut self.active));
        if let Some(fade) = &mut self.fade {
            fade.time += step;
            self.events.states[1] = fade.outgoing.as_mut().map(advance);
            self.events.states[2] = fade.older.as_mut().map(|(clock, _)| advance(clock));
        }
        if let Some(bones) = &mut self.sampler.bones {
            bones.advance(step);
            if let Some(timelines) = &mut self.sampler.timelines {
                let steps = &self.events.states;
                bones.run(host, |context| timelines.advance(machine, steps, step, context));
            }
        }
    }

    /// Starts the Bedrock clips of the active state.
    pub fn enter(&mut self, machine: &Definition, host: &dyn Host) {
        if let StateSampler { bones: Some(bones), timelines: Some(timelines), .. } =
            &mut self.sampler
        {
            let Clock { state, bank, .. } = self.active;
            let mix = machine.states[state].mix(&self.parameters);
            bones.run(host, |context| timelines.enter(machine, (state, bank), mix, context));
        }
    }

    fn ready_transition<'m>(&self, machine: &'m Definition) -> Option<&'m LinkedTransition> {
        let state = self.active.state;
        machine.transitions.iter().find(|transition| {
            transition
                .from
                .map_or(transition.to != state || transition.options.allows_self, |from| {
                    from == state
                })
                && self.active.progress.time.has_reached(transition.options.exit_time)
                && transition.tests.iter().all(|test| test.holds(&self.parameters))
        })
    }

    fn fire(&mut self, machine: &Definition, transition: &LinkedTransition, host: &dyn Host) {
        for test in &transition.tests {
            if machine.parameters.kinds[test.parameter] == ParameterKind::Trigger {
                self.parameters[test.parameter] = 0.0;
            }
        }
        self.fade = (transition.options.duration > 0.0)
            .then(|| self.begin_fade(machine, transition.options, host));
        self.events.change = Some((self.active.state, transition.to));
        let is_free =
            |&bank: &usize| self.fade.iter().flat_map(Fade::clocks).all(|own| own.bank != bank);
        let bank = (0..BANKS).find(is_free).unwrap_or(0);
        self.active = Clock { bank, ..Clock::entering(transition.to) };
        self.enter(machine, host);
    }

    fn begin_fade(
        &mut self,
        machine: &Definition,
        options: TransitionOptions,
        host: &dyn Host,
    ) -> Fade {
        let (outgoing, older) = match self.fade {
            None => (Some(self.active), None),
            Some(fade @ Fade { outgoing: Some(older), older: None, .. })
                if machine.has_live_interrupt =>
            {
                (Some(self.active), Some((older, fade.weight())))
            }
            Some(_) => {
                self.evaluate(machine, host);
                self.frozen.copy_from(&self.values);
                (None, None)
            }
        };
        let TransitionOptions { duration, is_uninterruptible, .. } = options;
        Fade { outgoing, older, time: Seconds::ZERO, duration, is_uninterruptible }
    }

    /// Samples the playing states and mixes them into `values`.
    pub fn evaluate(&mut self, machine: &Definition, host: &dyn Host) {
        let Self { parameters, sampler, values, incoming, .. } = self;
        let mut sample =
            |clock, out: &mut Values| sampler.sample(machine, parameters, clock, host, out);
        let Some(fade) = self.fade else { return sample(self.active, values) };
        match (fade.outgoing, fade.older) {
            (None, _) => values.copy_from(&self.frozen),
            (Some(outgoing), None) => sample(outgoing, values),
            (Some(outgoing), Some((older, weight))) => {
                sample(older, values);
                sample(outgoing, incoming);
                values.mix(incoming, weight);
            }
        }
        sample(self.active, incoming);
        values.mix(incoming, fade.weight());
    }
}

impl StateSampler {
    fn sample(
        &mut self,
        machine: &Definition,
        parameters: &[f32],
        clock: Clock,
        host: &dyn Host,
        out: &mut Values,
    ) {
        let state = &machine.states[clock.state];
        let time = clock.local_time();
        for (rank, (position, factor)) in state.mix(parameters).into_iter().flatten().enumerate() {
            let clip = &machine.clips[position];
            let into = if rank == 0 { &mut *out } else { &mut self.child };
            clip.sample(time, &self.baseline, into);
            if let (Some(bedrock), Some(sampler)) = (&clip.bedrock, &mut self.bones)
                && let Some(time) = self
                    .timelines
                    .as_ref()
                    .map_or(Some(time), |all| all.time(state, clock, position))
            {
                clip.copy_bones(sampler.sample(bedrock, time, host), into);
            }
            if rank > 0 {
                out.mix(&self.child, factor);
            }
        }
    }
}
