//! One step of a machine: clocks, events, transitions and the pose. It knows no target.

use super::bedrock::{BoneLibrary, BoneSampler};
use super::clock::{Clock, Crossing};
use super::handle::ParameterKind;
use super::machine::{Definition, Edge};
use super::motion::Mix;
use super::values::Values;
use super::{Channel, Value};

/// All that changes as a machine runs.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub parameters: Box<[f32]>,
    pub active: Clock,
    pub fade: Option<Fade>,
    pub queue: Queue,
    pub poser: Poser,
    /// The baselines of the Boolean and discrete channels. `None` adds nothing.
    baseline_choices: Box<[Option<Value>]>,
    values: Values,
    incoming: Values,
    frozen: Values,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fade {
    /// The state that fades out; `None` for the frozen pose.
    pub outgoing: Option<Clock>,
    /// After a live interruption, what `outgoing` was fading in over, and the weight it had reached.
    older: Option<(Clock, f32)>,
    time: f64,
    duration: f32,
    is_uninterruptible: bool,
}

/// What the last step did.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Queue {
    /// For each playing state: which it is, its clips, and what it passed.
    pub crossings: [Option<(usize, Mix, Crossing)>; 3],
    /// From one state to another.
    pub change: Option<(usize, usize)>,
}

/// Samples states.
#[derive(Clone, Debug)]
pub(super) struct Poser {
    baseline: Box<[f32]>,
    child: Values,
    pub bones: Option<Box<BoneSampler>>,
}

impl Fade {
    pub fn weight(&self) -> f32 {
        self.time as f32 / self.duration
    }
}

impl Run {
    pub fn new(machine: &Definition) -> Self {
        let values = Values::new(machine.channels.layout);
        Self {
            parameters: machine.parameters.initial.as_slice().into(),
            active: Clock::entering(machine.initial),
            fade: None,
            queue: Queue::default(),
            poser: Poser {
                baseline: values.numbers.clone(),
                child: values.clone(),
                bones: machine.bones.as_ref().map(BoneLibrary::sampler).map(Box::new),
            },
            baseline_choices: vec![None; values.choices.len()].into(),
            incoming: values.clone(),
            frozen: values.clone(),
            values,
        }
    }

    /// Records a baseline for each channel, and poses the initial state.
    pub fn start(&mut self, machine: &Definition, baselines: impl Iterator<Item = Option<Value>>) {
        for (channel, baseline) in machine.channels.list.iter().zip(baselines) {
            match (channel.kind().width(), baseline) {
                (width @ 1.., Some(value)) => self.poser.baseline[channel.offset..][..width]
                    .copy_from_slice(&value.numbers().to_array()[..width]),
                (1.., None) => {}
                (0, choice) => self.baseline_choices[channel.offset] = choice,
            }
        }
        self.evaluate(machine);
    }

    pub fn step(&mut self, machine: &Definition, step: f64) {
        self.move_clocks(machine, step);
        self.fade.take_if(|fade| fade.time as f32 >= fade.duration);
        if !self.fade.is_some_and(|fade| fade.is_uninterruptible)
            && let Some(edge) = self.ready_edge(machine)
        {
            self.fire(machine, edge);
        }
        self.evaluate(machine);
    }

    /// The last numbers, from those of a channel that has a width on.
    #[inline]
    pub fn numbers(&self, channel: &Channel) -> &[f32] {
        &self.values.numbers[channel.offset..]
    }

    /// The last value of a channel. `None` adds nothing.
    #[inline]
    pub fn value(&self, machine: &Definition, channel: &Channel) -> Option<Value> {
        if channel.kind().width() > 0 {
            return Some(channel.kind().value(self.numbers(channel)));
        }
        let key = machine.keys.get(self.values.choices[channel.offset]);
        key.or(self.baseline_choices[channel.offset].as_ref()).cloned()
    }

    fn move_clocks(&mut self, machine: &Definition, step: f64) {
        let advance = |clock: &mut Clock| {
            let motion = &machine.states[clock.state];
            (clock.state, motion.mix(&self.parameters), clock.advance(motion, step))
        };
        self.queue.crossings[0] = Some(advance(&mut self.active));
        if let Some(fade) = &mut self.fade {
            fade.time += step;
            self.queue.crossings[1] = fade.outgoing.as_mut().map(advance);
            self.queue.crossings[2] = fade.older.as_mut().map(|(clock, _)| advance(clock));
        }
        if let Some(bones) = &mut self.poser.bones {
            bones.advance(step);
        }
    }

    fn ready_edge<'m>(&self, machine: &'m Definition) -> Option<&'m Edge> {
        let state = self.active.state;
        let time = self.active.time(&machine.states[state]);
        machine.edges.iter().find(|edge| {
            edge.from.map_or(edge.to != state || edge.rules.allows_self, |from| from == state)
                && time >= edge.rules.exit_time
                && edge.tests.iter().all(|test| test.holds(&self.parameters))
        })
    }

    fn fire(&mut self, machine: &Definition, edge: &Edge) {
        for test in &edge.tests {
            if machine.parameters.kinds[test.parameter] == ParameterKind::Trigger {
                self.parameters[test.parameter] = 0.0;
            }
        }
        self.fade = (edge.rules.duration > 0.0).then(|| self.begin_fade(machine, edge));
        self.queue.change = Some((self.active.state, edge.to));
        self.active = Clock::entering(edge.to);
    }

    fn begin_fade(&mut self, machine: &Definition, Edge { rules, .. }: &Edge) -> Fade {
        let (outgoing, older) = match self.fade {
            None => (Some(self.active), None),
            Some(fade @ Fade { outgoing: Some(older), older: None, .. })
                if machine.has_live_interrupt =>
            {
                (Some(self.active), Some((older, fade.weight())))
            }
            Some(_) => {
                self.evaluate(machine);
                self.frozen.copy_from(&self.values);
                (None, None)
            }
        };
        let (duration, is_uninterruptible) = (rules.duration, rules.is_uninterruptible);
        Fade { outgoing, older, time: 0.0, duration, is_uninterruptible }
    }

    fn evaluate(&mut self, machine: &Definition) {
        let Self { parameters, poser, values, incoming, .. } = self;
        let mut sample = |clock, out: &mut Values| poser.sample(machine, parameters, clock, out);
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

impl Poser {
    fn sample(&mut self, machine: &Definition, parameters: &[f32], clock: Clock, out: &mut Values) {
        let (mix, time) = (machine.states[clock.state].mix(parameters), clock.local_time());
        for (rank, (clip, pull)) in mix.into_iter().flatten().enumerate() {
            let (clip, into) =
                (&machine.clips[clip], if rank == 0 { &mut *out } else { &mut self.child });
            clip.sample(time, &self.baseline, into);
            if let (Some(id), Some(sampler), Some(library)) =
                (clip.bedrock, &mut self.bones, &machine.bones)
            {
                clip.copy_bones(sampler.sample(library, id, time), into);
            }
            if rank > 0 {
                out.mix(&self.child, pull);
            }
        }
    }
}
