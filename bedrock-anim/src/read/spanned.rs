//! Molang that knows where it was written.

use bedrock_json::Place;
use molang::Expression;

/// A number or a Molang expression from a file.
#[derive(Clone, Debug)]
pub struct SpannedExpression {
    expression: Expression,
    place: Place,
}

impl SpannedExpression {
    pub(crate) fn new(expression: Expression, place: Place) -> Self {
        Self { expression, place }
    }

    /// Stands for a text that does not compile, in a definition that is [kept](super::Faulty::Kept). Nothing
    /// is known of its value.
    pub fn unknown(place: Place) -> Self {
        Self::new(molang::parse("math.random(0, 1)").expect("the text is ours"), place)
    }

    /// The parsed text.
    pub fn expression(&self) -> &Expression {
        &self.expression
    }

    /// The JSON value that it was read from.
    pub fn place(&self) -> &Place {
        &self.place
    }
}
