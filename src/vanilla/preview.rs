//! The usual looks that Mojang's behaviour pack gives to its mobs, for pictures and exports.

use bedrock_material::Dyes;

/// The dyes of mobs that would be blank without their behaviour pack's.
const PREVIEW_DYES: &[(&str, Dyes)] =
    &[("minecraft:tropicalfish", Dyes { first: [0xf9, 0x80, 0x1d, 0xff], second: [0xff; 4] })];

/// The queries by which the game gives a mob its usual look.
const PREVIEW_QUERIES: &[(&str, &str, f32)] = &[
    ("minecraft:trader_llama", "query.mark_variant", 1.0),
    // It has one face, which the game turns to its camera.
    ("minecraft:xp_orb", "query.camera_rotation(1)", 180.0),
];

pub(crate) fn preview_dyes(entity: &str) -> Option<Dyes> {
    PREVIEW_DYES.iter().find(|(own, _)| own.eq_ignore_ascii_case(entity)).map(|&(_, dyes)| dyes)
}

pub(crate) fn preview_queries(entity: &str) -> impl Iterator<Item = (&'static str, f32)> {
    let own = PREVIEW_QUERIES.iter().filter(move |(own, ..)| own.eq_ignore_ascii_case(entity));
    own.map(|&(_, name, value)| (name, value))
}
