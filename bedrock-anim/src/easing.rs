//! The easings of GeckoLib and AzureLib. They are not the curves of Molang's `math.ease_*`.

use std::f32::consts::{FRAC_PI_2, PI};
use std::fmt;
use std::sync::Arc;

use bedrock_json::{NameMap, quoted};

use crate::losses::Losses;

/// How a value moves from one key to the next. It is cheap to clone.
#[derive(Clone, Default)]
pub struct Easing(pub(crate) Kind);

/// Takes the progress from 0 to 1, and the key's first `easingArgs` number.
type Function = dyn Fn(f32, Option<f32>) -> f32 + Send + Sync;

#[derive(Clone, Default)]
pub(crate) enum Kind {
    #[default]
    Linear,
    Step,
    CatmullRom,
    Curve(Direction, Family),
    Custom(Arc<(Box<str>, Box<Function>)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Family {
    Sine,
    Circ,
    Expo,
    Quad,
    Cubic,
    Quart,
    Quint,
    Back,
    Elastic,
    Bounce,
}

impl Easing {
    /// A straight line.
    pub const LINEAR: Self = Self(Kind::Linear);

    /// Whether it is the same built-in easing, or a clone of the same custom one.
    #[doc(hidden)]
    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Kind::Curve(a, b), Kind::Curve(c, d)) => (a, b) == (c, d),
            (Kind::Custom(own), Kind::Custom(other)) => Arc::ptr_eq(own, other),
            (own, other) => std::mem::discriminant(own) == std::mem::discriminant(other),
        }
    }

    /// A built-in easing, by a name in any case: `linear`, `none`, `step`, `catmullrom`, or
    /// `easeIn`, `easeOut` or `easeInOut` with `Sine`, `Circ`, `Expo`, `Quad`, `Cubic`, `Quart`,
    /// `Quint`, `Back`, `Elastic` or `Bounce`.
    pub fn named(name: &str) -> Option<Self> {
        use Family::*;
        const DIRECTIONS: [(&str, Direction); 3] = [
            ("easeinout", Direction::InOut),
            ("easein", Direction::In),
            ("easeout", Direction::Out),
        ];
        const FAMILIES: [(&str, Family); 10] = [
            ("sine", Sine),
            ("circ", Circ),
            ("expo", Expo),
            ("quad", Quad),
            ("cubic", Cubic),
            ("quart", Quart),
            ("quint", Quint),
            ("back", Back),
            ("elastic", Elastic),
            ("bounce", Bounce),
        ];
        Some(Self(match &*name.to_ascii_lowercase() {
            "linear" | "none" => Kind::Linear,
            "step" => Kind::Step,
            "catmullrom" => Kind::CatmullRom,
            name => {
                let (rest, direction) = DIRECTIONS.iter().find_map(|&(prefix, direction)| {
                    Some((name.strip_prefix(prefix)?, direction))
                })?;
                Kind::Curve(direction, FAMILIES.iter().find(|(family, _)| *family == rest)?.1)
            }
        }))
    }

    pub(crate) fn is_linear(&self) -> bool {
        matches!(self.0, Kind::Linear)
    }

    /// How far the value has come at `progress`, from 0 to 1. `argument` is a key's first
    /// `easingArgs` number. The spline needs neighbouring keys, so here it is linear.
    pub fn at(&self, progress: f32, argument: Option<f32>) -> f32 {
        let u = progress;
        molang::internal::finite(match self.0 {
            Kind::Linear | Kind::CatmullRom => u,
            Kind::Step => {
                let steps = argument.map_or(2.0, f32::trunc).max(2.0);
                (u * steps).floor() / steps
            }
            Kind::Curve(Direction::In, family) => family.rise(u, argument),
            Kind::Curve(Direction::Out, family) => 1.0 - family.rise(1.0 - u, argument),
            Kind::Curve(Direction::InOut, family) if u < 0.5 => {
                family.rise(2.0 * u, argument) / 2.0
            }
            Kind::Curve(Direction::InOut, family) => {
                1.0 - family.rise(2.0 - 2.0 * u, argument) / 2.0
            }
            Kind::Custom(ref custom) => custom.1(u, argument),
        })
    }
}

impl Family {
    fn rise(self, u: f32, argument: Option<f32>) -> f32 {
        match self {
            Self::Sine => 1.0 - libm::cosf(u * FRAC_PI_2),
            Self::Circ => 1.0 - (1.0 - u * u).sqrt(),
            Self::Expo => libm::exp2f(10.0 * (u - 1.0)),
            Self::Quad => u * u,
            Self::Cubic => u * u * u,
            Self::Quart => u * u * u * u,
            Self::Quint => u * u * u * u * u,
            Self::Back => {
                let overshoot = 1.70158 * argument.unwrap_or(1.0);
                u * u * ((overshoot + 1.0) * u - overshoot)
            }
            Self::Elastic => {
                let fading = libm::cosf(u * FRAC_PI_2);
                1.0 - fading * fading * fading * libm::cosf(u * argument.unwrap_or(1.0) * PI)
            }
            Self::Bounce => {
                let n = argument.unwrap_or(0.5);
                let arcs = [
                    (121.0 / 16.0, 0.0, 1.0),
                    (121.0 / 4.0, 6.0, n),
                    (121.0, 9.0, n * n),
                    (484.0, 10.5, n * n * n),
                ];
                let arc = |(steepness, centre, height): (f32, f32, f32)| {
                    let offset = u - centre / 11.0;
                    steepness * height * offset * offset + (1.0 - height)
                };
                arcs.into_iter().map(arc).fold(f32::INFINITY, f32::min)
            }
        }
    }
}

impl fmt::Display for Easing {
    /// Its name.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Linear => f.write_str("linear"),
            Kind::Step => f.write_str("step"),
            Kind::CatmullRom => f.write_str("catmullrom"),
            Kind::Curve(direction, family) => write!(f, "ease{direction:?}{family:?}"),
            Kind::Custom(custom) => f.write_str(&custom.0),
        }
    }
}

impl fmt::Debug for Easing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Easing({self})")
    }
}

/// The easings that can be named: the built-in ones, and the host's own.
#[derive(Clone, Debug, Default)]
pub struct Easings(NameMap<Easing>);

impl Easings {
    /// The built-in ones alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an easing, or replaces the one of that name. `curve` takes the progress from 0 to 1 and
    /// the key's first `easingArgs` number, and must be pure.
    pub fn register(
        &mut self,
        name: &str,
        curve: impl Fn(f32, Option<f32>) -> f32 + Send + Sync + 'static,
    ) -> Easing {
        let easing = Easing(Kind::Custom(Arc::new((name.into(), Box::new(curve)))));
        self.0.insert(name, easing.clone());
        easing
    }

    /// The easing of a name, in any case.
    pub fn get(&self, name: &str) -> Option<Easing> {
        self.0.get(name).cloned().or_else(|| Easing::named(name))
    }
}

/// An easing by name. It is a part of the snapshot's stored format.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct SavedEasing {
    name: Box<str>,
    /// The host may have registered one of its own under the same name.
    is_built_in: bool,
    /// The host's curve cannot be stored, but serves within one process.
    #[cfg_attr(feature = "serde", serde(skip))]
    original: Option<Easing>,
}

impl SavedEasing {
    /// It keeps the easing too, for as long as it stays in memory.
    pub fn new(easing: &Easing) -> Self {
        let is_built_in = !matches!(easing.0, Kind::Custom(_));
        Self { name: easing.to_string().into(), is_built_in, original: Some(easing.clone()) }
    }

    /// The easing, if it is still known.
    pub fn find(&self, known: &Easings) -> Option<Easing> {
        self.original.clone().or_else(|| match self.is_built_in {
            true => Easing::named(&self.name),
            false => known.0.get(&self.name).cloned(),
        })
    }

    /// The easing, or else a linear one and a loss.
    pub fn restore(&self, known: &Easings, losses: &mut Losses) -> Easing {
        self.find(known).unwrap_or_else(|| {
            losses.lose(|| format!("there is no easing {}, so it is linear", quoted(&self.name)));
            Easing::LINEAR
        })
    }
}
