//! Motion, with no facade.

use allocation_counter::measure;
use bedrock_query_api::MotionEvent::{Death, Hurt, Swing, Teleport};
use bedrock_query_api::{
    Bindings, BodyRule, Catalog, Motion, MotionBindings, MotionEvent, MotionRule, MotionState,
    Registry,
};
use molang::internal::simd_levels;
use molang::{Compiler, ErrorKind, Host, Lanes, Part, Program, State};
use proptest::prelude::*;

use crate::{compiler, seeded};

/// `N` entities, and the expressions that are read after each update.
struct Mobs<const N: usize = 1> {
    compiler: Compiler,
    bindings: MotionBindings,
    programs: Vec<Program>,
    state: State<N>,
    motion: MotionState<N>,
}

impl<const N: usize> Mobs<N> {
    fn ruled(rule: &MotionRule, texts: &[&str]) -> Self {
        Self::of(compiler(&Catalog::default()), rule, texts)
    }

    fn of(mut compiler: Compiler, rule: &MotionRule, texts: &[&str]) -> Self {
        let bindings = MotionBindings::new(&mut compiler, rule).unwrap();
        let (state, motion) = (compiler.batch(), MotionState::default());
        let mut mobs = Self { compiler, bindings, programs: Vec::new(), state, motion };
        texts.iter().for_each(|text| mobs.watch(text));
        mobs
    }

    fn watch(&mut self, text: &str) {
        let part = [Part::Number(&molang::parse(text).unwrap())];
        self.programs.push(self.compiler.compile_parts(&part).unwrap());
    }

    fn advance(&mut self, dt: f32, host: &dyn Host) {
        self.motion.advance(&mut self.state, &self.bindings, Lanes::first(N), dt, host).unwrap();
    }

    fn read(&mut self, lane: usize) -> Vec<f32> {
        let read = |program: &Program| {
            let mut column = [0.0; N];
            program.run(&mut self.state, &mut column);
            column[lane]
        };
        self.programs.iter().map(read).collect()
    }

    fn give(&mut self, lane: usize, input: Input) {
        match input {
            Input::Nothing => Ok(()),
            Input::Motion(motion) => self.motion.set(lane, motion),
            Input::Event(event) => self.motion.trigger(lane, event),
            Input::Flag(name, value) => self.state.entity_mut(lane).set(name, value),
        }
        .unwrap();
    }
}

impl Mobs {
    fn new(texts: &[&str]) -> Self {
        Self::ruled(&MotionRule::default(), texts)
    }

    fn after(&mut self, dt: f32) -> Vec<f32> {
        self.advance(dt, &());
        self.read(0)
    }

    fn moved(&mut self, motion: Motion, dt: f32) -> Vec<f32> {
        self.motion.set(0, motion).unwrap();
        self.after(dt)
    }

    fn triggered(&mut self, event: MotionEvent, dt: f32) -> Vec<f32> {
        self.motion.trigger(0, event).unwrap();
        self.after(dt)
    }
}

fn ahead(z: f64) -> Motion {
    Motion::at([0.0, 0.0, z])
}

#[track_caller]
fn assert_near(got: Vec<f32>, want: &[f32]) {
    let is_near = |(got, want): (&f32, &f32)| (got - want).abs() <= 2e-4 * want.abs().max(1.0);
    assert!(
        got.len() == want.len() && got.iter().zip(want).all(is_near),
        "{got:?} is not {want:?}"
    );
}

#[test]
fn the_walk_cycle_gathers_speed_and_is_read_between_ticks() {
    let mut mob =
        Mobs::new(&["q.limb_swing", "q.modified_move_speed", "q.walk_distance", "q.frame_alpha"]);
    assert_near(mob.moved(ahead(0.0), 9.0), &[0.0; 4]);
    assert_near(mob.moved(ahead(0.3), 0.075), &[0.16, 0.16, 0.06, 0.5]);
    assert_near(mob.moved(ahead(0.4), 0.025), &[0.32, 0.32, 0.12, 0.0]);
    assert_near(mob.moved(ahead(0.6), 0.05), &[0.832, 0.512, 0.24, 0.0]);
}

#[test]
fn a_teleport_is_no_move_but_keeps_what_the_tick_had_walked() {
    let mut mob = Mobs::new(&["q.position_delta(2)", "q.position(2)"]);
    mob.moved(ahead(0.0), 0.0);
    assert_near(mob.moved(ahead(8.0), 0.05), &[8.0, 8.0]);
    assert_near(mob.moved(ahead(16.5), 0.05), &[0.0, 16.5]);
    assert_near(mob.moved(ahead(32.5), 0.1), &[8.0, 32.5]);
    mob.moved(ahead(33.0), 0.025);
    mob.motion.trigger(0, Teleport).unwrap();
    assert_near(mob.moved(ahead(34.0), 0.025), &[0.5, 34.0]);
    assert_near(mob.moved(ahead(35.0), 0.05), &[1.0, 35.0]);
}

#[test]
fn small_steps_count_far_from_the_origin() {
    let mut mob = Mobs::new(&["q.ground_speed"]);
    mob.moved(ahead(3e7), 0.0);
    assert_near(mob.moved(ahead(3e7 + 0.01), 0.05), &[0.2]);
}

#[test]
fn an_update_runs_at_most_a_hundred_ticks_and_any_finite_input_is_survived() {
    let mut mob = Mobs::new(&["q.death_ticks", "q.time_stamp", "q.is_dead"]);
    assert_near(mob.triggered(Death, 0.0), &[0.0, 0.0, 0.0]);
    assert_near(mob.after(60.0), &[100.0, 1200.0, 1.0]);

    let mut mob = Mobs::new(&["q.ground_speed", "q.frame_alpha", "q.body_y_rotation"]);
    for (far, dt) in [(f64::MAX, 0.05), (f64::MIN, f32::MAX), (1e30, 1e30), (0.0, f32::NAN)] {
        mob.moved(Motion::at([far; 3]).with_yaw(f32::MAX).with_head_yaw(f32::MIN), dt);
    }
    let steps = (1..=20).map(|step| mob.moved(ahead(0.1 * f64::from(step)), 0.05));
    assert_near(steps.last().unwrap(), &[2.0, 0.0, 0.0]);
}

#[test]
fn bad_input_is_an_error_that_changes_nothing() {
    let mut mob = Mobs::new(&["q.position(2)", "q.is_on_ground"]);
    let bad = [
        Motion::at([0.0, f64::NAN, 1.0]),
        ahead(f64::INFINITY),
        ahead(1.0).with_yaw(f32::NAN),
        ahead(1.0).with_head_yaw(f32::INFINITY),
        ahead(1.0).with_pitch(f32::NEG_INFINITY),
    ];
    assert_eq!(
        bad.map(|motion| mob.motion.set(0, motion).unwrap_err().kind()),
        [ErrorKind::Misuse; 5]
    );
    assert_eq!(mob.motion.set(1, ahead(1.0)).unwrap_err().kind(), ErrorKind::NoSuchLane);
    assert_eq!(mob.motion.trigger(1, Swing).unwrap_err().kind(), ErrorKind::NoSuchLane);
    assert!(mob.motion.is_unused());
    assert_near(mob.after(0.05), &[0.0, 0.0]);

    mob.moved(ahead(5.0), 0.05);
    let error = mob.motion.set(0, bad[0]).unwrap_err();
    assert_eq!(error.message(), "a motion's y position must be finite, but is NaN");
    assert_near(mob.after(0.05), &[5.0, 1.0]);
    let foreign =
        mob.motion.advance(&mut Compiler::new().state(), &mob.bindings, Lanes::only(0), 0.05, &());
    assert_eq!(foreign.unwrap_err().kind(), ErrorKind::ForeignHandle);
}

#[test]
fn a_swing_waits_for_a_tick_and_restarts_only_in_its_second_half() {
    let mut mob = Mobs::new(&["v.attack_time * 6"]);
    mob.moved(ahead(0.0), 0.0);
    assert_near(mob.triggered(Swing, 0.025), &[0.0]);
    assert_near(mob.after(0.05), &[0.5]);
    for ticks in [1.5, 2.5, 3.5, 0.5] {
        assert_near(mob.triggered(Swing, 0.05), &[ticks]);
    }
    assert_near(mob.after(0.25), &[5.5]);
    assert_near(mob.after(0.05), &[0.0]);
}

#[test]
fn a_supplied_value_beats_a_derived_one_until_it_is_unset() {
    let names = ["q.ground_speed", "q.position(2)", "q.position(v.axis ?? 2)", "v.bob_animation"];
    let mut mob = Mobs::new(&names);
    mob.moved(ahead(0.0), 0.0);
    assert_near(mob.moved(ahead(0.1), 0.05), &[2.0, 0.1, 0.1, 1.0]);
    // The same number as the derived one is supplied all the same.
    mob.state.set("q.ground_speed", 2.0).unwrap();
    mob.state.set("q.position", 7.0).unwrap();
    mob.compiler.compile("v.bob_animation = v.bob_animation - 1;").unwrap().eval(&mut mob.state);
    assert_near(mob.moved(ahead(0.3), 0.05), &[2.0, 7.0, 7.0, 0.0]);
    for name in ["q.ground_speed", "q.position", "v.bob_animation"] {
        mob.state.entity_mut(0).unset(name).unwrap();
    }
    assert_near(mob.moved(ahead(0.6), 0.05), &[6.0, 0.6, 0.6, 1.0]);
}

#[test]
fn a_script_that_copies_a_derived_value_has_set_it() {
    let mut mob = Mobs::new(&["v.swim_amount", "v.player_x_rotation"]);
    mob.moved(ahead(0.0).with_pitch(20.0), 0.0);
    mob.compiler.compile("v.swim_amount = v.player_x_rotation;").unwrap().eval(&mut mob.state);
    assert_near(mob.moved(ahead(0.0).with_pitch(30.0), 0.05), &[20.0, 30.0]);
}

#[test]
fn a_limit_holds_the_derived_head_yaw_and_not_a_supplied_one() {
    let limits = [
        "q.head_y_rotation(20)",
        "q.head_y_rotation(v.limit ?? 30)",
        "q.head_y_rotation(2)",
        "q.head_yaw",
    ];
    let mut mob = Mobs::new(&limits);
    assert_near(
        mob.moved(ahead(0.0).with_yaw(170.0).with_head_yaw(-140.0), 0.0),
        &[20.0, 30.0, 50.0, 50.0],
    );
    mob.state.set("q.head_y_rotation", -60.0).unwrap();
    assert_near(mob.after(0.0), &[-60.0; 4]);
}

#[test]
fn ticks_read_registered_queries() {
    let mut registry = Registry::<bool>::new();
    registry.register_flag("is_crawling", |crawls, _| *crawls).unwrap();
    let catalog = registry.catalog();
    let mut mob =
        Mobs::<1>::of(compiler(&catalog), &MotionRule::default(), &["v.leftarmswim_amount"]);
    let queries = Bindings::new(&catalog, &mut mob.compiler).unwrap();
    mob.moved(ahead(0.0), 0.0);
    mob.advance(0.275, &registry.host(&queries, &[true]));
    assert_near(mob.read(0), &[0.45]);
    mob.advance(0.3, &registry.host(&queries, &[false]));
    assert_eq!(mob.read(0), [0.0]);
}

#[test]
fn a_later_program_reads_what_was_derived_beneath_it() {
    let mut mob = Mobs::new(&[]);
    mob.state.set("q.yaw_speed", 3.0).unwrap();
    (0..3).for_each(|step| _ = mob.moved(ahead(0.2 * f64::from(step)), 0.05));
    for text in ["q.modified_distance_moved", "q.movement_direction(2)", "q.yaw_speed"] {
        mob.watch(text);
    }
    assert_near(mob.moved(ahead(0.6), 0.05), &[0.832, 1.0, 3.0]);
}

#[test]
fn the_view_constants_come_and_go_without_motion() {
    let names = [
        "v.player_arm_height",
        "c.player_offhand_arm_height",
        "v.first_person_item_rotation_factor",
        "q.is_on_ground",
    ];
    let mut mob = Mobs::new(&names);
    mob.state.set("v.first_person_rotation_factor", 0.5).unwrap();
    for (has_them, values) in [(false, [0.0; 4]), (true, [1.0, 1.0, 0.5, 0.0]), (false, [0.0; 4])] {
        mob.motion.set_view_constants(0, has_them).unwrap();
        assert_near(mob.after(0.05), &values);
    }
    assert_near(mob.moved(ahead(0.0), 0.05), &[1.0, 1.0, 0.5, 1.0]);
}

#[test]
fn each_body_rule_turns_its_own_way() {
    use BodyRule::{Fixed, FollowsHead, FollowsPath};
    for (body, yaw) in [(FollowsHead, 35.0), (FollowsPath, 1.25), (Fixed, 0.0)] {
        let mut mob =
            Mobs::<1>::ruled(&MotionRule::default().with_body(body), &["q.body_y_rotation"]);
        mob.moved(ahead(0.0).with_yaw(10.0), 0.0);
        mob.moved(Motion::at([1.0, 0.0, 0.0]).with_yaw(57.5), 0.05);
        assert_near(mob.after(0.05), &[yaw]);
        assert_near(Vec::from_iter(mob.motion.body_yaw(0)), &[yaw]);
    }
}

fn wheeled() -> MotionRule {
    let script =
        "v.turn = v.turn + (q.is_in_water ? 1 : c.distance); v.hits = v.hits + c.began_swing;";
    let rule = MotionRule::default().with_body(BodyRule::FollowsPath).with_script(script).unwrap();
    let outputs = [
        ("v.wheel.turn", "v.turn + c.frame_alpha"),
        ("v.wheel.hits", "v.hits"),
        ("q.body_x_rotation", "-v.turn"),
    ];
    outputs.into_iter().fold(rule, |rule, (name, value)| rule.with_output(name, value).unwrap())
}

#[test]
fn a_rule_keeps_its_variables_apart_and_each_member_can_be_supplied() {
    let mut mob = Mobs::<1>::ruled(
        &wheeled(),
        &["v.wheel.turn", "v.wheel.hits", "q.body_x_rotation", "v.turn ?? -1"],
    );
    mob.moved(ahead(0.0).with_pitch(9.0), 0.0);
    mob.motion.trigger(0, Swing).unwrap();
    assert_near(mob.moved(ahead(3.0), 0.075), &[2.5, 1.0, -2.0, -1.0]);
    mob.state.set("v.wheel.hits", 1.0).unwrap();
    // A string of the host's own makes the state rewrite its structs when it meets a new program.
    mob.state.set("q.species", "barrow").unwrap();
    mob.watch("q.species == 'barrow'");
    mob.after(0.225);
    mob.motion.trigger(0, Swing).unwrap();
    assert_near(mob.moved(ahead(3.0).with_in_water(true), 0.05), &[4.0, 1.0, -4.0, -1.0, 1.0]);
    mob.state.entity_mut(0).unset("v.wheel.hits").unwrap();
    assert_near(mob.after(0.05), &[5.0, 2.0, -5.0, -1.0, 1.0]);

    let bad = MotionRule::default().with_output("v.a.b.c", "1").unwrap();
    assert!(MotionBindings::new(&mut mob.compiler, &bad).is_err());
}

const EVERYTHING: &[&str] = &[
    "q.modified_distance_moved",
    "q.modified_move_speed",
    "q.walk_distance",
    "q.body_y_rotation",
    "q.target_y_rotation",
    "q.ground_speed",
    "q.vertical_speed",
    "q.yaw_speed",
    "q.time_stamp",
    "q.movement_direction(0)",
    "q.position_delta(2)",
    "q.hurt_time",
    "q.death_ticks",
    "q.swim_amount",
    "q.body_x_rotation",
    "v.attack_time",
    "v.gliding_speed_value",
    "v.wheel.turn ?? 0",
    "q.frame_alpha",
];

#[derive(Clone, Copy, Debug)]
enum Input {
    Nothing,
    Motion(Motion),
    Event(MotionEvent),
    Flag(&'static str, bool),
}

fn input() -> impl Strategy<Value = Input> {
    let motion = (
        prop::array::uniform3(-5.0..5.0),
        prop::array::uniform2(-400_f32..400.0),
        any::<[bool; 2]>(),
    );
    let flags = [
        "q.is_baby",
        "q.is_riding",
        "q.is_on_fire",
        "q.is_swimming",
        "q.is_gliding",
        "q.is_sneaking",
    ];
    prop_oneof![
        3 => Just(Input::Nothing),
        3 => motion.prop_map(|(position, [yaw, head], [ground, water])| {
            let motion = Motion::at(position).with_yaw(yaw).with_head_yaw(head).with_pitch(head / 5.0);
            Input::Motion(motion.with_on_ground(ground).with_in_water(water))
        }),
        1 => prop::sample::select(vec![Swing, Hurt, Death, Teleport]).prop_map(Input::Event),
        1 => (prop::sample::select(flags.to_vec()), any::<bool>()).prop_map(|(name, on)| Input::Flag(name, on)),
    ]
}

fn dt() -> impl Strategy<Value = f32> {
    prop::sample::select(vec![0.0, 0.007, 1.0 / 60.0, 0.05, 0.13])
}

fn rule() -> impl Strategy<Value = MotionRule> {
    prop::sample::select(vec![MotionRule::default(), wheeled()])
}

fn bits(numbers: Vec<f32>) -> Vec<u32> {
    numbers.into_iter().map(f32::to_bits).collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_steady_path_gives_the_same_values_at_any_frame_rate(
        velocity in prop::array::uniform3(1.5..6.0),
        turn in -90_f32..90.0,
        rate in prop::sample::select(vec![4_u32, 12, 60, 144]),
        rule in rule(),
    ) {
        let play = |rate: u32| {
            let mut mob = Mobs::<1>::ruled(&rule, EVERYTHING);
            let frames = (0..=rate * 5 / 4).map(|frame| {
                let time = f64::from(frame) / f64::from(rate);
                let motion = Motion::at(velocity.map(|speed| speed * time)).with_yaw(turn * time as f32);
                mob.moved(motion, 1.0 / rate as f32)
            });
            frames.last().unwrap()
        };
        let (got, want) = (play(rate), play(20));
        let is_near = |(got, want): (&f32, &f32)| (got - want).abs() < 2e-3;
        prop_assert!(got.iter().zip(&want).all(is_near), "{got:?} is not {want:?}");
    }

    #[test]
    fn a_lane_has_the_bits_of_a_lone_entity(
        frames in prop::collection::vec((prop::array::uniform3(input()), dt()), 1..24),
        level in prop::sample::select(simd_levels()),
        rule in rule(),
    ) {
        let mut batch = Mobs::<16>::ruled(&rule, EVERYTHING);
        batch.state.set_simd_level(level);
        let mut lone = [0, 7, 15].map(|lane| (lane, Mobs::<1>::ruled(&rule, EVERYTHING)));
        for (inputs, dt) in frames {
            for ((lane, mob), input) in lone.iter_mut().zip(inputs) {
                batch.give(*lane, input);
                mob.give(0, input);
            }
            batch.advance(dt, &());
            for (lane, mob) in &mut lone {
                prop_assert_eq!(bits(batch.read(*lane)), bits(mob.after(dt)));
            }
        }
    }

    #[test]
    fn a_saved_or_copied_entity_goes_on_with_the_same_bits(
        frames in prop::collection::vec((input(), dt()), 2..24),
        moment in any::<prop::sample::Index>(),
        rule in rule(),
    ) {
        let mut mob = Mobs::<1>::ruled(&rule, EVERYTHING);
        // These read nothing until later, so they have no slots for the derived values.
        let [mut restored, mut copied] = [(); 2].map(|()| Mobs::<4>::ruled(&rule, &[]));
        copied.give(2, Input::Event(Death));
        let moment = moment.index(frames.len());
        for (number, (input, dt)) in frames.into_iter().enumerate() {
            mob.give(0, input);
            if number == moment {
                if let Some(saved) = mob.motion.save(0) {
                    restored.motion.restore(2, &saved, &restored.bindings).unwrap();
                }
                copied.advance(0.0, &());
                copied.motion.copy_lane(2, &mob.motion, 0).unwrap();
                for twin in [&mut restored, &mut copied] {
                    prop_assert!(twin.state.entity_mut(2).restore(&mob.state.save()).is_empty());
                    EVERYTHING.iter().for_each(|text| twin.watch(text));
                }
            }
            let want = bits(mob.after(dt));
            for twin in [&mut restored, &mut copied].into_iter().filter(|_| number >= moment) {
                twin.give(2, if number > moment { input } else { Input::Nothing });
                twin.advance(dt, &());
                prop_assert_eq!(&bits(twin.read(2)), &want);
            }
        }
    }
}

#[test]
fn a_warm_update_allocates_nothing() {
    let mut mobs = Mobs::<8>::ruled(&wheeled(), EVERYTHING);
    let mut play = |frames: std::ops::Range<u32>| {
        for frame in frames {
            (0..8).for_each(|lane| mobs.motion.set(lane, ahead(0.1 * f64::from(frame))).unwrap());
            mobs.motion.trigger(3, [Swing, Hurt, Teleport][frame as usize % 3]).unwrap();
            mobs.advance(0.03, &());
        }
    };
    play(0..3);
    assert_eq!(measure(|| play(3..100)).count_total, 0);
}
