//! What an entity costs to link and to update. It is counted step by step, so that linking stops
//! soon after a limit is passed.

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{CompiledClip, Linker};
use bedrock_controller::internal::Animation;
use bedrock_controller::{Controller, Entry};
use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, NameMap};
use bedrock_query_api::{Property, PropertyType};

use super::Resources;
use crate::budget::{DIAGNOSTIC, SCALE_HINT};
use crate::definitions::ClientEntity;
use crate::definitions::render_controller::RenderController;

/// The work of linking one entity.
const MAX_RIG_WORK: usize = 4 << 20;
/// The weight of all that one entity can play at once.
const MAX_PLAYING_WEIGHT: usize = 4 << 20;

/// Counts the work of linking one entity against its limit and the pack's.
pub(super) struct Cost<'a> {
    entity: &'a ClientEntity,
    pack: &'a Resources,
    total: usize,
    /// The part of the linker's work that is in the total.
    linked: usize,
    geometries: Vec<Geometry>,
    bones: usize,
    bone_name_bytes: usize,
    clips: NameMap<()>,
    /// The weight of all that each controller can play at once.
    controllers: NameMap<usize>,
}

impl<'a> Cost<'a> {
    pub fn new(entity: &'a ClientEntity, pack: &'a Resources) -> Self {
        Self {
            entity,
            pack,
            total: 0,
            linked: 0,
            geometries: Vec::new(),
            bones: 0,
            bone_name_bytes: 0,
            clips: NameMap::new(),
            controllers: NameMap::new(),
        }
    }

    /// Counts more work. It fails if the total passes the limit of the entity or of the pack.
    pub fn add(&mut self, units: usize) -> Result<(), Diagnostic> {
        self.check_room(units)?;
        self.pay(units)
    }

    /// Fails if so much more work would pass the entity's own limit.
    fn check_room(&self, units: usize) -> Result<(), Diagnostic> {
        if self.total.saturating_add(units) > MAX_RIG_WORK.saturating_mul(self.pack.budgets.scale) {
            return Err(Diagnostic::new(LIMIT, "the entity is too large to link")
                .with_hint("each clip and render controller is bound to each geometry"));
        }
        Ok(())
    }

    fn pay(&mut self, units: usize) -> Result<(), Diagnostic> {
        self.total = self.total.saturating_add(units);
        if !self.pack.budgets.pay_for_entity(self.entity.place().source().name(), self.total) {
            return Err(Diagnostic::new(LIMIT, "the pack is too large to link this entity too")
                .with_hint(SCALE_HINT));
        }
        Ok(())
    }

    pub fn diagnostics(&mut self, count: usize) -> Result<(), Diagnostic> {
        self.add(count * DIAGNOSTIC)
    }

    pub fn geometry(&mut self, geometry: &Geometry) -> Result<(), Diagnostic> {
        self.geometries.push(geometry.clone());
        self.bones += geometry.bones().len();
        self.bone_name_bytes +=
            geometry.bones().iter().map(|bone| bone.name().len()).sum::<usize>();
        self.add(8 * geometry.bones().len() + geometry.locators().len())
    }

    /// Each takes a slot and perhaps a program, and each string of an enum is kept.
    pub fn properties(&mut self, properties: &[Property]) -> Result<(), Diagnostic> {
        let strings = |property: &Property| match property.value_type() {
            PropertyType::Enum(values) => values.iter().map(|value| 8 + value.len() / 8).sum(),
            _ => 0,
        };
        self.add(properties.iter().map(|own| 32 + own.name().len() / 4 + strings(own)).sum())
    }

    /// Counts all that the linker has done so far.
    pub fn linker(&mut self, linker: &Linker<'_>) -> Result<(), Diagnostic> {
        let earlier = std::mem::replace(&mut self.linked, linker.work());
        self.pay(self.linked - earlier)
    }

    pub fn render_controller(&mut self, controller: &RenderController) -> Result<(), Diagnostic> {
        let patterns = || controller.materials.iter().chain(&controller.visibility);
        let pattern_bytes: usize = patterns().map(|(pattern, _)| pattern.len() + 8).sum();
        let matching = (pattern_bytes.saturating_mul(self.bones) / 16)
            .saturating_add(patterns().count().saturating_mul(self.bone_name_bytes) / 64);
        self.add(matching)?;
        self.add(32 + self.weight(&controller.name) + controller.elements() * DIAGNOSTIC)
    }

    /// Compiles a clip and binds it to the entity's geometries.
    pub fn clip(&mut self, clip: &Clip, linker: &mut Linker<'_>) -> Result<(), Diagnostic> {
        if self.clips.insert(clip.name(), ()).is_some() {
            return self.add(1);
        }
        // Binding cannot stop halfway, so this refuses a clip for which it could take too much.
        let binding = 8 * clip.bones().len() + self.weight(clip.name()) / 16;
        self.check_room(binding.saturating_mul(self.geometries.len()))?;
        let lacks = |name| self.geometries.iter().all(|geometry| geometry.bone_id(name).is_none());
        let missing = || clip.bones().iter().map(|bone| bone.name()).filter(|&name| lacks(name));
        let first_names = self.bone_name_bytes.min(512 * 128);
        let searching: usize = missing().take(8).map(|name| name.len() * first_names / 64).sum();
        self.add(searching + missing().count() * DIAGNOSTIC)?;
        self.link(linker, |linker| linker.clip(clip))
    }

    /// Compiles a clip that only layers can play.
    pub fn unbound_clip(&mut self, clip: &Clip, linker: &mut Linker<'_>) -> Result<(), Diagnostic> {
        self.link(linker, |linker| linker.unbound_clip(clip))
    }

    /// Takes a step of linking, and counts all that the linker has done so far, even if that step fails.
    fn link<'l>(
        &mut self,
        linker: &mut Linker<'l>,
        step: impl FnOnce(&mut Linker<'l>) -> Result<CompiledClip, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let outcome = step(linker);
        self.linker(linker)?;
        outcome.and_then(|_| self.check_room(0))
    }

    /// Counts the work for all that `entries` can reach, and refuses what would make an update too slow.
    pub fn playlist(
        &mut self,
        entries: &[Entry],
        resolve: &dyn Fn(&Entry) -> Option<Animation>,
        linker: &mut Linker<'_>,
    ) -> Result<(), Diagnostic> {
        let posed = self.geometries.len().min(self.entity.render_controllers.len()).max(1);
        let weight = self.list(entries, resolve, linker, 0)?.saturating_mul(posed);
        if weight > MAX_PLAYING_WEIGHT.saturating_mul(self.pack.budgets.scale) {
            return Err(Diagnostic::new(LIMIT, "the entity could play too much at once"));
        }
        Ok(())
    }

    fn list(
        &mut self,
        entries: &[Entry],
        resolve: &dyn Fn(&Entry) -> Option<Animation>,
        linker: &mut Linker<'_>,
        depth: usize,
    ) -> Result<usize, Diagnostic> {
        entries.iter().try_fold(0_usize, |sum, entry| {
            self.add(self.entity.animations.get(entry.name()).map_or(0, |to| to.name.len() / 64))?;
            Ok(sum.saturating_add(match resolve(entry) {
                Some(Animation::Clip(clip)) => {
                    self.clip(&clip, linker).map(|()| self.weight(clip.name()))?
                }
                Some(Animation::Controller(nested)) => {
                    self.controller(&nested, resolve, linker, depth)?
                }
                None => self.diagnostics(1).map(|()| 0)?,
            }))
        })
    }

    fn controller(
        &mut self,
        controller: &Controller,
        resolve: &dyn Fn(&Entry) -> Option<Animation>,
        linker: &mut Linker<'_>,
        depth: usize,
    ) -> Result<usize, Diagnostic> {
        /// This only bounds the recursion. Linking has a lower limit, and reports cycles.
        const DEEPEST: usize = 128;
        let known = self.controllers.get(controller.name()).copied();
        if known.is_some() || depth == DEEPEST {
            return Ok(known.unwrap_or(0));
        }
        self.controllers.insert(controller.name(), 0);
        let (own, mut heaviest) = (self.weight(controller.name()), 0);
        self.add(own + 8 * controller.states().len())?;
        for state in controller.states() {
            heaviest = heaviest.max(self.list(state.entries(), resolve, linker, depth + 1)?);
        }
        // A chain of transitions may come back to one state as often as there are states.
        let weight =
            own.saturating_mul(1 + controller.states().len() / 64).saturating_add(heaviest);
        self.controllers.insert(controller.name(), weight);
        Ok(weight)
    }

    fn weight(&self, name: &str) -> usize {
        self.pack.definitions.weights.get(name).copied().unwrap_or(0)
    }
}
