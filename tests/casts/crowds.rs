//! A crowd's cast is held to trying every box.

use allocation_counter::measure;
use blockrig::glam::{DQuat, DVec3};
use blockrig::{Crowd, Member, Motion, Placement, Ray, demo, query};

use crate::support::{self, dressed};
use crate::{Dice, plain_rig, spawn, steer, update};

/// Every box in the world: its member, its bone, its three axes and centre, and its half size.
fn all_boxes(crowd: &Crowd, places: &[Placement]) -> Vec<(Member, String, [DVec3; 4], DVec3)> {
    let mut all = Vec::new();
    for (member, frame) in crowd.frames() {
        let place = places[member.index()];
        let turn = DQuat::from_rotation_y((180.0 - f64::from(place.yaw())).to_radians());
        for hit_box in frame.hit_boxes() {
            let transform = hit_box.transform();
            let (axes, centre) = (transform.matrix3, transform.translation);
            let columns = [axes.x_axis, axes.y_axis, axes.z_axis, centre];
            let mut columns = columns.map(|it| turn * it.as_dvec3() * f64::from(place.size()));
            columns[3] += place.position();
            all.push((member, hit_box.bone().name().into(), columns, hit_box.half_size().into()));
        }
    }
    all
}

/// Clips the ray to the three pairs of faces in the world, which is not how the library does it.
fn entry(ray: Ray, [x, y, z, centre]: [DVec3; 4], half_size: DVec3) -> Option<f64> {
    let volume = x.dot(y.cross(z)).abs();
    let (mut enters, mut leaves) = (0.0_f64, ray.length());
    for (normal, half) in [y.cross(z), z.cross(x), x.cross(y)].into_iter().zip(half_size.to_array())
    {
        let (from, step) = (normal.dot(ray.origin() - centre), normal.dot(ray.direction()));
        let [a, b] = [-half, half].map(|side| (side * volume - from) / step);
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    (volume > 0.0 && enters <= leaves).then_some(enters)
}

/// Casts rays that pass near boxes of `seen`, over `crowd`, and says how many hit.
fn compare(crowd: &mut Crowd, seen: &Crowd, places: &[Placement], dice: &mut Dice) -> usize {
    let (boxes, mut hits) = (all_boxes(seen, places), 0);
    for _ in 0..40 {
        let (shooter, _, [x, y, z, centre], half) = boxes[dice.below(boxes.len())];
        let within = dice.point(1.3) * half;
        let target = centre + x * within.x + y * within.y + z * within.z;
        let reach = dice.pick(&[0.5, 20.0, 3000.0]);
        let from = target + dice.point(reach);
        let ray = match dice.below(2) {
            0 => Ray::new(from, target - from).unwrap(),
            _ => Ray::between(from, from.lerp(target, 1.0 + dice.within(0.1))).unwrap(),
        };
        let skipped = &[shooter][..usize::from(dice.below(4) == 0)];

        let met = boxes.iter().filter(|it| !skipped.contains(&it.0));
        let met = Vec::from_iter(met.filter_map(|it| Some((entry(ray, it.2, it.3)?, it.0, &it.1))));
        let least = met.iter().map(|it| it.0).reduce(f64::min);
        let found = crowd.cast(ray).skip(skipped).nearest_at(places).unwrap();
        assert_eq!(found.is_some(), least.is_some(), "{ray:?} {least:?}");
        if let Some(((member, hit), least)) = found.zip(least) {
            let is_least = |distance: f64| (distance - least).abs() <= 1e-5;
            assert!(is_least(hit.distance()), "{} is not {least}", hit.distance());
            assert!(
                met.iter().any(|it| is_least(it.0) && it.1 == member && it.2 == hit.bone().name())
            );
            assert!(hit.point().distance(ray.at(least)) <= 1e-4);
            hits += 1;
        }
    }
    hits
}

fn scatter(count: usize, centre: DVec3, dice: &mut Dice) -> Vec<Placement> {
    let place = |_| {
        let size = dice.pick(&[1.0, 1.0, 0.5, 3.0, 0.02, 0.0]);
        Placement::at(centre + dice.point(12.0)).with_yaw(dice.within(900.0) as f32).with_size(size)
    };
    (0..count).map(place).collect()
}

#[test]
fn a_cast_finds_what_trying_every_box_does() {
    let registry = dressed::registry();
    let (rig, mut hits) = (plain_rig(&registry, "0"), 0);
    for seed in 0..8 {
        let (mut crowd, dice) = (Crowd::new(), &mut Dice::new(seed));
        let mut members = Vec::from_iter((0..50).map(|_| spawn(&mut crowd, &rig, dice)));
        let places = scatter(50, dice.point([0.0, 3e7][seed as usize % 2]), dice);
        for _ in 0..4 {
            steer(&mut crowd, dice);
            for &member in &members {
                let mut mob = crowd.member_mut(member).unwrap();
                mob.set(query::HEALTH, dice.pick(&[1.0, 1.0, 0.3, 6.0, -1.0, 0.0])).unwrap();
                mob.set(query::VARIANT, dice.pick(&[0.0, 0.0, 40.0, -900.0, 1e6])).unwrap();
                mob.set(query::MARK_VARIANT, dice.pick(&[0.0, 0.0, 30.0, -3.0])).unwrap();
            }
            let mut seen = crowd.clone();
            for &member in &members {
                crowd.member_mut(member).unwrap().set_seen(dice.below(2) == 0);
                seen.member_mut(member).unwrap().set_seen(true);
            }
            crowd.update(0.07).and(seen.update(0.07)).unwrap();
            hits += compare(&mut crowd, &seen, &places, dice);

            // The bounds that those casts found must not outlast a change of rows or of skins.
            let (gone, changed) = (members.swap_remove(dice.below(40)), dice.pick(&members));
            for each in [&mut crowd, &mut seen] {
                each.remove(gone).unwrap();
                each.member_mut(changed).unwrap().set_skin("default", &crate::skin(400.0)).unwrap();
            }
            seen.pose(changed).unwrap();
            hits += compare(&mut crowd, &seen, &places, dice);
        }
    }
    assert!((1000..2400).contains(&hits), "{hits} of 2560");
}

#[corpus::test]
fn a_cast_over_unseen_vanilla_mobs_finds_what_trying_every_box_does() {
    let (pack, mut seen, dice) = (support::vanilla(), Crowd::new(), &mut Dice::new(1));
    pack.entities().for_each(|entity| _ = seen.spawn(&pack.rig(entity.identifier()).unwrap()));
    let (places, mut crowd) = (scatter(seen.len(), DVec3::ZERO, dice), seen.clone());
    seen.members().for_each(|member| crowd.member_mut(member).unwrap().set_seen(false));
    for step in 0..6 {
        for each in [&mut crowd, &mut seen] {
            steer(each, &mut Dice::new(step));
            each.set_by(query::MODIFIED_MOVE_SPEED, |_| 0.7).unwrap();
            each.set_by(query::MODIFIED_DISTANCE_MOVED, |_| step as f32).unwrap();
            each.update(0.15).unwrap();
        }
        assert!(compare(&mut crowd, &seen, &places, dice) > 0);
    }
}

/// Dinosaurs ten blocks apart along X, which stand where their motion says.
fn row_of_dinos(count: usize, are_seen: bool) -> (Crowd, Vec<Member>) {
    let (rig, mut crowd) = (demo::pack().rig(demo::ENTITY).unwrap(), Crowd::new());
    let members = Vec::from_iter((0..count).map(|_| crowd.spawn(&rig)));
    for &member in &members {
        let mut dino = crowd.member_mut(member).unwrap();
        dino.set_motion(Motion::at([10.0 * member.index() as f64, 0.0, 0.0]).with_yaw(90.0))
            .unwrap();
        dino.set_seen(are_seen);
    }
    crowd.update(0.05).unwrap();
    (crowd, members)
}

#[test]
fn motion_places_members_and_a_yaw_of_90_faces_negative_x() {
    let (mut crowd, members) = row_of_dinos(3, true);
    let length = |it: blockrig::Bounds| (f64::from(-it.min.z), f64::from(it.max.z));
    let (front, back) = length(crowd.frame(members[1]).unwrap().bounds().unwrap());
    let mut hit_from = |x: f64, towards: f64| {
        let ray = Ray::new([x, 1.2, 0.0], [towards, 0.0, 0.0]).unwrap();
        let (member, hit) = crowd.cast(ray).nearest().unwrap().unwrap();
        assert_eq!(member, members[1]);
        (hit.bone().name().to_owned(), (hit.point().x - 10.0).abs())
    };
    let (face, rear) = (hit_from(5.0, 1.0), hit_from(15.0, -1.0));
    assert!(!face.0.starts_with("tail") && face.1 <= front + 1e-5, "{face:?}");
    assert!(rear.0.starts_with("tail") && rear.1 <= back + 1e-5, "{rear:?}");
}

#[test]
fn a_margin_poses_only_the_members_that_the_ray_comes_near() {
    let (mut crowd, members) = row_of_dinos(40, false);
    let across = Ray::between([200.0, 1.2, -9.0], [200.0, 1.2, 9.0]).unwrap();
    let posed = |crowd: &Crowd| crowd.frames().filter(|(_, frame)| !frame.is_unposed()).count();
    assert_eq!(crowd.cast(across).margin(1.0).nearest().unwrap().unwrap().0, members[20]);
    assert_eq!(posed(&crowd), 1);
    assert_eq!(crowd.cast(across).nearest().unwrap().unwrap().0, members[20]);
    assert_eq!(posed(&crowd), 40);
}

#[test]
fn of_members_in_one_place_the_lowest_index_is_hit() {
    let (mut crowd, members) = row_of_dinos(40, true);
    crowd.remove(members[0]).unwrap();
    let ray = Ray::new([0.0, 1.2, 9.0], [0.0, 0.0, -1.0]).unwrap();
    let found = crowd.cast(ray).nearest_by(|_, _| Some(Placement::default())).unwrap();
    assert_eq!(found.unwrap().0, members[1]);
    assert!(crowd.cast(ray).nearest_by(|_, _| None).unwrap().is_none());
}

#[test]
fn bad_input_is_an_error_or_a_miss() {
    let (mut crowd, members) = row_of_dinos(2, false);
    let (ray, good) = (Ray::new([0.0, 1.2, 9.0], [0.0, 0.0, -1.0]).unwrap(), Placement::default());
    for bad in [
        Placement::at([f64::NAN, 0.0, 0.0]),
        good.with_yaw(f32::INFINITY),
        good.with_size(f32::INFINITY),
        good.with_size(-1.0),
    ] {
        let error = crowd.cast(ray).nearest_at(&[good, bad]).unwrap_err();
        assert!(error.to_string().contains("index 1"), "{error}");
        assert!(crowd.cast(ray).skip(&members[1..]).nearest_at(&[good, bad]).unwrap().is_some());
    }
    for extreme in [Placement::at([f64::MAX; 3]), good.with_size(0.0), good.with_size(1e-45)] {
        assert!(crowd.cast(ray).nearest_at(&[extreme; 2]).unwrap().is_none());
    }
    assert!(crowd.cast(ray).nearest_at(&[good]).is_err());
    assert!(crowd.cast(ray).margin(f64::NAN).nearest().is_err());
    assert!(crowd.cast(ray).margin(-1.0).nearest().is_err());
    assert!(crowd.cast(ray).queries(&dressed::registry(), &|_| None).nearest().is_err());

    let unplaced = crowd.spawn(&crowd.herds()[0].rig().clone());
    crowd.update(0.05).unwrap();
    assert!(crowd.cast(ray).nearest().unwrap_err().message().contains("no motion"));
    assert!(crowd.cast(ray).skip(&[unplaced]).nearest().unwrap().is_some());
}

#[test]
fn a_warm_cast_allocates_nothing_though_it_poses_skins_and_attachments() {
    let (registry, mut crowd, dice) = (dressed::registry(), Crowd::new(), &mut Dice::new(0));
    let rig = crate::dressed_rig(&registry, "math.random(0, 9)");
    for index in 0..40 {
        let member = crowd.spawn(&rig);
        let mut mob = crowd.member_mut(member).unwrap();
        mob.set(query::HEALTH, 1.0).unwrap();
        mob.set_seen(index % 4 == 0);
        if index % 3 == 0 {
            mob.set_skin("default", &crate::skin(30.0)).unwrap();
        }
    }
    let places = Vec::from_iter((0..40).map(|x| Placement::at([f64::from(x), 0.0, 0.0])));
    let allocations = [(); 6].map(|()| {
        update(&mut crowd, &registry);
        let (from, to) = (dice.point(0.1).with_y(0.2), [50.0, 0.2, 0.0]);
        let cast = crowd.cast(Ray::between(from, to).unwrap()).queries(&registry, &|_| Some(&1.5));
        measure(|| assert!(cast.nearest_at(&places).unwrap().is_some())).count_total
    });
    assert_eq!(allocations[1..], [0; 5]);
}
