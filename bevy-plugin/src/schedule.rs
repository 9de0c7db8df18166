//! When the systems run.

use bevy_ecs::schedule::SystemSet;

/// The plugin's systems, all in `PostUpdate` and in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockrigSystems {
    /// Gives a [`Playback`](crate::Playback) to each creature whose pack has loaded, and follows reloads.
    Spawn,
    /// Advances and poses the creatures in parallel, before transform propagation.
    Animate,
    /// Places joints and sends effects, after transform propagation.
    Publish,
}

/// The systems that hand the components' values to the playbacks.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Applying;

/// The system that updates the playbacks, with a registry or without.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Advancing;
