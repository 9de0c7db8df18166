//! The animations of a project.

use std::borrow::Cow;

use bedrock_json::{Diagnostic, Items, Member, Node, quoted};

use super::fields::{field, list, or_default, text};
use super::outliner::BoneNames;
use super::version::Version;
use crate::channel::Channel;
use crate::clip::bezier::{Handle, Handles};
use crate::clip::read_track::TrackReader;
use crate::clip::{
    AnimatedBone, Clip, Component, Curve, Definition, Event, Key, KeyEasing, LoopMode, Track,
};
use crate::codes;
use crate::effect::EffectKind;
use crate::read::{Defined, Reader, seconds};

const EVENT_FIELDS: [&str; 3] = ["effect", "script", "instructions"];

/// What the animations need of the rest of the project.
pub(super) struct Context<'d> {
    pub version: Version,
    pub bone_names: BoneNames<'d>,
    /// Whether the format lets an animator interpolate quaternions.
    pub has_quaternions: bool,
}

impl<'d> Context<'d> {
    pub fn clip(
        &self,
        node: Node<'d>,
        name: Cow<'d, str>,
        reader: &mut Reader<'_>,
    ) -> Defined<'d, Clip> {
        let key = node.get("name").unwrap_or(node);
        let value = reader.definition(&name, |reader| {
            if let Some(written) = key.as_str().filter(|&written| written != name) {
                let message = format!(
                    "another clip is named {}, so this is {}",
                    quoted(written),
                    quoted(&name)
                );
                reader.report(key.diagnostic(codes::RENAMED_CLIP, message));
            }
            let mut molang = |name| reader.value(node.get(name)?);
            let mut clip = Definition {
                start_delay: molang("start_delay"),
                loop_delay: molang("loop_delay"),
                time_update: molang("anim_time_update"),
                blend_weight: molang("blend_weight"),
                length: or_default(node, "length", number)?,
                loop_mode: or_default(node, "loop", loop_mode)?,
                overrides: or_default(node, "override", Node::bool)?,
                ..Definition::new(&name, key.place())
            };
            let mut tracks = TrackReader::new(reader);
            for animator in animators(node)? {
                match kind(animator)? {
                    _ if self.bone_names.left_out.contains(animator.name) => {}
                    "bone" => clip.bones.extend(self.bone(animator, &mut tracks)?),
                    "effect" => events(animator.value, tracks.reader, &mut clip)?,
                    _ if keyframes(animator.value)?.len() == 0 => {}
                    other => tracks.reader.report(unplayed_animator(animator, other)),
                }
            }
            clip.expressions = tracks.into_expressions();
            Ok(clip.finish())
        });
        Defined { name, key, body: node, value }
    }

    /// `None` for an animator that does nothing: Blockbench saves one for each bone ever selected.
    fn bone(
        &self,
        animator: Member<'d>,
        tracks: &mut TrackReader<'_, '_, 'd>,
    ) -> Result<Option<AnimatedBone>, Diagnostic> {
        let mut keys: [Vec<_>; 3] = Default::default();
        for keyframe in keyframes(animator.value)? {
            if let Some(channel) = Channel::named(keyframe.require("channel")?.str()?) {
                let key = self.key(keyframe, channel, tracks);
                keys[channel as usize].extend(tracks.reader.ok(key));
            } else {
                tracks.reader.report(unknown_channel(keyframe, "rotation, position and scale")?);
            }
        }
        let in_entity_space = or_default(animator.value, "rotation_global", Node::bool)?;
        if keys.iter().all(Vec::is_empty) && !in_entity_space {
            return Ok(None);
        }
        let name = match self.bone_names.kept.get(animator.name) {
            Some(name) => name.clone(),
            None => field(animator.value, "name").map_or(Ok(animator.name), Node::str)?.into(),
        };
        Ok(Some(AnimatedBone {
            name,
            place: animator.key.place(),
            tracks: keys.map(|keys| Track::new(keys).map(Track::without_unused_easings)),
            turns: Vec::new(),
            in_entity_space,
            uses_quaternions: self.has_quaternions
                && or_default(animator.value, "quaternion_interpolation", Node::bool)?,
        }))
    }

    fn key(
        &self,
        node: Node<'d>,
        channel: Channel,
        tracks: &mut TrackReader<'_, '_, 'd>,
    ) -> Result<(Key, KeyEasing), Diagnostic> {
        let flipped = self.flipped_axes(channel);
        let mut values = data_points(node, &["x", "y", "z"])?.take(2).map(|point| {
            point.object()?;
            let mut value = ["x", "y", "z"].map(|axis| {
                let given = field(point, axis).and_then(|own| tracks.component(own, channel));
                given.unwrap_or(Component::number(channel.rest()))
            });
            value[..flipped].iter_mut().for_each(|own| *own = own.negated());
            Ok(value)
        });
        let none = || Err(node.require("data_points")?.expected("a data point"));
        let arriving = values.next().unwrap_or_else(none)?;
        let leaving = values.next().transpose()?;
        let curve = match field(node, "interpolation") {
            Some(name) if name.as_str() == Some("bezier") => Curve::Bezier,
            name => name.and_then(|name| tracks.curve(name)).unwrap_or_default(),
        };
        let time = or_default(node, "time", number)?;
        let key = Key::new(time, arriving, leaving.unwrap_or(arriving), curve);
        let handles = Handles {
            left: handle(
                node,
                ["bezier_left_time", "bezier_left_value"],
                Handles::DEFAULT.left,
                flipped,
            )?,
            right: handle(
                node,
                ["bezier_right_time", "bezier_right_value"],
                Handles::DEFAULT.right,
                flipped,
            )?,
        };
        let handles = (handles != Handles::DEFAULT).then(|| Box::new(handles));
        let mut key_easing = KeyEasing { handles, ..tracks.key_easing(node) };
        // GeckoLib's plugin marks every key as linear, whatever its interpolation.
        key_easing.easing.take_if(|easing| easing.is_linear());
        Ok((Key { is_split: leaving.is_some(), ..key }, key_easing))
    }

    /// How many axes, from X on, differ in sign from an animation file.
    fn flipped_axes(&self, channel: Channel) -> usize {
        match channel {
            _ if self.version.has_file_signs() => 0,
            Channel::Rotation => 2,
            Channel::Position => 1,
            Channel::Scale => 0,
        }
    }
}

fn animators(clip: Node<'_>) -> Result<impl Iterator<Item = Member<'_>>, Diagnostic> {
    // The earliest projects call them `bones`.
    let all = field(clip, "animators").or_else(|| field(clip, "bones"));
    Ok(all.map(Node::object).transpose()?.into_iter().flatten())
}

fn kind(animator: Member<'_>) -> Result<&str, Diagnostic> {
    let usual = if animator.name == "effects" { "effect" } else { "bone" };
    field(animator.value, "type").map_or(Ok(usual), Node::str)
}

/// The text of each script on a clip's timeline, with its time.
#[cfg(feature = "convert")]
pub(super) fn timeline_scripts(clip: Node<'_>) -> Result<Vec<(f32, &str)>, Diagnostic> {
    let mut scripts = Vec::new();
    for animator in animators(clip)?.filter(|&own| matches!(kind(own), Ok("effect"))) {
        for keyframe in
            keyframes(animator.value)?.filter(|&own| text(own, "channel") == Some("timeline"))
        {
            let time = or_default(keyframe, "time", number)?;
            let points = data_points(keyframe, &EVENT_FIELDS)?;
            scripts.extend(points.filter_map(|point| Some((time, script(point)?.as_str()?))));
        }
    }
    Ok(scripts)
}

/// Early projects call it `instructions`.
fn script(data_point: Node<'_>) -> Option<Node<'_>> {
    field(data_point, "script").or_else(|| field(data_point, "instructions"))
}

/// In an early project, an animator is only the list of its keyframes.
fn keyframes(animator: Node<'_>) -> Result<Items<'_>, Diagnostic> {
    if animator.is_array() { animator.array() } else { list(animator, "keyframes") }
}

/// In an early project, a keyframe is its own data point, and has some of these `fields` itself.
fn data_points<'d>(
    keyframe: Node<'d>,
    fields: &[&str],
) -> Result<impl Iterator<Item = Node<'d>> + use<'d>, Diagnostic> {
    let listed = list(keyframe, "data_points")?;
    let is_own = listed.len() == 0 && fields.iter().any(|name| field(keyframe, name).is_some());
    Ok(listed.chain(is_own.then_some(keyframe)))
}

fn handle(
    key: Node<'_>,
    [time, value]: [&str; 2],
    default: Handle,
    flipped: usize,
) -> Result<Handle, Diagnostic> {
    let time = field(key, time).map_or(Ok(default.time), Node::f32s)?;
    let mut value = field(key, value).map_or(Ok(default.value), Node::f32s)?;
    value[..flipped].iter_mut().for_each(|own| *own = -*own);
    Ok(Handle { time, value })
}

fn events(
    animator: Node<'_>,
    reader: &mut Reader<'_>,
    Definition { events, length, .. }: &mut Definition,
) -> Result<(), Diagnostic> {
    for keyframe in keyframes(animator)? {
        let time = or_default(keyframe, "time", number)?;
        reader.late_event(keyframe.get("time").unwrap_or(keyframe), time, *length);
        let channel = keyframe.require("channel")?.str()?;
        for point in data_points(keyframe, &EVENT_FIELDS)? {
            let kind = match channel {
                "sound" => EffectKind::Sound,
                "particle" => EffectKind::Particle,
                "timeline" => {
                    if let Some(script) = script(point) {
                        reader.timeline(time, script, Reader::script_of_lines, events);
                    }
                    continue;
                }
                _ => {
                    reader.report(unknown_channel(keyframe, "sound, particle and timeline")?);
                    break;
                }
            };
            events.extend(reader.project_effect(kind, point).map(|own| (time, Event::Effect(own))));
        }
    }
    Ok(())
}

fn unplayed_animator(animator: Member<'_>, kind: &str) -> Diagnostic {
    let name = quoted(text(animator.value, "name").unwrap_or(animator.name));
    let message =
        format!("{name} is a {} and not a group, so its keyframes are left out", quoted(kind));
    animator.key.diagnostic(codes::SKIPPED_MOTION, message)
}

fn unknown_channel(keyframe: Node<'_>, known: &str) -> Result<Diagnostic, Diagnostic> {
    let name = keyframe.require("channel")?;
    let message = format!("{} is no channel, so the keyframe is skipped", quoted(name.str()?));
    Ok(name.diagnostic(codes::UNKNOWN_CHANNEL, message).with_hint(format!("there are {known}")))
}

/// What was typed into a box may have been saved as text.
pub(super) fn number(node: Node<'_>) -> Result<f32, Diagnostic> {
    node.as_str().and_then(seconds).map_or_else(|| node.f32(), Ok)
}

fn loop_mode(node: Node<'_>) -> Result<LoopMode, Diagnostic> {
    match node.as_str() {
        Some("once") => Ok(LoopMode::Once),
        Some("hold") => Ok(LoopMode::Hold),
        _ => LoopMode::read(node).map_err(|_| node.expected("\"once\", \"loop\" or \"hold\"")),
    }
}
