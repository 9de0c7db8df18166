//! The doctor, which checks all of a pack's attachments.

use bedrock_anim::Clip;
use bedrock_anim::internal::Inspector;
use bedrock_controller::attachments::{Attachment, Conditions};
use bedrock_json::Diagnostics;

use super::queries::QueryInspector;
use crate::codes;
use crate::findings::distinct;
use crate::pack::Pack;

impl Pack {
    /// All that is wrong with the attachments, each finding labelled with an attachment's id. The
    /// [warnings](Conditions::warnings) of `conditions` come first.
    pub fn doctor(&self, conditions: &Conditions) -> Diagnostics {
        let inspector = QueryInspector::new(self.queries().clone());
        let mut findings = conditions.warnings().clone();
        for id in self.attachment_ids() {
            let attachment = self.load_attachment(&id, conditions, &mut findings);
            let clips = attachment.iter().flat_map(Attachment::clips);
            let unknown = distinct(clips.flat_map(|clip| unknown_queries(clip, &inspector)));
            findings.extend(unknown.into_iter().map(|found| found.with_definition(&id)));
        }
        findings
    }
}

fn unknown_queries(clip: &Clip, inspector: &QueryInspector) -> Diagnostics {
    let values = clip.expressions().map(|snippet| (snippet.expression(), snippet.place()));
    let scripts = clip.scripts().filter_map(|script| Some((script.expression()?, clip.place())));
    let mut found = Diagnostics::new();
    for (expression, place) in values.chain(scripts) {
        // Spans count in the parsed text, which for a script or a negated value is not the file's.
        let is_verbatim = place.text().trim_matches('"') == expression.text();
        inspector.inspect(
            expression,
            &|span| if is_verbatim { place.within_string(span) } else { place.clone() },
            &mut found,
        );
    }
    found.into_iter().filter(|finding| finding.code() == codes::UNKNOWN_QUERY).collect()
}
