//! Reading a clip of 32 bones, compiling it, and posing it with a `Sampler` and a `ClipPlayer`.

use std::hint::black_box;

use bedrock_anim::{BoneBindings, Clip, ClipPlayer, Geometry, Sampler, Skeleton, Source};
use criterion::Criterion;

const BONES: usize = 32;

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(",")
}

/// A binary tree.
fn geometry() -> Geometry {
    let bones = list(BONES, |bone| match bone {
        0 => r#"{"name": "b0"}"#.into(),
        _ => {
            format!(r#"{{"name": "b{bone}", "parent": "b{}", "pivot": [1, {bone}, 0]}}"#, bone / 2)
        }
    });
    let file = format!(r#"{{"geometry.tree": {{"bones": [{bones}]}}}}"#);
    Geometry::parse(&Source::new("tree", file)).unwrap()
}

fn clip_file(rotation: impl Fn(usize) -> String) -> Source {
    let bones = list(BONES, |bone| format!(r#""b{bone}": {{"rotation": {}}}"#, rotation(bone)));
    Source::new(
        "clip",
        format!(r#"{{"animations": {{"a": {{"loop": true, "bones": {{{bones}}}}}}}}}"#),
    )
}

fn keyframes(mode: &str) -> Source {
    clip_file(|bone| {
        let keys = list(9, |key| {
            let (time, angle) = (key as f32 / 4.0, (key * 7 + bone) % 40);
            format!(r#""{time}": {{"post": [{angle}, {key}, 0], "lerp_mode": "{mode}"}}"#)
        });
        format!("{{{keys}}}")
    })
}

fn clip(criterion: &mut Criterion, name: &str, file: &Source) {
    let geometry = geometry();
    let clips = Clip::parse_all(file).unwrap();
    let clip = clips.get("a").unwrap();

    let mut group = criterion.benchmark_group(name);
    group.bench_function("read", |bencher| bencher.iter(|| Clip::parse_all(file)));
    group.bench_function("compile", |bencher| bencher.iter(|| Sampler::new([clip], &geometry)));

    let mut sampler = Sampler::new([clip], &geometry).unwrap();
    group.bench_function("sampler", |bencher| {
        bencher.iter(|| {
            black_box(sampler.sample(black_box(0.3)).matrices());
        })
    });

    let mut player = ClipPlayer::new(clip, &geometry).unwrap();
    group.bench_function("player", |bencher| {
        bencher.iter(|| {
            black_box(player.update(1.0 / 60.0).matrices());
        })
    });
}

/// Puts a posed model on a holder that has all its bones.
fn bindings(criterion: &mut Criterion) {
    let (geometry, clips) = (geometry(), Clip::parse_all(&keyframes("linear")).unwrap());
    let mut sampler = Sampler::new(clips.values(), &geometry).unwrap();
    let (sample, bindings) =
        (sampler.sample(0.3), BoneBindings::new(&Skeleton::new(&geometry), &geometry));
    let mut matrices = sample.matrices().to_vec();
    criterion.bench_function("bindings", |bencher| {
        bencher.iter(|| bindings.write_matrices(sample.pose(), sample.matrices(), &mut matrices))
    });
}

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    let formulas =
        clip_file(|bone| format!(r#"["math.sin(q.anim_time * 90 + {bone}) * 20", 0, 0]"#));
    clip(criterion, "linear", &keyframes("linear"));
    clip(criterion, "smooth", &keyframes("catmullrom"));
    clip(criterion, "molang", &formulas);
    bindings(criterion);
    criterion.final_summary();
}
