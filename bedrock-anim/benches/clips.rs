//! Loading, sampling and matrices, for one entity and for 32 at once.

use std::hint::black_box;

use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::{Linker, Scratch, SkeletonId, UpdateContext};
use bedrock_anim::{Clip, Geometry};
use bedrock_json::Source;
use criterion::{Criterion, Throughput};
use molang::internal::column;
use molang::{Compiler, Lanes};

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
    Source::new("clip", format!(r#"{{"animations": {{"a": {{"bones": {{{bones}}}}}}}}}"#))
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

fn pose<const N: usize>(criterion: &mut Criterion, name: &str, file: &Source) {
    let mut linker = Linker::new(Compiler::new(), &[geometry()]).unwrap();
    let clip = linker.clip(Clip::parse_all(file).unwrap().get("a").unwrap()).unwrap();
    let (library, skeleton, lanes) = (linker.finish().0, SkeletonId::FIRST, Lanes::first(N));
    let (mut state, mut scratch, mut fired) = (library.state().fresh(), Scratch::default(), vec![]);
    let mut context = UpdateContext::<N>::new(&library, &mut state, &mut scratch, &mut fired);
    let (mut pose, mut matrices) = (library.rest_pose(skeleton), vec![Affine3::ZERO; N * BONES]);
    let time = column(|lane| 0.3 + lane as f32 * 0.05);

    let mut group = criterion.benchmark_group(format!("{name}/{N}"));
    group.throughput(Throughput::Elements(N as u64));
    group.bench_function("sample", |bencher| {
        bencher.iter(|| {
            pose.reset(library.skeleton(skeleton));
            context.apply(clip, skeleton, black_box(&time), &[1.0; N], lanes, black_box(&mut pose));
        })
    });
    group.bench_function("matrices", |bencher| {
        bencher.iter(|| context.matrices(skeleton, &pose, lanes, black_box(&mut matrices)))
    });
}

fn main() {
    let criterion = &mut Criterion::default().configure_from_args();
    let formulas =
        clip_file(|bone| format!(r#"["math.sin(q.anim_time * 90 + {bone}) * 20", 0, 0]"#));
    for (name, file) in
        [("linear", keyframes("linear")), ("smooth", keyframes("catmullrom")), ("molang", formulas)]
    {
        criterion.bench_function(&format!("{name}/read"), |bencher| {
            bencher.iter(|| Clip::parse_all(&file))
        });
        pose::<1>(criterion, name, &file);
        pose::<32>(criterion, name, &file);
    }
    criterion.final_summary();
}
