//! Which clips of a file to stack, on what, and when.

use std::path::{Path, PathBuf};

use blockrig::anim::codes::UNKNOWN_NAME;
use blockrig::anim::{LoadedFile, Loader, Project};
use blockrig::codes::BAD_ARGUMENT;
use blockrig::json::{NameMap, quoted};
use blockrig::{Clip, Diagnostic, Files, Geometry, Sampler, Severity};
use clap::Args;

use super::molang::MolangArgs;
use super::{first_given, misplaced};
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
    pub(super) animations: Vec<String>,
    /// A geometry file or a project, whose model is posed. This adds matrices and locators.
    /// A project that is sampled has its own
    #[arg(long, value_name = "FILE")]
    pub(super) geometry: Option<PathBuf>,
    /// Which model of a geometry file, by its identifier [default: the first]
    #[arg(long, value_name = "ID")]
    model: Option<String>,
}

/// What the files of a call hold.
pub struct Loaded {
    pub sampler: Sampler,
    /// Those that are stacked.
    pub clips: Vec<Clip>,
    /// The project that gave the geometry, with its path.
    pub project: Option<(Project, PathBuf)>,
}

/// Which clips a call means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// Those that it names, as often as it names them.
    Named,
    /// The same, of a file that must be one of clips and not only a geometry.
    Sampled,
    /// Each that it names once, or all of the file's if it names none.
    DistinctOrAll,
}

impl SampleArgs {
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    pub fn sampler(&self, reporter: &mut Reporter) -> Result<Sampler, Diagnostic> {
        Ok(self.clips.load(&self.file, Choice::Sampled, &self.molang, reporter)?.sampler)
    }
}

impl ClipArgs {
    /// One clip, with no geometry but a project's own.
    pub fn only(animation: &str) -> Self {
        Self { animations: vec![animation.into()], geometry: None, model: None }
    }

    pub fn names_a_clip(&self) -> bool {
        !self.animations.is_empty()
    }

    /// A flag of these that is given, and means nothing with a pack.
    pub fn first_file_flag(&self) -> Option<&'static str> {
        first_given([(self.geometry.is_some(), "--geometry"), (self.model.is_some(), "--model")])
    }

    /// Loads the files, and reports what is wrong in the definitions that are used.
    pub fn load(
        &self,
        path: &Path,
        choice: Choice,
        molang: &MolangArgs,
        reporter: &mut Reporter,
    ) -> Result<Loaded, Diagnostic> {
        let environment = molang.entity_environment()?;
        let loader = Loader::new()
            .with_environment(environment.clone())
            .with_platform(Files::platform_at(path));
        let loader = self.model.iter().fold(loader, |loader, model| loader.with_model(model));
        let file = match choice {
            Choice::Sampled => loader.clip_file(&read_source(path)?)?,
            _ => loader.any_file(&read_source(path)?)?,
        };
        let names = self.chosen_names(&file, choice)?;
        let used =
            Vec::from_iter(names.iter().copied().chain(file.geometry().map(Geometry::identifier)));
        reporter.report(file.diagnostics().iter().filter(|each| concerns(each, &used)));
        let clips: Vec<_> = names.iter().filter_map(|name| file.clip(name).cloned()).collect();

        let other_file = match &self.geometry {
            Some(path) => Some(loader.geometry_file(&read_source(path)?)?),
            None => None,
        };
        if let Some(other) = &other_file {
            let used = Vec::from_iter(other.geometry().map(Geometry::identifier));
            reporter.report(other.diagnostics().iter().filter(|each| concerns(each, &used)));
        }
        let model = other_file.as_ref().unwrap_or(&file);
        self.report_choice(model, reporter)?;
        if names.is_empty() && model.geometry().is_none() {
            let warning = Diagnostic::new(BAD_ARGUMENT, "there are no bones to show")
                .with_severity(Severity::Warning);
            reporter.report([&warning.with_hint("add --animation NAME or --geometry FILE")]);
        }
        let geometry = match model.geometry() {
            Some(geometry) => blockrig::restore_bind_poses(geometry.clone()),
            None => Geometry::from_bone_names(
                clips.iter().flat_map(Clip::bones).map(|bone| bone.name()),
            )?,
        };
        let model_path = self.geometry.as_deref().unwrap_or(path);
        let project = model.project().map(|project| (project.clone(), model_path.into()));

        let sampler = molang.sampler(&clips, &geometry, environment)?;
        reporter.report(sampler.diagnostics());
        Ok(Loaded { sampler, clips, project })
    }

    /// Says which of several models is taken. It fails for a `--model` with no geometry file.
    fn report_choice(&self, file: &LoadedFile, reporter: &mut Reporter) -> Result<(), Diagnostic> {
        let mut all = file.geometry_ids();
        let count = all.len();
        match (&self.model, all.next(), all.next()) {
            (Some(_), None, _) => return Err(misplaced("--model", "a geometry file")),
            (None, Some(first), Some(second)) => {
                let message =
                    format!("the file has {count} models, and {} is taken", quoted(first));
                let hint = format!("choose with --model, such as {}", quoted(second));
                reporter.report([&Diagnostic::new(BAD_ARGUMENT, message)
                    .with_severity(Severity::Warning)
                    .with_hint(hint)]);
            }
            _ => {}
        }
        Ok(())
    }

    /// It fails for a name that the file does not define. One that an error dropped is kept.
    fn chosen_names<'a>(
        &'a self,
        file: &'a LoadedFile,
        choice: Choice,
    ) -> Result<Vec<&'a str>, Diagnostic> {
        let mut names: Vec<&str> = self.animations.iter().map(String::as_str).collect();
        let is_defined =
            |name: &str| file.clip_names().any(|known| known.eq_ignore_ascii_case(name));
        if let Some(missing) = names.iter().find(|name| !is_defined(name)) {
            return Err(Diagnostic::not_found(
                UNKNOWN_NAME,
                "animation",
                missing,
                file.clip_names(),
            ));
        }
        if choice == Choice::DistinctOrAll {
            if names.is_empty() {
                return Ok(file.clip_names().collect());
            }
            let mut seen = NameMap::new();
            names.retain(|&name| seen.insert(name, ()).is_none());
        }
        Ok(names)
    }
}

/// Whether a diagnostic is about the whole file, or about one of the `used` definitions.
fn concerns(diagnostic: &Diagnostic, used: &[&str]) -> bool {
    diagnostic.definition().is_none_or(|definition| {
        // A very long name is cut short in a diagnostic.
        let start = definition.strip_suffix('…').unwrap_or(definition);
        used.iter().any(|&name| {
            let name = if start == definition { Some(name) } else { name.get(..start.len()) };
            name.is_some_and(|name| name.eq_ignore_ascii_case(start))
        })
    })
}
