//! The registry that turns a condition's JSON into a predicate.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics, NameMap, Node, quoted};
use molang::internal::OwnerId;

use super::stock::StockValues;
use super::{Condition, Fact, Stock, codes, fields, hint, stock_conditions};

/// How deep conditions may nest.
const MAX_DEPTH: usize = 32;

type Parser = dyn Fn(Node<'_>, ConditionReader<'_>) -> Result<Condition, Diagnostic> + Send + Sync;

/// The types of condition, by name in any letter case.
///
/// ```
/// use bedrock_controller::attachments::{Bearer, Condition, Conditions};
///
/// let mut conditions = Conditions::new();
/// let health = conditions.register_number("game:health");
/// let biome = conditions.add_fact();
/// conditions.register("game:biome", move |node, _| {
///     let wanted = node.require("is")?.str()?.to_owned();
///     Ok(Condition::new(move |bearer| bearer.text(biome) == Some(&wanted)))
/// });
///
/// let mut bearer = Bearer::new();
/// bearer.set(health, 20.0);
/// bearer.set(biome, "taiga");
/// ```
#[derive(Clone)]
pub struct Conditions {
    types: NameMap<Arc<Parser>>,
    facts: NameMap<Fact>,
    /// The facts that will be named after the next type.
    unnamed: Vec<Fact>,
    warnings: Diagnostics,
}

impl Conditions {
    pub(super) fn empty() -> Self {
        Self {
            types: NameMap::new(),
            facts: NameMap::new(),
            unnamed: Vec::new(),
            warnings: Diagnostics::new(),
        }
    }

    /// Adds a type. At load, `parse` is given each such condition's object, and a reader for any
    /// conditions within it. A type that is known already is replaced, with a
    /// [warning](Self::warnings).
    pub fn register(
        &mut self,
        name: &str,
        parse: impl Fn(Node<'_>, ConditionReader<'_>) -> Result<Condition, Diagnostic>
        + Send
        + Sync
        + 'static,
    ) {
        for (fact, count) in self.unnamed.drain(..).zip(1..) {
            self.facts
                .insert(if count == 1 { name.into() } else { format!("{name}#{count}") }, fact);
        }
        if self.types.insert(name, Arc::new(parse)).is_some() || Stock::named(name).is_some() {
            let message = format!("the condition {} is replaced by a later one", quoted(name));
            self.warnings.push(Diagnostic::new(codes::REPLACED_CONDITION, message));
        }
    }

    /// A new fact, for a predicate of the host's to read. A snapshot names it after the type that is
    /// registered next.
    pub fn add_fact(&mut self) -> Fact {
        let fact = Fact(OwnerId::unique());
        self.unnamed.push(fact);
        fact
    }

    /// Adds a type with no fields, which holds while its fact is true.
    pub fn register_flag(&mut self, name: &str) -> Fact {
        let fact = self.add_fact();
        self.register(name, move |_, _| Ok(Condition::new(move |bearer| bearer.flag(fact))));
        fact
    }

    /// Adds a type that holds while its fact is a number from `min` to `max`. Both are optional.
    pub fn register_number(&mut self, name: &str) -> Fact {
        let fact = self.add_fact();
        self.register(name, move |node, _| {
            let bounds = fields::bounds(node)?;
            Ok(Condition::new(move |bearer| {
                bearer.number(fact).is_some_and(|number| bounds.contains(&number))
            }))
        });
        fact
    }

    /// A warning for each type that was replaced.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    pub(super) fn facts(&self) -> &NameMap<Fact> {
        &self.facts
    }

    /// It sets each stock fact that a condition reads in `used`.
    pub(super) fn reader<'a>(&'a self, used: &'a RefCell<StockValues>) -> ConditionReader<'a> {
        ConditionReader { conditions: self, used, depth: 0 }
    }
}

/// Reads the conditions within a condition.
#[derive(Clone, Copy, Debug)]
pub struct ConditionReader<'a> {
    conditions: &'a Conditions,
    used: &'a RefCell<StockValues>,
    depth: usize,
}

impl ConditionReader<'_> {
    /// A condition.
    ///
    /// # Errors
    /// If it is unknown, malformed or nested more than 32 deep.
    pub fn read(self, node: Node<'_>) -> Result<Condition, Diagnostic> {
        if self.depth == MAX_DEPTH {
            let message = format!("conditions nest at most {MAX_DEPTH} deep");
            return Err(node.diagnostic(bedrock_json::codes::LIMIT, message));
        }
        let (types, kind) = (&self.conditions.types, node.require("type")?);
        let name = kind.str()?;
        let parsed = match (types.get(name), Stock::named(name)) {
            (Some(parse), _) => parse(node, Self { depth: self.depth + 1, ..self }),
            (None, Some(stock)) => stock_conditions::read(stock, node, &mut self.used.borrow_mut()),
            (None, None) => {
                let message = format!("there is no condition {}", quoted(name));
                let unknown = kind.diagnostic(codes::UNKNOWN_CONDITION, message);
                let stock = Stock::ALL.iter().map(|stock| stock.name());
                let known = types.names().chain(stock.filter(|name| !types.contains(name)));
                Err(hint::listing(unknown, name, "types", known))
            }
        };
        let condition = parsed.map_err(|error| {
            if error.place().is_some() { error } else { error.with_place(node.place()) }
        })?;
        let is_inverted = node.get("inverted").map_or(Ok(false), Node::bool)?;
        Ok(if is_inverted { !condition } else { condition })
    }
}

impl fmt::Debug for Conditions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.types.names()).finish()
    }
}
