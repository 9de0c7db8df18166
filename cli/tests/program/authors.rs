//! The calls that an author tries first.

use serde_json::{Value, json};

use super::{Folder, run};

const MODELS: &str = r#"{"format_version": "1.12.0", "minecraft:geometry": [
    {"description": {"identifier": "geometry.crab"}, "bones": [{"name": "body", "cubes": [{"size": [4, 4, 4]}]}]},
    {"description": {"identifier": "geometry.baby"}, "bones": [{"name": "egg", "cubes": [{"size": [1, 2, 1]}]}]}]}"#;
const CLIPS: &str = r#"{"animations": {
    "animation.sway": {"bones": {"body": {"rotation": ["Query.Is_Moving * v.pace + v.Tide", 0, 0]}}},
    "animation.rise": {"loop": true, "timeline": {"0": "v.a = q.health;"}, "bones": {"body": {"position": [0, 9, 0]}}}}}"#;
const STATES: &str = r#"{"animation_controllers": {"controller.animation.main": {"states": {
    "default": {"animations": ["sway"], "transitions": [{"hide": "q.is_sneaking"}]}, "hide": {}}}}}"#;

fn entity(identifier: &str) -> String {
    let description = json!({
        "identifier": identifier,
        "geometry": {"default": "geometry.crab"},
        "animations": {"sway": "animation.sway", "rise": "animation.rise", "main": "controller.animation.main"},
        "scripts": {"pre_animation": ["v.pace = 2;"], "animate": ["main"]},
    });
    json!({"minecraft:client_entity": {"description": description}}).to_string()
}

fn packs() -> Folder {
    Folder::with(&[
        ("base/entity/crab.json", &entity("demo:crab")),
        ("base/models/crab.json", MODELS),
        ("base/animations/crab.json", CLIPS),
        ("base/animation_controllers/crab.json", STATES),
        ("one/entity/prawn.json", &entity("demo:prawn")),
        ("three/entity/a.json", &entity("demo:a")),
        ("three/entity/b.json", &entity("demo:b")),
        ("three/entity/c.json", &entity("demo:c")),
        ("none/animations/a.json", CLIPS),
    ])
}

fn line(folder: &Folder, arguments: &str) -> Value {
    let outcome = folder.run(arguments);
    serde_json::from_str(&outcome.out).unwrap_or_else(|_| panic!("{outcome:#?}"))
}

#[test]
fn list_tells_what_one_entity_plays_and_reads() {
    let expected = json!({
        "identifier": "demo:crab",
        "animations": {"sway": "animation.sway", "rise": "animation.rise", "main": "controller.animation.main"},
        "controllers": {"controller.animation.main": ["default", "hide"]},
        "geometries": ["geometry.crab"],
        "queries": ["health", "is_moving", "is_sneaking"],
        "variables": ["tide"],
        "properties": [],
    });
    assert_eq!(line(&packs(), "list base --entity demo:crab --json"), expected);
    assert!(packs().run("list base --entity demo:crab").out.contains("\n  rise  animation.rise\n"));
    packs().run("list base --entity demo:crb").assert_says(2, "did you mean `demo:crab`");
}

#[test]
fn a_named_clip_plays_in_place_of_the_entitys_own() {
    let folder = packs();
    for name in ["rise", "animation.rise"] {
        let frame = line(&folder, &format!("play base --animation {name} --frames 1 --json"));
        assert_eq!(
            (&frame["bones"]["body"]["position"], &frame["states"]),
            (&json!([0, 9, 0]), &json!({}))
        );
    }
    folder.run("play base --animation rize").assert_says(2, "did you mean `rise`");
}

#[test]
fn the_entity_is_chosen_among_the_top_packs_own() {
    let folder = packs();
    assert!(folder.run("play one --base base --frames 1").out.contains("demo:prawn"));
    folder.run("play three --base base").assert_says(2, "the pack has 3 entities");
    folder.run("play none --base base").assert_says(2, "such as `demo:crab`, with --entity");
}

#[test]
fn a_packs_clip_is_plotted_as_its_files_is() {
    let folder = packs();
    let plotted = |arguments: &str| {
        assert_eq!(folder.run(&format!("plot {arguments} -o out.svg")).status, 0, "{arguments}");
        std::fs::read(folder.0.path().join("out.svg")).unwrap()
    };
    let of_file = plotted("base/animations/crab.json --animation animation.rise");
    for arguments in [
        "base --animation rise",
        "three --base base --animation animation.rise",
        "three --base base --entity demo:b --animation rise",
    ] {
        assert!(plotted(arguments) == of_file, "{arguments}");
    }
}

#[test]
fn a_sheet_has_a_cell_for_each_of_the_packs_own_entities() {
    let folder = packs();
    assert_eq!(
        folder.run("render three --base base --all --size 50 --frames 1 -o all.png").status,
        0
    );
    let file = std::fs::read(folder.0.path().join("all.png")).unwrap();
    let side = |at: usize| u32::from_be_bytes(file[at..at + 4].try_into().unwrap());
    assert_eq!([side(16), side(20)], [2 * 50, 2 * (50 + 38)]);
}

#[test]
fn one_of_several_models_can_be_named_and_the_default_is_told() {
    let folder = packs();
    let call = "sample base/animations/crab.json --geometry base/models/crab.json --time 0 --json";
    folder.run(call).assert_says(0, "the file has 2 models, and `geometry.crab` is taken");
    for name in ["geometry.baby", "Baby"] {
        let call = format!("{call} --model {name}");
        assert!(
            line(&folder, &call)["bones"]["egg"].is_object() && folder.run(&call).err.is_empty()
        );
    }
    folder
        .run("render base/models/crab.json --model adult -o a.png")
        .assert_says(2, "no geometry `adult`");
}

#[test]
fn a_lone_file_takes_the_dialect_of_the_folders_around_it() {
    let clip =
        r#"{"animations": {"a": {"bones": {"body": {"position": ["7 / 0", "6 * 7;", 0]}}}}}"#;
    let marked = clip.replacen('{', r#"{"geckolib_format_version": 2, "#, 1);
    let folder = Folder::with(&[
        ("assets/zoo/animations/entity/a.json", clip),
        ("steve/ysm.json", "{}"),
        ("steve/animations/a.json", &marked),
        ("game/manifest.json", "{}"),
        ("game/animations/a.json", &marked),
    ]);
    for (path, position) in [
        ("assets/zoo/animations/entity", [7, 42, 0]),
        ("steve/animations", [0, 42, 0]),
        ("game/animations", [0, 0, 0]),
    ] {
        let sample = line(&folder, &format!("sample {path}/a.json --animation a --time 0 --json"));
        assert_eq!(sample["bones"]["body"]["position"], json!(position), "{path}");
    }
}

#[test]
fn annotations_keep_a_packs_text_on_their_own_line() {
    let clip = r#"{"animations": {"a": {"blend_weight": "q.is_movng"}, "b": {"blend_weight": "5% \n::stop-commands::x"}}}"#;
    let outcome =
        Folder::with(&[("a,b/animations/a.json", clip)]).run("check ./a,b --format github");
    let lines = Vec::from_iter(outcome.out.lines());
    let expected = "::warning file=a%2Cb/animations/a.json,line=1,col=40,title=unknown-query::\
        `query.is_movng` is unknown, and reads 0%0Adid you mean `is_moving`?";
    assert_eq!((outcome.status, lines.len(), lines[0]), (1, 3, expected), "{outcome:#?}");
    assert!(lines[1].starts_with("::error file=") && lines[1].contains("`%25`"));
    assert_eq!(lines[2], "checked 1 pack: 1 error, 1 warning, 0 notes");
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = run(&format!("completions {shell}")).out;
        assert!(script.contains("render") && script.contains("deny-warnings"), "{shell}");
    }
}
