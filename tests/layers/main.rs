//! Layers, through the facade. The expectations are model-labelled.

mod blending;
mod commands;
mod crowds;
mod playing;
#[path = "../support/mod.rs"]
mod support;

use blockrig::layers::{Layer, LayerBuilder};
use blockrig::{Clip, Diagnostic, Instance, Pack, Rig, Source};
use serde_json::{Value as Json, json};

const TICK: f32 = 0.05;

/// A bare rig of `support`'s geometry, with a file of clips.
fn rig_of(file: Json) -> Rig {
    let geometry = Pack::from_files(support::files(json!({}), &[])).geometry("geometry.x").unwrap();
    let clips = Clip::parse_all(&Source::new("clips.json", file.to_string())).unwrap();
    Rig::builder(&geometry).clips(clips.values()).build().unwrap()
}

/// `10`, `20` and `80` turn every bone so far. `rise` turns the arm from 0 to 40 in four ticks, once,
/// and `spin` loops from 100 to 140.
fn rig() -> Rig {
    let still = |x: f32| {
        let turn = json!({"rotation": [x, 0, 0]});
        json!({"loop": true, "bones": {"body": turn, "head": turn, "arm": turn}})
    };
    let ramp = |x: f32| json!({"arm": {"rotation": {"0": [x, 0, 0], "0.2": [x + 40.0, 0, 0]}}});
    rig_of(json!({"animations": {
        "10": still(10.0),
        "20": still(20.0),
        "80": still(80.0),
        "rise": {"bones": ramp(0.0)},
        "spin": {"loop": true, "bones": ramp(100.0)},
    }}))
}

/// An instance whose layers each play a clip.
fn spawn<const N: usize>(rig: &Rig, layers: [(LayerBuilder, &str); N]) -> Instance {
    let mut mob = rig.spawn();
    for (position, (layer, clip)) in layers.into_iter().enumerate() {
        mob.layers_mut().add([layer.build().unwrap()]).unwrap();
        let name = mob.layers_mut().layers()[position].name().to_owned();
        mob.layers_mut().layer_mut(&name).unwrap().play(clip).unwrap();
    }
    mob
}

fn base() -> LayerBuilder {
    Layer::builder("base")
}

fn top() -> LayerBuilder {
    Layer::builder("top")
}

fn layer<'a>(mob: &'a mut Instance, name: &str) -> &'a mut Layer {
    mob.layers_mut().layer_mut(name).unwrap()
}

/// The arm's turn about X in each of the next updates, within 0.001.
#[track_caller]
fn expect_at(dt: f32, mob: &mut Instance, expected: &[f32]) {
    let turn = |_| mob.update(dt).unwrap().bone_pose("arm").unwrap().rotation.x;
    let turns: Vec<_> = expected.iter().map(turn).collect();
    let agree = turns.iter().zip(expected).all(|(turn, expected)| (turn - expected).abs() < 1e-3);
    assert!(agree, "{turns:?} is not {expected:?}");
}

#[track_caller]
fn expect(mob: &mut Instance, expected: &[f32]) {
    expect_at(TICK, mob, expected);
}

#[track_caller]
fn refusal<T>(result: Result<T, Diagnostic>) -> &'static str {
    result.err().expect("it should fail").code().name()
}
