//! All that decides how a text is read.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::dialect::Dialect;
use crate::math::HostFunction;
use crate::version::EngineVersion;

#[derive(Clone, Debug, Default)]
pub(crate) struct Language {
    pub version: EngineVersion,
    pub dialect: Dialect,
    /// `None` for the plain language, which then takes no allocation.
    extensions: Option<Arc<Extensions>>,
}

#[derive(Clone, Debug, Default)]
struct Extensions {
    namespaces: Vec<Box<str>>,
    functions: FxHashMap<Box<str>, HostFunction>,
}

impl Language {
    pub fn add_namespace(&mut self, name: Box<str>) {
        Arc::make_mut(self.extensions.get_or_insert_default()).namespaces.push(name);
    }

    pub fn add_function(&mut self, name: Box<str>, function: HostFunction) {
        Arc::make_mut(self.extensions.get_or_insert_default()).functions.insert(name, function);
    }

    pub fn namespaces(&self) -> impl Iterator<Item = &str> + Clone {
        let declared = self.extensions.iter().flat_map(|all| &all.namespaces);
        declared.map(|name| &**name).chain(self.dialect.namespaces().iter().copied())
    }

    pub fn function(&self, name: &str) -> Option<&HostFunction> {
        self.extensions.as_ref()?.functions.get(name)
    }

    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        self.extensions.iter().flat_map(|all| all.functions.keys()).map(|name| &**name)
    }
}
