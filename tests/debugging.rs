//! Looking into a running entity, and scripting one as it plays.

use blockrig::{Files, Instance, Pack, Rules, Scenario, Source, Value, demo, query};

const ENTITY: &str = r#"{"minecraft:client_entity": {"description": {
    "identifier": "test:door",
    "animations": {"door": "controller.animation.door"},
    "scripts": {"initialize": ["v.size = 3;"], "animate": [{"door": 0.5}]}
}}}"#;
const CONTROLLER: &str = r#"{"animation_controllers": {"controller.animation.door": {"states": {
    "default": {
        "variables": {"twice": {"input": "v.size * 2"}},
        "transitions": [{"open": "q.state_time >= 1"}, {"default": "v.twice"}],
        "blend_transition": 2
    },
    "open": {"on_entry": ["v.late = 0;"], "transitions": [{"default": "v.late + q.health + 0"}]}
}}}}"#;

fn door(rules: Rules) -> Instance {
    let files = [("entity/door.json", ENTITY), ("animation_controllers/door.json", CONTROLLER)];
    let pack = Pack::builder().rules(rules).load(Files::from_iter(files));
    let mut door = pack.rig("test:door").unwrap().spawn();
    door.update(0.0).unwrap();
    door
}

fn conditions(instance: &Instance) -> Vec<Vec<f32>> {
    let all = &instance.controller_statuses()[0].conditions;
    all.iter().map(|state| state.iter().map(Value::to_number).collect()).collect()
}

#[test]
fn a_status_has_the_state_its_fade_and_every_condition() {
    let mut door = door(Rules::BedrockPack);
    door.set(query::HEALTH, 7).unwrap();
    door.update(0.5).unwrap();
    assert_eq!(conditions(&door), [vec![0.0, 6.0], vec![7.0]]);
    assert!(door.rig().warnings().is_empty(), "looking at `v.late` is not reading it");

    door.set(query::HEALTH, 0).unwrap();
    door.update(0.5).unwrap();
    door.update(0.5).unwrap();
    let status = &door.controller_statuses()[0];
    assert_eq!((status.state, status.state_time, status.weight), (1, 0.5, 0.5));
    assert_eq!(status.fading_out, Some((0, 0.75)));
}

#[test]
fn conditions_follow_the_rule_for_unset_variables() {
    for (rules, expected) in [(Rules::BedrockPack, 7.0), (Rules::Game, 0.0)] {
        let mut door = door(rules);
        door.set(query::HEALTH, 7).unwrap();
        assert_eq!(conditions(&door)[1], [expected]);
    }
}

#[test]
fn evaluating_reads_the_entity_and_changes_nothing() {
    let door = door(Rules::Mod);
    let before = door.save().to_bytes().unwrap();
    let value = door.evaluate("v.size = v.size + q.is_alive + math.random(0, 0); return v.size;");
    assert_eq!(value.unwrap(), Value::from(4));
    assert_eq!(door.evaluate("q.action").unwrap(), Value::from("none"));
    assert_eq!(door.save().to_bytes().unwrap(), before);
    assert_eq!(door.evaluate("math.sinn(1)").unwrap_err().hint(), Some("did you mean `math.sin`?"));
}

#[test]
fn evaluating_takes_the_dialect_of_the_files() {
    let clip = r#"{"animations": {"look": {"bones": {"head": {"position": 1, "rotation": "ysm.head_yaw"}}}}}"#;
    let geometry = r#"{"geometry.steve": {"bones": [{"name": "head"}]}}"#;
    let listed = r#"{"files": {"player": {"model": {"main": "models/main.json"},
                                         "animation": {"main": "animations/main.json"}}}}"#;
    let files =
        [("ysm.json", listed), ("models/main.json", geometry), ("animations/main.json", clip)];
    let mut steve = Pack::builder().load(Files::from_iter(files)).rig("main").unwrap().spawn();
    steve.set_named("ysm.head_yaw", 30).unwrap();
    assert_eq!(steve.evaluate("ysm.head_yaw").unwrap(), Value::from(30));
    assert!(door(Rules::BedrockPack).evaluate("ysm.head_yaw").is_err());
}

#[test]
fn transitions_are_still_recorded_after_a_restore() {
    let mut door = door(Rules::BedrockPack);
    door.record_transitions(true);
    assert!(door.restore(&door.save()).is_empty());
    door.update(1.0).unwrap();
    let taken = door.taken_transitions().iter().map(|own| own.transition().condition_text());
    assert_eq!(Vec::from_iter(taken), ["q.state_time >= 1"]);
}

#[test]
fn a_run_takes_inputs_as_it_plays_and_null_takes_a_value_back() {
    let scenario = |json| Scenario::parse(&Source::new("scenario.json", json)).unwrap();
    let walking = scenario(r#"{"inputs": [{"motion": {"velocity": [0, 0, 3]}}]}"#);
    let mut run = walking.start(&demo::pack()).unwrap().into_owned();
    drop(walking);
    let more = r#"{"inputs": [{"frame": 6, "queries": {"is_moving": null}},
                              {"frame": 0, "queries": {"is_moving": 0}}]}"#;
    let mut is_moving = Vec::new();
    for frame in 0..8 {
        if frame == 4 {
            run.add_inputs(&scenario(more)).unwrap();
        }
        run.next_frame();
        is_moving.push(run.instance_mut().evaluate("q.is_moving").unwrap().to_number());
    }
    assert_eq!(is_moving, [0.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_burning_entity_has_an_orange_overlay() {
    let mut dino = demo::pack().rig(demo::ENTITY).unwrap().spawn();
    dino.set(query::IS_ON_FIRE, true).unwrap();
    let frame = dino.update(0.0).unwrap();
    let drawable = frame.drawables().next().unwrap();
    let material = drawable.material_in(0, drawable.geometry().bone_id("head").unwrap());
    assert_eq!(drawable.overlay_with_damage(material, frame).to_array(), [0.8, 0.3, 0.0, 0.3]);
}
