//! A condition that shares an entity's values, but not its compiler.

use std::sync::Arc;

use super::call::Host;
use super::mirror::{Mirror, Pairing};
use super::program::Program;
use super::state::State;
use crate::lanes::Lanes;

/// The most variables that no program of an entity's compiler has, and that the entity keeps for
/// isolated conditions.
const MAX_UNSLOTTED_VARIABLES: usize = 256;

/// A condition from a source that is not trusted. It reads and assigns the values of an entity,
/// and dropping it frees all of its names and strings.
#[derive(Clone, Debug)]
pub struct IsolatedCondition {
    compiled: Arc<(Program, Mirror)>,
    state: State,
}

impl IsolatedCondition {
    pub(crate) fn new(program: Program, mirror: Mirror, state: State) -> Self {
        Self { compiled: Arc::new((program, mirror)), state }
    }

    /// Whether it holds for `entity`, whose random numbers and allowance it uses too.
    pub fn evaluate(&mut self, entity: &mut State, host: &dyn Host) -> bool {
        let (program, mirror) = &*self.compiled;
        let own = &mut self.state;
        mirror.copy(entity.entity(0), own);
        (own.budget, own.allowance) = (entity.budget, entity.allowance);
        own.lanes[0].random.clone_from(&entity.lanes[0].random);

        let mut output = [0.0];
        program.run_with(own, Lanes::first(1), host, &mut output);

        entity.allowance = own.allowance;
        entity.lanes[0].random.clone_from(&own.lanes[0].random);
        for pairing in mirror.pairings().iter().filter(|pairing| pairing.is_assigned) {
            copy_back(pairing, own, entity);
        }
        output[0] != 0.0
    }
}

fn copy_back(pairing: &Pairing, own: &State, entity: &mut State) {
    let view = own.entity(0).view();
    if !view.holds(pairing.own) {
        return;
    }
    if let Some(slot) = pairing.source_slot(entity.entity(0)) {
        return entity.entity_mut(0).adopt_value(slot, view, pairing.own);
    }
    let overflow = entity.lanes[0].overflow.get_or_insert_default();
    overflow.store(&pairing.name(), own.entity(0).stored(&pairing.name()).unwrap_or_default());
    overflow.keep_newest_variables(MAX_UNSLOTTED_VARIABLES);
}
