//! The numbers that an update works out for the host to read: scales, colours, choices.

use std::mem::take;

use bedrock_anim::internal::{Linker, SpannedExpression, UpdateContext};
use bedrock_json::Diagnostic;
use molang::syntax::{Kind, Namespace};
use molang::{Lanes, Part, Program};
use smallvec::SmallVec;

/// A number that is the same for every entity, or that each keeps from its last update.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DrawValue {
    Constant(f32),
    Column(u32),
}

impl DrawValue {
    /// The constant, or else what `column` gives for its column.
    #[inline]
    pub fn or_column(self, column: impl FnOnce(usize) -> f32) -> f32 {
        match self {
            Self::Constant(number) => number,
            Self::Column(position) => column(position as usize),
        }
    }
}

/// The programs whose outputs are some of an entity's draw values. There is seldom more than one.
#[derive(Debug)]
pub(crate) struct DrawValues {
    programs: SmallVec<[ValueProgram; 1]>,
    end: usize,
}

#[derive(Debug)]
struct ValueProgram {
    program: Program,
    /// The column of its first output.
    first: usize,
    /// What `this` is for each output; empty if nothing reads it.
    this: Vec<f32>,
}

/// Gathers the expressions of a [`DrawValues`].
pub(crate) struct DrawValuesBuilder<'a> {
    compiled: DrawValues,
    /// Those of the next program.
    parts: Vec<Part<'a>>,
    this: Vec<f32>,
}

impl DrawValues {
    /// Its outputs get the columns from `columns` on.
    pub fn builder<'a>(columns: usize) -> DrawValuesBuilder<'a> {
        let compiled = Self { programs: SmallVec::new(), end: columns };
        DrawValuesBuilder { compiled, parts: Vec::new(), this: Vec::new() }
    }

    /// The first column after its own.
    pub fn end(&self) -> usize {
        self.end
    }

    #[inline]
    pub fn evaluate<const N: usize>(
        &self,
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
        columns: &mut [[f32; N]],
    ) {
        for ValueProgram { program, first, this } in &self.programs {
            let outputs = &mut columns[*first..][..program.output_count()];
            outputs.iter_mut().zip(this).for_each(|(output, &this)| *output = [this; N]);
            context.run(program, lanes, outputs);
        }
    }
}

impl<'a> DrawValuesBuilder<'a> {
    pub fn number(
        &mut self,
        source: Option<&'a SpannedExpression>,
        default: f32,
        this: f32,
    ) -> DrawValue {
        let Some(expression) = source.map(SpannedExpression::expression) else {
            return DrawValue::Constant(default);
        };
        expression
            .as_number()
            .map_or_else(|| self.add(Part::Number(expression), this), DrawValue::Constant)
    }

    pub fn condition(&mut self, source: &'a SpannedExpression) -> DrawValue {
        source.expression().as_number().map_or_else(
            || self.add(Part::Condition(source.expression()), 0.0),
            DrawValue::Constant,
        )
    }

    pub fn resource(
        &mut self,
        source: &'a SpannedExpression,
        linker: &mut Linker<'_>,
    ) -> DrawValue {
        let expression = source.expression();
        match expression[expression.root()].kind() {
            Kind::Name(name) if name.namespace() == Namespace::Resource => {
                named(expression.path(name), linker)
            }
            _ => self.add(Part::Resource(expression), 0.0),
        }
    }

    fn add(&mut self, part: Part<'a>, this: f32) -> DrawValue {
        self.parts.push(part);
        self.this.push(this);
        DrawValue::Column((self.compiled.end + self.parts.len() - 1) as u32)
    }

    /// Compiles the expressions so far, with the arrays that the compiler has now.
    pub fn end_program(&mut self, linker: &mut Linker<'_>) -> Result<(), Diagnostic> {
        let (parts, this) = (take(&mut self.parts), take(&mut self.this));
        if !parts.is_empty() {
            let program = linker.program(&parts, None)?;
            let this = if program.reads_this() { this } else { Vec::new() };
            let first = self.compiled.end;
            self.compiled.end += program.output_count();
            self.compiled.programs.push(ValueProgram { program, first, this });
        }
        Ok(())
    }

    pub fn build(mut self, linker: &mut Linker<'_>) -> Result<DrawValues, Diagnostic> {
        self.end_program(linker)?;
        Ok(self.compiled)
    }
}

pub(super) fn named(resource: &str, linker: &mut Linker<'_>) -> DrawValue {
    DrawValue::Constant(linker.compiler().resource_id(resource) as f32)
}
