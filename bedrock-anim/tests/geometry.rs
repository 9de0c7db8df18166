//! Geometry files in, bones, cubes and diagnostics out.

use std::fs;

use bedrock_anim::Geometry;
use bedrock_anim::geometry::{Face, GeometrySet};
use bedrock_anim::internal::{MAX_BASES, MAX_BONE_DEPTH, MAX_BONES, MAX_CUBES};
use bedrock_json::{Diagnostics, Document, Source};
use glam::{Vec3, vec2, vec3};

/// Resolves `geometry.a` from some files, and gives what was said as `code: message`.
fn resolve(files: &[&str]) -> (Option<Geometry>, Vec<String>) {
    let (mut set, mut diagnostics) = (GeometrySet::new(), Diagnostics::new());
    for &file in files {
        set.add(&Source::new("f", file), &mut diagnostics);
    }
    let geometry = set.resolve("geometry.a", &mut diagnostics);
    (geometry, diagnostics.iter().map(|d| format!("{}: {}", d.code(), d.message())).collect())
}

fn legacy(key: &str, bones: &str) -> String {
    format!(r#"{{"{key}": {{"bones": [{bones}]}}}}"#)
}

fn with_bones(bones: &str) -> (Option<Geometry>, Vec<String>) {
    resolve(&[&legacy("geometry.a", bones)])
}

fn parse(file: &str) -> Result<Geometry, String> {
    Geometry::parse(&Source::new("f", file)).map_err(|error| error.to_string())
}

/// The bones in order, each as `name` or `name<parent`.
fn tree(geometry: &Geometry) -> String {
    let bones = geometry.bones().iter().map(|bone| match bone.parent() {
        Some(parent) => format!("{}<{}", bone.name(), geometry.bones()[parent.index()].name()),
        None => bone.name().to_owned(),
    });
    Vec::from_iter(bones).join(" ")
}

fn joined(count: usize, entry: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(entry)).join(",")
}

/// The rectangle of each face of the first cube, in the order of `Face::ALL`.
fn rectangles(cube: &str) -> [Option<[f32; 4]>; 6] {
    let geometry = with_bones(&format!(r#"{{"name": "b", "cubes": [{cube}]}}"#)).0.unwrap();
    Face::ALL.map(|face| {
        let uv = geometry.bones()[0].cubes()[0].face(face)?;
        Some([uv.corner().x, uv.corner().y, uv.size().x, uv.size().y])
    })
}

#[test]
fn the_current_format_is_read() {
    let geometry = parse(
        r#"{"format_version": "1.16.0", "minecraft:geometry": [{
            "description": {"identifier": "geometry.crab", "texture_width": 32,
                "visible_bounds_width": 2, "visible_bounds_height": 1},
            "bones": [{
                "name": "Shell", "pivot": [1, 2, 3], "rotation": [0, 45, 0],
                "inflate": 0.5, "mirror": true, "binding": "'head'",
                "cubes": [
                    {"origin": [0, 0, 0], "size": [2, 4, 6], "rotation": [5, 0, 0], "uv": [8, 0]},
                    {"pivot": [9, 9, 9], "inflate": 0, "mirror": false}
                ],
                "locators": {
                    "lead": [0, 5, 0],
                    "Eye": {"offset": [1, 1, 1], "rotation": [0, 90, 0], "ignore_inherited_scale": true}
                }
            }]
        }]}"#,
    )
    .unwrap();
    assert_eq!(geometry.identifier(), "geometry.crab");
    assert_eq!(geometry.texture_size(), vec2(32.0, 64.0));
    assert_eq!(geometry.visible_bounds().unwrap().size, vec3(2.0, 1.0, 2.0));

    let shell = geometry.bone("shell").unwrap();
    assert_eq!((shell.pivot(), shell.rotation()), (vec3(1.0, 2.0, 3.0), vec3(0.0, 45.0, 0.0)));
    assert_eq!(shell.binding(), Some("'head'"));
    assert_eq!(
        Vec::from_iter(shell.cubes().iter().map(|c| (c.pivot(), c.inflate(), c.is_mirrored()))),
        [(vec3(1.0, 2.0, 3.0), 0.5, true), (Vec3::splat(9.0), 0.0, false)]
    );

    assert_eq!(geometry.locator("lead").unwrap().offset(), vec3(0.0, 5.0, 0.0));
    let eye = geometry.locator("eye").unwrap();
    assert_eq!((eye.offset(), eye.rotation().y), (Vec3::ONE, 90.0));
    assert!(eye.ignores_inherited_scale());
}

#[test]
fn box_uv_unfolds_the_size_rounded_down() {
    let plain = [
        [14.0, 24.0, 2.0, 3.0],
        [10.0, 24.0, 4.0, 3.0],
        [20.0, 24.0, 2.0, 3.0],
        [16.0, 24.0, 4.0, 3.0],
        [14.0, 20.0, 2.0, 4.0],
        [16.0, 24.0, 2.0, -4.0],
    ];
    assert_eq!(rectangles(r#"{"size": [2.9, 3, 4], "uv": [10, 20]}"#), plain.map(Some));

    let mut mirrored = plain.map(|[u, v, du, dv]| Some([u + du, v, -du, dv]));
    mirrored.swap(1, 3);
    assert_eq!(rectangles(r#"{"size": [2.9, 3, 4], "uv": [10, 20], "mirror": true}"#), mirrored);
}

#[test]
fn per_face_uv_draws_only_the_given_faces() {
    let cube = r#"{"size": [2, 3, 4], "mirror": true,
        "uv": {"east": {"uv": [1, 2]}, "up": {"uv": [5, 6], "uv_size": [-7, 8]}}}"#;
    let (east, up) = (Some([1.0, 2.0, 4.0, 3.0]), Some([5.0, 6.0, -7.0, 8.0]));
    assert_eq!(rectangles(cube), [None, east, None, None, up, None]);
}

#[test]
fn senseless_uv_values_are_ignored() {
    let (geometry, said) = resolve(&[
        r#"{"geometry.a": {"texturewidth": 0, "bones": [{"name": "b",
        "cubes": [{"uv": {"top": {}, "up": {"uv_rotation": 45}, "down": {"uv_rotation": -90}}}]}]}}"#,
    ]);
    let geometry = geometry.unwrap();
    let turns = |face| geometry.bones()[0].cubes()[0].face(face).unwrap().quarter_turns();
    assert_eq!((geometry.texture_size().x, turns(Face::Up), turns(Face::Down)), (64.0, 0, 3));
    assert_eq!(
        said,
        [
            "bad-uv: a texture size below 1 is ignored",
            "bad-uv: a cube has no face `top`",
            "bad-uv: a UV rotation that is not a multiple of 90 is ignored",
        ]
    );
}

#[test]
fn parents_come_first_whatever_their_case_or_position() {
    let (geometry, said) = with_bones(
        r#"{"name": "claw", "parent": "ForeLeg", "locators": {"tip": [0, 0, 0]}},
           {"name": "tail", "parent": ""}, {"name": "foreleg", "parent": "body"}, {"name": "body"}"#,
    );
    let geometry = geometry.unwrap();
    assert_eq!(tree(&geometry), "body foreleg<body claw<foreleg tail");
    assert_eq!(Some(geometry.locators()[0].bone()), geometry.bone_id("CLAW"));
    assert!(said.is_empty());
}

#[test]
fn a_faulty_skeleton_is_mended_with_a_warning() {
    for (bones, mended, warning) in [
        (
            r#"{"name": "Tail", "parent": "tail"}"#,
            "Tail",
            "bone-cycle: bone `Tail` is its own parent, so it becomes a root",
        ),
        (
            r#"{"name": "a", "parent": "b"}, {"name": "b", "parent": "c"}, {"name": "c", "parent": "b"}"#,
            "c b<c a<b",
            "bone-cycle: bone `c` is its own ancestor, so it becomes a root",
        ),
        (
            r#"{"name": "a", "parent": "b"}"#,
            "a",
            "unknown-parent-bone: there is no bone `b`, so its child `a` becomes a root",
        ),
        (
            r#"{"name": "hat"}, {"name": "head"}, {"name": "Hat", "parent": "head"}"#,
            "head hat<head",
            "duplicate-bone: two bones are named `Hat`, and are merged",
        ),
        (
            r#"{"name": "a", "locators": {"x": {}}}, {"name": "b", "locators": {"X": {}}}"#,
            "a b",
            "duplicate-locator: locator `X` replaces another of that name",
        ),
    ] {
        let (geometry, said) = with_bones(bones);
        assert_eq!(tree(&geometry.unwrap()), mended);
        assert_eq!(said, [warning]);
    }
}

#[test]
fn inheritance_merges_bones_across_files() {
    let (geometry, said) = resolve(&[
        r#"{"geometry.a:Geometry.B": {"textureheight": 16, "bones": [
            {"name": "BODY", "inflate": 2, "mirror": true, "cubes": [{}]},
            {"name": "leg", "reset": true, "neverRender": false, "pivot": [0, 7, 0]},
            {"name": "hat", "parent": "body"}]}}"#,
        r#"{"geometry.b:geometry.c": {"bones": null}}"#,
        r#"{"geometry.c": {"texturewidth": 128, "textureheight": 128, "bones": [
            {"name": "body", "pivot": [0, 5, 0], "bind_pose_rotation": [90, 0, 0],
             "neverRender": true, "cubes": [{}, {"inflate": 1}], "locators": {"lead": [0, 1, 0]}},
            {"name": "leg", "parent": "body", "neverRender": true, "cubes": [{}]}]}}"#,
    ]);
    let geometry = geometry.unwrap();
    assert!(said.is_empty());
    assert_eq!(tree(&geometry), "body leg<body hat<body");
    assert_eq!((geometry.identifier(), geometry.texture_size()), ("geometry.a", vec2(128.0, 16.0)));
    assert!(geometry.locator("lead").is_some());

    let [body, leg, _] = geometry.bones() else { panic!() };
    assert_eq!(
        (body.pivot().y, body.bind_pose_rotation().x, body.is_rendered()),
        (5.0, 90.0, false)
    );
    assert_eq!(
        Vec::from_iter(body.cubes().iter().map(|cube| (cube.inflate(), cube.is_mirrored()))),
        [(2.0, false), (1.0, false), (2.0, true)]
    );
    assert_eq!((leg.pivot().y, leg.cubes().len(), leg.is_rendered()), (7.0, 0, true));
}

#[test]
fn a_later_definition_replaces_an_earlier_one() {
    let files =
        [legacy("geometry.a", r#"{"name": "old"}"#), legacy("geometry.A", r#"{"name": "new"}"#)];
    assert_eq!(tree(&resolve(&[&files[0], &files[1]]).0.unwrap()), "new");
}

#[test]
fn every_broken_bone_is_reported_and_drops_only_its_geometry() {
    let (geometry, said) = resolve(&[
        r#"{"geometry.b": {"bones": [{}, {"name": "x", "pivot": 1}]}, "geometry.a": {}}"#,
    ]);
    assert!(geometry.is_some());
    assert_eq!(
        said,
        [
            "missing-field: the key `name` is missing",
            "wrong-type: expected an array of 3 numbers, found the number 1",
        ]
    );
}

#[test]
fn parse_takes_the_first_geometry_or_says_why_not() {
    let file = r#"{"geometry.x:y:geometry.b": {}, "geometry.c": 1, "geometry.b": {"bones": [{"name": "n"}]}}"#;
    let geometry = parse(file).unwrap();
    assert_eq!((geometry.identifier(), tree(&geometry).as_str()), ("geometry.x:y", "n"));

    assert_eq!(
        parse(r#"{"geometry.a": {"bones": 1}, "geometry.b": {}}"#).unwrap_err(),
        r#"f:1:26: error[wrong-type]: expected an array, found the number 1 (in geometry.a, at ["geometry.a"].bones)"#
    );
    assert!(parse("{}").unwrap_err().contains("error[missing-field]: the file has no"));
    let orphan = parse(r#"{"geometry.a:geometry.b": {}}"#).unwrap_err();
    assert!(orphan.starts_with("f:1:14: error[unknown-base-geometry]"), "{orphan}");
}

#[test]
fn inheritance_and_size_are_bounded() {
    let refusal = |files: &[&str]| {
        let (geometry, said) = resolve(files);
        assert!(geometry.is_none());
        said.concat()
    };
    let limit = |most, what| format!("limit: the geometry has more than {most} {what}");
    let heir = |bones: &str| legacy("geometry.a:geometry.0", bones);

    assert_eq!(
        refusal(&[&heir("")]),
        "unknown-base-geometry: the base geometry `geometry.0` is not loaded"
    );
    assert_eq!(
        refusal(&[&heir(""), &legacy("geometry.0:geometry.a", "")]),
        "inheritance-cycle: `geometry.0` inherits from itself"
    );
    let bases = joined(5_000, |n| format!(r#""geometry.{n}:geometry.{}": {{}}"#, n + 1));
    assert_eq!(refusal(&[&heir(""), &format!("{{{bases}}}")]), limit(MAX_BASES, "bases"));

    let full = legacy("geometry.0", &joined(MAX_BONES, |n| format!(r#"{{"name": "{n}"}}"#)));
    assert_eq!(refusal(&[&heir(r#"{"name": "extra"}"#), &full]), limit(MAX_BONES, "bones"));

    let half = format!(r#"{{"name": "b", "cubes": [{}{{}}]}}"#, "{},".repeat(MAX_CUBES / 2));
    assert_eq!(refusal(&[&heir(&half), &legacy("geometry.0", &half)]), limit(MAX_CUBES, "cubes"));

    let chain =
        |depth| joined(depth, |n| format!(r#"{{"name": "{n}", "parent": "{}"}}"#, (n + 1) % depth));
    assert!(with_bones(&chain(MAX_BONE_DEPTH)).0.is_some());
    let too_deep = refusal(&[&legacy("geometry.a", &chain(MAX_BONE_DEPTH + 1))]);
    assert!(too_deep.ends_with(&limit(MAX_BONE_DEPTH, "levels of bones")));
}

#[test]
fn bone_names_alone_make_a_geometry() {
    assert_eq!(tree(&Geometry::from_bone_names(["arm", "leg", "ARM"]).unwrap()), "arm leg");
    let names = Vec::from_iter((0..=MAX_BONES).map(|n| n.to_string()));
    assert!(Geometry::from_bone_names(names.iter().map(String::as_str)).is_err());
}

#[test]
fn lost_bind_poses_return_to_unrotated_bones_of_one_version() {
    let restored = |version: &str| {
        let geometry = parse(&format!(
            r#"{{"format_version": "{version}", "minecraft:geometry": [{{
                "description": {{"identifier": "geometry.a"}},
                "bones": [{{"name": "a"}}, {{"name": "b", "rotation": [1, 0, 0]}},
                          {{"name": "c", "cubes": [{{"rotation": [1, 0, 0]}}]}}]}}]}}"#
        ));
        let poses = ["A", "b", "c", "absent"].map(|name| (name, Vec3::X * 90.0));
        let mended = geometry.unwrap().with_lost_bind_poses(&poses);
        Vec::from_iter(mended.bones().iter().map(|bone| bone.bind_pose_rotation().x))
    };
    assert_eq!(restored("1.21.0"), [90.0, 0.0, 0.0]);
    assert_eq!(restored("1.21"), [90.0, 0.0, 0.0]);
    assert_eq!(restored("1.12.0"), [0.0; 3]);
}

/// Every way for four bones to name one another, themselves or a missing fifth as parent.
#[test]
fn any_parents_make_a_tree_that_loses_only_the_reported_links() {
    for case in 0..5 * 5 * 5 * 5 {
        let parents = [1, 5, 25, 125].map(|digit| (case / digit % 5).to_string());
        let bone = |n| format!(r#"{{"name": "{n}", "parent": "{}"}}"#, parents[n]);
        let (geometry, said) = with_bones(&joined(parents.len(), bone));
        let geometry = geometry.unwrap();
        assert_eq!(geometry.bones().len(), parents.len());
        for (id, bone) in geometry.bone_ids().zip(geometry.bones()) {
            let written = geometry.bone_id(&parents[bone.name().parse::<usize>().unwrap()]);
            let is_sound = |parent| parent < id && Some(parent) == written;
            assert!(bone.parent().is_none_or(is_sound), "{parents:?}");
        }
        let roots = geometry.bones().iter().filter(|bone| bone.parent().is_none());
        assert_eq!(roots.count(), said.len(), "{parents:?}");
    }
}

#[corpus::test]
fn every_geometry_of_the_corpus_resolves() {
    let mut pending = vec![corpus::root!()];
    let (mut all, mut by_file) = (GeometrySet::new(), Vec::new());
    let mut diagnostics = Diagnostics::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "json") {
            let source = Source::from_bytes(path.to_string_lossy(), fs::read(&path).unwrap());
            let (document, mut set) = (Document::parse(&source).unwrap(), GeometrySet::new());
            if document.root().is_object() {
                set.add(document.source(), &mut diagnostics);
                all.append(set.clone());
                by_file.push(set);
            }
        }
    }
    // Identifiers clash between packs, so each file in turn is laid over the rest.
    let mut resolved = 0;
    for set in by_file {
        all.append(set.clone());
        for identifier in set.identifiers() {
            assert!(all.resolve(identifier, &mut diagnostics).is_some(), "{diagnostics}");
            resolved += 1;
        }
    }
    assert!(resolved > 100, "only {resolved} geometries were found");
    assert!(!diagnostics.has_errors(), "{diagnostics}");
}
