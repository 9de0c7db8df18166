//! Time for each expression of a small mob: to parse, to compile, to evaluate, to run alone and in a batch.
//! Also a frame of the example emitter, and the slowest texts.

#[path = "../examples/emitter/emitter.rs"]
mod emitter;
#[path = "../tests/cases/hostile.rs"]
mod hostile;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use molang::{Compiler, Expression, Part, Program, State};

const FRAME: f32 = 1.0 / 60.0;
const INPUTS: [&str; 5] = ["q.distance", "q.speed", "q.life_time", "q.is_baby", "v.attack"];
const TEXTS: [&str; 8] = [
    "math.cos(q.distance * 38) * 75 * q.speed",
    "math.cos(q.distance * 38) * -75 * q.speed - this",
    "math.sin(q.life_time * 95) * 3 + 4",
    "q.is_baby ? 1.5 : 1",
    "math.clamp(q.speed * 40, 0, 25) - this",
    "v.attack > 0 ? math.sin(math.sqrt(v.attack) * 180) * 60 : 0",
    "math.lerp(-10, 35, math.abs(math.sin(q.life_time * 20)))",
    "(q.speed > 0.1 && !q.is_baby) * math.min(q.speed / 0.3, 1)",
];

fn parse() -> [Expression; 8] {
    TEXTS.map(|text| molang::parse(black_box(text)).unwrap())
}

fn compile(compiler: &mut Compiler) -> Program {
    compiler.compile_parts(&parse().each_ref().map(Part::Number)).unwrap()
}

fn filled<const N: usize>(compiler: &Compiler) -> State<N> {
    let mut state = compiler.batch();
    for (index, name) in INPUTS.into_iter().enumerate() {
        let column = std::array::from_fn(|lane| ((lane + index + 1) % 5) as f32 * 0.2);
        state.write_column(state.slot(name).unwrap(), &column).unwrap();
    }
    state
}

fn mob(criterion: &mut Criterion) {
    let mut compiler = Compiler::new();
    let program = compile(&mut compiler);
    let separate = TEXTS.map(|text| compiler.compile(text).unwrap());
    let (mut alone, mut batch) = (filled::<1>(&compiler), filled::<64>(&compiler));
    let mut outputs = [0.0; TEXTS.len() * 64];

    let mut group = criterion.benchmark_group("mob");
    group.throughput(Throughput::Elements(TEXTS.len() as u64));
    group.bench_function("parse", |bencher| bencher.iter(parse));
    group.bench_function("compile", |bencher| bencher.iter(|| compile(&mut compiler)));
    group.bench_function("eval each", |bencher| {
        bencher.iter(|| separate.iter().map(|own| own.eval(&mut alone).to_number()).sum::<f32>());
    });
    group.bench_function("run alone", |bencher| {
        bencher.iter(|| program.run(&mut alone, black_box(&mut outputs)));
    });
    group.throughput(Throughput::Elements(outputs.len() as u64));
    group.bench_function("run as a batch", |bencher| {
        bencher.iter(|| program.run(&mut batch, black_box(&mut outputs)));
    });
}

/// A frame of 100,000 particles. The same effect with plain variables takes every other turn, so that
/// noise falls on both sides of the ratio.
fn emitter(criterion: &mut Criterion) {
    let members = emitter::FOUNTAIN;
    let plain = members.replace(".x", "_x").replace(".y", "_y").replace(".z", "_z");
    let (mut both, mut totals) = (None, [Duration::ZERO; 2]);
    let mut group = criterion.benchmark_group("emitter");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(100_000));
    group.bench_function("frame", |bencher| {
        let both = both.get_or_insert_with(|| [members, &plain].map(warm_emitter));
        bencher.iter_custom(|frames| {
            let before = totals[0];
            for side in (0..frames).flat_map(|_| [0, 1]) {
                let start = Instant::now();
                both[side].step(FRAME).unwrap();
                totals[side] += start.elapsed();
            }
            totals[0] - before
        });
    });
    if let Some([members, plain]) = both {
        assert!(members.position == plain.position, "both sides must do the same work");
        let ratio = totals[0].div_duration_f64(totals[1]);
        println!("struct members take {ratio:.2} times as long as plain variables\n");
    }
}

/// By then particles die and are born in every frame.
fn warm_emitter(file: &str) -> emitter::Emitter {
    let mut emitter = emitter::Emitter::new(&serde_json::from_str(file).unwrap(), 7).unwrap();
    (0..300).for_each(|_| emitter.step(FRAME).unwrap());
    emitter
}

/// The slowest texts that we know of, from text to result, with the default budget.
fn worst(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("worst");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.warm_up_time(Duration::from_millis(1)).measurement_time(Duration::from_secs(1));
    for (name, text) in hostile::texts() {
        group.bench_function(name, |bencher| bencher.iter(|| molang::eval(&text).unwrap()));
    }
}

criterion_group!(benches, mob, emitter, worst);
criterion_main!(benches);
