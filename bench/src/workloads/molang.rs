//! The pack's plain numeric expressions: evaluated one by one, run in groups and batches, and compiled.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use blockrig::molang::{Compiler, Expression, Part};
use blockrig_bench::timing::{race, time};

use crate::Bench;
use crate::expressions::{self, Agreed, Binding, ENTITIES, Group, Plain};
use crate::key::Key;
use crate::peers::Peers;
use crate::report::{Row, figure};

pub const UNIT: &str = "ns/expression";
const EVALUATIONS: [Key; 3] = [Key::MolangEvalVsJs, Key::MolangSingleVsJs, Key::MolangBatchVsJs];

pub fn run(bench: &mut Bench) -> Result<()> {
    let Bench { pack, peers, report } = bench;
    let all = expressions::in_pack(pack.files());
    let plain: Vec<_> = all.iter().filter_map(Plain::new).collect();
    let Agreed { kept, mut groups, steps } = expressions::agreed(&plain, peers)?;
    report.note(format!(
        "molang: {} distinct non-constant expressions, of which {:.1}% are vectorised",
        all.len(),
        100.0 * vectorised_share(&all)?,
    ));
    report.note(format!(
        "molang: {} are plain numeric; a peer rejects or miscomputes {}, leaving {} (mean {} characters)",
        plain.len(),
        plain.len() - kept.len(),
        kept.len(),
        kept.iter().map(|plain| plain.text.len()).sum::<usize>() / kept.len(),
    ));
    let results = kept.len() * ENTITIES;
    report.note(format!("molang: {steps} of {results} results differ by rounding at a step"));
    if EVALUATIONS.into_iter().any(|key| report.wants(key)) {
        evaluate(bench, &mut groups, kept.len())?;
    }
    if bench.report.wants(Key::CompileVsJs) {
        compile(bench, &kept)?;
    }
    Ok(())
}

fn vectorised_share(all: &[Expression]) -> Result<f64> {
    let mut count = 0;
    for expression in all {
        count += usize::from(
            Compiler::new().compile_parts(&[Part::Number(expression)])?.is_vectorised(),
        );
    }
    Ok(count as f64 / all.len() as f64)
}

fn evaluate(bench: &mut Bench, groups: &mut [Group], expressions: usize) -> Result<()> {
    let (mut separates, mut singles, mut batches): (Vec<_>, Vec<_>, Vec<_>) = groups
        .iter_mut()
        .map(|Group { separate, single, batched, .. }| (separate, single, batched))
        .collect();
    let [mut values, mut rows, mut columns] = std::array::from_fn(|_| Group::outputs());
    let mut separate = || {
        separates.iter_mut().for_each(|group| group.run(black_box(&mut values)));
        Ok(())
    };
    let mut single = || {
        singles.iter_mut().for_each(|group| group.run(black_box(&mut rows)));
        Ok(())
    };
    let mut batched = || {
        batches.iter_mut().for_each(|group| group.run(black_box(&mut columns)));
        Ok(())
    };
    let [a, b, c, d, e, f] = &mut peer_passes(&bench.peers);
    let [separate, single, batched, theirs @ ..] = race(
        expressions * ENTITIES,
        [
            &mut || time(&mut separate),
            &mut || time(&mut single),
            &mut || time(&mut batched),
            a,
            b,
            c,
            d,
            e,
            f,
        ],
    )?;
    let peer = fastest_evaluator(bench, theirs);
    for (key, ours) in EVALUATIONS.into_iter().zip([separate, single, batched]) {
        bench.report.add(key, Row::speedup(UNIT, ours, peer));
    }
    Ok(())
}

/// For each binding, a pass that runs the expressions and then one that only writes their inputs.
pub fn peer_passes(peers: &Peers) -> [impl Fn() -> Result<Duration> + Copy; 6] {
    std::array::from_fn(|index| {
        let (verb, binding) = (["run", "write"][index % 2], Binding::ALL[index / 2]);
        move || peers.time(&format!("{verb} {}", binding.name()))
    })
}

/// The fastest peer, from the times of the [`peer_passes`].
pub fn fastest_evaluator(bench: &mut Bench, theirs: [f64; 6]) -> (&'static str, f64) {
    let net = theirs.as_chunks().0.iter().map(|[run, write]| run - write);
    fastest(bench, "run, less input writes", Binding::ALL.map(Binding::name).into_iter().zip(net))
}

fn compile(bench: &mut Bench, kept: &[&Plain]) -> Result<()> {
    let mut compiler = Compiler::new();
    let mut compile = || {
        for plain in kept {
            black_box(compiler.compile(&plain.text)?);
        }
        Ok(())
    };
    let [ours, molang, molangjs] = race(
        kept.len(),
        [&mut || time(&mut compile), &mut || bench.peers.time("compile molang"), &mut || {
            bench.peers.time("compile molangjs")
        }],
    )?;
    let peer = fastest(bench, "compile", [("molang", molang), ("molangjs", molangjs)]);
    bench.report.add(Key::CompileVsJs, Row::speedup(UNIT, ours, peer));
    Ok(())
}

/// Notes every peer's time, and gives the least.
fn fastest(
    bench: &mut Bench,
    task: &str,
    times: impl IntoIterator<Item = (&'static str, f64)>,
) -> (&'static str, f64) {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort_by(|a, b| a.1.total_cmp(&b.1));
    let all: Vec<_> =
        times.iter().map(|&(name, time)| format!("{name} {}", figure(time))).collect();
    bench.report.note(format!("molang: peers' ns to {task}: {}", all.join(", ")));
    times[0]
}
