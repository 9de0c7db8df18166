//! Packages the crates, and uses the packages as someone outside the repository would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::cargo::{PUBLISHED, cargo, execute, output};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PLUGIN: &str = "bevy_blockrig";
/// The most bytes in one package, compressed. The sources fit, and a stray picture or fixture does not.
const MAX_BYTES: u64 = 256 << 10;

pub fn run(root: &Path) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let target = root.join("target/packaged");
    let package = |folder: &Path| {
        let mut command = cargo(folder);
        command.args(["package", "--allow-dirty", "--no-verify", "--target-dir"]).arg(&target);
        command
    };
    let names = PUBLISHED.map(|(_, name)| name);
    execute(package(root).args(names.iter().flat_map(|name| ["--package", name])))?;

    // No registry has these versions yet, so the unpacked packages are patched in for them.
    let mut patches = Vec::new();
    for name in names {
        let folder = unpack(name, &target, scratch.path())?;
        patches.extend(["--config".into(), format!("patch.crates-io.{name}.path={folder:?}")]);
    }
    execute(package(&root.join("bevy-plugin")).arg("--exclude-lockfile"))?;
    unpack(PLUGIN, &target, scratch.path())?;

    let program = scratch.path().join(format!("blockrig-cli-{VERSION}"));
    let mut install = cargo(scratch.path());
    install.args(["install", "--debug", "--root", ".", "--path"]).arg(program);
    execute(install.arg("--target-dir").arg(&target).args(&patches))?;
    let mut play = Command::new(scratch.path().join("bin/blockrig"));
    let played = output(play.arg("play").current_dir(scratch.path()))?;
    ensure!(played.contains("walk"), "the installed program did not play the demo:\n{played}");
    Ok(())
}

/// Gives the package's folder, after checking its size, its documents and its licences.
fn unpack(name: &str, target: &Path, scratch: &Path) -> Result<PathBuf> {
    let archive = target.join(format!("package/{name}-{VERSION}.crate"));
    let bytes = fs::metadata(&archive)?.len();
    println!("{name:20}{:4} KB", bytes >> 10);
    ensure!(bytes <= MAX_BYTES, "{name} is bulky: see its `include` list");

    execute(Command::new("tar").arg("-xzf").arg(archive).current_dir(scratch))?;
    let folder = scratch.join(format!("{name}-{VERSION}"));
    // The facade carries the one changelog of all the crates.
    let changelog = (name == "blockrig").then_some("CHANGELOG.md");
    for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"].into_iter().chain(changelog) {
        let text = fs::read_to_string(folder.join(file)).unwrap_or_default();
        ensure!(text.lines().count() > 1, "{name} lacks its {file}");
    }
    Ok(folder)
}
