//! The compiler as the host drives it.

use std::fmt;
use std::sync::Arc;

use super::assemble::Assembler;
use super::context::Context;
use super::graph::{Graph, Operand};
use super::lowerer::{Lowerer, This};

use super::part::Part;
use super::unset::UnsetRule;
use crate::environment::Environment;
use crate::error::Error;
use crate::name::{Family, Name, without_prefix};
use crate::rules::Rules;
use crate::run::code::Code;
use crate::run::instruction::Instruction;
use crate::run::layout::{Layout, RESULT};
use crate::run::symbols::TextKind;
use crate::run::{DerivedName, Population, Program, Scope, Slot, State};
use crate::syntax::Expression;
use crate::value::{MAX_VALUE_DEPTH, Value};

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
/// state.write(speed, 2.0)?;
/// step.eval(&mut state);
/// assert_eq!(swing.eval(&mut state).to_number(), 30.0);
/// # Ok::<(), molang::Error>(())
/// ```
pub struct Compiler {
    pub(super) scope: Arc<Scope>,
    pub(super) context: Context,
    // Kept between programs for their allocations.
    graph: Graph,
    pub(super) assembler: Assembler,
}

impl Compiler {
    /// A compiler for the plain language.
    pub fn new() -> Self {
        Self::with_environment(Environment::new())
    }

    /// A compiler for the language as a host has extended it.
    pub fn with_environment(environment: Environment) -> Self {
        let unset_rule = (environment.rules() == Rules::Game).then(UnsetRule::default);
        Self {
            scope: Arc::new(Scope::new(environment.clone())),
            context: Context { environment, unset_rule, ..Context::default() },
            graph: Graph::default(),
            assembler: Assembler::default(),
        }
    }

    /// The environment that it compiles in.
    pub fn environment(&self) -> &Environment {
        &self.context.environment
    }

    /// Compiles a text for [`Program::eval`] and [`Program::eval_batch`]. It fails at the text's
    /// first error, or when the compiler has run out of room for names. The compiler stays usable.
    pub fn compile(&mut self, text: &str) -> Result<Program, Error> {
        self.compile_expression(&self.context.environment.parse(text)?)
    }

    /// As [`compile`](Self::compile), for a text that is already parsed. It fails only when the
    /// compiler has run out of room for names.
    pub fn compile_expression(&mut self, expression: &Expression) -> Result<Program, Error> {
        let program = self.build(0, |lowerer| {
            lowerer.plan_members([expression].into_iter());
            lowerer.prepare(expression);
            let value = lowerer.evaluate(expression, This::Stored);
            lowerer.graph.store_tagged(RESULT, value, Operand::TRUE);
        })?;
        let gives_number =
            program.code.instructions.last().is_some_and(Instruction::assigns_number);
        Ok(Program { direct_columns: Program::HAS_RESULT, gives_number, ..program })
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
    /// let program = compiler.compile_parts(&legs.each_ref().map(Part::Number))?;
    ///
    /// let mut outputs = [0.0, 5.0];
    /// program.run(&mut compiler.state(), &mut outputs);
    /// assert_eq!(outputs, [80.0, -85.0]);
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn compile_parts(&mut self, parts: &[Part<'_>]) -> Result<Program, Error> {
        let outputs = parts.iter().filter(|part| part.has_output()).count();
        let trees = parts.iter().flat_map(Part::expressions);
        self.context.work +=
            trees.map(|tree| tree.nodes().len() / 2 + tree.text().len() / 16).sum::<usize>();
        self.build(outputs as u32, |lowerer| {
            lowerer.plan_members(parts.iter().flat_map(Part::expressions));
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
            context.names = 0;
            graph.is_case_sensitive = layout.symbols.is_case_sensitive;
            lower(&mut Lowerer::new(context, layout, graph));
            let instructions = assembler.assemble(graph, layout);
            context.check_room(layout, before)?;
            let is_pure = graph.is_pure();
            let watches = graph.watches.as_slice().into();
            let code = Code {
                instructions,
                watches,
                routines: graph.take_routines(),
                names: context.names,
            };
            context.work += graph.nodes.len() / 4 + code.weight();
            let (owner, edition) = (layout.owner, layout.edition);
            Ok(Program {
                code,
                outputs,
                direct_columns: outputs,
                gives_number: false,
                is_pure,
                scope: scope.clone(),
                owner,
                edition,
            })
        })
    }

    /// Says that the programs so far are all the scripts of one entity. It matters only under
    /// [`Rules::Game`], and only to the states that are made afterwards.
    ///
    /// A name that none of those programs assigns is then the engine's to supply, and so are the
    /// variables in `supplied`, given without `variable.`. While such a name is unset it reads 0, and
    /// does not end the expression.
    ///
    /// ```
    /// use molang::{Compiler, Environment, Rules};
    ///
    /// let mut compiler = Compiler::with_environment(Environment::new().with_rules(Rules::Game));
    /// let (early, engines) = (compiler.compile("v.late + 1")?, compiler.compile("v.swing + 1")?);
    /// compiler.compile("v.late = 5;")?;
    /// compiler.finish_entity(&[]);
    ///
    /// let mut state = compiler.state();
    /// assert_eq!(early.eval(&mut state).to_number(), 0.0);
    /// assert_eq!(engines.eval(&mut state).to_number(), 1.0);
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn finish_entity(&mut self, supplied: &[&str]) {
        if let Some(rule) = &mut self.context.unset_rule {
            self.scope.edit(|layout| rule.finish_entity(supplied, layout));
        }
    }

    /// Makes `array.<name>` hold these numbers, strings or resources in the programs compiled from
    /// now on. `name` may come with its `array.`.
    ///
    /// It fails for a struct, or when the compiler has run out of room for strings.
    pub fn set_array<'v>(
        &mut self,
        name: &str,
        items: impl IntoIterator<Item = impl Into<Value<'v>>>,
    ) -> Result<(), Error> {
        let items = Value::Array(items.into_iter().map(Into::into).collect());
        if !items.is_constant(MAX_VALUE_DEPTH) {
            return Err(Error::misused(name, "cannot hold a struct, or arrays that nest too deep"));
        }
        let array = self.scope.grow(|layout| layout.symbols.constant(&items))?;
        let name = without_prefix(name, "array.").to_ascii_lowercase();
        self.context.arrays.insert(name.into(), array.tag);
        Ok(())
    }

    /// Adds strings to those that its states can hold with no allocation. It fails when it has run
    /// out of room for them.
    #[doc(hidden)]
    pub fn add_strings<'t>(&mut self, texts: impl Iterator<Item = &'t str>) -> Result<(), Error> {
        self.scope
            .grow(|layout| texts.for_each(|text| _ = layout.symbols.intern(TextKind::String, text)))
    }

    /// Forgets every array, for the programs compiled from now on.
    pub fn clear_arrays(&mut self) {
        self.context.arrays.clear();
    }

    /// The work of all its compiling and linking so far, for a host that bounds that. A unit keeps
    /// at most some 20 bytes.
    #[doc(hidden)]
    pub fn work(&self) -> usize {
        self.context.work
    }

    /// Frees the working memory that it keeps between programs.
    #[doc(hidden)]
    pub fn release_buffers(&mut self) {
        self.graph = Graph::default();
        self.assembler = Assembler::default();
    }

    /// The number above 0 by which [`Part::Resource`] names a resource such as `texture.red`.
    #[doc(hidden)]
    pub fn resource_id(&mut self, name: &str) -> u32 {
        let name = name.to_ascii_lowercase();
        self.scope.edit(|layout| layout.symbols.intern(TextKind::Resource, &name).class())
    }

    /// The slot of a name such as `q.health`, `v.size`, `v.direction.x` or `q.position(1)`, made if
    /// need be.
    ///
    /// It fails for what is not a name, for a member of a query that holds only numbers, or when the
    /// compiler has run out of room.
    pub fn slot(&mut self, name: &str) -> Result<Slot, Error> {
        let parsed = Name::parse(name)?;
        if !parsed.members.is_empty() && self.environment().is_numeric(parsed.family, &parsed.root)
        {
            return Err(Error::misused(name, "is a member of a query that holds only numbers"));
        }
        self.slot_of(&parsed)
    }

    /// As [`slot`](Self::slot), for a variable that the caller assigns in a script's place.
    #[doc(hidden)]
    pub fn assigned_slot(&mut self, name: &str) -> Result<Slot, Error> {
        if !Name::parse(name)?.members.is_empty() {
            return Err(Error::misused(name, "is a struct member, and not a whole variable"));
        }
        let slot = self.slot(name)?;
        self.scope.edit(|layout| {
            if let Some(input) = layout.input_at(slot) {
                self.context.note_assigned_input(layout, input);
            }
        });
        Ok(slot)
    }

    /// The slot of a name that some program reads. Unlike [`slot`](Self::slot), it makes none.
    #[doc(hidden)]
    pub fn slot_if_read(&self, name: &str) -> Option<Slot> {
        self.scope.snapshot().read_slot_of(&Name::parse(name).ok()?)
    }

    pub(super) fn slot_of(&mut self, name: &Name<'_>) -> Result<Slot, Error> {
        // A change to the layout makes every state catch up, so a known name makes none.
        let layout = self.scope.snapshot();
        if let Some(slot) = layout.read_slot_of(name).and_then(|_| layout.exact_slot(name)) {
            return Ok(slot);
        }
        // A snapshot that is still held would force the layout to be copied.
        drop(layout);
        self.scope.grow(|layout| {
            let root = layout.input(name.family, &name.root, &self.context.environment);
            layout.inputs[root].is_read = true;
            let input = layout.member(root, &name.members);
            match name.key.as_ref().map(|key| layout.symbols.constant(key)) {
                Some(key) => layout.keyed_slot(input, key),
                None => layout.inputs[input].slot,
            }
        })
    }

    /// Where [`State::derive_name`] is to write a name, or one member of a variable.
    #[doc(hidden)]
    pub fn derived_name(&mut self, name: &str) -> Result<DerivedName, Error> {
        let whole = Name::parse(name)?;
        if whole.members.contains('.')
            || (whole.family != Family::Variable && !whole.members.is_empty())
        {
            return Err(Error::misused(name, "is neither a name nor a member of a variable"));
        }
        let slot = self.slot(&Name { members: "".into(), ..whole.clone() }.to_string())?;
        let member = (!whole.members.is_empty()).then(|| self.slot(name)).transpose()?;
        Ok(DerivedName { slot, member })
    }

    /// A slot under no name, where the host can set a value aside with [`State::move_value`].
    #[doc(hidden)]
    pub fn spare_slot(&mut self) -> Result<Slot, Error> {
        self.scope.grow(Layout::add_spare)
    }

    /// What it shares with its programs and states.
    #[doc(hidden)]
    pub fn scope(&self) -> &Arc<Scope> {
        &self.scope
    }

    /// A state for one entity, with nothing set.
    pub fn state(&self) -> State {
        State::new(self.scope.clone())
    }

    /// A state for `N` entities, at most 64, that programs evaluate together. Each gets exactly the
    /// results that it would get alone. A width outside 1 to 64 does not build.
    ///
    /// ```
    /// let mut compiler = molang::Compiler::new();
    /// let height = molang::parse("q.is_baby ? 1 : 2")?;
    /// let program = compiler.compile_parts(&[molang::Part::Number(&height)])?;
    /// let is_baby = compiler.slot("q.is_baby")?;
    ///
    /// let mut batch: molang::Batch = compiler.batch();
    /// batch.write_column(is_baby, &std::array::from_fn(|lane| (lane % 2) as f32))?;
    /// let mut heights = [0.0; 64];
    /// program.run(&mut batch, &mut heights);
    /// assert_eq!(heights[..4], [2.0, 1.0, 2.0, 1.0]);
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn batch<const N: usize>(&self) -> State<N> {
        State::new(self.scope.clone())
    }

    /// An empty [`Population`], whose entities' random numbers follow from `seed`.
    pub fn population(&self, seed: u64) -> Population {
        Population::new(self.state(), seed)
    }
}

/// Reads a [`SavedState`](crate::SavedState) into a new state of this compiler. It fails if
/// [`State::restore`] would lose a value.
#[cfg(feature = "serde")]
impl<'de> serde::de::DeserializeSeed<'de> for &Compiler {
    type Value = State;

    fn deserialize<D: serde::Deserializer<'de>>(self, from: D) -> Result<State, D::Error> {
        let (saved, mut state) = (serde::Deserialize::deserialize(from)?, self.state());
        match state.restore(&saved).first() {
            Some(loss) => Err(serde::de::Error::custom(loss)),
            None => Ok(state),
        }
    }
}

impl Default for Compiler {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Compiler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compiler").field("environment", self.environment()).finish_non_exhaustive()
    }
}
