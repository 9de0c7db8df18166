//! The keys of one property.

use bedrock_anim::glam::Vec4;
use bedrock_json::{Diagnostic, quoted};
use molang::time::Seconds;

use super::{Kind, Value, codes};

/// The keys of one property. Outside them it holds the end value. It is checked when its machine is
/// built.
#[derive(Clone, Debug)]
#[must_use]
pub struct Track {
    pub(super) path: Box<str>,
    pub(super) kind: Kind,
    pub(super) times: Box<[f32]>,
    pub(super) values: Box<[Value]>,
    interpolation: Interpolation,
}

#[derive(Clone, Debug)]
enum Interpolation {
    Linear,
    Step,
    /// The tangents into and out of each key.
    Hermite(Box<[[Value; 2]]>),
    Cubic,
}

impl Track {
    /// Linear between `(time, value)` keys, whose times must increase. The values decide its [`Kind`].
    pub fn new<V: Into<Value>>(
        path: &str,
        keys: impl IntoIterator<Item = (impl Into<Seconds>, V)>,
    ) -> Self {
        let (times, values): (Vec<_>, Vec<Value>) =
            keys.into_iter().map(|(time, value)| (time.into().as_f32(), value.into())).unzip();
        Self {
            path: path.into(),
            kind: values.first().map_or(Kind::Discrete, Value::kind),
            times: times.into(),
            values: values.into(),
            interpolation: Interpolation::Linear,
        }
    }

    /// Holds each key until the next. It still mixes in a fade.
    pub fn step(self) -> Self {
        Self { interpolation: Interpolation::Step, ..self }
    }

    /// A curve with an `(in, out)` tangent for each key, per second. For numbers, vectors and colours.
    pub fn hermite<V: Into<Value>>(self, tangents: impl IntoIterator<Item = (V, V)>) -> Self {
        let tangents = tangents.into_iter().map(|(into, out)| [into.into(), out.into()]);
        Self { interpolation: Interpolation::Hermite(tangents.collect()), ..self }
    }

    /// A smooth curve through the keys. For numbers, vectors and colours.
    pub fn cubic(self) -> Self {
        Self { interpolation: Interpolation::Cubic, ..self }
    }

    /// Never mixes, even in a fade, and binds to a property of any kind.
    pub fn discrete(self) -> Self {
        Self { kind: Kind::Discrete, ..self }
    }

    pub(super) fn check(&self, clip: &str) -> Result<(), Diagnostic> {
        self.problem().map_or(Ok(()), |problem| {
            let message =
                format!("track {} of clip {} {problem}", quoted(&self.path), quoted(clip));
            Err(Diagnostic::new(codes::BAD_PROPERTY_CLIP, message))
        })
    }

    fn problem(&self) -> Option<&'static str> {
        let (is_curved, tangents) = match &self.interpolation {
            Interpolation::Hermite(tangents) => (true, Some(tangents)),
            other => (matches!(other, Interpolation::Cubic), None),
        };
        let all = || self.values.iter().chain(tangents.into_iter().flatten().flatten());
        Some(if self.times.is_empty() {
            "has no keys"
        } else if !self.times.iter().all(|time| time.is_finite()) {
            "has a time that is not finite"
        } else if !self.times.is_sorted_by(|a, b| a < b) {
            "has times that do not increase"
        } else if is_curved && !self.kind.is_linear() {
            "is curved, but is not of numbers, vectors or colours"
        } else if tangents.is_some_and(|tangents| tangents.len() != self.times.len()) {
            "needs one pair of tangents for each key"
        } else if self.kind != Kind::Discrete && all().any(|value| value.kind() != self.kind) {
            "has values of two kinds"
        } else if self.kind != Kind::Discrete && !all().all(|value| value.numbers().is_finite()) {
            "has a value that is not finite"
        } else {
            return None;
        })
    }

    /// Whether it is numeric and linear, so that adding a key on its curve would not change it.
    pub(super) fn is_plain(&self) -> bool {
        self.kind.width() > 0 && matches!(self.interpolation, Interpolation::Linear)
    }

    /// Writes its numbers at a time to the start of `out`.
    pub(super) fn sample(&self, time: f32, out: &mut [f32]) {
        let (key, progress) = locate(&self.times, time);
        let numbers = match (&self.interpolation, progress) {
            (Interpolation::Step, _) | (_, None) => self.key(key),
            (Interpolation::Linear, Some(t)) => {
                self.kind.between(self.key(key), self.key(key + 1), t)
            }
            (Interpolation::Hermite(tangents), Some(t)) => {
                self.curve(key, tangents[key][1].numbers(), tangents[key + 1][0].numbers(), t)
            }
            (Interpolation::Cubic, Some(t)) => {
                self.curve(key, self.tangent(key), self.tangent(key + 1), t)
            }
        };
        out.iter_mut().zip(numbers.to_array()).take(self.kind.width()).for_each(|(to, x)| *to = x);
    }

    fn key(&self, key: usize) -> Vec4 {
        self.values[key].numbers()
    }

    fn span(&self, key: usize) -> f32 {
        self.times[key + 1] - self.times[key]
    }

    fn curve(&self, key: usize, leaving: Vec4, arriving: Vec4, t: f32) -> Vec4 {
        let (from, to, rest) = (self.key(key), self.key(key + 1), 1.0 - t);
        let bend = (leaving * rest - arriving * t) * (t * rest * self.span(key));
        from + (to - from) * (t * t * (3.0 - 2.0 * t)) + bend
    }

    /// The tangent of the parabola through a key and its neighbours. At either end it is the slope.
    fn tangent(&self, key: usize) -> Vec4 {
        let slope = |key| (self.key(key + 1) - self.key(key)) / self.span(key);
        if key == 0 || key + 1 == self.times.len() {
            return slope(key.saturating_sub(1));
        }
        let (before, after) = (self.span(key - 1), self.span(key));
        (slope(key - 1) * after + slope(key) * before) / (before + after)
    }
}

/// Finds the last of some sorted keys that is at or before `at`, or else the first. If `at` lies
/// strictly between two keys, it also gives the fraction of the way to the next.
#[inline]
pub(super) fn locate(keys: &[f32], at: f32) -> (usize, Option<f32>) {
    let key = keys.partition_point(|&key| key <= at).saturating_sub(1);
    let progress = match keys[key..] {
        // The difference of two `f32`s may not fit in one.
        [from, to, ..] if from < at => {
            Some(((f64::from(at) - f64::from(from)) / (f64::from(to) - f64::from(from))) as f32)
        }
        _ => None,
    };
    (key, progress)
}
