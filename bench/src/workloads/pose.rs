//! Instances of the skeleton, updated one at a time.

use std::hint::black_box;

use anyhow::Result;

use crate::Bench;
use crate::key::Key;
use crate::report::Row;
use crate::skeleton::{BONES, DT, INSTANCES, Skeleton, THREE_PASS, spawn};
use crate::timing::{race, time};

pub fn run(Bench { peers, report, .. }: &mut Bench) -> Result<()> {
    let skeleton = Skeleton::new();
    let (rig, expected) = (skeleton.rig()?, skeleton.load_in_three(peers)?);
    let mut instances =
        (0..INSTANCES).map(|index| spawn(&rig, index)).collect::<Result<Vec<_>>>()?;
    let mut gap = 0.0_f32;
    for (index, instance) in instances.iter_mut().enumerate() {
        gap = gap.max(expected.check(index, instance.update(DT)?.matrix_arrays())?);
    }
    report.note(format!("pose: within {:.1}% of three's motion in every instance", gap * 100.0));

    let mut update = || {
        for instance in &mut instances {
            black_box(instance.update(DT)?.matrices());
        }
        Ok(())
    };
    let [ours, three] =
        race(INSTANCES * BONES, [&mut || time(&mut update), &mut || peers.time(THREE_PASS)])?;
    report.add(Key::PoseSingleVsThree, Row::speedup("ns/bone", ours, ("three", three)));
    Ok(())
}
