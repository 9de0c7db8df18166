//! Time for each expression of a small mob: to parse, to compile, to run alone and in a batch.

#[path = "../tests/cases/hostile.rs"]
mod hostile;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use molang::{Compiler, Expression, Part, Program, State};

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
    let (mut alone, mut batch) = (filled::<1>(&compiler), filled::<64>(&compiler));
    let mut outputs = [0.0; TEXTS.len() * 64];

    let mut group = criterion.benchmark_group("mob");
    group.throughput(Throughput::Elements(TEXTS.len() as u64));
    group.bench_function("parse", |bencher| bencher.iter(parse));
    group.bench_function("compile", |bencher| bencher.iter(|| compile(&mut compiler)));
    group.bench_function("run alone", |bencher| {
        bencher.iter(|| program.run(&mut alone, black_box(&mut outputs)));
    });
    group.throughput(Throughput::Elements(outputs.len() as u64));
    group.bench_function("run as a batch", |bencher| {
        bencher.iter(|| program.run(&mut batch, black_box(&mut outputs)));
    });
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

criterion_group!(benches, mob, worst);
criterion_main!(benches);
