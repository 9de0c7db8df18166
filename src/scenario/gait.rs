//! What a host would tell a mob that moves ahead at a steady pace.

use bedrock_query_api::TICKS_PER_SECOND;
use molang::Value;

use crate::{Instance, Rig, vanilla};

/// A Molang name, and its value after so many seconds.
type Signal = (&'static str, fn(f32) -> f32);

const BLOCKS_PER_SECOND: f32 = 2.5;
/// How far the walk cycle advances in a tick, which is also how widely the limbs swing.
const STRIDE: f32 = 4.0 * BLOCKS_PER_SECOND / TICKS_PER_SECOND;

const MOVING: &[Signal] = &[
    ("query.is_moving", |_| 1.0),
    ("query.ground_speed", |_| BLOCKS_PER_SECOND),
    ("query.modified_move_speed", |_| STRIDE),
    ("query.modified_distance_moved", |time| STRIDE * TICKS_PER_SECOND * time),
    ("query.walk_distance", |time| 0.6 * BLOCKS_PER_SECOND * time),
];

const ON_LAND: &[Signal] = &[("query.is_on_ground", |_| 1.0)];

const IN_WATER: &[Signal] = &[("query.is_in_water", |_| 1.0), ("query.is_on_ground", |_| 0.0)];

/// The variables through which the game drives fish and squid.
const STROKES: &[Signal] = &[
    ("variable.animationamount", |time| TICKS_PER_SECOND * time),
    ("variable.animationamountprev", |time| TICKS_PER_SECOND * time - 1.0),
    ("variable.squid.tentacle_angle", |time| 45.0 * tentacle_spread(time)),
];

/// From 0 to 1 and back, every two seconds.
fn tentacle_spread(time: f32) -> f32 {
    let phase = (time / 2.0).fract();
    4.0 * phase * (1.0 - phase)
}

/// The signals that are still fed to an instance.
#[derive(Clone, Debug, Default)]
pub(super) struct Gait(Vec<Signal>);

impl Gait {
    pub fn of(rig: &Rig) -> Self {
        let medium = if vanilla::is_swimmer(rig.identifier()) { IN_WATER } else { ON_LAND };
        Self([MOVING, medium, STROKES].concat())
    }

    /// Stops supplying a name, because the scenario sets it.
    pub fn give_up(&mut self, name: &str) {
        self.0.retain(|(own, _)| !own.eq_ignore_ascii_case(name));
    }

    pub fn supply(&self, time: f32, instance: &mut Instance) {
        for (name, signal) in &self.0 {
            // A rig that cannot take a name does not read it.
            _ = instance.set_named(name, Value::from(signal(time)));
        }
    }
}
