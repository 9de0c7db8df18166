//! Any mix of calls gives the same bits alone and in a crowd, and a warm update allocates nothing.

use allocation_counter::measure;
use blockrig::EquipmentSlot::{Head, MainHand, OffHand};
use blockrig::glam::Vec3;
use blockrig::{Channel, Crowd, Frame, Motion, RuntimeAnimation, query};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::{rig, skin};

/// One of the calls, on an instance or a member.
macro_rules! act {
    ($mob:expr, $choice:expr, $rig:expr, $skin:expr) => {{
        let (mob, is_odd) = (&mut $mob, $choice / 64 % 2 == 1);
        let nod = RuntimeAnimation::new("nod").with_blend_out_time(0.3);
        match $choice % 64 {
            0 => mob.equip(Head, "test:hat").unwrap(),
            1 => mob.equip(if is_odd { MainHand } else { OffHand }, "test:torch").unwrap(),
            2 => mob.unequip(if is_odd { MainHand } else { Head }),
            3 => mob.set_skin("default", $skin).unwrap(),
            4 => mob.clear_skin("default").unwrap(),
            5 => {
                mob.play_animation(&nod.with_controller(if is_odd { "mood" } else { "" })).unwrap()
            }
            6 => mob
                .play_animation(
                    &nod.with_stop_expression("v.size = math.random(0, 1); return v.size > 0.9;"),
                )
                .unwrap(),
            7 | 8 => mob.set(query::HAS_TARGET, is_odd).unwrap(),
            9 => mob.set(query::IS_INVISIBLE, is_odd).unwrap(),
            10 => mob.set_seen(is_odd),
            11 => mob
                .edits_mut()
                .add($rig.bone("arm").unwrap(), Channel::Scale, Vec3::splat(2.0))
                .unwrap(),
            12 => mob.set_first_person(is_odd).unwrap(),
            13 => mob.set_motion(Motion::at([f64::from($choice % 7), 0.0, 0.0])).unwrap(),
            _ => {}
        }
    }};
}

fn describe(frame: Frame<'_>) -> String {
    let matrices = Vec::from_iter(frame.drawables().map(|each| (each.owner(), each.matrices())));
    let effects =
        frame.effects().map(|each| (each.id(), each.emitter(), Vec::from_iter(each.variables())));
    let (states, stopped) =
        (Vec::from_iter(frame.runtime_states()), Vec::from_iter(frame.stopped_emitters()));
    format!(
        "{matrices:?} {:?} {states:?} {stopped:?} {:?}",
        Vec::from_iter(effects),
        frame.get("v.size")
    )
}

#[test]
fn a_member_gets_the_bits_of_an_instance_and_every_emitter_ends_once() {
    let (rig, skin, mut random) = (rig(), skin(), Pcg32::seed_from_u64(15));
    let mut crowd = Crowd::new();
    let spawn = |crowd: &mut Crowd, seed| {
        let mut lone = rig.spawn();
        lone.set_seed(seed);
        (crowd.insert(&lone), lone, Vec::new())
    };
    let mut mobs = Vec::from_iter((0..40).map(|seed| spawn(&mut crowd, seed)));
    let mut ended = 0;
    for number in 0..160 {
        for (member, lone, _) in &mut mobs {
            let choice = random.next_u32();
            act!(crowd.member_mut(*member).unwrap(), choice, rig, &skin);
            act!(*lone, choice, rig, &skin);
        }
        crowd.update(0.05).unwrap();
        // Taking one out moves another to its lane, with all that its last update gave.
        let (gone, ..) = mobs.swap_remove(random.next_u32() as usize % 4);
        crowd.remove(gone).unwrap();
        for (member, lone, running) in &mut mobs {
            let frame = lone.update(0.05).unwrap();
            assert_eq!(describe(crowd.frame(*member).unwrap()), describe(frame), "frame {number}");
            running.extend(frame.effects().filter_map(|effect| effect.emitter()));
            for emitter in frame.stopped_emitters() {
                running.swap_remove(running.iter().position(|&own| own == emitter).unwrap());
                ended += 1;
            }
        }
        mobs.insert(0, spawn(&mut crowd, number + 100));
    }
    assert!(ended > 50, "{ended}");
}

#[test]
fn a_warm_update_allocates_nothing() {
    let (rig, skin, mut crowd) = (rig(), skin(), Crowd::new());
    let mut lone = rig.spawn();
    let laps = RuntimeAnimation::new("nod").with_blend_out_time(0.3).with_next_state("walk");
    let stop = "v.tint.g = 1; v.word = 'Bye'; v.unknown = 'Text'; return q.state_time > 0.4;";
    lone.play_animation(
        &RuntimeAnimation::new("walk").with_next_state("nod").with_stop_expression(stop),
    )
    .unwrap();
    lone.play_animation(&laps).unwrap();
    for choice in [0_u32, 1, 65, 3, 11, 13] {
        act!(lone, choice, rig, &skin);
    }
    (0..3).for_each(|_| _ = crowd.insert(&lone));
    let mut play = |frames: std::ops::Range<u32>| {
        let mut effects = 0;
        for number in frames {
            let is_angry = f32::from(number / 10 % 2 == 0);
            lone.equip(Head, "test:hat").unwrap();
            lone.set(query::HAS_TARGET, is_angry).unwrap();
            crowd.set_column(query::HAS_TARGET, &[is_angry; 3]).unwrap();
            crowd.update(0.05).unwrap();
            effects +=
                lone.update(0.05).unwrap().effects().flat_map(|each| each.variables()).count();
        }
        assert!(effects > 0);
    };
    play(0..200);
    assert_eq!(measure(|| play(200..400)).count_total, 0);
}
