//! Names that one pack defines twice.

use bedrock_json::{Diagnostics, NameMap, Node, Place, quoted};

use crate::ClientEntity;
use crate::codes::DUPLICATE_DEFINITION;
use crate::files::layout::Content;

/// Where each name was last defined, and with what text, by sort of definition.
#[derive(Default)]
pub(super) struct Claims(NameMap<(Place, Option<Place>)>);

impl Claims {
    pub fn file(&mut self, content: Content, root: Node<'_>, found: &mut Diagnostics) {
        let (sort, key) = match content {
            Content::Clips => ("animation", "animations"),
            Content::Controllers => ("controller", "animation_controllers"),
            Content::RenderControllers => ("render controller", "render_controllers"),
            _ => return self.geometries(root, found),
        };
        for member in root.get(key).into_iter().flat_map(Node::members) {
            self.claim(
                (sort, member.name, ""),
                member.key.place(),
                Some(member.value.place()),
                found,
            );
        }
    }

    fn geometries(&mut self, root: Node<'_>, found: &mut Diagnostics) {
        let legacy = root
            .members()
            .filter(|member| member.name.starts_with("geometry."))
            .map(|member| (member.key, member.value));
        let current = root.get("minecraft:geometry").into_iter().flat_map(Node::items);
        for (name, body) in legacy.chain(
            current.filter_map(|body| Some((body.get("description")?.get("identifier")?, body))),
        ) {
            let identifier = name.as_str().and_then(|name| name.split(':').next());
            // Blockbench's placeholder, which no entity asks for.
            if let Some(identifier) =
                identifier.filter(|&identifier| identifier != "geometry.unknown")
            {
                self.claim(("geometry", identifier, ""), name.place(), Some(body.place()), found);
            }
        }
    }

    /// Files for different engine versions do not clash.
    pub fn entity(&mut self, entity: &ClientEntity, found: &mut Diagnostics) {
        let variant = format!("{:?} {:?}", entity.kind(), entity.min_engine_version);
        self.claim(("entity", entity.identifier(), &variant), entity.place().clone(), None, found);
    }

    fn claim(
        &mut self,
        (sort, name, variant): (&str, &str, &str),
        place: Place,
        body: Option<Place>,
        found: &mut Diagnostics,
    ) {
        let Some((earlier, earlier_body)) =
            self.0.insert(format!("{sort} {variant} {name}"), (place.clone(), body.clone()))
        else {
            return;
        };
        let bare = |body: &Place| body.text().split_whitespace().collect::<String>();
        let hint = match earlier_body.zip(body) {
            Some((a, b)) if bare(&a) == bare(&b) => "the two are equal, so delete either",
            Some(_) => "this one wins; rename or delete the other",
            None => "this one wins; delete one, or give each a `min_engine_version` of its own",
        };
        let message = format!("the {sort} {} is already defined at {earlier}", quoted(name));
        found.push(
            place.diagnostic(DUPLICATE_DEFINITION, message).with_hint(hint).with_definition(name),
        );
    }
}
