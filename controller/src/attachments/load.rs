//! Reading a definition, and finding all that is wrong with it.

use std::sync::Arc;

use bedrock_anim::internal::ReadOptions;
use bedrock_anim::{Channel, Clip};
use bedrock_json::{Diagnostic, Diagnostics, Member, Node, quoted};

use super::definition::{Definition, Entry, Trigger};
use super::fields::number;
use super::file_cache::{AttachmentFiles, FileCache, References, missing_file};
use super::reference::FileName;
use super::{Attachment, BearerState, Condition, Conditions, codes, hint};

/// The most named states, stages, or entries of one list.
const MAX_ITEMS: usize = 256;
const WHEN: &str = "when";
const RANDOM_IDLE: &str = "random_idle";
const ENTRY_FIELDS: [&str; 5] = ["animation", "transition", "weight", "cooldown", "if"];

/// Reads attachments. A file that several of them refer to is read once.
pub struct AttachmentReader<'a>(FileCache<'a>);

impl<'a> AttachmentReader<'a> {
    /// A reader that has read no file yet.
    pub fn new(files: &'a dyn AttachmentFiles, options: &'a ReadOptions) -> Self {
        Self(FileCache::new(files, options))
    }

    /// Reads the attachment `namespace:name`, as [`Loader::attachment`](crate::Loader::attachment)
    /// describes.
    pub fn read(
        &mut self,
        id: &str,
        conditions: &Conditions,
        diagnostics: &mut Diagnostics,
    ) -> Option<Attachment> {
        let name =
            diagnostics.ok(FileName::parse(id, "").map_err(|error| error.with_definition(id)))?;
        let mut reader = DefinitionReader {
            references: References::new(&mut self.0, name.namespace),
            conditions,
            definition: Definition {
                id: id.to_owned(),
                facts: conditions.facts().clone(),
                ..Definition::default()
            },
        };
        let loaded = reader.read(name);
        let DefinitionReader { references, mut definition, .. } = reader;
        definition.diagnostics =
            references.diagnostics.iter().map(|diagnostic| labelled(diagnostic, id)).collect();
        diagnostics.extend(definition.diagnostics.iter().cloned());
        loaded.map(|()| Attachment(Arc::new(definition)))
    }
}

impl std::fmt::Debug for AttachmentReader<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AttachmentReader").finish_non_exhaustive()
    }
}

/// The same diagnostic under the attachment's id, though it may have named a clip or a geometry.
fn labelled(original: &Diagnostic, id: &str) -> Diagnostic {
    let mut copy = Diagnostic::new(original.code(), original.message());
    if let Some(place) = original.place() {
        copy = copy.with_place(place.clone());
    }
    if let Some(hint) = original.hint() {
        copy = copy.with_hint(hint);
    }
    copy.with_severity(original.severity()).with_definition(id)
}

struct DefinitionReader<'c, 'a> {
    references: References<'c, 'a>,
    conditions: &'c Conditions,
    definition: Definition,
}

impl DefinitionReader<'_, '_> {
    fn read(&mut self, name: FileName<'_>) -> Option<()> {
        let path = &name.definition();
        let document = self.references.cache.parse(path, &mut self.references.diagnostics);
        let document = self.ok(document.ok_or_else(|| missing_file(path)))??;
        let root = document.root();
        self.ok(root.object())?;
        self.geometries(root);
        self.appearance(root, name.namespace);
        if let Some(block) = root.get("animations") {
            self.animations(block);
        }
        Some(())
    }

    fn geometries(&mut self, root: Node<'_>) {
        let stages = root.get("stages").map(|node| self.bounded(node, node.object()));
        if stages.is_none() || root.get("geometry").is_some() {
            let reference = self.ok(root.require("geometry"));
            self.definition.geometry = reference.and_then(|node| self.references.geometry(node));
        }
        for stage in stages.into_iter().flatten() {
            let own = stage.value.get("geometry").and_then(|node| self.references.geometry(node));
            if let Some(geometry) = own.or_else(|| self.definition.geometry.clone()) {
                self.definition.stages.push((stage.name.to_owned(), geometry));
            }
        }
    }

    fn appearance(&mut self, root: Node<'_>, namespace: &str) {
        let path = |node: Node<'_>| {
            let name = FileName::parse(node.str()?, namespace);
            name.map(FileName::texture).map_err(|error| error.with_place(node.place()))
        };
        let texture =
            root.get("texture").filter(|node| !node.is_null() && node.as_str() != Some(""));
        self.definition.texture = texture.and_then(|node| self.ok(path(node)));
        self.definition.is_translucent =
            root.get("render").and_then(Node::as_str) == Some("translucent");
    }

    fn animations(&mut self, block: Node<'_>) {
        for member in self.bounded(block, block.object()) {
            if ![WHEN, RANDOM_IDLE].contains(&member.name) {
                self.entry(member.name.to_owned(), member.value, |_| state(member));
            }
        }
        let reader = self.conditions.reader();
        self.list(block, WHEN, |node| Ok(Trigger::While(reader.read(node.require("if")?)?)));
        self.list(block, RANDOM_IDLE, |node| {
            let weight = number(node, "weight", 1.0)?.max(0.0);
            Ok(Trigger::Idle { weight, cooldown: number(node, "cooldown", 200.0)? })
        });
    }

    fn list(
        &mut self,
        block: Node<'_>,
        key: &str,
        trigger: impl Fn(Node<'_>) -> Result<Trigger, Diagnostic>,
    ) {
        let Some(list) = block.get(key) else { return };
        for (index, node) in self.bounded(list, list.array()).into_iter().enumerate() {
            self.entry(format!("{key}[{index}]"), node, &trigger);
        }
    }

    /// Every part is read though another has failed, so that one pass finds all the faults.
    fn entry(
        &mut self,
        label: String,
        node: Node<'_>,
        trigger: impl Fn(Node<'_>) -> Result<Trigger, Diagnostic>,
    ) {
        let Some(members) = self.ok(node.object()) else { return };
        let mut reader = self.references.cache.options.reader(&mut self.references.diagnostics);
        members.for_each(|member| reader.unknown_field(member, &ENTRY_FIELDS));
        let trigger = self.ok(trigger(node));
        let transition = self.ok(number(node, "transition", 3.0));
        let clip = self.ok(node.require("animation")).and_then(|node| self.references.clip(node));
        let Some((clip_name, clip)) = clip else { return };
        self.add_clip(&clip_name, &clip);
        if let (Some(trigger), Some(transition)) = (trigger, transition) {
            self.definition.entries.push(Entry { label, trigger, clip, clip_name, transition });
        }
    }

    /// Adds a clip to the definition, and warns of its bones, unless that has been done.
    fn add_clip(&mut self, name: &str, clip: &Clip) {
        let definition = &mut self.definition;
        let diagnostics = &mut self.references.diagnostics;
        if definition.clips.iter().any(|known| std::ptr::eq(known.place(), clip.place())) {
            return;
        }
        definition.clips.push(clip.clone());
        let name = quoted(name);
        let bones = clip.bones();
        if !bones.iter().any(|bone| Channel::ALL.iter().any(|&channel| bone.animates(channel))) {
            let message = format!("{name} has no bone tracks");
            diagnostics.push(clip.place().diagnostic(codes::EMPTY_CLIP, message));
        }
        // With no geometry every bone would be missing, and the cause is reported already.
        let Some(first) = definition.geometries().next() else { return };
        let others = definition.geometries().skip(1).flat_map(|other| other.bones());
        let mut known = Vec::from_iter(others.map(|bone| bone.name()));
        known.retain(|bone| first.bone_id(bone).is_none());
        known.sort_unstable();
        known.dedup();
        let known = first.bones().iter().map(|bone| bone.name()).chain(known.iter().copied());
        let is_known =
            |bone| definition.geometries().any(|geometry| geometry.bone_id(bone).is_some());
        for bone in bones.iter().filter(|bone| !is_known(bone.name())).take(MAX_ITEMS) {
            let message =
                format!("{name} animates bone {}, which no geometry has", quoted(bone.name()));
            let missing = bone.place().diagnostic(bedrock_anim::codes::MISSING_BONE, message);
            diagnostics.push(hint::listing(missing, bone.name(), "bones", known.clone()));
        }
    }

    fn bounded<I: ExactSizeIterator>(
        &mut self,
        node: Node<'_>,
        children: Result<I, Diagnostic>,
    ) -> Vec<I::Item> {
        let Some(children) = self.ok(children) else { return Vec::new() };
        if children.len() > MAX_ITEMS {
            let message =
                format!("only the first {MAX_ITEMS} of these {} are read", children.len());
            self.references.diagnostics.push(node.diagnostic(bedrock_json::codes::LIMIT, message));
        }
        children.take(MAX_ITEMS).collect()
    }

    fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.references.diagnostics.ok(result)
    }
}

fn state(Member { name, key, .. }: Member<'_>) -> Result<Trigger, Diagnostic> {
    let state = BearerState::named(name).ok_or_else(|| {
        let message = format!("there is no state {}", quoted(name));
        let known = BearerState::ALL.iter().map(|state| state.name());
        hint::listing(key.diagnostic(codes::UNKNOWN_BEARER_STATE, message), name, "states", known)
    })?;
    Ok(Trigger::While(Condition::new(move |bearer| bearer.is_in(state))))
}
