//! The skeleton workload on `three`.

use anyhow::Result;
use blockrig_bench::skeleton::{DT, INSTANCES, Matrix, Skeleton, WEIGHT, start_time};
use serde_json::json;

use crate::peers::Peers;

/// The pass of [`Peers::time`] that updates every instance once.
pub const PASS: &str = "pose";

/// Makes [`INSTANCES`] of a skeleton, ready for [`PASS`]. It gives the matrices of each, one update
/// of [`DT`] after its [`start_time`].
pub fn load(skeleton: &Skeleton, peers: &Peers) -> Result<Vec<Vec<Matrix>>> {
    let starts: Vec<_> = (0..INSTANCES).map(start_time).collect();
    peers.ask(
        "skeleton",
        json!({"skeleton": skeleton, "weight": WEIGHT, "starts": starts, "dt": DT}),
    )
}
