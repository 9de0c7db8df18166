//! Three clips on the skeleton, played by layers and by `scripts.animate`.

use std::hint::black_box;

use anyhow::{Result, ensure};
use blockrig::layers::Layer;
use blockrig::{BlendMode, Crowd, Instance, Rig};
use blockrig_bench::skeleton::{
    BONES, CLIPS, DT, ENTITY, INSTANCES, Skeleton, WEIGHT, spawn, start_time,
};
use blockrig_bench::timing::{race, time};

use crate::Bench;
use crate::key::Key;
use crate::report::{Report, Row};

pub fn run(Bench { report, .. }: &mut Bench) -> Result<()> {
    let instances = contestants(INSTANCES)?;
    if report.wants(Key::CrowdLayersVsStack) {
        compare(report, Key::CrowdLayersVsStack, crowds(&instances)?, |own| Ok(own.update(DT)?))?;
    }
    if report.wants(Key::LayersVsStack) {
        compare(report, Key::LayersVsStack, instances, |own| update(own))?;
    }
    Ok(())
}

fn compare<T>(
    report: &mut Report,
    key: Key,
    [mut stacked, mut additive, mut overriding]: [T; 3],
    update: impl Fn(&mut T) -> Result<()>,
) -> Result<()> {
    let [stack, layers, with_override] = race(
        INSTANCES * BONES,
        [
            &mut || time(|| update(&mut stacked)),
            &mut || time(|| update(&mut additive)),
            &mut || time(|| update(&mut overriding)),
        ],
    )?;
    report.note(format!("{key}: {:.2} with an override at the base", with_override / stack));
    report.add(key, Row::cost("ns/bone", layers, ("animate", stack)));
    Ok(())
}

/// A crowd of each of the [`contestants`]. They too must agree.
fn crowds(instances: &[Vec<Instance>; 3]) -> Result<[Crowd; 3]> {
    let mut crowds: [Crowd; 3] = Default::default();
    for (crowd, instances) in crowds.iter_mut().zip(instances) {
        instances.iter().for_each(|instance| _ = crowd.insert(instance));
        crowd.update(DT)?;
    }
    let [stacked, additive, overriding] = crowds
        .each_ref()
        .map(|crowd| Vec::from_iter(crowd.frames().map(|(_, frame)| frame.matrices())));
    ensure!(stacked == additive && stacked == overriding, "a crowd's layers differ from the stack");
    Ok(crowds)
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
    crowds(&contestants(8).unwrap()).unwrap();
}
