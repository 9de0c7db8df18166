//! The shape of the table of queries, whose rows are in [`crate::query`].

use molang::{FunctionId, Rules};

use crate::{Arity, Kind, Origin, Query};

/// One row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// With its `query.`, as `molang` wants it.
    pub full_name: &'static str,
    pub description: &'static str,
    pub arguments: Option<Arity>,
    pub definition: Definition,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Definition {
    pub kind: Kind,
    pub origin: Origin,
    pub fallback: Fallback,
    pub is_registrable: bool,
    /// For a query that is the host's to supply only in the game, its default there.
    pub in_game: Option<Fallback>,
}

/// What a query reads when the host has not supplied it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fallback {
    /// 0, or `''` for a string.
    Nothing,
    Value(f32),
    Word(&'static str),
    /// Even when it is supplied.
    Always(f32),
    Rule(&'static str),
    /// What it holds for axis 0, 1 or else 2.
    ByAxis,
    /// Whether this rule's value is among its arguments.
    Among(&'static str),
    /// The sum of this rule over its arguments.
    Sum(&'static str),
    /// Whether the query of this bare name holds a value under its argument.
    HasKey(&'static str),
    /// What this function gives for its two arguments.
    Function(FunctionId),
    /// A struct of what this function gives for its argument and each axis, or 0 for an unknown name.
    Vector(FunctionId),
    /// 0, but a first argument above 2 is a limit on the angle that motion derives.
    LimitedAngle,
}

impl Row {
    /// Its definition under these rules.
    pub fn under(&self, rules: Rules) -> Definition {
        let mut definition = self.definition;
        if rules.is_bedrock() {
            if let Some(fallback) = definition.in_game {
                (definition.origin, definition.fallback) = (Origin::BuiltIn, fallback);
            }
            // Only Mojang's names have their arguments listed.
            definition.is_registrable |= self.arguments.is_some()
                && !matches!(definition.origin, Origin::Runtime | Origin::Language);
        }
        definition
    }
}

impl Definition {
    pub const fn new(kind: Kind, origin: Origin) -> Self {
        Self { kind, origin, fallback: Fallback::Nothing, is_registrable: false, in_game: None }
    }

    pub const fn or(self, fallback: Fallback) -> Self {
        Self { fallback, ..self }
    }

    pub const fn alone_in_game(self, fallback: Fallback) -> Self {
        Self { in_game: Some(fallback), ..self }
    }

    pub const fn registrable(self) -> Self {
        Self { is_registrable: true, ..self }
    }
}

pub(crate) const fn language(kind: Kind) -> Definition {
    Definition::new(kind, Origin::Language)
}

pub(crate) const fn runtime(kind: Kind) -> Definition {
    Definition::new(kind, Origin::Runtime)
}

pub(crate) const fn built_in(kind: Kind) -> Definition {
    Definition::new(kind, Origin::BuiltIn)
}

/// The catalog gives it the kind of `main`.
pub(crate) const fn alias(main: Query) -> Definition {
    Definition::new(Kind::Any, Origin::AliasOf(main))
}

pub(crate) const fn mojang(kind: Kind) -> Definition {
    Definition::new(kind, Origin::Mojang).registrable()
}

/// Makes a documented handle for each row, and `TABLE`, which the handles index.
macro_rules! queries {
    (
        described { $($handle:ident $name:literal $([$($arity:tt)*])? = $definition:expr, $text:literal;)* }
        mojang { $($other:ident $other_name:literal [$($other_arity:tt)*] $kind:ident;)* }
    ) => {
        queries! { @rows
            $($handle $name [$($($arity)*)?] $definition, $text;)*
            $($other $other_name [$($other_arity)*] mojang($kind), "One of Mojang's, for the host to supply.";)*
        }
    };
    (@rows $($handle:ident $name:literal $arity:tt $definition:expr, $text:literal;)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "it numbers the handles")]
        enum Position { $($handle),* }

        $(
            #[doc = concat!("`query.", $name, "`. ", $text)]
            pub const $handle: crate::Query = {
                assert!(stringify!($handle).eq_ignore_ascii_case($name));
                crate::Query::built_in(Position::$handle as u32)
            };
        )*

        pub(crate) static TABLE: &[crate::table::Row] = &[$(crate::table::Row {
            full_name: concat!("query.", $name),
            description: $text,
            arguments: queries!(@arity $arity),
            definition: $definition,
        }),*];
    };
    (@arity []) => { None };
    (@arity [$min:literal ..]) => { Some(crate::Arity { min: $min, max: None }) };
    (@arity [$min:literal ..= $max:literal]) => { Some(crate::Arity { min: $min, max: Some($max) }) };
}

pub(crate) use queries;
