//! Checks that the program, the previews, the plugin, the npm package, the benchmarks and the examples
//! use only the public API.
//!
//! The compiler decides, on a copy of the sources. In that copy each `#[doc(hidden)]` item is
//! deprecated, so every use of one is a warning, whatever its kind. Deprecation does not apply to a
//! re-export, so a hidden `pub use` is made private, and the `internal` modules are renamed.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::Value as Json;

use crate::cargo::{cargo, output};

/// The sources of the crates that may share hidden items with one another.
const LIBRARIES: [&str; 7] = [
    "molang/src",
    "bedrock-json/src",
    "query-api/src",
    "bedrock-anim/src",
    "controller/src",
    "material/src",
    "src",
];
const DEPRECATED: &str = r#"deprecated = "it is hidden from the public API""#;

/// One of the repository's three workspaces.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Workspace {
    Main,
    BevyPlugin,
    Web,
}

pub fn run(root: &Path, workspace: Workspace) -> Result<()> {
    let copy = root.join("target/public-api");
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    let mut git = Command::new("git");
    git.args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).current_dir(root);
    let files = output(&mut git)?;
    let files = files.split_terminator('\0').filter(|file| root.join(file).exists());
    copy_sources(root, files, &copy)?;

    let (folder, targets): (_, &[&str]) = match workspace {
        // The libraries' tests may use hidden items, so tests are left out.
        Workspace::Main => (".", &["--workspace", "--lib", "--bins", "--examples", "--bench", "*"]),
        Workspace::BevyPlugin => ("bevy-plugin", &["--all-targets"]),
        Workspace::Web => ("web/blockrig/rust", &["--all-targets"]),
    };
    let mut check = cargo(&copy.join(folder));
    check.arg("check").args(targets).arg("--all-features");
    if std::env::var_os("CARGO_TARGET_DIR").is_none() {
        // The dependencies have been checked there already.
        check.arg("--target-dir").arg(root.join(folder).join("target"));
    }
    let uses = hidden_uses(&mut check)?;
    ensure!(uses.is_empty(), "only the library crates may use hidden items:\n\n{}", uses.concat());
    Ok(())
}

/// Copies the files, changed as the module's comment describes. Line numbers stay the same.
fn copy_sources<'a>(from: &Path, files: impl Iterator<Item = &'a str>, to: &Path) -> Result<()> {
    let hidden = r"#\[doc\(hidden\)\]((?:\s|#\[.*\]|//.*)*)";
    let hidden_use = Regex::new(&format!("{hidden}pub use "))?;
    let hidden_module = Regex::new(&format!(r"{hidden}pub mod (?<name>\w+)"))?;
    let hidden_item = Regex::new(r"doc\(hidden\)")?;
    let internal = Regex::new(r"\binternal\b")?;
    let version = Regex::new(r#"(?m)^(version = "[^"]+)""#)?;

    for file in files {
        let mut path = file.to_owned();
        let mut bytes = fs::read(from.join(file)).with_context(|| format!("cannot read {file}"))?;
        if file.ends_with("Cargo.toml") {
            // Another version keeps the copy's build results apart from the original's.
            let text = String::from_utf8(bytes)?;
            bytes = version.replace_all(&text, r#"$1+public""#).into_owned().into();
        } else if file.ends_with(".rs") {
            let mut text = String::from_utf8(bytes)?;
            let library = LIBRARIES.into_iter().find(|folder| Path::new(file).starts_with(folder));
            for module in hidden_module.captures_iter(&text) {
                let is_shared = library.is_some() && &module["name"] == "internal";
                ensure!(is_shared, "{file}: only a library's `internal` may be hidden");
            }
            text = hidden_use.replace_all(&text, "${1}pub(crate) use ").into_owned();
            text = hidden_item.replace_all(&text, DEPRECATED).into_owned();
            if let Some(folder) = library {
                text = internal.replace_all(&text, "for_libraries_only").into_owned();
                path = internal.replace_all(file, "for_libraries_only").into_owned();
                if file == format!("{folder}/lib.rs") {
                    text.insert_str(0, "#![allow(deprecated)] ");
                }
            }
            bytes = text.into();
        }
        let path = to.join(path);
        fs::create_dir_all(path.parent().context("a file is in a folder")?)?;
        fs::write(path, bytes)?;
    }
    Ok(())
}

/// Runs `cargo check` on the copy, and gives the compiler's message for each use of a hidden item.
fn hidden_uses(check: &mut Command) -> Result<Vec<String>> {
    check.args(["--quiet", "--keep-going", "--message-format", "json"]);
    let output = check.output().context("cannot start Cargo")?;
    let mut uses = Vec::new();
    for line in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Json>() {
        let message = &line?["message"];
        let text = message["rendered"].as_str().unwrap_or_default().to_owned();
        let is_use = message["level"] == "error" || message["code"]["code"] == "deprecated";
        if is_use && !uses.contains(&text) {
            uses.push(text);
        }
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success() || !uses.is_empty(), "Cargo failed:\n{errors}");
    Ok(uses)
}

#[cfg(test)]
mod tests;
