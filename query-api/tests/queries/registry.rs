//! The host's own queries.

use bedrock_query_api::RegisterError::{AlreadyRegistered, BuiltIn, InvalidName, Sealed};
use bedrock_query_api::internal::BONE_PIVOT;
use bedrock_query_api::{Bindings, Catalog, Kind, Origin, Registry, query};
use molang::{Call, Compiler, Declaration, Environment, FunctionId, Host, Lanes, Value};
use proptest::prelude::*;

use crate::{Mob, seeded};

struct Bird {
    rate: f32,
    mood: String,
}

fn bird(rate: f32) -> Bird {
    Bird { rate, mood: "afraid".into() }
}

fn registry() -> Registry<Bird> {
    let mut registry = Registry::<Bird>::new();
    registry.register_number("Wing_Beat", |bird, ask| bird.rate * ask.anim_time()).unwrap();
    registry.register_string("mood", |bird, _| &bird.mood).unwrap();
    registry
        .register_number("sum", |_, ask| ask.arguments().map(|one| one.to_number()).sum())
        .unwrap();
    registry.register_number("broken", |_, _| f32::NAN).unwrap();
    registry.register_number("fuse_time", |bird, _| bird.rate).unwrap();
    registry.register_string("block_state", |_, _| "open").unwrap();
    registry
        .register_string(
            "property",
            |_, ask| if ask.argument(0) == "a:b".into() { "warm" } else { "cold" },
        )
        .unwrap();
    registry
}

/// The value of `text` for a bird of rate 3, two seconds into a clip.
fn ask(registry: &Registry<Bird>, catalog: &Catalog, text: &str) -> Value<'static> {
    let mut mob = Mob::with_catalog(catalog, text);
    mob.bindings.set(&mut mob.state, 0, query::ANIM_TIME, 2).unwrap();
    mob.read_with(&registry.host(&mob.bindings.clone(), &[bird(3.0)]))
}

#[test]
fn functions_see_the_state_the_seconds_and_the_arguments() {
    let registry = registry();
    for (text, expected) in [
        ("q.wing_beat", Value::from(6)),
        ("q.mood", "afraid".into()),
        ("q.mood == 'afraid'", 1.into()),
        ("q.sum(1, 2, q.wing_beat)", 9.into()),
        ("q.broken + 1", 1.into()),
        ("q.fuse_time", 3.into()),
        ("q.block_state('door')", "open".into()),
        ("q.property('a:b')", "warm".into()),
        ("q.property('a:c')", "cold".into()),
    ] {
        assert_eq!(ask(&registry, &registry.catalog(), text), expected, "{text}");
    }
}

#[test]
fn each_lane_has_its_own_state() {
    let registry = registry();
    let mob = Mob::with_catalog(&registry.catalog(), "q.fuse_time");
    let (mut batch, birds) = (mob.state.fresh::<4>(), [bird(5.0), bird(6.0), bird(7.0)]);
    let host = registry.host(&mob.bindings, &birds);
    mob.program.run_with(&mut batch, Lanes::first(4), &host, &mut []);
    assert_eq!(
        [0, 1, 2, 3].map(|lane| batch.entity(lane).result()),
        [5, 6, 7, -1].map(Value::from)
    );
}

#[test]
fn clashes_and_late_registrations_are_refused() {
    let mut registry = registry();
    let mut check = |names: &[&str], error: fn(String) -> _| {
        for &name in names {
            assert_eq!(registry.register_number(name, |_, _| 0.0), Err(error(name.into())));
            assert_eq!(registry.register_string(name, |_, _| ""), Err(error(name.into())));
        }
    };
    check(&["", "  ", "a b", "q.mine", "2fast", "é"], InvalidName);
    check(&["is_moving", "IS_RUNNING", "anim_time", "in_range", "log"], BuiltIn);
    check(&["wing_beat", "MOOD", "property"], AlreadyRegistered);

    let catalog = registry.catalog();
    assert_eq!(registry.register_number("late", |_, _| 0.0), Err(Sealed("late".into())));
    assert!(registry.serves(&catalog));
    assert_eq!(
        InvalidName("a\nb".into()).to_string(),
        r#"cannot register the query "a\nb": a name is one bare word, such as `wing_beat`"#
    );
}

#[test]
fn registered_queries_are_in_the_catalog() {
    let catalog = registry().catalog();
    let mood = catalog.info(catalog.find("q.mood").unwrap());
    assert_eq!((mood.kind, mood.origin, mood.is_registered), (Kind::String, Origin::Custom, true));
    let property = catalog.info(query::PROPERTY);
    assert_eq!((property.origin, property.is_registered), (Origin::Mojang, true));
}

#[test]
fn a_registry_answers_only_for_its_own_catalog() {
    let (registry, other) = (registry(), registry().catalog());
    assert!(!registry.serves(&other));
    assert_eq!(ask(&registry, &other, "q.mood"), "".into());
}

#[test]
fn a_registered_query_warns_unless_its_own_registry_is_the_host() {
    let (registry, other) = (registry(), registry());
    let warns = |host: Option<&Registry<Bird>>, birds: &[Bird]| {
        let mut mob = Mob::with_catalog(&registry.catalog(), "q.mood");
        match host {
            Some(host) => mob.read_with(&host.host(&mob.bindings.clone(), birds)),
            None => mob.read(),
        };
        mob.state.warnings().any(|warning| warning.kind() == molang::WarningKind::NoHost)
    };
    assert!(warns(None, &[]) && warns(Some(&other), &[bird(1.0)]));
    assert!(!warns(Some(&registry), &[bird(1.0)]) && !warns(Some(&registry), &[]));
}

#[test]
fn the_bone_pivot_is_the_players_unless_it_is_registered() {
    struct Player;
    impl Host for Player {
        fn call(&self, call: &Call<'_>) -> Option<Value<'_>> {
            (call.function() == BONE_PIVOT).then(|| 24.into())
        }
    }
    let text = "q.get_default_bone_pivot('head', 1)";
    assert_eq!(Mob::new(text).read_with(&Player), 24.into());
    let plain = registry();
    assert_eq!(ask(&plain, &plain.catalog(), text), 0.into());

    let mut own = registry();
    own.register_number("get_default_bone_pivot", |_, _| 7.0).unwrap();
    own.register_number("key_frame_lerp_time", |_, _| 0.5).unwrap();
    assert_eq!(ask(&own, &own.catalog(), &format!("{text} + q.key_frame_lerp_time")), 7.5.into());
}

#[test]
fn a_warm_update_allocates_nothing() {
    let (registry, birds) = (registry(), [bird(3.0)]);
    let catalog = registry.catalog();
    let text = "q.is_roaring + q.life_time + q.wing_beat + q.position(1) + (q.mood == 'calm')";
    let Mob { program, bindings, mut state, mut clocks } = Mob::with_catalog(&catalog, text);
    let mut update = |step: i32| {
        if step % 10 == 0 {
            clocks.start_action(&mut state, &bindings, 0, "roar", 4.0).unwrap();
        }
        state.write(bindings.keyed_slot(query::POSITION, &1.into()).unwrap(), step).unwrap();
        bindings.set(&mut state, 0, catalog.find("Q.Anim_Time").unwrap(), step).unwrap();
        clocks.advance(&mut state, &bindings, &[0.05]).unwrap();
        program.eval_with(&mut state, &registry.host(&bindings, &birds));
    };
    update(0);
    assert_eq!(allocation_counter::measure(|| (1..1000).for_each(update)).count_total, 0);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_name_that_registers_can_be_found_and_read(name in "[a-cA-C_0-9 .é]{0,4}") {
        let mut registry = registry();
        let registered = registry.register_number(&name, |_, _| 42.0).ok();
        let catalog = registry.catalog();
        prop_assert_eq!(catalog.find(&name), registered);
        if registered.is_some() {
            prop_assert_eq!(ask(&registry, &catalog, &format!("q.{name}")), 42.into());
        }
    }
}

#[test]
fn a_query_answers_with_a_flag_or_with_a_value_made_on_the_spot() {
    let mut registry = Registry::<f32>::new();
    let is_weak = registry.register_flag("is_weak", |&health, _| health < 5.0).unwrap();
    registry.register_value("label", |health, _| format!("{health} left").into()).unwrap();
    let catalog = registry.catalog();
    assert_eq!(catalog.info(is_weak).kind, Kind::Flag);

    let mut mob = Mob::with_catalog(&catalog, "q.is_weak ? q.label : 'fine'");
    let (bindings, copy) = (mob.bindings.clone(), registry.clone());
    assert_eq!(mob.read_with(&registry.host(&bindings, &[3.0])), "3 left".into());
    assert_eq!(mob.read_with(&copy.host(&bindings, &[4.0])), "4 left".into());
    assert_eq!(mob.read_with(&registry.host(&bindings, &[9.0])), "fine".into());
}

#[test]
fn a_registry_leaves_the_functions_of_the_host_alone() {
    let mut registry = Registry::<()>::new();
    registry.register_number("registered", |_, _| 1.0).unwrap();
    let (catalog, mut environment) = (registry.catalog(), Environment::new());
    catalog.declare(&mut environment);
    environment.declare("q.own", Declaration::number().with_function(FunctionId::new(0))).unwrap();
    let mut compiler = Compiler::with_environment(environment);
    let program = compiler.compile("q.registered + q.own").unwrap();
    let bindings = Bindings::new(&catalog, &mut compiler).unwrap();

    let host = |call: &Call<'_>| registry.answer(&(), call, &bindings).or(Some(20.into()));
    assert_eq!(program.eval_with(&mut compiler.state(), &host), 21.into());
}
