//! The rigs of a pack, each linked when it is first asked for.

use std::sync::{Arc, OnceLock};

use bedrock_json::{Diagnostic, NameMap};

use super::{Compiled, Extras, Resources, Rig};
use crate::definitions::{ClientEntity, EntityKind};

/// The rigs of one kind of entity.
pub(crate) struct RigCache {
    kind: EntityKind,
    resources: Arc<Resources>,
    rigs: NameMap<OnceLock<Result<Rig, Diagnostic>>>,
    /// What its rigs can hold and wear. An attachable holds nothing, so no rig keeps itself alive.
    attachables: Option<Arc<RigCache>>,
}

impl RigCache {
    /// One for each of [`EntityKind::ALL`].
    pub fn of_each_kind(resources: &Arc<Resources>) -> [Arc<Self>; 2] {
        let new = |kind, attachables| {
            let names = resources.definitions.of_kind(kind).names();
            let rigs = names.map(|name| (name, OnceLock::new())).collect();
            Arc::new(Self { kind, resources: resources.clone(), rigs, attachables })
        };
        let attachables = new(EntityKind::Attachable, None);
        [new(EntityKind::Entity, Some(attachables.clone())), attachables]
    }

    /// The rig of an entity's file. It is kept, unless another file has replaced that one.
    pub fn get(&self, entity: &Arc<ClientEntity>) -> Result<Rig, Diagnostic> {
        let link = || self.link(entity, &Extras::default());
        let chosen = self.resources.definitions.of_kind(self.kind).get(entity.identifier());
        match self.rigs.get(entity.identifier()) {
            Some(rig) if chosen.is_some_and(|chosen| Arc::ptr_eq(chosen, entity)) => {
                rig.get_or_init(link).clone()
            }
            _ => link(),
        }
    }

    /// A new rig, which is not kept.
    pub fn link(&self, entity: &Arc<ClientEntity>, extras: &Extras) -> Result<Rig, Diagnostic> {
        let compiled = Compiled::link(entity, extras, &self.resources)?;
        Ok(Rig(Arc::new(Compiled { attachables: self.attachables.clone(), ..compiled })))
    }
}
