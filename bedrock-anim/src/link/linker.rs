//! Compiling clips, scripts and values into a library.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, MutexGuard};

use bedrock_json::internal::SuggestionBudget;
use bedrock_json::{Diagnostic, Diagnostics, Place, quoted};
use molang::{Compiler, Part, Program, Slot};
use rustc_hash::FxHashSet;

use super::clip::{ClipData, CompiledClip};
use super::keys::CompiledKeys;
use super::library::{Compilation, Library, too_large};
use super::skeleton::BoundSkeleton;
use super::values::{CompiledScript, CompiledValue, EffectId};
use crate::clip::{Clip, Event};
use crate::codes::{self, located};
use crate::effect::{Effect, EffectKind};
use crate::geometry::Geometry;
use crate::read::{Script, SpannedExpression};

/// Adds to a [`Library`], before its entities play or while they do.
///
/// It holds the library's lock, so finish it before asking the library for a state or a skeleton.
#[derive(Debug)]
pub struct Linker<'a> {
    library: &'a Library,
    compilation: MutexGuard<'a, Compilation>,
    skeletons: &'a [BoundSkeleton],
    /// The positions of the clips whose bones it has checked.
    checked: FxHashSet<usize>,
    suggestions: SuggestionBudget,
    diagnostics: Diagnostics,
}

impl Library {
    /// A linker for clips that are to move these skeletons.
    pub fn linker<'a>(&'a self, skeletons: &'a [BoundSkeleton]) -> Linker<'a> {
        Linker {
            library: self,
            compilation: self.lock(),
            skeletons,
            checked: FxHashSet::default(),
            suggestions: SuggestionBudget::default(),
            diagnostics: Diagnostics::new(),
        }
    }
}

impl<'a> Linker<'a> {
    /// The library that it adds to.
    pub fn library(&self) -> &'a Library {
        self.library
    }

    /// The compiler, for Molang that shares the clips' variables.
    pub fn compiler(&mut self) -> &mut Compiler {
        &mut self.compilation.compiler
    }

    /// The skeletons that it was made with.
    pub fn skeletons(&self) -> &'a [BoundSkeleton] {
        self.skeletons
    }

    /// The skeletons of other geometries, such as those of something worn.
    pub fn other_skeletons(&mut self, geometries: &[Geometry]) -> Vec<BoundSkeleton> {
        self.library.share_skeletons(&mut self.compilation, geometries)
    }

    /// Adds a diagnostic to those that [`finish`](Self::finish) gives.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Compiles a clip and binds it to the linker's skeletons. It warns once of each bone that
    /// they all lack.
    pub fn clip(&mut self, clip: &Clip) -> Result<CompiledClip, Diagnostic> {
        let compiled = self.unbound_clip(clip)?;
        if self.checked.insert(compiled.0.index) {
            self.skeletons.iter().for_each(|skeleton| skeleton.bind(&compiled));
            self.report_missing_bones(clip);
        }
        Ok(compiled)
    }

    /// Compiles a clip, unless the library has it already.
    pub fn unbound_clip(&mut self, clip: &Clip) -> Result<CompiledClip, Diagnostic> {
        let address = Arc::as_ptr(&clip.0) as usize;
        if let Some(&position) = self.compilation.clip_positions.get(&address) {
            return Ok(self.compilation.clips[position].clone());
        }
        let compiled = CompiledClip(Arc::new(self.compile_clip(clip)?));

        let needs = &self.library.0.needs;
        let outputs = compiled.posing_programs().map(Program::output_count).max();
        needs.columns.fetch_max(outputs.unwrap_or(0), Relaxed);
        let in_entity_space = clip.bones().iter().filter(|bone| bone.in_entity_space);
        needs.entity_space_bones.fetch_add(in_entity_space.count(), Relaxed);

        self.compilation.clip_positions.insert(address, compiled.0.index);
        self.compilation.clips.push(compiled.clone());
        Ok(compiled)
    }

    /// Whether posing any clip of the library so far assigns no variable and draws no random number.
    pub fn is_posing_pure(&self) -> bool {
        self.compilation.clips.iter().all(CompiledClip::is_posing_pure)
    }

    /// Compiles a value.
    pub fn value(&mut self, value: &SpannedExpression) -> Result<CompiledValue, Diagnostic> {
        let expression = value.expression();
        Ok(match expression.as_number() {
            Some(number) => CompiledValue::Constant(number),
            None => CompiledValue::Program(
                self.program(&[Part::Number(expression)], Some(value.place()))?,
            ),
        })
    }

    /// Compiles a script that is in no clip.
    pub fn script(&mut self, script: &Script) -> Result<CompiledScript, Diagnostic> {
        self.script_at(0.0, script)
    }

    /// Compiles an effect that is in no clip, with its script.
    pub fn effect(&mut self, effect: &Effect) -> Result<CompiledScript, Diagnostic> {
        self.effect_at(0.0, effect)
    }

    /// Compiles a program. It fails only if the library has too many names, and then blames `place`.
    pub fn program(
        &mut self,
        parts: &[Part<'_>],
        place: Option<&Place>,
    ) -> Result<Program, Diagnostic> {
        self.compiler().compile_parts(parts).map_err(|error| located(too_large(error), place))
    }

    /// The slot of a Molang name, made if need be.
    pub fn slot(&mut self, name: &str) -> Result<Slot, Diagnostic> {
        self.compiler().slot(name).map_err(too_large)
    }

    /// Releases the library, and gives the warnings about what was linked.
    pub fn finish(mut self) -> Diagnostics {
        self.compiler().release_buffers();
        self.diagnostics
    }

    fn compile_clip(&mut self, clip: &Clip) -> Result<ClipData, Diagnostic> {
        let definition = &*clip.0;
        let mut optional =
            |value: &Option<_>| value.as_ref().map(|value| self.value(value)).transpose();
        Ok(ClipData {
            start_delay: optional(&definition.start_delay)?,
            loop_delay: optional(&definition.loop_delay)?,
            time_update: optional(&definition.time_update)?,
            blend_weight: optional(&definition.blend_weight)?,
            events: definition
                .events
                .iter()
                .map(|(time, event)| Ok((*time, self.event(*time, event)?)))
                .collect::<Result<_, Diagnostic>>()?,
            keys: CompiledKeys::new(clip, self.compiler())
                .map_err(|error| too_large(error).with_place(clip.place().clone()))?,
            definition: clip.clone(),
            index: self.compilation.clips.len(),
            length: clip.length(),
            period: clip.length().into(),
        })
    }

    fn event(&mut self, time: f32, event: &Event) -> Result<CompiledScript, Diagnostic> {
        match event {
            Event::Script(script) => self.script_at(time, script),
            Event::Effect(effect) => self.effect_at(time, effect),
        }
    }

    fn script_at(&mut self, time: f32, script: &Script) -> Result<CompiledScript, Diagnostic> {
        let program = match script.expression() {
            Some(expression) => Some(self.program(&[Part::Effect(expression)], None)?),
            None => None,
        };
        let commands = script.commands().map(|command| Effect::text(EffectKind::Command, command));
        let effects = commands.map(|command| self.add_effect(time, command)).collect();
        Ok(CompiledScript { program, effects })
    }

    fn effect_at(&mut self, time: f32, effect: &Effect) -> Result<CompiledScript, Diagnostic> {
        let mut script = self.script_at(time, effect.script())?;
        script.effects.push(self.add_effect(time, effect.clone()));
        Ok(script)
    }

    fn add_effect(&self, time: f32, effect: Effect) -> EffectId {
        EffectId(self.library.0.effects.push((time, effect)) as u32)
    }

    fn report_missing_bones(&mut self, clip: &Clip) {
        let skeletons = self.skeletons;
        let Some(first) = skeletons.first().map(|skeleton| skeleton.geometry()) else { return };
        let is_known =
            |name| skeletons.iter().any(|skeleton| skeleton.geometry().bone_id(name).is_some());
        for bone in clip.bones().iter().filter(|bone| !is_known(bone.name())) {
            let (name, geometry) = (quoted(bone.name()), quoted(first.identifier()));
            let message =
                format!("{} animates bone {name}, which {geometry} lacks", quoted(clip.name()));
            let known = self
                .suggestions
                .candidates(bone.name(), first.bones().iter().map(|own| own.name()));
            let warning =
                bone.place().diagnostic(codes::MISSING_BONE, message).with_definition(clip.name());
            self.diagnostics.push(warning.with_suggestions(bone.name(), known));
        }
    }
}
