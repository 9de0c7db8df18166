//! An attachment on its bearer: where it lies, the host's own motion, and its effects.

use bedrock_anim::glam::{Affine3, Vec3, vec3};
use bedrock_anim::{Channel, Clip, Geometry, Sampler};
use bedrock_controller::attachments::BearerState::Hurt;
use bedrock_controller::attachments::{Attachment, AttachmentPlayer, Conditions, Motion, Mount};
use bedrock_json::Source;

use crate::{Wearer, load};

const EAR: &str = r#"{"geometry.ear": {"bones": [
    {"name": "tail", "pivot": [2, 0, 0], "rotation": [0, 0, 30], "locators": {"tip": [5, 1, 0]}}
]}}"#;

const EAR_CLIPS: &str = r#"{"animations": {
    "twitch": {"loop": true, "bones": {"tail": {"rotation": [10, 20, 30], "position": [1, 2, 3], "scale": 3}},
        "sound_effects": {"0": [{"effect": "at_tip", "locator": "tip"}, {"effect": "anywhere"}]}},
    "over": {"loop": true, "override_previous_animation": true, "bones": {"tail": {"rotation": [5, 0, 0]}}}
}}"#;

fn ear(block: &str) -> Attachment {
    let files = [("geo/tail.geo.json", EAR), ("animations/tail.animation.json", EAR_CLIPS)];
    load(&crate::definition(block), &files, &Conditions::new()).0.unwrap()
}

fn twitching(mounts: impl IntoIterator<Item = Mount>) -> Wearer {
    let mut wearer =
        Wearer::at(&ear(r#""hurt": {"animation": "tail#twitch", "transition": 0}"#), mounts);
    wearer.player.bearer_mut().set_state(Hurt, true);
    wearer
}

#[test]
fn the_hosts_motion_stacks_with_the_clips_and_physics_comes_last() {
    let mut wearer = twitching([Mount::on("hip")]);
    let tail = wearer.worn().geometry().bone_id("tail").unwrap();
    for (motion, channel, value) in [
        (Motion::Morphs, Channel::Scale, Vec3::splat(2.0)),
        (Motion::Poses, Channel::Rotation, vec3(-40.0, 1.0, 0.0)),
        (Motion::Physics, Channel::Position, Vec3::X * 5.0),
    ] {
        wearer
            .player
            .attachment_mut()
            .delta_mut(0, motion)
            .unwrap()
            .set(tail, channel, value)
            .unwrap();
    }
    wearer.step(0.0);
    let before = wearer.worn().pose_before_physics().bone(tail);
    assert_eq!((before.rotation, before.position), (vec3(-30.0, 21.0, 30.0), vec3(1.0, 2.0, 3.0)));
    assert_eq!((wearer.tail().position.x, wearer.tail().scale), (6.0, Vec3::splat(6.0)));
}

#[test]
fn a_delta_of_another_geometry_is_matched_by_name() {
    let mut wearer = twitching([Mount::on("hip")]);
    let other = Geometry::from_bone_names(["root", "TAIL"]).unwrap();
    let mut delta = bedrock_anim::Pose::new(&bedrock_anim::Skeleton::new(&other));
    delta.set(other.bone_id("root").unwrap(), Channel::Rotation, Vec3::X * 70.0).unwrap();
    delta.set(other.bone_id("tail").unwrap(), Channel::Rotation, Vec3::X * 5.0).unwrap();
    *wearer.player.attachment_mut().delta_mut(0, Motion::Poses).unwrap() = delta;
    assert_eq!(wearer.step(0.0), 15.0);
}

#[test]
fn a_mirrored_mount_mirrors_the_whole_model_but_not_its_own_offset() {
    let offset = Vec3::X * 7.0;
    let mount = Mount::on("hip").with_offset(offset);
    let mut wearer = twitching([mount.clone(), mount.mirrored()]);
    let tail = wearer.worn().geometry().bone_id("tail").unwrap();
    for mount in 0..2 {
        let mut controls = wearer.player.attachment_mut();
        controls
            .delta_mut(mount, Motion::Poses)
            .unwrap()
            .set(tail, Channel::Position, Vec3::X)
            .unwrap();
    }
    wearer.step(0.0);

    let mirror =
        Affine3::from_translation(2.0 * offset) * Affine3::from_scale(vec3(-1.0, 1.0, 1.0));
    let [plain, mirrored] = [0, 1].map(|mount| wearer.player.worn().nth(mount).unwrap());
    assert!(mirrored.matrices()[0].abs_diff_eq(mirror * plain.matrices()[0], 1e-4));
    assert!(
        mirrored.locator("tip").unwrap().abs_diff_eq(mirror * plain.locator("tip").unwrap(), 1e-4)
    );
    assert_eq!(plain.matrices()[0].translation, vec3(7.0 - 2.0 - 2.0, 2.0, 3.0));
}

#[test]
fn each_mount_fires_the_effects_at_its_own_locator_or_else_its_origin() {
    let offsets = [Vec3::Y * 4.0, Vec3::Z * -9.0];
    let mut wearer = twitching(offsets.map(|offset| Mount::on("hip").with_offset(offset)));
    wearer.step(0.0);
    for (worn, offset) in wearer.player.worn().zip(offsets) {
        let place = |effect| worn.effect_transform(effect).unwrap().translation;
        let fired: Vec<_> = worn.effects().map(|effect| (effect.name(), place(effect))).collect();
        assert_eq!(
            fired,
            [("at_tip", worn.locator("tip").unwrap().translation), ("anywhere", offset)]
        );
    }
    wearer.step(1.0);
    assert_eq!(wearer.worn().effects().len(), 0);
}

#[test]
fn an_overriding_clip_leaves_the_other_entries() {
    let mut wearer = Wearer::of(&ear(r#""hurt": {"animation": "tail#twitch", "transition": 0},
        "when": [{"if": {"type": "pheno:constant"}, "animation": "tail#over", "transition": 0}]"#));
    wearer.player.bearer_mut().set_state(Hurt, true);
    assert_eq!(wearer.step(0.0), 15.0);
}

#[test]
fn it_follows_the_bearer_and_refuses_one_that_lacks_the_bone() {
    let hop = r#"{"animations": {"hop": {"bones": {"hip": {"position": [0, "q.anim_time", 0]}}}}}"#;
    let hop = Clip::parse_named(&Source::new("hop", hop), "hop").unwrap();
    let mut player = AttachmentPlayer::new(&ear(""), [Mount::on("hip")]).unwrap();
    let mut body = Sampler::without_geometry([&hop]).unwrap();
    for bones in [&["hip"][..], &["head", "HIP"]] {
        body.set_geometry(&Geometry::from_bone_names(bones.iter().copied()).unwrap());
        player.update(0.05, body.sample(6.0)).unwrap();
        assert_eq!(player.worn().next().unwrap().matrices()[0].translation, vec3(-2.0, 6.0, 0.0));
    }
    body.set_geometry(&Geometry::from_bone_names(["hips"]).unwrap());
    let error = player.update(0.05, body.sample(0.0)).unwrap_err();
    assert_eq!(
        (error.message(), error.hint()),
        ("there is no bone `hip`", Some("did you mean `hips`?"))
    );
}

#[test]
fn mounts_must_be_given_and_finite() {
    for mounts in [vec![], vec![Mount::on("hip").with_offset(Vec3::NAN)]] {
        assert_eq!(
            AttachmentPlayer::new(&ear(""), mounts).unwrap_err().code().name(),
            "bad-argument"
        );
    }
}
