//! What the host adds to the language.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::declaration::{Declaration, FunctionId};
use crate::dialect::Dialect;
use crate::error::Error;
use crate::math::{Function, HostFunction};
use crate::name::{Family, Name, is_word, without_prefix};
use crate::rules::Rules;
use crate::syntax::{self, Expression, Language, Namespace};
use crate::version::EngineVersion;

/// The engine version, the rules, and the namespaces, functions and names that the host declares.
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
/// environment.declare("q.is_alive", Declaration::number().with_default(1.0))?;
/// let rule = environment.parse("!q.is_alive")?;
/// environment.declare("q.is_dead", Declaration::number().with_default_rule(rule))?;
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
    language: Language,
    rules: Rules,
    catch_all: Option<FunctionId>,
    declarations: Option<Arc<Declarations>>,
    /// What was declared while `declarations` was shared, the latest last. Each entity of a pack adds
    /// a few names to one large table, and this spares each a copy of it.
    additions: Option<Arc<Vec<Addition>>>,
}

type Declarations = [FxHashMap<Arc<str>, Arc<Declaration>>; Family::COUNT];

type Addition = (Family, Arc<str>, Arc<Declaration>);

/// More additions than this are too slow to search, and are merged into a copy of the table.
const MAX_ADDITIONS: usize = 24;

impl Environment {
    /// The plain language, at the newest version.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, reading texts as `version` does.
    #[must_use]
    pub fn with_engine_version(mut self, version: EngineVersion) -> Self {
        self.language.version = version;
        self
    }

    /// The same, reading texts in `dialect`.
    #[must_use]
    pub fn with_dialect(mut self, dialect: Dialect) -> Self {
        self.language.dialect = dialect;
        self
    }

    /// The same, compiling by these rules. They do not change how a text is parsed.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// The same, asking the [`Host`](crate::Host) for every query that is neither declared nor
    /// supplied. [`Call::query`](crate::Call::query) says which. One that the host does not answer
    /// stays unknown.
    ///
    /// ```
    /// use molang::{Call, Compiler, Environment, FunctionId};
    ///
    /// let environment = Environment::new().with_catch_all(FunctionId::new(0));
    /// let mut compiler = Compiler::with_environment(environment);
    /// let program = compiler.compile("q.light + 1")?;
    /// let host = |call: &Call<'_>| (call.query() == "light").then(|| 14.into());
    /// assert_eq!(program.eval_with(&mut compiler.state(), &host).to_number(), 15.0);
    /// # Ok::<(), molang::Error>(())
    /// ```
    #[must_use]
    pub fn with_catch_all(self, function: FunctionId) -> Self {
        Self { catch_all: Some(function), ..self }
    }

    /// The rules that it compiles by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The version that texts are read under.
    pub fn engine_version(&self) -> EngineVersion {
        self.language.version
    }

    /// The dialect that texts are read in.
    pub fn dialect(&self) -> Dialect {
        self.language.dialect
    }

    /// Reads and checks a text. It fails at the first error.
    pub fn parse(&self, text: &str) -> Result<Expression, Error> {
        syntax::parse(&self.language, text)
    }

    /// Adds a namespace, such as `ysm`, whose names act as queries.
    ///
    /// It fails if `name` is not one word, or is one of the language's own.
    pub fn declare_namespace(&mut self, name: &str) -> Result<(), Error> {
        let name = new_word(name, |word| Namespace::built_in(word).is_some())?;
        self.language.add_namespace(name);
        Ok(())
    }

    /// Adds `math.<name>`; `name` may come with its `math.`. `body` is given exactly `arity` numbers
    /// and must be pure, for it may run at compile time. It replaces a dialect's function of that name.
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
        let name = new_word(without_prefix(name, "math."), is_taken)?;
        self.language.add_function(name, HostFunction { arity, body: Arc::new(body) });
        Ok(())
    }

    /// Says where the value of a query, variable or context name comes from. A later declaration
    /// replaces an earlier one. A struct member, such as `v.direction.y`, takes only a default.
    ///
    /// It fails if `name` is not a name or has a key, and for a declaration that could have no effect
    /// there, such as a function for a variable.
    pub fn declare(&mut self, name: &str, declaration: Declaration) -> Result<(), Error> {
        self.insert(name, declaration)
    }

    /// As [`declare`](Self::declare), for a library's defaults: it does nothing to a name that has
    /// been given to `declare`, so the host's own declarations win in any order.
    pub fn declare_default(&mut self, name: &str, declaration: Declaration) -> Result<(), Error> {
        self.insert(name, Declaration { is_replaceable: true, ..declaration })
    }

    /// Makes a query read what `store` holds under its first argument, wherever it would otherwise take
    /// its default. Both names are bare and in lower case. The rest of its declaration stays.
    #[doc(hidden)]
    pub fn declare_store(&mut self, query: &str, store: &'static str) {
        let known = self.declaration(Family::Query, query);
        let known = known.map_or_else(Declaration::any, |known| Declaration::clone(known));
        self.add((
            Family::Query,
            query.into(),
            Arc::new(Declaration { store: Some(store), ..known }),
        ));
    }

    /// What [`declare_store`](Self::declare_store) gave a query.
    #[doc(hidden)]
    pub fn store_of(&self, query: &str) -> Option<&'static str> {
        self.declaration(Family::Query, query)?.store
    }

    fn insert(&mut self, name: &str, mut declaration: Declaration) -> Result<(), Error> {
        let parsed = Name::parse(name)?;
        let refuse = |why| Error::misused(name, why);
        if parsed.key.is_some() {
            return Err(refuse("has a key, and a query is declared for all keys at once"));
        }
        let known = self.declaration(parsed.family, &parsed.root);
        if declaration.is_replaceable && known.is_some_and(|own| !own.is_replaceable) {
            return Ok(());
        }
        if !parsed.members.is_empty() {
            let whole = known.map_or_else(Declaration::any, |known| Declaration::clone(known));
            declaration =
                whole.with_member(parsed.family, &parsed.members, declaration).map_err(refuse)?;
        }
        declaration.check(parsed.family).map_err(refuse)?;
        self.add((parsed.family, parsed.root.into(), Arc::new(declaration)));
        Ok(())
    }

    fn add(&mut self, added: Addition) {
        let declarations = self.declarations.get_or_insert_default();
        let is_full = self.additions.as_ref().is_some_and(|all| all.len() == MAX_ADDITIONS);
        if Arc::strong_count(declarations) > 1 && !is_full {
            Arc::make_mut(self.additions.get_or_insert_default()).push(added);
            return;
        }
        let declarations = Arc::make_mut(declarations);
        let earlier = self.additions.take().map(Arc::unwrap_or_clone).unwrap_or_default();
        for (family, root, declaration) in earlier.into_iter().chain([added]) {
            declarations[family as usize].insert(root, declaration);
        }
    }

    /// The function that is asked for queries that are not declared.
    pub(crate) fn catch_all(&self) -> Option<FunctionId> {
        self.catch_all
    }

    pub(crate) fn function(&self, name: &str) -> Option<&HostFunction> {
        self.language.function(name)
    }

    /// Whether this is a query that is declared to hold only numbers.
    pub(crate) fn is_numeric(&self, family: Family, root: &str) -> bool {
        family == Family::Query && self.declaration(family, root).is_some_and(|query| query.numeric)
    }

    pub(crate) fn declaration(&self, family: Family, root: &str) -> Option<&Arc<Declaration>> {
        let mut additions = self.additions.iter().flat_map(|all| all.iter()).rev();
        match additions.find(|added| added.0 == family && *added.1 == *root) {
            Some((_, _, declaration)) => Some(declaration),
            None => self.declarations.as_ref()?[family as usize].get(root),
        }
    }
}

/// Reads an [`Expression`] as its `Deserialize` does, in this environment's language.
#[cfg(feature = "serde")]
impl<'de> serde::de::DeserializeSeed<'de> for &Environment {
    type Value = Expression;

    fn deserialize<D: serde::Deserializer<'de>>(self, from: D) -> Result<Expression, D::Error> {
        self.language.deserialize(from)
    }
}

fn new_word(name: &str, is_taken: impl Fn(&str) -> bool) -> Result<Box<str>, Error> {
    let word = name.to_ascii_lowercase();
    if !is_word(&word) {
        Err(Error::misused(name, "is not one word of letters, digits and `_`"))
    } else if is_taken(&word) {
        Err(Error::misused(name, "is taken"))
    } else {
        Ok(word.into())
    }
}

#[cfg(test)]
mod tests {
    use crate::{Compiler, Declaration, Environment};

    #[test]
    fn the_latest_declaration_wins_and_clones_keep_their_own() {
        let mut environment = Environment::new();
        let mut clones = Vec::new();
        for step in 0..60_u8 {
            let declaration = Declaration::number().with_default(f32::from(step));
            environment.declare("q.latest", declaration.clone()).unwrap();
            environment.declare(&format!("q.n{step}"), declaration).unwrap();
            clones.push(environment.clone());
        }
        for (step, clone) in (0..60_u8).zip(clones) {
            let mut compiler = Compiler::with_environment(clone);
            let program = compiler.compile(&format!("q.latest * 100 + q.n{}", step / 2)).unwrap();
            let expected = f32::from(step) * 100.0 + f32::from(step / 2);
            assert_eq!(program.eval(&mut compiler.state()).to_number(), expected);
        }
    }
}
