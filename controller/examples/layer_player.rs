//! Lays an aiming layer over a walk that a controller plays, with this crate alone.

use std::time::Duration;

use bedrock_controller::layers::{BoneMask, Layer, LayerPlayer};
use bedrock_controller::{Clip, Controller, Diagnostic, Geometry, Runner, Source};

const ARCHER: &str = r#"{
    "geometry.archer": { "bones": [{ "name": "chest" }, { "name": "arm", "parent": "chest" }, { "name": "leg" }] },
    "animation_controllers": { "legs": { "states": { "default": { "animations": ["walk"] } } } },
    "animations": {
        "walk": { "loop": true, "bones": {
            "arm": { "rotation": ["math.sin(q.anim_time * 360) * -20", 0, 0] },
            "leg": { "rotation": ["math.sin(q.anim_time * 360) * 30", 0, 0] }
        } },
        "aim": {
            "loop": "hold_on_last_frame",
            "bones": { "arm": { "rotation": [-90, 0, 0] }, "leg": { "rotation": [0, 0, 0] } },
            "sound_effects": { "0.2": { "effect": "bow_creak" } }
        }
    }
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = Source::new("archer.json", ARCHER);
    let (geometry, clips) = (Geometry::parse(&file)?, Clip::parse_all(&file)?);
    let controllers = Controller::parse_all(&file)?;
    let legs = controllers.get("legs").ok_or("no controller")?;
    let mut walk = Runner::builder(legs).geometry(&geometry).clips(clips.values()).build()?;

    let mut archer = LayerPlayer::builder(&geometry).clips(clips.values()).build()?;
    start_aiming(&mut archer)?;

    let tick = Duration::from_millis(50);
    for _ in 0..8 {
        archer.set_base_pose(walk.update(tick));
        let sample = archer.update(tick);
        let [arm, leg] =
            ["arm", "leg"].map(|name| sample.bone(name).map_or(0.0, |bone| bone.rotation.x));
        let sounds: Vec<_> = archer.effects().map(|effect| effect.name()).collect();
        println!("arm {arm:6.1}°, leg {leg:5.1}° {}", sounds.join(" "));
    }
    Ok(())
}

/// The mask keeps the aim off the legs, which walk on.
fn start_aiming(archer: &mut LayerPlayer) -> Result<(), Diagnostic> {
    let layers = archer.layers_mut();
    layers.add([Layer::builder("upper").mask(BoneMask::only(["chest"])).weight(0.0).build()?])?;
    let upper = layers.layer_mut("upper")?;
    upper.play("aim")?;
    upper.fade_weight(1.0, Duration::from_millis(250))
}
