//! The plugin, and the order of its systems.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AssetApp, AssetEventSystems};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

use crate::asset::PackLoader;
use crate::{EffectFired, PackAsset, creature, effect, playback, queries, socket};

/// Plays every [`Creature`](crate::Creature). Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockrigPlugin;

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

impl Plugin for BlockrigPlugin {
    fn build(&self, app: &mut App) {
        use BlockrigSystems::{Animate, Publish, Spawn};

        app.init_asset::<PackAsset>()
            .init_asset_loader::<PackLoader>()
            .add_message::<EffectFired>()
            .add_observer(creature::stop)
            .configure_sets(
                PostUpdate,
                (
                    (Spawn, Animate).chain().before(TransformSystems::Propagate),
                    Publish.after(TransformSystems::Propagate).after(Animate),
                ),
            )
            .add_systems(
                PostUpdate,
                (
                    creature::start.in_set(Spawn).after(AssetEventSystems),
                    (queries::supply, playback::advance, socket::follow).chain().in_set(Animate),
                    effect::send.in_set(Publish),
                ),
            );
        #[cfg(feature = "mesh")]
        crate::mesh::plug_in(app);
        #[cfg(feature = "pbr")]
        crate::pbr::plug_in(app);
    }
}
