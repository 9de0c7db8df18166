//! Builds the libraries for the browser.

use std::path::Path;

use anyhow::{Context, Result};

use crate::cargo::{PUBLISHED, cargo, execute};

const TARGET: &str = "wasm32-unknown-unknown";

pub fn run(root: &Path, rustc: Option<&Path>) -> Result<()> {
    let mut build = cargo(root);
    build.args(["build", "--locked", "--lib", "--no-default-features", "--target", TARGET]);
    build.args(["--profile", "unoptimised"]);
    if let Some(rustc) = rustc {
        // Apart, so that the two compilers do not rebuild each other's macros.
        build.env("RUSTC", rustc).args(["--target-dir", "target/wasm"]);
    }
    for (_, name) in PUBLISHED.iter().filter(|&&(folder, _)| folder != "cli") {
        build.args(["--package", name]);
    }
    execute(&mut build)
        .with_context(|| format!("this needs `rustup target add {TARGET}`, or another `--rustc`"))
}
