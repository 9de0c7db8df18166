//! Warnings about clips that load, but not as their author will have meant.

use bedrock_json::{Member, Node, quoted};
use rustc_hash::FxHashMap;

use crate::codes;
use crate::read::{Reader, seconds};

pub(super) const CLIP_FIELDS: [&str; 11] = [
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

pub(super) const BONE_FIELDS: [&str; 4] = ["rotation", "position", "scale", "relative_to"];
pub(super) const KEY_FIELDS: [&str; 6] =
    ["pre", "post", "vector", "lerp_mode", "easing", "easingArgs"];

impl Reader<'_> {
    /// A key that is none of `fields` may belong at another depth, as after a lost brace.
    pub(super) fn report_misplaced(&mut self, member: Member<'_>, fields: &[&str]) {
        let holds = |field: &&str| member.value.get(field).is_some();
        let home = match member.name {
            name if fields.contains(&name) => return,
            name if CLIP_FIELDS.contains(&name) => "directly in the clip",
            name if BONE_FIELDS.contains(&name) => "directly in a bone",
            name if KEY_FIELDS.contains(&name) => "in a keyframe",
            name if seconds(name).is_some() => "in a channel that holds only keyframes",
            _ if holds(&"bones") => "directly in `animations`",
            _ if BONE_FIELDS.iter().any(holds) => "directly in `bones`",
            _ => return self.unknown_field(member, fields),
        };
        self.misplaced_field(member, home);
    }

    /// Warns of the events of a clip that lie past its stated `length`.
    pub(super) fn late_events(&mut self, clip: Node<'_>, length: f32) {
        let tracks = ["timeline", "sound_effects", "particle_effects"].map(|key| clip.get(key));
        for Member { name, key, .. } in tracks.into_iter().flatten().flat_map(Node::members) {
            self.late_event(key, seconds(name).unwrap_or(0.0), length);
        }
    }

    /// A `length` of 0 is none, and then the last event sets it.
    pub(crate) fn late_event(&mut self, at: Node<'_>, time: f32, length: f32) {
        if length > 0.0 && time > length {
            let message = format!("the event at {time} never fires: the clip ends at {length}");
            let warning = at.diagnostic(codes::DOUBTFUL_TIME, message);
            self.report(warning.with_hint("move it, or raise the `animation_length`"));
        }
    }

    /// Warns of keys that spell one time in two ways, such as `"1"` and `"1.0"`.
    pub(super) fn repeated_times(&mut self, channel: Node<'_>) {
        let mut spellings = FxHashMap::default();
        for Member { name, key, .. } in channel.members() {
            // The sum turns -0 into 0.
            let bits = seconds(name).map(|time| (time + 0.0).to_bits());
            if let Some(earlier) = bits.and_then(|bits| spellings.insert(bits, name)) {
                let message = format!("{} and {} are the same time", quoted(earlier), quoted(name));
                let warning = key.diagnostic(codes::DOUBTFUL_TIME, message);
                self.report(warning.with_hint("for a jump, give one key `pre` and `post`"));
            }
        }
    }
}
