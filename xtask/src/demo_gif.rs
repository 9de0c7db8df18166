//! Draws the README's picture: the demo, going through its states.

use std::path::Path;

use anyhow::Result;

use crate::cargo::{execute, program};

pub fn run(root: &Path) -> Result<()> {
    execute(program(root).args(["render", "--size", "320", "--output", "docs/triceratops.gif"]))
}
