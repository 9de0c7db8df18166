//! What linking asks of a pack.

use bedrock_anim::Easings;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::ClipCache;
use bedrock_json::{Diagnostic, Diagnostics};
use bedrock_material::Materials;
use bedrock_query_api::Catalog;
use molang::Environment;

use crate::budget::Budgets;
use crate::definitions::{ClientEntity, Definitions};

pub(crate) trait Resources {
    fn definitions(&self) -> &Definitions;
    /// With all that is declared for this entity.
    fn environment(&self, entity: &str) -> Result<Environment, molang::Error>;
    fn catalog(&self) -> &Catalog;
    fn materials(&self) -> &Materials;
    /// Whether Mojang's own mobs get what the game knows of them.
    fn knows_vanilla(&self) -> bool;
    fn budgets(&self) -> &Budgets;
    /// The memory that the merged timelines of one of its entities may take.
    fn merged_bytes(&self, entity: &ClientEntity) -> usize;
    fn clip_cache(&self) -> &ClipCache;
    fn easings(&self) -> &Easings;
    fn geometry(&self, identifier: &str) -> (Option<Geometry>, Diagnostics);
    /// The errors that dropped a definition of this name.
    fn errors_of(&self, name: &str) -> Vec<Diagnostic>;
    /// All that reading found in the definitions of this name, replaced ones included.
    fn diagnostics_on(&self, name: &str) -> &[Diagnostic];
}
