//! Bindings that outlive later programs, and what they refuse.

use bedrock_query_api::{Bindings, Catalog, Clocks, Origin, Registry, query};
use molang::{Error, ErrorKind};

use crate::{Mob, compiler};

#[test]
fn bindings_made_first_serve_programs_compiled_later() -> Result<(), Error> {
    let mut registry = Registry::<f32>::new();
    registry.register_number("beat", |rate, ask| rate * ask.anim_time()).unwrap();
    let (catalog, mut clocks) = (registry.catalog(), Clocks::default());
    let mut compiler = compiler(&catalog);
    let bindings = Bindings::new(&catalog, &mut compiler)?;
    let mut state = compiler.state();

    bindings.set(&mut state, 0, query::HEALTH, 7)?;
    bindings.set(&mut state, 0, query::ANIM_TIME, 2)?;
    bindings.set(&mut state, 0, query::VARIANT_NAME, "Albino")?;
    bindings.set_keyed(&mut state, 0, query::POSITION, 1, 64)?;
    bindings.set_keyed(&mut state, 0, query::PROPERTY, "a:b", "warm")?;
    state.write_column(bindings.slot_to_write(query::HUNGER)?, &[4.0])?;
    state.set("q.ground_speed", 5)?;
    clocks.start_action(&mut state, &bindings, 0, "attack", 8.0)?;
    clocks.advance(&mut state, &bindings, &[0.0])?;
    clocks.advance(&mut state, &bindings, &[0.1])?;
    assert_eq!(bindings.slot(query::HEALTH), None);
    let saved = state.save();

    for (text, expected) in [
        ("q.health", 7.0),
        ("q.variant_name == 'albino' && q.property('A:B') == 'warm'", 1.0),
        ("q.position(1)", 64.0),
        ("q.hunger * q.ground_speed", 20.0),
        ("q.life_time + q.delta_time", 0.2),
        ("v.attack_time", 0.25),
        ("q.beat", 6.0),
    ] {
        let (program, host) = (compiler.compile(text)?, registry.host(&bindings, &[3.0]));
        assert_eq!(program.eval_with(&mut state, &host), expected.into(), "{text}");
        let mut restored = compiler.state();
        assert!(restored.restore(&saved).is_empty());
        assert_eq!(program.eval_with(&mut restored, &host), expected.into(), "{text}, restored");
    }
    assert_eq!(bindings.slot(query::HEALTH), state.slot("q.health"));
    assert_eq!(bindings.keyed_slot(query::POSITION, &1.into()), state.slot("q.position(1)"));
    Ok(())
}

#[test]
fn unsetting_takes_back_keyed_values() -> Result<(), Error> {
    let mut mob = Mob::new("q.property + q.property('a') + q.property(v.key ?? 'b')");
    let supply = |Mob { bindings, state, .. }: &mut Mob| {
        bindings.set(state, 0, query::PROPERTY, 1)?;
        bindings.set_keyed(state, 0, query::PROPERTY, "a", 10)?;
        bindings.set_keyed(state, 0, query::PROPERTY, "b", 100)
    };
    for (key, expected) in [("A", 102), ("B", 12), ("c", 111)] {
        supply(&mut mob)?;
        mob.bindings.unset_keyed(&mut mob.state, 0, query::PROPERTY, key)?;
        assert_eq!(mob.read(), expected.into(), "{key}");
    }
    mob.bindings.unset(&mut mob.state, 0, query::PROPERTY)?;
    assert_eq!(mob.read(), 0.into());
    Ok(())
}

#[test]
fn a_custom_query_of_another_registry_is_refused() {
    let mut registry = Registry::<()>::new();
    let shared = registry.register_number("shared", |_, _| 0.0).unwrap();
    let foreign = registry.clone().register_number("own", |_, _| 0.0).unwrap();
    let own = registry.register_number("own", |_, _| 0.0).unwrap();
    let catalog = registry.catalog();
    assert_eq!([shared, own, foreign].map(|query| catalog.contains(query)), [true, true, false]);
    assert_eq!((catalog.name(foreign), catalog.info(foreign).origin), ("", Origin::Custom));

    let mut mob = Mob::with_catalog(&catalog, "q.own(1)");
    let Mob { bindings, state, .. } = &mut mob;
    bindings.set(state, 0, own, 2).unwrap();
    let results = [
        bindings.set(state, 0, foreign, 3),
        bindings.set_keyed(state, 0, foreign, 1, 3),
        bindings.unset(state, 0, foreign),
        bindings.unset_keyed(state, 0, foreign, 1),
    ];
    assert_eq!(results.map(|result| result.unwrap_err().kind()), [ErrorKind::ForeignHandle; 4]);
    assert_eq!((bindings.slot(foreign), bindings.keyed_slot(foreign, &1.into())), (None, None));
    assert_eq!(mob.read(), 2.into());
}

#[test]
fn a_wrong_state_lane_or_type_is_refused() {
    let (mut mob, mut other) = (Mob::new("q.health"), Mob::new("q.health"));
    let Mob { bindings, state, clocks, .. } = &mut mob;
    bindings.set(state, 0, query::HEALTH, 2).unwrap();
    let results = [
        (bindings.set(&mut other.state, 0, query::HEALTH, 3), ErrorKind::ForeignHandle),
        (clocks.advance(&mut other.state, bindings, &[1.0]), ErrorKind::ForeignHandle),
        (bindings.set(state, 1, query::HEALTH, 3), ErrorKind::NoSuchLane),
        (bindings.unset(state, 1, query::HEALTH), ErrorKind::NoSuchLane),
        (bindings.set(state, 0, query::HEALTH, "3"), ErrorKind::WrongType),
        (bindings.set(state, 0, query::IS_RUNNING, "yes"), ErrorKind::WrongType),
    ];
    for (result, expected) in results {
        assert_eq!(result.unwrap_err().kind(), expected);
    }
    assert_eq!((mob.read(), other.read(), mob.clocks.age(0)), (2.into(), 0.into(), 0.0));
}

#[test]
fn threads_that_supply_a_new_query_at_once_share_its_slot() {
    let catalog = Catalog::default();
    let mut compiler = compiler(&catalog);
    let bindings = Bindings::new(&catalog, &mut compiler).unwrap();
    let mut states = [(); 4].map(|()| compiler.state());
    std::thread::scope(|scope| {
        for (value, state) in (1..).zip(&mut states) {
            let (bindings, catalog) = (&bindings, &catalog);
            scope.spawn(move || {
                catalog.iter().for_each(|query| bindings.set(state, 0, query, value).unwrap());
            });
        }
    });
    let program = compiler.compile("q.health * q.trade_tier").unwrap();
    assert_eq!(
        states.each_mut().map(|state| program.eval(state).to_number()),
        [1.0, 4.0, 9.0, 16.0]
    );
}
