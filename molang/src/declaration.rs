//! Where a name gets its value.

use crate::name::{Family, is_word};
use crate::syntax::Expression;
use crate::value::{MAX_VALUE_DEPTH, Value};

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

    /// With a value as its default. A struct gives each of its members a default, which holds wherever
    /// that member is unset.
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

    /// Asks the [`Host`](crate::Host) first, wherever the query is read. Only a query can be declared so.
    #[must_use]
    pub fn with_function(self, function: FunctionId) -> Self {
        Self { function: Some(function), ..self }
    }

    /// Its default, if that is a struct.
    pub(crate) fn member_defaults(&self) -> Option<&Value<'static>> {
        if let Fallback::Value(all @ Value::Struct(_)) = &self.fallback { Some(all) } else { None }
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = &Expression> {
        let rule = if let Fallback::Rule(rule) = &self.fallback { Some(rule) } else { None };
        rule.into_iter().chain(self.derived_rule.as_deref())
    }

    /// Whether a name with no arguments gives just what is stored, of any type, or else a fixed default.
    pub(crate) fn is_stored(&self, family: Family) -> bool {
        let is_special =
            self.numeric || self.fixed || self.function.or(self.default_function).is_some();
        matches!(self.fallback, Fallback::Value(_)) && !(family == Family::Query && is_special)
    }

    /// Says why a name of this family cannot be declared so.
    pub(crate) fn check(&self, family: Family) -> Result<(), &'static str> {
        if family != Family::Query && self.function.is_some() {
            return Err("is not a query, so it cannot be a function");
        }
        match &self.fallback {
            Fallback::Rule(_) if family == Family::This => Err("takes no rule as its default"),
            Fallback::Rule(_) | Fallback::Value(Value::Number(_)) => Ok(()),
            Fallback::Value(_) if family == Family::Query && self.numeric => {
                Err("holds only numbers, so its default must be one")
            }
            Fallback::Value(Value::Struct(_)) if self.fixed || family == Family::This => {
                Err("cannot have a struct as its default")
            }
            Fallback::Value(all) if !all.fits_depth(MAX_VALUE_DEPTH) => {
                Err("has a default that nests structs and arrays too deep")
            }
            Fallback::Value(all @ Value::Struct(_)) => check_member_default(all),
            Fallback::Value(other) if other.is_constant(MAX_VALUE_DEPTH) => Ok(()),
            Fallback::Value(_) => Err("cannot have a struct within an array as its default"),
        }
    }

    /// The same, with the default that `member` declares at a dotted path within it.
    pub(crate) fn with_member(
        mut self,
        family: Family,
        path: &str,
        member: Self,
    ) -> Result<Self, &'static str> {
        let (Fallback::Value(default), false, None) =
            (member.fallback, member.fixed, member.function)
        else {
            return Err("is a struct member, which takes no rule, function or constant");
        };
        let holds_structs = !(self.fixed || (family == Family::Query && self.numeric));
        let (Fallback::Value(all), true) = (&mut self.fallback, holds_structs) else {
            return Err("is a member of a name that is declared as a number, a constant or a rule");
        };
        *all.member_mut(path) = default;
        Ok(Self { is_replaceable: member.is_replaceable, ..self })
    }
}

fn check_member_default(default: &Value<'_>) -> Result<(), &'static str> {
    match default {
        Value::Number(_) | Value::String(_) | Value::Resource(_) => Ok(()),
        Value::Struct(members) if !members.is_empty() => {
            members.iter().try_for_each(|(name, own)| {
                if is_word(name) {
                    check_member_default(own)
                } else {
                    Err("has a member whose name is not a word")
                }
            })
        }
        _ => Err(
            "has a default in which a member is not a number, string, resource or struct of those",
        ),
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
