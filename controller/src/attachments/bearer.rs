//! The host's description of the entity that wears an attachment.

use std::borrow::Cow;

use molang::internal::OwnerId;
use rustc_hash::FxHashMap;

/// Defines an enum whose variants files write by name.
macro_rules! named {
    ($(#[$meta:meta])* $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = concat!("`", $name, "`")] $(#[$doc])* $variant,)*
        }

        impl $type {
            /// Every one, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in a file.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The one with this name, in any letter case.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|known| known.name().eq_ignore_ascii_case(name))
            }
        }
    };
}

named! {
    /// A flag that an entry can be named after.
    BearerState {
        Sleeping = "sleeping",
        /// (is a passenger)
        Sitting = "sitting",
        Sprinting = "sprinting",
        Sneaking = "sneaking",
        Swimming = "swimming",
        Gliding = "gliding",
        /// (see [`Bearer::set_walk_speed`])
        Moving = "moving",
        Hurt = "hurt",
        /// (is swinging or aggressive)
        Attacking = "attacking",
        Panicking = "panicking",
        Working = "working",
        WearingHelmet = "wearing_helmet",
        WearingChestplate = "wearing_chestplate",
        WearingLeggings = "wearing_leggings",
        WearingBoots = "wearing_boots",
    }
}

named! {
    /// The name of a mood, for `pheno:mood`.
    Mood {
        Depressed = "depressed",
        Sad = "sad",
        Unhappy = "unhappy",
        Passive = "passive",
        Fine = "fine",
        Happy = "happy",
        Overjoyed = "overjoyed",
    }
}

/// A value of the host's own that conditions read. It comes from [`Conditions`](super::Conditions),
/// and only attachments that were loaded with those, or a clone of them, read it. No two facts are
/// equal, so one bearer can hold the facts of several registries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fact(pub(super) OwnerId);

/// The value of a [`Fact`]. A flag is 1 or 0.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum FactValue {
    /// The host has not set it.
    #[default]
    Unset,
    /// A number.
    Number(f32),
    /// A string.
    Text(Cow<'static, str>),
}

impl From<f32> for FactValue {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for FactValue {
    fn from(flag: bool) -> Self {
        Self::Number(flag.into())
    }
}

impl From<&'static str> for FactValue {
    fn from(text: &'static str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for FactValue {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

/// The entity that wears attachments, as their triggers see it.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "wearer", alias = "host entity")]
pub struct Bearer {
    states: u32,
    mood: Option<(Mood, f32)>,
    facts: FxHashMap<Fact, FactValue>,
}

impl Bearer {
    /// In no state, with no mood and no facts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts it in a state, or takes it out.
    pub fn set_state(&mut self, state: BearerState, is_on: bool) {
        let bit = 1 << state as u32;
        self.states = if is_on { self.states | bit } else { self.states & !bit };
    }

    /// Sets [`BearerState::Moving`], which is a walk speed above 0.1.
    pub fn set_walk_speed(&mut self, speed: f32) {
        self.set_state(BearerState::Moving, speed > 0.1);
    }

    /// Whether it is in a state.
    pub fn is_in(&self, state: BearerState) -> bool {
        self.states & (1 << state as u32) != 0
    }

    /// Sets the name of its mood, and the number, which runs from -15 to 15.
    pub fn set_mood(&mut self, mood: Mood, number: f32) {
        self.mood = Some((mood, number));
    }

    /// Leaves it with no mood, so that `pheno:mood` never matches.
    pub fn clear_mood(&mut self) {
        self.mood = None;
    }

    /// The name and number of its mood.
    pub fn mood(&self) -> Option<(Mood, f32)> {
        self.mood
    }

    /// Sets a fact to a flag, a number or a string.
    pub fn set(&mut self, fact: Fact, value: impl Into<FactValue>) {
        self.facts.insert(fact, value.into());
    }

    /// Whether a fact is a number other than 0.
    pub fn flag(&self, fact: Fact) -> bool {
        self.number(fact).is_some_and(|number| number.abs() > 0.0)
    }

    /// A fact, if it is a number.
    pub fn number(&self, fact: Fact) -> Option<f32> {
        if let FactValue::Number(number) = self.facts.get(&fact)? { Some(*number) } else { None }
    }

    /// A fact, if it is a string.
    pub fn text(&self, fact: Fact) -> Option<&str> {
        if let FactValue::Text(text) = self.facts.get(&fact)? { Some(text) } else { None }
    }
}
