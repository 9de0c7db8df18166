//! The Molang and pose workloads through the npm package in Node. It must give the native bits.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use blockrig_bench::skeleton::{BONES, DT, INSTANCES, Skeleton, spawn, start_time};
use blockrig_bench::timing::race;
use serde_json::json;

use super::molang::{UNIT, fastest_evaluator, peer_passes};
use crate::expressions::{self, Agreed, ENTITIES, Plain};
use crate::key::Key;
use crate::report::Row;
use crate::{Bench, three};

pub fn evaluate(bench: &mut Bench) -> Result<()> {
    let all = expressions::in_pack(bench.pack.files());
    let plain: Vec<_> = all.iter().filter_map(Plain::new).collect();
    let peers = &bench.peers;
    let Agreed { kept, mut groups, .. } = expressions::agreed(&plain, peers)?;
    let native = groups.iter_mut().flat_map(|group| group.batched.results()).flatten();
    let native = Vec::from_iter(native.map(f32::to_bits));
    let sent = Vec::from_iter(groups.iter().map(|group| &group.for_peers));
    let [separate, batched]: [Vec<u32>; 2] = peers.ask("wasm expressions", sent)?;
    ensure!(separate == native, "the package's `evaluate` gives other bits than native code");
    ensure!(batched == native, "the package's batches give other bits than native code");

    let [a, b, c, d, e, f] = &mut peer_passes(peers);
    let [separate, batched, theirs @ ..] = race(
        kept.len() * ENTITIES,
        [&mut || peers.time("wasm eval"), &mut || peers.time("wasm batch"), a, b, c, d, e, f],
    )?;
    let peer = fastest_evaluator(bench, theirs);
    bench.report.add(Key::WasmEvalVsJs, Row::speedup(UNIT, separate, peer));
    bench.report.add(Key::WasmBatchVsJs, Row::speedup(UNIT, batched, peer));
    Ok(())
}

pub fn pose(Bench { peers, report, .. }: &mut Bench) -> Result<()> {
    let skeleton = Skeleton::default();
    let (pack, rig, expected) = (skeleton.pack(), skeleton.rig()?, three::load(&skeleton, peers)?);
    let mut native = Vec::new();
    for (index, expected) in expected.iter().enumerate() {
        let mut instance = spawn(&rig, index)?;
        let matrices = instance.update(DT)?.matrix_arrays();
        skeleton.check(matrices, expected)?;
        native.extend(matrices.as_flattened().iter().map(|number| number.to_bits()));
    }
    let text = |path| Ok((path, String::from_utf8(pack.files().read(path)?.into())?));
    let files = pack.files().paths().map(text).collect::<Result<BTreeMap<_, _>>>()?;
    let starts = Vec::from_iter((0..INSTANCES).map(start_time));
    let ours: Vec<u32> =
        peers.ask("wasm skeleton", json!({"files": files, "starts": starts, "dt": DT}))?;
    ensure!(ours == native, "the package's crowd gives other bits than native code");

    let [ours, three] = race(
        INSTANCES * BONES,
        [&mut || peers.time("wasm pose"), &mut || peers.time(three::PASS)],
    )?;
    report.add(Key::WasmPoseVsThree, Row::speedup("ns/bone", ours, ("three", three)));
    Ok(())
}
