//! Moves the 100,000 particles of `fountain.json`, or those of another file of that form:
//!
//! `cargo run --release -p molang --features serde --example emitter [-- FILE]`

mod emitter;

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use crate::emitter::{Emitter, FOUNTAIN};

const FRAMES_PER_SECOND: u32 = 60;

fn run() -> Result<(), Box<dyn Error>> {
    let file = std::env::args_os().nth(1).map(std::fs::read_to_string).transpose()?;
    let effect = serde_json::from_str(file.as_deref().unwrap_or(FOUNTAIN))?;
    let mut emitter = Emitter::new(&effect, 7)?;
    for second in 1..=3 {
        let start = Instant::now();
        for _ in 0..FRAMES_PER_SECOND {
            emitter.step(1.0 / FRAMES_PER_SECOND as f32)?;
        }
        let (frame, count) = (start.elapsed() / FRAMES_PER_SECOND, emitter.particles.len());
        let top = emitter.position[1].iter().copied().fold(0.0, f32::max);
        println!("{second} s: {count} particles, the highest at {top:.2}; {frame:.1?} a frame");
    }
    emitter.state.warnings().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
