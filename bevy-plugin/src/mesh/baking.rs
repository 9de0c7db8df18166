//! Keeps each surface's images in step with its dyes and flipbooks.

use bevy_ecs::prelude::*;
use blockrig::material::{Discard, Recipe};
use blockrig::{Drawable, Dyes};

use super::asset_cache::AssetCache;
use super::model::Model;
use super::{Surface, submeshes::Submesh};
use crate::Playback;

/// What a surface's images were baked from.
#[derive(Component)]
pub(super) struct Baking {
    slot: usize,
    dyes: Dyes,
    recipe: Recipe,
}

impl Baking {
    pub fn new(
        cache: &mut AssetCache,
        playback: &Playback,
        drawable: &Drawable<'_>,
        submesh: &Submesh,
    ) -> Self {
        let Submesh { texture_slot: slot, material, .. } = *submesh;
        Self {
            slot,
            dyes: drawable.dyes(material),
            recipe: cache.recipe(playback, drawable, slot, material),
        }
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// It is far quicker to tell this than to make a recipe.
    fn may_be_stale(&self, drawable: &Drawable<'_>) -> bool {
        let material = self.recipe.material();
        self.recipe.is_animated()
            || material.discard() == Some(Discard::Dissolve)
            || drawable.dyes(material) != self.dyes
    }

    /// Whether its images could ever change.
    pub fn is_variable(&self) -> bool {
        let material = self.recipe.material();
        self.recipe.is_animated()
            || material.is_dyed()
            || material.discard() == Some(Discard::Dissolve)
    }
}

pub(super) fn rebake(
    mut commands: Commands,
    mut cache: AssetCache,
    playbacks: Query<Ref<Playback>>,
    models: Query<&Model>,
    mut surfaces: Query<(Entity, &ChildOf, &Surface, &mut Baking)>,
) {
    for (entity, model, surface, mut baking) in &mut surfaces {
        let Ok(model) = models.get(model.parent()) else { continue };
        let Some(playback) = playbacks.get(model.creature).ok().filter(Ref::is_changed) else {
            continue;
        };
        let Some(drawable) = model.drawable(&playback).filter(|it| baking.may_be_stale(it)) else {
            continue;
        };
        let recipe = cache.recipe(&playback, &drawable, baking.slot, surface.material);
        baking.dyes = drawable.dyes(surface.material);
        if recipe != baking.recipe {
            let images = cache.images(&playback, &drawable, &recipe);
            commands.entity(entity).try_insert(Surface::new(
                images,
                surface.material,
                surface.cull,
                surface.order,
            ));
            baking.recipe = recipe;
        }
    }
}
