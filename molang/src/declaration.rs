//! Where a name gets its value.

use crate::syntax::Expression;
use crate::value::Value;

/// Where a name gets its value. The first of these that gives one wins:
///
/// 1. the host's function, if the name has one ([`with_function`](Self::with_function));
/// 2. what the host stored for the first argument, as in `query.position(1)`;
/// 3. what the host, or a script, stored under the name;
/// 4. the default, which is 0 unless [`with_default`](Self::with_default) or
///    [`with_default_rule`](Self::with_default_rule) says otherwise.
///
/// A declared name counts as set for `??`. It warns only if it is a function that no host has.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub(crate) numeric: bool,
    pub(crate) fixed: bool,
    /// Whether it came from `declare_default`, and so gives way to any other.
    pub(crate) is_replaceable: bool,
    pub(crate) function: Option<FunctionId>,
    /// What is asked before the fallback, when nothing was supplied.
    pub(crate) default_function: Option<FunctionId>,
    pub(crate) fallback: Fallback,
    pub(crate) rule_use: RuleUse,
    /// What a call with an argument makes of a derived number.
    pub(crate) derived_rule: Option<Box<Expression>>,
    /// A query whose value under the same first argument is read before the default.
    pub(crate) store: Option<&'static str>,
    /// The query that this one, by default, tests for a value under its first argument.
    pub(crate) tested_query: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub(crate) enum Fallback {
    Value(Value<'static>),
    Rule(Expression),
}

/// How the fallback's rule gives the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RuleUse {
    Value,
    /// It gives a text to find among the arguments.
    Match,
    /// It is added up over the arguments.
    Sum,
}

impl Declaration {
    /// A name that holds any value.
    pub fn any() -> Self {
        Self {
            numeric: false,
            fixed: false,
            is_replaceable: false,
            function: None,
            default_function: None,
            fallback: Fallback::Value(0.into()),
            rule_use: RuleUse::Value,
            derived_rule: None,
            store: None,
            tested_query: None,
        }
    }

    /// A query that holds only numbers, which is a little faster to read. Storing anything else in
    /// it is an error.
    pub fn number() -> Self {
        Self { numeric: true, ..Self::any() }
    }

    /// A name that holds any value, and is `''` by default.
    pub fn string() -> Self {
        Self::any().with_default("")
    }

    /// A query that is always `value`, and so folds away.
    pub fn constant(value: impl Into<Value<'static>>) -> Self {
        Self { fixed: true, ..Self::any().with_default(value) }
    }

    /// With a number, string or resource as its default.
    #[must_use]
    pub fn with_default(self, default: impl Into<Value<'static>>) -> Self {
        Self { fallback: Fallback::Value(default.into()), ..self }
    }

    /// With a default that is worked out wherever the name is read. In `rule`, `this` is the first
    /// argument, `context.second_argument` is the next, and the name itself has no default. It should
    /// only read: its assignments are lost.
    #[must_use]
    pub fn with_default_rule(self, rule: Expression) -> Self {
        Self { fallback: Fallback::Rule(rule), rule_use: RuleUse::Value, ..self }
    }

    /// With a default that is 1 if some string among the query's arguments is the value of `rule`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_default_match(self, rule: Expression) -> Self {
        Self { fallback: Fallback::Rule(rule), rule_use: RuleUse::Match, ..self }
    }

    /// Asks the [`Host`](crate::Host) for the query's default, where nothing else gives a value.
    /// The function must read only its arguments.
    #[doc(hidden)]
    #[must_use]
    pub fn with_default_function(self, function: FunctionId) -> Self {
        Self { default_function: Some(function), ..self }
    }

    /// With a default that is the sum of `rule` over the arguments, each of them as `this`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_default_sum(self, rule: Expression) -> Self {
        Self { rule_use: RuleUse::Sum, ..self.with_default_rule(rule) }
    }

    /// With a default that is 1 if the query of this bare name, or its store, holds a value under
    /// the first argument.
    #[doc(hidden)]
    #[must_use]
    pub fn with_default_key_test(self, query: &'static str) -> Self {
        Self { tested_query: Some(query), ..self }
    }

    /// With a rule that replaces a derived number in a call that has an argument, which is its `this`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_derived_rule(self, rule: Expression) -> Self {
        Self { derived_rule: Some(Box::new(rule)), ..self }
    }

    /// Asks the [`Host`](crate::Host) first, wherever the query is read.
    #[must_use]
    pub fn with_function(self, function: FunctionId) -> Self {
        Self { function: Some(function), ..self }
    }
}

/// The host's own number for a function, as given to [`Declaration::with_function`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(u32);

impl FunctionId {
    /// Any numbering will do.
    pub const fn new(index: u32) -> Self {
        Self(index)
    }

    /// The number that it was made from.
    pub const fn index(self) -> u32 {
        self.0
    }
}
