//! The `poses` block. The expectations are model-labelled.

use bedrock_anim::Channel;
use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_controller::attachments::BearerState::{Hurt, Moving, Sleeping};
use bedrock_controller::attachments::{Motion, Stock};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Wearer, assert_near, codes, tail_with};

/// The fields of a pose that turns the tail about X.
fn turn(degrees: f32) -> String {
    format!(r#""bones": {{"tail": {{"rotation": [{degrees:e}, 0, 0]}}}}"#)
}

fn posing(block: &str) -> Wearer {
    let wearer = Wearer::of(&tail_with(&format!(r#""poses": {{{block}}}"#)));
    assert!(wearer.diagnostics().is_empty(), "{}", wearer.diagnostics());
    wearer
}

#[test]
fn an_angle_starts_at_its_target_and_leaves_with_its_last_transition() {
    let mut wearer = posing(&format!(r#""sleeping": {{{}, "transition": 6}}"#, turn(40.0)));
    wearer.player.bearer_mut().set_state(Sleeping, true);
    assert_eq!(wearer.step(0.0), 40.0);
    wearer.player.bearer_mut().set_state(Sleeping, false);
    assert_eq!(wearer.step(0.5), 40.0, "triggers are tested at whole ticks");
    assert_near(wearer.step(0.5), 40.0 * (-0.25_f32).exp());
    assert_near(wearer.run(6), 40.0 * (-3.25_f32).exp());
    assert_eq!(wearer.run(20), 0.0);
}

#[test]
fn a_transition_is_four_ticks_by_default_and_snaps_at_zero() {
    for (field, expected) in
        [("", 40.0 * (1.0 - (-0.75_f32).exp())), (r#", "transition": 0"#, 40.0)]
    {
        let mut wearer = posing(&format!(r#""hurt": {{{}{field}}}"#, turn(40.0)));
        wearer.step(0.0);
        wearer.player.bearer_mut().set_state(Hurt, true);
        assert_near(wearer.step(1.0), expected);
    }
}

#[test]
fn the_last_active_entry_that_sets_an_angle_wins() {
    let block = format!(
        r#""when": [{{"if": {{"type": "pheno:on_fire"}}, {}}}], "sleeping": {{{}}}, "hurt": {{{}}},
        "moving": {{"rotation": [0, 0, 90]}}"#,
        turn(3.0),
        turn(1.0),
        turn(2.0)
    );
    for (states, is_on_fire, expected) in [
        (&[Sleeping, Moving][..], false, 1.0),
        (&[Sleeping, Hurt], false, 2.0),
        (&[Sleeping, Hurt], true, 3.0),
        (&[Moving], false, 0.0),
    ] {
        let mut wearer = posing(&block);
        states.iter().for_each(|&state| wearer.player.bearer_mut().set_state(state, true));
        wearer.player.bearer_mut().set_stock(Stock::OnFire, is_on_fire);
        assert_eq!(wearer.step(0.0), expected);
    }
}

#[test]
fn the_whole_model_eases_by_itself() {
    let mut wearer = posing(r#""hurt": {"rotation": [0, 0, 90], "transition": 3}"#);
    wearer.step(0.0);
    wearer.player.bearer_mut().set_state(Hurt, true);
    assert_eq!(wearer.step(1.0), 0.0);
    let expected = Affine3::from_rotation_z((90.0 * (1.0 - (-1.0_f32).exp())).to_radians());
    assert!(wearer.worn().matrices()[0].abs_diff_eq(expected, 1e-5));
}

#[test]
fn a_pose_adds_to_the_clips_and_the_hosts_motion() {
    let mut wearer = Wearer::of(&tail_with(&format!(
        r#""poses": {{"hurt": {{{}}}}},
        "animations": {{"hurt": {{"animation": "tail#still", "transition": 0}}}}"#,
        turn(40.0)
    )));
    let tail = wearer.worn().geometry().bone_id("tail").unwrap();
    let mut controls = wearer.player.attachment_mut();
    controls.delta_mut(0, Motion::Poses).unwrap().set(tail, Channel::Rotation, Vec3::X).unwrap();
    wearer.player.bearer_mut().set_state(Hurt, true);
    assert_eq!(wearer.step(0.0), 51.0);
    assert_eq!(wearer.worn().pose_before_physics().bone(tail).rotation.x, 51.0);
}

#[test]
fn a_saved_angle_that_no_pose_turns_is_reported() {
    let mut wearer = posing(&format!(r#""hurt": {{{}}}"#, turn(40.0)));
    wearer.player.bearer_mut().set_state(Hurt, true);
    wearer.step(0.0);
    assert_eq!(codes(&posing("").player.restore(&wearer.player.save())), ["not-restored"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(2), ..Default::default() })]

    #[test]
    fn angles_stay_between_their_targets_and_a_restored_player_keeps_step(
        reach in prop_oneof![Just(3e38_f32), 1.0_f32..180.0],
        steps in prop::collection::vec((any::<[bool; 2]>(), 0.0_f32..3.0), 1..30),
    ) {
        let block = format!(
            r#""hurt": {{{}, "rotation": [9, 8, 7]}}, "sleeping": {{{}, "transition": 9}}"#,
            turn(reach),
            turn(-reach),
        );
        let (mut wearer, mut twin) = (posing(&block), posing(&block));
        for ([is_hurt, is_sleeping], ticks) in steps {
            wearer.player.bearer_mut().set_state(Hurt, is_hurt);
            wearer.player.bearer_mut().set_state(Sleeping, is_sleeping);
            prop_assert!(twin.player.restore(&wearer.player.save()).is_empty());
            prop_assert!(wearer.step(ticks).abs() <= reach);
            twin.step(ticks);
            prop_assert_eq!(twin.worn().matrices(), wearer.worn().matrices());
        }
    }
}
