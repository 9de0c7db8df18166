//! Projects as Bedrock's files. What is not compared with Blockbench's own export is model-labelled.

use std::path::Path;

use bedrock_anim::{Clip, Conversion, Geometry, Loader, Project, Source};
use serde_json::{Value, json};

fn data(name: &str) -> Source {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name);
    Source::new(name, std::fs::read_to_string(path).unwrap())
}

/// With the code and the message of each diagnostic.
fn convert(source: &Source) -> (Conversion, Vec<String>) {
    let mut loader = Loader::new();
    let conversion = loader.convert(source).unwrap();
    let told = loader
        .diagnostics()
        .iter()
        .map(|each| format!("{}: {}", each.code().name(), each.message()));
    (conversion, told.collect())
}

fn clip_file(conversion: &Conversion) -> Source {
    Source::new("out", conversion.files("x").nth(1).unwrap().1)
}

#[track_caller]
fn assert_plays_as(clip: &Clip, model: &Clip, times: &[f32], tolerance: f32) {
    for &time in times {
        let [ours, theirs] = [clip, model].map(|own| own.sample(time).unwrap());
        assert_eq!(ours.len(), theirs.len());
        for (name, want) in theirs.iter() {
            let got = ours.get(name).unwrap();
            let pairs = [
                (got.rotation, want.rotation),
                (got.position, want.position),
                (got.scale, want.scale),
            ];
            let is_near = pairs.iter().all(|(a, b)| a.abs_diff_eq(*b, tolerance));
            assert!(is_near, "{} at {time}: {got:?} is not {want:?}", clip.name());
        }
    }
}

/// With every number in one form, and without the bones of clips, which are sampled.
fn normalised(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64().unwrap() as f32),
        Value::Array(items) => items.iter().map(normalised).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, own)| *key != "bones" || own.is_array());
            kept.map(|(key, own)| (key, normalised(own))).collect()
        }
        other => other.clone(),
    }
}

#[test]
fn the_files_are_those_that_blockbench_exports() {
    let cases = data("projects/conversions.jsonl");
    for line in cases.text().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let file = case["file"].as_str().unwrap();
        let conversion = convert(&data(&format!("projects/{file}"))).0;
        assert_eq!(json!(conversion.texture_names()), case["textures"]);
        let files = Vec::from_iter(conversion.files(file.trim_end_matches(".bbmodel")));
        assert_eq!(files.len(), case["files"].as_object().unwrap().len(), "{file}");
        for (name, text) in files {
            let (got, want): (Value, _) =
                (serde_json::from_str(text).unwrap(), &case["files"][&name]);
            let sources = [Source::new("ours", text), Source::new("theirs", want.to_string())];
            if name.ends_with(".geo.json") {
                assert_eq!(got["format_version"], want["format_version"], "{name}");
                let [ours, theirs] = sources.map(|own| Geometry::parse(&own).unwrap());
                assert_eq!(
                    (ours.identifier(), ours.texture_size()),
                    (theirs.identifier(), theirs.texture_size())
                );
                assert_eq!(
                    (ours.bones().len(), ours.locators().len()),
                    (theirs.bones().len(), theirs.locators().len())
                );
                for want in theirs.bones() {
                    let [got, want] = [(&ours, ours.bone(want.name()).unwrap()), (&theirs, want)]
                        .map(|(model, bone)| {
                            let parent = bone.parent().map(|id| model.bones()[id.index()].name());
                            (
                                parent,
                                bone.pivot(),
                                bone.rotation(),
                                bone.binding(),
                                bone.cubes(),
                                bone.texture_meshes(),
                            )
                        });
                    assert_eq!(got, want, "{name}");
                }
                assert!(
                    theirs.locators().iter().all(|want| ours.locator(want.name()) == Some(want)),
                    "{name}"
                );
                continue;
            }
            assert_eq!(normalised(&got), normalised(want), "{name}");
            if name.ends_with(".animation.json") {
                let [ours, theirs] = sources.map(|own| Clip::parse_all(&own).unwrap());
                let times: Vec<f32> = serde_json::from_value(case["times"].clone()).unwrap();
                for (name, want) in theirs.iter() {
                    assert_plays_as(
                        ours.get(name).unwrap(),
                        want,
                        &times,
                        case["tolerance"].as_f64().unwrap() as f32,
                    );
                }
            }
        }
    }
    assert_eq!(cases.text().lines().count(), 11);
}

#[test]
fn what_bedrock_cannot_hold_is_named() {
    for (file, words) in [
        ("mesh_turned", &["skipped-element: `shape` is a mesh"][..]),
        (
            "ik",
            &[
                "skipped-motion: the inverse kinematics (IK) of `foothold`",
                "skipped-motion: `foothold` is a `null_object`",
            ],
        ),
        ("armature", &["skipped-element: `cape_rig` is an armature"]),
        (
            "quaternion_plain",
            &["skipped-motion: Bedrock has no quaternion interpolation, so `arm`"],
        ),
        ("uv_sizes", &["several-textures"]),
        ("quaternion_only_in_free", &[]),
    ] {
        let told = convert(&data(&format!("projects/{file}.bbmodel"))).1;
        let fits = told.len() == words.len()
            && told.iter().zip(words).all(|(own, start)| own.starts_with(start));
        assert!(fits, "{file}: {told:?}");
    }
}

/// A project with one clip, of these rotation keys.
fn project(keys: &[Value]) -> Source {
    let keys = keys.iter().cloned().map(|mut key| {
        key["channel"] = "rotation".into();
        key
    });
    let animators = json!({"b": {"name": "b", "keyframes": Value::from_iter(keys)}});
    let project = json!({"meta": {"format_version": "5.0"}, "animation_variable_placeholders": "swing = 30",
        "animations": [{"name": "a", "snapping": 10, "animators": animators}]});
    Source::new("x.bbmodel", project.to_string())
}

#[test]
fn a_converted_clip_plays_as_its_project() {
    let key =
        |time: f32, x: &str, curve: &str| json!({"time": time, "x": x, "interpolation": curve});
    let eased = json!({"time": 1, "x": "q.anim_time * 9", "easing": "easeInQuad"});
    for keys in [
        vec![key(0.0, "q.anim_time - 1 > -0.5 ? swing : time", "linear")],
        vec![key(
            0.0,
            "t.a = 3; q.anim_time > 0.45 ? { return t.a + 1; }; return (t.a) - 9;",
            "linear",
        )],
        vec![key(0.0, "t.a = 2; t.a * q.anim_time", "linear")],
        vec![key(0.0, "math.sin(q.anim_time * 90)", "bezier"), key(1.0, "40", "bezier")],
        vec![key(0.0, "5", "step"), key(0.5, "20", "catmullrom"), key(1.0, "-7", "catmullrom")],
        vec![key(0.0, "5", "catmullrom"), eased],
    ] {
        let (source, times) = (project(&keys), [0.0, 0.1, 0.3, 0.4, 0.5, 0.7, 0.9, 1.0]);
        let (conversion, told) = convert(&source);
        assert!(told.iter().all(|each| each.starts_with("lenient-molang")), "{told:?}");
        let written = Clip::parse_named(&clip_file(&conversion), "a").unwrap();
        assert_plays_as(
            &written,
            Project::parse(&source).unwrap().clips().get("a").unwrap(),
            &times,
            1e-3,
        );
    }
}

#[test]
fn keys_that_round_to_one_time_make_a_jump() {
    let keys = [(0.0, 0), (0.49, 1), (0.51, 2)].map(|(time, z)| json!({"time": time, "z": z}));
    let written: Value =
        serde_json::from_str(clip_file(&convert(&project(&keys)).0).text()).unwrap();
    let jump = json!({"pre": [0.0, 0.0, 1.0], "post": [0.0, 0.0, 2.0]});
    assert_eq!(written["animations"]["a"]["bones"]["b"]["rotation"]["0.5"], jump);
}

#[test]
fn a_curve_of_endless_length_drops_only_its_clip() {
    let keys = [0.0, 1e30].map(|time| json!({"time": time, "x": 1, "interpolation": "bezier"}));
    let (conversion, told) = convert(&project(&keys));
    assert_eq!(
        (conversion.files("x").count(), told),
        (1, vec!["limit: the curves of `b` need too many keys".into()])
    );
}

#[test]
fn a_textures_name_stays_in_the_folder() {
    let cases = [
        ("../../up.png", "up.png"),
        ("/etc/skin", "skin.png"),
        ("C:\\art\\SKIN.PNG", "SKIN_2.PNG"),
        ("D:coat.jpg", "D_coat.jpg.png"),
        ("..", "texture.png"),
        ("a/", "texture_5.png"),
        ("né\0", "né_.png"),
    ];
    let textures = cases.map(|(name, _)| json!({"name": name, "source": "data:image/png;base64,"}));
    let project = json!({"meta": {"format_version": "5.0"}, "textures": textures});
    assert_eq!(
        convert(&Source::new("x", project.to_string())).0.texture_names(),
        cases.map(|case| case.1)
    );
}
