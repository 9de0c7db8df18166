//! Meshes. The expectations are model-labelled.

use bedrock_anim::glam::{Vec3, vec2, vec3};
use bedrock_anim::mesh::Silhouette;
use bedrock_anim::{Diagnostics, Geometry, Loader, Mesh};
use bedrock_json::Source;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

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

/// A geometry of 16 units with one bone `sail`, and the messages of its diagnostics.
fn load(bone: &str) -> (Option<Geometry>, Vec<String>) {
    let file = format!(
        r#"{{"geometry.x": {{"texturewidth": 16, "textureheight": 16, "bones": [{{"name": "sail", {bone}}}]}}}}"#
    );
    let mut loader = Loader::new();
    let geometry = loader.geometry(&Source::new("x.json", file));
    (geometry, loader.diagnostics().iter().map(|each| each.message().to_owned()).collect())
}

fn cut(bone: &str, shape: &Silhouette) -> (Mesh, Diagnostics) {
    let mut diagnostics = Diagnostics::new();
    (
        Mesh::with_silhouettes(&load(bone).0.unwrap(), |_| Some(shape.clone()), &mut diagnostics),
        diagnostics,
    )
}

const POSITIONS: &str = r#""positions": [[0, 0, 0], [4, 0, 0], [4, 2, 0], [0, 2, 6]]"#;

#[test]
fn a_broken_polygon_costs_only_itself() {
    let sound = "[[0, 0, 0], [1, 0, 0], [2, 0, 0]]";
    for (broken, fault) in [
        ("[[0, 0, 0], [1, 0, 0], [4, 0, 0]]", "needs a position that is missing"),
        ("[[0, 0, 0], [1, 1, 0], [2, 0, 0]]", "needs a normal that is missing"),
        ("[[0, 0, 0], [-1, 0, 0], [2, 0, 0]]", "has a corner that is not three indices"),
        ("[[0, 0, 0], [1, 0, 0]]", "has neither three nor four corners"),
    ] {
        let polys = format!(r#""normals": [[0, 0, 1]], "polys": [{broken}, {sound}, {broken}]"#);
        let (geometry, messages) = load(&format!(r#""poly_mesh": {{{POSITIONS}, {polys}}}"#));
        assert_eq!(
            messages,
            [format!("a polygon of bone `sail` {fault}, and is skipped with 1 more")]
        );
        assert_eq!(Mesh::new(&geometry.unwrap()).triangles().count(), 1);
    }
}

#[test]
fn a_polygon_faces_the_way_of_its_mirrored_normals() {
    for z in [1.0, -1.0] {
        let polys = format!(
            r#""normals": [[3, 0, {}]], "polys": [[[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 0, 0]]]"#,
            4.0 * z
        );
        let mesh =
            Mesh::new(&load(&format!(r#""poly_mesh": {{{POSITIONS}, {polys}}}"#)).0.unwrap());
        let [face] = mesh.quads() else { panic!("{mesh:?}") };
        assert!(face.is_triangle() && face.is_two_sided());
        assert_eq!(
            (face.normal, face.vertices()[1].normal),
            (Vec3::Z * z, vec3(-0.6, 0.0, 0.8 * z))
        );
    }
}

#[test]
fn meshes_have_boxes_round_them() {
    let meshes = format!(
        r#""pivot": [1, 0, 0], "poly_mesh": {{{POSITIONS}, "polys": "quad_list"}},
        "texture_meshes": [{{"scale": [0.5, 2, 1]}}]"#
    );
    let geometry = load(&meshes).0.unwrap();
    let boxes = geometry.bones()[0].cuboids().map(|own| (own.transform.translation, own.half_size));
    let expected =
        [(vec3(-1.0, 1.0, 3.0), vec3(2.0, 1.0, 3.0)), (vec3(-3.0, -1.0, 8.0), vec3(4.0, 1.0, 8.0))];
    assert_eq!(Vec::from_iter(boxes), expected);
}

#[test]
fn meshes_are_inherited_until_a_reset() {
    let base = format!(
        r#""geometry.base": {{"bones": [{{"name": "a", "texture_meshes": [{{}}],
        "poly_mesh": {{{POSITIONS}, "polys": "quad_list"}}}}]}}"#
    );
    for (resets, count) in [(false, 2), (true, 0)] {
        let file = format!(
            r#"{{"geometry.x:geometry.base": {{"bones": [{{"name": "a", "reset": {resets}}}]}}, {base}}}"#
        );
        assert_eq!(
            Geometry::parse(&Source::new("x", file)).unwrap().bones()[0].cuboids().len(),
            count
        );
    }
}

#[test]
fn a_noisy_picture_is_refused_early_and_a_large_plain_one_is_six_faces() {
    let mut texels_read = 0;
    let noise = (0..4096 * 4096).map(|at| if (at + at / 4096) % 2 == 0 { 255 } else { 0 });
    let noise = Silhouette::new(4096, 4096, noise.inspect(|_| texels_read += 1));
    let bone = r#""texture_meshes": [{}, {}], "cubes": [{"size": [1, 1, 1]}]"#;
    let (mesh, diagnostics) = cut(bone, &noise);
    let messages = Vec::from_iter(
        diagnostics.iter().map(|each| (each.code().name(), each.message().contains("`sail`"))),
    );
    assert_eq!((mesh.quads().len(), messages), (6, vec![("limit", true)]));
    assert!(texels_read < 100_000, "{texels_read}");

    assert_eq!(cut(bone, &Silhouette::new(1024, 1024, std::iter::repeat(141))).0.quads().len(), 18);
    assert_eq!(cut(bone, &Silhouette::new(0, u32::MAX, [255])).0.quads().len(), 6);
}

#[test]
fn the_texture_meshes_of_a_geometry_share_one_limit() {
    let dots =
        Silhouette::new(256, 256, (0..1 << 16).map(|at| if at & 0x101 == 0 { 255 } else { 0 }));
    let (mesh, diagnostics) = cut(r#""texture_meshes": [{}, {}, {}]"#, &dots);
    assert_eq!((mesh.quads().len(), diagnostics.len()), (2 * 6 * 128 * 128, 1));

    let too_many = load(&format!(r#""texture_meshes": [{}{{}}]"#, "{},".repeat(4096)));
    assert_eq!(
        (too_many.0.is_none(), &*too_many.1[0]),
        (true, "the geometry has more than 4096 texture meshes")
    );
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// By the divergence theorem, only a closed surface that faces outwards has this volume.
    #[test]
    fn a_texture_mesh_encloses_its_solid_texels_with_no_face_between_them(
        alphas in prop::collection::vec(prop::sample::select(&[0_u8, 140, 141, 255][..]), 16),
        mirror in prop::sample::select(&[1, -1][..]),
    ) {
        let bone = format!(r#""texture_meshes": [{{"position": [1, 2, 3], "scale": [{mirror}, 4, 1]}}]"#);
        let mesh = cut(&bone, &Silhouette::new(4, 4, alphas.clone())).0;
        let (mut area, mut volume) = (0.0, 0.0);
        for quad in mesh.quads() {
            let [a, b, _, d] = quad.positions;
            area += (b - a).cross(d - a).length();
            volume += (b - a).cross(d - a).dot(a) / 3.0;
        }
        let solid = Vec::from_iter((0..16).filter(|&at| alphas[at] > 140));
        let neighbours = solid.iter().flat_map(|&at| [(at % 4 < 3).then_some(at + 1), Some(at + 4)]);
        let joints = neighbours.flatten().filter(|at| solid.contains(at)).count();
        prop_assert_eq!(area.round() as usize, 16 * (6 * solid.len() - 2 * joints));
        prop_assert_eq!(volume.round() as i32, 64 * solid.len() as i32);
    }
}

#[test]
fn a_projects_mesh_may_be_smooth_hidden_or_broken() {
    let load = |fields: &str, last: &str| {
        let file = format!(
            r#"{{"meta": {{"format_version": "5.0"}}, "outliner": ["m"], "elements": [{{
            "uuid": "m", "name": "roof", "type": "mesh", {fields}
            "vertices": {{"a": [0, 1, 0], "b": [0, 1, 1], "c": [1, 0, 0], "d": [-1, 0, 0]}},
            "faces": {{"1": {{"vertices": ["a", "b", "c"]}}, "2": {{"vertices": ["b", "a", "{last}"]}},
                "edge": {{"vertices": ["c", "d"]}}, "bare": {{"vertices": ["a", "c", "d"], "texture": null}}}}}}]}}"#
        );
        let mut loader = Loader::new();
        let geometry = loader.project(&Source::new("x.bbmodel", file)).unwrap().geometry().clone();
        (
            Mesh::new(&geometry),
            geometry.bones()[0].cuboids().len(),
            loader.diagnostics().to_string(),
        )
    };
    let ridge_normal = |fields| load(fields, "d").0.quads()[0].vertices()[0].normal;
    assert!(ridge_normal("").abs_diff_eq(vec3(1.0, 1.0, 0.0).normalize(), 1e-6));
    assert!(ridge_normal(r#""shading": "smooth","#).abs_diff_eq(Vec3::Y, 1e-6));
    assert_eq!(load(r#""visibility": false,"#, "d"), (Mesh::default(), 1, String::new()));
    let (mesh, _, warning) = load("", "z");
    assert!(mesh.quads().len() == 1 && warning.contains("mesh `roof` needs a vertex"), "{warning}");
}
