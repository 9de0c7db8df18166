use crate::{Folder, quietly};

pub const GEOMETRY: &str = r#"{"format_version": "1.12.0", "minecraft:geometry": [{
    "description": {"identifier": "geometry.crab"},
    "bones": [{"name": "claw", "pivot": [0, 4, 0], "locators": {"tip": [0, 6, 0]}}]}]}"#;

const CLIPS: &str = r#"{"animations": {
    "lift": {"bones": {"claw": {"position": {"0": [0, 0, 0], "1": [0, 2, 0]}}}},
    "grow": {"bones": {"claw": {"scale": "v.size"}}},
    "broken": {"bones": {"claw": {"scale": "1 +"}}},
    "stray": {"bones": {"a": {"scale": 2}, "b": {"scale": 2}, "c": {"scale": 2}}}}}"#;

fn folder() -> Folder {
    Folder::with(&[("a.json", CLIPS), ("g.json", GEOMETRY), ("bad.json", "{")])
}

#[test]
fn clips_stack_and_an_unused_error_is_silent() {
    let call = "sample a.json --json --animation lift --animation grow --set v.size=3 --time 0.1,1";
    let out = r#"{"time":0.1,"bones":{"claw":{"rotation":[0,0,0],"position":[0,0.2,0],"scale":[3,3,3]}}}
{"time":1,"bones":{"claw":{"rotation":[0,0,0],"position":[0,2,0],"scale":[3,3,3]}}}
"#;
    assert_eq!(folder().run(call), quietly(out));
}

#[test]
fn a_geometry_adds_matrices_and_locators() {
    let call = "sample a.json --animation lift --geometry g.json --time 0.5";
    let json = concat!(
        r#"{"time":0.5,"bones":{"claw":{"rotation":[0,0,0],"position":[0,1,0],"scale":[1,1,1],"#,
        r#""matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,5,0,1]}},"locators":{"tip":[0,7,0]}}"#,
        "\n"
    );
    assert_eq!(folder().run(&format!("{call} --json")), quietly(json));
    let table = "\
0.5 s                   rotation                 position                    scale             in the scene
  claw         0       0       0        0       1       0        1       1       1        0       5       0
  tip                                                                      locator        0       7       0
";
    assert_eq!(folder().run(call), quietly(table));
}

#[test]
fn a_broken_clip_fails_but_the_rest_is_sampled() {
    let outcome = folder().run("sample a.json --json --animation broken --animation lift --time 1");
    outcome.assert_says(1, "--> a.json:4:");
    assert!(outcome.out.contains(r#""position":[0,2,0]"#));
}

#[test]
fn what_stops_it() {
    for (arguments, status, words) in [
        ("a.json --animation lifts", 2, "did you mean `lift`?"),
        ("bad.json", 1, "--> bad.json:1:"),
        ("g.json", 1, "animations"),
        ("a.json --geometry a.json", 1, "geometry"),
    ] {
        folder().run(&format!("sample --time 0 {arguments}")).assert_says(status, words);
    }
}

#[test]
fn repeated_warnings_are_capped() {
    let call = "sample a.json --animation stray --geometry g.json --time 0";
    let (few, all) = (folder().run(call), folder().run(&format!("{call} --all-warnings")));
    few.assert_says(0, "and 1 more of missing-bone");
    assert_eq!([few, all].map(|run| run.err.matches("warning[missing-bone]").count()), [2, 3]);
}

#[test]
fn the_games_defaults_are_those_of_play() {
    let clip =
        r#"{"animations": {"glide": {"bones": {"claw": {"scale": "v.gliding_speed_value"}}}}}"#;
    let out = r#"{"time":0,"bones":{"claw":{"rotation":[0,0,0],"position":[0,0,0],"scale":[1,1,1]}}}
"#;
    let folder = Folder::with(&[("a.json", clip)]);
    assert_eq!(folder.run("sample a.json --json --animation glide --time 0"), quietly(out));
}

#[test]
fn a_geometry_file_is_read_as_the_clips_are() {
    let orphan = r#"{"geometry.crab": {"bones": [{"name": "claw", "parent": "arm"}]}}"#;
    let project = r#"{"meta": {"format_version": "4.10"}, "outliner": [{"name": "claw", "uuid": "c"}],
        "animations": [{"name": "own", "blend_weight": "ysm.yaw"}]}"#;
    let folder = Folder::with(&[("a.json", CLIPS), ("g.json", orphan), ("p.bbmodel", project)]);
    let outcome = folder.run("sample a.json --geometry g.json --time 0");
    assert_eq!((outcome.status, outcome.err.matches("unknown-parent-bone").count()), (0, 1));
    let outcome = folder.run("sample p.bbmodel --animation own --geometry p.bbmodel --namespace ysm --set ysm.yaw=1 --time 0");
    assert_eq!((outcome.status, &*outcome.err), (0, ""));
}
