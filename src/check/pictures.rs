//! Whether the pictures that entities show decode.

use bedrock_anim::Project;
use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Diagnostics, NameMap, Place, Severity, Source};
use bedrock_material::Texture;

use super::overrides;
use crate::definitions::ClientEntity;
use crate::files::textures::ColorSource;
use crate::{Pack, project};

/// The most texels that one check decodes.
const MAX_TEXELS: usize = 1 << 28;
/// What a picture that fails counts as, since it may have failed at its very end.
const FAILURE_TEXELS: usize = 1 << 22;

pub(super) struct Pictures<'a> {
    pack: &'a Pack,
    seen: NameMap<()>,
    /// `None` once the limit has been reported.
    texels: Option<usize>,
}

impl<'a> Pictures<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        Self { pack, seen: NameMap::new(), texels: Some(0) }
    }

    /// Decodes those of an entity's pictures that no earlier entity has named.
    pub fn check(&mut self, entity: &ClientEntity, diagnostics: &mut Diagnostics) {
        let pack = self.pack;
        let mut own = Diagnostics::new();
        for (slot, texture) in entity.textures.values().enumerate() {
            let of_project = entity.project.as_ref().and_then(|it| it.texture_details().get(slot));
            let is_of_base = !overrides::is_own(pack, &texture.place);
            if of_project.is_none_or(|texture| texture.link().is_some())
                && (!is_of_base || overrides::has_picture(pack, &texture.name))
                && pack.find_texture(&texture.name, &mut |_| {}).is_some_and(|(files, source)| {
                    // The pack's own pictures were decoded when it was checked by itself.
                    pack.options().subpack.is_none()
                        || matches!(source, ColorSource::Image(path) if files.is_of_subpack(&path))
                })
                && self.seen.insert(&*texture.name, ()).is_none()
            {
                // What is wrong with the top pack's picture is not to be mended in a base's entity.
                let place = match pack.find_texture(&texture.name, &mut |_| {}) {
                    Some((files, ColorSource::Image(path))) if is_of_base => {
                        Source::new(files.name_of(&path), "").place(0..0)
                    }
                    _ => texture.place.clone(),
                };
                self.decode(&place, &mut own, |warnings| pack.texture(&texture.name, warnings));
            }
        }
        // A project beside exported files is not played, so its pictures are not among the pack's.
        let of_project = entity.project.iter().flat_map(Project::texture_details);
        for texture in of_project.filter(|texture| texture.link().is_none()) {
            self.decode(texture.place(), &mut own, |warnings| {
                let (name, flipbook) = (texture.name(), project::flipbook(texture));
                let decoded = Texture::decode_flipbook(name, texture.file(), &flipbook, warnings);
                warnings.ok(decoded)
            });
        }
        diagnostics.extend(own.into_iter().map(|each| each.with_definition(entity.identifier())));
    }

    /// What has no place of its own is reported at `place`.
    fn decode(
        &mut self,
        place: &Place,
        diagnostics: &mut Diagnostics,
        decode: impl FnOnce(&mut Diagnostics) -> Option<Texture>,
    ) {
        let Some(texels) = self.texels else { return };
        if texels > MAX_TEXELS {
            self.texels = None;
            let message = "the pack's pictures are too large to check from this one on";
            return diagnostics
                .push(place.diagnostic(LIMIT, message).with_severity(Severity::Note));
        }
        let mut warnings = Diagnostics::new();
        let cost = decode(&mut warnings).map_or(FAILURE_TEXELS, |texture| texture.pixels().len());
        self.texels = Some(texels + cost);
        let placed = |warning: Diagnostic| match warning.place() {
            Some(_) => warning,
            None => warning.with_place(place.clone()),
        };
        diagnostics.extend(warnings.into_iter().map(placed));
    }
}
