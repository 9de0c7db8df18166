//! The doctor, which checks all of a pack's attachments.

use std::sync::Arc;

use bedrock_anim::internal::ReadOptions;
use bedrock_controller::attachments::Conditions;
use bedrock_json::Diagnostics;

use super::expressions::ExpressionInspector;
use crate::codes::NOT_IN_GAME;
use crate::pack::Pack;

impl Pack {
    /// All that is wrong with the attachments, each diagnostic labelled with an attachment's id. The
    /// [warnings](Conditions::warnings) of `conditions` come first.
    #[doc(alias = "check", alias = "lint", alias = "validate")]
    pub fn doctor(&self, conditions: &Conditions) -> Diagnostics {
        let inspector = Arc::new(ExpressionInspector::new(self.queries().clone(), self.rules()));
        let options = ReadOptions { inspector: Some(inspector), ..self.options().reading.clone() };
        let mut diagnostics = conditions.warnings().clone();
        let ids = self.attachment_ids();
        self.load_attachments(
            ids.iter().map(String::as_str),
            &options,
            conditions,
            &mut diagnostics,
        );
        // Attachments are for mods, and never meet the game's own rules.
        diagnostics.into_iter().filter(|diagnostic| diagnostic.code() != NOT_IN_GAME).collect()
    }
}
