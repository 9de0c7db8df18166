//! Members that are taken out or moved to another rig, and the memory that they leave.

use allocation_counter::measure;
use blockrig::{Crowd, Pack, demo, query};
use serde_json::json;

use crate::support::{self, codes, controllers, dressed};
use crate::{Dice, describe, dressed_rig, matrices, spawn, steer, update};

#[test]
fn a_member_that_is_taken_out_keeps_its_frame_and_plays_on() {
    let (registry, mut crowd, dice) = (dressed::registry(), Crowd::new(), &mut Dice::new(5));
    let rig = dressed_rig(&registry, "math.random(0, 30)");
    let members = Vec::from_iter((0..40).map(|_| spawn(&mut crowd, &rig, dice)));
    for _ in 0..5 {
        steer(&mut crowd, dice);
        update(&mut crowd, &registry);
    }
    assert!(!rig.reads(query::YAW_SPEED));
    crowd.set_column(query::YAW_SPEED, &Vec::from_iter((0..40_u8).map(f32::from))).unwrap();

    let mut staying = crowd.clone();
    let mut taken = Vec::from_iter(members.iter().map(|&member| crowd.take(member).unwrap()));
    assert!(crowd.is_empty() && crowd.take(members[0]).is_err());
    for step in 0..6 {
        for (&member, alone) in members.iter().zip(&mut taken) {
            let (frame, expected) = (alone.frame(), staying.frame(member).unwrap());
            assert_eq!(
                (matrices(frame), describe(frame)),
                (matrices(expected), describe(expected))
            );
            assert_eq!(frame.get("query.yaw_speed").unwrap().to_number(), member.index() as f32);
            assert_eq!(frame.pose().is_some(), step > 0 || expected.pose().is_some());
            alone.update_with(0.05, &registry, &1.5).unwrap();
        }
        update(&mut staying, &registry);
    }
}

#[test]
fn a_member_moves_to_a_reloaded_rig_with_no_jolt() {
    let (registry, mut crowd, dice) = (dressed::registry(), Crowd::new(), &mut Dice::new(6));
    let [old, new] = [(); 2].map(|()| dressed_rig(&registry, "math.random(0, 30)"));
    let members = Vec::from_iter((0..40).map(|_| spawn(&mut crowd, &old, dice)));
    let mut staying = crowd.clone();
    for (step, moving) in (0..).zip(members.chunks(7)) {
        for &member in moving {
            assert!(crowd.move_to_rig(member, &new).unwrap().is_empty());
        }
        for each in [&mut crowd, &mut staying] {
            steer(each, &mut Dice::new(step));
            update(each, &registry);
        }
        for &member in &members {
            let [moved, stayed] = [&crowd, &staying].map(|each| each.frame(member).unwrap());
            assert_eq!((matrices(moved), describe(moved)), (matrices(stayed), describe(stayed)));
        }
    }
    assert_eq!(Vec::from_iter(crowd.herds().iter().map(|herd| herd.members().len())), [0, 40]);
}

#[test]
fn what_the_new_rig_lacks_is_reported() {
    let rig_with = |state: &str| {
        let states = json!({"default": {"transitions": [{state: "q.is_moving"}]}, state: {}});
        let scripts = json!({"pre_animation": "v.age = (v.age ?? 0) + 1;", "animate": ["mood"]});
        let others = [controllers(json!({"mood": {"states": states}}))];
        Pack::from_files(support::files(json!({"scripts": scripts}), &others))
            .rig("test:x")
            .unwrap()
    };
    let mut crowd = Crowd::new();
    let member = crowd.spawn(&rig_with("angry"));
    crowd.set_column(query::IS_MOVING, &[1.0]).unwrap();
    crowd.update(0.05).and(crowd.update(0.05)).unwrap();

    let losses = crowd.move_to_rig(member, &rig_with("calm")).unwrap();
    assert_eq!(codes(&losses), ["not-restored"]);
    assert!(losses.to_string().contains("angry"), "{losses}");
    crowd.update(0.05).unwrap();
    assert_eq!(crowd.frame(member).unwrap().get("v.age").unwrap().to_number(), 3.0);
}

#[test]
fn shrinking_gives_back_what_departed_members_held() {
    let rigs = [demo::pack().rig(demo::ENTITY).unwrap(), dressed_rig(&dressed::registry(), "0")];
    let ray = blockrig::Ray::new([0.0; 3], [1.0; 3]).unwrap();
    // The last three of the first thirteen stay, and are all of the second rig.
    let crowd_of = |count: usize| {
        let mut crowd = Crowd::new();
        let rig_of = |index: usize| &rigs[usize::from(index >= 10 && index % 9 < 4)];
        let members = Vec::from_iter((0..count).map(|index| crowd.spawn(rig_of(index))));
        crowd.set_column(query::YAW_SPEED, &vec![7.0; count]).unwrap();
        crowd.update(0.05).unwrap();
        crowd.cast(ray).nearest_by(|_, _| Some(Default::default())).unwrap();
        let departing = members.iter().filter(|member| !(10..13).contains(&member.index()));
        departing.for_each(|&member| crowd.remove(member).unwrap());
        (crowd, members[count - 1])
    };
    let held = |count: usize, shrinks: bool| {
        let mut kept = None;
        let make = || {
            let (crowd, _) = kept.insert(crowd_of(count));
            if shrinks {
                crowd.shrink_to_fit();
            }
        };
        measure(make).bytes_current
    };
    // The first crowd also makes the thread's scratch space.
    held(13, false);
    let (small, large, shrunk) = (held(13, true), held(2000, false), held(2000, true));
    assert!(large > 20 * small && shrunk <= small + small / 10, "{small} {large} {shrunk}");

    let (mut crowd, departed) = crowd_of(100);
    let mut unshrunk = crowd.clone();
    crowd.shrink_to_fit();
    assert_eq!((crowd.len(), crowd.column_len(), crowd.herds().len()), (3, 13, 1));
    assert!(!crowd.contains(departed));
    assert_eq!(crowd.spawn(&rigs[0]).index(), 0);
    for _ in 0..2 {
        for (member, expected) in unshrunk.frames() {
            let frame = crowd.frame(member).unwrap();
            assert_eq!(matrices(frame), matrices(expected));
            assert_eq!(frame.get("query.yaw_speed").unwrap().to_number(), 7.0);
        }
        crowd.update(0.05).and(unshrunk.update(0.05)).unwrap();
    }
}
