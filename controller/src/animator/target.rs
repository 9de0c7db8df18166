//! What is animated.

use super::Value;

/// Something with properties to animate. Paths are resolved once, by `play`.
pub trait Target {
    /// The target's own number for the property at a path, if it has one.
    fn resolve(&self, path: &str) -> Option<usize>;

    /// A property's value. `play` reads it as the baseline, and to check its kind.
    fn get(&self, property: usize) -> Value;

    /// Writes a property. The value is of the property's kind, unless the track is discrete.
    fn set(&mut self, property: usize, value: Value);

    /// Says that the bone's rotation which was just [`set`](Self::set) is in the entity's space, and not
    /// in its parent's, as a Bedrock clip's `relative_to` asks. That lasts until it is set again.
    /// Only a target that has a hierarchy of bones need implement this.
    fn take_in_entity_space(&mut self, _property: usize) {}

    /// Tells it from the other targets of one [`Claims`](super::Claims) or
    /// [`Scene`](super::Scene).
    fn id(&self) -> TargetId {
        TargetId::default()
    }
}

/// The host's own number for a target, such as the bits of an entity's handle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TargetId(u64);

impl TargetId {
    /// The id with this number. The default is 0.
    pub const fn new(number: u64) -> Self {
        Self(number)
    }

    /// Its number.
    pub const fn get(self) -> u64 {
        self.0
    }
}
