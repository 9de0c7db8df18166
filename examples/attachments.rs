//! Gives the demo triceratops a fox's tail, and prints what sets it moving over twelve seconds.

use blockrig::attachments::{BearerState, Conditions, Mood};
use blockrig::{Diagnostic, Diagnostics, Files, Pack, Worn, demo};

/// A file of `examples/fox`, which `Pack::open` could read as well.
macro_rules! embedded {
    ($path:literal) => {
        (concat!("data/fox/", $path), &include_bytes!(concat!("fox/data/fox/", $path))[..])
    };
}

fn main() -> Result<(), Diagnostic> {
    let files = [
        embedded!("attachment/tail.json"),
        embedded!("attachment/geo/fox_tail.geo.json"),
        embedded!("attachment/animations/fox_tail.animation.json"),
        embedded!("attachment/textures/fox_tail.png"),
        embedded!("attachment_point/triceratops_tail.json"),
    ];
    let pack = Pack::builder().base(&demo::pack()).load(Files::from_iter(files));
    let mut conditions = Conditions::new();
    let in_rain = conditions.register_flag("game:in_rain");
    println!("The doctor has {} diagnostics.\n", pack.doctor(&conditions).len());

    let tail = pack.attachment("fox:tail", &conditions)?;
    let points = pack.attachment_points(&mut Diagnostics::new());
    let mut dino = pack.rig(demo::ENTITY)?.spawn();
    dino.put_on(&tail, tail.mounts(&points, Some(demo::ENTITY)))?;

    println!("{:>4}  {:<13} {:>6} {:>6}  entry, clip and fade", "tick", "bearer", "pitch", "yaw");
    for tick in 0..=240 {
        let (doing, mood) = match tick {
            0..16 => ("happy", (Mood::Happy, 9.0)),
            16..32 => ("happy, rain", (Mood::Happy, 9.0)),
            48..68 => ("hurt", (Mood::Sad, -8.0)),
            72..92 => ("sleeping", (Mood::Fine, 3.0)),
            _ => ("", (Mood::Passive, 0.0)),
        };
        let bearer = dino.bearer_mut();
        bearer.set_mood(mood.0, mood.1);
        bearer.set(in_rain, doing.ends_with("rain"));
        bearer.set_state(BearerState::Hurt, doing == "hurt");
        bearer.set_state(BearerState::Sleeping, doing == "sleeping");

        let frame = dino.update(0.05)?;
        frame.worn().filter(|_| tick % 4 == 2).for_each(|worn| print_if_moving(tick, doing, &worn));
    }
    Ok(())
}

fn print_if_moving(tick: u32, doing: &str, worn: &Worn<'_>) {
    let Some(bone) = worn.geometry().bone_id("tail") else { return };
    let entries = Vec::from_iter(worn.entries().filter(|entry| entry.fade > 0.0).map(|entry| {
        let clip = entry.clip.trim_start_matches("animation.fox_tail.");
        let way = if entry.is_playing { "on " } else { "off" };
        format!("{:<14} {clip:<6} {way} {:.2}", entry.label, entry.fade)
    }));
    if !entries.is_empty() {
        // Adding 0 keeps a tiny negative angle from printing as -0.0.
        let angles = (worn.pose().bone(bone).rotation * 10.0).round() / 10.0 + 0.0;
        println!(
            "{tick:>4}  {doing:<13} {:>6.1} {:>6.1}  {}",
            angles.x,
            angles.y,
            entries.join(" + ")
        );
    }
}
