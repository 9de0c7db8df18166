//! What a compiler remembers from one program to the next.

use rustc_hash::FxHashMap;

use super::unset::UnsetRule;
use crate::environment::Environment;
use crate::error::Error;
use crate::name::Family;
use crate::run::layout::{Extent, Layout};
use crate::run::tag::Tag;

/// What lowering needs to know beside the layout.
#[derive(Default)]
pub(super) struct Context {
    pub environment: Environment,
    pub arrays: FxHashMap<Box<str>, Tag>,
    /// The warnings for temps and struct members, by full name.
    pub warnings: FxHashMap<String, u32>,
    /// `None` where an unset name only reads 0.
    pub unset_rule: Option<UnsetRule>,
}

impl Context {
    /// Fails, and puts the layout back as it was `before`, if it has overflowed.
    pub fn check_room(&mut self, layout: &mut Layout, before: Extent) -> Result<(), Error> {
        let room = layout.check_room(before);
        if room.is_err() {
            self.warnings.retain(|_, &mut warning| (warning as usize) < layout.warnings.len());
            if let Some(rule) = &mut self.unset_rule {
                rule.retain_cells_of(layout);
            }
        }
        room
    }

    /// The index of an input, which is added on first use and counts as read from now on.
    #[inline]
    pub fn input(&self, layout: &mut Layout, family: Family, root: &str) -> usize {
        let input = layout.input(family, root, &self.environment);
        layout.inputs[input].is_read = true;
        input
    }
}
