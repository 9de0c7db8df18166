//! A crowd gives the same bits as its members would alone, however it is run.

mod support;

use blockrig::molang::internal::simd_levels;
use blockrig::queries::{Kind, Origin};
use blockrig::{
    Crowd, Frame, Instance, Member, Pack, Query, Registry, Rig, TransitionLimit, demo, query,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::json;
use support::{clips, controllers, files, render_controllers};

/// The host's state is one number.
fn registry() -> Registry<f32> {
    let mut registry = Registry::new();
    registry
        .register_number("lean", |state, ask| state + ask.anim_time() * ask.argument(0).to_number())
        .unwrap();
    registry
        .register_string("mood", |&state, _| if state > 1.0 { "wild" } else { "Tame" })
        .unwrap();
    registry
}

/// An entity that uses everything that could tell lanes apart.
fn tricky_pack(registry: &Registry<f32>) -> Pack {
    let description = json!({
        "geometry": {"default": "geometry.x", "baby": "geometry.small"},
        "sound_effects": {"a": "a", "b": "b"},
        "render_controllers": ["body", {"wool": "q.is_saddled"}],
        "scripts": {
            "initialize": "v.luck = math.random(0, 1); v.p.x = 0; v.laps = 0;",
            "pre_animation": ["loop(q.variant, {v.p.x = v.p.x + math.die_roll(2, 0, 1); v.p.x > 9 ? break;});", "v.old = v.p; v.mood = q.mood;"],
            "scale": "1 + v.luck",
            "animate": ["outer", {"driven": "q.modified_move_speed"}, "look"],
        },
    });
    let clips = clips(json!({
        "swing": {"loop": true, "animation_length": 0.4, "loop_delay": "math.random(0, 0.2)", "timeline": {"0.1": "v.laps = v.laps + 1;"},
            "sound_effects": {"0": {"effect": "a", "locator": "hand"}},
            "bones": {"arm": {"rotation": {"0": [0, 0, 0], "0.2": {"post": [50, 10, 0], "lerp_mode": "catmullrom"}, "0.4": [0, 0, 370]}}}},
        "shake": {"animation_length": 0.3, "start_delay": "v.luck / 4", "override_previous_animation": true, "blend_weight": "v.tilt",
            "bones": {"body": {"position": {"0": ["math.random(0, 1)", 0, 0], "0.3": [0, "q.lean(2) - this", 0]}, "scale": "1 + v.old.x / 9"}}},
        "driven": {"loop": true, "anim_time_update": "q.modified_distance_moved", "bones": {"body": {"rotation": {"0": 0, "1": [0, 300, 20]}}}},
        "look": {"bones": {"head": {"relative_to": {"rotation": "entity"}, "rotation": [{"y": "q.target_y_rotation"}, {"x": "v.mood == 'WILD'"}]}}},
    }));
    let controllers = controllers(json!({
        "outer": {"states": {
            "default": {"animations": ["swing"], "blend_transition": 0.25, "blend_via_shortest_path": true, "transitions": [{"busy": "q.is_moving"}]},
            "busy": {"animations": [{"inner": "q.health"}, "swing"], "sound_effects": [{"effect": "b"}], "blend_transition": {"0": 1, "0.1": 0.2, "0.3": 0},
                "variables": {"tilt": {"input": "q.health", "remap_curve": {"0": 0.5, "2": 1}}},
                "transitions": [{"default": "q.all_animations_finished || q.action == 'roar'"}]},
        }},
        "inner": {"states": {
            "default": {"animations": ["shake"], "blend_transition": 0.1, "transitions": [{"rest": "q.any_animation_finished"}]},
            "rest": {"on_exit": "v.luck = math.random(0, 1);", "transitions": [{"default": "q.state_time > v.luck"}]},
        }},
    }));
    let render = render_controllers(json!({
        "body": {"geometry": "q.is_baby ? Geometry.baby : Geometry.default", "part_visibility": [{"arm": "v.laps < 3"}]},
        "wool": {"textures": "q.is_moving ? Texture.default : 0", "color": {"r": "v.luck"}},
    }));
    let pack =
        Pack::builder().queries(registry).load(files(description, &[clips, controllers, render]));
    assert!(pack.diagnostics().is_empty(), "{}", pack.diagnostics());
    pack
}

/// All that a frame tells. `Debug` prints enough digits to tell any two numbers apart.
fn describe(frame: Frame<'_>) -> (String, Vec<u32>) {
    let draws = frame.draws().map(|draw| {
        (draw, draw.hidden().collect::<Vec<_>>(), Vec::from_iter(draw.tints()), draw.uv_offset())
    });
    let effects: Vec<_> = frame.effects().map(|effect| (effect, effect.transform())).collect();
    let states: Vec<_> = frame.states().map(|(_, state)| state.name()).collect();
    let text = format!(
        "{:?}",
        (
            frame.time(),
            frame.scale(),
            draws.collect::<Vec<_>>(),
            effects,
            states,
            frame.variables().collect::<Vec<_>>()
        )
    );
    let matrices =
        frame.draws().flat_map(|draw| draw.matrices()).flat_map(|matrix| matrix.to_cols_array());
    (text, matrices.map(f32::to_bits).collect())
}

/// A crowd, and a lone twin of each member.
struct Twins {
    crowd: Crowd,
    alone: Vec<(Member, Instance)>,
    random: Pcg32,
}

impl Twins {
    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    fn join(&mut self, rig: &Rig) {
        let (mut instance, seed) = (rig.spawn(), self.random.next_u64());
        let member = self.crowd.spawn(rig);
        self.crowd.member_mut(member).unwrap().set_seed(seed);
        instance.set_seed(seed);
        self.alone.push((member, instance));
    }

    fn value(&mut self, kind: Kind) -> f32 {
        match (kind, self.below(40)) {
            (Kind::Flag, choice) => (choice % 2) as f32,
            (_, 0) => [f32::NAN, f32::INFINITY, -1e30, 1e9][self.below(4)],
            (_, choice) if choice < 20 => (choice % 4) as f32,
            _ => self.below(9000) as f32 / 100.0 - 20.0,
        }
    }

    fn shuffle_members(&mut self, rigs: &[Rig]) {
        for _ in 0..self.below(4) {
            let leaving = self.below(self.alone.len());
            let (member, instance) = self.alone.swap_remove(leaving);
            self.crowd.remove(member).unwrap();
            match self.below(2 * rigs.len()) {
                rig if rig < rigs.len() => self.join(&rigs[rig]),
                _ => self.alone.push((self.crowd.insert(&instance), instance)),
            }
        }
    }

    fn change_inputs(&mut self) {
        for index in 0..self.alone.len() {
            let rig = self.alone[index].1.rig().clone();
            let is_input = |query: &Query| {
                rig.reads(*query) && rig.queries().info(*query).origin != Origin::Runtime
            };
            let inputs: Vec<_> = rig.queries().iter().filter(is_input).collect();
            let query = inputs[self.below(inputs.len())];
            let (value, choice) = (self.value(rig.queries().info(query).kind), self.below(24));
            let (member, instance) = &mut self.alone[index];
            let mut member = self.crowd.member_mut(*member).unwrap();
            macro_rules! both {
                ($($call:tt)*) => { _ = (member.$($call)*, instance.$($call)*) };
            }
            match choice {
                0 => both!(start_action("roar", 3.0)),
                1 => both!(set_seen(value > 0.0)),
                2 => both!(set_transition_limit(TransitionLimit::One)),
                3 => both!(unset(query)),
                4 => both!(set(query, "word")),
                5 => both!(set_keyed(query, 0, value)),
                _ => both!(set(query, value)),
            }
        }
        for query in [query::MODIFIED_DISTANCE_MOVED, query::MODIFIED_MOVE_SPEED] {
            let column: Vec<_> =
                (0..self.crowd.column_len()).map(|_| self.value(Kind::Number)).collect();
            self.crowd.set_column(query, &column).unwrap();
            self.alone.iter_mut().for_each(|(member, instance)| {
                instance.set(query, column[member.index()]).unwrap()
            });
        }
    }

    fn assert_equal(&self) {
        for (member, instance) in &self.alone {
            assert_eq!(
                describe(self.crowd.frame(*member).unwrap()),
                describe(instance.frame()),
                "{:?}",
                instance.rig()
            );
        }
    }

    fn update(&mut self, registry: &Registry<f32>) {
        let dt = [0.05, 1.0 / 60.0, 0.13, 0.0, 0.9][self.below(5)];
        let states: Vec<_> =
            (0..self.crowd.column_len()).map(|_| self.below(300) as f32 / 100.0).collect();
        let (levels, choice) = (simd_levels(), self.below(12));
        self.crowd.set_simd_level(levels[choice % levels.len()]);
        match self.below(4) {
            #[cfg(feature = "rayon")]
            threads @ 1.. => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| self.crowd.par_update_with(dt, registry, &states))
            }
            _ => self.crowd.update_with(dt, registry, &states),
        }
        .unwrap();
        for (member, instance) in &mut self.alone {
            instance.update_with(dt, registry, &states[member.index()]).unwrap();
        }
    }
}

fn play_side_by_side(
    rigs: &[Rig],
    registry: &Registry<f32>,
    each: usize,
    frames: usize,
    seed: u64,
) {
    let mut twins =
        Twins { crowd: Crowd::new(), alone: Vec::new(), random: Pcg32::seed_from_u64(seed) };
    rigs.iter().cycle().take(each * rigs.len()).for_each(|rig| twins.join(rig));
    for _ in 0..frames {
        twins.change_inputs();
        twins.update(registry);
        twins.shuffle_members(rigs);
        twins.assert_equal();
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn members_match_lone_instances(each in 1..70_usize, seed: u64) {
        let registry = registry();
        let dinos = Pack::builder().queries(&registry).load(demo::files());
        let rigs = [tricky_pack(&registry).rig("test:x").unwrap(), dinos.rig(demo::ENTITY).unwrap()];
        play_side_by_side(&rigs, &registry, each, 40, seed);
    }
}

#[test]
fn a_herd_that_is_split_between_threads_matches_too() {
    let registry = registry();
    play_side_by_side(&[tricky_pack(&registry).rig("test:x").unwrap()], &registry, 1100, 6, 2);
}

#[corpus::test]
fn all_of_vanilla_matches() {
    let registry = registry();
    let pack = Pack::builder().queries(&registry).open(support::corpus("vanilla")).unwrap();
    let rigs: Vec<_> =
        pack.entities().map(|entity| pack.rig(entity.identifier()).unwrap()).collect();
    play_side_by_side(&rigs, &registry, 7, 40, 3);
}

#[test]
fn mistakes_are_refused_and_spoil_nobody() {
    let (rig, mut crowd) = (demo::pack().rig(demo::ENTITY).unwrap(), Crowd::new());
    let [gone, stays] = [(); 2].map(|()| crowd.spawn(&rig));
    crowd.remove(gone).unwrap();
    let heir = crowd.spawn(&rig);
    assert_eq!((heir.index(), crowd.len(), crowd.contains(gone)), (gone.index(), 2, false));
    assert!(
        crowd.remove(gone).is_err()
            && crowd.frame(gone).is_err()
            && crowd.member_mut(gone).is_err()
    );
    assert!(crowd.set_column(query::IS_MOVING, &[1.0]).is_err());
    assert!(
        crowd.herds_mut().all(|mut herd| herd.set_column(query::IS_MOVING, &[1.0; 3]).is_err())
    );
    assert!(
        crowd.update(f32::NAN).is_err() && crowd.update_with(0.1, &registry(), &[0.0; 2]).is_err()
    );

    crowd.member_mut(heir).unwrap().set(query::TARGET_X_ROTATION, f32::INFINITY).unwrap();
    let mut alone = rig.spawn();
    for _ in 0..3 {
        crowd.update(0.1).unwrap();
        let wanted = describe(alone.update(0.1).unwrap());
        assert_eq!(
            [stays, heir].map(|member| describe(crowd.frame(member).unwrap())),
            [wanted.clone(), wanted]
        );
    }
}

#[test]
fn buffers_and_effects_follow_the_rows() {
    let (rig, mut crowd) = (tricky_pack(&registry()).rig("test:x").unwrap(), Crowd::new());
    let members: Vec<_> = (0..40).map(|_| crowd.spawn(&rig)).collect();
    let babies: Vec<_> = (0..40).map(|row| f32::from(row % 10 == 3)).collect();
    crowd.herds_mut().try_for_each(|mut herd| herd.set_column(query::IS_BABY, &babies)).unwrap();
    crowd.member_mut(members[13]).unwrap().set_seen(false);
    crowd.update(0.0).unwrap();

    let [adults, babies] = crowd.buffers().collect::<Vec<_>>()[..] else { panic!("{crowd:?}") };
    assert_eq!(
        (adults.posed_rows().count(), babies.posed_rows().collect::<Vec<_>>()),
        (36, vec![3, 23, 33])
    );
    assert_eq!((adults.bytes().len(), babies.bytes().len()), (40 * 3 * 48, 40 * 48));
    assert_eq!(&adults.matrices()[35 * 3..][..3], crowd.frame(members[35]).unwrap().matrices());
    assert_eq!(crowd.effects().map(|(member, _)| member).collect::<Vec<_>>(), members);
    assert_ne!(
        crowd.frame(members[0]).unwrap().scale(),
        crowd.frame(members[1]).unwrap().scale(),
        "each has its own seed"
    );
}

#[test]
fn a_handle_means_nothing_to_another_crowd() {
    let rig = demo::pack().rig(demo::ENTITY).unwrap();
    let (mut ours, mut theirs) = (Crowd::new(), Crowd::new());
    let (own, _) = (ours.spawn(&rig), theirs.spawn(&rig));
    assert!(theirs.remove(own).is_err() && theirs.len() == 1);
    assert!(ours.clone().remove(own).is_ok());
}

#[test]
fn rigs_that_come_and_go_do_not_pile_up() {
    let (pack, mut crowd) = (demo::pack(), Crowd::new());
    let lasting = crowd.spawn(&pack.rig(demo::ENTITY).unwrap());
    let rigs = [(); 2].map(|()| pack.rig_builder(demo::ENTITY).unwrap().build().unwrap());
    for rig in rigs.iter().cycle().take(5) {
        let passing = crowd.spawn(rig);
        crowd.update(0.05).unwrap();
        assert_eq!(Vec::from_iter(crowd.members()), [lasting, passing]);
        crowd.remove(passing).unwrap();
    }
    assert_eq!(crowd.herds().len(), 2);
}

#[test]
fn states_and_inputs_can_come_from_a_map() {
    let registry = registry();
    let script = json!({"scripts": {"pre_animation": "v.seen = q.lean(0) + q.variant;"}});
    let rig = Pack::builder().queries(&registry).load(files(script, &[])).rig("test:x").unwrap();
    let mut crowd = Crowd::new();
    let [gone, first, second, _stateless] = [(); 4].map(|()| crowd.spawn(&rig));
    crowd.remove(gone).unwrap();
    let states = std::collections::HashMap::from([(first, 1.0), (second, 2.0)]);

    crowd.set_by(query::VARIANT, |member| 10.0 * member.index() as f32).unwrap();
    crowd.update_by(0.05, &registry, |member| states.get(&member)).unwrap();
    let seen = |(_, frame): (Member, Frame<'_>)| frame.get("v.seen").unwrap().to_number();
    assert_eq!(Vec::from_iter(crowd.frames().map(seen)), [30.0, 11.0, 22.0]);
}
