//! The engine version, which selects among the game's grammars.

use std::fmt;
use std::str::FromStr;

/// A Minecraft version such as `1.21.0`. A host takes it from a pack's `min_engine_version`.
///
/// | Below | Behaviour |
/// |---|---|
/// | 1.17.40 | Strings, resources, assignments and loops compile as arithmetic operands |
/// | 1.18.10 | `a ? b : c ? d : e` groups to the left |
/// | 1.18.20 | `\|\|` is tighter than `&&`, and each comparison has a level of its own |
/// | 1.19.60 | A divisor that is not a constant loses its sign |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EngineVersion([u32; 3]);

impl EngineVersion {
    /// Later than every release. This is the default.
    pub const NEWEST: Self = Self([u32::MAX; 3]);

    /// The version `major.minor.patch`.
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self([major, minor, patch])
    }

    /// The first version whose Molang has the number that the game's packets give it. Numbers above
    /// those of the table's last change are [`NEWEST`](Self::NEWEST).
    pub const fn from_molang_version(number: i32) -> Self {
        match number {
            ..=1 => Self::new(1, 17, 0),
            2 => Self::new(1, 17, 30),
            3 | 4 => Self::new(1, 17, 40),
            5 => Self::new(1, 18, 10),
            6 => Self::new(1, 18, 20),
            7 => Self::new(1, 19, 60),
            _ => Self::NEWEST,
        }
    }

    pub(crate) fn checks_operands(self) -> bool {
        self >= Self::new(1, 17, 40)
    }

    pub(crate) fn nests_conditionals_rightwards(self) -> bool {
        self >= Self::new(1, 18, 10)
    }

    pub(crate) fn has_c_precedence(self) -> bool {
        self >= Self::new(1, 18, 20)
    }

    pub(crate) fn keeps_divisor_sign(self) -> bool {
        self >= Self::new(1, 19, 60)
    }
}

impl Default for EngineVersion {
    fn default() -> Self {
        Self::NEWEST
    }
}

impl FromStr for EngineVersion {
    type Err = ParseVersionError;

    /// Missing parts are 0. Parts after the third (a build number) and a suffix are ignored.
    ///
    /// ```
    /// use molang::EngineVersion;
    ///
    /// assert_eq!("1.21.110-beta.2".parse(), Ok(EngineVersion::new(1, 21, 110)));
    /// assert!("-1".parse::<EngineVersion>().is_err());
    /// ```
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut parts = [0; 3];
        let numbers = text.trim().split(['-', '+']).next().unwrap_or_default();
        for (index, part) in numbers.split('.').enumerate() {
            let number = part.parse().map_err(|_| ParseVersionError)?;
            if let Some(part) = parts.get_mut(index) {
                *part = number;
            }
        }
        Ok(Self(parts))
    }
}

impl fmt::Display for EngineVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NEWEST => f.write_str("newest"),
            Self([major, minor, patch]) => write!(f, "{major}.{minor}.{patch}"),
        }
    }
}

/// The text is not a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseVersionError;

impl fmt::Display for ParseVersionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a version is numbers joined by dots, such as 1.21.0")
    }
}

impl std::error::Error for ParseVersionError {}
