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
        (state(json!({"transitions": [{"default": 1, "b": 1}]})), "bad-transition"),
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
