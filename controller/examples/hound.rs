//! A hound stands, trots and stops. Prints its state, two bones and its sounds on each frame.

use bedrock_controller::{Clip, Controller, Geometry, Runner, Source};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = Source::new("hound.json", include_str!("hound.json"));
    let (clips, controllers) = (Clip::parse_all(&source)?, Controller::parse_all(&source)?);
    let controller = controllers.get("move").ok_or("there is no controller `move`")?;
    let geometry = Geometry::parse(&source)?;
    let mut hound =
        Runner::builder(controller).geometry(&geometry).clips(clips.values()).build()?;

    println!("frame  state    leg   tail  sounds");
    for frame in 0..16 {
        hound
            .molang_mut()
            .set("q.ground_speed", if (4..12).contains(&frame) { 1.0 } else { 0.0 })?;
        let pose = hound.update(0.125);
        let [leg, tail] =
            ["leg", "tail"].map(|name| pose.bone(name).map_or(0.0, |b| b.rotation.element_sum()));
        let sounds = Vec::from_iter(hound.effects().map(|effect| effect.name())).join(" ");
        println!("{frame:5}  {:5} {leg:6.1} {tail:6.1}  {sounds}", hound.current_state().name());
    }
    Ok(())
}
