//! Instances: inputs, custom queries, frames and scenarios.

mod support;

use blockrig::glam::Vec3;
use blockrig::{EffectKind, Instance, Pack, Registry, Rig, Scenario, Source, Value, demo, query};
use serde_json::{Value as Json, json};
use support::{clips, codes, files};

fn rig(scripts: Json, clip: Json) -> Rig {
    let description = json!({"scripts": scripts, "particle_effects": {"spark": "fx:spark"}});
    Pack::from_files(files(description, &[clips(json!({"clip": clip}))])).rig("test:x").unwrap()
}

/// An instance that keeps `expression` in `variable.seen`.
fn watching(expression: &str) -> Instance {
    rig(json!({"pre_animation": format!("v.seen = {expression}")}), json!({})).spawn()
}

fn seen(mob: &mut Instance) -> Value<'static> {
    mob.update(0.05).unwrap().get("v.seen").unwrap().into_owned()
}

#[test]
fn rigs_and_instances_can_cross_threads() {
    fn is_shareable<T: Send + Sync + Clone + 'static>() {}
    is_shareable::<(Pack, Rig, Instance, blockrig::Crowd)>();
    let mut mob = watching("math.random(0, 1)");
    let mut twin = mob.clone();
    assert_eq!(std::thread::spawn(move || seen(&mut twin)).join().unwrap(), seen(&mut mob));
}

#[test]
fn a_bad_dt_is_refused_and_changes_nothing() {
    let mut mob = watching("q.life_time");
    seen(&mut mob);
    assert!([-1.0, f32::NAN, f32::INFINITY].into_iter().all(|dt| mob.update(dt).is_err()));
    assert_eq!(seen(&mut mob), Value::Number(0.05));
}

#[test]
fn values_are_set_by_handle_key_or_name() {
    let mut mob = watching("q.health + q.position(1) + q.position(v.axis) + v.size + q.wing_beat");
    mob.set(query::HEALTH, 1).unwrap();
    mob.set_keyed(query::POSITION, 1, 20).unwrap();
    mob.set_keyed(query::POSITION, 0, 300).unwrap();
    mob.set_named("V.Size", 4000).unwrap();
    mob.set_named("wing_beat", 50_000).unwrap();
    assert_eq!(seen(&mut mob), Value::Number(54_321.0));
    mob.set(query::HEALTH, f32::NAN).unwrap();
    assert_eq!(seen(&mut mob), Value::Number(54_320.0));
    assert_eq!(mob.set_named("q.helth", 1).unwrap_err().hint(), Some("did you mean `health`?"));
    assert!(mob.set_named("temp.x", 1).is_err());
}

#[test]
fn an_action_lasts_its_ticks_unless_it_is_replaced() {
    let mut mob = watching("q.action");
    mob.start_action("roar", 2.0);
    assert_eq!([(); 3].map(|()| seen(&mut mob)), ["roar", "roar", "none"].map(Value::from));
    mob.start_action("roar", 1.0);
    mob.set(query::ACTION, "graze").unwrap();
    assert_eq!([(); 3].map(|()| seen(&mut mob)), ["graze"; 3].map(Value::from));
}

#[test]
fn the_entity_supplies_its_species_and_pivots() {
    assert_eq!(seen(&mut watching("q.species")), "test:x".into());
    assert_eq!(
        seen(&mut watching(
            "q.get_default_bone_pivot('ARM', 1) + q.get_default_bone_pivot('no', 1)"
        )),
        14.into()
    );
}

#[test]
fn an_unknown_query_reads_zero_and_is_reported_once() {
    let mut mob = watching("q.is_movng + 1");
    assert_eq!([seen(&mut mob), seen(&mut mob)], [1.into(), 1.into()]);
    let warnings = mob.rig().warnings();
    assert_eq!(codes(&warnings), ["unknown-query"]);
    assert!(warnings.iter().all(|warning| warning.hint().unwrap().contains("`is_moving`")));
}

#[test]
fn custom_queries_see_the_state_and_their_clips_seconds() {
    struct Bird(f32);
    let mut registry = Registry::<Bird>::new();
    registry.register_number("wing_beat", |bird, ask| bird.0 * ask.anim_time()).unwrap();
    let clip = clips(json!({"flap": {"bones": {"arm": {"rotation": ["q.wing_beat", 0, 0]}}}}));
    let pack = Pack::builder()
        .queries(&registry)
        .load(files(json!({"scripts": {"animate": ["flap"]}}), &[clip]));
    assert!(registry.register_number("late", |_, _| 0.0).is_err());

    let mut bird = pack.rig("test:x").unwrap().spawn();
    bird.update_with(0.0, &registry, &Bird(8.0)).unwrap();
    assert_eq!(
        bird.update_with(0.5, &registry, &Bird(8.0)).unwrap().bone_pose("arm").unwrap().rotation.x,
        4.0
    );
    assert!(bird.update_with(0.5, &Registry::new(), &Bird(8.0)).is_err());
}

#[test]
fn effects_carry_their_id_and_posed_locator() {
    let clip = json!({"bones": {"arm": {"position": [0, 2, 0]}}, "timeline": {"0": "/say hi"},
        "particle_effects": {"0": {"effect": "spark", "locator": "hand", "bind_to_actor": false}}});
    let rig = rig(json!({"animate": ["clip"], "scale": 2, "scaley": "1.5"}), clip);
    let (mut mob, mut unseen) = (rig.spawn(), rig.spawn());
    let frame = mob.update(0.0).unwrap();
    let [command, spark] = frame.effects().collect::<Vec<_>>()[..] else { panic!("{frame:?}") };
    assert_eq!((command.kind(), command.name()), (EffectKind::Command, "/say hi"));
    assert_eq!((spark.id(), spark.binds_to_actor()), (Some("fx:spark"), false));
    assert_eq!(spark.transform().unwrap().translation, Vec3::new(-4.0, 8.0, 0.0));
    assert_eq!(frame.scale(), Vec3::new(2.0, 3.0, 2.0));
    assert_eq!(frame.local_matrices().unwrap()[2].translation, Vec3::new(-4.0, 8.0, 0.0));
    assert_eq!(frame.matrix_arrays()[2][9..], [-4.0, 16.0, 0.0]);

    unseen.set_seen(false);
    let frame = unseen.update(0.0).unwrap();
    assert_eq!(
        (frame.matrices().len(), frame.effects().last().map(|spark| spark.transform())),
        (0, Some(None))
    );
}

#[test]
fn keyframes_that_assign_run_while_unseen() {
    let clip = json!({"bones": {"arm": {"scale": ["v.runs = v.runs + 1; return 1;", 1, 1]}}});
    let mut mob = rig(json!({"animate": ["clip"]}), clip).spawn();
    mob.set_seen(false);
    mob.update(0.0).unwrap();
    assert_eq!(mob.update(0.0).unwrap().get("v.runs"), Some(2.into()));
}

#[test]
fn the_demo_goes_through_all_its_states_without_a_warning() {
    let (pack, scenario) = (demo::pack(), demo::scenario());
    let (mut run, mut states) = (scenario.start(&pack).unwrap(), Vec::new());
    while let Some((_, frame)) = run.next_frame() {
        states.extend(frame.states().map(|(_, state)| state.name().to_owned()));
    }
    states.dedup();
    assert_eq!(states, ["idle", "walk", "graze", "roar", "idle", "attack", "idle", "die"]);
    assert_eq!(
        [codes(pack.diagnostics()), codes(&run.rig().warnings()), codes(run.diagnostics())],
        [[""; 0]; 3]
    );
}

#[test]
fn a_scenario_feeds_inputs_and_presets_beat_them() {
    let text = r#"{"frames": 3, "inputs": [{"frame": 2, "variables": {"b": 30}},
        {"frame": 1, "queries": {"health": 1, "position(1)": 200, "helth": 5}}]}"#;
    let scenario =
        Scenario::parse(&Source::new("s.json", text)).unwrap().with_preset("q.health", 4);
    let mob = watching("q.health + v.b + q.position(1)");
    let (mut run, mut values) = (scenario.start_with(mob.rig()).unwrap(), Vec::new());
    while let Some((_, frame)) = run.next_frame() {
        values.push(frame.get("v.seen").unwrap().to_number());
    }
    assert_eq!((values, codes(run.diagnostics())), (vec![4.0, 204.0, 234.0], vec!["unknown-name"]));
    for bad in
        [r#"{"dt": -1}"#, r#"{"frames": 1.5}"#, r#"{"inputs": [{"queries": {"a": []}}]}"#, "[]"]
    {
        assert!(Scenario::parse(&Source::new("s.json", bad)).is_err(), "{bad}");
    }
}
