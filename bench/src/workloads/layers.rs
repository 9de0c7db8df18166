//! Three clips on the skeleton, played by layers and by `scripts.animate`.

use std::hint::black_box;

use anyhow::{Result, ensure};
use blockrig::layers::Layer;
use blockrig::{BlendMode, Instance, Rig};
use blockrig_bench::skeleton::{
    BONES, CLIPS, DT, ENTITY, INSTANCES, Skeleton, WEIGHT, spawn, start_time,
};
use blockrig_bench::timing::{race, time};

use crate::Bench;
use crate::key::Key;
use crate::report::Row;

pub fn run(Bench { report, .. }: &mut Bench) -> Result<()> {
    let [mut stacked, mut additive, mut overriding] = contestants(INSTANCES)?;
    let [stack, layers, with_override] = race(
        INSTANCES * BONES,
        [
            &mut || time(|| update(&mut stacked)),
            &mut || time(|| update(&mut additive)),
            &mut || time(|| update(&mut overriding)),
        ],
    )?;
    report.note(format!("layers: {:.2} with an override at the base", with_override / stack));
    report.add(Key::LayersVsStack, Row::cost("ns/bone", layers, ("animate", stack)));
    Ok(())
}

/// Plain stacks, additive layers, and layers whose base overrides. Over the rest pose an override
/// comes to the same as a sum, so all three must agree.
fn contestants(count: usize) -> Result<[Vec<Instance>; 3]> {
    let skeleton = Skeleton::with_clips(CLIPS.len());
    let (playing, still) = (skeleton.rig()?, skeleton.pack_playing(&[]).rig(ENTITY)?);
    let [mut stacked, mut additive, mut overriding] = [const { Vec::new() }; 3];
    for index in 0..count {
        let plain = spawn(&playing, index)?;
        for (all, base) in
            [(&mut additive, BlendMode::Additive), (&mut overriding, BlendMode::Override)]
        {
            let layered = spawn_layered(&still, index, base)?;
            let matrices = layered.frame().matrices();
            ensure!(
                matrices.len() == BONES && matrices == plain.frame().matrices(),
                "the layers of instance {index} differ from the stack"
            );
            all.push(layered);
        }
        stacked.push(plain);
    }
    Ok([stacked, additive, overriding])
}

fn spawn_layered(rig: &Rig, index: usize, base: BlendMode) -> Result<Instance> {
    let mut instance = rig.spawn();
    let layers = instance.layers_mut();
    for (clip, mode) in CLIPS.into_iter().zip([base, BlendMode::Additive, BlendMode::Additive]) {
        layers.add([Layer::builder(clip).blend_mode(mode).weight(WEIGHT).build()?])?;
        layers.layer_mut(clip)?.play(clip)?;
    }
    instance.update(0.0)?;
    instance.update(start_time(index))?;
    Ok(instance)
}

fn update(instances: &mut [Instance]) -> Result<()> {
    for instance in instances {
        black_box(instance.update(DT)?.matrices());
    }
    Ok(())
}

#[test]
fn layers_agree_with_the_stack() {
    contestants(8).unwrap();
}
