//! Commands, and their formats.

use blockrig::Easing;
use blockrig::layers::Command;
use blockrig::layers::PlayMode::{self, AsAuthored, HoldOnLastFrame, Loop, PlayOnce};

use super::*;

/// Servers and clients of different versions must agree, so this file never changes.
const SAMPLE: &str = include_str!("../data/layer_command.v1.json");
const SEQUENCE: [(&str, PlayMode); 3] =
    [("spin", PlayOnce), ("rise", AsAuthored), ("rise", HoldOnLastFrame)];

fn sample() -> Command {
    serde_json::from_str(SAMPLE).unwrap()
}

#[test]
fn the_sample_is_what_the_builder_writes() {
    let built = Command::new()
        .set_speed("base", 2.0)
        .set_transition_length("base", 4.0)
        .set_easing("base", Easing::named("easeinquad").as_ref())
        .play_sequence("base", &SEQUENCE)
        .set_easing("top", None)
        .play_sequence("top", &[("rise", Loop)])
        .set_weight("top", 0.25)
        .fade_weight("top", 0.75, 10.0)
        .stop("old");
    assert_eq!(built, sample());
    assert_eq!(json!(built), serde_json::from_str::<Json>(SAMPLE).unwrap());
}

#[test]
fn applying_the_sample_equals_making_the_calls() -> Result<(), Diagnostic> {
    let stepping = top().easing(Easing::named("step").unwrap());
    let mut sent = spawn(&rig(), [(base(), "20"), (stepping, "10"), (Layer::builder("old"), "80")]);
    expect(&mut sent, &[80.0]);
    let mut called = sent.clone();
    assert!(sent.layers_mut().apply(&sample()).is_empty());

    let base = layer(&mut called, "base");
    base.set_speed(2.0)?;
    base.set_transition_length(4.0)?;
    base.set_easing(Easing::named("easeInQuad"));
    base.play_sequence(&SEQUENCE)?;
    let top = layer(&mut called, "top");
    top.set_easing(None);
    top.play_sequence(&[("rise", Loop)])?;
    top.set_weight(0.25);
    top.fade_weight(0.75, 10.0)?;
    layer(&mut called, "old").stop();

    expect(&mut sent.clone(), &[15.0, 31.0]);
    for _ in 0..30 {
        assert_eq!(sent.update(TICK)?.matrices(), called.update(TICK)?.matrices());
    }
    Ok(())
}

#[test]
fn a_binary_format_carries_it_in_bytes_that_stay() {
    let bytes = postcard::to_allocvec(&sample()).unwrap();
    assert_eq!(postcard::from_bytes::<Command>(&bytes).unwrap(), sample());
    let short = Command::new().play("a", "b").stop("a");
    assert_eq!(postcard::to_allocvec(&short).unwrap(), b"\0\x02\x01a\x02\x01\x01b\0\x01a\x03");
}

#[test]
fn what_fails_is_skipped_and_the_rest_is_done() {
    let command: Command = serde_json::from_value(json!({"v1": [
        {"layer": "nobody", "action": "stop"},
        {"layer": "base", "action": {"play": [{"clip": "nothing"}]}},
        {"layer": "base", "action": {"set_speed": -1}},
        {"layer": "base", "action": {"set_easing": "bezier"}},
        {"layer": "base", "action": {"play": [{"clip": "spin"}]}},
        {"layer": "base", "action": {"set_weight": 9}},
    ]}))
    .unwrap();
    let mut mob = spawn(&rig(), [(base().weight(0.5), "20")]);
    assert_eq!(
        support::codes(&mob.layers_mut().apply(&command)),
        ["unknown-layer", "unknown-layer-clip", "bad-layer-number", "unknown-interpolation"]
    );
    expect(&mut mob, &[100.0, 110.0]);
}
