//! The names under `math.`.

use super::easing::Easing;
use crate::dialect::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    Pi,
    E,
    ToDegrees,
    ToRadians,
    Abs,
    Floor,
    Ceil,
    Trunc,
    Round,
    Sign,
    Sqrt,
    Sin,
    Cos,
    MinAngle,
    HermiteBlend,
    CopySign,
    Min,
    Max,
    Mod,
    Pow,
    Random,
    RandomInteger,
    Clamp,
    Lerp,
    InverseLerp,
    LerpRotate,
    DieRoll,
    DieRollInteger,
    Formula(Formula),
}

/// A function with no instruction of its own, which is worked out one lane at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Formula {
    Exp,
    Ln,
    Asin,
    Acos,
    Atan,
    Atan2,
    Ease(Easing),
}

macro_rules! names {
    ($($name:literal => $function:expr,)*) => {
        impl Function {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some($function),)*
                    _ => Easing::named(name).map(|easing| Self::Formula(Formula::Ease(easing))),
                }
            }

            pub fn names() -> impl Iterator<Item = String> {
                [$($name),*].into_iter().map(String::from).chain(Easing::names())
            }
        }
    };
}

names! {
    "abs" => Self::Abs,
    "acos" => Self::Formula(Formula::Acos),
    "asin" => Self::Formula(Formula::Asin),
    "atan" => Self::Formula(Formula::Atan),
    "atan2" => Self::Formula(Formula::Atan2),
    "ceil" => Self::Ceil,
    "clamp" => Self::Clamp,
    "copy_sign" => Self::CopySign,
    "cos" => Self::Cos,
    "die_roll" => Self::DieRoll,
    "die_roll_integer" => Self::DieRollInteger,
    "exp" => Self::Formula(Formula::Exp),
    "floor" => Self::Floor,
    "hermite_blend" => Self::HermiteBlend,
    "inverse_lerp" => Self::InverseLerp,
    "lerp" => Self::Lerp,
    "lerprotate" => Self::LerpRotate,
    "ln" => Self::Formula(Formula::Ln),
    "max" => Self::Max,
    "min" => Self::Min,
    "min_angle" => Self::MinAngle,
    "mod" => Self::Mod,
    "pi" => Self::Pi,
    "pow" => Self::Pow,
    "random" => Self::Random,
    "random_integer" => Self::RandomInteger,
    "round" => Self::Round,
    "sign" => Self::Sign,
    "sin" => Self::Sin,
    "sqrt" => Self::Sqrt,
    "trunc" => Self::Trunc,
}

/// The names that mods have added, each with the dialect that has it, or `None` for all of theirs.
const ADDED_BY_MODS: [(&str, Function, Option<Dialect>); 9] = [
    ("r2d", Function::ToDegrees, None),
    ("d2r", Function::ToRadians, None),
    ("to_deg", Function::ToDegrees, Some(Dialect::GeckoLib)),
    ("to_rad", Function::ToRadians, Some(Dialect::GeckoLib)),
    ("e", Function::E, Some(Dialect::YesSteveModel)),
    ("randomi", Function::RandomInteger, Some(Dialect::YesSteveModel)),
    ("roll", Function::DieRoll, Some(Dialect::YesSteveModel)),
    ("rolli", Function::DieRollInteger, Some(Dialect::YesSteveModel)),
    ("hermite", Function::HermiteBlend, Some(Dialect::YesSteveModel)),
];

impl Function {
    /// The functions that a dialect has beside the game's, with their names.
    pub fn added_by(dialect: Dialect) -> impl Iterator<Item = (&'static str, Self)> {
        let has = move |owner: Option<Dialect>| {
            owner.map_or(dialect != Dialect::Bedrock, |owner| owner == dialect)
        };
        ADDED_BY_MODS
            .into_iter()
            .filter_map(move |(name, own, owner)| has(owner).then_some((name, own)))
    }

    /// The function of this name in the game, or else in `dialect`.
    pub fn in_dialect(name: &str, dialect: Dialect) -> Option<Self> {
        Self::named(name)
            .or_else(|| Self::added_by(dialect).find_map(|(own, it)| (own == name).then_some(it)))
    }

    pub fn is_random(self) -> bool {
        matches!(self, Self::Random | Self::RandomInteger | Self::DieRoll | Self::DieRollInteger)
    }

    pub fn arity(self) -> usize {
        use Function::*;
        match self {
            Pi | E => 0,
            Abs | Floor | Ceil | Trunc | Round | Sign | Sqrt | Sin | Cos | MinAngle
            | HermiteBlend | ToDegrees | ToRadians => 1,
            CopySign | Min | Max | Mod | Pow | Random | RandomInteger => 2,
            Clamp | Lerp | InverseLerp | LerpRotate | DieRoll | DieRollInteger => 3,
            Formula(self::Formula::Ease(_)) => 3,
            Formula(self::Formula::Atan2) => 2,
            Formula(_) => 1,
        }
    }
}

impl Formula {
    /// Arguments beyond the function's own are ignored.
    pub fn apply(self, a: f32, b: f32, c: f32) -> f32 {
        const DEGREES_PER_RADIAN: f32 = 57.295_78;
        // Rounding can push a sine or cosine a little past 1.
        let within_unit = |x: f32| if x.abs() <= 1.0005 { x.clamp(-1.0, 1.0) } else { f32::NAN };
        match self {
            Self::Exp => libm::expf(a),
            Self::Ln => libm::logf(a),
            Self::Asin => libm::asinf(within_unit(a)) * DEGREES_PER_RADIAN,
            Self::Acos => libm::acosf(within_unit(a)) * DEGREES_PER_RADIAN,
            Self::Atan => libm::atanf(a) * DEGREES_PER_RADIAN,
            Self::Atan2 => libm::atan2f(a, b) * DEGREES_PER_RADIAN,
            Self::Ease(easing) => a + (b - a) * easing.at(c),
        }
    }
}
