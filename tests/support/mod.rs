//! Small packs written inline, and the corpus.
#![allow(dead_code, reason = "each test file uses a part")]

pub mod dressed;
pub mod motion;

use std::path::PathBuf;

use blockrig::{Diagnostics, Files, Pack};
use serde_json::{Value as Json, json};

/// A picture of one pixel. Pictures are known by their bytes, so it may have any extension.
pub const PIXEL: [u8; 19] = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, 200];

/// A pack of the corpus, for a `#[corpus::test]`.
pub fn corpus(pack: &str) -> PathBuf {
    corpus::root!().join(pack)
}

pub fn vanilla() -> Pack {
    Pack::open(corpus("vanilla")).unwrap()
}

/// The files of entity `test:x`, whose `description` is laid over a plain one. Its geometry has a
/// `body` with a `head` and an `arm`, and a locator `hand`.
pub fn files(description: Json, others: &[(&str, Json)]) -> Files {
    let mut whole = json!({
        "identifier": "test:x",
        "geometry": {"default": "geometry.x"},
        "textures": {"default": "textures/x"},
        "materials": {"default": "entity"},
    });
    whole.as_object_mut().unwrap().extend(description.as_object().unwrap().clone());
    let geometry = json!({"format_version": "1.12.0", "minecraft:geometry": [
        {"description": {"identifier": "geometry.x"}, "bones": [
            {"name": "body", "pivot": [0, 8, 0]},
            {"name": "head", "parent": "body", "pivot": [0, 16, 0]},
            {"name": "arm", "parent": "body", "pivot": [4, 14, 0], "locators": {"hand": [4, 6, 0]}},
        ]},
        {"description": {"identifier": "geometry.small"}, "bones": [{"name": "head", "pivot": [0, 3, 0]}]},
    ]});
    let entity = json!({"minecraft:client_entity": {"description": whole}});
    let all = [("entity/x.json", entity), ("models/x.json", geometry)]
        .into_iter()
        .chain(others.iter().cloned());
    all.map(|(path, json)| (path, format!("{json:#}"))).collect()
}

pub fn clips(all: Json) -> (&'static str, Json) {
    ("animations/x.json", json!({"animations": all}))
}

pub fn controllers(all: Json) -> (&'static str, Json) {
    ("animation_controllers/x.json", json!({"animation_controllers": all}))
}

pub fn render_controllers(all: Json) -> (&'static str, Json) {
    ("render_controllers/x.json", json!({"render_controllers": all}))
}

pub fn codes(diagnostics: &Diagnostics) -> Vec<&'static str> {
    diagnostics.iter().map(|found| found.code().name()).collect()
}

/// A manifest that the game takes, with one module of this type.
pub fn manifest(module: &str) -> Json {
    let uuid = |last: u8| format!("6f1d2c3b-0000-4000-8000-00000000000{last}");
    json!({
        "format_version": 2,
        "header": {"name": "test", "uuid": uuid(1), "version": [1, 0, 0]},
        "modules": [{"type": module, "uuid": uuid(2), "version": [1, 0, 0]}],
    })
}
