//! `graph`, `plot` and `export`.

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
