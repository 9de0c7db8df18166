//! Compiling clips into a library.

use std::sync::Arc;

use bedrock_json::internal::nearest;
use bedrock_json::{Diagnostic, Diagnostics, Place, quoted};
use molang::{Compiler, Expression, Part, Program, Slot};
use rustc_hash::FxHashMap;

use super::bind::BoundClip;
use super::compiled::{CompiledScript, CompiledValue};
use super::evaluator::ClockSlots;
use super::ids::{ClipId, EffectId, SkeletonId};
use super::library::{Library, LinkedClip, Needs};
use crate::clip::{Clip, Event};
use crate::codes;
use crate::codes::located;
use crate::effect::{Effect, EffectKind};
use crate::geometry::Geometry;
use crate::pose::Skeleton;
use crate::pose::matrices::work_columns;
use crate::read::{Script, SpannedExpression};

/// The memory that the merged timelines of one library may take, in bytes.
const MERGED_BYTES: usize = 16 << 20;

/// Builds a [`Library`].
#[derive(Debug)]
pub struct Linker {
    compiler: Compiler,
    slots: ClockSlots,
    skeletons: Vec<Skeleton>,
    clips: Vec<LinkedClip>,
    /// By the address of the definition, which `clips` keeps alive.
    linked: FxHashMap<(usize, Vec<SkeletonId>), ClipId>,
    /// How many of the skeletons it was made with.
    own_skeletons: usize,
    effects: Vec<Effect>,
    effect_times: Vec<f32>,
    merged_bytes_left: usize,
    diagnostics: Diagnostics,
}

impl Linker {
    /// A linker for clips that move these geometries, with their Molang in `compiler`.
    pub fn new(mut compiler: Compiler, geometries: &[Geometry]) -> Result<Self, Diagnostic> {
        let mut slot = |name| compiler.slot(name).map_err(|error| too_large(&error, None));
        let slots = ClockSlots {
            anim_time: slot("query.anim_time")?,
            delta_time: slot("query.delta_time")?,
            key_frame_lerp_time: slot("query.key_frame_lerp_time")?,
        };
        let skeletons = geometries.iter().map(Skeleton::new).collect();
        let (clips, linked, effects, effect_times, diagnostics) = Default::default();
        Ok(Self {
            compiler,
            slots,
            skeletons,
            clips,
            linked,
            own_skeletons: geometries.len(),
            effects,
            effect_times,
            merged_bytes_left: MERGED_BYTES,
            diagnostics,
        })
    }

    /// The compiler, for Molang that shares the clips' variables.
    pub fn compiler(&mut self) -> &mut Compiler {
        &mut self.compiler
    }

    /// The skeletons of the geometries that it was made with, in their order.
    pub fn skeleton_ids(&self) -> impl ExactSizeIterator<Item = SkeletonId> + Clone + use<> {
        (0..self.own_skeletons as u32).map(SkeletonId)
    }

    /// The effects that it has compiled so far.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }

    /// Adds a finding to those that [`finish`](Self::finish) gives.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Adds a skeleton that only the clips given to [`clip_on`](Self::clip_on) move, such as that of
    /// something worn.
    pub fn add_skeleton(&mut self, geometry: &Geometry) -> SkeletonId {
        self.skeletons.push(Skeleton::new(geometry));
        SkeletonId(self.skeletons.len() as u32 - 1)
    }

    /// A skeleton.
    pub fn skeleton(&self, skeleton: SkeletonId) -> &Skeleton {
        &self.skeletons[skeleton.index()]
    }

    /// Compiles a clip for the geometries that the linker was made with, once however often it is
    /// asked for. It warns of each bone that they all lack.
    pub fn clip(&mut self, clip: &Clip) -> Result<ClipId, Diagnostic> {
        let (known, own) = (self.clips.len(), self.skeleton_ids().collect::<Vec<_>>());
        let id = self.clip_on(clip, &own)?;
        if self.clips.len() > known {
            self.report_missing_bones(clip);
        }
        Ok(id)
    }

    /// Compiles a clip for some skeletons, with no warning. On the others it moves nothing.
    pub fn clip_on(&mut self, clip: &Clip, skeletons: &[SkeletonId]) -> Result<ClipId, Diagnostic> {
        let (definition, address) = (&*clip.0, (Arc::as_ptr(&clip.0) as usize, skeletons.to_vec()));
        if let Some(&id) = self.linked.get(&address) {
            return Ok(id);
        }
        let mut value = |snippet: &Option<SpannedExpression>| {
            snippet.as_ref().map(|snippet| self.value(snippet)).transpose()
        };
        let (start_delay, loop_delay) =
            (value(&definition.start_delay)?, value(&definition.loop_delay)?);
        let (time_update, blend_weight) =
            (value(&definition.time_update)?, value(&definition.blend_weight)?);
        let mut events = Vec::with_capacity(definition.events.len());
        for (time, event) in &definition.events {
            let script = match event {
                Event::Script(script) => self.script(script)?,
                Event::Effect(effect) => self.effect(effect)?,
            };
            script.effects.iter().for_each(|effect| self.effect_times[effect.index()] = *time);
            events.push((*time, script));
        }
        let mut bound = Vec::new();
        for &skeleton in skeletons {
            let own = BoundClip::new(
                clip,
                &self.skeletons[skeleton.index()],
                &mut self.compiler,
                &mut self.merged_bytes_left,
            );
            bound.resize_with(bound.len().max(skeleton.index() + 1), BoundClip::default);
            bound[skeleton.index()] = own.map_err(|error| too_large(&error, Some(clip.place())))?;
        }
        let (id, length, definition) =
            (ClipId(self.clips.len() as u32), clip.length(), clip.clone());
        self.clips.push(LinkedClip {
            definition,
            length,
            start_delay,
            loop_delay,
            time_update,
            blend_weight,
            events,
            bound,
        });
        self.linked.insert(address, id);
        Ok(id)
    }

    /// Whether any Molang of a linked clip can depend on `slot`.
    pub fn clip_reads(&self, clip: ClipId, slot: Slot) -> bool {
        let Some(clip) = self.clips.get(clip.0 as usize) else { return false };
        let formulas =
            [&clip.start_delay, &clip.loop_delay, &clip.time_update].into_iter().flatten();
        let scripts = clip.events.iter().filter_map(|(_, script)| script.program());
        formulas
            .filter_map(CompiledValue::program)
            .chain(scripts)
            .chain(clip.posing_programs())
            .any(|program| program.reads(slot))
    }

    /// Compiles a value.
    pub fn value(&mut self, snippet: &SpannedExpression) -> Result<CompiledValue, Diagnostic> {
        Ok(match snippet.expression().as_number() {
            Some(number) => CompiledValue::Constant(number),
            None => CompiledValue::Program(
                self.program(&[Part::Number(snippet.expression())], Some(snippet.place()))?,
            ),
        })
    }

    /// Compiles a script.
    pub fn script(&mut self, script: &Script) -> Result<CompiledScript, Diagnostic> {
        let compile = |expression: &Expression| self.program(&[Part::Effect(expression)], None);
        let program = script.expression().map(compile).transpose()?;
        let commands = script
            .commands()
            .map(|command| self.add_effect(Effect::text(EffectKind::Command, command)));
        Ok(CompiledScript { program, effects: commands.collect() })
    }

    /// Compiles an effect, with its script.
    pub fn effect(&mut self, effect: &Effect) -> Result<CompiledScript, Diagnostic> {
        let mut script = self.script(effect.script())?;
        script.effects.push(self.add_effect(effect.clone()));
        Ok(script)
    }

    /// Compiles a program. It fails only if the library has too many names; that is laid at `place`.
    pub fn program(
        &mut self,
        parts: &[Part<'_>],
        place: Option<&Place>,
    ) -> Result<Program, Diagnostic> {
        self.compiler.compile_parts(parts).map_err(|error| too_large(&error, place))
    }

    /// The slot of a Molang name, made if need be.
    pub fn slot(&mut self, name: &str) -> Result<Slot, Diagnostic> {
        self.compiler.slot(name).map_err(|error| too_large(&error, None))
    }

    /// The library, and the warnings about it.
    pub fn finish(self) -> (Library, Diagnostics) {
        let Self { compiler, slots, skeletons, clips, effects, effect_times, diagnostics, .. } =
            self;
        let bound = || clips.iter().flat_map(|clip| &clip.bound);
        let bones = skeletons.iter().map(Skeleton::bone_count).max().unwrap_or(0);
        let needs = Needs {
            bones,
            entity_space_bones: bound()
                .map(BoundClip::entity_space_bones)
                .sum::<usize>()
                .min(bones),
            columns: bound().map(BoundClip::work_columns).fold(work_columns(bones), usize::max),
        };
        let is_posing_pure =
            clips.iter().flat_map(LinkedClip::posing_programs).all(Program::is_pure);
        (
            Library {
                clips,
                slots,
                skeletons,
                effects,
                effect_times,
                state: compiler.state(),
                needs,
                is_posing_pure,
            },
            diagnostics,
        )
    }

    fn add_effect(&mut self, effect: Effect) -> EffectId {
        self.effects.push(effect);
        self.effect_times.push(0.0);
        EffectId(self.effects.len() as u32 - 1)
    }

    fn report_missing_bones(&mut self, clip: &Clip) {
        let Some(first) = self.skeletons[..self.own_skeletons].first().map(Skeleton::geometry)
        else {
            return;
        };
        let is_known = |name| {
            self.skeletons[..self.own_skeletons]
                .iter()
                .any(|skeleton| skeleton.geometry().bone_id(name).is_some())
        };
        for (count, bone) in clip.bones().iter().filter(|bone| !is_known(bone.name())).enumerate() {
            let (name, geometry) = (quoted(bone.name()), quoted(first.identifier()));
            let message =
                format!("{} animates bone {name}, which {geometry} lacks", quoted(clip.name()));
            // A search through all the bones for each of very many would take long.
            let similar = nearest(
                bone.name(),
                first.bones().iter().map(|bone| bone.name()).take(if count < 8 { 512 } else { 0 }),
            );
            let hint = similar.first().map(|name| format!("did you mean {}?", quoted(name)));
            let warning =
                bone.place().diagnostic(codes::MISSING_BONE, message).with_definition(clip.name());
            self.diagnostics.push(hint.into_iter().fold(warning, Diagnostic::with_hint));
        }
    }
}

fn too_large(error: &molang::Error, place: Option<&Place>) -> Diagnostic {
    located(Diagnostic::new(bedrock_json::codes::LIMIT, error.message()), place)
}
