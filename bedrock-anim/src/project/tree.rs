//! The groups of a project's outliner, and the elements in each.

use bedrock_json::{Diagnostic, Diagnostics, Node, quoted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{field, is_on, list, uuid};
use crate::codes;

#[derive(Default)]
pub(super) struct Tree<'d> {
    /// Parents come before their children.
    pub groups: Vec<Group<'d>>,
    /// The elements that are in no group.
    pub loose: Vec<Node<'d>>,
    /// The uuids of the groups and elements that are not exported, or that lie in an armature.
    pub left_out: FxHashSet<&'d str>,
}

pub(super) struct Group<'d> {
    pub node: Node<'d>,
    pub parent: Option<usize>,
    pub elements: Vec<Node<'d>>,
    /// Whether it, or anything beneath it, is exported.
    pub is_kept: bool,
}

impl<'d> Tree<'d> {
    pub fn read(root: Node<'d>, diagnostics: &mut Diagnostics) -> Result<Self, Diagnostic> {
        // The earliest projects call their elements `cubes`.
        let listed = field(root, "elements").map_or("cubes", |_| "elements");
        // An element or group is removed from its map when used, so that repeating a uuid cannot copy it.
        let mut elements = by_uuid(root, listed)?;
        let mut groups = by_uuid(root, "groups")?;
        let mut tree = Self::default();
        let mut open = vec![(None, list(root, "outliner")?)];
        while let Some((parent, children)) = open.last_mut() {
            let (parent, Some(child)) = (*parent, children.next()) else {
                open.pop();
                continue;
            };
            let id = child.as_str().or_else(|| uuid(child));
            if let Some(element) = id.and_then(|id| elements.remove(id)) {
                tree.add_element(element, parent, diagnostics);
                tree.leave_out_children(child);
            } else if let Some(id) = child.as_str() {
                diagnostics.push(unknown_element(child, id));
            } else {
                let node = id.and_then(|id| groups.remove(id)).unwrap_or(child);
                open.push((Some(tree.groups.len()), list(child, "children")?));
                let is_kept = is_on(node, "export")?;
                tree.groups.push(Group { node, parent, elements: Vec::new(), is_kept });
            }
        }
        tree.keep_ancestors();
        Ok(tree)
    }

    fn add_element(&mut self, node: Node<'d>, group: Option<usize>, diagnostics: &mut Diagnostics) {
        if diagnostics.ok(is_on(node, "export")) == Some(true) {
            group.map_or(&mut self.loose, |index| &mut self.groups[index].elements).push(node);
        } else {
            self.left_out.extend(uuid(node));
        }
    }

    /// Only an armature is an element with children.
    fn leave_out_children(&mut self, entry: Node<'d>) {
        for child in entry.get("children").into_iter().flat_map(Node::items) {
            self.left_out.extend(child.as_str().or_else(|| uuid(child)));
            self.leave_out_children(child);
        }
    }

    fn keep_ancestors(&mut self) {
        for index in (0..self.groups.len()).rev() {
            let group = &mut self.groups[index];
            group.is_kept |= !group.elements.is_empty();
            match (group.is_kept, group.parent) {
                (true, Some(parent)) => self.groups[parent].is_kept = true,
                (true, None) => {}
                (false, _) => self.left_out.extend(uuid(group.node)),
            }
        }
    }
}

fn by_uuid<'d>(root: Node<'d>, name: &str) -> Result<FxHashMap<&'d str, Node<'d>>, Diagnostic> {
    Ok(list(root, name)?.filter_map(|node| Some((uuid(node)?, node))).collect())
}

fn unknown_element(node: Node<'_>, uuid: &str) -> Diagnostic {
    let message = format!("element {} does not exist, or is placed twice", quoted(uuid));
    node.diagnostic(codes::SKIPPED_ELEMENT, message)
}
