//! One entity's motion as it is stored.
//!
//! These lists of fields are a stored format, and only map to the columns that play. A change to a
//! stored name, type or position needs a new version of the snapshot.

use std::ops::RangeInclusive;

use molang::SavedState;
use molang::internal::stored::Exact;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::columns::Field;
use super::gait::Gait;
use super::path::Path;

/// The motion of one entity. The variables of its rule are kept by name.
///
/// Its `serde` form is a part of `blockrig`'s snapshots, and has no version of its own.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct SavedMotion {
    pub(super) is_given: bool,
    pub(super) has_started: bool,
    pub(super) has_view_constants: bool,
    pub(super) had_view_constants: bool,
    pub(super) path: SavedPath,
    pub(super) gait: SavedGait,
    pub(super) variables: Option<SavedState>,
}

// Each range holds all that playing can reach, and nothing whose arithmetic overflows.
const ANY: RangeInclusive<f64> = f64::MIN..=f64::MAX;
const ANGLE: RangeInclusive<f64> = -720.0..=720.0;
const MOVE: RangeInclusive<f64> = -1e18..=1e18;
const AMOUNT: RangeInclusive<f64> = 0.0..=1e30;
const PART_OF_TICK: RangeInclusive<f64> = -0.01..=0.9999;

/// Defines the stored form of a lane of some columns. Each line is `stored name = column`.
macro_rules! stored_lane {
    (
        struct $name:ident of $columns:ident {
            flags { $($flag:ident = $flag_column:ident,)* }
            numbers { $($number:ident: $kind:ty = $column:ident in $range:expr,)* }
            vectors { $($vector:ident: $part:ty = $axes:ident in $axis_range:expr,)* }
        }
    ) => {
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
        pub(super) struct $name {
            $($flag: bool,)*
            $($number: Exact<$kind>,)*
            $($vector: [Exact<$part>; 3],)*
        }

        impl $name {
            pub fn new<const N: usize>(from: &$columns<N>, lane: usize) -> Self {
                // With no `..`, a new column does not compile until it is stored.
                let $columns { $($flag_column,)* $($column,)* $($axes,)* } = from;
                Self {
                    $($flag: $flag_column.lane(lane),)*
                    $($number: Exact($column.lane(lane)),)*
                    $($vector: $axes.lane(lane).map(Exact),)*
                }
            }

            /// It fails with the name of a field that is out of range.
            pub fn columns(&self) -> Result<$columns<1>, &'static str> {
                let mut own = $columns::default();
                $(own.$flag_column.set_lane(0, self.$flag);)*
                $(
                    check(stringify!($number), &[self.$number], $range)?;
                    own.$column.set_lane(0, self.$number.0);
                )*
                $(
                    check(stringify!($vector), &self.$vector, $axis_range)?;
                    own.$axes.set_lane(0, self.$vector.map(|part| part.0));
                )*
                Ok(own)
            }
        }
    };
}

stored_lane! {
    struct SavedPath of Path {
        flags {
            is_off_ground = off_ground,
            is_in_water = in_water,
            is_teleporting = teleporting,
        }
        numbers {
            yaw: f32 = yaw in ANGLE,
            head_yaw: f32 = head_yaw in ANGLE,
            pitch: f32 = pitch in ANY,
            last_yaw: f32 = seen_yaw in ANGLE,
            last_head_yaw: f32 = seen_head_yaw in ANGLE,
            ticks: f64 = tick_count in AMOUNT,
            phase: f64 = phase in PART_OF_TICK,
            alpha: f32 = alpha in 0.0..=*PART_OF_TICK.end(),
        }
        vectors {
            position: f64 = position in ANY,
            last_position: f64 = seen_position in ANY,
            moved: f32 = moved in MOVE,
        }
    }
}

stored_lane! {
    struct SavedGait of Gait {
        flags {
            will_swing = to_swing,
            will_hurt = to_hurt,
            will_die = to_die,
            is_dead = dead,
            is_swinging = swinging,
        }
        numbers {
            swing_ticks: f32 = swing in AMOUNT,
            hurt_ticks: f32 = hurt_time in AMOUNT,
            death_ticks: f32 = death_ticks in AMOUNT,
            yaw: f32 = yaw in ANGLE,
            turned: f32 = turned in ANGLE,
            body_yaw: f32 = body in ANGLE,
            last_body_yaw: f32 = last_body in ANGLE,
            gaze_yaw: f32 = anchor in ANGLE,
            gaze_ticks: f32 = anchored_ticks in AMOUNT,
            speed: f32 = speed in AMOUNT,
            last_speed: f32 = last_speed in AMOUNT,
            last_cycle: f64 = last_cycle in AMOUNT,
            stride: f32 = stride in AMOUNT,
            last_walked: f64 = last_walked in AMOUNT,
            swim_ticks: f32 = swim in AMOUNT,
            last_swim_ticks: f32 = last_swim in AMOUNT,
        }
        vectors {
            moved: f32 = moved in MOVE,
        }
    }
}

fn check<T: Copy + Into<f64>>(
    field: &'static str,
    numbers: &[Exact<T>],
    range: RangeInclusive<f64>,
) -> Result<(), &'static str> {
    if numbers.iter().all(|number| range.contains(&number.0.into())) { Ok(()) } else { Err(field) }
}
