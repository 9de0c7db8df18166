//! The options that say how texts are read. They come one by one, since the code that reads a whole
//! object would add 6 KB to the module.

use blockrig_js_convert::Rules;
use js_sys::TypeError;
use molang::Environment;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::problem::thrown;

/// Whose Molang a text is written in.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Dialect {
    Bedrock,
    Cobblemon,
    GeckoLib,
    YesSteveModel,
}

pub fn environment(
    dialect: &str,
    rules: Option<&str>,
    engine_version: Option<&str>,
    namespaces: &[String],
) -> Result<Environment, JsValue> {
    let mut environment = Environment::new().with_dialect(match variant("dialect", dialect)? {
        Dialect::Bedrock => molang::Dialect::Bedrock,
        Dialect::Cobblemon => molang::Dialect::Cobblemon,
        Dialect::GeckoLib => molang::Dialect::GeckoLib,
        Dialect::YesSteveModel => molang::Dialect::YesSteveModel,
    });
    if let Some(rules) = rules {
        environment = environment.with_rules(variant::<Rules>("rules", rules)?.into());
    }
    if let Some(version) = engine_version {
        let refuse = |_| TypeError::new("`engineVersion` must be a version, such as 1.21.0");
        environment = environment.with_engine_version(version.parse().map_err(refuse)?);
    }
    for name in namespaces {
        environment.declare_namespace(name).map_err(thrown)?;
    }
    Ok(environment)
}

fn variant<T: DeserializeOwned>(option: &str, name: &str) -> Result<T, TypeError> {
    T::deserialize(StrDeserializer::<Error>::new(name))
        .map_err(|error| TypeError::new(&format!("`{option}`: {error}")))
}
