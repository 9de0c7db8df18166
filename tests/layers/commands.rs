//! Commands, and their formats.

use blockrig::layers::PlayMode::{
    self, AsAuthored, FreezeOnFrame, HoldOnLastFrame, Loop, PingPong, PlayOnce, RepeatXTimes,
};
use blockrig::layers::{Command, LayerChoice, StageMode};
use blockrig::{Crowd, Easing};

use super::*;

/// Servers and clients of different versions must agree, so these files never change.
const SAMPLE: &str = include_str!("../data/layer_command.v1.json");
const SAMPLE_BYTES: &[u8] = include_bytes!("../data/layer_command.v1.postcard");
const NEWEST: &str = include_str!("../data/layer_command.v2.json");
const NEWEST_BYTES: &[u8] = include_bytes!("../data/layer_command.v2.postcard");
const SEQUENCE: [(&str, PlayMode); 3] =
    [("spin", PlayOnce), ("rise", AsAuthored), ("rise", HoldOnLastFrame)];

fn sample() -> Command {
    serde_json::from_str(SAMPLE).unwrap()
}

#[test]
fn version_1_opens_as_what_the_builder_makes() {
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
    assert_eq!(built, postcard::from_bytes(SAMPLE_BYTES).unwrap());
    assert_eq!(json!(sample())["v2"][8], json!({"layer": "old", "action": "stop"}));
}

fn stages() -> [(&'static str, StageMode); 4] {
    [
        ("spin", PlayOnce.forwards()),
        ("rise", AsAuthored.into()),
        ("rise", RepeatXTimes.reversed()),
        ("spin", PingPong.into()),
    ]
}

#[test]
fn version_2_is_what_the_builder_writes() {
    let built = Command::new()
        .set_speed(LayerChoice::All, 2.0)
        .set_transition_length(&String::from("base"), 4.0)
        .set_easing("base", Easing::named("easeinquad").as_ref())
        .set_start_offset("base", 0.5)
        .set_repeat_count("base", 3)
        .set_reverse("base", true)
        .play_sequence("base", &stages())
        .set_easing("top", None)
        .set_freeze_tick("top", 3.0)
        .play_sequence("top", &[("rise", FreezeOnFrame)])
        .set_weight("top", 0.25)
        .fade_weight("top", 0.75, 10.0)
        .play_sequence("old", &[("rise", Loop)])
        .play_sequence("old", &[("rise", HoldOnLastFrame)])
        .stop("old");
    assert_eq!(json!(built), serde_json::from_str::<Json>(NEWEST).unwrap());
    assert_eq!(built, serde_json::from_str(NEWEST).unwrap());
    assert_eq!(postcard::to_allocvec(&built).unwrap(), NEWEST_BYTES);
    assert_eq!(built, postcard::from_bytes(NEWEST_BYTES).unwrap());
}

#[test]
fn version_2_makes_the_calls_on_a_member_and_then_allocates_nothing() -> Result<(), Diagnostic> {
    let (rig, mut crowd) = (rig(), Crowd::new());
    let layers = || [base(), top(), Layer::builder("old")].map(|layer| layer.build().unwrap());
    let [_, sent] = [(); 2].map(|()| crowd.spawn(&rig));
    let mut member = crowd.member_mut(sent)?;
    member.layers_mut().add(layers())?;
    assert!(member.layers_mut().apply(&serde_json::from_str(NEWEST).unwrap()).is_empty());
    assert!(member.layers_mut().layers().iter().all(|layer| layer.speed() == 2.0));

    let mut called = rig.spawn();
    let base = base().transition_length(4.0).easing(Easing::named("easeInQuad").unwrap());
    let base = base.speed(2.0).start_offset(0.5).repeat_count(3).reverse(true);
    called
        .layers_mut()
        .add([base.build()?, top().speed(2.0).freeze_tick(3.0).weight(0.25).build()?])?;
    layer(&mut called, "base").play_sequence(&stages())?;
    layer(&mut called, "top").play_sequence(&[("rise", FreezeOnFrame)])?;
    layer(&mut called, "top").fade_weight(0.75, 10.0)?;
    for _ in 0..30 {
        crowd.update(TICK)?;
        assert_eq!(crowd.frame(sent)?.matrices(), called.update(TICK)?.matrices());
    }
    let used = allocation_counter::measure(|| (0..9).for_each(|_| _ = called.update(TICK)));
    assert_eq!(used.count_total, 0);
    Ok(())
}

#[test]
fn a_call_for_all_layers_fails_for_each_by_itself() {
    let mut mob = spawn(&rig(), [(base(), "20"), (top(), "10")]);
    let failed = mob.layers_mut().apply(&Command::new().set_freeze_tick(LayerChoice::All, -1.0));
    assert_eq!(
        Vec::from_iter(failed.iter().map(|each| each.definition())),
        [Some("base"), Some("top")]
    );
}

#[test]
fn each_version_reads_only_its_own() {
    let ping_pong = json!({"play": [{"clip": "spin", "mode": "ping_pong"}]});
    for (layer, action) in [
        (json!(null), json!("stop")),
        (json!("a"), json!({"set_reverse": true})),
        (json!("a"), ping_pong),
    ] {
        let opens = |version: &str| {
            serde_json::from_value::<Command>(
                json!({version: [{"layer": layer, "action": action}]}),
            )
            .is_ok()
        };
        assert_eq!(["v1", "v2", "v3"].map(opens), [false, true, false]);
    }
    let misspelt = json!({"v2": [{"layr": "a", "action": "stop"}]});
    assert!(serde_json::from_value::<Command>(misspelt).is_err());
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
    assert_eq!(postcard::from_bytes(b"\0\x02\x01a\x02\x01\x01b\0\x01a\x03"), Ok(short));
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
