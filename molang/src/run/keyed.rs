//! Query values that are keyed by their first argument.

use super::entity::EntityMut;
use super::layout::Slot;
use crate::Value;
use crate::name::Name;

impl<const N: usize> EntityMut<'_, N> {
    /// Stores what the query in `slot` gives for one first argument, as in `q.position(1)`. Only the
    /// first use of a key that no program has as a constant allocates.
    pub fn write_keyed<'v>(&mut self, slot: Slot, key: Value<'_>, value: impl Into<Value<'v>>) {
        let layout = self.state.layout.clone();
        if let Some(input) = layout.inputs.iter().find(|input| input.slot == slot) {
            let (root, members) = ((*input.root).into(), "".into());
            self.set_named(
                &Name { family: input.family, root, members, key: Some(key) },
                value.into(),
            );
        }
    }
}
