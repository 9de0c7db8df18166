//! Loading and checking packs.

use std::collections::HashSet;

use blockrig::{Checker, ClientEntity, PackBuilder, Scenario};
use blockrig_js_convert::Rules;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::diagnostic::{self, Diagnostic, Result};
use crate::rig::Rig;
use crate::{files, plain};

/// How to load a pack.
#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct PackOptions {
    /// What diagnostics call its folder or archive.
    name: String,
    /// The packs beneath it, lowest first.
    #[tsify(type = "readonly Pack[]")]
    bases: Vec<BaseHandle>,
    /// The folder of a subpack that its manifest lists.
    subpack: Option<String>,
    /// The default follows the files: `bedrockPack` if they have a manifest, and else `mod`.
    rules: Option<Rules>,
    /// Foreign Molang namespaces, such as `ysm`.
    namespaces: Vec<String>,
    /// Multiplies the limits on its size, for a pack that is trusted and very large.
    scale_limits: Option<usize>,
}

#[derive(Deserialize)]
struct BaseHandle(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

#[wasm_bindgen]
extern "C" {
    type BorrowedPack;

    /// Taking a `Pack` out of an array would use it up, so a clone is taken.
    #[wasm_bindgen(method, catch, js_name = clone)]
    fn share(this: &BorrowedPack) -> std::result::Result<Pack, JsValue>;
}

fn prepare(
    source: &JsValue,
    options: Option<Ts<PackOptions>>,
) -> Result<(PackBuilder, blockrig::Files, Vec<blockrig::Pack>)> {
    let options = plain::options(options)?;
    let mut builder = blockrig::Pack::builder().scale_limits(options.scale_limits.unwrap_or(1));
    let share =
        |BaseHandle(base): &BaseHandle| Ok(base.unchecked_ref::<BorrowedPack>().share()?.inner);
    let bases = options.bases.iter().map(share).collect::<Result<Vec<_>>>()?;
    builder = bases.iter().fold(builder, PackBuilder::base);
    for namespace in &options.namespaces {
        builder = builder.namespace(namespace)?;
    }
    if let Some(folder) = &options.subpack {
        builder = builder.subpack(folder);
    }
    if let Some(rules) = options.rules {
        builder = builder.rules(rules.into());
    }
    let files = files::read(source, &options.name)?;
    files.require_pack()?;
    Ok((builder, files, bases))
}

/// Finds every problem in the packs among some files, as `blockrig check` does.
#[wasm_bindgen]
pub fn check(
    #[wasm_bindgen(unchecked_param_type = "PackSource")] source: &JsValue,
    options: Option<Ts<PackOptions>>,
) -> Result<Vec<Ts<Diagnostic>>> {
    let (builder, files, _) = prepare(source, options)?;
    diagnostic::list(&Checker::new(builder).check(&files))
}

/// Something that a pack can play.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EntityInfo {
    identifier: String,
    kind: EntityKind,
    /// Whether it is the pack's own, and not a base's.
    is_own: bool,
}

/// A project is a `.bbmodel` file, and a mod's model is an entity.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum EntityKind {
    Entity,
    Attachable,
    Project,
}

impl EntityKind {
    fn of(entity: &ClientEntity) -> Self {
        let file = entity.place().source().name().to_ascii_lowercase();
        match entity.kind() {
            blockrig::EntityKind::Attachable => Self::Attachable,
            _ if file.ends_with(".bbmodel") => Self::Project,
            _ => Self::Entity,
        }
    }
}

/// How to link a rig.
#[derive(Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct RigOptions {
    /// Clips or controllers to play in place of `scripts.animate`, by their short or full names.
    animate: Vec<String>,
}

/// A loaded pack, on top of its bases. It never changes.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Pack {
    pub(crate) inner: blockrig::Pack,
    bases: Vec<blockrig::Pack>,
}

#[wasm_bindgen]
impl Pack {
    /// Loads a pack. It throws only if there is no pack at all: what is wrong in one is in `diagnostics`.
    pub fn load(
        #[wasm_bindgen(unchecked_param_type = "PackSource")] source: &JsValue,
        options: Option<Ts<PackOptions>>,
    ) -> Result<Self> {
        let (builder, files, bases) = prepare(source, options)?;
        Ok(Self { inner: builder.load(files), bases })
    }

    /// Its entities, projects and attachables, with those of its bases.
    pub fn entities(&self) -> Result<Vec<Ts<EntityInfo>>> {
        // A pack shares the definitions that it has from its bases.
        let of_bases: HashSet<_> =
            self.bases.iter().flat_map(playables).map(std::ptr::from_ref).collect();
        plain::array(playables(&self.inner).map(|entity| EntityInfo {
            identifier: entity.identifier().into(),
            kind: EntityKind::of(entity),
            is_own: !of_bases.contains(&std::ptr::from_ref(entity)),
        }))
    }

    /// The rig of an entity, or else of an attachable. With no identifier, the pack must have just one.
    pub fn rig(&self, identifier: Option<String>, options: Option<Ts<RigOptions>>) -> Result<Rig> {
        let options = plain::options(options)?;
        let mut choice = Scenario::default();
        if let Some(identifier) = &identifier {
            choice = choice.with_entity(identifier);
        }
        for name in &options.animate {
            choice = choice.with_animation(name);
        }
        Ok(Rig(choice.rig(&self.inner)?))
    }

    /// The behaviour packs that were loaded with it, as a pack of their own.
    pub fn server(&self) -> Option<Self> {
        let bases = self.bases.iter().filter_map(|base| base.server().cloned()).collect();
        Some(Self { inner: self.inner.server()?.clone(), bases })
    }

    /// What reading its own files found. Each error among them has dropped a definition or a file.
    /// `check` finds these and more.
    pub fn diagnostics(&self) -> Result<Vec<Ts<Diagnostic>>> {
        diagnostic::list(self.inner.file_diagnostics())
    }

    /// Another handle to the same pack, to be disposed of by itself.
    #[wasm_bindgen(js_name = clone)]
    pub fn share(&self) -> Self {
        self.clone()
    }
}

fn playables(pack: &blockrig::Pack) -> impl Iterator<Item = &ClientEntity> {
    pack.entities().chain(pack.attachables())
}
