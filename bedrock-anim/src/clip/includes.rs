//! The clips that GeckoLib and AzureLib files include from one another.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics, NameMap, Node, Place, quoted};

use super::Clip;
use crate::codes::BAD_INCLUDE;

/// The most files that a clip may be passed through by `includes`.
const MAX_INCLUDE_DEPTH: usize = 64;
/// No file system has longer paths, and the id is looked up once for each clip.
const MAX_ID_BYTES: usize = 4096;

/// A clip that a file includes from another.
#[derive(Clone, Debug)]
pub struct Inclusion {
    /// Where the clip is named.
    place: Place,
    from: Arc<FileReference>,
}

#[derive(Debug)]
struct FileReference {
    id: String,
    place: Place,
}

/// What the file that an [`Inclusion`] names has under the clip's name.
#[derive(Debug)]
pub struct IncludedFrom {
    /// The same for every way of naming the file, so that a circle can be told.
    pub file: String,
    /// Its own clip of that name.
    pub clip: Option<Clip>,
    /// Where it includes that clip from in turn.
    pub inclusion: Option<Inclusion>,
}

impl Inclusion {
    /// The `includes` of an animation file, by the clip's name. The first of a name wins.
    pub fn read_all(root: Node<'_>, diagnostics: &mut Diagnostics) -> NameMap<Self> {
        let mut all = NameMap::new();
        if let Some(list) = root.get("includes").filter(|list| !list.is_null()) {
            for entry in diagnostics.ok(list.array()).into_iter().flatten() {
                diagnostics.ok(Self::read_entry(entry, &mut all));
            }
        }
        all
    }

    /// Reads `{"file_id": .., "animations": [..]}`.
    fn read_entry(entry: Node<'_>, all: &mut NameMap<Self>) -> Result<(), Diagnostic> {
        let id = entry.require("file_id")?;
        if id.str()?.len() > MAX_ID_BYTES {
            return Err(id.expected("a file, such as \"mymod:animations/bat.animation.json\""));
        }
        let from = Arc::new(FileReference { id: id.str()?.to_owned(), place: id.place() });
        for name in entry.require("animations")?.array()? {
            all.get_or_insert_with(name.str()?, || Self {
                place: name.place(),
                from: from.clone(),
            });
        }
        Ok(())
    }

    /// Goes from file to file until one defines the clip `name`, which `own_file` includes.
    /// `look_in` is given a `file_id`, and gives `None` if there is no such file.
    pub fn follow(
        &self,
        own_file: &str,
        name: &str,
        mut look_in: impl FnMut(&str) -> Option<IncludedFrom>,
    ) -> Result<Clip, Diagnostic> {
        let mut visited = vec![own_file.to_owned()];
        let mut current = self.clone();
        let name = || quoted(name);
        while visited.len() <= MAX_INCLUDE_DEPTH {
            let file = || quoted(&current.from.id);
            let Some(answer) = look_in(&current.from.id) else {
                let message =
                    format!("{} is included from {}, which is not loaded", name(), file());
                return Err(current.from.place.diagnostic(BAD_INCLUDE, message));
            };
            if let Some(clip) = answer.clip {
                return Ok(clip);
            }
            if visited.iter().any(|earlier| earlier.eq_ignore_ascii_case(&answer.file)) {
                let message = format!("{} is included in a circle through {}", name(), file());
                return Err(self.place.diagnostic(BAD_INCLUDE, message));
            }
            current = answer.inclusion.ok_or_else(|| {
                let message = format!("{} has no animation {} to include", file(), name());
                current.place.diagnostic(BAD_INCLUDE, message)
            })?;
            visited.push(answer.file);
        }
        let message = format!("{} is included through more than {MAX_INCLUDE_DEPTH} files", name());
        Err(self.place.diagnostic(bedrock_json::codes::LIMIT, message))
    }
}
