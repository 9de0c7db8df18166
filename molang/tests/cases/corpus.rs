//! Mojang's own pack, when `BLOCKRIG_CORPUS` names a folder that has it as `vanilla`.

use std::fs;

use serde_json::Value as Json;

/// Keys under which a string is a name or a setting.
const SETTINGS: [&str; 8] = [
    "format_version",
    "lerp_mode",
    "initial_state",
    "effect",
    "locator",
    "relative_to",
    "loop",
    "variables",
];

fn collect(key: &str, json: &Json, texts: &mut Vec<String>) {
    match json {
        _ if SETTINGS.contains(&key) => {}
        Json::Object(entity) if key == "description" => {
            for key in ["scripts", "render_controllers"] {
                entity.get(key).into_iter().for_each(|member| collect(key, member, texts));
            }
        }
        Json::String(text) => texts.push(text.clone()),
        Json::Array(lines) if matches!(key, "pre_animation" | "initialize") => {
            texts.push(lines.iter().filter_map(Json::as_str).collect::<Vec<_>>().join("\n"));
        }
        // Of these entries, a bare string is a name and an object holds a condition.
        Json::Array(items) if matches!(key, "animate" | "animations" | "render_controllers") => {
            items.iter().filter(|item| item.is_object()).for_each(|item| collect("", item, texts));
        }
        Json::Array(items) => items.iter().for_each(|item| collect("", item, texts)),
        Json::Object(members) => {
            members.iter().for_each(|(key, member)| collect(key, member, texts))
        }
        _ => {}
    }
}

/// Mojang's files have comments, and never `//` within a string.
fn without_comments(json: &str) -> String {
    json.lines().map(|line| line.split("//").next().unwrap_or(line)).collect()
}

#[corpus::test]
fn every_expression_of_vanilla_compiles() {
    let corpus = corpus::root!();
    let folders =
        ["animations", "animation_controllers", "attachables", "entity", "render_controllers"];
    let mut texts = Vec::new();
    for folder in folders {
        for file in corpus.join("vanilla").join(folder).read_dir().unwrap() {
            let path = file.unwrap().path();
            let json = serde_json::from_str(&without_comments(&fs::read_to_string(&path).unwrap()));
            collect("", &json.unwrap_or_else(|error| panic!("{path:?}: {error}")), &mut texts);
        }
    }
    let mut compiler = molang::Compiler::new();
    let errors: Vec<_> =
        texts.iter().filter_map(|text| Some(compiler.compile(text).err()?.to_string())).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
    assert!(texts.len() > 5000, "only {} texts were found", texts.len());
}
