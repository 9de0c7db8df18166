//! Layers, played from this crate alone.

mod clock;

use std::time::Duration;

use bedrock_controller::layers::PlayMode::{Loop, PlayOnce};
use bedrock_controller::layers::{BoneMask, Layer, LayerBuilder, LayerPlayer};
use bedrock_controller::{Clip, Geometry, Source};
use serde_json::{Value, json};

const TICK: f32 = 0.05;

fn clips(all: Value) -> Vec<Clip> {
    let file = Source::new("clips", json!({"animations": all}).to_string());
    Clip::parse_all(&file).unwrap().into_values().collect()
}

/// `10` and `20` turn both bones so far. `rise` turns the arm from 0 to 40 in four ticks, and `late`
/// does so after a delay of one.
fn player(layers: impl IntoIterator<Item = LayerBuilder>) -> LayerPlayer {
    let still = |x: f32| {
        let turn = json!({"rotation": [x, 0, 0]});
        json!({"loop": true, "bones": {"arm": turn, "leg": turn}})
    };
    let ramp = json!({"arm": {"rotation": {"0": [0, 0, 0], "0.2": [40, 0, 0]}}});
    let clips = clips(json!({
        "10": still(10.0),
        "20": still(20.0),
        "rise": {"bones": ramp, "sound_effects": {"0.1": {"effect": "swish"}}},
        "late": {"bones": ramp, "start_delay": 0.05},
    }));
    let geometry = Geometry::from_bone_names(["arm", "leg"]).unwrap();
    let mut player = LayerPlayer::builder(&geometry).clips(&clips).build().unwrap();
    player.layers_mut().add(layers.into_iter().map(|layer| layer.build().unwrap())).unwrap();
    player
}

fn play(player: &mut LayerPlayer, layer: &str, clip: &str) {
    player.layers_mut().layer_mut(layer).unwrap().play(clip).unwrap();
}

/// The arm's turn about X after each of these steps, in ticks.
fn turns<const N: usize>(player: &mut LayerPlayer, ticks: [f32; N]) -> [f32; N] {
    let turn = |ticks| player.update(ticks * TICK).bone("arm").unwrap().rotation.x;
    ticks.map(turn).map(|turn| (turn * 1000.0).round() / 1000.0)
}

#[test]
fn effects_and_keyframes_fire_on_their_tick() {
    let mut player = player([Layer::builder("base")]);
    play(&mut player, "base", "rise");
    let fired = [(); 4].map(|()| {
        player.update(Duration::from_millis(50));
        (player.effects().len(), player.layers().keyframes().count())
    });
    assert_eq!(fired, [(0, 0), (0, 0), (1, 1), (0, 0)]);
}

#[test]
fn a_transition_takes_ticks_or_a_duration() {
    let base = Layer::builder("base");
    for layer in
        [base.clone().transition_length(4.0), base.transition_length(Duration::from_millis(200))]
    {
        let mut player = player([layer]);
        play(&mut player, "base", "20");
        assert_eq!(turns(&mut player, [1.0; 6]), [0.0, 5.0, 10.0, 15.0, 20.0, 20.0]);
    }
}

#[test]
fn a_transition_beneath_an_additive_layer_does_not_count_that_layer_twice() {
    let additive = Layer::builder("top").blend_mode(bedrock_anim::BlendMode::Additive);
    let mut player = player([Layer::builder("base").transition_length(2.0), additive]);
    play(&mut player, "base", "10");
    play(&mut player, "top", "10");
    assert_eq!(turns(&mut player, [0.0, 2.0, 1.0]), [10.0, 20.0, 20.0]);
    play(&mut player, "base", "20");
    assert_eq!(turns(&mut player, [1.0; 3]), [20.0, 25.0, 30.0]);
}

#[test]
fn a_covered_transition_starts_from_what_lay_at_its_place_in_the_last_update() {
    let additive = Layer::builder("top").blend_mode(bedrock_anim::BlendMode::Additive);
    let mut moving =
        player([Layer::builder("base"), Layer::builder("aim").transition_length(2.0), additive]);
    play(&mut moving, "base", "rise");
    play(&mut moving, "top", "10");
    assert_eq!(turns(&mut moving, [0.0, 1.0]), [10.0, 20.0]);
    let (mut stopped, mut restored) = (moving.clone(), player([]));
    stopped.layers_mut().layer_mut("base").unwrap().stop();
    assert!(restored.restore(&moving.save()).is_empty());
    for player in [&mut moving, &mut stopped, &mut restored] {
        play(player, "aim", "20");
        assert_eq!(turns(player, [1.0; 3]), [20.0, 25.0, 30.0]);
    }
}

#[test]
fn controller_speed_is_the_speed_of_the_layer_that_plays_the_clip() {
    let additive = Layer::builder("top").blend_mode(bedrock_anim::BlendMode::Additive);
    let mut player = player([Layer::builder("base").speed(2.0), additive.speed(0.5)]);
    let added = clips(json!({"pace": {
        "loop": true,
        "animation_length": 1,
        "timeline": {"0": "v.sum = (v.sum ?? 0) + q.controller_speed;"},
        "bones": {"arm": {"rotation": ["q.controller_speed * 10", 0, 0]}},
    }}));
    player.layers_mut().add_clips(&added).unwrap();
    play(&mut player, "base", "pace");
    play(&mut player, "top", "pace");
    assert_eq!(turns(&mut player, [0.0]), [25.0]);
    assert_eq!(player.molang().get("v.sum"), Some(2.5.into()));
    assert_eq!(player.molang().get("q.controller_speed"), None);

    player.molang_mut().set("q.controller_speed", 7.0).unwrap();
    player.layers_mut().layer_mut("base").unwrap().set_speed(3.0).unwrap();
    assert_eq!(turns(&mut player, [1.0]), [35.0]);
    assert_eq!(player.molang().get("q.controller_speed"), Some(7.0.into()));
    assert!(player.warnings().is_empty());
}

#[test]
fn a_delayed_clip_hands_its_spare_time_to_the_next() {
    for steps in [[0.0, 6.0, 0.0], [0.0, 3.0, 3.0], [0.0, 0.5, 5.5]] {
        let mut player = player([Layer::builder("base")]);
        let layer = player.layers_mut().layer_mut("base").unwrap();
        layer.play_sequence(&[("late", PlayOnce), ("rise", Loop)]).unwrap();
        assert_eq!(turns(&mut player, steps)[2], 10.0, "{steps:?}");
    }
}

#[test]
fn layers_lie_over_a_base_pose_by_bone_name() {
    let beneath =
        clips(json!({"lean": {"bones": {"LEG": {"rotation": 7}, "arm": {"rotation": 40}}}}));
    let mut sampler = bedrock_anim::Sampler::without_geometry(&beneath).unwrap();
    let mut player = player([Layer::builder("base").weight(0.5).mask(BoneMask::only(["arm"]))]);
    play(&mut player, "base", "20");
    player.set_base_pose(sampler.sample(0.0));
    assert_eq!(turns(&mut player, [0.0]), [30.0]);
    assert_eq!(player.sample().bone("leg").unwrap().rotation.x, 7.0);
}

#[test]
fn an_added_clip_reads_what_was_supplied_before_and_survives_another_geometry() {
    let mut player = player([Layer::builder("base").mask(BoneMask::only(["arm"]))]);
    player.molang_mut().set("q.aim", 33.0).unwrap();
    player.update(TICK);
    let aim = json!({"rotation": ["q.aim + q.anim_time * 20", 0, 0]});
    let added = clips(json!({"aim": {"loop": true, "bones": {"arm": aim, "tail": aim}}}));
    let warnings = player.layers_mut().add_clips(&added).unwrap();
    assert_eq!(Vec::from_iter(warnings.iter().map(|each| each.code().name())), ["missing-bone"]);
    play(&mut player, "base", "aim");
    assert_eq!(turns(&mut player, [1.0; 2]), [33.0, 34.0]);

    player.set_geometry(&Geometry::from_bone_names(["tail", "arm"]).unwrap());
    assert_eq!(turns(&mut player, [1.0]), [35.0]);
    assert_eq!(player.sample().bone("tail").unwrap().rotation.x, 0.0);
}

#[test]
fn a_restored_player_goes_on_in_the_middle_of_a_transition() {
    let mut original = player([Layer::builder("base").transition_length(4.0)]);
    play(&mut original, "base", "20");
    turns(&mut original, [0.0, 4.0]);
    play(&mut original, "base", "rise");
    turns(&mut original, [1.0, 1.0]);
    let mut twin = player([]);
    assert!(twin.restore(&original.save()).is_empty());
    for player in [&mut original, &mut twin] {
        assert_eq!(turns(player, [1.0; 5]), [10.0, 5.0, 0.0, 10.0, 20.0]);
    }
}
