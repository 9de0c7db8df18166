//! Mojang's attachables on Mojang's player.

use blockrig::EquipmentSlot::{Chest, Feet, Head, Legs, MainHand};
use blockrig::{Diagnostics, Motion, TextureCache};

use crate::support;

#[corpus::test]
fn every_attachable_stays_on_a_walking_player() {
    let pack = support::vanilla();
    let (rig, mut textures) = (pack.rig("minecraft:player").unwrap(), TextureCache::new(&pack));
    assert_eq!(pack.attachables().len(), 55);
    for identifier in pack.attachables().map(|attachable| attachable.identifier()) {
        let has = |words: &[&str]| words.iter().any(|word| identifier.contains(word));
        let (slot, bone) = match () {
            () if has(&["helmet"]) => (Head, "head"),
            () if has(&["chestplate", "elytra"]) => (Chest, "body"),
            () if has(&["leggings"]) => (Legs, "leftleg"),
            () if has(&["boots"]) => (Feet, "leftleg"),
            () => (MainHand, "rightitem"),
        };
        let mut player = rig.spawn();
        player.equip(slot, identifier).unwrap();
        for step in 0..12 {
            let motion =
                Motion::at([0.0, 0.0, f64::from(step) * 0.2]).with_head_yaw(step as f32 * 4.0);
            player.set_motion(motion).unwrap();
            let frame = player.update(0.05).unwrap();
            let held =
                frame.attachable(slot).unwrap_or_else(|| panic!("{identifier} does not show"));
            let (drawable, anchor) =
                (held.drawables().next().unwrap(), frame.matrix(bone).unwrap());
            let mesh = textures.mesh(&drawable, &mut Diagnostics::new());
            // The hand holds a long cube between its corners, so measure to each face's box.
            let distances = mesh.quads().iter().map(|quad| {
                let matrix = drawable.matrices()[quad.bone.index()];
                let [a, b, c, d] = quad.positions.map(|corner| matrix.transform_point3(corner));
                let (low, high) = (a.min(b).min(c).min(d), a.max(b).max(c).max(d));
                anchor.translation.clamp(low, high).distance(anchor.translation)
            });
            let nearest = distances.fold(f32::INFINITY, f32::min);
            assert!(nearest < if slot == MainHand { 5.0 } else { 8.0 }, "{identifier}: {nearest}");
            if slot == Head {
                assert_eq!(held.matrix("head").unwrap().matrix3, anchor.matrix3, "{identifier}");
            }
        }
    }
}
