//! What an entity holds and wears, as far as its queries tell.

use std::fmt;
use std::str::FromStr;

use molang::internal::refusal;
use molang::{Declaration, EntityId, Environment, Error, ErrorKind, State};

const MAX_ID_BYTES: usize = 256;

/// The context values of an attachable: its slot, the view, its holder, and that one's identifier.
pub const ATTACHABLE_CONTEXT: [&str; 4] =
    ["context.item_slot", "context.is_first_person", "context.owning_entity", OWNER];
const OWNER: &str = "context.owner_identifier";

/// What `context.owning_entity` refers to in an attachable. No entity of the host's may have this id.
pub const HOLDER: EntityId = EntityId::new(u64::MAX);

/// Where an entity holds or wears an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EquipmentSlot {
    /// `main_hand`
    MainHand,
    /// `off_hand`
    OffHand,
    /// `head`
    Head,
    /// `chest`
    Chest,
    /// `legs`
    Legs,
    /// `feet`
    Feet,
    /// `body`, for the armour of a wolf or a horse.
    Body,
}

/// An item's identifier, in lower case and with its namespace.
///
/// ```
/// use bedrock_query_api::ItemId;
///
/// assert_eq!("Bow".parse::<ItemId>()?.as_str(), "minecraft:bow");
/// assert!("".parse::<ItemId>().is_err());
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(Box<str>);

impl EquipmentSlot {
    /// All of them, in the order in which their attachables play.
    pub const ALL: [Self; 7] = [
        Self::MainHand,
        Self::OffHand,
        Self::Head,
        Self::Chest,
        Self::Legs,
        Self::Feet,
        Self::Body,
    ];

    /// Its name, as `context.item_slot` reads it.
    pub const fn name(self) -> &'static str {
        ["main_hand", "off_hand", "head", "chest", "legs", "feet", "body"][self as usize]
    }

    /// The slot of that name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|slot| slot.name().eq_ignore_ascii_case(name))
    }

    /// Whether it is one of the two hands.
    pub const fn is_hand(self) -> bool {
        matches!(self, Self::MainHand | Self::OffHand)
    }

    /// Puts an item here for the entity in `lane`, or takes it away, so that `is_item_equipped`,
    /// `is_item_name_any` and their kin answer for it. What the host supplies to those still wins.
    ///
    /// It fails for a lane that the state does not have.
    ///
    /// ```
    /// use bedrock_query_api::{Catalog, EquipmentSlot};
    /// use molang::{Compiler, Environment};
    ///
    /// let mut environment = Environment::new();
    /// Catalog::default().declare(&mut environment);
    /// let mut compiler = Compiler::with_environment(environment);
    /// let held = compiler.compile("q.get_equipped_item_name('off_hand')")?;
    ///
    /// let mut state = compiler.state();
    /// EquipmentSlot::OffHand.set_item(&mut state, 0, Some(&"minecraft:shield".parse()?))?;
    /// assert_eq!(held.eval(&mut state), "shield".into());
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn set_item<const N: usize>(
        self,
        state: &mut State<N>,
        lane: usize,
        item: Option<&ItemId>,
    ) -> Result<(), Error> {
        let mut entity = state.entity_mut(lane);
        let [id, name, has_attachable] = self.contexts();
        let Some(item) = item else {
            return [id, name, has_attachable].iter().try_for_each(|each| entity.unset(each));
        };
        entity.set(&id, item.as_str())?;
        if self.is_hand() {
            entity.set(&name, item.name())?;
        }
        entity.unset(&has_attachable)
    }

    /// Says that the item here has an attachable, for `equipped_item_is_attachable`. That holds until
    /// the next [`set_item`](Self::set_item), and fails as that does.
    pub fn mark_attachable<const N: usize>(
        self,
        state: &mut State<N>,
        lane: usize,
    ) -> Result<(), Error> {
        let [.., has_attachable] = self.contexts();
        state.entity_mut(lane).set(&has_attachable, self.is_hand())
    }

    /// The names that hold its item's id, that without the namespace, and whether it has an attachable.
    fn contexts(self) -> [String; 3] {
        ["item", "item_name", "has_attachable"]
            .map(|what| format!("context.{}_{what}", self.name()))
    }
}

impl fmt::Display for EquipmentSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl ItemId {
    /// The whole identifier.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The part after the namespace.
    pub fn name(&self) -> &str {
        self.0.split_once(':').map_or(&self.0, |(_, name)| name)
    }
}

impl FromStr for ItemId {
    type Err = Error;

    /// With no namespace it is `minecraft`'s. It fails for a text that is blank, has a space or a
    /// control character, or has more than 256 bytes.
    fn from_str(text: &str) -> Result<Self, Error> {
        let (namespace, name) = text.split_once(':').unwrap_or(("minecraft", text));
        let is_word = |part: &str| {
            !part.is_empty() && !part.contains(|c: char| c.is_whitespace() || c.is_control())
        };
        if text.len() > MAX_ID_BYTES || !is_word(namespace) || !is_word(name) {
            let message = "an item's id is `namespace:name`, in at most 256 bytes with no spaces";
            return Err(refusal(ErrorKind::UnknownName, message));
        }
        Ok(Self(format!("{namespace}:{name}").to_ascii_lowercase().into()))
    }
}

impl fmt::Display for ItemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Declares the context values that the item queries read.
pub(crate) fn declare_contexts(environment: &mut Environment) -> Result<(), Error> {
    for slot in EquipmentSlot::ALL {
        let [id, name, has_attachable] = slot.contexts();
        environment.declare_default(&id, Declaration::string())?;
        if slot.is_hand() {
            environment.declare_default(&name, Declaration::string())?;
            environment.declare_default(&has_attachable, Declaration::number())?;
        }
    }
    environment.declare_default(OWNER, Declaration::string())
}

/// The default rule of a query whose argument is a hand.
macro_rules! by_hand {
    ($what:literal) => {
        concat!("this == 1 || this == 'off_hand' ? c.off_hand_", $what, " : c.main_hand_", $what)
    };
}

pub(crate) const IS_EQUIPPED: &str = concat!("(", by_hand!("item"), ") != ''");
pub(crate) const ITEM_NAME: &str = by_hand!("item_name");
pub(crate) const HAS_ATTACHABLE: &str = by_hand!("has_attachable");
pub(crate) const ITEM_IN_SLOT: &str = "this == 'slot.weapon.mainhand' ? c.main_hand_item
    : this == 'slot.weapon.offhand' ? c.off_hand_item
    : this == 'slot.armor.head' ? c.head_item
    : this == 'slot.armor.chest' ? c.chest_item
    : this == 'slot.armor.legs' ? c.legs_item
    : this == 'slot.armor.feet' ? c.feet_item
    : this == 'slot.armor.body' ? c.body_item : ''";
pub(crate) const HAS_ARMOR: &str = "(this == 0 ? c.head_item : this == 1 ? c.chest_item
    : this == 2 ? c.legs_item : this == 3 ? c.feet_item : '') != ''";
pub(crate) const ARMOR_COUNT: &str =
    "(c.head_item != '') + (c.chest_item != '') + (c.legs_item != '')
    + (c.feet_item != '') + (c.body_item != '')";
pub(crate) const SLOT_BONE: &str = "this == 'main_hand' ? 'rightitem' : this == 'off_hand' ? 'leftitem' : this == 'head' ? 'head' : ''";
