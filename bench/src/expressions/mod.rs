//! The Molang workload: from a pack to groups of expressions on which every runtime agrees.

mod agreement;
mod collect;
mod group;
mod plain;

pub use self::agreement::{Agreed, Binding, agreed};
pub use self::collect::in_pack;
pub use self::group::{ENTITIES, Group};
pub use self::plain::Plain;
