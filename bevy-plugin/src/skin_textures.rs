//! The textures of one creature's skin.

use std::collections::BTreeMap;

use blockrig::{Drawable, Owner, Texture};

/// What shows in place of an entity's textures.
#[derive(Clone, Debug, Default)]
pub(crate) struct SkinTextures {
    /// By short name, each with the path that it replaces.
    shown: BTreeMap<String, (Box<str>, Texture)>,
    /// How often that has changed.
    revision: u64,
}

impl SkinTextures {
    pub fn retain(&mut self, is_wanted: impl Fn(&str) -> bool) {
        let count = self.shown.len();
        self.shown.retain(|name, _| is_wanted(name));
        self.revision += u64::from(self.shown.len() != count);
    }

    /// What tells a drawable's textures from its earlier ones; `None` if the skin has no say in them.
    pub fn revision_for(&self, drawable: &Drawable<'_>) -> Option<u64> {
        (!self.shown.is_empty() && drawable.owner() == Owner::Entity).then_some(self.revision)
    }

    /// What a drawable shows in place of the texture at a path.
    pub fn replacement(&self, drawable: &Drawable<'_>, path: &str) -> Option<Texture> {
        self.revision_for(drawable)?;
        self.shown.values().find(|(own, _)| **own == *path).map(|(_, texture)| texture.clone())
    }

    pub fn set(&mut self, name: &str, path: &str, texture: Texture) {
        let is_same = |(_, own): &(_, Texture)| std::ptr::eq(own.pixels(), texture.pixels());
        if !self.shown.get(name).is_some_and(is_same) {
            self.shown.insert(name.to_owned(), (path.into(), texture));
            self.revision += 1;
        }
    }
}
