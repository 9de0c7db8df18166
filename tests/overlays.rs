//! Controllers, layers and attachments on one entity, alone and in a crowd.

mod support;

use blockrig::anim::Channel;
use blockrig::attachments::{BearerState, Conditions, Motion};
use blockrig::glam::{Affine3, Vec3};
use blockrig::{Crowd, Diagnostic, Frame, Instance, Member, Mount, Pack, demo, query};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use support::dressed::{self, TAIL};

/// Beside a twin with no overlays, only the head differs, and the tail follows the body.
fn walks_aims_and_wags(base: &Pack, entity: &str, leg: &str) -> Result<(), Diagnostic> {
    let pack = dressed::pack(base, &dressed::registry());
    let mounts = [Mount::on("body"), Mount::on("body").mirrored().with_offset(Vec3::X)];
    let (mut mob, mut twin) =
        (dressed::rig(&pack, entity, mounts).spawn(), pack.rig(entity)?.spawn());
    dressed::add_layers(mob.layers_mut());
    mob.layers_mut().layer_mut("aim")?.set_weight(0.5);
    mob.bearer_mut().set_state(BearerState::Moving, true);
    let mut strides = Vec::new();
    for tick in 0..10 {
        for walker in [&mut mob, &mut twin] {
            walker.set(query::IS_MOVING, true)?;
            walker.set(query::MODIFIED_MOVE_SPEED, 0.8)?;
            walker.set(query::MODIFIED_DISTANCE_MOVED, tick as f32)?;
            walker.set(query::TARGET_X_ROTATION, 6.0)?;
        }
        let (frame, plain) = (mob.update(0.05)?, twin.update(0.05)?);
        assert!(frame.states().count() > 0);
        for bone in frame.geometry().unwrap().bones().iter().map(|bone| bone.name()) {
            let [ours, beneath] =
                [frame, plain].map(|frame| frame.bone_pose(bone).unwrap().rotation);
            let expected =
                if bone == "head" { beneath.lerp(Vec3::X * -40.0, 0.5) } else { beneath };
            assert!(ours.abs_diff_eq(expected, 1e-4), "{bone} is {ours}, not {expected}");
        }
        strides.push(frame.bone_pose(leg).unwrap().rotation);

        assert_eq!(frame.worn().count(), 2);
        for (worn, (side, offset)) in frame.worn().zip([(1.0, Vec3::ZERO), (-1.0, Vec3::X)]) {
            let stem = worn.geometry().bone_id("stem").unwrap();
            let wag = Vec3::new(10.0, 10.0 * tick as f32, 0.0);
            assert!(worn.pose().bone(stem).rotation.abs_diff_eq(wag, 1e-3));
            assert_eq!(worn.matrices()[stem.index()].matrix3.determinant().signum(), side);
            let root = frame.matrix("body").unwrap().transform_point3(offset);
            assert!(worn.matrices()[stem.index()].translation.abs_diff_eq(root, 1e-4));
        }
    }
    assert_ne!(strides[5], strides[9]);
    Ok(())
}

#[test]
fn the_demo_walks_aims_and_wags() -> Result<(), Diagnostic> {
    walks_aims_and_wags(&demo::pack(), demo::ENTITY, "leg_back_left")
}

#[corpus::test]
fn a_vanilla_mob_walks_aims_and_wags() -> Result<(), Diagnostic> {
    walks_aims_and_wags(&support::vanilla(), "minecraft:creeper", "leg0")
}

#[test]
fn a_tail_on_a_locator_takes_a_life_stage_and_the_hosts_deltas() -> Result<(), Diagnostic> {
    let pack = dressed::pack(&demo::pack(), &dressed::registry());
    let mut dino = dressed::rig(&pack, demo::ENTITY, [Mount::on("mouth").mirrored()]).spawn();
    dressed::add_layers(dino.layers_mut());
    let tip_from_mouth = |frame: Frame<'_>| {
        let tip = frame.worn().next().unwrap().matrices()[1].translation;
        frame.locator("mouth").unwrap().inverse().transform_point3(tip)
    };
    assert!(tip_from_mouth(dino.update(0.05)?).abs_diff_eq(Vec3::Z * 8.0, 1e-3));
    dino.attachment_mut(TAIL)?.set_stage(Some("young"))?;
    assert!(tip_from_mouth(dino.update(0.05)?).abs_diff_eq(Vec3::Z * 3.0, 1e-3));

    let stem = dino.frame().worn().next().unwrap().geometry().bone_id("stem").unwrap();
    let mut tail = dino.attachment_mut(TAIL)?;
    tail.delta_mut(0, Motion::Morphs)?.set(stem, Channel::Scale, Vec3::splat(2.0))?;
    tail.delta_mut(0, Motion::Poses)?.set(stem, Channel::Rotation, Vec3::Y * 30.0)?;
    tail.delta_mut(0, Motion::Physics)?.set(stem, Channel::Rotation, Vec3::Y * 4.0)?;
    dino.bearer_mut().set_state(BearerState::Moving, true);
    dino.update(0.05)?;
    let frame = dino.update(0.05)?;
    let worn = frame.worn().next().unwrap();
    for (pose, yaw) in [(worn.pose_before_physics(), 40.0), (worn.pose(), 44.0)] {
        assert!(pose.bone(stem).rotation.abs_diff_eq(Vec3::new(10.0, yaw, 0.0), 1e-3));
    }
    assert!((tip_from_mouth(frame).length() - 6.0).abs() < 1e-3);
    Ok(())
}

#[test]
fn a_mount_is_on_the_bearer_and_never_on_an_attachment() -> Result<(), Diagnostic> {
    let pack = dressed::pack(&demo::pack(), &dressed::registry());
    let (tail, bare) =
        (pack.attachment(TAIL, &Conditions::new())?, pack.rig_builder(demo::ENTITY)?);
    let [body, tip] = ["body", "tip"].map(Mount::on);
    assert!(bare.clone().wear(&tail, [body.clone(), tip.clone()]).build().is_err());
    assert!(bare.wear(&tail, [body]).wear(&tail, [tip]).build().is_err());
    Ok(())
}

/// All that overlays can change. `Debug` prints enough digits to tell any two numbers apart.
fn describe(frame: Frame<'_>) -> (String, Vec<u32>) {
    let keyframes: Vec<_> = frame.keyframes().map(|key| (key.layer, key.time)).collect();
    let (effects, variables) = (Vec::from_iter(frame.effects()), Vec::from_iter(frame.variables()));
    let matrices = frame.matrices().iter().chain(frame.worn().flat_map(|worn| worn.matrices()));
    let bits = matrices.flat_map(Affine3::to_cols_array).map(f32::to_bits);
    (format!("{keyframes:?} {effects:?} {variables:?}"), bits.collect())
}

/// The same inputs for an `Instance` or a `MemberMut`.
macro_rules! meddle {
    ($mob:expr, $choice:expr, $is_layered:expr, $stem:expr) => {{
        let (mob, is_on) = ($mob, $choice / 16 % 2 == 0);
        match $choice % 16 {
            choice @ 0..6 if $is_layered => dressed::steer(mob.layers_mut(), choice),
            6 => mob.set(query::IS_MOVING, is_on)?,
            7 => mob.bearer_mut().set_state(BearerState::Moving, is_on),
            8 => mob.bearer_mut().set_state(BearerState::Hurt, is_on),
            9 => mob.set_seen($choice / 16 % 4 != 0),
            10 => mob.attachment_mut(TAIL)?.set_stage(is_on.then_some("young"))?,
            11 => {
                let mut tail = mob.attachment_mut(TAIL)?;
                let turn = Vec3::splat(($choice % 50) as f32);
                tail.delta_mut(is_on.into(), Motion::Physics)?.set(
                    $stem,
                    Channel::Rotation,
                    turn,
                )?;
            }
            _ => {}
        }
    }};
}

fn a_crowd_matches_lone_instances(
    base: &Pack,
    entity: &str,
    anchor: &str,
) -> Result<(), Diagnostic> {
    let registry = dressed::registry();
    let mounts = [Mount::on("body"), Mount::on(anchor).mirrored()];
    let rig = dressed::rig(&dressed::pack(base, &registry), entity, mounts);
    let stem = rig.geometries().last().unwrap().bone_id("stem").unwrap();
    let (mut crowd, mut twins) = (Crowd::new(), Vec::<(Member, Instance)>::new());
    let mut random = Pcg32::seed_from_u64(7);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let mut keyframes = 0;
    for number in 0..150 {
        if number % 5 == 4 {
            crowd.remove(twins.swap_remove(below(twins.len())).0)?;
        }
        while twins.len() < 36 {
            // Half are born in the crowd, and half join it in the middle of their clips.
            if below(2) == 0 && !twins.is_empty() {
                let copy = twins[below(twins.len())].1.clone();
                twins.push((crowd.insert(&copy), copy));
                continue;
            }
            let (member, mut alone, seed) = (crowd.spawn(&rig), rig.spawn(), below(1000) as u64);
            crowd.member_mut(member)?.set_seed(seed);
            alone.set_seed(seed);
            if below(3) > 0 {
                dressed::add_layers(crowd.member_mut(member)?.layers_mut());
                dressed::add_layers(alone.layers_mut());
            }
            twins.push((member, alone));
        }
        for (member, alone) in &mut twins {
            let (choice, is_layered) = (below(1 << 16), alone.frame().layers().is_some());
            meddle!(&mut crowd.member_mut(*member)?, choice, is_layered, stem);
            meddle!(&mut *alone, choice, is_layered, stem);
        }
        let leans: Vec<_> = (0..crowd.column_len()).map(|_| below(40) as f32).collect();
        let dt = below(9) as f32 / 70.0;
        crowd.update_with(dt, &registry, &leans)?;
        for (member, alone) in &mut twins {
            let frame = alone.update_with(dt, &registry, &leans[member.index()])?;
            assert_eq!(describe(crowd.frame(*member)?), describe(frame), "in update {number}");
            keyframes += frame.keyframes().count();
        }
    }
    assert!(keyframes > 0 && twins.iter().any(|(_, alone)| alone.frame().layers().is_none()));
    Ok(())
}

#[test]
fn a_crowd_of_the_demo_gives_the_same_bits() -> Result<(), Diagnostic> {
    a_crowd_matches_lone_instances(&demo::pack(), demo::ENTITY, "mouth")
}

#[corpus::test]
fn a_crowd_of_a_vanilla_mob_gives_the_same_bits() -> Result<(), Diagnostic> {
    let pack = support::vanilla();
    a_crowd_matches_lone_instances(&pack, "minecraft:creeper", "head")
}
