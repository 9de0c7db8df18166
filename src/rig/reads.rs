//! The queries that an entity's files name.

use std::collections::BTreeSet;

use bedrock_anim::internal::{Script, SpannedExpression};
use bedrock_controller::{Controller, Entry, State};
use molang::Expression;
use molang::syntax::{Kind, Namespace};

use super::Rig;

impl Rig {
    /// The queries that the Molang of its files names, known or not: in order, in lower case and without
    /// `query.`. Unlike [`reads`](Self::reads), it leaves out what only a default or the runtime reads.
    pub fn query_names(&self) -> Vec<String> {
        let bones = self.geometries().flat_map(|geometry| geometry.bones());
        let environment = &self.0.pack.environment;
        let bindings =
            Vec::from_iter(bones.filter_map(|bone| environment.parse(bone.binding()?).ok()));
        let names = self.expressions().chain(&bindings).flat_map(|tree| {
            tree.nodes().filter_map(|node| match node.kind() {
                Kind::Name(name) | Kind::Call(name, _) => match name.namespace() {
                    Namespace::Query => tree.path(name).split('.').next(),
                    Namespace::Host => Some(tree.path(name)),
                    _ => None,
                },
                _ => None,
            })
        });
        BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect()
    }

    /// The Molang of its scripts, clips, controllers and render controllers.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let (entity, all) = (self.entity(), &self.0.pack.definitions);
        let own = &entity.scripts;
        let clips = || all.clips_of(entity).map(|(_, clip)| clip);
        let drawing = all.render_controllers_of(entity);
        let entries = own.animate.iter().flatten().chain(&entity.render_controllers);
        let values = (own.scale.iter().chain(&own.settings).chain(entity.items.values()).flatten())
            .chain(entries.filter_map(Entry::weight))
            .chain(clips().flat_map(|clip| clip.expressions()))
            .chain(drawing.flat_map(|controller| controller.expressions()));
        let scripts = [&own.initialize, &own.pre_animation, &own.parent_setup].into_iter();
        values
            .map(SpannedExpression::expression)
            .chain(
                scripts
                    .chain(clips().flat_map(|clip| clip.scripts()))
                    .flat_map(Script::expressions),
            )
            .chain(self.controllers().flat_map(Controller::states).flat_map(State::expressions))
    }
}
