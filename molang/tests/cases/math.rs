//! The approximated functions, against `f64`.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use molang::internal::{sin_cos_columns, wrap};

use crate::number;

/// `text` as a function of `v.x`.
fn function(text: &str) -> impl FnMut(f32) -> f32 + use<> {
    let (program, mut state) = molang::compile(text).unwrap();
    let x = state.slot("v.x").unwrap();
    move |value| {
        state.write(x, value).unwrap();
        program.eval(&mut state).to_number()
    }
}

/// Angles of every size, and the neighbours of quarter turns both small and large.
fn angles() -> impl Iterator<Item = f32> {
    let every_size = (0..f32::MAX.to_bits()).step_by(50_021).map(f32::from_bits);
    let quarters = (1..100_000).step_by(97).map(|quarter| (quarter as f32 * 90.0).to_bits());
    let neighbours = quarters.flat_map(|bits| bits - 8..bits + 8).map(f32::from_bits);
    let near_peak = (0..4000).map(|step| f32::from_bits(90_f32.to_bits() - 2000 + step));
    every_size.chain(neighbours).chain(near_peak).flat_map(|x| [x, -x])
}

#[test]
fn sine_and_cosine_are_close_bounded_and_never_minus_zero() {
    let (mut sin, mut cos) = (function("math.sin(v.x)"), function("math.cos(v.x)"));
    for x in angles() {
        let (true_sin, true_cos) = (f64::from(x) % 360.0).to_radians().sin_cos();
        let [_, ([own_sin], [own_cos]), _] = sin_cos_columns(&[[0.0], [x], [1e6]]);
        for (got, expected) in [(own_sin, true_sin), (own_cos, true_cos)] {
            assert!((f64::from(got) - expected).abs() <= 2e-7, "{x}: {got} for {expected}");
        }
        for (got, expected) in [(sin(x), true_sin), (cos(x), true_cos)] {
            assert!((f64::from(got) - expected).abs() <= 1e-6, "{x}: {got} for {expected}");
            assert!(got.abs() <= 1.0 && got.to_bits() != (-0_f32).to_bits(), "{x}: {got}");
        }
    }
}

#[test]
fn sine_and_cosine_are_exact_at_quarter_turns() {
    let (mut sin, mut cos) = (function("math.sin(v.x)"), function("math.cos(v.x)"));
    for quarter in (-720..720_i64).chain((-370_000..370_000).step_by(101)).chain([1 << 40]) {
        let expected = |shift: i64| [0.0, 1.0, 0.0, -1.0][(quarter + shift).rem_euclid(4) as usize];
        let x = quarter as f32 * 90.0;
        assert_eq!([sin(x), cos(x)], [expected(0), expected(1)], "{x}");
        assert_eq!(sin_cos_columns(&[[x]; 3])[0], ([expected(0)], [expected(1)]), "{x}");
    }
}

#[test]
fn wrapping_is_exact() {
    for x in angles() {
        let rest = f64::from(wrap(x));
        assert!(
            (-180.0..180.0).contains(&rest) && (f64::from(x) % 360.0 - rest) % 360.0 == 0.0,
            "{x}"
        );
    }
}

#[test]
fn the_sign_of_nan_cannot_be_seen() {
    for nan in ["math.sqrt(-1)", "-math.sqrt(-1)", "1e39 * 0", "math.ln(-1)"] {
        assert_eq!(number(&format!("math.copy_sign(2, {nan}) * math.sign({nan})")), 2.0, "{nan}");
    }
}

fn assert_close(text: &str, tolerance: f64, reference: impl Fn(f64) -> f64) {
    let mut got = function(text);
    for x in (-16..=80).map(|step| step as f32 / 64.0) {
        let expected = Some(reference(x.into())).filter(|y| y.is_finite()).unwrap_or(0.0);
        let error = (f64::from(got(x)) - expected).abs() / expected.abs().max(1.0);
        assert!(error <= tolerance, "{text} at {x}: {} for {expected}", got(x));
    }
}

#[test]
fn exponentials_and_inverses_are_close() {
    assert_close("math.exp(v.x)", 1e-6, f64::exp);
    assert_close("math.ln(v.x)", 1e-6, f64::ln);
    assert_close("math.pow(v.x, 2.5)", 1e-6, |x| x.powf(2.5));
    assert_close("math.asin(v.x)", 1e-6, |x| x.asin().to_degrees());
    assert_close("math.acos(v.x)", 1e-6, |x| x.acos().to_degrees());
    assert_close("math.atan(v.x)", 1e-6, |x| x.atan().to_degrees());
    assert_close("math.atan2(v.x, -1)", 1e-6, |x| x.atan2(-1.0).to_degrees());
}

fn ease_in(family: &str, overshoot: f64, t: f64) -> f64 {
    match family {
        "quad" => t.powi(2),
        "cubic" => t.powi(3),
        "quart" => t.powi(4),
        "quint" => t.powi(5),
        "circ" => 1.0 - (1.0 - t * t).sqrt(),
        "expo" => (10.0 * (t - 1.0)).exp2(),
        "back" => t * t * ((overshoot + 1.0) * t - overshoot),
        "sine" => 1.0 - (t * FRAC_PI_2).cos(),
        _ => {
            let arcs =
                [(1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375), (9.0, 2.625, 0.984375)];
            let (_, centre, floor) = arcs.into_iter().find(|arc| 1.0 - t < arc.0 / 2.75).unwrap();
            1.0 - (7.5625 * (1.0 - t - centre / 2.75).powi(2) + floor)
        }
    }
}

#[test]
fn easings_follow_their_curves() {
    for family in ["quad", "cubic", "quart", "quint", "circ", "expo", "back", "bounce", "sine"] {
        // The game's stepped sine is up to 1e-4 off.
        let tolerance = if family == "sine" { 1e-4 } else { 1e-6 };
        let text = |direction| format!("math.ease_{direction}_{family}(0, 1, v.x)");
        let (single, double) =
            (|t| ease_in(family, 1.70158, t), |t| ease_in(family, 1.70158 * 1.525, t));
        assert_close(&text("in"), tolerance, single);
        assert_close(&text("out"), tolerance, |t| 1.0 - single(1.0 - t));
        assert_close(&text("in_out"), tolerance, |t| {
            if t < 0.5 { double(2.0 * t) / 2.0 } else { 1.0 - double(2.0 - 2.0 * t) / 2.0 }
        });
    }
    assert_close("math.ease_in_out_sine(2, 6, v.x)", 2e-4, |t| 4.0 - 2.0 * (t * PI).cos());
}

#[test]
fn elastic_easings_follow_their_curves() {
    let wobble = |x: f64, growth: f64| (growth * x).exp2() * ((x - 0.075) * TAU / 0.3).sin();
    let check = |direction: &str, curve: &dyn Fn(f64) -> f64| {
        // Outside [0, 1] the error of the stepped sine is magnified up to sixfold.
        let text = format!("math.ease_{direction}_elastic(0, 1, v.x)");
        assert_close(&text, 6e-4, |t| if t == 0.0 || t == 1.0 { t } else { curve(t) });
    };
    check("in", &|t| -wobble(t - 1.0, 10.0));
    check("out", &|t| 1.0 + wobble(t, -10.0));
    check("in_out", &|t| match 2.0 * t - 1.0 {
        u @ ..0.0 => -wobble(u, 10.0) / 2.0,
        u => 1.0 + wobble(u, -10.0) / 2.0,
    });
}
