//! Contributor tasks, run as `cargo xtask <task>`.

mod demo_texture;

use std::path::Path;

use clap::Parser;

/// Contributor tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Paint the demo pack's textures from its geometry.
    DemoTexture,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::DemoTexture => demo_texture::run(workspace_root()),
    }
}

fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}
