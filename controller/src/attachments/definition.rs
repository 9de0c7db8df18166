//! An attachment as its files define it.

use std::sync::Arc;

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_json::{Diagnostics, NameMap};

use super::{Condition, Fact};

/// A loaded attachment: its geometry, and the entries that can play. It never changes, and is cheap
/// to clone.
#[derive(Clone, Debug)]
pub struct Attachment(pub(super) Arc<Definition>);

#[derive(Debug, Default)]
pub(super) struct Definition {
    pub id: String,
    pub geometry: Option<Geometry>,
    pub texture: Option<String>,
    pub is_translucent: bool,
    pub stages: Vec<(String, Geometry)>,
    /// Named states as written, then `when`, then `random_idle`.
    pub entries: Vec<Entry>,
    pub clips: Vec<Clip>,
    /// Those of the conditions that it was loaded with, by the names that snapshots use.
    pub facts: NameMap<Fact>,
    pub diagnostics: Diagnostics,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub label: String,
    pub trigger: Trigger,
    pub clip: Clip,
    /// It differs from the clip's own where that comes from a project.
    pub clip_name: String,
    /// In ticks.
    pub transition: f32,
}

#[derive(Debug)]
pub(super) enum Trigger {
    While(Condition),
    Idle { weight: f32, cooldown: f32 },
}

impl Attachment {
    /// Its id, as `namespace:name`.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// Its base geometry, if it has one that loaded.
    pub fn geometry(&self) -> Option<&Geometry> {
        self.0.geometry.as_ref()
    }

    /// Its life stages, each with its geometry. One that has none of its own keeps the base geometry.
    pub fn stages(&self) -> impl ExactSizeIterator<Item = (&str, &Geometry)> + Clone {
        self.0.stages.iter().map(|(name, geometry)| (&**name, geometry))
    }

    /// The path of its `texture` in the pack, if it names one.
    pub fn texture(&self) -> Option<&str> {
        self.0.texture.as_deref()
    }

    /// Whether its `render` is `translucent`, so that alpha is opacity. Otherwise it is a cutout.
    pub fn is_translucent(&self) -> bool {
        self.0.is_translucent
    }

    /// The clips that it refers to, each once.
    pub fn clips(&self) -> &[Clip] {
        &self.0.clips
    }

    /// The diagnostics of its files. An error drops only the entry or geometry that it is in.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.0.diagnostics
    }
}

impl Definition {
    pub fn geometries(&self) -> impl Iterator<Item = &Geometry> + Clone {
        self.geometry.iter().chain(self.stages.iter().map(|(_, geometry)| geometry))
    }
}
