//! The keys of one channel.

use super::bezier::Handles;
use crate::easing::Easing;

/// The keys of one channel of one bone, by time. There is at least one.
#[derive(Clone, Debug)]
pub struct Track {
    pub(crate) keys: Box<[Key]>,
    /// One for each key, or none at all: few tracks have any, and keys stay small this way.
    key_easings: Box<[KeyEasing]>,
}

/// What bends the segments beside a key, beyond its [`Curve`].
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyEasing {
    /// The easing of the segment that arrives at the key.
    pub easing: Option<Easing>,
    pub argument: Option<f32>,
    pub handles: Option<Box<Handles>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    pub time: f32,
    pub arriving: [Component; 3],
    pub leaving: [Component; 3],
    pub is_split: bool,
    pub curve: Curve,
}

/// Which of a split key's two values is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    #[default]
    Arriving,
    Leaving,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Curve {
    #[default]
    Linear,
    Step,
    CatmullRom,
    Bezier,
}

/// A finite number, or the index of a clip's expression in the bits of a NaN. Packs hold hundreds of
/// thousands of keys, so this stays at four bytes. An expression's sign bit negates its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Component(u32);

impl Component {
    const EXPRESSION: u32 = 0x7f80_0000;
    const SIGN: u32 = 1 << 31;
    pub const MAX_EXPRESSIONS: usize = 1 << 23;

    pub fn number(number: f32) -> Self {
        // The sum turns -0 into 0, so that equal numbers have equal bits.
        Self((molang::internal::finite(number) + 0.0).to_bits())
    }

    pub fn expression(index: usize) -> Self {
        Self(Self::EXPRESSION | index as u32)
    }

    pub fn negated(self) -> Self {
        self.get().map_or(Self(self.0 ^ Self::SIGN), |number| Self::number(-number))
    }

    /// Whether it is Molang whose result is to be negated.
    #[inline]
    pub fn negates(self) -> bool {
        self.get().is_err() && self.0 & Self::SIGN != 0
    }

    /// The number, or else the expression's index.
    #[inline]
    pub fn get(self) -> Result<f32, usize> {
        match self.0 & Self::EXPRESSION {
            Self::EXPRESSION => Err((self.0 & !(Self::EXPRESSION | Self::SIGN)) as usize),
            _ => Ok(f32::from_bits(self.0)),
        }
    }
}

impl Key {
    pub fn new(time: f32, arriving: [Component; 3], leaving: [Component; 3], curve: Curve) -> Self {
        Self { time, arriving, leaving, is_split: arriving != leaving, curve }
    }

    #[inline]
    pub fn value(&self, side: Side) -> &[Component; 3] {
        if side == Side::Arriving { &self.arriving } else { &self.leaving }
    }
}

impl KeyEasing {
    fn has_parameters(&self) -> bool {
        self.argument.is_some() || self.handles.is_some()
    }
}

impl Track {
    /// `None` for no keys.
    pub(crate) fn new(mut keys: Vec<(Key, KeyEasing)>) -> Option<Self> {
        if !keys.is_sorted_by(|a, b| a.0.time <= b.0.time) {
            keys.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
        }
        let is_shaped = keys.iter().any(|(_, own)| own.easing.is_some() || own.has_parameters());
        (!keys.is_empty()).then(|| Self {
            keys: keys.iter().map(|&(key, _)| key).collect(),
            key_easings: if is_shaped {
                keys.into_iter().map(|(_, own)| own).collect()
            } else {
                [].into()
            },
        })
    }

    /// Drops `linear` easings from segments that are linear anyway, so that the track can be merged.
    pub(crate) fn without_unused_easings(mut self) -> Self {
        let is_idle = |(own, key): (&KeyEasing, &Key)| {
            key.curve == Curve::Linear
                && !own.has_parameters()
                && own.easing.as_ref().is_none_or(Easing::is_linear)
        };
        if self.key_easings.iter().zip(&self.keys).all(is_idle) {
            self.key_easings = [].into();
        }
        self
    }

    /// Mojang's format has no steps, so exporters repeat the held value as the next key's `pre`.
    pub(crate) fn with_steps_decoded(mut self) -> Self {
        for index in 1..self.keys.len() {
            if self.easing(index).is_none()
                && let [a, b] = &mut self.keys[index - 1..=index]
                && b.is_split
                && b.arriving == a.leaving
            {
                a.curve = Curve::Step;
                (b.arriving, b.is_split) = (b.leaving, false);
            }
        }
        self
    }

    /// The times of the keys, in seconds.
    pub fn times(&self) -> impl ExactSizeIterator<Item = f32> + DoubleEndedIterator + Clone {
        self.keys.iter().map(|key| key.time)
    }

    /// The value that its earliest key is reached with, unless that has Molang.
    #[doc(hidden)]
    pub fn first_value(&self) -> Option<[f32; 3]> {
        let [x, y, z] = self.keys[0].arriving.map(|component| component.get().ok());
        Some([x?, y?, z?])
    }

    /// The one value of a channel that does not depend on its keys' times.
    pub(crate) fn only_value(&self) -> Option<[Component; 3]> {
        let value = self.keys[0].arriving;
        let is_steady = |key: &Key| key.arriving == value && key.leaving == value;
        let may_move = || self.has_molang() || self.key_easings.iter().any(|s| s.handles.is_some());
        (self.keys.iter().all(is_steady) && (self.keys.len() == 1 || !may_move())).then_some(value)
    }

    /// Whether every segment is a polynomial in time.
    pub(crate) fn is_polynomial(&self) -> bool {
        self.key_easings.is_empty() && self.keys.iter().all(|key| key.curve != Curve::Bezier)
    }

    #[inline]
    pub(crate) fn easing(&self, key: usize) -> Option<&Easing> {
        self.key_easings.get(key)?.easing.as_ref()
    }

    pub(crate) fn easing_argument(&self, key: usize) -> Option<f32> {
        self.key_easings.get(key)?.argument
    }

    pub(crate) fn handles(&self, key: usize) -> &Handles {
        self.key_easings
            .get(key)
            .and_then(|own| own.handles.as_deref())
            .unwrap_or(&Handles::DEFAULT)
    }

    pub(crate) fn has_molang(&self) -> bool {
        self.keys
            .iter()
            .flat_map(|key| key.arriving.iter().chain(&key.leaving))
            .any(|c| c.get().is_err())
    }
}
