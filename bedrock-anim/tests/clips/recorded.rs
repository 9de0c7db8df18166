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

pub fn cases(folder: &str, name: &str) -> Vec<Value> {
    source(folder, name).text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The clips that a case stacks.
pub fn stack<'c>(case: &'c Value, clips: &'c NameMap<Clip>) -> impl Iterator<Item = &'c Clip> {
    case["animations"].as_array().unwrap().iter().map(|name| clips.get(text(name)).unwrap())
}

/// Checks each case against the clips of its file, and counts them.
fn each_case(folder: &str, name: &str, check: impl Fn(&Value, &NameMap<Clip>, f32)) -> usize {
    let (cases, mut files) = (cases(folder, name), HashMap::new());
    for case in &cases {
        let clips =
            files.entry(text(&case["file"]).to_owned()).or_insert_with_key(|file| {
                match file.ends_with(".bbmodel") {
                    true => Project::parse(&source(folder, file)).unwrap().clips().clone(),
                    false => Clip::parse_all(&source(folder, file)).unwrap(),
                }
            });
        check(case, clips, case["time"].as_f64().unwrap() as f32);
    }
    cases.len()
}

pub fn text(value: &Value) -> &str {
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
        let mut sampler = Sampler::new(stack(case, clips), &geometry).unwrap();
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

#[test]
fn export_toggles_null_objects_armatures_quaternions_and_twin_clips() {
    let cases = cases("projects", "samples.jsonl");
    for case in &cases {
        let project = Project::parse(&source("projects", text(&case["file"]))).unwrap();
        let mut sampler = Sampler::new(stack(case, project.clips()), project.geometry()).unwrap();
        let sample = sampler.sample(case["time"].as_f64().unwrap() as f32);
        for (name, bone) in case["bones"].as_object().unwrap() {
            assert_eq!(sample.matrix(name).is_none(), bone.is_null(), "{name} in {case}");
            for (field, expected) in bone.as_object().into_iter().flatten() {
                assert_eq!(field, "matrix");
                check(&Mat4::from(sample.matrix(name).unwrap()).to_cols_array(), expected, case);
            }
        }
        for (name, point) in case["locators"].as_object().into_iter().flatten() {
            match sample.locator(name) {
                Some(locator) => check(&locator.translation.to_array(), point, case),
                None => assert!(point.is_null(), "{name} in {case}"),
            }
        }
    }
    assert_eq!(cases.len(), 33);
}
