//! The two formats, and what is said of faulty files.

use bedrock_anim::internal::{Defined, Reader};
use bedrock_controller::{Controller, Runner, State};
use bedrock_json::{Diagnostics, Document, NameMap, Source};
use molang::Environment;
use serde_json::{Value, json};

use crate::Entity;

fn read(file: impl ToString, namespace: Option<&str>) -> (NameMap<Controller>, Diagnostics) {
    let source = Source::new("controllers/rex.controller.json", file.to_string());
    let (document, mut said) = (Document::parse(&source).unwrap(), Diagnostics::new());
    let all = Controller::read_all(
        document.root(),
        namespace,
        &mut Reader::new(&Environment::new(), &mut said),
    );
    (Defined::loaded(all), said)
}

fn codes(said: &Diagnostics) -> Vec<&str> {
    said.iter().map(|found| found.code().name()).collect()
}

/// Reads a controller beside a sound one, which must load whatever becomes of it.
fn beside_another(controller: &Value) -> (bool, Diagnostics) {
    let both = json!({"a": controller, "sound": {"states": {"default": {}}}});
    let (all, said) = read(json!({"animation_controllers": both}), None);
    assert!(all.contains("sound") && said.iter().all(|found| found.definition() == Some("a")));
    (all.contains("a"), said)
}

#[test]
fn an_error_drops_only_its_controller() {
    let state = |fields: Value| json!({"states": {"default": fields}});
    for (controller, code) in [
        (json!({"initial_state": "b", "states": {"default": {}}}), "unknown-state"),
        (json!({"states": {"a": {}, "b": {}}}), "unknown-state"),
        (json!({"states": {}}), "unknown-state"),
        (state(json!({"transitions": [{"b": 1}]})), "unknown-state"),
        (state(json!({"transitions": [{}]})), "bad-transition"),
        (state(json!({"transitions": [{"default": 1, "Default": 1}]})), "bad-transition"),
        (state(json!({"blend_transition": {"soon": 1}})), "bad-curve"),
        (state(json!({"variables": {"a": {"input": 1, "remap_curve": {"x": 1}}}})), "bad-curve"),
        (state(json!({"on_exit": ["v.a = ("]})), "bad-molang"),
        (state(json!({"animations": [{"ten": "1 +"}]})), "bad-molang"),
    ] {
        let (loads, said) = beside_another(&controller);
        assert_eq!((loads, codes(&said)), (false, vec![code]), "{controller}");
    }
}

#[test]
fn every_error_of_a_state_is_reported() {
    let fields = json!({"animations": [1], "blend_transition": "1", "blend_via_shortest_path": 2,
        "on_entry": 1, "transitions": {}, "variables": []});
    let (loads, said) = beside_another(&json!({"states": {"default": fields}}));
    assert_eq!((loads, said.errors().count()), (false, 6), "{said:?}");
}

#[test]
fn an_unknown_target_is_placed_and_corrected() {
    let file = "{\"animation_controllers\": {\"move\": {\"states\": {\"walk\": {},\n\"default\": {\"transitions\": [{\"wakl\": 1}]}}}}}";
    let error = Controller::parse_all(&Source::new("rex.json", file)).unwrap_err();
    assert_eq!((error.file(), error.line(), error.column()), (Some("rex.json"), Some(2), Some(30)));
    assert_eq!((error.definition(), error.message()), (Some("move"), "there is no state `wakl`"));
    assert_eq!(error.hint(), Some("did you mean `walk`?"));
}

#[test]
fn warnings_keep_the_controller() {
    for (controller, code) in [
        (json!({"states": {"only": {}}}), "implied-initial-state"),
        (json!({"states": {"default": {"transition": []}}}), "unknown-field"),
    ] {
        let (loads, said) = beside_another(&controller);
        assert_eq!((loads, codes(&said)), (true, vec![code]), "{controller}");
    }
    let entity = Entity::new(json!({"default": {"animations": ["unknown"]}}));
    assert_eq!(codes(entity.0.diagnostics()), ["unknown-animation"]);
    assert_eq!(entity.0.diagnostics().iter().next().unwrap().definition(), Some("main"));
}

#[test]
fn version_1_is_one_controller_that_starts_idle_and_fades() {
    let states = json!({"cut": {"blend_transition": 0}, "default": {}, "idle": {}});
    for (file, namespace, name) in [
        (json!({"format_version": 1, "states": states}), Some("dino"), "dino:rex"),
        (json!({"states": states}), None, "rex"),
    ] {
        let (all, said) = read(file, namespace);
        let rex = all.get(name).unwrap();
        assert!(said.is_empty());
        assert_eq!(Runner::builder(rex).build().unwrap().current_state().name(), "idle");
        assert_eq!(Vec::from_iter(rex.states().iter().map(State::fade_duration)), [0.0, 0.2, 0.2]);
    }
    let (all, said) = read(json!({"format_version": 2, "states": states}), None);
    assert_eq!((all.len(), codes(&said)), (0, vec!["bad-format-version"]));
}

#[test]
fn a_projects_controller_plays_its_clips_by_uuid_and_fades_by_fractions() {
    let key = json!({"channel": "position", "time": 0, "y": 8});
    let state = |uuid: &str, target: &str| json!({"uuid": uuid, "name": uuid, "transitions": [{"target": target, "condition": "v.n"}]});
    let mut up = state("up", "down");
    up["animations"] = json!([{"key": "other", "animation": "u", "blend_value": "half"}]);
    up["on_entry"] = "v.n = 0\n/say up".into();
    up["blend_transition"] = 2.into();
    up["blend_transition_curve"] = json!({"0": 1, "0.25": 0.25, "1": 0});
    let project = json!({"meta": {"format_version": "5.0"}, "animation_variable_placeholders": "half = 0.5",
    "animations": [{"uuid": "u", "name": "rise", "loop": "loop", "animators": {"arm": [key]}}],
    "animation_controllers": [
        {"name": "main", "initial_state": "up", "states": [{"uuid": "down", "name": "down"}, up]},
        {"name": "lost", "states": [state("a", "gone")]},
    ]});
    let (all, said) = read(&project, None);
    assert_eq!((Vec::from_iter(all.names()), codes(&said)), (vec!["main"], vec!["unknown-state"]));

    let project = bedrock_anim::Project::parse(&Source::new("p", project.to_string())).unwrap();
    let mut runner =
        Runner::builder(all.get("main").unwrap()).clips(project.clips().values()).build().unwrap();
    let height = |runner: &mut Runner, dt: f32| runner.update(dt).bone("arm").unwrap().position.y;
    assert_eq!(height(&mut runner, 0.0), 4.0);
    runner.molang_mut().set("v.n", 1.0).unwrap();
    assert_eq!([0.0, 0.5, 1.5].map(|dt| height(&mut runner, dt)), [4.0, 1.0, 0.0]);
}
