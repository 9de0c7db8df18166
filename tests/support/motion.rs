//! Entities that play some clips, and how far that turns their bones.

use blockrig::{Checker, Diagnostics, Files, Instance, Pack};
use serde_json::{Value as Json, json};

use super::{clips, files};

/// Entity `test:x`, which plays the clip `a`. The clip may be text, where the order of keys matters.
pub fn playing(clip: impl ToString) -> Files {
    let description = json!({
        "scripts": {"animate": ["a"]},
        "sound_effects": {"a": "a", "b": "b", "c": "c"},
    });
    let mut files = files(description, &[]);
    let file = format!(r#"{{"animations": {{"a": {}}}}}"#, clip.to_string());
    files.insert(clips(Json::Null).0, file);
    files
}

/// A clip whose one channel is the arm's rotation.
pub fn turning(channel: Json) -> Json {
    json!({"bones": {"arm": {"rotation": channel}}})
}

/// An instance of `test:x` that has had its first update, so that its clocks read 0.
pub fn started(files: Files) -> Instance {
    let mut mob = Pack::from_files(files).rig("test:x").unwrap().spawn();
    mob.update(0.0).unwrap();
    mob
}

/// The arm's angle about x after an update, to three decimals.
pub fn arm_after(mob: &mut Instance, dt: f32) -> f32 {
    (mob.update(dt).unwrap().bone_pose("arm").unwrap().rotation.x * 1000.0).round() / 1000.0
}

/// The effects of an update.
pub fn effects_after(mob: &mut Instance, dt: f32) -> Vec<String> {
    mob.update(dt).unwrap().effects().map(|effect| effect.name().into()).collect()
}

/// What the checker finds, once the texture has an image.
pub fn diagnostics(files: &Files) -> Diagnostics {
    let mut files = files.clone();
    files.insert("textures/x.png", super::PIXEL);
    Checker::default().check(&files)
}
