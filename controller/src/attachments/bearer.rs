//! The host's description of the entity that wears an attachment.

use std::borrow::Cow;

use molang::internal::OwnerId;
use rustc_hash::FxHashMap;

use super::named::named;
use super::stock::{Stock, StockFact, StockValues};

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

named! {
    /// A colour of the bearer's that an attachment's `tint` can name.
    TintSource {
        Skin = "skin",
        Hair = "hair",
        Eyes = "eyes",
        /// (that of the gene which grants the attachment)
        Gene = "gene",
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
    pub(super) stock: StockValues,
    tints: [Option<[u8; 3]>; TintSource::ALL.len()],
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

    /// Sets a fact of a stock condition to a flag or a number. A string is the one id that it has for
    /// that type, as in [`set_stock_ids`](Self::set_stock_ids).
    ///
    /// ```
    /// use bedrock_controller::attachments::{Bearer, Stock};
    ///
    /// let mut bearer = Bearer::new();
    /// bearer.set_stock(Stock::OnFire, true);
    /// bearer.set_stock(Stock::Velocity.of("horizontal"), 0.3);
    /// bearer.set_stock(Stock::Biome, "minecraft:taiga");
    /// assert_eq!(bearer.stock(Stock::Biome.of("taiga")), Some(1.0));
    /// ```
    pub fn set_stock<'a>(&mut self, fact: impl Into<StockFact<'a>>, value: impl Into<FactValue>) {
        let fact = fact.into();
        match value.into() {
            FactValue::Unset => self.stock.set(fact, None),
            FactValue::Number(number) => self.stock.set(fact, Some(number)),
            FactValue::Text(id) => self.set_stock_ids(fact.stock(), [&*id]),
        }
    }

    /// Replaces all the ids that it has for a type of condition, such as its tags or its abilities.
    pub fn set_stock_ids<'a>(&mut self, stock: Stock, ids: impl IntoIterator<Item = &'a str>) {
        self.stock.unset_arguments(stock);
        ids.into_iter().for_each(|id| self.stock.set(stock.of(id), Some(1.0)));
    }

    /// A fact of a stock condition, if it is set. A flag, and an id that it has, is 1.
    pub fn stock<'a>(&self, fact: impl Into<StockFact<'a>>) -> Option<f32> {
        self.stock.get(fact.into())
    }

    /// Sets the red, green and blue of one of its colours. One that is `None` tints nothing.
    pub fn set_tint(&mut self, source: TintSource, color: Option<[u8; 3]>) {
        self.tints[source as usize] = color;
    }

    /// One of its colours.
    pub fn tint(&self, source: TintSource) -> Option<[u8; 3]> {
        self.tints[source as usize]
    }
}
