//! The packs of `data`, each with a scenario and its model-labelled expectations.

use std::fs;
use std::path::Path;

use blockrig::{Command, Frame, Pack, Scenario, Source};
use serde_json::{Value as Json, json};

fn entries<'a>(expected: &'a Json, key: &str) -> impl Iterator<Item = (&'a String, &'a Json)> {
    expected[key].as_object().into_iter().flatten()
}

fn is_close(got: f32, want: &Json) -> bool {
    (f64::from(got) - want.as_f64().unwrap()).abs() <= 1e-4
}

fn check(frame: Frame<'_>, expected: &Json, at: &str) {
    for (controller, state) in entries(expected, "states") {
        assert_eq!(frame.state(controller), state.as_str(), "{at}: {controller}");
    }
    for (name, want) in entries(expected, "variables") {
        let Some(got) = frame.get(&format!("variable.{name}")) else {
            assert!(want.is_null(), "{at}: {name} is unset");
            continue;
        };
        assert!(
            want.as_str()
                .map_or_else(|| is_close(got.to_number(), want), |text| got.as_str() == Some(text)),
            "{at}: {name} is {got}"
        );
    }
    for (name, channels) in entries(expected, "bones") {
        assert_eq!(frame.bone_pose(name).is_none(), channels.is_null(), "{at}: {name}");
        let Some(bone) = frame.bone_pose(name) else { continue };
        for (channel, got) in
            [("rotation", bone.rotation), ("position", bone.position), ("scale", bone.scale)]
        {
            let mut axes = channels[channel].as_array().into_iter().flatten().zip(got.to_array());
            assert!(axes.all(|(want, got)| is_close(got, want)), "{at}: {name} {channel} is {got}");
        }
    }
    if let Some(events) = expected["events"].as_array() {
        assert_eq!(frame.effects().count(), events.len(), "{at}");
        for (effect, want) in frame.effects().zip(events) {
            let mut got = json!({"kind": effect.kind().name(), "effect": effect.name()});
            if want.get("entity_event").is_some() {
                got["entity_event"] = match effect.command() {
                    Some(Command::EntityEvent(name)) => name.into(),
                    _ => Json::Null,
                };
            }
            assert_eq!(&got, want, "{at}");
        }
    }
    if let Some(draws) = expected["draws"].as_array() {
        assert_eq!(frame.draws().count(), draws.len(), "{at}");
    }
}

#[test]
fn controllers_play_as_expected() {
    play_suite("controllers", 23);
}

#[test]
fn motion_is_derived_as_expected() {
    play_suite("motion", 14);
}

#[test]
fn behaviour_entities_play_as_expected() {
    play_suite_in("servers", 9, |pack| pack.server().unwrap());
}

#[test]
fn clients_play_what_a_server_relies_on_as_expected() {
    play_suite("clients_of_servers", 2);
}

fn play_suite(suite: &str, least: usize) {
    play_suite_in(suite, least, |pack| pack);
}

fn play_suite_in(suite: &str, least: usize, side: fn(&Pack) -> &Pack) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(suite);
    let folders: Vec<_> = fs::read_dir(root).unwrap().collect();
    assert!(folders.len() >= least);
    for folder in folders.into_iter().map(|entry| entry.unwrap().path()) {
        let read = |name| fs::read_to_string(folder.join(name)).unwrap();
        let pack = side(&Pack::open(&folder).unwrap()).clone();
        assert!(!pack.diagnostics().has_errors(), "{}", pack.diagnostics());
        let scenario =
            Scenario::parse(&Source::new("scenario.json", read("scenario.json"))).unwrap();
        let mut expectations: Vec<Json> = serde_json::from_str(&read("expect.json")).unwrap();
        let mut run = scenario.start(&pack).unwrap();
        while let Some((number, frame)) = run.next_frame() {
            for expected in expectations.extract_if(.., |expected| expected["frame"] == number) {
                check(frame, &expected, &format!("{}, frame {number}", folder.display()));
            }
        }
        assert!(expectations.is_empty(), "{} ended early", folder.display());
    }
}
