//! A run that is cut, stored and restored elsewhere goes on with the same bits.

use blockrig::{BlendMode, Crowd, EquipmentSlot, Motion, MotionEvent, Snapshot};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support;
use crate::world::{ACTIONS, World, act, animator, describe};

pub fn through_bytes(snapshot: &Snapshot) -> Snapshot {
    Snapshot::from_bytes(&snapshot.to_bytes().unwrap()).unwrap()
}

fn through_json(snapshot: &Snapshot) -> Snapshot {
    serde_json::from_str(&serde_json::to_string(snapshot).unwrap()).unwrap()
}

/// For each frame, what the host does and how long it lasts.
fn frames(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<(Vec<usize>, f32)>> {
    let dt = prop::sample::select(&[0.0, 1.0 / 60.0, 0.05, 0.05, 0.0371, 0.13, 0.9][..]);
    prop::collection::vec((prop::collection::vec(0..ACTIONS, 0..4), dt), count)
}

#[test]
fn a_random_run_that_is_cut_at_any_frame_goes_on_with_the_same_bits() {
    let config = ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(seed: u64, run in frames(12..48), cut in 0..36_usize, is_animated: bool)| {
        let worlds = [(); 3].map(|()| World::new());
        let [first, second, third] = &worlds;
        let (mut original, mut twin, mut crowd) = (first.spawn(), second.spawn(), Crowd::new());
        let [_, member] = [(); 2].map(|()| crowd.spawn(&third.rig));
        original.set_seed(seed);
        let mode = BlendMode::Additive;
        let mut animators = [(); 3].map(|()| animator());
        let (own, claims) = &mut animators[0];
        if is_animated {
            own.play(&mut original.as_target(mode), claims).unwrap();
        }
        let cut = cut % (run.len() - 8);
        for (frame, (actions, dt)) in run.into_iter().enumerate() {
            for &action in &actions {
                act!(original, first, action, frame);
                if frame > cut {
                    act!(twin, second, action, frame);
                    act!(crowd.member_mut(member).unwrap(), third, action, frame);
                }
            }
            // The cut falls between the host's calls and the update that acts on them.
            if frame == cut {
                let stored = through_bytes(&original.save());
                let losses = crowd.member_mut(member).unwrap().restore(&stored);
                prop_assert!(losses.is_empty(), "{}", losses);
                let losses = twin.restore(&through_json(&crowd.save(member).unwrap()));
                prop_assert!(losses.is_empty(), "{}", losses);
                // An animator is the host's, which keeps it beside the snapshot.
                animators = [(); 3].map(|()| animators[0].clone());
            }
            let [(a, of_a), (b, of_b), (c, of_c)] = &mut animators;
            if is_animated {
                a.update(dt, &mut original.as_target(mode), of_a).unwrap();
            }
            let expected = describe(original.update(dt).unwrap());
            if frame < cut {
                continue;
            }
            if is_animated {
                b.update(dt, &mut twin.as_target(mode), of_b).unwrap();
                c.update(dt, &mut crowd.member_mut(member).unwrap().as_target(mode), of_c).unwrap();
            }
            crowd.update(dt).unwrap();
            let alone = describe(twin.update(dt).unwrap());
            for actual in [alone, describe(crowd.frame(member).unwrap())] {
                for (actual, expected) in actual.lines().zip(expected.lines()) {
                    prop_assert_eq!(actual, expected, "in frame {}, cut at {}", frame, cut);
                }
            }
        }
    });
}

#[corpus::test]
fn every_vanilla_mob_goes_on_from_a_small_snapshot() {
    let (first, second) = (support::vanilla(), support::vanilla());
    let mut sizes = Vec::new();
    for id in first.entities().map(|entity| entity.identifier()) {
        let (mut mob, mut twin) = (first.rig(id).unwrap().spawn(), second.rig(id).unwrap().spawn());
        for frame in 0..40_u8 {
            if frame == 20 {
                sizes.push((mob.save().to_bytes().unwrap().len(), id));
                mob.equip(EquipmentSlot::MainHand, "minecraft:bow").unwrap();
                mob.trigger(MotionEvent::Swing).unwrap();
            }
            if frame == 23 {
                let losses = twin.restore(&through_bytes(&mob.save()));
                assert!(losses.is_empty(), "{id}: {losses}");
            }
            let x = f64::from(frame) * 0.07;
            let [expected, actual] = [&mut mob, &mut twin].map(|own| {
                own.set_motion(Motion::at([x, 64.0, x * x]).with_yaw(frame.into())).unwrap();
                let frame_now = own.update(1.0 / 60.0).unwrap();
                (frame >= 23).then(|| describe(frame_now))
            });
            assert_eq!(actual, expected, "{id} in frame {frame}");
        }
    }
    sizes.retain(|&(_, id)| id != "minecraft:player");
    sizes.sort_by(|a, b| b.cmp(a));
    assert!(sizes[0].0 <= 2048, "{:?}", &sizes[..5]);
}
