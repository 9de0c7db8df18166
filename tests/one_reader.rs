//! Loading, checking and attachments read a file in the same way.

mod support;

use blockrig::anim::{Easings, Timelines};
use blockrig::attachments::{Attachment, Conditions};
use blockrig::molang::{Dialect, EngineVersion, Environment};
use blockrig::{Checker, Files, Pack, PackBuilder};
use serde_json::{Value as Json, json};
use support::{clips, codes, files};

/// The files of the attachment `fox:tail`, which plays `reference`, with these animation files.
fn attachment_files(reference: &str, animation_files: &[(&str, Json)]) -> Files {
    let definition = json!({"geometry": "tail", "animations": {"hurt": {"animation": reference}}});
    let geometry = json!({"geometry.tail": {"bones": [{"name": "tail"}]}});
    let mut all = Files::new();
    all.insert("data/fox/attachment/tail.json", definition.to_string());
    all.insert("data/fox/attachment/geo/tail.geo.json", geometry.to_string());
    for (name, file) in animation_files {
        all.insert(
            &format!("data/fox/attachment/animations/{name}.animation.json"),
            file.to_string(),
        );
    }
    all
}

fn tail(options: PackBuilder, files: Files) -> Attachment {
    options.load(files).attachment("fox:tail", &Conditions::new()).unwrap()
}

fn turn(degrees: impl Into<Json>) -> Json {
    json!({"bones": {"tail": {"rotation": [degrees.into(), 0, 0]}}})
}

fn pitch_at(attachment: &Attachment, time: f32) -> f32 {
    attachment.clips()[0].sample(time).unwrap().get("tail").unwrap().rotation.x
}

/// A project whose clip `wave` has this timeline text, and moves a bone that it lacks.
fn project(timeline: &str) -> String {
    let effects = json!({"keyframes": [{"channel": "timeline", "time": 0, "data_points": [{"script": timeline}]}]});
    let ghost = json!({"name": "ghost", "keyframes": [{"channel": "scale", "time": 0, "data_points": [{"x": 2}]}]});
    let clip = json!({"name": "wave", "animators": {"effects": effects, "g": ghost}});
    let outliner = json!([{"name": "arm", "uuid": "a", "children": []}]);
    json!({"meta": {"format_version": "4.10"}, "outliner": outliner, "animations": [clip]})
        .to_string()
}

#[test]
fn an_attachment_has_the_hosts_easings_and_timelines() {
    let keys = json!({"0": [0, 0, 0], "1": {"vector": [32, 0, 0], "easing": "smooth"}});
    let clip = json!({"timeline": {"0": "wag it!"}, "bones": {"tail": {"rotation": keys}}});
    let mut easings = Easings::new();
    easings.register("smooth", |u, _| u * u * (3.0 - 2.0 * u));
    let options = Pack::builder().easings(easings).timelines(Timelines::Text);
    let tail = tail(options, attachment_files("a", &[("a", json!({"animations": {"wag": clip}}))]));
    assert_eq!(codes(tail.diagnostics()), [""; 0]);
    assert_eq!(pitch_at(&tail, 0.25), 5.0);
}

#[test]
fn an_attachment_finds_its_clip_in_any_case() {
    let file = json!({"animations": {"animation.fox.Wag": turn(1), "Curl": turn(2)}});
    for (reference, pitch) in [("a#wAG", 1.0), ("a#ANIMATION.fox.wag", 1.0), ("a#curl", 2.0)] {
        let tail = tail(Pack::builder(), attachment_files(reference, &[("a", file.clone())]));
        assert_eq!(pitch_at(&tail, 0.0), pitch, "{reference}");
    }
}

#[test]
fn an_attachment_plays_included_clips() {
    let including = |file: &str| {
        let id = format!("{file}.animation.json");
        json!({"includes": [{"file_id": id, "animations": ["wag"]}]})
    };
    let load = |last: Json| {
        let chain =
            [("a", including("fox:animations/b")), ("b", including("animations/c")), ("c", last)];
        let mut files = attachment_files("a#wag", &chain);
        let shared = json!({"animations": {"wag": turn(9)}});
        files.insert("assets/zoo/animations/shared.animation.json", shared.to_string());
        tail(Pack::builder(), files)
    };
    assert_eq!(pitch_at(&load(json!({"animations": {"wag": turn(7)}})), 0.0), 7.0);
    assert_eq!(pitch_at(&load(including("zoo:animations/shared")), 0.0), 9.0);
    for broken in ["fox:animations/a", "fox:animations/gone", "fox:animations/../../c"] {
        assert_eq!(codes(load(including(broken)).diagnostics()), ["bad-include"], "{broken}");
    }
}

#[test]
fn an_attachment_keeps_the_warnings_of_its_geometry() {
    let mut files = attachment_files("a", &[("a", json!({"animations": {"wag": turn(1)}}))]);
    let geometry = json!({"geometry.tail": {"bones": [{"name": "tail", "parent": "rump"}]}});
    files.insert("data/fox/attachment/geo/tail.geo.json", geometry.to_string());
    assert_eq!(codes(tail(Pack::builder(), files).diagnostics()), ["unknown-parent-bone"]);
}

#[test]
fn an_attachment_is_held_to_the_budget_and_pays_once() {
    let padded = |bytes: usize| {
        let file = json!({"note": "a".repeat(bytes), "animations": {"wag": turn(1)}});
        Pack::from_files(attachment_files("a", &[("a", file)]))
    };
    let load =
        |pack: &Pack| codes(pack.attachment("fox:tail", &Conditions::new()).unwrap().diagnostics());
    assert_eq!(load(&padded(3 << 20)), ["limit"]);
    let large = padded(1 << 20);
    assert!((0..16).all(|_| load(&large).is_empty()));
}

#[test]
fn a_project_has_the_hosts_timelines() {
    let files = Files::from_iter([("crane.bbmodel", project("wave now!"))]);
    let as_text = Pack::builder().timelines(Timelines::Text);
    assert_eq!(codes(&Checker::new(as_text.clone()).check(&files)), ["missing-bone"]);
    assert!(as_text.load(files.clone()).clip("wave").is_ok());
    assert_eq!(codes(Pack::from_files(files).file_diagnostics()), ["bad-molang"]);
}

#[test]
fn the_checker_loads_projects_as_a_pack_does() {
    let twins =
        Files::from_iter(["a/crane.bbmodel", "b/crane.bbmodel"].map(|path| (path, project(""))));
    assert!(codes(&Checker::default().check(&twins)).contains(&"duplicate-definition"));

    // One that is only the source of exported files is checked, and stands in for no definition.
    let mut beside = files(json!({"textures": {}, "animations": {"a": "wave"}}), &[]);
    beside.insert("crane.bbmodel", project("1 +"));
    assert_eq!(codes(&Checker::default().check(&beside)), ["bad-molang", "unknown-animation"]);
}

#[test]
fn the_checker_reports_a_replaced_entity_that_cannot_be_linked() {
    let short_names: serde_json::Map<_, _> =
        (0..300).map(|index| (format!("g{index}"), json!(format!("geometry.g{index}")))).collect();
    let models: serde_json::Map<_, _> =
        (0..300).map(|index| (format!("geometry.g{index}"), json!({}))).collect();
    let old = json!({"minecraft:client_entity": {"description": {"identifier": "test:x", "geometry": short_names}}});
    let all = files(
        json!({"min_engine_version": "1.13.0", "textures": {}}),
        &[("entity/old.json", old), ("models/many.json", models.into())],
    );
    assert_eq!(codes(Pack::from_files(all.clone()).diagnostics()), [""; 0]);
    let diagnostics = Checker::default().check(&all);
    assert_eq!(codes(&diagnostics), ["limit"]);
    assert_eq!(diagnostics.iter().next().unwrap().file(), Some("entity/old.json"));
}

#[test]
fn the_checker_sees_controllers_of_version_1() {
    let controller = |plays: &str| json!({"states": {"idle": {"animations": [plays]}}});
    let all = files(
        json!({"textures": {}, "animations": {"c": "rex"}, "scripts": {"animate": ["c"]}}),
        &[
            ("animation_controllers/a/rex.json", controller("c")),
            ("animation_controllers/b/rex.json", controller("gone")),
        ],
    );
    let mut diagnostics = codes(&Checker::default().check(&all));
    diagnostics.retain(|&code| code != "not-in-game");
    assert_eq!(diagnostics, ["duplicate-definition", "unknown-animation"]);
}

#[test]
fn geometries_whose_names_differ_after_a_colon_are_no_duplicates() {
    let models = json!({"geometry.demo:crab": {}, "geometry.demo:fish": {}});
    let all = files(json!({"textures": {}}), &[("models/sea.json", models)]);
    assert_eq!(codes(&Checker::default().check(&all)), [""; 0]);
}

#[test]
fn a_loose_file_that_does_not_parse_is_reported_if_it_looks_like_ours() {
    let unmarked_utf16 = Vec::from_iter(r#"{"geometry.a": {}}"#.bytes().flat_map(|byte| [byte, 0]));
    for (path, bytes, expected) in [
        ("a.json", &br#"{"format_version": "1.8.0" "animations": {}}"#[..], &["bad-json"][..]),
        ("models/a.json", &unmarked_utf16, &["bad-encoding"]),
        ("models/block.json", br#"{"parent": "block/cube" "textures": {}}"#, &[]),
        ("notes.json", b"{", &[]),
    ] {
        let pack = Pack::from_files(Files::from_iter([(path, bytes)]));
        assert_eq!(codes(pack.file_diagnostics()), expected, "{path}");
    }
}

#[test]
fn a_namespace_and_an_environment_combine_in_either_order() {
    let environment = || Environment::new().with_dialect(Dialect::YesSteveModel);
    let file = clips(json!({"wag": turn("ysm.yaw; 4;")}));
    for options in [
        Pack::builder().namespace("ysm").unwrap().environment(environment()),
        Pack::builder().environment(environment()).namespace("ysm").unwrap(),
    ] {
        let pack = options.load(files(json!({}), std::slice::from_ref(&file)));
        let pose = pack.clip("wag").unwrap().sample(0.0).unwrap();
        assert_eq!(pose.get("tail").unwrap().rotation.x, 4.0);
    }
}

#[test]
fn an_environments_engine_version_serves_where_no_manifest_names_one() {
    // Before 1.18.10, conditionals group to the left.
    let all = files(json!({}), &[clips(json!({"wag": turn("1 ? 2 : 0 ? 3 : 4")}))]);
    let old = Environment::new().with_engine_version(EngineVersion::new(1, 16, 0));
    let pack = Pack::builder().environment(old).load(all);
    assert_eq!(pack.clip("wag").unwrap().sample(0.0).unwrap().get("tail").unwrap().rotation.x, 3.0);
}
