//! Several entities side by side: sets of lanes, and columns with one number a lane.
//!
//! Code that is generic over a width `N` serves one entity (`N = 1`) and a batch alike. The loops
//! here have no branches, so that the compiler turns them into vector instructions.

mod column;
mod level;
mod prefetch;
mod set;

pub(crate) use column::any_lane;
pub use column::{Columns, column};
pub use level::{Level, simd_levels, vectorised};
pub use prefetch::prefetch;
pub use set::Lanes;

use crate::{Error, ErrorKind};

/// Fails unless a batch of this width has the lane.
#[inline(always)]
pub fn check_lane(lane: usize, width: usize) -> Result<(), Error> {
    if lane < width { Ok(()) } else { Err(no_such_lane(lane, width)) }
}

#[cold]
fn no_such_lane(lane: usize, width: usize) -> Error {
    let message = format!("there is no lane {lane} in a batch of width {width}");
    Error::unplaced(ErrorKind::NoSuchLane, message)
}
