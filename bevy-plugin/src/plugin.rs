//! The plugin.

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AssetApp, AssetEventSystems};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;

use crate::asset::PackLoader;
use crate::{BlockrigSystems, EffectFired, PackAsset, creature, effect, playback, queries, socket};

/// Plays every [`Creature`](crate::Creature). Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockrigPlugin;

impl Plugin for BlockrigPlugin {
    fn build(&self, app: &mut App) {
        use BlockrigSystems::{Animate, Publish, Spawn};

        app.init_asset::<PackAsset>()
            .init_asset_loader::<PackLoader>()
            .add_message::<EffectFired>()
            .add_observer(creature::stop)
            .add_observer(queries::withdraw)
            .add_observer(queries::renew)
            .configure_sets(
                PostUpdate,
                (
                    // New meshes and images then reach the renderer in the frame that shows them.
                    (Spawn, Animate)
                        .chain()
                        .before(AssetEventSystems)
                        .before(TransformSystems::Propagate),
                    Publish.after(TransformSystems::Propagate).after(Animate),
                ),
            )
            .add_systems(
                PostUpdate,
                (
                    creature::start.in_set(Spawn),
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
