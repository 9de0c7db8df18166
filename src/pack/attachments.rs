//! A pack's attachments and their points.

use std::cell::Cell;

use bedrock_anim::Clip;
use bedrock_anim::internal::ReadOptions;
use bedrock_controller::attachments::{Attachment, Conditions, Points};
use bedrock_controller::internal::{AttachmentFiles, AttachmentReader};
use bedrock_json::{Diagnostic, Diagnostics, NameMap, Node, Source};

use super::Pack;
use crate::files::Files;
use crate::names::not_found;

impl Pack {
    /// The ids of the attachments, such as `fox:tail`, with those of the bases, in order.
    pub fn attachment_ids(&self) -> Vec<String> {
        self.ids(Attachment::id_at)
    }

    /// The built-in points and those of the pack and its bases, for [`Attachment::mounts`]. Each call
    /// reads their files, whose faults go to `diagnostics`.
    pub fn attachment_points(&self, diagnostics: &mut Diagnostics) -> Points {
        let (ids, files) = (self.ids(Points::id_at), StackedFiles::of(self));
        let mut reader = AttachmentReader::new(&files, &self.0.options.reading);
        let mut points = Points::new();
        for id in &ids {
            files.charge(id, diagnostics, |own| reader.read_point(id, &mut points, own));
        }
        points
    }

    /// Loads an attachment, each of whose files comes from the highest pack that has it.
    ///
    /// It fails if there is none of that id, or its definition cannot be read. Any other fault costs
    /// only an entry or a geometry, and is in [`Attachment::diagnostics`].
    pub fn attachment(&self, id: &str, conditions: &Conditions) -> Result<Attachment, Diagnostic> {
        let ids = self.attachment_ids();
        let mut diagnostics = Diagnostics::new();
        let is_known = ids.iter().any(|known| known.eq_ignore_ascii_case(id));
        let options = &self.0.options.reading;
        let mut loaded = None;
        let keep = |attachment, _: &mut Diagnostics| loaded = Some(attachment);
        self.load_attachments(is_known.then_some(id), options, conditions, &mut diagnostics, keep);
        loaded.ok_or_else(|| {
            let cause = diagnostics.errors().next().cloned();
            cause.unwrap_or_else(|| not_found("attachment", id, ids.iter().map(String::as_str)))
        })
    }

    /// Gives `visit` each of `ids` that loads. A file that several refer to is read once.
    pub(crate) fn load_attachments<'a>(
        &'a self,
        ids: impl IntoIterator<Item = &'a str>,
        options: &ReadOptions,
        conditions: &Conditions,
        diagnostics: &mut Diagnostics,
        mut visit: impl FnMut(Attachment, &mut Diagnostics),
    ) {
        let files = StackedFiles::of(self);
        let mut reader = AttachmentReader::new(&files, options);
        for id in ids {
            files.charge(id, diagnostics, |own| {
                if let Some(attachment) = reader.read(id, conditions, own) {
                    visit(attachment, own);
                }
            });
        }
    }

    fn ids(&self, id_at: fn(&str) -> Option<String>) -> Vec<String> {
        let paths = self.stacked_files().into_iter().flat_map(Files::paths);
        let mut ids: Vec<_> = paths.filter_map(id_at).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

/// The files of a pack and its bases, as its attachments see them.
struct StackedFiles<'a> {
    pack: &'a Pack,
    /// The highest pack first.
    layers: Vec<&'a Files>,
    /// The attachment or point that is being read, which is charged for the files.
    id: Cell<&'a str>,
}

impl<'a> StackedFiles<'a> {
    fn of(pack: &'a Pack) -> Self {
        Self { pack, layers: pack.stacked_files(), id: Cell::new("") }
    }

    /// Charges `id` for the files that `read` opens, and the diagnostics that it adds.
    fn charge(
        &self,
        id: &'a str,
        diagnostics: &mut Diagnostics,
        read: impl FnOnce(&mut Diagnostics),
    ) {
        self.id.set(id);
        let before = diagnostics.len();
        read(diagnostics);
        let budgets = &self.pack.resources().budgets;
        budgets.pay_for_attachment_diagnostics(id, diagnostics.len() - before);
    }
}

impl AttachmentFiles for StackedFiles<'_> {
    fn source(&self, path: &str) -> Option<Result<Source, Diagnostic>> {
        Some(self.layers.iter().find(|files| files.contains(path))?.source(path))
    }

    fn admit(&self, root: Node<'_>) -> Result<(), Diagnostic> {
        self.pack.resources().budgets.pay_for_attachment_file(self.id.get(), root)
    }

    fn other_clips(&self, file_id: &str) -> Option<&NameMap<Clip>> {
        self.pack.clip_file(file_id)
    }
}
