//! Molang values to and from JavaScript's.

use js_sys::{Array, Reflect, Symbol, TypeError};
use molang::Value;
use wasm_bindgen::prelude::*;

use crate::object::{fields_of, object_with};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** What Molang gives. A resource is its lower-case name, such as `texture.red`, and a struct is an object. */
export type Value = number | string | Value[] | { [member: string]: Value };

/** What Molang takes. In an array, a string such as `texture.red` is a resource. */
export type ValueInput = number | boolean | string | readonly ValueInput[] | { readonly [member: string]: ValueInput };
"#;

/// Molang's own limit, which also stops an object that holds itself.
const MAX_DEPTH: usize = 64;
/// Shared objects can make a small value unfold to a huge one.
const MAX_PARTS: usize = 1 << 20;
const RESOURCE_NAMESPACES: [&str; 3] = ["geometry", "material", "texture"];

/// A copy of a value.
pub fn to_js(value: &Value<'_>) -> JsValue {
    match value {
        Value::String(text) | Value::Resource(text) => JsValue::from_str(text),
        Value::Array(items) => items.iter().map(to_js).collect::<Array>().into(),
        Value::Struct(members) => {
            object_with(members.iter().map(|(name, value)| (name.as_ref(), to_js(value)))).into()
        }
        _ => value.to_number().into(),
    }
}

/// A copy of a value. It fails for one that Molang has no equal of.
pub fn from_js(value: &JsValue) -> Result<Value<'static>, JsValue> {
    read(value, 0, &mut 0)
}

fn read(value: &JsValue, depth: usize, parts: &mut usize) -> Result<Value<'static>, JsValue> {
    *parts += 1;
    if depth > MAX_DEPTH || *parts > MAX_PARTS {
        Err(TypeError::new("the value is too deep or too large for Molang").into())
    } else if let Some(number) = value.as_f64() {
        Ok(number.into())
    } else if let Some(flag) = value.as_bool() {
        Ok(flag.into())
    } else if let Some(text) = value.as_string() {
        Ok(text.into())
    } else if let Some(items) = value.dyn_ref::<Array>() {
        let items = items.iter().map(|item| read(&item, depth + 1, parts).map(as_element));
        items.collect::<Result<_, _>>().map(Value::Array)
    } else if value.is_object() && !has_hidden_contents(value) {
        let members = fields_of(value.unchecked_ref())
            .map(|(name, member)| Ok((name.into(), read(&member, depth + 1, parts)?)));
        members.collect::<Result<_, _>>().map(Value::Struct)
    } else {
        let message = "a Molang value is a number, a Boolean, a string, an array or a plain object";
        Err(TypeError::new(message).into())
    }
}

/// Whether it is such as a `Promise` or a `Map`, which would pass for an empty struct.
fn has_hidden_contents(object: &JsValue) -> bool {
    Reflect::has(object, &Symbol::to_string_tag()).unwrap_or(true)
}

fn as_element(value: Value<'static>) -> Value<'static> {
    let is_resource = |name: &&str| {
        let namespace = name.split_once('.').map_or("", |(namespace, _)| namespace);
        RESOURCE_NAMESPACES.iter().any(|known| known.eq_ignore_ascii_case(namespace))
    };
    match value.as_str().filter(is_resource) {
        Some(name) => Value::resource(name),
        None => value,
    }
}
