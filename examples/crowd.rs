//! Ten thousand triceratops for two seconds, with inputs by column and matrices in one buffer.

use std::time::Instant;

use blockrig::{Crowd, Diagnostic, demo, query};

const COUNT: usize = 10_000;
const FRAMES: u32 = 120;

fn main() -> Result<(), Diagnostic> {
    let rig = demo::pack().rig(demo::ENTITY)?;
    let mut crowd = Crowd::new();
    let members: Vec<_> = (0..COUNT).map(|_| crowd.spawn(&rig)).collect();
    let (mut moving, mut effects, start) = (vec![0.0; COUNT], 0, Instant::now());

    for frame in 0..FRAMES as usize {
        // A hundred more set off in each frame, and now and then one roars.
        moving.iter_mut().take(100 * frame).for_each(|flag| *flag = 1.0);
        crowd.set_column(query::IS_MOVING, &moving)?;
        crowd.member_mut(members[frame * 83])?.start_action("roar", 48.0);

        crowd.update(1.0 / 60.0)?;
        effects += crowd.effects().count();
    }

    println!(
        "{COUNT} entities: {:.2?} a frame, {effects} effects in all",
        start.elapsed() / FRAMES
    );
    for buffer in crowd.buffers() {
        let (geometry, rows) = (buffer.geometry().identifier(), buffer.posed_rows().count());
        println!("{geometry}: {rows} posed, {} bytes to upload", buffer.bytes().len());
    }
    Ok(())
}
