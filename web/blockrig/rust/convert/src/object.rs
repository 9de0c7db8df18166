//! The fields of plain objects.

use js_sys::{Array, Object};
use wasm_bindgen::prelude::*;

/// The name and the value of each of an object's own fields.
pub fn fields_of(object: &Object) -> impl Iterator<Item = (String, JsValue)> + use<> {
    Object::entries(object).into_iter().map(|entry| {
        let entry: Array = entry.unchecked_into();
        (entry.get(0).as_string().unwrap_or_default(), entry.get(1))
    })
}

/// An object with these fields.
pub fn object_with<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>) -> Object {
    let entries = fields.into_iter().map(|(name, value)| Array::of2(&name.into(), &value));
    Object::from_entries(&Array::from_iter(entries)).unwrap_or_default()
}
