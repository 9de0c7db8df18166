//! The cases of `data/cases.jsonl`. Their expectations are model-labelled, from the rules of the
//! language; `basis` names the source of the rule.

use molang::{Compiler, Environment, Value};
use serde_json::Value as Json;

fn value(json: &Json) -> Value<'_> {
    json.as_str().map_or_else(|| json.as_f64().unwrap().into(), Value::from)
}

fn entries<'a>(case: &'a Json, key: &str) -> impl Iterator<Item = (&'a String, &'a Json)> {
    case[key].as_object().into_iter().flatten()
}

fn evaluate(case: &Json) -> Result<Value<'static>, molang::Error> {
    let version = case["engine_version"].as_str().map(|text| text.parse().unwrap());
    let environment = Environment::new().with_engine_version(version.unwrap_or_default());
    let mut compiler = Compiler::with_environment(environment);
    let mut state = compiler.state();
    for (name, preset) in entries(case, "vars") {
        match preset.as_array() {
            Some(items) => {
                let items = items.iter().map(|item| Value::resource(item.as_str().unwrap()));
                compiler.set_array(name, items).unwrap();
            }
            None if name == "this" || name.starts_with("context.") => {
                state.set(name, value(preset))?
            }
            None => state.set(&format!("variable.{name}"), value(preset))?,
        }
    }
    for (name, preset) in entries(case, "queries") {
        state.set(&format!("query.{name}"), value(preset))?;
    }
    Ok(compiler.compile(case["expr"].as_str().unwrap())?.eval(&mut state).into_owned())
}

#[test]
fn every_case_gives_its_value_or_error() {
    let cases = include_str!("../data/cases.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Json>(line).unwrap());
    let failures: Vec<String> = cases
        .filter_map(|case| {
            let outcome = evaluate(&case);
            let passes = match (&outcome, &case["expect"]) {
                (Err(_), _) => case["error"] == true,
                (Ok(Value::Number(got)), Json::Number(want)) => {
                    let want = want.as_f64().unwrap();
                    (f64::from(*got) - want).abs() <= 1e-5 * want.abs().max(1.0)
                }
                (Ok(got), want) => want.is_string() && got.as_str() == want.as_str(),
            };
            (!passes).then(|| format!("{case}\n  gave {outcome:?}"))
        })
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
