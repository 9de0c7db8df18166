//! The numbers that an update works out for the host to read: scales, colours, choices.

use bedrock_anim::internal::{Linker, SpannedExpression, UpdateContext};
use bedrock_json::Diagnostic;
use molang::syntax::{Kind, Namespace};
use molang::{Lanes, Part, Program};

/// A number that is the same for every entity, or that each keeps from its last update.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DrawValue {
    Constant(f32),
    Column(u32),
}

/// A program whose outputs are some of an entity's draw values.
#[derive(Debug)]
pub(crate) struct DrawValues {
    program: Option<Program>,
    first: usize,
    /// What `this` is for each output; empty if nothing reads it.
    this: Vec<f32>,
}

/// Gathers the expressions of a [`DrawValues`].
pub(crate) struct DrawValuesBuilder<'a> {
    first: usize,
    parts: Vec<Part<'a>>,
    this: Vec<f32>,
}

impl DrawValues {
    /// Its outputs get the columns from `columns` on.
    pub fn builder<'a>(columns: usize) -> DrawValuesBuilder<'a> {
        DrawValuesBuilder { first: columns, parts: Vec::new(), this: Vec::new() }
    }

    /// The first column after its own.
    pub fn end(&self) -> usize {
        self.first + self.program.as_ref().map_or(0, Program::output_count)
    }

    #[inline]
    pub fn evaluate<const N: usize>(
        &self,
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
        columns: &mut [[f32; N]],
    ) {
        let Some(program) = &self.program else { return };
        let outputs = &mut columns[self.first..][..program.output_count()];
        outputs.iter_mut().zip(&self.this).for_each(|(output, &this)| *output = [this; N]);
        context.run(program, lanes, outputs);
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
        DrawValue::Column((self.first + self.parts.len() - 1) as u32)
    }

    pub fn build(self, linker: &mut Linker<'_>) -> Result<DrawValues, Diagnostic> {
        let program =
            (!self.parts.is_empty()).then(|| linker.program(&self.parts, None)).transpose()?;
        let this =
            if program.as_ref().is_some_and(Program::reads_this) { self.this } else { Vec::new() };
        Ok(DrawValues { program, first: self.first, this })
    }
}

pub(super) fn named(resource: &str, linker: &mut Linker<'_>) -> DrawValue {
    DrawValue::Constant(linker.compiler().resource_id(resource) as f32)
}
