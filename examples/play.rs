//! Walks the demo triceratops, makes it roar, and prints its effects and where its mouth is.

use blockrig::{Diagnostic, demo, query};

fn main() -> Result<(), Diagnostic> {
    // For a pack of your own: `blockrig::Pack::open("my_pack")?`.
    let mut dino = demo::pack().rig(demo::ENTITY)?.spawn();
    dino.set(query::IS_MOVING, true)?;

    for tick in 0..80 {
        if tick == 40 {
            dino.start_action("roar", 48.0);
        }
        let frame = dino.update(0.05)?;
        for effect in frame.effects() {
            println!("{:.2} s  {} {}", frame.time(), effect.kind().name(), effect.name());
        }
        if let Some(mouth) = frame.locator("mouth").filter(|_| tick % 20 == 0) {
            println!("{:.2} s  the mouth is at {:.1}", frame.time(), mouth.translation);
        }
    }
    Ok(())
}
