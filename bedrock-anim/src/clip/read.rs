//! Reading an animation file.

use bedrock_json::{Diagnostic, Member, NameMap, Node, Source, Value};

use super::definition::{Clip, Definition, Event, LoopMode};
use super::lints::CLIP_FIELDS;
use super::read_track::TrackReader;
use crate::codes;
use crate::effect::{Effect, EffectKind};
use crate::read::{Defined, Platform, Reader, Script, Timelines, parse_file, strings};

impl Clip {
    /// Every clip of an animation file, by name, without those that it `includes` from other files.
    ///
    /// # Errors
    /// With the first error in the file. A [`Loader`](crate::Loader) gives them all, and keeps the
    /// sound clips.
    pub fn parse_all(source: &Source) -> Result<NameMap<Clip>, Diagnostic> {
        parse_file(source, |reader, root| Ok(Defined::loaded(reader.clips(root))))
    }

    /// One clip of an animation file, by its full name, ignoring ASCII case.
    ///
    /// # Errors
    /// As for [`parse_all`](Self::parse_all), or if the file has no such clip.
    pub fn parse_named(source: &Source, name: &str) -> Result<Clip, Diagnostic> {
        let clips = Self::parse_all(source)?;
        clips.get(name).cloned().ok_or_else(|| {
            Diagnostic::not_found(codes::UNKNOWN_NAME, "animation", name, clips.names())
                .with_place(source.place(0..0))
        })
    }
}

impl Reader<'_> {
    /// The clips of an animation file. An error drops only the clip that it is in. The clips
    /// that it `includes` from other files are not among them.
    pub fn clips<'d>(&mut self, root: Node<'d>) -> Vec<Defined<'d, Clip>> {
        if root.get("animations").is_none() && root.get("includes").is_some() {
            return Vec::new();
        }
        let all = self.ok(root.require("animations").and_then(Node::object));
        let mut file = self.reborrow();
        // Models for Yes Steve Model are often exported as GeckoLib's.
        if Platform::is_marked(root) && file.platform != Platform::YesSteveModel {
            (file.platform, file.timelines) = (file.platform.of_marked_file(), Timelines::Text);
        }
        let read = |clip: Member<'d>| {
            Defined::of(clip, file.definition(clip.name, |reader| reader.clip(clip)))
        };
        all.into_iter().flatten().map(read).collect()
    }

    fn clip(&mut self, Member { name, key, value: node }: Member<'_>) -> Result<Clip, Diagnostic> {
        let mut clip = Definition::new(name, key.place());
        for member in node.object()?.filter(|member| !member.value.is_null()) {
            let value = member.value;
            match member.name {
                "animation_length" => clip.length = self.ok(value.f32()).unwrap_or(0.0),
                "loop" => clip.loop_mode = self.ok(LoopMode::read(value)).unwrap_or_default(),
                "override_previous_animation" => {
                    clip.overrides = self.ok(value.bool()).unwrap_or(false)
                }
                "start_delay" => clip.start_delay = self.value(value),
                "loop_delay" => clip.loop_delay = self.value(value),
                "anim_time_update" => clip.time_update = self.value(value),
                "blend_weight" => clip.blend_weight = self.value(value),
                "bones" | "sound_effects" | "particle_effects" if self.is_behaviour() => {
                    self.report_client_field(member)
                }
                "bones" => {
                    let bones = self.ok(value.object()).into_iter().flatten();
                    let mut tracks = TrackReader::new(self);
                    clip.bones = bones.filter_map(|bone| tracks.bone(bone)).collect();
                    clip.expressions = tracks.into_expressions();
                }
                "timeline" => self.events(value, None, &mut clip.events),
                "sound_effects" => self.events(value, Some(EffectKind::Sound), &mut clip.events),
                "particle_effects" => {
                    self.events(value, Some(EffectKind::Particle), &mut clip.events)
                }
                _ => self.report_misplaced(member, &CLIP_FIELDS),
            }
        }
        self.late_events(node, clip.length);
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
                None => self.timeline(time, member.value, Self::script, events),
            }
        }
    }

    /// One entry of a timeline: free text, or else what `script` makes of it.
    pub(crate) fn timeline(
        &mut self,
        time: f32,
        node: Node<'_>,
        script: fn(&mut Self, Node<'_>) -> Script,
        events: &mut Vec<(f32, Event)>,
    ) {
        if self.timelines != Timelines::Text {
            return events.push((time, Event::Script(script(self, node))));
        }
        for line in strings(node) {
            let text = self.ok(line.str()).filter(|text| !text.trim().is_empty());
            let effect = text.map(|text| Effect::placed(EffectKind::Instruction, text, line));
            events.extend(effect.map(|effect| (time, Event::Effect(effect))));
        }
    }
}

impl LoopMode {
    pub(crate) fn read(node: Node<'_>) -> Result<Self, Diagnostic> {
        match node.value() {
            Value::Bool(true) | Value::String("loop" | "true") => Ok(Self::Loop),
            Value::Bool(false) | Value::String("play_once" | "false") => Ok(Self::Once),
            Value::String("hold_on_last_frame") => Ok(Self::Hold),
            _ => Err(node.expected("true, false or \"hold_on_last_frame\"")),
        }
    }
}
