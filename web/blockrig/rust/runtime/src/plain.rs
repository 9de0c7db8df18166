//! The pieces of the plain objects that calls take and give. Each is a copy, so none can be left dangling
//! when the module's memory grows.

use std::collections::BTreeMap;

use blockrig::glam::{Affine3, Mat4};
use blockrig_js_convert::{fields_of, to_js};
use js_sys::Object;
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde::{Serialize, Serializer};
use serde_wasm_bindgen::{Deserializer, preserve};
use tsify::{Ts, Tsify};
use wasm_bindgen::{JsCast, JsValue};

use crate::diagnostic::{Result, Thrown};

/// A `Float32Array`. Tsify writes the last segment of a field's type, so the Rust name is JavaScript's.
#[derive(Default)]
pub struct Float32Array(js_sys::Float32Array);

/// A Molang value.
pub struct Value(JsValue);

impl Serialize for Float32Array {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        preserve::serialize(&self.0, serializer)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        preserve::serialize(&self.0, serializer)
    }
}

impl From<&[f32]> for Float32Array {
    fn from(numbers: &[f32]) -> Self {
        Self(numbers.into())
    }
}

impl From<&blockrig::Value<'_>> for Value {
    fn from(value: &blockrig::Value<'_>) -> Self {
        Self(to_js(value))
    }
}

pub fn floats(numbers: impl IntoIterator<Item = f32>) -> Float32Array {
    Vec::from_iter(numbers).as_slice().into()
}

/// 16 numbers for each, column by column.
pub fn matrices(all: &[Affine3]) -> Float32Array {
    floats(all.iter().flat_map(|&matrix| Mat4::from(matrix).to_cols_array()))
}

pub fn values<'a>(
    all: impl Iterator<Item = (&'a str, blockrig::Value<'a>)>,
) -> BTreeMap<String, Value> {
    all.map(|(name, value)| (name.into(), Value::from(&value))).collect()
}

pub fn array<T: Tsify + Serialize>(all: impl IntoIterator<Item = T>) -> Result<Vec<Ts<T>>> {
    all.into_iter().map(|each| Ok(each.into_ts()?)).collect()
}

/// The options that a call was given, or else the defaults.
pub fn options<T>(given: Option<Ts<T>>) -> Result<T>
where
    T: Tsify<JsType: Clone> + DeserializeOwned + Default,
{
    Ok(given.as_ref().map(object).transpose()?.unwrap_or_default())
}

/// Reads an object, in which a field that is `undefined` counts as left out. It goes by the object's
/// fields and not by those of `T`, so that a misspelt one is refused.
pub fn object<T: Tsify<JsType: Clone> + DeserializeOwned>(given: &Ts<T>) -> Result<T> {
    let given = given.js_value();
    let given = Object::try_from(&given).ok_or_else(|| Thrown::type_error("expected an object"))?;
    let fields = fields_of(given).filter(|(_, value)| !value.is_undefined());
    read(MapDeserializer::new(fields.map(|(name, value)| (name, Deserializer::from(value)))))
}

/// Reads a string that stands for a variant of an enum.
pub fn variant<T: Tsify<JsType: Clone> + DeserializeOwned>(given: &Ts<T>) -> Result<T> {
    read(Deserializer::from(given.js_value()))
}

fn read<'de, T: DeserializeOwned>(
    from: impl serde::Deserializer<'de, Error = serde_wasm_bindgen::Error>,
) -> Result<T> {
    serde_path_to_error::deserialize(from).map_err(|error| {
        let place = error.path().iter().next().map(|_| format!("`{}`: ", error.path()));
        let cause = js_sys::Error::unchecked_from_js(error.into_inner().into()).message();
        Thrown::type_error(&format!("{}{cause}", place.unwrap_or_default()))
    })
}
