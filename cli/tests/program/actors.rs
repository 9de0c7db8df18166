//! Equipment, runtime animations and emitters, in `play --json`.
//!
//! The expectations of `data/actors` are model-labelled. Those of `data/equipment` were recorded from
//! Blockbench 5.1.5 where their `source` says so, and are otherwise model-labelled too.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;

use crate::{Folder, outcome};

fn data(suite: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(suite)
}

/// An object need only have the members that are wanted, and `null` means that one is absent.
fn assert_fits(got: &Json, want: &Json, at: &str) {
    match want {
        Json::Object(members) => {
            assert!(got.is_object(), "{at} is {got}");
            members
                .iter()
                .for_each(|(name, want)| assert_fits(&got[name], want, &format!("{at}/{name}")));
        }
        Json::Array(items) => {
            assert_eq!(got.as_array().map(Vec::len), Some(items.len()), "{at} is {got}");
            (0..items.len()).for_each(|n| assert_fits(&got[n], &items[n], &format!("{at}/{n}")));
        }
        Json::Number(number) => {
            let gap = got.as_f64().zip(number.as_f64()).map(|(got, want)| (got - want).abs());
            assert!(gap.is_some_and(|gap| gap < 2e-3), "{at} is {got}, not {want}");
        }
        _ => assert_eq!(got, want, "{at}"),
    }
}

fn assert_plays(folder: &Path, arguments: &[&str], expected: &Json, name: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_blockrig"));
    let played = outcome(command.current_dir(folder).args(["play", "--json"]).args(arguments));
    assert_eq!(played.status, 0, "{name}: {}", played.err);
    let lines: Vec<Json> =
        played.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for want in expected.as_array().unwrap() {
        let frame = want["frame"].as_u64().unwrap() as usize;
        assert_fits(&lines[frame], want, &format!("{name}: frame {frame}"));
    }
}

fn strings(list: &Json) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Json::as_str)
}

#[test]
fn every_actor_plays_as_expected() {
    let folders =
        Vec::from_iter(fs::read_dir(data("actors")).unwrap().map(|entry| entry.unwrap().path()));
    assert!(folders.len() >= 21);
    for folder in folders {
        let read = |name| {
            fs::read(folder.join(name))
                .map_or(Json::Null, |text| serde_json::from_slice(&text).unwrap())
        };
        let further = read("args.json");
        let arguments = Vec::from_iter(
            [".", "--scenario", "scenario.json"].into_iter().chain(strings(&further)),
        );
        assert_plays(&folder, &arguments, &read("expect.json"), &folder.display().to_string());
    }
}

#[test]
fn every_bone_of_an_attachable_goes_where_expected() {
    let cases = fs::read_to_string(data("equipment").join("cases.jsonl")).unwrap();
    assert!(cases.lines().count() >= 25);
    for case in cases.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()) {
        let arguments = Vec::from_iter(strings(&case["args"]));
        assert_plays(&data("equipment"), &arguments, &case["play"], &case["name"].to_string());
    }
}

#[test]
fn a_refused_input_is_reported_at_its_place_and_the_run_goes_on() {
    for (input, words) in [
        (r#""equip": {"hand": "demo:stick"}"#, "`main_hand`"),
        (r#""equip": {"head": "two words"}"#, "is no item"),
        (r#""play_animation": {"animation": "rorr"}"#, "`roar`"),
        (r#""play_animation": {"animation": "roar", "stop_expression": "1 +"}"#, "stop expression"),
        (r#""play_animation": {"animation": "roar", "blend_out_time": -1}"#, "not negative"),
    ] {
        let scenario = format!(r#"{{"frames": 3, "inputs": [{{"frame": 1, {input}}}]}}"#);
        let folder = Folder::with(&[("bad.json", &scenario), ("none.json", r#"{"frames": 3}"#)]);
        let refused = folder.run("play --json --scenario bad.json");
        refused.assert_says(1, words);
        refused.assert_says(1, "bad.json:1:");
        assert_eq!(refused.out, folder.run("play --json --scenario none.json").out);
    }
}
