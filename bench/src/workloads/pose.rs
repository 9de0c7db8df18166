//! Instances of the skeleton, updated one at a time and as a crowd.

use std::hint::black_box;

use anyhow::{Result, ensure};
use blockrig::Crowd;
use blockrig_bench::skeleton::{BONES, DT, INSTANCES, Skeleton, spawn};
use blockrig_bench::timing::{race, time};

use crate::key::Key;
use crate::report::Row;
use crate::{Bench, three};

pub fn run(Bench { peers, report, .. }: &mut Bench) -> Result<()> {
    let skeleton = Skeleton::default();
    let (rig, expected) = (skeleton.rig()?, three::load(&skeleton, peers)?);
    let mut instances =
        (0..INSTANCES).map(|index| spawn(&rig, index)).collect::<Result<Vec<_>>>()?;
    let mut crowd = Crowd::new();
    let members: Vec<_> = instances.iter().map(|instance| crowd.insert(instance)).collect();
    crowd.update(DT)?;
    let mut gap = 0.0_f32;
    for (index, (instance, member)) in instances.iter_mut().zip(members).enumerate() {
        let matrices = instance.update(DT)?.matrix_arrays();
        ensure!(
            matrices == crowd.frame(member)?.matrix_arrays(),
            "the crowd differs from instance {index}"
        );
        gap = gap.max(skeleton.check(matrices, &expected[index])?);
    }
    report.note(format!("pose: within {:.1}% of three's motion in every instance", gap * 100.0));

    let mut one_by_one = || {
        for instance in &mut instances {
            black_box(instance.update(DT)?.matrices());
        }
        Ok(())
    };
    let [single, together, three] = race(
        INSTANCES * BONES,
        [&mut || time(&mut one_by_one), &mut || time(|| Ok(crowd.update(DT)?)), &mut || {
            peers.time(three::PASS)
        }],
    )?;
    report.add(Key::PoseSingleVsThree, Row::speedup("ns/bone", single, ("three", three)));
    report.add(Key::PoseCrowdVsThree, Row::speedup("ns/bone", together, ("three", three)));
    Ok(())
}
