//! Compiles a client entity: every name becomes an index, and all Molang becomes bytecode.

mod report;

use std::sync::{Arc, OnceLock};

use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{CompiledValue, Library, Linker};
use bedrock_anim::{Clip, Project};
use bedrock_controller::Entry;
use bedrock_controller::attachments::{Attachment, Mount};
use bedrock_controller::codes::UNKNOWN_ANIMATION;
use bedrock_controller::internal::{Animation, LayerClips, Playlist};
use bedrock_json::{Diagnostic, Diagnostics, NameMap, quoted};
use bedrock_query_api::{Bindings, Properties, query};
use molang::{Compiler, Part};

use super::attachable::Binding;
use super::cost::Cost;
use super::draw_plan::{DrawPlan, ResourceTables};
use super::draw_values::DrawValues;
use super::equipment::Candidates;
use super::motion::RigMotion;
use super::{Compiled, Resources, SkeletonId, WornAttachment, limit};
use crate::definitions::{ClientEntity, Definitions, EntityKind, Setting};
use crate::diagnostics::{abridged, distinct};
use crate::{codes, vanilla};

/// The most geometries of one entity. Each clip may be bound to each.
const MAX_GEOMETRIES: usize = 256;

/// The work of an entity that plays nothing.
const ENTITY_WORK: usize = 1024;

/// What a host adds to an entity's own files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    /// For a rig with no client entity of its own.
    pub geometry: Option<Geometry>,
    pub clips: Vec<Clip>,
    /// What plays in place of the entity's own list.
    pub animate: Option<Vec<Entry>>,
    pub worn: Vec<(Attachment, Vec<Mount>)>,
}

struct Linking<'a> {
    entity: &'a ClientEntity,
    extras: &'a Extras,
    pack: &'a Resources,
    diagnostics: Diagnostics,
    /// The definitions whose warnings are already in `diagnostics`.
    used: NameMap<()>,
    /// The definitions that failed to load, and whose errors are already in `diagnostics`.
    dropped: NameMap<()>,
    cost: Cost<'a>,
}

impl Compiled {
    /// One that can hold nothing yet.
    pub(super) fn link(
        entity: &Arc<ClientEntity>,
        extras: &Extras,
        pack: &Arc<Resources>,
    ) -> Result<Self, Diagnostic> {
        let compiled = Linking {
            entity,
            extras,
            pack,
            diagnostics: entity.diagnostics.clone(),
            used: NameMap::new(),
            dropped: NameMap::new(),
            cost: Cost::new(entity, pack),
        }
        .link(entity.clone(), pack.clone());
        compiled.map_err(|error| match error.place() {
            // The caller asked for that name, so no file is to blame.
            None if error.code() == bedrock_anim::codes::UNKNOWN_NAME => error,
            Some(_) => error.with_definition(entity.identifier()),
            None => error.with_place(entity.place().clone()).with_definition(entity.identifier()),
        })
    }
}

impl Linking<'_> {
    fn link(
        mut self,
        entity: Arc<ClientEntity>,
        pack: Arc<Resources>,
    ) -> Result<Compiled, Diagnostic> {
        self.cost.add(ENTITY_WORK)?;
        let catalog = self.pack.catalog.clone();
        let scripts = &entity.scripts;
        let mut environment = self.pack.environment_of(entity.identifier()).map_err(limit)?;
        let species =
            catalog.declaration(query::SPECIES).with_default(entity.identifier().to_owned());
        environment.declare_default("query.species", species).map_err(limit)?;
        self.uses(entity.identifier(), entity.place());
        let properties = self.pack.properties_of(&entity, &mut self.diagnostics);
        self.cost.properties(&properties)?;
        // An attachable reads those of whoever holds it.
        if !properties.is_empty() || entity.kind() == EntityKind::Attachable {
            Properties::declare(&mut environment);
        }
        let (geometries, short_names) = self.geometries()?;
        let library = Library::sharing(
            Compiler::with_environment(environment),
            self.pack.clip_cache.clone(),
        )?;
        let own_skeletons = library.skeletons(&geometries);
        let mut linker = library.linker(&own_skeletons);
        // What the host brings is outside the pack's limits.
        if self.extras.clips.is_empty() && self.extras.geometry.is_none() {
            linker = linker.with_merged_bytes(self.pack.merged_bytes(&entity));
        }

        let initialize = linker.script(&scripts.initialize)?;
        let unsteady_at_start = linker.unsteady_programs();
        let pre_animation = linker.script(&scripts.pre_animation)?;
        let mut entity_values = DrawValues::builder(0);
        let scale =
            scripts.scale.each_ref().map(|scale| entity_values.number(scale.as_ref(), 1.0, 1.0));
        let settings = Setting::ALL.map(|setting| {
            entity_values.number(
                scripts.settings[setting as usize].as_ref(),
                setting.default_value(),
                0.0,
            )
        });
        let entity_values = entity_values.build(&mut linker)?;

        let resources = ResourceTables::link(
            &entity,
            &short_names.iter().map(|(short, &index)| (short, SkeletonId::new(index))).collect(),
            (&self.pack.materials, &self.pack.budgets.searching),
            &mut linker,
        );
        let draws = self.draws(&geometries, entity_values.end(), &mut linker)?;
        let playlist = self.playlist(&mut linker)?;
        let bound = geometries.iter().filter(|_| entity.kind() == EntityKind::Attachable);
        let bone_bindings = bound
            .map(|geometry| Binding::link_all(geometry, &mut linker))
            .collect::<Result<_, _>>()?;
        let has_steady_programs = linker.unsteady_programs() == unsteady_at_start;
        let own_effects = library.effect_count();
        let layer_clips = self.layer_clips(&mut linker)?;
        let mut skeletons = own_skeletons.clone();
        let mut worn = Vec::new();
        for (attachment, mounts) in &self.extras.worn {
            let linked = WornAttachment::link(attachment, mounts.clone(), &mut linker)?;
            worn.push(Arc::new(linked.added_to(&mut skeletons)));
            self.diagnostics.extend(attachment.diagnostics().clone());
        }

        linker.slot("query.variant_name")?;
        let bindings = Bindings::new(&catalog, linker.compiler()).map_err(limit)?;
        let mob = self.pack.knows_vanilla.then(|| entity.identifier());
        let motion = RigMotion::link(mob, scripts.initialize.expression(), &mut linker)?;
        // These come last, since clips share their code only if their strings are numbered alike.
        let properties = Properties::new(properties, linker.compiler()).map_err(limit)?;
        if !properties.is_empty() {
            self.cost.linker(&linker)?;
        }
        linker.compiler().finish_entity(vanilla::SUPPLIED_VARIABLES);
        let is_posing_pure = linker.is_posing_pure();
        self.diagnostics.extend(linker.finish());
        // Only a file has a table of effects. Without one, the host goes by their names.
        if entity.has_own_file() {
            self.report_unmapped_effects(library.effects().take(own_effects));
        }
        self.cost.diagnostics(self.diagnostics.len())?;
        let diagnostics = abridged(distinct(self.diagnostics))
            .into_iter()
            .map(|each| each.with_definition(entity.identifier()))
            .collect();
        Ok(Compiled {
            entity,
            pack,
            attachables: None,
            candidates: Candidates::default(),
            common_skeleton: OnceLock::new(),
            bone_bindings,
            host_variables: OnceLock::new(),
            settings,
            state: library.state(),
            library,
            skeletons,
            own_skeleton_count: own_skeletons.len(),
            has_steady_programs,
            is_posing_pure,
            playlist,
            catalog,
            bindings,
            properties,
            motion,
            initialize,
            pre_animation,
            scale,
            entity_values,
            draws,
            resources,
            layer_clips,
            worn,
            diagnostics,
        })
    }

    /// The distinct geometries, and the position there of each short name that resolves.
    fn geometries(&mut self) -> Result<(Vec<Geometry>, NameMap<usize>), Diagnostic> {
        let of_project = self.entity.project.as_ref().map(Project::geometry);
        if let Some(bare) = self.extras.geometry.as_ref().or(of_project) {
            self.cost.geometry(bare)?;
            return Ok((vec![bare.clone()], NameMap::from_iter([("default", 0)])));
        }
        let (mut distinct, mut short_names) = (NameMap::new(), NameMap::new());
        let mut listed: Vec<_> = self.entity.geometries.iter().collect();
        listed.sort_by_key(|(short, _)| !short.eq_ignore_ascii_case("default"));
        for (short, reference) in listed {
            let (geometry, diagnostics) = self.pack.geometry(&reference.name);
            self.cost.diagnostics(diagnostics.len())?;
            match (geometry, diagnostics) {
                (Some(geometry), diagnostics) => {
                    if distinct.insert(&*reference.name, geometry.clone()).is_none() {
                        self.cost.geometry(&geometry)?;
                        if let Some(place) = geometry.place() {
                            self.uses(geometry.identifier(), place);
                        }
                        self.diagnostics.extend(diagnostics);
                    }
                    short_names
                        .extend(distinct.index_of(&reference.name).map(|index| (short, index)));
                }
                (None, diagnostics) if diagnostics.is_empty() => {
                    let known = self.pack.definitions.geometries.identifiers();
                    self.undefined(
                        codes::UNKNOWN_GEOMETRY,
                        "geometry",
                        (&reference.name, &reference.place),
                        known,
                    );
                }
                (None, diagnostics) => self.diagnostics.extend(diagnostics),
            }
            if distinct.len() > MAX_GEOMETRIES {
                let message = format!("an entity has at most {MAX_GEOMETRIES} geometries");
                return Err(reference.place.diagnostic(bedrock_json::codes::LIMIT, message));
            }
        }
        Ok((distinct.into_values().collect(), short_names))
    }

    fn draws(
        &mut self,
        geometries: &[Geometry],
        mut columns: usize,
        linker: &mut Linker<'_>,
    ) -> Result<Vec<DrawPlan>, Diagnostic> {
        let all = &self.pack.definitions.render_controllers;
        let subject = (self.entity, geometries, &self.pack.budgets.searching);
        let mut draws = Vec::new();
        let mut has_stand_in = false;
        let mut unresolved = Vec::new();
        for entry in &self.entity.render_controllers {
            let controller = all.get(entry.name()).map(|controller| &**controller);
            if let Some(controller) = controller {
                self.cost.render_controller(controller)?;
                self.uses(&controller.name, &controller.place);
            } else {
                self.undefined(
                    codes::UNKNOWN_RENDER_CONTROLLER,
                    "render controller",
                    (entry.name(), entry.place()),
                    all.names(),
                );
                // The default draw stands in for the first only, so that the body is not lost.
                if std::mem::replace(&mut has_stand_in, true) {
                    unresolved.push(entry);
                    continue;
                }
            }
            let condition = match entry
                .weight()
                .map(|weight| (weight.expression().as_number(), weight))
            {
                None => CompiledValue::Constant(1.0),
                Some((Some(number), _)) => CompiledValue::Constant(number),
                Some((None, weight)) => CompiledValue::Program(
                    linker
                        .program(&[Part::Condition(weight.expression())], Some(weight.place()))?,
                ),
            };
            let draw = DrawPlan::link(controller, condition, subject, columns, linker)?;
            columns = draw.values.end();
            draws.push(draw);
        }
        let condition = self.default_draw_condition(&unresolved, linker)?;
        draws.push(DrawPlan::link(None, condition, subject, columns, linker)?);
        Ok(draws)
    }

    /// When the default draw is made, if no other applies. The game makes none for an entity that
    /// lists render controllers, so there it serves only the `unresolved` ones that have no stand-in.
    fn default_draw_condition(
        &self,
        unresolved: &[&Entry],
        linker: &mut Linker<'_>,
    ) -> Result<CompiledValue, Diagnostic> {
        let is_bedrock = linker.compiler().environment().rules().is_bedrock();
        let conditions: Option<Vec<_>> =
            unresolved.iter().map(|entry| Some(entry.weight()?.expression())).collect();
        Ok(match conditions.filter(|_| is_bedrock && !self.entity.render_controllers.is_empty()) {
            None => CompiledValue::Constant(1.0),
            Some(conditions) if conditions.is_empty() => CompiledValue::Constant(0.0),
            Some(conditions) => {
                CompiledValue::Program(linker.program(&[Part::FirstTrue(&conditions)], None)?)
            }
        })
    }

    fn playlist(&mut self, linker: &mut Linker<'_>) -> Result<Playlist, Diagnostic> {
        let entity = self.entity;
        let all @ Definitions { clips, controllers, .. } = &self.pack.definitions;
        let repaired = self
            .pack
            .knows_vanilla
            .then(|| vanilla::repaired_controller(entity, controllers))
            .flatten();
        let by_full_name = |name: &str| {
            let repaired = repaired.clone().filter(|own| own.name().eq_ignore_ascii_case(name));
            let own = repaired.or_else(|| entity.project_controllers.get(name).cloned());
            let clip = || all.clip_of(entity, name).cloned().map(Animation::Clip);
            let clip = own.map(Animation::Controller).or_else(clip);
            clip.or_else(|| controllers.get(name).cloned().map(Animation::Controller))
        };
        let known = || clips.names().chain(controllers.names());
        for reference in
            entity.animations.values().filter(|reference| by_full_name(&reference.name).is_none())
        {
            self.undefined(
                UNKNOWN_ANIMATION,
                "animation",
                (&reference.name, &reference.place),
                known(),
            );
        }
        let asked_for = self.extras.animate.as_ref();
        let root = asked_for.or(entity.scripts.animate.as_ref()).unwrap_or(&entity.controllers);
        let is_legacy =
            |entry: &Entry| entity.controllers.as_ptr_range().contains(&std::ptr::from_ref(entry));
        let short =
            |entry: &Entry| entity.animations.get(entry.name()).filter(|_| !is_legacy(entry));
        let resolve = |entry: &Entry| {
            by_full_name(short(entry).map_or(entry.name(), |reference| &reference.name))
        };
        for entry in asked_for.into_iter().flatten().filter(|entry| resolve(entry).is_none()) {
            self.pack.clip_of(entity, short(entry).map_or(entry.name(), |full| &full.name))?;
        }
        self.cost.playlist(root, &resolve, linker)?;
        Playlist::link_with(root, linker, |entry| {
            let name = entry.name();
            let Some(animation) = resolve(entry) else {
                if short(entry).is_some() {
                    return Err(None);
                }
                if is_legacy(entry)
                    || self.dropped.contains(name)
                    || !self.pack.errors_of(name).is_empty()
                {
                    self.undefined(UNKNOWN_ANIMATION, "animation", (name, entry.place()), known());
                    return Err(None);
                }
                return Err(Some(self.unlisted(entry)));
            };
            match &animation {
                Animation::Clip(clip) => self.uses(clip.name(), clip.place()),
                Animation::Controller(controller) => {
                    self.uses(controller.name(), controller.place())
                }
            }
            Ok(animation)
        })
    }

    /// What layers can play. Only the clips that the host asked for are checked now.
    fn layer_clips(&mut self, linker: &mut Linker<'_>) -> Result<LayerClips, Diagnostic> {
        let mut of_project =
            self.entity.project.iter().flat_map(|project| project.clips().values());
        of_project.try_for_each(|clip| self.cost.clip(clip, linker))?;
        let all = &self.pack.definitions;
        for file in self.entity.clip_files.iter().flatten() {
            self.cost.add(all.clip_files.get(file).map_or(1, |clips| 16 * clips.len()))?;
            let missing = || {
                let message = format!("there is no animation file {}", quoted(file));
                (!all.clip_files.contains(file))
                    .then(|| self.entity.place().diagnostic(UNKNOWN_ANIMATION, message))
            };
            self.diagnostics.extend(all.file_errors.get(file).cloned().or_else(missing));
        }
        let own = all.clips_of(self.entity);
        own.clone().try_for_each(|(_, clip)| self.cost.unbound_clip(clip, linker))?;
        // The host's own clips come last, since the pack is not charged for them.
        self.extras.clips.iter().try_for_each(|clip| linker.clip(clip).map(drop))?;
        LayerClips::link(
            own.chain(self.extras.clips.iter().map(|clip| (clip.name(), clip))),
            self.pack.easings.clone(),
            linker,
        )
    }
}
