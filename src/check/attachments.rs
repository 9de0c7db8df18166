//! The doctor, which checks all of a pack's attachments.

use std::sync::Arc;

use bedrock_anim::internal::ReadOptions;
use bedrock_controller::attachments::Conditions;
use bedrock_json::Diagnostics;

use super::expressions::ExpressionInspector;
use crate::codes::NOT_IN_GAME;
use crate::pack::Pack;

impl Pack {
    /// All that is wrong with the attachments and their points, each diagnostic labelled with the id
    /// of one. The [warnings](Conditions::warnings) of `conditions` come first.
    #[doc(alias = "check", alias = "lint", alias = "validate")]
    pub fn doctor(&self, conditions: &Conditions) -> Diagnostics {
        let inspector = Arc::new(ExpressionInspector::new(self.queries().clone(), self.rules()));
        let options = ReadOptions { inspector: Some(inspector), ..self.options().reading.clone() };
        let mut diagnostics = conditions.warnings().clone();
        let points = self.attachment_points(&mut diagnostics);
        let has_image = |path: &str| self.find_texture(path, &mut |_| {}).is_some();
        let ids = self.attachment_ids();
        let ids = ids.iter().map(String::as_str);
        self.load_attachments(ids, &options, conditions, &mut diagnostics, |attachment, own| {
            own.extend(attachment.doctor(&points, has_image));
        });
        // Attachments are for mods, and never meet the game's own rules.
        diagnostics.into_iter().filter(|diagnostic| diagnostic.code() != NOT_IN_GAME).collect()
    }
}
