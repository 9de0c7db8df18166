//! Installs the peers, then runs the benchmarks in release mode.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub fn run(root: &Path, arguments: &[OsString]) -> Result<()> {
    install_peers(&root.join("bench/peers"))?;
    execute(
        Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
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
    execute(Command::new(NPM).arg("ci").current_dir(folder).stdout(io::stderr()))?;
    fs::write(&installed, lock).with_context(|| format!("cannot write {}", installed.display()))
}

fn execute(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot start `{program}`"))?;
    ensure!(status.success(), "`{program}` failed with {status}");
    Ok(())
}
