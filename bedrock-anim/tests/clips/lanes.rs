//! 32 entities together get the bits that each gets alone, and all of them are finite.

use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::{
    BoundSkeleton, CompiledClip, Crossfade, EffectQueue, FadeSide, Library, Playhead, RotationPath,
    Scratch, Step, UpdateContext,
};
use molang::internal::{column, simd_levels};
use molang::time::Seconds;
use molang::{Compiler, Lanes, State};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::{clip, config, geometry};

const WIDE: usize = 32;
/// More than one entity works on at a time.
const BONES: usize = 18;

#[derive(Clone, Copy, Debug)]
struct Input {
    dt: f32,
    weight: f32,
    query: f32,
    fade: Option<(f32, bool)>,
    is_idle: bool,
}

fn number() -> BoxedStrategy<f32> {
    let extreme = select(&[f32::MAX, f32::MIN, 1e20, 1e-30, -0.0][..]);
    prop_oneof![30 => -400.0..400.0_f32, 1 => extreme].boxed()
}

fn input() -> impl Strategy<Value = Input> {
    let odd = || select(&[0.0, -1.0, 1e9, f32::MAX, f32::INFINITY, f32::NAN][..]);
    let amount = || prop_oneof![6 => 0.0..1.5_f32, 1 => odd()];
    let fade = prop::option::of((amount(), any::<bool>()));
    (amount(), amount(), number(), fade, prop::bool::weighted(0.1))
        .prop_map(|(dt, weight, query, fade, is_idle)| Input { dt, weight, query, fade, is_idle })
}

fn clip_body() -> impl Strategy<Value = Value> {
    const MOLANG: &[&str] = &[
        "math.sin(q.anim_time * 90) * q.x",
        "30 - this",
        "q.key_frame_lerp_time + q.delta_time",
        "math.random(0, 9)",
        "v.n = v.n * 0.5 + 1; return v.n;",
        "q.x * q.x * q.x",
    ];
    let component =
        prop_oneof![8 => number().prop_map(Value::from), 1 => select(MOLANG).prop_map(Value::from)];
    let vector = vec(component.clone(), 3);
    let time = || select(&["-1e38", "0", "0.0005", "0.3", "0.5", "1", "1.7"][..]);
    let mode = select(&["linear", "catmullrom", "step"][..]);
    let key = (prop::option::of(vector.clone()), vector.clone(), mode).prop_map(|(pre, post, mode)| {
        json!({"pre": pre.as_ref().unwrap_or(&post), "post": post, "lerp_mode": mode})
    });
    let plain = btree_map(time(), -90..90, 2..5).prop_map(|keys| json!(keys));
    let channel = prop_oneof![
        vector.prop_map(Value::from),
        plain,
        btree_map(time(), key, 1..4).prop_map(|keys| json!(keys)),
    ];
    let turns = (component.clone(), component).prop_map(|(y, x)| json!([{"y": y}, {"x": x}]));
    let rotation = prop_oneof![5 => channel.clone(), 1 => turns];
    let bone =
        (rotation, prop::option::of(channel.clone()), prop::option::of(channel), any::<bool>())
            .prop_map(|(rotation, position, scale, is_free)| {
                json!({"rotation": rotation, "position": position, "scale": scale,
                "relative_to": is_free.then(|| json!({"rotation": "entity"}))})
            });
    let maybe = |texts: &'static [&str]| prop::option::weighted(0.4, select(texts));
    (
        btree_map((0..BONES).prop_map(|bone| bone.to_string()), bone, 0..6),
        select(vec![
            json!(true),
            json!(true),
            json!(false),
            json!("hold_on_last_frame"),
            json!("ping_pong"),
            json!("repeat_x_times"),
            json!("freeze_on_frame"),
        ]),
        select(&[0.0, 1e-30, 0.4, 2.0][..]),
        [(); 2].map(|()| maybe(&["0.3", "math.random(-1, 1)", "q.x"])),
        maybe(&["q.x / 100", "q.anim_time + q.delta_time * 2"]),
        maybe(&["0.5", "q.x / 100"]),
        prop::bool::weighted(0.2),
    )
        .prop_map(|(bones, mode, length, [start, wait], update, weight, overrides)| {
            json!({"bones": bones, "loop": mode, "animation_length": length, "start_delay": start,
                "repeat_times": 3, "freeze_at": 0.4,
                "loop_delay": wait, "anim_time_update": update, "blend_weight": weight,
                "override_previous_animation": overrides,
                "timeline": {"0.1": "v.n = v.n + q.anim_time;", "0.2": "v.n = v.n / 2 + 1;",
                    "0.3": "v.n = v.n + q.anim_time;"},
                "sound_effects": {"0": {"effect": "a"}, "0.4": {"effect": "b"}}})
        })
}

/// Plays the first clip, with a fade from the second to the third over it. The result has all that
/// can be seen of each entity, as bits.
fn play<const N: usize>(
    (library, skeleton, clips): (&Library, &BoundSkeleton, &[CompiledClip; 3]),
    mut state: State<N>,
    frames: &[Vec<Input>],
    first: usize,
) -> [Vec<u32>; N] {
    let (mut seen, mut scratch) = ([const { Vec::new() }; N], Scratch::default());
    let mut heads = [Playhead::<N>::default(); 3];
    (0..N).for_each(|lane| state.entity_mut(lane).set_seed((first + lane) as u64).unwrap());
    for frame in frames {
        let (input, mut fade, mut fired) =
            (&frame[first..], Crossfade::default(), EffectQueue::default());
        for (lane, input) in input.iter().enumerate().take(N) {
            state.entity_mut(lane).set("q.x", input.query).unwrap();
            if let Some((progress, is_short)) = input.fade {
                let path = if is_short { RotationPath::Shortest } else { RotationPath::Direct };
                fade.set(lane, progress, path);
            }
        }
        let dt = std::array::from_fn(|lane| Seconds::from(input[lane].dt).or_zero());
        let weight = column(|lane| input[lane].weight);
        let lanes = Lanes::matching::<N>(|lane| !input[lane].is_idle);
        let step = Step::new(dt, lanes)
            .with_weighted_lanes(Lanes::matching::<N>(|lane| weight[lane] > 0.0));
        let context =
            &mut UpdateContext::new(library, &mut state, &mut scratch, &mut fired).with_dt(dt);
        heads.iter_mut().zip(clips).for_each(|(head, clip)| head.advance(clip, step, context));

        let apply = |index: usize, context: &mut UpdateContext<'_, N>, pose: &mut _| {
            let head = &heads[index];
            context.apply(
                &clips[index],
                skeleton,
                head.time(),
                &weight,
                lanes & head.posing(),
                pose,
            );
        };
        let (mut pose, mut matrices) =
            (library.rest_pose(skeleton), vec![Affine3::ZERO; N * BONES]);
        apply(0, context, &mut pose);
        context.fade(&fade, &mut pose, |context, side, pose| {
            apply(if side == FadeSide::Outgoing { 1 } else { 2 }, context, pose);
        });
        skeleton.write_lane_matrices(state.simd_level(), &pose, lanes, &mut scratch, &mut matrices);

        for (lane, seen) in seen.iter_mut().enumerate() {
            let mut numbers = Vec::from(heads.map(|head| head.time()[lane]));
            numbers.extend(heads.map(|head| f32::from(head.finished().contains(lane))));
            numbers.extend(state.entity(lane).get("v.n").map(|value| value.to_number()));
            for bone in skeleton.geometry().bone_ids() {
                let deltas = pose.bone_in(lane, bone);
                numbers.extend(
                    [deltas.rotation, deltas.position, deltas.scale]
                        .iter()
                        .flat_map(|v| v.to_array()),
                );
                numbers.extend(matrices[lane * BONES + bone.index()].to_cols_array());
            }
            assert!(numbers.iter().all(|number| number.is_finite()), "{numbers:?}");
            seen.extend(numbers.into_iter().map(f32::to_bits));
            let own = fired.fired().iter().filter(|fired| usize::from(fired.lane) == lane);
            seen.extend(own.map(|fired| library.effect_time(fired.effect).to_bits()));
        }
    }
    seen
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn together_is_as_alone(bodies in vec(clip_body(), 3), frames in vec(vec(input(), WIDE), 4)) {
        let bones = (0..BONES).map(|bone| match bone {
            0 => json!({"name": "0"}),
            _ => json!({"name": bone.to_string(), "parent": (bone / 2).to_string(),
                "pivot": [bone, 2, -3], "rotation": [bone * 7, 0, 10]}),
        });
        let library = Library::new(Compiler::new()).unwrap();
        let clips = [0, 1, 2].map(|index| library.linker(&[]).clip(&clip(&bodies[index])).unwrap());
        let linked = (&library, &library.bind_all(&geometry(bones.collect())), &clips);
        let mut state = library.state();
        let expected: [_; WIDE] = std::array::from_fn(|lane| play::<1>(linked, state.fresh(), &frames, lane));
        let expected = expected.as_flattened();
        for (index, level) in simd_levels().into_iter().enumerate() {
            state.set_simd_level(level);
            prop_assert!(play::<WIDE>(linked, state.fresh(), &frames, 0) == expected, "{level:?}");
            // A narrower batch, and a lone entity on this level.
            prop_assert!(play::<16>(linked, state.fresh(), &frames, 0) == expected[..16], "{level:?}");
            prop_assert!(play::<1>(linked, state.fresh(), &frames, index)[0] == expected[index], "{level:?}");
        }
    }
}
