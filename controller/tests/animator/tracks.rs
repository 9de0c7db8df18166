//! Values, tracks, clips and trees.

use bedrock_anim::glam::{Quat, Vec2, Vec3, Vec4};

use crate::*;

fn at(track: Track, time: f32) -> f32 {
    Rig::new(lone(Clip::new("clip").with_track(track).with_duration(100.0))).x(time)
}

#[test]
fn linear_kinds_mix_by_component_and_are_never_clamped() {
    let makers: [fn(f32) -> Value; 5] = [
        Value::Number,
        |x| Vec2::new(x, -x).into(),
        |x| Vec3::new(x, -x, 2.0 * x).into(),
        |x| Vec4::new(x, -x, 2.0 * x, 3.0 * x).into(),
        |x| Value::Color(Vec4::new(x, -x, 2.0 * x, 3.0 * x)),
    ];
    for make in makers {
        let kind = make(0.0).kind();
        assert_eq!(kind.lerp(&make(1.0), &make(3.0), 2.0), make(5.0));
        assert_eq!(kind.add(&make(1.0), &make(3.0), 2.0), make(7.0));
        let clip = Clip::new("c").with_track(Track::new("p", [(0.0, make(1.0)), (4.0, make(5.0))]));
        let mut rig = Rig::on(lone(clip), Bag::of([("p", make(0.0))]));
        assert_eq!(rig.update(1.0).evaluated(0).unwrap(), Some(make(2.0)));
    }
}

#[test]
fn quaternions_take_the_shorter_arc() {
    let (turn, tilt, kind) = (Quat::from_rotation_y, Quat::from_rotation_x(0.5), Kind::Quaternion);
    for angle in [0.0, 1e-4, 1.0, 3.1] {
        for t in [-1.0, 0.0, 0.3, 1.0, 2.5] {
            assert_turn(
                &kind.lerp(&tilt.into(), &(-tilt * turn(angle)).into(), t),
                tilt * turn(angle * t),
            );
            assert_turn(&kind.add(&tilt.into(), &turn(angle).into(), t), tilt * turn(angle * t));
        }
    }
    let clip = Clip::new("c")
        .with_track(Track::new("q", [(0.0, turn(0.0)), (4.0, -turn(2.0))]))
        .with_track(Track::new("x", [(0.0, 0.0), (0.5, 1.0), (3.0, 0.0)]));
    let bag = Bag::of([("q", Quat::IDENTITY.into()), ("x", 0.0.into())]);
    assert_turn(&Rig::on(lone(clip), bag).update(1.0).evaluated(0).unwrap().unwrap(), turn(0.5));
}

#[test]
fn booleans_and_discrete_values_switch_at_the_end() {
    let (no, yes) = (false.into(), true.into());
    for mix in [Kind::lerp, Kind::add] {
        assert_eq!([0.99, 1.0].map(|t| mix(Kind::Boolean, &no, &yes, t) == yes), [false, true]);
    }
    let frames = Track::new("x", [(0.0, 1.0), (2.0, 5.0)]).discrete();
    assert_eq!([1.9, 2.0].map(|time| at(frames.clone(), time)), [1.0, 5.0]);

    let machine = switchboard([Clip::new("none"), holding("icon", Value::any("sword"))]);
    let mut rig = Rig::on(machine, Bag::of([("icon", Value::any("fist"))]));
    let icons = [0.0, 3.9, 0.1].map(|dt| {
        rig.raise("b").update(dt);
        *rig.bag.get(0).downcast_ref::<&str>().unwrap()
    });
    assert_eq!(icons, ["fist", "fist", "sword"]);
}

#[test]
fn interpolations() {
    let squares = Track::new("x", [1.0_f32, 2.0, 4.0, 5.0].map(|t| (t, t * t)));
    assert_eq!([0.0, 3.0, 4.0, 9.0].map(|t| at(squares.clone(), t)), [1.0, 10.0, 16.0, 25.0]);
    assert_eq!([0.0, 3.9, 4.0].map(|t| at(squares.clone().step(), t)), [1.0, 4.0, 16.0]);
    // Between inner keys a cubic follows the parabola; at an end its tangent is the slope, 3.
    assert_near(at(squares.clone().cubic(), 2.5), 6.25);
    assert_near(at(squares.cubic(), 1.5), 2.5 + (3.0 - 4.0) / 8.0);
    let cube = Track::new("x", [(1.0, 1.0), (3.0, 27.0)]).hermite([(99.0, 3.0), (27.0, 99.0)]);
    assert_near(at(cube, 1.5), 3.375);
}

#[test]
fn a_clip_lasts_until_its_latest_key_or_event_and_its_later_track_wins() {
    assert_eq!(ramp(0.0).duration(), 8.0);
    assert_eq!(ramp(0.0).with_event(Event::new(9.0, "e")).duration(), 9.0);
    assert_eq!(ramp(0.0).with_duration(2.0).duration(), 2.0);
    assert_eq!(Rig::new(lone(ramp(0.0).with_track(Track::new("x", [(0.0, 5.0)])))).x(1.0), 5.0);
}

#[test]
fn a_sparse_clip_in_a_wide_machine_samples_the_same() {
    let names = Vec::from_iter((0..300).map(|i| &*format!("p{i}").leak()));
    let wide = names
        .iter()
        .fold(Clip::new("wide"), |c, name| c.with_track(Track::new(name, [(0.0, 1.0)])));
    let mut bag = Bag::numbers();
    bag.0.extend(names.iter().map(|&name| (name, 3.0.into())));
    let mut rig = Rig::on(switchboard([ramp(0.0), wide]), bag);
    assert_eq!((rig.x(2.0), rig.bag.number(301)), (2.0, 3.0));
}

fn tree_at(tree: State, [u, v]: [f32; 2], time: f32) -> f32 {
    let mut machine = lone(tree);
    machine.number("u", u);
    machine.number("v", v);
    Rig::new(machine).x(time)
}

#[test]
fn a_line_mixes_the_points_around_its_parameter() {
    let points = [(2.0, 30.0), (0.0, 0.0), (1.0, 10.0), (1.0, 20.0)];
    let tree = State::blend_1d("u", points.map(|(u, x)| (u, still(x))));
    let xs = [-1.0, 0.0, 0.5, 1.5, 2.0, 9.0].map(|u| tree_at(tree.clone(), [u, 0.0], 0.0));
    assert_eq!(xs, [0.0, 0.0, 5.0, 25.0, 30.0, 30.0]);
}

#[test]
fn exactly_on_equal_points_a_line_takes_the_first_except_at_its_top() {
    let points = [(0.0, 1.0), (0.0, 2.0), (1.0, 3.0), (1.0, 4.0), (2.0, 5.0), (2.0, 6.0)];
    let tree = State::blend_1d("u", points.map(|(u, x)| (u, still(x))));
    assert_eq!([0.0, 1.0, 2.0].map(|u| tree_at(tree.clone(), [u, 0.0], 0.0)), [1.0, 3.0, 6.0]);
}

#[test]
fn children_share_the_time_of_the_longest() {
    let short = Clip::new("short").with_track(Track::new("x", [(0.0, 0.0), (2.0, 2.0)]));
    let tree = State::blend_1d("u", [(0.0, short), (1.0, ramp(0.0))]);
    assert_eq!([1.0, 6.0, 9.0].map(|t| tree_at(tree.clone(), [0.5, 0.0], t)), [1.0, 4.0, 1.0]);
}

#[test]
fn a_plane_weighs_the_nearest_three_by_inverse_distance() {
    let points = [([4.0, 0.0], 28.0), ([0.0, 2.0], 14.0), ([-4.0, 0.0], 99.0), ([1.0, 0.0], 7.0)];
    let tree = State::blend_2d("u", "v", points.map(|(point, x)| (point, still(x))));
    assert_near(tree_at(tree.clone(), [0.0, 0.0], 0.0), 21.0 / 1.75);
    assert_eq!(tree_at(tree, [0.0, 2.0], 0.0), 14.0);
}
