//! The names that motion derives, and their values.

use molang::internal::{column, max, min, near_wrap};
use molang::time::TICKS_PER_SECOND;

use super::gait::{Gait, LEAST_MOVE, SWIM_TICKS, SWING_TICKS};
use super::path::{Path, squared_length};

/// Whether the variables of the first-person view have their values.
pub(crate) const HAS_VIEW_CONSTANTS: &str = "context.has_view_constants";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Output {
    Position(usize),
    PositionDelta(usize),
    Direction(usize),
    Pitch,
    BodyYaw,
    HeadYaw,
    WalkCycle,
    WalkSpeed,
    Walked,
    Swim,
    GroundSpeed,
    VerticalSpeed,
    Moving,
    YawSpeed,
    Alpha,
    TimeStamp,
    HurtTime,
    DeathTicks,
    Swing,
    Gliding,
    Sneaking,
    DamagesNearby,
    /// Always 1.
    ViewConstant,
}

/// `is_on_ground`, `is_in_water` and `is_alive` are not here, since the ticks need them first.
pub(super) const OUTPUTS: &[(&str, Output)] = &[
    ("query.position", Output::Position(0)),
    ("query.position", Output::Position(1)),
    ("query.position", Output::Position(2)),
    ("query.position_delta", Output::PositionDelta(0)),
    ("query.position_delta", Output::PositionDelta(1)),
    ("query.position_delta", Output::PositionDelta(2)),
    ("query.movement_direction", Output::Direction(0)),
    ("query.movement_direction", Output::Direction(1)),
    ("query.movement_direction", Output::Direction(2)),
    ("query.head_x_rotation", Output::Pitch),
    ("query.body_x_rotation", Output::Pitch),
    ("query.body_y_rotation", Output::BodyYaw),
    ("query.head_y_rotation", Output::HeadYaw),
    ("query.modified_distance_moved", Output::WalkCycle),
    ("query.modified_move_speed", Output::WalkSpeed),
    ("query.walk_distance", Output::Walked),
    ("query.swim_amount", Output::Swim),
    ("query.ground_speed", Output::GroundSpeed),
    ("query.vertical_speed", Output::VerticalSpeed),
    ("query.is_moving", Output::Moving),
    ("query.yaw_speed", Output::YawSpeed),
    ("query.frame_alpha", Output::Alpha),
    ("query.time_stamp", Output::TimeStamp),
    ("query.hurt_time", Output::HurtTime),
    ("query.death_ticks", Output::DeathTicks),
    ("variable.attack_time", Output::Swing),
    ("variable.swim_amount", Output::Swim),
    ("variable.left_arm_swim_amount", Output::Swim),
    ("variable.right_arm_swim_amount", Output::Swim),
    ("variable.leftarmswim_amount", Output::Swim),
    ("variable.rightarmswim_amount", Output::Swim),
    ("variable.gliding_speed_value", Output::Gliding),
    ("variable.is_sneaking", Output::Sneaking),
    ("variable.damage_nearby_mobs", Output::DamagesNearby),
    ("variable.player_x_rotation", Output::Pitch),
    ("variable.player_arm_height", Output::ViewConstant),
    ("context.player_offhand_arm_height", Output::ViewConstant),
    ("variable.bob_animation", Output::ViewConstant),
    (HAS_VIEW_CONSTANTS, Output::ViewConstant),
];

/// The queries that outputs depend on, which are read in every update.
pub(super) const READINGS: [&str; 4] = [
    "query.is_baby != 0",
    "query.is_gliding != 0",
    "query.is_sneaking",
    "query.can_damage_nearby_mobs",
];

impl Output {
    /// The first argument under which it is stored.
    pub fn axis(self) -> Option<usize> {
        match self {
            Self::Position(axis) | Self::PositionDelta(axis) | Self::Direction(axis) => Some(axis),
            _ => None,
        }
    }

    /// The position among [`READINGS`] of the one that it depends on.
    #[inline(always)]
    pub fn reading(self) -> Option<usize> {
        match self {
            Self::WalkSpeed => Some(0),
            Self::Gliding => Some(1),
            Self::Sneaking => Some(2),
            Self::DamagesNearby => Some(3),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn values<const N: usize>(
        self,
        path: &Path<N>,
        gait: &Gait<N>,
        reading: &[f32; N],
    ) -> [f32; N] {
        let alpha = &path.alpha;
        let between = |lane: usize, last: &[f32; N], latest: &[f32; N]| {
            last[lane] + (latest[lane] - last[lane]) * alpha[lane]
        };
        let so_far = |lane: usize, last: &[f64; N], gain: &[f32; N]| {
            (last[lane] + f64::from(gain[lane] * alpha[lane])) as f32
        };
        match self {
            Self::Position(axis) => column(|lane| path.position[axis][lane] as f32),
            Self::PositionDelta(axis) => gait.moved[axis],
            Self::Direction(axis) => column(|lane| {
                let distance = gait.distance(lane);
                if distance > LEAST_MOVE { gait.moved[axis][lane] / distance } else { 0.0 }
            }),
            Self::Pitch => path.pitch,
            Self::BodyYaw => column(|lane| gait.body_yaw(lane, alpha[lane])),
            Self::HeadYaw => {
                column(|lane| near_wrap(path.head_yaw[lane] - gait.body_yaw(lane, alpha[lane])))
            }
            Self::WalkCycle => column(|lane| so_far(lane, &gait.last_cycle, &gait.speed)),
            Self::WalkSpeed => column(|lane| {
                min(between(lane, &gait.last_speed, &gait.speed), 1.0) * (1.0 + 0.5 * reading[lane])
            }),
            Self::Walked => column(|lane| so_far(lane, &gait.last_walked, &gait.stride)),
            Self::Swim => column(|lane| between(lane, &gait.last_swim, &gait.swim) / SWIM_TICKS),
            Self::GroundSpeed => column(|lane| TICKS_PER_SECOND * gait.ground_distance(lane)),
            Self::VerticalSpeed => column(|lane| TICKS_PER_SECOND * gait.moved[1][lane]),
            Self::Moving => column(|lane| (gait.distance(lane) > LEAST_MOVE).into()),
            Self::YawSpeed => column(|lane| TICKS_PER_SECOND * gait.turned[lane]),
            Self::Alpha => *alpha,
            Self::TimeStamp => column(|lane| path.tick_count[lane] as f32),
            Self::HurtTime => gait.hurt_time,
            Self::DeathTicks => gait.death_ticks,
            Self::Swing => column(|lane| (gait.swing[lane] + alpha[lane]) / SWING_TICKS),
            Self::Gliding => column(|lane| {
                let ratio = reading[lane] * squared_length(&gait.moved, lane) / 0.2;
                max(ratio * ratio * ratio, 1.0)
            }),
            Self::Sneaking | Self::DamagesNearby => *reading,
            Self::ViewConstant => [1.0; N],
        }
    }
}
