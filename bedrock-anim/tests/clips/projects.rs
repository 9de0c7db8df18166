//! Blockbench projects.

use bedrock_anim::geometry::{Cube, Face};
use bedrock_anim::{ClipPlayer, EffectKind, Geometry, Loader, LoopMode, Project, Sampler};
use bedrock_json::Source;
use serde_json::{Value, json};

use crate::assert_near;
use crate::recorded::source;

fn read(version: &str, mut file: Value) -> (Option<Project>, Vec<&'static str>) {
    file["meta"]["format_version"] = version.into();
    let mut loader = Loader::new();
    let project = loader.project(&Source::new("p", file.to_string()));
    (project, loader.diagnostics().iter().map(|own| own.code().name()).collect())
}

/// The rotation of a bone that rests at 5° about the file's X.
fn rotation(version: &str, keyframes: Value, time: f32) -> [f32; 3] {
    let (project, found) = read(
        version,
        json!({
            "outliner": [{"uuid": "u", "name": "b", "rotation": [-5, 0, 0]}],
            "animations": [{"name": "a", "animators": {"u": {"name": "stale", "keyframes": keyframes}}}],
        }),
    );
    assert_eq!(found, [""; 0]);
    let project = project.unwrap();
    let mut sampler = Sampler::new(project.clips().values(), project.geometry()).unwrap();
    sampler.sample(time).bone("b").unwrap().rotation.into()
}

fn key(time: f32, point: Value) -> Value {
    json!({"channel": "rotation", "time": time, "data_points": [point]})
}

#[test]
fn geometry_is_that_of_the_export() {
    let shape = |cube: &Cube| {
        let pivot = (cube.rotation().length() > 0.0).then(|| cube.pivot());
        let faces = Face::ALL.map(|face| cube.face(face));
        (cube.origin(), cube.size(), cube.rotation(), pivot, cube.inflate(), cube.box_uv(), faces)
    };
    for name in ["biped_v5", "crane_v4"] {
        let project = Project::parse(&source("bbmodel", &format!("{name}.bbmodel"))).unwrap();
        let export = Geometry::parse(&source("bbmodel", &format!("{name}.geo.json"))).unwrap();
        let [own, expected] = [project.geometry(), &export].map(|model| {
            let bones = model.bones().iter().map(|bone| {
                let cubes: Vec<_> = bone.cubes().iter().map(shape).collect();
                (bone.name(), bone.parent(), bone.pivot(), bone.rotation(), cubes)
            });
            (model.identifier(), model.texture_size(), model.locators(), bones.collect::<Vec<_>>())
        });
        assert_eq!(own, expected);
        assert!(project.textures().next().unwrap().1.starts_with(b"\x89PNG"));
    }
}

#[test]
fn version_five_negates_results_and_not_texts() {
    let point = json!({"x": "q.anim_time - 1 > 0 ? 10 : 20", "y": "2\n", "z": "q.anim_time"});
    for keys in
        [json!([key(0.0, point.clone())]), json!([key(3.0, point.clone()), key(0.0, point)])]
    {
        assert_near(rotation("4.10", keys.clone(), 2.0), [10.0, 2.0, 2.0]);
        assert_near(rotation("5.0", keys, 2.0), [-10.0, -2.0, 2.0]);
    }
}

#[test]
fn this_has_the_files_sign_in_both_versions() {
    for (version, text) in [("4.10", "30 - this"), ("5.0", "-30 + this")] {
        let keys = json!([key(0.0, json!({"x": text, "y": ""}))]);
        assert_near(rotation(version, keys, 0.0), [25.0, 0.0, 0.0]);
    }
}

#[test]
fn bare_placeholders_stand_for_their_values() {
    let point = json!({"x": "Turn*half", "y": "v.half + ('half' == '(1 + 2)')", "z": "half"});
    let (project, found) = read(
        "4.10",
        json!({
            "animation_variable_placeholders": "half = 1 + 2;\nturn=half*2\nv.half = slider('half')",
            "animations": [{"name": "a", "animators": {"b": {"keyframes": [key(0.0, point)]}}}],
        }),
    );
    assert_eq!(found, [""; 0]);
    let mut sampler = Sampler::without_geometry(project.unwrap().clips().get("a")).unwrap();
    assert_near(sampler.sample(0.0).bone("b").unwrap().rotation, [18.0, 0.0, 3.0]);
}

#[test]
fn time_is_the_clips_and_preview_controls_are_zero() {
    let point = json!({"x": "Time * 10 + v.time", "y": "lap", "z": "1 + speed + wet + hit"});
    let keys = json!([key(0.0, json!({"x": "time * 10"}))]);
    assert_near(rotation("4.10", keys, 0.5), [5.0, 0.0, 0.0]);
    let (project, found) = read(
        "4.10",
        json!({
            "animation_variable_placeholders":
                "lap = time * 8\nspeed = slider('speed', 0.1, 0, 2)\r\nwet=toggle(\"wet\")\nhit = impulse('hit', 1);",
            "animations": [{"name": "a", "animators": {"b": {"keyframes": [key(0.0, point)]}}}],
        }),
    );
    assert_eq!(found, [""; 0]);
    let mut sampler = Sampler::without_geometry(project.unwrap().clips().get("a")).unwrap();
    assert_near(sampler.sample(0.5).bone("b").unwrap().rotation, [5.0, 4.0, 1.0]);
}

#[test]
fn an_early_project_has_the_geometry_of_a_later_one() {
    let late = json!({
        "meta": {"format_version": "4.10"},
        "model_identifier": "crab",
        "elements": [
            {"uuid": "c", "to": [1, 2, 3], "box_uv": true, "mirror_uv": true},
            {"uuid": "l", "type": "locator", "name": "tip", "position": [3, 5, -7]},
        ],
        "outliner": [{"name": "b", "rotation": [10, 20, 30], "children": ["c", "l"]}],
    });
    let shape = |file: &Value| {
        let project = Project::parse(&Source::new("p", file.to_string())).unwrap();
        let (model, bone) = (project.geometry(), &project.geometry().bones()[0]);
        let faces = Face::ALL.map(|face| bone.cubes()[0].face(face));
        (model.identifier().to_owned(), bone.rotation(), faces, model.locators().to_vec())
    };
    for (field, version, elements, z) in [
        ("format_version", "4.0", "elements", 30),
        ("format_version", "3.2", "elements", 30),
        ("format_version", "3.0", "elements", -30),
        ("format", "1.0", "cubes", -30),
    ] {
        let early = json!({
            "meta": {field: version, "box_uv": true},
            "geometry_name": "crab",
            elements: [
                {"uuid": "c", "to": [1, 2, 3], "shade": false},
                {"uuid": "l", "type": "locator", "name": "tip", "from": [3, 5, -7]},
            ],
            "outliner": [{"name": "b", "rotation": [10, 20, z], "children": ["c", "l"]}],
        });
        assert_eq!(shape(&early), shape(&late), "{version}");
    }
}

#[test]
fn an_early_project_plays_its_keys_and_effects() {
    let keys = json!([
        {"channel": "rotation", "time": 0, "x": "0", "y": 2},
        {"channel": "rotation", "time": 1, "x": "40", "y": 2},
    ]);
    let effects = json!([
        {"channel": "sound", "time": 0.1, "effect": "step", "file": ""},
        {"channel": "timeline", "time": 0.2, "instructions": "/say hi"},
    ]);
    for (field, own) in [
        ("bones", keys.clone()),
        ("animators", keys.clone()),
        ("animators", json!({"keyframes": keys})),
    ] {
        let clip = json!({"name": "a", "loop": true, field: {"u": own, "effects": effects}});
        let file = json!({"outliner": [{"uuid": "u", "name": "b"}], "animations": [clip]});
        let (project, found) = read("3.0", file);
        assert_eq!(found, [""; 0]);
        let mut player =
            ClipPlayer::without_geometry(project.unwrap().clips().get("a").unwrap()).unwrap();
        player.update(0.0);
        assert_near(player.update(0.5).bone("b").unwrap().rotation, [20.0, 2.0, 0.0]);
        assert_eq!(
            Vec::from_iter(player.effects().map(|effect| effect.name())),
            ["step", "/say hi"]
        );
    }
}

#[test]
fn a_texture_may_be_embedded_as_a_jpeg() {
    let textures = json!([{"name": "a", "source": "data:image/jpeg;base64,/9j/"}]);
    let project = read("4.10", json!({"textures": textures})).0.unwrap();
    assert_eq!(Vec::from_iter(project.textures()), [("a", &b"\xff\xd8\xff"[..])]);
}

#[test]
fn an_unknown_channel_is_skipped_with_a_warning() {
    let animator = json!({"keyframes": [{"channel": "spin", "data_points": [{}]}]});
    let clip = json!({"name": "a", "animators": {"b": animator, "effects": animator}});
    let (project, found) = read("5.0", json!({"animations": [clip]}));
    assert_eq!((project.unwrap().clips().len(), found), (1, vec!["unknown-channel"; 2]));
}

#[test]
fn handles_move_a_bone_between_equal_keys() {
    let mut keys = json!([key(0.0, json!({})), key(1.0, json!({}))]);
    keys[0]["interpolation"] = "bezier".into();
    keys[0]["bezier_right_value"] = json!([8, 0, 8]);
    assert_near(rotation("5.0", keys, 0.5), [-3.0, 0.0, 3.0]);
}

#[test]
fn clips_keep_their_settings_and_effects() {
    let effect = |channel, point| json!({"channel": channel, "time": 0.5, "data_points": [point]});
    let file = |format: &str, script: &str| {
        json!({"meta": {"model_format": format}, "animations": [
            {"name": "broken", "start_delay": "1 +"},
            {"name": "a", "loop": "hold", "override": true, "length": 2, "blend_weight": "",
             "anim_time_update": "q.life_time", "animators": {
                "idle": {"type": "bone"},
                "head": {"type": "bone", "rotation_global": true},
                "effects": {"type": "effect", "keyframes": [
                    effect("particle", json!({"effect": "dust", "locator": "tip", "script": "v.a = 1;"})),
                    effect("sound", json!({"effect": "bell", "file": "bell.ogg"})),
                    effect("timeline", json!({"script": script})),
                ]},
            }},
        ]})
    };
    let (project, found) = read("5.0", file("bedrock", "v.a = 1;\n/say hi\nv.b = 2;"));
    assert_eq!(found, ["bad-molang"]);
    let clip = project.unwrap().clips().get("a").unwrap().clone();
    assert_eq!((clip.loop_mode(), clip.length(), clip.bones().len()), (LoopMode::Hold, 2.0, 1));
    assert!(clip.overrides_previous() && clip.is_driven());
    let effects: Vec<_> = clip
        .effects()
        .map(|(at, e)| (at, e.name(), e.locator(), e.script().expression().is_some()))
        .collect();
    assert_eq!(effects, [(0.5, "bell", None, false), (0.5, "dust", Some("tip"), true)]);

    let generic = read("5.0", file("free", "hide{part=1}")).0.unwrap();
    let first = generic.clips().get("a").unwrap().effects().next().unwrap().1;
    assert_eq!((first.kind(), first.name()), (EffectKind::Instruction, "hide{part=1}"));
}

#[test]
fn an_odd_outliner_keeps_what_it_can() {
    let (project, found) = read(
        "4.5",
        json!({
            "textures": [{"name": "linked", "source": "a.png"}],
            "elements": [{"uuid": "c", "to": [1, 2, 3]}, {"uuid": "m", "type": "spline"}],
            "outliner": ["c", "c", "m", {"name": "arm"}, {"name": "Arm"}],
        }),
    );
    assert_eq!(found, ["unreadable-texture", "skipped-element", "renamed-bone", "skipped-element"]);
    let project = project.unwrap();
    let bones: Vec<_> =
        project.geometry().bones().iter().map(|b| (b.name(), b.cubes().len())).collect();
    assert_eq!(bones, [("arm", 0), ("Arm#1", 0), ("bb_main", 1)]);
}

#[test]
fn an_outliner_may_be_empty_or_deep() {
    let nested = |depth| {
        let (open, close) = (r#"{"name": "b", "children": ["#.repeat(depth), "]}".repeat(depth));
        let file =
            format!(r#"{{"meta": {{"format_version": "4.10"}}, "outliner": [{open}{close}]}}"#);
        Project::parse(&Source::new("p", file)).map(|project| project.geometry().bones().len()).ok()
    };
    assert_eq!([0, 120, 100_000].map(nested), [Some(0), Some(120), None]);
}
