//! Parsing a generated animation file, beside `serde_json::Value`.

use std::hint::black_box;

use bedrock_json::{Diagnostics, Document, Source};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use serde_json::{Map, Value, json};

/// Twenty clips of twenty bones, with linear keys, smooth keys and Molang.
fn animation_file() -> Value {
    let mut state = 1_u32;
    let mut number = move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        match state >> 30 {
            0 => json!(0),
            _ => json!(f64::from(state as i32 % 9_000) / 100.0),
        }
    };
    let mut bone = || {
        let mut vector = || json!([number(), number(), number()]);
        json!({
            "rotation": object(12, |key| (time(key), vector())),
            "position": object(4, |key| {
                (time(key), json!({ "post": vector(), "lerp_mode": "catmullrom" }))
            }),
            "scale": [1, "1 + math.sin(query.anim_time * 180) * 0.1", 1],
        })
    };
    let clips = object(20, |clip| {
        let bones = object(20, |index| (format!("bone_{index}"), bone()));
        (format!("animation.demo.clip_{clip}"), json!({ "loop": true, "bones": bones }))
    });
    json!({ "format_version": "1.8.0", "animations": clips })
}

fn object(len: u32, member: impl FnMut(u32) -> (String, Value)) -> Map<String, Value> {
    (0..len).map(member).collect()
}

fn time(key: u32) -> String {
    format!("{:.4}", f64::from(key) / 12.0)
}

fn parse(criterion: &mut Criterion) {
    let file = animation_file();
    for (layout, text) in [("indented", format!("{file:#}")), ("minified", file.to_string())] {
        let source = Source::new("bench.json", text);
        let mut group = criterion.benchmark_group(layout);
        group.throughput(Throughput::Bytes(source.text().len() as u64));
        group.bench_function("bedrock-json", |bencher| {
            bencher.iter(|| Document::read(black_box(&source), &mut Diagnostics::new()));
        });
        group.bench_function("serde_json", |bencher| {
            bencher.iter(|| serde_json::from_str::<Value>(black_box(source.text())));
        });
        group.finish();
    }
}

criterion_group!(benches, parse);
criterion_main!(benches);
