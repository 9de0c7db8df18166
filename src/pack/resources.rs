//! What a pack gives to the linking of its rigs.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::ClipCache;
use bedrock_json::{Diagnostic, Diagnostics};
use bedrock_query_api::Catalog;

use super::Pack;
use crate::budget::{self, Budgets, DIAGNOSTIC};
use crate::definitions::{ClientEntity, Definitions};
use crate::diagnostics::abridged;
use crate::files::layout::{has_extension, project_name};
use crate::rig::Resources;
use crate::vanilla;

impl Resources for Pack {
    fn definitions(&self) -> &Definitions {
        &self.0.all
    }

    fn environment(&self, entity: &str) -> Result<molang::Environment, molang::Error> {
        let mut environment = self.0.options.reading.environment.clone();
        if self.0.options.knows_vanilla {
            vanilla::declare_defaults(Some(entity), self.queries(), &mut environment)?;
        }
        Ok(environment)
    }

    fn materials(&self) -> &bedrock_material::Materials {
        &self.0.materials
    }

    fn knows_vanilla(&self) -> bool {
        self.0.options.knows_vanilla
    }

    fn budgets(&self) -> &Budgets {
        &self.0.budgets
    }

    /// Half of the pack's limit is shared evenly, and half by the weight of each entity's clips. The
    /// order of linking plays no part, since a merged timeline rounds otherwise than its tracks.
    fn merged_bytes(&self, entity: &ClientEntity) -> usize {
        let all = &self.0.all;
        let entities = || self.entities().chain(self.attachables());
        let total =
            *self.0.clip_weight.get_or_init(|| entities().map(|own| all.clip_weight(own)).sum());
        let half = (budget::MERGED_BYTES / 2).saturating_mul(self.0.budgets.scale) as u128;
        let even = half / (all.entities.len() + all.attachables.len()).max(1) as u128;
        let weighted = half * u128::from(all.clip_weight(entity)) / u128::from(total.max(1));
        usize::try_from(even + weighted).unwrap_or(usize::MAX)
    }

    fn clip_cache(&self) -> &ClipCache {
        &self.0.clip_cache
    }

    fn easings(&self) -> &bedrock_anim::Easings {
        &self.0.options.reading.easings
    }

    fn catalog(&self) -> &Catalog {
        self.queries()
    }

    fn geometry(&self, identifier: &str) -> (Option<Geometry>, Diagnostics) {
        let resolve = || {
            let mut diagnostics = Diagnostics::new();
            let geometry = self.resolve_geometry(identifier, &mut diagnostics);
            (
                if self.0.options.knows_vanilla {
                    geometry.map(vanilla::restore_bind_poses)
                } else {
                    geometry
                },
                abridged(diagnostics),
            )
        };
        self.0
            .geometries
            .get(identifier)
            .map(|resolved| resolved.get_or_init(resolve).clone())
            .unwrap_or_default()
    }

    fn errors_of(&self, name: &str) -> Vec<Diagnostic> {
        // A file that could not be read is taken to define the names that it mentions as keys or ids.
        let mentions = |error: &&Diagnostic| {
            error.place().is_some_and(|place| {
                let file = place.source().name();
                let text = place.source().text();
                if has_extension(file, &["bbmodel"]) {
                    return project_name(file).eq_ignore_ascii_case(name);
                }
                self.0.budgets.searching.spend(text.len() / 4)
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
            self.0.unread.iter().take(16).filter(mentions).cloned().collect()
        } else {
            errors
        }
    }

    fn diagnostics_on(&self, name: &str) -> &[Diagnostic] {
        self.0.by_definition.get(name).map_or(&[], Vec::as_slice)
    }
}

impl Pack {
    /// Inheritance copies the base geometry, so the linking budget is charged for that copy.
    fn resolve_geometry(
        &self,
        identifier: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<Geometry> {
        let all = &self.0.all;
        let budget = &self.0.budgets.linking;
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
        let locators = geometry.as_ref().map_or(0, |geometry| geometry.locators().len());
        // A diagnostic may have searched the bones for a similar name.
        budget.spend(
            parts
                + names / 8
                + 4 * locators
                + diagnostics.len().saturating_mul(DIAGNOSTIC + names.min(1 << 15)),
        );
        geometry
    }
}
