//! Warnings about clips that load, but not as their author will have meant.

use bedrock_json::{Member, Node, quoted};
use rustc_hash::FxHashMap;

use crate::codes;
use crate::read::{Reader, seconds};

pub(super) const CLIP_FIELDS: [&str; 13] = [
    "animation_length",
    "loop",
    "repeat_times",
    "freeze_at",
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
        let message = format!("{} is misplaced, and is ignored", quoted(member.name));
        let warning = member.key.diagnostic(codes::MISPLACED_FIELD, message);
        self.report(warning.with_hint(format!("it belongs {home}")));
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
