//! The plugin.

use std::sync::Arc;

use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::{AssetApp, AssetEventSystems, AssetServer};
use bevy_ecs::prelude::*;
use bevy_transform::TransformSystems;
use blockrig::{Pack, PackBuilder, Registry};

use crate::asset::PackLoader;
use crate::playback::GameQueries;
use crate::schedule::{Advancing, Applying};
use crate::{
    BlockrigSystems, EffectFired, EmitterStopped, PackAsset, actor, creature, effect, playback,
    queries, socket,
};

/// Plays every [`Creature`](crate::Creature). Add it after Bevy's `AssetPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockrigPlugin;

impl BlockrigPlugin {
    /// The same plugin, with queries of your own. Add it in place of `BlockrigPlugin`.
    ///
    /// Packs are loaded with the registry's queries, and its functions are called with each
    /// creature's component `S` during the parallel update. For a creature with no `S`, they read
    /// what its [`Queries`](crate::Queries) set, or else their defaults.
    pub fn with_registry<S: Component>(registry: Registry<S>) -> impl Plugin {
        WithRegistry(Arc::new(registry))
    }
}

impl Plugin for BlockrigPlugin {
    fn build(&self, app: &mut App) {
        build_common(app, Pack::builder());
        app.add_systems(PostUpdate, playback::advance.in_set(Advancing));
    }
}

struct WithRegistry<S>(Arc<Registry<S>>);

impl<S: Component> Plugin for WithRegistry<S> {
    fn build(&self, app: &mut App) {
        build_common(app, Pack::builder().queries(&self.0));
        app.insert_resource(GameQueries(self.0.clone()))
            .add_systems(PostUpdate, playback::advance_with::<S>.in_set(Advancing));
    }

    /// Bevy tells plugins apart by name, so this makes it refuse an app that adds both forms.
    fn name(&self) -> &str {
        std::any::type_name::<BlockrigPlugin>()
    }
}

/// Adds everything but the system of [`Advancing`]. Packs are loaded starting from `builder`.
fn build_common(app: &mut App, builder: PackBuilder) {
    use BlockrigSystems::{Animate, Publish, Spawn};

    let server = app.world().resource::<AssetServer>().clone();
    app.init_asset::<PackAsset>()
        .register_asset_loader(PackLoader::new(server, builder))
        .add_message::<EffectFired>()
        .add_message::<EmitterStopped>()
        .add_observer(creature::stop)
        .add_observer(queries::unset_discarded)
        .add_observer(queries::mark_inserted)
        .configure_sets(
            PostUpdate,
            (
                // New meshes and images then reach the renderer in the frame that shows them.
                (Spawn, Animate)
                    .chain()
                    .before(AssetEventSystems)
                    .before(TransformSystems::Propagate),
                Publish.after(TransformSystems::Propagate).after(Animate),
                (Applying, Advancing).chain_ignore_deferred().in_set(Animate),
            ),
        )
        .add_systems(
            PostUpdate,
            (
                creature::start.in_set(Spawn),
                queries::apply.in_set(Applying),
                socket::follow.after(Advancing).in_set(Animate),
                effect::send.in_set(Publish),
            ),
        );
    actor::add_systems(app);
    #[cfg(feature = "mesh")]
    crate::mesh::add_systems(app);
    #[cfg(feature = "pbr")]
    crate::pbr::add_systems(app);
}
