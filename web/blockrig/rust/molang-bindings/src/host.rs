//! Queries that JavaScript functions answer.

use std::cell::OnceCell;

use blockrig_js_convert::{from_js, to_js};
use js_sys::{Array, Function};
use molang::{Call, Host, Value};
use wasm_bindgen::JsValue;

/// Runs `work` with a host that calls `functions[id](arguments, entity)`. An exception cannot pass
/// through a run, so the first is kept until that ends, and no function is called after it.
pub fn with_host<T>(
    functions: &[Function],
    work: impl FnOnce(&dyn Host) -> T,
) -> Result<T, JsValue> {
    let exception = OnceCell::new();
    let result = work(&|call: &Call<'_>| {
        let function = functions.get(call.function().index() as usize)?;
        if exception.get().is_some() {
            return None;
        }
        ask(function, call).unwrap_or_else(|error| {
            exception.get_or_init(|| error);
            None
        })
    });
    exception.into_inner().map_or(Ok(result), Err)
}

fn ask(function: &Function, call: &Call<'_>) -> Result<Option<Value<'static>>, JsValue> {
    let arguments: Array = call.arguments().map(|value| to_js(&value)).collect();
    let answer = function.call2(&JsValue::UNDEFINED, &arguments, &call.lane().into())?;
    (!answer.is_undefined()).then(|| from_js(&answer)).transpose()
}
