//! The target whose input is a snapshot.

use std::sync::LazyLock;

use blockrig::attachments::Conditions;
use blockrig::{Files, Mount, Pack, Rig, Snapshot};

use crate::lanes::play;
use crate::packs::split;
use crate::{ok, print};

/// The entity that the stored fixtures were saved from, so that their names resolve.
static PACK: LazyLock<Pack> = LazyLock::new(|| {
    Pack::from_files(Files::from_iter(split(include_bytes!("../../tests/data/snapshot.pack"))))
});

/// A rig keeps the names that snapshots bring, so each input gets its own.
fn rig() -> Rig {
    let mut conditions = Conditions::new();
    conditions.register_flag("game:wet");
    conditions.register_flag("game:biome");
    let tail = PACK.attachment("test:tail", &conditions).unwrap();
    let builder = PACK.rig_builder("test:mob").unwrap();
    let builder = builder.clips([PACK.clip("animation.jitter").unwrap()]);
    builder.wear(&tail, [Mount::on("body"), Mount::on("head")]).build().unwrap()
}

/// The checksum would stop nearly every change, so an input may also be what lies under it.
fn compressed(data: &[u8]) -> Vec<u8> {
    postcard::to_allocvec(&(0_u8, miniz_oxide::deflate::compress_to_vec_zlib(data, 0))).unwrap()
}

/// A snapshot in JSON or postcard: it is restored, saved and read again, and played.
pub fn snapshot(data: &[u8]) {
    let read = serde_json::from_slice(data).ok().or_else(|| ok(Snapshot::from_bytes(data)));
    let read = read.or_else(|| ok(Snapshot::from_bytes(&compressed(data))));
    let Some(snapshot) = read else { return };
    let mut mob = rig().spawn();
    print(mob.restore(&snapshot).iter());
    play(&mob, |_, alone, _| {
        drop(Snapshot::from_bytes(&alone.save().to_bytes().unwrap()).unwrap())
    });
}
