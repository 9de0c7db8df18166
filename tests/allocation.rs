//! A warm update allocates nothing.

mod support;

use allocation_counter::measure;
use blockrig::attachments::BearerState;
use blockrig::{Frame, Instance, Mount, Registry, Rig, demo, query};
use support::dressed;

/// Plays through changing inputs, reading each frame as a renderer would.
fn play(mob: &mut Instance, frames: std::ops::Range<u32>) -> usize {
    let mut read = 0;
    for number in frames {
        let phase = number / 40 % 5;
        mob.set(query::IS_MOVING, phase == 1).unwrap();
        mob.set(query::MODIFIED_MOVE_SPEED, phase as f32 / 4.0).unwrap();
        mob.set(query::MODIFIED_DISTANCE_MOVED, number as f32 * 0.3).unwrap();
        mob.set(query::IS_BABY, phase == 2).unwrap();
        mob.set(query::HAS_TARGET, phase == 4).unwrap();
        mob.set(query::ACTION, ["none", "none", "graze", "roar", "attack"][phase as usize])
            .unwrap();
        (0..3).for_each(|axis| mob.set_keyed(query::POSITION_DELTA, axis, 0.1).unwrap());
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

#[corpus::test]
fn no_vanilla_entity_allocates() {
    let pack = support::vanilla();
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

fn dressed_demo(registry: &Registry<f32>) -> Rig {
    let mounts = [Mount::on("tail4"), Mount::on("mouth").mirrored()];
    dressed::rig(&dressed::pack(&demo::pack(), registry), demo::ENTITY, mounts)
}

fn read_overlays(frame: Frame<'_>) -> usize {
    assert!(frame.worn().all(|worn| worn.matrices().len() == 2));
    frame.keyframes().count()
}

#[test]
fn layers_and_attachments_allocate_nothing() {
    let registry = dressed::registry();
    let mut dino = dressed_demo(&registry).spawn();
    dressed::add_layers(dino.layers_mut());
    let mut play = || {
        let update = |number: usize| {
            dressed::steer(dino.layers_mut(), number / 10);
            dino.bearer_mut().set_state(BearerState::Hurt, number % 20 < 10);
            read_overlays(dino.update_with(0.05, &registry, &1.0).unwrap())
        };
        assert!((0..60).map(update).sum::<usize>() > 0);
    };
    play();
    assert_eq!(measure(play).count_total, 0);
}

#[test]
fn a_crowd_with_layers_and_attachments_allocates_nothing() {
    let (registry, mut crowd) = (dressed::registry(), blockrig::Crowd::new());
    let rig = dressed_demo(&registry);
    let members: [_; 40] = std::array::from_fn(|_| crowd.spawn(&rig));
    let layered = || members.into_iter().step_by(2);
    layered()
        .for_each(|member| dressed::add_layers(crowd.member_mut(member).unwrap().layers_mut()));
    let mut play = || {
        let update = |number: usize| {
            for member in layered() {
                let mut dino = crowd.member_mut(member).unwrap();
                dressed::steer(dino.layers_mut(), number / 10 + member.index());
                dino.bearer_mut().set_state(BearerState::Hurt, number % 20 < 10);
            }
            crowd.update_with(0.05, &registry, &[1.0; 40]).unwrap();
            crowd.herds()[0].frames().map(read_overlays).sum::<usize>()
        };
        assert!((0..60).map(update).sum::<usize>() > 0);
    };
    play();
    assert_eq!(measure(play).count_total, 0);
}

#[test]
fn a_crowd_has_no_matrices_for_a_geometry_until_a_member_draws_it() {
    use serde_json::{Map, json};
    const BONES: usize = 100;
    let model = |y: usize| {
        let bone = |index| json!({"name": format!("b{index}"), "pivot": [0, y, 0]});
        json!({"bones": Vec::from_iter((0..BONES).map(bone))})
    };
    let models: Map<_, _> = (0..100).map(|y| (format!("geometry.g{y}"), model(y))).collect();
    let short: Map<_, _> =
        (0..100).map(|y| (format!("g{y}"), json!(format!("geometry.g{y}")))).collect();
    let all = Vec::from_iter((0..100).map(|y| format!("geometry.g{y}")));
    let choice =
        json!({"arrays": {"geometries": {"array.all": all}}, "geometry": "array.all[q.variant]"});
    let entity = json!({"geometry": short, "render_controllers": ["r"], "scripts": {"pre_animation": ["v.frames = (v.frames ?? 0) + 1;"]}});
    let others =
        [("models/g.json", models.into()), support::render_controllers(json!({"r": choice}))];
    let pack = blockrig::Pack::from_files(support::files(entity, &others));
    let rig = pack.rig(pack.entities().next().unwrap().identifier()).unwrap();

    let (mut crowd, mut members) = (blockrig::Crowd::new(), Vec::new());
    let spawning = measure(|| members.extend((0..256).map(|_| crowd.spawn(&rig))));
    assert!(spawning.bytes_current < 2 * 256 * 48 * BONES as i64, "{spawning:?}");

    crowd.update(0.05).unwrap();
    crowd.set_by(query::VARIANT, |member| if member.index() == 255 { 70.0 } else { 0.0 }).unwrap();
    crowd.update(0.05).unwrap();
    assert_eq!(measure(|| crowd.update(0.05).unwrap()).count_total, 0);

    // The member keeps its matrices as the rows grow, and as it moves to another.
    crowd.spawn(&rig);
    crowd.spawn(&rig);
    for &member in &members[..3] {
        crowd.remove(member).unwrap();
    }
    for (member, y) in [(members[254], 0.0), (members[255], 70.0)] {
        let frame = crowd.frame(member).unwrap();
        assert_eq!(frame.matrices()[BONES - 1].translation.y, y);
        assert_eq!(frame.get("v.frames").unwrap().to_number(), 3.0);
    }
}
