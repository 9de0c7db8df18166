//! `--server`, and the scenario key `properties`.

use serde_json::{Value as Json, json};

use super::Folder;

const GUARD: &str = r#"{"minecraft:entity": {"description": {"identifier": "a:guard",
    "properties": {"a:level": {"type": "int", "range": [0, 5], "default": 1}},
    "animations": {"shout": "animation.shout"}, "scripts": {"animate": ["shout"]}}}}"#;

fn add_on() -> Folder {
    Folder::with(&[
        ("mod/b/manifest.json", r#"{"modules": [{"type": "data"}]}"#),
        ("mod/b/entities/guard.json", GUARD),
        (
            "mod/b/animations/a.json",
            r#"{"animations": {"animation.shout": {"timeline": {"0": ["@s a:alarm", "/say halt"]}}}}"#,
        ),
        ("mod/r/manifest.json", r#"{"modules": [{"type": "resources"}]}"#),
        ("mod/r/animations/a.json", r#"{"animations": {"animation.wave": {}}}"#),
        (
            "inputs.json",
            r#"{"frames": 3, "inputs": [{"frame": 1, "properties": {"a:level": 9, "a:levl": 2}},
                {"frame": 2, "properties": {"a:level": "high"}}]}"#,
        ),
    ])
}

fn lines(text: &str) -> Vec<Json> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_side_lists_its_own_definitions() {
    let folder = add_on();
    let listed = |arguments| {
        let all = &lines(&folder.run(arguments).out)[0];
        json!([all["entities"], all["animations"]])
    };
    assert_eq!(listed("list mod --json"), json!([[], ["animation.wave"]]));
    assert_eq!(listed("list mod --json --server"), json!([["a:guard"], ["animation.shout"]]));
    assert_eq!(
        listed("list mod/r --base mod/b --json --server"),
        listed("list mod/b --json --server")
    );
}

#[test]
fn a_refused_property_is_reported_and_the_run_goes_on() {
    let outcome = add_on().run("play mod --server --scenario inputs.json --json");
    outcome.assert_says(1, "did you mean `a:level`?");
    outcome.assert_says(1, "holds a number, and not `high`");
    let frames = lines(&outcome.out);
    let levels =
        Json::from_iter(frames.iter().map(|frame| frame["properties"]["a:level"].as_f64()));
    assert_eq!(levels, json!([1.0, 5.0, 5.0]));
    let events = frames[0]["events"].as_array().unwrap().iter();
    let events =
        Json::from_iter(events.map(|event| json!([event["effect"], event["entity_event"]])));
    assert_eq!(events, json!([["@s a:alarm", "a:alarm"], ["/say halt", null]]));
    assert_eq!((&frames[0]["bones"], &frames[0]["draws"]), (&json!({}), &json!([])));
}

#[test]
fn the_wrong_side_is_a_wrong_call_that_names_the_right_one() {
    let folder = add_on();
    folder.run("play mod").assert_says(2, "`play --server`");
    folder.run("play mod/b --entity a:guard").assert_says(2, "`play --server`");
    folder.run("play mod/r --server").assert_says(2, "needs a behaviour pack");
}
