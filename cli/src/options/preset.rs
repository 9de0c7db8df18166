//! `--set NAME=VALUE`.

use std::str::FromStr;

use blockrig::Value;
use clap::Args;
use serde_json::Value as Json;

#[derive(Clone, Debug, Args)]
pub struct PresetArgs {
    /// Preset a Molang name, as in q.is_moving=1 or v.size=2. VALUE is JSON, or else a string
    #[arg(long = "set", value_name = "NAME=VALUE")]
    pub all: Vec<Preset>,
}

#[derive(Clone, Debug)]
pub struct Preset {
    /// With a namespace: a bare name is taken for a query.
    pub name: String,
    pub value: Value<'static>,
}

impl Preset {
    /// Whether it names an array, which is defined before compiling and not stored in a state.
    pub fn is_array(&self) -> bool {
        in_namespace(&self.name, "array")
    }
}

impl FromStr for Preset {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = split(text).ok_or("expected NAME=VALUE, such as q.is_moving=1")?;
        let name = name.trim();
        let is_bare = name.split('(').next().is_some_and(|path| !path.contains('.'));
        let namespace = if is_bare && !name.eq_ignore_ascii_case("this") { "query." } else { "" };
        let json = serde_json::from_str(value).or_else(|_| bare_value(value))?;
        Ok(Self { name: [namespace, name].concat(), value: molang_value(json)? })
    }
}

/// What is not JSON: a number or a Boolean as people type it, or else a string.
fn bare_value(text: &str) -> Result<Json, &'static str> {
    // `inf` and `nan` parse too, but they are words.
    let number = |text: &str| {
        text.trim().parse::<f64>().ok().filter(|_| text.contains(|own: char| own.is_ascii_digit()))
    };
    if let Some(number) = number(text) {
        Ok(number.clamp(f64::MIN, f64::MAX).into())
    } else if let Ok(flag) = text.trim().to_ascii_lowercase().parse::<bool>() {
        Ok(flag.into())
    } else if number(&text.replace(',', ".")).is_some() {
        Err("write a number with a decimal point, as in 0.5, or a string in double quotes")
    } else {
        Ok(text.into())
    }
}

/// Splits at the first `=` that is not within a quoted key.
fn split(text: &str) -> Option<(&str, &str)> {
    let mut is_quoted = false;
    text.split_once(|character| {
        is_quoted ^= character == '\'';
        character == '=' && !is_quoted
    })
}

fn molang_value(json: Json) -> Result<Value<'static>, &'static str> {
    Ok(match json {
        Json::Null => return Err("Molang has no null"),
        Json::Bool(flag) => flag.into(),
        Json::Number(number) => {
            let number = number.as_f64().map(|number| number as f32);
            number.filter(|number| number.is_finite()).ok_or("the number is too large")?.into()
        }
        Json::String(text) => text.into(),
        Json::Array(items) => Value::Array(items.into_iter().map(item).collect::<Result<_, _>>()?),
        Json::Object(members) => {
            let member = |(name, json): (String, Json)| {
                molang_value(json).map(|value| (name.to_ascii_lowercase().into(), value))
            };
            Value::Struct(members.into_iter().map(member).collect::<Result<_, _>>()?)
        }
    })
}

fn item(json: Json) -> Result<Value<'static>, &'static str> {
    let is_resource = |text: &&str| {
        ["texture", "geometry", "material"].iter().any(|namespace| in_namespace(text, namespace))
    };
    match json.as_str().filter(is_resource) {
        Some(name) => Ok(Value::resource(name)),
        None => molang_value(json),
    }
}

fn in_namespace(name: &str, namespace: &str) -> bool {
    name.split_once('.').is_some_and(|(first, _)| first.eq_ignore_ascii_case(namespace))
}
