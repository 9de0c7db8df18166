//! Handles for states and parameters, and the tables that find them by name.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;
use std::marker::PhantomData;

use bedrock_json::{Code, Diagnostic, quoted};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::codes;

/// A state or parameter, by its handle `H` or by its name. Both convert to this.
#[derive(Clone, Debug)]
pub struct Ref<'a, H>(pub(super) Lookup<'a>, PhantomData<H>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Lookup<'a> {
    Handle(Handle),
    Name(Cow<'a, str>),
}

/// A position among a machine's states or parameters, with a hash of the name that must be there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Handle {
    index: usize,
    name_hash: u64,
}

impl Handle {
    pub fn new(index: usize, name: &str) -> Self {
        Self { index, name_hash: FxBuildHasher.hash_one(name) }
    }
}

impl<H> Ref<'_, H> {
    pub(super) fn into_owned(self) -> Lookup<'static> {
        match self.0 {
            Lookup::Handle(handle) => Lookup::Handle(handle),
            Lookup::Name(name) => Lookup::Name(name.into_owned().into()),
        }
    }
}

impl<'a, H> From<&'a str> for Ref<'a, H> {
    fn from(name: &'a str) -> Self {
        Self(Lookup::Name(name.into()), PhantomData)
    }
}

impl<'a, H> From<&'a String> for Ref<'a, H> {
    fn from(name: &'a String) -> Self {
        name.as_str().into()
    }
}

macro_rules! handles {
    ($($handle:ident: $what:literal),*) => {$(
        #[doc = concat!("A ", $what, " of a machine.")]
        ///
        /// It also serves a machine that declares the same name at the same position, such as one
        /// that the same code builds again. Any other refuses it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $handle(pub(super) Handle);

        impl From<$handle> for Ref<'_, $handle> {
            #[inline]
            fn from(handle: $handle) -> Self {
                Self(Lookup::Handle(handle.0), PhantomData)
            }
        }
    )*};
}

handles!(StateId: "state", NumberId: "number parameter", BooleanId: "Boolean parameter", TriggerId: "trigger");

/// Names in order. Unlike those of packs, they are case-sensitive.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    list: Vec<Box<str>>,
    handles: Vec<Handle>,
    positions: FxHashMap<Box<str>, usize>,
}

impl Names {
    /// Adds a name, and says whether it is new.
    pub fn push(&mut self, name: &str) -> bool {
        self.handles.push(Handle::new(self.list.len(), name));
        self.list.push(name.into());
        self.positions.insert(name.into(), self.list.len() - 1).is_none()
    }

    pub fn get(&self, index: usize) -> &str {
        &self.list[index]
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn handle(&self, index: usize) -> Handle {
        self.handles[index]
    }

    #[inline]
    pub fn find(&self, key: &Lookup<'_>, code: Code, what: &str) -> Result<usize, Diagnostic> {
        match key {
            Lookup::Handle(handle) if self.handles.get(handle.index) == Some(handle) => {
                Ok(handle.index)
            }
            Lookup::Handle(Handle { index, .. }) => {
                Err(Diagnostic::new(code, format!("{what} {index} is of another machine")))
            }
            Lookup::Name(name) => self.position(name).ok_or_else(|| {
                Diagnostic::not_found(code, what, name, self.list.iter().map(|name| &**name))
            }),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ParameterKind {
    Number,
    Boolean,
    Trigger,
}

/// The declared parameters. Booleans and triggers are held as 0 and 1.
#[derive(Clone, Debug, Default)]
pub(super) struct Parameters {
    pub names: Names,
    pub kinds: Vec<ParameterKind>,
    pub initial: Vec<f32>,
}

impl Parameters {
    /// A parameter that is of one of these kinds.
    #[inline]
    pub fn find(&self, key: &Lookup<'_>, kinds: &[ParameterKind]) -> Result<usize, Diagnostic> {
        let index = self.names.find(key, codes::UNKNOWN_PARAMETER, "parameter")?;
        if kinds.contains(&self.kinds[index]) {
            return Ok(index);
        }
        let (name, kind) = (quoted(self.names.get(index)), self.kinds[index]);
        let message = format!("parameter {name} is a {kind}, not a {}", kinds[0]);
        Err(Diagnostic::new(codes::WRONG_PARAMETER_KIND, message))
    }
}

impl fmt::Display for ParameterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["number", "Boolean", "trigger"][*self as usize])
    }
}
