//! Reading a definition, and finding all that is wrong with it.

use std::sync::Arc;

use bedrock_anim::{Channel, Clip};
use bedrock_json::{Diagnostic, Diagnostics, Document, Member, Node, Source, quoted};
use molang::Environment;

use super::definition::{Definition, Entry, Trigger};
use super::fields::number;
use super::file_cache::{FileCache, missing_file};
use super::reference::FileName;
use super::{Attachment, BearerState, Condition, Conditions, codes, hint};

/// The most named states, stages, or entries of one list.
const MAX_ITEMS: usize = 256;
const WHEN: &str = "when";
const RANDOM_IDLE: &str = "random_idle";
const ENTRY_FIELDS: [&str; 5] = ["animation", "transition", "weight", "cooldown", "if"];

impl Attachment {
    /// Loads the attachment `namespace:name`. `read` gives the file at a pack's path, such as
    /// `data/fox/attachment/tail.json`, if there is one.
    ///
    /// Every finding is labelled with `id`. The result is `None` only if the definition itself is
    /// missing or is no JSON object; any other error drops only its entry or geometry.
    #[doc(hidden)]
    pub fn load(
        id: &str,
        read: &dyn Fn(&str) -> Option<Source>,
        conditions: &Conditions,
        environment: &Environment,
        diagnostics: &mut Diagnostics,
    ) -> Option<Self> {
        let name =
            diagnostics.ok(FileName::parse(id, "").map_err(|error| error.with_definition(id)))?;
        let mut loader = Loader {
            cache: FileCache::new(read, environment, name.namespace),
            conditions,
            definition: Definition { id: id.to_owned(), ..Definition::default() },
        };
        let path = name.definition();
        let source = loader.ok(read(&path).ok_or_else(|| missing_file(&path)));
        let loaded = source.and_then(|source| loader.read(&source));
        let Loader { cache, mut definition, .. } = loader;
        definition.diagnostics = cache.findings.iter().map(|found| labelled(found, id)).collect();
        diagnostics.extend(definition.diagnostics.iter().cloned());
        loaded.map(|()| Self(Arc::new(definition)))
    }
}

/// The same finding under the attachment's id, though it may have named a clip or a geometry.
fn labelled(found: &Diagnostic, id: &str) -> Diagnostic {
    let bare = Diagnostic::new(found.code(), found.message()).with_severity(found.severity());
    let placed = found.place().into_iter().cloned().fold(bare, Diagnostic::with_place);
    found.hint().into_iter().fold(placed, Diagnostic::with_hint).with_definition(id)
}

struct Loader<'a> {
    cache: FileCache<'a>,
    conditions: &'a Conditions,
    definition: Definition,
}

impl Loader<'_> {
    fn read(&mut self, source: &Source) -> Option<()> {
        let document = Document::read(source, &mut self.cache.findings)?;
        let root = document.root();
        self.ok(root.object())?;
        self.geometries(root);
        if let Some(block) = root.get("animations") {
            self.animations(block);
        }
        Some(())
    }

    fn geometries(&mut self, root: Node<'_>) {
        let stages = root.get("stages").map(|node| self.bounded(node, node.object()));
        if stages.is_none() || root.get("geometry").is_some() {
            let reference = self.ok(root.require("geometry"));
            self.definition.geometry = reference.and_then(|node| self.cache.geometry(node));
        }
        for stage in stages.into_iter().flatten() {
            if let Some(geometry) =
                stage.value.get("geometry").and_then(|node| self.cache.geometry(node))
            {
                self.definition.stages.push((stage.name.to_owned(), geometry));
            }
        }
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
        members.for_each(|member| self.cache.reader().unknown_field(member, &ENTRY_FIELDS));
        let trigger = self.ok(trigger(node));
        let transition = self.ok(number(node, "transition", 3.0));
        let clip = self.ok(node.require("animation")).and_then(|node| self.cache.clip(node));
        let Some((clip_name, clip)) = clip else { return };
        self.check_once(&clip_name, &clip);
        if let (Some(trigger), Some(transition)) = (trigger, transition) {
            self.definition.entries.push(Entry { label, trigger, clip, clip_name, transition });
        }
    }

    fn check_once(&mut self, name: &str, clip: &Clip) {
        let (definition, findings) = (&mut self.definition, &mut self.cache.findings);
        if definition.clips.iter().any(|known| std::ptr::eq(known.place(), clip.place())) {
            return;
        }
        definition.clips.push(clip.clone());
        let (name, bones) = (quoted(name), clip.bones());
        if !bones.iter().any(|bone| Channel::ALL.iter().any(|&channel| bone.animates(channel))) {
            let message = format!("{name} has no bone tracks");
            findings.push(clip.place().diagnostic(codes::EMPTY_CLIP, message));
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
            findings.push(hint::listing(missing, bone.name(), "bones", known.clone()));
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
            self.cache.findings.push(node.diagnostic(bedrock_json::codes::LIMIT, message));
        }
        children.take(MAX_ITEMS).collect()
    }

    fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.cache.findings.ok(result)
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
