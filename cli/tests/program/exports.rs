//! `graph`, `plot` and `export`.

use serde_json::{Value, json};

use super::{Folder, run};

const CLIPS: &str = r#"{"animations": {
    "animation.nod": {"bones": {"head": {"rotation": {"0": 0, "1": [30, 0, 0]}}}},
    "animation.grow": {"bones": {"head": {"scale": "1 + v.size * q.anim_time"}}}}}"#;
const MODEL: &str = r#"{"geometry.a": {"bones": [
    {"name": "head", "cubes": [{"origin": [0, 0, 0], "size": [1, 1, 1], "uv": [0, 0]}]}]}}"#;

fn folder() -> Folder {
    Folder::with(&[("a.json", CLIPS), ("geo.json", MODEL)])
}

fn written(folder: &Folder, name: &str) -> String {
    String::from_utf8_lossy(&std::fs::read(folder.0.path().join(name)).unwrap()).into()
}

#[test]
fn graph_prints_a_diagram() {
    let outcome = run("graph --controller controller.animation.triceratops.main");
    assert!(outcome.status == 0 && outcome.out.contains("\n    [*] --> s0\n"), "{outcome:?}");
    run("graph --controller controller.animation.triceratops.man").assert_says(2, "did you mean");
}

#[test]
fn plot_reads_presets() {
    let folder = folder();
    let outcome =
        folder.run("plot a.json --animation animation.grow --set v.size=50 --until 2 -o a.svg");
    assert_eq!(outcome, super::quietly(""));
    assert!(written(&folder, "a.svg").contains(">100</text>"));
}

#[test]
fn export_bakes_the_named_clips_or_all() {
    let folder = folder();
    for (flags, expected) in [("", [true, true]), (" --animation animation.nod", [true, false])] {
        folder
            .run(&format!("export a.json --geometry geo.json -o a.glb{flags}"))
            .assert_says(0, "no texture");
        let glb = written(&folder, "a.glb");
        assert_eq!(["animation.nod", "animation.grow"].map(|name| glb.contains(name)), expected);
    }
}

#[test]
fn a_refused_call_writes_nothing() {
    let folder = folder();
    for (arguments, words) in [
        ("export -o a.json", "ends in .glb"),
        ("export -o nowhere/a.glb --frames 1", "cannot write"),
        ("export -o a.glb --frames 4000000000", "too many"),
        ("export a.json -o a.glb", "add --geometry"),
        ("export a.json --geometry geo.json --dt 0.000001 -o a.glb", "too many"),
        ("plot a.json --animation animation.nod --bone hed -o a.svg", "did you mean `head`"),
        ("plot a.json --animation animation.nod --until 0 -o a.svg", "more than 0"),
    ] {
        folder.run(arguments).assert_says(2, words);
        assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 2, "{arguments}");
    }
}

/// The JSON of a .glb file.
fn gltf(folder: &Folder, name: &str) -> Value {
    let glb = std::fs::read(folder.0.path().join(name)).unwrap();
    serde_json::Deserializer::from_slice(&glb[20..]).into_iter().next().unwrap().unwrap()
}

#[test]
fn each_clip_is_exported_for_one_lap_of_its_own_clock() {
    let keys = json!({"head": {"position": {"0": 0, "1": [16, 0, 0]}}});
    let clips = json!({"animations": {
        "a": {"loop": true, "bones": keys, "anim_time_update": "q.anim_time + 4 * q.delta_time"},
        "b": {"animation_length": 1000, "bones": keys},
        "c": {"animation_length": 1000, "bones": {"head": {"position": "math.sin(q.anim_time)"}}},
    }});
    let folder = Folder::with(&[("a.json", &clips.to_string()), ("geo.json", MODEL)]);
    let outcome = folder.run("export a.json --geometry geo.json -o a.glb");
    outcome.assert_says(0, "`c` is too long for its steps");
    assert!(!outcome.err.contains("`b`"), "{outcome:?}");
    let file = gltf(&folder, "a.glb");
    let ends = file["animations"].as_array().unwrap().iter().map(|animation| {
        let times =
            &file["accessors"][animation["samplers"][0]["input"].as_u64().unwrap() as usize];
        (times["max"][0].as_f64().unwrap() * 100.0).round()
    });
    assert_eq!(Vec::from_iter(ends), [25.0, 1e5, 1e5]);
}

#[test]
fn a_geometry_file_is_exported_at_rest_with_its_locators() {
    let model = MODEL.replace(
        r#""name": "head","#,
        r#""name": "head", "pivot": [0, 8, 0], "locators": {"lead": [4, 24, 8]},"#,
    );
    let folder = Folder::with(&[("geo.json", &model)]);
    folder.run("export geo.json -o a.glb").assert_says(0, "no texture");
    let file = gltf(&folder, "a.glb");
    let node = |name| {
        file["nodes"].as_array().unwrap().iter().position(|own| own["name"] == name).unwrap()
    };
    assert_eq!(file["nodes"][node("lead")]["translation"], json!([0.25, 1.0, -0.5]));
    assert_eq!(file["nodes"][node("head")]["children"][0], node("lead"));
}
