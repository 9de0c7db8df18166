//! What a Bedrock clip has beyond its keys: scripts, its own clock, `relative_to` and overriding.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_anim::{BonePose, ClipPlayer, Sampler};
use bedrock_json::Source;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};

use crate::*;

fn bedrock(body: Json) -> bedrock_anim::Clip {
    let file = Source::new("clips", json!({"animations": {"a": body}}).to_string());
    bedrock_anim::Clip::parse_named(&file, "a").unwrap()
}

/// A second long, in which the arm moves from 2 to 10. It counts its laps in `v.laps`, and shows them.
fn slide(mut body: Json) -> bedrock_anim::Clip {
    let position = json!({"0": [2, 0, 0], "1": [10, 0, 0]});
    body["bones"] = json!({"arm": {"position": position, "rotation": ["v.laps", 0, 0]}});
    body["timeline"] = json!({"0": "v.laps = (v.laps ?? 0) + 1;"});
    body["sound_effects"] = json!({"0": {"effect": "a"}, "0.5": {"effect": "b"}});
    bedrock(body)
}

fn geometry() -> Geometry {
    let bones =
        json!([{"name": "body", "rotation": [0, 0, 90]}, {"name": "arm", "parent": "body"}]);
    Geometry::parse(&Source::new("g", json!({"geometry.g": {"bones": bones}}).to_string())).unwrap()
}

fn animator(mut machine: MachineBuilder) -> Animator {
    machine.geometry(&geometry());
    Animator::new(&machine.build().unwrap())
}

/// A playing animator with its bones.
#[derive(Clone)]
struct Mob {
    animator: Animator,
    bones: Bones,
    claims: Claims,
}

impl Mob {
    fn new(machine: MachineBuilder) -> Self {
        let (mut animator, mut claims) = (animator(machine), Claims::new());
        let mut bones = Bones::new(&geometry());
        animator.play(&mut bones, &mut claims).unwrap();
        Self { animator, bones, claims }
    }

    fn update(&mut self, dt: f32) -> BonePose {
        self.animator.update(dt, &mut self.bones, &self.claims).unwrap();
        self.bones.sample().bone("arm").unwrap()
    }

    fn fired(&self) -> String {
        self.animator.events().map(|fired| fired.event.name()).collect()
    }

    /// The arm's place and the events, after each step.
    fn trace(&mut self, steps: &[f32]) -> String {
        let step = |&dt| format!("{}{}", self.update(dt).position.x, self.fired());
        Vec::from_iter(steps.iter().map(step)).join(" ")
    }

    fn number(&self, name: &str) -> Option<f32> {
        self.animator.molang().unwrap().get(name).map(|value| value.to_number())
    }
}

fn stacked(layers: impl IntoIterator<Item = Layer>) -> Bones {
    let mut bones = Bones::new(&geometry());
    Stack::new(layers).unwrap().play(&mut bones, &mut Claims::new()).unwrap();
    bones
}

fn layer(body: Json) -> Layer {
    Layer::new(animator(lone(&bedrock(body))))
}

/// Whether the arm has left the body's quarter turn out.
fn is_upright(bones: &mut Bones) -> bool {
    bones.sample().matrix("arm").unwrap().abs_diff_eq(Affine3::IDENTITY, 1e-5)
}

fn relative() -> Json {
    json!({"bones": {"arm": {"relative_to": {"rotation": "entity"}}}})
}

fn still_arm() -> Json {
    json!({"bones": {"arm": {"rotation": 0}}})
}

#[test]
fn scripts_run_once_a_lap_before_the_pose_and_when_seeking() {
    let mut mob = Mob::new(lone(&slide(json!({}))));
    assert_eq!(mob.bones.sample().bone("arm").unwrap().rotation.x, 1.0);
    assert_eq!([0.5, 0.5, 2.0].map(|dt| mob.update(dt).rotation.x), [1.0, 2.0, 4.0]);
    mob.animator.seek(1.0, &mut mob.bones, &mob.claims).unwrap();
    assert_eq!((mob.number("v.laps"), mob.fired()), (Some(5.0), String::new()));
    assert!(mob.animator.warnings().is_empty());
    assert_eq!(mob.update(1e30).rotation.x, 69.0);
    assert_eq!(mob.animator.warnings().iter().next().unwrap().code().name(), "update-limit");
}

#[test]
fn effects_run_their_scripts_and_commands_are_events() {
    let mut mob = Mob::new(lone(&bedrock(json!({
        "animation_length": 1,
        "timeline": {"0.25": ["v.at = q.anim_time;", "/say hi"], "2": "v.at = 9;"},
        "particle_effects": {"0.5": {"effect": "puff", "pre_effect_script": "v.size = v.at * 4;"}},
    }))));
    mob.update(1.0);
    assert_eq!([mob.number("v.at"), mob.number("v.size")], [Some(0.25), Some(1.0)]);
    assert_eq!(mob.fired(), "/say hipuff");
}

#[test]
fn a_child_with_no_weight_runs_nothing_and_keeps_time() {
    for fields in [json!({}), json!({"start_delay": 0})] {
        let tree = State::blend_1d("u", [(0.0, Clip::new("none")), (1.0, (&slide(fields)).into())]);
        let mut machine = lone(tree);
        machine.number("u", 0.0);
        let mut mob = Mob::new(machine);
        assert_eq!((mob.trace(&[1.25]), mob.number("v.laps")), ("0".into(), None));
        mob.animator.set_number("u", 1.0).unwrap();
        assert_eq!(mob.trace(&[0.25]), "6b");
    }
}

#[test]
fn delays_hold_the_clip_back_and_a_state_counts_its_plays() {
    let clip = slide(json!({"start_delay": 0.5, "loop_delay": "v.laps / 4"}));
    let mut mob = Mob::new(lone(State::new(&clip).with_plays(2).with_speed(2.0)));
    assert_eq!(mob.trace(&[0.125, 0.25, 0.375, 0.25, 9.0, 9.0]), "0 4a 0b 4a 10b 10");
}

#[test]
fn a_driven_clip_follows_its_molang_and_added_events_follow_the_state() {
    let clip = Clip::from(&slide(json!({"anim_time_update": "v.walked ?? 0"})));
    let mut mob = Mob::new(lone(clip.with_event(Event::new(0.25, "!"))));
    assert_eq!(mob.trace(&[0.5]), "2a!");
    for (walked, expected) in [(0.75, "8b"), (1.25, "4a")] {
        mob.animator.molang_mut().unwrap().set("v.walked", walked).unwrap();
        assert_eq!(mob.trace(&[0.125]), expected);
    }
    let mut mob = Mob::new(lone(&slide(json!({"anim_time_update": 0.25}))));
    assert_eq!(mob.trace(&[1e30]), "4a", "laps with no event on the state's clock are skipped");
}

#[test]
fn a_clip_turns_about_or_freezes_as_its_file_says() {
    let mut mob = Mob::new(lone(State::new(&slide(json!({"loop": "ping_pong"}))).with_plays(2)));
    assert_eq!(mob.trace(&[1.25, 9.0, 9.0]), "8ab 2ba 2");
    let mut mob = Mob::new(lone(&slide(json!({"loop": "freeze_on_frame", "freeze_at": 0.25}))));
    assert_eq!(mob.trace(&[9.0, 9.0]), "4a 4");
}

#[test]
fn a_state_that_fades_with_itself_has_two_clocks_and_allocates_nothing() {
    let mut machine = lone(&slide(json!({"anim_time_update": "q.anim_time + q.delta_time / 8"})));
    machine.trigger("again");
    machine.transition(Transition::new("a", "a").when("again").with_duration(4.0));
    let mut mob = Mob::new(machine);
    let used = allocation_counter::measure(|| {
        mob.animator.set_trigger("again").unwrap();
        assert_eq!([4.0, 2.0].map(|dt| mob.update(dt).position.x), [6.0, (8.0 + 4.0) / 2.0]);
        assert_eq!(mob.animator.events().count(), 1);
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn relative_to_gives_the_samplers_matrices_while_its_clip_has_weight() {
    let turned =
        bedrock(json!({"bones": {"arm": {"rotation": 20, "relative_to": {"rotation": "entity"}}}}));
    let mut sampler = Sampler::new([&turned], &geometry()).unwrap();
    assert_eq!(Mob::new(lone(&turned)).bones.sample().matrices(), sampler.sample(0.0).matrices());

    let mut mob = Mob::new(switchboard([&bedrock(still_arm()), &bedrock(relative())]));
    let used = allocation_counter::measure(|| {
        for (state, expected) in [("b", [false, true, true]), ("a", [true, true, false])] {
            mob.animator.set_trigger(state).unwrap();
            let seen = [0.0, 2.0, 2.0].map(|dt| {
                mob.update(dt);
                is_upright(&mut mob.bones)
            });
            assert_eq!(seen, expected);
        }
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn relative_to_lasts_through_a_stack_until_a_layer_replaces_the_rotation() {
    let upright = |below, above| is_upright(&mut stacked([layer(below), above]));
    assert!(upright(relative(), layer(still_arm()).additive()));
    assert!(upright(relative(), layer(still_arm()).with_weight(0.5)));
    assert!(!upright(relative(), layer(still_arm())));
    assert!(upright(still_arm(), layer(relative()).additive()));
    assert!(!upright(still_arm(), layer(relative()).with_weight(0.0)));
}

#[test]
fn an_additive_layer_multiplies_a_bedrock_clips_scales_and_adds_a_tracks() {
    let scaled = |by: f32| json!({"bones": {"arm": {"scale": by}}});
    let scale = |above: Layer| {
        stacked([layer(scaled(2.0)), above.additive()]).sample().bone("arm").unwrap().scale.x
    };
    assert_eq!([1.0, 0.5].map(|weight| scale(layer(scaled(3.0)).with_weight(weight))), [6.0, 4.0]);
    let resting = switchboard([Clip::new("none"), (&bedrock(scaled(3.0))).into()]);
    assert_eq!(scale(Layer::new(animator(resting))), 2.0);
    assert_eq!(scale(Layer::new(idle(holding("arm.scale", Vec3::splat(3.0))))), 5.0);
}

#[test]
fn an_overriding_clip_puts_its_bones_back_to_rest_first() {
    let pose = json!({"rotation": 10, "position": 4, "scale": 2});
    let below = json!({"bones": {"arm": pose, "body": pose}});
    let above = json!({"override_previous_animation": true, "bones": {"arm": {"position": 1}}});
    let clips = [&below, &above].map(|body| bedrock(body.clone()));
    let mut sampler = Sampler::new(&clips, &geometry()).unwrap();
    for above in [layer(above.clone()), layer(above).additive()] {
        let mut bones = stacked([layer(below.clone()), above]);
        assert_eq!(bones.sample().matrices(), sampler.sample(0.0).matrices());
    }
}

fn any_clip() -> impl Strategy<Value = bedrock_anim::Clip> {
    let fields = vec![
        ("start_delay", json!(0.3)),
        ("loop_delay", json!("v.laps / 8")),
        ("anim_time_update", json!("q.anim_time + q.delta_time * 0.5")),
        ("blend_weight", json!(0.5)),
        ("override_previous_animation", json!(true)),
        ("loop", json!("ping_pong")),
    ];
    let with_loop = |fields: Vec<_>| [("loop", json!(true))].into_iter().chain(fields).collect();
    prop::sample::subsequence(fields, 0..=4).prop_map(move |fields| slide(with_loop(fields)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_state_plays_as_a_clip_player_does(
        clip in any_clip(),
        steps in prop::collection::vec(0..30_u8, 1..16),
    ) {
        let (mut mob, mut player) = (Mob::new(lone(&clip)), ClipPlayer::new(&clip, &geometry()).unwrap());
        for dt in [0].into_iter().chain(steps).map(|ticks| f32::from(ticks) / 20.0) {
            prop_assert_eq!(mob.update(dt), player.update(dt).bone("arm").unwrap());
            prop_assert_eq!(mob.fired(), String::from_iter(player.effects().map(|own| own.name())));
        }
    }

    #[test]
    fn a_restored_animator_goes_on_alike(
        clips in [any_clip(), any_clip()],
        is_live: bool,
        steps in prop::collection::vec((0.0..1.5_f32, 0..5_usize), 1..16),
    ) {
        let mut machine = switchboard([&clips[0], &clips[1], &bedrock(relative())]);
        if is_live {
            machine.live_interrupt();
        }
        let mut original = Mob::new(machine);
        let blank = original.clone();
        for (dt, action) in steps {
            if let Some(state) = ["a", "b", "c"].get(action) {
                original.animator.set_trigger(*state).unwrap();
            }
            let mut twin = blank.clone();
            let losses = twin.animator.restore(&original.animator.save(), &mut twin.bones, &mut twin.claims);
            prop_assert!(losses.unwrap().is_empty());
            prop_assert_eq!(twin.bones.sample().matrices(), original.bones.sample().matrices());
            prop_assert_eq!(twin.trace(&[dt]), original.trace(&[dt]));
            prop_assert_eq!(twin.bones.sample().matrices(), original.bones.sample().matrices());
        }
    }
}
