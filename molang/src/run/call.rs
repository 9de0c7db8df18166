//! Queries that the host answers with a function.

use std::fmt;

use super::instruction::Instruction;
use super::layout::Cells;
use super::slot::Slot;
use super::tag::Raw;
use super::view::View;
use crate::declaration::FunctionId;
use crate::{EntityId, Value};

/// Answers the queries that are declared [`with_function`](crate::Declaration::with_function), those
/// that a [catch-all](crate::Environment::with_catch_all) takes, and what `->` reads of other entities.
///
/// `()` is the host that has no functions, and a closure is a host whose answers borrow nothing.
///
/// ```
/// use molang::{Call, Compiler, Declaration, Environment, FunctionId, Host, Value};
///
/// const HAS_ITEM: FunctionId = FunctionId::new(0);
///
/// struct Inventory(Vec<&'static str>);
///
/// impl Host for Inventory {
///     fn call(&self, call: &Call<'_>) -> Option<Value<'_>> {
///         let item = call.argument(0);
///         (call.function() == HAS_ITEM).then(|| self.0.iter().any(|own| item.as_str() == Some(own)).into())
///     }
/// }
///
/// let mut environment = Environment::new();
/// environment.declare("query.has_item", Declaration::number().with_function(HAS_ITEM))?;
/// let mut compiler = Compiler::with_environment(environment);
/// let program = compiler.compile("q.has_item('bow') ? 45 : 0")?;
/// let mut state = compiler.state();
/// assert_eq!(program.eval_with(&mut state, &Inventory(vec!["bow"])), Value::Number(45.0));
/// # Ok::<(), molang::Error>(())
/// ```
pub trait Host {
    /// The query's value. With `None` it takes its stored value or its default.
    fn call(&self, call: &Call<'_>) -> Option<Value<'_>>;

    /// Whether it has this function at all. Reading a query whose function it lacks raises
    /// [`WarningKind::NoHost`](crate::WarningKind::NoHost), unless a value was supplied. It is asked
    /// only after [`call`](Self::call) has given `None`, and by default says yes.
    fn has_function(&self, function: FunctionId) -> bool {
        _ = function;
        true
    }

    /// Whether a [`Value::Entity`] still refers to one, for the entity in `lane`. If not, which is the
    /// default, `a->b` is 0 and the arguments in `b` are not evaluated.
    fn has_entity(&self, lane: usize, entity: EntityId) -> bool {
        _ = (lane, entity);
        false
    }

    /// A variable or a query of an entity that it [has](Self::has_entity). `None` reads 0.
    ///
    /// ```
    /// use molang::{Call, EntityCall, EntityId, Host, State, Value};
    ///
    /// struct World(Vec<State>);
    ///
    /// impl Host for World {
    ///     fn call(&self, _: &Call<'_>) -> Option<Value<'_>> {
    ///         None
    ///     }
    ///
    ///     fn has_entity(&self, _lane: usize, entity: EntityId) -> bool {
    ///         (entity.get() as usize) < self.0.len()
    ///     }
    ///
    ///     fn ask_entity(&self, call: &EntityCall<'_>) -> Option<Value<'_>> {
    ///         self.0[call.entity().get() as usize].get(call.name())
    ///     }
    /// }
    ///
    /// let (sum, mut state) =
    ///     molang::compile("t.sum = 0; for_each(t.e, q.herd, { t.sum = t.sum + t.e->q.health; }); return t.sum;")?;
    /// let mut world = World(vec![state.clone(); 2]);
    /// world.0[0].set("q.health", 20)?;
    /// world.0[1].set("q.health", 5)?;
    /// state.set("q.herd", Value::Array([0, 1, 7].map(|id| EntityId::new(id).into()).into()))?;
    /// assert_eq!(sum.eval_with(&mut state, &world).to_number(), 25.0);
    /// # Ok::<(), molang::Error>(())
    /// ```
    fn ask_entity(&self, call: &EntityCall<'_>) -> Option<Value<'_>> {
        _ = call;
        None
    }

    /// Whether the asker's queries are those of this entity, so that `entity->q.x` is `q.x`.
    #[doc(hidden)]
    fn shares_queries_with(&self, entity: EntityId) -> bool {
        _ = entity;
        false
    }

    /// What that entity holds for a query under a key that was worked out at run time.
    #[doc(hidden)]
    fn shared_keyed_value(&self, query: &str, key: Value<'_>) -> Option<Value<'_>> {
        _ = (query, key);
        None
    }

    /// Takes what `query.log` is given. The default passes it to [`log`].
    fn log(&self, value: &Value<'_>) {
        log::info!("query.log: {value:?}");
    }
}

impl Host for () {
    fn call(&self, _: &Call<'_>) -> Option<Value<'_>> {
        None
    }

    fn has_function(&self, _: FunctionId) -> bool {
        false
    }
}

impl<F: Fn(&Call<'_>) -> Option<Value<'static>>> Host for F {
    fn call(&self, call: &Call<'_>) -> Option<Value<'_>> {
        self(call)
    }
}

/// A host as one batch of a population sees it.
pub(super) struct Renumbered<'a> {
    pub host: &'a dyn Host,
    /// The index of the entity in the batch's first lane.
    pub first: usize,
}

impl Host for Renumbered<'_> {
    fn call(&self, call: &Call<'_>) -> Option<Value<'_>> {
        self.host.call(&Call { first_lane: self.first, ..*call })
    }

    fn has_function(&self, function: FunctionId) -> bool {
        self.host.has_function(function)
    }

    fn has_entity(&self, lane: usize, entity: EntityId) -> bool {
        self.host.has_entity(self.first + lane, entity)
    }

    fn ask_entity(&self, asked: &EntityCall<'_>) -> Option<Value<'_>> {
        let call = Call { first_lane: self.first, ..asked.call };
        self.host.ask_entity(&EntityCall { call, ..*asked })
    }

    fn shares_queries_with(&self, entity: EntityId) -> bool {
        self.host.shares_queries_with(entity)
    }

    fn shared_keyed_value(&self, query: &str, key: Value<'_>) -> Option<Value<'_>> {
        self.host.shared_keyed_value(query, key)
    }

    fn log(&self, value: &Value<'_>) {
        self.host.log(value);
    }
}

/// One reading of a query, for one entity.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    function: FunctionId,
    query: &'a str,
    entity: View<'a>,
    /// The number that the host has for the batch's first lane.
    first_lane: usize,
    arguments: &'a [Instruction],
}

impl<'a> Call<'a> {
    pub(super) fn new(
        function: FunctionId,
        query: &'a str,
        entity: View<'a>,
        arguments: &'a [Instruction],
    ) -> Self {
        Self { function, query, entity, first_lane: 0, arguments }
    }

    /// Which function is asked for.
    pub fn function(&self) -> FunctionId {
        self.function
    }

    /// The query's lower-case name without `query.`, such as `health`. A name in one of the host's
    /// namespaces keeps that namespace.
    #[doc(alias = "name")]
    pub fn query(&self) -> &'a str {
        self.query
    }

    /// Which entity of a batch or a population asks; 0 for a lone one.
    pub fn lane(&self) -> usize {
        self.first_lane + self.entity.lane
    }

    /// An argument, or 0 if there are not so many.
    pub fn argument(&self, index: usize) -> Value<'a> {
        self.entity.export(self.raw(index))
    }

    /// All the arguments.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Value<'a>> + use<'a> {
        let call = *self;
        (0..self.arguments.len()).map(move |index| call.argument(index))
    }

    /// What the entity holds in `slot` just now, or 0.
    pub fn read(&self, slot: Slot) -> Value<'a> {
        self.entity.read(slot).unwrap_or_default()
    }

    pub(super) fn raw(&self, index: usize) -> Raw {
        let cells = |argument: &Instruction| Cells { number: argument.a, tag: argument.b };
        self.arguments
            .get(index)
            .map(|argument| self.entity.raw(cells(argument)))
            .unwrap_or_default()
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<_> = self.arguments().collect();
        f.debug_tuple("Call").field(&self.function).field(&self.query).field(&arguments).finish()
    }
}

/// One reading of `a->b`.
#[derive(Clone, Copy, Debug)]
pub struct EntityCall<'a> {
    pub(super) entity: EntityId,
    pub(super) name: &'a str,
    pub(super) call: Call<'a>,
}

impl<'a> EntityCall<'a> {
    /// The entity that is asked.
    pub fn entity(&self) -> EntityId {
        self.entity
    }

    /// The full lower-case name that is read, as [`State::get`](crate::State::get) takes it:
    /// `query.health`, or `variable.aim.x` with its members.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// That name without `variable.`, if it is a variable's.
    pub fn variable(&self) -> Option<&'a str> {
        self.name.strip_prefix("variable.")
    }

    /// That name without `query.`, if it is a query's.
    pub fn query(&self) -> Option<&'a str> {
        self.name.strip_prefix("query.")
    }

    /// Which entity of a batch asks; 0 for a lone one.
    pub fn lane(&self) -> usize {
        self.call.lane()
    }

    /// An argument of the query, as the asker evaluated it, or 0 if there are not so many.
    pub fn argument(&self, index: usize) -> Value<'a> {
        self.call.argument(index)
    }

    /// All the arguments.
    pub fn arguments(&self) -> impl ExactSizeIterator<Item = Value<'a>> + use<'a> {
        self.call.arguments()
    }
}
