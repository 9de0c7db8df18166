//! Runs the whole-system benchmarks in release mode.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use crate::cargo::{cargo, execute};

pub fn run(root: &Path, arguments: &[OsString]) -> Result<()> {
    execute(
        // `--pack` is relative to where the task was called.
        cargo(Path::new("."))
            .args(["run", "--release", "--package", "blockrig-bench", "--manifest-path"])
            .arg(root.join("Cargo.toml"))
            .arg("--")
            .args(arguments),
    )
}
