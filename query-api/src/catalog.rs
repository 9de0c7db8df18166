//! Which queries exist, and how each is declared to the compiler.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use molang::internal::{OwnerId, is_word};
use molang::{Declaration, Environment, Expression, FunctionId, Rules};

use crate::geometry::BONE_PIVOT;
use crate::motion::HAS_VIEW_CONSTANTS;
use crate::query::{self, TABLE};
use crate::table::{Definition, Fallback, Row};
use crate::{Info, Kind, Origin, Query, RegisterError};

/// The seconds since an entity's first update, which is the default of `life_time`.
pub const AGE: &str = "context.entity_age";
/// It rises from 0 towards 1 over a timed action, and is 0 at other times.
pub const ACTION_PROGRESS: &str = "context.action_progress";

const PREFIX: &str = "query.";

/// The queries that exist. Cloning is cheap.
///
/// The default has the built-in queries and Mojang's names.
/// [`Registry::catalog`](crate::Registry::catalog) adds the host's own.
///
/// ```
/// use bedrock_query_api::{Catalog, Origin, query};
///
/// let catalog = Catalog::default();
/// assert_eq!(catalog.find("q.Is_Running"), Some(query::IS_RUNNING));
/// assert_eq!(catalog.info(query::IS_RUNNING).origin, Origin::AliasOf(query::IS_SPRINTING));
/// ```
#[derive(Clone)]
pub struct Catalog {
    entries: Arc<Entries>,
    rules: Rules,
}

#[derive(Clone)]
struct Entries {
    by_handle: Vec<Entry>,
    /// Sorted by name.
    by_name: Vec<Query>,
}

#[derive(Clone)]
struct Entry {
    full_name: Cow<'static, str>,
    row: Row,
    function: Option<FunctionId>,
    /// That of its handle.
    owner: Option<OwnerId>,
}

const CUSTOM: Row = Row {
    full_name: PREFIX,
    description: "Registered by the host.",
    arguments: None,
    definition: Definition::new(Kind::Any, Origin::Custom),
};

/// Stands in for a custom query of some other catalog.
static FOREIGN: Entry = Entry::new(CUSTOM);

impl Entry {
    const fn new(row: Row) -> Self {
        Self { full_name: Cow::Borrowed(row.full_name), row, function: None, owner: None }
    }

    fn name(&self) -> &str {
        &self.full_name[PREFIX.len()..]
    }
}

impl Default for Catalog {
    fn default() -> Self {
        let mut by_handle: Vec<_> = TABLE.iter().copied().map(Entry::new).collect();
        for Entry { row: Row { definition, .. }, .. } in &mut by_handle {
            if let Origin::AliasOf(main) = definition.origin {
                definition.kind = TABLE[main.index()].definition.kind;
            }
        }
        let mut by_name: Vec<_> = (0..TABLE.len() as u32).map(Query::built_in).collect();
        by_name.sort_by_key(|query| TABLE[query.index()].full_name);
        Self { entries: Arc::new(Entries { by_handle, by_name }), rules: Rules::Mod }
    }
}

impl Catalog {
    /// The same queries, handles and functions, under other rules. Under the game's, `mark_variant`,
    /// `skin_id`, `is_angry` and `is_grazing` are queries of their own, and not aliases.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The query with this name, bare or after `q.` or `query.`, in any letter case.
    pub fn find(&self, name: &str) -> Option<Query> {
        let is_query =
            |word: &str| word.eq_ignore_ascii_case("q") || word.eq_ignore_ascii_case("query");
        let bare = match name.split_once('.') {
            Some((namespace, bare)) if is_query(namespace) => bare,
            _ => name,
        };
        self.search(bare).ok().map(|position| self.entries.by_name[position])
    }

    /// Whether it has this handle, as it has all but the custom queries of other registries.
    #[inline]
    pub fn contains(&self, query: Query) -> bool {
        self.entries.by_handle.get(query.index()).is_some_and(|entry| entry.owner == query.owner)
    }

    /// The bare, lower-case name. It is empty for a handle that this catalog does not have.
    pub fn name(&self, query: Query) -> &str {
        self.entry(query).name()
    }

    /// Every query: those of [`query`](crate::query), then the custom ones as they were registered.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Query> + Clone + use<> {
        let entries = self.entries.clone();
        (0..entries.by_handle.len() as u32)
            .map(move |index| Query { index, owner: entries.by_handle[index as usize].owner })
    }

    /// What is known about a query.
    pub fn info(&self, query: Query) -> Info {
        let Entry { row, function, .. } = self.entry(query);
        let Definition { kind, origin, .. } = row.under(self.rules);
        Info {
            kind,
            origin,
            description: row.description,
            arguments: row.arguments,
            is_registered: function.is_some(),
        }
    }

    /// Declares every query but the language's own, and the context names that
    /// [`Clocks`](crate::Clocks), motion and equipment write. A query that is a function takes a [`FunctionId`] from 2^31
    /// up, which leaves those below to the host.
    ///
    /// It follows the game's rules if it or the environment has them. A name that the host has
    /// [declared](Environment::declare) keeps that declaration, unless it has a registered function.
    pub fn declare(&self, environment: &mut Environment) {
        let catalog = self.clone().with_rules(self.rules.max(environment.rules()));
        for query in self.iter().filter(|&query| self.info(query).origin != Origin::Language) {
            catalog.declare_as(query, catalog.declaration(query), environment);
        }
        for name in [AGE, ACTION_PROGRESS, HAS_VIEW_CONSTANTS] {
            declare(environment, name, Declaration::number());
        }
        crate::equipment::declare_contexts(environment).expect("the names are ours");
    }

    /// Declares one query as [`declare`](Self::declare) does, but with this declaration.
    #[doc(hidden)]
    pub fn declare_as(
        &self,
        query: Query,
        declaration: Declaration,
        environment: &mut Environment,
    ) {
        let Entry { full_name, function, .. } = self.entry(query);
        let declared = match function {
            Some(_) => environment.declare(full_name, declaration),
            None => environment.declare_default(full_name, declaration),
        };
        debug_assert!(declared.is_ok(), "the name is ours, or was checked on registering");
    }

    /// What [`declare`](Self::declare) says about a query. To change only its default, declare
    /// this again with [`Declaration::with_default`] or [`Declaration::with_default_rule`].
    pub fn declaration(&self, query: Query) -> Declaration {
        let Entry { full_name: name, row, function, .. } = self.entry(query);
        let definition = row.under(self.rules);
        let plain = match definition.kind {
            Kind::Flag | Kind::Number => Declaration::number(),
            Kind::String => Declaration::string(),
            Kind::Any => Declaration::any(),
        };
        let declaration = match (definition.origin, definition.fallback) {
            (Origin::AliasOf(main), _) => plain.with_default_rule(rule(self.full_name(main))),
            (_, Fallback::Nothing) => plain,
            (_, Fallback::Value(number)) => plain.with_default(number),
            (_, Fallback::Word(word)) => plain.with_default(word),
            (_, Fallback::Always(number)) => Declaration::constant(number),
            (_, Fallback::Rule(text)) => plain.with_default_rule(rule(text)),
            // Naming all three gives each a slot, even where the axis is worked out at run time.
            (_, Fallback::ByAxis) => plain.with_default_rule(rule(&format!(
                "this == 0 ? {name}(0) : (this == 1 ? {name}(1) : {name}(2))"
            ))),
            (_, Fallback::Among(text)) => plain.with_default_match(rule(text)),
            (_, Fallback::Sum(text)) => plain.with_default_sum(rule(text)),
            (_, Fallback::HasKey(other)) => plain.with_default_key_test(other),
            (_, Fallback::Function(own)) => plain.with_default_function(own),
            // A struct that Molang builds allocates nothing, unlike one that a function gives.
            (_, Fallback::Vector(own)) => {
                plain.with_default_function(own).with_default_rule(rule(&format!(
                    "{name}(this, 3) ? {{
                    t.v.x = {name}(this, 0); t.v.y = {name}(this, 1); t.v.z = {name}(this, 2);
                    return t.v;
                }};"
                )))
            }
            (_, Fallback::LimitedAngle) => plain.with_derived_rule(rule(&format!(
                "this > 2 ? math.clamp({name}, -this, this) : {name}"
            ))),
        };
        match function.or((query == query::GET_DEFAULT_BONE_PIVOT).then_some(BONE_PIVOT)) {
            Some(function) => declaration.with_function(function),
            None => declaration,
        }
    }

    pub(crate) fn full_name(&self, query: Query) -> &str {
        &self.entry(query).full_name
    }

    pub(crate) fn has_functions(&self) -> bool {
        self.entries.by_handle.iter().any(|entry| entry.function.is_some())
    }

    #[inline]
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.entries, &other.entries)
    }

    /// Gives `name` a function that answers with `kind`, adding the name if it is new.
    pub(crate) fn register(
        &mut self,
        name: &str,
        kind: Kind,
        function: FunctionId,
    ) -> Result<Query, RegisterError> {
        if !is_word(name) {
            return Err(RegisterError::InvalidName(name.into()));
        }
        let position = self.search(name);
        let Entries { by_handle, by_name } = Arc::make_mut(&mut self.entries);
        let query = match position {
            Ok(position) => by_name[position],
            Err(position) => {
                let query = Query { index: by_handle.len() as u32, owner: Some(OwnerId::unique()) };
                by_name.insert(position, query);
                by_handle.push(Entry {
                    full_name: format!("{PREFIX}{}", name.to_ascii_lowercase()).into(),
                    row: Row { definition: Definition::new(kind, Origin::Custom), ..CUSTOM },
                    function: Some(function),
                    owner: query.owner,
                });
                return Ok(query);
            }
        };
        let entry = &mut by_handle[query.index()];
        let is_registrable = entry.row.under(self.rules).is_registrable;
        let definition = &mut entry.row.definition;
        if entry.function.is_some() {
            return Err(RegisterError::AlreadyRegistered(name.into()));
        } else if !is_registrable {
            return Err(RegisterError::BuiltIn(name.into()));
        }
        // A name of `Kind::Any` keeps that kind, since its default may not be of the function's type.
        if definition.kind != Kind::Any {
            definition.kind = kind;
        }
        entry.function = Some(function);
        Ok(query)
    }

    fn entry(&self, query: Query) -> &Entry {
        if self.contains(query) { &self.entries.by_handle[query.index()] } else { &FOREIGN }
    }

    /// Where a bare name is in `by_name`, or where it would go.
    fn search(&self, name: &str) -> Result<usize, usize> {
        let wanted = name.bytes().map(|byte| byte.to_ascii_lowercase());
        self.entries.by_name.binary_search_by(|&query| self.name(query).bytes().cmp(wanted.clone()))
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let registered = self.entries.by_handle.iter().filter(|entry| entry.function.is_some());
        let registered: Vec<_> = registered.map(Entry::name).collect();
        f.debug_struct("Catalog").field("registered", &registered).finish_non_exhaustive()
    }
}

pub(crate) fn declare(environment: &mut Environment, name: &str, declaration: Declaration) {
    environment.declare_default(name, declaration).expect("the name is ours");
}

pub(crate) fn rule(text: &str) -> Expression {
    molang::parse(text).expect("the crate's own rules are valid")
}
