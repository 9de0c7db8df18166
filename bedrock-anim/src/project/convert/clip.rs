//! An animation file.

use bedrock_json::{Diagnostic, Node, quoted};
use serde::Serialize;

use super::effect::EffectJson;
use super::json::{Form, Object, file_text, is_default, one_or_many};
use super::molang_text::{Value, script_lines};
use super::track::{Grid, TrackJson, TrackWriter};
use crate::channel::Channel;
use crate::clip::{AnimatedBone, Clip, LoopMode};
use crate::codes;
use crate::effect::EffectKind;
use crate::project::clip::{number, timeline_scripts};
use crate::project::fields::or_default;
use crate::read::{Defined, Reader};

/// The most keys that the curves of one project are cut into.
const MAX_BAKED_KEYS: usize = 1 << 20;

type Events<T> = Object<Form<T, Vec<T>>>;

#[derive(Serialize)]
struct ClipJson {
    #[serde(rename = "loop", skip_serializing_if = "is_default")]
    loop_mode: Option<Form<bool, &'static str>>,
    #[serde(skip_serializing_if = "is_default")]
    animation_length: f32,
    #[serde(skip_serializing_if = "is_default")]
    override_previous_animation: bool,
    /// Those that steer its clock and its weight.
    #[serde(flatten)]
    values: Object<Value>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    bones: Object<BoneJson>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    sound_effects: Events<EffectJson>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    particle_effects: Events<EffectJson>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    timeline: Events<String>,
}

#[derive(Serialize)]
struct BoneJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    relative_to: Option<Object<&'static str>>,
    #[serde(flatten)]
    tracks: Object<TrackJson>,
}

/// `None` if there is no clip.
pub(super) fn file(all: &[Defined<'_, Clip>], reader: &mut Reader<'_>) -> Option<String> {
    let mut keys_left = MAX_BAKED_KEYS;
    let written = all.iter().filter_map(|defined| {
        let loaded = defined.value.as_ref()?;
        let write = |reader: &mut Reader<'_>| clip(loaded, defined.body, &mut keys_left, reader);
        Some((loaded.name(), reader.definition(loaded.name(), write)?))
    });
    let written: Object<_> = written.collect();
    (!written.is_empty()).then(|| file_text("1.8.0", "animations", written))
}

fn clip(
    clip: &Clip,
    node: Node<'_>,
    keys_left: &mut usize,
    reader: &mut Reader<'_>,
) -> Result<ClipJson, Diagnostic> {
    let grid = Grid::new(or_default(node, "snapping", number)?);
    let loop_mode = match clip.loop_mode() {
        LoopMode::Hold => Some(Form::Long("hold_on_last_frame")),
        LoopMode::Once if clip.length() > 0.0 => None,
        _ => Some(Form::Short(true)),
    };
    let values = [
        ("anim_time_update", clip.0.time_update.as_ref()),
        ("blend_weight", clip.0.blend_weight.as_ref()),
        ("start_delay", clip.0.start_delay.as_ref()),
        ("loop_delay", clip.0.loop_delay.as_ref().filter(|_| loop_mode.is_some())),
    ];
    let mut writer = TrackWriter { clip, grid, keys_left };
    let bones = clip.bones().iter().map(|own| Ok((own.name(), bone(own, &mut writer, reader)?)));
    let bones = bones.collect::<Result<_, Diagnostic>>()?;
    let effects = |kind| {
        let of_kind = clip.effects().filter(|(_, effect)| effect.kind() == kind);
        events(grid, of_kind.map(|(time, effect)| (time, EffectJson::new(effect, reader))))
    };
    let lines = timeline_scripts(node)?.into_iter().flat_map(|(time, script)| {
        script_lines(script, reader).into_iter().map(move |line| (time, line))
    });
    Ok(ClipJson {
        animation_length: or_default(node, "length", number)?.max(0.0),
        override_previous_animation: clip.overrides_previous(),
        values: values
            .into_iter()
            .filter_map(|(key, value)| Some((key, Value::of(value?))))
            .collect(),
        loop_mode,
        bones,
        sound_effects: effects(EffectKind::Sound),
        particle_effects: effects(EffectKind::Particle),
        timeline: events(grid, lines),
    })
}

fn bone(
    bone: &AnimatedBone,
    writer: &mut TrackWriter<'_>,
    reader: &mut Reader<'_>,
) -> Result<BoneJson, Diagnostic> {
    if bone.uses_quaternions && bone.animates(Channel::Rotation) {
        let message = format!(
            "Bedrock has no quaternion interpolation, so {} turns axis by axis",
            quoted(bone.name())
        );
        reader.report(bone.place().diagnostic(codes::SKIPPED_MOTION, message));
    }
    let tracks = Channel::ALL.into_iter().filter_map(|channel| {
        let written = writer.track(bone, bone.track(channel)?, reader.diagnostics);
        Some(written.map(|track| (channel.name(), track)))
    });
    Ok(BoneJson {
        relative_to: bone.in_entity_space.then(|| Object::from_iter([("rotation", "entity")])),
        tracks: tracks.collect::<Result<_, _>>()?,
    })
}

/// Those that round to one time share its key.
fn events<T>(grid: Grid, all: impl Iterator<Item = (f32, T)>) -> Events<T> {
    let mut all: Vec<_> = all.collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut keys: Vec<(f32, Vec<T>)> = Vec::new();
    for (time, event) in all {
        match keys.last_mut() {
            Some((last, events)) if *last == grid.snap(time) => events.push(event),
            _ => keys.push((grid.snap(time), vec![event])),
        }
    }
    Object::timed(keys.into_iter().map(|(time, events)| (time, one_or_many(events))))
}
