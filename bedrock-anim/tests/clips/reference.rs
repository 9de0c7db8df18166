//! Random tracks, held to a plain reading of the rules in `f64`.

use bedrock_anim::Sampler;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::{config, sampler};

const SNAP: f64 = 1.0 / 1200.0;

#[derive(Clone, Copy, Debug)]
struct Key {
    time: f64,
    pre: f64,
    post: f64,
    mode: &'static str,
}

fn keys(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Key>> {
    let gap = prop_oneof![0.0001..0.002, 0.01..1.0, Just(0.25)];
    // Few values, so that a `pre` often repeats the key before.
    let value = || select(&[-90.0, -7.5, 0.0, 12.0, 100.0][..]);
    let mode = select(&["linear", "catmullrom", "step"][..]);
    vec((gap, prop::option::weighted(0.4, value()), value(), mode), count).prop_map(|keys| {
        let mut time = -0.25;
        let key = |(gap, pre, post, mode): (f64, Option<f64>, _, _)| {
            time = f64::from((time + gap) as f32);
            Key { time, pre: pre.unwrap_or(post), post, mode }
        };
        keys.into_iter().map(key).collect()
    })
}

fn expected(keys: &[Key], loops: bool, t: f64) -> f64 {
    let (mut keys, is_split) = (keys.to_vec(), |key: Key| key.pre != key.post);
    for b in 1..keys.len() {
        if is_split(keys[b]) && keys[b].pre == keys[b - 1].post {
            (keys[b - 1].mode, keys[b].pre) = ("step", keys[b].post);
        }
    }
    let next = keys.iter().filter(|key| key.time < t).count();
    let (a, b) = match (next.checked_sub(1).map(|last| keys[last]), keys.get(next).copied()) {
        (Some(a), _) if t - a.time < SNAP => return a.pre,
        (_, Some(b)) if b.time - t < SNAP => return b.pre,
        (None, b) => return b.unwrap().pre,
        (Some(a), Some(b)) if a.mode != "step" => (a, b),
        (Some(a), _) => return a.post,
    };
    let (s, p1, p2) = ((t - a.time) / (b.time - a.time), a.post, b.pre);
    if a.mode != "catmullrom" && b.mode != "catmullrom" {
        return p1 + (p2 - p1) * s;
    }
    let wraps = loops && keys.len() >= 3;
    let before = if next >= 2 { Some(keys[next - 2]) } else { wraps.then(|| keys[keys.len() - 2]) };
    let after = keys.get(next + 1).copied().or(wraps.then(|| keys[1]));
    let p0 = before.filter(|_| !is_split(a)).map_or(p1, |key| key.post);
    let p3 = after.filter(|_| !is_split(b)).map_or(p2, |key| key.pre);
    let (m1, m2) = ((p2 - p0) / 2.0, (p3 - p1) / 2.0);
    p1 + m1 * s
        + (3.0 * (p2 - p1) - 2.0 * m1 - m2) * s * s
        + (2.0 * (p1 - p2) + m1 + m2) * s * s * s
}

/// A bone for each track, which moves along x. Molang as `z` keeps a track off the merged timeline.
fn sampler_of(tracks: &[Vec<Key>], loops: bool, z: Value) -> Sampler {
    let key = |key: &Key| {
        let value =
            json!({"pre": [key.pre, 0, z], "post": [key.post, 0, z], "lerp_mode": key.mode});
        (key.time.to_string(), value)
    };
    let bones = tracks.iter().enumerate().map(|(index, keys)| {
        (index.to_string(), json!({"position": Value::from_iter(keys.iter().map(key))}))
    });
    sampler(json!({"loop": loops, "bones": Value::from_iter(bones)}))
}

/// Samples near the first `probes` keys, and on both sides of each time at which a rule changes.
fn check(
    tracks: &[Vec<Key>],
    loops: bool,
    offset: f32,
    probes: usize,
) -> Result<(), TestCaseError> {
    let mut samplers = [json!(0), json!("q.anim_time")].map(|z| sampler_of(tracks, loops, z));
    let snap = 1.0 / 1200.0;
    let times = tracks.iter().flatten().take(probes).flat_map(|key| {
        [0.0, -snap, snap, 0.0004, 0.001, offset].map(|offset| key.time as f32 + offset)
    });
    for time in times.flat_map(|time| [time.next_down(), time, time.next_up()]) {
        let samples = samplers.each_mut().map(|sampler| sampler.sample(time));
        for (index, keys) in tracks.iter().enumerate() {
            let [merged, alone] = samples.map(|s| s.bone(&index.to_string()).unwrap().position.x);
            prop_assert!(
                (merged - alone).abs() < 1e-3,
                "{merged} merged, {alone} alone, at {time}"
            );
            let t = f64::from(time);
            let is_on_edge = keys.iter().any(|key| ((t - key.time).abs() - SNAP).abs() < 2e-6);
            let expected = expected(keys, loops, t) as f32;
            prop_assert!(
                is_on_edge || (alone - expected).abs() < 1e-3,
                "{alone} for {expected} at {t}"
            );
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(config(128))]

    #[test]
    fn both_paths_follow_the_rules(tracks in vec(keys(1..7), 1..8), loops: bool, offset in -0.5..0.5_f32) {
        check(&tracks, loops, offset, usize::MAX)?;
    }
}

proptest! {
    #![proptest_config(config(2))]

    #[test]
    fn so_does_a_clip_too_large_to_merge(tracks in vec(keys(20..24), 40), loops: bool) {
        check(&tracks, loops, 0.1, 20)?;
    }
}
