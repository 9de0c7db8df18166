//! The attachables that a rig can hold and wear. Each is linked to it when its item is first equipped.

use std::sync::{Arc, Mutex, PoisonError};

use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::Linker;
use bedrock_json::{Diagnostic, NameMap};
use bedrock_query_api::internal::{ACTION_PROGRESS, AGE, ATTACHABLE_CONTEXT};
use bedrock_query_api::{ItemId, Origin, query};
use molang::internal::Mirror;
use molang::{Part, Program, Slot};

use super::{Compiled, Rig, limit};
use crate::vanilla;

/// What has been linked to one holder's rig. Only items that the pack names are kept, so it is bounded.
#[derive(Default)]
pub(crate) struct Candidates(Mutex<Linked>);

#[derive(Default)]
struct Linked {
    by_item: NameMap<Arc<[Candidate]>>,
    by_attachable: NameMap<Arc<HeldRig>>,
    context: Option<HolderContext>,
}

/// An attachable that may show an item.
#[derive(Debug)]
pub(crate) struct Candidate {
    pub condition: Option<HolderProgram>,
    pub held: Arc<HeldRig>,
}

/// An attachable's rig, with what ties it to the rig of its holder.
#[derive(Debug)]
pub(crate) struct HeldRig {
    pub rig: Rig,
    /// Gives it the holder's queries.
    pub queries: Mirror,
    /// The slots of [`ATTACHABLE_CONTEXT`] in its own states.
    pub own_context: [Slot; 4],
    pub holder_context: HolderContext,
    pub parent_setup: Option<HolderProgram>,
    /// Whether an update gives what the last gave, if it is told the same. That is so of armour.
    pub is_timeless: bool,
    /// What it follows while its holder has no geometry.
    pub no_holder: Geometry,
    /// The engine's variables that it reads through `->`. They are worked out by the holder, since
    /// their defaults may be rules.
    pub engine_variables: Box<[(Box<str>, Program)]>,
}

/// Molang of an attachable that runs on its holder's state.
#[derive(Debug)]
pub(crate) struct HolderProgram {
    pub program: Program,
    /// Whether it can read the attachable's context.
    pub reads_context: bool,
}

/// Where a holder's state is lent the context of an attachable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HolderContext {
    /// Those of [`ATTACHABLE_CONTEXT`], each with one that keeps its own value meanwhile.
    pub slots: [[Slot; 2]; 4],
    /// That of `variable.is_first_person`.
    pub view: Slot,
}

impl Compiled {
    /// The attachables that may show an item, in the order in which they are tried.
    ///
    /// It fails if one of them does not link, or if the only one was dropped for an error in its file.
    pub fn candidates(&self, item: &ItemId) -> Result<Arc<[Candidate]>, Diagnostic> {
        let (Some(rigs), definitions) = (&self.attachables, &self.pack.definitions) else {
            return Ok(Arc::default());
        };
        let mut linked = self.candidates.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = linked.by_item.get(item.as_str()) {
            return Ok(known.clone());
        }
        // A file may leave out the namespace that an item's id has by default.
        let bare = item.as_str().strip_prefix("minecraft:");
        let mut names = [item.as_str()].into_iter().chain(bare);
        let Some(name) = names.find(|name| definitions.attachables_for(name).next().is_some())
        else {
            let is_entity = definitions.entities.contains(item.as_str());
            let dropped = definitions.dropped.error_of(item.as_str()).filter(|_| !is_entity);
            return dropped.cloned().map_or(Ok(Arc::default()), Err);
        };
        let mut all = Vec::new();
        for attachable in definitions.attachables_for(name) {
            let rig = rigs.get(attachable)?;
            let linker = &mut self.library.linker(&[]);
            let held = linked.held(rig, linker)?;
            let condition = attachable.items.get(name).and_then(Option::as_ref).map(|condition| {
                HolderProgram::link(
                    Part::Condition(condition.expression()),
                    held.holder_context,
                    linker,
                )
            });
            all.push(Candidate { condition: condition.transpose()?, held });
            linker.compiler().release_buffers();
        }
        Ok(linked.by_item.get_or_insert_with(item.as_str(), || all.into()).clone())
    }

    /// The rigs of the attachables that its entities have been equipped with.
    pub fn held_rigs(&self) -> Vec<Rig> {
        let linked = self.candidates.0.lock().unwrap_or_else(PoisonError::into_inner);
        linked.by_attachable.values().map(|held| held.rig.clone()).collect()
    }

    fn is_timeless(&self) -> bool {
        let Some(step) = self.bindings.slot(query::DELTA_TIME) else { return false };
        self.has_steady_programs
            && self.is_posing_pure
            && self.playlist.is_timeless()
            && !self.playlist.clips().any(|clip| clip.reads(step))
    }

    /// Whether other entities may read a variable, by its name without `variable.`.
    pub fn publishes(&self, variable: &str) -> bool {
        let root = variable.split('.').next().unwrap_or_default();
        self.entity.publishes(root) || is_engines(root)
    }
}

impl Linked {
    fn held(&mut self, rig: Rig, linker: &mut Linker<'_>) -> Result<Arc<HeldRig>, Diagnostic> {
        if let Some(known) = self.by_attachable.get(rig.identifier()) {
            return Ok(known.clone());
        }
        let context =
            self.context.map_or_else(|| HolderContext::link(linker), Ok).map_err(limit)?;
        self.context = Some(context);
        let held = Arc::new(HeldRig::link(rig, context, linker)?);
        self.by_attachable.insert(held.rig.identifier(), held.clone());
        Ok(held)
    }
}

impl HeldRig {
    fn link(rig: Rig, context: HolderContext, linker: &mut Linker<'_>) -> Result<Self, Diagnostic> {
        let Compiled { state, catalog, entity, library, .. } = &*rig.0;
        let is_holders = |name: &str| match catalog.find(name) {
            Some(query) => catalog.info(query).origin != Origin::Runtime,
            None => !name.starts_with("variable.") && !ATTACHABLE_CONTEXT.contains(&name),
        };
        let queries = linker.compiler().mirror(state, is_holders).map_err(limit)?;
        // Its own clocks write these before each copy, which therefore cannot tell if they have changed.
        let mut clocks = [AGE, ACTION_PROGRESS].into_iter().filter_map(|name| state.slot(name));
        let is_timeless = rig.0.is_timeless() && !clocks.any(|slot| queries.writes(slot));
        let scope = library.linker(&[]).compiler().scope().clone();
        let [slot, view, holder, identifier] =
            ATTACHABLE_CONTEXT.map(|name| scope.reserve(name).map_err(limit));
        let parent_setup = (entity.scripts.parent_setup.expression())
            .map(|script| HolderProgram::link(Part::Effect(script), context, linker));
        let parent_setup = parent_setup.transpose()?;
        let engine_variables =
            state.foreign_variables().filter(|name| is_engines(name)).map(|name| {
                let read = molang::parse(&format!("variable.{name} ?? 0")).map_err(limit)?;
                Ok((name.into(), linker.program(&[Part::Number(&read)], None)?))
            });
        let engine_variables = engine_variables.collect::<Result<_, Diagnostic>>()?;
        Ok(Self {
            queries,
            own_context: [slot?, view?, holder?, identifier?],
            holder_context: context,
            parent_setup,
            is_timeless,
            no_holder: Geometry::from_bone_names([])?,
            engine_variables,
            rig,
        })
    }
}

impl HolderProgram {
    fn link(
        part: Part<'_>,
        context: HolderContext,
        linker: &mut Linker<'_>,
    ) -> Result<Self, Diagnostic> {
        let program = linker.compiler().compile_for_sharer(part).map_err(limit)?;
        Ok(Self {
            reads_context: context.slots.iter().any(|&[slot, _]| program.reads(slot)),
            program,
        })
    }
}

impl HolderContext {
    fn link(linker: &mut Linker<'_>) -> Result<Self, molang::Error> {
        let compiler = linker.compiler();
        let [slot, view, holder, identifier] = ATTACHABLE_CONTEXT.map(|name| {
            Ok::<_, molang::Error>([compiler.scope().reserve(name)?, compiler.spare_slot()?])
        });
        let slots = [slot?, view?, holder?, identifier?];
        Ok(Self { slots, view: compiler.scope().reserve("variable.is_first_person")? })
    }
}

fn is_engines(variable: &str) -> bool {
    vanilla::SUPPLIED_VARIABLES.iter().any(|known| known.eq_ignore_ascii_case(variable))
}
