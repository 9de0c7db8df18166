//! References to files, and where those files lie.

use bedrock_json::{Diagnostic, quoted};

use super::codes;

/// `namespace:file`, which stands for one file in each folder.
#[derive(Clone, Copy, Debug)]
pub(super) struct FileName<'a> {
    pub namespace: &'a str,
    pub file: &'a str,
}

impl<'a> FileName<'a> {
    /// `home` is the namespace of a text that names none.
    pub fn parse(text: &'a str, home: &'a str) -> Result<Self, Diagnostic> {
        let (namespace, file) = text.split_once(':').unwrap_or((home, text));
        // A host may read paths straight from a disk, so none may leave its folder.
        let is_name =
            |part: &str| !["", ".", ".."].contains(&part) && !part.contains(['/', '\\', ':']);
        if is_name(namespace) && file.split('/').all(is_name) {
            return Ok(Self { namespace, file });
        }
        let message = format!("{} is not the name of a file", quoted(text));
        Err(Diagnostic::new(codes::BAD_REFERENCE, message)
            .with_hint("write `namespace:file`; a definition may leave out its own namespace"))
    }

    pub fn definition(self) -> String {
        self.path("", "json")
    }

    pub fn point(self) -> String {
        format!("data/{}/attachment_point/{}.json", self.namespace, self.file)
    }

    pub fn clips(self) -> String {
        self.path("animations/", "animation.json")
    }

    pub fn geometry(self) -> String {
        self.path("geo/", "geo.json")
    }

    pub fn texture(self) -> String {
        self.path("textures/", "png")
    }

    pub fn project(self) -> String {
        self.path("bbmodel/", "bbmodel")
    }

    /// Where the file lies that `includes` calls `namespace:animations/file.animation.json`.
    pub fn included(self) -> Option<String> {
        let (folder, _) = self.file.split_once('/')?;
        let path = format!("data/{}/attachment/{}", self.namespace, self.file);
        folder.eq_ignore_ascii_case("animations").then_some(path)
    }

    fn path(self, folder: &str, extension: &str) -> String {
        format!("data/{}/attachment/{folder}{}.{extension}", self.namespace, self.file)
    }
}
