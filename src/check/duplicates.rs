//! Names that one pack defines twice.

use bedrock_anim::internal::Defined;
use bedrock_json::{Diagnostic, NameMap, Place, quoted};

use crate::codes::DUPLICATE_DEFINITION;
use crate::definitions::{Definition, EntityKind};
use crate::files::layout::Content;

/// The latest definition of each name, by its sort and name.
#[derive(Default)]
pub(super) struct DefinedNames(NameMap<Occurrence>);

struct Occurrence {
    name: Place,
    body: Place,
}

impl DefinedNames {
    /// Notes a definition, and gives a warning if it replaces an earlier one.
    pub fn add(
        &mut self,
        content: Content,
        defined: &Defined<'_, Definition>,
    ) -> Option<Diagnostic> {
        let name = &*defined.name;
        let (sort, variant) = match (content, &defined.value) {
            // Blockbench's placeholder is a name that no entity asks for.
            (Content::Geometry, _) if ["", "geometry.unknown"].contains(&name) => return None,
            (Content::Geometry, _) => ("geometry", String::new()),
            (Content::Clips, _) => ("animation", String::new()),
            (Content::Controllers, _) => ("controller", String::new()),
            (Content::RenderControllers, _) => ("render controller", String::new()),
            // Files for different engine versions do not clash.
            (Content::Entities, Some(Definition::Entity(entity))) => {
                ("entity", format!("{:?} {:?}", entity.kind(), entity.min_engine_version))
            }
            (Content::Entities, _) => return None,
        };
        let occurrence = Occurrence { name: defined.key.place(), body: defined.body.place() };
        let earlier = self.0.insert(format!("{sort} {variant} {name}"), occurrence)?;
        let bare = |body: &Place| body.text().split_whitespace().collect::<String>();
        let has_versions = matches!(&defined.value, Some(Definition::Entity(entity)) if entity.kind() != EntityKind::Behaviour);
        let hint = if has_versions {
            "this one wins; delete one, or give each a `min_engine_version` of its own"
        } else if bare(&earlier.body) == bare(&defined.body.place()) {
            "the two are equal, so delete either"
        } else {
            "this one wins; rename or delete the other"
        };
        let message = format!("the {sort} {} is already defined at {}", quoted(name), earlier.name);
        let warning = defined.key.diagnostic(DUPLICATE_DEFINITION, message);
        Some(warning.with_hint(hint).with_definition(name))
    }
}
