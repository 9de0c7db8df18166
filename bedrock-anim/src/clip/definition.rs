//! A clip and its parts.

use std::sync::Arc;

use bedrock_json::Place;

use super::track::{Component, Track};
use crate::channel::Channel;
use crate::effect::{Effect, EffectKind};
use crate::read::{Script, SpannedExpression};

/// An animation: keyframes for bones, and events. It never changes, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Clip(pub(crate) Arc<Definition>);

#[derive(Debug)]
pub(crate) struct Definition {
    pub name: Box<str>,
    pub place: Place,
    pub length: f32,
    pub loop_mode: LoopMode,
    pub overrides: bool,
    pub start_delay: Option<SpannedExpression>,
    pub loop_delay: Option<SpannedExpression>,
    pub time_update: Option<SpannedExpression>,
    pub blend_weight: Option<SpannedExpression>,
    pub bones: Vec<AnimatedBone>,
    /// Sorted by time. At one time the timeline comes first, then sounds, then particles, each in
    /// file order.
    pub events: Vec<(f32, Event)>,
    /// The Molang of the keys, each text once.
    pub expressions: Vec<SpannedExpression>,
}

/// What a clip does on reaching its length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LoopMode {
    /// It ends, and contributes nothing more.
    #[default]
    Once,
    /// It starts over, for ever.
    Loop,
    /// It keeps its final pose.
    Hold,
}

/// The tracks that a clip has for one bone.
#[derive(Clone, Debug)]
pub struct AnimatedBone {
    pub(crate) name: Arc<str>,
    pub(crate) place: Place,
    pub(crate) tracks: [Option<Track>; 3],
    /// A rotation written as a list of turns, each about one axis. It replaces the rotation track.
    pub(crate) turns: Vec<(usize, Component)>,
    pub(crate) in_entity_space: bool,
    /// Whether its rotation keys are joined by the shortest turn, and not axis by axis.
    pub(crate) uses_quaternions: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Event {
    Script(Script),
    Effect(Effect),
}

impl Clip {
    /// Its full name, such as `animation.pig.walk`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// What tells this clip, and its clones, from all others that exist now.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Where it is named.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// Its length in seconds. At 0 it has no end to wrap or stop at.
    pub fn length(&self) -> f32 {
        self.0.length
    }

    /// What it does on reaching its length.
    pub fn loop_mode(&self) -> LoopMode {
        self.0.loop_mode
    }

    /// Whether it first puts the bones that it names back to rest.
    pub fn overrides_previous(&self) -> bool {
        self.0.overrides
    }

    /// Whether its clock follows an `anim_time_update`, and not the passing of time.
    pub fn is_driven(&self) -> bool {
        self.0.time_update.is_some()
    }

    /// Whether it is driven or has a delay, so that its time is not simply the time that has passed.
    pub(crate) fn is_retimed(&self) -> bool {
        self.is_driven() || self.0.start_delay.is_some() || self.0.loop_delay.is_some()
    }

    /// The time of its last key, after which its pose stays the same until its end. `None` if it has
    /// Molang that could move it later.
    pub fn still_from(&self) -> Option<f32> {
        let has_molang = self.expressions().any(|own| own.expression().as_number().is_none());
        (!has_molang && !self.is_retimed()).then(|| self.0.last_key_time())
    }

    /// The bones that it names, as in the file.
    pub fn bones(&self) -> &[AnimatedBone] {
        &self.0.bones
    }

    /// Its sounds, particles and instructions with their times, in firing order.
    pub fn effects(&self) -> impl Iterator<Item = (f32, &Effect)> {
        self.0.events.iter().filter_map(|(time, event)| match event {
            Event::Effect(effect) => Some((*time, effect)),
            Event::Script(_) => None,
        })
    }

    /// The scripts of its timeline and of its effects.
    #[doc(hidden)]
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.0.events.iter().map(|(_, event)| match event {
            Event::Effect(effect) => effect.script(),
            Event::Script(script) => script,
        })
    }

    /// Its Molang values: those that steer its clock and weight, then those of its keys, each text once.
    #[doc(hidden)]
    pub fn expressions(&self) -> impl Iterator<Item = &SpannedExpression> {
        let clip = &*self.0;
        let own = [&clip.start_delay, &clip.loop_delay, &clip.time_update, &clip.blend_weight];
        own.into_iter().flatten().chain(&clip.expressions)
    }
}

impl AnimatedBone {
    /// The bone's name, as the clip spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the clip names it.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The keys of one channel.
    pub fn track(&self, channel: Channel) -> Option<&Track> {
        self.tracks[channel as usize].as_ref()
    }

    /// Whether a channel's keys are joined as quaternions.
    #[inline]
    pub(crate) fn slerps(&self, channel: Channel) -> bool {
        self.uses_quaternions && channel == Channel::Rotation
    }

    /// Whether the clip sets this channel.
    pub fn animates(&self, channel: Channel) -> bool {
        self.track(channel).is_some() || (channel == Channel::Rotation && !self.turns.is_empty())
    }
}

impl Definition {
    pub(crate) fn new(name: &str, place: Place) -> Self {
        Self {
            name: name.into(),
            place,
            length: 0.0,
            loop_mode: LoopMode::Once,
            overrides: false,
            start_delay: None,
            loop_delay: None,
            time_update: None,
            blend_weight: None,
            bones: Vec::new(),
            events: Vec::new(),
            expressions: Vec::new(),
        }
    }

    /// It is never before 0.
    fn last_key_time(&self) -> f32 {
        let tracks = self.bones.iter().flat_map(|bone| bone.tracks.iter().flatten());
        tracks.filter_map(|track| track.times().next_back()).fold(0.0, f32::max)
    }

    /// Puts the events in firing order, and works out the length if none was given.
    pub(crate) fn finish(mut self) -> Clip {
        let rank = |event: &Event| match event {
            Event::Effect(effect) if effect.kind() == EffectKind::Sound => 1,
            Event::Effect(effect) if effect.kind() == EffectKind::Particle => 2,
            _ => 0,
        };
        self.events
            .sort_by(|a, b| (a.0 + 0.0).total_cmp(&(b.0 + 0.0)).then(rank(&a.1).cmp(&rank(&b.1))));
        if self.length <= 0.0 {
            let last_event = self.events.last().map_or(0.0, |event| event.0);
            self.length = self.last_key_time().max(last_event);
        }
        self.bones.shrink_to_fit();
        Clip(Arc::new(self))
    }
}
