//! Which pack to load, and how.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use blockrig::anim::codes::UNKNOWN_NAME;
use blockrig::codes::BAD_ARGUMENT;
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
    /// Choose this subpack in every pack whose manifest lists it
    #[arg(long, value_name = "FOLDER")]
    subpack: Option<String>,
    /// Multiply the limits on the size of a pack, for one that is trusted and very large
    #[arg(long, value_name = "N")]
    scale_limits: Option<NonZeroUsize>,
    #[command(flatten)]
    pub namespaces: LanguageArgs,
}

#[derive(Debug, Args)]
pub struct SideArgs {
    /// Use the behaviour pack's entities, clips and controllers, and not the resource pack's
    #[arg(long)]
    server: bool,
}

impl SideArgs {
    pub fn choose(&self, pack: Pack) -> Result<Pack, Diagnostic> {
        if !self.server {
            return Ok(pack);
        }
        pack.server().cloned().ok_or_else(|| {
            Diagnostic::new(BAD_ARGUMENT, "--server needs a behaviour pack, and there is none")
                .with_hint("its manifest has a module of the type `data`")
        })
    }
}

impl PackArgs {
    pub fn new(pack: Option<PathBuf>, load: LoadArgs) -> Self {
        Self { pack, load }
    }

    pub fn is_demo(&self) -> bool {
        self.pack.is_none()
    }

    pub fn open(&self) -> Result<Pack, Diagnostic> {
        let (builder, mut packs) = self.load.with_bases()?;
        let pack = match &self.pack {
            Some(path) => builder.open(path)?,
            None => builder.load(demo::files()),
        };
        packs.push(pack.clone());
        let listed = packs.iter().flat_map(Pack::subpacks);
        match &self.load.subpack {
            Some(folder) if !listed.clone().any(|known| known.eq_ignore_ascii_case(folder)) => {
                Err(Diagnostic::not_found(UNKNOWN_NAME, "subpack", folder, listed))
            }
            _ => Ok(pack),
        }
    }
}

impl LoadArgs {
    /// A flag that is given, and means nothing without a pack.
    pub fn first_pack_flag(&self) -> Option<&'static str> {
        let base = (!self.bases.is_empty()).then_some("--base");
        base.or(self.subpack.as_ref().map(|_| "--subpack"))
            .or(self.scale_limits.map(|_| "--scale-limits"))
    }

    pub fn builder(&self) -> Result<PackBuilder, Diagnostic> {
        Ok(self.with_bases()?.0)
    }

    /// The builder, and the bases that it has been given.
    fn with_bases(&self) -> Result<(PackBuilder, Vec<Pack>), Diagnostic> {
        let mut plain = Pack::builder()
            .environment(self.namespaces.environment()?)
            .scale_limits(self.scale_limits.map_or(1, NonZeroUsize::get));
        if let Some(folder) = &self.subpack {
            plain = plain.subpack(folder);
        }
        let bases = self.bases.iter().map(|base| plain.clone().open(base));
        let bases = bases.collect::<Result<Vec<_>, _>>()?;
        Ok((bases.iter().fold(plain, PackBuilder::base), bases))
    }
}
