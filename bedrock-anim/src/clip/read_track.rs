//! Reading the channels of a clip's bones, in every form that files use.

use bedrock_json::{Member, Node, Value, quoted};
use rustc_hash::FxHashMap;

use super::definition::AnimatedBone;
use super::lints::{BONE_FIELDS, CLIP_FIELDS, KEY_FIELDS};
use super::track::{Component, Curve, Key, KeyEasing, Track};
use crate::channel::Channel;
use crate::codes;
use crate::easing::{Easing, Kind};
use crate::read::{Reader, SpannedExpression};

/// Reads the bones of one clip. Mistakes are reported and read as nothing.
pub(crate) struct TrackReader<'r, 'a, 'd> {
    pub reader: &'r mut Reader<'a>,
    expressions: Vec<SpannedExpression>,
    /// A repeated text is parsed once, and keys can then be compared by their components alone.
    known: FxHashMap<&'d str, Option<Component>>,
}

impl<'r, 'a, 'd> TrackReader<'r, 'a, 'd> {
    pub fn new(reader: &'r mut Reader<'a>) -> Self {
        Self { reader, expressions: Vec::new(), known: FxHashMap::default() }
    }

    pub fn into_expressions(mut self) -> Vec<SpannedExpression> {
        self.expressions.shrink_to_fit();
        self.expressions
    }

    pub fn bone(&mut self, entry: Member<'d>) -> Option<AnimatedBone> {
        let Member { name, key, value: node } = entry;
        // A bone may be called `loop`, so what the entry holds decides.
        if CLIP_FIELDS.contains(&name) && BONE_FIELDS.iter().all(|own| node.get(own).is_none()) {
            self.reader.report_misplaced(entry, &[]);
            return None;
        }
        let mut bone = AnimatedBone {
            name: name.into(),
            place: key.place(),
            tracks: Default::default(),
            turns: Default::default(),
            in_entity_space: false,
            uses_quaternions: false,
        };
        for member in self.reader.ok(node.object())?.filter(|member| !member.value.is_null()) {
            let value = member.value;
            match (Channel::named(member.name), member.name) {
                (Some(Channel::Rotation), _)
                    if value.items().next().is_some_and(Node::is_object) =>
                {
                    bone.turns = value.items().filter_map(|turn| self.turn(turn)).collect();
                }
                (Some(channel), _) => bone.tracks[channel as usize] = self.track(value, channel),
                (None, "relative_to") => {
                    bone.in_entity_space = self.relative_to(value).unwrap_or(false)
                }
                _ => self.reader.report_misplaced(member, &BONE_FIELDS),
            }
        }
        Some(bone)
    }

    fn relative_to(&mut self, node: Node<'_>) -> Option<bool> {
        self.reader.ok(node.object())?;
        self.reader.unknown_fields(node, &["rotation"]);
        let space = node.get("rotation")?;
        self.reader.ok(match space.as_str() {
            Some(space @ ("entity" | "parent")) => Ok(space == "entity"),
            _ => Err(space.expected("\"entity\"")),
        })
    }

    fn turn(&mut self, node: Node<'d>) -> Option<(usize, Component)> {
        let only = node.members().next().filter(|_| node.members().len() == 1);
        let turn = only.and_then(|only| {
            Some((["x", "y", "z"].iter().position(|&axis| axis == only.name)?, only.value))
        });
        let (axis, angle) = self
            .reader
            .ok(turn.ok_or_else(|| node.expected("a turn about one axis, such as {\"y\": 90}")))?;
        Some((axis, self.component(angle, Channel::Rotation)?))
    }

    fn track(&mut self, node: Node<'d>, channel: Channel) -> Option<Track> {
        let is_value = |member: Member<'_>| matches!(member.name, "pre" | "post" | "vector");
        if !node.is_object() || node.members().take(KEY_FIELDS.len() + 1).any(is_value) {
            return Track::new(vec![self.key(0.0, node, channel)?]);
        }
        let mut keys = Vec::with_capacity(node.members().len());
        for member in node.members().filter(|member| !KEY_FIELDS.contains(&member.name)) {
            keys.extend(
                self.reader.time(member).and_then(|time| self.key(time, member.value, channel)),
            );
        }
        if !keys.is_sorted_by(|a, b| a.0.time < b.0.time) {
            self.reader.repeated_times(node);
        }
        Track::new(keys).map(|track| track.with_steps_decoded().without_unused_easings())
    }

    fn key(&mut self, time: f32, node: Node<'d>, channel: Channel) -> Option<(Key, KeyEasing)> {
        if !node.is_object() {
            let value = self.vector(node, channel)?;
            return Some((Key::new(time, value, value, Curve::Linear), KeyEasing::default()));
        }
        let mut pre = None;
        let mut post = None;
        let mut vector = None;
        let mut curve = Curve::Linear;
        for member in node.members() {
            match member.name {
                "pre" => pre = Some(self.vector(member.value, channel)),
                "post" => post = Some(self.vector(member.value, channel)),
                "vector" => vector = Some(self.vector(member.value, channel)),
                "lerp_mode" => curve = self.curve(member.value).unwrap_or_default(),
                _ => self.reader.report_misplaced(member, &KEY_FIELDS),
            }
        }
        // An easing stands beside a `vector`, which may be inside `pre` or `post`.
        let holders = [Some(node), node.get("pre"), node.get("post")];
        let eased = holders.into_iter().flatten().find(|holder| holder.get("easing").is_some());
        let key_easing = self.key_easing(eased.unwrap_or(node));
        let curve = if key_easing.easing.is_some() { Curve::Linear } else { curve };
        let post = post.or(vector);
        match (pre.or(post), post.or(pre)) {
            (Some(arriving), Some(leaving)) => {
                Some((Key::new(time, arriving?, leaving?, curve), key_easing))
            }
            _ => self.reader.ok(node.require("post")).and(None),
        }
    }

    /// The `easing` and `easingArgs` of a key.
    pub fn key_easing(&mut self, key: Node<'_>) -> KeyEasing {
        let given = |name| key.get(name).filter(|value| !value.is_null());
        let easing = given("easing").and_then(|name| self.easing(name));
        let first = given("easingArgs").and_then(|all| self.reader.ok(all.array())?.next());
        let first = first.filter(|first| !first.is_null());
        let argument = first.and_then(|first| self.reader.ok(first.f32()));
        if let (Some(Easing(Kind::Step)), Some(first), Some(steps @ ..2.0)) =
            (&easing, first, argument)
        {
            let message = format!("the easing `step` needs at least 2 steps, not {steps}");
            self.reader.report(first.diagnostic(codes::BAD_EASING, message));
        }
        KeyEasing { easing, argument, handles: None }
    }

    fn easing(&mut self, node: Node<'_>) -> Option<Easing> {
        let name = self.reader.ok(node.str())?;
        let known = self.reader.easings.map_or_else(|| Easing::named(name), |all| all.get(name));
        known.or_else(|| {
            let message = format!("{} is no easing, so the key is linear", quoted(name));
            self.reader.report(node.diagnostic(codes::UNKNOWN_INTERPOLATION, message));
            Some(Easing::LINEAR)
        })
    }

    pub fn curve(&mut self, node: Node<'_>) -> Option<Curve> {
        const CURVES: [(&str, Curve); 3] =
            [("linear", Curve::Linear), ("catmullrom", Curve::CatmullRom), ("step", Curve::Step)];
        let name = self.reader.ok(node.str())?;
        let curve = CURVES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        if curve.is_none() {
            let warning = node.diagnostic(
                codes::UNKNOWN_INTERPOLATION,
                format!("{} is no interpolation", quoted(name)),
            );
            self.reader.report(warning.with_hint("write `linear`, `catmullrom` or `step`"));
        }
        curve.map(|&(_, curve)| curve)
    }

    fn vector(&mut self, node: Node<'d>, channel: Channel) -> Option<[Component; 3]> {
        let node = node.get("vector").unwrap_or(node);
        let mut items = node.items();
        match items.len() {
            3 => {
                let [x, y, z] = [(); 3].map(|()| self.component(items.next()?, channel));
                Some([x?, y?, z?])
            }
            1 => Some([self.component(items.next()?, channel)?; 3]),
            _ if node.is_array() => {
                self.reader.ok(Err(node.expected("three values, or one for all axes")))
            }
            _ => Some([self.component(node, channel)?; 3]),
        }
    }

    #[inline]
    pub fn component(&mut self, node: Node<'d>, channel: Channel) -> Option<Component> {
        match node.value() {
            Value::Number(_) => self.reader.ok(node.f32()).map(Component::number),
            Value::Bool(flag) => Some(Component::number(flag.into())),
            Value::String(text) => self.text(text, node, channel),
            _ => self.reader.ok(Err(node.expected("a number or a Molang string"))),
        }
    }

    fn text(&mut self, text: &'d str, node: Node<'d>, channel: Channel) -> Option<Component> {
        if text.trim().is_empty() {
            return Some(Component::number(channel.rest()));
        }
        *self.known.entry(text).or_insert_with(|| {
            let parsed = self.reader.value(node)?;
            if let Some(number) = parsed.expression().as_number() {
                return Some(Component::number(number));
            }
            if self.expressions.len() == Component::MAX_EXPRESSIONS {
                let error = node
                    .diagnostic(bedrock_json::codes::LIMIT, "this clip has too many Molang keys");
                return self.reader.ok(Err(error));
            }
            self.expressions.push(parsed);
            Some(Component::expression(self.expressions.len() - 1))
        })
    }
}
