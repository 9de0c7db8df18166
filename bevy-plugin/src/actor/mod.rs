//! What makes a creature an actor: how it moves, what it wears and holds, and its skin.

mod applied;
mod equipment;
mod locomotion;
mod skin;

use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;

pub use self::equipment::{Equipment, Item};
pub use self::locomotion::Locomotion;
pub use self::skin::Skin;
#[cfg(feature = "mesh")]
pub(crate) use self::skin::TextureSource;
use crate::schedule::Applying;

pub(crate) fn add_systems(app: &mut App) {
    let systems =
        (locomotion::place, locomotion::apply, applied::apply::<Skin>, applied::apply::<Equipment>);
    app.add_observer(locomotion::halt)
        .add_systems(PostUpdate, systems.chain_ignore_deferred().in_set(Applying));
}
