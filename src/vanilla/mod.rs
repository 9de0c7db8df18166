//! All that is special to Mojang's own mobs: what the game knows of them, and their files do not say.

mod controllers;
mod motion;
mod names;
mod preview;
mod variables;

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Vec3;

use bedrock_query_api::Catalog;
use molang::{Declaration, Environment, Rules};

pub(crate) use self::controllers::repaired_controller;
pub(crate) use self::motion::{is_swimmer, motion_rule};
use self::names::is_among;
pub(crate) use self::preview::{preview_dyes, preview_queries};
pub(crate) use self::variables::{OTHER_ENGINE_VARIABLES, SUPPLIED_VARIABLES};

const fn pitch(degrees: f32) -> Vec3 {
    Vec3::new(degrees, 0.0, 0.0)
}

type BindPoses = &'static [(&'static str, Vec3)];

/// Mojang converted these models to the current format and dropped their `bind_pose_rotation`. The
/// values are those of the earlier files.
const LOST_BIND_POSES: &[(&[&str], BindPoses)] = &[
    (
        &["geometry.cat", "geometry.ocelot.v1.8"],
        &[("body", pitch(90.0)), ("tail1", pitch(90.0)), ("tail2", pitch(90.0))],
    ),
    (&["geometry.llama.v1.8", "geometry.polarbear"], &[("body", pitch(90.0))]),
    (&["geometry.fox"], &[("body", pitch(90.0)), ("tail", pitch(80.0))]),
    (&["geometry.parrot"], &[("body", pitch(28.287)), ("feather", pitch(-12.685))]),
    (
        &["geometry.snowgolem.v1.8"],
        &[("arm1", Vec3::new(0.0, 0.0, 57.3)), ("arm2", Vec3::new(0.0, 180.0, -57.3))],
    ),
    (&["geometry.villager_v2"], &[("brim", pitch(-90.0))]),
];

const EVERY_ENTITY: &[&str] = &[];

/// For these entities, this name defaults to this Molang, in which `this` is the first argument.
const DEFAULTS: &[(&[&str], &str, &str)] = &[
    (
        EVERY_ENTITY,
        "query.property",
        "this == 'minecraft:climate_variant' ? 'temperate'
            : this == 'minecraft:armadillo_state' ? 'unrolled'
            : this == 'minecraft:oxidation_level' ? 'unoxidized'
            : q.any(this, 'minecraft:chest_interaction', 'minecraft:sulfur_cube_archetype') ? 'none'
            : 0",
    ),
    (EVERY_ENTITY, "variable.goat_has_left_horn", "1"),
    (EVERY_ENTITY, "variable.goat_has_right_horn", "1"),
    (
        &["minecraft:cat", "minecraft:ocelot"],
        "variable.state",
        "q.is_sitting ? 2 : q.is_sneaking ? 0 : q.is_sprinting ? 1 : 3",
    ),
    (&["minecraft:slime", "minecraft:magma_cube"], "query.variant", "1"),
    (&["minecraft:panda"], "query.sit_amount", "q.is_sitting"),
    (&["minecraft:iron_golem"], "query.health", "100"),
    (&["minecraft:evocation_fang"], "query.life_span", "22"),
];

/// Whether the game draws an entity by code of its own, with no render controller.
pub(crate) fn is_drawn_by_code(entity: &str) -> bool {
    const ALL: [&str; 5] = [
        "minecraft:bed",
        "minecraft:boat",
        "minecraft:chest_boat",
        "minecraft:skull",
        "minecraft:thrown_trident",
    ];
    is_among(&ALL, entity)
}

/// Whether the game sets a variable, by its bare name, in this one of its own mobs.
pub(crate) fn supplies(entity: &str, variable: &str) -> bool {
    let is_it = |name: &str| name.strip_prefix("variable.") == Some(variable);
    DEFAULTS.iter().any(|(entities, name, _)| is_it(name) && is_among(entities, entity))
}

/// Gives one of Mojang's models back the `bind_pose_rotation` that its published file has lost, as a
/// [`Pack`](crate::Pack) does. Any other geometry stays as it is.
pub fn restore_bind_poses(geometry: Geometry) -> Geometry {
    match LOST_BIND_POSES.iter().find(|(names, _)| is_among(names, geometry.identifier())) {
        Some((_, poses)) => geometry.with_lost_bind_poses(poses),
        None => geometry,
    }
}

/// Declares what the game would supply to an entity, or to any. Under its rule for unset names, no
/// variable is supplied where there is no entity.
pub(crate) fn declare_defaults(
    entity: Option<&str>,
    catalog: &Catalog,
    environment: &mut Environment,
) -> Result<(), molang::Error> {
    let has_variables = entity.is_some() || environment.rules() != Rules::Game;
    if has_variables {
        catalog.declare_game_defaults(environment);
    } else {
        catalog.declare_query_defaults(environment);
    }
    for (entities, name, rule) in DEFAULTS {
        if !entities.is_empty() && !entity.is_some_and(|entity| is_among(entities, entity)) {
            continue;
        }
        let query = catalog.find(name);
        let plain = query.map_or_else(Declaration::any, |query| catalog.declaration(query));
        let rule = molang::parse(rule)?;
        let declaration = match rule.as_number() {
            Some(number) => plain.with_default(number),
            None => plain.with_default_rule(rule),
        };
        match query {
            Some(query) => catalog.declare_as(query, declaration, environment),
            None if has_variables => environment.declare_default(name, declaration)?,
            None => {}
        }
    }
    Ok(())
}
