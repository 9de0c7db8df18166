//! The host's own queries: functions of its entity state.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use molang::{Call, EntityCall, EntityId, FunctionId, Host, Rules, Slot, Value};

use crate::{Bindings, Catalog, Kind, Query, RegisterError};

/// Queries that the host answers with functions of `S`, its own state for one entity.
///
/// A function is called wherever a program reads its query, and should only read.
///
/// ```
/// use bedrock_query_api::{RegisterError, Registry};
///
/// struct Player { held: String }
///
/// let mut registry = Registry::<Player>::new();
/// registry.register_string("held_item", |player, _| &player.held)?;
/// registry.register_flag("is_item_name_any", |player, ask| {
///     ask.arguments().skip(1).any(|item| item.as_str() == Some(&player.held))
/// })?;
/// assert!(registry.register_number("is_moving", |_, _| 1.0).is_err());
/// # Ok::<(), RegisterError>(())
/// ```
pub struct Registry<S> {
    catalog: Catalog,
    /// By [`FunctionId`], from [`FIRST_FUNCTION`].
    functions: Vec<Arc<Function<S>>>,
    entities: Option<Arc<Entities<S>>>,
    is_sealed: AtomicBool,
}

/// High enough to leave the host its own numbering, in a [`Host`] that has other functions too.
const FIRST_FUNCTION: u32 = 1 << 31;

type Function<S> = dyn for<'a> Fn(&'a S, &Ask<'_>) -> Value<'a> + Send + Sync;

/// The two functions behind `->`.
struct Entities<S> {
    exists: Box<Exists<S>>,
    read: Box<Read<S>>,
}

type Exists<S> = dyn Fn(&S, EntityId) -> bool + Send + Sync;
type Read<S> = dyn for<'a> Fn(&'a S, &EntityCall<'_>) -> Option<Value<'a>> + Send + Sync;

impl<S> Default for Registry<S> {
    fn default() -> Self {
        Self {
            catalog: Catalog::default(),
            functions: Vec::new(),
            entities: None,
            is_sealed: false.into(),
        }
    }
}

impl<S> Clone for Registry<S> {
    fn clone(&self) -> Self {
        let is_sealed = self.is_sealed.load(Relaxed).into();
        Self {
            catalog: self.catalog.clone(),
            functions: self.functions.clone(),
            entities: self.entities.clone(),
            is_sealed,
        }
    }
}

impl<S> Registry<S> {
    /// A registry with no functions.
    pub fn new() -> Self {
        Self::default()
    }

    /// A registry with no functions, for files that play by these rules. Under the game's it takes
    /// any of Mojang's names but those of the runtime and the language.
    ///
    /// ```
    /// use bedrock_query_api::{Registry, molang::Rules};
    ///
    /// let mut registry = Registry::<f32>::with_rules(Rules::BedrockPack);
    /// assert!(registry.register_flag("is_moving", |speed, _| *speed > 0.0).is_ok());
    /// assert!(registry.register_number("anim_time", |_, _| 0.0).is_err());
    /// ```
    pub fn with_rules(rules: Rules) -> Self {
        let plain = Self::default();
        Self { catalog: plain.catalog.with_rules(rules), ..plain }
    }

    /// Registers a number query under a bare name: a new one, or one of Mojang's that is not built
    /// in ([the game's rules](Self::with_rules) allow more). An answer that is not finite reads 0.
    ///
    /// It fails if the name is invalid or taken, or once [`catalog`](Self::catalog) has been called.
    pub fn register_number(
        &mut self,
        name: &str,
        function: impl Fn(&S, &Ask<'_>) -> f32 + Send + Sync + 'static,
    ) -> Result<Query, RegisterError> {
        self.register(name, Kind::Number, Arc::new(move |state, ask| function(state, ask).into()))
    }

    /// As [`register_number`](Self::register_number), for a query that is 0 or 1.
    pub fn register_flag(
        &mut self,
        name: &str,
        function: impl Fn(&S, &Ask<'_>) -> bool + Send + Sync + 'static,
    ) -> Result<Query, RegisterError> {
        self.register(name, Kind::Flag, Arc::new(move |state, ask| function(state, ask).into()))
    }

    /// As [`register_number`](Self::register_number), for a string that is borrowed from the state.
    pub fn register_string(
        &mut self,
        name: &str,
        function: impl for<'a> Fn(&'a S, &Ask<'_>) -> &'a str + Send + Sync + 'static,
    ) -> Result<Query, RegisterError> {
        self.register(name, Kind::String, Arc::new(move |state, ask| function(state, ask).into()))
    }

    /// As [`register_number`](Self::register_number), for any answer: a string that is made on the
    /// spot, a struct or an array.
    pub fn register_value(
        &mut self,
        name: &str,
        function: impl for<'a> Fn(&'a S, &Ask<'_>) -> Value<'a> + Send + Sync + 'static,
    ) -> Result<Query, RegisterError> {
        self.register(name, Kind::Any, Arc::new(function))
    }

    /// Answers `a->b` for the [entities](Value::Entity) that the host supplies, in place of any earlier
    /// pair. `exists` says whether one is still there, and `read` gives one of its variables or
    /// queries. Both are given the state of the entity that asks.
    ///
    /// ```
    /// use bedrock_query_api::Registry;
    /// use molang::EntityId;
    ///
    /// struct Wolf { owner: Option<(EntityId, f32)> }
    ///
    /// let mut registry = Registry::<Wolf>::new();
    /// registry.register_entities(
    ///     |wolf, entity| wolf.owner.is_some_and(|(owner, _)| owner == entity),
    ///     |wolf, call| wolf.owner.filter(|_| call.query() == Some("health")).map(|(_, health)| health.into()),
    /// );
    /// ```
    pub fn register_entities(
        &mut self,
        exists: impl Fn(&S, EntityId) -> bool + Send + Sync + 'static,
        read: impl for<'a> Fn(&'a S, &EntityCall<'_>) -> Option<Value<'a>> + Send + Sync + 'static,
    ) {
        self.entities = Some(Arc::new(Entities { exists: Box::new(exists), read: Box::new(read) }));
    }

    /// Whether an entity exists for the one whose state is `state`, for [`Host::has_entity`].
    pub fn has_entity(&self, state: &S, entity: EntityId) -> bool {
        self.entities.as_ref().is_some_and(|entities| (entities.exists)(state, entity))
    }

    /// What that one reads of it, for [`Host::ask_entity`].
    pub fn ask_entity<'a>(&self, state: &'a S, call: &EntityCall<'_>) -> Option<Value<'a>> {
        (self.entities.as_ref()?.read)(state, call)
    }

    fn register(
        &mut self,
        name: &str,
        kind: Kind,
        function: Arc<Function<S>>,
    ) -> Result<Query, RegisterError> {
        if *self.is_sealed.get_mut() {
            return Err(RegisterError::Sealed(name.into()));
        }
        let query = self.catalog.register(
            name,
            kind,
            FunctionId::new(FIRST_FUNCTION + self.functions.len() as u32),
        )?;
        self.functions.push(function);
        Ok(query)
    }

    /// The default queries and the registered ones. Nothing can be registered afterwards.
    pub fn catalog(&self) -> Catalog {
        self.is_sealed.store(true, Relaxed);
        self.catalog.clone()
    }

    /// Whether `catalog` came from this registry.
    #[doc(hidden)]
    #[inline]
    pub fn serves(&self, catalog: &Catalog) -> bool {
        self.catalog.is_same(catalog)
    }

    /// Answers a call for the entity whose state is `state`, for a [`Host`] of your own.
    ///
    /// It gives `None` for a function that is not this registry's, and for bindings made from
    /// another's catalog.
    #[inline]
    pub fn answer<'a>(
        &self,
        state: &'a S,
        call: &Call<'_>,
        bindings: &Bindings,
    ) -> Option<Value<'a>> {
        let function = self.function(call.function(), bindings)?;
        Some(function(state, &Ask { call: *call, anim_time: bindings.clock_slots.anim_time }))
    }

    /// Whether [`answer`](Self::answer) has this function, for [`Host::has_function`].
    pub fn has_function(&self, function: FunctionId, bindings: &Bindings) -> bool {
        self.function(function, bindings).is_some()
    }

    #[inline]
    fn function(&self, id: FunctionId, bindings: &Bindings) -> Option<&Function<S>> {
        let function = self.functions.get(id.index().wrapping_sub(FIRST_FUNCTION) as usize)?;
        self.serves(&bindings.catalog).then_some(&**function)
    }

    /// A host that answers each lane from its element of `states`. A lane beyond them reads what
    /// was supplied, or the default.
    pub fn host<'a>(&'a self, bindings: &'a Bindings, states: &'a [S]) -> impl Host + 'a {
        RegistryHost { registry: self, bindings, states }
    }
}

impl<S> fmt::Debug for Registry<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Registry").field(&self.catalog).finish()
    }
}

struct RegistryHost<'a, S> {
    registry: &'a Registry<S>,
    bindings: &'a Bindings,
    states: &'a [S],
}

impl<S> Host for RegistryHost<'_, S> {
    fn call(&self, call: &Call<'_>) -> Option<Value<'_>> {
        self.registry.answer(self.states.get(call.lane())?, call, self.bindings)
    }

    fn has_function(&self, function: FunctionId) -> bool {
        self.registry.has_function(function, self.bindings)
    }

    fn has_entity(&self, lane: usize, entity: EntityId) -> bool {
        self.states.get(lane).is_some_and(|state| self.registry.has_entity(state, entity))
    }

    fn ask_entity(&self, call: &EntityCall<'_>) -> Option<Value<'_>> {
        self.registry.ask_entity(self.states.get(call.lane())?, call)
    }
}

/// One call of a registered query: its arguments, and the time at which it is read.
#[doc(alias = "QueryCall", alias = "QueryContext")]
#[derive(Clone, Copy, Debug)]
pub struct Ask<'a> {
    call: Call<'a>,
    anim_time: Slot,
}

impl<'a> Ask<'a> {
    /// What `query.anim_time` is where the query is read, in seconds.
    pub fn anim_time(&self) -> f32 {
        self.call.read(self.anim_time).to_number()
    }

    /// An argument, or 0 if there are not so many.
    pub fn argument(&self, index: usize) -> Value<'a> {
        self.call.argument(index)
    }

    /// All the arguments.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Value<'a>> + use<'a> {
        self.call.arguments()
    }
}
