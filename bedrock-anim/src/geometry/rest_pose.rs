//! Changing the rest pose of a geometry that is built already.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use molang::internal::finite;

use super::model::Geometry;

impl Geometry {
    /// A copy with some degrees added to the rest rotation of each named bone that it has.
    #[must_use]
    #[doc(hidden)]
    pub fn with_rest_turns<'a>(&self, turns: impl IntoIterator<Item = (&'a str, Vec3)>) -> Self {
        let mut model = (*self.0).clone();
        model.radii = OnceLock::new();
        for (name, turn) in turns {
            if let Some(id) = self.bone_id(name) {
                let rotation = &mut model.bones[id.index()].rotation;
                *rotation = (*rotation + turn).map(finite);
            }
        }
        Self(Arc::new(model))
    }
}
