//! Another geometry for one entity.

use blockrig::EquipmentSlot::MainHand;
use blockrig::layers::Layer;
use blockrig::{BlendMode, Crowd, Files, Instance, Pack, RuntimeAnimation};
use serde_json::json;

use crate::{files, rig, skin, skin_json, support};

fn dress(mob: &mut Instance) {
    mob.equip(MainHand, "test:torch").unwrap();
    mob.play_animation(&RuntimeAnimation::new("nod").with_blend_out_time(0.5)).unwrap();
    mob.layers_mut()
        .add([Layer::builder("top").blend_mode(BlendMode::Additive).build().unwrap()])
        .unwrap();
    mob.layers_mut().layer_mut("top").unwrap().play("walk").unwrap();
}

#[test]
fn a_skin_plays_as_a_rig_of_that_geometry_does() {
    let replaced = Files::from_iter([("models/skin.json", skin_json("geometry.x").to_string())]);
    let pack = Pack::builder()
        .base(&Pack::from_files(files()))
        .rules(blockrig::Rules::BedrockPack)
        .load(replaced);
    let (mut skinned, mut relinked) = (rig().spawn(), pack.rig("test:x").unwrap().spawn());
    skinned.set_skin("Default", &skin()).unwrap();
    [&mut skinned, &mut relinked].into_iter().for_each(dress);
    for _ in 0..40 {
        let (got, want) = (skinned.update(0.05).unwrap(), relinked.update(0.05).unwrap());
        assert_eq!(got.geometry().unwrap().identifier(), "geometry.skin");
        let all = |frame: blockrig::Frame<'_>| {
            Vec::from_iter(
                frame
                    .drawables()
                    .flat_map(|each| each.matrices())
                    .copied()
                    .chain(frame.locator("hand")),
            )
        };
        assert_eq!(all(got).len(), 8);
        assert!(all(got).iter().zip(all(want)).all(|(got, want)| got.abs_diff_eq(want, 1e-3)));
    }
}

#[test]
fn changing_skin_resets_nothing() {
    let (mut changing, mut steady) = (rig().spawn(), rig().spawn());
    [&mut changing, &mut steady].into_iter().for_each(dress);
    for frame in 0..20 {
        match frame {
            5 => changing.set_skin("default", &skin()).unwrap(),
            10 => changing.clear_skin("default").unwrap(),
            _ => {}
        }
        let (got, want) = (changing.update(0.05).unwrap(), steady.update(0.05).unwrap());
        assert_eq!(got.matrices() == want.matrices(), !(5..10).contains(&frame), "frame {frame}");
    }
    assert!(changing.set_skin("cape", &skin()).is_err());
}

#[test]
fn patterns_of_bones_find_a_skins_own() {
    let mut mob = rig().spawn();
    mob.set_skin("default", &skin()).unwrap();
    mob.equip(blockrig::EquipmentSlot::Head, "test:hat").unwrap();
    let draw = mob.update(0.0).unwrap().draws().next().unwrap();
    let hidden = draw.hidden().map(|bone| draw.geometry().bones()[bone.index()].name());
    assert_eq!(Vec::from_iter(hidden), ["head", "horn"]);
}

#[test]
fn a_skin_replaces_only_its_own_short_name() {
    let entity = json!({"geometry": {"default": "geometry.x", "coat": "geometry.x"},
        "render_controllers": ["controller.render.body", "controller.render.coat"]});
    let controllers = support::render_controllers(json!({
        "controller.render.body": {"geometry": "geometry.default"},
        "controller.render.coat": {"geometry": "geometry.coat"},
    }));
    let rig = Pack::from_files(support::files(entity, &[controllers])).rig("test:x").unwrap();
    let mut crowd = Crowd::new();
    let [half, whole] = [(); 2].map(|()| crowd.spawn(&rig));
    for (member, name) in [(half, "coat"), (whole, "coat"), (whole, "default")] {
        crowd.member_mut(member).unwrap().set_skin(name, &skin()).unwrap();
    }
    crowd.update(0.0).unwrap();
    let shown = |member| {
        Vec::from_iter(
            crowd
                .frame(member)
                .unwrap()
                .draws()
                .map(|draw| (draw.is_skin(), draw.matrices().len())),
        )
    };
    assert_eq!((shown(half), shown(whole)), (vec![(false, 3), (true, 5)], vec![(true, 5); 2]));
    assert_eq!(Vec::from_iter(crowd.buffers().flat_map(|buffer| buffer.posed_rows())), [0]);
}
