//! Writes `walk.gif`, in which the demo walks for three seconds.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;

use blockrig::{Scenario, demo};
use blockrig_preview::{Recording, Renderer, View};

fn main() -> Result<(), Box<dyn Error>> {
    let (pack, scenario) = (demo::pack(), Scenario::default().walking().with_frames(60));
    let recording = Recording::of_run(&pack, scenario.start(&pack)?)?;
    let mut renderer = Renderer::new(&recording, &View::default().with_size(320))?;
    renderer.write_gif(BufWriter::new(File::create("walk.gif")?), |_| {})?;
    Ok(())
}
