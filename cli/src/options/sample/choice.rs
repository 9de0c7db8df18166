//! Other ways to choose clips than by stacking those that a call names.

use std::collections::HashSet;
use std::path::Path;

use blockrig::Diagnostic;

use super::{ClipArgs, clip_names, document};

impl ClipArgs {
    /// One clip, with no geometry but a project's own.
    pub fn only(animation: &str) -> Self {
        Self { animations: vec![animation.into()], geometry: None }
    }

    /// The clips that are named, or else all of the file's, each once.
    pub fn or_all(&self, file: &Path) -> Result<Self, Diagnostic> {
        let mut animations = self.animations.clone();
        if animations.is_empty() {
            animations.extend(clip_names(document(file)?.0.root())?.into_iter().map(Into::into));
        }
        let mut seen = HashSet::new();
        animations.retain(|name| seen.insert(name.to_ascii_lowercase()));
        Ok(Self { animations, geometry: self.geometry.clone() })
    }
}
