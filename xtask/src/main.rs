//! Contributor tasks, run as `cargo xtask <task>`.

mod bench;
mod cargo;
mod codes;
mod cycles;
mod demo_gif;
mod demo_texture;
mod package;
mod public_api;
mod wasm;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Parser;

/// Contributor tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time whole workloads, most of them beside peers from npm.
    #[command(disable_help_flag = true)]
    Bench {
        /// The benchmark's own options, which `--help` lists.
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Write the table of diagnostic codes in the docs.
    Codes,
    /// Fail if any modules import one another.
    Cycles,
    /// Draw the README's picture of the demo.
    DemoGif,
    /// Paint the demo pack's textures from its geometry.
    DemoTexture,
    /// Package every published crate, then install the program from the packages and run it.
    Package,
    /// Fail if anything but the library crates uses a hidden item.
    PublicApi {
        #[arg(value_enum, default_value = "main")]
        workspace: public_api::Workspace,
    },
    /// Build the libraries for wasm32-unknown-unknown, without default features.
    Wasm {
        /// A compiler that has that target, if the usual one lacks it.
        #[arg(long, value_name = "PATH")]
        rustc: Option<PathBuf>,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench { arguments } => bench::run(workspace_root(), &arguments),
        Task::Codes => codes::run(workspace_root()),
        Task::Cycles => cycles::run(workspace_root()),
        Task::Package => package::run(workspace_root()),
        Task::PublicApi { workspace } => public_api::run(workspace_root(), workspace),
        Task::Wasm { rustc } => wasm::run(workspace_root(), rustc.as_deref()),
        Task::DemoGif => demo_gif::run(workspace_root()),
        Task::DemoTexture => demo_texture::run(workspace_root()),
    }
}

fn workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}
