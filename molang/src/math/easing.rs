//! The 30 curves of `math.ease_*`, as the game computes them.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Easing(Direction, Family);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Power(u8),
    Circ,
    Expo,
    Back,
    Bounce,
    Sine,
    Elastic,
}

const DIRECTIONS: [(&str, Direction); 3] = [
    ("ease_in_out_", Direction::InOut),
    ("ease_in_", Direction::In),
    ("ease_out_", Direction::Out),
];

const FAMILIES: [(&str, Family); 10] = [
    ("quad", Family::Power(2)),
    ("cubic", Family::Power(3)),
    ("quart", Family::Power(4)),
    ("quint", Family::Power(5)),
    ("circ", Family::Circ),
    ("expo", Family::Expo),
    ("back", Family::Back),
    ("bounce", Family::Bounce),
    ("sine", Family::Sine),
    ("elastic", Family::Elastic),
];

impl Easing {
    pub fn named(name: &str) -> Option<Self> {
        let (rest, direction) = DIRECTIONS
            .iter()
            .find_map(|&(prefix, direction)| Some((name.strip_prefix(prefix)?, direction)))?;
        FAMILIES.iter().find(|(name, _)| *name == rest).map(|&(_, family)| Self(direction, family))
    }

    pub fn names() -> impl Iterator<Item = String> {
        DIRECTIONS
            .iter()
            .flat_map(|(prefix, _)| FAMILIES.map(|(family, _)| [prefix, family].concat()))
    }

    /// The progress at `t`, which is not clamped.
    pub fn at(self, t: f32) -> f32 {
        use Direction::{In, InOut, Out};
        match self {
            Self(Out, Family::Sine) => stepped_sin(t * FRAC_PI_2),
            Self(InOut, Family::Sine) => (1.0 - stepped_cos(t * PI)) / 2.0,
            Self(Out, Family::Bounce) => bounce_out(t),
            Self(_, Family::Elastic) if t == 0.0 || t == 1.0 => t.abs(),
            Self(Out, Family::Elastic) => 1.0 + wobble(t, -10.0),
            Self(InOut, Family::Elastic) if t < 0.5 => -wobble(2.0 * t - 1.0, 10.0) / 2.0,
            Self(InOut, Family::Elastic) => 1.0 + wobble(2.0 * t - 1.0, -10.0) / 2.0,
            Self(In, _) => self.rise(t),
            Self(Out, _) => 1.0 - self.rise(1.0 - t),
            Self(InOut, _) if t < 0.5 => self.rise(2.0 * t) / 2.0,
            Self(InOut, _) => 1.0 - self.rise(2.0 - 2.0 * t) / 2.0,
        }
    }

    /// The family's `ease_in` curve.
    fn rise(self, t: f32) -> f32 {
        match self.1 {
            Family::Power(power) => (1..power).fold(t, |product, _| product * t),
            Family::Circ => 1.0 - (1.0 - t * t).sqrt(),
            Family::Expo => libm::exp2f(10.0 * (t - 1.0)),
            Family::Back => {
                let overshoot = 1.70158 * if self.0 == Direction::InOut { 1.525 } else { 1.0 };
                t * t * ((overshoot + 1.0) * t - overshoot)
            }
            Family::Bounce => 1.0 - bounce_out(1.0 - t),
            Family::Sine => 1.0 - stepped_cos(t * FRAC_PI_2),
            Family::Elastic => -wobble(t - 1.0, 10.0),
        }
    }
}

fn bounce_out(t: f32) -> f32 {
    let (centre, floor) = match t {
        _ if t < 1.0 / 2.75 => (0.0, 0.0),
        _ if t < 2.0 / 2.75 => (1.5 / 2.75, 0.75),
        _ if t < 2.5 / 2.75 => (2.25 / 2.75, 0.9375),
        _ => (2.625 / 2.75, 0.984375),
    };
    7.5625 * (t - centre) * (t - centre) + floor
}

fn wobble(x: f32, growth: f32) -> f32 {
    libm::exp2f(growth * x) * stepped_sin((x - 0.075) * TAU / 0.3)
}

/// The game looks these sines up in a table of 65,536 steps, which shows in the fourth decimal.
const STEPS_PER_RADIAN: f32 = 10430.378;

fn stepped_sin(radians: f32) -> f32 {
    table_entry(radians * STEPS_PER_RADIAN)
}

fn stepped_cos(radians: f32) -> f32 {
    table_entry(radians * STEPS_PER_RADIAN + 16384.0)
}

fn table_entry(step: f32) -> f32 {
    libm::sinf((step as i32 & 0xffff) as f32 / STEPS_PER_RADIAN)
}
