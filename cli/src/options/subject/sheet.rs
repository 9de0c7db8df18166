//! All of a pack's own entities, as one picture.

use std::path::Path;

use blockrig::codes::BAD_ARGUMENT;
use blockrig::{ClientEntity, Diagnostic, Severity};
use blockrig_preview::{ContactSheet, Renderer, View};
use indicatif::ProgressBar;

use super::{Extent, SubjectArgs, misplaced};
use crate::output::file::{progress_bar, refuse_overwriting};
use crate::output::report::Reporter;
use crate::output::sorted;

impl SubjectArgs {
    /// Plays each entity, and draws its last frame. One that cannot be played keeps an empty cell.
    pub fn contact_sheet(
        &self,
        view: &View,
        output: &Path,
        reporter: &mut Reporter,
    ) -> Result<ContactSheet, Diagnostic> {
        if self.file().is_some() {
            return Err(misplaced("--all", "a pack"));
        }
        refuse_overwriting(output, self.named_inputs())?;
        let (pack, scenario) = self.open(Extent::Moment)?;
        let identifiers = sorted(pack.own_entities().map(ClientEntity::identifier));
        if identifiers.is_empty() {
            return Err(Diagnostic::new(BAD_ARGUMENT, "the pack has no entity of its own"));
        }
        let mut sheet = ContactSheet::new(identifiers.len(), view)?;
        let progress = progress_bar("Drawing", identifiers.len());
        // An error may have dropped an entity, which would otherwise be missing in silence.
        let mut gathered = Reporter::gathering();
        gathered.report(pack.file_diagnostics().errors());
        for identifier in progress.wrap_iter(identifiers.into_iter()) {
            let scenario = scenario.clone().with_entity(identifier);
            let hidden = ProgressBar::hidden();
            match self.record_entity(
                (&pack, &scenario),
                Extent::Moment,
                output,
                &hidden,
                &mut gathered,
            ) {
                Ok(recording) => {
                    gathered.report(recording.diagnostics());
                    sheet.add(identifier, Renderer::new(&recording, view)?.picture(0).as_ref())?;
                }
                // The call is wrong for every entity, or would overwrite an input.
                Err(error) if error.code() == BAD_ARGUMENT => return Err(error),
                Err(error) => {
                    // One clip is seldom every entity's.
                    let severity =
                        if error.place().is_none() { Severity::Warning } else { Severity::Error };
                    gathered.report([&error.with_severity(severity).with_definition(identifier)]);
                    sheet.add(identifier, None)?;
                }
            }
        }
        progress.finish_and_clear();
        reporter.report(gathered.gathered());
        Ok(sheet)
    }
}
