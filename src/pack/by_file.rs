//! Clips and geometry by the file that they are in, which is how GeckoLib and AzureLib ask for them.

use bedrock_anim::Clip;
use bedrock_json::{Diagnostic, NameMap};

use super::Pack;
use crate::files::layout::file_ids;
use crate::names::not_found;

impl Pack {
    /// The clips of one animation file, such as `mymod:animations/bat.animation.json`, with those
    /// that it `includes`. Names may repeat from file to file, and [`clip`](Self::clip) then has
    /// only the last.
    ///
    /// It fails if there is no such file, or with the error that dropped it.
    pub fn clips_in(&self, file: &str) -> Result<&NameMap<Clip>, Diagnostic> {
        self.clip_file(file).ok_or_else(|| {
            let cause = self.file_error(file);
            cause.unwrap_or_else(|| not_found("animation file", file, self.clip_files()))
        })
    }

    pub(super) fn clip_file(&self, file: &str) -> Option<&NameMap<Clip>> {
        file_ids(file).iter().find_map(|id| self.definitions().clip_files.get(id))
    }

    /// The animation files that [`clips_in`](Self::clips_in) takes, with those of the bases.
    pub fn clip_files(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.definitions().clip_files.names()
    }

    /// The name under which a geometry is kept, given its identifier or its file.
    pub(super) fn geometry_name(&self, name: &str) -> String {
        let is_known = |id: &String| self.definitions().geometries.contains(id);
        [name.to_owned()].into_iter().chain(file_ids(name)).find(is_known).unwrap_or(name.into())
    }

    /// The first error in a file.
    pub(super) fn file_error(&self, file: &str) -> Option<Diagnostic> {
        file_ids(file).iter().find_map(|id| self.definitions().file_errors.get(id)).cloned()
    }
}
