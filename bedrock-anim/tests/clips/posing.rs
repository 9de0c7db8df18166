//! Stacking clips, and the matrices that come of it.

use bedrock_anim::glam::{Affine3, Mat3, Vec3};
use bedrock_anim::{BonePose, Geometry, Sampler};
use serde_json::{Value, json};

use crate::{assert_near, clip, geometry, sampler};

fn body_arm_hand() -> Geometry {
    geometry(json!([
        {"name": "body", "pivot": [1, 10, 0], "rotation": [0, 0, 20]},
        {"name": "arm", "parent": "body", "pivot": [4, 12, 0], "rotation": [30, 0, 0]},
        {"name": "hand", "parent": "arm", "pivot": [4, 6, 0], "locators": {"grip": [9, 9, 9]}},
    ]))
}

fn stack(clips: &[Value]) -> Sampler {
    Sampler::new(&Vec::from_iter(clips.iter().map(clip)), &body_arm_hand()).unwrap()
}

fn posed(clips: &[Value], bone: &str) -> BonePose {
    stack(clips).sample(0.5).bone(bone).unwrap()
}

fn arm(channels: Value) -> Value {
    json!({"bones": {"arm": channels}})
}

#[track_caller]
fn assert_turned(matrix: Option<Affine3>, expected: Mat3) {
    assert_near(matrix.unwrap().matrix3.to_cols_array(), expected.to_cols_array());
}

#[test]
fn weights_scale_sums_and_products() {
    for (weight, sum, product) in [(0.5, 15.0, 4.0), (2.0, 30.0, 10.0), (-1.0, 10.0, 2.0)] {
        let mut top = arm(json!({"rotation": 10, "position": 10, "scale": 3}));
        top["blend_weight"] = json!(format!("{weight} * q.anim_time * 2"));
        let pose = posed(&[arm(json!({"rotation": 10, "position": 10, "scale": 2})), top], "arm");
        assert_near([pose.rotation.x, pose.position.y, pose.scale.z], [sum, sum, product]);
    }
}

#[test]
fn this_is_the_axis_so_far_with_the_rest_pose() {
    let below = arm(json!({"rotation": 5, "position": 1, "scale": 3}));
    for this in [json!("this"), json!({"0": "this", "1": "this + 0"})] {
        let channels = json!({"rotation": this, "position": this, "scale": this});
        let clips = [below.clone(), json!({"bones": {"arm": channels, "body": channels}})];
        let (arm, body) = (posed(&clips, "arm"), posed(&clips, "body"));
        assert_near(arm.rotation, [40.0, 10.0, 10.0]);
        assert_near(arm.position, [5.0, 4.0, 2.0]);
        assert_near(arm.scale, [9.0; 3]);
        assert_near(body.position, [1.0, -14.0, 0.0]);
    }
    let clips = [below, arm(json!({"rotation": "90 - this"}))];
    assert_near(posed(&clips, "arm").rotation, [60.0, 90.0, 90.0]);
}

#[test]
fn an_override_resets_every_channel_of_the_bones_that_it_names() {
    let below = json!({"bones": {"arm": {"rotation": 20, "scale": 2}, "hand": {"rotation": 5}}});
    for (weight, rotation, scale) in [(1.0, 30.0, 1.0), (0.5, 15.0, 1.0), (0.0, 20.0, 2.0)] {
        let top = json!({"override_previous_animation": true, "blend_weight": weight,
            "bones": {"arm": {"rotation": ["this", 0, 0]}}});
        let clips = [below.clone(), top];
        let (arm, hand) = (posed(&clips, "arm"), posed(&clips, "hand"));
        assert_near([arm.rotation.x, arm.scale.x, hand.rotation.x], [rotation, scale, 5.0]);
    }
}

#[test]
fn relative_to_cancels_the_ancestors_once_after_all_sums() {
    let free = json!({"relative_to": {"rotation": "entity"}, "rotation": [0, 0, 45]});
    let hand = json!({"bones": {"hand": free}});
    let bend = arm(json!({"rotation": [10, 50, 0]}));
    let quarter = Mat3::from_rotation_z(90_f32.to_radians());
    let clips = [hand.clone(), hand.clone(), bend.clone()];
    assert_turned(stack(&clips).sample(0.0).matrix("hand"), quarter);
    let pivot = |clips: &[Value]| stack(clips).sample(0.0).matrix("hand").unwrap().translation;
    assert_near(pivot(&clips), pivot(&[bend]).into());

    let within_another = [hand.clone(), hand.clone(), arm(free)];
    assert_turned(stack(&within_another).sample(0.0).matrix("hand"), quarter);
    let scaled = [hand.clone(), hand.clone(), arm(json!({"scale": 2}))];
    assert_turned(stack(&scaled).sample(0.0).matrix("hand"), quarter * 2.0);
    let overridden = [hand, json!({"override_previous_animation": true, "bones": {"hand": {}}})];
    assert_eq!(stack(&overridden).sample(0.0).matrices(), stack(&[]).sample(0.0).matrices());
}

#[test]
fn a_list_of_turns_is_composed_in_order() {
    for [a, b, c] in
        [[90.0, 10.0, 5.0], [20.0, -70.0, 130.0], [90.0, 0.0, 0.0], [-45.0, 0.0, -45.0_f32]]
    {
        let turns = json!([{"z": 15}, {"y": a}, {"x": format!("{b} * q.anim_time")}, {"y": c}]);
        let expected = Mat3::from_rotation_z(15_f32.to_radians())
            * Mat3::from_rotation_y(-a.to_radians())
            * Mat3::from_rotation_x(-b.to_radians())
            * Mat3::from_rotation_y(-c.to_radians());
        let mut sampler = sampler(json!({"bones": {"b": {"rotation": turns}}}));
        assert_turned(sampler.sample(1.0).matrix("b"), expected);
    }
}

#[test]
fn molang_runs_by_bone_channel_key_and_axis() {
    let body = r#"{"bones": {
        "hand": {"scale": ["<5", 1, 1], "position": {"1": ["<4", 0, 0], "0": [0, "<2", "<3"]},
                 "rotation": ["<1", 0, 0]},
        "body": {"rotation": [{"z": "<6"}, {"x": "<7"}]}}}"#;
    let body = (1..=7).fold(body.to_owned(), |body, digit| {
        body.replace(&format!("<{digit}"), &format!("v.log = (v.log ?? 0) * 10 + {digit};"))
    });
    let mut sampler = Sampler::new([&clip(body)], &body_arm_hand()).unwrap();
    sampler.sample(0.5);
    assert_eq!(sampler.molang().get("v.log").unwrap().to_number(), 1234567.0);
}

#[test]
fn bones_match_in_any_case_and_the_later_spelling_wins() {
    let body = r#"{"bones": {"ARM": {"rotation": 1, "position": 2}, "Arm": {"rotation": 3}}}"#;
    let mut sampler = Sampler::new([&clip(body)], &body_arm_hand()).unwrap();
    let arm = sampler.sample(0.0).bone("arm").unwrap();
    assert_near([arm.rotation.x, arm.position.x], [3.0, 2.0]);
}

#[test]
fn local_matrices_multiply_to_the_model_matrices() {
    let mut sampler = stack(&[arm(json!({"rotation": 40, "position": 2, "scale": [1, 2, 3]}))]);
    let sample = sampler.sample(0.0);
    let local = sample.local_matrices();
    let product = local[0] * local[1] * local[2];
    assert_near(product.to_cols_array(), sample.matrix("hand").unwrap().to_cols_array());
    assert_eq!(sample.skeleton().model_matrices(sample.pose()), sample.matrices());
}

#[test]
fn scales_that_overflow_down_a_chain_stay_finite() {
    let huge = json!({"scale": 3e38});
    for bones in [json!({"body": huge, "arm": huge}), json!({"hand": huge})] {
        let mut sampler = stack(&[json!({"bones": bones})]);
        let sample = sampler.sample(0.0);
        assert!(sample.matrices().iter().all(Affine3::is_finite));
        assert!(sample.locator("grip").unwrap().is_finite());
    }
    let summed = [arm(json!({"position": 3e38})), arm(json!({"position": 3e38}))];
    assert_eq!(posed(&summed, "arm").position, Vec3::ZERO);
}
