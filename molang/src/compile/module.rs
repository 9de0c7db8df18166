//! Programs that are compiled once, and then linked into any number of compilers.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::compiler::Compiler;
use super::imports::Imports;
use super::part::Part;
use super::relocation::Relocation;
use crate::run::code::Code;
use crate::run::{LinkedModule, Program, ProgramId};
use crate::{Error, run};

/// Compiled programs that belong to no one compiler. Any that has the same functions and rules as
/// the first can [link](Compiler::link) them.
#[derive(Debug)]
pub struct Module {
    /// `None` if the programs may use their compiler's arrays.
    imports: Option<Imports>,
    original: Arc<[Code]>,
    summary: run::Summary,
    /// The code as it has been rewritten. Compilers that keep its names alike share one copy.
    copies: Mutex<FxHashMap<Relocation, Arc<[Code]>>>,
}

/// Gathers the programs of a [`Module`].
#[derive(Debug)]
pub struct ModuleBuilder<'a> {
    compiler: &'a mut Compiler,
    programs: Vec<Program>,
    registers: usize,
}

impl ModuleBuilder<'_> {
    /// Adds a program, as [`Compiler::compile_parts`] makes it.
    pub fn add(&mut self, parts: &[Part<'_>]) -> Result<ProgramId, Error> {
        self.programs.push(self.compiler.compile_parts(parts)?);
        self.registers = self.registers.max(self.compiler.assembler.registers_taken);
        Ok(ProgramId(self.programs.len() as u32 - 1))
    }

    /// Whether nothing could tell that a program has run twice: it is pure, and calls no host.
    pub fn is_repeatable(&self, program: ProgramId) -> bool {
        let program = &self.programs[program.0 as usize];
        program.is_pure && !program.code.calls_host()
    }

    /// Whether each program so far [is pure](Program::is_pure).
    pub fn is_pure(&self) -> bool {
        self.programs.iter().all(Program::is_pure)
    }

    /// Adds a program only if it [is pure](Program::is_pure).
    pub fn add_if_pure(&mut self, parts: &[Part<'_>]) -> Result<Option<ProgramId>, Error> {
        let id = self.add(parts)?;
        Ok(self.programs.pop_if(|program| !program.is_pure).is_none().then_some(id))
    }
}

impl Compiler {
    /// Compiles the programs that `build` adds into a module, and links that here.
    #[doc(hidden)]
    pub fn compile_module<T>(
        &mut self,
        build: impl FnOnce(&mut ModuleBuilder<'_>) -> Result<T, Error>,
    ) -> Result<(T, Module, LinkedModule), Error> {
        self.context.imports = Some(Vec::new());
        let mut builder = ModuleBuilder { compiler: self, programs: Vec::new(), registers: 0 };
        let built = build(&mut builder);
        let ModuleBuilder { programs, registers, .. } = builder;
        let imports = self.context.imports.take().unwrap_or_default();
        let (built, imports) = (built?, Imports::new(self.scope.clone(), imports, registers));

        let summary = run::Summary::of(&programs);
        let original: Arc<[Code]> = programs.into_iter().map(|program| program.code).collect();
        let layout = self.scope.snapshot();
        let slots = imports.slots(&layout, &Relocation::default());
        let linked = LinkedModule::new(original.clone(), summary, slots, &layout);
        let imports = self.context.arrays.is_empty().then_some(imports);
        Ok((built, Module { imports, original, summary, copies: Mutex::default() }, linked))
    }

    /// Makes a module's programs run on this compiler's states, with no compiling.
    ///
    /// It gives `None` if they would have been compiled otherwise here, because a name has another
    /// declaration or a string has another number. It fails when it has run out of room for names.
    #[doc(hidden)]
    pub fn link(&mut self, module: &Module) -> Result<Option<LinkedModule>, Error> {
        let Some(imports) = module.imports.as_ref().filter(|_| self.context.arrays.is_empty())
        else {
            return Ok(None);
        };
        let source = imports.scope.snapshot();
        self.context.work += imports.weight(&source);
        self.scope.edit(|layout| {
            let before = layout.extent();
            let relocation = imports.resolve(&source, &mut self.context, layout);
            self.context.check_room(layout, before)?;
            Ok(relocation.map(|relocation| {
                let slots = imports.slots(layout, &relocation);
                let code = module.relocated(relocation, &mut self.context.work);
                LinkedModule::new(code, module.summary, slots, layout)
            }))
        })
    }
}

impl Module {
    fn relocated(&self, relocation: Relocation, work: &mut usize) -> Arc<[Code]> {
        if relocation == Relocation::default() {
            return self.original.clone();
        }
        let mut copies = self.copies.lock().unwrap_or_else(PoisonError::into_inner);
        let copy = copies.entry(relocation).or_insert_with_key(|relocation| {
            *work += self.original.iter().map(Code::weight).sum::<usize>();
            self.original.iter().map(|code| relocation.apply(code)).collect()
        });
        copy.clone()
    }
}
