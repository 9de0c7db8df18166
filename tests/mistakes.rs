//! Everyday mistakes, each planted in a sound add-on. The expectations are model-labelled.

mod support;

use blockrig::queries::Registry;
use blockrig::{Checker, Files, Pack, Severity};
use serde_json::{Value as Json, json};

const ENTITY: &str = "/r~1entity~1crab.json/minecraft:client_entity/description";
const MODEL: &str = "/r~1models~1crab.json/minecraft:geometry/0";
const CLIP: &str = "/r~1animations~1crab.json/animations/animation.walk";
const STATES: &str =
    "/r~1animation_controllers~1crab.json/animation_controllers/controller.animation.main/states";
const DRAWING: &str = "/r~1render_controllers~1crab.json/render_controllers/controller.render.crab";
const SERVER: &str = "/b~1entities~1crab.json/minecraft:entity/description";

/// An add-on, as an object of its files.
#[derive(Clone)]
struct AddOn(Json);

impl AddOn {
    fn sound() -> Self {
        let entity = json!({
            "identifier": "demo:crab",
            "materials": {"default": "entity_alphatest"},
            "textures": {"default": "textures/crab"},
            "geometry": {"default": "geometry.crab"},
            "render_controllers": ["controller.render.crab"],
            "animations": {"walk": "animation.walk", "main": "controller.animation.main"},
            "scripts": {"pre_animation": ["v.claw_angle = q.ground_speed;"], "animate": ["main"]},
        });
        let bones = json!([{"name": "body", "cubes": [{"size": [1, 1, 1]}]}, {"name": "left_claw", "parent": "body"}]);
        let walk =
            json!({"animation_length": 1, "bones": {"body": {"rotation": ["v.claw_angle", 0, 0]}}});
        let states = json!({"default": {"transitions": [{"walking": "q.is_moving"}]}, "walking": {"animations": ["walk"]}});
        let drawing = json!({"geometry": "Geometry.default", "textures": ["Texture.default"], "materials": [{"*": "Material.default"}]});
        let properties = json!({
            "demo:shell": {"type": "enum", "values": ["soft", "hard"], "client_sync": true},
            "demo:legs": {"type": "int", "range": [0, 8], "client_sync": true},
            "demo:wet": {"type": "bool", "client_sync": true},
            "demo:hunger": {"type": "int", "range": [0, 9]},
        });
        let file = |key: &str, value: Json| json!({"format_version": "1.16.0", key: value});
        Self(json!({
            "r/manifest.json": support::manifest("resources"),
            "r/entity/crab.json": file("minecraft:client_entity", json!({"description": entity})),
            "r/models/crab.json": file("minecraft:geometry", json!([{"description": {"identifier": "geometry.crab"}, "bones": bones}])),
            "r/animations/crab.json": file("animations", json!({"animation.walk": walk})),
            "r/animation_controllers/crab.json": file("animation_controllers", json!({"controller.animation.main": {"states": states}})),
            "r/render_controllers/crab.json": file("render_controllers", json!({"controller.render.crab": drawing})),
            "b/manifest.json": support::manifest("data"),
            "b/entities/crab.json": file("minecraft:entity", json!({"description": {"identifier": "demo:crab", "properties": properties}})),
        }))
    }

    /// With a member of the object at a JSON pointer set, or removed by `null`.
    fn with(mut self, object: &str, key: &str, value: impl Into<Json>) -> Self {
        let object = self.0.pointer_mut(object).unwrap().as_object_mut().unwrap();
        match value.into() {
            Json::Null => object.remove(key),
            value => object.insert(key.into(), value),
        };
        self
    }

    fn moving(self, old: &str, new: &str) -> Self {
        let file = self.0[old].clone();
        self.with("", old, Json::Null).with("", new, file)
    }

    fn keyed(self, molang: &str) -> Self {
        self.with(&format!("{CLIP}/bones/body"), "rotation", json!([molang, 0, 0]))
    }

    fn files(&self) -> Files {
        let all = self.0.as_object().unwrap().iter();
        let mut files = Files::from_iter(all.map(|(path, json)| (path, format!("{json:#}"))));
        files.insert("r/textures/crab.png", support::PIXEL);
        files
    }

    /// Each finding of at least this severity, as its code and the start of the text that it points at.
    fn findings(&self, least: Severity) -> Vec<String> {
        let found = Checker::default().check(&self.files());
        let shown = found.iter().filter(|each| each.severity() >= least);
        let text = |each: &blockrig::Diagnostic| {
            each.place().unwrap().text().lines().next().unwrap_or_default().replace('"', "")
        };
        let mut all = Vec::from_iter(shown.map(|each| format!("{} {}", each.code(), text(each))));
        all.sort();
        all
    }

    #[track_caller]
    fn has(&self, expected: &[&str]) {
        assert_eq!(self.findings(Severity::Warning), expected);
    }
}

#[test]
fn the_sound_add_on_has_no_finding() {
    assert_eq!(AddOn::sound().findings(Severity::Note), [""; 0]);
}

#[test]
fn a_variable_that_nothing_sets_is_a_warning_if_another_name_was_meant() {
    for (molang, expected) in [
        ("v.claw_angel", &["unassigned-variable v.claw_angel"][..]),
        ("v.clawangle.x", &["unassigned-variable v.clawangle.x"]),
        ("v.atack_time", &["unassigned-variable v.atack_time"]),
        ("v.is_moving", &["unassigned-variable v.is_moving"]),
        ("t.claw_angle", &["unassigned-variable t.claw_angle"]),
        ("t.pinch = 1; return v.pinch;", &["unassigned-variable v.pinch"]),
        ("c.is_frist_person", &["unassigned-variable c.is_frist_person"]),
        ("v.claw_angel ?? 0", &[]),
        ("c.other->v.claw_angel", &[]),
        ("v.attack_time + v.tide + v.claw_angle2", &[]),
    ] {
        assert_eq!(AddOn::sound().keyed(molang).findings(Severity::Warning), expected, "{molang}");
    }
    assert_eq!(
        AddOn::sound().keyed("v.tide").findings(Severity::Note),
        ["unassigned-variable v.tide"]
    );
}

#[test]
fn properties_are_held_to_the_behaviour_entity() {
    for (molang, at) in [
        ("q.property('demo:colour')", Some("q.property('demo:colour')")),
        ("q.property('demo:hunger')", Some("q.property('demo:hunger')")),
        ("q.property('demo:shell') == 'spiky'", Some("'spiky'")),
        ("'Hard' != q.property('demo:shell')", Some("'Hard'")),
        ("q.property('demo:shell') == 1", Some("1")),
        ("q.any(q.property('demo:shell'), 'soft', 'hrad')", Some("'hrad'")),
        ("q.property('demo:legs') == 9", Some("9")),
        ("q.property('demo:legs') == -1", Some("-1")),
        ("q.has_property('demo:shel')", Some("q.has_property('demo:shel')")),
        ("q.property('demo:wet') == 'true'", Some("'true'")),
        ("q.property('demo:wet') == true && q.property('demo:legs') != 8", None),
        ("q.property('demo:shell') == 'hard'", None),
        ("q.has_property('demo:colour') ? q.property('demo:colour')", None),
        ("c.other->q.property('demo:colour')", None),
    ] {
        let add_on = AddOn::sound().keyed(molang);
        let expected = Vec::from_iter(at.map(|at| format!("property-misuse {at}")));
        assert_eq!(add_on.findings(Severity::Warning), expected, "{molang}");
        add_on.with("", "b/entities/crab.json", Json::Null).has(&[]);
    }
}

#[test]
fn queries_are_held_to_the_games_arguments_side_and_version() {
    let at_version = |patch: u8| {
        AddOn::sound().with("/r~1manifest.json/header", "min_engine_version", json!([1, 20, patch]))
    };
    at_version(50).keyed("q.is_scenting + q.is_scenting").has(&["unavailable-query q.is_scenting"]);
    at_version(40).keyed("q.is_scenting").has(&[]);
    assert_eq!(
        at_version(40).keyed("q.is_scenting").findings(Severity::Note),
        ["unavailable-query q.is_scenting"]
    );
    for (molang, code) in [
        ("q.position", "query-arguments"),
        ("q.position(1, 2)", "query-arguments"),
        ("q.scoreboard('a')", "unavailable-query"),
        ("q.last_hit_by_player", "unavailable-query"),
        ("q.noise(1, 2)", "unavailable-query"),
        ("q.any_tag('a')", "unavailable-query"),
    ] {
        let add_on = AddOn::sound().keyed(molang);
        add_on.has(&[&format!("{code} {molang}")]);
        add_on.with("", "r/manifest.json", Json::Null).has(&[]);
    }
    AddOn::sound()
        .keyed("q.state_time + q.equipped_item_any_tag('slot.weapon.mainhand', 'a')")
        .has(&[]);
    AddOn::sound()
        .with(DRAWING, "part_visibility", json!([{"body": "q.state_time"}]))
        .has(&["unavailable-query q.state_time"]);
    let served =
        json!({"demo:a": {"type": "bool", "default": "q.is_local_player + q.scoreboard('a')"}});
    AddOn::sound().with(SERVER, "properties", served).has(&["unavailable-query q.is_local_player"]);

    let mut registry = Registry::<()>::new();
    registry.register_number("scoreboard", |_, _| 1.0).unwrap();
    let checker = Checker::new(Pack::builder().queries(&registry));
    assert!(checker.check(&AddOn::sound().keyed("q.scoreboard").files()).is_empty());
}

#[test]
fn a_misspelt_bone_is_a_warning_unless_another_model_that_plays_the_clip_has_it() {
    let animating =
        |bone: &str| AddOn::sound().with(&format!("{CLIP}/bones"), bone, json!({"scale": 0}));
    animating("leftClaw").has(&["misspelt-bone leftClaw"]);
    assert_eq!(animating("left_calw").findings(Severity::Note), ["misspelt-bone left_calw"]);
    for other in ["left_claw2", "saddle"] {
        assert_eq!(animating(other).findings(Severity::Note), [format!("missing-bone {other}")]);
    }
    let other =
        json!({"format_version": "1.8.0", "geometry.other": {"bones": [{"name": "leftClaw"}]}});
    let shared = animating("leftClaw").with("", "r/models/other.json", other);
    shared.with(&format!("{ENTITY}/geometry"), "other", "geometry.other").has(&[]);
    AddOn::sound()
        .with(DRAWING, "part_visibility", json!([{"left_calw": false}]))
        .has(&["unmatched-pattern false"]);
}

#[test]
fn a_field_that_is_misspelt_or_at_the_wrong_depth_is_found_in_each_kind_of_file() {
    let (bone, scripts) = (format!("{MODEL}/bones/0"), format!("{ENTITY}/scripts"));
    for (object, key, code) in [
        ("/r~1manifest.json/header", "min_engine_verison", "unknown-field"),
        ("/r~1animations~1crab.json", "format_verison", "unknown-field"),
        (MODEL, "bone", "unknown-field"),
        (&format!("{MODEL}/description"), "texture_widht", "unknown-field"),
        (&bone, "pivit", "unknown-field"),
        (&format!("{bone}/cubes/0"), "orgin", "unknown-field"),
        (&scripts, "should_update_effect_offscreen", "unknown-field"),
        (&scripts, "animations", "misplaced-field"),
        (ENTITY, "pre_animation", "misplaced-field"),
        (ENTITY.strip_suffix("/description").unwrap(), "scripts", "misplaced-field"),
        (STATES.strip_suffix("/states").unwrap(), "transitions", "misplaced-field"),
    ] {
        AddOn::sound().with(object, key, json!([])).has(&[&format!("{code} {key}")]);
    }
    AddOn::sound().with(DRAWING, "color", json!({"red": 1})).has(&["unknown-field red"]);
    AddOn::sound().with(DRAWING, "uv_anim", json!({"ofset": [0, 0]})).has(&["unknown-field ofset"]);
    let materials =
        json!({"materials": {"shell:entity": {"+define": ["ALPHA_TEST"], "depthBias": 1}}});
    AddOn::sound()
        .with("", "r/materials/entity.material", materials)
        .has(&["unknown-field +define"]);
}

#[test]
fn a_file_where_the_game_does_not_look_is_reported() {
    for (old, new, key) in [
        ("r/animations/crab.json", "r/animation/crab.json", "animations"),
        ("r/animations/crab.json", "r/animations/crab.json.txt", "animations"),
        ("r/entity/crab.json", "r/entities/crab.json", "minecraft:client_entity"),
        ("r/entity/crab.json", "r/attachables/crab.json", "minecraft:client_entity"),
        ("r/models/crab.json", "r/geo/crab.json", "minecraft:geometry"),
        ("r/models/crab.json", "b/models/crab.json", "minecraft:geometry"),
        ("r/animations/crab.json", "r/subpacks/rich/animation/crab.json", "animations"),
        ("b/entities/crab.json", "b/entity/crab.json", "minecraft:entity"),
    ] {
        let found = AddOn::sound().moving(old, new).findings(Severity::Warning);
        assert!(found.contains(&format!("misplaced-file {key}")), "{new}: {found:?}");
    }
}

#[test]
fn what_keeps_a_mob_from_showing_or_moving_in_the_game_is_reported() {
    let (sound, scripts) = (AddOn::sound, &format!("{ENTITY}/scripts"));
    sound().with(ENTITY, "render_controllers", Json::Null).has(&["not-drawn demo:crab"]);
    sound().with(DRAWING, "textures", Json::Null).has(&["not-drawn controller.render.crab"]);
    sound()
        .with(scripts, "animate", Json::Null)
        .with(&format!("{ENTITY}/animations"), "main", Json::Null)
        .has(&["not-played animation.walk"]);
    sound()
        .with(scripts, "animate", json!(["animation.walk"]))
        .has(&["not-in-game animation.walk"]);
    sound().with(ENTITY, "identifier", "demo:crabb").has(&["unmatched-identifier demo:crabb"]);
    sound().with(ENTITY, "identifier", "crab").has(&["not-in-game crab"]);
    sound().with("/r~1entity~1crab.json", "format_version", "1.8.0").has(&["not-in-game ["]);
    sound()
        .with("/r~1models~1crab.json", "format_version", "1.10.0")
        .has(&["not-in-game geometry.crab"]);
    sound()
        .with("/r~1animations~1crab.json", "format_version", Json::Null)
        .has(&["not-in-game animations"]);
    sound()
        .with("/r~1animations~1crab.json/animations", "run", json!({}))
        .has(&["not-in-game run"]);
    sound()
        .with(&format!("{ENTITY}/materials"), "default", "entity_alphatst")
        .has(&["unknown-material entity_alphatst"]);
    sound()
        .with(CLIP, "timeline", json!({"1": "v.a = 1;", "1.5": "v.a = 2;"}))
        .has(&["doubtful-time 1.5"]);

    let (header, module) = ("/r~1manifest.json/header", "/r~1manifest.json/modules/0");
    sound().with(header, "uuid", "mine").has(&["bad-manifest mine"]);
    sound().with(header, "uuid", Json::Null).has(&["bad-manifest {"]);
    sound().with(module, "type", "resource").has(&["bad-manifest resource"]);
    let uuid = "00000000-0000-4000-8000-000000000000";
    sound()
        .with(header, "uuid", uuid)
        .with(module, "uuid", uuid)
        .has(&[&format!("bad-manifest {uuid}")]);
}

#[test]
fn a_binding_must_compile_and_needs_its_version() {
    let bound = |text: &str| AddOn::sound().with(&format!("{MODEL}/bones/0"), "binding", text);
    bound("'head'").has(&[]);
    bound("q.item_slot_to_bone_name(c.item_slto)").has(&["unassigned-variable c.item_slto"]);
    bound("q.item_slot_to_bone_name(c.item_slot").has(&["bad-molang ("]);
    bound("q.item_slot_to_bone(c.item_slot)")
        .has(&["unknown-query q.item_slot_to_bone(c.item_slot)"]);
    bound("'head'")
        .with("/r~1models~1crab.json", "format_version", "1.12.0")
        .has(&["not-in-game 'head'"]);
}

#[test]
fn one_error_hides_no_other_finding_of_its_definition_and_causes_none() {
    let default = &format!("{STATES}/default");
    let lost = AddOn::sound().with(default, "transitions", json!([{"burrow": 1}])).with(
        default,
        "animations",
        json!(["duck"]),
    );
    lost.has(&["unknown-animation duck", "unknown-state burrow", "unreachable-state walking"]);
    let played = Pack::from_files(lost.files()).rig("demo:crab").unwrap();
    assert_eq!(support::codes(played.diagnostics()), ["unknown-state", "unknown-animation"]);
    assert_eq!(played.controllers().len(), 0);

    AddOn::sound()
        .with(default, "transitions", json!([{"walking": "1 + )"}]))
        .has(&["bad-molang )"]);
    AddOn::sound().with(STATES, "walking", 3).has(&["wrong-type 3"]);
    let clip = AddOn::sound().with(CLIP, "loop", 3).with(
        &format!("{CLIP}/bones"),
        "left_calw",
        json!({"scale": 0}),
    );
    clip.has(&["misspelt-bone left_calw", "wrong-type 3"]);
    let entity = AddOn::sound().with(ENTITY, "hide_armor", 3).with(
        ENTITY,
        "render_controllers",
        json!(["controller.render.crb"]),
    );
    entity.has(&["unknown-render-controller controller.render.crb", "wrong-type 3"]);
    let key = AddOn::sound().with(
        &format!("{CLIP}/bones/body"),
        "rotation",
        json!([")", "v.claw_angel", 0]),
    );
    key.has(&["bad-molang )", "unassigned-variable v.claw_angel"]);
    let script = json!(["v.claw_angle = 1;", "v.b = );"]);
    let script = AddOn::sound().with(&format!("{ENTITY}/scripts"), "pre_animation", script);
    script
        .with(&format!("{ENTITY}/scripts"), "initialize", "v.claw_angles = 1;")
        .has(&["bad-molang )"]);
    let claw = &format!("{MODEL}/bones/1");
    AddOn::sound()
        .with(claw, "pivot", 3)
        .with(claw, "parent", "bdy")
        .has(&["unknown-parent-bone bdy", "wrong-type 3"]);
    AddOn::sound()
        .with(DRAWING, "color", 3)
        .with(DRAWING, "geometry", "Geometry.big")
        .has(&["unknown-resource Geometry.big", "wrong-type 3"]);
}

#[test]
fn a_pack_that_changes_a_bases_entity_is_checked_with_it() {
    let base = Pack::from_files(
        AddOn::sound()
            .with(&format!("{ENTITY}/animations"), "lost", "animation.lost")
            .files()
            .with_origin("base"),
    );
    let check = |changed: AddOn, path: &str| {
        let mut files =
            Files::from_iter([(path, changed.files().read(&format!("r/{path}")).unwrap())]);
        files.insert("manifest.json", support::manifest("resources").to_string());
        let found = Checker::new(Pack::builder().base(&base)).check(&files.with_origin("top"));
        assert!(found.iter().all(|each| each.file() == Some(&format!("top/{path}"))), "{found}");
        support::codes(&found)
    };
    let sound = AddOn::sound;
    assert_eq!(check(sound(), "animations/crab.json"), [""; 0]);
    assert_eq!(check(sound(), "textures/crab.png"), [""; 0]);
    assert_eq!(
        check(sound().keyed("v.claw_angel"), "animations/crab.json"),
        ["unassigned-variable"]
    );
    assert_eq!(
        check(
            sound().with(&format!("{CLIP}/bones"), "bdoy", json!({"scale": 2})),
            "animations/crab.json"
        ),
        ["misspelt-bone"]
    );
    assert_eq!(
        check(
            sound().with(DRAWING, "geometry", "Geometry.defualt"),
            "render_controllers/crab.json"
        ),
        ["unknown-resource"]
    );
    assert_eq!(
        check(
            sound().with(&format!("{STATES}/walking"), "animations", json!(["wlak"])),
            "animation_controllers/crab.json"
        ),
        ["unknown-animation"]
    );
    assert_eq!(
        check(sound().with(MODEL, "bones", json!([{"name": "bdoy"}])), "models/crab.json"),
        ["misspelt-bone"]
    );
}

#[cfg(feature = "image")]
#[test]
fn a_broken_picture_for_a_bases_entity_is_reported_at_that_picture() {
    let base = Pack::from_files(AddOn::sound().files().with_origin("base"));
    let cut = Checker::new(Pack::builder().base(&base)).check(&Files::from_iter([
        ("manifest.json", support::manifest("resources").to_string()),
        ("textures/crab.png", "cut".into()),
    ]));
    let said =
        Vec::from_iter(cut.iter().map(|each| (each.code().name(), each.severity(), each.file())));
    assert_eq!(said, [("unusable-texture", Severity::Warning, Some("textures/crab.png"))]);
}
