//! Hit boxes. The expectations are model-labelled.

mod support;

use blockrig::anim::Mesh;
use blockrig::glam::{Vec3, vec3};
use blockrig::{Pack, demo};
use serde_json::json;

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
