//! Which pack to load, and how.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use blockrig::{Diagnostic, Pack, PackBuilder, demo};
use clap::Args;

use super::molang::LanguageArgs;

#[derive(Debug, Args)]
pub struct PackArgs {
    /// The pack's folder or archive [default: the built-in demo]
    pack: Option<PathBuf>,
    #[command(flatten)]
    load: LoadArgs,
}

#[derive(Clone, Debug, Args)]
pub struct LoadArgs {
    /// Load a pack beneath it, and above the bases given earlier
    #[arg(long = "base", value_name = "PACK")]
    pub(super) bases: Vec<PathBuf>,
    /// Multiply the limits on the size of a pack, for one that is trusted and very large
    #[arg(long, value_name = "N")]
    scale_limits: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(super) namespaces: LanguageArgs,
}

impl PackArgs {
    pub fn new(pack: Option<PathBuf>, load: LoadArgs) -> Self {
        Self { pack, load }
    }

    pub fn is_demo(&self) -> bool {
        self.pack.is_none()
    }

    pub fn open(&self) -> Result<Pack, Diagnostic> {
        match &self.pack {
            Some(path) => self.load.builder()?.open(path),
            None => Ok(self.load.builder()?.load(demo::files())),
        }
    }
}

impl LoadArgs {
    /// A flag that is given, and means nothing without a pack.
    pub fn first_pack_flag(&self) -> Option<&'static str> {
        let base = (!self.bases.is_empty()).then_some("--base");
        base.or(self.scale_limits.map(|_| "--scale-limits"))
    }

    pub fn builder(&self) -> Result<PackBuilder, Diagnostic> {
        let plain = Pack::builder()
            .environment(self.namespaces.environment()?)
            .scale_limits(self.scale_limits.map_or(1, NonZeroUsize::get));
        self.bases
            .iter()
            .try_fold(plain.clone(), |builder, base| Ok(builder.base(&plain.clone().open(base)?)))
    }
}
