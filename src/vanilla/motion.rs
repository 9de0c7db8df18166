//! What the game works out in each tick for some of its mobs, and how they get about.

use bedrock_query_api::{BodyRule, MotionRule};

use super::names::is_among;

const BODIES: &[(&[&str], BodyRule)] = &[
    (&["minecraft:player"], BodyRule::FollowsPath),
    (
        &[
            "minecraft:arrow",
            "minecraft:fireworks_rocket",
            "minecraft:llama_spit",
            "minecraft:wither_skull",
            "minecraft:wither_skull_dangerous",
        ],
        BodyRule::Fixed,
    ),
];

/// A script for each tick, and the names that are derived from its variables.
struct Rule {
    mobs: &'static [&'static str],
    script: &'static str,
    outputs: &'static [(&'static str, &'static str)],
}

/// The scripts of all the rules that name a mob run in this order.
const RULES: &[Rule] = &[
    Rule {
        mobs: &[
            "minecraft:cod",
            "minecraft:pufferfish",
            "minecraft:salmon",
            "minecraft:tropicalfish",
        ],
        script: "v.last_beat = v.beat; v.beat = v.beat + 1 + 0.1 * c.distance;",
        outputs: &[
            ("variable.animationamount", "v.beat"),
            ("variable.animationamountprev", "v.last_beat"),
        ],
    },
    Rule {
        mobs: &["minecraft:squid", "minecraft:glow_squid"],
        script: "
            v.last_spread = v.spread; v.last_spin = v.spin; v.last_tilt = v.tilt;
            v.phase = math.mod(v.phase + 9, 360);
            q.is_in_water ? {
                v.spread = v.phase < 180 ? 45 * math.sin(v.phase * v.phase / 180) : 0;
                v.spin = v.spin + 3;
                v.tilt = v.tilt + 0.1 * (-math.atan2(c.ground_distance, c.rise) - v.tilt);
            } : {
                v.spread = 45 * math.abs(math.sin(v.phase));
                v.tilt = v.tilt + 0.02 * (-90 - v.tilt);
            };",
        outputs: &[
            ("variable.squid.tentacle_angle", "math.lerp(v.last_spread, v.spread, c.frame_alpha)"),
            ("variable.squid.swim_rotation", "math.lerp(v.last_spin, v.spin, c.frame_alpha)"),
            ("query.body_x_rotation", "math.lerp(v.last_tilt, v.tilt, c.frame_alpha)"),
        ],
    },
    Rule {
        mobs: &["minecraft:chicken", "minecraft:parrot"],
        script: "
            v.last_reach = v.reach; v.last_phase = v.phase;
            v.reach = math.clamp(v.reach + (q.is_on_ground ? -0.3 : 1.2), 0, 1);
            v.rate = q.is_on_ground ? 0.9 * v.rate : 0.9;
            v.phase = v.phase + 2 * v.rate;",
        outputs: &[
            ("query.wing_flap_position", "math.lerp(v.last_phase, v.phase, c.frame_alpha)"),
            ("query.wing_flap_speed", "math.lerp(v.last_reach, v.reach, c.frame_alpha)"),
        ],
    },
    Rule {
        mobs: &["minecraft:chicken"],
        script: "",
        outputs: &[(
            "variable.wing_flap",
            "57.3 * (math.sin(57.3 * math.lerp(v.last_phase, v.phase, c.frame_alpha)) + 1)
                * math.lerp(v.last_reach, v.reach, c.frame_alpha)",
        )],
    },
    Rule {
        mobs: &["minecraft:slime", "minecraft:sulfur_cube", "minecraft:magma_cube"],
        script: "
            v.last_squish = v.squish;
            v.squish = math.lerp(v.squish, v.goal, 0.5);
            t.is_on_ground = q.is_on_ground != 0;
            (v.has_ticked && t.is_on_ground != v.was_on_ground) ? {
                v.goal = t.is_on_ground ? -0.5 : 1;
            };
            v.was_on_ground = t.is_on_ground; v.has_ticked = 1;",
        outputs: &[
            ("query.previous_squish_value", "v.last_squish"),
            ("query.current_squish_value", "v.squish"),
        ],
    },
    Rule {
        mobs: &["minecraft:slime", "minecraft:sulfur_cube"],
        script: "v.goal = 0.6 * v.goal;",
        outputs: &[],
    },
    Rule { mobs: &["minecraft:magma_cube"], script: "v.goal = 0.9 * v.goal;", outputs: &[] },
    Rule {
        mobs: &["minecraft:iron_golem"],
        script: "v.ticks_left = c.began_swing ? 10 : math.max(v.ticks_left - 1, 0);",
        outputs: &[("variable.attack_animation_tick", "v.ticks_left")],
    },
];

pub(crate) fn motion_rule(entity: &str) -> Result<MotionRule, molang::Error> {
    let body = BODIES.iter().find(|(mobs, _)| is_among(mobs, entity));
    let mut whole =
        MotionRule::default().with_body(body.map(|&(_, body)| body).unwrap_or_default());
    let rules = RULES.iter().filter(|rule| is_among(rule.mobs, entity));
    for (name, value) in rules.clone().flat_map(|rule| rule.outputs) {
        whole = whole.with_output(name, value)?;
    }
    match String::from_iter(rules.map(|rule| rule.script)) {
        script if script.is_empty() => Ok(whole),
        script => whole.with_script(&script),
    }
}

/// The mobs that get about in water, and flounder out of it.
const SWIMMERS: &[&str] = &[
    "minecraft:cod",
    "minecraft:dolphin",
    "minecraft:elder_guardian",
    "minecraft:glow_squid",
    "minecraft:guardian",
    "minecraft:nautilus",
    "minecraft:pufferfish",
    "minecraft:salmon",
    "minecraft:squid",
    "minecraft:tadpole",
    "minecraft:tropicalfish",
    "minecraft:zombie_nautilus",
];

pub(crate) fn is_swimmer(entity: &str) -> bool {
    is_among(SWIMMERS, entity)
}
