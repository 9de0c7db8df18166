//! Entity properties: typed values that an entity declares, and that `query.property` reads.

mod bindings;
mod property;

pub use self::bindings::{Properties, PropertyId};
pub use self::property::{Property, PropertyType};
