//! The pack's plain numeric expressions: run for one entity at a time, run in batches, and compiled.

use std::hint::black_box;

use anyhow::Result;
use blockrig::molang::{Compiler, Expression, Part};
use blockrig_bench::timing::{race, time};

use crate::Bench;
use crate::expressions::{self, Agreed, Binding, ENTITIES, Group, Plain};
use crate::key::Key;
use crate::report::{Row, figure};

const UNIT: &str = "ns/expression";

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
    if report.wants(Key::MolangSingleVsJs) || report.wants(Key::MolangBatchVsJs) {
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
    let (mut singles, mut batches): (Vec<_>, Vec<_>) =
        groups.iter_mut().map(|group| (&mut group.single, &mut group.batched)).unzip();
    let (mut rows, mut columns) = (Group::outputs(), Group::outputs());
    let mut single = || {
        singles.iter_mut().for_each(|group| group.run(black_box(&mut rows)));
        Ok(())
    };
    let mut batched = || {
        batches.iter_mut().for_each(|group| group.run(black_box(&mut columns)));
        Ok(())
    };
    let peers = &bench.peers;
    let passes = |verb| {
        Binding::ALL.map(|binding| move || peers.time(&format!("{verb} {}", binding.name())))
    };
    let ([run_a, run_b, run_c], [write_a, write_b, write_c]) =
        (&mut passes("run"), &mut passes("write"));
    let [single, batched, theirs @ ..] = race(
        expressions * ENTITIES,
        [
            &mut || time(&mut single),
            &mut || time(&mut batched),
            run_a,
            write_a,
            run_b,
            write_b,
            run_c,
            write_c,
        ],
    )?;
    let net = theirs.as_chunks().0.iter().map(|[run, write]| run - write);
    let peer = fastest(
        bench,
        "run, less input writes",
        Binding::ALL.map(Binding::name).into_iter().zip(net),
    );
    bench.report.add(Key::MolangSingleVsJs, Row::speedup(UNIT, single, peer));
    bench.report.add(Key::MolangBatchVsJs, Row::speedup(UNIT, batched, peer));
    Ok(())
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
