//! Sounds, particles and texts that an animation hands to its host.

use std::num::NonZeroU32;

use bedrock_json::{Node, Place};

use crate::codes;
use crate::command::{Command, CommandForm};
use crate::read::{Reader, Script, Timelines};

/// What an [`Effect`] asks of the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EffectKind {
    /// Play a sound.
    Sound,
    /// Start a particle effect.
    Particle,
    /// A `/command` or `@s event` in a script, which [`Effect::command`] tells apart. It is never executed.
    Command,
    /// A free-text `timeline` string of a GeckoLib or AzureLib clip.
    Instruction,
}

/// The number of one firing of a particle effect. An entity counts them from 1, in firing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Emitter(NonZeroU32);

impl Emitter {
    /// The number.
    pub const fn get(self) -> u32 {
        self.0.get()
    }

    /// The one that follows a number. After the highest, counting starts again.
    #[doc(hidden)]
    pub fn after(number: u32) -> Self {
        Self(NonZeroU32::new(number.wrapping_add(1)).unwrap_or(NonZeroU32::MIN))
    }
}

/// An effect as a clip or a controller state declares it.
#[derive(Clone, Debug)]
pub struct Effect {
    kind: EffectKind,
    name: Box<str>,
    command: Option<CommandForm>,
    locator: Option<Box<str>>,
    binds_to_actor: bool,
    script: Script,
    script_text: Option<Box<str>>,
    /// The full names that its script assigns.
    assigned: Box<[Box<str>]>,
    place: Option<Place>,
    locator_place: Option<Place>,
}

impl EffectKind {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sound => "sound",
            Self::Particle => "particle",
            Self::Command => "command",
            Self::Instruction => "instruction",
        }
    }
}

impl Effect {
    pub(crate) fn text(kind: EffectKind, text: &str) -> Self {
        let script = Script::default();
        Self {
            kind,
            name: text.into(),
            command: (kind == EffectKind::Command).then(|| CommandForm::of(text)).flatten(),
            locator: None,
            binds_to_actor: true,
            script,
            script_text: None,
            assigned: Box::default(),
            place: None,
            locator_place: None,
        }
    }

    pub(crate) fn placed(kind: EffectKind, text: &str, node: Node<'_>) -> Self {
        Self { place: Some(node.place()), ..Self::text(kind, text) }
    }

    /// What it asks of the host.
    pub fn kind(&self) -> EffectKind {
        self.kind
    }

    /// The short name of a sound or particle, or the text of a command or instruction.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The command or entity event that it is. A text such as `@e name` is neither.
    pub fn command(&self) -> Option<Command<'_>> {
        self.command.map(|form| form.read(&self.name))
    }

    /// The locator where it happens.
    pub fn locator(&self) -> Option<&str> {
        self.locator.as_deref()
    }

    /// Where that is named.
    #[doc(hidden)]
    pub fn locator_place(&self) -> Option<&Place> {
        self.locator_place.as_ref()
    }

    /// Whether a particle effect moves with the entity.
    pub fn binds_to_actor(&self) -> bool {
        self.binds_to_actor
    }

    /// Its `pre_effect_script`, which runs just before it is queued.
    #[doc(hidden)]
    pub fn script(&self) -> &Script {
        &self.script
    }

    pub(crate) fn assigned_variables(&self) -> impl Iterator<Item = &str> {
        self.assigned.iter().map(|name| &**name)
    }

    /// Its `pre_effect_script` as it is written, if that is one string.
    pub fn script_text(&self) -> Option<&str> {
        self.script_text.as_deref()
    }

    /// Where a sound, particle or instruction is declared.
    pub fn place(&self) -> Option<&Place> {
        self.place.as_ref()
    }
}

impl Reader<'_> {
    /// One effect, or a list of them.
    pub fn effects(&mut self, kind: EffectKind, node: Node<'_>) -> Vec<Effect> {
        let all = node.items().chain((!node.is_array()).then_some(node));
        all.filter_map(|one| self.effect(kind, one, "pre_effect_script")).collect()
    }

    /// A data point of a project's sound or particle keyframe.
    pub(crate) fn project_effect(&mut self, kind: EffectKind, node: Node<'_>) -> Option<Effect> {
        if node.is_object() && node.get("effect").is_none() {
            return self.nameless(kind, node);
        }
        self.effect(kind, node, "script")
    }

    fn nameless(&mut self, kind: EffectKind, node: Node<'_>) -> Option<Effect> {
        self.ok(Err(
            node.diagnostic(codes::EMPTY_EFFECT, format!("this {} has no name", kind.name()))
        ))
    }

    fn effect(&mut self, kind: EffectKind, node: Node<'_>, script_field: &str) -> Option<Effect> {
        let fields = ["effect", "locator", script_field, "bind_to_actor"];
        let name = match node.as_str() {
            Some("") => node,
            _ => self.ok(node.object().and_then(|_| node.require("effect")))?,
        };
        let mut effect = Effect::placed(kind, self.ok(name.str())?, name);
        if effect.name.trim().is_empty() {
            return self.nameless(kind, name);
        }
        for member in node.members() {
            match member.name {
                "locator" => {
                    effect.locator_place = Some(member.value.place());
                    effect.locator =
                        self.ok(member.value.str()).filter(|name| !name.is_empty()).map(Into::into)
                }
                field if field == script_field => {
                    if self.timelines != Timelines::Text {
                        effect.script = self.script(member.value);
                        effect.assigned = effect.script.assigned_variables();
                    }
                    effect.script_text = member.value.as_str().map(Into::into);
                }
                "bind_to_actor" => {
                    effect.binds_to_actor = self.ok(member.value.bool()).unwrap_or(true)
                }
                _ => self.unknown_field(member, &fields),
            }
        }
        Some(effect)
    }
}
