//! Scenario files.

use bedrock_anim::codes::UNKNOWN_FIELD;
use bedrock_json::{Diagnostic, Document, Member, Node, Source, quoted};

use super::Scenario;
use super::course::CourseChange;
use super::input::{Action, Input};
use crate::names::full_name;
use crate::{MotionEvent, RuntimeAnimation, Value};

const INPUT_FIELDS: &[&str] = &[
    "frame",
    "equip",
    "motion",
    "swing",
    "hurt",
    "properties",
    "play_animation",
    "queries",
    "variables",
];
const ANIMATION_FIELDS: &[&str] =
    &["animation", "next_state", "blend_out_time", "stop_expression", "controller"];

impl Scenario {
    /// Reads a scenario file.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        let document = Document::parse(source)?;
        let mut scenario = Self::default();
        for member in document.root().object()? {
            let value = member.value;
            match member.name {
                "entity" => scenario.entity = Some(value.str()?.into()),
                "dt" => {
                    scenario.dt = value
                        .as_f32()
                        .filter(|&dt| dt >= 0.0)
                        .ok_or_else(|| value.expected("seconds, not below 0"))?
                }
                "frames" => scenario.frames = whole(value, u32::MAX.into())? as u32,
                "seed" => scenario.seed = whole(value, 1 << 53)?,
                "inputs" => value.array()?.try_for_each(|input| scenario.read_input(input))?,
                "$schema" => {}
                _ => scenario.warn_of_field(member, &["entity", "dt", "frames", "seed", "inputs"]),
            }
        }
        scenario.inputs.sort_by_key(Input::order);
        Ok(scenario)
    }

    /// No other tool writes scenarios, so any field that is not one of `fields` is a mistake.
    fn warn_of_field(&mut self, member: Member<'_>, fields: &[&str]) {
        if !fields.contains(&member.name) {
            let message = format!("{} is not a field here, and is ignored", quoted(member.name));
            let all = Vec::from_iter(fields.iter().map(|field| quoted(field))).join(", ");
            let warning = member.key.diagnostic(UNKNOWN_FIELD, message);
            let warning = warning.with_hint(format!("the fields are {all}"));
            self.warnings.push(warning.with_suggestions(member.name, fields.iter().copied()));
        }
    }

    fn read_input(&mut self, node: Node<'_>) -> Result<(), Diagnostic> {
        let frame = node.get("frame").map_or(Ok(0), |frame| whole(frame, u32::MAX.into()))? as u32;
        for member in node.object()? {
            match member.name {
                "queries" | "variables" => self.read_assignments(frame, member)?,
                "motion" => {
                    member
                        .value
                        .object()?
                        .for_each(|field| self.warn_of_field(field, CourseChange::FIELDS));
                    self.push(frame, Action::Motion(CourseChange::read(member.value)?), member.key);
                }
                "properties" => self.read_properties(frame, member.value)?,
                "equip" => self.read_equipment(frame, member.value)?,
                "play_animation" if member.value.is_array() => {
                    member.value.array()?.try_for_each(|each| self.read_animation(frame, each))?
                }
                "play_animation" => self.read_animation(frame, member.value)?,
                "swing" => self.read_event(frame, MotionEvent::Swing, member)?,
                "hurt" => self.read_event(frame, MotionEvent::Hurt, member)?,
                _ => self.warn_of_field(member, INPUT_FIELDS),
            }
        }
        Ok(())
    }

    fn read_equipment(&mut self, frame: u32, node: Node<'_>) -> Result<(), Diagnostic> {
        for Member { name, key, value } in node.object()? {
            let item = (!value.is_null()).then(|| value.str()).transpose()?;
            self.push(frame, Action::Equip { slot: name.into(), item: item.map(Into::into) }, key);
        }
        Ok(())
    }

    fn read_properties(&mut self, frame: u32, node: Node<'_>) -> Result<(), Diagnostic> {
        for Member { name, key, value } in node.object()? {
            self.push(frame, Action::Property { name: name.into(), value: literal(value)? }, key);
        }
        Ok(())
    }

    fn read_animation(&mut self, frame: u32, node: Node<'_>) -> Result<(), Diagnostic> {
        let mut animation = RuntimeAnimation::new(node.require("animation")?.str()?);
        for member @ Member { name, value, .. } in node.object()? {
            animation = match name {
                "next_state" => animation.with_next_state(value.str()?),
                "blend_out_time" => animation.with_blend_out_time(value.f32()?),
                "stop_expression" => animation.with_stop_expression(value.str()?),
                "controller" => animation.with_controller(value.str()?),
                _ => {
                    self.warn_of_field(member, ANIMATION_FIELDS);
                    animation
                }
            };
        }
        self.push(frame, Action::Play(animation), node);
        Ok(())
    }

    fn read_event(
        &mut self,
        frame: u32,
        event: MotionEvent,
        member: Member<'_>,
    ) -> Result<(), Diagnostic> {
        if member.value.bool()? {
            self.push(frame, Action::Event(event), member.key);
        }
        Ok(())
    }

    fn read_assignments(&mut self, frame: u32, group: Member<'_>) -> Result<(), Diagnostic> {
        for input in group.value.object()? {
            let name = match full_name(input.name) {
                name if group.name == "queries" || name.starts_with("variable.") => {
                    name.into_owned()
                }
                _ => format!("variable.{}", input.name),
            };
            let action = if input.value.is_null() {
                Action::Unset(name)
            } else {
                Action::Set { name, value: literal(input.value)? }
            };
            self.push(frame, action, input.key);
        }
        Ok(())
    }

    /// Adds an input, whose errors will point at `node`.
    fn push(&mut self, frame: u32, action: Action, node: Node<'_>) {
        self.inputs.push(Input { frame, action, place: Some(node.place()) });
    }
}

fn literal(node: Node<'_>) -> Result<Value<'static>, Diagnostic> {
    match (node.as_str(), node.as_bool(), node.as_f32()) {
        (Some(text), ..) => Ok(text.to_owned().into()),
        (_, Some(flag), _) => Ok(flag.into()),
        (.., Some(number)) => Ok(number.into()),
        _ => Err(node.expected("a number, a Boolean or a string")),
    }
}

fn whole(node: Node<'_>, most: u64) -> Result<u64, Diagnostic> {
    let number = node
        .as_f64()
        .filter(|number| number.fract() == 0.0 && (0.0..=most as f64).contains(number));
    number
        .map(|number| number as u64)
        .ok_or_else(|| node.expected(&format!("a whole number from 0 to {most}")))
}
