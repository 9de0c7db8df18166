//! Client entities: the files that tie a mob's geometry, textures, clips and scripts together.

use bedrock_anim::Project;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{Defined, Reader, Script, SpannedExpression};
use bedrock_controller::{Controller, Entry, State};
use bedrock_json::{Diagnostic, Diagnostics, Member, NameMap, Node, Place, Source, quoted};
use bedrock_query_api::{EquipmentSlot, Property};
use molang::EngineVersion;

/// What a [`ClientEntity`] describes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntityKind {
    /// A mob, or anything else that stands by itself.
    #[default]
    Entity,
    /// Something worn or held.
    Attachable,
    /// A mob as a [server](crate::Pack::server) plays it, which has no geometry.
    Behaviour,
}

/// A client entity, an attachable or a behaviour entity, as its file describes it. [`Pack::rig`](crate::Pack::rig)
/// compiles one.
#[derive(Debug)]
pub struct ClientEntity {
    kind: EntityKind,
    pub(crate) identifier: Reference,
    pub(crate) min_engine_version: Option<EngineVersion>,
    pub(crate) geometries: NameMap<Reference>,
    pub(crate) textures: NameMap<Reference>,
    pub(crate) materials: NameMap<Reference>,
    pub(crate) animations: NameMap<Reference>,
    pub(crate) sounds: NameMap<Reference>,
    pub(crate) particles: NameMap<Reference>,
    /// The old list of particles that always run. Nothing plays it.
    pub(crate) emitters: NameMap<Reference>,
    pub(crate) render_controllers: Vec<Entry>,
    /// The old list of controllers, by full name.
    pub(crate) controllers: Vec<Entry>,
    pub(crate) scripts: Scripts,
    /// For an attachable, the items that it shows, each with its condition unless it has none.
    pub(crate) items: NameMap<Option<SpannedExpression>>,
    /// For a behaviour entity.
    pub(crate) properties: Vec<Property>,
    enables_attachables: bool,
    hides_armor: bool,
    /// The Blockbench project that it stands for, which has its geometry and clips.
    pub(crate) project: Option<Project>,
    /// The controllers of that project.
    pub(crate) project_controllers: NameMap<Controller>,
    /// For a mod's model, which has no file to describe it, the ids of its animation files.
    pub(crate) clip_files: Option<Vec<Box<str>>>,
    /// The diagnostics of that project. They cannot be looked up by a clip's name, since the clips
    /// of several projects may have the same one.
    pub(crate) diagnostics: Diagnostics,
}

#[derive(Debug, Default)]
pub(crate) struct Scripts {
    pub initialize: Script,
    pub pre_animation: Script,
    pub parent_setup: Script,
    pub animate: Option<Vec<Entry>>,
    /// For all axes, then for each.
    pub scale: [Option<SpannedExpression>; 4],
    pub public_variables: Vec<Box<str>>,
    /// By [`Setting`].
    pub settings: [Option<SpannedExpression>; Setting::ALL.len()],
}

/// A value that an entity's file gives for its host to act on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Setting {
    HideHeldItems,
    HeldItemScale,
    HeldItemIgnoresLighting,
    EffectsOffscreen,
    BonesAndEffectsOffscreen,
}

impl Setting {
    pub const ALL: [Self; 5] = [
        Self::HideHeldItems,
        Self::HeldItemScale,
        Self::HeldItemIgnoresLighting,
        Self::EffectsOffscreen,
        Self::BonesAndEffectsOffscreen,
    ];

    /// Its value where the file gives none.
    pub fn default_value(self) -> f32 {
        matches!(self, Self::HeldItemScale).into()
    }

    fn named(field: &str) -> Option<Self> {
        Some(match field {
            "hide_held_items" => Self::HideHeldItems,
            "held_item_scale" => Self::HeldItemScale,
            "held_item_ignores_lighting" => Self::HeldItemIgnoresLighting,
            "should_update_effects_offscreen" => Self::EffectsOffscreen,
            "should_update_bones_and_effects_offscreen" => Self::BonesAndEffectsOffscreen,
            _ => return None,
        })
    }
}

/// A name that a file gives, and where.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub name: Box<str>,
    pub place: Place,
}

const FIELDS: [&str; 18] = [
    "identifier",
    "min_engine_version",
    "geometry",
    "textures",
    "materials",
    "animations",
    "scripts",
    "animation_controllers",
    "render_controllers",
    "sound_effects",
    "particle_effects",
    "particle_emitters",
    "spawn_egg",
    "item",
    "enable_attachables",
    "hide_armor",
    "held_item_scale",
    "held_item_ignores_lighting",
];
const SCALES: [&str; 4] = ["scale", "scaleX", "scaleY", "scaleZ"];
const SCRIPT_FIELDS: [&str; 12] = [
    "initialize",
    "pre_animation",
    "parent_setup",
    "animate",
    "variables",
    "scale",
    "scaleX",
    "scaleY",
    "scaleZ",
    "hide_held_items",
    "should_update_effects_offscreen",
    "should_update_bones_and_effects_offscreen",
];

impl EntityKind {
    /// Those of a resource pack, one for each [`table`](Self::table).
    pub(crate) const ALL: [Self; 2] = [Self::Entity, Self::Attachable];

    /// Which of a pack's two tables has it. A behaviour pack keeps its entities in the first.
    pub(crate) fn table(self) -> usize {
        (self == Self::Attachable).into()
    }

    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Entity => "minecraft:client_entity",
            Self::Attachable => "minecraft:attachable",
            Self::Behaviour => "minecraft:entity",
        }
    }
}

impl ClientEntity {
    /// Its identifier, such as `minecraft:pig`.
    pub fn identifier(&self) -> &str {
        &self.identifier.name
    }

    /// What it describes.
    pub fn kind(&self) -> EntityKind {
        self.kind
    }

    /// Where its identifier is written.
    pub fn place(&self) -> &Place {
        &self.identifier.place
    }

    /// The short and full names of its clips and controllers.
    pub fn animations(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.animations.iter().map(|(short, full)| (short, &*full.name))
    }

    /// The short names and paths of its textures.
    pub fn textures(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.textures.iter().map(|(short, path)| (short, &*path.name))
    }

    /// The variables that it marks as `public`, which other entities may read through `->`.
    pub fn public_variables(&self) -> impl Iterator<Item = &str> {
        self.scripts.public_variables.iter().map(|name| &**name)
    }

    /// Whether its file lets an attachable show in a slot.
    pub(crate) fn shows_attachable_in(&self, slot: EquipmentSlot) -> bool {
        self.enables_attachables && (slot.is_hand() || !self.hides_armor)
    }

    /// Whether it marks a variable as `public`, by the name without `variable.` or members.
    pub(crate) fn publishes(&self, variable: &str) -> bool {
        let mut bare = self.public_variables().filter_map(|name| name.split('.').nth(1));
        bare.any(|name| name.eq_ignore_ascii_case(variable))
    }

    /// The entity of a file. In the mod layout, its textures lie in `namespace`.
    pub(crate) fn read<'d>(
        root: Node<'d>,
        namespace: Option<&str>,
        reader: &mut Reader<'_>,
    ) -> Option<Defined<'d, Self>> {
        let kind = EntityKind::ALL
            .into_iter()
            .find(|kind| root.get(kind.key()).is_some())
            .or_else(|| {
                let is_meant = |member: Member<'_>| {
                    member.misspelling_of(&[EntityKind::Attachable.key()]).is_some()
                };
                root.members().any(is_meant).then_some(EntityKind::Attachable)
            })
            .unwrap_or_default();
        let description =
            reader.ok(root.require(kind.key()).and_then(|entity| entity.require("description")))?;
        let key = reader.ok(description.require("identifier"))?;
        let name = reader.ok(key.str())?;
        let identifier = Reference { name: name.into(), place: key.place() };
        let mut value = reader.definition(name, |reader| {
            let outer =
                root.members().chain(root.get(kind.key()).into_iter().flat_map(Node::members));
            for member in outer.filter(|member| FIELDS.contains(&member.name)) {
                reader.misplaced_field(member, "in the `description`");
            }
            Self::describe(kind, identifier, description, reader)
        });
        if let (Some(entity), Some(namespace)) = (&mut value, namespace) {
            for texture in entity.textures.values_mut().filter(|own| !own.name.contains(':')) {
                texture.name = format!("{namespace}:{}", texture.name).into();
            }
        }
        Some(Defined { name: name.into(), key, body: description, value })
    }

    /// Its identifier and file, for messages: one entity may have several files.
    pub(crate) fn title(&self) -> String {
        let file = self.place().source().name().rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{} in {}", quoted(self.identifier()), quoted(file))
    }

    /// One that only draws a geometry.
    pub(crate) fn bare(geometry: &Geometry) -> Self {
        let place = geometry.place().cloned().unwrap_or_else(|| Source::new("", "").place(0..0));
        Self::blank(EntityKind::Entity, Reference { name: geometry.identifier().into(), place })
    }

    /// One that draws a project, and plays those of its controllers that no other plays.
    pub(crate) fn of_project(
        identifier: Reference,
        project: Project,
        project_controllers: NameMap<Controller>,
    ) -> Self {
        let entries =
            project_controllers.values().flat_map(Controller::states).flat_map(State::entries);
        let nested: NameMap<()> = entries.map(|entry| (entry.name(), ())).collect();
        let roots = project_controllers.values().filter(|own| !nested.contains(own.name()));
        Self {
            controllers: roots.map(|root| Entry::new(root.name(), root.place().clone())).collect(),
            project: Some(project),
            project_controllers,
            ..Self::blank(EntityKind::Entity, identifier)
        }
    }

    /// One that draws a mod's model, and plays only what its host asks for.
    pub(super) fn of_model<'t>(
        identifier: Reference,
        geometry: Reference,
        clip_files: impl IntoIterator<Item = Box<str>>,
        textures: impl IntoIterator<Item = (&'t str, Reference)>,
    ) -> Self {
        let material = Reference { name: "entity_alphatest".into(), place: geometry.place.clone() };
        Self {
            geometries: NameMap::from_iter([("default", geometry)]),
            textures: textures.into_iter().collect(),
            materials: NameMap::from_iter([("default", material)]),
            clip_files: Some(clip_files.into_iter().collect()),
            ..Self::blank(EntityKind::Entity, identifier)
        }
    }

    /// Whether a file describes it. A project and a mod's model have none.
    pub(crate) fn has_own_file(&self) -> bool {
        self.project.is_none() && self.clip_files.is_none()
    }

    pub(super) fn blank(kind: EntityKind, identifier: Reference) -> Self {
        Self {
            kind,
            identifier,
            min_engine_version: None,
            geometries: NameMap::new(),
            textures: NameMap::new(),
            materials: NameMap::new(),
            animations: NameMap::new(),
            sounds: NameMap::new(),
            particles: NameMap::new(),
            emitters: NameMap::new(),
            render_controllers: Vec::new(),
            controllers: Vec::new(),
            scripts: Scripts::default(),
            items: NameMap::new(),
            properties: Vec::new(),
            enables_attachables: false,
            hides_armor: false,
            project: None,
            project_controllers: NameMap::new(),
            clip_files: None,
            diagnostics: Diagnostics::new(),
        }
    }

    fn describe(
        kind: EntityKind,
        identifier: Reference,
        node: Node<'_>,
        reader: &mut Reader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut entity = Self::blank(kind, identifier);
        for member in node.object()?.filter(|member| !member.value.is_null()) {
            let value = member.value;
            match member.name {
                "min_engine_version" => {
                    entity.min_engine_version = reader.ok(engine_version(value))
                }
                "geometry" => entity.geometries = short_names(value, reader),
                "textures" => entity.textures = short_names(value, reader),
                "materials" => entity.materials = short_names(value, reader),
                "animations" => entity.animations = short_names(value, reader),
                "sound_effects" => entity.sounds = short_names(value, reader),
                "particle_effects" => entity.particles = short_names(value, reader),
                "particle_emitters" => entity.emitters = short_names(value, reader),
                "render_controllers" => entity.render_controllers = Entry::read_list(value, reader),
                "animation_controllers" => entity.controllers = labelled_controllers(value, reader),
                "scripts" => {
                    let read = entity.scripts.read(value, reader);
                    reader.ok(read);
                }
                "item" if kind == EntityKind::Attachable => entity.items = items(value, reader),
                "enable_attachables" => {
                    entity.enables_attachables = reader.ok(value.bool()) == Some(true)
                }
                "spawn_egg" => reader.unknown_fields(
                    value,
                    &["base_color", "overlay_color", "texture", "texture_index"],
                ),
                "hide_armor" => entity.hides_armor = reader.ok(value.bool()) == Some(true),
                _ => entity.scripts.read_setting(member, &FIELDS, reader),
            }
        }
        Ok(entity)
    }
}

impl Scripts {
    fn read(&mut self, node: Node<'_>, reader: &mut Reader<'_>) -> Result<(), Diagnostic> {
        for member in node.object()?.filter(|member| !member.value.is_null()) {
            let value = member.value;
            match (
                member.name,
                SCALES.iter().position(|scale| scale.eq_ignore_ascii_case(member.name)),
            ) {
                (_, Some(axis)) => self.scale[axis] = reader.value(value),
                ("initialize", _) => self.initialize = reader.script(value),
                ("pre_animation", _) => self.pre_animation = reader.script(value),
                ("parent_setup", _) => self.parent_setup = reader.script(value),
                ("animate", _) => self.animate = Some(Entry::read_list(value, reader)),
                ("variables", _) => {
                    let public = value
                        .object()?
                        .filter(|variable| variable.value.as_str() == Some("public"));
                    self.public_variables = public.map(|variable| variable.name.into()).collect();
                }
                _ => self.read_setting(member, &SCRIPT_FIELDS, reader),
            }
        }
        Ok(())
    }

    /// Mojang writes some settings among the scripts, and some beside them.
    fn read_setting(&mut self, member: Member<'_>, fields: &[&str], reader: &mut Reader<'_>) {
        match Setting::named(member.name) {
            Some(setting) => self.settings[setting as usize] = reader.value(member.value),
            None if fields.contains(&member.name) => {}
            None if FIELDS.contains(&member.name) => {
                reader.misplaced_field(member, "directly in the `description`")
            }
            None if SCRIPT_FIELDS.contains(&member.name) => {
                reader.misplaced_field(member, "in `scripts`")
            }
            None => reader.unknown_field(member, fields),
        }
    }
}

impl Reference {
    fn read(node: Node<'_>) -> Result<Self, Diagnostic> {
        Ok(Self { name: node.str()?.into(), place: node.place() })
    }
}

/// `"1.21.0"` or `[1, 21, 0]`.
pub(crate) fn engine_version(node: Node<'_>) -> Result<EngineVersion, Diagnostic> {
    let from_parts = || {
        node.f32s().ok().map(|[major, minor, patch]| {
            EngineVersion::new(major as u32, minor as u32, patch as u32)
        })
    };
    let version = node.as_str().map_or_else(from_parts, |text| text.parse().ok());
    version.ok_or_else(|| node.expected("a version, such as \"1.21.0\""))
}

/// A sound may be wrapped as `{"sound": id}`.
pub(super) fn short_names(node: Node<'_>, reader: &mut Reader<'_>) -> NameMap<Reference> {
    let mut all = NameMap::new();
    for Member { name, key, value } in reader.ok(node.object()).into_iter().flatten() {
        if let Some(reference) = reader.ok(Reference::read(value.get("sound").unwrap_or(value)))
            && all.insert(name, reference).is_some()
            && let Some((earlier, _)) = all.index_of(name).and_then(|index| all.get_index(index))
        {
            reader.report_replaced(key, earlier);
        }
    }
    all
}

/// `{id: condition}`, or one id alone.
fn items(node: Node<'_>, reader: &mut Reader<'_>) -> NameMap<Option<SpannedExpression>> {
    if let Some(id) = node.as_str() {
        return NameMap::from_iter([(id, None)]);
    }
    let members = reader.ok(node.object()).into_iter().flatten();
    members.map(|member| (member.name, reader.value(member.value))).collect()
}

fn labelled_controllers(node: Node<'_>, reader: &mut Reader<'_>) -> Vec<Entry> {
    let mut entries = Vec::new();
    for item in reader.ok(node.array()).into_iter().flatten() {
        for Member { value, .. } in reader.ok(item.object()).into_iter().flatten() {
            entries.extend(reader.ok(value.str()).map(|name| Entry::new(name, value.place())));
        }
    }
    entries
}
