//! Splits a folder or archive into its packs.

use std::collections::{BTreeMap, BTreeSet};

use bedrock_controller::attachments::{Attachment, Points};
use bedrock_json::{Diagnostic, printable};

use super::layout::{ARCHIVES, FOLDERS, has_extension};
use super::{Extent, Files};

/// The folders that packs start from, in lower case, each empty or ending in `/`.
type Roots<'a> = BTreeSet<&'a str>;

/// One pack, or the loose files, of a folder or archive.
struct Part {
    files: Files,
    /// Whether it is a pack that starts at the top, and not just the loose files there.
    is_top_pack: bool,
}

impl Files {
    /// The packs among these files, in order of path, each with paths from its own root.
    ///
    /// A pack starts at a `manifest.json`, at a `ysm.json`, above a mod's `assets` or `data`, or
    /// above a folder such as `animations`. The loose files that are left are one more, as are
    /// those of each archive.
    pub fn packs(&self) -> Vec<Self> {
        self.parts().into_iter().map(|part| part.files).collect()
    }

    /// Makes sure that these files are not all ones that loading would skip.
    ///
    /// # Errors
    /// If they have no pack, project, attachment or file of definitions, sound or not.
    pub fn require_pack(&self) -> Result<(), Diagnostic> {
        let is_something = |pack: &Self| {
            pack.contains("manifest.json")
                || pack.is_other_than_resources()
                || pack.is_behaviour_pack()
                || pack.refusals().next().is_some()
                || pack.material_files().next().is_some()
                || pack.projects().next().is_some()
                || pack
                    .paths()
                    .any(|path| Attachment::id_at(path).or(Points::id_at(path)).is_some())
                || pack.contents().next().is_some()
        };
        if self.packs().iter().any(is_something) {
            return Ok(());
        }
        let lone = self.paths().next().filter(|_| self.extent == Extent::Lone);
        let name = self.name_of(lone.unwrap_or_default());
        let message = format!("`{}` holds no pack, project or definition", printable(&name));
        Err(Diagnostic::new(crate::codes::NO_PACK, message))
    }

    /// What [`Pack`](super::Pack) plays, by [`Side`](super::layout::Side). There is always some pack.
    ///
    /// For a client that is a resource pack at the top, or else all the resource packs, or else
    /// whatever else there is. For a server it is a behaviour pack at the top, or else all of them.
    pub(crate) fn playable(&self) -> [Vec<Self>; 2] {
        let (mut parts, mut behaviours) = (Vec::new(), Vec::new());
        let mut has_top_behaviour = false;
        for part in self.parts() {
            if !part.files.is_behaviour_pack() {
                parts.push(part);
                continue;
            }
            if !has_top_behaviour {
                behaviours.push(part.files.clone());
            }
            has_top_behaviour |= part.is_top_pack;
            // Its manifest may have the wrong type.
            if part.files.has_resource_folders() {
                parts.push(part);
            }
        }
        let is_top = |part: &Part| part.is_top_pack && !part.files.is_other_than_resources();
        if (parts.len() == 1 && behaviours.is_empty()) || parts.first().is_some_and(is_top) {
            return [vec![parts.swap_remove(0).files], behaviours];
        }
        let (mut others, resources): (Vec<_>, Vec<_>) = parts
            .into_iter()
            .map(|part| part.files)
            .partition(|pack| pack.is_other_than_resources() || pack.contents().next().is_none());
        if !resources.is_empty() {
            return [resources, behaviours];
        }
        if !behaviours.is_empty() {
            others.retain(|pack| {
                pack.projects().next().is_some() || pack.contents().next().is_some()
            });
        }
        [others, behaviours]
    }

    /// There is always at least one.
    fn parts(&self) -> Vec<Part> {
        if self.is_one_pack() {
            return vec![Part { files: self.clone(), is_top_pack: true }];
        }
        let roots = self.roots();
        let mut groups = BTreeMap::<&str, Vec<&str>>::new();
        for key in self.keys() {
            groups.entry(root_of(key, &roots).unwrap_or(archive_of(key))).or_default().push(key);
        }
        groups.retain(|_, keys| {
            keys.iter().any(|key| has_extension(key, &["json", "bbmodel"]) || self.is_refused(key))
        });
        if groups.is_empty() {
            groups.insert("", self.keys().collect());
        }
        let part = |(root, keys): (&str, Vec<_>)| Part {
            files: self.below(root.len(), &keys),
            is_top_pack: root.is_empty() && roots.contains(root),
        };
        groups.into_iter().map(part).collect()
    }

    fn roots(&self) -> Roots<'_> {
        let json = || self.keys().filter(|key| has_extension(key, &["json"]));
        let marks = json().filter_map(|key| {
            let folder = parent(key);
            ["manifest.json", "ysm.json"].contains(&&key[folder.len()..]).then_some(folder)
        });
        let marks: Roots<'_> = marks.collect();
        // A subpack is part of its pack, even if it has a copy of the manifest.
        let is_subpack = |folder: &str| {
            let above = parent(folder).strip_suffix("subpacks/");
            above.is_some_and(|pack| marks.contains(pack))
        };
        let mut roots: Roots<'_> =
            marks.iter().copied().filter(|folder| !is_subpack(folder)).collect();
        if self.origin().trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next() == Some("assets")
        {
            roots.insert("");
        }
        let unclaimed = |roots: &Roots<'_>, key: &&str| root_of(key, roots).is_none();
        let mods: Vec<_> =
            json().filter(|key| unclaimed(&roots, key)).filter_map(mod_root).collect();
        roots.extend(mods);
        let bare: BTreeSet<_> =
            json().filter(|key| unclaimed(&roots, key)).filter_map(content_folder).collect();
        roots.extend(bare.iter().map(|&(root, _)| {
            // GeckoLib's folders lie in a namespace's folder. The pack starts above that, so that
            // file ids can include the namespace.
            let namespace = if bare.contains(&(root, "geo")) {
                root
            } else if &root[parent(root).len()..] == "geckolib/" {
                parent(root)
            } else {
                return root;
            };
            if namespace == archive_of(namespace) { namespace } else { parent(namespace) }
        }));
        roots
    }

    /// Whether it is a behaviour pack, a world template or the like.
    fn is_other_than_resources(&self) -> bool {
        let types = self.module_types();
        let has = |folder| self.keys().any(|key| key.starts_with(folder));
        if types.is_empty() {
            has("entities/") && !has("entity/")
        } else {
            types.iter().all(|own| own != "resources")
        }
    }
}

/// The folder that a file or folder lies in.
fn parent(path: &str) -> &str {
    &path[..path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1)]
}

/// The folders on the way to a file, outermost first, each after the path to it.
fn folders(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut start = 0;
    path.match_indices('/').map(move |(slash, _)| {
        let start = std::mem::replace(&mut start, slash + 1);
        (&path[..start], &path[start..slash])
    })
}

/// The innermost archive that a path is in, or else the top.
fn archive_of(path: &str) -> &str {
    let archive = folders(path).filter(|(_, name)| has_extension(name, ARCHIVES)).last();
    &path[..archive.map_or(0, |(above, name)| above.len() + name.len() + 1)]
}

fn folders_in_archive(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let start = archive_of(path).len();
    folders(path).filter(move |(above, _)| above.len() >= start)
}

/// The nearest root above a file. A root outside an archive does not count for the files within it.
fn root_of<'a>(path: &'a str, roots: &Roots<'_>) -> Option<&'a str> {
    let above = folders_in_archive(path).map(|(above, _)| above).chain([parent(path)]);
    above.filter(|folder| roots.contains(folder)).last()
}

/// What lies above `assets/<namespace>/<folder>/` or `data/<namespace>/<folder>/`.
fn mod_root(path: &str) -> Option<&str> {
    let all: Vec<_> = folders_in_archive(path).collect();
    let is_mod = |run: &&[(&str, &str)]| ["assets", "data"].contains(&run[0].1);
    all.windows(3).take_while(|run| !is_content(run[0].1)).find(is_mod).map(|run| run[0].0)
}

/// The first folder on a path that a pack could have, after the path to it.
fn content_folder(path: &str) -> Option<(&str, &str)> {
    folders_in_archive(path).find(|(_, name)| is_content(name))
}

fn is_content(folder: &str) -> bool {
    folder == "entities" || FOLDERS.iter().any(|&(known, _)| known == folder)
}
