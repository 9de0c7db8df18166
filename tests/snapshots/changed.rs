//! What a stored snapshot loses on a changed pack, or without the host's own things.

use blockrig::anim::Easings;
use blockrig::{Diagnostics, EquipmentSlot, Geometry, Instance, Snapshot};

use crate::cuts::through_bytes;
use crate::stored::BYTES;
use crate::world::{FILES, World};

pub fn messages(losses: &Diagnostics) -> Vec<&str> {
    losses.iter().map(|loss| loss.message()).collect()
}

fn restored_after(old: &str, new: &str) -> (Instance, Diagnostics) {
    assert!(FILES.contains(old));
    let mut mob = World::of(&FILES.replace(old, new)).rig.spawn();
    let losses = mob.restore(&Snapshot::from_bytes(BYTES).unwrap());
    assert_eq!(mob.update(0.05).unwrap().get("v.count"), Some(15.0.into()), "{old}");
    (mob, losses)
}

#[test]
fn each_thing_that_is_gone_is_a_finding_and_the_rest_goes_on() {
    let skin = "the skin of `default` is no longer shown: \
        neither the entity nor its pack has the geometry `geometry.tall`";
    for (old, new, expected) in [
        ("\"busy\"", "\"other\"", "the state `busy` no longer exists"),
        ("animation.look", "animation.gaze", "`animation.look` is no longer played here"),
        ("geometry.tall", "geometry.high", skin),
        ("\"arm\"", "\"limb\"", "there is no bone `arm` to edit"),
        ("\"tip\"", "\"end\"", "there is no bone `tip` to move"),
        ("young", "small", "the life stage `young` no longer exists"),
        ("test:wand", "test:rod", "`test:wand` no longer shows `test:wand`"),
        ("\"wave\"", "\"greet\"", "`wave` is no longer played: there is no clip `wave`"),
    ] {
        let (_, losses) = restored_after(old, new);
        let mut messages = messages(&losses);
        messages.dedup();
        assert_eq!(messages, [expected]);
    }
}

#[test]
fn an_item_whose_attachable_is_gone_is_still_held() {
    let (mob, _) = restored_after("test:wand", "test:rod");
    assert_eq!(mob.frame().item(EquipmentSlot::OffHand).unwrap().as_str(), "test:wand");
    assert!(mob.frame().attachable(EquipmentSlot::OffHand).is_none());
}

#[test]
fn a_skin_of_the_hosts_comes_from_memory_or_from_the_entity() {
    let (world, skin) = (World::new(), Geometry::from_bone_names(["body", "cape"]).unwrap());
    let shows_skin = |mob: &mut Instance| mob.update(0.05).unwrap().matrix("cape").is_some();
    let mut mob = world.spawn();
    mob.set_skin("default", &skin).unwrap();
    let (in_memory, stored) = (mob.save(), through_bytes(&mob.save()));

    let mut twin = world.spawn();
    assert_eq!(twin.restore(&stored).len(), 1);
    assert!(!shows_skin(&mut twin));
    assert!(twin.restore(&in_memory).is_empty() && shows_skin(&mut twin));
    assert!(twin.restore(&stored).is_empty() && shows_skin(&mut twin));
}

#[test]
fn an_easing_that_the_pack_does_not_know_serves_only_in_memory() {
    let mut mob = World::new().spawn();
    let easing = Easings::new().register("flat", |_, _| 0.0);
    mob.layers_mut().layer_mut("aim").unwrap().set_easing(Some(easing));
    let in_memory = mob.save();
    let easing = |mob: &mut Instance| mob.layers_mut().layers()[0].easing().unwrap().to_string();
    let losses = mob.restore(&through_bytes(&in_memory));
    assert_eq!(messages(&losses), ["there is no easing `flat`, so it is linear"]);
    assert_eq!(easing(&mut mob), "linear");
    assert!(mob.restore(&in_memory).is_empty());
    assert_eq!(easing(&mut mob), "flat");
}
