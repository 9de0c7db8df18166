//! Meshes. The expectations are model-labelled.

use bedrock_anim::glam::{Vec3, vec2, vec3};
use bedrock_anim::{Geometry, Mesh};
use bedrock_json::Source;

/// Of a bone with these fields and one cube, in a texture of 64 units.
fn mesh(bone: &str, cube: &str) -> Mesh {
    let file = format!(
        r#"{{"format_version": "1.12.0", "minecraft:geometry": [{{"description": {{"identifier": "geometry.x"}},
        "bones": [{{"name": "b", {bone} "cubes": [{{"origin": [0, 0, 0], {cube}}}]}}]}}]}}"#
    );
    Mesh::new(&Geometry::parse(&Source::new("x.json", file)).unwrap())
}

#[test]
fn a_cube_lies_where_its_fields_say() {
    for (bone, cube, low, high) in [
        ("", "", [-2, 0, 0], [0, 4, 6]),
        (r#""pivot": [1, 1, 1],"#, "", [-1, -1, -1], [1, 3, 5]),
        ("", r#", "inflate": 1"#, [-3, -1, -1], [1, 5, 7]),
        ("", r#", "rotation": [90, 0, 0]"#, [-2, -1, 1], [0, 5, 5]),
        (r#""bind_pose_rotation": [90, 0, 0],"#, "", [-2, 0, -4], [0, 6, 0]),
    ] {
        let mesh = mesh(bone, &format!(r#""size": [2, 4, 6], "uv": [0, 0] {cube}"#));
        let points = mesh.vertices().map(|vertex| vertex.position.round().as_ivec3());
        let found = (points.clone().reduce(|a, b| a.min(b)), points.reduce(|a, b| a.max(b)));
        assert_eq!(found, (Some(low.into()), Some(high.into())), "{bone} {cube}");
    }
}

#[test]
fn only_faces_that_can_show_are_kept() {
    for (bone, cube, faces) in [
        ("", r#""size": [2, 0, 2], "uv": [0, 0]"#, 2),
        ("", r#""size": [2, 0, 2], "uv": [0, 0], "inflate": 0.001"#, 2),
        ("", r#""size": [2, 0, 2], "uv": [0, 0], "inflate": 0.5"#, 6),
        ("", r#""size": [2, 2, 2], "uv": {"up": {"uv": [0, 0]}}"#, 1),
        (r#""neverRender": true,"#, r#""size": [2, 2, 2], "uv": [0, 0]"#, 0),
    ] {
        assert_eq!(mesh(bone, cube).quads().len(), faces, "{bone} {cube}");
    }
}

#[test]
fn normals_follow_the_winding_and_a_negative_cube_is_inside_out() {
    for (side, outwards) in [(2.0, 1.0), (-2.0, -1.0)] {
        let mesh = mesh("", &format!(r#""size": [{side}, {side}, {side}], "uv": [0, 0]"#));
        let (vertices, centre): (Vec<_>, _) =
            (mesh.vertices().collect(), vec3(-side, side, side) / 2.0);
        assert_eq!(mesh.triangles().count(), 12);
        for [a, b, c] in mesh.triangles().map(|corners| corners.map(|at| vertices[at as usize])) {
            assert_eq!(
                (b.position - a.position).cross(c.position - a.position).normalize(),
                a.normal
            );
            assert_eq!(a.normal.dot(a.position - centre), outwards);
        }
    }
}

#[test]
fn uv_rotation_turns_the_picture_clockwise() {
    let north = r#"{"north": {"uv": [16, 32], "uv_size": [8, 8], "uv_rotation": 90}}"#;
    let mesh = mesh("", &format!(r#""size": [2, 2, 2], "uv": {north}"#));
    let top_left = mesh.vertices().find(|vertex| vertex.uv == vec2(0.25, 0.5)).unwrap();
    // Seen from the north, -X is on the right.
    assert_eq!((top_left.position, top_left.normal), (vec3(-2.0, 2.0, 0.0), Vec3::NEG_Z));
}

#[test]
fn a_hidden_cube_of_a_project_keeps_its_size_and_is_not_drawn() {
    let file = r#"{"meta": {"format_version": "5.0"},
        "elements": [
            {"uuid": "skin", "from": [0, 0, 0], "to": [2, 2, 2]},
            {"uuid": "hitbox", "from": [0, 0, 0], "to": [8, 8, 8], "visibility": false}
        ],
        "outliner": [{"name": "body", "uuid": "body", "children": ["skin", "hitbox"]}]}"#;
    let project = bedrock_anim::Project::parse(&Source::new("crab.bbmodel", file)).unwrap();
    let cubes = project.geometry().bone("body").unwrap().cubes();
    assert_eq!((cubes[1].size().y, Mesh::new(project.geometry()).quads().len()), (8.0, 6));
}
