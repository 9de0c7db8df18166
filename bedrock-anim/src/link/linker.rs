//! Compiling clips, scripts and values into a library.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, MutexGuard, OnceLock};

use bedrock_json::internal::SuggestionBudget;
use bedrock_json::{Diagnostic, Diagnostics, Place, quoted};
use molang::{Compiler, Expression, Part, Program, Slot};
use rustc_hash::FxHashSet;

use super::clip::{ClipData, CompiledClip};

use super::library::{Compilation, Library, too_large};
use super::skeleton::BoundSkeleton;
use super::values::{CompiledScript, CompiledValue, EffectId};
use crate::clip::Clip;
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
    /// Without that of the compiler.
    work: usize,
    merged_bytes_left: usize,
    unsteady_programs: usize,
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
            work: 0,
            merged_bytes_left: usize::MAX,
            unsteady_programs: 0,
        }
    }
}

impl<'a> Linker<'a> {
    /// The same, with at most so many bytes for the merged timelines of the clips that it binds.
    #[must_use]
    pub fn with_merged_bytes(self, bytes: usize) -> Self {
        Self { merged_bytes_left: bytes, ..self }
    }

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
            for skeleton in self.skeletons {
                skeleton.add_binding(&compiled, &mut self.merged_bytes_left, &mut self.work);
            }
            self.report_missing_bones(clip);
        }
        Ok(compiled)
    }

    /// Compiles a clip, unless the library has it already.
    pub fn unbound_clip(&mut self, clip: &Clip) -> Result<CompiledClip, Diagnostic> {
        let address = clip.address();
        if let Some(&position) = self.compilation.clip_positions.get(&address) {
            return Ok(self.compilation.clips[position].clone());
        }
        let compiled = CompiledClip(Arc::new(self.compile_clip(clip)?));

        let needs = &self.library.0.needs;
        needs.columns.fetch_max(compiled.0.module.most_outputs(), Relaxed);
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

    /// How many of the programs that it has compiled outside clips are not [pure](Program::is_pure), or
    /// read `query.delta_time`.
    pub fn unsteady_programs(&self) -> usize {
        self.unsteady_programs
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
        let program = script.part().map(|part| self.program(&[part], None)).transpose()?;
        let commands = script.commands().map(|command| Effect::text(EffectKind::Command, command));
        let effects = commands.map(|command| self.add_effect(command)).collect();
        Ok(CompiledScript { program, effects })
    }

    /// Compiles an effect that is in no clip, with its script.
    pub fn effect(&mut self, effect: &Effect) -> Result<CompiledScript, Diagnostic> {
        let mut script = self.script(effect.script())?;
        script.effects.push(self.add_effect(effect.clone()));
        Ok(script)
    }

    /// Compiles a program. It fails only if the library has too many names, and then blames `place`.
    pub fn program(
        &mut self,
        parts: &[Part<'_>],
        place: Option<&Place>,
    ) -> Result<Program, Diagnostic> {
        let program = self.compiler().compile_parts(parts);
        Ok(self.counted(program.map_err(|error| located(too_large(error), place))?))
    }

    /// Compiles an expression whose value may be of any type.
    pub fn expression(&mut self, expression: &Expression) -> Result<Program, Diagnostic> {
        let program = self.compiler().compile_expression(expression).map_err(too_large)?;
        Ok(self.counted(program))
    }

    /// The slot of a Molang name, made if need be.
    pub fn slot(&mut self, name: &str) -> Result<Slot, Diagnostic> {
        self.compiler().slot(name).map_err(too_large)
    }

    /// The work of all that the library's compiler and this linker have done, for a host that bounds
    /// that. A unit keeps at most some 20 bytes.
    pub fn work(&self) -> usize {
        self.work + self.compilation.compiler.work()
    }

    /// Releases the library, and gives the warnings about what was linked.
    pub fn finish(mut self) -> Diagnostics {
        self.compiler().release_buffers();
        self.diagnostics
    }

    fn counted(&mut self, program: Program) -> Program {
        self.unsteady_programs +=
            usize::from(!program.is_pure() || program.reads(self.library.clock_slots().delta_time));
        program
    }

    fn compile_clip(&mut self, clip: &Clip) -> Result<ClipData, Diagnostic> {
        let shared = self.compilation.cache.get(clip);
        let (code, module) = shared
            .code(&mut self.compilation.compiler, &mut self.work)
            .map_err(|error| too_large(error).with_place(clip.place().clone()))?;
        self.work += 20 + clip.bones().len() / 8 + 2 * code.effects.len();
        // The library's lock is held, so nothing comes between these.
        let first_effect = EffectId(self.library.effect_count() as u32);
        for effect in &code.effects {
            self.library.add_effect(effect.clone());
        }
        Ok(ClipData {
            values: code.values,
            reads_time: module.reads(self.library.clock_slots().anim_time),
            has_events: !code.events.is_empty(),
            has_scripts: code.events.iter().any(|event| event.program.is_some()),
            code,
            module,
            first_effect,
            shared,
            first_binding: OnceLock::new(),
            definition: clip.clone(),
            index: self.compilation.clips.len(),
            length: clip.length(),
            loop_mode: clip.loop_mode(),
            period: clip.length().into(),
        })
    }

    fn add_effect(&mut self, effect: Effect) -> EffectId {
        self.work += 12;
        self.library.add_effect((0.0, Arc::new(effect)))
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
