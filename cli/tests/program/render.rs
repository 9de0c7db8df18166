//! `blockrig render`, and `--walk`.

use serde_json::Value;

use super::Folder;

const FILES: [(&str, &str); 4] = [
    (
        "a.json",
        r#"{"animations": {"spin": {"bones": {"b": {"rotation": [0, "q.anim_time * 90", 0]}}}}}"#,
    ),
    (
        "pack/models/g.json",
        r#"{"geometry.g": {"bones": [{"name": "b", "cubes": [{"origin": [0, 0, 0], "size": [2, 2, 2], "uv": [0, 0]}]}]}}"#,
    ),
    (
        "pack/entity/e.json",
        r#"{"minecraft:client_entity": {"description": {"identifier": "a:b", "geometry": {"default": "geometry.g"},
        "scripts": {"pre_animation": ["v.far = q.modified_distance_moved; v.pace = q.modified_move_speed;"]}}}}"#,
    ),
    ("old.png", "old"),
];

#[test]
fn it_draws_the_demo_a_pack_or_a_file() {
    let folder = Folder::with(&FILES);
    for (subject, output, signature) in [
        ("--flat", "old.png", "PNG"),
        ("--frames 3", "demo.gif", "GIF"),
        ("pack --walk --eye -9,9,-9 --look-at 0,1,0", "pack.png", "PNG"),
        (
            "a.json --animation spin --geometry pack/models/g.json --texture pack.png",
            "a.gif",
            "GIF",
        ),
    ] {
        let outcome = folder.run(&format!("render {subject} --size 32 -o {output}"));
        assert_eq!((outcome.status, &*outcome.err), (0, ""));
        let file = std::fs::read(folder.0.path().join(output)).unwrap();
        assert!(String::from_utf8_lossy(&file[..4]).contains(signature));
    }
}

#[test]
fn a_wrong_call_leaves_the_files_as_they_were() {
    let folder = Folder::with(&FILES);
    for (arguments, words) in [
        ("-o old.jpg", ".png or .gif"),
        ("-o nowhere/old.png", "cannot write"),
        ("-o old.png --size 0", "from 1 to 2048"),
        ("-o old.png --size 100000", "from 1 to 2048"),
        ("-o old.png --frames 4000000000", "too many"),
        ("-o old.png --frames 0", "no frames"),
        ("-o old.png --eye 1,2", "three numbers"),
        ("-o old.png --eye nan,0,0", "finite"),
        ("-o old.png --eye 1,2,3 --look-at 1,2,3", "the eye is at"),
        ("-o old.png pack --animation spin", "there is no clip `spin`"),
        ("-o old.png pack --model crab", "--model goes only with"),
        ("-o old.png a.json --all", "--all goes only with"),
        ("-o old.gif pack --all", "must end in .png"),
        ("-o old.png a.json --walk", "--walk goes only with"),
        ("-o old.png a.json --animation spin", "--geometry"),
    ] {
        folder.run(&format!("render {arguments}")).assert_says(2, words);
    }
    assert_eq!(std::fs::read(folder.0.path().join("old.png")).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 3);
}

#[test]
fn walking_covers_ground_and_gives_way_to_set() {
    let outcome = Folder::with(&FILES)
        .run("play pack --walk --set q.modified_move_speed=2 --dt 0.5 --frames 3 --json");
    let read = |line| {
        let frame: Value = serde_json::from_str(line).unwrap();
        ["far", "pace"]
            .map(|name| (frame["variables"][name].as_f64().unwrap() * 100.0).round() / 100.0)
    };
    let frames: Vec<_> = outcome.out.lines().map(read).collect();
    assert_eq!(frames, [[0.0, 2.0], [3.76, 2.0], [8.75, 2.0]]);
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let entity = FILES[2]
        .1
        .replace(r#""scripts""#, r#""textures": {"default": "textures/skin"}, "scripts""#);
    let folder = Folder::with(&[
        FILES[0],
        FILES[1],
        (FILES[2].0, &entity),
        ("pack/textures/skin.png", "mine"),
    ]);
    for call in [
        "render pack",
        "render a.json --geometry pack/models/g.json --texture pack/textures/skin.png",
    ] {
        folder
            .run(&format!("{call} --size 8 -o pack/../pack/textures/skin.png"))
            .assert_says(2, "is an input");
    }
    assert_eq!(std::fs::read(folder.0.path().join("pack/textures/skin.png")).unwrap(), b"mine");
    for _ in 0..2 {
        assert_eq!(folder.run("render pack --frames 1 --size 8 -o pack/icon.png").status, 0);
    }
}

#[test]
fn a_run_with_an_error_replaces_no_file() {
    let broken = r#"{"animations": {"spin": {"blend_weight": "1 +"}}}"#;
    let folder =
        Folder::with(&[("a.json", broken), FILES[1], ("old.glb", "good"), ("old.png", "good")]);
    for (command, extension) in [("export", "glb"), ("render --size 8", "png")] {
        let call = format!("{command} a.json --animation spin --geometry pack/models/g.json -o");
        let read = |stem: &str| std::fs::read(folder.0.path().join(format!("{stem}.{extension}")));
        folder.run(&format!("{call} old.{extension}")).assert_says(1, "is left as it was");
        assert_eq!(read("old").unwrap(), b"good");
        assert_eq!(folder.run(&format!("{call} new.{extension}")).status, 1);
        assert!(read("new").is_ok());
    }
    folder.run("export --frames 0 -o old.glb").assert_says(2, "no frame");
}

#[test]
fn a_project_links_only_to_what_decodes_as_a_picture() {
    let folder = Folder::with(&[("art/secret.png", "a password")]);
    let write =
        |path: &str, bytes: &[u8]| std::fs::write(folder.0.path().join(path), bytes).unwrap();
    assert_eq!(folder.run("render --size 4 -o art/skin.png").status, 0);
    std::fs::create_dir(folder.0.path().join("models")).unwrap();
    for (link, is_used) in [("skin.png", true), ("secret.png", false)] {
        let project = serde_json::json!({
            "meta": {"format_version": "5.0", "model_format": "free"},
            "elements": [{"uuid": "a", "from": [0, 0, 0], "to": [1, 1, 1], "box_uv": true}],
            "outliner": ["a"],
            "textures": [{"name": "skin", "relative_path": format!("../art/{link}")}],
        });
        write("models/crab.bbmodel", project.to_string().as_bytes());
        for command in ["export models/crab.bbmodel -o crab.glb", "check models/crab.bbmodel"] {
            let outcome = folder.run(command);
            let is_refused = (outcome.out + &outcome.err).contains("not a sound picture");
            assert_eq!((outcome.status, is_refused), (0, !is_used), "{command}");
        }
        let glb = std::fs::read(folder.0.path().join("crab.glb")).unwrap();
        assert_eq!(String::from_utf8_lossy(&glb).contains("image/png"), is_used);
        let onto_its_texture = folder.run(&format!("render models/crab.bbmodel -o art/{link}"));
        assert_eq!(onto_its_texture.status, 2);
    }
}
