//! Clocks and events.

use bedrock_anim::internal::{
    CompiledClip, EffectQueue, Library, Playhead, Scratch, Step, UpdateContext,
};
use bedrock_anim::{EffectKind, LoopMode, Seconds};
use molang::{Compiler, Lanes, State};
use serde_json::{Value, json};

use crate::{assert_near, clip, geometry, sampler};

const LANE: Lanes = Lanes::first(1);

struct Entity {
    library: Library,
    clip: CompiledClip,
    state: State,
    playhead: Playhead,
}

impl Entity {
    fn new(body: impl ToString) -> Self {
        let library = Library::new(Compiler::new()).unwrap();
        let clip = library.linker(&[]).clip(&clip(body)).unwrap();
        Self { state: library.state(), library, clip, playhead: Playhead::default() }
    }

    /// The time (or `-` with no pose), `!` once finished, and the effects.
    fn step(&mut self, dt: f32, adjust: impl Fn(Step) -> Step) -> String {
        let (mut scratch, mut fired) = (Scratch::default(), EffectQueue::default());
        let dt = Seconds::from(dt).or_zero();
        let context = UpdateContext::new(&self.library, &mut self.state, &mut scratch, &mut fired);
        self.playhead.advance(
            &self.clip,
            adjust(Step::new([dt], LANE)),
            &mut context.with_dt([dt]),
        );
        let time = (self.playhead.time()[0] * 1e4).round() / 1e4;
        let mut line = if self.playhead.posing().any() { time.to_string() } else { "-".into() };
        line += if self.playhead.finished().any() { "!" } else { "" };
        for fired in fired.fired() {
            line = line + " " + self.library.effect(fired.effect).name();
        }
        line
    }

    fn play(&mut self, steps: &[f32]) -> Vec<String> {
        steps.iter().map(|&dt| self.step(dt, |step| step)).collect()
    }

    /// One update of a quarter second for each value of `q.x`.
    fn drive(&mut self, values: &[f32]) -> Vec<String> {
        let each = |&value| {
            self.state.set("q.x", value).unwrap();
            self.step(0.25, |step| step)
        };
        values.iter().map(each).collect()
    }

    fn variable(&self, name: &str) -> f32 {
        self.state.get(name).unwrap().to_number()
    }

    fn x(&mut self) -> f32 {
        let (mut scratch, mut fired, skeleton) = (
            Scratch::default(),
            EffectQueue::default(),
            &self.library.bind_all(&geometry(json!([{"name": "b"}]))),
        );
        let (mut pose, head) = (self.library.rest_pose(skeleton), self.playhead);
        let mut context =
            UpdateContext::new(&self.library, &mut self.state, &mut scratch, &mut fired);
        context.apply(&self.clip, skeleton, head.time(), &[1.0], head.posing(), &mut pose);
        assert!(fired.fired().is_empty(), "posing fired an effect");
        pose.bone(skeleton.geometry().bone_id("b").unwrap()).position.x
    }
}

/// One second in which x goes from 0 to 10, with sounds at its start, middle and end.
fn second(fields: Value) -> Entity {
    let mut body = json!({"animation_length": 1, "bones": {"b": {"position": {"0": 0, "1": 10}}},
        "sound_effects": {"0": {"effect": "a"}, "0.5": {"effect": "m"}, "1": {"effect": "z"},
            "1.5": {"effect": "beyond"}}});
    body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    Entity::new(body)
}

#[test]
fn a_clip_that_plays_once_loses_its_pose_on_reaching_the_end() {
    let mut once = second(json!({}));
    assert_eq!(once.play(&[9.0, 0.5, 0.0, 0.5, 3.0]), ["0 a", "0.5 m", "0.5", "-! z", "-!"]);
    assert_eq!(once.x(), 0.0);
}

#[test]
fn a_held_clip_keeps_its_last_pose() {
    let mut held = second(json!({"loop": "hold_on_last_frame"}));
    assert_eq!(held.play(&[0.0, 3.0, 1.0]), ["0 a", "1! m z", "1!"]);
    assert_eq!(held.x(), 10.0);
}

#[test]
fn a_loop_loses_no_time() {
    let mut looping = second(json!({"loop": true}));
    assert_eq!(looping.play(&[0.3; 5]), ["0 a", "0.3", "0.6 m", "0.9", "0.2! z a"]);
    assert_near([looping.x()], [2.0]);
    let landings = second(json!({"loop": true})).play(&[0.0, 1.0, 0.0, 2.5]);
    assert_eq!(landings, ["0 a", "0! m z a", "0!", "0.5! m z a m z a m"]);
}

#[test]
fn every_lap_of_a_long_step_fires_up_to_64() {
    let body =
        json!({"loop": true, "animation_length": 0.5, "sound_effects": {"0.25": {"effect": "s"}}});
    let lines = Entity::new(body).play(&[0.0, 1.6, 1e30]);
    assert_eq!(lines[1..], ["0.1! s s s".to_owned(), format!("0!{}", " s".repeat(64))]);
}

#[test]
fn a_clip_of_no_length_never_wraps_or_ends() {
    for mode in [json!(true), json!(false), json!("hold_on_last_frame")] {
        let mut endless =
            Entity::new(json!({"loop": mode, "sound_effects": {"0": {"effect": "a"}},
            "bones": {"b": {"position": "q.anim_time * 10"}}}));
        assert_eq!(endless.play(&[0.0, 7.0]), ["0! a", "7!"]);
        assert_eq!(endless.x(), 70.0);
    }
    assert_eq!(Entity::new(json!({"start_delay": 1})).play(&[0.0, 0.5, 0.5]), ["-", "-", "0!"]);
}

#[test]
fn a_start_delay_is_evaluated_once_and_used_up_first() {
    let mut late = second(json!({"start_delay": "v.n = (v.n ?? 0) + 1; return 0.5;"}));
    assert_eq!(late.play(&[1.0, 0.25, 0.75]), ["-", "-", "0.5 a m"]);
    assert_eq!(late.variable("v.n"), 1.0);
    assert_eq!(second(json!({"start_delay": 0.5})).play(&[0.0, 0.5]), ["-", "0 a"]);
    assert_eq!(second(json!({"start_delay": -3})).play(&[0.0, 0.25]), ["0 a", "0.25"]);
}

#[test]
fn a_loop_delay_is_evaluated_at_each_wrap() {
    let delay = "v.n = (v.n ?? 0) + 1; return v.n / 2;";
    let lines =
        second(json!({"loop": true, "loop_delay": delay})).play(&[0.0, 1.25, 0.5, 1.5, 0.25]);
    assert_eq!(lines, ["0 a", "-! m z", "0.25! a", "-! m z", "0! a"]);
    assert_eq!(
        second(json!({"loop": true, "loop_delay": -1})).play(&[0.0, 1.25])[1],
        "0.25! m z a"
    );
    let held = second(json!({"loop": "hold_on_last_frame", "loop_delay": 1})).play(&[0.0, 1.25]);
    assert_eq!(held[1], "1! m z");
}

#[test]
fn a_clip_with_no_weight_does_not_start_but_once_started_keeps_time() {
    let mut entity = second(json!({"timeline": {"0.5": "v.ran = 1;"}}));
    let lines = [false, true, false, false, true, true].map(|has_weight| {
        entity.step(0.25, |step| {
            step.with_weighted_lanes(if has_weight { LANE } else { Lanes::NONE })
        })
    });
    assert_eq!(lines, ["-", "0 a", "0.25", "0.5", "0.75", "-! z"]);
    assert!(entity.state.get("v.ran").is_none());
}

#[test]
fn blend_weight_leaves_clocks_and_events_alone() {
    let mut faint = second(json!({"blend_weight": 0}));
    assert_eq!(faint.play(&[0.0, 0.5]), ["0 a", "0.5 m"]);
    assert_eq!(faint.x(), 0.0);
}

#[test]
fn a_driven_clock_reads_its_own_time_and_step() {
    let update = "q.anim_time + q.delta_time * 3";
    assert_eq!(Entity::new(json!({"anim_time_update": update})).play(&[0.25; 3])[2], "1.5!");
    let mut late = Entity::new(json!({"anim_time_update": update, "start_delay": 0.75,
        "animation_length": 9, "timeline": {"0.5": "v.dt = q.delta_time;"}}));
    assert_eq!(late.play(&[1.0, 1.0]), ["-", "0.75"]);
    assert_eq!(late.variable("v.dt"), 1.0);
}

#[test]
fn a_driven_clock_fires_nothing_going_back() {
    let mut held = second(json!({"loop": "hold_on_last_frame", "anim_time_update": "q.x"}));
    assert_eq!(held.drive(&[0.75, -1.0, 2.0, 0.25]), ["0.75 a m", "0", "1! m z", "0.25!"]);
    assert_eq!(second(json!({"anim_time_update": "q.x"})).drive(&[2.0, 0.25]), ["-! a m z", "-!"]);
}

#[test]
fn a_driven_loop_wraps_only_where_it_lands_earlier() {
    let mut walk = second(json!({"loop": true, "anim_time_update": "q.x"}));
    let lines = walk.drive(&[0.25, 5.75, 9.25, 0.125]);
    assert_eq!(lines, ["0.25 a", "0.75! m", "0.25! z a", "0.125!"]);
    let mut late = second(json!({"loop": true, "anim_time_update": "q.x", "loop_delay": 0.5}));
    assert_eq!(late.drive(&[0.75, 1.25, 1.25, 1.25]), ["0.75 a m", "-! z", "-!", "0.25! a"]);
}

#[test]
fn events_fire_by_time_then_kind_then_file_order() {
    let mut entity = Entity::new(
        r#"{"particle_effects": {"0.4": {"effect": "p"}},
            "sound_effects": {"0.9": {"effect": "c"}, "0.0": {"effect": "a"},
                              "0.4": [{"effect": "b2"}, {"effect": "b1"}]},
            "timeline": {"0.4": ["/say hi", "@s ns:event"]}}"#,
    );
    assert_eq!(entity.play(&[0.0, 1.0]), ["0 a", "-! /say hi @s ns:event b2 b1 p c"]);
}

#[test]
fn event_scripts_run_in_order_at_their_own_time() {
    let mut entity = Entity::new(json!({"animation_length": 1,
        "timeline": {"0.25": ["t.a = q.anim_time", "t.a ? {", "v.log = t.a * 4", "};"]},
        "particle_effects": {"0.5": {"effect": "p", "locator": "tip", "bind_to_actor": false,
            "pre_effect_script": "v.log = v.log * 10 + q.anim_time;"}}}));
    entity.play(&[0.0, 0.75]);
    assert_eq!(entity.variable("v.log"), 10.5);
    let puff = entity.library.effects().next().unwrap();
    let fields = (puff.kind(), puff.locator(), puff.binds_to_actor());
    assert_eq!(fields, (EffectKind::Particle, Some("tip"), false));
}

#[test]
fn what_has_fired_belongs_to_the_playhead() {
    let (mut entity, mut other, mut lines) = (second(json!({})), Playhead::default(), Vec::new());
    for dt in [0.0, 0.0, 0.4, 0.2, 0.2, 0.2, 0.2, 0.2] {
        lines.extend(entity.play(&[dt]));
        std::mem::swap(&mut entity.playhead, &mut other);
    }
    assert_eq!(lines, ["0 a", "0 a", "0.4", "0.2", "0.6 m", "0.4", "0.8", "0.6 m"]);
}

#[test]
fn sampling_fires_nothing() {
    let mut sampler = sampler(json!({"timeline": {"0.5": "v.ran = 1;"}}));
    sampler.sample(0.4);
    sampler.sample(0.6);
    assert!(sampler.molang().get("v.ran").is_none());
}

#[test]
fn a_step_may_set_the_loop_mode() {
    let mut entity = second(json!({}));
    let lines = [0.0, 1.25].map(|dt| entity.step(dt, |step| step.with_loop_mode(LoopMode::Loop)));
    assert_eq!(lines, ["0 a", "0.25! m z a"]);
}

#[test]
fn a_step_that_is_no_time_counts_as_0() {
    let lines = second(json!({})).play(&[0.0, 0.25, -1.0, f32::NAN, f32::INFINITY]);
    assert_eq!(lines, ["0 a", "0.25", "0.25", "0.25", "0.25"]);
}

#[test]
fn lanes_beyond_the_width_are_ignored() {
    assert_eq!(
        second(json!({})).step(0.0, |_| Step::new([Seconds::ZERO], Lanes::first(64))),
        "0 a"
    );
}

#[test]
fn a_driven_clip_that_adds_steps_keeps_its_rate() {
    const YEAR: f32 = 31_536_000.0;
    for (update, rate) in
        [("q.anim_time + q.delta_time", 1.0), ("2 * q.delta_time + q.anim_time", 2.0)]
    {
        let mut entity = Entity::new(json!({"anim_time_update": update}));
        for dt in [0.0, YEAR].into_iter().chain([0.05; 400]) {
            entity.step(dt, |step| step);
        }
        assert_eq!(entity.playhead.time()[0], (YEAR + 20.0) * rate, "{update}");
    }
}
