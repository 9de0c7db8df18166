//! Real packs, when `BLOCKRIG_CORPUS` names a folder of them that has Mojang's as `vanilla`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use molang::syntax::Style;
use molang::{Compiler, Dialect, Environment, Expression, Value};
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
    let mut compiler = Compiler::new();
    let errors: Vec<_> =
        texts.iter().filter_map(|text| Some(compiler.compile(text).err()?.to_string())).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
    assert!(texts.len() > 5000, "only {} texts were found", texts.len());
}

/// Every string in a file or folder, and every list of strings as one text. The files are scanned and
/// not parsed, since many are not strict JSON.
fn collect_strings(path: &Path, texts: &mut BTreeSet<String>) {
    if let Ok(entries) = path.read_dir() {
        return entries.for_each(|entry| collect_strings(&entry.unwrap().path(), texts));
    }
    if !path.extension().is_some_and(|own| own == "json" || own == "bbmodel") {
        return;
    }
    let file = String::from_utf8_lossy(&fs::read(path).unwrap()).replace("\\\"", "");
    let (pieces, mut list) = (Vec::from_iter(file.split('"')), String::new());
    for [before, string] in pieces.as_chunks().0 {
        let string = string.replace("\\n", "\n").replace("\\t", "\t").replace("\\r", "\r");
        if before.trim() != "," {
            texts.insert(std::mem::take(&mut list));
        }
        list.extend([&string, "\n"]);
        texts.insert(string);
    }
    texts.insert(list);
}

#[corpus::test]
fn every_expression_prints_to_an_equal_tree() {
    let mut texts = BTreeSet::new();
    collect_strings(&corpus::root!(), &mut texts);
    let languages = [
        Environment::new(),
        Environment::new().with_engine_version("1.16.0".parse().unwrap()),
        Environment::new().with_dialect(Dialect::GeckoLib),
        Environment::new().with_dialect(Dialect::YesSteveModel),
    ];
    let refusals =
        |tree: &Expression| tree.lints().iter().filter(|lint| lint.kind().breaks_in_game()).count();
    for environment in languages {
        let trees = Vec::from_iter(texts.iter().filter_map(|text| environment.parse(text).ok()));
        for tree in &trees {
            for style in [Style::Tidy, Style::Minified] {
                let printed = environment.parse(&tree.print(style)).unwrap();
                assert_eq!(&printed, tree);
                assert!(refusals(&printed) <= refusals(tree), "{printed}");
            }
        }
        println!("{} expressions", trees.len());
        assert!(trees.len() > 3000, "only {} expressions were found", trees.len());
    }
}

#[corpus::test]
fn the_particles_of_vanilla_run_as_children_of_an_emitter() {
    let mut texts = BTreeSet::new();
    collect_strings(&corpus::root!().join("vanilla/particles"), &mut texts);
    let trees = Vec::from_iter(texts.iter().filter_map(|text| molang::parse(text).ok()));
    assert!(trees.len() > 400, "only {} expressions were found", trees.len());
    for tree in trees {
        let mut compiler = Compiler::new();
        let (program, mut emitter) =
            (compiler.compile_expression(&tree).unwrap(), compiler.state());
        for (name, number) in tree.reads().iter().filter(|name| name.starts_with("v")).zip(1..) {
            emitter.write(compiler.slot(name).unwrap(), number).unwrap();
        }
        let mut particles = compiler.population(3);
        particles.spawn(70);
        particles.inherit(emitter.entity(0)).unwrap();
        let last = particles.eval_with(&program, &()).unwrap().last().map(Value::into_owned);
        emitter.set_seeds(3, 69);
        assert_eq!(last, Some(program.eval(&mut emitter)), "{tree}");
    }
}
