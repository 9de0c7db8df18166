//! What an update hands to its host: effects, their emitters, and the variables that they carry.

use std::ops::Range;

use molang::Value;

use crate::effect::{Effect, EffectKind, Emitter};
use crate::link::{EffectId, Library};

/// The bytes of a carried string that count as one more effect, and what a struct counts as.
const BYTES_PER_EFFECT: usize = 64;
const EFFECTS_PER_STRUCT: usize = 512;

/// An effect that an update queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fired {
    /// Which effect.
    pub effect: EffectId,
    /// For which entity of a batch; 0 for a lone one.
    pub lane: u8,
    /// The emitter that it starts, if it is a particle effect.
    pub emitter: Option<Emitter>,
    /// Where its variables begin and end among the queue's.
    variables: [u32; 2],
}

/// The effects of one update, for the entities of one batch. It also counts their emitters.
#[derive(Clone, Debug, Default)]
pub struct EffectQueue {
    fired: Vec<Fired>,
    particles: Option<Box<Particles>>,
}

#[derive(Clone, Debug, Default)]
struct Particles {
    /// By lane, the number of the last emitter.
    counts: Vec<u32>,
    /// Sorted.
    stopped: Vec<(u8, Emitter)>,
    variables: Vec<Carried>,
    /// The strings among those, so that carrying one allocates nothing.
    texts: String,
}

#[derive(Clone, Debug)]
enum Carried {
    Text(Range<usize>),
    Other(Option<Value<'static>>),
}

impl EffectQueue {
    /// A queue with room for the usual update of so many entities.
    pub fn new(lanes: usize, library: &Library) -> Self {
        let room = lanes * library.effect_count().min(16);
        let particles = library.has_particles().then(|| Particles {
            counts: vec![0; lanes],
            stopped: Vec::with_capacity(room),
            ..Particles::default()
        });
        Self { fired: Vec::with_capacity(room), particles: particles.map(Box::new) }
    }

    /// Forgets the last update, but not how many emitters there have been.
    #[inline]
    pub fn clear(&mut self) {
        self.fired.clear();
        if let Some(particles) = &mut self.particles {
            particles.stopped.clear();
            particles.variables.clear();
            particles.texts.clear();
        }
    }

    /// The effects, in firing order.
    #[inline]
    pub fn fired(&self) -> &[Fired] {
        &self.fired
    }

    /// The emitters that have ended in each lane, in rising order.
    pub fn stopped(&self) -> impl Iterator<Item = (usize, Emitter)> + Clone {
        let all = self.particles.iter().flat_map(|particles| &particles.stopped);
        all.map(|&(lane, emitter)| (lane.into(), emitter))
    }

    /// Lists an emitter as ended.
    pub fn stop(&mut self, lane: usize, emitter: Emitter) {
        let (stopped, entry) = (&mut self.particles_mut().stopped, (lane as u8, emitter));
        stopped.insert(stopped.partition_point(|&earlier| earlier < entry), entry);
    }

    /// The number of a lane's last emitter; 0 before the first.
    #[inline]
    pub fn emitter_count(&self, lane: usize) -> u32 {
        self.particles.as_ref().and_then(|own| own.counts.get(lane).copied()).unwrap_or(0)
    }

    /// Makes a lane count on from an emitter's number.
    #[inline]
    pub fn set_emitter_count(&mut self, lane: usize, count: u32) {
        if count != self.emitter_count(lane) {
            let counts = &mut self.particles_mut().counts;
            counts.resize(counts.len().max(lane + 1), 0);
            counts[lane] = count;
        }
    }

    /// The variables that one of its effects carries, by their names without `variable.`.
    pub fn variables<'a>(
        &'a self,
        fired: Fired,
        effect: &'a Effect,
    ) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let names = effect.assigned_variables().map(|name| &name["variable.".len()..]);
        names.zip(self.carried(fired)).filter_map(|(name, value)| Some((name, value?)))
    }

    /// Replaces all that a lane has with what a lane of another queue has.
    pub fn copy_lane(&mut self, lane: usize, from: &Self, from_lane: usize) {
        self.fired.retain(|fired| usize::from(fired.lane) != lane);
        if let Some(particles) = &mut self.particles {
            particles.stopped.retain(|&(own, _)| usize::from(own) != lane);
        }
        for &fired in from.fired.iter().filter(|fired| usize::from(fired.lane) == from_lane) {
            self.push_copy(lane, fired, from);
        }
        for (_, emitter) in from.stopped().filter(|&(own, _)| own == from_lane) {
            self.stop(lane, emitter);
        }
        self.set_emitter_count(lane, from.emitter_count(from_lane));
    }

    /// Moves the effects after the first `count` to another queue.
    pub(super) fn move_after(&mut self, count: usize, to: &mut Self) {
        self.fired[count..].iter().for_each(|&fired| to.push_copy(0, fired, self));
        self.fired.truncate(count);
    }

    /// Queues an effect with what `read` gives for each variable that it carries. It stops carrying
    /// once those count as `room` further effects, and gives how many they count as.
    pub(super) fn push<'v>(
        &mut self,
        (lane, id): (usize, EffectId),
        effect: &Effect,
        read: impl Fn(&str) -> Option<Value<'v>>,
        room: usize,
    ) -> usize {
        let mut fired = Fired { effect: id, lane: lane as u8, emitter: None, variables: [0; 2] };
        let mut weight = 0;
        if effect.kind() == EffectKind::Particle {
            let emitter = Emitter::after(self.emitter_count(lane));
            self.set_emitter_count(lane, emitter.get());
            let values = effect.assigned_variables().map(read).take_while(|value| {
                weight += match value {
                    Some(Value::Struct(_) | Value::Array(_)) => EFFECTS_PER_STRUCT,
                    Some(other) => 1 + other.as_str().map_or(0, str::len) / BYTES_PER_EFFECT,
                    None => 1,
                };
                weight <= room
            });
            (fired.emitter, fired.variables) = (Some(emitter), self.particles_mut().carry(values));
        }
        self.fired.push(fired);
        weight
    }

    fn push_copy(&mut self, lane: usize, fired: Fired, from: &Self) {
        let [start, end] = fired.variables;
        let variables =
            if start == end { [0; 2] } else { self.particles_mut().carry(from.carried(fired)) };
        self.fired.push(Fired { lane: lane as u8, variables, ..fired });
    }

    fn carried(&self, fired: Fired) -> impl Iterator<Item = Option<Value<'_>>> {
        let [start, end] = fired.variables.map(|position| position as usize);
        self.particles.iter().flat_map(move |particles| {
            particles.variables[start..end].iter().map(|carried| match carried {
                Carried::Text(span) => Some(particles.texts[span.clone()].into()),
                Carried::Other(value) => value.as_ref().map(Value::borrowed),
            })
        })
    }

    fn particles_mut(&mut self) -> &mut Particles {
        self.particles.get_or_insert_default()
    }
}

impl Particles {
    /// Keeps values, and gives where they begin and end.
    fn carry<'v>(&mut self, values: impl Iterator<Item = Option<Value<'v>>>) -> [u32; 2] {
        let start = self.variables.len();
        for value in values {
            self.variables.push(match value {
                Some(Value::String(text)) => {
                    self.texts.push_str(&text);
                    Carried::Text(self.texts.len() - text.len()..self.texts.len())
                }
                other => Carried::Other(other.map(Value::into_owned)),
            });
        }
        [start as u32, self.variables.len() as u32]
    }
}
