//! Compilers, and the programs and slots that they give.

use std::rc::Rc;

use blockrig_js_convert::from_js;
use js_sys::{Array, Function, TypeError};
use molang::{Declaration, FunctionId, Part, Value};
use wasm_bindgen::prelude::*;

use crate::language::environment;
use crate::problem::{lints, thrown};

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
        #[wasm_bindgen(unchecked_param_type = "Dialect")] dialect: &str,
        #[wasm_bindgen(unchecked_param_type = "Rules | undefined")] rules: Option<String>,
        engine_version: Option<String>,
        namespaces: Vec<String>,
        queries: Vec<String>,
        functions: Vec<Function>,
    ) -> Result<Self, JsValue> {
        let mut environment =
            environment(dialect, rules.as_deref(), engine_version.as_deref(), &namespaces)?;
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

    #[wasm_bindgen(unchecked_return_type = "Lint[]")]
    pub fn lint(&self, text: &str) -> Result<Array, JsValue> {
        let expression = self.inner.environment().parse(text).map_err(thrown)?;
        Ok(lints(&expression))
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
