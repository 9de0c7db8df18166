//! What a picture supplies in place of a behaviour pack.

use super::Pack;
use crate::{Dyes, Instance, vanilla};

impl Pack {
    /// Gives one of Mojang's mobs the usual look that its behaviour pack would: a tropical fish its
    /// dyes, and a trader llama its decor. An experience orb is turned to the front. Dyes that are
    /// not white and queries that are not 0 stay as they are.
    pub fn set_preview_defaults(&self, instance: &mut Instance) {
        if !self.0.options.knows_vanilla {
            return;
        }
        let rig = instance.rig().clone();
        if let Some(dyes) = vanilla::preview_dyes(rig.identifier())
            && instance.frame().dyes() == Dyes::default()
        {
            instance.set_dyes(dyes);
        }
        for (name, value) in vanilla::preview_queries(rig.identifier()) {
            if instance.frame().get(name).is_none_or(|given| given.to_number() == 0.0) {
                // Only a host that has given the query another type can make this fail.
                _ = instance.set_named(name, value);
            }
        }
    }
}
