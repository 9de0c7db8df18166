//! Settings, masks, blending, weights and the way back to rest.

use blockrig::BlendMode::{Additive, Override};
use blockrig::glam::Vec3;
use blockrig::layers::BoneMask;

use super::*;

fn turns(mob: &mut Instance) -> [f32; 3] {
    let frame = mob.update(TICK).unwrap();
    ["body", "head", "arm"].map(|bone| frame.bone_pose(bone).unwrap().rotation.x)
}

#[test]
fn the_builder_has_defaults_and_clamps_weights() {
    let mut mob = spawn(&rig(), [(base(), "20")]);
    let plain = layer(&mut mob, "BASE");
    assert_eq!((plain.speed(), plain.transition_length(), plain.weight()), (1.0, 0.0, 1.0));
    assert_eq!((plain.blend_mode(), plain.mask()), (Override, &BoneMask::All));
    assert!(plain.easing().is_none());
    for (given, kept) in [(-1.0, 0.0), (0.3, 0.3), (7.0, 1.0), (f32::NAN, 0.0)] {
        layer(&mut mob, "base").set_weight(given);
        assert_eq!(layer(&mut mob, "base").weight(), kept);
        assert_eq!(
            layer(&mut spawn(&rig(), [(base().weight(given), "20")]), "base").weight(),
            kept
        );
    }
}

#[test]
fn bad_numbers_and_names_change_nothing() {
    let mut mob = spawn(&rig(), [(base(), "spin")]);
    expect(&mut mob, &[100.0]);
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let refusals = [
            refusal(base().speed(bad).build()),
            refusal(base().transition_length(bad).build()),
            refusal(layer(&mut mob, "base").set_speed(bad)),
            refusal(layer(&mut mob, "base").set_transition_length(bad)),
            refusal(layer(&mut mob, "base").fade_weight(0.0, bad.abs() * f32::INFINITY)),
            refusal(mob.layers_mut().set_bone_reset_time(bad)),
        ];
        assert_eq!(refusals, ["bad-layer-number"; 6]);
    }
    assert_eq!(refusal(mob.layers_mut().layer_mut("bass")), "unknown-layer");
    assert_eq!(refusal(layer(&mut mob, "base").play("spun")), "unknown-layer-clip");
    let both = [top(), base()].map(|layer| layer.build().unwrap());
    assert_eq!(refusal(mob.layers_mut().add(both)), "duplicate-layer");
    assert!(mob.layers_mut().layer("top").is_none());
    expect(&mut mob, &[110.0, 120.0]);
}

#[test]
fn a_mask_takes_in_descendants() {
    let none = [""; 0];
    let mut changing = spawn(&rig(), [(base(), "20"), (top(), "80")]);
    for (mask, expected) in [
        (BoneMask::All, [80.0, 80.0, 80.0]),
        (BoneMask::only(["body"]), [80.0, 80.0, 80.0]),
        (BoneMask::only(["Arm", "wing"]), [20.0, 20.0, 80.0]),
        (BoneMask::only(none), [20.0, 20.0, 20.0]),
        (BoneMask::except(["head"]), [80.0, 20.0, 80.0]),
        (BoneMask::except(["body"]), [20.0, 20.0, 20.0]),
        (BoneMask::except(none), [80.0, 80.0, 80.0]),
    ] {
        let mut built = spawn(&rig(), [(base(), "20"), (top().mask(mask.clone()), "80")]);
        layer(&mut changing, "top").set_mask(mask.clone());
        assert_eq!([turns(&mut built), turns(&mut changing)], [expected; 2], "{mask:?}");
    }
}

#[test]
fn molang_runs_for_no_masked_bone_and_at_no_zero_weight() {
    let bone = |name: &str| {
        let count = format!("v.{name} = (v.{name} ?? 0) + 1; return 1;");
        json!({"rotation": [count, 0, 0], "position": {"0": [count, 0, 0], "1": [0, 0, 0]}})
    };
    let rig = rig_of(
        json!({"animations": {"count": {"bones": {"head": bone("head"), "arm": bone("arm")}}}}),
    );
    let counts = |layer| {
        let mut mob = spawn(&rig, [(layer, "count")]);
        let frame = mob.update(TICK).unwrap();
        ["v.head", "v.arm"].map(|name| frame.get(name).map(|count| count.to_number()))
    };
    assert_eq!(counts(base()), [Some(2.0), Some(2.0)]);
    assert_eq!(counts(base().mask(BoneMask::only(["arm"]))), [None, Some(2.0)]);
    assert_eq!(counts(base().weight(0.0)), [None, None]);
}

#[test]
fn the_worked_case() {
    let aim = top().mask(BoneMask::only(["arm"]));
    let breathe = Layer::builder("breathe").blend_mode(Additive).weight(0.6);
    let mut mob = spawn(&rig(), [(base(), "20"), (aim, "80"), (breathe, "10")]);
    for (weight, arm) in [(0.0, 26.0), (0.5, 56.0), (1.0, 86.0)] {
        layer(&mut mob, "top").set_weight(weight);
        assert_eq!(turns(&mut mob), [26.0, 26.0, arm]);
    }
}

#[test]
fn each_channel_blends_by_its_mode_and_absent_ones_stay() {
    let rig = rig_of(json!({"animations": {
        "under": {"bones": {"arm": {"rotation": 10, "position": 2, "scale": 2}, "head": {"position": 7}}},
        "over": {"bones": {"arm": {"rotation": 350, "position": 6, "scale": 4}, "head": {"scale": 3}}},
    }}));
    let mut mob = spawn(&rig, [(base(), "under"), (top().weight(0.5), "over")]);
    for (mode, expected) in
        [(Override, [180.0, 4.0, 3.0, 7.0, 2.0]), (Additive, [185.0, 5.0, 5.0, 7.0, 2.0])]
    {
        layer(&mut mob, "top").set_blend_mode(mode);
        let frame = mob.update(TICK).unwrap();
        let [arm, head] = ["arm", "head"].map(|bone| frame.bone_pose(bone).unwrap());
        let channels = [arm.rotation, arm.position, arm.scale, head.position, head.scale];
        assert_eq!(channels, expected.map(Vec3::splat));
    }
}

#[test]
fn the_clock_runs_at_weight_0() {
    let mut mob = spawn(&rig(), [(base().weight(0.0), "spin")]);
    expect(&mut mob, &[0.0, 0.0]);
    layer(&mut mob, "base").set_weight(1.0);
    expect(&mut mob, &[120.0]);
}

#[test]
fn a_channel_with_no_writer_goes_back_to_rest() {
    let leave: [fn(&mut Layer); 3] = [
        Layer::stop,
        |layer| layer.set_weight(0.0),
        |layer| layer.set_mask(BoneMask::only(["head"])),
    ];
    for leave in leave {
        for (ticks, expected) in [
            (None, &[80.0, 0.0][..]),
            (Some(0.0), &[0.0]),
            (Some(4.0), &[80.0, 60.0, 40.0, 20.0, 0.0, 0.0]),
        ] {
            let mut mob = spawn(&rig(), [(base(), "80")]);
            if let Some(ticks) = ticks {
                mob.layers_mut().set_bone_reset_time(ticks).unwrap();
            }
            expect(&mut mob, &[80.0]);
            leave(layer(&mut mob, "base"));
            expect(&mut mob, expected);
        }
    }
}

#[test]
fn a_driven_entity_is_what_layers_blend_with_and_go_back_to() {
    let description =
        json!({"animations": {"own": "own", "up": "up"}, "scripts": {"animate": ["own"]}});
    let clips = support::clips(json!({
        "own": {"loop": true, "bones": {"arm": {"rotation": ["20 + q.life_time * 20", 0, 0]}}},
        "up": {"loop": true, "bones": {"arm": {"rotation": [80, 0, 0]}}},
    }));
    let rig = Pack::from_files(support::files(description, &[clips])).rig("test:x").unwrap();
    let mut mob = spawn(&rig, [(base().weight(0.5), "up")]);
    mob.layers_mut().set_bone_reset_time(2.0).unwrap();
    expect(&mut mob, &[50.0, 50.5]);
    layer(&mut mob, "base").stop();
    expect(&mut mob, &[50.5, 36.75, 24.0, 25.0]);
}

#[test]
fn a_fade_starts_at_0_is_smooth_and_ignores_speed() {
    for speed in [0.0, 1.0, 3.0] {
        let mut mob = spawn(&rig(), [(base().weight(0.0).speed(speed), "80")]);
        expect(&mut mob, &[0.0]);
        layer(&mut mob, "base").fade_weight(9.0, 2.0).unwrap();
        expect_at(TICK / 2.0, &mut mob, &[0.0, 20.0, 40.0, 60.0]);
        assert!(layer(&mut mob, "base").is_fading());
        expect_at(TICK / 2.0, &mut mob, &[80.0, 80.0]);
        assert!(!layer(&mut mob, "base").is_fading());
    }
}

#[test]
fn a_fade_is_replaced_cancelled_or_instant() {
    let mut mob = spawn(&rig(), [(base(), "80")]);
    layer(&mut mob, "base").fade_weight(0.0, 4.0).unwrap();
    expect(&mut mob, &[80.0, 60.0, 40.0]);
    layer(&mut mob, "base").fade_weight(1.0, 4.0).unwrap();
    expect(&mut mob, &[40.0, 50.0]);
    layer(&mut mob, "base").set_weight(0.25);
    expect(&mut mob, &[20.0, 20.0]);
    for (target, ticks) in [(0.5, 0.0), (1.0, -3.0), (0.25, f32::NEG_INFINITY)] {
        let layer = layer(&mut mob, "base");
        layer.fade_weight(target, ticks).unwrap();
        assert_eq!((layer.weight(), layer.is_fading()), (target, false));
    }
}

#[test]
fn a_pause_halts_clips_and_fades_unless_told_not_to() {
    let mut mob = spawn(&rig(), [(base(), "spin")]);
    layer(&mut mob, "base").fade_weight(0.0, 10.0).unwrap();
    expect(&mut mob, &[100.0, 110.0 * 0.9]);
    mob.layers_mut().set_paused(true);
    expect(&mut mob, &[110.0 * 0.9; 2]);
    mob.layers_mut().set_play_while_paused(true);
    expect(&mut mob, &[120.0 * 0.8]);
}

#[test]
fn a_missing_bone_warns_once_or_fails() {
    let rig = rig_of(
        json!({"animations": {"fly": {"bones": {"wing": {"rotation": 5}, "arm": {"rotation": 5}}}}}),
    );
    let mut mob = spawn(&rig, [(base(), "fly"), (top(), "fly")]);
    expect(&mut mob, &[5.0]);
    assert_eq!(support::codes(&rig.warnings()), ["missing-bone"]);
    mob.layers_mut().set_fail_on_missing_bone(true);
    assert!(layer(&mut mob, "top").play("fly").unwrap_err().is_error());
}
