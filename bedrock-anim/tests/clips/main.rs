//! Animation files in; poses, times, effects and diagnostics out.

mod bindings;
mod clocks;
mod diagnostics;
mod geckolib;
mod keyframes;
mod lanes;
mod loading;
mod player;
mod playhead;
mod poses;
mod posing;
mod projects;
mod recorded;
mod reference;
mod shapes;

use bedrock_anim::{Clip, Geometry, Sampler};
use bedrock_json::Source;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

/// Takes text where the order of keys matters.
fn clip(body: impl ToString) -> Clip {
    let file = format!(r#"{{"animations": {{"a": {}}}}}"#, body.to_string());
    Clip::parse_all(&Source::new("f", file)).unwrap().into_values().next().unwrap()
}

fn geometry(bones: Value) -> Geometry {
    Geometry::parse(&Source::new("g", json!({"geometry.g": {"bones": bones}}).to_string())).unwrap()
}

fn sampler(body: impl ToString) -> Sampler {
    Sampler::without_geometry([&clip(body)]).unwrap()
}

fn is_near(actual: &[f32], expected: &[f32]) -> bool {
    actual.len() == expected.len()
        && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-3)
}

#[track_caller]
fn assert_near<const N: usize>(actual: impl Into<[f32; N]>, expected: [f32; N]) {
    let actual = actual.into();
    assert!(is_near(&actual, &expected), "{actual:?} is not {expected:?}");
}

fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
