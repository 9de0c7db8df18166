//! Reading an animation file.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Member, NameMap, Node, Value};

use super::read_track::TrackReader;
use super::{AnimatedBone, Clip, Definition, Event, LoopMode};
use crate::read::Reader;
use crate::{Channel, EffectKind};

const CLIP_FIELDS: [&str; 11] = [
    "animation_length",
    "loop",
    "start_delay",
    "loop_delay",
    "anim_time_update",
    "blend_weight",
    "override_previous_animation",
    "bones",
    "timeline",
    "sound_effects",
    "particle_effects",
];

impl Reader<'_> {
    /// The clips of an animation file. An error drops only the clip that it is in.
    pub fn clips(&mut self, root: Node<'_>) -> NameMap<Clip> {
        let all = self.ok(root.require("animations").and_then(Node::object));
        let read = |clip: Member<'_>| {
            Some((clip.name.to_owned(), self.definition(clip.name, |reader| reader.clip(clip))?))
        };
        all.into_iter().flatten().filter_map(read).collect()
    }

    fn clip(&mut self, Member { name, key, value: node }: Member<'_>) -> Result<Clip, Diagnostic> {
        let mut clip = Definition::new(name, key.place());
        for member in node.object()?.filter(|member| !member.value.is_null()) {
            let value = member.value;
            match member.name {
                "animation_length" => clip.length = self.ok(value.f32()).unwrap_or(0.0),
                "loop" => clip.loop_mode = self.ok(loop_mode(value)).unwrap_or_default(),
                "override_previous_animation" => {
                    clip.overrides = self.ok(value.bool()).unwrap_or(false)
                }
                "start_delay" => clip.start_delay = self.value(value),
                "loop_delay" => clip.loop_delay = self.value(value),
                "anim_time_update" => clip.time_update = self.value(value),
                "blend_weight" => clip.blend_weight = self.value(value),
                "bones" => {
                    let bones = self.ok(value.object()).into_iter().flatten();
                    let mut tracks = TrackReader::new(self);
                    clip.bones = bones.filter_map(|bone| tracks.bone(bone)).collect();
                    clip.snippets = tracks.into_snippets();
                }
                "timeline" => self.events(value, None, &mut clip.events),
                "sound_effects" => self.events(value, Some(EffectKind::Sound), &mut clip.events),
                "particle_effects" => {
                    self.events(value, Some(EffectKind::Particle), &mut clip.events)
                }
                _ => self.unknown_field(member, &CLIP_FIELDS),
            }
        }
        Ok(clip.finish())
    }

    /// With no `kind`, the events are scripts.
    fn events(&mut self, node: Node<'_>, kind: Option<EffectKind>, events: &mut Vec<(f32, Event)>) {
        for member in self.ok(node.object()).into_iter().flatten() {
            let Some(time) = self.time(member) else { continue };
            match kind {
                Some(kind) => events.extend(
                    self.effects(kind, member.value).into_iter().map(|e| (time, Event::Effect(e))),
                ),
                None => events.push((time, Event::Script(self.script(member.value)))),
            }
        }
    }
}

fn loop_mode(node: Node<'_>) -> Result<LoopMode, Diagnostic> {
    match node.value() {
        Value::Bool(true) => Ok(LoopMode::Loop),
        Value::Bool(false) => Ok(LoopMode::Once),
        Value::String("hold_on_last_frame") => Ok(LoopMode::Hold),
        _ => Err(node.expected("true, false or \"hold_on_last_frame\"")),
    }
}

impl Definition {
    pub(crate) fn new(name: &str, place: bedrock_json::Place) -> Self {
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
            snippets: Vec::new(),
        }
    }

    /// Puts the events in firing order, and works out the length if none was given.
    pub(crate) fn finish(mut self) -> Clip {
        let rank = |event: &Event| match event {
            Event::Script(_) => 0,
            Event::Effect(effect) => 1 + u8::from(effect.kind() == EffectKind::Particle),
        };
        self.events
            .sort_by(|a, b| (a.0 + 0.0).total_cmp(&(b.0 + 0.0)).then(rank(&a.1).cmp(&rank(&b.1))));
        if self.length <= 0.0 {
            let last_key = |bone: &AnimatedBone| {
                Channel::ALL.map(|channel| bone.track(channel)?.times().next_back())
            };
            let times = self
                .bones
                .iter()
                .flat_map(last_key)
                .flatten()
                .chain(self.events.last().map(|event| event.0));
            self.length = times.fold(0.0, f32::max);
        }
        self.bones.shrink_to_fit();
        Clip(Arc::new(self))
    }
}
