//! Blockbench projects as the entities of a pack. The expectations are model-labelled.

use blockrig::layers::Layer;
use blockrig::{Files, Instance, Pack};
use serde_json::json;

/// One bone, two textures, and a clip `wave` that holds the bone at `angle`.
fn project(angle: f32) -> String {
    let key =
        json!({"channel": "rotation", "time": 0, "data_points": [{"x": 0, "y": 0, "z": angle}]});
    let texture =
        |base64| json!({"name": "skin", "source": format!("data:image/png;base64,{base64}")});
    let project = json!({
        "meta": {"format_version": "5.0", "model_format": "free"},
        "elements": [],
        "outliner": [{"name": "arm", "uuid": "a", "origin": [0, 0, 0], "children": []}],
        "textures": [texture("b25l"), texture("dHdv")],
        "animations": [{"name": "wave", "loop": "loop", "animators": {
            "a": {"name": "arm", "type": "bone", "keyframes": [key]},
        }}],
    });
    project.to_string()
}

fn waving(pack: &Pack, entity: &str) -> Instance {
    let mut instance = pack.rig(entity).unwrap().spawn();
    instance.layers_mut().add([Layer::builder("base").weight(0.5).build().unwrap()]).unwrap();
    instance.layers_mut().layer_mut("base").unwrap().play("wave").unwrap();
    instance
}

fn angle(instance: &mut Instance) -> f32 {
    instance.update(0.05).unwrap().bone_pose("arm").unwrap().rotation.z
}

#[test]
fn each_project_is_an_entity_with_its_own_clips_and_textures() {
    let files = [("Crab.bbmodel", project(10.0)), ("sea/eel.v2.bbmodel", project(30.0))];
    let pack = Pack::from_files(Files::from_iter(files));
    assert!(pack.diagnostics().is_empty(), "{}", pack.diagnostics());
    let (mut crab, mut eel) = (waving(&pack, "crab"), waving(&pack, "eel.v2"));
    assert_eq!([angle(&mut crab), angle(&mut eel)], [5.0, 15.0]);

    let draw = crab.frame().draws().next().unwrap();
    let file = |slot| Some(pack.texture_file(draw.textures_in(slot).next()?)?.into_owned());
    assert_eq!(draw.texture_slot_count(), 2);
    assert_eq!([0, 1, 2].map(file), [Some(b"one".to_vec()), Some(b"two".to_vec()), None]);
}

#[test]
fn a_broken_project_costs_only_itself() {
    let files = [("bad.bbmodel", "{\n\"meta\": ".to_owned()), ("good.bbmodel", project(0.0))];
    let pack = Pack::from_files(Files::from_iter(files));
    let errors: Vec<_> = pack.diagnostics().errors().map(|error| error.file()).collect();
    assert_eq!(errors, [Some("bad.bbmodel")]);
    assert!(pack.rig("good").is_ok_and(|rig| rig.diagnostics().is_empty()));
    assert_eq!(pack.rig("Bad").unwrap_err().code().name(), "bad-json");
}

#[test]
fn a_rig_has_the_findings_of_its_own_project() {
    let flawed = project(7.0).replace("7.0", r#""math.sinn(1)""#);
    let files =
        [("a/x.bbmodel", project(0.0)), ("b/x.bbmodel", project(0.0)), ("y.bbmodel", flawed)];
    let pack = Pack::from_files(Files::from_iter(files));
    let codes = |name| {
        Vec::from_iter(pack.rig(name).unwrap().diagnostics().iter().map(|it| it.code().name()))
    };
    assert_eq!([codes("x"), codes("y")], [["duplicate-definition"], ["bad-molang"]]);
    assert_eq!(pack.diagnostics().len(), 2);
}

#[test]
fn beside_exported_files_a_project_is_only_their_source() {
    let mut files = blockrig::demo::files();
    files.insert("triceratops.bbmodel", "not even JSON");
    let pack = Pack::from_files(files);
    assert_eq!((pack.entities().len(), pack.diagnostics().has_errors()), (1, false));
}

#[test]
fn layers_play_on_after_a_switch_of_rig() {
    let load = |text| Pack::from_files(Files::from_iter([("crab.bbmodel", text)]));
    let mut crab = waving(&load(project(10.0)), "crab");
    assert_eq!(angle(&mut crab), 5.0);

    assert!(crab.switch_rig(&load(project(50.0)).rig("crab").unwrap()).is_empty());
    assert_eq!(angle(&mut crab), 25.0);

    let renamed = load(project(50.0).replace("wave", "waves")).rig("crab").unwrap();
    let missing = crab.switch_rig(&renamed).to_string();
    assert!(missing.contains("`wave`") && missing.contains("`waves`"), "{missing}");
    assert_eq!(angle(&mut crab), 0.0);
}

/// A project whose controller plays its second `wave` while the entity moves, through another.
fn controlled(angle: f32) -> String {
    let mut file: serde_json::Value = serde_json::from_str(&project(angle)).unwrap();
    let mut second = file["animations"][0].clone();
    second["uuid"] = "w".into();
    file["animations"] = json!([{"name": "wave"}, second]);
    let transitions =
        json!([{"target": "2", "condition": "q.is_moving"}, {"target": "", "condition": ""}]);
    file["animation_controllers"] = json!([
        {"name": "main", "initial_state": "1", "states": [
            {"uuid": "2", "name": "go", "animations": [{"key": "x", "animation": "i", "blend_value": "0.5"}],
                "sounds": [{"effect": "step"}]},
            {"uuid": "1", "name": "rest", "transitions": transitions},
        ]},
        {"uuid": "i", "name": "inner", "states": [{"name": "only", "animations": [{"key": "wave", "animation": "w"}]}]},
        {"name": "new", "states": []},
    ]);
    file.to_string()
}

#[test]
fn a_projects_controllers_play_its_own_clips() {
    let files = [("crab.bbmodel", controlled(10.0)), ("eel.bbmodel", controlled(30.0))];
    let pack = Pack::from_files(Files::from_iter(files));
    for (entity, expected) in [("crab", 5.0), ("eel", 15.0)] {
        let rig = pack.rig(entity).unwrap();
        let codes = Vec::from_iter(rig.diagnostics().iter().map(|each| each.code().name()));
        assert_eq!(codes, ["renamed-clip"]);
        let mut instance = rig.spawn();
        assert_eq!(angle(&mut instance), 0.0);
        instance.set(blockrig::query::IS_MOVING, true).unwrap();
        assert_eq!(angle(&mut instance), expected);
    }
}
