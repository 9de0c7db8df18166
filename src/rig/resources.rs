//! What rigs are linked from. They keep it, for the clips and attachables that they are asked for later.

use std::sync::{Arc, OnceLock};

use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::ClipCache;
use bedrock_anim::{Clip, Easings};
use bedrock_json::{Diagnostic, Diagnostics, NameMap};
use bedrock_material::Materials;
use bedrock_query_api::Catalog;
use molang::Environment;

use crate::budget::{self, Budgets, DIAGNOSTIC};
use crate::definitions::{ClientEntity, Definitions};
use crate::diagnostics::abridged;
use crate::files::layout::{has_extension, project_name};
use crate::names::not_found;
use crate::vanilla;

/// A pack's definitions with those of its bases, and its options. It has none of its files.
pub(crate) struct Resources {
    pub definitions: Definitions,
    pub environment: Environment,
    pub catalog: Catalog,
    pub easings: Easings,
    pub materials: Materials,
    /// Whether Mojang's own mobs get what the game knows of them.
    pub knows_vanilla: bool,
    pub budgets: Arc<Budgets>,
    pub clip_cache: ClipCache,
    /// The sum of [`Definitions::clip_weight`] over all entities.
    pub clip_weight: OnceLock<u64>,
    /// The diagnostics of the files, by the definition that they are in.
    pub by_definition: NameMap<Vec<Diagnostic>>,
    /// The errors that dropped a whole file.
    pub unread: Vec<Diagnostic>,
    pub geometries: NameMap<OnceLock<(Option<Geometry>, Diagnostics)>>,
    /// Those of the behaviour packs, which declare properties.
    pub server: Option<Arc<Resources>>,
}

impl Resources {
    /// With all that is declared for an entity.
    pub fn environment_of(&self, entity: &str) -> Result<Environment, molang::Error> {
        let mut environment = self.environment.clone();
        if self.knows_vanilla {
            vanilla::declare_defaults(Some(entity), &self.catalog, &mut environment)?;
        }
        Ok(environment)
    }

    /// The memory that the merged timelines of one of its entities may take.
    ///
    /// Half of the pack's limit is shared evenly, and half by the weight of each entity's clips. The
    /// order of linking plays no part, since a merged timeline rounds otherwise than its tracks.
    pub fn merged_bytes(&self, entity: &ClientEntity) -> usize {
        let all = &self.definitions;
        let entities = || all.entities.values().chain(all.attachables.values());
        let total =
            *self.clip_weight.get_or_init(|| entities().map(|own| all.clip_weight(own)).sum());
        let half = (budget::MERGED_BYTES / 2).saturating_mul(self.budgets.scale) as u128;
        let even = half / (all.entities.len() + all.attachables.len()).max(1) as u128;
        let weighted = half * u128::from(all.clip_weight(entity)) / u128::from(total.max(1));
        usize::try_from(even + weighted).unwrap_or(usize::MAX)
    }

    pub fn geometry(&self, identifier: &str) -> (Option<Geometry>, Diagnostics) {
        let resolve = || {
            let mut diagnostics = Diagnostics::new();
            let geometry = self.resolve_geometry(identifier, &mut diagnostics);
            (
                if self.knows_vanilla {
                    geometry.map(vanilla::restore_bind_poses)
                } else {
                    geometry
                },
                abridged(diagnostics),
            )
        };
        self.geometries
            .get(identifier)
            .map(|resolved| resolved.get_or_init(resolve).clone())
            .unwrap_or_default()
    }

    /// The clip that a full name means to an entity, or why there is none.
    pub fn clip_of<'a>(
        &'a self,
        entity: &'a ClientEntity,
        name: &str,
    ) -> Result<&'a Clip, Diagnostic> {
        let all = &self.definitions;
        all.clip_of(entity, name).ok_or_else(|| {
            let others = all.clips.names().filter(|other| all.clip_of(entity, other).is_some());
            self.why_missing("clip", name, all.clips_of(entity).map(|(own, _)| own).chain(others))
        })
    }

    /// The errors that dropped a definition of this name.
    pub fn errors_of(&self, name: &str) -> Vec<Diagnostic> {
        // A file that could not be read is taken to define the names that it mentions as keys or ids.
        let mentions = |error: &&Diagnostic| {
            error.place().is_some_and(|place| {
                let file = place.source().name();
                let text = place.source().text();
                if has_extension(file, &["bbmodel"]) {
                    return project_name(file).eq_ignore_ascii_case(name);
                }
                self.budgets.searching.spend(text.len() / 4)
                    && text.contains(&format!("\"{name}\""))
            })
        };
        let errors: Vec<_> = self
            .diagnostics_on(name)
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .cloned()
            .collect();
        if errors.is_empty() {
            self.unread.iter().take(16).filter(mentions).cloned().collect()
        } else {
            errors
        }
    }

    /// The first of those, or else the error that no `sort` of thing has this name.
    pub fn why_missing<'a>(
        &self,
        sort: &str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Diagnostic {
        self.errors_of(name).into_iter().next().unwrap_or_else(|| not_found(sort, name, known))
    }

    /// All that reading found in the definitions of this name, replaced ones included.
    pub fn diagnostics_on(&self, name: &str) -> &[Diagnostic] {
        self.by_definition.get(name).map_or(&[], Vec::as_slice)
    }

    /// Inheritance copies the base geometry, so the linking budget is charged for that copy.
    fn resolve_geometry(
        &self,
        identifier: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<Geometry> {
        let all = &self.definitions;
        let budget = &self.budgets.linking;
        let place = all.geometries.place(identifier)?;
        let inherits = place.text().contains(':');
        if !budget.spend(if inherits { all.heaviest_geometry / 4 } else { 0 }) {
            let message = "the pack is too large to resolve this geometry too";
            diagnostics.push(
                place.diagnostic(bedrock_json::codes::LIMIT, message).with_definition(identifier),
            );
            return None;
        }
        let geometry = all.geometries.resolve(identifier, diagnostics);
        let bones = || geometry.iter().flat_map(Geometry::bones);
        let names: usize = bones().map(|bone| bone.name().len()).sum();
        let parts: usize = bones().map(|bone| 8 + 4 * bone.cuboids().len()).sum();
        // Polygons are shared with a base, but each geometry's faces will be its own.
        let meshes = bones().flat_map(|bone| bone.poly_meshes());
        let polygons: usize = meshes.map(|mesh| mesh.polygons().len()).sum();
        let locators = geometry.as_ref().map_or(0, |geometry| geometry.locators().len());
        // A diagnostic may have searched the bones for a similar name.
        budget.spend(
            parts
                + polygons
                + names / 8
                + 4 * locators
                + diagnostics.len().saturating_mul(DIAGNOSTIC + names.min(1 << 15)),
        );
        geometry
    }
}
