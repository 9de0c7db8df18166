//! A crowd blends its members' layers together, and each must get what it would get alone.

use blockrig::anim::Easing;
use blockrig::layers::{BoneMask, Layer, LayerStack};
use blockrig::{BlendMode, Crowd, Diagnostic, Frame, Instance, Member, Rig};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::json;

use crate::{TICK, rig_of};

const LAYERS: [&str; 3] = ["base", "middle", "top"];
const CLIPS: [&str; 8] = ["keys", "once", "waves", "counts", "driven", "own", "free", "resets"];

fn rig() -> Rig {
    let keys = json!({"0": [0, -0.0, 3], "0.3": [40, 10, -5], "0.7": [1, 2, 3]});
    let looping = |bones| json!({"loop": true, "animation_length": 0.7, "bones": bones});
    let with = |mut clip: serde_json::Value, field: &str, value| {
        clip[field] = value;
        clip
    };
    let waves = json!(["math.sin(q.anim_time * 300) * 20 - this", 0, "q.life_time"]);
    let counts = looping(
        json!({"head": {"position": ["v.n = v.n + math.random(0, 1); return v.n;", 0, 0]}}),
    );
    let plain =
        looping(json!({"arm": {"rotation": keys, "scale": keys}, "body": {"position": keys}}));
    rig_of(json!({"animations": {
        "keys": plain,
        "once": {"bones": {"head": {"rotation": keys}}, "sound_effects": {"0.2": {"effect": "a"}}},
        "waves": looping(json!({"arm": {"rotation": waves}, "body": {"scale": 1.5}})),
        "counts": with(counts, "timeline", json!({"0.1": "v.n = v.n / 2;"})),
        "driven": with(plain.clone(), "anim_time_update", json!("q.life_time / 2")),
        "own": with(plain.clone(), "blend_weight", json!("math.sin(q.life_time * 400)")),
        "free": looping(json!({"arm": {"rotation": keys, "relative_to": {"rotation": "entity"}}})),
        "resets": with(plain, "override_previous_animation", json!(true)),
    }}))
}

/// One change to one layer, chosen by `random`.
fn steer(stack: &mut LayerStack, mut random: Pcg32) -> Result<(), Diagnostic> {
    let mut pick = |count: usize| random.next_u32() as usize % count;
    let layer = stack.layer_mut(LAYERS[pick(stack.layers().len())])?;
    match pick(12) {
        0 => layer.stop(),
        1 => layer.set_weight([0.0, 0.4, 1.0][pick(3)]),
        2 => layer.fade_weight(pick(2) as f32, 6.0)?,
        3 => layer.set_blend_mode([BlendMode::Additive, BlendMode::Override][pick(2)]),
        4 => layer.set_mask(
            [BoneMask::only(["arm"]), BoneMask::except(["arm"]), BoneMask::default()][pick(3)]
                .clone(),
        ),
        5 => layer.set_easing(Easing::named(["linear", "easeInQuad", "easeOutQuad", ""][pick(4)])),
        6 => layer.set_transition_length(pick(4) as f32)?,
        7 => layer.set_reverse(pick(2) == 0),
        _ => layer.play(CLIPS[pick(CLIPS.len())])?,
    }
    Ok(())
}

/// Members with no layer and with up to three, each beside a lone twin.
fn twins(random: &mut Pcg32) -> Result<(Crowd, Vec<(Member, Instance)>), Diagnostic> {
    let (rig, mut crowd, mut twins) = (rig(), Crowd::new(), Vec::new());
    for index in 0..45 {
        let mut mob = rig.spawn();
        mob.set_seed(index as u64);
        for name in &LAYERS[..index % 4] {
            mob.layers_mut().add([Layer::builder(name).build()?])?;
            (0..6).try_for_each(|_| steer(mob.layers_mut(), Pcg32::from_rng(random)))?;
        }
        twins.push((crowd.insert(&mob), mob));
    }
    Ok((crowd, twins))
}

/// `Debug` prints enough digits to tell any two numbers apart.
fn describe(frame: Frame<'_>) -> String {
    let keyframes = Vec::from_iter(frame.keyframes().map(|key| (key.layer, key.time)));
    format!("{:?} {:?} {keyframes:?}", frame.matrices(), Vec::from_iter(frame.variables()))
}

#[test]
fn members_match_their_twins_whatever_their_layers_do() -> Result<(), Diagnostic> {
    let random = &mut Pcg32::seed_from_u64(1);
    let (mut crowd, mut twins) = twins(random)?;
    for frame in 0..150 {
        for (member, twin) in &mut twins {
            let has_layers = !member.index().is_multiple_of(4);
            if has_layers && random.next_u32().is_multiple_of(8) {
                let choice = Pcg32::from_rng(random);
                steer(twin.layers_mut(), choice.clone())?;
                steer(crowd.member_mut(*member)?.layers_mut(), choice)?;
            }
            twin.update(TICK)?;
        }
        crowd.update(TICK)?;
        for (member, twin) in &mut twins {
            assert_eq!(describe(crowd.frame(*member)?), describe(twin.frame()), "frame {frame}");
            if member.index() % 4 > 0 && frame % 10 == 0 {
                let own = crowd.member_mut(*member)?.layers_mut().save();
                assert_eq!(format!("{own:?}"), format!("{:?}", twin.layers_mut().save()));
            }
        }
    }
    Ok(())
}

#[test]
fn a_warm_crowd_with_layers_allocates_nothing() -> Result<(), Diagnostic> {
    let (mut crowd, _) = twins(&mut Pcg32::seed_from_u64(2))?;
    let mut play = || (0..40).for_each(|_| crowd.update(TICK).unwrap());
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
    Ok(())
}
