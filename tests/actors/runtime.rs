//! Runtime animations from strangers.

use allocation_counter::measure;
use blockrig::molang::EngineVersion;
use blockrig::{EquipmentSlot, Instance, RuntimeAnimation, query};

use crate::rig;

/// Calls that differ in every name, string and number.
fn flood(mob: &mut Instance, calls: std::ops::Range<u32>) {
    for n in calls {
        let stop = format!("v.name{n} = 'text {n}'; return q.query{n} + q.property('p{n}') > {n};");
        let animation = RuntimeAnimation::new("nod").with_stop_expression(&stop);
        mob.play_animation(
            &animation.with_controller(&format!("c{n}")).with_next_state(&format!("s{n}")),
        )
        .unwrap();
        mob.equip(EquipmentSlot::Head, &format!("test:item{n}")).unwrap();
        assert!(mob.play_animation(&RuntimeAnimation::new(&format!("clip{n}"))).is_err());
        if n % 16 == 0 {
            mob.update(0.05).unwrap();
        }
    }
}

#[test]
fn distinct_calls_leave_memory_bounded_and_drop_the_oldest() {
    let mut mob = rig().spawn();
    flood(&mut mob, 1000..2000);
    assert!(measure(|| flood(&mut mob, 2000..4000)).bytes_current < 4096);
    let frame = mob.update(0.05).unwrap();
    assert_eq!(frame.runtime_states().count(), 128);
    assert_eq!((frame.state("c3871"), frame.state("c3872")), (None, Some("nod")));
    assert_eq!(frame.get("v.name3999"), Some("text 3999".into()));
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut mob = rig().spawn();
    let nod = || RuntimeAnimation::new("nod");
    mob.play_animation(&nod()).unwrap();
    mob.update(0.05).unwrap();
    let mut twin = mob.clone();
    for (bad, code) in [
        (RuntimeAnimation::new("nodd"), "unknown-name"),
        (RuntimeAnimation::new("mood"), "unknown-name"),
        (nod().with_stop_expression("1 +"), "bad-molang"),
        (nod().with_blend_out_time(f32::NAN), "bad-runtime-animation"),
        (nod().with_controller(&"c".repeat(513)), "limit"),
        (nod().with_stop_expression(&" 1".repeat(20_000)), "limit"),
    ] {
        assert_eq!(mob.play_animation(&bad).unwrap_err().code().name(), code);
    }
    assert_eq!(mob.update(0.05).unwrap().matrices(), twin.update(0.05).unwrap().matrices());
}

#[test]
fn the_stop_expression_is_read_at_its_own_version() {
    for (number, state) in [(5, "default"), (6, "nod")] {
        let mut mob = rig().spawn();
        let animation = RuntimeAnimation::new("nod").with_stop_expression("!(1 || 0 && 0)");
        mob.play_animation(&animation.with_version(EngineVersion::from_molang_version(number)))
            .unwrap();
        assert_eq!(mob.update(0.0).unwrap().state("__runtime_controller"), Some(state));
    }
}

#[test]
fn a_stop_expression_reads_what_motion_derives_and_what_a_column_supplies() {
    let mut crowd = blockrig::Crowd::new();
    let mob = crowd.spawn(&rig());
    crowd.set_column(query::IS_SLEEPING, &[1.0]).unwrap();
    let stop =
        RuntimeAnimation::new("walk").with_stop_expression("q.is_sleeping && q.position(1) > 70");
    crowd.member_mut(mob).unwrap().play_animation(&stop).unwrap();
    for (height, state) in [(70.0, "walk"), (70.5, "default")] {
        crowd.set_motions(&[blockrig::Motion::at([0.0, height, 0.0])]).unwrap();
        crowd.update(0.05).unwrap();
        assert_eq!(crowd.frame(mob).unwrap().state("__runtime_controller"), Some(state));
    }
}

#[test]
fn the_state_that_a_call_leaves_fades_by_its_own_time() {
    let mut mob = rig().spawn();
    mob.play_animation(&RuntimeAnimation::new("nod").with_blend_out_time(0.5)).unwrap();
    let pitch = |mob: &mut Instance| {
        let degrees = mob.update(0.25).unwrap().bone_pose("head").unwrap().rotation.x;
        (degrees * 1e3).round() / 1e3
    };
    assert_eq!([(); 2].map(|()| pitch(&mut mob)), [0.0, 5.0]);
    mob.play_animation(&RuntimeAnimation::new("walk").with_stop_expression("0")).unwrap();
    assert_eq!([(); 3].map(|()| pitch(&mut mob)), [10.0, 7.5, 0.0]);
}
