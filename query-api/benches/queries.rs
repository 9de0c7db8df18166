//! What loading and updating cost.

use std::hint::black_box;

use bedrock_query_api::{
    Bindings, Catalog, Clocks, Motion, MotionBindings, MotionRule, MotionState, Registry, query,
};
use criterion::{Criterion, criterion_group, criterion_main};
use molang::{Compiler, Environment, Lanes, Program};

const WALK: &str = "q.is_grazing ? q.life_time * q.delta_time : q.limb_swing + q.position(1)";

fn compile(catalog: &Catalog, text: &str) -> (Compiler, Program, Bindings) {
    let mut environment = Environment::new();
    catalog.declare(&mut environment);
    let mut compiler = Compiler::with_environment(environment);
    let program = compiler.compile(text).unwrap();
    let bindings = Bindings::new(catalog, &mut compiler).unwrap();
    (compiler, program, bindings)
}

fn load(c: &mut Criterion) {
    let catalog = Catalog::default();
    let (mut compiler, ..) = compile(&catalog, WALK);
    c.bench_function("catalog", |b| b.iter(Catalog::default));
    c.bench_function("declare", |b| b.iter(|| catalog.declare(&mut Environment::new())));
    c.bench_function("bind", |b| b.iter(|| Bindings::new(&catalog, &mut compiler)));
    c.bench_function("find", |b| b.iter(|| catalog.find(black_box("q.is_on_ground"))));
}

fn advance<const N: usize>(c: &mut Criterion) {
    let (compiler, _, bindings) = compile(&Catalog::default(), WALK);
    let (mut state, mut clocks) = (compiler.batch::<N>(), Clocks::default());
    for case in ["idle", "acting"] {
        c.bench_function(&format!("advance/{N}/{case}"), |b| {
            b.iter(|| clocks.advance(black_box(&mut state), &bindings, black_box(&[0.016; N])));
        });
        clocks.start_action(&mut state, &bindings, 0, "graze", f32::INFINITY).unwrap();
    }
}

/// Giving each lane its motion and deriving the usual queries, with a tick in every update or in a third.
fn motion<const N: usize>(c: &mut Criterion) {
    let text = "q.limb_swing * q.limb_swing_amount + q.head_yaw + q.head_pitch + v.attack_time";
    let (mut compiler, ..) = compile(&Catalog::default(), text);
    let bindings = MotionBindings::new(&mut compiler, &MotionRule::default()).unwrap();
    let (mut state, mut motion, mut z) = (compiler.batch::<N>(), MotionState::default(), 0.0);
    for rate in [20.0, 60.0] {
        c.bench_function(&format!("motion/{N}/{rate} Hz"), |b| {
            b.iter(|| {
                z += 0.05;
                (0..N)
                    .try_for_each(|lane| motion.set(lane, black_box(Motion::at([0.0, 0.0, z]))))?;
                motion.advance(&mut state, &bindings, Lanes::first(N), 1.0 / rate, &())
            });
        });
    }
}

fn supply(c: &mut Criterion) {
    let mut registry = Registry::<f32>::new();
    registry.register_number("wing_beat", |rate, ask| rate * ask.anim_time()).unwrap();
    let (compiler, program, bindings) = compile(&registry.catalog(), "q.wing_beat * q.health");
    let mut state = compiler.state();
    c.bench_function("set", |b| {
        b.iter(|| bindings.set(&mut state, 0, black_box(query::HEALTH), black_box(20.0_f32)));
    });
    let host = registry.host(&bindings, &[2.0]);
    c.bench_function("custom", |b| b.iter(|| program.eval_with(&mut state, &host).to_number()));
}

criterion_group!(benches, load, advance::<1>, advance::<32>, motion::<1>, motion::<32>, supply);
criterion_main!(benches);
