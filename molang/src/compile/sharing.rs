//! Letting the programs of other compilers read the entities of this one.

use super::compiler::Compiler;
use super::part::Part;
use crate::Error;
use crate::run::{IsolatedCondition, Mirror, NewSlots, Program, State};
use crate::syntax::Expression;

#[doc(hidden)]
impl Compiler {
    /// Pairs the names that the programs of `other` read with this compiler's, which then count as
    /// read here too. `wanted` is asked about each by its full name.
    pub fn mirror(
        &mut self,
        other: &State,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Mirror, Error> {
        self.pair(other, wanted, NewSlots::All)
    }

    /// Compiles Molang that was written for another entity to run on the one whose queries it shares.
    /// There, a variable that is read through a reference to that one is the state's own.
    pub fn compile_for_sharer(&mut self, part: Part<'_>) -> Result<Program, Error> {
        self.context.asks_itself = true;
        let program = self.compile_parts(&[part]);
        self.context.asks_itself = false;
        program
    }

    /// Compiles a condition for this compiler's entities, without adding its names or strings here.
    pub fn isolate(&mut self, condition: &Expression) -> Result<IsolatedCondition, Error> {
        let mut own = Self::with_environment(self.environment().clone());
        // It cannot know which variables the entity's scripts assign.
        own.finish_entity(&[]);
        let program = own.compile_parts(&[Part::Condition(condition)])?;
        let state = own.state();
        let mirror = self.pair(&state, |_| true, NewSlots::Declared)?;
        Ok(IsolatedCondition::new(program, mirror, state))
    }

    fn pair(
        &mut self,
        other: &State,
        wanted: impl Fn(&str) -> bool,
        new_slots: NewSlots,
    ) -> Result<Mirror, Error> {
        Mirror::new(other.layout(), wanted, new_slots, |name| {
            let slot = self.slot_of(name)?;
            let layout = self.scope.snapshot();
            let default = layout.input_at(slot).and_then(|input| layout.inputs[input].default);
            Ok((slot, default.map(|default| layout.constant(default).into_owned())))
        })
    }
}
