//! Resolves the `includes` of a pack's animation files.

use bedrock_anim::Clip;
use bedrock_anim::internal::{IncludedFrom, Inclusion};
use bedrock_json::{Diagnostics, NameMap, Node};

use crate::files::layout::file_ids;

/// The clips of each animation file, by the file's id.
pub(crate) type ClipFiles = NameMap<NameMap<Clip>>;

/// The clips that files include, by the file's id and the clip's name.
#[derive(Debug, Default)]
pub(crate) struct Includes(NameMap<NameMap<Inclusion>>);

impl Includes {
    /// Notes what an animation file includes.
    pub fn read(&mut self, file: &str, root: Node<'_>, diagnostics: &mut Diagnostics) {
        let included = Inclusion::read_all(root, diagnostics);
        if !included.is_empty() {
            self.0.insert(file, included);
        }
    }

    /// Gives the `own` files the clips that they include, from each other or from the `bases`.
    pub fn resolve(
        &self,
        own: &mut ClipFiles,
        bases: &[&ClipFiles],
        diagnostics: &mut Diagnostics,
    ) {
        let layers: Vec<_> = [&*own].into_iter().chain(bases.iter().rev().copied()).collect();
        let mut resolved = Vec::new();
        for (file, included) in self.0.iter() {
            let is_own = |name| own.get(file).is_some_and(|clips| clips.contains(name));
            for (name, inclusion) in included.iter().filter(|&(name, _)| !is_own(name)) {
                let clip = inclusion.follow(file, name, |id| self.look_in(id, name, &layers));
                resolved.extend(diagnostics.ok(clip).map(|clip| (file, name, clip)));
            }
        }
        for (file, name, clip) in resolved {
            own.get_or_insert_with(file, NameMap::new).insert(name, clip);
        }
    }

    /// `layers` has the highest pack first.
    fn look_in(&self, file: &str, name: &str, layers: &[&ClipFiles]) -> Option<IncludedFrom> {
        let ids = file_ids(file);
        let mut candidates = layers.iter().flat_map(|layer| ids.iter().map(move |id| (layer, id)));
        let (id, clips) = candidates.find_map(|(layer, id)| Some((id, layer.get(id)?)))?;
        Some(IncludedFrom {
            file: id.clone(),
            clip: clips.get(name).cloned(),
            inclusion: self.0.get(id).and_then(|included| included.get(name)).cloned(),
        })
    }
}
