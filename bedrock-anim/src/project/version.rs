//! What depends on the version of Blockbench that saved a project.

use bedrock_json::{Diagnostic, Node};

use super::fields::field;

/// A project's `format_version`, as its major and minor number.
#[derive(Clone, Copy)]
pub(super) struct Version(u32, u32);

impl Version {
    /// The field of `meta` that holds the version. The earliest projects call it `format`.
    pub fn field(meta: Node<'_>) -> Option<Node<'_>> {
        field(meta, "format_version").or_else(|| field(meta, "format"))
    }

    pub fn read(meta: Node<'_>) -> Result<Self, Diagnostic> {
        let version = Self::field(meta).map_or_else(|| meta.require("format_version"), Ok)?;
        let mut parts = version.str()?.split('.').map(|part| part.trim().parse().ok());
        let major = parts.next().flatten();
        let major = major.ok_or_else(|| version.expected("a version, such as \"5.0\""))?;
        Ok(Self(major, parts.next().flatten().unwrap_or(0)))
    }

    /// Whether a group's rotation about Z is saved with the opposite sign.
    pub fn negates_group_z(self) -> bool {
        self.is_before(3, 2)
    }

    /// Whether `"shade": false` is how a cube with box UV is mirrored.
    pub fn mirrors_by_shade(self) -> bool {
        self.is_before(4, 5)
    }

    /// Whether keys have the signs of an animation file, and not those of the scene.
    pub fn has_file_signs(self) -> bool {
        self.is_before(5, 0)
    }

    /// Whether a `relative_path` starts at the project's file, and so has one `../` too many.
    pub fn links_from_its_own_file(self) -> bool {
        self.is_before(4, 10)
    }

    fn is_before(self, major: u32, minor: u32) -> bool {
        (self.0, self.1) < (major, minor)
    }
}
