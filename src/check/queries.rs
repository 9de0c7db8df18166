//! Queries that the game has, but not with those arguments, in that file or at that version.

use bedrock_json::{Diagnostic, Diagnostics, Severity, quoted};
use bedrock_query_api::{Arity, Catalog, Query, Restriction, Side};
use molang::EngineVersion;
use rustc_hash::FxHashSet;

use super::mentions::{Mention, Mentioned};
use crate::codes::{QUERY_ARGUMENTS, UNAVAILABLE_QUERY};
use crate::files::layout::Content;

/// What is known of the file that a query stands in.
pub(super) struct Setting<'a> {
    pub catalog: &'a Catalog,
    pub side: Side,
    pub content: Content,
}

impl Setting<'_> {
    /// Checks the mentions of one file. A query that is unavailable is reported once.
    pub fn check(&self, mentions: &[Mention], diagnostics: &mut Diagnostics) {
        let mut seen = FxHashSet::default();
        for Mention { what, place } in mentions {
            let &Mentioned::Query { query, arguments, version } = what else { continue };
            let is_first = seen.insert(query);
            let mut restrictions = query.restrictions().iter().filter(|_| is_first);
            let unavailable = restrictions.find_map(|&own| self.restriction(query, own, version));
            let found = unavailable.into_iter().chain(self.arguments(query, arguments));
            diagnostics.extend(found.map(|each| each.with_place(place.clone())));
        }
    }

    fn name(&self, query: Query) -> String {
        quoted(&format!("query.{}", self.catalog.name(query)))
    }

    fn arguments(&self, query: Query, given: usize) -> Option<Diagnostic> {
        let arity = self.catalog.info(query).arguments.filter(|arity| !arity.allows(given))?;
        let wanted = match arity {
            Arity { min, max: None } => format!("at least {min}"),
            Arity { min, max: Some(max) } if min == max => min.to_string(),
            Arity { min, max: Some(max) } => format!("{min} to {max}"),
        };
        let plural = if arity.min == 1 && arity.max.is_none_or(|max| max == 1) { "" } else { "s" };
        let message = format!("{} takes {wanted} argument{plural}, not {given}", self.name(query));
        Some(Diagnostic::new(QUERY_ARGUMENTS, message))
    }

    fn restriction(
        &self,
        query: Query,
        restriction: Restriction,
        version: EngineVersion,
    ) -> Option<Diagnostic> {
        use Severity::{Note, Warning};
        let pack = if self.side == Side::Client { "a resource pack" } else { "a behaviour pack" };
        let is_outside_controllers = self.side == Side::Client
            && matches!(self.content, Content::Entities | Content::RenderControllers);
        let (severity, fault) = match restriction {
            Restriction::RemovedIn(first) if version >= first => (
                Warning,
                format!("is gone from packs whose `min_engine_version` is {first} or later"),
            ),
            Restriction::RemovedIn(first) => {
                (Note, format!("goes once the `min_engine_version` is {first}"))
            }
            Restriction::Deprecated => (Note, "is deprecated".into()),
            Restriction::OnlyOn(side) if side != self.side => {
                (Warning, format!("does not exist in {pack}"))
            }
            Restriction::ZeroOn(side) if side == self.side => {
                (Warning, format!("is always 0 in {pack}"))
            }
            Restriction::OnlyInDescriptors => {
                (Warning, "exists only in block and item descriptors".into())
            }
            Restriction::OnlyInWorldGeneration => {
                (Warning, "exists only in world generation".into())
            }
            Restriction::OnlyInControllers if is_outside_controllers => {
                (Warning, "works only in an animation controller".into())
            }
            _ => return None,
        };
        let message = format!("{} {fault}", self.name(query));
        Some(Diagnostic::new(UNAVAILABLE_QUERY, message).with_severity(severity))
    }
}
