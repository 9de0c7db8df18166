//! The values that properties take, and how each kind mixes.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use bedrock_anim::glam::{Quat, Vec2, Vec3, Vec4};

use super::slerp::{product, slerp};

/// The value of a property, or the payload of an event. Cloning one never allocates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// One number.
    Number(f32),
    /// Two numbers.
    Vector2(Vec2),
    /// Three numbers.
    Vector3(Vec3),
    /// Four numbers.
    Vector4(Vec4),
    /// Red, green, blue and alpha, never clamped.
    Color(Vec4),
    /// A rotation, of length 1.
    Quaternion(Quat),
    /// True or false.
    Boolean(bool),
    /// A value of the host's own type. It equals only its clones.
    Any(Arc<dyn Any + Send + Sync>),
}

/// How a channel's values mix: its adapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// [`Value::Number`].
    Number,
    /// [`Value::Vector2`], component by component.
    Vector2,
    /// [`Value::Vector3`], component by component.
    Vector3,
    /// [`Value::Vector4`], component by component.
    Vector4,
    /// [`Value::Color`], component by component.
    Color,
    /// [`Value::Quaternion`], along the shorter arc.
    Quaternion,
    /// [`Value::Boolean`], which switches at a weight of 1.
    Boolean,
    /// Any value, which switches at a weight of 1.
    Discrete,
}

impl Value {
    /// Wraps a value of the host's own type.
    pub fn any(value: impl Any + Send + Sync) -> Self {
        Self::Any(Arc::new(value))
    }

    /// What [`any`](Self::any) wrapped, if it is a `T`.
    pub fn downcast_ref<T: Any>(&self) -> Option<&T> {
        if let Self::Any(value) = self { value.downcast_ref() } else { None }
    }

    /// How it mixes, unless its track is [discrete](super::Track::discrete).
    pub fn kind(&self) -> Kind {
        match self {
            Self::Number(_) => Kind::Number,
            Self::Vector2(_) => Kind::Vector2,
            Self::Vector3(_) => Kind::Vector3,
            Self::Vector4(_) => Kind::Vector4,
            Self::Color(_) => Kind::Color,
            Self::Quaternion(_) => Kind::Quaternion,
            Self::Boolean(_) => Kind::Boolean,
            Self::Any(_) => Kind::Discrete,
        }
    }

    /// Its components, padded with zeros.
    pub(super) fn numbers(&self) -> Vec4 {
        match *self {
            Self::Number(x) => Vec4::new(x, 0.0, 0.0, 0.0),
            Self::Vector2(vector) => vector.extend(0.0).extend(0.0),
            Self::Vector3(vector) => vector.extend(0.0),
            Self::Vector4(vector) | Self::Color(vector) => vector,
            Self::Quaternion(rotation) => rotation.into(),
            Self::Boolean(_) | Self::Any(_) => Vec4::ZERO,
        }
    }
}

impl Kind {
    /// `a` at a `t` of 0, and `b` at 1. Values of another kind switch as discrete ones do.
    pub fn lerp(self, a: &Value, b: &Value, t: f32) -> Value {
        if !self.mixes(a, b) {
            return if t >= 1.0 { b } else { a }.clone();
        }
        self.value(&self.between(a.numbers(), b.numbers(), t).to_array())
    }

    /// `a`, with `weight` of `b` on top. Values of another kind switch as discrete ones do.
    pub fn add(self, a: &Value, b: &Value, weight: f32) -> Value {
        match a {
            _ if !self.mixes(a, b) => self.lerp(a, b, weight),
            Value::Quaternion(a) => product(*a, slerp(Vec4::W, b.numbers(), weight)).into(),
            _ => self.value(&(a.numbers() + b.numbers() * weight).to_array()),
        }
    }

    fn mixes(self, a: &Value, b: &Value) -> bool {
        self.width() > 0 && a.kind() == self && b.kind() == self
    }

    pub(super) fn between(self, a: Vec4, b: Vec4, t: f32) -> Vec4 {
        if self == Self::Quaternion { slerp(a, b, t) } else { a + (b - a) * t }
    }

    /// How many numbers a value has; 0 for the kinds that switch.
    pub(super) fn width(self) -> usize {
        match self {
            Self::Boolean | Self::Discrete => 0,
            Self::Number => 1,
            Self::Vector2 => 2,
            Self::Vector3 => 3,
            Self::Vector4 | Self::Color | Self::Quaternion => 4,
        }
    }

    /// Whether it mixes component by component.
    pub(super) fn is_linear(self) -> bool {
        self.width() > 0 && self != Self::Quaternion
    }

    /// The value at the start of `numbers`, for a kind that has a width.
    #[inline(always)]
    pub(super) fn value(self, numbers: &[f32]) -> Value {
        match self {
            Self::Vector2 => Value::Vector2(Vec2::from_slice(numbers)),
            Self::Vector3 => Value::Vector3(Vec3::from_slice(numbers)),
            Self::Vector4 => Value::Vector4(Vec4::from_slice(numbers)),
            Self::Color => Value::Color(Vec4::from_slice(numbers)),
            Self::Quaternion => Value::Quaternion(Quat::from_slice(numbers)),
            Self::Number | Self::Boolean | Self::Discrete => Value::Number(numbers[0]),
        }
    }

    /// The value that adds nothing, if there is one.
    pub(super) fn neutral(self) -> Option<Value> {
        let numbers = if self == Self::Quaternion { Vec4::W } else { Vec4::ZERO };
        (self.width() > 0).then(|| self.value(&numbers.to_array()))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => a == b,
            (Self::Any(a), Self::Any(b)) => Arc::ptr_eq(a, b),
            _ => self.kind() == other.kind() && self.numbers() == other.numbers(),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

macro_rules! values_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

values_from!(f32 => Number, Vec2 => Vector2, Vec3 => Vector3, Vec4 => Vector4, Quat => Quaternion, bool => Boolean);
