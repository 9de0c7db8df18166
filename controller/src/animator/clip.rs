//! Tracks and events under one name.

use std::sync::Arc;

use bedrock_anim::{Effect, LoopMode};
use bedrock_json::{Diagnostic, quoted};
use molang::time::Seconds;

use super::codes::REQUIRE;
use super::{Track, Value, codes};

/// Tracks and events under one name. It is cheap to clone, and is checked when its machine is built.
///
/// `Clip::from(&bedrock_clip)` animates `<bone>.rotation`, `.position` and `.scale`, and has an event
/// for each sound, particle, instruction and command. Tracks and events can be added to that too.
#[derive(Clone, Debug)]
#[must_use]
pub struct Clip(pub(super) Arc<Contents>);

#[derive(Clone, Debug, Default)]
pub(super) struct Contents {
    name: Box<str>,
    duration: Option<f32>,
    pub bones: Option<bedrock_anim::Clip>,
    pub tracks: Vec<Track>,
    events: Vec<Event>,
}

/// A named moment in a clip.
#[derive(Clone, Debug)]
pub struct Event {
    time: f32,
    name: Box<str>,
    payload: Option<Value>,
    /// Whether it follows a Bedrock clip's own clock, and not its state's.
    pub(super) is_on_own_clock: bool,
}

impl Clip {
    /// With no tracks and no events.
    pub fn new(name: &str) -> Self {
        Self(Arc::new(Contents { name: name.into(), ..Contents::default() }))
    }

    /// With one more track. Of two on one path, the later wins.
    pub fn with_track(mut self, track: Track) -> Self {
        Arc::make_mut(&mut self.0).tracks.push(track);
        self
    }

    /// With one more event. Events at the same time keep their order.
    pub fn with_event(mut self, event: Event) -> Self {
        let events = &mut Arc::make_mut(&mut self.0).events;
        events.insert(events.partition_point(|other| other.time <= event.time), event);
        self
    }

    /// With a duration, in place of the time of its latest key or event.
    pub fn with_duration(mut self, seconds: impl Into<Seconds>) -> Self {
        Arc::make_mut(&mut self.0).duration = Some(seconds.into().as_f32());
        self
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its events, by time.
    pub fn events(&self) -> &[Event] {
        &self.0.events
    }

    /// The seconds of one play.
    pub fn duration(&self) -> f32 {
        let Contents { duration, bones, tracks, events, .. } = &*self.0;
        duration.unwrap_or_else(|| {
            let keys = tracks.iter().filter_map(|track| track.times.last().copied());
            let length = bones.as_ref().map_or(0.0, bedrock_anim::Clip::length);
            keys.chain(events.last().map(Event::time)).fold(length, f32::max)
        })
    }

    /// Whether it has a Bedrock clip whose time is not its state's.
    pub(super) fn has_own_clock(&self) -> bool {
        self.0.bones.as_ref().is_some_and(needs_own_clock)
    }

    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        if self.name().is_empty() {
            return Err(Diagnostic::new(codes::BAD_PROPERTY_CLIP, "a clip has no name"));
        }
        self.0.tracks.iter().try_for_each(|track| track.check(self.name()))?;
        let clip = quoted(self.name());
        for Event { time, name, .. } in self.events() {
            let what = format_args!("the time of event {} of clip {clip}", quoted(name));
            REQUIRE.not_negative(what, *time)?;
        }
        let what = format_args!("the duration of clip {clip}");
        REQUIRE.not_negative(what, self.duration()).map(drop)
    }
}

fn needs_own_clock(clip: &bedrock_anim::Clip) -> bool {
    clip.is_retimed() || matches!(clip.loop_mode(), LoopMode::PingPong | LoopMode::FreezeOnFrame)
}

impl From<&bedrock_anim::Clip> for Clip {
    fn from(clip: &bedrock_anim::Clip) -> Self {
        // In Bedrock an effect outside the clip's length never fires, and does not lengthen it.
        let due =
            clip.effects_and_commands().filter(|(time, _)| (0.0..=clip.length()).contains(time));
        let events = due.map(|(time, effect)| Event {
            time,
            name: effect.name().into(),
            payload: Some(Value::any(effect)),
            is_on_own_clock: needs_own_clock(clip),
        });
        Self(Arc::new(Contents {
            name: clip.name().into(),
            bones: Some(clip.clone()),
            events: events.collect(),
            ..Contents::default()
        }))
    }
}

impl Event {
    /// At a time in the clip, with no payload.
    pub fn new(time: impl Into<Seconds>, name: &str) -> Self {
        Self {
            time: time.into().as_f32(),
            name: name.into(),
            payload: None,
            is_on_own_clock: false,
        }
    }

    /// The same, with a value for the listeners.
    #[must_use]
    pub fn with_payload(self, payload: impl Into<Value>) -> Self {
        Self { payload: Some(payload.into()), ..self }
    }

    /// Its time in the clip.
    pub fn time(&self) -> f32 {
        self.time
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its value for the listeners.
    pub fn payload(&self) -> Option<&Value> {
        self.payload.as_ref()
    }

    /// The sound, particle, instruction or command of a Bedrock clip that it stands for.
    pub fn effect(&self) -> Option<&Effect> {
        self.payload()?.downcast_ref()
    }
}
