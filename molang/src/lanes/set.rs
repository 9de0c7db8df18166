//! Which entities of a batch a step applies to.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

/// Some of the entities of a batch, by their lanes. A lane past 63 is in no set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lanes(u64);

/// Testing against a table vectorises on every instruction set, which a variable shift does not.
const BIT: [u32; 32] = {
    let mut bits = [0; 32];
    let mut lane = 0;
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

impl Lanes {
    /// No lane.
    pub const NONE: Self = Self(0);

    /// The first `count` lanes.
    #[inline(always)]
    pub const fn first(count: usize) -> Self {
        Self(if count >= 64 { u64::MAX } else { (1 << count) - 1 })
    }

    /// One lane alone.
    #[inline(always)]
    pub const fn only(lane: usize) -> Self {
        Self(if lane < 64 { 1 << lane } else { 0 })
    }

    /// Those of the first `N` lanes that pass `test`.
    #[doc(hidden)]
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "counted loops vectorise")]
    pub fn matching<const N: usize>(test: impl Fn(usize) -> bool) -> Self {
        const { assert!(N >= 1 && N <= 64, "a batch is 1 to 64 lanes wide") };
        // Given the bits as constants, the compiler sets them one at a time.
        let bit = if N < 8 { &BIT } else { std::hint::black_box(&BIT) };
        let (mut low, mut high) = (0, 0);
        for lane in 0..N.min(32) {
            low |= bit[lane] & u32::from(test(lane)).wrapping_neg();
        }
        for lane in 32..N {
            high |= bit[lane - 32] & u32::from(test(lane)).wrapping_neg();
        }
        Self(u64::from(low) | u64::from(high) << 32)
    }

    /// Sets these lanes of `column` to `value(lane)`, which is worked out for every lane.
    #[doc(hidden)]
    #[inline(always)]
    pub fn assign<T: Copy, const N: usize>(self, column: &mut [T; N], value: impl Fn(usize) -> T) {
        if N > 1 && self == Self::first(N) {
            // Not reading the old values saves waiting for them, in a crowd that fits in no cache.
            for (lane, own) in column.iter_mut().enumerate() {
                *own = value(lane);
            }
            return;
        }
        let (low, high) = (self.0 as u32, (self.0 >> 32) as u32);
        // If it saw where the old values come from, the compiler would use masked stores, which are
        // slow on AMD's processors.
        let mut merged = if N < 8 { *column } else { *std::hint::black_box(&*column) };
        for lane in 0..N.min(32) {
            let (new, old) = (value(lane), merged[lane]);
            merged[lane] = if low & BIT[lane] != 0 { new } else { old };
        }
        for lane in 32..N {
            let (new, old) = (value(lane), merged[lane]);
            merged[lane] = if high & BIT[lane - 32] != 0 { new } else { old };
        }
        *column = merged;
    }

    /// Whether `lane` is in the set.
    #[inline(always)]
    pub const fn contains(self, lane: usize) -> bool {
        self.0 & Self::only(lane).0 != 0
    }

    /// Puts `lane` in the set, or takes it out.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, present: bool) {
        *self = if present { *self | Self::only(lane) } else { *self - Self::only(lane) };
    }

    /// Whether the set has no lane.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set has a lane.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// How many lanes the set has.
    #[inline(always)]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The lanes, lowest first.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let lane = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lane
        })
    }
}

impl FromIterator<usize> for Lanes {
    fn from_iter<I: IntoIterator<Item = usize>>(lanes: I) -> Self {
        lanes.into_iter().map(Self::only).fold(Self::NONE, BitOr::bitor)
    }
}

macro_rules! set_operator {
    ($op:ident $method:ident, $assign:ident $assign_method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl $op for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, Self($b): Self) -> Self {
                let Self($a) = self;
                Self($bits)
            }
        }

        impl $assign for Lanes {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

set_operator!(BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
set_operator!(BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
set_operator!(Sub sub, SubAssign sub_assign, |a, b| a & !b);
