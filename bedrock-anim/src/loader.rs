//! Reading files with options, and without stopping at an error.

use bedrock_json::{Diagnostic, Diagnostics, Document, NameMap, Node, Source};
use molang::Environment;

use crate::clip::Clip;
use crate::easing::Easings;
use crate::geometry::{Geometry, choose, defines_geometry};
#[cfg(feature = "convert")]
use crate::project::convert::Conversion;
use crate::project::{Project, is_project};
use crate::read::{Defined, Platform, ReadOptions, Reader, Timelines};

/// Reads files as the `parse` functions do, but keeps what is sound and gathers every error, warning
/// and note in [`diagnostics`](Self::diagnostics). It also takes the host's options.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    options: ReadOptions,
    model: Option<Box<str>>,
    diagnostics: Diagnostics,
}

impl Loader {
    /// A loader for the files of any [mod](Platform::Mod), with the built-in easings.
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

    /// The same, for files that were made for `platform`.
    #[must_use]
    pub fn with_platform(self, platform: Platform) -> Self {
        Self { options: ReadOptions { platform, ..self.options }, ..self }
    }

    /// The same, taking the geometry with this identifier from a geometry file, and not its first. The
    /// identifier may lack its `geometry.`.
    #[must_use]
    pub fn with_model(self, identifier: &str) -> Self {
        Self { model: Some(identifier.into()), ..self }
    }

    /// The clips of an animation file, by name, without those that it `includes` from other files.
    /// An error drops only the clip that it is in, unless it is one of JSON syntax.
    pub fn clips(&mut self, source: &Source) -> NameMap<Clip> {
        let Some(document) = Document::read(source, &mut self.diagnostics) else {
            return NameMap::new();
        };
        Defined::loaded(self.reader().clips(document.root()))
    }

    /// The first geometry of a file, or `None` after an error in it. A
    /// [`GeometrySet`](crate::geometry::GeometrySet) reaches the others, and inherits across files.
    pub fn geometry(&mut self, source: &Source) -> Option<Geometry> {
        let document = Document::read(source, &mut self.diagnostics)?;
        self.options.reader(&mut self.diagnostics).geometry(document.root(), self.model.as_deref())
    }

    /// A `.bbmodel` file. An error in a clip, an element or a texture drops only that; any other
    /// gives `None`.
    pub fn project(&mut self, source: &Source) -> Option<Project> {
        let document = Document::read(source, &mut self.diagnostics)?;
        let read = self.reader().project(document.root());
        self.diagnostics.ok(read).map(|(project, _)| project)
    }

    /// A `.bbmodel` file, as the files that Blockbench would export from it. What Bedrock cannot hold is
    /// left out with a warning, and errors drop what they do in [`project`](Self::project).
    #[cfg(feature = "convert")]
    pub fn convert(&mut self, source: &Source) -> Option<Conversion> {
        let document = Document::read(source, &mut self.diagnostics)?;
        let converted = self.reader().convert(document.root());
        self.diagnostics.ok(converted)
    }

    /// A file that has clips: an animation file or a project, whichever it turns out to be. Its
    /// diagnostics stay with it, and are not added to the loader's.
    ///
    /// # Errors
    /// If it is neither, or an error drops the whole file.
    pub fn clip_file(&self, source: &Source) -> Result<LoadedFile, Diagnostic> {
        self.project_or(source, |root, file| self.read_clips(root, file))
    }

    /// A file that has a geometry: a geometry file, of which the first is taken, or a project. Its
    /// diagnostics stay with it, and are not added to the loader's.
    ///
    /// # Errors
    /// If it is neither, or an error drops that geometry.
    pub fn geometry_file(&self, source: &Source) -> Result<LoadedFile, Diagnostic> {
        self.project_or(source, |root, file| self.read_geometry(root, file))
    }

    /// An animation file, a geometry file or a project, whichever it turns out to be.
    ///
    /// # Errors
    /// As for [`clip_file`](Self::clip_file), or for [`geometry_file`](Self::geometry_file) if it has a
    /// geometry.
    pub fn any_file(&self, source: &Source) -> Result<LoadedFile, Diagnostic> {
        self.project_or(source, |root, file| {
            let is_model = root.get("animations").is_none() && defines_geometry(root);
            if is_model { self.read_geometry(root, file) } else { self.read_clips(root, file) }
        })
    }

    fn read_clips(&self, root: Node<'_>, file: &mut LoadedFile) -> Result<(), Diagnostic> {
        if root.get("includes").is_none() {
            root.require("animations")?.object().map(drop)?;
        }
        let clips = self.options.reader(&mut file.diagnostics).clips(root);
        file.clips = Defined::loaded_or_dropped(clips);
        Ok(())
    }

    fn read_geometry(&self, root: Node<'_>, file: &mut LoadedFile) -> Result<(), Diagnostic> {
        let (geometry, ids) = choose(root, self.model.as_deref(), &mut file.diagnostics)?;
        (file.geometry, file.geometry_ids) = (Some(geometry), ids);
        Ok(())
    }

    fn project_or(
        &self,
        source: &Source,
        read_other: impl FnOnce(Node<'_>, &mut LoadedFile) -> Result<(), Diagnostic>,
    ) -> Result<LoadedFile, Diagnostic> {
        let mut file = LoadedFile::default();
        let document = Document::try_read(source, &mut file.diagnostics)?;
        let root = document.root();
        if is_project(root) {
            let (project, clips) = self.options.reader(&mut file.diagnostics).project(root)?;
            file.clips = Defined::loaded_or_dropped(clips);
            file.geometry = Some(project.geometry().clone());
            file.project = Some(project);
        } else {
            read_other(root, &mut file)?;
        }
        Ok(file)
    }

    /// The diagnostics of all the files so far.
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

/// What one file gave a [`Loader`], and what errors dropped from it.
///
/// ```
/// use bedrock_anim::{Loader, Source};
///
/// let text = r#"{"animations": {"walk": {}, "run": {"blend_weight": "1 +"}}}"#;
/// let file = Loader::new().clip_file(&Source::new("pig.animation.json", text))?;
/// assert!(file.clip_names().eq(["walk", "run"]));
/// assert!(file.clip("WALK").is_some() && file.clip("run").is_none());
/// assert_eq!(file.diagnostics().errors().next().unwrap().definition(), Some("run"));
/// # Ok::<(), bedrock_anim::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct LoadedFile {
    clips: NameMap<Option<Clip>>,
    geometry: Option<Geometry>,
    geometry_ids: Vec<String>,
    project: Option<Project>,
    diagnostics: Diagnostics,
}

impl LoadedFile {
    /// The names of the clips that it defines, with those that an error dropped.
    pub fn clip_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.clips.names()
    }

    /// The clip of this name, ignoring ASCII case, unless an error dropped it.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.get(name)?.as_ref()
    }

    /// Its geometry. An animation file has none.
    pub fn geometry(&self) -> Option<&Geometry> {
        self.geometry.as_ref()
    }

    /// The identifiers of all the geometries of a geometry file, for [`Loader::with_model`].
    pub fn geometry_ids(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.geometry_ids.iter().map(String::as_str)
    }

    /// The project, if the file is one.
    pub fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    /// Its errors, warnings and notes. Each names the definition that it is in, if any.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }
}
