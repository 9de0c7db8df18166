//! Layouts, stacking, and what bad input does.

mod support;

use blockrig::{Files, Pack, Severity, query};
use serde_json::json;
use support::{clips, codes, controllers, files};

fn turn(degrees: impl Into<serde_json::Value>) -> serde_json::Value {
    json!({"loop": true, "bones": {"head": {"rotation": [degrees.into(), 0, 0]}}})
}

fn head_pitch(pack: &Pack, entity: &str) -> f32 {
    pack.rig(entity).unwrap().spawn().update(0.0).unwrap().bone_pose("head").unwrap().rotation.x
}

#[test]
fn an_error_drops_only_its_definition_and_says_where_it_is() {
    let all = clips(json!({"good": turn(10), "broken": turn("math.sin("), "unused": turn("1 +")}));
    let pack = Pack::from_files(files(json!({"scripts": {"animate": ["good", "broken"]}}), &[all]));
    assert_eq!(head_pitch(&pack, "test:x"), 10.0);
    assert_eq!(codes(pack.diagnostics()), ["bad-molang", "bad-molang"]);

    let error = pack.clip("broken").unwrap_err();
    assert_eq!((error.file(), error.definition()), (Some("animations/x.json"), Some("broken")));
    assert!(error.message().contains("`math.sin(`"), "{error}");
    assert!(error.path().unwrap().contains("head.rotation"), "{error}");
    assert_eq!(error.place().unwrap().text(), "(");

    let rig = pack.rig("test:x").unwrap();
    let used: Vec<_> = rig.diagnostics().iter().map(|found| found.definition()).collect();
    assert_eq!(used, [Some("broken")]);
}

#[test]
fn an_unreadable_file_is_blamed_for_the_names_that_it_mentions() {
    let mut files = files(json!({"animations": {"walk": "animation.walk"}}), &[]);
    files.insert("animations/a.json", r#"{"animations": {"animation.walk": {"loop": tru}}}"#);
    files.insert("animations/b.json", "{");
    let pack = Pack::from_files(files);
    assert_eq!(codes(pack.diagnostics()), ["bad-json", "bad-json"]);
    let rig = pack.rig("test:x").unwrap();
    assert_eq!(
        rig.diagnostics().iter().map(|found| found.file()).collect::<Vec<_>>(),
        [Some("animations/a.json")]
    );
}

#[test]
fn what_does_not_resolve_warns_and_the_rest_plays() {
    let clip = json!({"bones": {"head": {"rotation": {"0": [5, 0, 0], "soon": 9}}, "tail": {"scale": 2}},
        "sound_effects": {"0": {"effect": "moo"}}});
    let description = json!({
        "geometry": {"default": "geometry.x", "baby": "geometry.smal"},
        "animations": {"nod": "clip", "lost": "animation.lost"},
        "scripts": {"animate": ["nodd", "lost", "NOD"]},
        "render_controllers": ["controller.render.lost"],
    });
    let pack = Pack::from_files(files(description, &[clips(json!({"clip": clip}))]));
    let mut found = codes(pack.diagnostics());
    found.sort_unstable();
    let wanted = [
        "bad-time",
        "missing-bone",
        "unknown-animation",
        "unknown-animation",
        "unknown-geometry",
        "unknown-render-controller",
        "unmapped-effect",
    ];
    assert_eq!(found, wanted);
    assert_eq!(pack.rig("test:x").unwrap().diagnostics().len(), wanted.len());
    assert!(
        pack.diagnostics()
            .iter()
            .all(|found| found.severity() == Severity::Warning && found.line().is_some())
    );
    assert!(pack.diagnostics().iter().any(|found| {
        found.hint().is_some_and(|hint| hint.starts_with("did you mean `geometry.small`"))
    }));

    let mut mob = pack.rig("test:x").unwrap().spawn();
    let frame = mob.update(0.0).unwrap();
    assert_eq!(frame.bone_pose("head").unwrap().rotation.x, 5.0);
    assert_eq!(
        frame.effects().map(|effect| (effect.name(), effect.id())).collect::<Vec<_>>(),
        [("moo", None)]
    );
}

#[test]
fn a_controller_that_plays_itself_is_dropped() {
    let looping =
        controllers(json!({"again": {"states": {"default": {"animations": ["again", "nod"]}}}}));
    let description = json!({"scripts": {"animate": ["again", "nod"]}});
    let pack = Pack::from_files(files(description, &[looping, clips(json!({"nod": turn(10)}))]));
    assert_eq!(codes(pack.diagnostics()), ["controller-cycle"]);
    assert_eq!(head_pitch(&pack, "test:x"), 10.0);
}

#[test]
fn a_higher_pack_replaces_definitions_and_keeps_the_rest() {
    let mut lower = files(
        json!({"scripts": {"animate": ["a", "b"]}}),
        &[clips(json!({"a": turn(1), "b": turn(20)}))],
    );
    lower.insert("textures/x.png", "lower");
    let base = Pack::from_files(lower);
    let upper = Files::from_iter([(
        "animations/y.json",
        json!({"animations": {"A": turn(300)}}).to_string(),
    )]);
    let pack = Pack::builder().base(&base).load(upper);
    assert_eq!((head_pitch(&base, "test:x"), head_pitch(&pack, "TEST:X")), (21.0, 320.0));
    assert_eq!(pack.texture_file("textures/x").as_deref(), Some(&b"lower"[..]));
}

#[test]
fn the_entity_for_the_newest_engine_wins() {
    let entity = |version: Option<&str>, scale: i32| {
        let description = json!({"identifier": "a:b", "min_engine_version": version, "scripts": {"scale": scale}});
        json!({"minecraft:client_entity": {"description": description}}).to_string()
    };
    let all = [
        ("entity/1.json", entity(Some("1.9.0"), 1)),
        ("entity/2.json", entity(Some("1.10.0"), 2)),
        ("entity/3.json", entity(None, 3)),
    ];
    let pack = Pack::from_files(Files::from_iter(all));
    assert_eq!(pack.rig("a:b").unwrap().spawn().update(0.0).unwrap().scale().x, 2.0);
}

#[test]
fn the_manifest_sets_the_version_of_molang() {
    let pitch = |version| {
        let manifest = ("manifest.json", json!({"header": {"min_engine_version": version}}));
        let all = [manifest, clips(json!({"a": turn("1 ? 10 : 0 ? 20 : 30")}))];
        head_pitch(&Pack::from_files(files(json!({"scripts": {"animate": ["a"]}}), &all)), "test:x")
    };
    assert_eq!((pitch([1, 16, 0]), pitch([1, 21, 0])), (20.0, 10.0));
}

#[test]
fn the_mod_layout_has_namespaces() {
    let description = json!({"identifier": "dino:rex", "geometry": {"default": "geometry.rex"},
        "textures": {"default": "textures/rex", "shared": "other:textures/skin"}, "scripts": {"animate": ["dino:rex"]}});
    let states = json!({"format_version": 1, "states": {"idle": {"animations": ["nod"]}}});
    let all = [
        ("entity/rex.json", json!({"minecraft:client_entity": {"description": description}})),
        ("geo/rex.geo.json", json!({"geometry.rex": {"bones": [{"name": "head"}]}})),
        ("animations/rex.animation.json", json!({"animations": {"nod": turn(7)}})),
        ("animation_controllers/rex.controller.json", states),
    ];
    let mut files = Files::from_iter(
        all.map(|(path, json)| (format!("assets/dino/ancientcreature/{path}"), json.to_string())),
    );
    files.insert("assets/dino/textures/rex.png", "picture");
    files.insert("assets/dino/models/entity/java.json", "{}");
    let pack = Pack::from_files(files);
    assert_eq!((codes(pack.diagnostics()), head_pitch(&pack, "dino:rex")), (vec![], 7.0));

    let mut rex = pack.rig("dino:rex").unwrap().spawn();
    let texture = |rex: &mut blockrig::Instance| {
        rex.update(0.0).unwrap().draws().flat_map(|draw| draw.textures()).collect::<String>()
    };
    assert_eq!(texture(&mut rex), "dino:textures/rex");
    assert!(pack.texture_file("dino:textures/rex").is_some());
    rex.set(query::VARIANT_NAME, "Shared").unwrap();
    assert_eq!(texture(&mut rex), "other:textures/skin");
}

#[test]
fn a_missing_name_suggests_the_nearest() {
    let error = blockrig::demo::pack().rig("triceratops").unwrap_err();
    assert_eq!(error.hint(), Some("did you mean `demo:triceratops`?"));
    assert_eq!(Pack::open("no/such/folder").unwrap_err().code().name(), "unreadable");
}

#[test]
fn a_broken_override_is_reported_by_the_rig_that_falls_back() {
    let entity = json!({"animations": {"a": "nod"}, "scripts": {"animate": ["a"]}});
    let base = Pack::from_files(files(entity, &[clips(json!({"nod": turn(1)}))]));
    let over = |base: &Pack, path: &str, text: &str| {
        Pack::builder().base(base).load(Files::from_iter([(path, text)]))
    };
    let said = |pack: &Pack| codes(pack.rig("test:x").unwrap().diagnostics());
    let bad_clip = r#"{"animations": {"nod": {"blend_weight": "1 +"}}}"#;
    let described = |rest: &str| {
        format!(r#"{{"minecraft:client_entity": {{"description": {{"identifier": {rest}}}}}}}"#)
    };
    for (path, text, expected) in [
        ("animations/a.json", bad_clip, &["bad-molang"][..]),
        (
            "animations/a.json",
            r#"{"animations": {"nod": {"loop": true "bones": {}}}}"#,
            &["bad-json"],
        ),
        ("animations/a.json", r#"{"animations": {"other": {"loop": "nod" "bones": {}}}}"#, &[]),
        ("animations/x.json", "", &["bad-json"]),
        ("animations/x.json", r#"{"format_version": "1.8.0"}"#, &["missing-field"]),
        ("animations/x.json", r#"{"animations": {}}"#, &[]),
        ("animations/a.json", "", &[]),
        ("models/x.json", " \n", &["bad-json"]),
        ("entity/x.json", "", &["bad-json"]),
        ("entity/x.json", r#"{"minecraft:client_en"#, &["bad-json"]),
        ("models/a.geo.json", r#"{"geometry.x": {"bones": 3}}"#, &["wrong-type"]),
        ("models/a.geo.json", r#"{"geometry.x:geometry.y": {"#, &["bad-json"]),
        ("entity/a.json", &described(r#""test:x", "scripts": {"scale": "2 +"}"#), &["bad-molang"]),
        ("entity/a.json", &described(r#""test:x" "scripts": {}"#), &["bad-json"]),
        ("entity/a.json", &described(r#""test:y" "animations": {"a": "nod"}"#), &[]),
    ] {
        let pack = over(&base, path, text);
        assert_eq!((&*said(&pack), head_pitch(&pack, "test:x")), (expected, 1.0), "{text}");
    }
    let broken = over(&base, "animations/a.json", bad_clip);
    let mended = over(&broken, "animations/b.json", r#"{"animations": {"nod": {}}}"#);
    assert_eq!(said(&mended), [""; 0]);
}

#[test]
fn an_empty_file_is_reported_by_a_rig_that_misses_its_kind_of_definition() {
    let mut all = files(json!({"animations": {"a": "nod"}}), &[]);
    all.insert("render_controllers/empty.json", "");
    let said =
        |all: &Files| codes(Pack::from_files(all.clone()).rig("test:x").unwrap().diagnostics());
    assert_eq!(said(&all), ["unknown-animation"]);
    all.insert("animations/empty.json", "");
    assert_eq!(said(&all), ["unknown-animation", "bad-json"]);
}
