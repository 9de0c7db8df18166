//! The attachments that a creature wears.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use blockrig::attachments::Conditions;
use blockrig::attachments::codes::MISSING_POINT;
use blockrig::{Diagnostic, Diagnostics, Mount, Pack, Rig};

use crate::{PackAsset, report};

/// Its clones share the rig that it links.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outfit {
    worn: Vec<(Box<str>, Place)>,
    conditions: Conditions,
    linked: Arc<Mutex<Option<Linked>>>,
}

/// Where an attachment is worn.
#[derive(Clone, Debug)]
pub(crate) enum Place {
    Mounts(Vec<Mount>),
    /// Where its definition says.
    Target,
}

#[derive(Debug)]
struct Linked {
    pack: Weak<Pack>,
    rig: Result<Rig, Diagnostic>,
}

impl Outfit {
    pub fn wearing(mut self, id: &str, place: Place) -> Self {
        self.worn.push((id.into(), place));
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

    /// An attachment that does not load, or has nowhere to go, is logged, and the rest are worn.
    fn link(&self, pack: &Pack, identifier: &str) -> Result<Rig, Diagnostic> {
        let mut builder = pack.rig_builder(identifier)?;
        let (mut points, mut diagnostics) = (None, Diagnostics::new());
        for (id, place) in &self.worn {
            let Some(attachment) = diagnostics.ok(pack.attachment(id, &self.conditions)) else {
                continue;
            };
            diagnostics.extend(attachment.diagnostics().clone());
            match place {
                Place::Mounts(mounts) => builder = builder.wear(&attachment, mounts.clone()),
                Place::Target => {
                    let points =
                        points.get_or_insert_with(|| pack.attachment_points(&mut diagnostics));
                    let mounts = attachment.mounts(points, Some(identifier));
                    if mounts.is_empty() {
                        let message = format!("no point of `{identifier}` has the tag of `{id}`");
                        diagnostics.push(Diagnostic::new(MISSING_POINT, message));
                    } else {
                        builder = builder.wear(&attachment, mounts);
                    }
                }
            }
        }
        diagnostics.iter().for_each(report::log);
        builder.build()
    }
}
