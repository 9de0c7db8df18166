//! From trees to bytecode: lowering to a graph, with folding and sharing on the way, then
//! dead-code removal and register allocation.

mod arithmetic;
mod assemble;
mod flow;
mod functions;
mod graph;
mod lower;
mod names;
mod values;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::assemble::Assembler;
use self::graph::Graph;
use self::lower::{Lowerer, This};
use crate::error::{Error, ErrorKind, quoted};
use crate::name::{Family, Name};
use crate::run::layout::{Extent, Layout, RESULT, Scope};
use crate::run::symbols::TextKind;
use crate::run::tag::{Raw, Tag};
use crate::syntax::{Expression, Span};
use crate::{Environment, Program, Slot, State, Value};

/// Compiles programs that share their variables, giving each name a slot as it meets it.
///
/// ```
/// use molang::Compiler;
///
/// let mut compiler = Compiler::new();
/// let step = compiler.compile("v.distance = (v.distance ?? 0) + q.speed;")?;
/// let swing = compiler.compile("math.sin(v.distance * 45) * 30")?;
/// let speed = compiler.slot("q.speed")?;
///
/// let mut state = compiler.state();
/// state.write(speed, 2.0);
/// step.eval(&mut state);
/// assert_eq!(swing.eval(&mut state).to_number(), 30.0);
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Default)]
pub struct Compiler {
    scope: Arc<Scope>,
    context: Context,
    // Kept between programs for their allocations.
    graph: Graph,
    assembler: Assembler,
}

/// What lowering needs to know beside the layout.
#[derive(Default)]
struct Context {
    environment: Environment,
    arrays: FxHashMap<Box<str>, Tag>,
    /// The warnings for temps and struct members, by full name.
    warnings: FxHashMap<String, u32>,
}

/// One step of a program with several outputs. See [`Compiler::program`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Part<'a> {
    /// Outputs the expression's number. `this` reads what that output held.
    Number(&'a Expression),
    /// Outputs 1 if the expression is true, else 0.
    Condition(&'a Expression),
    /// Tries the conditions in order, and outputs the position of the first that holds, counting
    /// from 1; or 0 if none does.
    FirstTrue(&'a [&'a Expression]),
    /// Outputs the [`Compiler::resource_id`] of the resource that the expression gives. For any other
    /// value it outputs a number that is no resource's.
    Resource(&'a Expression),
    /// Runs the expression for what it does, and has no output.
    Effect(&'a Expression),
}

impl<'a> Part<'a> {
    fn expressions(&self) -> &[&'a Expression] {
        match self {
            Self::FirstTrue(all) => all,
            Self::Number(one) | Self::Condition(one) | Self::Resource(one) | Self::Effect(one) => {
                std::slice::from_ref(one)
            }
        }
    }
}

impl Compiler {
    /// A compiler for the plain language.
    pub fn new() -> Self {
        Self::default()
    }

    /// A compiler for the language as a host has extended it.
    pub fn with_environment(environment: Environment) -> Self {
        Self { context: Context { environment, ..Context::default() }, ..Self::default() }
    }

    /// The environment that it compiles in.
    pub fn environment(&self) -> &Environment {
        &self.context.environment
    }

    /// Compiles a text for [`Program::eval`].
    pub fn compile(&mut self, text: &str) -> Result<Program, Error> {
        self.compile_expression(&self.context.environment.parse(text)?)
    }

    /// As [`compile`](Self::compile), for a text that is already parsed. It fails only when the
    /// compiler has run out of room for names.
    pub fn compile_expression(&mut self, expression: &Expression) -> Result<Program, Error> {
        self.build(0, |lowerer| {
            lowerer.prepare(expression);
            let value = lowerer.evaluate(expression, This::Stored);
            lowerer.graph.store_tagged(RESULT, value, graph::Operand::TRUE);
        })
    }

    /// Compiles several expressions into one program for [`Program::run`]. They run in order, share
    /// common work and one budget, and each starts with no temps. It fails only when the compiler
    /// has run out of room for names.
    ///
    /// ```
    /// use molang::{Compiler, Part};
    ///
    /// let legs = [molang::parse("math.cos(q.t) * 80")?, molang::parse("math.cos(q.t) * -80 - this")?];
    /// let mut compiler = Compiler::new();
    /// let program = compiler.program(&legs.each_ref().map(Part::Number))?;
    ///
    /// let mut outputs = [0.0, 5.0];
    /// program.run(&mut compiler.state(), &mut outputs);
    /// assert_eq!(outputs, [80.0, -85.0]);
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn program(&mut self, parts: &[Part<'_>]) -> Result<Program, Error> {
        let outputs = parts.iter().filter(|part| !matches!(part, Part::Effect(_))).count();
        self.build(outputs as u32, |lowerer| {
            parts
                .iter()
                .flat_map(Part::expressions)
                .for_each(|expression| lowerer.prepare(expression));
            parts.iter().for_each(|&part| lowerer.part(part));
        })
    }

    fn build(
        &mut self,
        outputs: u32,
        lower: impl FnOnce(&mut Lowerer<'_>),
    ) -> Result<Program, Error> {
        let Self { scope, context, graph, assembler } = self;
        scope.edit(|layout| {
            let before = layout.extent();
            graph.clear();
            lower(&mut Lowerer::new(context, layout, graph));
            let code = assembler.assemble(graph, layout);
            context.check_room(layout, before)?;
            let (is_pure, routines) = (graph.is_pure(), graph.take_routines());
            Ok(Program {
                code,
                watches: graph.watches.as_slice().into(),
                routines,
                outputs,
                is_pure,
                scope: scope.clone(),
                edition: layout.edition,
            })
        })
    }

    /// Makes `array.<name>` hold these numbers, strings or resources in the programs compiled from
    /// now on. `name` may come with its `array.`.
    pub fn define_array(&mut self, name: &str, items: Vec<Value<'_>>) {
        let name = name.to_ascii_lowercase();
        let array = self.scope.edit(|layout| layout.symbols.constant(&Value::Array(items)));
        self.context.arrays.insert(name.strip_prefix("array.").unwrap_or(&name).into(), array.tag);
    }

    /// Forgets every array, for the programs compiled from now on.
    pub fn clear_arrays(&mut self) {
        self.context.arrays.clear();
    }

    /// The number above 0 by which [`Part::Resource`] names a resource such as `texture.red`.
    pub fn resource_id(&mut self, name: &str) -> u32 {
        let name = name.to_ascii_lowercase();
        self.scope.edit(|layout| layout.symbols.intern(TextKind::Resource, &name).class())
    }

    /// The slot of a name such as `q.health`, `v.size` or `q.position(1)`, made if need be.
    ///
    /// It fails for a struct member, or for what is not a name.
    pub fn slot(&mut self, name: &str) -> Result<Slot, Error> {
        let Name { family, root, members, key } = Name::parse(name)?;
        if !members.is_empty() {
            let message = format!("{} is a struct member, which has no slot", quoted(name));
            return Err(Error::new(ErrorKind::Misuse, message, "", Span::default()));
        }
        self.scope.edit(|layout| {
            let before = layout.extent();
            let input = self.context.input(layout, family, &root);
            let slot = match key.map(|key| layout.symbols.constant(&key)) {
                Some(key) => layout.keyed_slot(input, key),
                None => layout.inputs[input].slot,
            };
            self.context.check_room(layout, before).map(|()| slot)
        })
    }

    /// A slot under no name, where the host can set a value aside with [`State::copy`].
    pub fn spare_slot(&mut self) -> Result<Slot, Error> {
        self.scope.edit(|layout| {
            let before = layout.extent();
            let slot = layout.add_slot(Raw::UNSET);
            layout.spares.push(slot);
            self.context.check_room(layout, before).map(|()| slot)
        })
    }

    /// A state for one entity, with nothing set.
    pub fn state(&self) -> State {
        State::new(self.scope.clone())
    }

    /// A state for `N` entities, at most 64, that programs evaluate together. Each gets exactly the
    /// results that it would get alone.
    ///
    /// ```
    /// let mut compiler = molang::Compiler::new();
    /// let height = molang::parse("q.is_baby ? 1 : 2")?;
    /// let program = compiler.program(&[molang::Part::Number(&height)])?;
    /// let is_baby = compiler.slot("q.is_baby")?;
    ///
    /// let mut batch: molang::Batch = compiler.batch();
    /// batch.write_column(is_baby, &std::array::from_fn(|lane| (lane % 2) as f32));
    /// let mut heights = [0.0; 64];
    /// program.run(&mut batch, &mut heights);
    /// assert_eq!(heights[..4], [2.0, 1.0, 2.0, 1.0]);
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn batch<const N: usize>(&self) -> State<N> {
        State::new(self.scope.clone())
    }
}

impl Context {
    /// Fails, and puts the layout back as it was `before`, if it has overflowed.
    fn check_room(&mut self, layout: &mut Layout, before: Extent) -> Result<(), Error> {
        if !layout.is_full() {
            return Ok(());
        }
        layout.shrink_to(before);
        self.warnings.retain(|_, &mut warning| (warning as usize) < layout.warnings.len());
        let message = "these expressions use more names and strings than one state can hold";
        Err(Error::new(ErrorKind::Limit, message, "", Span::default()))
    }

    /// The index of an input, which is added on first use.
    #[inline]
    fn input(&self, layout: &mut Layout, family: Family, root: &str) -> usize {
        layout.find(family, root).unwrap_or_else(|| {
            layout.add_input(family, root, self.environment.declaration(family, root).cloned())
        })
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("environment", self.environment()).finish_non_exhaustive()
    }
}
