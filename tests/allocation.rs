//! A warm update allocates nothing.

mod support;

use allocation_counter::measure;
use blockrig::{Instance, demo, query};

/// Plays through changing inputs, reading each frame as a renderer would.
fn play(mob: &mut Instance, frames: std::ops::Range<u32>) -> usize {
    let mut read = 0;
    for number in frames {
        let phase = number / 40 % 5;
        mob.set(query::IS_MOVING, phase == 1);
        mob.set(query::MODIFIED_MOVE_SPEED, phase as f32 / 4.0);
        mob.set(query::MODIFIED_DISTANCE_MOVED, number as f32 * 0.3);
        mob.set(query::IS_BABY, phase == 2);
        mob.set(query::HAS_TARGET, phase == 4);
        mob.set(query::ACTION, ["none", "none", "graze", "roar", "attack"][phase as usize]);
        (0..3).for_each(|axis| mob.set_keyed(query::POSITION_DELTA, axis, 0.1));
        let frame = mob.update(0.05).unwrap();
        read += frame.effects().filter_map(|effect| effect.transform()).count();
        read += frame
            .draws()
            .map(|draw| draw.matrices().len() + draw.textures().count() + draw.hidden().count())
            .sum::<usize>();
    }
    read
}

#[test]
fn the_demo_allocates_nothing_through_states_fades_and_effects() {
    let mut dino = demo::pack().rig(demo::ENTITY).unwrap().spawn();
    play(&mut dino, 0..200);
    assert_eq!(measure(|| assert!(play(&mut dino, 200..600) > 0)).count_total, 0);
}

#[test]
fn no_vanilla_entity_allocates() {
    let Some(pack) = support::vanilla() else { return };
    let allocating = pack.entities().map(|entity| entity.identifier()).filter(|identifier| {
        let mut mob = pack.rig(identifier).unwrap().spawn();
        play(&mut mob, 0..200);
        measure(|| _ = play(&mut mob, 200..400)).count_total > 0
    });
    assert_eq!(allocating.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_crowd_allocates_nothing() {
    let (rig, mut crowd) = (demo::pack().rig(demo::ENTITY).unwrap(), blockrig::Crowd::new());
    (0..70).for_each(|_| _ = crowd.spawn(&rig));
    let mut play = |frames: std::ops::Range<usize>| {
        for number in frames {
            let moving: [f32; 70] = std::array::from_fn(|index| ((number + index) / 20 % 2) as f32);
            crowd.set_column(query::IS_MOVING, &moving).unwrap();
            crowd.update(0.05).unwrap();
            assert_eq!(
                crowd.buffers().count()
                    + crowd.effects().filter(|(_, effect)| effect.id().is_none()).count(),
                1
            );
        }
    };
    play(0..2);
    assert_eq!(measure(|| play(2..80)).count_total, 0);
}
