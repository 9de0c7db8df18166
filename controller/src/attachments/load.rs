//! Reading a definition, and finding all that is wrong with it.

use std::cell::RefCell;
use std::sync::Arc;

use bedrock_anim::internal::ReadOptions;
use bedrock_anim::{Channel, Clip};
use bedrock_json::{Diagnostic, Diagnostics, Document, Node, quoted};

use super::appearance::Appearance;
use super::definition::{Definition, Entry, Model, Trigger};
use super::fields::{Fields, MAX_ITEMS, number, text};
use super::file_cache::{AttachmentFiles, FileCache, Origin, References, missing_file};
use super::hiding::Hiding;
use super::known_bones::KnownBones;
use super::placement::{Placement, Signs, Target};
use super::poses::Poses;
use super::reference::FileName;
use super::{Attachment, Condition, ConditionReader, Conditions, Points, codes};

const WHEN: &str = "when";
const RANDOM_IDLE: &str = "random_idle";
const ENTRY_FIELDS: [&str; 5] = ["animation", "transition", "weight", "cooldown", "if"];
const STAGE_FIELDS: [&str; 3] = ["geometry", "offset", "scale"];
const FIELDS: [&str; 23] = [
    "schema",
    "geometry",
    "texture",
    "emissive",
    "render",
    "tint",
    "skin_tint",
    "tint_mask",
    "tint_blend",
    "tint_strength",
    "target",
    "bone",
    "offset",
    "rotation",
    "scale",
    "hides_under",
    "when",
    "stages",
    "poses",
    "animations",
    "morph",
    "visibility",
    "physics",
];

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
        let mut references = References::new(&mut self.0, name.namespace);
        let document = object_at(&name.definition(), references.cache, &mut references.diagnostics);
        let definition = document.map(|own| define(id, name, own, conditions, &mut references));
        let own: Diagnostics = references.diagnostics.iter().map(|one| labelled(one, id)).collect();
        diagnostics.extend(own.iter().cloned());
        Some(Attachment(Arc::new(Definition { diagnostics: own, ..definition? })))
    }

    /// Adds the point `namespace:name` to `points`, as [`Loader::point`](crate::Loader::point) does.
    pub fn read_point(&mut self, id: &str, points: &mut Points, diagnostics: &mut Diagnostics) {
        let mut own = Diagnostics::new();
        if let Some(name) = own.ok(FileName::parse(id, ""))
            && let Some(document) = object_at(&name.point(), &self.0, &mut own)
        {
            points.read(id, &mut Fields::new(document.root(), &mut own));
        }
        diagnostics.extend(own.iter().map(|one| labelled(one, id)));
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

/// The file at `path`, if it is a JSON object.
fn object_at(path: &str, cache: &FileCache<'_>, diagnostics: &mut Diagnostics) -> Option<Document> {
    let document = cache.parse(path, diagnostics);
    let document = diagnostics.ok(document.ok_or_else(|| missing_file(path)))??;
    diagnostics.ok(document.root().object())?;
    Some(document)
}

/// The diagnostics are left in `references`.
fn define(
    id: &str,
    name: FileName<'_>,
    document: Document,
    conditions: &Conditions,
    references: &mut References<'_, '_>,
) -> Definition {
    let (root, stock_facts) = (document.root(), RefCell::default());
    let (base, stages) = models(root, references);
    let all = base.iter().chain(stages.iter().map(|(_, model)| model));
    let bones = KnownBones::new(all.map(|model| &model.geometry));
    let reader = conditions.reader(&stock_facts);

    let fields = &mut Fields::new(root, &mut references.diagnostics);
    fields.warn_of_misspellings(&FIELDS);
    let appearance = Appearance::read(fields, name.namespace);
    let target = Target::read(fields);
    let hiding = Hiding::read(fields, reader);
    let poses = Poses::read(fields, reader, &bones);

    let (entries, clips, clip_origins) = Default::default();
    let mut animations = AnimationsReader { references, bones, entries, clips, clip_origins };
    if let Some(block) = root.get("animations").filter(|block| !block.is_null()) {
        animations.read(block, reader);
    }
    let AnimationsReader { entries, clips, clip_origins, .. } = animations;
    Definition {
        id: id.to_owned(),
        base,
        stages,
        appearance,
        target,
        hiding,
        poses,
        entries,
        clips,
        clip_origins,
        facts: conditions.facts().clone(),
        stock_facts: stock_facts.into_inner(),
        diagnostics: Diagnostics::new(),
        document,
    }
}

/// The base model, and that of each life stage.
fn models(
    root: Node<'_>,
    references: &mut References<'_, '_>,
) -> (Option<Model>, Vec<(String, Model)>) {
    let (signs, fields) = (Signs::of(root), &mut Fields::new(root, &mut references.diagnostics));
    let placement = Placement::read(fields, signs);
    let written = fields.members("stages");
    let reference = references.diagnostics.ok(root.require("geometry"));
    let base = reference.and_then(|node| references.geometry(node));

    let mut stages = Vec::new();
    for stage in written {
        let Some(fields) = &mut Fields::of_object(stage.value, &mut references.diagnostics) else {
            continue;
        };
        fields.warn_of_misspellings(&STAGE_FIELDS);
        let placement = placement.with_stage(fields, signs);
        let own = text(stage.value, "geometry").and_then(|node| references.geometry(node));
        if let Some((geometry, origin)) = own.or_else(|| base.clone()) {
            stages.push((stage.name.to_owned(), Model { geometry, origin, placement }));
        }
    }
    (base.map(|(geometry, origin)| Model { geometry, origin, placement }), stages)
}

/// Reads the `animations` block.
struct AnimationsReader<'r, 'c, 'a> {
    references: &'r mut References<'c, 'a>,
    bones: KnownBones<'r>,
    entries: Vec<Entry>,
    clips: Vec<Clip>,
    clip_origins: Vec<Origin>,
}

impl AnimationsReader<'_, '_, '_> {
    fn read(&mut self, block: Node<'_>, reader: ConditionReader<'_>) {
        let Some(mut fields) = Fields::of_object(block, &mut self.references.diagnostics) else {
            return;
        };
        for member in fields.own_members() {
            if ![WHEN, RANDOM_IDLE].contains(&member.name) {
                let trigger = |_: Node<'_>| Condition::of_state(member).map(Trigger::While);
                self.entry(member.name.to_owned(), member.value, trigger);
            }
        }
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
        let items = Fields::new(block, &mut self.references.diagnostics).items(key);
        for (index, node) in items.into_iter().enumerate() {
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
        let diagnostics = &mut self.references.diagnostics;
        let Some(mut fields) = Fields::of_object(node, diagnostics) else { return };
        fields.warn_of_misspellings(&ENTRY_FIELDS);
        let trigger = diagnostics.ok(trigger(node));
        let transition = diagnostics.ok(number(node, "transition", 3.0));
        let reference = diagnostics.ok(node.require("animation"));
        let clip = reference.and_then(|node| self.references.clip(node));
        let Some((clip_name, clip, origin)) = clip else { return };
        self.add_clip(&clip_name, &clip, origin);
        if let (Some(trigger), Some(transition)) = (trigger, transition) {
            self.entries.push(Entry { label, trigger, clip, clip_name, transition });
        }
    }

    /// Adds a clip to the definition, and warns of its bones, unless that has been done.
    fn add_clip(&mut self, name: &str, clip: &Clip, origin: Origin) {
        if self.clips.iter().any(|known| std::ptr::eq(known.place(), clip.place())) {
            return;
        }
        self.clips.push(clip.clone());
        self.clip_origins.push(origin);
        let (name, bones) = (quoted(name), clip.bones());
        let diagnostics = &mut self.references.diagnostics;
        if !bones.iter().any(|bone| Channel::ALL.iter().any(|&channel| bone.animates(channel))) {
            let message = format!("{name} has no bone tracks");
            diagnostics.push(clip.place().diagnostic(codes::EMPTY_CLIP, message));
        }
        for bone in bones.iter().filter(|bone| self.bones.lack(bone.name())).take(MAX_ITEMS) {
            diagnostics.push(self.bones.warning(&name, bone.name(), bone.place()));
        }
    }
}
