//! Points, and where a definition puts its model. The expectations are model-labelled.

use bedrock_anim::glam::{Affine3, Vec3, vec3};
use bedrock_anim::{Geometry, Sampler};
use bedrock_controller::attachments::{Attachment, AttachmentPlayer, BearerState, Mount, Points};
use bedrock_json::Source;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Wearer, codes, points, tail_with};

const MIRROR: Vec3 = vec3(-1.0, 1.0, 1.0);

fn humanoid() -> Sampler {
    let file = r#"{"geometry.humanoid": {"bones": [{"name": "body", "pivot": [0, 24, 0]},
        {"name": "head", "parent": "body", "pivot": [0, 25, 0]},
        {"name": "arm", "pivot": [5, 22, 1], "rotation": [10, 20, 30]}]}}"#;
    Sampler::new([], &Geometry::parse(&Source::new("humanoid", file)).unwrap()).unwrap()
}

/// The matrix of the tail's one bone at each mount that shows, on a humanoid that is hurt.
fn placed(tail: &Attachment, mounts: Vec<Mount>, stage: Option<&str>) -> Vec<Affine3> {
    assert!(tail.diagnostics().is_empty(), "{}", tail.diagnostics());
    let mut player = AttachmentPlayer::new(tail, mounts).unwrap();
    player.attachment_mut().set_stage(stage).unwrap();
    player.bearer_mut().set_state(BearerState::Hurt, true);
    player.update(0.0, humanoid().sample(0.0)).unwrap();
    player.worn().flat_map(|worn| worn.matrices().first().copied()).collect()
}

fn origins(fields: &str, points: &Points, rig: Option<&str>) -> Vec<Vec3> {
    let tail = tail_with(fields);
    placed(&tail, tail.mounts(points, rig), None).iter().map(|own| own.translation).collect()
}

#[test]
fn the_built_in_points_lie_on_a_humanoid() {
    for (tag, names, at) in [
        ("ear", &["left_ear", "right_ear"][..], vec3(-4.0, 28.0, -1.5)),
        ("horn", &["horn"], vec3(0.0, 33.0, -1.0)),
        ("crown", &["crown"], vec3(0.0, 33.0, 0.0)),
        ("brow", &["brow"], vec3(0.0, 31.0, -4.0)),
        ("snout", &["snout"], vec3(0.0, 29.0, -4.0)),
        ("wing_root", &["wing_root_left", "wing_root_right"], vec3(-2.0, 22.0, 2.0)),
        ("back", &["back"], vec3(0.0, 20.0, 2.0)),
        ("tail_root", &["tail_root"], vec3(0.0, 14.0, 2.0)),
    ] {
        let left = Affine3::from_translation(at);
        let expected = &[left, Affine3::from_scale(MIRROR) * left][..names.len()];
        let at_target = |target: String| {
            let tail = tail_with(&format!(r#""target": {{{target}}}"#));
            placed(&tail, tail.mounts(&Points::new(), None), None)
        };
        assert_eq!(at_target(format!(r#""tag": "{tag}""#)), expected);
        for (name, &matrix) in names.iter().zip(expected) {
            assert_eq!(at_target(format!(r#""point": "townstead:{name}""#)), [matrix]);
        }
    }
}

#[test]
fn a_tag_comes_before_a_point_and_that_before_a_bone() {
    let (head, body) = (Vec3::Y * 25.0, Vec3::Y * 24.0);
    for (fields, expected) in [
        (r#""target": {"tag": "crown", "point": "townstead:back"}"#, Vec3::Y * 33.0),
        (r#""target": {"point": "townstead:crown"}, "bone": "body""#, Vec3::Y * 33.0),
        (r#""target": {"point": "fox:gone"}, "bone": "head""#, head),
        (r#""bone": "head""#, head),
        (r#""target": {}"#, body),
    ] {
        assert_eq!(origins(fields, &Points::new(), None), [expected], "{fields}");
    }
    let nowhere = tail_with(r#""target": {"tag": "gone", "point": "townstead:back"}"#);
    assert_eq!(nowhere.mounts(&Points::new(), None).len(), 0);
}

#[test]
fn the_points_of_a_rig_serve_only_it_and_replace_the_general_ones() {
    let (points, diagnostics) = points(&[
        ("fox:a", r#"{"rig": "fox:spider", "offset": [0, 4, 0], "tags": ["crown", "fang"]}"#),
        ("fox:b", r#"{"rig": "", "offset": [0, 6, 0], "tags": ["crown"]}"#),
        ("townstead:back", r#"{"offset": [0, 7, 0], "tags": ["back"]}"#),
    ]);
    assert!(diagnostics.is_empty(), "{diagnostics}");
    for (target, rig, heights) in [
        (r#""tag": "crown""#, None, &[33.0, 18.0][..]),
        (r#""tag": "crown""#, Some("fox:newt"), &[33.0, 18.0]),
        (r#""tag": "crown""#, Some("fox:spider"), &[20.0]),
        (r#""tag": "back""#, Some("fox:spider"), &[17.0]),
        (r#""point": "fox:a""#, Some("fox:spider"), &[20.0]),
        (r#""point": "fox:a""#, None, &[24.0]),
    ] {
        let found = origins(&format!(r#""target": {{{target}}}"#), &points, rig);
        assert_eq!(Vec::from_iter(found.iter().map(|at| at.y)), heights, "{target} {rig:?}");
    }
}

#[test]
fn a_mount_whose_bone_is_missing_is_skipped() {
    let (points, _) = points(&[("fox:a", r#"{"bone": "hip", "tags": ["ear"]}"#)]);
    let tail = tail_with(r#""target": {"tag": "ear"}"#);
    let mut wearer = Wearer::at(&tail, tail.mounts(&points, None));
    wearer.step(0.0);
    let shown = wearer.player.worn().map(|worn| (worn.is_hidden(), worn.matrices().len()));
    assert_eq!(Vec::from_iter(shown), [(true, 0), (true, 0), (false, 1)]);
    assert_eq!(codes(&wearer.player.warnings()), ["skipped-mount"; 2]);

    wearer.player.update(0.0, humanoid().sample(0.0)).unwrap();
    assert!(wearer.player.worn().map(|worn| worn.is_hidden()).eq([false, false, true]));
}

#[test]
fn a_stage_adds_its_offset_and_multiplies_the_scale() {
    let tail = tail_with(
        r#""offset": [1, 2, 3], "scale": 2, "stages": {"baby": {"scale": 0},
        "child": {"scale": 0.25, "offset": [1, 1, 1], "geometry": ""}, "adult": {}}"#,
    );
    for (stage, at, scale) in [
        (None, vec3(-1.0, 22.0, 3.0), 2.0),
        (Some("adult"), vec3(-1.0, 22.0, 3.0), 2.0),
        (Some("child"), vec3(-2.0, 21.0, 4.0), 0.5),
        (Some("baby"), vec3(-1.0, 22.0, 3.0), 0.0),
    ] {
        let expected = Affine3::from_translation(at) * Affine3::from_scale(Vec3::splat(scale));
        assert_eq!(placed(&tail, vec![Mount::on("body")], stage), [expected]);
    }
}

#[test]
fn a_project_is_mirrored_unless_its_mount_is() {
    let tail = tail_with(r#""geometry": "project", "stages": {"cub": {"geometry": "tail"}}"#);
    let mounts = || vec![Mount::on("body"), Mount::on("body").mirrored()];
    let sides = |stage| {
        let all = placed(&tail, mounts(), stage).into_iter();
        Vec::from_iter(all.map(|own| (own.matrix3.determinant().round(), own.translation.x)))
    };
    assert_eq!(sides(None), [(-1.0, -2.0), (1.0, 2.0)]);
    assert_eq!(sides(Some("cub")), [(1.0, 0.0), (-1.0, 0.0)]);
}

#[test]
fn a_reference_adds_a_projects_earliest_rotation_keys_to_its_rest() {
    for (reference, rest, expected) in [
        ("project", vec3(0.0, 0.0, 30.0), &[][..]),
        ("project#perk", vec3(5.0, 6.0, 37.0), &[]),
        ("fox:project#erk", vec3(0.0, 0.0, 30.0), &["missing-clip"]),
        ("project#sway", vec3(0.0, 0.0, 30.0), &["skipped-motion"]),
        ("tail#perk", Vec3::ZERO, &[]),
    ] {
        let tail = tail_with(&format!(r#""geometry": "{reference}""#));
        assert_eq!(tail.geometry().unwrap().bones()[0].rotation(), rest, "{reference}");
        assert_eq!(codes(tail.diagnostics()), expected);
        assert!(!tail.diagnostics().has_errors());
    }
    let tail =
        tail_with(r#""geometry": "project", "stages": {"cub": {"geometry": "project#perk"}}"#);
    let geometries = [tail.geometry().unwrap(), tail.stages().next().unwrap().1];
    assert_eq!(geometries.map(|own| own.bones()[0].rotation().z), [30.0, 37.0]);
}

#[test]
fn too_many_bones_over_all_stages_and_mounts_are_refused() {
    let stages = Vec::from_iter((0..255).map(|number| format!(r#""s{number}": {{}}"#)));
    let tail = tail_with(&format!(r#""stages": {{{}}}"#, stages.join(",")));
    let error = AttachmentPlayer::new(&tail, vec![Mount::on("hip"); 513]).unwrap_err();
    assert_eq!(error.code().name(), "limit");
}

/// Degrees in Java Edition's model space, applied Z, Y, X.
fn java_rotation(degrees: Vec3) -> Affine3 {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Affine3::from_rotation_z(z) * Affine3::from_rotation_y(y) * Affine3::from_rotation_x(x)
}

fn vector(reach: i16) -> impl Strategy<Value = Vec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(|all| all.map(f32::from).into())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(2), ..Default::default() })]

    /// The expected matrix is worked out in Java Edition's space, whose X and Y oppose the scene's.
    #[test]
    fn the_origin_is_the_product_of_point_definition_stage_and_pose(
        offsets in [vector(9), vector(9), vector(9)],
        turns in [vector(180), vector(180), vector(180), vector(180)],
        [is_mirrored, is_v2_point, is_v2] in any::<[bool; 3]>(),
    ) {
        let written = |is_v2, all: Vec3, signs: Vec3| if is_v2 { all * signs } else { all };
        let offset = |is_v2, index: usize| written(is_v2, offsets[index], vec3(1.0, -1.0, 1.0));
        let whole = |is_v2, index: usize| written(is_v2, turns[index], vec3(-1.0, 1.0, -1.0));
        let version = |is_v2| 1 + u8::from(is_v2);
        let point = format!(
            r#"{{"schema": "townstead:attachment_point/v{}", "bone": "arm", "offset": {},
            "rotation": {}, "mirror": {is_mirrored}}}"#,
            version(is_v2_point), offset(is_v2_point, 0), whole(is_v2_point, 0),
        );
        let tail = tail_with(&format!(
            r#""schema": "townstead:attachment/v{}", "target": {{"point": "fox:a"}}, "scale": 3,
            "offset": {}, "rotation": {}, "stages": {{"cub": {{"offset": {}, "scale": 0.5}}}},
            "poses": {{"hurt": {{"rotation": {}, "bones": {{"tail": {{"rotation": {}}}}}}}}}"#,
            version(is_v2), offset(is_v2, 1), whole(is_v2, 1), offset(is_v2, 2), whole(is_v2, 2),
            written(is_v2, turns[3], vec3(-1.0, -1.0, 1.0)),
        ));
        let found = placed(&tail, tail.mounts(&points(&[("fox:a", &point)]).0, None), Some("cub"));

        let (side, mirror) = if is_mirrored { (-MIRROR, MIRROR) } else { (Vec3::ONE, Vec3::ONE) };
        let java = Affine3::from_translation(offsets.into_iter().sum())
            * java_rotation(turns[0])
            * java_rotation(turns[1] * side)
            * java_rotation(turns[2] * side)
            * Affine3::from_scale(1.5 * mirror)
            * java_rotation(turns[3]);
        let half_turn = Affine3::from_scale(vec3(-1.0, -1.0, 1.0));
        let expected = humanoid().sample(0.0).matrices()[2] * half_turn * java * half_turn;
        prop_assert!(found[0].abs_diff_eq(expected, 1e-3), "{} is not {expected}", found[0]);
    }
}
