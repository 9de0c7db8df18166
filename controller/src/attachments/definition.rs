//! An attachment as its files define it.

use std::sync::Arc;

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_json::{Diagnostics, Document, NameMap, Node};

use super::appearance::{Appearance, AttachmentTint};
use super::file_cache::Origin;
use super::hiding::Hiding;
use super::placement::{Placement, Target};
use super::poses::Poses;
use super::stock::{StockFact, StockValues};
use super::{Condition, Fact};

/// A loaded attachment: its geometry, its looks and its place, and the entries that can play. It
/// never changes, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Attachment(pub(super) Arc<Definition>);

#[derive(Debug)]
pub(super) struct Definition {
    pub id: String,
    pub document: Document,
    pub base: Option<Model>,
    pub stages: Vec<(String, Model)>,
    pub appearance: Appearance,
    pub target: Target,
    pub hiding: Hiding,
    pub poses: Poses,
    /// Named states as written, then `when`, then `random_idle`.
    pub entries: Vec<Entry>,
    pub clips: Vec<Clip>,
    /// One for each clip.
    pub clip_origins: Vec<Origin>,
    /// Those of the conditions that it was loaded with, by the names that snapshots use.
    pub facts: NameMap<Fact>,
    /// Each stock fact that its conditions read is set here.
    pub stock_facts: StockValues,
    pub diagnostics: Diagnostics,
}

/// What shows in one life stage, or in none.
#[derive(Clone, Debug)]
pub(super) struct Model {
    pub geometry: Geometry,
    pub origin: Origin,
    /// The definition's, with the stage's own offset and scale in it.
    pub placement: Placement,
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

    /// The id of the definition at a pack's `path`, if that is where one lies.
    #[doc(hidden)]
    pub fn id_at(path: &str) -> Option<String> {
        let path = path.to_ascii_lowercase();
        let (namespace, rest) = path.strip_prefix("data/")?.split_once('/')?;
        let name = rest.strip_prefix("attachment/")?.strip_suffix(".json")?;
        let is_asset = |(folder, _)| ["animations", "geo", "bbmodel", "textures"].contains(&folder);
        (!name.split_once('/').is_some_and(is_asset)).then(|| format!("{namespace}:{name}"))
    }

    /// Its base geometry, if it has one that loaded.
    pub fn geometry(&self) -> Option<&Geometry> {
        self.0.base.as_ref().map(|base| &base.geometry)
    }

    /// Its life stages, each with its geometry. One that has none of its own keeps the base geometry.
    pub fn stages(&self) -> impl ExactSizeIterator<Item = (&str, &Geometry)> + Clone {
        self.0.stages.iter().map(|(name, model)| (&**name, &model.geometry))
    }

    /// The path of its `texture` in the pack, if it names one.
    pub fn texture(&self) -> Option<&str> {
        self.0.appearance.texture.as_deref()
    }

    /// The path of its `emissive` texture, which is a second draw, unlit and blended.
    pub fn emissive(&self) -> Option<&str> {
        self.0.appearance.emissive.as_deref()
    }

    /// What its texture is multiplied by. [`Worn::tint`](super::Worn::tint) gives the colour.
    pub fn tint(&self) -> AttachmentTint {
        self.0.appearance.tint
    }

    /// The path of its `tint_mask`, which is the host's to apply.
    pub fn tint_mask(&self) -> Option<&str> {
        self.0.appearance.tint_mask.as_deref()
    }

    /// Whether its `render` is `translucent`, so that alpha is opacity. Otherwise it is a cutout.
    pub fn is_translucent(&self) -> bool {
        self.0.appearance.is_translucent
    }

    /// Its definition as written. `morph`, `visibility`, `physics`, `tint_blend` and `tint_strength`
    /// are the host's to read from here.
    pub fn json(&self) -> Node<'_> {
        self.0.document.root()
    }

    /// The facts that its stock conditions read, each once. A host need not work out the others.
    pub fn stock_facts(&self) -> impl Iterator<Item = StockFact<'_>> {
        self.0.stock_facts.iter().map(|(fact, _)| fact)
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
    /// The base geometry, then that of each life stage.
    pub fn geometries(&self) -> impl Iterator<Item = &Geometry> + Clone {
        let stages = self.stages.iter().map(|(_, model)| model);
        self.base.iter().chain(stages).map(|model| &model.geometry)
    }

    /// The model at a position among the [`geometries`](Self::geometries), if there is a base.
    pub fn model(&self, life_stage: usize) -> Option<&Model> {
        match life_stage.checked_sub(1) {
            None => self.base.as_ref(),
            Some(position) => self.stages.get(position).map(|(_, model)| model),
        }
    }
}
