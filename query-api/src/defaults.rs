//! Defaults for the names that Mojang's packs read but never set, and for which 0 would be wrong.

use molang::{Declaration, Environment};

use crate::catalog::{ACTION_PROGRESS, declare, rule};
use crate::motion::HAS_VIEW_CONSTANTS;
use crate::{Catalog, query};

impl Catalog {
    /// Declares what the game would supply to any mob. Call it after [`declare`](Self::declare).
    ///
    /// A value from the host or a script, a registered function, or the host's own
    /// [declaration](Environment::declare), beats each of these.
    ///
    #[doc = include_str!("defaults.md")]
    pub fn declare_game_defaults(&self, environment: &mut Environment) {
        self.declare_query_defaults(environment);
        let swing = rule(&format!("query.action == 'attack' ? {ACTION_PROGRESS} : 0"));
        let item_rotation = rule(&format!(
            "{HAS_VIEW_CONSTANTS} ? (variable.first_person_rotation_factor ?? 0) : 0"
        ));
        let variables = [
            ("variable.gliding_speed_value", Declaration::any().with_default(1.0)),
            ("variable.attack_time", Declaration::any().with_default_rule(swing)),
            (
                "variable.is_holding_right",
                Declaration::any().with_default_rule(rule("query.is_item_equipped(0)")),
            ),
            (
                "variable.is_holding_left",
                Declaration::any().with_default_rule(rule("query.is_item_equipped(1)")),
            ),
            ("variable.has_target", Declaration::any().with_default_rule(rule("query.has_target"))),
            (
                "variable.first_person_item_rotation_factor",
                Declaration::any().with_default_rule(item_rotation),
            ),
        ];
        for (name, declaration) in variables {
            declare(environment, name, declaration);
        }
    }

    /// As [`declare_game_defaults`](Self::declare_game_defaults), without the variables.
    #[doc(hidden)]
    pub fn declare_query_defaults(&self, environment: &mut Environment) {
        let queries =
            [(query::FUSE_TIME, -1.0), (query::TAIL_ANGLE, 0.63), (query::MODEL_SCALE, 0.0625)];
        for (query, default) in queries {
            self.declare_as(query, self.declaration(query).with_default(default), environment);
        }
    }
}
