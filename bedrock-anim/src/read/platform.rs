//! What a file was made for, and the Molang that this gives it.

use bedrock_json::Node;
use molang::{Dialect, Environment};

/// The top-level keys that mark a file as GeckoLib's or AzureLib's.
const GECKOLIB_MARKS: [&str; 2] = ["geckolib_format_version", "azurelib_format_version"];

/// What a file was made for, as far as the files around it tell. It chooses the [`Dialect`], unless the
/// environment has the game's [`Rules`](molang::Rules) or a dialect of the host's choice.
///
/// ```
/// use bedrock_anim::{Loader, Platform, Source};
///
/// let file = Source::new("bat.json", r#"{"animations": {"flap": {"blend_weight": "2 ^ 3"}}}"#);
/// assert_eq!(Loader::new().clips(&file).len(), 0);
/// assert_eq!(Loader::new().with_platform(Platform::GeckoLib).clips(&file).len(), 1);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// The game: the file is in a pack that has a `manifest.json`.
    Bedrock,
    /// Any mod. A file has Cobblemon's dialect, or GeckoLib's if its own keys say so.
    #[default]
    Mod,
    /// GeckoLib or AzureLib, whose timelines are free text.
    GeckoLib,
    /// Yes Steve Model, whose timelines are Molang whatever a file's keys say.
    YesSteveModel,
}

impl Platform {
    /// Whether the top-level keys of a file say that it is GeckoLib's or AzureLib's.
    #[doc(hidden)]
    pub fn is_marked(root: Node<'_>) -> bool {
        GECKOLIB_MARKS.iter().any(|mark| root.get(mark).is_some())
    }

    /// That of a file here which says that it is GeckoLib's.
    pub(crate) fn of_marked_file(self) -> Self {
        if self == Self::Mod { Self::GeckoLib } else { self }
    }

    pub(super) fn dialect(self, environment: &Environment) -> Dialect {
        let of_host = environment.dialect();
        match self {
            _ if of_host != Dialect::Bedrock || environment.rules().is_bedrock() => of_host,
            Self::Bedrock => Dialect::Bedrock,
            Self::Mod => Dialect::Cobblemon,
            Self::GeckoLib => Dialect::GeckoLib,
            Self::YesSteveModel => Dialect::YesSteveModel,
        }
    }
}
