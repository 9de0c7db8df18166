//! The types of condition that Townstead has for its world, and the facts that they read.

use std::collections::BTreeMap;

use bedrock_json::NameMap;

use super::named::named;

named! {
    /// A built-in type of condition whose facts the host [supplies](super::Bearer::set_stock).
    Stock {
        /// (a flag)
        OnFire = "pheno:on_fire",
        /// (a flag)
        Daytime = "pheno:daytime",
        /// (a flag)
        Glowing = "pheno:glowing",
        /// (a flag)
        Invisible = "pheno:invisible",
        /// (a flag)
        UsingItem = "pheno:using_item",
        /// (a flag)
        Riding = "pheno:riding",
        /// (a flag)
        Passenger = "pheno:passenger",
        /// (a flag)
        Tamed = "pheno:tamed",
        /// (a flag)
        Hostile = "pheno:hostile",
        /// (a flag)
        Alive = "pheno:alive",
        /// (always true)
        Exists = "pheno:exists",
        /// (a number)
        AirSupply = "pheno:air_supply",
        /// (a number)
        FallDistance = "pheno:fall_distance",
        /// (a number)
        Hunger = "pheno:hunger",
        /// (a number)
        Thirst = "pheno:thirst",
        /// (a number)
        Energy = "pheno:energy",
        /// (a number)
        SaturationLevel = "pheno:saturation_level",
        /// (a number)
        XpLevels = "pheno:xp_levels",
        /// (a number)
        XpPoints = "pheno:xp_points",
        /// (a number)
        MaxHealth = "pheno:max_health",
        /// (a number)
        Brightness = "pheno:brightness",
        /// (a number)
        TimeOfDay = "pheno:time_of_day",
        /// (a number, and another [`of`](Self::of) `relative`)
        Health = "pheno:health",
        /// (a number for each `axis`, by default `total`)
        Velocity = "pheno:velocity",
        /// (a number for each `which`, by default `both`)
        Scale = "pheno:scale",
        /// (a number for each `which`, by default `both`)
        Dimensions = "pheno:dimensions",
        /// (a number for each `attribute`)
        Attribute = "pheno:attribute",
        /// (a number for each `resource`)
        Resource = "pheno:resource",
        /// (a number for each `fluid`)
        FluidHeight = "pheno:fluid_height",
        /// (ids)
        Movement = "pheno:movement",
        /// (ids)
        Interaction = "pheno:interaction",
        /// (ids)
        Dimension = "pheno:dimension",
        /// (ids)
        Gamemode = "pheno:gamemode",
        /// (ids)
        Structure = "pheno:structure",
        /// (ids)
        Ability = "pheno:ability",
        /// (ids)
        Root = "pheno:root",
        /// (ids)
        Biome = "pheno:biome",
        /// (ids)
        EntityType = "pheno:entity_type",
        /// (ids)
        Gender = "pheno:gender",
        /// (ids)
        EntityGroup = "pheno:entity_group",
        /// (ids)
        InTag = "pheno:in_tag",
        /// (ids)
        Toggled = "pheno:toggled",
        /// (ids)
        OnCooldown = "pheno:on_cooldown",
        /// (ids)
        InFluid = "pheno:in_fluid",
        /// (ids)
        SubmergedIn = "pheno:submerged_in",
        /// (a flag for each JSON)
        Environment = "pheno:environment",
        /// (a flag for each JSON)
        Block = "pheno:block",
        /// (a flag for each JSON)
        Building = "pheno:building",
        /// (a flag for each JSON)
        Village = "pheno:village",
        /// (a flag for each JSON)
        EquippedItem = "pheno:equipped_item",
        /// (a flag for each JSON)
        Inventory = "pheno:inventory",
        /// (a flag for each JSON)
        Variant = "pheno:variant",
        /// (a flag for each JSON)
        StatusEffect = "pheno:status_effect",
        /// (a flag for each JSON)
        StatusEffectTag = "pheno:status_effect_tag",
        /// (a flag for each JSON)
        SinceSpawn = "pheno:since_spawn",
        /// (a flag for each JSON)
        DistanceFromCoordinates = "pheno:distance_from_coordinates",
        /// (a flag for each JSON)
        EntityInRadius = "pheno:entity_in_radius",
        /// (a flag for each JSON)
        BlockInRadius = "pheno:block_in_radius",
        /// (a flag for each JSON)
        PassengerRecursive = "pheno:passenger_recursive",
        /// (a flag for each JSON)
        CompareResource = "pheno:compare_resource",
        /// (a flag for each JSON)
        CollectionSize = "pheno:collection_size",
        /// (a flag for each JSON)
        CollectionContains = "pheno:collection_contains",
        /// (a flag for each JSON)
        Count = "pheno:count",
        /// (a flag for each JSON)
        Any = "pheno:any",
        /// (a flag for each JSON)
        None = "pheno:none",
    }
}

/// One value that stock conditions read. A [`Stock`] converts into the one that it reads by default,
/// and [`Attachment::stock_facts`](super::Attachment::stock_facts) lists those that are in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StockFact<'a> {
    stock: Stock,
    form: Form,
    key: &'a str,
}

/// What the key of a fact is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Form {
    Argument,
    Json,
}

impl Stock {
    /// Its fact for one id, or for one value of the field that chooses its number. ASCII case is
    /// ignored, and so is the namespace `minecraft:`.
    pub fn of(self, argument: &str) -> StockFact<'_> {
        let is = |name: &str| argument.eq_ignore_ascii_case(name);
        let key = match self {
            Self::Gender if is("masculine") => "male",
            Self::Gender if is("feminine") => "female",
            _ => argument.trim_start_matches("minecraft:"),
        };
        StockFact { stock: self, form: Form::Argument, key }
    }

    pub(super) fn of_json(self, json: &str) -> StockFact<'_> {
        StockFact { stock: self, form: Form::Json, key: json }
    }
}

impl From<Stock> for StockFact<'_> {
    fn from(stock: Stock) -> Self {
        stock.of(match stock {
            Stock::Velocity => "total",
            Stock::Scale | Stock::Dimensions => "both",
            Stock::InFluid | Stock::SubmergedIn => "water",
            _ => "",
        })
    }
}

impl<'a> StockFact<'a> {
    /// The type of condition that reads it.
    pub fn stock(self) -> Stock {
        self.stock
    }

    /// The id that it asks about, or the value of the field that chooses its number, without `minecraft:`.
    pub fn argument(self) -> Option<&'a str> {
        (self.form == Form::Argument && !self.key.is_empty()).then_some(self.key)
    }

    /// For a flag that the host works out from the whole condition: that condition's fields, without
    /// `type` and `inverted`, as a JSON object with sorted keys and no spaces.
    pub fn json(self) -> Option<&'a str> {
        (self.form == Form::Json).then_some(self.key)
    }
}

/// A number for each of some facts. To set one again allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct StockValues(BTreeMap<(Stock, Form), NameMap<Option<f32>>>);

impl StockValues {
    pub fn get(&self, fact: StockFact<'_>) -> Option<f32> {
        *self.0.get(&(fact.stock, fact.form))?.get(fact.key)?
    }

    pub fn set(&mut self, fact: StockFact<'_>, value: Option<f32>) {
        let values = self.0.entry((fact.stock, fact.form)).or_default();
        *values.get_or_insert_with(fact.key, || None) = value;
    }

    pub fn unset_arguments(&mut self, stock: Stock) {
        if let Some(values) = self.0.get_mut(&(stock, Form::Argument)) {
            values.values_mut().for_each(|value| *value = None);
        }
    }

    /// Those that are set.
    pub fn iter(&self) -> impl Iterator<Item = (StockFact<'_>, f32)> {
        self.0.iter().flat_map(|(&(stock, form), values)| {
            let all = values.iter();
            all.filter_map(move |(key, &value)| Some((StockFact { stock, form, key }, value?)))
        })
    }
}

impl PartialEq for StockValues {
    fn eq(&self, other: &Self) -> bool {
        self.iter().count() == other.iter().count()
            && self.iter().all(|(fact, value)| other.get(fact) == Some(value))
    }
}
