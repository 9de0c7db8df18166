//! Drawing the demo's tour at 512 pixels, alone and into a GIF. The throughput counts frames.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use std::hint::black_box;
use std::io;

use blockrig::demo;
use blockrig_preview::{Recording, Renderer, View};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

fn tour(criterion: &mut Criterion) {
    let (pack, scenario) = (demo::pack(), demo::scenario());
    let recording = Recording::of_run(&pack, scenario.start(&pack).unwrap()).unwrap();
    let mut renderer = Renderer::new(&recording, &View::default()).unwrap();
    let frames = recording.frame_count();

    let mut group = criterion.benchmark_group("tour");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.throughput(Throughput::Elements(frames as u64));
    group.bench_function("rasterise", |bencher| {
        bencher
            .iter(|| (0..frames).filter_map(|frame| renderer.picture(frame)).map(black_box).count())
    });
    group.bench_function("rasterise and encode", |bencher| {
        bencher.iter(|| renderer.write_gif(io::sink(), |_| {}).unwrap())
    });
}

criterion_group!(benches, tour);
criterion_main!(benches);
