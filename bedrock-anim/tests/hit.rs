//! Rays, placements and bodies. The expectations are model-labelled.

use bedrock_anim::glam::{Affine3, DVec3, EulerRot, Quat, Vec3, dvec3};
use bedrock_anim::hit::{Body, Bounds, Placement, Ray};
use bedrock_anim::{Geometry, Source};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A block on the ground, a nose in front of it, a turned fin, and a ghost that is never drawn.
fn geometry() -> Geometry {
    let file = r#"{"format_version": "1.12.0", "minecraft:geometry": [{
        "description": {"identifier": "geometry.x"}, "bones": [
        {"name": "block", "cubes": [{"origin": [-8, 0, -8], "size": [16, 16, 16]}]},
        {"name": "nose", "parent": "block", "cubes": [{"origin": [-2, 6, -16], "size": [4, 4, 8]}]},
        {"name": "fin", "parent": "block",
         "cubes": [{"origin": [0, 20, 0], "size": [0, 8, 6], "pivot": [0, 20, 0], "rotation": [0, 90, 0]}]},
        {"name": "ghost", "neverRender": true, "cubes": [{"origin": [-99, -99, -99], "size": [198, 198, 198]}]}
    ]}]}"#;
    Geometry::parse(&Source::new("x.geo.json", file)).unwrap()
}

fn cast(ray: Ray, placement: Placement) -> Option<(String, f64)> {
    let geometry = geometry();
    let hit = Body::new(&geometry, &[Affine3::IDENTITY; 4]).raycast(ray, placement, |_| true)?;
    Some((hit.bone().name().into(), (hit.distance() * 1e6).round() / 1e6))
}

#[test]
fn the_nose_points_where_the_yaw_says_at_any_size_and_place() {
    let place = dvec3(29_999_000.25, 64.0, -29_999_000.5);
    for (yaw, facing) in
        [(0.0, DVec3::Z), (90.0, -DVec3::X), (-180.0, -DVec3::Z), (630.0, DVec3::X)]
    {
        let placement = Placement::at(place).with_yaw(yaw).with_size(2.0);
        let towards =
            |from: DVec3| Ray::new(place + DVec3::Y + from * 10.0, -from * 1e-200).unwrap();
        assert_eq!(cast(towards(facing), placement), Some(("nose".into(), 8.0)));
        assert_eq!(cast(towards(-facing), placement), Some(("block".into(), 9.0)));
        let nose = placement.transform().transform_point3(-DVec3::Z);
        assert!(nose.abs_diff_eq(place + facing * 2.0, 1e-6));
    }
}

#[test]
fn a_segment_has_both_its_ends_and_no_more() {
    let between = |from: f64, to: f64| {
        cast(Ray::between([from, 0.5, 0.0], [to, 0.5, 0.0]).unwrap(), Placement::IDENTITY)
    };
    assert_eq!(between(3.0, 0.5), Some(("block".into(), 2.5)));
    assert_eq!(between(0.25, 9.0), Some(("block".into(), 0.0)));
    assert_eq!(between(0.25, 0.25), Some(("block".into(), 0.0)));
    assert_eq!([between(3.0, 0.501), between(3.0, 9.0), between(-3.0, -3.0)], [None, None, None]);
}

#[test]
fn what_is_not_finite_is_an_error_or_a_miss() {
    for bad in [DVec3::NAN, DVec3::INFINITY, dvec3(1.0, f64::NAN, 0.0)] {
        assert!(Ray::new(bad, DVec3::X).is_err() && Ray::new(DVec3::X, bad).is_err());
        assert!(Ray::between(bad, DVec3::X).is_err() && Ray::between(DVec3::X, bad).is_err());
        assert_eq!(cast(Ray::new(DVec3::ZERO, DVec3::Y).unwrap(), Placement::at(bad)), None);
    }
    assert!(Ray::new(DVec3::X, DVec3::ZERO).is_err());

    let (geometry, ray) = (geometry(), Ray::new(DVec3::ZERO, DVec3::Y).unwrap());
    for matrices in [&[Affine3::NAN; 4][..], &[Affine3::ZERO; 4], &[]] {
        let body = Body::new(&geometry, matrices);
        assert!(body.raycast(ray, Placement::IDENTITY, |_| true).is_none());
        assert!(body.hit_boxes(|_| true).all(|it| it.bounds().is_none()));
    }
}

#[test]
fn bounds_hold_the_visible_boxes() {
    let geometry = geometry();
    let body = Body::new(&geometry, &[Affine3::IDENTITY; 4]).with_scale(Vec3::new(1.0, 2.0, 1.0));
    let boxes = body.hit_boxes(|bone| Some(bone) != geometry.bone_id("nose"));
    let bounds = boxes.filter_map(|it| it.bounds()).reduce(Bounds::union).unwrap();
    assert_eq!((bounds.min, bounds.max), (Vec3::new(-0.5, 0.0, -0.5), Vec3::new(0.5, 3.5, 0.5)));
}

fn vector(reach: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-reach..reach).prop_map(Vec3::from)
}

fn rotation() -> impl Strategy<Value = Affine3> {
    vector(4.0).prop_map(|it| Affine3::from_quat(Quat::from_euler(EulerRot::XYZ, it.x, it.y, it.z)))
}

/// It turns, stretches, shears and moves.
fn matrix() -> impl Strategy<Value = Affine3> {
    (rotation(), vector(5.0), rotation(), vector(200.0)).prop_map(
        |(outer, scale, inner, offset)| {
            Affine3::from_translation(offset) * outer * Affine3::from_scale(scale) * inner
        },
    )
}

fn furthest_corner(body: Body<'_>) -> f64 {
    let corners = body.hit_boxes(|_| true).flat_map(|it| {
        let signs =
            |at: u8| Vec3::from([1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 }));
        (0..8).map(move |at| it.transform().transform_point3(it.half_size() * signs(at)).length())
    });
    corners.fold(0.0, f32::max).into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn no_box_goes_beyond_the_radii(
        matrices in prop::array::uniform4(matrix()),
        turns in prop::array::uniform4(rotation()),
        scale in vector(3.0),
    ) {
        let geometry = geometry();
        let [posed, turned] = [&matrices, &turns].map(|it| Body::new(&geometry, it).with_scale(scale));
        prop_assert!(furthest_corner(posed) <= posed.radius().unwrap());
        prop_assert!(furthest_corner(turned) <= turned.turning_radius().unwrap() * 1.00001);
    }

    #[test]
    fn a_cast_gives_the_least_of_all_the_boxes(
        matrices in prop::array::uniform4(matrix()),
        (scale, from, within) in (vector(3.0), vector(30.0), vector(1.2)),
        target in 0..3_usize,
    ) {
        let geometry = geometry();
        let body = Body::new(&geometry, &matrices).with_scale(scale);
        let target = body.hit_boxes(|_| true).nth(target).unwrap();
        let towards = target.transform().transform_point3(target.half_size() * within) - from;
        let least = body.hit_boxes(|_| true).filter_map(|it| it.raycast(from, towards)).reduce(f32::min);
        let hit = body.raycast(Ray::new(from, towards).unwrap(), Placement::IDENTITY, |_| true);
        prop_assert_eq!(hit.is_some(), least.is_some());
        if let Some((hit, least)) = hit.zip(least) {
            prop_assert!(hit.point().as_vec3().abs_diff_eq(from + towards * least, 1e-4));
        }
    }
}
