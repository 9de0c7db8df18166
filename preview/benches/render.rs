//! The two halves of making a GIF, for one 512-pixel frame of the demo's tour.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use std::io;
use std::time::Duration;

use blockrig::demo;
use blockrig_preview::{GifEncoder, Recording, Renderer, View};
use criterion::{BatchSize, Criterion, criterion_group, criterion_main};

fn frame(criterion: &mut Criterion) {
    let (pack, scenario) = (demo::pack(), demo::scenario());
    let recording = Recording::of_run(&pack, scenario.start(&pack).unwrap()).unwrap();
    let mut renderer = Renderer::new(&recording, &View::default()).unwrap();
    let mut frames = (0..recording.frame_count()).cycle();
    let mut draw = || renderer.picture(frames.next().unwrap()).unwrap();

    criterion.bench_function("rasterise", |bencher| bencher.iter(&mut draw));
    let mut encoder = GifEncoder::new(io::sink(), 512).unwrap();
    let mut encode = |picture| encoder.add(&picture, Duration::from_millis(50)).unwrap();
    criterion.bench_function("encode_gif", |bencher| {
        bencher.iter_batched(&mut draw, &mut encode, BatchSize::PerIteration)
    });
}

criterion_group!(benches, frame);
criterion_main!(benches);
