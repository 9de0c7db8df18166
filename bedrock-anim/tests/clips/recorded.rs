//! The samples and poses recorded from Blockbench.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use bedrock_anim::glam::Mat4;
use bedrock_anim::{Channel, Clip, Geometry, Project, Sampler};
use bedrock_json::{NameMap, Source};
use serde_json::Value;

use crate::is_near;

pub fn source(folder: &str, name: &str) -> Source {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(folder).join(name);
    Source::new(name, fs::read_to_string(path).unwrap())
}

/// Checks each case against the clips of its file, and counts them.
fn each_case(folder: &str, name: &str, check: impl Fn(&Value, &NameMap<Clip>, f32)) -> usize {
    let (cases, mut files) = (source(folder, name), HashMap::new());
    for line in cases.text().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let clips =
            files.entry(text(&case["file"]).to_owned()).or_insert_with_key(|file| {
                match file.ends_with(".bbmodel") {
                    true => Project::parse(&source(folder, file)).unwrap().clips().clone(),
                    false => Clip::parse_all(&source(folder, file)).unwrap(),
                }
            });
        check(&case, clips, case["time"].as_f64().unwrap() as f32);
    }
    cases.text().lines().count()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
fn check(actual: &[f32], expected: &Value, case: &Value) {
    let expected: Vec<f32> = serde_json::from_value(expected.clone()).unwrap();
    assert!(is_near(actual, &expected), "{actual:?} is not {expected:?} in {case}");
}

fn check_samples(folder: &str) -> usize {
    each_case(folder, "samples.jsonl", |case, clips, time| {
        let mut sampler = Sampler::without_geometry(clips.get(text(&case["animation"]))).unwrap();
        let bone = sampler.sample(time).bone(text(&case["bone"])).unwrap();
        let channel = Channel::named(text(&case["channel"])).unwrap();
        let value = [bone.rotation, bone.position, bone.scale][channel as usize];
        check(&value.to_array(), &case["expect"], case);
    })
}

#[test]
fn keyframes() {
    assert_eq!(check_samples("keyframes"), 4172);
}

#[test]
fn projects() {
    assert_eq!(check_samples("bbmodel"), 1444);
}

#[test]
fn poses() {
    let count = each_case("poses", "poses.jsonl", |case, clips, time| {
        let geometry = Geometry::parse(&source("poses", text(&case["geometry"]))).unwrap();
        let names = case["animations"].as_array().unwrap();
        let stack = names.iter().map(|name| clips.get(text(name)).unwrap());
        let mut sampler = Sampler::new(stack, &geometry).unwrap();
        let sample = sampler.sample(time);
        for (name, bone) in case["bones"].as_object().unwrap() {
            check(&Mat4::from(sample.matrix(name).unwrap()).to_cols_array(), &bone["matrix"], case);
        }
        for (name, point) in case["locators"].as_object().unwrap() {
            check(&sample.locator(name).unwrap().translation.to_array(), point, case);
        }
    });
    assert_eq!(count, 256);
}
