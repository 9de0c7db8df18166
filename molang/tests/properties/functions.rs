//! The walker's `math.` functions and built-in queries.

use molang::{Rules, Value};

use crate::walker::{Exit, Walker, equal};
use crate::world::{self, Val};

pub fn math(walker: &mut Walker, name: &str, arguments: &[f32]) -> Result<f32, Exit> {
    Ok(match (name, arguments) {
        ("pi", []) => std::f32::consts::PI,
        ("abs", [x]) => x.abs(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("trunc", [x]) => x.trunc(),
        ("round", [x]) => x.round(),
        ("sqrt", [x]) => x.sqrt(),
        ("sign", &[x]) if x < 0.0 => -1.0,
        ("sign", _) => 1.0,
        ("copy_sign", [a, b]) if b.is_nan() => a.abs(),
        ("copy_sign", &[a, b]) => a.copysign(b),
        ("min", &[a, b]) => min(a, b),
        ("max", &[a, b]) => max(a, b),
        ("clamp", &[x, low, high]) => clamp(x, low, high),
        ("mod", [_, 0.0]) => 0.0,
        ("mod", [a, b]) => a % b,
        ("lerp", [a, b, t]) => a + (b - a) * t,
        ("inverse_lerp", [a, b, x]) => (x - a) / (b - a),
        ("lerprotate", [a, b, t]) => a + wrap(b - a) * t,
        ("min_angle", &[x]) => wrap(x),
        ("hermite_blend", [t]) => 3.0 * (t * t) - 2.0 * (t * t * t),
        ("random", &[a, b]) => {
            let (low, high) = (min(a, b), max(a, b));
            clamp(low + walker.draw() * (high - low), low, high)
        }
        ("random_integer", &[a, b]) => {
            let (low, high) = (min(a, b), max(a, b));
            clamp((low + walker.draw() * (high + 1.0 - low)).floor(), low, high)
        }
        ("die_roll", &[count, a, b]) => dice(walker, count, "random", [a, b])?,
        ("die_roll_integer", &[count, a, b]) => {
            dice(walker, count, "random_integer", [a.floor(), b.floor()])?
        }
        ("blend", &[a, b]) => world::blend(a, b),
        _ => of_constants(name, arguments),
    })
}

/// `None` for a query that is the host's.
pub fn query(name: &str, arguments: &[Val], rules: Rules) -> Option<f32> {
    let is_near = |a: &Val, b: &Val| (a.to_number() - b.to_number()).abs() <= 1e-7;
    let length = |value: &Val| if let Value::Array(items) = value { items.len() } else { 1 };
    Some(match (name, arguments) {
        ("in_range", [Value::Number(x), Value::Number(low), Value::Number(high)]) => {
            (low <= x && x <= high).into()
        }
        ("all", [x, rest @ ..]) if !rest.is_empty() => {
            rest.iter().all(|other| equal(x, other, rules)).into()
        }
        ("any", [x, rest @ ..]) => rest.iter().any(|other| equal(x, other, rules)).into(),
        ("approx_eq", [x, rest @ ..]) => rest.iter().all(|other| is_near(x, other)).into(),
        ("count", _) => arguments.iter().map(length).sum::<usize>() as f32,
        ("in_range" | "all" | "any" | "approx_eq", _) => 0.0,
        _ => return None,
    })
}

/// The first wins between 0 and -0.
fn min(a: f32, b: f32) -> f32 {
    if a == b { a } else { a.min(b) }
}

fn max(a: f32, b: f32) -> f32 {
    if a == b { a } else { a.max(b) }
}

fn clamp(x: f32, low: f32, high: f32) -> f32 {
    match x {
        _ if x > high => high,
        _ if x > low => x,
        _ => low,
    }
}

fn wrap(degrees: f32) -> f32 {
    match degrees % 360.0 {
        rest @ 180.0.. => rest - 360.0,
        rest @ ..-180.0 => rest + 360.0,
        rest => rest + 0.0,
    }
}

fn dice(walker: &mut Walker, count: f32, draw: &str, bounds: [f32; 2]) -> Result<f32, Exit> {
    let rolls = if count < 2_147_483_648.0 { count as u32 } else { 0 };
    (0..rolls).try_fold(0.0, |sum, _| {
        walker.spend(1)?;
        Ok(sum + math(walker, draw, &bounds)?)
    })
}

/// The functions that are only approximated are asked of the crate. `cases/math.rs` checks them.
fn of_constants(name: &str, arguments: &[f32]) -> f32 {
    let literal = |x: &f32| format!("{x:e}").replace("inf", "1e39").replace("NaN", "math.sqrt(-1)");
    let arguments: Vec<_> = arguments.iter().map(literal).collect();
    let text = format!("v.result = math.{name}({});", arguments.join(", "));
    let (program, mut state) = molang::compile(&text).unwrap();
    program.eval(&mut state);
    state.get("v.result").unwrap().to_number()
}
