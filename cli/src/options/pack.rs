//! Which pack to load, and how.

use std::path::PathBuf;

use blockrig::{Diagnostic, Pack, demo};
use clap::Args;

use super::molang::NamespaceArgs;

#[derive(Debug, Args)]
pub struct PackArgs {
    /// The pack's folder [default: the built-in demo]
    pack: Option<PathBuf>,
    /// Load a pack beneath it, and above the bases given earlier
    #[arg(long = "base", value_name = "PACK")]
    bases: Vec<PathBuf>,
    #[command(flatten)]
    namespaces: NamespaceArgs,
}

impl PackArgs {
    pub fn is_demo(&self) -> bool {
        self.pack.is_none()
    }

    pub fn open(&self) -> Result<Pack, Diagnostic> {
        let plain = Pack::builder().environment(self.namespaces.environment()?);
        let mut builder = plain.clone();
        for base in &self.bases {
            builder = builder.base(&plain.clone().open(base)?);
        }
        match &self.pack {
            Some(path) => builder.open(path),
            None => Ok(builder.load(demo::files())),
        }
    }
}
