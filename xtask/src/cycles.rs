//! Finds modules that import one another.
//!
//! A module and those within it count as one, so a child may use what its parent defines.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use syn::visit::Visit;
use syn::{File, ItemMod, ItemUse, UseTree};

use crate::cargo::PUBLISHED;

/// From the crate's root.
type ItemPath = Vec<String>;

pub fn run(root: &Path) -> Result<()> {
    let mut report = String::new();
    for folder in PUBLISHED.map(|(folder, _)| folder).into_iter().chain(["bevy-plugin"]) {
        let source = root.join(folder).join("src");
        let read = |file: &str| fs::read_to_string(source.join(file)).ok();
        for (from, to) in Imports::read(&read)?.in_cycles() {
            report += &format!("\n{folder}: {} uses {}", from.join("::"), to.join("::"));
        }
    }
    ensure!(report.is_empty(), "these imports go round in a circle:{report}");
    Ok(())
}

#[derive(Default)]
struct Imports {
    modules: BTreeSet<ItemPath>,
    /// What each name that a `use` brings in stands for.
    aliases: BTreeMap<ItemPath, ItemPath>,
    /// Each module, with a path that it mentions.
    mentions: Vec<(ItemPath, ItemPath)>,
    /// The module that is being read, and those that are still to be.
    module: ItemPath,
    unread: Vec<ItemPath>,
}

impl Imports {
    fn read(read: &dyn Fn(&str) -> Option<String>) -> Result<Self> {
        let mut imports = Self { unread: vec![Vec::new()], ..Self::default() };
        while let Some(module) = imports.unread.pop() {
            let files = match &*module.join("/") {
                "" => ["lib.rs".into(), "main.rs".into()],
                path => [format!("{path}.rs"), format!("{path}/mod.rs")],
            };
            let text = files.iter().find_map(|file| read(file));
            let file: File = syn::parse_file(&text.with_context(|| format!("no {}", files[0]))?)?;
            imports.modules.insert(module.clone());
            imports.module = module;
            imports.visit_file(&file);
        }
        Ok(imports)
    }

    fn mention(&mut self, written: impl IntoIterator<Item = String>) -> ItemPath {
        let mut path = self.module.clone();
        for segment in written {
            match &*segment {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ => path.push(segment),
            }
        }
        self.mentions.push((self.module.clone(), path.clone()));
        path
    }

    fn import(&mut self, mut written: Vec<String>, tree: &UseTree) {
        let (name, alias) = match tree {
            UseTree::Path(path) => {
                written.push(path.ident.to_string());
                return self.import(written, &path.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(written.clone(), tree));
            }
            UseTree::Glob(_) => return drop(self.mention(written)),
            UseTree::Name(own) => (&own.ident, &own.ident),
            UseTree::Rename(own) => (&own.ident, &own.rename),
        };
        let target = self.mention(written.into_iter().chain([name.to_string()]));
        self.aliases.insert([self.module.clone(), vec![alias.to_string()]].concat(), target);
    }

    /// The module that defines an item, behind any re-exports.
    fn home(&self, path: &[String]) -> ItemPath {
        let mut path = path.to_vec();
        for _ in 0..self.modules.len() {
            let depth =
                (1..=path.len()).take_while(|&end| self.modules.contains(&path[..end])).count();
            match path.get(..=depth).and_then(|item| self.aliases.get(item)) {
                Some(target) if target[..] != path[..=depth] => {
                    path = [target, &path[depth + 1..]].concat()
                }
                _ => return path[..depth].to_vec(),
            }
        }
        path
    }

    /// The uses of one module by a sibling that lead back to that sibling.
    fn in_cycles(&self) -> Vec<(ItemPath, ItemPath)> {
        let between_siblings = |(from, path): &(ItemPath, ItemPath)| {
            let to = self.home(path);
            let fork = from.iter().zip(&to).position(|(a, b)| a != b)?;
            Some((from[..=fork].to_vec(), to[..=fork].to_vec()))
        };
        let uses: BTreeSet<_> = self.mentions.iter().filter_map(between_siblings).collect();
        let leads_back = |(from, to): &&(ItemPath, ItemPath)| {
            let (mut seen, mut open) = (BTreeSet::new(), vec![to]);
            while let Some(module) = open.pop() {
                let next = uses.iter().filter(|(user, _)| user == module).map(|(_, used)| used);
                open.extend(next.filter(|&used| seen.insert(used)));
            }
            seen.contains(from)
        };
        uses.iter().filter(leads_back).cloned().collect()
    }
}

impl Visit<'_> for Imports {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        // Inline modules are tests.
        if module.content.is_none() {
            self.unread.push([self.module.clone(), vec![module.ident.to_string()]].concat());
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.import(Vec::new(), &item.tree);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.mention(path.segments.iter().map(|segment| segment.ident.to_string()));
        syn::visit::visit_path(self, path);
    }
}

#[test]
fn a_circle_is_found_through_re_exports_and_children() {
    let cycles = |b: &'static str| {
        let read = |file: &str| match file {
            "lib.rs" => Some("mod a; mod b; pub use self::b::B; struct Root;".into()),
            "a/mod.rs" => Some("mod inner; pub struct A;".into()),
            "a/inner.rs" => Some("use crate::B; use super::A;".into()),
            "b.rs" => Some(b.into()),
            _ => None,
        };
        Imports::read(&read).unwrap().in_cycles().len()
    };
    assert_eq!(cycles("pub struct B(crate::Root);"), 0);
    assert_eq!(cycles("pub struct B(super::a::A);"), 2);
}
