//! What an instance or a crowd keeps, takes back and refuses of its inputs.

mod support;

use std::time::Duration;

use allocation_counter::measure;
use blockrig::{
    Crowd, Diagnostic, Files, Instance, Mount, Pack, Registry, Rig, Scenario, Source, demo, query,
};
use serde_json::json;
use support::{codes, dressed, files};

/// An entity that keeps `expression` in `variable.seen`.
fn watching(expression: &str) -> Files {
    files(json!({"scripts": {"pre_animation": format!("v.seen = {expression};")}}), &[])
}

fn rig(expression: &str) -> Rig {
    Pack::from_files(watching(expression)).rig("test:x").unwrap()
}

fn rig_with(registry: &Registry<()>, expression: &str) -> Rig {
    Pack::builder().queries(registry).load(watching(expression)).rig("test:x").unwrap()
}

fn seen(mob: &mut Instance) -> f32 {
    mob.update(0.05).unwrap().get("v.seen").unwrap().to_number()
}

#[test]
fn what_nothing_reads_is_kept_and_does_not_count_as_read() -> Result<(), Diagnostic> {
    let rig = rig("q.health");
    let mut mob = rig.spawn();
    mob.set(query::HUNGER, 1)?;
    mob.set_keyed(query::POSITION, 1, 2)?;
    mob.set_named("moon_phase", 3)?;

    let mut crowd = Crowd::new();
    let (_, member) = (crowd.spawn(&rig), crowd.insert(&mob));
    crowd.set_column(query::TRADE_TIER, &[0.0, 4.0])?;
    crowd.member_mut(member)?.set(query::SWIM_AMOUNT, 5)?;
    crowd.update(0.05)?;
    let names = ["q.hunger", "q.position(1)", "q.moon_phase", "q.trade_tier", "q.swim_amount"];
    let frame = crowd.frame(member)?;
    assert_eq!(names.map(|name| frame.get(name)), [1, 2, 3, 4, 5].map(|n| Some(n.into())));
    let queries = [query::HEALTH, query::HUNGER, query::POSITION, query::TRADE_TIER, query::ACTION];
    assert_eq!(queries.map(|query| rig.reads(query)), [true, false, false, false, false]);
    Ok(())
}

#[test]
fn keyed_and_named_values_can_be_taken_back() -> Result<(), Diagnostic> {
    let mut mob = rig("q.position(0) + q.position(1) + q.position(2) + (v.size ?? 0)").spawn();
    for (axis, value) in [1, 10, 100].into_iter().enumerate() {
        mob.set_keyed(query::POSITION, axis as f32, value)?;
    }
    mob.set_named("v.size", 1000)?;
    mob.unset_keyed(query::POSITION, 0)?;
    assert_eq!(seen(&mut mob), 1110.0);
    mob.unset_named("position(1)")?;
    mob.unset_named("v.size")?;
    assert_eq!(seen(&mut mob), 100.0);
    mob.unset(query::POSITION)?;
    assert_eq!(seen(&mut mob), 0.0);
    assert_eq!(mob.unset_named("positon").unwrap_err().code().name(), "unknown-name");
    Ok(())
}

#[test]
fn a_string_on_a_numeric_query_is_an_error() {
    let mut mob = rig("q.health").spawn();
    mob.set(query::HEALTH, 5).unwrap();
    let preset = Scenario::default().with_preset("q.health", "full");
    let results = [
        mob.set(query::HEALTH, "full"),
        mob.set_named("health", "full"),
        mob.set_named("is_running", "yes"),
        mob.set_keyed(query::POSITION, 1, "high"),
    ];
    assert_eq!(results.map(|result| result.unwrap_err().code().name()), ["wrong-type"; 4]);
    assert_eq!(preset.start_with(mob.rig()).unwrap_err().code().name(), "bad-argument");
    assert_eq!(seen(&mut mob), 5.0);

    let text = r#"{"frames": 1, "inputs": [{"frame": 0, "queries": {"health": "full"}}]}"#;
    let scenario = Scenario::parse(&Source::new("s.json", text)).unwrap();
    let run = scenario.start_with(mob.rig()).unwrap();
    assert_eq!(codes(run.diagnostics()), ["wrong-type"]);
    assert!(run.diagnostics().iter().all(|error| error.is_error() && error.line() == Some(1)));
}

#[test]
fn a_custom_query_goes_only_to_the_rigs_of_its_registry() -> Result<(), Diagnostic> {
    let [(own, first), (foreign, second)] = [(); 2].map(|()| {
        let mut registry = Registry::new();
        (registry.register_number("mood", |_, _| 0.0).unwrap(), rig_with(&registry, "q.mood"))
    });
    let mut crowd = Crowd::new();
    let member = crowd.spawn(&first);
    let results = [
        first.spawn().set(foreign, 1),
        crowd.member_mut(member)?.unset(foreign),
        crowd.set_column(foreign, &[1.0]),
        crowd.set_by(foreign, |_| 1.0),
    ];
    assert_eq!(results.map(|result| result.unwrap_err().code().name()), ["bad-argument"; 4]);
    assert!(first.reads(own) && !first.reads(foreign));

    let members = [member, crowd.spawn(&second)];
    crowd.set_column(own, &[1.0, 2.0])?;
    crowd.update(0.05)?;
    let values = members.map(|member| crowd.frame(member).unwrap().get("v.seen"));
    assert_eq!(values, [Some(1.into()), Some(0.into())]);
    Ok(())
}

#[test]
fn a_registered_query_warns_in_an_update_with_no_registry() -> Result<(), Diagnostic> {
    let mut registry = Registry::new();
    let mood = registry.register_number("mood", |_, _| 1.0).unwrap();
    let rig = rig_with(&registry, "q.mood + q.get_default_bone_pivot('no_such_bone', 0)");
    let mut mob = rig.spawn();
    mob.update_with(0.05, &registry, &())?;
    mob.set(mood, 0)?;
    mob.update(0.05)?;
    assert_eq!(codes(&rig.warnings()), [""; 0]);
    mob.unset(mood)?;
    mob.update(0.05)?;
    assert_eq!(codes(&rig.warnings()), ["unanswered-query"]);
    Ok(())
}

#[test]
fn an_action_takes_a_duration() {
    let mut mob = rig("q.is_roaring").spawn();
    mob.start_action("roar", Duration::from_millis(100));
    assert_eq!([(); 3].map(|()| seen(&mut mob)), [1.0, 1.0, 0.0]);
}

#[test]
fn a_slot_that_one_mob_makes_costs_the_others_no_allocation() -> Result<(), Diagnostic> {
    let pack = dressed::pack(&demo::pack(), &dressed::registry());
    let (rig, mut crowd) = (dressed::rig(&pack, demo::ENTITY, [Mount::on("tail4")]), Crowd::new());
    let mut mob = rig.spawn();
    dressed::add_layers(mob.layers_mut());
    let members = [(); 3].map(|()| crowd.insert(&mob));
    let play = |mob: &mut Instance, crowd: &mut Crowd| {
        mob.start_action("roar", 2.0);
        for _ in 0..40 {
            mob.update(0.05).unwrap();
            crowd.update(0.05).unwrap();
        }
    };
    play(&mut mob, &mut crowd);
    rig.spawn().set(query::TRADE_TIER, 1)?;
    crowd.member_mut(members[0])?.set(query::MOON_PHASE, 1)?;
    assert_eq!(measure(|| play(&mut mob, &mut crowd)).count_total, 0);
    Ok(())
}
