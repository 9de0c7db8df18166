//! Writes a project as the files that Blockbench would export for Bedrock.

mod clip;
mod controller;
mod effect;
mod geometry;
mod json;
mod molang_text;
mod names;
mod track;

use bedrock_json::{Diagnostic, Node};

use super::element::Purpose;
use super::{Project, ProjectScope};
use crate::read::Reader;

/// A Blockbench project as Bedrock's files, from [`Loader::convert`](crate::Loader::convert).
///
/// ```
/// use bedrock_anim::{Loader, Source};
///
/// let project = r#"{
///     "meta": {"format_version": "5.0"}, "model_identifier": "crab",
///     "outliner": [{"name": "body"}], "animations": [{"name": "animation.crab.idle"}]
/// }"#;
/// let conversion = Loader::new().convert(&Source::new("crab.bbmodel", project)).unwrap();
/// let names = conversion.files("crab").map(|(name, _json)| name);
/// assert!(names.eq(["crab.geo.json", "crab.animation.json"]));
/// ```
#[derive(Clone, Debug)]
pub struct Conversion {
    project: Project,
    geometry: String,
    clips: Option<String>,
    controllers: Option<String>,
    texture_names: Vec<String>,
}

impl Conversion {
    /// The name and the text of each JSON file: `STEM.geo.json`, then `STEM.animation.json` and
    /// `STEM.animation_controllers.json` if the project has any.
    pub fn files(&self, stem: &str) -> impl Iterator<Item = (String, &str)> {
        let files = [
            ("geo", Some(&self.geometry)),
            ("animation", self.clips.as_ref()),
            ("animation_controllers", self.controllers.as_ref()),
        ];
        files
            .into_iter()
            .filter_map(move |(kind, text)| Some((format!("{stem}.{kind}.json"), &**text?)))
    }

    /// A file name for each of the [project](Self::project)'s textures, in order. Each ends in `.png`,
    /// names no folder, and differs from the others in more than letter case.
    pub fn texture_names(&self) -> &[String] {
        &self.texture_names
    }

    /// What was written, with the textures.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The same, to [load its linked textures](Project::load_linked_textures).
    pub fn project_mut(&mut self) -> &mut Project {
        &mut self.project
    }
}

impl Reader<'_> {
    pub(crate) fn convert(&mut self, root: Node<'_>) -> Result<Conversion, Diagnostic> {
        let scope = ProjectScope::new(root);
        let (project, clips) = self.project_for(Purpose::Converting, root, &scope)?;
        let mut reader = scope.reader(self);
        Ok(Conversion {
            geometry: geometry::file(project.geometry(), reader.diagnostics)?,
            clips: clip::file(&clips, &mut reader),
            controllers: controller::file(&scope, &mut reader),
            texture_names: names::of_textures(project.textures().map(|(name, _)| name)),
            project,
        })
    }
}
