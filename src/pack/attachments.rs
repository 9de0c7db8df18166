//! A pack's attachments.

use std::cell::RefCell;

use bedrock_controller::attachments::{Attachment, Conditions};
use bedrock_json::{Diagnostic, Diagnostics, Source};

use super::Pack;
use crate::files::Files;
use crate::names::not_found;

impl Pack {
    /// The ids of the attachments, such as `fox:tail`, with those of the bases, in order.
    pub fn attachment_ids(&self) -> Vec<String> {
        let mut ids: Vec<_> = self.files().paths().filter_map(Attachment::id_at).collect();
        ids.extend(self.0.options.bases.iter().flat_map(Self::attachment_ids));
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Loads an attachment, each of whose files comes from the highest pack that has it.
    ///
    /// It fails if there is none of that id, or its definition cannot be read. Any other fault costs
    /// only an entry or a geometry, and is in [`Attachment::diagnostics`].
    pub fn attachment(&self, id: &str, conditions: &Conditions) -> Result<Attachment, Diagnostic> {
        let (ids, mut findings) = (self.attachment_ids(), Diagnostics::new());
        let is_known = ids.iter().any(|known| known.eq_ignore_ascii_case(id));
        let loaded = is_known.then(|| self.load_attachment(id, conditions, &mut findings));
        loaded.flatten().ok_or_else(|| {
            let cause = findings.errors().next().cloned();
            cause.unwrap_or_else(|| not_found("attachment", id, ids.iter().map(String::as_str)))
        })
    }

    pub(crate) fn load_attachment(
        &self,
        id: &str,
        conditions: &Conditions,
        findings: &mut Diagnostics,
    ) -> Option<Attachment> {
        let (unreadable, mut found) = (RefCell::new(Diagnostics::new()), Diagnostics::new());
        let read = |path: &str| {
            let source = self.highest_with(path)?.source(path);
            // A file that cannot be read is still there, so no project may answer for it.
            let source =
                unreadable.borrow_mut().ok(source.map_err(|error| error.with_definition(id)));
            Some(source.unwrap_or_else(|| Source::new(path, "")))
        };
        let attachment = Attachment::load(
            id,
            &read,
            conditions,
            &self.0.options.reading.environment,
            &mut found,
        );
        findings.extend(unreadable.into_inner().into_iter().chain(found));
        attachment
    }

    fn highest_with(&self, path: &str) -> Option<&Files> {
        let own = Some(self.files()).filter(|files| files.contains(path));
        own.or_else(|| self.0.options.bases.iter().rev().find_map(|base| base.highest_with(path)))
    }
}
