//! A damaged snapshot is an error or a finding, and the entity plays on.

use blockrig::glam::Affine3;
use blockrig::{Diagnostics, Snapshot};
use serde_json::{Value as Json, json};

use crate::changed::messages;
use crate::cuts::through_bytes;
use crate::stored::{BYTES, JSON};
use crate::world::World;

/// Restores it, and plays until every fade and emitter has ended.
fn play(world: &World, snapshot: &Snapshot) -> Diagnostics {
    let mut mob = world.rig.spawn();
    let losses = mob.restore(snapshot);
    for dt in [0.05, 3.0, 0.05] {
        let frame = mob.update(dt).unwrap();
        assert!(frame.drawables().flat_map(|own| own.matrices()).all(Affine3::is_finite));
        assert!(frame.time().is_finite() && frame.body_yaw().is_none_or(f32::is_finite));
        mob.set_named("q.is_sneaking", 0.0).unwrap();
    }
    through_bytes(&mob.save());
    losses
}

/// The pointer of each number, text and flag.
fn leaves(json: &Json, path: String, all: &mut Vec<String>) {
    match json {
        Json::Array(items) => {
            items.iter().zip(0..).for_each(|(own, at)| leaves(own, format!("{path}/{at}"), all));
        }
        Json::Object(members) => {
            members.iter().for_each(|(key, own)| leaves(own, format!("{path}/{key}"), all));
        }
        _ => all.push(path),
    }
}

#[test]
fn any_one_value_may_be_wrong() {
    let (world, mut all) = (World::new(), Vec::new());
    let mut json: Json = serde_json::from_str(JSON).unwrap();
    leaves(&json, String::new(), &mut all);
    let numbers = [json!(u32::MAX), json!(-3e38), json!("nan:7fc00000"), json!(3e38), json!(0)];
    let texts = ["2e46", "NaN", "-1", "1e308", ""];
    let mut opened = 0;
    for (index, pointer) in all.iter().enumerate() {
        let value = json.pointer_mut(pointer).unwrap();
        let wrong = match &*value {
            Json::Bool(flag) => json!(!flag),
            Json::String(_) => json!(texts[index % texts.len()]),
            _ => numbers[index % numbers.len()].clone(),
        };
        let right = std::mem::replace(value, wrong);
        if let Ok(snapshot) = serde::Deserialize::deserialize(&json) {
            play(&world, &snapshot);
            opened += 1;
        }
        *json.pointer_mut(pointer).unwrap() = right;
    }
    assert!(opened > all.len() / 3, "{opened} of {}", all.len());
}

#[test]
fn bytes_that_are_cut_short_or_go_on_are_an_error() {
    for length in (0..BYTES.len()).step_by(7) {
        let error = Snapshot::from_bytes(&BYTES[..length]).unwrap_err();
        assert!(error.message().starts_with("the snapshot is damaged"), "{error}");
    }
    let error = Snapshot::from_bytes(&[BYTES, &[0; 2]].concat()).unwrap_err();
    assert_eq!(error.message(), "the snapshot is damaged: 2 bytes follow its end");
}

#[test]
fn a_changed_byte_is_an_error() {
    for place in 0..BYTES.len() {
        let mut bytes = BYTES.to_vec();
        bytes[place] = !bytes[place];
        let error = Snapshot::from_bytes(&bytes).unwrap_err();
        assert_eq!(error.code().name(), "bad-snapshot", "{place}: {error}");
    }
}

#[test]
fn a_few_bytes_cannot_ask_for_much_memory() {
    let compressed = miniz_oxide::deflate::compress_to_vec_zlib(&vec![0; 17 << 20], 1);
    let bytes = postcard::to_allocvec(&(0_u8, compressed)).unwrap();
    assert_eq!(Snapshot::from_bytes(&bytes).unwrap_err().code().name(), "limit");
}

fn with(pointer: &str, change: impl FnOnce(&Json) -> Json) -> Result<Snapshot, serde_json::Error> {
    let mut json: Json = serde_json::from_str(JSON).unwrap();
    let value = json.pointer_mut(pointer).unwrap_or_else(|| panic!("{pointer}"));
    *value = change(value);
    serde_json::from_value(json)
}

const MAIN: &str = "/v1/playback/entries/lists/0/controllers/0/1";

#[test]
fn what_no_entity_could_have_saved_is_refused() {
    let repeated = |count| move |list: &Json| json!(vec![list[0].clone(); count]);
    for (read, expected) in [
        (with("/v1/playback/clocks/age", |_| json!("inf")), "a time that is finite"),
        (with("/v1/playback/clocks/age", |_| json!("-1")), "a time that is finite"),
        (with("/v1/playback/driven_time", |_| json!("inf")), "a finite one"),
        (with("/v1/overlay/layers/layers", repeated(257)), "at most 256 items"),
        (with("/v1/overlay/runtime_animations/0/states", repeated(33)), "at most 32 items"),
        (with("/v1/playback/molang/v1/texts", |_| json!([])), "a text that is missing"),
    ] {
        let error = read.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn what_is_out_of_range_is_a_finding() {
    let world = World::new();
    let twice = |list: &Json| json!([list[0], list[0]]);
    for (read, expected) in [
        (
            with(&format!("{MAIN}/emitters/count"), |_| json!(u32::MAX)),
            "4294967295 emitters will not be listed as ended",
        ),
        (
            with(&format!("{MAIN}/current/entries"), |_| json!(0)),
            "the saved list of entries 0 is missing",
        ),
        (
            with("/v1/overlay/runtime_animations/0/current", |_| json!("x")),
            "the runtime controller `__runtime_controller` has no state `x`",
        ),
        (
            with("/v1/overlay/runtime_animations", twice),
            "1 runtime controllers are repeats or too many",
        ),
        (with("/v1/overlay/layers/layers", twice), "there is already a layer `aim`"),
        (
            with("/v1/overlay/equipment/items", twice),
            "`test:wand` cannot be put in the slot `main_hand`",
        ),
        (
            with("/v1/motion/path/phase", |_| json!("1e300")),
            "the saved motion's `phase` is out of range",
        ),
    ] {
        assert_eq!(messages(&play(&world, &read.unwrap())), [expected]);
    }
}

#[test]
fn emitters_whose_numbers_start_again_all_end() {
    let snapshot = with(&format!("{MAIN}/emitters/after"), |_| json!(u32::MAX - 1)).unwrap();
    let mut mob = World::new().rig.spawn();
    assert!(mob.restore(&snapshot).is_empty());
    assert!(mob.restore(&through_bytes(&mob.save())).is_empty());
    mob.set_named("q.is_sneaking", 0.0).unwrap();
    let frame = mob.update(3.0).unwrap();
    let ended = Vec::from_iter(frame.stopped_emitters().map(|emitter| emitter.get()));
    assert!(ended.contains(&u32::MAX) && ended.contains(&1), "{ended:?}");
}
