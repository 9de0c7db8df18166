//! The textures of a file's model.

use std::path::{Path, PathBuf};

use blockrig::anim::{Project, ProjectTexture};
use blockrig::material::Flipbook;
use blockrig::{Diagnostic, Diagnostics, Material, Texture, project};
use blockrig_preview::Recorder;

use super::SubjectArgs;
use crate::options::{read_bytes, read_source};
use crate::output::file::refuse_overwriting;
use crate::output::report::Reporter;

impl SubjectArgs {
    /// A recorder with `--texture`, or else with the textures of the project at its path. It fails
    /// if `output` is one of those.
    pub(super) fn recorder(
        &self,
        project: Option<(Project, PathBuf)>,
        output: &Path,
        reporter: &mut Reporter,
    ) -> Result<Recorder, Diagnostic> {
        if let Some(path) = &self.texture {
            let replaced = project.as_ref().map_or(&[][..], |(own, _)| own.texture_details());
            let mut warnings = Diagnostics::new();
            let texture = decode(path, replaced.first(), &mut warnings)?;
            reporter.report(&warnings);
            let unlisted =
                if project.is_some() { Material::BLOCKBENCH } else { Material::ALPHA_TEST };
            let materials = replaced.iter().map(project::material);
            let materials = materials.chain(replaced.is_empty().then_some(unlisted));
            return Ok(Recorder::with_materials(materials.map(|own| (texture.clone(), own))));
        }
        let Some((mut project, path)) = project else { return Ok(Recorder::new()) };
        let links = project.texture_details().iter().filter_map(ProjectTexture::link);
        let links: Vec<_> = links.map(|link| path.with_file_name("").join(link)).collect();
        refuse_overwriting(output, links.iter().map(PathBuf::as_path))?;
        reporter.report(&project::load_linked_textures(&mut project, &path));
        Ok(Recorder::with_project(&project))
    }
}

/// The picture at `path`, animated by the `.mcmeta` file beside it or as the texture that it replaces.
fn decode(
    path: &Path,
    replaced: Option<&ProjectTexture>,
    warnings: &mut Diagnostics,
) -> Result<Option<Texture>, Diagnostic> {
    let (name, file) = (path.display().to_string(), read_bytes(path)?);
    let mcmeta = path.with_added_extension("mcmeta");
    let flipbook = if mcmeta.is_file() {
        warnings.ok(Flipbook::parse_mcmeta(&read_source(&mcmeta)?)).flatten()
    } else {
        replaced.map(project::flipbook)
    };
    let texture = match flipbook {
        Some(flipbook) => Texture::decode_flipbook(&name, &file, &flipbook, warnings),
        None => Texture::decode(&name, &file),
    };
    Ok(warnings.ok(texture))
}
