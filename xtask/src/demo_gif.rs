//! Draws the README's picture: the demo, going through its states.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

pub fn run(root: &Path) -> Result<()> {
    let status = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["run", "--quiet", "--package", "blockrig-cli", "--", "render"])
        .args(["--size", "320", "--output", "docs/triceratops.gif"])
        .current_dir(root)
        .status()?;
    ensure!(status.success(), "the program could not draw the demo");
    Ok(())
}
