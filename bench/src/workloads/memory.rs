//! The size of one instance of the skeleton, once it has played.

use anyhow::Result;
use blockrig_bench::skeleton::{Skeleton, spawn};

use crate::key::Key;
use crate::report::Row;
use crate::{Bench, heap};

pub fn run(Bench { report, .. }: &mut Bench) -> Result<()> {
    let rig = Skeleton::default().rig()?;
    // The first update on a thread makes the scratch space that all its instances share.
    spawn(&rig, 1)?;
    let (instance, heap) = heap::growth(|| spawn(&rig, 1));
    let inline = size_of_val(&instance?);
    report.note(format!("instance: {inline} bytes inline and {heap} on the heap"));
    report.add(Key::InstanceBytes, Row::absolute("bytes", inline as f64 + heap as f64));
    Ok(())
}
