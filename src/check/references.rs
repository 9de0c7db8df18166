//! What an entity names, but playing never looks up: textures, particles, locators and bones.

use bedrock_json::{Diagnostic, Diagnostics, Document, NameMap, Severity, quoted};
use bedrock_material::codes::UNKNOWN_MATERIAL;

use super::typos;
use crate::codes::{MISSING_TEXTURE, UNKNOWN_LOCATOR, UNKNOWN_PARTICLE, UNMATCHED_PATTERN};
use crate::definitions::{Reference, pattern};
use crate::files::layout::{IMAGES, has_extension, project_name};
use crate::rig::Resources;
use crate::{Files, Pack, Rig};

pub(super) struct References<'a> {
    pack: &'a Pack,
    particles: NameMap<()>,
    /// A pack with no images at all, or no particle files, is assumed to keep them elsewhere.
    has_images: bool,
    has_particles: bool,
    /// With no folder or extension. One that is at the wrong path is not kept elsewhere.
    image_names: NameMap<()>,
}

impl<'a> References<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        let layers = pack.stacked_files();
        let particles =
            layers.iter().flat_map(|files| particle_ids(files)).map(|id| (id, ())).collect();
        let has_images = pack
            .files()
            .paths()
            .any(|path| is_under(path, "textures/") || path.contains("/textures/"));
        let has_particles = pack.files().paths().any(|path| is_under(path, "particles/"));
        let images = pack.files().paths().filter(|path| has_extension(path, &IMAGES));
        let image_names = images.map(|path| (project_name(path), ())).collect();
        Self { pack, particles, has_images, has_particles, image_names }
    }

    pub fn check(&self, rig: &Rig, diagnostics: &mut Diagnostics) {
        let mut own = Vec::new();
        self.textures(rig, &mut own);
        self.materials(rig, &mut own);
        self.particles(rig, &mut own);
        self.locators(rig, &mut own);
        self.patterns(rig, &mut own);
        diagnostics
            .extend(own.into_iter().map(|diagnostic| diagnostic.with_definition(rig.identifier())));
    }

    fn suggest<'k>(
        &self,
        diagnostic: Diagnostic,
        name: &str,
        known: impl Iterator<Item = &'k str>,
    ) -> Diagnostic {
        diagnostic
            .with_suggestions(name, self.pack.resources().budgets.searching.candidates(name, known))
    }

    fn textures(&self, rig: &Rig, diagnostics: &mut Vec<Diagnostic>) {
        let pack = self.pack;
        // Reading a project has reported the textures that it lacks.
        for texture in rig.entity().textures.values().filter(|_| rig.entity().project.is_none()) {
            let mut warn = |warning: &Diagnostic| diagnostics.push(warning.clone());
            if pack.find_texture(&texture.name, &mut warn).is_some() {
                continue;
            }
            let warning = texture.place.diagnostic(
                MISSING_TEXTURE,
                format!("there is no image for {}", quoted(&texture.name)),
            );
            let folder = texture.name.rsplit_once('/').map_or("", |(folder, _)| folder);
            let beside = pack
                .files()
                .paths()
                .filter(|path| is_under(path, folder))
                .filter_map(|path| Some(path.rsplit_once('.')?.0));
            let warning = self.suggest(
                warning.with_hint(
                    "add a .png, .tga or .jpg at that path, or name the pack that has it as a base",
                ),
                &texture.name,
                beside,
            );
            let file = texture.name.rsplit(['/', '\\']).next().unwrap_or_default();
            // Yes Steve Model does without a texture that is missing.
            let is_sure = (self.has_images || self.image_names.contains(file))
                && rig.entity().clip_files.is_none();
            diagnostics.push(noted_unless(is_sure, warning));
        }
    }

    /// Linking only notes an unknown material, since the game has more than are built in here.
    fn materials(&self, rig: &Rig, diagnostics: &mut Vec<Diagnostic>) {
        /// Shorter names are those of mobs, such as `cod` and `cow`.
        const SHORTEST: usize = 8;
        let Resources { materials, budgets, .. } = self.pack.resources();
        for Reference { name, place } in rig
            .entity()
            .materials
            .values()
            .filter(|own| own.name.len() >= SHORTEST && materials.get(&own.name).is_none())
        {
            diagnostics.extend(typos::meant(name, materials.names(), &budgets.searching).map(
                |meant| {
                    let found = place.diagnostic(
                        UNKNOWN_MATERIAL,
                        format!("the material {} is not defined", quoted(name)),
                    );
                    found
                        .with_hint(format!("did you mean {}?", quoted(meant)))
                        .with_severity(Severity::Warning)
                },
            ));
        }
    }

    fn particles(&self, rig: &Rig, diagnostics: &mut Vec<Diagnostic>) {
        let known = &self.particles;
        let knows_the_games = known.names().any(|id| id.starts_with("minecraft:"));
        for particle in rig
            .entity()
            .particles
            .values()
            .chain(rig.entity().emitters.values())
            .filter(|particle| !known.contains(&particle.name))
        {
            let warning = particle.place.diagnostic(
                UNKNOWN_PARTICLE,
                format!("there is no particle {}", quoted(&particle.name)),
            );
            let is_sure = if particle.name.starts_with("minecraft:") {
                knows_the_games
            } else {
                self.has_particles
            };
            diagnostics
                .push(noted_unless(is_sure, self.suggest(warning, &particle.name, known.names())));
        }
    }

    fn locators(&self, rig: &Rig, diagnostics: &mut Vec<Diagnostic>) {
        for effect in rig.0.library.effects().filter(|_| rig.geometries().len() > 0) {
            let (Some(name), Some(place)) = (effect.locator(), effect.locator_place()) else {
                continue;
            };
            if rig.geometries().all(|geometry| geometry.locator(name).is_none()) {
                let message = format!(
                    "no geometry of {} has a locator {}",
                    quoted(rig.identifier()),
                    quoted(name)
                );
                let known = rig
                    .geometries()
                    .flat_map(|geometry| geometry.locators())
                    .map(|locator| locator.name());
                let warning = self.suggest(place.diagnostic(UNKNOWN_LOCATOR, message), name, known);
                // GeckoLib hands the name to the mod's code, which often takes it for a bone's.
                diagnostics.push(noted_unless(rig.entity().clip_files.is_none(), warning));
            }
        }
    }

    fn patterns(&self, rig: &Rig, diagnostics: &mut Vec<Diagnostic>) {
        let bones =
            || rig.geometries().flat_map(|geometry| geometry.bones()).map(|bone| bone.name());
        for controller in self.pack.definitions().render_controllers_of(rig.entity()) {
            for (wanted, value) in controller.materials.iter().chain(&controller.visibility) {
                if bones().next().is_some() && !bones().any(|bone| pattern::matches(wanted, bone)) {
                    let message =
                        format!("{} fits no bone of {}", quoted(wanted), quoted(rig.identifier()));
                    let note = value.place().diagnostic(UNMATCHED_PATTERN, message);
                    let budget = &self.pack.resources().budgets.searching;
                    let found = match typos::meant(wanted, bones(), budget) {
                        Some(bone) => note
                            .with_hint(format!("did you mean {}?", quoted(bone)))
                            .with_severity(Severity::Warning),
                        None => note,
                    };
                    diagnostics.push(found.with_definition(&controller.name));
                }
            }
        }
    }
}

fn noted_unless(is_sure: bool, diagnostic: Diagnostic) -> Diagnostic {
    if is_sure { diagnostic } else { diagnostic.with_severity(Severity::Note) }
}

fn is_under(path: &str, folder: &str) -> bool {
    path.get(..folder.len()).is_some_and(|start| start.eq_ignore_ascii_case(folder))
}

/// Particle files are not checked, so one that cannot be read is only left out.
fn particle_ids(files: &Files) -> impl Iterator<Item = String> {
    files.paths().filter(|path| is_under(path, "particles/")).filter_map(|path| {
        let document = Document::parse(&files.source(path).ok()?).ok()?;
        Some(
            document
                .root()
                .get("particle_effect")?
                .get("description")?
                .get("identifier")?
                .as_str()?
                .to_owned(),
        )
    })
}
