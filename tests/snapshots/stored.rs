//! Version 1 of the stored format. Its fixtures, and their pack, never change.

use blockrig::attachments::{BearerState, Mood, Stock, TintSource};
use blockrig::molang::Value;
use blockrig::{EquipmentSlot, Snapshot};
use serde_json::Value as Json;

use crate::support::codes;
use crate::world::World;

pub const JSON: &str = include_str!("../data/snapshot.v1.json");
pub const BYTES: &[u8] = include_bytes!("../data/snapshot.v1.postcard");

#[test]
fn both_encodings_of_version_1_hold_the_same() {
    let from_json: Snapshot = serde_json::from_str(JSON).unwrap();
    let written = from_json.to_bytes().unwrap();
    assert_eq!(postcard::to_allocvec(&from_json).unwrap(), written);
    for bytes in [BYTES, &written] {
        let read: Snapshot = postcard::from_bytes(bytes).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), JSON.trim_end());
    }
}

#[test]
fn version_1_is_restored_whole() {
    let world = World::new();
    let mut mob = world.rig.spawn();
    let losses = mob.restore(&Snapshot::from_bytes(BYTES).unwrap());
    assert!(losses.is_empty(), "{losses}");
    let bearer = mob.bearer_mut();
    assert!(bearer.flag(world.is_wet) && bearer.text(world.biome) == Some("taiga"));
    assert!(!bearer.is_in(BearerState::Sleeping) && bearer.mood().unwrap().0 == Mood::Happy);
    assert_eq!(bearer.stock(Stock::Biome.of("taiga")), Some(1.0));
    assert_eq!(bearer.tint(TintSource::Hair), Some([9, 8, 7]));

    let frame = mob.update(0.05).unwrap();
    assert_eq!((frame.time(), frame.get("v.count")), (0.7, Some(15.0.into())));
    assert_eq!(frame.get("v.name"), Some("Rex".into()));
    assert_eq!(frame.get("v.spot.tag"), Some("here".into()));
    assert_eq!(frame.get("q.action"), Some("roar".into()));
    assert!(matches!(frame.get("c.list"), Some(Value::Array(items)) if items.len() == 3));
    assert_eq!(frame.property(world.rig.property("test:coat").unwrap()), Some("spotted".into()));
    assert_eq!(frame.state("controller.animation.main"), Some("busy"));
    assert!(frame.runtime_states().eq([("__runtime_controller", "animation.jitter")]));
    assert_eq!(frame.geometry().unwrap().identifier(), "geometry.tall");
    assert_eq!(frame.motion().unwrap().position()[1], 64.1);
    assert_eq!(frame.attachable(EquipmentSlot::OffHand).unwrap().time(), 0.7);
    assert_eq!(frame.attachable(EquipmentSlot::MainHand).unwrap().dyes().first, [1, 2, 3, 4]);
    let layers = frame.layers().unwrap().layers().iter();
    let clips = Vec::from_iter(layers.map(|layer| layer.clip().map(|clip| clip.name())));
    assert_eq!(clips, [Some("animation.wave"), None, Some("animation.jitter")]);
}

#[test]
fn a_later_version_is_refused_by_its_number() {
    let error = Snapshot::from_bytes(&[&[1], &BYTES[1..]].concat()).unwrap_err();
    assert_eq!(error.message(), "the snapshot is of version 2, and this release reads 1");
    assert_eq!(codes(&[error].into_iter().collect()), ["bad-snapshot"]);

    let error = serde_json::from_str::<Snapshot>(&JSON.replacen("v1", "v2", 1)).unwrap_err();
    assert!(error.to_string().starts_with("unknown variant `v2`, expected `v1`"), "{error}");
}

#[test]
fn json_may_have_its_keys_in_any_order() {
    let sorted = serde_json::from_str::<Json>(JSON).unwrap();
    let read: Snapshot = serde_json::from_value(sorted).unwrap();
    assert_eq!(serde_json::to_string(&read).unwrap(), JSON.trim_end());
}
