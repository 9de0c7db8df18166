//! The values of one entity, and of many.

use blockrig_js_convert::{from_js, to_js, whole_number};
use js_sys::{Float32Array, RangeError};
use molang::{Population, Value};
use wasm_bindgen::prelude::*;

use crate::compiler::{Compiler, Program, Slot};
use crate::host::with_host;
use crate::problem::thrown;

/// Batches beyond this many entities, or this many results of one run, would not fit the module's memory.
const MAX_ENTITIES: usize = 1 << 22;
const MAX_RESULTS: usize = 1 << 27;

#[wasm_bindgen]
pub struct State(molang::State);

#[wasm_bindgen]
impl State {
    #[wasm_bindgen(constructor)]
    pub fn new(compiler: &Compiler, seed: f64) -> Self {
        let mut state = compiler.inner.state();
        state.set_seed(seed as u64);
        Self(state)
    }

    /// No result is NaN, so that stands for one which is no number and which [`Self::result`] gives.
    /// A number then crosses to JavaScript with no call back.
    pub fn evaluate(&mut self, program: &Program) -> f32 {
        number_or_nan(&program.inner.eval(&mut self.0))
    }

    #[wasm_bindgen(js_name = evaluateWithHost)]
    pub fn evaluate_with_host(&mut self, program: &Program) -> Result<f32, JsValue> {
        let Program { inner, functions } = program;
        with_host(functions, |host| number_or_nan(&inner.eval_with(&mut self.0, host)))
    }

    #[wasm_bindgen(unchecked_return_type = "Value")]
    pub fn result(&self) -> JsValue {
        to_js(&self.0.entity(0).result())
    }

    pub fn set(
        &mut self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "ValueInput")] value: &JsValue,
    ) -> Result<(), JsValue> {
        self.0.set(name, from_js(value)?).map_err(thrown)
    }

    pub fn write(
        &mut self,
        slot: &Slot,
        #[wasm_bindgen(unchecked_param_type = "ValueInput")] value: &JsValue,
    ) -> Result<(), JsValue> {
        self.0.write(slot.0, from_js(value)?).map_err(thrown)
    }

    /// It says whether the slot took the number. A call that can throw costs several times as much.
    #[wasm_bindgen(js_name = writeNumber)]
    pub fn write_number(&mut self, slot: &Slot, number: f32) -> bool {
        self.0.write(slot.0, number).is_ok()
    }

    pub fn unset(&mut self, name: &str) -> Result<(), JsValue> {
        self.0.unset(name).map_err(thrown)
    }

    #[wasm_bindgen(unchecked_return_type = "Value | undefined")]
    pub fn get(&self, name: &str) -> JsValue {
        self.0.get(name).as_ref().map(to_js).into()
    }

    #[wasm_bindgen(unchecked_return_type = "Record<string, Value>")]
    pub fn variables(&self) -> JsValue {
        let all = self.0.variables().map(|(name, value)| (name.into(), value));
        to_js(&Value::Struct(all.collect()))
    }

    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().map(ToString::to_string).collect()
    }
}

fn number_or_nan(value: &Value<'_>) -> f32 {
    if let Value::Number(number) = value { *number } else { f32::NAN }
}

#[wasm_bindgen]
pub struct Batch {
    population: Population,
    /// Columns and results pass through these, so that a warm call allocates nothing.
    column: Box<[f32]>,
    results: Vec<f32>,
}

#[wasm_bindgen]
impl Batch {
    #[wasm_bindgen(constructor)]
    pub fn new(compiler: &Compiler, size: f64, seed: f64) -> Result<Self, JsValue> {
        let size = whole_number(size, "the size")?;
        check_size(size, MAX_ENTITIES, "entities in a batch")?;
        let mut population = compiler.inner.population(seed as u64);
        population.spawn(size);
        Ok(Self { population, column: vec![0.0; size].into(), results: Vec::new() })
    }

    pub fn size(&self) -> usize {
        self.population.len()
    }

    /// Where JavaScript writes the numbers for [`Self::store_column`]. It never changes.
    #[wasm_bindgen(js_name = columnAddress)]
    pub fn column_address(&mut self) -> *mut f32 {
        self.column.as_mut_ptr()
    }

    #[wasm_bindgen(js_name = storeColumn)]
    pub fn store_column(&mut self, slot: &Slot) -> Result<(), JsValue> {
        self.population.write_column(slot.0, &self.column).map_err(thrown)
    }

    pub fn column(&self, slot: &Slot) -> Vec<f32> {
        self.population.column(slot.0).collect()
    }

    pub fn set(
        &mut self,
        entity: f64,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "ValueInput")] value: &JsValue,
    ) -> Result<(), JsValue> {
        let (entity, value) = (whole_number(entity, "the entity")?, from_js(value)?);
        self.population.entity_mut(entity).and_then(|mut own| own.set(name, value)).map_err(thrown)
    }

    pub fn run(&mut self, program: &Program, results: &Float32Array) -> Result<(), JsValue> {
        let length = results.length() as usize;
        check_size(length, MAX_RESULTS, "results of a run")?;
        if self.results.len() < length {
            self.results = vec![0.0; length];
        }
        let outputs = &mut self.results[..length];
        // This is what `this` reads.
        outputs.fill(0.0);
        let Program { inner, functions } = program;
        let outcome =
            with_host(functions, |host| self.population.run_with(inner, .., host, outputs))?;
        outcome.map_err(thrown)?;
        results.copy_from(outputs);
        Ok(())
    }
}

fn check_size(size: usize, most: usize, what: &str) -> Result<(), JsValue> {
    if size <= most {
        return Ok(());
    }
    Err(RangeError::new(&format!("there can be at most {most} {what}")).into())
}
