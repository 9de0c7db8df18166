//! Reading the stock conditions, each of which tests the host's facts in one of a few ways.

use bedrock_json::{Diagnostic, Member, Node};

use super::fields::{bounds, one_or_list, text};
use super::stock::StockValues;
use super::{Bearer, Condition, Stock, StockFact, canonical_json};

/// Sets each fact that the condition reads in `used`.
pub(super) fn read(
    stock: Stock,
    node: Node<'_>,
    used: &mut StockValues,
) -> Result<Condition, Diagnostic> {
    use Stock::*;

    let mut reader = StockReader { stock, node, used };
    let own_name = stock.name().trim_start_matches("pheno:");
    match stock {
        Exists => Ok(Condition::new(|_| true)),
        OnFire | Daytime | Glowing | Invisible | UsingItem | Riding | Passenger | Tamed
        | Hostile | Alive => Ok(reader.flag(stock.into())),
        AirSupply | FallDistance | Hunger | Thirst | Energy | SaturationLevel | XpLevels
        | XpPoints | MaxHealth | Brightness | TimeOfDay => reader.number(stock.into()),
        Health => {
            let is_relative = node.get("relative").map_or(Ok(false), Node::bool)?;
            reader.number(if is_relative { stock.of("relative") } else { stock.into() })
        }
        Velocity => reader.number(reader.chosen_by("axis")?),
        Scale | Dimensions => reader.size(),
        Attribute | Resource => reader.number(stock.of(node.require(own_name)?.str()?)),
        FluidHeight => reader.number(stock.of(node.require("fluid")?.str()?)),
        Movement | Interaction | Dimension | Gamemode | Structure | Ability | Root | Biome
        | EntityType => reader.id(own_name),
        Gender => reader.id("is"),
        EntityGroup => reader.id("group"),
        InTag => reader.id("tag"),
        Toggled => reader.id("gene"),
        OnCooldown => reader.id("item"),
        InFluid | SubmergedIn if fields(node).next().is_none() => Ok(reader.flag(stock.into())),
        InFluid | SubmergedIn => reader.id("fluid"),
        Environment
        | Block
        | Building
        | Village
        | EquippedItem
        | Inventory
        | Variant
        | StatusEffect
        | StatusEffectTag
        | SinceSpawn
        | DistanceFromCoordinates
        | EntityInRadius
        | BlockInRadius
        | PassengerRecursive
        | CompareResource
        | CollectionSize
        | CollectionContains
        | Count
        | Any
        | None => reader.json(),
    }
}

struct StockReader<'d, 'u> {
    stock: Stock,
    node: Node<'d>,
    used: &'u mut StockValues,
}

impl<'d> StockReader<'d, '_> {
    /// Notes that a fact is used, and gives what reads it.
    fn value(&mut self, fact: StockFact<'_>) -> impl Fn(&Bearer) -> Option<f32> + use<> {
        self.used.set(fact, Some(1.0));
        let (stock, json) = (fact.stock(), fact.json().map(Box::<str>::from));
        let argument = Box::<str>::from(fact.argument().unwrap_or_default());
        move |bearer| match &json {
            Some(json) => bearer.stock(stock.of_json(json)),
            None => bearer.stock(stock.of(&argument)),
        }
    }

    fn flag(&mut self, fact: StockFact<'_>) -> Condition {
        let value = self.value(fact);
        Condition::new(move |bearer| value(bearer).is_some_and(|flag| flag.abs() > 0.0))
    }

    fn number(&mut self, fact: StockFact<'_>) -> Result<Condition, Diagnostic> {
        let (bounds, value) = (bounds(self.node)?, self.value(fact));
        Ok(Condition::new(move |bearer| value(bearer).is_some_and(|own| bounds.contains(&own))))
    }

    fn chosen_by(&self, key: &str) -> Result<StockFact<'d>, Diagnostic> {
        text(self.node, key).map_or(Ok(self.stock.into()), |node| Ok(self.stock.of(node.str()?)))
    }

    /// One number cannot stand for a width and a height, so `both` tests those two while it is unset.
    fn size(&mut self) -> Result<Condition, Diagnostic> {
        let (stock, fact) = (self.stock, self.chosen_by("which")?);
        let own = self.number(fact)?;
        if !fact.argument().is_some_and(|which| which.eq_ignore_ascii_case("both")) {
            return Ok(own);
        }
        let is_unset = Condition::new(move |bearer| bearer.stock(stock).is_none());
        let (width, height) = (self.number(stock.of("width"))?, self.number(stock.of("height"))?);
        Ok(Condition::any([own, Condition::all([is_unset, width, height])]))
    }

    /// A condition that has anything but ids under `key`, or has another field, is the host's to answer.
    fn id(&mut self, key: &str) -> Result<Condition, Diagnostic> {
        let listed = self.node.get(key).filter(|_| fields(self.node).count() == 1);
        let listed = listed.filter(|node| self.stock == Stock::Gender || !node.is_array());
        let ids: Option<Vec<_>> =
            listed.and_then(|all| one_or_list(all).map(Node::as_str).collect());
        let Some(ids) = ids else { return self.json() };
        Ok(Condition::any(ids.into_iter().map(|id| self.flag(self.stock.of(id)))))
    }

    fn json(&mut self) -> Result<Condition, Diagnostic> {
        let json = canonical_json::object(fields(self.node))?;
        Ok(self.flag(self.stock.of_json(&json)))
    }
}

/// The members that say what a condition asks. Authors write comments as keys such as `_note`.
fn fields(node: Node<'_>) -> impl Iterator<Item = Member<'_>> {
    node.members().filter(|member| {
        !["type", "inverted", "comment"].contains(&member.name)
            && !member.name.starts_with(['_', '$', '/'])
    })
}
