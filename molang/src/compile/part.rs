//! What a program with several outputs is made of.

use crate::syntax::Expression;

/// One step of a program with several outputs. See
/// [`Compiler::compile_parts`](crate::Compiler::compile_parts).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Part<'a> {
    /// Outputs the expression's number. `this` reads what that output held.
    Number(&'a Expression),
    /// Outputs 1 if the expression is true, else 0.
    Condition(&'a Expression),
    /// Tries the conditions in order, and outputs the position of the first that holds, counting
    /// from 1; or 0 if none does.
    FirstTrue(&'a [&'a Expression]),
    /// Outputs the `Compiler::resource_id` of the resource that the expression gives. For any other
    /// value it outputs a number that is no resource's.
    #[doc(hidden)]
    Resource(&'a Expression),
    /// Runs the expression for what it does, and has no output.
    Effect(&'a Expression),
    /// Runs the expressions in order for what they do, and has no output. They share their temps,
    /// and `return` ends only the one that it is in.
    Sequence(&'a [Expression]),
}

impl<'a> Part<'a> {
    pub(super) fn expressions(&self) -> impl Iterator<Item = &'a Expression> + Clone + use<'a> {
        let (borrowed, owned): (&[&Expression], _) = match *self {
            Self::FirstTrue(all) => (all, &[][..]),
            Self::Sequence(all) => (&[], all),
            Self::Number(one) | Self::Condition(one) | Self::Resource(one) | Self::Effect(one) => {
                (&[], std::slice::from_ref(one))
            }
        };
        borrowed.iter().copied().chain(owned)
    }

    pub(super) fn has_output(&self) -> bool {
        !matches!(self, Self::Effect(_) | Self::Sequence(_))
    }
}
