//! Contributor tasks, run as `cargo xtask <task>`.

mod bench;
mod codes;
mod demo_gif;
mod demo_texture;

use std::ffi::OsString;
use std::path::Path;

use clap::Parser;

/// Contributor tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time blockrig beside its peers from npm.
    #[command(disable_help_flag = true)]
    Bench {
        /// The benchmark's own options, which `--help` lists.
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Write the table of diagnostic codes in the docs.
    Codes {
        /// Only fail if the table is stale.
        #[arg(long)]
        check: bool,
    },
    /// Draw the README's picture of the demo.
    DemoGif,
    /// Paint the demo pack's textures from its geometry.
    DemoTexture,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench { arguments } => bench::run(workspace_root(), &arguments),
        Task::Codes { check } => codes::run(
            workspace_root(),
            if check { codes::Stale::Fail } else { codes::Stale::Rewrite },
        ),
        Task::DemoGif => demo_gif::run(workspace_root()),
        Task::DemoTexture => demo_texture::run(workspace_root()),
    }
}

fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}
