//! The clips that GeckoLib and AzureLib files borrow from one another.

use std::sync::Arc;

use bedrock_anim::Clip;
use bedrock_json::{Diagnostic, Diagnostics, NameMap, Node, Place, quoted};

use crate::codes;
use crate::files::layout::file_ids;

/// The most files that a clip may be passed through by `includes`.
const MAX_INCLUDE_DEPTH: usize = 64;

/// The clips of each animation file, by the file's id.
pub(crate) type ClipFiles = NameMap<NameMap<Clip>>;

/// The clips that files borrow, by the borrower's id and the clip's name.
#[derive(Debug, Default)]
pub(crate) struct Includes(NameMap<NameMap<Inclusion>>);

#[derive(Debug)]
struct Inclusion {
    /// Where the clip is named.
    place: Place,
    lender: Arc<Lender>,
}

#[derive(Debug)]
struct Lender {
    file: String,
    place: Place,
}

impl Includes {
    /// Notes what an animation file borrows.
    pub fn read(&mut self, file: &str, root: Node<'_>, diagnostics: &mut Diagnostics) {
        let Some(list) = root.get("includes").filter(|list| !list.is_null()) else { return };
        let borrowed = self.0.get_or_insert_with(file, NameMap::new);
        for entry in diagnostics.ok(list.array()).into_iter().flatten() {
            diagnostics.ok(read_entry(entry, borrowed));
        }
    }

    /// Gives the `own` files the clips that they borrow, from each other or from the `bases`.
    pub fn resolve(
        &self,
        own: &mut ClipFiles,
        bases: &[&ClipFiles],
        diagnostics: &mut Diagnostics,
    ) {
        let layers: Vec<_> = [&*own].into_iter().chain(bases.iter().rev().copied()).collect();
        let mut found = Vec::new();
        for (file, borrowed) in self.0.iter() {
            let is_own = |name| own.get(file).is_some_and(|clips| clips.contains(name));
            for (name, inclusion) in borrowed.iter().filter(|&(name, _)| !is_own(name)) {
                let clip = diagnostics.ok(self.follow(file, name, inclusion, &layers));
                found.extend(clip.map(|clip| (file, name, clip.clone())));
            }
        }
        for (file, name, clip) in found {
            own.get_or_insert_with(file, NameMap::new).insert(name, clip);
        }
    }

    /// Goes from lender to lender until one defines the clip. `layers` has the highest pack first.
    fn follow<'a>(
        &self,
        borrower: &str,
        name: &str,
        first: &Inclusion,
        layers: &[&'a ClipFiles],
    ) -> Result<&'a Clip, Diagnostic> {
        let (mut visited, mut inclusion) = (vec![borrower.to_owned()], first);
        while visited.len() <= MAX_INCLUDE_DEPTH {
            let Lender { file, place } = &*inclusion.lender;
            let ids = file_ids(file);
            let mut candidates =
                layers.iter().flat_map(|layer| ids.iter().map(move |id| (layer, id)));
            let Some((id, clips)) = candidates.find_map(|(layer, id)| Some((id, layer.get(id)?)))
            else {
                let message = format!(
                    "{} is included from {}, which is not loaded",
                    quoted(name),
                    quoted(file)
                );
                return Err(place.diagnostic(codes::BAD_INCLUDE, message));
            };
            if let Some(clip) = clips.get(name) {
                return Ok(clip);
            }
            if visited.iter().any(|earlier| earlier.eq_ignore_ascii_case(id)) {
                let message =
                    format!("{} is included in a circle through {}", quoted(name), quoted(file));
                return Err(first.place.diagnostic(codes::BAD_INCLUDE, message));
            }
            inclusion =
                self.0.get(id).and_then(|borrowed| borrowed.get(name)).ok_or_else(|| {
                    let message =
                        format!("{} has no animation {} to include", quoted(file), quoted(name));
                    inclusion.place.diagnostic(codes::BAD_INCLUDE, message)
                })?;
            visited.push(id.clone());
        }
        let message =
            format!("{} is included through more than {MAX_INCLUDE_DEPTH} files", quoted(name));
        Err(first.place.diagnostic(bedrock_json::codes::LIMIT, message))
    }
}

/// Reads `{"file_id": .., "animations": [..]}`. The first inclusion of a name wins.
fn read_entry(entry: Node<'_>, borrowed: &mut NameMap<Inclusion>) -> Result<(), Diagnostic> {
    /// No file system has longer paths, and the id is looked up once for each clip.
    const MAX_ID_BYTES: usize = 4096;
    let id = entry.require("file_id")?;
    if id.str()?.len() > MAX_ID_BYTES {
        return Err(id.expected("a file, such as \"mymod:animations/bat.animation.json\""));
    }
    let lender = Arc::new(Lender { file: id.str()?.to_owned(), place: id.place() });
    for name in entry.require("animations")?.array()? {
        let inclusion = || Inclusion { place: name.place(), lender: lender.clone() };
        borrowed.get_or_insert_with(name.str()?, inclusion);
    }
    Ok(())
}
