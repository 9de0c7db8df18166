//! Sequences, speed, transitions, easings and callbacks.

use blockrig::layers::PlayMode::{AsAuthored, HoldOnLastFrame, Loop, PlayOnce};
use blockrig::layers::{Handlers, Keyframe, KeyframeCallbacks, PlayMode};
use blockrig::{BlendMode, Easing};

use super::*;

fn sequence(settings: LayerBuilder, clips: &[(&str, PlayMode)]) -> Instance {
    let mut mob = spawn(&rig(), [(settings, "20")]);
    layer(&mut mob, "base").play_sequence(clips).unwrap();
    mob
}

fn easing(name: &str) -> Easing {
    Easing::named(name).unwrap()
}

#[test]
fn each_mode_has_its_end() {
    for (clip, expected) in [
        (("rise", AsAuthored), [0.0, 15.0, 30.0, 30.0, 0.0]),
        (("rise", Loop), [0.0, 15.0, 30.0, 5.0, 20.0]),
        (("rise", HoldOnLastFrame), [0.0, 15.0, 30.0, 40.0, 40.0]),
        (("spin", AsAuthored), [100.0, 115.0, 130.0, 105.0, 120.0]),
        (("spin", PlayOnce), [100.0, 115.0, 130.0, 130.0, 0.0]),
    ] {
        expect_at(1.5 * TICK, &mut sequence(base(), &[clip]), &expected);
    }
}

#[test]
fn a_sequence_keeps_time_at_any_frame_rate() {
    let clips = [("rise", PlayOnce), ("rise", PlayOnce), ("spin", Loop)];
    expect_at(3.0 * TICK, &mut sequence(base(), &clips), &[0.0, 30.0, 20.0, 110.0]);
    for (transition, ticks) in [(0.0, 9.0), (2.0, 15.0)] {
        for steps in [1, 2, 7, 45] {
            let mut mob = sequence(base().transition_length(transition), &clips);
            let dt = ticks * TICK / steps as f32;
            (0..steps).for_each(|_| _ = mob.update(dt).unwrap());
            expect_at(dt, &mut mob, &[110.0]);
        }
    }
}

#[test]
fn nothing_may_follow_an_endless_stage() {
    let mut mob = spawn(&rig(), [(base(), "20")]);
    for first in [("spin", AsAuthored), ("rise", Loop), ("rise", HoldOnLastFrame)] {
        let asked = layer(&mut mob, "base").play_sequence(&[first, ("rise", PlayOnce)]);
        assert_eq!(refusal(asked), "endless-stage");
    }
    expect(&mut mob, &[20.0]);
}

#[test]
fn asking_again_restarts_only_what_has_ended_and_the_weight_survives() {
    let mut mob = spawn(&rig(), [(base().weight(0.5), "rise")]);
    for expected in [0.0, 7.5, 15.0, 15.0, 0.0, 7.5] {
        layer(&mut mob, "base").play("rise").unwrap();
        expect_at(1.5 * TICK, &mut mob, &[expected]);
    }
    layer(&mut mob, "base").stop();
    assert!(layer(&mut mob, "base").clip().is_none());
    layer(&mut mob, "base").play("rise").unwrap();
    expect(&mut mob, &[0.0, 5.0]);
}

#[test]
fn speed_scales_clip_and_transition_with_no_jump() {
    let mut mob = spawn(&rig(), [(base().speed(2.0).transition_length(4.0), "spin")]);
    expect(&mut mob, &[0.0, 50.0, 100.0, 120.0]);
    layer(&mut mob, "base").set_speed(0.5).unwrap();
    expect(&mut mob, &[125.0]);
    layer(&mut mob, "base").set_speed(0.0).unwrap();
    expect(&mut mob, &[125.0]);
    layer(&mut mob, "base").set_speed(f32::MAX).unwrap();
    assert!(mob.update(f32::MAX).unwrap().matrices().iter().all(|matrix| matrix.is_finite()));
}

#[test]
fn a_transition_starts_from_the_layers_own_value() {
    let added = top().blend_mode(BlendMode::Additive).transition_length(2.0);
    let mut mob = spawn(&rig(), [(base(), "20"), (added, "10")]);
    expect(&mut mob, &[20.0, 25.0, 30.0]);
    layer(&mut mob, "top").play("80").unwrap();
    expect(&mut mob, &[30.0, 65.0]);
    layer(&mut mob, "top").play("spin").unwrap();
    expect(&mut mob, &[65.0, 92.5, 120.0, 130.0]);
}

#[test]
fn an_override_that_was_silent_starts_from_the_final_value() {
    let mut mob = spawn(&rig(), [(base(), "spin"), (top().transition_length(2.0), "20")]);
    layer(&mut mob, "top").stop();
    expect(&mut mob, &[100.0, 110.0]);
    layer(&mut mob, "top").play("20").unwrap();
    expect(&mut mob, &[110.0, 65.0, 20.0]);
}

#[test]
fn an_easing_shapes_the_transition_and_every_segment() {
    for (name, expected) in [
        ("easeInQuad", [0.0, 25.0, 100.0, 102.5, 110.0]),
        ("step", [0.0, 50.0, 100.0, 100.0, 120.0]),
    ] {
        let settings = base().easing(easing(name)).transition_length(2.0);
        expect(&mut spawn(&rig(), [(settings, "spin")]), &expected);
    }
    let spline = base().easing(easing("catmullrom")).transition_length(4.0);
    expect(&mut spawn(&rig(), [(spline, "80")]), &[0.0, 20.0, 40.0]);
}

#[test]
fn keys_keep_their_easing_arguments() {
    let end = json!({"vector": [40, 0, 0], "easing": "easeInBack", "easingArgs": [4]});
    let rig = rig_of(
        json!({"animations": {"a": {"bones": {"arm": {"rotation": {"0": [0, 0, 0], "0.2": end}}}}}}),
    );
    expect_at(
        1.1 * TICK,
        &mut spawn(&rig, [(base().easing(easing("step")), "a")]),
        &[0.0, 10.0, 20.0],
    );
    expect(&mut spawn(&rig, [(base().easing(Easing::LINEAR), "a")]), &[0.0, 10.0, 20.0]);
}

#[test]
fn callbacks_fire_once_a_lap_at_any_weight_and_never_in_a_transition() {
    let rig = rig_of(json!({"geckolib_format_version": 2, "animations": {"noisy": {
        "loop": true,
        "animation_length": 0.25,
        "sound_effects": {"0": {"effect": "step"}},
        "particle_effects": {"0.1": {"effect": "dust", "locator": "hand", "pre_effect_script": "big!"}},
        "timeline": {"0.2": "drop it"},
    }}}));
    let note = |kind: &'static str| {
        move |log: &mut Vec<String>, Keyframe { layer, time, effect, .. }: Keyframe<'_>| {
            let details = [Some(effect.name()), effect.locator(), effect.script_text()];
            let details: Vec<_> = details.into_iter().flatten().collect();
            log.push(format!("{layer} {time} {kind} {}", details.join(" ")));
        }
    };
    let callbacks = KeyframeCallbacks::new()
        .with_sound(note("sound"))
        .with_particle(note("particle"))
        .with_instruction(note("do"));
    let mut handlers = Handlers::new();
    let heard =
        base().weight(0.0).transition_length(2.0).keyframe_callbacks(&mut handlers, callbacks);
    let mut mob = spawn(&rig, [(heard, "noisy"), (top(), "noisy")]);

    let lap @ [sound, particle, instruction] =
        ["base 0 sound step", "base 0.1 particle dust hand big!", "base 0.2 do drop it"];
    for (dt, expected) in [
        (0.0, vec![]),
        (0.05, vec![]),
        (0.05, vec![sound]),
        (0.0, vec![]),
        (0.22, vec![particle, instruction]),
        (0.5, lap.repeat(2)),
    ] {
        let mut log = Vec::new();
        handlers.dispatch(&mut log, mob.update(dt).unwrap().keyframes());
        assert_eq!(log, expected);
    }
}

#[test]
fn controller_speed_is_each_members_own() -> Result<(), Diagnostic> {
    let pace = json!({"bones": {"arm": {"rotation": ["q.controller_speed * 10", 0, 0]}}});
    let rig = rig_of(json!({"animations": {"pace": pace}}));
    expect(&mut spawn(&rig, [(base().speed(2.0), "pace")]), &[20.0, 20.0]);

    let mut crowd = blockrig::Crowd::new();
    let members = [0.5, 3.0].map(|speed| (crowd.spawn(&rig), speed));
    for (member, speed) in members {
        let mut member = crowd.member_mut(member)?;
        member.layers_mut().add([base().speed(speed).build()?])?;
        member.layers_mut().layer_mut("base")?.play("pace")?;
    }
    crowd.update(TICK)?;
    for (member, speed) in members {
        let mut alone = spawn(&rig, [(base().speed(speed), "pace")]);
        assert_eq!(crowd.frame(member)?.matrices(), alone.update(TICK)?.matrices());
    }
    assert!(rig.warnings().is_empty(), "{}", rig.warnings());
    Ok(())
}
