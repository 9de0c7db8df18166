//! Loading the demo pack, and playing it.
#![allow(missing_docs, reason = "criterion generates a public function")]

use blockrig::{demo, query};
use criterion::{Criterion, criterion_group, criterion_main};

fn facade(criterion: &mut Criterion) {
    criterion
        .bench_function("load and link", |bencher| bencher.iter(|| demo::pack().rig(demo::ENTITY)));

    let rig = demo::pack().rig(demo::ENTITY).unwrap();
    criterion.bench_function("spawn", |bencher| bencher.iter(|| rig.spawn()));

    let mut dino = rig.spawn();
    dino.set(query::IS_MOVING, true).unwrap();
    criterion.bench_function("update", |bencher| {
        bencher.iter(|| dino.update(1.0 / 60.0).unwrap().matrices().len())
    });
}

criterion_group!(benches, facade);
criterion_main!(benches);
