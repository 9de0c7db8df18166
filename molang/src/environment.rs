//! What the host adds to the language.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::{Error, ErrorKind, quoted};
use crate::math::Function;
use crate::name::{Family, Name};
use crate::syntax::{self, Expression, Namespace, Span};
use crate::{EngineVersion, FunctionId, Value};

/// The engine version, and the namespaces, functions and names that the host declares.
///
/// The default declares nothing, and is enough for most texts: any query may be used, and reads
/// what the host stores under its name. Cloning is cheap.
///
/// ```
/// use molang::{Compiler, Declaration, Environment};
///
/// let mut environment = Environment::new();
/// environment.declare_namespace("ysm")?;
/// environment.declare_function("r2d", 1, |arguments| arguments[0].to_degrees())?;
/// environment.declare("q.is_alive", Declaration::number().or(1.0))?;
/// let rule = environment.parse("!q.is_alive")?;
/// environment.declare("q.is_dead", Declaration::number().or_rule(rule))?;
///
/// let mut compiler = Compiler::with_environment(environment);
/// let program = compiler.compile("q.is_dead ? 0 : math.r2d(ysm.yaw)")?;
/// let mut state = compiler.state();
/// state.set("ysm.yaw", std::f32::consts::PI)?;
/// assert_eq!(program.eval(&mut state).to_number(), 180.0);
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Environment {
    version: EngineVersion,
    yields_last_statement: bool,
    extensions: Option<Arc<Extensions>>,
    declarations: Option<Arc<Declarations>>,
}

#[derive(Clone, Debug, Default)]
struct Extensions {
    namespaces: Vec<Box<str>>,
    functions: FxHashMap<Box<str>, HostFunction>,
}

type Declarations = [FxHashMap<Arc<str>, Arc<Declaration>>; Family::COUNT];
type FunctionBody = dyn Fn(&[f32]) -> f32 + Send + Sync;

#[derive(Clone)]
pub(crate) struct HostFunction {
    pub arity: usize,
    pub body: Arc<FunctionBody>,
}

impl fmt::Debug for HostFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fn/{}", self.arity)
    }
}

impl Environment {
    /// The plain language, at the newest version.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, reading texts as `version` does.
    #[must_use]
    pub fn with_engine_version(self, version: EngineVersion) -> Self {
        Self { version, ..self }
    }

    /// The same, for the dialect of Yes Steve Model: a text is worth its last statement even when
    /// that ends in `;`.
    #[must_use]
    pub fn yielding_last_statement(self) -> Self {
        Self { yields_last_statement: true, ..self }
    }

    /// The version that texts are read under.
    pub fn engine_version(&self) -> EngineVersion {
        self.version
    }

    /// Reads and checks a text.
    pub fn parse(&self, text: &str) -> Result<Expression, Error> {
        syntax::parse(self, text)
    }

    /// Adds a namespace, such as `ysm`, whose names act as queries.
    ///
    /// It fails if `name` is not one word, or is one of the language's own.
    pub fn declare_namespace(&mut self, name: &str) -> Result<(), Error> {
        let name = new_word(name, |word| Namespace::built_in(word).is_some())?;
        Arc::make_mut(self.extensions.get_or_insert_default()).namespaces.push(name);
        Ok(())
    }

    /// Adds `math.<name>`. `body` is given exactly `arity` numbers and must be pure, for it may run
    /// at compile time.
    ///
    /// It fails if `name` is not one word, or is taken.
    pub fn declare_function(
        &mut self,
        name: &str,
        arity: usize,
        body: impl Fn(&[f32]) -> f32 + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let is_taken =
            |word: &str| Function::named(word).is_some() || self.function(word).is_some();
        let name = new_word(name, is_taken)?;
        let function = HostFunction { arity, body: Arc::new(body) };
        Arc::make_mut(self.extensions.get_or_insert_default()).functions.insert(name, function);
        Ok(())
    }

    /// Says where the value of a query, variable or context name comes from. A later declaration
    /// replaces an earlier one.
    ///
    /// It fails if `name` is not a plain name such as `query.health`.
    pub fn declare(&mut self, name: &str, declaration: Declaration) -> Result<(), Error> {
        let parsed = Name::parse(name)?;
        if parsed.key.is_some() || !parsed.members.is_empty() {
            return Err(refusal(name, "has a key or a member, and only plain names are declared"));
        }
        let declarations = Arc::make_mut(self.declarations.get_or_insert_default());
        declarations[parsed.family as usize].insert(parsed.root.into(), Arc::new(declaration));
        Ok(())
    }

    pub(crate) fn yields_last_statement(&self) -> bool {
        self.yields_last_statement
    }

    pub(crate) fn namespaces(&self) -> impl Iterator<Item = &str> + Clone {
        self.extensions.iter().flat_map(|all| &all.namespaces).map(|name| &**name)
    }

    pub(crate) fn function(&self, name: &str) -> Option<&HostFunction> {
        self.extensions.as_ref()?.functions.get(name)
    }

    pub(crate) fn function_names(&self) -> impl Iterator<Item = &str> {
        self.extensions.iter().flat_map(|all| all.functions.keys()).map(|name| &**name)
    }

    pub(crate) fn declaration(&self, family: Family, root: &str) -> Option<&Arc<Declaration>> {
        self.declarations.as_ref()?[family as usize].get(root)
    }
}

fn new_word(name: &str, is_taken: impl Fn(&str) -> bool) -> Result<Box<str>, Error> {
    let word = name.to_ascii_lowercase();
    if !crate::name::is_word(&word) {
        Err(refusal(name, "is not one word of letters, digits and `_`"))
    } else if is_taken(&word) {
        Err(refusal(name, "is taken"))
    } else {
        Ok(word.into())
    }
}

fn refusal(name: &str, why: &str) -> Error {
    Error::new(ErrorKind::Misuse, format!("{} {why}", quoted(name)), "", Span::default())
}

/// Where a name gets its value. The first of these that gives one wins:
///
/// 1. the host's function, if the name is [`called`](Self::called);
/// 2. what the host stored for the first argument, as in `query.position(1)`;
/// 3. what the host, or a script, stored under the name;
/// 4. the default, which is 0 unless [`or`](Self::or) or [`or_rule`](Self::or_rule) says otherwise.
///
/// A declared name never warns, and counts as set for `??`.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub(crate) numeric: bool,
    pub(crate) fixed: bool,
    pub(crate) function: Option<FunctionId>,
    pub(crate) fallback: Fallback,
}

#[derive(Clone, Debug)]
pub(crate) enum Fallback {
    Value(Value<'static>),
    Rule(Expression),
}

impl Declaration {
    /// A name that holds any value.
    pub fn any() -> Self {
        Self { numeric: false, fixed: false, function: None, fallback: Fallback::Value(0.into()) }
    }

    /// A query that holds only numbers, which is a little faster to read.
    pub fn number() -> Self {
        Self { numeric: true, ..Self::any() }
    }

    /// A query that is always `value`, and so folds away.
    pub fn constant(value: impl Into<Value<'static>>) -> Self {
        Self { fixed: true, ..Self::any().or(value) }
    }

    /// With a number, string or resource as its default.
    #[must_use]
    pub fn or(self, default: impl Into<Value<'static>>) -> Self {
        Self { fallback: Fallback::Value(default.into()), ..self }
    }

    /// With a default that is worked out wherever the name is read. In `rule`, `this` is the first
    /// argument and the name itself has no default. It should only read: its assignments are lost.
    #[must_use]
    pub fn or_rule(self, rule: Expression) -> Self {
        Self { fallback: Fallback::Rule(rule), ..self }
    }

    /// Asks the [`Host`](crate::Host) first, wherever the query is read.
    #[must_use]
    pub fn called(self, function: FunctionId) -> Self {
        Self { function: Some(function), ..self }
    }
}
