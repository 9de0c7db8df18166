//! `play` and `list`.

use serde_json::{Value, json};

use crate::sample::GEOMETRY;
use crate::{Folder, quietly, run};

const ENTITY: &str = r#"{"minecraft:client_entity": {"description": {
    "identifier": "sea:crab", "geometry": {"default": "geometry.crab"},
    "textures": {"default": "textures/crab"}, "materials": {"default": "entity"},
    "animations": {"main": "controller.animation.crab", "wave": "animation.wave"},
    "particle_effects": {"foam": "sea:foam"},
    "scripts": {"scale": "2", "initialize": ["v.size = 0.1;"], "animate": ["main"]}}}}"#;

const CONTROLLERS: &str = r#"{"animation_controllers": {"controller.animation.crab": {"states": {
    "default": {"transitions": [{"wary": "q.is_moving"}]},
    "wary": {"transitions": [{"angry": "1"}]},
    "angry": {"animations": ["wave"], "particle_effects": [{"effect": "foam", "locator": "tip"}]}}}}}"#;

const WAVE: &str = r#"{"animations": {"animation.wave": {"loop": true, "bones": {"claw": {"position": [0, 1, 0]}}}}}"#;

const PLAY: &str = "play pack --base base --scenario scenario.json";

fn crab(clips: &str) -> Folder {
    let scenario =
        r#"{"dt": 0.5, "frames": 4, "inputs": [{"frame": 2, "queries": {"is_moving": 1}}]}"#;
    Folder::with(&[
        ("base/models/entity/crab.geo.json", GEOMETRY),
        ("pack/entity/crab.json", ENTITY),
        ("pack/animation_controllers/crab.json", CONTROLLERS),
        ("pack/animations/crab.json", clips),
        ("scenario.json", scenario),
    ])
}

fn frames(out: &str) -> Vec<Value> {
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_timeline() {
    let out = "\
sea:crab
time  frame
0.00      0  draw      geometry.crab  textures/crab
0.00      0  state     crab           default
1.00      2  state     crab           default -> angry
1.00      2  particle  foam           sea:foam at tip
4 frames in 1.50 s: 1 state change, 1 effect, 1 of 1 bone moved
";
    assert_eq!(crab(WAVE).run(PLAY), quietly(out));
}

#[test]
fn a_frame_in_json() {
    let expected = json!({
        "frame": 2, "time": 1, "scale": [2, 2, 2],
        "states": {"controller.animation.crab": "angry"}, "variables": {"size": 0.1},
        "bones": {"claw": {"rotation": [0, 0, 0], "position": [0, 1, 0], "scale": [1, 1, 1],
            "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1]}},
        "events": [{"kind": "particle", "effect": "foam", "id": "sea:foam", "locator": "tip",
            "position": [0, 7, 0], "emitter": 1, "variables": {}}],
        "stopped": [], "equipment": {},
        "draws": [{"controller": null, "geometry": "geometry.crab", "textures": ["textures/crab"],
            "hidden": [], "materials": {"claw": "entity"}, "tints": {},
            "uv": {"offset": [0, 0], "scale": [1, 1]}}],
    });
    assert_eq!(frames(&crab(WAVE).run(&format!("{PLAY} --json")).out)[2], expected);
}

#[test]
fn flags_override_the_scenario() {
    for (flags, expected) in [
        ("--one-transition", &["default", "default", "wary", "angry"][..]),
        ("--set q.is_moving=0", &["default"; 4]),
        ("--set is_moving=1 --frames 2", &["angry"; 2]),
    ] {
        let frames = frames(&crab(WAVE).run(&format!("{PLAY} --json {flags}")).out);
        let states = frames.iter().map(|frame| &frame["states"]["controller.animation.crab"]);
        assert_eq!(Vec::from_iter(states), expected, "{flags}");
    }
}

#[test]
fn only_errors_in_what_it_uses_matter() {
    let unused =
        WAVE.replacen(r#""animation."#, r#""other": {"blend_weight": "("}, "animation."#, 1);
    assert_eq!(crab(&unused).run(PLAY), crab(WAVE).run(PLAY));
    crab(&unused).run("list pack").assert_says(1, "in other");

    let outcome = crab(&WAVE.replace("[0, 1, 0]", r#""(""#)).run(PLAY);
    outcome.assert_says(1, "error[bad-molang]");
    assert!(outcome.out.contains("default -> angry"));
}

#[test]
fn warnings_of_the_run_follow_it() {
    let folder = crab(&WAVE.replace("[0, 1, 0]", r#""q.wing_beat""#));
    folder.run(PLAY).assert_says(0, "`query.wing_beat` is unknown");
}

#[test]
fn the_demo_plays_its_scenario() {
    let outcome = run("play");
    assert_eq!((outcome.status, &*outcome.err), (0, ""));
    assert!(outcome.out.contains("idle -> walk"), "{}", outcome.out);
}

#[test]
fn list_includes_the_bases() {
    let json = concat!(
        r#"{"entities":["sea:crab"],"attachables":[],"animations":["animation.wave"],"#,
        r#""controllers":["controller.animation.crab"],"geometries":["geometry.crab"]}"#,
        "\n"
    );
    assert_eq!(crab(WAVE).run("list pack --base base --json"), quietly(json));
}

#[test]
fn list_escapes_names() {
    let folder = Folder::with(&[("animations/a.json", r#"{"animations": {"a\u001b[2J": {}}}"#)]);
    let out = "entities (0)\nattachables (0)\nanimations (1)\n  a\\u{1b}[2J\ncontrollers (0)\ngeometries (0)\n";
    assert_eq!(folder.run("list ."), quietly(out));
}

#[test]
fn each_field_of_a_scenario_that_does_nothing_is_named() {
    for (field, scenario) in [
        ("`fps`", r#"{"fps": 60}"#),
        ("`time`", r#"{"inputs": [{"time": 2, "queries": {}}]}"#),
        ("`is_moving`", r#"{"inputs": [{"frame": 2, "is_moving": 1}]}"#),
    ] {
        let outcome =
            Folder::with(&[("s.json", scenario)]).run("play --scenario s.json --frames 1");
        outcome.assert_says(0, &format!("{field} is not a field here"));
    }
}

#[test]
fn a_subpack_is_chosen_in_every_pack_that_lists_it() {
    let folder = Folder::with(&[
        ("base/manifest.json", r#"{"subpacks": [{"folder_name": "fancy"}]}"#),
        ("base/subpacks/fancy/animations/crab.json", WAVE),
        ("pack/entity/crab.json", ENTITY),
    ]);
    let clips = |flags| {
        frames(&folder.run(&format!("list pack --base base --json{flags}")).out)[0]["animations"]
            .take()
    };
    assert_eq!([clips(""), clips(" --subpack fancy")], [json!([]), json!(["animation.wave"])]);
    folder.run("play pack --base base --subpack fansy").assert_says(2, "did you mean `fancy`?");
}

#[test]
fn a_refused_input_is_reported_and_the_run_goes_on() {
    let scenario =
        r#"{"frames": 3, "inputs": [{"frame": 1, "motion": {"position": [0, 1e999, 0]}}]}"#;
    let folder = Folder::with(&[("s.json", scenario)]);
    let outcome = folder.run("play --scenario s.json --json");
    outcome.assert_says(1, "y position must be finite");
    assert_eq!(frames(&outcome.out).len(), 3);
    folder.run("render --scenario s.json --size 16 -o a.png").assert_says(1, "s.json:1");
    folder.run("export --scenario s.json -o a.glb").assert_says(1, "s.json:1");
}
