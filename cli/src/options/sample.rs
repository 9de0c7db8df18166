//! Which clips of a file to stack, on what, and when.

mod choice;

use std::path::{Path, PathBuf};

use blockrig::anim::Project;
use blockrig::anim::geometry::GeometrySet;
use blockrig::anim::internal::Reader;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::json::{Document, Node};
use blockrig::molang::{EngineVersion, Environment};
use blockrig::{Clip, Diagnostic, Diagnostics, Geometry, Sampler, Severity, not_found};
use clap::Args;

use super::first_given;
use super::molang::MolangArgs;
use super::{read_source, seconds};
use crate::output::report::Reporter;

#[derive(Debug, Args)]
pub struct SampleArgs {
    /// An animation file or a Blockbench project
    file: PathBuf,
    #[command(flatten)]
    clips: ClipArgs,
    /// The clip times, in seconds
    #[arg(long = "time", value_name = "T[,T..]", required = true)]
    #[arg(value_delimiter = ',', value_parser = seconds, allow_hyphen_values = true)]
    times: Vec<f32>,
    #[command(flatten)]
    molang: MolangArgs,
}

#[derive(Debug, Args)]
pub struct ClipArgs {
    /// A clip to stack, by its full name. With none, the rest pose
    #[arg(long = "animation", value_name = "NAME")]
    animations: Vec<String>,
    /// A geometry file, whose first model is posed, or a project. This adds matrices and locators.
    /// A project that is sampled has its own
    #[arg(long, value_name = "FILE")]
    geometry: Option<PathBuf>,
}

/// What the files of a call hold.
pub struct Loaded {
    pub sampler: Sampler,
    /// Those that are stacked.
    pub clips: Vec<Clip>,
    /// The names and the files of the textures in the project that gave the geometry.
    pub textures: Vec<(String, Vec<u8>)>,
}

/// A geometry, with its project's textures.
type Model = (Geometry, Vec<(String, Vec<u8>)>);

impl SampleArgs {
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    pub fn sampler(&self, reporter: &mut Reporter) -> Result<Sampler, Diagnostic> {
        Ok(self.clips.load(&self.file, &self.molang, reporter)?.sampler)
    }
}

impl ClipArgs {
    /// A flag of these that is given.
    pub fn first_flag(&self) -> Option<&'static str> {
        first_given([
            (!self.animations.is_empty(), "--animation"),
            (self.geometry.is_some(), "--geometry"),
        ])
    }

    /// Loads the files, and reports what is wrong in the definitions that are used.
    pub fn load(
        &self,
        file: &Path,
        molang: &MolangArgs,
        reporter: &mut Reporter,
    ) -> Result<Loaded, Diagnostic> {
        let environment = molang.environment(EngineVersion::default())?;
        let (clips, own_geometry) = self.read(file, &environment, reporter)?;
        if self.animations.is_empty() && self.geometry.is_none() && own_geometry.is_none() {
            let warning = Diagnostic::new(BAD_ARGUMENT, "there are no bones to show")
                .with_severity(Severity::Warning);
            reporter.report([&warning.with_hint("add --animation NAME or --geometry FILE")]);
        }
        let (geometry, textures) = match (&self.geometry, own_geometry) {
            (Some(path), _) => first_geometry(path, reporter)?,
            (None, Some(own)) => own,
            (None, None) => (
                Geometry::from_bone_names(
                    clips.iter().flat_map(Clip::bones).map(|bone| bone.name()),
                )?,
                Vec::new(),
            ),
        };
        let compiler = molang.compiler(environment)?;
        let mut sampler = Sampler::with_compiler(&clips, &geometry, compiler)?;
        molang.preset(sampler.molang_mut())?;
        reporter.report(sampler.diagnostics());
        Ok(Loaded { sampler, clips, textures })
    }

    /// The chosen clips, less those that an error dropped, and a project's geometry.
    fn read(
        &self,
        file: &Path,
        environment: &Environment,
        reporter: &mut Reporter,
    ) -> Result<(Vec<Clip>, Option<Model>), Diagnostic> {
        let (document, mut found) = document(file)?;
        let (root, names) = (document.root(), clip_names(document.root())?);
        let is_defined = |name: &str| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        if let Some(missing) = self.animations.iter().find(|name| !is_defined(name)) {
            return Err(not_found("animation", missing, names.iter().copied()));
        }
        let (all, geometry) = if Project::is_project(root) {
            let project = Reader::new(environment, &mut found).try_project(root)?;
            (project.clips().clone(), Some(model_of(&project)))
        } else {
            (Reader::new(environment, &mut found).clips(root), None)
        };
        reporter.report(
            found
                .iter()
                .filter(|finding| concerns(finding, self.animations.iter().map(|name| &**name))),
        );
        Ok((self.animations.iter().filter_map(|name| all.get(name).cloned()).collect(), geometry))
    }
}

/// With those of the clips that have errors.
fn clip_names(root: Node<'_>) -> Result<Vec<&str>, Diagnostic> {
    if Project::is_project(root) {
        let clips = root.get("animations").into_iter().flat_map(Node::items);
        return Ok(clips.filter_map(|clip| clip.get("name")?.as_str()).collect());
    }
    Ok(root.require("animations")?.object()?.map(|clip| clip.name).collect())
}

fn document(path: &Path) -> Result<(Document, Diagnostics), Diagnostic> {
    let (source, mut found) = (read_source(path)?, Diagnostics::new());
    match Document::read(&source, &mut found) {
        Some(document) => Ok((document, found)),
        None => Document::parse(&source).map(|document| (document, found)),
    }
}

fn first_geometry(path: &Path, reporter: &mut Reporter) -> Result<Model, Diagnostic> {
    let (document, mut found) = document(path)?;
    if Project::is_project(document.root()) {
        let project = Reader::new(&Environment::new(), &mut found).try_project(document.root())?;
        reporter.report(found.iter().filter(|finding| finding.definition().is_none()));
        return Ok(model_of(&project));
    }
    let geometry = Geometry::parse(document.source())?;
    // Only a set gives the warnings.
    let mut set = GeometrySet::default();
    set.read(document.root(), &mut found);
    set.resolve(geometry.identifier(), &mut found);
    reporter.report(found.iter().filter(|finding| concerns(finding, [geometry.identifier()])));
    Ok((geometry, Vec::new()))
}

fn model_of(project: &Project) -> Model {
    let textures = project.textures().map(|(name, file)| (name.into(), file.into()));
    (project.geometry().clone(), textures.collect())
}

/// Whether a finding is about the whole file, or about one of the `used` definitions.
fn concerns<'a>(finding: &Diagnostic, used: impl IntoIterator<Item = &'a str>) -> bool {
    finding.definition().is_none_or(|definition| {
        // A very long name is cut short in a finding.
        let start = definition.strip_suffix('…').unwrap_or(definition);
        used.into_iter().any(|name| {
            let name = if start == definition { Some(name) } else { name.get(..start.len()) };
            name.is_some_and(|name| name.eq_ignore_ascii_case(start))
        })
    })
}
