//! The dialect of GeckoLib and AzureLib.

use bedrock_anim::internal::{Sampling, SingleEntity};
use bedrock_anim::{Clip, Easing, Easings, EffectKind, Loader, LoopMode, Sampler, Timelines};
use bedrock_json::{Diagnostics, Source};
use molang::Compiler;
use serde_json::{Value, json};

use crate::{assert_near, clip, geometry};

fn moving(channel: Value) -> Value {
    json!({"bones": {"b": {"position": channel}}})
}

fn x_at(clip: &Clip, time: f32) -> [f32; 1] {
    [Sampler::without_geometry([clip]).unwrap().sample(time).bone("b").unwrap().position.x]
}

fn read(file: Value, easings: &Easings, timelines: Timelines) -> (Option<Clip>, Diagnostics) {
    let mut loader = Loader::new().with_easings(easings.clone()).with_timelines(timelines);
    let clips = loader.clips(&Source::new("f", file.to_string()));
    (clips.into_values().next(), loader.diagnostics().clone())
}

#[test]
fn easings_follow_their_formulas() {
    for (name, argument, progress, expected) in [
        ("none", None, 0.3, 0.3),
        ("step", None, 0.7, 0.5),
        ("STEP", Some(4.9), 0.8, 0.75),
        ("easeInSine", None, 0.5, 0.29289),
        ("easeInCirc", None, 0.6, 0.2),
        ("easeInExpo", None, 0.5, 0.03125),
        ("easeInQuad", None, 0.5, 0.25),
        ("easeOutQuad", None, 0.25, 0.4375),
        ("easeInOutQuad", None, 0.25, 0.125),
        ("easeinoutcubic", None, 0.75, 0.9375),
        ("easeInQuart", None, 0.5, 0.0625),
        ("easeInQuint", None, 0.5, 0.03125),
        ("easeInBack", None, 0.5, -0.0877),
        ("easeInBack", Some(2.0), 0.5, -0.3004),
        ("easeInElastic", None, 1.0 / 3.0, 0.67524),
        ("easeInElastic", Some(2.0), 0.5, 1.35355),
        ("easeInBounce", None, 0.2, 0.3025),
        ("easeInBounce", None, 6.0 / 11.0, 0.5),
        ("easeInBounce", Some(0.2), 9.0 / 11.0, 0.96),
        ("easeInBounce", None, 10.5 / 11.0, 0.875),
    ] {
        let key = json!({"vector": [1, 0, 0], "easing": name, "easingArgs": [argument]});
        assert_near(x_at(&clip(moving(json!({"0": 0, "1": key}))), progress), [expected]);
    }
}

#[test]
fn every_form_of_key_is_read() {
    let quad = json!({"vector": 8, "easing": "easeInQuad"});
    let smooth = |x: f32| json!({"post": x, "lerp_mode": "catmullrom"});
    for (channel, time, expected) in [
        (json!({"vector": [3, 0, 0], "easing": "easeInQuad"}), 1.0, 3.0),
        (json!({"0": 0, "1": 8, "easing": "easeInQuad", "lerp_mode": "linear"}), 0.5, 4.0),
        (json!({"0": 0, "1": {"pre": {"vector": 2}, "post": {"vector": 9}}}), 0.5, 1.0),
        (json!({"0": 0, "1": {"pre": {"vector": 2}, "vector": 9}}), 1.5, 9.0),
        (json!({"0": 0, "1": {"post": quad}}), 0.5, 2.0),
        (json!({"0": 0, "1": {"vector": "8 * q.anim_time", "easing": "easeInQuad"}}), 0.5, 1.0),
        // The later key's easing decides, whatever the modes.
        (json!({"0": quad, "1": 0}), 0.5, 4.0),
        (json!({"0": {"post": 0, "lerp_mode": "step"}, "1": quad}), 0.5, 2.0),
        (json!({"0": smooth(0.0), "1": {"vector": 8, "easing": "linear"}, "2": 0}), 0.5, 4.0),
        (json!({"0": 0, "1": {"vector": 8, "easing": "catmullrom"}, "2": 0}), 0.5, 4.5),
        (json!({"0": 0, "1": {"vector": 8, "easing": "catmullrom"}, "2": 0}), 1.5, 4.0),
        (json!({"0": 2, "1": {"pre": 2, "vector": 8, "easing": "linear"}}), 0.5, 2.0),
        (json!({"0": 0, "1": {"vector": 8, "easing": "easeOutExpo"}}), 1.0, 8.0),
    ] {
        let file = json!({"animations": {"a": moving(channel)}});
        let (clip, found) = read(file, &Easings::new(), Timelines::Molang);
        assert!(found.is_empty(), "{found}");
        assert_near(x_at(&clip.unwrap(), time), [expected]);
    }
}

#[test]
fn easings_may_be_unknown_bad_or_the_hosts() {
    let mut easings = Easings::new();
    easings.register("scaled", |progress, factor| progress * factor.unwrap_or(0.0));
    for (name, expected, diagnostics) in [
        ("SCALED", Some([6.0]), vec![]),
        ("bezier_after", Some([4.0]), vec!["unknown-interpolation"]),
        ("step", None, vec!["bad-easing"]),
    ] {
        let keys = json!({"0": 0, "1": {"vector": 8, "easing": name, "easingArgs": [1.5]}});
        let (clip, found) =
            read(json!({"animations": {"a": moving(keys)}}), &easings, Timelines::Molang);
        assert_eq!(clip.map(|clip| x_at(&clip, 0.5)), expected);
        assert_eq!(found.iter().map(|own| own.code().name()).collect::<Vec<_>>(), diagnostics);
        assert!(found.iter().all(|own| own.message().contains(name)));
    }
}

#[test]
fn a_given_easing_replaces_that_of_every_segment() {
    let stepped = json!({"0": {"post": 0, "lerp_mode": "step"}, "1": 8});
    let with_argument =
        json!({"0": 0, "1": {"vector": 8, "easing": "easeInBack", "easingArgs": [4]}});
    let plain = json!({"0": 0, "1": 8, "2": 0});
    for (channel, easing, time, expected) in [
        (&stepped, "linear", 0.5, 4.0),
        (&with_argument, "step", 0.3, 2.0),
        (&plain, "linear", 0.5, 4.0),
        (&plain, "easeInQuad", 0.5, 2.0),
        (&plain, "catmullrom", 0.5, 4.5),
    ] {
        let model = geometry(json!([{"name": "b"}]));
        let (clip, easing) = (clip(moving(channel.clone())), Easing::named(easing));
        let (mut entity, clip) =
            SingleEntity::new(Compiler::new(), &model, |linker| linker.clip(&clip)).unwrap();
        let pose = entity.pose_only(0.0, Default::default(), &(), |context, skeleton, pose| {
            context.stack(Sampling::new(&clip, skeleton, time).eased(easing.as_ref()), pose);
        });
        assert_near([pose.bone(model.bone_id("b").unwrap()).position.x], [expected]);
    }
}

#[test]
fn loops_have_more_spellings() {
    let modes =
        ["loop", "true", "play_once", "false"].map(|mode| clip(json!({"loop": mode})).loop_mode());
    assert_eq!(modes, [LoopMode::Loop, LoopMode::Loop, LoopMode::Once, LoopMode::Once]);
}

#[test]
fn azurelib_has_more_modes_and_two_old_names() {
    use LoopMode::*;
    let names = ["once", "hold", "repeat_x_times", "ping_pong", "freeze_on_frame"];
    let modes = names.map(|mode| clip(json!({"loop": mode})).loop_mode());
    assert_eq!(modes, [Once, Hold, RepeatXTimes, PingPong, FreezeOnFrame]);
    for (number, expected) in [(2.5, (2, Some(2.5))), (0.0, (1, None)), (-3.0, (1, None))] {
        let clip = clip(json!({"repeat_times": number, "freeze_at": number}));
        assert_eq!((clip.repeat_times(), clip.freeze_at()), expected);
    }
}

#[test]
fn timelines_are_text_by_mark_or_by_option() {
    let body = json!({
        "particle_effects": {"1": {"effect": "dust", "pre_effect_script": "not (molang"}},
        "timeline": {"1": ["open the) door", "/twice"]},
    });
    let file = |mark: &str| json!({mark: 2, "animations": {"a": body}});
    for (mark, timelines) in [
        ("geckolib_format_version", Timelines::Molang),
        ("azurelib_format_version", Timelines::Molang),
        ("other", Timelines::Text),
    ] {
        let clip = read(file(mark), &Easings::new(), timelines).0.unwrap();
        let effects: Vec<_> =
            clip.effects().map(|(_, e)| (e.kind(), e.name(), e.script_text())).collect();
        assert_eq!(
            effects,
            [
                (EffectKind::Instruction, "open the) door", None),
                (EffectKind::Instruction, "/twice", None),
                (EffectKind::Particle, "dust", Some("not (molang")),
            ]
        );
    }
    assert_eq!(read(file("other"), &Easings::new(), Timelines::Molang).1.errors().count(), 2);
}
