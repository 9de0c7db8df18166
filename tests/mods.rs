//! The files of GeckoLib, Yes Steve Model and other mods, as they are. The expectations are model-labelled.

mod support;

use blockrig::{Checker, Files, Pack, Rig, Scenario, Severity};
use serde_json::{Value as Json, json};
use support::codes;

fn model() -> Json {
    let bones = json!([{"name": "body", "cubes": [{"origin": [0, 0, 0], "size": [2, 2, 2]}]}]);
    json!({"format_version": "1.12.0", "minecraft:geometry": [{"description": {"identifier": "geometry.unknown"}, "bones": bones}]})
}

/// A file whose clip `idle` turns the body by this much.
fn turning(angle: impl Into<Json>) -> Json {
    let idle = json!({"loop": true, "bones": {"body": {"rotation": [angle.into(), 0, 0]}}});
    json!({"format_version": "1.8.0", "animations": {"idle": idle}})
}

fn marked(mut file: Json) -> Json {
    file["geckolib_format_version"] = 2.into();
    file
}

/// A file that is `null` is a picture.
fn files(all: &[(&str, Json)]) -> Files {
    let bytes = |json: &Json| {
        if json.is_null() { support::PIXEL.into() } else { json.to_string().into_bytes() }
    };
    all.iter().map(|(path, json)| (path, bytes(json))).collect()
}

/// What the clip `idle` turns an entity's body by.
fn idle_angle(pack: &Pack, entity: &str) -> f32 {
    let rig = Scenario::default().with_entity(entity).with_animation("idle").rig(pack).unwrap();
    rig.spawn().update(0.05).unwrap().bone_pose("body").unwrap().rotation.x
}

fn texture(rig: &Rig) -> Option<String> {
    rig.entity().textures().find(|(short, _)| *short == "default").map(|(_, path)| path.into())
}

#[test]
fn the_files_choose_the_dialect() {
    let in_geckolib = "assets/zoo/animations/a.animation.json";
    let in_cobblemon = "assets/zoo/bedrock/pokemon/animations/a.animation.json";
    let (manifest, ysm) =
        (("manifest.json", support::manifest("resources")), ("ysm.json", json!({})));
    for (text, path, is_marked, beside, expected) in [
        ("2 ^ 3 + 7 / 0", in_geckolib, false, None, Some(15.0)),
        ("2 ^ 3", "assets/zoo/geckolib/animations/a.json", false, None, Some(8.0)),
        ("2 ^ 3", "animations/a.json", true, None, Some(8.0)),
        ("2 ^ 3", "animations/a.json", false, None, None),
        ("2 ^ 3", "animations/a.json", true, Some(&manifest), None),
        ("2 ^ 3", in_geckolib, true, Some(&manifest), None),
        ("7 / 0", "animations/a.json", true, Some(&manifest), Some(0.0)),
        ("math.r2d(math.pi)", in_cobblemon, false, None, Some(180.0)),
        ("math.r2d(math.pi)", "animations/a.json", false, Some(&manifest), None),
        ("ctrl.run + math.rolli(2, 3, 3);", "animations/a.json", true, Some(&ysm), Some(6.0)),
        ("ctrl.run", "animations/a.json", true, None, None),
    ] {
        let file = if is_marked { marked(turning(text)) } else { turning(text) };
        let all = Vec::from_iter([(path, file)].into_iter().chain(beside.cloned()));
        let pack = Pack::from_files(files(&all));
        let angle = pack
            .clip("idle")
            .ok()
            .map(|clip| clip.sample(0.0).unwrap().get("body").unwrap().rotation.x);
        assert_eq!(angle, expected, "{text} in {path}");
    }
}

#[test]
fn geckolibs_own_names_are_known_and_a_bare_word_is_a_warning() {
    let check = |text: &str| {
        let found =
            Checker::default().check(&files(&[("assets/zoo/animations/a.json", turning(text))]));
        Vec::from_iter(found.iter().map(|each| (each.code().name(), each.severity())))
    };
    assert_eq!(check("q.limb_swing * q.limb_swing_amount * q.scale * q.controller_speed"), []);
    assert_eq!(
        check("q.in_air + q.is_blocking + q.item_is_enchanted + q.item_current_durability"),
        []
    );
    assert_eq!(check("speed * 2"), [("doubtful-molang", Severity::Warning)]);
    assert_eq!(check("2 ^"), [("bad-molang", Severity::Error)]);
}

#[test]
fn a_model_its_clips_and_its_texture_are_an_entity_from_any_root() {
    for (models, clips) in [
        ("geo/entity/bat.geo.json", "animations/entity/bat.animation.json"),
        ("geckolib/models/entity/bat.json", "geckolib/animations/entity/bat.animations.json"),
    ] {
        for (root, prefix) in
            [("src/assets/zoo/", "zoo:"), ("assets/zoo/", "zoo:"), ("zoo/", "zoo:"), ("", "")]
        {
            let paths =
                [models, clips, "textures/entity/bat.png"].map(|path| format!("{root}{path}"));
            let all =
                files(&[(&paths[0], model()), (&paths[1], turning(30)), (&paths[2], Json::Null)]);
            assert_eq!(codes(&Checker::default().check(&all)), [""; 0]);
            let (pack, name) = (Pack::from_files(all), format!("{prefix}bat"));
            assert_eq!(idle_angle(&pack, &name), 30.0, "{paths:?}");
            let rig = pack.rig(&name).unwrap();
            assert_eq!(texture(&rig), Some(format!("{prefix}textures/entity/bat")));
            assert!(pack.texture_file(&texture(&rig).unwrap()).is_some());
            assert!(rig.animations().eq([("idle", "idle")]));
        }
    }
}

#[test]
fn partners_are_found_by_path_and_then_by_a_unique_name() {
    let all = files(&[
        ("assets/zoo/geo/entity/bat.geo.json", model()),
        ("assets/zoo/geo/item/bat.geo.json", model()),
        ("assets/zoo/geo/entity/owl.geo.json", model()),
        ("assets/zoo/geo/entity/rat.geo.json", model()),
        ("assets/zoo/animations/entity/bat.animation.json", turning(1)),
        ("assets/zoo/animations/owl.animation.json", turning(2)),
        ("assets/zoo/animations/a/rat.animation.json", turning(3)),
        ("assets/zoo/animations/b/rat.animation.json", turning(4)),
        ("assets/other/animations/owl.animation.json", turning(5)),
        ("assets/zoo/textures/entity/owl/owl.png", Json::Null),
        ("assets/zoo/textures/item/owl.png", Json::Null),
    ]);
    assert_eq!(codes(&Checker::default().check(&all)), [""; 0]);
    let pack = Pack::from_files(all);
    let described = pack.entities().map(|entity| {
        let rig = pack.rig(entity.identifier()).unwrap();
        let angle = rig.animations().next().map(|_| idle_angle(&pack, rig.identifier()));
        (entity.identifier(), angle, texture(&rig))
    });
    let expected = [
        ("zoo:entity/bat", Some(1.0), None),
        ("zoo:owl", Some(2.0), Some("zoo:textures/entity/owl/owl".into())),
        ("zoo:rat", None, None),
        ("zoo:item/bat", None, None),
    ];
    assert_eq!(Vec::from_iter(described), expected);
}

#[test]
fn a_broken_file_is_an_error_of_its_own_model_alone() {
    let mut all = files(&[
        ("assets/zoo/geo/bat.geo.json", model()),
        ("assets/zoo/geo/owl.geo.json", model()),
        ("assets/zoo/animations/bat.animation.json", turning(1)),
        ("assets/zoo/animations/owl.animation.json", turning("2 +")),
    ]);
    all.insert("assets/zoo/geo/rat.geo.json", "{");
    let pack = Pack::from_files(all);
    let said = |name| codes(pack.rig(name).unwrap().diagnostics());
    assert_eq!(
        ["zoo:bat", "zoo:owl", "zoo:rat"].map(said),
        [vec![], vec!["bad-molang"], vec!["bad-json"]]
    );
    // The bat's clip of that name must not stand in.
    assert_eq!(pack.rig("zoo:owl").unwrap().clip("idle").unwrap_err().code().name(), "bad-molang");
}

#[test]
fn a_pack_above_replaces_the_clips_of_a_model_beneath() {
    let clips = "assets/zoo/animations/bat.animation.json";
    let base =
        Pack::from_files(files(&[("assets/zoo/geo/bat.geo.json", model()), (clips, turning(1))]));
    let pack = Pack::builder().base(&base).load(files(&[(clips, turning(2))]));
    assert_eq!([&base, &pack].map(|pack| idle_angle(pack, "zoo:bat")), [1.0, 2.0]);
}

#[test]
fn a_model_that_a_client_entity_draws_is_no_second_entity() {
    let description =
        json!({"identifier": "zoo:flier", "geometry": {"default": "zoo:geo/bat.geo.json"}});
    let entity = json!({"minecraft:client_entity": {"description": description}});
    let pack = Pack::from_files(files(&[
        ("assets/zoo/geo/bat.geo.json", model()),
        ("assets/zoo/mod/entity/a.json", entity),
    ]));
    assert!(pack.entities().map(|entity| entity.identifier()).eq(["zoo:flier"]));
}

#[test]
fn a_lone_client_entity_is_chosen_before_the_models_beside_it() {
    let entity = json!({"minecraft:client_entity": {"description": {"identifier": "zoo:owl"}}});
    let pack = Pack::from_files(files(&[
        ("assets/zoo/geo/bat.geo.json", model()),
        ("assets/zoo/mod/entity/a.json", entity),
    ]));
    assert_eq!(pack.own_entities().count(), 2);
    assert_eq!(Scenario::default().rig(&pack).unwrap().identifier(), "zoo:owl");
}

#[test]
fn yes_steve_model_lists_its_own_files() {
    let listed = json!({"properties": {"default_texture": "red"}, "files": {
        "player": {
            "model": {"main": "models/main.json"},
            "animation": {"main": "animations/main.json"},
            "texture": ["textures/blue.png", {"uv": "textures/red.png"}],
        },
        "projectiles": [{"model": "./models/arrow.json", "texture": "textures/blue.png"}],
    }});
    let mut clips = marked(turning("v.lean;"));
    clips["animations"]["idle"]["timeline"] = json!({"0": ["'a remark';", "v.lean = 9;"]});
    let stateless =
        json!({"animation_controllers": {"player.main": {}, "player.cap": {"states": {}}}});
    let all = files(&[
        ("ysm.json", listed),
        ("models/main.json", model()),
        ("models/arrow.json", model()),
        ("animations/main.json", clips),
        ("controller/main.json", stateless.clone()),
        ("textures/blue.png", Json::Null),
        ("textures/red.png", Json::Null),
    ]);
    assert_eq!(codes(&Checker::default().check(&all)), [""; 0]);
    let pack = Pack::from_files(all);
    assert_eq!(idle_angle(&pack, "main"), 9.0);
    assert_eq!(
        ["main", "arrow"].map(|name| texture(&pack.rig(name).unwrap()).unwrap()),
        ["textures/red", "textures/blue"]
    );
    assert_eq!(pack.controller("player.main").unwrap().states()[0].entries().len(), 0);

    let elsewhere =
        Checker::default().check(&files(&[("animation_controllers/a.json", stateless)]));
    assert_eq!(codes(&elsewhere), ["unknown-state", "missing-field"]);
}

#[test]
fn a_list_of_very_many_models_and_clips_is_refused() {
    let clips = Json::from_iter((0..3000).map(|index| (index.to_string(), json!({}))));
    let group = |index| json!({"model": format!("models/{index}.json"), "animation": vec!["animations/a.json"; 10]});
    let listed = json!({"files": {"vehicles": Vec::from_iter((0..3000).map(group))}});
    let pack = Pack::from_files(files(&[
        ("ysm.json", listed),
        ("animations/a.json", json!({"animations": clips})),
    ]));
    assert_eq!(codes(pack.file_diagnostics()), ["limit"]);
    assert_eq!(pack.rig("0").unwrap().animations().count(), 3000);
}

#[test]
fn other_json_is_passed_over_only_without_a_manifest() {
    for (path, json, is_ours) in [
        ("entity/light.json", json!({"luminance": 7}), false),
        ("entity/sand.json", json!({"format_version": "1.21.6", "elements": []}), false),
        ("animations/wave.json", json!({"emote": {}}), false),
        (
            "animations/poser.json",
            json!({"poses": {}, "animations": {"cry": "q.bedrock('cry')"}}),
            false,
        ),
        ("animations/a.json", json!({"format_version": "1.8.0"}), true),
        ("animations/a.json", json!({"animations": 3}), true),
    ] {
        let errors = |all: &[(&str, Json)]| Pack::from_files(files(all)).diagnostics().has_errors();
        assert_eq!(errors(&[(path, json.clone())]), is_ours, "{json}");
        assert!(errors(&[(path, json), ("manifest.json", json!({}))]));
    }
}

#[corpus::test]
fn real_mods_have_no_error_and_each_model_plays_its_clips() {
    let folders = [
        "geckolib-examples",
        "ysm-default/default",
        "ysm-default/misc/4_default_controllers",
        "bettermodel",
    ];
    let counts = folders.map(|folder| {
        let all = Files::open(support::corpus(folder)).unwrap();
        let found = Checker::default().check(&all);
        assert!(found.iter().all(|each| each.severity() == Severity::Note), "{found}");
        let pack = Pack::from_files(all);
        for entity in pack.entities().filter(|entity| entity.identifier() != "arm") {
            let rig = pack.rig(entity.identifier()).unwrap();
            let names = rig.animations().map(|(name, _)| name);
            let playing =
                pack.rig_builder(rig.identifier()).unwrap().animate(names.take(8)).build().unwrap();
            assert_eq!(playing.spawn().update(0.05).unwrap().draws().count(), 1);
        }
        pack.entities().len()
    });
    assert_eq!(counts[..3], [16, 9, 2]);
}
