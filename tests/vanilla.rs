//! Mojang's own pack. These run when `BLOCKRIG_CORPUS` is set.

mod support;

use blockrig::glam::Vec3;
use blockrig::{Draw, Instance, Pack, query};

fn spawn(pack: &Pack, mob: &str) -> Instance {
    pack.rig(&format!("minecraft:{mob}")).unwrap().spawn()
}

fn walk(mob: &mut Instance, frame: u32) {
    mob.set(query::MODIFIED_DISTANCE_MOVED, frame as f32 * 0.4).unwrap();
    mob.set(query::MODIFIED_MOVE_SPEED, 0.6).unwrap();
    mob.set(query::IS_ON_GROUND, true).unwrap();
}

#[corpus::test]
fn it_loads_without_error_and_every_entity_plays_with_finite_matrices() {
    let pack = support::vanilla();
    assert_eq!(pack.diagnostics().errors().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(pack.entities().len(), 130);
    let mut boneless = Vec::new();
    for entity in pack.entities().chain(pack.attachables()) {
        let mut mob = pack.rig(entity.identifier()).unwrap().spawn();
        for number in 0..60 {
            walk(&mut mob, number);
            let frame = mob.update(0.05).unwrap();
            let mut matrices = frame.draws().flat_map(|draw| draw.matrices());
            assert!(matrices.all(|matrix| matrix.is_finite()), "{}", entity.identifier());
        }
        boneless.extend((mob.frame().draws().count() == 0).then_some(entity.identifier()));
    }
    boneless.sort_unstable();
    assert_eq!(
        boneless,
        ["boat", "chest_boat", "decorated_pot", "trial_spawner"]
            .map(|name| format!("minecraft:{name}"))
    );
}

fn leg_rotations(draw: Draw<'_>) -> impl Iterator<Item = Vec3> {
    let bones = draw.geometry().bone_ids().zip(draw.geometry().bones());
    let legs = bones.filter(|(_, bone)| bone.name().to_lowercase().contains("leg"));
    legs.map(move |(id, _)| draw.pose().unwrap().bone(id).rotation)
}

#[corpus::test]
fn the_walkers_move_their_legs() {
    let pack = support::vanilla();
    let walkers = "armadillo bogged cat cave_spider chicken copper_golem cow creeper donkey drowned enderman \
        evocation_illager fox goat hoglin horse husk iron_golem llama mooshroom mule ocelot panda pig piglin \
        piglin_brute pillager player polar_bear ravager sheep skeleton sniffer spider stray strider villager_v2 \
        vindicator wandering_trader warden witch wither_skeleton wolf zoglin zombie zombie_pigman zombie_villager_v2";
    let still = walkers.split_whitespace().filter(|name| {
        let mut mob = spawn(&pack, name);
        let legs: Vec<Vec<_>> = (0..40)
            .map(|number| {
                walk(&mut mob, number);
                let frame = mob.update(0.05).unwrap();
                frame.draws().flat_map(leg_rotations).collect()
            })
            .collect();
        !legs.iter().any(|now| now.iter().zip(&legs[20]).any(|(a, b)| a.distance(*b) > 5.0))
    });
    assert_eq!(still.collect::<Vec<_>>(), [""; 0]);
}

#[corpus::test]
fn what_the_game_would_supply_can_be_beaten_or_switched_off() {
    let pack = support::vanilla();
    let texture = |pig: &mut Instance| {
        pig.update(0.0).unwrap().draws().last().unwrap().textures().collect::<String>()
    };
    let mut pig = spawn(&pack, "pig");
    assert_eq!(texture(&mut pig), "textures/entity/pig/pig_v3");
    pig.set_keyed(query::PROPERTY, "minecraft:climate_variant", "warm").unwrap();
    assert_eq!(texture(&mut pig), "textures/entity/pig/pig_warm");
    assert!(pack.texture_file("textures/entity/pig/pig_warm").is_some());
    assert!(spawn(&pack, "slime").update(0.0).unwrap().scale().min_element() > 0.5);
    assert_eq!(
        pack.geometry("geometry.cat").unwrap().bone("body").unwrap().bind_pose_rotation().x,
        90.0
    );

    let plain =
        Pack::builder().without_vanilla_defaults().open(support::corpus("vanilla")).unwrap();
    assert_eq!(texture(&mut spawn(&plain, "pig")), "textures/entity/pig/pig_cold");
    assert_eq!(
        plain.geometry("geometry.cat").unwrap().bone("body").unwrap().bind_pose_rotation().x,
        0.0
    );
}

#[corpus::test]
fn a_panda_and_a_baby_ocelot_sit() {
    let pack = support::vanilla();
    let seated = |name: &str, is_baby: bool, bone: &str| {
        let mut mob = spawn(&pack, name);
        mob.set(query::IS_SITTING, true).unwrap();
        mob.set(query::IS_BABY, is_baby).unwrap();
        (0..3).map(|_| mob.update(0.05).unwrap().bone_pose(bone).unwrap()).last().unwrap()
    };
    assert_eq!(seated("panda", false, "body").rotation.x, -90.0);
    assert_eq!(seated("ocelot", true, "frontLegL"), seated("cat", true, "frontLegL"));
    assert_eq!(seated("ocelot", false, "body").rotation.x, -45.0);
}
