//! Compilers, and the programs and slots that they give.

use std::rc::Rc;

use blockrig_js_convert::{Rules, from_js};
use js_sys::{Function, TypeError};
use molang::{Declaration, Environment, FunctionId, Part, Value};
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::problem::{Lint, lints, thrown};

/// Whose Molang a text is written in.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Dialect {
    Bedrock,
    Cobblemon,
    GeckoLib,
    YesSteveModel,
}

/// How texts are read.
#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct LanguageOptions {
    /// The game version to read texts as, such as `1.18.10`. The default is the newest.
    engine_version: Option<String>,
    dialect: Option<Dialect>,
    rules: Option<Rules>,
    /// Foreign namespaces, such as `ysm`, whose names act as queries.
    namespaces: Vec<String>,
}

impl LanguageOptions {
    fn environment(self) -> Result<Environment, JsValue> {
        let mut environment = Environment::new().with_dialect(match self.dialect {
            None | Some(Dialect::Bedrock) => molang::Dialect::Bedrock,
            Some(Dialect::Cobblemon) => molang::Dialect::Cobblemon,
            Some(Dialect::GeckoLib) => molang::Dialect::GeckoLib,
            Some(Dialect::YesSteveModel) => molang::Dialect::YesSteveModel,
        });
        if let Some(rules) = self.rules {
            environment = environment.with_rules(rules.into());
        }
        if let Some(version) = self.engine_version {
            let refuse = |_| TypeError::new("`engineVersion` must be a version, such as 1.21.0");
            environment = environment.with_engine_version(version.parse().map_err(refuse)?);
        }
        for name in &self.namespaces {
            environment.declare_namespace(name).map_err(thrown)?;
        }
        Ok(environment)
    }
}

#[wasm_bindgen]
pub struct Compiler {
    pub(crate) inner: molang::Compiler,
    functions: Rc<[Function]>,
}

#[wasm_bindgen]
pub struct Program {
    pub(crate) inner: molang::Program,
    pub(crate) functions: Rc<[Function]>,
}

#[wasm_bindgen]
pub struct Slot(pub(crate) molang::Slot);

#[wasm_bindgen]
impl Compiler {
    /// Each of `functions` answers the query at its position in `queries`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        options: Ts<LanguageOptions>,
        queries: Vec<String>,
        functions: Vec<Function>,
    ) -> Result<Self, JsValue> {
        let options = options.to_rust().map_err(|error| TypeError::new(&error.to_string()))?;
        let mut environment = options.environment()?;
        for (name, id) in queries.iter().zip(0..) {
            let declaration = Declaration::any().with_function(FunctionId::new(id));
            environment.declare(name, declaration).map_err(thrown)?;
        }
        let inner = molang::Compiler::with_environment(environment);
        Ok(Self { inner, functions: functions.into() })
    }

    pub fn compile(&mut self, text: &str) -> Result<Program, JsValue> {
        let inner = self.inner.compile(text).map_err(thrown)?;
        Ok(Program { inner, functions: self.functions.clone() })
    }

    #[wasm_bindgen(js_name = compileNumbers)]
    pub fn compile_numbers(&mut self, texts: Vec<String>) -> Result<Program, JsValue> {
        let parsed = texts.iter().map(|text| self.inner.environment().parse(text));
        let parsed = parsed.collect::<Result<Vec<_>, _>>().map_err(thrown)?;
        let parts = Vec::from_iter(parsed.iter().map(Part::Number));
        let inner = self.inner.compile_parts(&parts).map_err(thrown)?;
        Ok(Program { inner, functions: self.functions.clone() })
    }

    pub fn lint(&self, text: &str) -> Result<Vec<Ts<Lint>>, JsValue> {
        let expression = self.inner.environment().parse(text).map_err(thrown)?;
        Ok(lints(&expression).filter_map(|lint| lint.into_ts().ok()).collect())
    }

    pub fn slot(&mut self, name: &str) -> Result<Slot, JsValue> {
        self.inner.slot(name).map(Slot).map_err(thrown)
    }

    #[wasm_bindgen(js_name = setArray)]
    pub fn set_array(
        &mut self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "ValueInput")] items: &JsValue,
    ) -> Result<(), JsValue> {
        match from_js(items)? {
            Value::Array(items) => self.inner.set_array(name, items).map_err(thrown),
            _ => Err(TypeError::new("the items must be an array").into()),
        }
    }
}

#[wasm_bindgen]
impl Program {
    #[wasm_bindgen(js_name = outputCount)]
    pub fn output_count(&self) -> usize {
        self.inner.output_count()
    }
}
