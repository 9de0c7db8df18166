//! What a rig needs for motion. It is compiled when an entity is first given some.

use std::sync::OnceLock;

use bedrock_anim::internal::{Library, Linker};
use bedrock_json::Diagnostic;
use bedrock_query_api::{MotionBindings, MotionRule};
use molang::syntax::{Kind, Namespace};
use molang::{Expression, Slot};

use crate::vanilla;

pub(crate) struct RigMotion {
    /// The entity's identifier, if it may have one of the game's rules.
    mob: Option<Box<str>>,
    bindings: OnceLock<Result<MotionBindings, molang::Error>>,
    /// The engine's variables that `initialize` names.
    pub initialized: Box<[Slot]>,
    /// Those of them that say whether a hand holds something, which their defaults work out.
    pub of_hands: Box<[Slot]>,
}

impl RigMotion {
    pub fn link(
        mob: Option<&str>,
        initialize: Option<&Expression>,
        linker: &mut Linker<'_>,
    ) -> Result<Self, Diagnostic> {
        let named = initialize.into_iter().flat_map(|tree| {
            tree.nodes().filter_map(|node| match node.kind() {
                Kind::Name(name) if name.namespace() == Namespace::Variable => {
                    tree.path(name).split('.').next()
                }
                _ => None,
            })
        });
        let mut roots =
            Vec::from_iter(named.filter(|root| vanilla::SUPPLIED_VARIABLES.contains(root)));
        roots.sort_unstable();
        roots.dedup();
        let mut slots = |wanted: &dyn Fn(&str) -> bool| -> Result<_, _> {
            let names = roots.iter().filter(|root| wanted(root));
            names.map(|root| linker.slot(&format!("variable.{root}"))).collect()
        };
        let is_of_hand =
            |root: &str| mob.is_some() && matches!(root, "is_holding_left" | "is_holding_right");
        Ok(Self {
            mob: mob.map(Into::into),
            bindings: OnceLock::new(),
            initialized: slots(&|_| true)?,
            of_hands: slots(&is_of_hand)?,
        })
    }

    /// The bindings, which are compiled into `library` if this is the first call.
    #[inline]
    pub fn bind(&self, library: &Library) -> Result<&MotionBindings, molang::Error> {
        let compile = || {
            let rule =
                self.mob.as_deref().map_or(Ok(MotionRule::default()), vanilla::motion_rule)?;
            MotionBindings::new(library.linker(&[]).compiler(), &rule)
        };
        self.bindings.get_or_init(compile).as_ref().map_err(Clone::clone)
    }
}
