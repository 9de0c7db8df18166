//! The attachments that a creature wears.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use blockrig::attachments::Conditions;
use blockrig::{Diagnostic, Mount, Pack, Rig};

use crate::{PackAsset, report};

/// Its clones share the rig that it links.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outfit {
    worn: Vec<(Box<str>, Vec<Mount>)>,
    conditions: Conditions,
    linked: Arc<Mutex<Option<Linked>>>,
}

#[derive(Debug)]
struct Linked {
    pack: Weak<Pack>,
    rig: Result<Rig, Diagnostic>,
}

impl Outfit {
    pub fn wearing(mut self, id: &str, mounts: Vec<Mount>) -> Self {
        self.worn.push((id.into(), mounts));
        Self { linked: Arc::default(), ..self }
    }

    pub fn with_conditions(self, conditions: Conditions) -> Self {
        Self { conditions, linked: Arc::default(), ..self }
    }

    /// The rig of an entity that wears it.
    pub fn rig(&self, pack: &PackAsset, identifier: &str) -> Result<Rig, Diagnostic> {
        if self.worn.is_empty() {
            return pack.rig(identifier);
        }
        let mut linked = self.linked.lock().unwrap_or_else(PoisonError::into_inner);
        linked.take_if(|known| known.pack.as_ptr() != Arc::as_ptr(&pack.0));
        let link = || Linked { pack: Arc::downgrade(&pack.0), rig: self.link(pack, identifier) };
        linked.get_or_insert_with(link).rig.clone()
    }

    /// An attachment that does not load is logged, and the rest are worn.
    fn link(&self, pack: &Pack, identifier: &str) -> Result<Rig, Diagnostic> {
        let mut builder = pack.rig_builder(identifier)?;
        for (id, mounts) in &self.worn {
            match pack.attachment(id, &self.conditions) {
                Ok(attachment) => {
                    attachment.diagnostics().iter().for_each(report::log);
                    builder = builder.wear(&attachment, mounts.iter().cloned());
                }
                Err(error) => report::log(&error),
            }
        }
        builder.build()
    }
}
