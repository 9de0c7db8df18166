//! `blockrig convert`.

use std::borrow::Cow;
use std::io::Write;
use std::path::{Path, PathBuf};

use blockrig::Diagnostic;
use blockrig::anim::{Conversion, Loader};
use blockrig::material::png_file;
use blockrig::project::load_linked_textures;
use clap::Args;

use crate::failure::Failure;
use crate::options::molang::LanguageArgs;
use crate::options::read_source;
use crate::output::file::{create_folder, is_same_file, refuse_overwriting, write_output};
use crate::output::report::Reporter;

#[derive(Debug, Args)]
pub struct Convert {
    /// A Blockbench project
    #[arg(value_name = "FILE.bbmodel")]
    file: PathBuf,
    /// The folder to write to. It is created if it is missing
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    language: LanguageArgs,
}

impl Convert {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let mut loader = Loader::new().with_environment(self.language.environment()?);
        let conversion = loader.convert(&read_source(&self.file)?);
        reporter.report(loader.diagnostics());
        let Some(mut conversion) = conversion else { return Ok(()) };
        reporter.report(&load_linked_textures(conversion.project_mut(), &self.file));

        let files = self.files(&conversion, reporter);
        let links = conversion.project().texture_details().iter().filter_map(|own| own.link());
        let inputs: Vec<_> =
            links.map(|link| self.linked(link)).chain([self.file.clone()]).collect();
        // A path such as `new/..` leads somewhere only once its folders exist.
        create_folder(&self.output)?;
        for (path, _) in &files {
            refuse_overwriting(path, inputs.iter().map(PathBuf::as_path))?;
        }
        for (path, bytes) in &files {
            write_output(path, reporter, |out| out.write_all(bytes))?;
        }
        Ok(())
    }

    /// The path and the bytes of each file to write.
    fn files<'c>(
        &self,
        conversion: &'c Conversion,
        reporter: &mut Reporter,
    ) -> Vec<(PathBuf, Cow<'c, [u8]>)> {
        let stem = self.file.file_stem().unwrap_or_default().to_string_lossy();
        let texts = conversion.files(&stem);
        let mut files: Vec<_> =
            texts.map(|(name, text)| (self.output.join(name), text.as_bytes().into())).collect();
        let textures =
            conversion.project().texture_details().iter().zip(conversion.texture_names());
        let mut warnings: Vec<Diagnostic> = Vec::new();
        // A link that was not followed has left no file, and has had its warning.
        for (texture, name) in
            textures.filter(|(own, _)| own.link().is_none() || !own.file().is_empty())
        {
            let path = self.output.join(name);
            let is_in_place =
                texture.link().is_some_and(|link| is_same_file(&self.linked(link), &path));
            match png_file(texture.name(), texture.file()) {
                Ok(Cow::Borrowed(_)) if is_in_place => {}
                Ok(png) => files.push((path, png)),
                Err(warning) => warnings.push(warning.with_place(texture.place().clone())),
            }
        }
        reporter.report(&warnings);
        files
    }

    fn linked(&self, link: &str) -> PathBuf {
        self.file.parent().unwrap_or(Path::new("")).join(link)
    }
}
