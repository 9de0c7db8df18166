//! Building a `Runner`, and updating one that stays in a state, keeps fading, or has a runtime animation.

use std::hint::black_box;

use bedrock_controller::{Clip, Controller, Geometry, Runner, RuntimeAnimation, Source};
use criterion::Criterion;

/// Keeps a runner going, and turns `q.ground_speed` on or off every `period` updates.
fn update(criterion: &mut Criterion, name: &str, mut runner: Runner, period: u64) {
    let ground_speed = runner.molang().slot("q.ground_speed").unwrap();
    let mut frame = 0;
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| {
            frame += 1;
            let speed = if (frame / period).is_multiple_of(2) { 1.0 } else { 0.0 };
            runner.molang_mut().write_column(ground_speed, &[speed]).unwrap();
            black_box(runner.update(1.0 / 60.0).matrices());
        })
    });
}

fn main() {
    let source = Source::new("hound.json", include_str!("../examples/hound.json"));
    let clips = Clip::parse_all(&source).unwrap();
    let controllers = Controller::parse_all(&source).unwrap();
    let geometry = Geometry::parse(&source).unwrap();
    let build = || {
        let builder = Runner::builder(controllers.get("move").unwrap());
        builder.geometry(&geometry).clips(clips.values()).build().unwrap()
    };

    let criterion = &mut Criterion::default().configure_from_args();
    criterion.bench_function("runner/build", |bencher| bencher.iter(build));
    update(criterion, "runner/steady", build(), u64::MAX);
    update(criterion, "runner/fading", build(), 10);
    let (mut obeying, clip) = (build(), clips.names().next().unwrap());
    let animation = RuntimeAnimation::new(clip).with_stop_expression("q.ground_speed < 0");
    criterion.bench_function("runner/play_animation", |bencher| {
        bencher.iter(|| obeying.play_animation(&animation))
    });
    obeying.play_animation(&animation).unwrap();
    update(criterion, "runner/with_runtime_animation", obeying, u64::MAX);
    criterion.final_summary();
}
