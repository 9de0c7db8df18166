//! Posing on demand.

use blockrig::anim::hit::Body;
use blockrig::{Crowd, Member, Placement, Ray, Rig, query};

use crate::support::{self, dressed};
use crate::{Dice, describe, dressed_rig, matrices, plain_rig, spawn, steer, update};

/// Forty unseen members. If the rig has their clips, every other one has layers.
fn unseen_crowd(rig: &Rig, has_layers: bool, dice: &mut Dice) -> (Crowd, Vec<Member>) {
    let mut crowd = Crowd::new();
    let members = Vec::from_iter((0..40).map(|_| spawn(&mut crowd, rig, dice)));
    for &member in &members {
        let mut mob = crowd.member_mut(member).unwrap();
        mob.set_seen(false);
        if has_layers && member.index() % 2 == 0 {
            dressed::add_layers(mob.layers_mut());
        }
    }
    (crowd, members)
}

fn all_seen(crowd: &Crowd) -> Crowd {
    let mut seen = crowd.clone();
    crowd.members().for_each(|member| seen.member_mut(member).unwrap().set_seen(true));
    seen
}

#[test]
fn the_pose_is_the_one_that_being_seen_would_have_given() {
    let (registry, dice) = (dressed::registry(), &mut Dice::new(3));
    for (rig, has_layers) in [
        (plain_rig(&registry, "this + 7"), false),
        (dressed_rig(&registry, "v.k = q.life_time * 9; return v.k;"), true),
    ] {
        let (mut crowd, members) = unseen_crowd(&rig, has_layers, dice);
        for _ in 0..8 {
            steer(&mut crowd, dice);
            let mut seen = all_seen(&crowd);
            update(&mut crowd, &registry);
            update(&mut seen, &registry);
            let mut leaving = crowd.clone();
            for &member in &members {
                let expected = matrices(seen.frame(member).unwrap());
                assert!(crowd.frame(member).unwrap().is_unposed());
                assert_eq!(matrices(crowd.pose_with(member, &registry, &1.5).unwrap()), expected);
                let mut alone = leaving.take(member).unwrap();
                assert_eq!(matrices(alone.pose_with(&registry, &1.5).unwrap()), expected);
            }
        }
    }
}

#[test]
fn posing_changes_nothing_else_now_or_later() {
    let (registry, dice) = (dressed::registry(), &mut Dice::new(4));
    let rig = dressed_rig(&registry, "v.n = (v.n ?? 0) + math.random(0, 1); return v.n;");
    let (mut crowd, members) = unseen_crowd(&rig, true, dice);
    let (mut untouched, mut alone) = (crowd.clone(), crowd.clone().take(members[1]).unwrap());
    let mut alone_untouched = alone.clone();
    for step in 0..30 {
        for each in [&mut crowd, &mut untouched] {
            let dice = &mut Dice::new(step / 3);
            steer(each, dice);
            for &member in members.iter().step_by(2) {
                let mut mob = each.member_mut(member).unwrap();
                dressed::steer(mob.layers_mut(), dice.below(6));
                mob.set_seen(step % 3 == 2);
            }
            update(each, &registry);
        }
        for &member in &members {
            let expected = untouched.frame(member).unwrap();
            assert_eq!(matrices(crowd.frame(member).unwrap()), matrices(expected));
            assert_eq!(describe(crowd.pose(member).unwrap()), describe(expected));
            let [now, before] = [&crowd, &untouched].map(|each| format!("{:?}", each.save(member)));
            assert!(now == before, "the snapshot has changed");
        }
        let expected = describe(alone_untouched.update(0.05).unwrap());
        alone.update(0.05).unwrap();
        assert_eq!(describe(alone.pose()), expected);
    }
}

#[test]
fn a_frame_with_no_pose_refuses_a_ray() {
    let mut mob = plain_rig(&dressed::registry(), "0").spawn();
    mob.set(query::HEALTH, 1.0).unwrap();
    mob.set_seen(false);
    let ray = Ray::new([0.0, 0.5, -5.0], [0.0, 0.0, 1.0]).unwrap();
    assert!(mob.update(0.05).unwrap().raycast(ray, Placement::IDENTITY).is_err());
    let hit = mob.pose().raycast(ray, Placement::IDENTITY).unwrap().unwrap();
    assert_eq!((hit.bone().name(), hit.distance() as f32), ("body", 4.875));
    assert!(mob.update(0.05).unwrap().is_unposed());
}

#[corpus::test]
fn vanilla_mobs_are_posed_on_demand_as_when_they_are_seen() {
    let (pack, mut crowd) = (support::vanilla(), Crowd::new());
    for entity in pack.entities() {
        let member = crowd.spawn(&pack.rig(entity.identifier()).unwrap());
        let mut mob = crowd.member_mut(member).unwrap();
        mob.equip(blockrig::EquipmentSlot::MainHand, "minecraft:bow").unwrap();
        mob.equip(blockrig::EquipmentSlot::Head, "minecraft:iron_helmet").unwrap();
        mob.set_seen(false);
    }
    let mut differing = std::collections::BTreeSet::new();
    for step in 0..8 {
        steer(&mut crowd, &mut Dice::new(step));
        let mut seen = all_seen(&crowd);
        crowd.update(0.1).and(seen.update(0.1)).unwrap();
        for (member, expected) in seen.frames() {
            if matrices(crowd.pose(member).unwrap()) != matrices(expected) {
                differing.insert(expected.identifier().to_owned());
            }
        }
    }
    assert_eq!(Vec::from_iter(differing), [""; 0]);
}

#[corpus::test]
fn a_margin_of_two_blocks_holds_vanilla_mobs_that_walk_and_fight() {
    let pack = support::vanilla();
    let needs = pack.entities().filter_map(|entity| {
        let (mut crowd, mut most) = (Crowd::new(), 0.0_f64);
        let member = crowd.spawn(&pack.rig(entity.identifier()).unwrap());
        for step in 0..60 {
            steer(&mut crowd, &mut Dice::new(step / 6));
            crowd.set_by(query::MODIFIED_MOVE_SPEED, |_| 0.8).unwrap();
            crowd.set_by(query::MODIFIED_DISTANCE_MOVED, |_| step as f32).unwrap();
            crowd.set_by(query::HAS_TARGET, |_| f32::from(step > 30)).unwrap();
            crowd.update(0.1).unwrap();
            for draw in crowd.frame(member).unwrap().draws() {
                let body = Body::new(draw.geometry(), draw.matrices());
                for bounds in
                    body.hit_boxes(|bone| draw.is_visible(bone)).filter_map(|it| it.bounds())
                {
                    let corner = bounds.min.abs().max(bounds.max.abs()).length();
                    most = most.max(f64::from(corner) - body.turning_radius().unwrap());
                }
            }
        }
        (most > 2.0).then(|| (entity.identifier(), most))
    });
    assert_eq!(Vec::from_iter(needs), []);
}
