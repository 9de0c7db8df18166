//! Queries that the host answers with a function.

use std::fmt;

use super::instruction::Instruction;
use super::layout::Cells;
use super::slot::Slot;
use super::tag::Raw;
use super::view::View;
use crate::Value;
use crate::declaration::FunctionId;

/// Answers the queries that are declared [`with_function`](crate::Declaration::with_function).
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

/// One reading of a query, for one entity.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    function: FunctionId,
    entity: View<'a>,
    arguments: &'a [Instruction],
}

impl<'a> Call<'a> {
    pub(super) fn new(
        function: FunctionId,
        entity: View<'a>,
        arguments: &'a [Instruction],
    ) -> Self {
        Self { function, entity, arguments }
    }

    /// Which function is asked for.
    pub fn function(&self) -> FunctionId {
        self.function
    }

    /// Which entity of a batch asks; 0 for a lone one.
    pub fn lane(&self) -> usize {
        self.entity.lane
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
        self.entity.export(self.entity.read(slot))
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
        f.debug_tuple("Call").field(&self.function).field(&arguments).finish()
    }
}
