//! The size of each mob's snapshot, as it walks and fights.

use anyhow::{Context, Result};
use blockrig::{Motion, MotionEvent, Rig};
use blockrig_bench::skeleton::DT;

use super::mobs::{self, Behaviour, INPUTS};
use crate::Bench;
use crate::key::Key;
use crate::report::Row;

/// Long enough for every input to have changed, so that some snapshots are taken in a fade.
const FRAMES: u32 = 20 * 60;

fn largest_snapshot(rig: &Rig) -> Result<usize> {
    let (mut mob, mut most) = (rig.spawn(), 0);
    for frame in 0..FRAMES {
        let behaviour = Behaviour::of(1, frame);
        INPUTS.iter().try_for_each(|(query, value)| mob.set(*query, value(&behaviour)))?;
        let walked = behaviour.seconds_walked() * behaviour.pace() * 4.0;
        mob.set_motion(Motion::at([0.0, 64.0, walked.into()]).with_head_yaw(behaviour.head_yaw()))?;
        if frame % 100 == 0 {
            mob.trigger(MotionEvent::Swing)?;
        }
        mob.update(DT)?;
        if frame % 5 == 0 {
            most = most.max(mob.save().to_bytes()?.len());
        }
    }
    Ok(most)
}

pub fn run(Bench { pack, report, .. }: &mut Bench) -> Result<()> {
    let rigs = mobs::rigs(pack)?;
    let mobs = rigs.iter().filter(|rig| rig.identifier() != "minecraft:player");
    let sizes = mobs.map(|rig| Ok((largest_snapshot(rig)?, rig.identifier())));
    let mut sizes = sizes.collect::<Result<Vec<_>>>()?;
    sizes.sort_unstable();
    let &(most, identifier) = sizes.last().context("the pack has no mob but the player")?;
    let (median, _) = sizes[sizes.len() / 2];
    report
        .note(format!("snapshots: {identifier} has the largest, and the median is {median} bytes"));
    report.add(Key::SnapshotBytes, Row::absolute("bytes", most as f64));
    Ok(())
}
