//! Reading files with options, and without stopping at an error.

use bedrock_json::{Diagnostics, Document, NameMap, Source};
use molang::Environment;

use crate::clip::Clip;
use crate::easing::Easings;
use crate::geometry::{Geometry, first_in_file};
use crate::project::Project;
use crate::read::{ReadOptions, Reader, Timelines};

/// Reads files as the `parse` functions do, but keeps what is sound and gathers every error, warning
/// and note in [`diagnostics`](Self::diagnostics). It also takes the host's options.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    options: ReadOptions,
    diagnostics: Diagnostics,
}

impl Loader {
    /// A loader with Bedrock's Molang and the built-in easings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, parsing Molang in the host's environment.
    #[must_use]
    pub fn with_environment(self, environment: Environment) -> Self {
        Self { options: ReadOptions { environment, ..self.options }, ..self }
    }

    /// The same, knowing the host's easings beside the built-in ones.
    #[must_use]
    pub fn with_easings(self, easings: Easings) -> Self {
        Self { options: ReadOptions { easings, ..self.options }, ..self }
    }

    /// The same, reading timelines in this way.
    #[must_use]
    pub fn with_timelines(self, timelines: Timelines) -> Self {
        Self { options: ReadOptions { timelines, ..self.options }, ..self }
    }

    /// The clips of an animation file, by name, without those that it `includes` from other files.
    /// An error drops only the clip that it is in, unless it is one of JSON syntax.
    pub fn clips(&mut self, source: &Source) -> NameMap<Clip> {
        let document = Document::read(source, &mut self.diagnostics);
        document.map(|document| self.reader().clips(document.root())).unwrap_or_default()
    }

    /// The first geometry of a file, or `None` after an error in it. A
    /// [`GeometrySet`](crate::geometry::GeometrySet) reaches the others, and inherits across files.
    pub fn geometry(&mut self, source: &Source) -> Option<Geometry> {
        let document = Document::read(source, &mut self.diagnostics)?;
        let first = first_in_file(document.root(), &mut self.diagnostics);
        self.diagnostics.ok(first)?
    }

    /// A `.bbmodel` file. An error in a clip, an element or a texture drops only that; any other
    /// gives `None`.
    pub fn project(&mut self, source: &Source) -> Option<Project> {
        let document = Document::read(source, &mut self.diagnostics)?;
        self.reader().project(document.root())
    }

    /// What it has found in all the files so far.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// For the loaders of other crates, which read more kinds of file.
    #[doc(hidden)]
    pub fn options_and_diagnostics(&mut self) -> (&ReadOptions, &mut Diagnostics) {
        (&self.options, &mut self.diagnostics)
    }

    fn reader(&mut self) -> Reader<'_> {
        self.options.reader(&mut self.diagnostics)
    }
}
