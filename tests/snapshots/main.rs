//! Saving an entity by name, and adding to it while it plays.

mod changed;
mod cuts;
mod damaged;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod world;

use std::time::Duration;

use blockrig::attachments::BearerState;
use blockrig::layers::Layer;
use blockrig::{Clip, Crowd, Frame, Instance, Mount, Pack, Rig, Source, demo, query};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};
use support::{clips, codes, controllers, dressed, files};

/// The demo creature, with layers and a tail. Each call links a rig of its own.
fn dressed_rig(registry: &blockrig::Registry<f32>) -> Rig {
    dressed::rig(&dressed::pack(&demo::pack(), registry), demo::ENTITY, [Mount::on("body")])
}

fn describe(frame: Frame<'_>) -> String {
    let matrices: Vec<_> = frame.draws().map(|draw| draw.matrices()).collect();
    let worn: Vec<_> = frame.worn().map(|worn| worn.matrices()).collect();
    let effects: Vec<_> = frame.effects().map(|effect| effect.name()).collect();
    let states: Vec<_> = frame.states().map(|(_, state)| state.name()).collect();
    let mut variables: Vec<_> = frame.variables().map(|each| format!("{each:?}")).collect();
    variables.sort();
    format!("{:?}", (frame.time(), matrices, worn, effects, states, variables))
}

/// One of twelve things that a host might do to an instance or a member.
macro_rules! steer {
    ($entity:expr, $choice:expr) => {
        match $choice {
            choice @ 0..6 => dressed::steer($entity.layers_mut(), choice),
            choice @ 6..8 => $entity.set(query::IS_MOVING, choice == 6).unwrap(),
            choice @ 8..10 => $entity.bearer_mut().set_state(BearerState::Hurt, choice == 8),
            10 => $entity.start_action("roar", 7.0),
            _ => {}
        }
    };
}

fn steps(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<(usize, f32)>> {
    let dt = prop::sample::select(&[0.0, 1.0 / 60.0, 0.05, 0.13][..]);
    prop::collection::vec((0..12_usize, dt), count)
}

#[test]
fn a_snapshot_gives_the_same_bits_on_another_link_alone_and_in_a_crowd() {
    let registry = dressed::registry();
    let (first, second) = (dressed_rig(&registry), dressed_rig(&registry));
    let config = ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(seed: u64, before in steps(0..30), after in steps(20..21))| {
        let mut original = first.spawn();
        original.set_seed(seed);
        dressed::add_layers(original.layers_mut());
        for (choice, dt) in before {
            steer!(original, choice);
            original.update_with(dt, &registry, &1.5).unwrap();
        }

        let mut crowd = Crowd::new();
        let [_, member] = [(); 2].map(|()| crowd.spawn(&second));
        prop_assert!(crowd.member_mut(member).unwrap().restore(&original.save()).is_empty());
        let mut twin = second.spawn();
        prop_assert!(twin.restore(&crowd.save(member).unwrap()).is_empty());
        for (choice, dt) in after {
            steer!(original, choice);
            steer!(twin, choice);
            steer!(crowd.member_mut(member).unwrap(), choice);
            crowd.update_with(dt, &registry, &[1.5; 2]).unwrap();
            let expected = describe(original.update_with(dt, &registry, &1.5).unwrap());
            prop_assert_eq!(&describe(twin.update_with(dt, &registry, &1.5).unwrap()), &expected);
            prop_assert_eq!(&describe(crowd.frame(member).unwrap()), &expected);
        }
    });
}

/// An entity whose controller `main` has these states. `clock` turns its arm a degree a tick.
fn rig_with(states: Json) -> Rig {
    let turn = |x| json!({"loop": true, "bones": {"arm": {"rotation": [x, 0, 0]}}});
    let others = [
        clips(json!({"clock": turn("q.anim_time * 20"), "health": turn("q.health")})),
        controllers(json!({"main": {"states": states}})),
    ];
    let files = files(json!({"scripts": {"animate": ["main"]}}), &others);
    Pack::from_files(files).rig("test:x").unwrap()
}

fn arm(mob: &mut Instance) -> f32 {
    mob.update(Duration::from_millis(50)).unwrap().bone_pose("arm").unwrap().rotation.x.round()
}

#[test]
fn on_a_changed_pack_what_still_exists_goes_on_and_reads_what_was_supplied() {
    let old = json!({"default": {"transitions": [{"busy": 1}]}, "busy": {"animations": ["clock"]}});
    let mut mob = rig_with(old).spawn();
    mob.set(query::HEALTH, 100.0).unwrap();
    assert_eq!([(); 3].map(|()| arm(&mut mob)), [0.0, 1.0, 2.0]);

    let grown = json!({"added": {}, "default": {}, "busy": {"animations": ["health", "clock"]}});
    let mut reloaded = rig_with(grown).spawn();
    assert!(reloaded.restore(&mob.save()).is_empty());
    assert_eq!(arm(&mut reloaded), 103.0);

    let mut reloaded = rig_with(json!({"default": {"animations": ["health"]}})).spawn();
    assert_eq!(codes(&reloaded.restore(&mob.save())), ["not-restored"]);
    assert_eq!(arm(&mut reloaded), 100.0);
}

#[test]
fn an_attachment_that_is_no_longer_worn_is_reported() {
    let snapshot = dressed_rig(&dressed::registry()).spawn().save();
    let losses = demo::pack().rig(demo::ENTITY).unwrap().spawn().restore(&snapshot);
    let messages = Vec::from_iter(losses.iter().map(|loss| loss.message()));
    assert_eq!(messages, ["`test:tail` is no longer worn"]);
}

/// Adds a clip with this turn of the arm, and plays it on a new layer.
fn play_added(layers: &mut blockrig::layers::LayerStack, turn: &str) {
    let file =
        json!({"animations": {"late": {"loop": true, "bones": {"arm": {"rotation": turn}}}}});
    let clip = Clip::parse_named(&Source::new("late", file.to_string()), "late").unwrap();
    assert!(layers.add_clips([&clip]).unwrap().is_empty());
    layers.add([Layer::builder("top").build().unwrap()]).unwrap();
    layers.layer_mut("top").unwrap().play("late").unwrap();
}

#[test]
fn a_clip_that_is_added_while_playing_reads_what_was_supplied_before() {
    let rig = rig_with(json!({"default": {}}));
    let (mut mob, mut crowd) = (rig.spawn(), Crowd::new());
    let [other, member] = [(); 2].map(|()| crowd.spawn(&rig));
    mob.set(query::GROUND_SPEED, 4.0).unwrap();
    mob.set_named("v.size", 30.0).unwrap();
    crowd.member_mut(other).unwrap().set(query::GROUND_SPEED, 9.0).unwrap();
    assert!(crowd.member_mut(member).unwrap().restore(&mob.save()).is_empty());
    crowd.update(0.05).unwrap();
    assert_eq!(arm(&mut mob), 0.0);

    play_added(mob.layers_mut(), "q.ground_speed + v.size");
    play_added(crowd.member_mut(member).unwrap().layers_mut(), "q.ground_speed + v.size");
    crowd.update(0.05).unwrap();
    assert_eq!(arm(&mut mob), 34.0);
    assert_eq!(crowd.frame(member).unwrap().matrices(), mob.frame().matrices());
    assert!(rig.reads(query::GROUND_SPEED));
    mob.set(query::GROUND_SPEED, 5.0).unwrap();
    assert_eq!(arm(&mut mob), 35.0);
}

#[test]
fn an_added_clip_assigns_its_variables_while_unseen() {
    let mut mob = rig_with(json!({"default": {}})).spawn();
    play_added(mob.layers_mut(), "v.count = (v.count ?? 0) + 1; return v.count;");
    let mut hidden = mob.clone();
    hidden.set_seen(false);
    for _ in 0..3 {
        arm(&mut mob);
        hidden.update(0.05).unwrap();
    }
    hidden.set_seen(true);
    assert_eq!(arm(&mut hidden), arm(&mut mob));
}

#[test]
fn the_rig_has_the_warnings_of_an_added_clip() {
    let mut mob = rig_with(json!({"default": {}})).spawn();
    play_added(mob.layers_mut(), "q.is_movng");
    arm(&mut mob);
    assert_eq!(codes(&mob.rig().warnings()), ["unknown-query"]);
}

#[test]
fn a_column_that_nothing_reads_is_kept_through_every_change_of_a_crowd() {
    let rig = rig_with(json!({"default": {}}));
    let mut crowd = Crowd::new();
    let members = Vec::from_iter((0..40).map(|_| crowd.spawn(&rig)));
    let speed_of = |snapshot: blockrig::Snapshot| {
        let mut mob = rig_with(json!({"default": {}})).spawn();
        mob.restore(&snapshot);
        play_added(mob.layers_mut(), "q.ground_speed");
        arm(&mut mob)
    };
    let speeds = Vec::from_iter((0..40_u8).map(f32::from));
    crowd.set_column(query::GROUND_SPEED, &speeds).unwrap();
    assert_eq!(speed_of(crowd.save(members[35]).unwrap()), 35.0);
    assert_eq!(crowd.frame(members[35]).unwrap().get("q.ground_speed"), Some(35.0.into()));
    crowd.remove(members[2]).unwrap();
    assert_eq!(speed_of(crowd.save(members[39]).unwrap()), 39.0);

    crowd.herds_mut().next().unwrap().set_column(query::GROUND_SPEED, &[7.0; 39]).unwrap();
    let joined = crowd.spawn(&rig);
    crowd.member_mut(members[1]).unwrap().set(query::GROUND_SPEED, 50.0).unwrap();
    let speeds =
        [members[0], members[1], joined].map(|member| speed_of(crowd.save(member).unwrap()));
    assert_eq!(speeds, [7.0, 50.0, 0.0]);

    // Another entity of the rig begins to read the query between two columns.
    crowd.set_column(query::GROUND_SPEED, &[1.0; 40]).unwrap();
    play_added(rig.spawn().layers_mut(), "q.ground_speed");
    crowd.set_column(query::GROUND_SPEED, &[2.0; 40]).unwrap();
    assert_eq!(speed_of(crowd.save(joined).unwrap()), 2.0);
}
