//! An attachable's bones on those of its holder.

use bedrock_anim::glam::{Affine3, Mat3, Vec3};
use bedrock_anim::{BoneBindings, Pose, Sampler, Skeleton};
use serde_json::{Value, json};

use crate::{assert_near, clip, geometry};

/// The matrix of the last of `bones`, on a holder whose `hand` is turned, scaled and at (10, 0, 0).
fn last_matrix(bones: Value, bound: Option<&str>, animated: Value) -> Affine3 {
    let (holder, own) = (geometry(json!([{"name": "hand"}])), geometry(bones));
    let turned = Affine3::from_rotation_y(1.0) * Affine3::from_scale(Vec3::splat(2.0));
    let hand = Affine3::from_translation(Vec3::X * 10.0) * turned;
    let mut bindings = BoneBindings::new(&Skeleton::new(&own), &holder);
    if let Some(bone) = bound {
        assert!(bindings.bind(own.bone_id(bone).unwrap(), "Hand"));
    }
    let mut sampler = Sampler::new([&clip(json!({"bones": animated}))], &own).unwrap();
    let mut matrices = vec![Affine3::IDENTITY; own.bones().len()];
    bindings.write_matrices(sampler.sample(0.0).pose(), &[hand], &mut matrices).unwrap();
    matrices[matrices.len() - 1]
}

#[test]
fn each_kind_of_bone_counts_its_pivot_from_its_own_origin() {
    let mesh = json!([{"texture": "default"}]);
    for (bones, bound, expected) in [
        (json!([{"name": "a", "pivot": [0, 25, 0]}]), Some("a"), [10.0, 2.0, 0.0]),
        (
            json!([{"name": "p", "pivot": [0, 3, 0]}, {"name": "a", "parent": "p", "pivot": [0, 4, 0]}]),
            Some("a"),
            [10.0, 2.0, 0.0],
        ),
        (json!([{"name": "HAND", "pivot": [0, 25, 0]}]), None, [10.0, 0.0, 0.0]),
        (json!([{"name": "hand"}]), Some("hand"), [10.0, 0.0, 0.0]),
        (json!([{"name": "hand", "texture_meshes": mesh}]), Some("hand"), [10.0, -48.0, 0.0]),
        (
            json!([{"name": "hand"}, {"name": "a", "parent": "hand", "pivot": [0, 1, 0]}]),
            None,
            [10.0, 2.0, 0.0],
        ),
        (json!([{"name": "root", "pivot": [1, 2, 3]}]), None, [-1.0, 2.0, 3.0]),
    ] {
        assert_near(last_matrix(bones, bound, json!({})).translation, expected);
    }
}

#[test]
fn entity_space_cancels_the_holders_rotation_and_keeps_its_scale() {
    let bones =
        json!([{"name": "hand", "rotation": [20, 0, 0]}, {"name": "lamp", "parent": "hand"}]);
    let upright = json!({"lamp": {"relative_to": {"rotation": "entity"}, "rotation": 0}});
    let matrix = last_matrix(bones, None, upright).matrix3;
    assert_near(matrix.to_cols_array(), (Mat3::IDENTITY * 2.0).to_cols_array());
}

#[test]
fn matrices_of_another_holder_are_refused() {
    let own = Skeleton::new(&geometry(json!([{"name": "a"}])));
    let bindings = BoneBindings::new(&own, &geometry(json!([{"name": "a"}])));
    assert!(bindings.write_matrices(&Pose::new(&own), &[], &mut [Affine3::IDENTITY]).is_err());
}
