//! Entities that are given only what a server sends. `conformance.rs` has the figures of the ticks.

mod support;

use allocation_counter::measure;
use blockrig::MotionEvent::{Hurt, Swing};
use blockrig::glam::Vec3;
use blockrig::{Crowd, Frame, Instance, Motion, Pack, Rig, Scenario, Source, demo, query};
use serde_json::{Value as Json, json};
use support::codes;

fn rig(identifier: &str, scripts: Json) -> Rig {
    let files = support::files(json!({"identifier": identifier, "scripts": scripts}), &[]);
    Pack::from_files(files).rig(identifier).unwrap()
}

/// An entity that copies an expression to `v.seen`.
fn watching(identifier: &str, text: &str) -> Instance {
    rig(identifier, json!({"pre_animation": [format!("v.seen = {text};")]})).spawn()
}

/// `v.seen` after a tick, to three decimals.
fn tick(mob: &mut Instance) -> f32 {
    (mob.update(0.05).unwrap().get("v.seen").unwrap().to_number() * 1000.0).round() / 1000.0
}

fn ahead(z: f64) -> Motion {
    Motion::at([0.0, 0.0, z])
}

#[test]
fn mojangs_mobs_have_rules_of_their_own() {
    let (ground, air) = (ahead(0.0), ahead(0.0).with_on_ground(false));
    let hop = [ground, ground, air, air, ground];
    for (mob, text, path, expected) in [
        (
            "cod",
            "v.animationamount + v.animationamountprev / 10",
            [0.0, 1.0, 3.0, 3.0, 3.0].map(ahead),
            [0.0, 1.1, 2.41, 3.53, 4.63],
        ),
        (
            "parrot",
            "q.wing_flap_position + q.wing_flap_speed * 10",
            hop,
            [0.0, 0.0, 0.0, 11.8, 13.6],
        ),
        ("chicken", "v.wing_flap / 57.3", hop, [0.0, 0.0, 0.0, 1.974, 0.557]),
        ("magma_cube", "q.current_squish_value", hop, [0.0, 0.0, 0.0, 0.45, 0.63]),
        ("sulfur_cube", "q.current_squish_value", hop, [0.0, 0.0, 0.0, 0.3, 0.33]),
        ("slime", "q.current_squish_value", [ground, air, air, air, air], [0.0; 5]),
        ("iron_golem", "v.attack_animation_tick", [ground; 5], [0.0, 10.0, 9.0, 8.0, 7.0]),
        (
            "arrow",
            "q.target_y_rotation + q.body_y_rotation * 2",
            [ground.with_yaw(40.0); 5],
            [40.0; 5],
        ),
        ("pig", "q.current_squish_value + (v.wing_flap ?? 0)", hop, [0.0; 5]),
    ] {
        let mut instance = watching(&format!("minecraft:{mob}"), text);
        instance.trigger(Swing).unwrap();
        let seen =
            path.map(|motion| instance.set_motion(motion).map(|()| tick(&mut instance)).unwrap());
        assert_eq!(seen, expected, "{mob}");
    }
}

#[test]
fn without_the_vanilla_defaults_no_mob_has_a_rule() {
    let scripts =
        json!({"pre_animation": ["v.seen = (v.animationamount ?? 0) + q.time_stamp * 10;"]});
    let files = support::files(json!({"identifier": "minecraft:cod", "scripts": scripts}), &[]);
    let mut cod = Pack::builder()
        .without_vanilla_defaults()
        .load(files)
        .rig("minecraft:cod")
        .unwrap()
        .spawn();
    cod.set_motion(ahead(0.0)).unwrap();
    assert_eq!([tick(&mut cod), tick(&mut cod)], [0.0, 10.0]);
}

#[test]
fn what_initialize_assigns_holds_only_until_it_is_derived() {
    let rig = rig(
        "minecraft:squid",
        json!({
            "initialize": ["v.player_x_rotation = 5; v.squid.swim_rotation = 500; v.first = v.bob_animation ?? 0;"],
            "pre_animation": ["v.seen = v.player_x_rotation + v.squid.swim_rotation + v.first / 10;"],
        }),
    );
    let motion = ahead(0.0).with_pitch(30.0);
    let mut early = rig.spawn();
    early.set_motion(motion).unwrap();
    early.set_named("v.bob_animation", 2).unwrap();
    assert_eq!((tick(&mut early), early.frame().get("v.bob_animation")), (30.2, Some(2.into())));

    let mut late = rig.spawn();
    assert_eq!(tick(&mut late), 505.0);
    let (mut restored, mut supplied) = (rig.spawn(), late.clone());
    assert!(restored.restore(&late.save()).is_empty());
    supplied.set_named("v.player_x_rotation", 5).unwrap();
    let seen = [late, restored, supplied]
        .map(|mut mob| mob.set_motion(motion).map(|()| tick(&mut mob)).unwrap());
    assert_eq!(seen, [30.0, 30.0, 5.0]);
}

#[test]
fn a_timed_attack_still_drives_the_arm_outside_a_swing() {
    let mut mob = watching("test:x", "v.attack_time");
    mob.trigger(Swing).unwrap();
    mob.start_action("attack", 10.0);
    let seen = [(); 9].map(|()| tick(&mut mob));
    assert_eq!(seen, [0.0, 0.0, 0.167, 0.333, 0.5, 0.667, 0.833, 0.7, 0.8]);
}

#[test]
fn the_frame_gives_the_yaw_at_which_to_draw() {
    let mut mob = watching("test:x", "0");
    assert_eq!((mob.update(0.05).unwrap().body_yaw(), mob.frame().motion()), (None, None));
    mob.set_motion(ahead(2.0).with_yaw(270.0)).unwrap();
    let error = mob.set_motion(ahead(f64::NAN)).unwrap_err();
    assert_eq!(error.code().name(), "bad-argument");
    let frame = mob.update(0.05).unwrap();
    assert_eq!(
        (frame.body_yaw(), frame.motion().unwrap().position()),
        (Some(-90.0), [0.0, 0.0, 2.0])
    );
}

#[test]
fn geometry_queries_give_way_to_supplied_values_and_allocate_nothing() {
    let text = "q.bone_origin('ARM').y + q.get_locator_offset('hand', 1) * 100 + (q.bone_rotation('none') == 0) / 10";
    let mut mob = watching("test:x", text);
    assert_eq!([(); 50].map(|()| tick(&mut mob)), [614.1; 50]);
    assert_eq!(measure(|| (0..50).for_each(|_| _ = mob.update(0.05))).count_total, 0);
    mob.set_keyed(query::GET_LOCATOR_OFFSET, "hand", 2).unwrap();
    mob.set_named("q.bone_origin.y", 3).unwrap();
    assert_eq!((tick(&mut mob), codes(&mob.rig().warnings())), (203.1, vec![]));
}

/// A winding path with hops and swims, of its own for each `mob`.
fn wandering(mob: usize, frame: usize) -> Motion {
    let time = (frame + 7 * mob) as f32 / 60.0;
    Motion::at([time.sin() * 3.0, (time * 5.0).sin().max(0.0), time * 2.0].map(f64::from))
        .with_yaw(time * 100.0)
        .with_head_yaw(time * 130.0)
        .with_on_ground((time * 5.0).sin() <= 0.0)
        .with_in_water(time.fract() < 0.5)
}

fn outcome(frame: Frame<'_>) -> (Vec<[u32; 12]>, Option<u32>) {
    let matrices = frame.matrix_arrays().iter().map(|matrix| matrix.map(f32::to_bits));
    (matrices.collect(), frame.body_yaw().map(f32::to_bits))
}

/// Plays `count` of each rig alone and in a crowd, which loses a member and restores another.
fn assert_same_bits_in_a_crowd(rigs: &[Rig], count: usize) {
    let mut crowd = Crowd::new();
    let spawn = |rig: &Rig| (crowd.insert(&rig.spawn()), rig.spawn());
    let mut mobs: Vec<_> = rigs.iter().cycle().take(count * rigs.len()).map(spawn).collect();
    // No rig need read this until it has motion.
    crowd.set_column(query::IS_ON_FIRE, &vec![1.0; mobs.len()]).unwrap();
    mobs.iter_mut().for_each(|(_, alone)| alone.set(query::IS_ON_FIRE, true).unwrap());
    for frame in 0..40 {
        let motions = Vec::from_iter((0..crowd.column_len()).map(|mob| wandering(mob, frame)));
        crowd.set_motions(&motions).unwrap();
        if frame == 15 {
            crowd.remove(mobs.remove(0).0).unwrap();
        }
        for (member, alone) in &mut mobs {
            alone.set_motion(motions[member.index()]).unwrap();
            if frame == 20 + member.index() % 7 {
                let event = [Swing, Hurt][member.index() % 2];
                alone.trigger(event).unwrap();
                assert!(crowd.member_mut(*member).unwrap().restore(&alone.save()).is_empty());
            }
            alone.update(0.02).unwrap();
        }
        crowd.update(0.02).unwrap();
        for (member, alone) in &mobs {
            let is_same = outcome(crowd.frame(*member).unwrap()) == outcome(alone.frame());
            assert!(is_same, "{} in frame {frame}", alone.rig().identifier());
        }
    }
}

#[test]
fn a_crowds_member_has_the_bits_of_an_instance() {
    let turn = ["v.squid.tentacle_angle", "q.body_x_rotation", "q.modified_distance_moved"];
    let clips = support::clips(json!({"a": {"loop": true, "bones": {"arm": {"rotation": turn}}}}));
    let description = json!({"identifier": "minecraft:squid", "scripts": {"animate": ["a"]}});
    let squid = Pack::from_files(support::files(description, &[clips])).rig("minecraft:squid");
    assert_same_bits_in_a_crowd(&[squid.unwrap(), demo::pack().rig(demo::ENTITY).unwrap()], 35);
}

#[test]
fn a_bad_column_changes_nothing_and_a_newcomer_has_no_motion() {
    let (rig, mut crowd) = (watching("test:x", "q.position(2)").rig().clone(), Crowd::new());
    let members = [(); 2].map(|()| crowd.spawn(&rig));
    crowd.herds_mut().next().unwrap().set_motions(&[ahead(1.0), ahead(2.0)]).unwrap();
    for bad in [&[ahead(5.0), ahead(f64::NAN)][..], &[ahead(5.0)]] {
        assert!(crowd.set_motions(bad).is_err());
        assert!(crowd.herds_mut().next().unwrap().set_motions(bad).is_err());
    }
    crowd.remove(members[1]).unwrap();
    crowd.spawn(&rig);
    crowd.update(0.05).unwrap();
    let seen = crowd
        .frames()
        .map(|(_, frame)| (frame.get("v.seen").unwrap().to_number(), frame.body_yaw()));
    assert_eq!(Vec::from_iter(seen), [(1.0, Some(0.0)), (0.0, None)]);
}

#[test]
fn a_scenario_reports_a_refused_motion_and_goes_on() {
    let text = r#"{"frames": 5, "dt": 0.5, "inputs": [
        {"frame": 0, "swing": true, "hurt": false},
        {"frame": 1, "motion": {"velocity": [0, 0, 2], "speed": 1}},
        {"frame": 2, "motion": {"velocity": [0, 0, 8], "yaw": 1e39}},
        {"frame": 3, "motion": {"position": [0, 0, 7]}}]}"#;
    let scenario = Scenario::parse(&Source::new("s.json", text)).unwrap();
    let mob = watching("test:x", "q.position(2)");
    let (mut run, mut seen) = (scenario.start_with(mob.rig()).unwrap(), Vec::new());
    while let Some((_, frame)) = run.next_frame() {
        seen.push(frame.get("v.seen").unwrap().to_number());
    }
    assert_eq!(
        (seen, codes(run.diagnostics())),
        (vec![0.0, 1.0, 2.0, 7.0, 8.0], vec!["unknown-field"])
    );
    assert_eq!(Vec::from_iter(run.refusals().iter().map(|error| error.line())), [Some(4)]);
    for bad in [r#""motion": 1"#, r#""motion": {"position": [1, 2]}"#, r#""swing": 1"#] {
        assert!(
            Scenario::parse(&Source::new("s.json", format!(r#"{{"inputs": [{{{bad}}}]}}"#)))
                .is_err()
        );
    }
}

fn vanilla_rigs() -> Vec<Rig> {
    let pack = support::vanilla();
    pack.entities().map(|entity| pack.rig(entity.identifier()).unwrap()).collect()
}

#[corpus::test]
fn every_vanilla_mob_has_the_same_bits_in_a_crowd() {
    assert_same_bits_in_a_crowd(&vanilla_rigs(), 2);
}

#[corpus::test]
fn no_vanilla_mob_allocates_while_it_moves() {
    let allocates = |rig: &Rig| {
        let mut mob = rig.spawn();
        let mut play = || {
            for frame in 0..150 {
                mob.set_motion(wandering(0, frame)).unwrap();
                mob.trigger(if frame % 50 == 0 { Hurt } else { Swing }).unwrap();
                mob.update(0.05).unwrap();
            }
        };
        play();
        measure(play).count_total > 0
    };
    assert_eq!(names(vanilla_rigs().iter().filter(|rig| allocates(rig))), "");
}

fn names<'a>(rigs: impl Iterator<Item = &'a Rig>) -> String {
    let mut names =
        Vec::from_iter(rigs.map(|rig| rig.identifier().trim_start_matches("minecraft:")));
    names.sort_unstable();
    names.join(" ")
}

/// The rotation and the position of each drawn bone, with the scale in hundredths, in each frame
/// after the first second.
fn poses(
    rig: &Rig,
    scenario: &Scenario,
    mut before: impl FnMut(&mut Instance, u32),
) -> Vec<Vec<Vec3>> {
    let (mut run, mut all) = (scenario.start_with(rig).unwrap(), Vec::new());
    while let Some((number, frame)) = run.next_frame() {
        let bones = frame.draws().flat_map(|draw| {
            draw.geometry().bone_ids().map(move |id| draw.pose().unwrap().bone(id))
        });
        let channels = bones.flat_map(|bone| [bone.rotation, bone.position, bone.scale * 100.0]);
        all.push(channels.chain([frame.scale() * 100.0]).collect());
        before(run.instance_mut(), number + 1);
    }
    all.split_off(20)
}

fn differ(a: &[Vec3], b: &[Vec3]) -> bool {
    a.iter().zip(b).any(|(a, b)| a.distance(*b) > 1.0)
}

#[corpus::test]
fn given_only_motion_the_walkers_walk_and_the_swimmers_swim() {
    let scenario = Scenario::default().with_frames(60);
    let (mut still, mut only_idle) = (Vec::new(), Vec::new());
    for rig in vanilla_rigs() {
        let moved = |motion: fn(u32) -> Motion| {
            poses(&rig, &scenario, |mob, frame| mob.set_motion(motion(frame)).unwrap())
        };
        let resting = moved(|_| ahead(0.0));
        let hopping = moved(|frame| ahead(0.1 * f64::from(frame)).with_on_ground(frame % 20 < 10));
        let moving = [poses(&rig, &scenario.clone().walking(), |_, _| {}), hopping];
        if moving.iter().all(|all| all.iter().all(|pose| !differ(pose, &all[0]))) {
            still.push(rig);
        } else if moving.iter().all(|all| all.iter().zip(&resting).all(|(a, b)| !differ(a, b))) {
            only_idle.push(rig);
        }
    }
    let objects = "armor_stand arrow bed boat chest_boat chest_minecart command_block_minecart \
        decorated_pot dragon_fireball egg ender_dragon ender_pearl evocation_fang \
        eye_of_ender_signal fireball fireworks_rocket fishing_hook hopper_minecart leash_knot \
        lingering_potion llama_spit minecart shulker skull small_fireball snow_golem snowball \
        splash_potion thrown_trident tnt_minecart trial_spawner tripod_camera wither_skull \
        wither_skull_dangerous xp_bottle xp_orb";
    assert_eq!(names(still.iter()), objects);
    // These fly, swim or wriggle by their clocks, whether or not they travel.
    let by_clock = "bat bee blaze breeze_wind_charge_projectile dolphin ender_crystal endermite \
        ghast happy_ghast phantom shulker_bullet silverfish vex wind_charge_projectile wither";
    assert_eq!(names(only_idle.iter()), by_clock);
}

#[corpus::test]
fn given_only_motion_the_fighters_swing() {
    let swings = |rig: &Rig, is_hostile: bool| {
        let scenario = Scenario::default().with_frames(40).walking();
        let scenario =
            scenario.with_preset("has_target", is_hostile).with_preset("variant", is_hostile);
        let swinging = poses(rig, &scenario, |mob, frame| {
            if frame == 25 {
                mob.trigger(Swing).unwrap();
            }
        });
        swinging.iter().zip(poses(rig, &scenario, |_, _| {})).any(|(a, b)| differ(a, &b))
    };
    let (fighters, others): (Vec<_>, Vec<_>) =
        vanilla_rigs().into_iter().partition(|rig| swings(rig, false));
    let expected = "bee bogged creaking drowned enderman husk iron_golem parched pillager player skeleton \
        stray warden wither_skeleton zombie zombie_pigman zombie_villager zombie_villager_v2";
    assert_eq!(names(fighters.iter()), expected);
    assert_eq!(
        names(others.iter().filter(|rig| swings(rig, true))),
        "goat hoglin piglin piglin_brute vindicator zoglin"
    );
}
