//! The keys of one channel.

/// The keys of one channel of one bone, by time. There is at least one.
#[derive(Clone, Debug)]
pub struct Track {
    pub(crate) keys: Box<[Key]>,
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
}

/// A finite number, or the index of a clip's snippet in the bits of a NaN. Packs hold hundreds of
/// thousands of keys, so this stays at four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Component(u32);

impl Component {
    const SNIPPET: u32 = 0x7f80_0000;
    pub const MAX_SNIPPETS: usize = 1 << 23;

    pub fn number(number: f32) -> Self {
        // The sum turns -0 into 0, so that equal numbers have equal bits.
        Self((molang::math::finite(number) + 0.0).to_bits())
    }

    pub fn snippet(index: usize) -> Self {
        Self(Self::SNIPPET | index as u32)
    }

    /// The number, or else the snippet's index.
    #[inline]
    pub fn get(self) -> Result<f32, usize> {
        match self.0 & Self::SNIPPET {
            Self::SNIPPET => Err((self.0 & !Self::SNIPPET) as usize),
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

impl Track {
    /// `None` for no keys.
    pub(crate) fn new(mut keys: Vec<Key>) -> Option<Self> {
        if !keys.is_sorted_by(|a, b| a.time <= b.time) {
            keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        (!keys.is_empty()).then(|| Self { keys: keys.into() })
    }

    /// Mojang's format has no steps, so exporters repeat the held value as the next key's `pre`.
    pub(crate) fn with_steps_decoded(mut self) -> Self {
        for index in 1..self.keys.len() {
            if let [a, b] = &mut self.keys[index - 1..=index]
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

    /// The one value of a channel that does not depend on its keys' times.
    pub(crate) fn only_value(&self) -> Option<[Component; 3]> {
        let value = self.keys[0].arriving;
        let is_steady = |key: &Key| key.arriving == value && key.leaving == value;
        (self.keys.iter().all(is_steady) && (self.keys.len() == 1 || !self.has_molang()))
            .then_some(value)
    }

    pub(crate) fn has_molang(&self) -> bool {
        self.keys
            .iter()
            .flat_map(|key| key.arriving.iter().chain(&key.leaving))
            .any(|c| c.get().is_err())
    }
}
