//! Stacks three layers on a bare skeleton, and prints an arm and a leg as the aim fades in.

use blockrig::layers::{BoneMask, Layer};
use blockrig::{BlendMode, Clip, Diagnostic, Geometry, Rig, Source};

const GEOMETRY: &str = r#"{"format_version": "1.12.0", "minecraft:geometry": [{
    "description": {"identifier": "geometry.archer"},
    "bones": [{"name": "upper_body"}, {"name": "arm", "parent": "upper_body"}, {"name": "leg"}]
}]}"#;

const CLIPS: &str = r#"{"animations": {
    "walk": {"loop": true, "bones": {"arm": {"rotation": [20, 0, 0]}, "leg": {"rotation": [20, 0, 0]}}},
    "aim": {"loop": true, "bones": {"arm": {"rotation": [80, 0, 0]}, "leg": {"rotation": [80, 0, 0]}}},
    "breathe": {"loop": true, "bones": {"arm": {"rotation": [10, 0, 0]}}}
}}"#;

fn main() -> Result<(), Diagnostic> {
    let geometry = Geometry::parse(&Source::new("archer.geo.json", GEOMETRY))?;
    let clips = Clip::parse_all(&Source::new("archer.animation.json", CLIPS))?;
    let mut archer = Rig::builder(&geometry).clips(clips.values()).build()?.spawn();

    let layers = archer.layers_mut();
    layers.add([
        Layer::builder("base").build()?,
        Layer::builder("aim").mask(BoneMask::only(["upper_body"])).weight(0.0).build()?,
        Layer::builder("breathe").blend_mode(BlendMode::Additive).weight(0.6).build()?,
    ])?;
    layers.layer_mut("base")?.play("walk")?;
    layers.layer_mut("aim")?.play("aim")?;
    layers.layer_mut("breathe")?.play("breathe")?;
    layers.layer_mut("aim")?.fade_weight(1.0, 2.0)?;

    for _tick in 0..3 {
        let frame = archer.update(0.05)?;
        let [arm, leg] =
            ["arm", "leg"].map(|name| frame.bone_pose(name).map_or(0.0, |bone| bone.rotation.x));
        let aim = archer.layers_mut().layer("aim").map_or(0.0, Layer::weight);
        println!("aim at {aim:.1}: arm {arm}, leg {leg}");
    }
    Ok(())
}
