//! Age and timed actions.

use std::time::Duration;

use bedrock_query_api::{ATTACK_TICKS, Clocks, GRAZE_TICKS, ROAR_TICKS, query};
use molang::{ErrorKind, Value};
use proptest::prelude::*;

use crate::{Mob, seeded};

#[test]
fn life_time_is_the_age_unless_it_is_supplied() {
    let mut mob = Mob::new("q.life_time * 10 + q.delta_time");
    assert_eq!([0.0, 0.5, 0.25].map(|dt| mob.update(dt).to_number()), [0.0, 5.5, 7.75]);
    mob.bindings.set(&mut mob.state, 0, query::LIFE_TIME, 3).unwrap();
    assert_eq!(mob.update(1.0), 31.into());
    mob.bindings.unset(&mut mob.state, 0, query::LIFE_TIME).unwrap();
    for dt in [f32::NAN, f32::INFINITY, -1.0] {
        assert_eq!(mob.update(dt), 17.5.into());
    }
}

#[test]
fn an_old_entity_still_ages() {
    let mut mob = Mob::new("q.life_time");
    mob.update(1e7);
    for _ in 0..64 {
        mob.update(1.0 / 64.0);
    }
    assert_eq!((mob.clocks.age(0), mob.read()), (10_000_001.0, 10_000_001.into()));
}

#[test]
fn an_action_lasts_its_ticks_at_any_frame_rate() {
    let actions =
        [("attack", ATTACK_TICKS, 8), ("roar", ROAR_TICKS, 48), ("graze", GRAZE_TICKS, 80)];
    for (name, ticks, expected_ticks) in actions {
        for rate in [20, 30, 50, 60, 100, 240] {
            let mut mob = Mob::new("q.action");
            mob.act(name, ticks);
            let updates = (0..2000).take_while(|_| mob.update(1.0 / rate as f32) == name.into());
            assert_eq!(updates.count(), expected_ticks * rate / 20, "{name} at {rate} Hz");
            assert_eq!(mob.read(), "none".into());
        }
    }
}

#[test]
fn a_new_action_replaces_the_old() {
    let mut mob = Mob::new("q.action");
    mob.act("graze", 1000.0);
    mob.update(1.0);
    mob.act("roar", 40.0);
    assert_eq!([9.0, 1.0, 1.0].map(|dt| mob.update(dt)), ["roar", "roar", "none"].map(Value::from));
}

#[test]
fn an_action_without_a_duration_is_never_seen() {
    let mut mob = Mob::new("q.action");
    for ticks in [0.0, -1.0, f32::NAN] {
        mob.act("roar", ticks);
        assert_eq!(mob.update(0.0), "none".into());
    }
}

#[test]
fn a_cancelled_timer_leaves_a_supplied_action_alone() {
    let mut mob = Mob::new("q.action");
    mob.act("attack", ATTACK_TICKS);
    mob.clocks.cancel_action(0).unwrap();
    mob.bindings.set(&mut mob.state, 0, query::ACTION, "eat").unwrap();
    assert_eq!([9.0, 9.0].map(|dt| mob.update(dt)), ["eat", "eat"].map(Value::from));
}

#[test]
fn attack_time_rises_over_an_attack_only() {
    let mut mob = Mob::new("math.round(v.attack_time * 100)");
    for (action, expected) in [("attack", [0, 25, 50, 75, 0]), ("roar", [0; 5])] {
        mob.act(action, ATTACK_TICKS);
        assert_eq!([0.1; 5].map(|dt| mob.update(dt)), expected.map(Value::from));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_entity_moved_into_a_batch_goes_on_as_it_would_alone(
        lane in 0..32_usize,
        moved_at in 0..10_usize,
        steps in prop::collection::vec((0.0..0.3_f32, prop::option::weighted(0.3, 0.0..20.0_f32)), 30),
    ) {
        let mut mob = Mob::new("q.life_time + q.delta_time + v.attack_time + (q.action == 'attack')");
        let (mut batch, mut clocks) = (mob.state.fresh::<32>(), Clocks::default());
        for (step, (dt, ticks)) in steps.into_iter().enumerate() {
            if let Some(ticks) = ticks {
                mob.act("attack", ticks);
                let actor = if step > moved_at { lane } else { (lane + 1) % 32 };
                clocks.start_action(&mut batch, &mob.bindings, actor, "attack", ticks).unwrap();
            }
            if step == moved_at {
                batch.entity_mut(lane).copy_from(mob.state.entity(0)).unwrap();
                clocks.copy_lane(lane, &mob.clocks, 0).unwrap();
            }
            let alone = mob.update(dt);
            let steps = std::array::from_fn(|other| if other == lane { dt } else { 0.07 });
            clocks.advance(&mut batch, &mob.bindings, &steps).unwrap();
            mob.program.run(&mut batch, &mut []);
            if step >= moved_at {
                prop_assert_eq!(batch.entity(lane).result(), alone);
            }
        }
    }
}

#[test]
fn a_duration_serves_for_a_step_and_for_an_action() {
    let Mob { program, bindings, mut state, mut clocks } =
        Mob::new("q.is_roaring + q.life_time * 10");
    clocks.start_action(&mut state, &bindings, 0, "roar", Duration::from_millis(200)).unwrap();
    let values = [0, 100, 100].map(|millis| {
        clocks.advance(&mut state, &bindings, &[Duration::from_millis(millis)]).unwrap();
        program.eval(&mut state).to_number()
    });
    assert_eq!(values, [1.0, 2.0, 2.0]);
}

#[test]
fn a_lane_beyond_the_width_is_refused() {
    let mut mob = Mob::new("q.action");
    mob.act("roar", 40.0);
    mob.update(1.0);
    let Mob { bindings, state, clocks, .. } = &mut mob;
    let (before, other) = (clocks.save(0), Clocks::<1>::default());
    let results = [
        clocks.start_action(state, bindings, 1, "graze", 1.0),
        clocks.cancel_action(1),
        clocks.restore(64, &other.save(0)),
        clocks.restore(0, &other.save(1)),
        clocks.copy_lane(0, &other, usize::MAX),
    ];
    assert_eq!(results.map(|result| result.unwrap_err().kind()), [ErrorKind::NoSuchLane; 5]);
    assert_eq!((clocks.age(1), clocks.save(0)), (0.0, before));
    assert_eq!(mob.read(), "roar".into());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn saved_clocks_go_on_in_a_lane_of_another_compiler(
        lane in 0..8_usize,
        cut in 0..20_usize,
        steps in prop::collection::vec((0.0..0.3_f32, prop::option::weighted(0.3, 0.0..20.0_f32)), 30),
    ) {
        let text = "q.life_time + q.delta_time + v.attack_time + (q.action == 'attack')";
        let (mut mob, other) = (Mob::new(text), Mob::new(&format!("v.a = q.health; return {text};")));
        let (mut batch, mut clocks) = (other.state.fresh::<8>(), Clocks::default());
        for (step, (dt, ticks)) in steps.into_iter().enumerate() {
            if let Some(ticks) = ticks {
                mob.act("attack", ticks);
                clocks.start_action(&mut batch, &other.bindings, lane, "attack", ticks)?;
            }
            if step == cut {
                prop_assert!(batch.entity_mut(lane).restore(&mob.state.save()).is_empty());
                clocks.restore(lane, &mob.clocks.save(0))?;
            }
            let alone = mob.update(dt);
            clocks.advance(&mut batch, &other.bindings, &[if step < cut { 0.07 } else { dt }; 8])?;
            other.program.run(&mut batch, &mut []);
            if step >= cut {
                prop_assert_eq!(batch.entity(lane).result(), alone);
                prop_assert_eq!(clocks.save(lane), mob.clocks.save(0));
            }
        }
    }
}
