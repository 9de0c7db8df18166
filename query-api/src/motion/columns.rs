//! State with a value for each lane, whose fields are listed only once.

/// Defines a struct of columns and sets of lanes, with `Default` and `copy_lane`.
macro_rules! lane_state {
    (
        $(#[$doc:meta])*
        struct $name:ident {
            $($(#[$field_doc:meta])* $field:ident: $kind:ty,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub(super) struct $name<const N: usize> {
            $($(#[$field_doc])* pub $field: $kind,)*
        }

        impl<const N: usize> Default for $name<N> {
            fn default() -> Self {
                Self { $($field: super::columns::Field::EMPTY,)* }
            }
        }

        impl<const N: usize> $name<N> {
            /// Both lanes must exist.
            pub fn copy_lane<const M: usize>(&mut self, lane: usize, from: &$name<M>, from_lane: usize) {
                use super::columns::Field;
                $(self.$field.set_lane(lane, from.$field.lane(from_lane));)*
            }
        }
    };
}
pub(super) use lane_state;

use molang::Lanes;

/// Something with a value for each lane.
pub(super) trait Field {
    type Value;
    const EMPTY: Self;

    fn lane(&self, lane: usize) -> Self::Value;
    fn set_lane(&mut self, lane: usize, value: Self::Value);
}

impl Field for Lanes {
    type Value = bool;
    const EMPTY: Self = Self::NONE;

    fn lane(&self, lane: usize) -> bool {
        self.contains(lane)
    }

    fn set_lane(&mut self, lane: usize, value: bool) {
        self.set(lane, value);
    }
}

macro_rules! number_fields {
    ($($number:ty),*) => {$(
        impl<const N: usize> Field for [$number; N] {
            type Value = $number;
            const EMPTY: Self = [0.0; N];

            fn lane(&self, lane: usize) -> $number {
                self[lane]
            }

            fn set_lane(&mut self, lane: usize, value: $number) {
                self[lane] = value;
            }
        }

        /// A column for each axis.
        impl<const N: usize> Field for [[$number; N]; 3] {
            type Value = [$number; 3];
            const EMPTY: Self = [[0.0; N]; 3];

            #[inline]
            fn lane(&self, lane: usize) -> [$number; 3] {
                self.each_ref().map(|axis| axis[lane])
            }

            #[inline]
            fn set_lane(&mut self, lane: usize, value: [$number; 3]) {
                self.iter_mut().zip(value).for_each(|(axis, value)| axis[lane] = value);
            }
        }
    )*};
}
number_fields!(f32, f64);
