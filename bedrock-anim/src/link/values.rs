//! Values and scripts, compiled.

use molang::Program;

/// An effect of one [`Library`](super::Library).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId(pub(super) u32);

impl EffectId {
    /// The one that was added `count` after this.
    pub(crate) fn plus(self, count: u32) -> Self {
        Self(self.0 + count)
    }
}

/// A compiled value of a file. A plain number needs no program.
#[derive(Clone, Debug)]
pub enum CompiledValue {
    /// The same for every entity.
    Constant(f32),
    /// A program with one output.
    Program(Program),
}

impl CompiledValue {
    /// Its program, if it has one.
    pub fn program(&self) -> Option<&Program> {
        if let Self::Program(program) = self { Some(program) } else { None }
    }
}

/// A compiled script or effect: Molang to run, then effects to queue.
#[derive(Clone, Debug, Default)]
pub struct CompiledScript {
    pub(crate) program: Option<Program>,
    pub(crate) effects: Vec<EffectId>,
}

impl CompiledScript {
    /// Its Molang, if it has any.
    pub fn program(&self) -> Option<&Program> {
        self.program.as_ref()
    }
}
