//! Rigs, and what they say about their entities.

use blockrig::Geometry;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::controllers::ControllerInfo;
use crate::diagnostic::{self, Diagnostic, Result};
use crate::inputs::{self, InputInfo};
use crate::instance::Instance;
use crate::plain;

/// A clip that an entity has a name for.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ClipInfo {
    name: String,
    full_name: String,
    /// In seconds. At 0 it has no end.
    length: f32,
}

/// The bones of a model, in the order of its matrices.
#[derive(Serialize, Tsify)]
pub struct GeometryInfo {
    identifier: String,
    bones: Vec<BoneInfo>,
}

#[derive(Serialize, Tsify)]
pub struct BoneInfo {
    name: String,
    /// The position of its parent, which comes before it.
    parent: Option<usize>,
}

impl From<&Geometry> for GeometryInfo {
    fn from(geometry: &Geometry) -> Self {
        let bones = geometry.bones().iter().map(|bone| BoneInfo {
            name: bone.name().into(),
            parent: bone.parent().map(|parent| parent.index()),
        });
        Self { identifier: geometry.identifier().into(), bones: bones.collect() }
    }
}

/// An entity with all its clips, controllers and scripts compiled. Its instances share it.
#[wasm_bindgen]
pub struct Rig(pub(crate) blockrig::Rig);

#[wasm_bindgen]
impl Rig {
    /// Its entity's identifier.
    #[wasm_bindgen(getter)]
    pub fn identifier(&self) -> String {
        self.0.identifier().into()
    }

    /// A new instance, with seed 0. Its first update is at time 0.
    pub fn spawn(&self) -> Instance {
        self.0.spawn().into()
    }

    /// The clips that it has names for.
    pub fn clips(&self) -> Result<Vec<Ts<ClipInfo>>> {
        plain::array(self.0.animations().filter_map(|(name, full_name)| {
            let length = self.0.clip(name).ok()?.length();
            Some(ClipInfo { name: name.into(), full_name: full_name.into(), length })
        }))
    }

    /// The animation controllers that it can reach.
    pub fn controllers(&self) -> Result<Vec<Ts<ControllerInfo>>> {
        plain::array(self.0.controllers().map(ControllerInfo::from))
    }

    /// The geometries that it can draw, the default one first.
    pub fn geometries(&self) -> Result<Vec<Ts<GeometryInfo>>> {
        plain::array(self.0.geometries().map(GeometryInfo::from))
    }

    /// What it wants from its host: the queries, variables and properties that its Molang reads.
    pub fn inputs(&self) -> Result<Vec<Ts<InputInfo>>> {
        plain::array(inputs::of(&self.0))
    }

    /// What does not resolve in it, and the errors that dropped definitions which it names.
    pub fn diagnostics(&self) -> Result<Vec<Ts<Diagnostic>>> {
        diagnostic::list(self.0.diagnostics())
    }

    /// What its instances have met so far while playing, such as an unknown query.
    pub fn warnings(&self) -> Result<Vec<Ts<Diagnostic>>> {
        diagnostic::list(&self.0.warnings())
    }
}
