//! Running Cargo and other programs.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The folder and the name of each crate of the main workspace that is published, lowest first.
pub const PUBLISHED: [(&str, &str); 9] = [
    ("molang", "molang"),
    ("bedrock-json", "bedrock-json"),
    ("query-api", "bedrock-query-api"),
    ("bedrock-anim", "bedrock-anim"),
    ("controller", "bedrock-controller"),
    ("material", "bedrock-material"),
    (".", "blockrig"),
    ("preview", "blockrig-preview"),
    ("cli", "blockrig-cli"),
];

/// The Cargo that runs this task, in `folder`.
pub fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(folder);
    command
}

/// The `blockrig` program, built from the workspace at `root`.
pub fn program(root: &Path) -> Command {
    let mut command = cargo(root);
    command.args(["run", "--quiet", "--package", "blockrig-cli", "--"]);
    command
}

pub fn execute(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// What a program that succeeds writes to its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start `{program}`"))?;
    ensure!(output.status.success(), "`{program}` failed with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
