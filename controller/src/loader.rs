//! Reading files with options, and without stopping at an error.

use bedrock_anim::internal::Defined;
use bedrock_anim::{Clip, Easings, Geometry, Project, Timelines};
use bedrock_json::{Diagnostics, Document, NameMap, Source};
use molang::Environment;

use crate::Controller;
use crate::attachments::load::AttachmentReader;
use crate::attachments::{Attachment, Conditions, Points};

/// Reads controllers and attachments, and all that a [`bedrock_anim::Loader`] reads, with the host's
/// options. It keeps what is sound, and gathers every error, warning and note in
/// [`diagnostics`](Self::diagnostics).
///
/// ```
/// use bedrock_controller::{Loader, Source, molang::Environment};
///
/// let mut environment = Environment::new();
/// environment.declare_namespace("farm")?;
/// let mut loader = Loader::new().with_environment(environment);
/// let controllers = loader.controllers(&Source::new("hen.json", r#"{"animation_controllers": {
///     "roost": {"states": {"default": {"transitions": [{"asleep": "farm.is_night"}]}, "asleep": {}}},
///     "peck": {"states": {"default": {"transitions": [{"nowhere": "1"}]}}}
/// }}"#));
///
/// assert!(controllers.names().eq(["roost"]));
/// assert_eq!(loader.diagnostics().errors().next().unwrap().definition(), Some("peck"));
/// # Ok::<(), bedrock_controller::molang::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Loader(bedrock_anim::Loader);

impl Loader {
    /// A loader with Bedrock's Molang and the built-in easings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same, parsing Molang in the host's environment.
    #[must_use]
    pub fn with_environment(self, environment: Environment) -> Self {
        Self(self.0.with_environment(environment))
    }

    /// The same, knowing the host's easings beside the built-in ones.
    #[must_use]
    pub fn with_easings(self, easings: Easings) -> Self {
        Self(self.0.with_easings(easings))
    }

    /// The same, reading timelines in this way.
    #[must_use]
    pub fn with_timelines(self, timelines: Timelines) -> Self {
        Self(self.0.with_timelines(timelines))
    }

    /// The controllers of a file, by name. An error drops only the controller that it is in, unless
    /// it is one of JSON syntax. A file of format version 1 is one controller, named after the file
    /// up to its first dot. Those of a Blockbench project name its clips in full.
    pub fn controllers(&mut self, source: &Source) -> NameMap<Controller> {
        let (options, diagnostics) = self.0.options_and_diagnostics();
        let Some(document) = Document::read(source, diagnostics) else { return NameMap::new() };
        Defined::loaded(Controller::read_all(
            document.root(),
            None,
            &mut options.reader(diagnostics),
        ))
    }

    /// The attachment `namespace:name`. `files` gives the file at a pack's path, such as
    /// `data/fox/attachment/tail.json`, if there is one. No path that it is asked for has a `..`.
    ///
    /// The result is `None` only if the definition itself is missing or is no JSON object. Any other
    /// error drops only its entry or geometry. Every diagnostic is labelled with `id`.
    pub fn attachment(
        &mut self,
        id: &str,
        files: impl Fn(&str) -> Option<Source>,
        conditions: &Conditions,
    ) -> Option<Attachment> {
        let (options, diagnostics) = self.0.options_and_diagnostics();
        AttachmentReader::new(&files, options).read(id, conditions, diagnostics)
    }

    /// Adds the point `namespace:name` to `points`, in place of any that has its id. `files` is as for
    /// an [`attachment`](Self::attachment), and is asked for `data/<namespace>/attachment_point/<name>.json`.
    ///
    /// A field that is malformed gets an error and its default. Every diagnostic is labelled with `id`.
    pub fn point(&mut self, id: &str, files: impl Fn(&str) -> Option<Source>, points: &mut Points) {
        let (options, diagnostics) = self.0.options_and_diagnostics();
        AttachmentReader::new(&files, options).read_point(id, points, diagnostics);
    }

    /// The clips of an animation file, as [`bedrock_anim::Loader::clips`] reads them.
    pub fn clips(&mut self, source: &Source) -> NameMap<Clip> {
        self.0.clips(source)
    }

    /// The first geometry of a file, as [`bedrock_anim::Loader::geometry`] reads it.
    pub fn geometry(&mut self, source: &Source) -> Option<Geometry> {
        self.0.geometry(source)
    }

    /// A `.bbmodel` file, as [`bedrock_anim::Loader::project`] reads it.
    pub fn project(&mut self, source: &Source) -> Option<Project> {
        self.0.project(source)
    }

    /// The diagnostics of all the files so far.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.0.diagnostics()
    }
}
