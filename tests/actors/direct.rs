//! The host's own hand: handles, pose edits, and the animator that drives them.

use blockrig::animator::{Animator, Claims, Clip, Machine, State, Track};
use blockrig::glam::{Vec3, vec3};
use blockrig::{BlendMode, Channel, EquipmentSlot, Pack};
use serde_json::json;

use crate::{rig, skin, support};

#[test]
fn a_handle_sets_reads_and_unsets_a_variable() {
    let entity = json!({"scripts": {"pre_animation": "v.sum = v.size + c.bonus;"}});
    let other = rig();
    let rig = Pack::from_files(support::files(entity, &[])).rig("test:x").unwrap();
    assert_eq!(
        Vec::from_iter(rig.host_variables().map(|(name, _)| name)),
        ["variable.size", "context.bonus"]
    );

    let [size, bonus, sum] =
        ["V.Size", "c.bonus", "variable.sum"].map(|name| rig.variable(name).unwrap());
    let mut mob = rig.spawn();
    mob.set_variable(size, 2).unwrap();
    mob.set_variable(bonus, 3).unwrap();
    assert_eq!(mob.update(0.0).unwrap().variable(sum), Some(5.into()));
    mob.unset_variable(size).unwrap();
    assert_eq!(mob.update(0.0).unwrap().variable(sum), Some(3.into()));

    assert!(other.spawn().set_variable(size, 1).is_err());
    assert!(
        ["q.health", "size", "v.a.b", "t.x", "v."].iter().all(|name| rig.variable(name).is_err())
    );
}

#[test]
fn an_edit_holds_on_any_skin_until_it_is_cleared() {
    let rig = rig();
    let (mut mob, arm) = (rig.spawn(), rig.bone("arm").unwrap());
    mob.edits_mut().set(arm, Channel::Rotation, vec3(1.0, 2.0, 3.0)).unwrap();
    mob.edits_mut().add(arm, Channel::Position, Vec3::X).unwrap();
    assert!(mob.edits_mut().set(arm, Channel::Rotation, Vec3::NAN).is_err());
    for has_skin in [false, true] {
        if has_skin {
            mob.set_skin("default", &skin()).unwrap();
        }
        let posed = mob.update(0.25).unwrap().bone_pose("arm").unwrap();
        let height = if has_skin { 9.0 } else { 8.0 };
        assert_eq!((posed.rotation, posed.position), (vec3(1.0, 2.0, 3.0), vec3(1.0, height, 0.0)));
    }
    mob.edits_mut().clear(arm, Channel::Rotation);
    assert_eq!(mob.update(0.25).unwrap().bone_pose("arm").unwrap().rotation.x, 40.0);
}

#[test]
fn an_animator_drives_bones_and_variables_and_equipment_follows() {
    let mut builder = Machine::builder();
    let clip = Clip::new("look")
        .with_track(Track::new("head.rotation", [(0.0, Vec3::ZERO), (1.0, Vec3::Y * 90.0)]))
        .with_track(Track::new("v.size", [(0.0, 0.0), (1.0, 2.0)]));
    builder.state("look", State::new(clip));
    let (mut animator, mut claims) = (Animator::new(&builder.build().unwrap()), Claims::new());

    let mut mob = rig().spawn();
    mob.equip(EquipmentSlot::Head, "test:hat").unwrap();
    animator.play(&mut mob.as_target(BlendMode::Additive), &mut claims).unwrap();
    animator.update(0.5, &mut mob.as_target(BlendMode::Additive), &claims).unwrap();
    let frame = mob.update(0.5).unwrap();
    assert_eq!(
        (frame.bone_pose("head").unwrap().rotation.y, frame.get("v.size")),
        (45.0, Some(1.into()))
    );
    assert_eq!(frame.attachable(EquipmentSlot::Head).unwrap().matrix("head"), frame.matrix("head"));
}

#[test]
fn an_animators_relative_to_reaches_an_instance_a_member_and_a_snapshot() {
    let text = json!({"animations": {"look": {"bones": {
        "body": {"rotation": [0, 0, 90]},
        "head": {"rotation": [10, 0, 0], "relative_to": {"rotation": "entity"}},
    }}}});
    let look =
        blockrig::Clip::parse_named(&blockrig::Source::new("f", text.to_string()), "look").unwrap();
    let rig = Pack::from_files(support::files(json!({}), &[])).rig("test:x").unwrap();
    let mut builder = Machine::builder();
    builder.state("look", &look);
    let machine = builder.build().unwrap();

    let (mut mob, mut twin, mut crowd) = (rig.spawn(), rig.spawn(), blockrig::Crowd::new());
    let [_, member] = [(); 2].map(|()| crowd.spawn(&rig));
    let mut second = crowd.member_mut(member).unwrap();
    for mut target in [mob.as_target(BlendMode::Override), second.as_target(BlendMode::Additive)] {
        Animator::new(&machine).play(&mut target, &mut Claims::new()).unwrap();
    }
    assert!(twin.restore(&mob.save()).is_empty());
    crowd.update(0.0).unwrap();
    for frame in [mob.update(0.0).unwrap(), twin.update(0.0).unwrap(), crowd.frame(member).unwrap()]
    {
        let mut sampler = blockrig::Sampler::new([&look], frame.geometry().unwrap()).unwrap();
        assert_eq!(frame.matrices(), sampler.sample(0.0).matrices());
    }
}
