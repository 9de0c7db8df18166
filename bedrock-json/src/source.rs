//! A file's name and text.

use std::fmt;
use std::sync::{Arc, OnceLock};

use encoding_rs::{Encoding, UTF_8};

use crate::MAX_FILE_SIZE;
use crate::lines::LineIndex;
use crate::outline::Outline;

/// A file's name and text. Clones share them.
///
/// Making one cannot fail: [`Document::read`](crate::Document::read) reports a wrong encoding
/// or a file that is too large.
#[derive(Clone)]
pub struct Source(Arc<Shared>);

struct Shared {
    name: String,
    /// `None` for a file over the size limit. Hence every offset fits in 32 bits.
    decoded: Option<Decoded>,
    lines: OnceLock<LineIndex>,
    outline: OnceLock<Option<Outline>>,
}

/// Text without its byte order mark.
pub(crate) struct Decoded {
    pub text: String,
    /// The encoding that a byte order mark named, if there was one.
    pub marked_as: Option<&'static Encoding>,
    /// Whether some bytes could not be decoded, and became U+FFFD.
    pub had_errors: bool,
}

impl Source {
    /// Wraps text. The name appears in diagnostics, and is usually a path.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::from_bytes(name, text.into())
    }

    /// Decodes the bytes of a file, which are UTF-8, or UTF-16 with a byte order mark.
    pub fn from_bytes(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self::decode(name.into(), &bytes.into())
    }

    fn decode(name: String, bytes: &[u8]) -> Self {
        let decoded = (bytes.len() <= MAX_FILE_SIZE).then(|| {
            let (text, _, had_errors) = UTF_8.decode(bytes);
            let marked_as = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
            Decoded { text: text.into_owned(), marked_as, had_errors }
        });
        Self(Arc::new(Shared { name, decoded, lines: OnceLock::new(), outline: OnceLock::new() }))
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text that spans refer to. It has no byte order mark, has U+FFFD for undecodable bytes,
    /// and is empty for a file over [`MAX_FILE_SIZE`].
    pub fn text(&self) -> &str {
        self.decoded().map_or("", |decoded| &decoded.text)
    }

    pub(crate) fn decoded(&self) -> Option<&Decoded> {
        self.0.decoded.as_ref()
    }

    pub(crate) fn lines(&self) -> &LineIndex {
        self.0.lines.get_or_init(|| LineIndex::new(self.text()))
    }

    pub(crate) fn outline(&self) -> Option<&Outline> {
        self.0.outline.get_or_init(|| Outline::new(self.text())).as_ref()
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}
