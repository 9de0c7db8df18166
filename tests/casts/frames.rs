//! The hit boxes, bounds and ray casts of one frame.

use blockrig::anim::Mesh;
use blockrig::glam::{Vec3, vec3};
use blockrig::{Pack, Placement, Ray, demo, query};
use serde_json::json;

use crate::support::{self, dressed};

#[test]
fn a_ray_meets_a_cube_where_bone_scale_and_inflation_put_it() {
    let bones = json!([
        {"name": "post", "pivot": [16, 0, 0], "rotation": [0, 90, 0],
         "cubes": [{"origin": [13, 1, -7], "size": [6, 14, 14], "inflate": 1}]},
        {"name": "ghost", "cubes": [{"origin": [0, 0, 0], "size": [1, 1, 1]}]},
    ]);
    let geometry = json!({"minecraft:geometry": [{"description": {"identifier": "geometry.x"}, "bones": bones}]});
    let hide = json!({"controller.render.x": {"part_visibility": [{"ghost": false}]}});
    let entity =
        json!({"scripts": {"scale": "q.variant"}, "render_controllers": ["controller.render.x"]});
    let files =
        support::files(entity, &[("models/x.json", geometry), support::render_controllers(hide)]);
    let mut post = Pack::from_files(files).rig("test:x").unwrap().spawn();

    // At twice its size it spans X from -3 to -1, Y from 0 to 2 and Z from -0.5 to 0.5.
    post.set(blockrig::query::VARIANT, 2.0).unwrap();
    let [only] = Vec::from_iter(post.update(0.0).unwrap().hit_boxes()).try_into().unwrap();
    for (origin, direction, expected) in [
        (vec3(4.0, 1.0, 0.0), Vec3::NEG_X, Some(5.0)),
        (vec3(-2.0, 1.0, -3.0), Vec3::Z * 2.0, Some(1.25)),
        (vec3(-2.0, 1.0, 0.0), Vec3::Y, Some(0.0)),
        (vec3(4.0, 1.0, 0.0), Vec3::X, None),
        (vec3(4.0, 2.5, 0.0), Vec3::NEG_X, None),
        (Vec3::NAN, Vec3::X, None),
    ] {
        let rounded = only.raycast(origin, direction).map(|t| (t * 1e3).round() / 1e3);
        assert_eq!(rounded, expected, "{origin} {direction}");
    }
    assert!(only.contains(vec3(-2.9, 0.1, 0.4)) && !only.contains(vec3(-2.9, 0.1, 0.6)));

    post.set(blockrig::query::VARIANT, 0.0).unwrap();
    assert!(!post.update(0.0).unwrap().hit_boxes().any(|it| it.contains(Vec3::ZERO)));
}

#[test]
fn every_vertex_of_the_demo_is_a_corner_of_a_box_of_its_bone() {
    let mut dino = demo::pack().rig(demo::ENTITY).unwrap().spawn();
    let frame = dino.update(0.0).unwrap();
    let geometry = frame.geometry().unwrap();
    for vertex in Mesh::new(geometry).vertices() {
        let (bone, matrix) =
            (&geometry.bones()[vertex.bone.index()], frame.matrices()[vertex.bone.index()]);
        let point = matrix.transform_point3(vertex.position) / blockrig::UNITS_PER_BLOCK;
        let mut own = frame.hit_boxes().filter(|it| it.bone().name() == bone.name());
        let within =
            |it: blockrig::HitBox<'_>| it.transform().inverse().transform_point3(point).abs();
        assert!(own.any(|it| within(it).abs_diff_eq(it.half_size(), 1e-4)), "{}", bone.name());
    }
}

#[test]
fn a_mesh_is_hit_by_the_box_round_it() {
    let sail = json!({"positions": [[0, 0, 0], [16, 0, 0], [0, 32, 16]], "polys": "tri_list"});
    let bones =
        json!([{"name": "sail", "poly_mesh": sail}, {"name": "item", "texture_meshes": [{}]}]);
    let geometry = json!({"geometry.x": {"texturewidth": 16, "textureheight": 16, "bones": bones}});
    let pack = Pack::from_files(support::files(json!({}), &[("models/x.json", geometry)]));
    let mut boat = pack.rig("test:x").unwrap().spawn();
    let hits = boat
        .update(0.0)
        .unwrap()
        .hit_boxes()
        .map(|own| own.raycast(vec3(-0.5, 5.0, 0.5), Vec3::NEG_Y));
    assert_eq!(Vec::from_iter(hits), [Some(3.0), Some(5.0)]);
}

#[test]
fn two_draws_of_one_geometry_give_each_box_once() {
    let mut mob = crate::plain_rig(&dressed::registry(), "0").spawn();
    for (saddled, sheared, baby, expected) in [
        (false, false, false, "body head arm arm"),
        (true, false, false, "body head arm arm"),
        (false, true, false, "body head"),
        // The second draw shows the arm that the first hides.
        (true, true, false, "body head arm arm"),
        (true, true, true, "body head body arm arm"),
    ] {
        mob.set(query::IS_SADDLED, saddled).unwrap();
        mob.set(query::IS_SHEARED, sheared).unwrap();
        mob.set(query::IS_BABY, baby).unwrap();
        let bones = mob.update(0.05).unwrap().hit_boxes().map(|it| it.bone().name());
        assert_eq!(Vec::from_iter(bones).join(" "), expected);
    }
}

#[test]
fn bounds_and_hits_are_those_of_the_skin_and_not_of_what_is_held() {
    let mut mob = crate::plain_rig(&dressed::registry(), "0").spawn();
    mob.set(query::HEALTH, 2.0).unwrap();
    let file = json!({"geometry.pole": {"bones": [
        {"name": "pole", "cubes": [{"origin": [0, 0, -4], "size": [4, 80, 8]}]},
    ]}});
    let pole = blockrig::Geometry::parse(&blockrig::Source::new("pole.json", file.to_string()));
    mob.set_skin("default", &pole.unwrap()).unwrap();
    mob.force_equip(blockrig::EquipmentSlot::MainHand, "test:wand").unwrap();
    let frame = mob.update(0.0).unwrap();

    let bounds = frame.bounds().unwrap();
    assert_eq!((bounds.min, bounds.max), (vec3(-0.5, 0.0, -0.5), vec3(0.0, 10.0, 0.5)));
    let bone_at = |frame: blockrig::Frame<'_>, x, y| {
        let ray = Ray::new([x, y, -5.0], [0.0, 0.0, 1.0]).unwrap();
        frame.raycast(ray, Placement::IDENTITY).unwrap().map(|hit| hit.bone().name().to_owned())
    };
    assert_eq!(bone_at(frame, -0.25, 9.0).unwrap(), "pole");
    assert_eq!(bone_at(frame, 0.25, 0.2), None);
    assert_eq!(bone_at(frame.equipment().next().unwrap().1, 0.25, 0.2).unwrap(), "body");
}
