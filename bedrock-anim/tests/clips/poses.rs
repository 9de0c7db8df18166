//! Poses as values: which geometries they fit, their matrices, and saving them by name.

use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_anim::{Channel, Geometry, MatrixBuffer, Pose, Sampler, Skeleton, codes};
use serde_json::json;

use crate::{clip, geometry};

/// A root, and a child of it that has the locator `tip`.
fn limb(root: &str, child: &str) -> Geometry {
    geometry(json!([
        {"name": root, "pivot": [1, 2, 3]},
        {"name": child, "parent": root, "locators": {"tip": [1, 1, 1]}},
    ]))
}

/// Both bones are turned, and the hand's rotation is in entity space.
fn waving(arm: &Geometry) -> Pose {
    let wave = clip(json!({"bones": {
        "arm": {"rotation": [10.1, 20, 30], "scale": 0.3},
        "hand": {"rotation": [0, 45, 0], "relative_to": {"rotation": "entity"}},
    }}));
    Sampler::new([&wave], arm).unwrap().sample(0.0).pose().clone()
}

#[test]
fn a_bone_of_another_geometry_addresses_nothing() {
    let arm = limb("arm", "hand");
    let (skeleton, mut pose) = (Skeleton::new(&arm), waving(&arm));
    let before = pose.save(&skeleton);
    for foreign in Geometry::from_bone_names(["hand", "arm", "claw"]).unwrap().bone_ids() {
        assert!(!arm.has_bone(foreign));
        let error = pose.set(foreign, Channel::Scale, Vec3::ZERO).unwrap_err();
        assert_eq!(error.code(), codes::WRONG_GEOMETRY);
        assert_eq!(pose.get(foreign, Channel::Rotation), Vec3::ZERO);
        assert_eq!(pose.bone(foreign).scale, Vec3::ONE);
        assert_eq!(pose.try_get(foreign, Channel::Scale), None);
        assert_eq!(pose.try_bone(foreign), None);
    }
    assert_eq!(pose.save(&skeleton), before);
}

#[test]
fn the_pose_and_locators_of_another_geometry_of_as_many_bones_are_refused() {
    let arm = limb("arm", "hand");
    let (leg, pose) = (Skeleton::new(&limb("leg", "foot")), waving(&arm));
    assert_eq!(leg.model_matrices(&pose), [Affine3::IDENTITY; 2]);
    assert_eq!(leg.local_matrices(&pose), [Affine3::IDENTITY; 2]);
    let mut buffer = MatrixBuffer::new();
    assert_eq!(buffer.model_matrices(&leg, &pose).unwrap_err().code(), codes::WRONG_GEOMETRY);
    assert_eq!(buffer.local_matrices(&leg, &pose).unwrap_err().code(), codes::WRONG_GEOMETRY);
    let matrices = leg.model_matrices(&Pose::new(&leg));
    assert_eq!(leg.try_locator_matrix(&arm.locators()[0], &matrices), None);
    assert_eq!(leg.locator_matrix(&arm.locators()[0], &matrices), Affine3::IDENTITY);
}

#[test]
fn a_geometry_that_is_loaded_again_takes_the_old_ids_poses_and_locators() {
    let (old, new) = (limb("arm", "hand"), Skeleton::new(&limb("ARM", "hand")));
    let (mut pose, arm) = (waving(new.geometry()), old.bone_id("arm").unwrap());
    assert_eq!(pose.try_get(arm, Channel::Scale), Some(Vec3::splat(0.3)));
    pose.set(arm, Channel::Position, Vec3::Y).unwrap();
    let matrices = new.model_matrices(&pose);
    assert_eq!(Skeleton::new(&old).model_matrices(&pose), matrices);
    let own = new.locator_matrix(&new.geometry().locators()[0], &matrices);
    assert_eq!(new.try_locator_matrix(&old.locators()[0], &matrices), Some(own));
}

#[test]
fn a_warm_buffer_gives_the_same_matrices_without_allocating() {
    let arm = limb("arm", "hand");
    let (skeleton, pose) = (Skeleton::new(&arm), waving(&arm));
    let (model, local) = (skeleton.model_matrices(&pose), skeleton.local_matrices(&pose));
    let large = Skeleton::new(&Geometry::from_bone_names(["a", "b", "c"]).unwrap());
    let mut buffer = MatrixBuffer::new();
    assert_eq!(buffer.local_matrices(&large, &Pose::new(&large)).unwrap().len(), 3);
    let warm = allocation_counter::measure(|| {
        assert_eq!(buffer.model_matrices(&skeleton, &pose).unwrap(), model);
        assert_eq!(buffer.local_matrices(&skeleton, &pose).unwrap(), local);
    });
    assert_eq!(warm.count_total, 0);
}

#[test]
fn a_saved_pose_is_restored_exactly_and_by_name() {
    let arm = limb("arm", "hand");
    let (skeleton, mut pose) = (Skeleton::new(&arm), waving(&arm));
    let hand = arm.bone_id("hand").unwrap();
    pose.set(hand, Channel::Position, Vec3::splat(-0.0)).unwrap();
    let saved = pose.save(&skeleton);

    let mut restored = Pose::default();
    assert!(restored.restore(&skeleton, &saved).is_empty());
    assert_eq!(skeleton.model_matrices(&restored), skeleton.model_matrices(&pose));
    assert_eq!(
        restored.bone(hand).position.x.is_sign_negative(),
        pose.bone(hand).position.x.is_sign_negative()
    );

    let changed = Geometry::from_bone_names(["HAND", "claw"]).unwrap();
    assert_eq!(restored.restore(&Skeleton::new(&changed), &saved), ["arm"]);
    let rotations = changed.bone_ids().map(|bone| restored.bone(bone).rotation);
    assert_eq!(Vec::from_iter(rotations), [Vec3::Y * 45.0, Vec3::ZERO]);
}
