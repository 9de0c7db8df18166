//! Installs the peers, then runs the benchmarks in release mode.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::cargo::{cargo, execute, output};

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub fn run(root: &Path, arguments: &[OsString]) -> Result<()> {
    install_peers(&root.join("bench/peers"))?;
    execute(
        // `--pack` is relative to where the task was called.
        cargo(Path::new("."))
            .args(["run", "--release", "--package", "blockrig-bench", "--manifest-path"])
            .arg(root.join("Cargo.toml"))
            .arg("--")
            .args(arguments),
    )
}

fn install_peers(folder: &Path) -> Result<()> {
    let lock = fs::read(folder.join("package-lock.json")).context("cannot read the peers' lock")?;
    let installed = folder.join("node_modules/.installed-lock.json");
    if fs::read(&installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    // Standard output is kept for the results.
    eprint!("{}", output(Command::new(NPM).arg("ci").current_dir(folder))?);
    fs::write(&installed, lock).with_context(|| format!("cannot write {}", installed.display()))
}
