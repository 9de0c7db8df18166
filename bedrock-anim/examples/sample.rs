//! Prints what each clip of an animation file does to its bones at one time.

use std::io::{self, Write};
use std::{env, fs};

use bedrock_anim::json::printable;
use bedrock_anim::{Clip, Source};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [path, time] = &Vec::from_iter(env::args().skip(1))[..] else {
        return Err("usage: sample FILE.animation.json SECONDS".into());
    };
    let (time, mut out) = (time.parse()?, io::stdout().lock());
    for clip in Clip::parse_all(&Source::from_bytes(path, fs::read(path)?))?.values() {
        writeln!(out, "{} ({} s, {:?})", printable(clip.name()), clip.length(), clip.loop_mode())?;
        for (name, pose) in clip.sample(time)?.iter() {
            let name = printable(name);
            let (rotation, position, scale) = (pose.rotation, pose.position, pose.scale);
            writeln!(
                out,
                "  {name}: rotation {rotation:.2}, position {position:.2}, scale {scale:.2}"
            )?;
        }
    }
    Ok(())
}
